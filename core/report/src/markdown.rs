//! A bug report, for a reader who may never follow its link.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::iter::once;

use kdscope_export::{self as export, Format, labels};
use kdscope_library::{self as library, Comparison};
use kdscope_link::{self as link, View};
use kdscope_model::analysis::{Change, FieldDiff, Finding, Side, check, diff, occupancy};
use kdscope_model::descriptor::{Descriptor, ProcessorSource, demangle, place_of, printable};
use kdscope_model::target::Target;
use kdscope_present::{
    LAUNCH_COLUMNS, VERDICT_COLUMNS, account, change_sentences, coverage, device_scratch,
    launch_cells, launch_rows, tiles, verdict_cells, verdict_rows, why,
};

use super::assumptions;
use super::markup::{code, fenced, plain, table};

/// One of the descriptors that a report is about.
#[derive(Clone, Copy)]
struct State<'a> {
    /// Empty where there is only one.
    label: &'static str,
    descriptor: &'a Descriptor,
}

/// The findings with their evidence, what changed, the resources, the compilers, the bytes and a link to `url`.
///
/// An empty `url` leaves the link out. As in a link, the paths and addresses of the input are left out too.
pub fn markdown(view: &View, url: &str) -> String {
    let view = &view.public();
    let states = states(view);
    let (last, earlier) = states.split_last().expect("a view has a descriptor");
    let mut blocks = Vec::from([format!("### {}", title(last.descriptor))]);
    if last.descriptor.is_only_a_crash() && earlier.is_empty() {
        blocks.extend(crash(last.descriptor).into_iter().skip(1));
        return with_link(blocks, url);
    }
    blocks.extend(origins(view, &states));
    if let Some(compared) = &view.compared {
        let sentences = change_sentences([&compared.descriptor, &view.shown.descriptor]);
        let is_as_built = view.shown.original.is_none() && compared.original.is_none();
        blocks.extend((is_as_built && !sentences.is_empty()).then(|| plain(&sentences.join(" "))));
    }
    blocks.extend(crash(last.descriptor));
    blocks.push("#### Findings".into());
    blocks.extend(findings(*last, earlier));
    for pair in states.windows(2) {
        let is_edit = view.shown.original.is_some() && pair[1].label == last.label;
        blocks.extend(changes(pair[0], pair[1], is_edit));
    }
    blocks.extend(["#### Resources".into(), resources(&states)]);
    blocks.extend(occupancy_notes(&states));
    blocks.extend(why(last.descriptor).map(|it| plain(&it.to_string())));
    blocks.extend(bytes(&states));
    blocks.extend(packet(last.descriptor));
    with_link(blocks, url)
}

fn with_link(mut blocks: Vec<String>, url: &str) -> String {
    if !url.is_empty() {
        let url = printable(url).replace('<', "%3C").replace('>', "%3E");
        blocks.push(format!("[Open in kdscope](<{url}>)"));
        blocks.extend(
            link::is_local(&url).then(|| {
                "If that address does not open, paste it into any copy of kdscope.".into()
            }),
        );
    }
    blocks.join("\n\n") + "\n"
}

/// What goes above the reports on the kernels that changed between two files: the counts, and those that only one has.
pub fn markdown_overview(
    comparison: &Comparison,
    before: &library::Side,
    after: &library::Side,
) -> String {
    let (mut changed, mut removed, mut added) = (0, Vec::new(), Vec::new());
    for change in comparison.all_changes() {
        match (&change.before, &change.after) {
            (Some((at, _)), None) => removed.push(format!("Removed {}", title(&before[*at].1))),
            (None, Some((at, _))) => added.push(format!("Added {}", title(&after[*at].1))),
            _ => changed += 1,
        }
    }
    let mut text = format!(
        "## {changed} changed, {} removed, {} added, {} unchanged\n",
        removed.len(),
        added.len(),
        comparison.headline.same
    );
    if removed.len() + added.len() > 0 {
        text += &format!("\n{}\n", bullets(removed.into_iter().chain(added)));
    }
    text
}

/// From the earliest to the one that the report is on.
fn states(view: &View) -> Vec<State<'_>> {
    let original = view.shown.original.as_ref();
    let compared = view.compared.as_ref().map(|side| &side.descriptor);
    let compared = compared.filter(|it| Some(*it) != original);
    let labels: &[_] = match (compared, original) {
        (Some(_), Some(_)) => &[labels::BEFORE, "After", "Edited"],
        (None, None) => &[""],
        _ => &[labels::BEFORE, "After"],
    };
    let descriptors = compared.into_iter().chain(original);
    let labelled = descriptors.chain([&view.shown.descriptor]).zip(labels);
    let state = |(descriptor, &label)| State { label, descriptor };
    labelled.map(state).collect()
}

fn target(descriptor: &Descriptor) -> String {
    match descriptor.facts.processor {
        ProcessorSource::Unknown(mach) => format!("unknown processor {mach:#04x}"),
        _ if descriptor.is_for_any_processor() => labels::ANY_PROCESSOR.into(),
        _ => code(&descriptor.target.to_string()),
    }
}

fn title(descriptor: &Descriptor) -> String {
    let what = plain(descriptor.layout().title());
    let name = match &*link::public_name(&demangle(descriptor.subject_name())) {
        "" => String::new(),
        name => code(name) + ": ",
    };
    match descriptor.is_only_a_crash() {
        true => name + "Crash",
        false => format!("{name}{what} for {}", target(descriptor)),
    }
}

/// Where each descriptor comes from. An edit changes none of that.
fn origins(view: &View, states: &[State]) -> Vec<String> {
    let own = origin(&view.shown.descriptor, view.shown.given_target, None);
    let heading = |state: &State| match title(state.descriptor) {
        other if other != title(&view.shown.descriptor) => format!("**{}:** {other}", state.label),
        _ => format!("**{}**", state.label),
    };
    match (states, &view.compared) {
        ([before, after, ..], Some(compared))
            if Some(before.descriptor) != view.shown.original.as_ref() =>
        {
            [
                heading(before),
                origin(
                    before.descriptor,
                    compared.given_target,
                    compared.original.as_ref(),
                ),
                heading(after),
                own,
            ]
            .into()
        }
        _ => [own].into(),
    }
}

/// With what the user made of it, which is not the compiler's doing.
fn origin(descriptor: &Descriptor, given: Option<Target>, unedited: Option<&Descriptor>) -> String {
    let edit = |row: FieldDiff| {
        let [from, to] = row.values().map(|value| plain(&value));
        format!("Edited in kdscope: {} from {from} to {to}", code(&row.id))
    };
    let edits = unedited.into_iter().flat_map(|it| diff(it, descriptor));
    let edits = edits.filter(is_edited).map(edit);
    let facts = &descriptor.facts;
    let compiler = facts.producer.as_deref().map(code);
    let launch = &facts.launch;
    let lines = [
        given.map(|given| {
            format!(
                "**Built for {}**, and only read as {} here",
                code(&given.to_string()),
                target(descriptor)
            )
        }),
        (demangle(&facts.name) != facts.name)
            .then(|| format!("{} {}", labels::SYMBOL_ITEM, code(&facts.name))),
        Some(format!(
            "Compiler: {}",
            compiler.as_deref().unwrap_or("not recorded")
        )),
        (facts.code_object_version).map(|version| format!("Code object: v{version}")),
        (launch.workgroup_size).map(|size| format!("Launched with work-groups of {size}")),
        launch
            .dynamic_lds
            .map(|size| format!("Launched with {size} B of dynamic LDS")),
    ];
    let assumed = assumptions(descriptor).into_iter();
    let assumed = assumed.map(|it| format!("Note: {}", plain(&it.message)));
    bullets(lines.into_iter().flatten().chain(edits).chain(assumed))
}

fn crash(descriptor: &Descriptor) -> Vec<String> {
    let Some(account) = account(descriptor, None) else {
        return Vec::new();
    };
    let claims = account.claims.iter();
    let claims = bullets(claims.map(|it| format!("**{}:** {}", it.kind.label(), plain(&it.text))));
    let blocks = ["#### Crash".into(), plain(&account.headline), claims];
    blocks.into_iter().filter(|it| !it.is_empty()).collect()
}

/// As fields, since rows of bytes would paste back as a second descriptor.
fn packet(kernel: &Descriptor) -> Vec<String> {
    let Some(packet) = &kernel.facts.launch.packet else {
        return Vec::new();
    };
    let known = packet.slots().into_iter().filter(|it| !it.is_filler());
    let rows = known.filter_map(|it| Some(Vec::from([code(&it.id()), packet.raw_text(&it)?])));
    [
        "#### Dispatch packet".into(),
        table(&["Field", "Value"], rows),
    ]
    .into()
}

fn bullets(lines: impl IntoIterator<Item = String>) -> String {
    let lines: Vec<_> = lines.into_iter().map(|line| format!("- {line}")).collect();
    lines.join("\n")
}

fn findings(last: State, earlier: &[State]) -> Vec<String> {
    let found = check(last.descriptor);
    let had: Vec<_> = earlier.iter().map(|it| check(it.descriptor)).collect();
    let has = |findings: &[Finding], id| findings.iter().any(|it| it.id == id);
    let entries = found.iter().map(|it| {
        let is_new = had.last().is_some_and(|had| !has(had, it.id));
        finding(it, last.descriptor, if is_new { " (new)" } else { "" })
    });
    let mut blocks = Vec::from([match found.is_empty() {
        true => "None.".into(),
        false => bullets(entries),
    }]);
    let verdicts = verdict_rows(last.descriptor, &found);
    if !verdicts.is_empty() {
        let rows = verdicts
            .iter()
            .map(|it| verdict_cells(it).map(|cell| plain(&cell)).into());
        blocks.push(table(
            &["Promise", VERDICT_COLUMNS[0], VERDICT_COLUMNS[1], "Verdict"],
            rows,
        ));
    }
    let launch = launch_rows(last.descriptor, &found);
    if !launch.is_empty() {
        let rows = launch
            .iter()
            .map(|it| launch_cells(it).map(|cell| plain(&cell)).into());
        blocks.push(table(
            &["", LAUNCH_COLUMNS[0], LAUNCH_COLUMNS[1], "Verdict"],
            rows,
        ));
    }
    blocks.extend(device_scratch(last.descriptor).map(|it| plain(&it)));
    let coverage = coverage(last.descriptor).sentences();
    blocks.push(plain(&Vec::from_iter(coverage).join(" ")));
    for (state, mut gone) in earlier.iter().zip(had.clone()) {
        gone.retain(|it| !has(&found, it.id));
        if !gone.is_empty() {
            blocks.push(format!("Only in **{}**:", state.label));
            let entries = gone.iter().map(|it| finding(it, state.descriptor, ""));
            blocks.push(bullets(entries));
        }
    }
    blocks
}

/// The message, and under it the fields and instructions that it rests on.
fn finding(finding: &Finding, descriptor: &Descriptor, remark: &str) -> String {
    let head = format!(
        "**{}** {}{remark}: {}",
        finding.severity.name(),
        code(finding.id),
        plain(&finding.message)
    );
    let mut slots = descriptor.slots();
    slots.retain(|slot| finding.bits.contains(&slot.bits()));
    let fields = slots.iter().map(|slot| {
        let value = Side::of(descriptor, slot).to_string();
        format!("{} is {}", code(&slot.id()), plain(&value))
    });
    let cited = finding.instructions.iter().filter(|it| !it.text.is_empty());
    let instructions = cited.map(|it| format!("{} at {}", code(&it.text), place_of(it)));
    let fix = (finding.fix.as_ref()).map(|fix| format!("Fix: {}", plain(&fix.label)));
    let lines: Vec<_> = once(head)
        .chain(fields)
        .chain(instructions)
        .chain(fix)
        .collect();
    lines.join("\n  - ")
}

fn is_edited(row: &FieldDiff) -> bool {
    let raw = |side: &Option<Side>| side.as_ref().and_then(|side| side.raw.clone());
    row.change != Change::Same && raw(&row.left) != raw(&row.right)
}

fn changes(before: State, after: State, is_edit: bool) -> [String; 2] {
    // Between builds the entry offset moves by itself. In an edit, someone moved it.
    let is_news = |row: &FieldDiff| row.change.counts() || is_edit && is_edited(row);
    let rows = diff(before.descriptor, after.descriptor).into_iter();
    let rows: Vec<_> = (rows.filter(is_news))
        .map(|row| {
            let [left, right] = row.values().map(|value| plain(&value));
            // A pipe ends a cell even inside a code span.
            let is_plain = row.id.contains('|');
            let id = if is_plain { plain } else { code }(&row.id);
            Vec::from([id, left, right])
        })
        .collect();
    let heading = if is_edit { "Edits" } else { "What changed" };
    let body = match rows.is_empty() {
        true => "No field differs.".into(),
        false => table(&["Field", before.label, after.label], rows),
    };
    [format!("#### {heading}"), body]
}

fn resources(states: &[State]) -> String {
    let tiles: Vec<_> = states.iter().map(|it| tiles(it.descriptor)).collect();
    let mut labels = Vec::new();
    for tile in tiles.iter().flatten() {
        if !labels.contains(&tile.label) {
            labels.push(tile.label);
        }
    }
    let row = |label: &str| {
        let cells = tiles.iter().map(
            |tiles| match tiles.iter().find(|tile| tile.label == label) {
                Some(tile) if tile.detail.is_empty() => plain(&tile.value),
                Some(tile) => format!("{} ({})", plain(&tile.value), plain(&tile.detail)),
                None => String::new(),
            },
        );
        once(plain(label)).chain(cells).collect()
    };
    let columns = states.iter().map(|state| match state.label {
        "" => "Value",
        label => label,
    });
    let headings: Vec<_> = once("Resource").chain(columns).collect();
    table(&headings, labels.into_iter().map(row))
}

/// Why each has the occupancy that it has; once, where all have the same reason.
fn occupancy_notes(states: &[State]) -> Vec<String> {
    let note = |state: &State| {
        let found = occupancy(state.descriptor)?;
        Some(plain(&format!("{} {}", found.reason, found.workgroup)))
    };
    let notes: Vec<_> = states.iter().map(note).collect();
    if notes.iter().all(|note| *note == notes[0]) {
        return notes.into_iter().take(1).flatten().collect();
    }
    let labelled =
        |(state, note): (&State, Option<String>)| Some(format!("**{}:** {}", state.label, note?));
    states.iter().zip(notes).filter_map(labelled).collect()
}

/// Rows that paste back, each set under a line that names its layout, target and kernel.
fn bytes(states: &[State]) -> Vec<String> {
    let mut blocks = Vec::new();
    for state in states
        .iter()
        .filter(|it| !Format::for_descriptor(it.descriptor).is_empty())
    {
        blocks.push(
            format!("#### {} {}", labels::BYTES, state.label.to_lowercase())
                .trim_end()
                .into(),
        );
        blocks.push(fenced(&export::to_text(
            state.descriptor,
            Format::ObjdumpRows,
        )));
    }
    blocks
}
