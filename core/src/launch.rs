//! Where a launch's sizes come from: what the user types, or a runtime's log.

use crate::descriptor::{Descriptor, EditError, Launch, count_of, demangle};
use crate::text::RuntimeLog;

impl Launch {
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

impl RuntimeLog {
    /// Whether the logged launch may be of this kernel: the names agree, or one of the two has none.
    pub fn is_about(&self, descriptor: &Descriptor) -> bool {
        let name = &descriptor.facts.name;
        self.kernel.is_none() || name.is_empty() || self.names(name)
    }

    /// Whether the log gives this symbol's name, mangled or not.
    pub fn names(&self, symbol: &str) -> bool {
        self.kernel.as_ref().is_some_and(|logged| {
            // Demangling is slow, and only a demangled name has parameters.
            symbol == logged || (logged.contains('(') && demangle(symbol) == *logged)
        })
    }

    /// Makes the logged launch the one that a kernel is judged by, whatever its name.
    pub fn apply(&self, descriptor: &mut Descriptor) {
        descriptor.facts.launch = self.launch(descriptor);
    }
}
