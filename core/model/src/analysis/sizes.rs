//! The sizes of the arguments, the stack and LDS, beside how far the code reaches in each.

use super::kernel::Kernel;
use super::starting::user_inputs;
use crate::descriptor::{Argument, Citation, Memory, Reach};
use crate::layout::Setting;
use crate::target::Family;

/// Where a dispatch packet has the address of the arguments.
const PACKET_KERNARG_ADDRESS: u32 = 40;

impl<'a> Kernel<'a> {
    /// How far the code reaches, where it was read. A shader's driver decides its memory.
    pub fn memory(&self) -> Option<&'a Memory> {
        self.code.filter(|_| !self.is_shader())?.memory.as_ref()
    }

    /// The first SGPR of a user input that is on.
    pub(crate) fn sgpr_of(&self, setting: Setting) -> Option<u16> {
        let mut first = 0;
        for (slot, _, size) in user_inputs(self) {
            let is_on = self.descriptor.value(&slot)? == 1;
            if slot.field.setting == Some(setting) {
                return is_on.then_some(first);
            }
            first += if is_on { size as u16 } else { 0 };
        }
        None
    }

    /// The accesses through a pointer that the descriptor passes.
    pub(crate) fn behind(&self, pointer: Setting) -> Option<&'a Reach> {
        self.memory()?.behind(self.sgpr_of(pointer)?)
    }

    /// The accesses to the arguments that were seen.
    pub fn kernarg_reach(&self) -> &'a Reach {
        static UNREAD: Reach = Reach::NONE;
        self.behind(Setting::KernargPointer).unwrap_or(&UNREAD)
    }

    /// The size of the arguments. A descriptor with 0 leaves it to the metadata.
    pub fn kernarg_bytes(&self) -> Option<u32> {
        match self.amount(Setting::Kernarg) {
            Some(0) | None => self.metadata.kernarg_bytes,
            own => own,
        }
    }

    /// The end of the arguments that the firmware preloads.
    pub(crate) fn preloaded_bytes(&self) -> Option<u32> {
        let dwords = self.amount(Setting::PreloadLength).filter(|&it| it > 0)?;
        Some(self.amount(Setting::PreloadOffset)? + 4 * dwords)
    }

    /// The argument that ends last in the metadata's list, with its end.
    pub(crate) fn last_argument(&self) -> Option<(&'a Argument, u32)> {
        let ends = self
            .metadata
            .arguments
            .iter()
            .map(|it| (it, it.offset.saturating_add(it.size)));
        ends.max_by_key(|it| it.1)
    }

    /// The least that the code is known to need of the arguments, of LDS and of the stack.
    pub fn least_bytes(&self) -> [Option<u32>; 3] {
        let least = |reach: &Reach| reach.least.as_ref().map_or(0, |it| it.count);
        let kernarg = self
            .memory()
            .map(|_| least(self.kernarg_reach()).max(self.preloaded_bytes().unwrap_or(0)));
        [
            kernarg,
            self.memory().map(|it| least(&it.lds)),
            self.memory().map(|it| least(&it.stack)),
        ]
    }

    /// An instruction that surely accesses LDS.
    pub(crate) fn lds_access(&self) -> Option<&'a Citation> {
        let flat = || Some(&self.memory()?.lds.most.as_ref()?.at);
        self.code?.lds.as_ref().or_else(flat)
    }

    /// The same for the stack.
    pub(crate) fn stack_access(&self) -> Option<&'a Citation> {
        let by_address = || Some(&self.memory()?.stack.most.as_ref()?.at);
        self.code?.scratch.as_ref().or_else(by_address)
    }

    /// Whether an argument shows that the launch adds LDS.
    pub(crate) fn takes_dynamic_lds(&self) -> bool {
        self.metadata
            .arguments
            .iter()
            .any(Argument::takes_dynamic_lds)
    }

    /// Whether the bounds on the code's accesses hold for every work-item that can now be launched.
    pub(crate) fn has_bounded_ids(&self) -> bool {
        match self
            .memory()
            .and_then(|it| it.work_items)
            .zip(self.descriptor.work_items())
        {
            Some((read, now)) => read.into_iter().zip(now).all(|(read, now)| now <= read),
            None => self.memory().is_some_and(|it| it.work_items.is_none()),
        }
    }

    /// A load that may take the address of the arguments from the dispatch packet.
    pub(crate) fn other_way_to_arguments(&self) -> Option<&'a Citation> {
        let packet = self.behind(Setting::DispatchPointer)?;
        let far = packet
            .most
            .as_ref()
            .filter(|it| it.count > PACKET_KERNARG_ADDRESS);
        far.or(packet.unbounded.as_ref()).map(|it| &it.at)
    }

    /// A flat access that may lead to LDS or the stack. Before gfx9 the code loads their addresses, and those are not followed.
    pub(crate) fn flat_access_to_aperture(&self) -> Option<&'a Citation> {
        let flat = self
            .memory()?
            .flat
            .as_ref()
            .filter(|_| self.processor.family < Family::Gfx9)?;
        let base = self
            .metadata
            .arguments
            .iter()
            .find(|it| it.kind == "hidden_private_base");
        let read = self
            .behind(Setting::KernargPointer)
            .and_then(|it| it.most.as_ref());
        let loads_base = base
            .zip(read)
            .is_some_and(|(base, read)| read.count > base.offset);
        (loads_base || self.behind(Setting::QueuePointer).is_some()).then_some(flat)
    }

    /// The size that holds every access, where all have a bound.
    pub(crate) fn enough_for(&self, reach: &Reach) -> Option<u32> {
        let is_bounded = reach.unbounded.is_none()
            && self.code?.has_all_instructions()
            && self.has_bounded_ids();
        is_bounded.then(|| reach.most.as_ref().map_or(0, |it| it.count))
    }
}
