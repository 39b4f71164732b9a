//! The rule about modes that take away something that the code uses.

use alloc::format;

use super::{Kernel, Report, Rule, Scope, Severity, example};
use crate::analysis::sample;
use crate::descriptor::cited;
use crate::layout::Setting;

pub(super) const MODE_MISMATCH: Rule = Rule {
    id: "mode-mismatch",
    severity: Severity::Error,
    explanation: "The code uses something that the descriptor's mode does not give it. \
        With TG_SPLIT a work-group's waves may run on different compute units, and get no LDS; a barrier in that mode is a warning. \
        Named barriers exist only as far as the descriptor counts them.",
    bad: example("The code writes to LDS, and TG_SPLIT is on.", || {
        sample::staging().with_setting(Setting::TgSplit, 1)
    }),
    good: example("It is off.", sample::staging),
    scope: Scope::KnownProcessor,
    run: mode_mismatch,
};

fn mode_mismatch(kernel: &Kernel, report: &mut Report) {
    let Some(code) = kernel.code else {
        return;
    };
    let uses = [
        (
            kernel.lds_access(),
            Severity::Error,
            "accesses LDS",
            "and no LDS is allocated",
        ),
        (
            code.barrier.as_ref(),
            Severity::Warning,
            "waits at a barrier",
            "which a barrier is not sure to span",
        ),
    ];
    if kernel.is_on(Setting::TgSplit)
        && let Some((Some(at), severity, action, outcome)) =
            uses.into_iter().find(|it| it.0.is_some())
    {
        let message = format!(
            "{} {action}, but with TG_SPLIT the waves of a work-group may run on different compute units, {outcome}.",
            cited(at)
        );
        let finding = report
            .add(kernel.slot(Setting::TgSplit), message)
            .citing([at])
            .as_only(severity);
        finding.offer("Turn TG_SPLIT off".into(), 0);
    }
    if let Some(at) = code
        .named_barrier
        .as_ref()
        .filter(|_| kernel.raw(Setting::NamedBarriers) == Some(0))
    {
        let message = format!(
            "{} uses a named barrier, but the descriptor counts none. The waves would not wait for each other there.",
            cited(at)
        );
        report
            .add(kernel.slot(Setting::NamedBarriers), message)
            .citing([at]);
    }
}
