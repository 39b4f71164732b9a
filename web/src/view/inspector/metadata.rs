//! The metadata beside the descriptor, and the arguments that it lists.

use kdscope_core::analysis::{self, Agreement, MetadataRow};
use kdscope_core::descriptor::{Argument, Metadata, printable};
use yew::prelude::*;

use crate::state::Scene;
use crate::view::bits::field_attribute;
use crate::view::controls::{caption, paragraph, span, table, table_of, table_row};

pub fn view(scene: &Scene) -> Html {
    let Some(metadata) = &scene.descriptor.facts.metadata else {
        return paragraph(
            "muted",
            "No metadata came with this descriptor, so the checks that compare the two are off.",
        );
    };
    html! { <>{ values(scene) }{ arguments(metadata) }</> }
}

/// A shader that has no packed words has nothing else to show in their place.
pub fn named_values(scene: &Scene) -> Html {
    if !scene.descriptor.bytes().is_empty() {
        return Html::default();
    }
    html! { <section class="card word"><h2>{ "Named values" }</h2>{ values(scene) }</section> }
}

fn values(scene: &Scene) -> Html {
    let row = |row: &MetadataRow| {
        let own = match row.agreement {
            Agreement::Differs => span("error", format!("{} ✕ differs", row.descriptor)),
            Agreement::Alone => row.descriptor.as_str().into(),
            _ => html! { <>{ &row.descriptor }{ span("good", " ✓") }</> },
        };
        let cells = vec![
            printable(&row.label).as_ref().into(),
            printable(&row.metadata).as_ref().into(),
            own,
        ];
        table_row(field_attribute(scene, row.field.as_deref()), cells)
    };
    table_of(
        &["Value", "Metadata", "Descriptor"],
        analysis::metadata_rows(&scene.descriptor)
            .iter()
            .map(row)
            .collect(),
    )
}

fn arguments(
    Metadata {
        arguments,
        kernarg_bytes,
        ..
    }: &Metadata,
) -> Html {
    let end = |argument: &Argument| u64::from(argument.offset) + u64::from(argument.size);
    let Some(size) = arguments
        .iter()
        .map(end)
        .max()
        .map(|end| end.max(kernarg_bytes.unwrap_or(1).into()).max(1))
    else {
        return Html::default();
    };
    let describe = |argument: &Argument| {
        let parts =
            [&argument.name, &argument.type_name, &argument.kind].map(|part| printable(part));
        parts
            .iter()
            .filter(|part| !part.is_empty())
            .map(AsRef::as_ref)
            .collect::<Vec<_>>()
            .join(" · ")
    };
    let block = |argument: &Argument| {
        let style = format!(
            "left:calc(100%*{}/{size});width:calc(100%*{}/{size})",
            argument.offset, argument.size
        );
        html! { <span class={argument.is_hidden().then_some("hidden")} {style} title={describe(argument)} /> }
    };
    let row = |argument: &Argument| {
        vec![
            span("mono", argument.offset.to_string()),
            argument.size.into(),
            span(
                if argument.is_hidden() { "muted" } else { "" },
                describe(argument),
            ),
        ]
    };
    html! {
        <>
            { caption(format!("Arguments: {size} bytes, hidden ones hatched")) }
            <div class="kernarg" aria-hidden="true">{ for arguments.iter().map(block) }</div>
            { table(&["Offset", "Size", "Argument"], arguments.iter().map(row).collect()) }
        </>
    }
}
