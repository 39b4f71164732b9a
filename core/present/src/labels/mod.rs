//! Long names, shortened to where they differ.

mod form;

use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::cell::OnceCell;

use hashbrown::{HashMap, HashSet};
use kdscope_library::{Line, Name, Row};

use self::form::{Form, without_parameters};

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
    form: Form,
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
        let text = shared.form.of(name);
        Label {
            stem: stem(name).into(),
            rest: match stem(name).len() + text.len() <= SHORT {
                true => text,
                false => shared.shorten(&text),
            },
        }
    }
}

/// A row's path, without a file's name that only repeats the kernel's. Its folder then tells more.
pub fn path_label(row: &Row) -> String {
    let named_for_kernel = row.file.rsplit_once('/').filter(|(_, file)| {
        let stem = file.rsplit_once('.').map_or(*file, |(stem, _)| stem);
        !stem.is_empty() && row.name.shown().ends_with(stem)
    });
    named_for_kernel.map_or_else(|| (*row.file).into(), |(folder, _)| format!("{folder}/"))
}

fn stem(name: &Name) -> &str {
    match name.template() {
        plain if plain == name.shown() && plain.len() > SHORT => {
            pieces(plain).next().unwrap_or(plain)
        }
        template => template,
    }
}

fn pieces(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    let is_generated = !text.contains(['<', '(']);
    text.split_inclusive(move |c| matches!(c, '<' | '(' | ' ' | ':') || (is_generated && c == '_'))
}

impl Shared {
    fn among(names: &[Arc<Name>]) -> Self {
        let (form, texts) = Form::briefest(names);
        let first = form.of(&names[0]);
        let first = Vec::from_iter(pieces(&first));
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
            form,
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
