use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::ops::Range;

use super::{Code, Launch, Loading};
use crate::crash::Crash;
use crate::target::Target;

/// What is known about a descriptor besides its bytes. Links carry all of it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Facts {
    /// The symbol without `.kd`, not demangled; may be empty.
    pub name: String,
    /// 2 to 6.
    pub code_object_version: Option<u8>,
    /// How sure the descriptor's target is.
    pub processor: ProcessorSource,
    /// The other targets that a text names, where the descriptor's is assumed.
    pub other_targets: Vec<Target>,
    /// The wave size, for bytes that do not hold it: from elsewhere in the input, or the user's choice.
    pub wave_size: Option<u32>,
    /// What the compiler recorded about the kernel.
    pub metadata: Option<Metadata>,
    /// The compiler, from the `.comment` section.
    pub producer: Option<String>,
    /// Where the descriptor sits in relation to its code.
    pub placement: Option<Placement>,
    /// Whether the loader will take its file, and find it there.
    pub loading: Loading,
    /// The size of the kernel's function, as its symbol gives it.
    pub code_bytes: Option<u32>,
    /// The launch to judge the kernel by.
    pub launch: Launch,
    /// What a log says went wrong in that launch.
    #[doc(hidden)]
    pub crash: Option<Arc<Crash>>,
    /// A set bit for each bit that holds the assembler's default because the text left its directive out; may be empty.
    pub defaults: Vec<u8>,
    /// A summary of the instructions. Ask [`Descriptor::code`](super::Descriptor::code) whether it still applies.
    pub code: Option<Code>,
    /// Whether the input holds the kernel's code, so that a missing summary means that it is unread.
    pub has_code: bool,
    /// Whether the input marks the occupancy as an upper bound, as our own output does, and lacks the code that showed why.
    pub occupancy_is_upper_bound: bool,
}

/// How a descriptor's processor was learnt.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum ProcessorSource {
    /// The input or the user named it.
    #[default]
    Stated,
    /// The input named none, or several, so this is a guess.
    Assumed,
    /// The file is for this mach value, which is not in the table. The target is only a placeholder.
    Unknown(u8),
}

/// Whose word a kernel's counts are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Origin {
    /// The metadata note, in a file or as text.
    #[default]
    Note,
    /// A compiler's remarks or comments.
    Compiler,
    /// A graphics driver's statistics, which round registers up to whole blocks.
    Driver,
    /// A profiler's record of a launch, which rounds them too.
    Profiler,
    /// A person, or a text of no known shape.
    Text,
}

impl Origin {
    /// In the order of their numbers in links.
    #[doc(hidden)]
    pub const ALL: [Self; 5] = [
        Self::Note,
        Self::Compiler,
        Self::Driver,
        Self::Profiler,
        Self::Text,
    ];

    /// The name in JSON.
    #[doc(hidden)]
    pub fn id(self) -> &'static str {
        ["note", "compiler", "driver", "profiler", "text"][self as usize]
    }

    /// The name in a sentence.
    pub fn title(self) -> &'static str {
        match self {
            Self::Note => "the metadata",
            Self::Compiler => "the compiler",
            Self::Driver => "the driver",
            Self::Profiler => "the profiler",
            Self::Text => "the text",
        }
    }
}

/// A kernel's entry in the metadata note, or the same counts from another [`Origin`]. A key that is absent is `None`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Metadata {
    /// Who says so.
    pub origin: Origin,
    /// The waves per SIMD that stood beside the counts.
    pub reported_occupancy: Option<u32>,
    /// VGPRs in use, unified AGPRs included.
    pub vgprs: Option<u32>,
    /// AGPRs in use.
    pub agprs: Option<u32>,
    /// SGPRs in use, reserved ones included.
    pub sgprs: Option<u32>,
    /// Fixed LDS per work-group.
    pub lds_bytes: Option<u32>,
    /// Fixed scratch per lane.
    pub scratch_bytes: Option<u32>,
    /// The size of the arguments.
    pub kernarg_bytes: Option<u32>,
    /// Lanes in a wave.
    pub wave_size: Option<u32>,
    /// The largest work-group that the code allows.
    pub max_workgroup_size: Option<u32>,
    /// The only work-group size that the code allows, as X × Y × Z.
    pub required_workgroup_size: Option<u32>,
    /// The same along each axis.
    pub required_workgroup: Option<[u32; 3]>,
    /// The only cluster that the code allows, in work-groups along each axis.
    pub required_cluster: Option<[u32; 3]>,
    /// Whether the code takes every work-group to be whole.
    pub uniform_workgroups: Option<bool>,
    /// VGPRs spilled to scratch.
    pub vgpr_spills: Option<u32>,
    /// SGPRs spilled.
    pub sgpr_spills: Option<u32>,
    /// Whether the stack has no known bound.
    pub dynamic_stack: Option<bool>,
    /// Whether the code was built for WGP mode.
    pub wgp_mode: Option<bool>,
    /// Whether waves resize their VGPRs as they run.
    pub dynamic_vgprs: Option<bool>,
    /// The arguments, hidden ones included.
    pub arguments: Vec<Argument>,
    /// A shader's named values, as key and text.
    pub named: Vec<(String, String)>,
}

impl Metadata {
    #[doc(hidden)]
    pub const EMPTY: Self = Self {
        origin: Origin::Note,
        reported_occupancy: None,
        vgprs: None,
        agprs: None,
        sgprs: None,
        lds_bytes: None,
        scratch_bytes: None,
        kernarg_bytes: None,
        wave_size: None,
        max_workgroup_size: None,
        required_workgroup_size: None,
        required_workgroup: None,
        required_cluster: None,
        uniform_workgroups: None,
        vgpr_spills: None,
        sgpr_spills: None,
        dynamic_stack: None,
        wgp_mode: None,
        dynamic_vgprs: None,
        arguments: Vec::new(),
        named: Vec::new(),
    };

    /// Records the only work-group that the code allows.
    pub(crate) fn require_workgroup(&mut self, sides: Option<[u32; 3]>) {
        (self.required_workgroup, self.required_workgroup_size) = (sides, sides.map(super::volume));
    }
}

/// One kernel argument.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Argument {
    /// The name in the source; often empty.
    pub name: String,
    /// The type in the source; often empty.
    pub type_name: String,
    /// The metadata's value kind, spelt as in v3: `global_buffer`, `hidden_block_count_x`.
    pub kind: String,
    /// Where it starts in the kernarg segment.
    pub offset: u32,
    /// Its size in bytes.
    pub size: u32,
}

impl Argument {
    /// Part of each kind that [takes dynamic LDS](Self::takes_dynamic_lds).
    pub(crate) const SIGN_OF_DYNAMIC_LDS: &str = "dynamic_";

    /// Whether the runtime supplies it rather than the caller.
    pub fn is_hidden(&self) -> bool {
        self.kind.starts_with("hidden_")
    }

    /// Whether it shows that the kernel takes LDS whose size only the launch knows.
    pub(crate) fn takes_dynamic_lds(&self) -> bool {
        ["hidden_dynamic_lds_size", "dynamic_shared_pointer"].contains(&self.kind.as_str())
    }
}

/// Where a descriptor sits in relation to its code.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Placement {
    /// The linker will overwrite the entry offset.
    Relocated,
    /// The file is linked.
    Linked {
        /// The descriptor's address.
        address: u64,
        /// The addresses of the executable sections.
        code: Vec<Range<u64>>,
        /// The addresses that the loader maps, as one span.
        loaded: Range<u64>,
    },
}

impl Facts {
    /// Leaves the code out of the analyses, as if it had not been read.
    pub fn skip_code(&mut self) {
        self.has_code |= self.code.take().is_some();
    }
}
