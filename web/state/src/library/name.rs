use std::cell::OnceCell;

use kdscope_core::descriptor::{demangle, printable};

/// A kernel's name as it is shown and searched. Demangling is slow, so it is done once, and late.
#[derive(Debug)]
pub struct Name {
    pub symbol: String,
    lower_case: String,
    indexed: OnceCell<String>,
    shown: OnceCell<String>,
}

impl Name {
    pub(super) fn new(symbol: String) -> Self {
        Self {
            lower_case: symbol.to_ascii_lowercase(),
            symbol,
            indexed: OnceCell::new(),
            shown: OnceCell::new(),
        }
    }

    /// Lets the filter find the demangled name too.
    pub fn index(&self) {
        self.indexed.get_or_init(|| {
            let demangled = demangle(&self.symbol).to_ascii_lowercase();
            format!("{demangled}\n{}", self.lower_case)
        });
    }

    pub(super) fn searchable(&self) -> &str {
        self.indexed.get().unwrap_or(&self.lower_case)
    }

    /// Whether this is the symbol or, once indexed, the demangled name, in lower case.
    pub(crate) fn is_spelled(&self, lower_case: &str) -> bool {
        self.searchable().lines().any(|it| it == lower_case)
    }

    pub fn shown(&self) -> &str {
        self.shown.get_or_init(|| shown_name(&self.symbol))
    }
}

/// Every kernel returns void, and saying so only pushes the name out of sight.
pub fn shown_name(symbol: &str) -> String {
    match printable(&demangle(symbol)).trim_start_matches("void ") {
        "" => "(unnamed)".into(),
        name => name.into(),
    }
}
