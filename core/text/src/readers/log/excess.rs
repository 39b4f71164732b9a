//! Errors that a stack, LDS or registers are past a limit.

use kdscope_assembler::scan::{self, after, before, has};
use kdscope_model::crash::Excess;
use kdscope_model::crash::Resource::{self, *};

use super::{Found, whole_number_after};
use crate::wrapping::Line;

pub const SIGNS: [&str; 2] = ["exceed", "out of resource:"];

/// What shows the error, and what stands before the size that was needed and before the limit.
#[rustfmt::skip]
const ERRORS: [(Resource, &str, &str, &str); 10] = [
    (Stack, "exceeds limit", "stack frame size (", "exceeds limit ("),
    (Lds, "exceeds limit", "local memory (", "exceeds limit ("),
    (Sgprs, "exceeds limit", "scalar registers (", "exceeds limit ("),
    (Stack, "limit exceeded", "stack size limit exceeded (", "limit of"),
    (Lds, "limit exceeded", "local memory limit exceeded (", "limit of"),
    (Sgprs, "scalar registers limit", "exceeded (", "limit of"),
    (TritonLds, "out of resource: shared memory", "required:", "hardware limit:"),
    (TritonWorkgroup, "out of resource: threads", "required:", "hardware limit:"),
    (Scratch, "exceeds max allowed", "scratch size (", "max allowed ("),
    (Scratch, "exceeds max allowed", "scratch size", "max allowed ("),
];

pub fn take(line: &Line, found: &mut Found) -> Option<()> {
    let text = line.text;
    // A limit that the user set with -Wframe-larger-than is none of the processor's.
    let is_open = found.crash.excess.is_none()
        && scan::has_any(text, &SIGNS)
        && !scan::has_any(text, &["warning:", "-wframe-larger-than"]);
    let mut errors = ERRORS.iter().filter(|_| is_open);
    let &(resource, _, needed, limit) = errors.find(|it| has(text, it.1) && has(text, it.2))?;
    found.crash.excess = Some(Excess {
        resource,
        needed: whole_number_after(text, needed),
        limit: whole_number_after(text, limit),
    });
    let name = after(text, ") in ").or(after(text, "for kernel :"))?;
    let name = before(name.strip_prefix("function ").unwrap_or(name), " [-w");
    found.blame(line.as_typed(name.trim().trim_matches(['\'', '"'])));
    Some(())
}
