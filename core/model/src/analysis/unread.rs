//! Code that should have been read and was not.

use alloc::string::String;

use kdscope_isa::GapKind;

use super::kernel::Kernel;
use crate::descriptor::{Descriptor, gaps};

/// Why code that the input holds was not checked, where that is not normal.
///
/// Compilers index registers and call through pointers, which only makes counts lower bounds.
pub fn unread_code(descriptor: &Descriptor) -> Option<String> {
    use GapKind::{IndirectCall, IndirectJump, SgprIndexing, VgprIndexing};
    let kernel = Kernel::new(descriptor);
    let Some(code) = kernel.code else {
        let is_lacking = descriptor.facts.has_code && descriptor.facts.code.is_none();
        return (is_lacking && kernel.knows_processor() && !kernel.is_shader())
            .then(|| "its entry leads to no code".into());
    };
    let is_normal = |kind| {
        matches!(
            kind,
            VgprIndexing | SgprIndexing | IndirectCall | IndirectJump
        )
    };
    let mut causes = code.gaps.iter().zip(gaps(code));
    causes.find_map(|(gap, (cause, _))| (!is_normal(gap.kind)).then_some(cause))
}
