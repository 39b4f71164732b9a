//! A kernel's name in each of its forms.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::sync::Arc;

use hashbrown::HashMap;
use kdscope_model::descriptor::{Descriptor, NameMatch, SoughtName, demangle, printable};
use once_cell::race::OnceBox;

use super::{Row, Summary};

const ANONYMOUS: &str = "(anonymous namespace)";

/// A kernel's name. Demangling is slow, so it is done once, and only when it is needed.
///
/// A library has each name once for every target. Rows that share one `Arc<Name>` share all work on it.
#[derive(Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Name {
    symbol: String,
    #[cfg_attr(feature = "serde", serde(skip))]
    demangled: OnceBox<String>,
    #[cfg_attr(feature = "serde", serde(skip))]
    shown: OnceBox<String>,
    #[cfg_attr(feature = "serde", serde(skip))]
    searchable: OnceBox<String>,
}

impl PartialEq for Name {
    fn eq(&self, other: &Self) -> bool {
        core::ptr::eq(self, other) || self.symbol == other.symbol
    }
}

impl Eq for Name {}

impl Name {
    /// `symbol` is without `.kd`.
    pub fn new(symbol: String) -> Self {
        Self {
            symbol,
            demangled: OnceBox::new(),
            shown: OnceBox::new(),
            searchable: OnceBox::new(),
        }
    }

    /// As in the file.
    pub fn symbol(&self) -> &str {
        &self.symbol
    }

    /// As its source spells it.
    pub fn demangled(&self) -> &str {
        self.demangled
            .get_or_init(|| Box::new(demangle(&self.symbol).into()))
    }

    /// Printable and never empty. Every kernel returns void, and saying so only pushes the name out of sight.
    pub fn shown(&self) -> &str {
        self.shown.get_or_init(|| {
            Box::new(
                match printable(self.demangled()).trim_start_matches("void ") {
                    "" => "(unnamed)".into(),
                    name => name.into(),
                },
            )
        })
    }

    /// The start of [`Self::shown`] that all instances of a template, and all overloads, have.
    pub fn template(&self) -> &str {
        let shown = self.shown();
        let mut starts = shown.match_indices(['<', '(']).map(|(at, _)| at);
        let end = starts.find(|&at| at > 0 && !shown[at..].starts_with(ANONYMOUS));
        &shown[..end.unwrap_or(shown.len())]
    }

    /// How well it matches a name in any spelling.
    pub fn rate(&self, sought: &SoughtName) -> NameMatch {
        sought.rate(&self.symbol, || self.demangled().into())
    }

    /// The symbol without the hash of its compilation unit, which `-fgpu-rdc` and LTO give a local kernel.
    pub(super) fn without_unit_hash(&self) -> &str {
        const MARKS: [&str; 5] = [".intern.", "__intern__", ".anon.", ".llvm.", ".__uniq."];
        let starts = MARKS.iter().filter_map(|mark| self.symbol.find(mark));
        &self.symbol[..starts.min().unwrap_or(self.symbol.len())]
    }

    /// [`Self::shown`] up to its parameters, if it has any.
    pub(super) fn without_parameters(&self) -> Option<&str> {
        let (shown, mut depth) = (self.shown(), 0);
        for (at, bracket) in shown.rmatch_indices(['(', ')']) {
            depth += if bracket == ")" { 1 } else { -1 };
            if depth == 0 {
                return Some(&shown[..at]);
            }
        }
        None
    }

    /// Does the slow work ahead, so that a later filter or sort by name does not have to.
    pub fn prepare(&self) {
        self.searchable();
        self.shown();
    }

    /// Both forms in lower case.
    pub(super) fn searchable(&self) -> &str {
        self.searchable.get_or_init(|| {
            let mut both = [self.demangled(), &self.symbol].join("\n");
            both.make_ascii_lowercase();
            Box::new(both)
        })
    }
}

/// Hands out one [`Name`] for each distinct symbol.
#[derive(Debug, Default)]
pub struct Names(HashMap<String, Arc<Name>>);

impl Names {
    /// The name of this symbol.
    pub fn get(&mut self, symbol: &str) -> Arc<Name> {
        let name = self.0.entry_ref(symbol);
        name.or_insert_with(|| Arc::new(Name::new(symbol.into())))
            .clone()
    }

    /// The row of a descriptor from this file.
    pub fn row(&mut self, file: Arc<str>, descriptor: &Descriptor, summary: Summary) -> Row {
        let name = self.get(&descriptor.facts.name);
        Row::new(file, name, descriptor.into(), summary)
    }
}

/// Remembers an answer for each shared value, by its address.
pub(super) struct ByAddress<T>(HashMap<*const (), T>);

impl<T: Copy> ByAddress<T> {
    pub fn new() -> Self {
        Self(HashMap::new())
    }

    pub fn get<K: ?Sized>(&mut self, key: &Arc<K>, answer: impl FnOnce() -> T) -> T {
        *self.0.entry(Arc::as_ptr(key).cast()).or_insert_with(answer)
    }
}
