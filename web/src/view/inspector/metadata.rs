//! The metadata beside the descriptor, and the arguments that it lists.

use kdscope_core::analysis::{self, Agreement, MetadataRow};
use kdscope_core::descriptor::{Argument, Metadata, printable};

use crate::state::Scene;
use crate::view::element::{El, el};
use crate::view::parts::{captioned, div, paragraph, quoted, span, table, table_row, text_row};

pub fn view(scene: &Scene) -> El {
    match &scene.descriptor.facts.metadata {
        Some(metadata) => div("stack").child(values(scene)).maybe(arguments(metadata)),
        None if scene.awaits_facts => paragraph("muted", "Reading the metadata…"),
        None => paragraph(
            "muted",
            "No metadata came with this descriptor, so the checks that compare the two are off.",
        ),
    }
}

/// A shader that has no packed words has nothing else to show in their place.
pub fn named_values(scene: &Scene) -> Option<El> {
    scene.descriptor.bytes().is_empty().then(|| {
        el("section", "card word")
            .child(el("h2", "").text("Named values"))
            .child(values(scene))
    })
}

fn values(scene: &Scene) -> El {
    let row = |row: &MetadataRow| {
        let own = match row.agreement {
            Agreement::Differs => span("error", &row.descriptor).text(" ✕ differs"),
            Agreement::Alone => span("", &row.descriptor),
            _ => span("", &row.descriptor).child(span("good", " ✓")),
        };
        table_row([quoted("", &row.label), quoted("", &row.metadata), own])
            .stands_for_field(scene, row.field.as_deref())
    };
    table(
        &["Value", "Metadata", "Descriptor"],
        analysis::metadata_rows(&scene.descriptor).iter().map(row),
    )
}

fn arguments(
    Metadata {
        arguments,
        kernarg_bytes,
        ..
    }: &Metadata,
) -> Option<El> {
    let end = arguments
        .iter()
        .map(|argument| argument.offset.saturating_add(argument.size))
        .max()?;
    let size = end.max(kernarg_bytes.unwrap_or(1));
    let describe = |argument: &Argument| {
        let mut parts = vec![&*argument.name, &argument.type_name, &argument.kind];
        parts.retain(|part| !part.is_empty());
        printable(&parts.join(" · ")).into_owned()
    };
    let block = |argument: &Argument| {
        let style = format!(
            "left:calc(100%*{}/{size});width:calc(100%*{}/{size})",
            argument.offset, argument.size
        );
        el("span", if argument.is_hidden() { "hidden" } else { "" })
            .set("style", &style)
            .set("title", &describe(argument))
    };
    let row = |argument: &Argument| {
        text_row(&[
            &argument.offset.to_string(),
            &argument.size.to_string(),
            &describe(argument),
        ])
    };
    let diagram = div("kernarg")
        .attr("aria-hidden", "true")
        .each(arguments.iter().map(block));
    let caption = format!("Arguments: {size} bytes, hidden ones hatched");
    Some(captioned("stack", &caption, diagram).child(table(
        &["Offset", "Size", "Argument"],
        arguments.iter().map(row),
    )))
}
