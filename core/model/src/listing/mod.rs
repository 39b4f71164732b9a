//! A kernel's instructions, with what the analyses say of each. Machine code and assembly end in the same types.

mod alignment;
mod excerpt;
mod figures;
mod making;
mod outline;
mod sources;
mod spans;
mod stop;
mod values;

use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;
use core::ops::Range;

pub use kdscope_isa::{File, Frame, LiveRange, Registers, TokenKind};

pub use self::alignment::{AlignedRow, align};
pub use self::excerpt::public_frame;
pub use self::figures::CodeFigures;
pub use self::making::Home;
pub use self::outline::{InstructionClass, Outline, Part, PartKind, Sample};
pub use self::sources::file_name;
pub use self::spans::Span;
pub use self::values::{NamedValue, ValueNames, arguments_in};
use crate::descriptor::Citation;

/// How much is worked out about each kernel's code. Each step takes several times as long as the one before.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum CodeDetail {
    /// What the checks need.
    #[default]
    Usage,
    /// Its [`CodeFigures`] too.
    Figures,
    /// Its [`Listing`] too.
    Listing,
}

/// The instructions that a kernel can reach. Lines, functions and loops name each other by their places in its lists.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Listing {
    /// The kernel's own first, and then those of each function that it calls, each by rising address.
    pub lines: Vec<Line>,
    /// The kernel first.
    pub functions: Vec<Function>,
    /// In the order of their headers.
    pub loops: Vec<Loop>,
    /// What could not be worked out.
    pub omissions: Vec<Omission>,
    /// Only where they were asked for, and in the order of their registers' numbers.
    pub live_ranges: Vec<LiveRange>,
    /// How many of the outer frames are alike for nearly all lines, as where a kernel only calls one function.
    pub shared_frames: usize,
    /// In an excerpt, the place of the first line among all of the kernel's. An excerpt has no functions, loops or live ranges.
    pub first_line: usize,
}

/// An instruction, a word that is none, or a statement that is not understood.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Line {
    /// In bytes from the kernel's entry. Assembly has none.
    pub offset: Option<i64>,
    /// In the code object, or in its section if that is not linked. Assembly has none.
    pub address: Option<u64>,
    /// In assembly, the number of its line in the text.
    pub number: Option<u32>,
    /// As stored. Empty in assembly.
    pub bytes: Vec<u8>,
    /// LLVM's text. A statement that names a symbol keeps its own, which is not yet printable.
    pub text: String,
    /// For a branch in machine code, the text with its target's label in place of the distance.
    pub labelled_text: Option<String>,
    /// The words of its [shown text](Self::shown_text), where they were asked for.
    pub spans: Vec<Span>,
    /// Its name, if a branch leads here.
    pub label: Option<String>,
    /// The line that it branches to or calls.
    pub target: Option<usize>,
    /// Whether it names its target by a label. A call or a jump through registers does not.
    pub is_branch: bool,
    /// How many loops of its function lie around it.
    pub loop_depth: u32,
    /// The innermost of them.
    pub innermost_loop: Option<usize>,
    /// The VGPRs and AGPRs that are live before it.
    pub live_vgprs: Option<u16>,
    /// Whether it is a spill or a reload.
    pub spill: Option<Spill>,
    /// The bytes of the kernarg segment that it loads, where values were followed.
    pub kernarg: Option<Range<u32>>,
    /// Its source, the innermost frame first. Neighbours share theirs.
    pub frames: Option<Arc<[Frame]>>,
}

/// Which way a spilt register goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Spill {
    /// It is put aside.
    Store,
    /// It is brought back.
    Load,
}

/// The kernel, or a function that it calls.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Function {
    /// Not demangled.
    pub symbol: Option<String>,
    /// The line that it starts with, which need not be its first.
    pub entry: usize,
    /// Code that two functions run through is listed with the first.
    pub lines: Range<usize>,
}

/// A loop. Its figures include those of the loops inside it, and not those of the functions that it calls.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Loop {
    /// The line that it is entered by.
    pub header: usize,
    /// The loop around it.
    pub parent: Option<usize>,
    /// 1 for an outermost loop of its function.
    pub depth: u32,
    /// How many lines it has.
    pub instructions: u32,
    /// How many of them put a register aside.
    pub spills: Option<u32>,
    /// How many bring one back.
    pub reloads: Option<u32>,
    /// The most VGPRs and AGPRs that are live at once.
    pub peak_vgprs: Option<u16>,
}

/// Something that a listing lacks. It displays as a clause.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Omission {
    /// All of it: the kernels before it have used up the work that their code's size allows.
    Everything,
    /// The lines that a link does not carry, and the live ranges.
    Excerpt,
    /// The live registers.
    Liveness,
    /// The spills and reloads.
    Spills,
    /// The arguments that loads read.
    Values,
    /// Where each value is written and read.
    LiveRanges,
    /// The source lines, for this cause.
    SourceLines(String),
}

impl fmt::Display for Omission {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (lacking, analysis) = match self {
            Self::Everything => ("instructions are not counted", "listing the kernels"),
            Self::Liveness => ("live registers are not known", "the analysis of liveness"),
            Self::Spills => ("spills are not known", "the analysis of values"),
            Self::Values => ("arguments are not named", "the analysis of values"),
            Self::LiveRanges => ("writers are not known", "the search for live ranges"),
            Self::Excerpt => return f.write_str("a link holds only the selected instructions, and not which wrote each value; open the file for the rest"),
            Self::SourceLines(cause) => return write!(f, "there are no source lines: {cause}"),
        };
        write!(f, "{lacking}: {analysis} reached its limit on work")
    }
}

impl Line {
    /// Its own place in the source, inside any inlined calls.
    pub fn source(&self) -> Option<&Frame> {
        self.frames.as_ref()?.first()
    }

    /// Its text with a label for a branch's distance.
    pub fn shown_text(&self) -> &str {
        self.labelled_text.as_ref().unwrap_or(&self.text)
    }

    /// Its first word.
    pub fn mnemonic(&self) -> &str {
        self.text.split(' ').next().unwrap_or_default()
    }

    /// Its mnemonic without the encoding.
    pub fn operation(&self) -> &str {
        without_encoding(self.mnemonic())
    }

    /// Whether a citation is of this line.
    pub fn is_at(&self, citation: &Citation) -> bool {
        self.number == citation.line && self.offset.unwrap_or(0) == citation.offset
    }

    /// It as evidence.
    pub fn citation(&self) -> Citation {
        // Without its bytes, as a link would give it back.
        let mut citation = Citation::new(self.offset.unwrap_or(0), Vec::new(), self.text.clone());
        citation.line = self.number;
        citation
    }
}

/// `v_add_f32` of `v_add_f32_e32` or `v_add_f32_e64`.
pub fn without_encoding(mnemonic: &str) -> &str {
    mnemonic.trim_end_matches("_e32").trim_end_matches("_e64")
}

impl Listing {
    /// Whether it has every instruction of its kernel, and is no excerpt.
    pub fn is_whole(&self) -> bool {
        !self.functions.is_empty()
    }
}
