//! The launches and the error that a runtime's log reports.

use alloc::string::String;
use alloc::vec::Vec;

use kdscope_model::descriptor::{Descriptor, Launch, demangle};

/// What a runtime's log reports.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct RuntimeLog {
    /// The launch nearest the first error, or else the last. It is empty if the log has only an error.
    pub primary: LoggedLaunch,
    /// The last launch of each other kernel.
    pub others: Vec<LoggedLaunch>,
    /// Why the queue aborted.
    pub error: Option<RuntimeError>,
}

/// One launch, as far as a log gives it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct LoggedLaunch {
    /// The kernel's symbol, without `.kd`.
    pub kernel: Option<String>,
    /// Work-items in the grid along X, Y and Z.
    pub grid: Option<[u32; 3]>,
    /// Work-items in a work-group along X, Y and Z.
    pub workgroup: Option<[u32; 3]>,
    /// Scratch bytes for each lane.
    pub scratch_bytes: Option<u32>,
    /// LDS bytes for each work-group, fixed and dynamic together.
    pub lds_bytes: Option<u32>,
    /// The LDS bytes that the launch adds, where a log has the call's arguments and not the dispatch.
    pub dynamic_lds_bytes: Option<u32>,
}

/// An HSA status code.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct RuntimeError {
    /// Its number, if the log or our table gives it.
    pub code: Option<u32>,
    /// Such as `HSA_STATUS_ERROR_INVALID_ISA`.
    pub name: String,
    /// What it usually means.
    pub explanation: String,
}

impl RuntimeLog {
    /// The logged sizes as a launch of this kernel: its own, if it is one of the others. LDS beyond its fixed size is dynamic.
    pub fn launch(&self, descriptor: &Descriptor) -> Launch {
        let is_own =
            |log: &&LoggedLaunch| !descriptor.facts.name.is_empty() && log.is_about(descriptor);
        let log = [&self.primary]
            .into_iter()
            .chain(&self.others)
            .find(is_own)
            .unwrap_or(&self.primary);
        let fixed = kdscope_model::analysis::resources(descriptor)
            .lds_bytes
            .unwrap_or(0);
        let beyond_fixed = log.lds_bytes.map(|bytes| bytes.saturating_sub(fixed));
        Launch {
            workgroup_size: (log.workgroup).map(|[x, y, z]| x.saturating_mul(y).saturating_mul(z)),
            dynamic_lds: beyond_fixed.or(log.dynamic_lds_bytes),
        }
    }

    /// Makes the logged launch the one that a kernel is judged by, whatever its name.
    pub fn apply(&self, descriptor: &mut Descriptor) {
        descriptor.facts.launch = self.launch(descriptor);
    }
}

impl LoggedLaunch {
    /// Whether this may be a launch of the kernel: the names agree, or one of the two has none.
    pub fn is_about(&self, descriptor: &Descriptor) -> bool {
        let name = &descriptor.facts.name;
        self.kernel.is_none() || name.is_empty() || self.names(name)
    }

    /// Whether it gives this symbol's name, mangled or not.
    pub fn names(&self, symbol: &str) -> bool {
        self.kernel.as_ref().is_some_and(|logged| {
            // Demangling is slow, and only a demangled name has parameters.
            symbol == logged || (logged.contains('(') && demangle(symbol) == *logged)
        })
    }

    /// Whether it is one of the runtime's own kernels, which copy and fill memory.
    pub(super) fn is_internal(&self) -> bool {
        self.kernel
            .as_ref()
            .is_some_and(|name| name.starts_with("__amd_rocclr_"))
    }
}
