//! What kdscope prints, pasted back.

use kdscope_link::{self as link, View};
use kdscope_model::analysis::resources;
use kdscope_model::descriptor::ProcessorSource;
use kdscope_report::{self as report, Keys};

use super::*;

fn samples() -> Vec<Descriptor> {
    let texts = [
        fixture!("kernels.s"),
        fixture!("v2.s"),
        fixture!("pal.s"),
        "rsrc1=0x00af0084",
        "s_mov_b32 s7, 0x1100f000",
    ];
    let mut all = Vec::from_iter(texts.iter().flat_map(|text| paste(text).descriptors));
    all[0].facts.name = "_Z4gemmIfEvPT_".into();
    all[1].facts.name = "a\"b\\n {[``` gfx600 #v1/".into();
    all
}

fn identity(it: &Descriptor) -> (String, String, String, &'static str) {
    (
        it.facts.name.clone(),
        it.target.to_string(),
        it.hex(),
        it.layout().id(),
    )
}

fn json_lines(all: &[Descriptor], keys: Keys) -> String {
    let mut text = String::new();
    for descriptor in all {
        report::JsonLine::new(keys).write(&mut text, descriptor);
        text.push('\n');
    }
    text
}

#[test]
fn json_lines_give_their_descriptors() {
    let all = samples();
    for keys in [Keys::List, Keys::Check, Keys::Show] {
        let text = json_lines(&all, keys);
        let objects = Vec::from_iter(
            text.lines()
                .map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap()),
        );
        let laid_out = serde_json::to_string_pretty(&objects).unwrap();
        for text in [
            format!("$ kdscope list --json k.o\n```json\n{text}```\n"),
            laid_out,
        ] {
            let read = paste(&text).descriptors;
            assert_eq!(
                Vec::from_iter(read.iter().map(identity)),
                Vec::from_iter(all.iter().map(identity))
            );
            assert!(
                read.iter()
                    .zip(&all)
                    .all(|(read, own)| read.facts.processor == own.facts.processor)
            );
        }
    }
    let cut = json_lines(&all[..1], Keys::Show);
    assert_refused(&cut[..cut.len() / 2], "cut short");
}

#[test]
fn a_lone_json_line_is_read_behind_a_prefix() {
    let first = &samples()[..1];
    let text = format!("web_1 | {}", json_lines(first, Keys::List));
    assert_eq!(identity(&one(&text)), identity(&first[0]));
}

#[test]
fn json_lines_give_their_counts() {
    let entries = paste_with(fixture!("remarks-gfx1100.txt"), &on("gfx1100")).descriptors;
    for keys in [Keys::List, Keys::Check, Keys::Show] {
        let read = paste(&json_lines(&entries, keys)).descriptors;
        assert!(read.iter().all(|it| !it.contents().has_bits()));
        assert_eq!(
            Vec::from_iter(read.iter().map(resources)),
            Vec::from_iter(entries.iter().map(resources))
        );
    }
}

fn url(descriptor: &Descriptor) -> String {
    format!(
        "https://example.org/kdscope/#{}",
        link::encode(&View::new(descriptor.clone())).unwrap()
    )
}

#[test]
fn a_report_gives_its_descriptor_with_or_without_its_link() {
    let mut all = samples();
    // A report hides a name with slashes, which could be a path.
    all[1].facts.name.retain(|c| !"/\\".contains(c));
    let mut reports = String::new();
    for (index, descriptor) in all.iter().enumerate() {
        let view = View::new(descriptor.clone());
        let report = report::markdown(&view, &url(descriptor));
        assert!(link::is_link(&report));
        assert_eq!(
            (link::decode(&report), &one(&report)),
            (Ok(view.clone()), descriptor)
        );
        if index != 1 {
            assert_eq!(
                identity(&one(&report::markdown(&view, ""))),
                identity(descriptor)
            );
        }
        reports += &report;
    }
    assert!(!link::is_link(&reports));
    assert_eq!(paste(&reports).descriptors, all);
}

/// Written out in full, so that a change to a label that the writer shares with the reader is caught.
#[test]
fn a_stored_report_without_its_link_still_opens() {
    let rows = |first: &str| {
        let zeros = "00000000 00000000 00000000 00000000";
        format!(
            "```text\n 0000 {first} 00000000 00000000 00000000\n 0010 {zeros}\n 0020 {zeros}\n \
            0030 8400af00 85080000 08000000 00000000\n```"
        )
    };
    let report = format!(
        "### `fill(float*)`: kernel descriptor for `gfx942`\n\n\
        **Before:** `old()`: kernel descriptor for `gfx90a`\n\n- Symbol: `_Z3oldv`\n\n\
        **After**\n\n- Symbol: `_Z4fillPf`\n\n\
        #### Bytes before\n\n{}\n\n#### Bytes after\n\n{}\n",
        rows("00100000"),
        rows("00200000"),
    );
    // The words between the parts of a title are not read.
    for text in [
        report.clone(),
        report.replace(" for `", ", built to run on `"),
    ] {
        let read = paste(&text);
        assert_eq!(names(&read), ["_Z3oldv (before)", "_Z4fillPf (after)"]);
        let facts =
            |it: &Descriptor| (it.target.processor.name, it.get("group_segment_fixed_size"));
        assert_eq!(
            Vec::from_iter(read.descriptors.iter().map(facts)),
            [("gfx90a", Some(0x1000)), ("gfx942", Some(0x2000))]
        );
    }
}

#[test]
fn a_stored_listing_of_counts_still_opens() {
    let kernel = one("\
fill(float*)
  symbol  _Z4fillPf
  target  gfx90a (assumed)
  layout  kernel descriptor

Counts, as the text gives them
  VGPRs                140
  AGPRs                12
  SGPRs                30
  LDS bytes            8192
  Scratch bytes        48
  Wave size            64
  Reported occupancy   3
  Largest work-group   512
  Required work-group  256
  VGPR spills          5
  SGPR spills          6
");
    assert_eq!(
        (&*kernel.facts.name, kernel.facts.processor),
        ("_Z4fillPf", ProcessorSource::Assumed)
    );
    let it = kernel.facts.metadata.unwrap();
    #[rustfmt::skip]
    let counts = [
        it.vgprs, it.agprs, it.sgprs, it.lds_bytes, it.scratch_bytes, it.wave_size, it.reported_occupancy,
        it.max_workgroup_size, it.required_workgroup_size, it.vgpr_spills, it.sgpr_spills,
    ];
    assert_eq!(
        counts,
        [140, 12, 30, 8192, 48, 64, 3, 512, 256, 5, 6].map(Some)
    );
}

#[test]
fn a_report_owns_up_to_another_target_and_to_the_pinned_side_s_edits() {
    let built = samples().remove(0);
    let mut view = View::new(built.clone());
    (view.shown.descriptor.target, view.shown.given_target) =
        ("gfx1200".parse().unwrap(), Some(built.target));
    let reread = format!(
        "**Built for `{}`**, and only read as `gfx1200`",
        built.target
    );
    let text = report::markdown(&view, "");
    assert!(text.contains(&reread), "{text}");
    assert_eq!(one(&text).target, view.shown.descriptor.target);

    let mut pinned = built.clone();
    pinned.set("kernarg_size", 4444).unwrap();
    let mut view = View::new(built.clone());
    view.compared.insert(pinned.into()).original = Some(built);
    let text = report::markdown(&view, "");
    let (before, _) = text.split_once("**After**").unwrap();
    assert!(
        before.contains("Edited in kdscope: `kernarg_size` from"),
        "{text}"
    );
}

#[test]
fn a_link_works_however_it_arrives() {
    let descriptor = &samples()[0];
    let url = url(descriptor);
    let wrapped = |width: usize, between: &str| {
        Vec::from_iter(
            url.as_bytes()
                .chunks(width)
                .map(|it| std::str::from_utf8(it).unwrap()),
        )
        .join(between)
    };
    let fragment = url.split_once('#').unwrap().1;
    for text in [
        format!("\"{url}\""),
        format!("'{fragment}'"),
        format!("<{url}>"),
        format!("[the kernel]({url}), as in #12"),
        format!("Hello,\n\nsee {url}. It hangs on gfx1100.\nThanks"),
        format!("See\n{}\nThanks\nSam\n", wrapped(72, "\n")),
        format!("> <{}>", wrapped(60, "\r\n> ")),
        wrapped(75, "=\n"),
        wrapped(30, "\n  "),
    ] {
        assert!(link::is_link(&text), "{text}");
        assert_eq!(
            &link::decode(&text).unwrap().shown.descriptor,
            descriptor,
            "{text}"
        );
        assert_eq!(&one(&text), descriptor, "{text}");
    }
    assert_refused(
        &format!("See\n{}\nThanks", &url[..url.len() - 9]),
        "cut off or damaged",
    );
}
