use std::rc::Rc;

use kdscope_core::descriptor::Descriptor;
use kdscope_core::text::Format;
use kdscope_state::{Action, Download, Downloads, Export};
use yew::prelude::*;

use super::common::{Button, DropMenu};

const COMPRESSED: &str = "The whole file cannot be patched: this kernel or an edited one is \
    compressed, so an edit would change its size and move everything after it. Download the \
    patched code object instead.";
const UNKNOWN_BITS: &str = "Some bits are unknown, and a file of raw bytes cannot say so.";

const OTHER_EXPORTS: [(Export, &str); 4] = [
    (Export::Json, "JSON"),
    (Export::Markdown, "Markdown for a bug report"),
    (Export::EmbedDescriptor, "Embed: the descriptor"),
    (Export::EmbedWord, "Embed: the selected word"),
];

#[derive(PartialEq, Properties)]
pub struct ExportMenuProps {
    pub descriptor: Rc<Descriptor>,
    pub downloads: Option<Downloads>,
}

#[component]
pub fn ExportMenu(props: &ExportMenuProps) -> Html {
    let formats = Format::for_descriptor(&props.descriptor);
    let texts = formats.iter().map(|&it| (Export::Text(it), it.title()));
    let download = |download, title: &str, disabled| {
        html! {
            <Button action={Action::Download(download)} {disabled}>{ title }</Button>
        }
    };
    let is_empty = props.descriptor.bytes().is_empty();
    html! {
        <DropMenu class="right" title="Export">
            <p class="caption">{ "Download" }</p>
            if let Some(downloads) = props.downloads {
                if downloads.is_compressed {
                    <p class="muted">{ COMPRESSED }</p>
                } else {
                    { download(Download::File, "The file with all edits", false) }
                }
                if downloads.has_code_object {
                    { download(Download::CodeObject, "This code object with its edits", false) }
                }
            }
            if props.descriptor.unknown_mask().is_some() {
                <p class="muted">{ UNKNOWN_BITS }</p>
            } else {
                { download(Download::RawDescriptor, "The raw descriptor", is_empty) }
            }
            <p class="caption">{ "Copy as" }</p>
            for (export, title) in texts.chain(OTHER_EXPORTS) {
                <Button action={Action::Copy(export)}>{ title }</Button>
            }
        </DropMenu>
    }
}
