//! One AMDGPU code object.

mod code;
mod dwarf;
mod exports;
mod identity;
mod kernel_metadata;
mod loading;
mod losses;
mod notes;
mod orphans;
mod pairing;
mod placement;
mod shaders;
mod symbols;

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use kdscope_model::descriptor::{Descriptor, Loading, ProcessorSource, demangle};
use kdscope_model::layout::Layout;
use kdscope_model::limits;
use kdscope_model::metadata;
use kdscope_model::target::Target;

use self::identity::{identify, producer, target};
use self::notes::RawNote;
pub use self::notes::{NoteKind, note_at};
use self::placement::Placements;
use self::shaders::Shader;
use self::symbols::KernelSymbol;
use super::context::Context;
use super::elf::{ElfFile, Section, extent};
use super::region::{Parsed, Region, recover, text};
use super::storage::Storage;
use super::{CodeObject, Detail, Elf, Item, Kernel, Notice, NoticeKind};

/// The code object at the start of `region` and any notices about it, and its size.
pub(super) fn read(region: &Region, context: &Context) -> Parsed<(Vec<Item>, u64)> {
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
    if context.keeps_debug_info {
        region.want(dwarf::likely_reads(&reader.file)?)?;
    }
    reader.read()?;
    if context.keeps_code {
        let code = code::read(&reader.file, &mut reader.object.kernels, context);
        reader.object.code = reader.optional(NoticeKind::Code, code)?.unwrap_or_default();
    }
    if context.keeps_debug_info {
        reader.object.code.dwarf = dwarf::read(&reader.file)?;
    }
    let object = CodeObject {
        elf: Some(reader.elf),
        bytes: whole.to_vec(),
        ..reader.object
    };
    let notices = reader.notices.into_iter().map(Item::Notice);
    Ok((notices.chain([Item::Object(object)]).collect(), size))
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
        self.notices.extend(notes::unread_sections(&self.file));

        // Lost kernels are looked for only if the symbols and the metadata differ in number.
        let declared = notes::declared_kernels(&self.file)?;
        let symbols = symbols::kernels(&self.file, declared, &mut self.notices)?;
        let counts_agree = declared == Some(symbols.len());

        let comment = if self.is_full {
            self.named_section(b".comment")?
        } else {
            None
        };
        let notes = if needs_notes || !counts_agree {
            notes::read(&self.file, &mut self.notices)?
        } else {
            Vec::new()
        };
        (self.object.target, self.object.processor) = target(self.elf.flags, &notes);
        self.elf.producer = comment.and_then(|(_, strings)| producer(strings));
        self.add_kernels(&symbols)?;
        if self.is_full {
            let sizes = symbols::code_sizes(&self.file, &symbols);
            let sizes = self
                .optional(NoticeKind::Metadata, sizes)?
                .unwrap_or_default();
            for (kernel, size) in self.object.kernels.iter_mut().zip(sizes) {
                kernel.descriptor.facts.code_bytes = size;
            }
            self.elf.notes = notes.iter().map(RawNote::describe).collect();
        }
        if self.is_full || !counts_agree {
            self.pair_with_metadata(&notes);
        }
        if self.is_full {
            self.add_loading(&symbols, &notes)?;
        }
        if !is_hsa || declared.is_none() {
            self.add_shaders(&notes)?;
        }
        let descriptors = self.object.kernels.iter().map(|kernel| &kernel.descriptor);
        if let Some(message) = metadata::past_limit(descriptors) {
            self.notify(NoticeKind::Metadata, 0, message);
        }
        let is_loss_known = !self.object.missing.is_empty()
            || (self.notices.iter()).any(|notice| notice.kind == NoticeKind::Unreadable);
        if !counts_agree && !is_loss_known {
            let sign = losses::find(&self.file, &symbols, &self.object.kernels, &notes);
            self.notices.extend(recover(sign)?.unwrap_or_else(Some));
        }
        Ok(())
    }

    /// Something that kernels can do without: if it is damaged, that is noted and the rest goes on.
    fn optional<T>(&mut self, kind: NoticeKind, result: Parsed<T>) -> Parsed<Option<T>> {
        let note = |notice: Notice| {
            // Several steps read the symbols, and each meets the same damage.
            let is_same =
                |it: &Notice| (it.offset, &it.message) == (notice.offset, &notice.message);
            if !self.notices.iter().any(is_same) {
                self.notices.push(Notice { kind, ..notice });
            }
        };
        Ok(recover(result)?.map_err(note).ok())
    }

    fn notify(&mut self, kind: NoticeKind, offset: u64, message: impl Into<String>) {
        self.notices
            .push(self.file.region.notice(kind, offset, message));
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
            metadata_offsets: Vec::new(),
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
            let bytes = region.bytes(offset, size, "a descriptor")?;
            if let Some(descriptor) = self.push(
                symbol.layout,
                text(symbol.name),
                bytes.into(),
                Storage::Whole(offset),
            ) {
                descriptor.facts.placement = placements
                    .as_ref()
                    .and_then(|placements| placements.of(symbol, bytes));
            }
        }
        Ok(())
    }

    fn add_loading(&mut self, symbols: &[KernelSymbol], notes: &[RawNote]) -> Parsed<()> {
        // Mesa and PAL have loaders of their own, and no `.kd` symbols.
        let is_for_rocm = |symbol: &KernelSymbol| {
            self.elf.os_abi == Elf::HSA || symbol.layout == Layout::KernelDescriptor
        };
        if !symbols.iter().any(is_for_rocm) {
            return Ok(());
        }
        let shared = loading::faults(&self.file, notes);
        let shared = self
            .optional(NoticeKind::Metadata, shared)?
            .unwrap_or_default();
        let own = exports::faults(&self.file, symbols, &self.object.missing);
        let mut own = (self.optional(NoticeKind::Metadata, own)?.into_iter()).flatten();
        for kernel in &mut self.object.kernels {
            kernel.descriptor.facts.loading = Loading {
                needs_linking: self.elf.relocatable,
                faults: shared.iter().cloned().chain(own.next().flatten()).collect(),
            };
        }
        Ok(())
    }

    /// Finds the kernels that only the metadata has. With full detail, the others also get their entries.
    fn pair_with_metadata(&mut self, notes: &[RawNote]) {
        let mut entries = Vec::new();
        for note in notes {
            let offset = self.locates_metadata.then_some(note.offset);
            let listed = match note.kind() {
                NoteKind::MessagePack if self.elf.os_abi == Elf::HSA => {
                    kernel_metadata::in_message_pack(note.message_pack(), offset, self.is_abridged)
                }
                NoteKind::Yaml => kernel_metadata::in_yaml(note.contents, offset),
                _ => continue,
            };
            if let Some(problem) = listed.problem {
                self.notify(NoticeKind::Metadata, note.offset, problem);
            }
            entries.extend(listed.kernels);
        }
        let unpaired = match self.is_full {
            true => pairing::attach(&mut self.object.kernels, entries),
            false => pairing::attach(&mut self.object.kernels.clone(), entries),
        };
        self.object.missing = unpaired.missing;
        if let Some(name) = unpaired.past_limit {
            let message = format!(
                "more than {} kernels or entries of the metadata are named {}, which is the limit for matching them",
                limits::NAMESAKES,
                demangle(&name)
            );
            self.notify(NoticeKind::Metadata, 0, message);
        }
    }

    fn add_shaders(&mut self, notes: &[RawNote]) -> Parsed<()> {
        let functions = self
            .optional(NoticeKind::Metadata, symbols::functions(&self.file))?
            .unwrap_or_default();
        let config = self.named_section(b".AMDGPU.config")?;
        let shaders = shaders::read(
            &self.file,
            config,
            notes,
            &functions,
            self.object.target,
            &mut self.notices,
        )?;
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
}
