//! Holds the registers that the code reads at its start against those that the descriptor fills.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use kdscope_isa::{File, Input, Need, Registers, Role};

use super::{Place, RegisterKind, places};
use crate::analysis::kernel::Kernel;
use crate::descriptor::{Citation, Usage};
use crate::layout::Setting;

/// The trap temporaries that an enable bit fills. The hardware fills the others by itself.
const ENABLED_TTMPS: [u16; 2] = [7, 9];
/// No enable bit adds more SGPRs.
const WIDEST_INPUT: u16 = 4;
const PACKET_BYTES: u32 = 64;

/// A starting register that the code surely needs, and does not get.
#[derive(Clone, Copy)]
pub struct Fault<'a> {
    pub input: &'a Input,
    /// What is there instead, if anything.
    pub held: Option<&'a Place>,
}

/// A kernel's code beside the map of its starting registers.
pub struct StartingState<'a> {
    kernel: &'a Kernel<'a>,
    code: &'a Usage,
    pub map: Vec<Place>,
}

impl<'a> StartingState<'a> {
    /// `None` for a shader, whose driver decides its inputs, and where bits that decide the map are not given.
    pub fn of(kernel: &'a Kernel<'a>) -> Option<Self> {
        let (code, map) = (kernel.code.filter(|_| !kernel.is_shader())?, places(kernel));
        let is_known = kernel.descriptor.contents().has_bits()
            && map.iter().all(|place| place.registers.is_some());
        is_known.then_some(Self { kernel, code, map })
    }

    fn inputs(&self) -> impl Iterator<Item = &'a Input> {
        let preloads = self.kernel.descriptor.preloads();
        self.code
            .inputs
            .iter()
            .filter(move |input| preloads || !input.after_preload)
    }

    /// Whether the input is one of the ids that share a register on this processor.
    pub fn is_packed(&self, input: &Input) -> bool {
        match input.register.file {
            File::Vgpr => input.register.first == 0 && self.kernel.processor.packs_workitem_ids(),
            file => file == File::Ttmp,
        }
    }

    pub fn holder(&self, input: &Input) -> Option<&Place> {
        let first_bit = if self.is_packed(input) {
            input.first_bit
        } else {
            0
        };
        self.map
            .iter()
            .find(|place| place.fills(input.register) && place.first_bit == first_bit)
    }

    fn is_unset(&self, input: &Input) -> bool {
        let is_enabled = self.kernel.processor.has_architected_sgprs()
            && ENABLED_TTMPS.contains(&input.register.first);
        (input.register.file != File::Ttmp || is_enabled) && self.holder(input).is_none()
    }

    /// Whether one more enable bit could put something there. If not, the descriptor is not to blame for what the code finds.
    fn is_fillable(&self, input: &Input) -> bool {
        let sgprs = self
            .map
            .iter()
            .filter_map(|place| place.registers)
            .filter(|it| it.file == File::Sgpr);
        match input.register.file {
            File::Sgpr => {
                input.register.first < sgprs.map(Registers::end).max().unwrap_or(0) + WIDEST_INPUT
            }
            File::Vgpr => {
                self.is_packed(input)
                    || input.register.first < 3 && !self.kernel.processor.packs_workitem_ids()
            }
            _ => true,
        }
    }

    /// A compiler that knows the work-group's shape turns an id off, and lets the functions that it calls read it as 0.
    fn may_be_meant_as_zero(&self, input: &Input) -> bool {
        let is_called = input.at.line.is_none() && !self.code.extent.contains(&input.at.offset);
        is_called
            && input.register.file == File::Vgpr
            && self.kernel.metadata.required_workgroup_size.is_some()
    }

    fn is_read(&self, sgpr: u16) -> bool {
        self.inputs()
            .any(|input| input.register == Registers::new(File::Sgpr, sgpr, 1))
    }

    /// Whether the code's use of a register rules out what it holds.
    fn is_mistaken(&self, input: &Input, held: &Place) -> bool {
        use Setting::{DispatchPointer, KernargPointer, QueuePointer, ScratchBuffer};
        let (setting, sgpr) = (held.slot.field.setting, input.register.first);
        let is_pointer = matches!(
            setting,
            Some(DispatchPointer | QueuePointer | KernargPointer)
        );
        let read = self
            .kernel
            .memory()
            .and_then(|it| it.behind(sgpr & !1)?.least.as_ref());
        match input.role {
            _ if input.register.file != File::Sgpr || held.kind == RegisterKind::Preload => false,
            Role::Address => {
                !is_pointer
                    || setting == Some(DispatchPointer)
                        && read.is_some_and(|it| it.count > PACKET_BYTES)
            }
            Role::Resource => {
                setting != Some(ScratchBuffer) && sgpr == 3 && self.kernel.stack_access().is_some()
            }
            _ => is_pointer && (input.role == Role::Scaled || !self.is_read(sgpr ^ 1)),
        }
    }

    /// Those that find nothing come first.
    pub fn faults(&self) -> Vec<Fault<'_>> {
        let sure = || self.inputs().filter(|input| input.need == Need::Sure);
        let is_blamed = |input: &Input| {
            (self.is_fillable(input) || matches!(input.role, Role::Address | Role::Resource))
                && !self.may_be_meant_as_zero(input)
        };
        let unset = sure().filter(|input| self.is_unset(input) && is_blamed(input));
        let mut faults = Vec::from_iter(unset.map(|input| Fault { input, held: None }));
        for input in sure() {
            // The other half of an address says enough.
            let is_known = faults.iter().any(|it| {
                it.input.at == input.at && it.input.role == input.role && input.role != Role::Other
            });
            let held = self
                .holder(input)
                .filter(|held| !is_known && self.is_mistaken(input, held));
            faults.extend(held.map(|held| Fault {
                input,
                held: Some(held),
            }));
        }
        faults
    }

    /// The register, with the bits of a packed id.
    pub fn name(&self, input: &Input) -> String {
        match (self.is_packed(input), input.register.file, input.first_bit) {
            (true, File::Vgpr, first) => format!("{}[{}:{first}]", input.register, first + 9),
            (true, _, first) if input.register.first == 7 => {
                format!("{}[{}:{first}]", input.register, first + 15)
            }
            _ => format!("{}", input.register),
        }
    }

    /// Why the code may not get what it wants, though nothing proves that.
    pub fn doubt(&self) -> Option<(String, &'a Citation)> {
        let is_off = |setting| self.kernel.raw(setting) == Some(0);
        let skips_arguments = self.kernel.kernarg_bytes() > Some(0)
            && !self.kernel.descriptor.preloads()
            && self
                .kernel
                .sgpr_of(Setting::KernargPointer)
                .is_none_or(|first| !self.is_read(first));
        self.inputs()
            .filter(|input| input.need > Need::Idle)
            .find_map(|input| {
                let held = self.holder(input);
                let doubt = match held.and_then(|it| it.slot.field.setting) {
                    None if self.is_unset(input)
                        && (input.need == Need::Sure || self.is_fillable(input)) =>
                    {
                        "is not filled, and its value may be used"
                    }
                    Some(
                        Setting::GroupIdY
                        | Setting::GroupIdZ
                        | Setting::GroupInfo
                        | Setting::ScratchOn,
                    ) if input.register.file == File::Sgpr && is_off(Setting::GroupIdX) => {
                        "may be taken for work-group id X, which is off"
                    }
                    Some(Setting::DispatchPointer | Setting::QueuePointer) if skips_arguments => {
                        "may be taken for the address of the arguments, which is never read"
                    }
                    _ if held.is_some_and(|held| self.is_mistaken(input, held)) => {
                        "may be taken for something that it does not hold"
                    }
                    _ => return None,
                };
                Some((format!("{} {doubt}", self.name(input)), &input.at))
            })
    }
}
