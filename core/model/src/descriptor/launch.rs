//! A launch, as a kernel or as its packet sees it.

use alloc::sync::Arc;

use super::{Descriptor, EditError, Facts, Packet, ProcessorSource, count_of, volume};
use crate::layout::Layout;
use crate::target::Processor;

/// A launch, from a log or the user. What neither gave is `None`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Launch {
    /// Work-items in a work-group. It overrides the packet's. Without either, the metadata's size applies.
    pub workgroup_size: Option<u32>,
    /// LDS bytes on top of the kernel's fixed size. It overrides the packet's.
    pub dynamic_lds: Option<u32>,
    /// Whether the build itself records it, as Triton's does, so that two builds compare each by its own.
    pub is_of_build: bool,
    /// Of a kernel: the bits of the packet that launches it.
    pub packet: Option<Arc<Descriptor>>,
    /// Of a packet: the kernel that it launches.
    pub kernel: Option<Arc<Descriptor>>,
}

impl Descriptor {
    /// Makes this kernel's launch and its crash those of a packet.
    #[doc(hidden)]
    pub fn launch_by(&mut self, packet: &Descriptor) {
        let bits = Packet::of(packet).filter(|_| !packet.is_blank()).map(|_| {
            let mut bits = Descriptor::unknown(Layout::DispatchPacket, Default::default());
            bits.copy_bits_from(packet);
            Arc::new(bits)
        });
        self.facts.crash.clone_from(&packet.facts.crash);
        // A log of a fault alone takes no launch away.
        let (given, has_lds) = (&packet.facts.launch, packet.get(Packet::LDS).is_some());
        if bits.is_some() || given.dynamic_lds.is_some() {
            self.facts.launch = Launch {
                dynamic_lds: given.dynamic_lds.filter(|_| !has_lds),
                is_of_build: given.is_of_build,
                packet: bits,
                ..Launch::default()
            };
        }
    }

    /// Of a packet: the kernel that it launches, if that is known.
    #[doc(hidden)]
    pub fn launched_kernel(&self) -> Option<Descriptor> {
        let mut kernel = Descriptor::clone(self.facts.launch.kernel.as_ref()?);
        kernel.launch_by(self);
        kernel.target = self.target;
        Some(kernel)
    }

    /// Of a kernel: the packet that launches it, if that is known.
    #[doc(hidden)]
    pub fn launching_packet(&self) -> Option<Descriptor> {
        let (mut packet, mut kernel) = (self.facts.launch.packet()?.0.clone(), self.clone());
        let launch = core::mem::take(&mut kernel.facts.launch);
        packet.target = self.target;
        packet.facts = Facts {
            name: self.facts.name.clone(),
            processor: self.facts.processor,
            crash: kernel.facts.crash.take(),
            ..Facts::default()
        };
        packet.facts.launch.dynamic_lds = launch.dynamic_lds;
        packet.facts.launch.kernel = Some(Arc::new(kernel));
        Some(packet)
    }

    /// Whether it is a packet that stands only for its crash, as the log gave no bit of it.
    #[doc(hidden)]
    pub fn is_only_a_crash(&self) -> bool {
        self.layout() == Layout::DispatchPacket && self.facts.crash.is_some() && self.is_blank()
    }

    /// Its name, or else the function that its crash stopped in. That may be one which the kernel calls.
    #[doc(hidden)]
    pub fn subject_name(&self) -> &str {
        match &self.facts.crash {
            Some(crash) if self.facts.name.is_empty() => &crash.counter.function,
            _ => &self.facts.name,
        }
    }

    /// Whether it is a packet whose processor nobody gave. None is assumed then, as its bits mean the same on all.
    #[doc(hidden)]
    pub fn is_for_any_processor(&self) -> bool {
        self.layout() == Layout::DispatchPacket && self.facts.processor == ProcessorSource::Assumed
    }

    /// Its processor, unless that is a guess or a placeholder.
    #[doc(hidden)]
    pub fn stated_processor(&self) -> Option<&'static Processor> {
        (self.facts.processor == ProcessorSource::Stated).then_some(self.target.processor)
    }
}

impl Launch {
    /// Whether anything is known of a kernel's launch.
    pub fn is_given(&self) -> bool {
        self.packet.is_some() || self.workgroup_size.or(self.dynamic_lds).is_some()
    }

    /// A kernel's packet.
    pub fn packet(&self) -> Option<Packet<'_>> {
        Packet::of(self.packet.as_ref()?)
    }

    /// The work-group's sides, where they are the packet's.
    pub fn workgroup(&self) -> Option<[u32; 3]> {
        let sides = self.packet()?.workgroup();
        sides.filter(|&it| self.workgroup_size.is_none_or(|size| size == volume(it)))
    }

    /// Work-items in a work-group.
    pub fn work_items(&self) -> Option<u32> {
        self.workgroup_size.or_else(|| self.workgroup().map(volume))
    }

    /// Fixed and dynamic LDS together, where that is the packet's.
    pub fn total_lds(&self) -> Option<u32> {
        let packet = self.packet().filter(|_| self.dynamic_lds.is_none())?;
        packet.lds_bytes()
    }

    /// The LDS that it adds to a kernel which has so much that is fixed.
    pub fn added_lds(&self, fixed: Option<u32>) -> Option<u32> {
        let beyond_fixed = || Some(self.total_lds()?.saturating_sub(fixed.unwrap_or(0)));
        self.dynamic_lds.or_else(beyond_fixed)
    }

    /// Reads a typed work-group size: `1,024`, `256 work-items` or `16 × 16 × 1`.
    pub fn parse_workgroup_size(text: &str) -> Result<u32, EditError> {
        const UNIT: &str = "work-items";
        let is_hex = text.trim().to_ascii_lowercase().starts_with("0x");
        let sides = text.splitn(3, |c| c == '×' || (!is_hex && matches!(c, 'x' | 'X')));
        let volume = sides
            .map(|side| count_of(side, UNIT, 1).map(u128::from))
            .product::<Result<u128, _>>()?;
        u32::try_from(volume).map_err(|_| EditError::Range(alloc::format!("1 to {}", u32::MAX)))
    }

    /// Reads a typed amount of dynamic LDS: `65,536`, `4096 B` or `24.5 KiB`.
    pub fn parse_dynamic_lds(text: &str) -> Result<u32, EditError> {
        count_of(text, "bytes", 0)
    }
}
