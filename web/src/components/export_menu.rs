use std::rc::Rc;

use kdscope_export::Format;
use kdscope_link::Part;
use kdscope_model::descriptor::Descriptor;
use kdscope_state::{Action, Download, Downloads, Export, Extent, Output, SaveAction};
use yew::prelude::*;

use super::common::{Button, DropMenu};

const PAGE: &str = "One HTML file that opens on this view and needs no server";
const HOLDS_CODE: &str =
    "From this view, any page and the embed of the code hold the selected instructions.";
const UNKNOWN_BITS: &str = "Some bits are unknown, and a file of raw bytes cannot say so.";

const EMBEDS: [(Export, &str); 7] = [
    (Export::EmbedDescriptor, "the descriptor"),
    (Export::EmbedWord, "the selected word"),
    (Export::EmbedPart(Part::Findings), "the findings"),
    (Export::EmbedPart(Part::Occupancy), "the occupancy"),
    (Export::EmbedPart(Part::Registers), "the starting registers"),
    (Export::EmbedPart(Part::Code), "the code"),
    (Export::EmbedPart(Part::Comparison), "the comparison"),
];

#[derive(PartialEq, Properties)]
pub struct ExportMenuProps {
    pub descriptor: Rc<Descriptor>,
    pub is_comparing: bool,
    /// Whether the Code view has all of a kernel on screen.
    pub has_listing: bool,
    pub downloads: Downloads,
}

#[component]
pub fn ExportMenu(props: &ExportMenuProps) -> Html {
    let formats = Format::for_descriptor(&props.descriptor);
    let texts = formats.iter().map(|&it| (Export::Text(it), it.title()));
    let save = |extent, title: &str| {
        html! { <Button action={Action::Save(SaveAction::Open(extent))}>{ title }</Button> }
    };
    let can_embed = |(export, _): &(Export, &str)| match export {
        Export::EmbedPart(Part::Comparison) => props.is_comparing,
        Export::EmbedPart(Part::Code) => props.descriptor.code().is_ok(),
        Export::EmbedPart(Part::Occupancy | Part::Registers) => {
            props.descriptor.layout().describes_code()
        }
        _ => true,
    };
    let downloads = &props.downloads;
    let is_empty = props.descriptor.bytes().is_empty();
    html! {
        <DropMenu class="right" title="Export">
            <Button title="Copy a report in Markdown" action={Action::Copy(Export::Markdown)}>
                { "Bug report" }
            </Button>
            <p class="caption">{ "Download" }</p>
            if let Some(own) = &downloads.own {
                if own.archive.is_some() {
                    { save(Extent::File, &format!("{} with all edits, out of its archive", own.path)) }
                } else {
                    { save(Extent::File, "The file with all edits") }
                }
                if downloads.has_code_object {
                    { save(Extent::CodeObject, "This code object with its edits") }
                }
            }
            { for downloads.others.iter().map(output_item) }
            if props.descriptor.unknown_mask().is_some() {
                <p class="muted">{ UNKNOWN_BITS }</p>
            } else {
                <Button action={Action::Download(Download::RawDescriptor)} disabled={is_empty}>
                    { "The raw descriptor" }
                </Button>
            }
            <Button title={PAGE} action={Action::Download(Download::Page { has_all_code: false })}>
                { "Save as a page" }
            </Button>
            if props.has_listing {
                <Button title={PAGE} action={Action::Download(Download::Page { has_all_code: true })}>
                    { "Save as a page, with all of the kernel's code" }
                </Button>
                <p class="muted">{ HOLDS_CODE }</p>
            }
            <p class="caption">{ "Copy as" }</p>
            for (export, title) in texts.chain([(Export::Json, "JSON")]) {
                <Button action={Action::Copy(export)}>{ title }</Button>
            }
            <p class="caption">{ "Copy an iframe" }</p>
            for (export, title) in EMBEDS.into_iter().filter(can_embed) {
                <Button action={Action::Copy(export)}>{ format!("Embed: {title}") }</Button>
            }
        </DropMenu>
    }
}

#[derive(PartialEq, Properties)]
pub struct SaveMenuProps {
    pub outputs: Vec<Output>,
}

/// The files that have edits, for a view that has no one file on screen.
#[component]
pub fn SaveMenu(SaveMenuProps { outputs }: &SaveMenuProps) -> Html {
    html! {
        <DropMenu class="right" title="Save edits">{ for outputs.iter().map(output_item) }</DropMenu>
    }
}

fn output_item(output: &Output) -> Html {
    html! {
        <Button action={Action::Save(SaveAction::OpenFor(output.kernel))}>
            { format!("{} with its edits", output.path) }
        </Button>
    }
}
