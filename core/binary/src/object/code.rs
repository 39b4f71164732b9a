//! Finding a code object's machine code, and each kernel's entry in it.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use core::ops::Range;

use kdscope_model::descriptor::Placement;
use kdscope_model::layout::Setting;
use kdscope_model::limits;
use object::LittleEndian as LE;
use object::elf::{self, Rela64};

use super::symbols::{self, Names, Symbol, place};
use crate::Kernel;
use crate::context::Context;
use crate::elf::{ElfFile, Section, extent, is_loaded};
use crate::machine_code::MachineCode;
use crate::region::{Parsed, text};

// The relocations that give an address relative to their own place.
const REL64: u32 = 5;
const REL32_LO: u32 = 10;
const REL32_HI: u32 = 11;

/// The part of the file that holds the executable sections.
///
/// Distances in it must be those that the code computes with. In a linked file, that holds for the sections of one
/// segment. A relocatable file has no addresses yet, so it is linked here as if each section stayed where it lies.
struct Image<'a> {
    file: &'a ElfFile<'a>,
    range: Range<u64>,
    /// In a linked file, an address less its offset in the file.
    shift: u64,
}

fn shift(file: &ElfFile, section: &Section) -> u64 {
    match file.is_relocatable() {
        true => 0,
        false => section.sh_addr.get(LE).wrapping_sub(extent(section).0),
    }
}

impl<'a> Image<'a> {
    fn of(file: &'a ElfFile<'a>) -> Option<Self> {
        let code = file.sections.iter().filter(|it| ElfFile::is_code(it));
        let largest = code.max_by_key(|section| extent(section).1)?;
        let mut image = Self {
            file,
            range: 0..0,
            shift: shift(file, largest),
        };
        image.range = image
            .sections()
            .reduce(|a, b| a.start.min(b.start)..a.end.max(b.end))?;
        Some(image)
    }

    /// A section's bytes in the file, if it is one of the image's.
    fn bytes_of(&self, section: &Section) -> Option<Range<u64>> {
        let (offset, size) = extent(section);
        let belongs =
            ElfFile::is_code(section) && size > 0 && shift(self.file, section) == self.shift;
        belongs.then(|| offset..offset.saturating_add(size))
    }

    fn sections(&self) -> impl Iterator<Item = Range<u64>> {
        self.file.sections.iter().filter_map(|it| self.bytes_of(it))
    }

    /// The place in the image of an offset in the file.
    fn place(&self, offset: u64) -> Option<usize> {
        self.range
            .contains(&offset)
            .then(|| (offset - self.range.start) as usize)
    }

    /// The offset in the file of a symbol in one of the image's sections.
    fn offset_of(&self, symbol: &Symbol) -> Option<u64> {
        let (section, value) = place(symbol);
        let section = self.bytes_of(self.file.section(section)?)?;
        Some(match self.file.is_relocatable() {
            true => section.start.wrapping_add(value),
            false => value.wrapping_sub(self.shift),
        })
    }
}

/// What a relocation leads to: its kind, and the offset in the file if that is code.
type Target = (u32, Option<u64>);

/// The relocations of loaded sections, by their offset in the file.
fn relocations(image: &Image, symbols: &[Symbol]) -> Parsed<BTreeMap<u64, Target>> {
    let file = image.file;
    let tables = file.of_type(elf::SHT_RELA).filter_map(|table| {
        let section = file.section(table.sh_info.get(LE))?;
        is_loaded(section).then(|| (extent(table), extent(section).0))
    });
    let tables: Vec<_> = tables.filter(|_| file.is_relocatable()).collect();
    let total = tables
        .iter()
        .fold(0u64, |sum, ((_, size), _)| sum.saturating_add(*size));
    if total > file.region.len() {
        return Err(file.region.fail(0, "damaged: its relocations overlap"));
    }
    file.region.want(tables.iter().map(|&(table, _)| table))?;
    let mut found = BTreeMap::new();
    for ((offset, size), start) in tables {
        let count = size / size_of::<Rela64<LE>>() as u64;
        for entry in file
            .region
            .array::<Rela64<LE>>(offset, count, "a table of relocations")?
        {
            let info = entry.r_info.get(LE);
            let symbol = symbols
                .get((info >> 32) as usize)
                .and_then(|it| image.offset_of(it));
            let target = symbol.map(|offset| offset.wrapping_add_signed(entry.r_addend.get(LE)));
            found.insert(
                start.wrapping_add(entry.r_offset.get(LE)),
                (info as u32, target),
            );
        }
    }
    Ok(found)
}

/// Fills in the distances to other code, as a linker would.
fn link(code: &mut MachineCode, image: &Image, relocations: &BTreeMap<u64, Target>) {
    for (&offset, &(kind, target)) in relocations.range(image.range.clone()) {
        let at = (offset - image.range.start) as usize;
        let distance = target.map(|target| target.wrapping_sub(offset).to_le_bytes());
        let filling = match (kind, &distance) {
            (REL64, Some(distance)) => &distance[..],
            (REL32_LO, Some(distance)) => &distance[..4],
            (REL32_HI, Some(distance)) => &distance[4..],
            _ => &[],
        };
        match code.bytes.get_mut(at..at + filling.len()) {
            Some(literal) if !filling.is_empty() => literal.copy_from_slice(filling),
            _ => code.unresolved.push(at),
        }
    }
}

/// The offset in the file of a kernel's first instruction, by the entry offset of the descriptor at `offset`.
fn entry_of(
    kernel: &Kernel,
    offset: u64,
    image: &Image,
    relocations: &BTreeMap<u64, Target>,
) -> Option<u64> {
    let field = kernel.descriptor.slot_for(Setting::Entry)?;
    let within = field.word.offset as u64;
    if let Some(&(_, target)) = relocations.get(&(offset + within)) {
        return Some(target?.wrapping_sub(within));
    }
    let distance = kernel.descriptor.value(&field)?;
    match &kernel.descriptor.facts.placement {
        Some(Placement::Linked { address, .. }) => {
            Some(address.wrapping_add(distance).wrapping_sub(image.shift))
        }
        // With no relocation, the code is in the descriptor's own section.
        _ => image.place(offset).map(|_| offset.wrapping_add(distance)),
    }
}

/// What [`read`] will most likely need, so that it can be fetched in one round.
pub(super) fn likely_reads(file: &ElfFile) -> impl Iterator<Item = (u64, u64)> {
    let image =
        Image::of(file).map(|image| (image.range.start, image.range.end - image.range.start));
    image
        .into_iter()
        .chain(symbols::tables(file).last().map(extent))
}

/// Keeps the code, and gives each kernel its entry in it. A shader's entry is the function of its name.
pub(super) fn read(
    file: &ElfFile,
    kernels: &mut [Kernel],
    context: &Context,
) -> Parsed<MachineCode> {
    let (Some(image), Some(table)) = (Image::of(file), symbols::tables(file).last()) else {
        return Ok(MachineCode::default());
    };
    let (start, size) = (image.range.start, image.range.end - image.range.start);
    let bytes = file
        .region
        .bytes_up_to(limits::CODE_BYTES, start, size, "the code")?;
    let symbols = symbols::entries(file, table)?;
    let relocations = relocations(&image, symbols)?;
    let functions = symbols.iter().filter(|symbol| symbols::is_function(symbol));
    let functions: Vec<_> = functions
        .filter_map(|it| Some((it, image.offset_of(it)?)))
        .collect();
    let mut named = BTreeMap::new();
    if kernels.iter().any(|kernel| kernel.offset().is_none()) {
        let mut names = Names::of(file, table)?;
        for &(symbol, offset) in &functions {
            // Two functions of one name leave open which is the shader.
            let name = names.get(symbol)?.unwrap_or_default();
            let offset = offset.wrapping_add(symbols::header_size(symbol));
            named
                .entry(name)
                .and_modify(|it| *it = None)
                .or_insert(Some(offset));
        }
    }
    let mut code = MachineCode {
        bytes: bytes.to_vec(),
        base: start.wrapping_add(image.shift),
        ..MachineCode::default()
    };
    if file.is_relocatable() {
        code.sections = Vec::from_iter(image.sections().filter_map(|it| image.place(it.start)));
        code.sections.sort_unstable();
    }
    if context.keeps_debug_info {
        let mut names = Names::of(file, table)?;
        for &(symbol, offset) in &functions {
            let place = image.place(offset.wrapping_add(symbols::header_size(symbol)));
            code.symbols.extend(place.zip(names.get(symbol)?.map(text)));
        }
    }
    link(&mut code, &image, &relocations);
    let boundaries = functions.iter().map(|&(_, offset)| offset);
    let boundaries = boundaries.chain(image.sections().map(|section| section.end));
    code.boundaries
        .extend(boundaries.filter_map(|offset| image.place(offset)));
    // Data may lie between the sections, and an entry that leads there leads to no code.
    let sections = BTreeMap::from_iter(image.sections().map(|it| (it.start, it.end)));
    let is_code =
        |offset: &u64| (sections.range(..=offset).next_back()).is_some_and(|(_, end)| offset < end);
    for kernel in kernels {
        let entry = match kernel.offset() {
            Some(offset) => entry_of(kernel, offset, &image, &relocations),
            None => named
                .get(kernel.descriptor.facts.name.as_bytes())
                .copied()
                .flatten(),
        };
        kernel.entry = entry.filter(is_code).and_then(|offset| image.place(offset));
    }
    Ok(code)
}
