//! What the code object says about itself.

use kdscope_core::descriptor::printable;
use yew::prelude::*;

use crate::state::{Scene, State};
use crate::view::controls::{caption, paragraph, table};

pub fn file_facts(state: &State, scene: &Scene) -> Html {
    let line = |name: &str, value: &str| {
        vec![
            name.into(),
            html! { <span style="overflow-wrap:anywhere">{ printable(value).as_ref() }</span> },
        ]
    };
    let facts = &scene.descriptor.facts;
    let mut about: Vec<_> = (!facts.name.is_empty())
        .then(|| line("Symbol", &facts.name))
        .into_iter()
        .collect();
    about.extend(
        facts
            .producer
            .as_ref()
            .map(|producer| line("Producer", producer)),
    );
    let source = state
        .kernel()
        .zip(state.listing())
        .and_then(|(id, listing)| Some((listing.code_object(id.row)?, listing.place(id.row))));
    let Some((object, place)) = source else {
        return html! { <>{ table(&[], about) }{ paragraph("muted", "Open a binary to see its ELF header and notes here.") }</> };
    };
    let range = &object.location.range;
    let unpacked = if object.location.is_compressed() {
        " after decompression"
    } else {
        ""
    };
    about.push(line("From", &place));
    about.push(line(
        "Extent",
        &format!(
            "{} bytes at {:#x}{unpacked}",
            range.end - range.start,
            range.start
        ),
    ));
    let header = object.elf.as_ref().map(|elf| {
        let version = elf.flags.code_object_version.map(|version| format!(": code object v{version}")).unwrap_or_default();
        let mut header = vec![
            line("Type", if elf.relocatable { "relocatable" } else { "linked" }),
            line("OS ABI", &format!("{}: {}", elf.os_abi, elf.os_name())),
            line("ABI version", &format!("{}{version}", elf.abi_version)),
            line("e_flags", &format!("{:#x}", elf.flags.raw)),
        ];
        header.extend(elf.flags.describe().iter().map(|(part, says)| line(&format!("↳ {part}"), says)));
        let notes = elf.notes.iter().map(|note| {
            line(&printable(&format!("{} {}", note.owner, note.kind)), &format!("{}, {} bytes. {}", note.title, note.size, note.summary))
        });
        html! { <>{ caption("ELF header") }{ table(&[], header) }{ caption("Notes") }{ table(&[], notes.collect()) }</> }
    });
    html! { <>{ table(&[], about) }{ header }</> }
}
