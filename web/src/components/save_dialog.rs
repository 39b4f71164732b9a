//! Every edit with what it brings, before a patched file is saved.

use kdscope_model::analysis::{Finding, MetadataChange, Severity};
use kdscope_model::descriptor::printable;
use kdscope_patch::Fallback;
use kdscope_protocol::Stage;
use kdscope_state::{
    Action, Extent, KernelEdits, Output, SaveAction, SaveStatus, Saving, Workspace,
};
use wasm_bindgen_futures::spawn_local;
use web_sys::HtmlDialogElement;
use yew::prelude::*;

use super::common::{Banner, Button, Table, Tone, symbol_of};
use super::focus;
use super::hooks::use_dispatch;
use super::numbers::counted;
use crate::browser::dom;

const WHY_SYNC: &str = "HIP takes the LDS, scratch and kernarg sizes from the metadata alone. \
    Untick this only to change the descriptor and nothing else.";
const REPACKS: &str = "The edited bundles are compressed again, into the space that they have.";

#[derive(PartialEq, Properties)]
pub struct SaveDialogProps {
    pub saving: Saving,
    pub workspace: Workspace,
}

#[component]
pub fn SaveDialog(SaveDialogProps { saving, workspace }: &SaveDialogProps) -> Html {
    let (dispatch, node) = (use_dispatch(), use_node_ref());
    use_effect_with(node.clone(), |node| {
        let opener = focus::opener();
        let dialog = node.cast::<HtmlDialogElement>();
        dialog.iter().for_each(|dialog| _ = dialog.show_modal());
        // A dialog that is removed, not closed, does not give the focus back.
        || spawn_local(async move { _ = opener.as_ref().and_then(dom::focus_in_place) })
    });
    // Progress redraws the dialog many times, and changes no review.
    let choices = (
        saving.output.kernel,
        saving.extent,
        saving.syncs_metadata,
        saving.refusals.clone(),
        workspace.clone(),
    );
    let edits = use_memo(choices, |_| saving.edits(workspace));
    let syncs = saving.syncs_metadata;
    let is_working = matches!(saving.status, SaveStatus::Working(_));
    let left_out = saving.left_out(workspace);
    html! {
        <dialog
            class="card save stack"
            aria-labelledby="save-title"
            ref={node}
            onclose={dispatch.sender(SaveAction::Cancel)}
        >
            <h2 id="save-title">
                { format!("Save {}", printable(&saving.name(workspace).unwrap_or_default())) }
            </h2>
            if let Some(archive) = &saving.output.archive {
                <Banner tone={Tone::Note} text={format!(
                    "{archive} itself cannot be saved, as kdscope writes no zip archives. {} {}.",
                    match saving.extent {
                        Extent::File => "Install or unpack it, and put this download in place of",
                        Extent::CodeObject => "This code object is from its member",
                    },
                    saving.output.path
                )} />
            }
            if edits.is_empty() {
                <p>{ "It has no edits." }</p>
            } else {
                <div class="save-edits stack" role="group" aria-label="Edits" tabindex="0">
                    { for edits.iter().map(|edits| kernel(edits, syncs)) }
                </div>
            }
            if !syncs || edits.iter().any(concerns_metadata) {
                <div>
                    <label class="row">
                        <input
                            type="checkbox"
                            checked={syncs}
                            disabled={is_working}
                            onchange={dispatch.sender(SaveAction::SyncMetadata(!syncs))}
                        />
                        { "Keep the metadata in step" }
                    </label>
                    <p class="muted">{ WHY_SYNC }</p>
                </div>
            }
            if left_out > 0 {
                <Banner tone={Tone::Warning} text={format!(
                    "This leaves out your edits to {} of other code objects.",
                    counted(left_out, "kernel")
                )} />
            }
            if !saving.others.is_empty() {
                { others(&saving.others) }
            }
            if saving.repacks(workspace) {
                <p class="muted">{ REPACKS }</p>
            }
            { status(saving) }
            <div class="row save-buttons">
                if saving.status == SaveStatus::Checking {
                    <span class="grow muted">{ "Checking that the edits fit…" }</span>
                } else {
                    <span class="grow error">{ trouble(&edits) }</span>
                }
                <Button action={Action::Save(SaveAction::Cancel)}>{ "Cancel" }</Button>
                <Button class="primary" action={Action::Save(SaveAction::Confirm)}
                    disabled={!saving.is_ready(workspace)}>
                    { "Save" }
                </Button>
            </div>
        </dialog>
    }
}

/// A download is one file, so the rest come one after another.
fn others(others: &[Output]) -> Html {
    html! {
        <div class="row" role="group" aria-label="Other edited files">
            <span>{ "Also edited, and offered after this one:" }</span>
            for other in others {
                <Button class="link plain" action={Action::Save(SaveAction::OpenFor(other.kernel))}>
                    { &other.path }
                </Button>
            }
        </div>
    }
}

fn concerns_metadata(edits: &KernelEdits) -> bool {
    let fallback = edits.refusal.as_ref().and_then(|it| it.fallback);
    !edits.review.metadata.is_empty() || fallback == Some(Fallback::DescriptorOnly)
}

/// Beside the button, as the list may have scrolled it out of view.
fn trouble(edits: &[KernelEdits]) -> String {
    let (refused, saved): (Vec<_>, Vec<_>) = edits.iter().partition(|it| it.refusal.is_some());
    let brought = saved.iter().flat_map(|it| &it.review.brought);
    let errors = brought.filter(|it| it.severity == Severity::Error).count();
    let mut parts = Vec::new();
    if !refused.is_empty() {
        parts.push(format!("{} left out", counted(refused.len(), "kernel")));
    }
    if errors > 0 {
        parts.push(counted(errors, "new error"));
    }
    parts.join(", ")
}

fn kernel(edits: &KernelEdits, syncs_metadata: bool) -> Html {
    let review = &edits.review;
    let row = |name: Html, [before, after]: [String; 2]| {
        html! {
            <tr>
                <th scope="row">{ name }</th>
                <td>{ &*printable(&before) }</td>
                <td>{ &*printable(&after) }</td>
            </tr>
        }
    };
    let in_metadata = |change: &MetadataChange| {
        let [before, after] = change.values();
        let after = if syncs_metadata {
            after
        } else {
            format!("stays {before}")
        };
        row(
            format!("{} in the metadata", change.what).into(),
            [before, after],
        )
    };
    html! {
        <section class="stack">
            <h3 title={edits.title.clone()}>
                <span>{ &edits.title }</span>
                <span class="tag muted">{ &edits.target }</span>
            </h3>
            if let Some(refusal) = &edits.refusal {
                <Banner tone={Tone::Error} text={format!(
                    "This kernel's edits are left out: {}.", printable(&refusal.cause)
                )} />
            }
            <Table head={vec!["Field".into(), "Before".into(), "After".into()]}>
                for field in &review.fields {
                    { row(html! { <code>{ &*printable(&field.id) }</code> }, field.values()) }
                }
                { for review.metadata.iter().map(in_metadata) }
            </Table>
            if edits.is_retargeted {
                <Banner tone={Tone::Note} text={format!(
                    "The processor menu does not retarget the file, so this is read for {}.",
                    edits.target
                )} />
            }
            if edits.awaits_details {
                <Banner tone={Tone::Note} text="Checking against the metadata…" />
            }
            if let Some(cause) = review.unchecked_code {
                <Banner tone={Tone::Note} text={format!("Not checked against the code: {cause}.")} />
            }
            { for review.brought.iter().map(brought) }
            for finding in &review.cleared {
                <Banner tone={Tone::Good} text={format!("✓ Clears {}.", finding.id)} />
            }
        </section>
    }
}

fn brought(finding: &Finding) -> Html {
    let tone = finding.severity.name();
    html! {
        <div class={classes!("banner", tone)}>
            <p>
                <strong class={tone}>
                    { format!("{} new {tone} ", symbol_of(finding.severity)) }
                </strong>
                <code>{ finding.id }</code>
                { format!(" {}", printable(&finding.message)) }
            </p>
        </div>
    }
}

fn status(saving: &Saving) -> Html {
    let offer = |action, title| html! { <Button action={Action::Save(action)}>{ title }</Button> };
    match &saving.status {
        SaveStatus::Checking | SaveStatus::Reviewing => Html::default(),
        SaveStatus::Working(stage) => progress(*stage),
        SaveStatus::Refused(cause) => html! {
            <Banner tone={Tone::Error} text={format!("Nothing was saved: {}.", printable(cause))}>
                if saving.fallback == Some(Fallback::CodeObject) {
                    { offer(SaveAction::Choose(Extent::CodeObject), "Only the code object") }
                } else if saving.fallback == Some(Fallback::DescriptorOnly) {
                    { offer(SaveAction::SyncMetadata(false), "Leave the metadata") }
                }
            </Banner>
        },
    }
}

fn progress(stage: Stage) -> Html {
    let (text, percent) = match stage {
        Stage::Reading => ("Reading the file".into(), None),
        Stage::Compressing(attempt, percent) => {
            let which = match attempt.bundles {
                1 => "the bundle".into(),
                all => format!("bundle {} of {all}", attempt.bundle + 1),
            };
            let again = if attempt.is_retry {
                " harder, to make it fit"
            } else {
                ""
            };
            (format!("Compressing {which}{again}"), Some(percent))
        }
        Stage::Verifying => ("Reading the result back".into(), None),
        Stage::Copying(percent) => ("Copying the file".into(), Some(percent)),
    };
    html! {
        <label class="row">
            <span aria-live="polite">{ text + "…" }</span>
            <progress class="grow" max="100" value={percent.map(|it| it.to_string())} />
        </label>
    }
}
