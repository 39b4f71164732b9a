//! What the code object says about itself.

use kdscope_core::binary::Elf;

use crate::state::{Scene, State};
use crate::view::element::El;
use crate::view::parts::{captioned, div, paragraph, table, text_row};

pub fn view(state: &State, scene: &Scene) -> El {
    let facts = &scene.descriptor.facts;
    let mut about = Vec::new();
    about.extend((!facts.name.is_empty()).then(|| text_row(&["Symbol", &facts.name])));
    about.extend(
        facts
            .producer
            .as_ref()
            .map(|producer| text_row(&["Producer", producer])),
    );
    let source = state
        .kernel()
        .zip(state.listing())
        .and_then(|(id, listing)| Some((listing.code_object(id.row)?, listing.place(id.row))));
    let Some((object, place)) = source else {
        return div("stack file").child(table(&[], about)).child(paragraph(
            "muted",
            "Open a binary to see its ELF header and notes here.",
        ));
    };
    let range = &object.location.range;
    let unpacked = if object.location.is_compressed() {
        " after decompression"
    } else {
        ""
    };
    about.push(text_row(&["From", &place]));
    about.push(text_row(&[
        "Extent",
        &format!(
            "{} bytes at {:#x}{unpacked}",
            range.end - range.start,
            range.start
        ),
    ]));
    let elf = object.elf.as_ref();
    div("stack file")
        .child(table(&[], about))
        .maybe(elf.map(header))
        .maybe(elf.map(notes))
}

fn header(elf: &Elf) -> El {
    let version = elf
        .flags
        .code_object_version
        .map(|version| format!(": code object v{version}"))
        .unwrap_or_default();
    let mut rows = vec![
        text_row(&[
            "Type",
            if elf.relocatable {
                "relocatable"
            } else {
                "linked"
            },
        ]),
        text_row(&["OS ABI", &format!("{}: {}", elf.os_abi, elf.os_name())]),
        text_row(&["ABI version", &format!("{}{version}", elf.abi_version)]),
        text_row(&["e_flags", &format!("{:#x}", elf.flags.raw)]),
    ];
    rows.extend(
        elf.flags
            .describe()
            .iter()
            .map(|(part, says)| text_row(&[&format!("· {part}"), says])),
    );
    captioned("", "ELF header", table(&[], rows))
}

fn notes(elf: &Elf) -> El {
    let rows = (elf.notes.iter()).map(|note| {
        text_row(&[
            &format!("{} {}", note.owner, note.kind),
            &format!("{}, {} bytes. {}", note.title, note.size, note.summary),
        ])
    });
    captioned("", "Notes", table(&[], rows))
}
