//! Rules about the registers that the code expects to find filled.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use kdscope_isa::{File, Role};

use super::{Fix, Kernel, Report, Rule, Scope, Severity, example};
use crate::analysis::starting::{Fault, Remedy, StartingState, remedies};
use crate::analysis::{programs, sample};
use crate::descriptor::{Descriptor, cited, counted};
use crate::layout::Setting;

/// One wrong bit can spoil many registers, and the first few show it.
const MOST_FINDINGS: usize = 4;

fn reading_s3(id_y: u64) -> Descriptor {
    let kernel = sample::kernel("gfx942").with_setting(Setting::GroupIdY, id_y);
    kernel.with_code(programs::READING_S3)
}

pub(super) const UNSET_INPUT: Rule = Rule {
    id: "unset-input",
    severity: Severity::Error,
    explanation: "The code works with a register that nothing has written and the descriptor does not have filled, \
        and the value reaches an address, a branch or a result. Mostly an input is switched off. \
        A work-item id that shares v0 reads as 0 when it is off, which is a warning. \
        Compilers spill, copy and merge registers that have no value, and that is no finding. Shaders are not judged, since their driver decides their inputs.",
    bad: example("The code stores s3, and work-group id Y is off.", || {
        reading_s3(0)
    }),
    good: example("It is on, and arrives in s3.", || reading_s3(1)),
    scope: Scope::KnownProcessor,
    run: |kernel, report| report_faults(kernel, report, false),
};

pub(super) const WRONG_INPUT: Rule = Rule {
    id: "wrong-input",
    severity: Severity::Error,
    explanation: "A starting register holds something other than what the code takes it for: \
        the code loads through ids, multiplies half of an address, or reads past the end of the dispatch packet. \
        Inputs are handed out in a fixed order, so one enable bit too many or too few shifts all that follow.",
    bad: example(
        "The kernarg pointer is off, so the code loads its arguments through two work-group ids.",
        || {
            let kernel = sample::staging().with_setting(Setting::GroupIdY, 1);
            kernel
                .with_setting(Setting::KernargPointer, 0)
                .with_setting(Setting::UserSgprs, 0)
        },
    ),
    good: example("It is on, and the ids come after it.", || {
        sample::staging().with_setting(Setting::GroupIdY, 1)
    }),
    scope: Scope::KnownProcessor,
    run: |kernel, report| report_faults(kernel, report, true),
};

/// Reports either the registers that hold something else, or those that hold nothing.
fn report_faults(kernel: &Kernel, report: &mut Report, are_filled: bool) {
    let Some(state) = StartingState::of(kernel) else {
        return;
    };
    let mut faults = state.faults();
    faults.retain(|fault| fault.held.is_some() == are_filled);
    faults.dedup_by(|a, b| {
        a.input.at == b.input.at
            && a.input.register.file == b.input.register.file
            && a.input.first_bit == b.input.first_bit
    });
    for (index, &fault) in faults.iter().take(MOST_FINDINGS).enumerate() {
        let remedies = remedies(kernel, &state, fault);
        let reads_zero = state.is_packed(fault.input) && fault.input.register.file == File::Vgpr;
        let mut message = format!(
            "{} {}. {}",
            cited(&fault.input.at),
            clause(&state, fault, reads_zero),
            advice(fault, &remedies)
        );
        if index + 1 == MOST_FINDINGS && faults.len() > MOST_FINDINGS {
            message += &format!(
                " The code has at least {}.",
                counted((faults.len() - MOST_FINDINGS) as u64, "more such reads")
            );
        }
        let finding = report.add(None, message).citing([&fault.input.at]);
        for remedy in &remedies {
            finding.at(Some(remedy.writes[0].0));
        }
        finding.at(fault
            .held
            .map(|held| held.slot)
            .filter(|_| remedies.is_empty()));
        if reads_zero {
            finding.as_only(Severity::Warning);
        }
        if let [
            Remedy {
                is_shown: true,
                holds,
                writes,
                ..
            },
        ] = &remedies[..]
        {
            let writes = writes
                .iter()
                .map(|(slot, value)| (slot.bits(), *value))
                .collect();
            finding.fix = Some(Fix {
                label: format!("Pass {holds} there"),
                writes,
            });
        }
    }
}

fn clause(state: &StartingState, fault: Fault, reads_zero: bool) -> String {
    let name = state.name(fault.input);
    let action = match fault.input.role {
        _ if fault.input.register.file == File::FlatScratch => {
            return "accesses the stack before the code has set up flat scratch".into();
        }
        Role::Address => format!("takes {name} for half of an address"),
        Role::Resource => format!("takes {name} for part of a buffer's resource"),
        Role::Scaled if fault.held.is_some() => format!("scales {name} like an id"),
        _ if fault.held.is_some() => format!("takes {name} for a number"),
        _ => format!("reads {name}"),
    };
    match fault.held {
        Some(held) if held.registers.is_some_and(|it| it.count > 1) => {
            format!("{action}, but it holds part of the {}", held.holds)
        }
        Some(held) => format!("{action}, but it holds {}", held.holds),
        None if reads_zero => format!("{action}, which is always 0 as that id is off"),
        None => format!("{action} before anything writes it, and the descriptor does not fill it"),
    }
}

fn advice(fault: Fault, remedies: &[Remedy]) -> String {
    match remedies {
        _ if fault.input.register.file == File::FlatScratch => {
            "On this processor it must first add the scratch wave offset to flat scratch init."
                .into()
        }
        [] => "No single enable bit would mend that.".into(),
        [only] => format!("{} would put {} there.", only.action, only.holds),
        _ => {
            let names = Vec::from_iter(remedies.iter().map(|it| it.writes[0].0.name()));
            format!(
                "Changing any one of these would put something else there, and the code does not show which it wants: {}.",
                names.join(", ")
            )
        }
    }
}
