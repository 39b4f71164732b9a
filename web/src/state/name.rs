//! A kernel's name as it is shown and searched.

use std::borrow::Cow;
use std::cell::OnceCell;

use kdscope_core::descriptor::{demangle, printable};

pub struct Name {
    pub symbol: String,
    /// The symbol and, once it is indexed, its demangled form, in lower case.
    pub searchable: String,
    shown: OnceCell<String>,
}

impl Name {
    pub fn new(symbol: String) -> Self {
        Self {
            searchable: symbol.to_ascii_lowercase(),
            symbol,
            shown: OnceCell::new(),
        }
    }

    pub fn index(&mut self) {
        if let Cow::Owned(demangled) = demangle(&self.symbol) {
            self.searchable = format!("{}\n{}", demangled.to_ascii_lowercase(), self.searchable);
        }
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
