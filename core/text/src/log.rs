//! The launches and the crash that a log reports.

use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;

use kdscope_model::crash::{Crash, Excess, Reporter, Resource};
use kdscope_model::descriptor::{
    Descriptor, NameMatch, Packet, ProcessorSource, SoughtName, demangle,
};
use kdscope_model::layout::Layout;
use kdscope_model::target::Target;

/// What a runtime, a debugger, the kernel driver or a compiler reports.
///
/// Each launch is a dispatch packet, as far as the text gives one, under its kernel's name as that was logged.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct RuntimeLog {
    /// The launch that failed, or else the last. It has the crash among its facts, and may have no bit.
    pub packet: Descriptor,
    /// The last launch of each other kernel.
    pub others: Vec<Descriptor>,
    /// The path of the file that holds the code. It is for the user's eyes, and is never opened or passed on.
    pub file: Option<String>,
}

impl From<Descriptor> for RuntimeLog {
    fn from(packet: Descriptor) -> Self {
        Self {
            packet,
            others: Vec::new(),
            file: None,
        }
    }
}

/// Whether a logged name, in any spelling, is that of this symbol.
pub(super) fn is_name_of(logged: &str, symbol: &str) -> bool {
    !logged.is_empty()
        && SoughtName::new(logged).rate(symbol, || demangle(symbol)) > NameMatch::Part
}

impl RuntimeLog {
    /// One that has no launch.
    pub fn of_crash(crash: Crash) -> Self {
        let mut packet = Descriptor::unknown(Layout::DispatchPacket, Target::default());
        packet.facts.processor = ProcessorSource::Assumed;
        packet.facts.crash = Some(Arc::new(crash));
        packet.into()
    }

    /// Whether the file of its kernel would tell more. A compiler's error leaves no file, and the driver's log leads to no kernel.
    pub fn wants_kernel(&self) -> bool {
        let crash = self.packet.facts.crash.as_deref();
        let is_unbuilt = |it: Excess| {
            matches!(
                it.resource,
                Resource::Stack | Resource::Lds | Resource::Sgprs
            )
        };
        let is_of_file =
            |it: &Crash| it.counter.is_given() || it.reporter == Some(Reporter::Loader);
        let has_launch = Packet::of(&self.packet).is_some() && !self.packet.is_blank();
        let is_named = !self.packet.subject_name().is_empty();
        (has_launch || is_named || crash.is_some_and(is_of_file))
            && !crash.and_then(|it| it.excess).is_some_and(is_unbuilt)
    }

    /// Whether its packet may be a launch of this kernel: the names agree, or one of the two has none.
    pub fn is_about(&self, kernel: &Descriptor) -> bool {
        kernel.layout().describes_code() && self.may_name(&kernel.facts.name)
    }

    /// The same, for a kernel of which only the symbol is known.
    #[doc(hidden)]
    pub fn may_name(&self, symbol: &str) -> bool {
        let logged = &self.packet.facts.name;
        logged.is_empty() || symbol.is_empty() || is_name_of(logged, symbol)
    }

    /// Has a kernel judged by its own launch if the log has one, and else by the packet, whatever its name.
    ///
    /// The crash goes only to a kernel that the log may be about.
    pub fn apply(&self, kernel: &mut Descriptor) {
        let is_own = |packet: &&Descriptor| is_name_of(&packet.facts.name, &kernel.facts.name);
        let own = [&self.packet].into_iter().chain(&self.others).find(is_own);
        if kernel.layout().describes_code() {
            kernel.launch_by(own.unwrap_or(&self.packet));
            if !self.is_about(kernel) {
                kernel.facts.crash = None;
            }
        }
    }
}
