//! One AMDGPU code object.

mod code;
pub(super) mod elf;
mod identity;
mod losses;
mod notes;
mod orphans;
mod pairing;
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
use self::symbols::KernelSymbol;
use super::region::{Parsed, Region, survive, text};
use super::stored::{self, Entry};
use super::task::{Context, Node};
use super::write::Storage;
use super::{CodeObject, Detail, Elf, Item, Kernel, Notice, NoticeKind};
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
            unpacked: region.unpacked_data().filter(|_| context.keeps_unpacked),
            kernels: Vec::new(),
            missing: Vec::new(),
            bytes: Vec::new(),
            code: Default::default(),
        },
        is_full: context.detail >= Detail::Full,
        locates_metadata: context.locates_metadata,
        is_abridged: context.is_abridged,
        file,
        elf,
        notices: Vec::new(),
    };
    // Asked for first, so that the metadata is not parsed again once the code has come.
    if context.keeps_code {
        region.want(code::likely_reads(&reader.file))?;
    }
    reader.read()?;
    if context.keeps_code {
        let code = code::read(&reader.file, &mut reader.object.kernels);
        reader.object.code = reader.optional(NoticeKind::Code, code)?.unwrap_or_default();
    }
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
    locates_metadata: bool,
    is_abridged: bool,
}

impl<'a> Reader<'a> {
    fn read(&mut self) -> Parsed<()> {
        let region = self.file.region;
        let is_hsa = self.elf.os_abi == Elf::HSA;
        let needs_notes = self.is_full || !is_hsa || self.elf.flags.mach().is_none();
        let mut reads = symbols::likely_reads(&self.file);
        if needs_notes {
            reads.extend(notes::sections(&self.file));
            reads.extend(self.file.names_section().map(extent));
        } else {
            reads.extend(notes::heads(&self.file));
        }
        region.want(reads)?;

        // The symbols are held against the metadata's count. Only where they differ is more read.
        let declared = notes::declared_kernels(&self.file)?;
        let symbols = symbols::kernels(&self.file, declared, &mut self.notices)?;
        let is_vouched_for = declared == Some(symbols.len());

        let comment = if self.is_full {
            self.named_section(b".comment")?
        } else {
            None
        };
        let notes = if needs_notes || !is_vouched_for {
            notes::read(&self.file, &mut self.notices)?
        } else {
            Vec::new()
        };
        (self.object.target, self.object.processor) = target(self.elf.flags, &notes);
        self.elf.producer = comment.and_then(|(_, strings)| producer(strings));
        self.add_kernels(&symbols)?;
        if self.is_full {
            let sizes = survive(symbols::code_sizes(&self.file, &symbols))?.unwrap_or_default();
            for (kernel, size) in self.object.kernels.iter_mut().zip(sizes) {
                kernel.descriptor.facts.code_bytes = size;
            }
            self.elf.notes = notes.iter().map(RawNote::describe).collect();
            let entries = self.metadata_entries(&notes);
            self.object.missing = pairing::attach(&mut self.object.kernels, entries);
        } else if !is_vouched_for {
            let entries = self.metadata_entries(&notes);
            self.object.missing = pairing::attach(&mut self.object.kernels.clone(), entries);
        }
        if !is_hsa || declared.is_none() {
            self.add_shaders(&notes)?;
        }
        let is_loss_known = !self.object.missing.is_empty()
            || (self.notices.iter()).any(|notice| notice.kind == NoticeKind::Unreadable);
        if !is_vouched_for && !is_loss_known {
            let sign = losses::find(&self.file, &symbols, &self.object.kernels, &notes)?;
            self.notices.extend(sign);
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
            repeats: Vec::new(),
            storage,
            entry: None,
        });
        self.object
            .kernels
            .last_mut()
            .map(|kernel| &mut kernel.descriptor)
    }

    fn add_kernels(&mut self, symbols: &[KernelSymbol]) -> Parsed<()> {
        let region = self.file.region;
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
            true => self.optional(NoticeKind::Metadata, Placements::read(&self.file, symbols))?,
            false => None,
        };
        self.object.kernels.reserve(symbols.len());
        for symbol in symbols {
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

    fn metadata_entries(&mut self, notes: &[RawNote]) -> Vec<Entry> {
        let mut entries = Vec::new();
        for note in notes {
            let offset = self.locates_metadata.then_some(note.offset);
            let kernels = match note.kind() {
                Kind::MessagePack if self.elf.os_abi == Elf::HSA => (note.message_pack())
                    .map(|root| stored::in_message_pack(root, offset, self.is_abridged)),
                Kind::Yaml => stored::in_yaml(note.contents, offset),
                _ => continue,
            };
            if kernels.is_none() {
                self.damaged_note(note, NoticeKind::Metadata);
            }
            entries.extend(kernels.into_iter().flatten());
        }
        entries
    }

    fn add_shaders(&mut self, notes: &[RawNote]) -> Parsed<()> {
        let functions = survive(symbols::functions(&self.file))?.unwrap_or_default();
        let mut shaders = Vec::new();
        if let Some((offset, config)) = self.named_section(b".AMDGPU.config")? {
            shaders = shaders::mesa(&self.pairs(config, offset), &functions);
        }
        for note in notes {
            match (note.kind(), note.message_pack()) {
                (Kind::PalRegisters, _) => shaders.extend(shaders::pal_legacy(
                    &self.pairs(note.contents, note.offset),
                    &functions,
                    self.object.target,
                )),
                (Kind::MessagePack, Some(root)) => {
                    shaders.extend(shaders::pal(root, note.offset, self.object.target))
                }
                (Kind::MessagePack, None) if self.elf.os_abi != Elf::HSA => {
                    self.damaged_note(note, NoticeKind::Unreadable)
                }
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
