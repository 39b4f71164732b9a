use kdscope_binary::{Elf, Location};
use kdscope_state::{Build, Decoded, KernelId, Shared};
use yew::prelude::*;

use crate::components::common::{Captioned, Table, TextRow};

#[derive(PartialEq, Properties)]
pub struct FilePanelProps {
    pub decoded: Shared<Decoded>,
    pub kernel: Option<(Shared<Build>, KernelId)>,
}

/// What the code object says about itself.
#[component]
pub fn FilePanel(FilePanelProps { decoded, kernel }: &FilePanelProps) -> Html {
    let facts = &decoded.descriptor.facts;
    let object = kernel
        .as_ref()
        .and_then(|(build, id)| build.code_object(*id));
    html! {
        <div class="stack file">
            <Table>
                if !facts.name.is_empty() {
                    <TextRow name="Symbol" text={facts.name.clone()} />
                }
                if let Some(producer) = facts.producer.clone() {
                    <TextRow name="Producer" text={producer} />
                }
                if let Some(((build, id), object)) = kernel.as_ref().zip(object) {
                    <TextRow name="From" text={build.place(*id)} />
                    <TextRow name="Extent" text={extent(&object.location)} />
                }
            </Table>
            if let Some(elf) = object.and_then(|object| object.elf.as_ref()) {
                { header(elf) }
                { notes(elf) }
            } else if object.is_none() {
                <p class="muted">{ "Open a binary to see its ELF header and notes here." }</p>
            }
        </div>
    }
}

fn extent(location: &Location) -> String {
    let (start, end) = (location.range.start, location.range.end);
    let unpacked = if location.is_compressed() {
        " after decompression"
    } else {
        ""
    };
    format!("{} bytes at {start:#x}{unpacked}", end - start)
}

fn header(elf: &Elf) -> Html {
    let kind = if elf.relocatable {
        "relocatable"
    } else {
        "linked"
    };
    let version = match elf.flags.code_object_version {
        Some(version) => format!("{}: code object v{version}", elf.abi_version),
        None => elf.abi_version.to_string(),
    };
    html! {
        <Captioned caption="ELF header">
            <Table>
                <TextRow name="Type" text={kind} />
                <TextRow name="OS ABI" text={format!("{}: {}", elf.os_abi, elf.os_name())} />
                <TextRow name="ABI version" text={version} />
                <TextRow name="e_flags" text={format!("{:#x}", elf.flags.raw)} />
                for (part, text) in elf.flags.describe() {
                    <TextRow name={format!("· {part}")} {text} />
                }
            </Table>
        </Captioned>
    }
}

fn notes(elf: &Elf) -> Html {
    html! {
        <Captioned caption="Notes">
            <Table>
                for note in &elf.notes {
                    <TextRow
                        name={format!("{} {}", note.owner, note.kind)}
                        text={format!("{}, {} bytes. {}", note.title, note.size, note.summary)}
                    />
                }
            </Table>
        </Captioned>
    }
}
