//! The ties between the descriptor's fields and the instructions that need them.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use kdscope_model::analysis::{Promise, Verdict, starting_registers};
use kdscope_model::descriptor::{Citation, Descriptor};

/// Something that a field has to give.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Need {
    /// In a few words: `28 B of arguments`.
    pub what: String,
    /// The field's id.
    pub field: String,
    /// The instruction that needs it.
    pub at: Citation,
}

/// Each count, size and enable bit that an instruction needs.
pub fn needs(descriptor: &Descriptor, verdicts: &[Verdict]) -> Vec<Need> {
    let of_verdict = |it: &Verdict| {
        let amount = Some(&it.needs).filter(|it| !it.is_empty())?;
        let what = match it.promise {
            Promise::Vgprs | Promise::Sgprs => match amount.rsplit(' ').next() {
                Some("1") => format!("{amount} {}", it.promise.title().trim_end_matches('s')),
                _ => format!("{amount} {}", it.promise.title()),
            },
            Promise::Kernarg => format!("{amount} of arguments"),
            Promise::Scratch => format!("{amount} of stack"),
            Promise::Lds => format!("{amount} of LDS"),
            Promise::WaveSize => format!("waves of {amount}"),
            Promise::Inputs => return None,
        };
        Some(Need {
            what,
            field: it.field.clone()?,
            at: it.needed_by.clone()?,
        })
    };
    let inputs = starting_registers(descriptor).into_iter().filter_map(|it| {
        Some(Need {
            what: format!("{} in {}", it.holds, it.register),
            field: it.field,
            at: it.first_use?,
        })
    });
    verdicts
        .iter()
        .filter_map(of_verdict)
        .chain(inputs)
        .collect()
}
