//! The metadata beside the descriptor, and the arguments that it lists.

use kdscope_model::descriptor::{Argument, Metadata, printable};
use kdscope_present as present;
use kdscope_present::{Agreement, MetadataRow};
use kdscope_state::{Decoded, Shared};
use yew::prelude::*;

use crate::components::common::{Captioned, Table};
use crate::components::editor::field_bits;

const ABSENT: &str =
    "No metadata came with this descriptor, so the checks that compare the two are off.";

#[derive(PartialEq, Properties)]
pub struct MetadataProps {
    pub decoded: Shared<Decoded>,
}

#[component]
pub fn MetadataPanel(MetadataProps { decoded }: &MetadataProps) -> Html {
    match &decoded.descriptor.facts.metadata {
        Some(metadata) => html! {
            <div class="stack">{ values(decoded) }{ arguments(metadata) }</div>
        },
        None if decoded.awaits_details => {
            html! { <p class="muted">{ "Reading the metadata…" }</p> }
        }
        None => html! { <p class="muted">{ ABSENT }</p> },
    }
}

/// A shader that has no packed words has nothing else to show in their place.
#[component]
pub fn NamedValues(MetadataProps { decoded }: &MetadataProps) -> Html {
    html! {
        <section class="card word">
            <h2>{ "Named values" }</h2>
            { values(decoded) }
        </section>
    }
}

fn values(decoded: &Decoded) -> Html {
    let own = |row: &MetadataRow| match row.agreement {
        Agreement::Differs => html! { <td class="error">{ &row.descriptor }{ " ✕ differs" }</td> },
        Agreement::Alone => html! { <td>{ &row.descriptor }</td> },
        _ => html! { <td>{ &row.descriptor }<span class="good">{ " ✓" }</span></td> },
    };
    let said = decoded.titles.metadata_column;
    html! {
        <Table head={["Value", said, "Descriptor"].map(AttrValue::from).to_vec()}>
            for row in present::metadata_rows(&decoded.descriptor) {
                <tr data-bits={field_bits(decoded, row.field.as_deref())}>
                    <th scope="row">{ &*printable(&row.label) }</th>
                    <td>{ &*printable(&row.metadata) }</td>
                    { own(&row) }
                </tr>
            }
        </Table>
    }
}

fn arguments(metadata: &Metadata) -> Option<Html> {
    let arguments = &metadata.arguments;
    let end = arguments
        .iter()
        .map(|it| it.offset.saturating_add(it.size))
        .max()?;
    let size = end.max(metadata.kernarg_bytes.unwrap_or(1));
    let block = |argument: &Argument| {
        let (left, width) = (argument.offset, argument.size);
        let style = format!("left:calc(100%*{left}/{size});width:calc(100%*{width}/{size})");
        let class = argument.is_hidden().then_some("hidden");
        html! { <span {class} {style} title={describe(argument)} /> }
    };
    Some(html! {
        <Captioned class="stack" caption={format!("Arguments: {size} bytes, hidden ones hatched")}>
            <div class="kernarg" aria-hidden="true">{ for arguments.iter().map(block) }</div>
            <Table head={["Offset", "Size", "Argument"].map(AttrValue::from).to_vec()}>
                for argument in arguments {
                    <tr>
                        <th scope="row">{ argument.offset }</th>
                        <td>{ argument.size }</td>
                        <td>{ describe(argument) }</td>
                    </tr>
                }
            </Table>
        </Captioned>
    })
}

fn describe(argument: &Argument) -> String {
    let mut parts = vec![&*argument.name, &argument.type_name, &argument.kind];
    parts.retain(|part| !part.is_empty());
    printable(&parts.join(" · ")).into_owned()
}
