//! One AMDGPU code object.

pub(super) mod elf;
mod identity;
mod notes;
mod placement;
mod shaders;
mod symbols;

use alloc::string::String;
use alloc::vec::Vec;

use self::elf::{ElfFile, Section, extent};
use self::identity::{identify, producer, target};
use self::notes::{Kind, RawNote};
use self::placement::Placements;
use self::shaders::Shader;
use super::metadata::msgpack::Value;
use super::metadata::{hsa, yaml};
use super::region::{Parsed, Region, survive, text};
use super::task::{Context, Node};
use super::write::Storage;
use super::{CodeObject, Detail, Elf, Item, Kernel, Notice, NoticeKind, sorted};
use crate::descriptor::{Descriptor, ProcessorSource};
use crate::layout::Layout;
use crate::limits;
use crate::target::Target;

/// The code object at the start of `region` and any notices about it, and its size.
pub(super) fn read(region: &Region, context: &Context) -> Parsed<(Vec<Node>, u64)> {
    let file = ElfFile::parse(region)?;
    if file.sections.is_empty() {
        return Err(region.fail(
            0,
            "this code object has no section table, so its kernels cannot be found",
        ));
    }
    let size = file.size();
    let whole = match context.detail {
        Detail::Bytes => region.bytes_up_to(limits::UNPACKED_BYTES, 0, size, "the code object")?,
        _ => &[],
    };
    let elf = identify(&file);
    let mut reader = Reader {
        object: CodeObject {
            location: region.part(0, size, "the code object")?.location,
            target: Target::default(),
            processor: ProcessorSource::Assumed,
            elf: None,
            kernels: Vec::new(),
            missing: Vec::new(),
            bytes: Vec::new(),
        },
        is_full: context.detail >= Detail::Full,
        file,
        elf,
        notices: Vec::new(),
    };
    reader.read()?;
    let object = CodeObject {
        elf: Some(reader.elf),
        bytes: whole.to_vec(),
        ..reader.object
    };
    let notices = reader.notices.into_iter().map(Node::from);
    Ok((
        notices.chain([Node::Done(Item::Object(object))]).collect(),
        size,
    ))
}

struct Reader<'a> {
    file: ElfFile<'a>,
    elf: Elf,
    object: CodeObject,
    notices: Vec<Notice>,
    is_full: bool,
}

impl<'a> Reader<'a> {
    fn read(&mut self) -> Parsed<()> {
        let region = self.file.region;
        let may_hold_shaders = self.elf.os_abi != Elf::HSA;
        let needs_notes = self.is_full || may_hold_shaders || self.elf.flags.mach().is_none();
        let mut reads = symbols::likely_reads(&self.file);
        if needs_notes {
            reads.extend(
                self.file
                    .of_type(object::elf::SHT_NOTE)
                    .take(limits::NOTE_SECTIONS)
                    .map(extent),
            );
            reads.extend(self.file.names_section().map(extent));
        }
        region.want(reads)?;

        let comment = if self.is_full {
            self.named_section(b".comment")?
        } else {
            None
        };
        let notes = if needs_notes {
            notes::read(&self.file, &mut self.notices)?
        } else {
            Vec::new()
        };
        (self.object.target, self.object.processor) = target(self.elf.flags, &notes);
        self.elf.producer = comment.and_then(|(_, strings)| producer(strings));
        self.add_kernels()?;
        if self.is_full {
            self.elf.notes = notes.iter().map(RawNote::describe).collect();
            self.add_metadata(&notes);
        }
        if may_hold_shaders {
            self.add_shaders(&notes)?;
        }
        Ok(())
    }

    /// Something that kernels can do without: if it is damaged, that is noted and the rest goes on.
    fn optional<T>(&mut self, kind: NoticeKind, result: Parsed<T>) -> Parsed<Option<T>> {
        Ok(survive(result)?
            .map_err(|notice| self.notices.push(Notice { kind, ..notice }))
            .ok())
    }

    /// The offset and contents of the first section of this name.
    fn named_section(&mut self, name: &[u8]) -> Parsed<Option<(u64, &'a [u8])>> {
        let names = self
            .optional(NoticeKind::Metadata, self.file.section_names())?
            .unwrap_or_default();
        let is_it = |section: &&Section| ElfFile::name(names, section) == name;
        let Some(section) = self.file.sections.iter().find(is_it) else {
            return Ok(None);
        };
        let contents = self.optional(
            NoticeKind::Metadata,
            self.file.contents(section, &text(name)),
        )?;
        Ok(contents.map(|contents| (extent(section).0, contents)))
    }

    fn push(
        &mut self,
        layout: Layout,
        name: String,
        bytes: Vec<u8>,
        storage: Storage,
    ) -> Option<&mut Descriptor> {
        let mut descriptor = Descriptor::new(layout, self.object.target, bytes).ok()?;
        let facts = &mut descriptor.facts;
        facts.name = name;
        facts.code_object_version = self
            .elf
            .flags
            .code_object_version
            .filter(|version| *version <= 6);
        facts.processor = self.object.processor;
        facts.producer.clone_from(&self.elf.producer);
        self.object.kernels.push(Kernel {
            descriptor,
            storage,
        });
        self.object
            .kernels
            .last_mut()
            .map(|kernel| &mut kernel.descriptor)
    }

    fn add_kernels(&mut self) -> Parsed<()> {
        let region = self.file.region;
        let symbols = symbols::kernels(&self.file, &mut self.notices)?;
        // Runs of nearby descriptors are read as one, which keeps the pieces of the region few.
        let mut runs: Vec<(u64, u64)> = symbols.iter().map(|symbol| symbol.extent()).collect();
        let gap = (region.len() / 1024).min(1 << 20);
        runs.dedup_by(|(offset, size), (start, length)| {
            let joins = *offset <= *start + *length + gap && *length < 16 << 20;
            if joins {
                *length = (*offset + *size - *start).max(*length);
            }
            joins
        });
        region.want(runs)?;
        let placements = match self.is_full {
            true => self.optional(NoticeKind::Metadata, Placements::read(&self.file, &symbols))?,
            false => None,
        };
        self.object.kernels.reserve(symbols.len());
        for symbol in &symbols {
            let (offset, size) = symbol.extent();
            let bytes = region.bytes(offset, size, "a descriptor")?.to_vec();
            if let Some(descriptor) = self.push(
                symbol.layout,
                text(symbol.name),
                bytes,
                Storage::Whole(offset),
            ) {
                descriptor.facts.placement = placements
                    .as_ref()
                    .and_then(|placements| placements.of(symbol));
            }
        }
        Ok(())
    }

    fn damaged_note(&mut self, note: &RawNote, kind: NoticeKind) {
        let message = "the metadata note is damaged and was left out";
        self.notices
            .push(self.file.region.notice(kind, note.offset, message));
    }

    fn add_metadata(&mut self, notes: &[RawNote]) {
        let (mut listed, mut entries) = (Vec::new(), Vec::new());
        for note in notes {
            let kernels = match note.kind() {
                Kind::MessagePack if self.elf.os_abi == Elf::HSA => {
                    Value::parse(note.contents).map(hsa::kernels)
                }
                Kind::Yaml => yaml::kernels(note.contents),
                _ => continue,
            };
            if kernels.is_none() {
                self.damaged_note(note, NoticeKind::Metadata);
            }
            for (name, metadata) in kernels.into_iter().flatten() {
                listed.push((name, entries.len()));
                entries.push(Some(metadata));
            }
        }
        // Linking keeps a note for each input, and their local kernels may share a name: those pair up in order.
        let kernels = &mut self.object.kernels;
        let present = kernels
            .iter()
            .enumerate()
            .map(|(index, kernel)| (kernel.descriptor.facts.name.clone(), index));
        let present = sorted(present);
        for namesakes in sorted(listed).chunk_by(|a, b| a.0 == b.0) {
            let name = &namesakes[0].0;
            let first = present.partition_point(|(other, _)| other < name);
            let mut owners = present[first..]
                .iter()
                .take_while(|(other, _)| other == name)
                .peekable();
            if owners.peek().is_none() {
                self.object.missing.push(name.clone());
            }
            for (&(_, kernel), &(_, entry)) in owners.zip(namesakes) {
                kernels[kernel].descriptor.facts.metadata = entries[entry].take();
            }
        }
    }

    fn add_shaders(&mut self, notes: &[RawNote]) -> Parsed<()> {
        let functions = survive(symbols::functions(&self.file))?.unwrap_or_default();
        let mut shaders = Vec::new();
        if let Some((offset, config)) = self.named_section(b".AMDGPU.config")? {
            shaders = shaders::mesa(&self.pairs(config, offset), &functions);
        }
        for note in notes {
            match (note.kind(), Value::parse(note.contents)) {
                (Kind::PalRegisters, _) => shaders.extend(shaders::pal_legacy(
                    &self.pairs(note.contents, note.offset),
                    &functions,
                )),
                (Kind::MessagePack, Some(root)) => shaders.extend(shaders::pal(root, note.offset)),
                (Kind::MessagePack, None) => self.damaged_note(note, NoticeKind::Unreadable),
                _ => {}
            }
            if shaders.len() > limits::SHADERS {
                let message = alloc::format!(
                    "it has more than {} shaders, which is the limit",
                    limits::SHADERS
                );
                return Err(self.file.region.fail(note.offset, message));
            }
        }
        for Shader {
            name,
            registers,
            metadata,
            wave_size,
        } in shaders
        {
            let bytes = registers
                .iter()
                .flat_map(|register| [register.key, register.value])
                .flat_map(u32::to_le_bytes);
            let cells = registers
                .iter()
                .flat_map(|register| register.cells)
                .collect();
            if let Some(descriptor) = self.push(
                Layout::Registers,
                name,
                bytes.collect(),
                Storage::Scattered(cells),
            ) {
                let sizes = descriptor.target.processor.wave_sizes();
                descriptor.facts.wave_size = wave_size.filter(|size| sizes.contains(size));
                descriptor.facts.metadata = metadata;
            }
        }
        Ok(())
    }

    fn pairs(&mut self, bytes: &[u8], offset: u64) -> Vec<shaders::Register> {
        let pairs = shaders::pairs(bytes, offset);
        let used = pairs.len() * 8;
        if used < bytes.len() {
            let message = alloc::format!(
                "the register list ends inside a pair, or has more than the limit of {}",
                limits::REGISTERS
            );
            self.notices.push(self.file.region.notice(
                NoticeKind::Unreadable,
                offset + used as u64,
                message,
            ));
        }
        pairs
    }
}
