//! What ROCm's runtime prints when a launch fails.

use alloc::format;
use alloc::string::String;

use super::scan::{self, after, has_any, skip, span};
use super::wrapping::Line;
use crate::descriptor::{Descriptor, Launch};

/// A launch as a runtime reported it. Of several, this is the one nearest the first error.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct RuntimeLog {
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
    /// Why the queue aborted.
    pub error: Option<RuntimeError>,
}

/// An HSA status code.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct RuntimeError {
    /// Its number, if the log or our table gives it.
    pub code: Option<u32>,
    /// Such as `HSA_STATUS_ERROR_INVALID_ISA`.
    pub name: String,
    /// What it usually means.
    pub explanation: String,
}

impl RuntimeLog {
    /// The logged sizes as a launch of this kernel. LDS beyond its fixed size is dynamic.
    pub fn launch(&self, descriptor: &Descriptor) -> Launch {
        let fixed = crate::analysis::resources(descriptor)
            .lds_bytes
            .unwrap_or(0);
        Launch {
            workgroup_size: (self.workgroup).map(|[x, y, z]| x.saturating_mul(y).saturating_mul(z)),
            dynamic_lds: self.lds_bytes.unwrap_or(0).saturating_sub(fixed),
            adds_no_lds: self.lds_bytes.is_some_and(|bytes| bytes <= fixed),
        }
    }
}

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

/// `text` is the whole paste, to rule out a log quickly.
pub(super) fn read(lines: &[Line], text: &str) -> Option<RuntimeLog> {
    if !has_any(
        text,
        &[
            "hsa_status_error",
            "aborting with error",
            "workgroup=[",
            "group_seg_size=",
        ],
    ) {
        return None;
    }
    let mut log = RuntimeLog::default();
    for line in lines {
        let text = line.text;
        if let Some(name) = after(text, "kernel name:").or_else(|| after(text, "shadername :")) {
            let name = line.as_typed(skip(name, ""));
            log.kernel = Some(name.strip_suffix(".kd").unwrap_or(name).into());
        }
        let sizes = |key| {
            let sizes = scan::pieces(scan::before(after(text, key)?, "]"), ",");
            let size = |axis: usize| u32::try_from(scan::number(sizes.get(axis)?)?).ok();
            Some([size(0)?, size(1)?, size(2)?])
        };
        log.grid = sizes("grid=[").or(log.grid);
        log.workgroup = sizes("workgroup=[").or(log.workgroup);
        log.scratch_bytes = value(text, "private_seg_size=").or(log.scratch_bytes);
        log.lds_bytes = value(text, "group_seg_size=").or(log.lds_bytes);
        if log.error.is_none() {
            log.error = error(text);
        } else if log.workgroup.is_some() && value(text, "group_seg_size=").is_some() {
            break;
        }
    }
    (log != RuntimeLog::default()).then_some(log)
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
