//! What was learnt from a kernel's instructions.

use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;

pub use kdscope_isa::{Citation, Counted, Memory, Reach, Usage};
use kdscope_isa::{EntryPoint, File, GapKind, InstructionSet, Wave};

use super::statement::public_statement;
use super::{Descriptor, Placement, ProcessorSource, printable};
use crate::layout::Setting;
use crate::listing::{CodeFigures, Listing, Outline};
use crate::target::Processor;

/// No kernel starts with a value in a higher VGPR.
const LAST_ID_VGPR: u16 = 2;
/// A work-item id has ten bits.
const MOST_WORK_ITEMS: u32 = 1024;

/// A summary of a kernel's instructions, from which the checks run without reading them again.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Code {
    /// Shared, as edits copy a descriptor often and many kernels can have one body.
    pub usage: Arc<Usage>,
    /// The mach value of the processor whose instructions they were read as.
    pub mach: u8,
    /// The entry offset that led to them, where that field decides.
    pub entry: Option<u64>,
    /// Whether they were also followed from the second entry of a kernel that preloads arguments.
    pub has_preload_entry: bool,
    /// Whether it is from an old link, whose instructions lack their suffixes and modifiers.
    pub is_shortened: bool,
    /// What was worked out on request.
    pub extras: Extras,
}

/// What only some callers ask of the code. It makes no two descriptors differ.
#[derive(Clone, Debug, Default, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Extras {
    /// For the columns.
    pub figures: Option<CodeFigures>,
    /// For the words on why it has its registers.
    pub outline: Option<Arc<Outline>>,
    /// Of assembly, whose text is gone once it is read, or the excerpt of a link. A code object lists its kernels at any time.
    pub listing: Option<Arc<Listing>>,
}

impl PartialEq for Extras {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Code {
    pub fn make_public(&mut self) {
        Arc::make_mut(&mut self.usage)
            .citations()
            .for_each(make_public);
    }
}

/// Why a descriptor is not held against any code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NoCode {
    /// The input has none, or it was not asked for.
    #[error("no code was read")]
    NotRead,
    /// The processor was changed to one with other instructions.
    #[error("the code was read as {0}'s, and this processor has other instructions")]
    OtherProcessor(&'static str),
    /// The entry offset was changed.
    #[error("the entry offset no longer leads to the code that was read")]
    OtherEntry,
    /// Preloading was turned on.
    #[error("with preloaded arguments the wave starts at a second entry, which was not read")]
    PreloadEntry,
}

impl Descriptor {
    /// What the kernel's code uses, unless an edit has made that another kernel's code. Its citations have no bytes.
    pub fn code(&self) -> Result<&Usage, NoCode> {
        let code = self.facts.code.as_ref().ok_or(NoCode::NotRead)?;
        let read_as = Processor::with_mach(code.mach).ok_or(NoCode::NotRead)?;
        let own = self.target.processor;
        if own.mach != read_as.mach
            && InstructionSet::of(own.name) != InstructionSet::of(read_as.name)
        {
            Err(NoCode::OtherProcessor(read_as.name))
        } else if code.entry.is_some() && code.entry != self.entry_offset() {
            Err(NoCode::OtherEntry)
        } else if !code.has_preload_entry && self.preload_entry().is_some() {
            Err(NoCode::PreloadEntry)
        } else {
            Ok(&code.usage)
        }
    }

    /// What was worked out on request about the [code](Self::code), while that applies.
    #[doc(hidden)]
    pub fn code_extras(&self) -> Option<&Extras> {
        self.code().ok()?;
        Some(&self.facts.code.as_ref()?.extras)
    }

    /// The outline of its code, if that was worked out.
    #[doc(hidden)]
    pub fn outline(&self) -> Option<&Outline> {
        self.code_extras()?.outline.as_deref()
    }

    /// Records the outline of its code.
    #[doc(hidden)]
    pub fn set_outline(&mut self, outline: Option<Arc<Outline>>) {
        if let Some(code) = &mut self.facts.code {
            code.extras.outline = outline;
        }
    }

    /// The entry offset, unless a linker has yet to fill it in.
    pub(crate) fn entry_offset(&self) -> Option<u64> {
        let is_final = self.facts.placement != Some(Placement::Relocated);
        self.value(&self.slot_for(Setting::Entry).filter(|_| is_final)?)
    }

    /// The instructions and the wave size to read its code by, where the processor is known.
    #[doc(hidden)]
    pub fn instruction_set(&self) -> Option<(InstructionSet, Wave)> {
        let is_known = !matches!(self.facts.processor, ProcessorSource::Unknown(_));
        let set = InstructionSet::of(self.target.processor.name).filter(|_| is_known)?;
        // The metadata is the compiler's word on the code, and the descriptor's bit may be the fault.
        let recorded = self.facts.metadata.as_ref().and_then(|it| it.wave_size);
        let is_wave32 = recorded.unwrap_or_else(|| self.wave_size()) == 32;
        Some((
            set,
            if is_wave32 {
                Wave::Wave32
            } else {
                Wave::Wave64
            },
        ))
    }

    /// Tells a reader of the code at `entry` how the kernel is started.
    #[doc(hidden)]
    pub fn starting(&self, entry: EntryPoint) -> EntryPoint {
        let entry = entry.preloading(self.preloads());
        let lds = self
            .slot_for(Setting::Lds)
            .and_then(|slot| self.amount(&slot));
        let entry = entry.with_lds(lds.and_then(|it| it.try_into().ok()).unwrap_or(0));
        self.work_items()
            .map_or(entry, |sizes| entry.with_work_items(sizes))
    }

    /// For a compute kernel, the most work-items that its ids can count in each dimension.
    pub(crate) fn work_items(&self) -> Option<[u16; 3]> {
        let ids = self.value(&self.slot_for(Setting::ItemIds)?)?;
        let metadata = self.facts.metadata.as_ref();
        let allowed = metadata.and_then(|it| it.required_workgroup_size.or(it.max_workgroup_size));
        let most = allowed.filter(|&it| it > 0).map_or(MOST_WORK_ITEMS, |it| {
            it.max(self.facts.launch.work_items().unwrap_or(0))
        });
        Some([0, 1, 2].map(|dimension| {
            if dimension <= ids {
                most.min(MOST_WORK_ITEMS) as u16
            } else {
                1
            }
        }))
    }

    /// Whether it asks the firmware to preload arguments, and so to enter the code further on.
    #[doc(hidden)]
    pub fn preloads(&self) -> bool {
        let length = self.slot_for(Setting::PreloadLength);
        length.is_some_and(|slot| self.any_set(slot.bits()))
    }

    /// How far behind the entry the wave starts instead, if arguments are preloaded.
    #[doc(hidden)]
    pub fn preload_entry(&self) -> Option<usize> {
        let processor = self.preloads().then_some(self.target.processor)?;
        InstructionSet::of(processor.name)?.preload_entry()
    }

    /// `usage` as that of the code at its entry.
    #[doc(hidden)]
    pub fn code_with(&self, usage: Arc<Usage>) -> Code {
        Code {
            usage,
            mach: self.target.processor.mach,
            entry: self.entry_offset(),
            has_preload_entry: self.preload_entry().is_some(),
            is_shortened: false,
            extras: Extras::default(),
        }
    }

    /// Records what the code at the entry uses.
    #[doc(hidden)]
    pub fn set_code(&mut self, usage: Arc<Usage>) {
        self.facts.code = Some(self.code_with(usage));
    }
}

/// As much of `usage` as the checks need, whatever is edited later. Every link carries it.
pub fn abridged(mut usage: Usage) -> Arc<Usage> {
    usage
        .inputs
        .retain(|input| input.register.file != File::Vgpr || input.register.first <= LAST_ID_VGPR);
    for citation in usage.citations() {
        name_unknown_word(citation);
        citation.bytes = Default::default();
        make_public(citation);
    }
    Arc::new(usage)
}

/// A line of assembly may hold a path. The text of machine code is our own.
fn make_public(citation: &mut Citation) {
    if citation.line.is_some() {
        citation.text = public_statement(&citation.text);
    }
}

/// Gives a word that is no instruction the text that would assemble to it.
pub fn name_unknown_word(citation: &mut Citation) {
    if let (true, Ok(word)) = (citation.text.is_empty(), citation.bytes[..].try_into()) {
        citation.text = format!(".long {:#010x}", u32::from_le_bytes(word));
    }
}

/// Where an instruction is: `+0x1c` from the entry, or `line 12` of a pasted text.
pub fn place_of(citation: &Citation) -> String {
    if let Some(line) = citation.line {
        return format!("line {line}");
    }
    let sign = if citation.offset < 0 { '-' } else { '+' };
    format!("{sign}{:#x}", citation.offset.unsigned_abs())
}

/// An instruction's bytes as disassemblers print them, in 32-bit words: `C0060100 00000000`.
pub fn words_of(citation: &Citation) -> String {
    let words = citation.bytes.as_chunks().0.iter();
    Vec::from_iter(words.map(|word| format!("{:08X}", u32::from_le_bytes(*word)))).join(" ")
}

/// An instruction in a sentence: `"v_mov_b32_e32 v13, s20" at +0xc`.
pub fn cited(citation: &Citation) -> String {
    match printable(&citation.text) {
        text if text.is_empty() => place_of(citation),
        text => format!("\"{text}\" at {}", place_of(citation)),
    }
}

/// Why the counts of code that was not read whole are lower bounds, a clause for each cause.
pub fn gaps(usage: &Usage) -> impl Iterator<Item = (String, &Citation)> {
    usage.gaps.iter().map(|gap| {
        let at = cited(&gap.at);
        let clause = match gap.kind {
            GapKind::UnknownWord => format!("{at} is no known instruction"),
            GapKind::VgprIndexing => format!("{at} reaches VGPRs by an index"),
            GapKind::SgprIndexing => format!("{at} reaches SGPRs by an index"),
            GapKind::IndirectCall => format!("{at} calls an address that is not known"),
            GapKind::IndirectJump => format!("{at} jumps to an address that is not known"),
            GapKind::Outside => format!("a path leaves the code, by {at}"),
            GapKind::NoEnd => format!("a path runs on past its function, by {at}"),
            GapKind::VgprBanksDiffer => format!("paths with different VGPR banks meet, by {at}"),
            GapKind::UnknownTarget => format!("{at} names no single label of the text"),
            GapKind::UnknownEntry => {
                format!("nothing after {at} marks the entry for preloaded arguments")
            }
            _ => format!("reading stopped at its limit, by {at}"),
        };
        (clause, &gap.at)
    })
}
