//! Finding kernels by their symbols.

use alloc::collections::BTreeSet;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use hashbrown::HashMap;
use kdscope_model::layout::Layout;
use kdscope_model::limits;
use object::LittleEndian as LE;
use object::elf::{self, Sym64};

use crate::elf::{ElfFile, Section, extent, is_loaded};
use crate::region::{Parsed, Region, recover, text};
use crate::{Notice, NoticeKind};

pub(super) type Symbol = Sym64<LE>;

const STT_AMDGPU_HSA_KERNEL: u8 = 10;
/// This many notices show that a table is damaged, and more would only repeat that.
const DAMAGED_SYMBOLS_NAMED: usize = 16;

/// A descriptor that lies wholly within its section.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct KernelSymbol<'a> {
    /// Within the code object.
    pub offset: u64,
    /// Without `.kd`.
    pub name: &'a [u8],
    pub layout: Layout,
    pub section: u32,
    pub address: u64,
}

impl KernelSymbol<'_> {
    pub fn extent(&self) -> (u64, u64) {
        (self.offset, self.layout.size().unwrap_or(0) as u64)
    }
}

pub(super) fn kind(entry: &Symbol) -> u8 {
    entry.st_info.0 & 0xf
}

pub(super) fn is_local(entry: &Symbol) -> bool {
    entry.st_info.0 >> 4 == elf::STB_LOCAL.0
}

/// A symbol's name for a message.
pub(super) fn label(name: &[u8]) -> String {
    match name.split_at_checked(limits::LABEL_BYTES) {
        Some((start, [_, ..])) => text(start) + "…",
        _ => text(name),
    }
}

pub(super) fn place(entry: &Symbol) -> (u32, u64) {
    (entry.st_shndx.get(LE).0.into(), entry.st_value.get(LE))
}

pub(super) fn is_function(entry: &Symbol) -> bool {
    place(entry).0 != 0 && [elf::STT_FUNC.0, STT_AMDGPU_HSA_KERNEL].contains(&kind(entry))
}

/// The bytes between a function's symbol and its code.
pub(super) fn header_size(entry: &Symbol) -> u64 {
    let header = Layout::AmdKernelCode
        .size()
        .filter(|_| kind(entry) == STT_AMDGPU_HSA_KERNEL);
    header.unwrap_or(0) as u64
}

/// The dynamic symbols first: they lie beside the descriptors.
pub(super) fn tables<'a>(file: &ElfFile<'a>) -> impl Iterator<Item = &'a Section> + use<'a> {
    file.of_type(elf::SHT_DYNSYM)
        .take(1)
        .chain(file.of_type(elf::SHT_SYMTAB).take(1))
}

/// Whether the second table can hold a kernel that the first lacks.
///
/// From v3 on a kernel has two symbols, its code and its descriptor, and the linker adds `_DYNAMIC`.
fn second_may_add(file: &ElfFile) -> bool {
    let mut sizes = tables(file).map(|table| extent(table).1);
    let extra = sizes
        .next()
        .zip(sizes.next())
        .and_then(|(first, second)| second.checked_sub(first));
    file.header.e_ident.abi_version == 0
        || extra.is_none_or(|extra| extra > size_of::<Symbol>() as u64)
}

/// What [`kernels`] will most likely read, so that it can be fetched in one round.
pub(super) fn likely_reads(file: &ElfFile) -> Vec<(u64, u64)> {
    let count = if second_may_add(file) { 2 } else { 1 };
    let mut reads: Vec<_> = tables(file).take(count).map(extent).collect();
    if let Some(first) = tables(file).next() {
        reads.extend(file.section(first.sh_link.get(LE)).map(extent));
        // Constant data no larger than this is mostly descriptors.
        let most = extent(first).1.saturating_mul(8);
        let data = file
            .of_type(elf::SHT_PROGBITS)
            .find(|section| is_loaded(section) && !ElfFile::is_code(section));
        reads.extend(data.map(extent).filter(|&(_, size)| size <= most));
    }
    reads
}

pub(super) fn entries<'a>(file: &ElfFile<'a>, table: &Section) -> Parsed<&'a [Symbol]> {
    let (offset, size) = extent(table);
    file.region
        .array(offset, size / size_of::<Symbol>() as u64, "a symbol table")
}

/// Looks up symbols' names. Their total length is limited, because many symbols can share one long string.
pub(super) struct Names<'a> {
    region: &'a Region,
    strings: &'a [u8],
    allowance: usize,
}

impl<'a> Names<'a> {
    pub fn of(file: &ElfFile<'a>, table: &Section) -> Parsed<Self> {
        let strings = file.section(table.sh_link.get(LE));
        let strings = strings.ok_or_else(|| {
            file.region.fail(
                extent(table).0,
                "damaged: a symbol table has no string table",
            )
        })?;
        let strings = file.contents(strings, "the table of symbol names")?;
        Ok(Self {
            strings,
            region: file.region,
            allowance: strings
                .len()
                .saturating_mul(limits::SYMBOL_NAME_REUSE)
                .saturating_add(limits::SYMBOL_NAME_BYTES),
        })
    }

    /// `None` if the name does not lie within the table.
    pub fn get(&mut self, symbol: &Symbol) -> Parsed<Option<&'a [u8]>> {
        let rest = self
            .strings
            .get(symbol.st_name.get(LE) as usize..)
            .unwrap_or_default();
        let length = memchr::memchr(0, rest);
        self.allowance = self.allowance.checked_sub(length.unwrap_or(rest.len())).ok_or_else(|| {
            let message = format!(
                "its symbols' names come to more than {} MiB plus {} times their table, which is the limit",
                limits::SYMBOL_NAME_BYTES >> 20,
                limits::SYMBOL_NAME_REUSE
            );
            self.region.fail(0, message)
        })?;
        Ok(length.map(|length| &rest[..length]))
    }
}

/// The kernels of both symbol tables, in the order of their bytes.
///
/// While they are as many as the metadata `declared`, the second table is read only as far as it may add any.
pub(super) fn kernels<'a>(
    file: &ElfFile<'a>,
    declared: Option<usize>,
    notices: &mut Vec<Notice>,
) -> Parsed<Vec<KernelSymbol<'a>>> {
    let mut found = Vec::new();
    if tables(file).next().is_none() {
        let message = "this code object has no symbol table, so its kernels cannot be found; open an unstripped copy";
        notices.push(file.region.notice(NoticeKind::Unreadable, 0, message));
    }
    for table in tables(file) {
        let seems_whole = !found.is_empty() && declared == Some(found.len());
        if seems_whole && !second_may_add(file) {
            break;
        }
        let mut add = || match seems_whole && repeats(entries(file, table)?, &found) {
            true => Ok(()),
            false => add_kernels(file, table, &mut found, notices),
        };
        if let Err(notice) = recover(add())? {
            notices.push(notice);
        }
        found.sort_unstable();
        found.dedup();
    }
    Ok(found)
}

/// Hand-written descriptors often have no size.
fn looks_like_kernel(entry: &Symbol) -> bool {
    kind(entry) == STT_AMDGPU_HSA_KERNEL
        || kind(entry) == elf::STT_OBJECT.0 && matches!(entry.st_size.get(LE), 0 | 64)
}

/// The second table nearly always repeats the first, and then its names need not be read.
fn repeats(entries: &[Symbol], found: &[KernelSymbol]) -> bool {
    let known: BTreeSet<_> = found.iter().map(|it| (it.section, it.address)).collect();
    (entries.iter()).all(|entry| !looks_like_kernel(entry) || known.contains(&place(entry)))
}

fn add_kernels<'a>(
    file: &ElfFile<'a>,
    table: &Section,
    found: &mut Vec<KernelSymbol<'a>>,
    notices: &mut Vec<Notice>,
) -> Parsed<()> {
    let entries = entries(file, table)?;
    let mut names = Names::of(file, table)?;
    for (index, entry) in entries.iter().enumerate() {
        let (section, address) = place(entry);
        if section == 0
            || ![elf::STT_NOTYPE.0, elf::STT_OBJECT.0, STT_AMDGPU_HSA_KERNEL].contains(&kind(entry))
        {
            continue;
        }
        let mut damaged = |cause: &str| {
            let at = extent(table).0 + (index * size_of::<Symbol>()) as u64;
            let notice =
                file.region
                    .notice(NoticeKind::Unreadable, at, format!("damaged: {cause}"));
            if notices.len() < DAMAGED_SYMBOLS_NAMED
                && notices
                    .iter()
                    .all(|earlier| earlier.message != notice.message)
            {
                notices.push(notice);
            }
        };
        let (name, layout) = match names.get(entry)? {
            Some(name) if kind(entry) == STT_AMDGPU_HSA_KERNEL => (name, Layout::AmdKernelCode),
            Some([name @ .., b'.', b'k', b'd']) => (name, Layout::KernelDescriptor),
            None if looks_like_kernel(entry) => {
                damaged("a symbol's name lies outside its string table");
                continue;
            }
            _ => continue,
        };
        match offset_of(file, section, address, layout) {
            Some(offset) => found.push(KernelSymbol {
                offset,
                name,
                layout,
                section,
                address,
            }),
            None => damaged(&format!(
                "the descriptor of {} lies outside its section",
                label(name)
            )),
        }
        file.region
            .check_count(found.len() as u64, "kernels or more")?;
    }
    Ok(())
}

fn offset_of(file: &ElfFile, section: u32, address: u64, layout: Layout) -> Option<u64> {
    let section = file.section(section)?;
    let (start, size) = extent(section);
    let within = if file.is_relocatable() {
        address
    } else {
        address.checked_sub(section.sh_addr.get(LE))?
    };
    let end = within.checked_add(layout.size()? as u64)?;
    (end <= size && start.checked_add(end)? <= file.region.len()).then(|| start + within)
}

/// The size of each kernel's function, where a symbol of its name gives one.
pub(super) fn code_sizes(file: &ElfFile, kernels: &[KernelSymbol]) -> Parsed<Vec<Option<u32>>> {
    let mut sizes = HashMap::new();
    for table in tables(file) {
        if sizes.len() >= kernels.len() && kernels.iter().all(|it| sizes.contains_key(it.name)) {
            break;
        }
        let mut names = Names::of(file, table)?;
        for entry in entries(file, table)?.iter().filter(|it| is_function(it)) {
            sizes.extend(names.get(entry)?.map(|name| (name, entry.st_size.get(LE))));
        }
    }
    let size = |kernel: &KernelSymbol| u32::try_from(*sizes.get(kernel.name)?).ok();
    Ok(kernels
        .iter()
        .map(|it| size(it).filter(|&size| size > 0))
        .collect())
}

/// The offset of the first symbol that no tool writes: one with no name, or in no section but with an address.
pub(super) fn first_damaged(file: &ElfFile) -> Parsed<Option<u64>> {
    for table in tables(file) {
        let is_damaged = |entry: &Symbol| {
            let needs_name = ![elf::STT_SECTION.0, elf::STT_FILE.0].contains(&kind(entry));
            needs_name && (entry.st_name.get(LE) == 0 || matches!(place(entry), (0, 1..)))
        };
        let entries = recover(entries(file, table))?.unwrap_or_default();
        if let Some(index) = entries.iter().skip(1).position(is_damaged) {
            return Ok(Some(
                extent(table).0 + ((index + 1) * size_of::<Symbol>()) as u64,
            ));
        }
    }
    Ok(None)
}

/// How many functions are visible outside the code object.
pub(super) fn exported_functions(file: &ElfFile) -> Parsed<usize> {
    let entries = tables(file).last().map(|table| entries(file, table));
    let entries = entries.transpose()?.unwrap_or_default().iter();
    let exported = entries.filter(|it| is_function(it) && !is_local(it));
    Ok(exported.map(place).collect::<BTreeSet<_>>().len())
}

/// The names of the functions in the order that they were compiled, or none where that cannot be told.
pub(super) fn functions<'a>(file: &ElfFile<'a>) -> Parsed<Vec<&'a [u8]>> {
    let Some(table) = tables(file).last() else {
        return Ok(Vec::new());
    };
    let mut names = Names::of(file, table)?;
    let entries = entries(file, table)?;
    let functions = entries
        .iter()
        .enumerate()
        .filter(|(_, entry)| is_function(entry));
    let mut functions = Vec::from_iter(functions.map(|(index, entry)| (place(entry), index)));
    functions.sort_unstable();
    functions.dedup_by_key(|&mut (place, _)| place);
    // Addresses give the order only within a section, and a linker joins sections.
    let is_ordered =
        |pair: &[((u32, u64), usize)]| file.is_relocatable() && pair[0].0.0 == pair[1].0.0;
    if !functions.windows(2).all(is_ordered) {
        functions.clear();
    }
    functions
        .into_iter()
        .map(|(_, index)| Ok(names.get(&entries[index])?.unwrap_or_default()))
        .collect()
}
