//! A kernel's name in each of its forms.

use alloc::rc::Rc;
use alloc::string::String;
use core::cell::OnceCell;

use hashbrown::HashMap;

use super::{Row, Summary};
use crate::descriptor::{Descriptor, demangle, printable};

const ANONYMOUS: &str = "(anonymous namespace)";

/// A kernel's name. Demangling is slow, so it is done once, and only when it is needed.
///
/// A library has each name once for every target. Rows that share one `Rc<Name>` share all work on it.
#[derive(Debug)]
pub struct Name {
    symbol: String,
    demangled: OnceCell<String>,
    shown: OnceCell<String>,
    searchable: OnceCell<String>,
}

impl PartialEq for Name {
    fn eq(&self, other: &Self) -> bool {
        self.symbol == other.symbol
    }
}

impl Eq for Name {}

impl Name {
    /// `symbol` is without `.kd`.
    pub fn new(symbol: String) -> Self {
        Self {
            symbol,
            demangled: OnceCell::new(),
            shown: OnceCell::new(),
            searchable: OnceCell::new(),
        }
    }

    /// As in the file.
    pub fn symbol(&self) -> &str {
        &self.symbol
    }

    /// As its source spells it.
    pub fn demangled(&self) -> &str {
        self.demangled.get_or_init(|| demangle(&self.symbol).into())
    }

    /// Printable and never empty. Every kernel returns void, and saying so only pushes the name out of sight.
    pub fn shown(&self) -> &str {
        self.shown.get_or_init(
            || match printable(self.demangled()).trim_start_matches("void ") {
                "" => "(unnamed)".into(),
                name => name.into(),
            },
        )
    }

    /// The start of [`Self::shown`] that all instances of a template, and all overloads, have.
    pub fn template(&self) -> &str {
        let shown = self.shown();
        let mut starts = shown.match_indices(['<', '(']).map(|(at, _)| at);
        let end = starts.find(|&at| at > 0 && !shown[at..].starts_with(ANONYMOUS));
        &shown[..end.unwrap_or(shown.len())]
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
            both
        })
    }
}

/// Hands out one [`Name`] for each distinct symbol.
#[derive(Debug, Default)]
pub struct Names(HashMap<String, Rc<Name>>);

impl Names {
    /// The name of this symbol.
    pub fn get(&mut self, symbol: &str) -> Rc<Name> {
        let name = self.0.entry_ref(symbol);
        name.or_insert_with(|| Rc::new(Name::new(symbol.into())))
            .clone()
    }

    /// The row of a descriptor from this file.
    pub fn row(&mut self, file: Rc<str>, descriptor: &Descriptor, summary: Summary) -> Row {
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

    pub fn get<K: ?Sized>(&mut self, key: &Rc<K>, answer: impl FnOnce() -> T) -> T {
        *self.0.entry(Rc::as_ptr(key).cast()).or_insert_with(answer)
    }
}
