//! How much of a C++ name it takes to tell it from its relatives.

use alloc::string::String;
use alloc::sync::Arc;

use hashbrown::HashSet;
use kdscope_library::Name;

use super::{SHORT, stem};

/// What is kept of a name after its stem.
#[derive(Clone, Copy, Debug)]
pub(super) struct Form {
    /// How many, from the first.
    parameters: usize,
    /// Whether namespaces and the types of literals are left out.
    is_bare: bool,
}

const ALL: usize = usize::MAX;

impl Form {
    /// The briefest that keeps different names apart, and what it makes of them.
    pub fn briefest(names: &[Arc<Name>]) -> (Self, HashSet<String>) {
        let count = HashSet::<&str>::from_iter(names.iter().map(|it| it.shown())).len();
        let is_long = names.iter().any(|it| it.shown().len() > SHORT);
        let bare = [0, 1, 2, ALL].map(|it| (it, true));
        let forms = bare.into_iter().filter(|_| is_long);
        let mut tried = forms
            .chain([(0, false), (ALL, false)])
            .map(|(parameters, is_bare)| {
                let form = Self {
                    parameters,
                    is_bare,
                };
                (form, HashSet::from_iter(names.iter().map(|it| form.of(it))))
            });
        let found = tried.find(|(_, texts)| texts.len() == count);
        found.expect("the last form keeps all of each name")
    }

    pub fn of(self, name: &Name) -> String {
        let whole = &name.shown()[stem(name).len()..];
        let start = without_parameters(name.shown()).len();
        let (arguments, parameters) = whole.split_at(start.saturating_sub(stem(name).len()));
        let kept = match (self.parameters, end_of(parameters, self.parameters)) {
            (0, _) => arguments.into(),
            (_, Some(end)) => [arguments, &parameters[..end], ", …)"].concat(),
            (_, None) => whole.into(),
        };
        if self.is_bare { bare(&kept) } else { kept }
    }
}

/// Up to the bracket that the last one closes.
pub(super) fn without_parameters(name: &str) -> &str {
    let mut depth = 0;
    let start = name.bytes().rposition(|byte| {
        depth += i32::from(byte == b')') - i32::from(byte == b'(');
        depth == 0
    });
    match start {
        Some(start @ 1..) if name.ends_with(')') => &name[..start],
        _ => name,
    }
}

/// Where the first `count` of a list in brackets end, if more follow.
fn end_of(list: &str, count: usize) -> Option<usize> {
    let mut depth = 0;
    let mut commas = list.bytes().enumerate().filter(|(_, byte)| {
        depth += i32::from(b"(<[{".contains(byte)) - i32::from(b")>]}".contains(byte));
        depth == 1 && *byte == b','
    });
    Some(commas.nth(count.checked_sub(1)?)?.0)
}

/// `a::b<(unsigned int)1, c<int> >` as `b<1, c<int>>`.
fn bare(text: &str) -> String {
    let text = text.replace("(anonymous namespace)::", "");
    let (mut kept, mut rest) = (String::new(), &*text);
    while let Some(letter) = rest.chars().next() {
        let is_word = |c: char| c.is_alphanumeric() || c == '_';
        let word = rest.find(|c| !is_word(c)).unwrap_or(rest.len());
        let literal = rest.strip_prefix('(').and_then(|it| it.split_once(')'));
        let literal = literal.filter(|(kind, value)| {
            !kind.contains('(') && value.starts_with(|c: char| c.is_ascii_digit() || c == '-')
        });
        if let Some((_, value)) = literal {
            rest = value;
        } else if let Some(inner) = rest[word..].strip_prefix("::").filter(|_| word > 0) {
            rest = inner;
        } else {
            let (own, after) = rest.split_at(word.max(letter.len_utf8()));
            kept += if rest.starts_with(" >") { "" } else { own };
            rest = after;
        }
    }
    kept
}
