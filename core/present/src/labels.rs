//! Long names, shortened to where they differ.

use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::cell::OnceCell;

use hashbrown::{HashMap, HashSet};
use kdscope_library::{Line, Name};

/// Names up to this length fit a table as they are.
const SHORT: usize = 56;
/// A shorter stretch is not worth an ellipsis.
const WORTH_HIDING: usize = 12;

/// A name as a table shows it. [`Name::shown`] has all of it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Label {
    /// What it shares with its relatives, to be drawn faintly; empty if it has none.
    pub stem: String,
    /// What sets it apart. `…` stands for a stretch that they all have.
    pub rest: String,
}

/// Shortens each name by what it shares with its relatives: the instances of one template, or
/// generated names that start with the same word.
#[derive(Debug, Default)]
pub struct Labels(HashMap<String, Family>);

#[derive(Debug, Default)]
struct Family {
    names: Vec<Arc<Name>>,
    /// Worked out when the first of them is on screen.
    shared: OnceCell<Shared>,
}

#[derive(Debug)]
struct Shared {
    /// Whether some are overloads, which only their parameters tell apart.
    needs_parameters: bool,
    has_several: bool,
    /// For each piece from the start, whether all have the same there.
    from_start: Vec<bool>,
    /// How many pieces at the end all have.
    at_end: usize,
}

impl Labels {
    /// Finds the relatives among these lines.
    pub fn new(lines: &[impl Line]) -> Self {
        Self::among(lines.iter().map(|line| &line.row().name))
    }

    pub(super) fn among<'a>(names: impl Iterator<Item = &'a Arc<Name>>) -> Self {
        let (mut families, mut seen) = (HashMap::<String, Family>::new(), HashSet::new());
        for name in names {
            if seen.insert(Arc::as_ptr(name)) {
                let family = families.entry_ref(stem(name)).or_default();
                family.names.push(name.clone());
            }
        }
        Self(families)
    }

    /// The label of a name.
    pub fn of(&self, name: &Name) -> Label {
        let family = self.0.get(stem(name));
        let shared = family.map(|it| it.shared.get_or_init(|| Shared::among(&it.names)));
        let Some(shared) = shared.filter(|shared| shared.has_several) else {
            let (stem, rest) = (String::new(), without_parameters(name.shown()).into());
            return Label { stem, rest };
        };
        let text = after_stem(name, shared.needs_parameters);
        Label {
            stem: stem(name).into(),
            rest: match stem(name).len() + text.len() <= SHORT {
                true => text.into(),
                false => shared.shorten(text),
            },
        }
    }
}

fn stem(name: &Name) -> &str {
    match name.template() {
        plain if plain == name.shown() && plain.len() > SHORT => {
            pieces(plain).next().unwrap_or(plain)
        }
        template => template,
    }
}

fn after_stem(name: &Name, with_parameters: bool) -> &str {
    let rest = &name.shown()[stem(name).len()..];
    match with_parameters {
        true => rest,
        false => {
            &rest[..without_parameters(name.shown())
                .len()
                .saturating_sub(stem(name).len())]
        }
    }
}

/// Up to the bracket that the last one closes.
fn without_parameters(name: &str) -> &str {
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

fn pieces(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    let is_generated = !text.contains(['<', '(']);
    text.split_inclusive(move |c| matches!(c, '<' | '(' | ' ' | ':') || (is_generated && c == '_'))
}

impl Shared {
    fn among(names: &[Arc<Name>]) -> Self {
        let distinct = |with_parameters| -> HashSet<&str> {
            let texts = names.iter().map(|name| after_stem(name, with_parameters));
            texts.collect()
        };
        let (whole, short) = (distinct(true), distinct(false));
        let needs_parameters = short.len() < whole.len();
        let texts = if needs_parameters { whole } else { short };
        let first = Vec::from_iter(pieces(after_stem(&names[0], needs_parameters)));
        let (mut from_start, mut at_end) = (alloc::vec![true; first.len()], first.len());
        for text in &texts {
            let mut own = pieces(text);
            for (is_shared, &piece) in from_start.iter_mut().zip(&first) {
                *is_shared &= own.next() == Some(piece);
            }
            let backwards = pieces(text).rev().zip(first.iter().rev());
            at_end = at_end.min(backwards.take_while(|(a, b)| a == *b).count());
        }
        Self {
            needs_parameters,
            has_several: texts.len() > 1,
            from_start,
            at_end,
        }
    }

    fn shorten(&self, text: &str) -> String {
        let mut marked = Vec::from_iter(pieces(text).map(|piece| (piece, false)));
        let start = self.from_start.iter().take_while(|&&it| it).count();
        // Where one name is another with more in the middle, the start and the end must not both claim that.
        let end = marked.len().saturating_sub(self.at_end).max(start + 1);
        for (place, (piece, is_shared)) in marked.iter_mut().enumerate() {
            *is_shared = (place >= end || self.from_start.get(place) == Some(&true))
                && !(place == 0 && piece.len() == 1);
        }
        let mut label = String::new();
        for run in marked.chunk_by(|a, b| a.1 == b.1) {
            let text: String = run.iter().map(|&(piece, _)| piece).collect();
            match run[0].1 && text.len() > WORTH_HIDING {
                true => label.extend(
                    ['…']
                        .into_iter()
                        .chain(text.chars().last().filter(|c| " _<>)".contains(*c))),
                ),
                false => label += &text,
            }
        }
        label
    }
}
