use kdscope_patch::Fallback;
use kdscope_protocol::Stage;
use kdscope_state::{
    Action, Download, Edit, Event, Export, Extent, KernelEdits, SaveAction, SaveStatus, Saving,
    State, View,
};

use crate::browser::{Browser, bytes_of, file};

const LDS: &str = "group_segment_fixed_size";

fn reviewing(file: &str, lds: &str) -> Browser {
    let mut browser = Browser::new();
    browser.open_first_of(file);
    browser.act(Action::StepKernel(0));
    browser.type_in(LDS, lds);
    browser.act(SaveAction::Open(Extent::File));
    browser
}

impl Browser {
    fn saving(&self) -> &Saving {
        self.state.saving.as_ref().expect("the dialog is open")
    }

    fn edits(&self) -> Vec<KernelEdits> {
        self.saving().edits(&self.state.workspace)
    }

    fn brought(&self) -> Vec<&'static str> {
        let findings = self.edits().into_iter().flat_map(|it| it.review.brought);
        findings.map(|finding| finding.id).collect()
    }
}

/// Edits of both kernels of a code object that has no gaps. Only the second needs a longer number.
fn with_no_room() -> Browser {
    let mut bytes = bytes_of("v5.o");
    bytes[0x40..0x100].fill(0xff);
    bytes[0xf6c..0xf70].fill(0xff);
    let mut browser = Browser::new();
    browser.act(Action::OpenFiles(vec![file("full.o", bytes)]));
    browser.act(Action::ShowView(View::Descriptor));
    for (step, lds) in [(0, "4096"), (1, "65536")] {
        browser.act(Action::StepKernel(step));
        browser.type_in(LDS, lds);
    }
    browser
}

#[test]
fn a_kernel_with_no_room_is_named_before_save_and_the_other_is_saved() {
    let mut browser = with_no_room();
    browser.start(SaveAction::Open(Extent::File));
    assert!(!browser.saving().is_ready(&browser.state.workspace));
    browser.settle();
    let refused = browser
        .edits()
        .into_iter()
        .filter(|it| it.refusal.is_some());
    assert_eq!(Vec::from_iter(refused.map(|it| it.title)), ["local"]);
    browser.act(SaveAction::Confirm);
    assert_eq!(browser.downloads, ["patched-full.o"]);
    assert_eq!(browser.state.workspace.unsaved_files().count(), 1);

    browser.act(SaveAction::Open(Extent::File));
    browser.act(SaveAction::SyncMetadata(false));
    assert!(browser.saving().refusals.is_empty());
    browser.act(SaveAction::Confirm);
    assert_eq!(browser.state.workspace.unsaved_files().count(), 0);
}

#[test]
fn nothing_is_saved_if_every_edit_is_refused() {
    let mut browser = with_no_room();
    browser.act(Action::StepKernel(-1));
    browser.type_in(LDS, "256");
    browser.act(SaveAction::Open(Extent::File));
    browser.act(SaveAction::Confirm);
    assert_eq!((browser.edits().len(), browser.downloads.len()), (1, 0));
}

#[test]
fn the_metadata_follows_unless_the_user_leaves_it() {
    let mut browser = reviewing("v5.hsaco", "4096");
    assert_eq!(browser.edits()[0].review.fields[0].id, LDS);
    assert_eq!(browser.brought(), [""; 0]);
    assert!(browser.downloads.is_empty());
    browser.act(SaveAction::SyncMetadata(false));
    assert_eq!(browser.brought(), ["metadata-mismatch"]);
    browser.act(SaveAction::Confirm);
    assert_eq!(browser.downloads, ["patched-v5.hsaco"]);
    assert_eq!(browser.state.saving, None);
}

#[test]
fn the_review_is_for_the_target_of_the_file_whatever_the_menu_says() {
    let mut browser = reviewing("v5.hsaco", "4096");
    browser.act(SaveAction::SyncMetadata(false));
    browser.act(Edit::Retarget("gfx900".parse().unwrap()));
    let edits = browser.edits().remove(0);
    assert_eq!((&*edits.target, edits.is_retargeted), ("gfx1100", true));
    assert_eq!(browser.brought(), ["metadata-mismatch"]);
}

#[test]
fn cancel_stops_the_job_and_leaves_the_edits_unsaved() {
    let mut browser = reviewing("v5.hsaco", "4096");
    browser.start(SaveAction::Confirm);
    browser.deliver(0);
    assert_eq!(
        browser.saving().status,
        SaveStatus::Working(Stage::Copying(50))
    );
    browser.act(SaveAction::Cancel);
    assert!(browser.downloads.is_empty() && browser.state.is_idle());
    assert_eq!(browser.state.workspace.unsaved_files().count(), 1);
}

#[test]
fn a_bundle_that_does_not_fit_offers_the_code_object_and_counts_what_that_leaves_out() {
    let mut browser = reviewing("ccob3.hipfb", "64");
    browser.act(SaveAction::Cancel);
    browser.act(Action::StepKernel(1));
    browser.type_in(LDS, "64");
    browser.act(SaveAction::Open(Extent::File));
    assert_eq!(browser.edits().len(), 2);
    browser.act(SaveAction::Confirm);
    assert!(
        matches!(&browser.saving().status, SaveStatus::Refused(cause) if cause.contains("does not fit"))
    );
    assert_eq!(browser.saving().fallback, Some(Fallback::CodeObject));
    browser.act(SaveAction::Choose(Extent::CodeObject));
    assert_eq!(browser.saving().left_out(&browser.state.workspace), 1);
    browser.act(SaveAction::Confirm);
    assert_eq!(browser.downloads, ["patched-ccob3.hipfb-k-gfx90a.hsaco"]);
    assert_eq!(browser.state.workspace.unsaved_files().count(), 1);
}

#[test]
fn what_has_no_edits_is_saved_at_once_under_its_kernel_and_target() {
    let mut browser = Browser::new();
    browser.open_first_of("plain.hipfb");
    browser.act(Action::StepKernel(0));
    browser.act(SaveAction::Open(Extent::CodeObject));
    browser.act(Action::StepKernel(1));
    browser.act(Action::Download(Download::RawDescriptor));
    assert_eq!(
        browser.downloads,
        ["plain.hipfb-k-gfx1100.hsaco", "k-gfx90a.bin"]
    );
}

#[test]
fn a_copied_link_that_others_cannot_open_says_so() {
    for (site, warns) in [
        ("https://example.org/", false),
        ("file:///kdscope.html", true),
    ] {
        let mut state = State::new(site.into(), 1);
        _ = state.notify(Event::Copied(Some(Export::Link)));
        assert_eq!(state.toast.unwrap().contains("any copy of kdscope"), warns);
    }
}

#[test]
fn the_code_object_that_is_offered_in_place_of_a_file_has_the_edits() {
    let mut browser = reviewing("ccob3.hipfb", "64");
    browser.act(SaveAction::Cancel);
    browser.act(Action::StepKernel(1));
    browser.act(SaveAction::Open(Extent::File));
    browser.act(SaveAction::Confirm);
    browser.act(SaveAction::Choose(Extent::CodeObject));
    browser.act(SaveAction::Confirm);
    assert_eq!(browser.downloads, ["patched-ccob3.hipfb-k-gfx1100.hsaco"]);
    assert!(!browser.state.has_unsaved_work());
}
