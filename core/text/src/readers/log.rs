//! What ROCm's runtime prints of its launches, and when one fails.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;

use kdscope_assembler::scan::{self, after, has_any, skip, span};
use kdscope_model::limits;

use crate::log::{LoggedLaunch, RuntimeError, RuntimeLog};
use crate::wrapping::{Line, Lines};

/// Every status with which ROCr aborts a queue, under `hsa.h`'s number and name, and what raises it.
#[rustfmt::skip]
const ERRORS: &[(u32, &str, &str)] = &[
    (0x1003, "invalid_allocation", "The launch usually asked for more LDS than a work-group can have. Compare group_seg_size, which includes dynamic LDS, with the processor's limit."),
    (0x100f, "invalid_isa", "Despite its name, at launch this usually means that the kernel has too many VGPRs for the work-group size. Launch smaller work-groups, or compile with launch bounds."),
    (0x2d, "out_of_registers", "The kernel has too many VGPRs for the work-group size. Launch smaller work-groups, or compile with launch bounds."),
    (0x1008, "out_of_resources", "The runtime ran out of memory, often for scratch, which is the private size times every lane in flight."),
    (0x1001, "invalid_argument", "When a queue aborts with this, the work-group was too large. Compare X × Y × Z with the processor's limit of 1024 work-items."),
    (0x100d, "incompatible_arguments", "When a queue aborts with this, the dispatch had invalid dimensions. Look at their number, and for a zero among the grid and work-group sizes."),
    (0x1010, "invalid_code_object", "When a queue aborts with this, the dispatch pointed at invalid or null code. Look at the kernel's handle and at the entry offset. From the loader it means that the file was refused."),
    (0x1009, "invalid_packet_format", "The queue met a packet of a type that it does not support. That points at whatever wrote the packet, not at the descriptor or the launch's sizes."),
    (0x1016, "exception", "A wave trapped or aborted, as a failed assertion or an enabled arithmetic exception makes it."),
    (0x29, "memory_aperture_violation", "The kernel used an address beyond the legal range. That is mostly a bad pointer, but wrong user SGPRs or too little stack can cause it."),
    (0x2a, "illegal_instruction", "The wave met bytes that are no instruction here. Look at the processor that the code was built for, and at the entry offset."),
    (0x2b, "memory_fault", "The kernel touched memory that is not mapped. That is mostly a bad pointer or index, but too little stack can cause it."),
];

const CALLS: [&str; 3] = [
    "hiplaunchkernel (",
    "hipmodulelaunchkernel (",
    "hipextmodulelaunchkernel (",
];

/// The launches of a log so far.
#[derive(Default)]
struct Launches {
    current: LoggedLaunch,
    /// Whether the current launch has had its dispatch packet, which is the last line about it.
    is_dispatched: bool,
    /// The last launch before it that is not the runtime's own.
    previous: Option<LoggedLaunch>,
    by_name: BTreeMap<String, LoggedLaunch>,
}

impl Launches {
    fn begin(&mut self) {
        let finished = core::mem::take(&mut self.current);
        self.is_dispatched = false;
        if finished.workgroup.is_none() || finished.is_internal() {
            return;
        }
        if let Some(name) = finished.kernel.clone().filter(|name| {
            self.by_name.len() < limits::LOGGED_KERNELS || self.by_name.contains_key(name)
        }) {
            self.by_name.insert(name, finished.clone());
        }
        self.previous = Some(finished);
    }

    fn take(&mut self, line: &Line) {
        let text = line.text;
        if let Some((call, arguments)) = CALLS
            .iter()
            .find_map(|call| Some((call, after(text, call)?)))
        {
            self.begin();
            return self.take_call(call, arguments);
        }
        let name = after(text, "kernel name:").or_else(|| after(text, "shadername :"));
        let sizes = |key| sides(scan::before(after(text, key)?, "]"));
        let workgroup = sizes("workgroup=[");
        if self.is_dispatched && workgroup.is_some()
            || name.is_some() && (self.is_dispatched || self.current.kernel.is_some())
        {
            self.begin();
        }
        let log = &mut self.current;
        if let Some(name) = name.map(|name| line.as_typed(skip(name, ""))) {
            log.kernel = Some(name.strip_suffix(".kd").unwrap_or(name).into());
        }
        log.grid = sizes("grid=[").or(log.grid);
        log.workgroup = workgroup.or(log.workgroup);
        log.scratch_bytes = value(text, "private_seg_size=").or(log.scratch_bytes);
        if let Some(bytes) = value(text, "group_seg_size=") {
            (log.lds_bytes, log.dynamic_lds_bytes, self.is_dispatched) = (Some(bytes), None, true);
        }
    }

    /// The arguments that HIP logs from level 3 on. All but the last of its calls count the grid in work-groups.
    fn take_call(&mut self, call: &str, arguments: &str) {
        let arguments = scan::pieces(arguments, ",{}");
        let number = |index: usize| u32::try_from(scan::number(arguments.get(index)?)?).ok();
        let three = |first: usize| Some([number(first)?, number(first + 1)?, number(first + 2)?]);
        let Some((grid, workgroup)) = three(1).zip(three(4)) else {
            return;
        };
        let in_items = |axis: usize| {
            grid[axis].saturating_mul(if call == CALLS[2] { 1 } else { workgroup[axis] })
        };
        self.current.grid = Some([0, 1, 2].map(in_items));
        self.current.workgroup = Some(workgroup);
        self.current.dynamic_lds_bytes = number(if call == CALLS[0] { 8 } else { 7 });
    }
}

pub fn read<'a>(all: &Lines<'a>) -> Option<RuntimeLog> {
    let signs = [
        "hsa_status_error",
        "aborting with error",
        "workgroup=[",
        "group_seg_size=",
        "launchkernel (",
    ];
    // An assembly file's comments are no log.
    let without_comment = |line: &Line<'a>| match all.is_source {
        true => Line {
            text: line.code,
            raw: line.as_typed(line.code),
            ..*line
        },
        false => *line,
    };
    let lines = || all.lines.iter().map(without_comment);
    if !lines().any(|line| has_any(line.text, &signs)) {
        return None;
    }
    let (mut launches, mut failure) = (Launches::default(), None);
    let mut is_culprit_named = false;
    for line in lines() {
        if failure.is_some() {
            // The runtime may name the kernel at fault after the error. A later launch is not the cause.
            is_culprit_named |= scan::has(line.text, "kernel name:");
            let is_next = has_any(line.text, &CALLS) || scan::has(line.text, "shadername :");
            if is_next && launches.current.workgroup.is_some() {
                break;
            }
        }
        launches.take(&line);
        if failure.is_some() && is_culprit_named && launches.is_dispatched {
            break;
        }
        failure = failure.or_else(|| error(line.text));
    }
    let has_own_launch = (launches.current.workgroup.is_some() || launches.is_dispatched)
        && !launches.current.is_internal();
    let primary = match launches.previous {
        Some(previous) if !has_own_launch && !is_culprit_named => previous,
        _ => launches.current,
    };
    launches
        .by_name
        .retain(|name, _| Some(name) != primary.kernel.as_ref());
    let log = RuntimeLog {
        primary,
        others: launches.by_name.into_values().collect(),
        error: failure,
    };
    (log != RuntimeLog::default()).then_some(log)
}

fn sides(text: &str) -> Option<[u32; 3]> {
    let sides = scan::pieces(text, ",");
    let side = |axis: usize| u32::try_from(scan::number(sides.get(axis)?)?).ok();
    Some([side(0)?, side(1)?, side(2)?])
}

fn value(text: &str, key: &str) -> Option<u32> {
    let digits = span(skip(after(text, key)?, ""), scan::in_word).0;
    scan::number(digits)?.try_into().ok()
}

fn error(text: &str) -> Option<RuntimeError> {
    if !has_any(text, &["hsa_status_error", "aborting with error"]) {
        return None;
    }
    let name = span(
        after(text, "hsa_status_error_").unwrap_or(""),
        scan::in_word,
    )
    .0;
    let code = value(text, "code:");
    let known = (ERRORS.iter()).find(|row| row.1 == name || name.is_empty() && Some(row.0) == code);
    let name = format!("hsa_status_error_{}", known.map_or(name, |row| row.1));
    Some(RuntimeError {
        code: code.or(known.map(|row| row.0)),
        name: name.trim_end_matches('_').to_ascii_uppercase(),
        explanation: (known.map_or(
            "This status is not known to point at the descriptor.",
            |row| row.2,
        ))
        .into(),
    })
}
