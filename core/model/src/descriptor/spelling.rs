//! Finding a kernel by its name, whichever demangler spelt that.
//!
//! LLVM's, GNU's and ours differ in spaces, in how they write a literal, and in their words for lambdas, vectors and some types.

use alloc::borrow::Cow;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Range;

use once_cell::race::OnceBox;

/// How well a kernel's name matches one that is sought. Only the best matches count.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum NameMatch {
    #[default]
    None,
    /// It has the sought one within it.
    Part,
    /// The sought one is its start, and breaks off inside brackets or a symbol.
    Start,
    /// They agree up to the parameters.
    Function,
    Exact,
}

/// A name from a log, an option or a filter: a symbol, or all or part of a demangled name.
#[derive(Clone, Debug)]
pub struct SoughtName {
    text: String,
    /// Its [`neutral_spelling`], which most comparisons can do without.
    neutral: OnceBox<String>,
}

/// Words that stand for one type.
const SYNONYMS: [(&str, &str); 8] = [
    ("half", "_Float16"),
    ("std::bfloat16_t", "__bf16"),
    ("decltype(nullptr)", "std::nullptr_t"),
    ("__vector", "vector"),
    ("true", "1"),
    ("false", "0"),
    ("__restrict", "restrict"),
    ("_Complex", "complex"),
];

fn in_word(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | '$')
}

/// Words, and single characters of any other kind but white space.
fn tokens(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text;
    core::iter::from_fn(move || {
        rest = rest.trim_start();
        let word = rest.find(|c| !in_word(c)).unwrap_or(rest.len());
        let token;
        (token, rest) = rest.split_at(word.max(rest.chars().next()?.len_utf8()));
        Some(token)
    })
}

/// Where the group starts that the last bracket of `text` closes.
fn opening(text: &str, [open, close]: [u8; 2]) -> Option<usize> {
    let mut depth = 0;
    text.bytes().rposition(|byte| {
        depth += i32::from(byte == close) - i32::from(byte == open);
        depth == 0
    })
}

/// A name without what demanglers disagree on. It is only for comparing with another.
pub fn neutral_spelling(name: &str) -> String {
    let mut neutral = String::with_capacity(name.len());
    let (mut tokens, mut last) = (tokens(name), "");
    // LLVM numbers lambdas before their parameters, as none, 0, 1. The others do so behind them, from 1.
    let (mut depth, mut lambdas) = (0, Vec::new());
    while let Some(token) = tokens.next() {
        let is_number = token.starts_with(|c: char| c.is_ascii_digit());
        // Some write a literal's type in front of it, and some as a suffix.
        if (is_number || token == "-") && last == ")" {
            neutral.truncate(opening(&neutral, *b"()").unwrap_or(neutral.len()));
        }
        match token {
            "{" | "}" | "'" => {}
            // Our demangler gives every unnamed type the number 1.
            "#" => match tokens.next() {
                Some(number) if last == ")" && number != "1" => neutral.extend(["#", number]),
                _ => {}
            },
            "nullptr" if last != "(" => neutral.push('0'),
            // Some number the parameters of a generic lambda.
            ":" if last == "auto" => _ = tokens.next(),
            _ if let Some(number) = token.strip_prefix("lambda").filter(|_| last == "'") => {
                neutral += "lambda";
                lambdas.extend(number.parse::<u16>().map(|it| (depth, u32::from(it) + 2)));
            }
            "(" => {
                depth += 1;
                neutral.push('(');
            }
            ")" => {
                depth -= 1;
                // Some put brackets around each number in an expression.
                let before = neutral.trim_end_matches(|c: char| c.is_ascii_digit());
                if let Some(lead) = before.strip_suffix('(')
                    && before.len() < neutral.len()
                    && !lead.ends_with(char::is_alphabetic)
                {
                    neutral.remove(lead.len());
                    continue;
                }
                neutral.push(')');
                if let Some((_, number)) = lambdas.pop_if(|it| it.0 == depth) {
                    neutral += &format!("#{number}");
                }
            }
            _ if last == "'" && token.starts_with("unnamed") => neutral += "unnamedtype",
            "[" => neutral.push('('),
            "]" => neutral.push(')'),
            _ if is_number => neutral += token.trim_end_matches(['u', 'l', 'U', 'L']),
            _ => {
                neutral += SYNONYMS
                    .iter()
                    .find(|it| it.0 == token)
                    .map_or(token, |it| it.1)
            }
        }
        last = token;
    }
    let phrases = SYNONYMS.iter().filter(|it| !it.0.chars().all(in_word));
    phrases.fold(neutral, |neutral, (from, to)| {
        match neutral.contains(from) {
            true => neutral.replace(from, to),
            false => neutral,
        }
    })
}

/// As GNU writes a lambda or a local type: without the return type of the function that it lies in.
fn without_inner_return_types(name: &str) -> String {
    let mut kept = String::with_capacity(name.len());
    // For each open bracket, the part of its current argument up to the last space.
    let mut leads = Vec::<Range<usize>>::new();
    for (at, c) in name.char_indices() {
        // Only a template has its return type in its name.
        if let Some(lead) = leads.last_mut().filter(|_| c == '(' && kept.ends_with('>')) {
            kept.drain(lead.clone());
            lead.end = lead.start;
        }
        kept.push(c);
        match (c, leads.last_mut()) {
            ('<' | '(' | '{', _) => leads.push(kept.len()..kept.len()),
            ('>' | ')' | '}', _) => _ = leads.pop(),
            (',', Some(lead)) => *lead = kept.len()..kept.len(),
            (' ', Some(lead)) if !name[at..].starts_with(" const::") => lead.end = kept.len(),
            _ => {}
        }
    }
    kept
}

/// A demangled name without its return type and its parameters.
fn function_of(name: &str) -> &str {
    let name = match opening(name, *b"()") {
        Some(start @ 1..) if name.ends_with(')') => &name[..start],
        _ => name,
    };
    let mut depth = 0;
    let before = name.bytes().rposition(|byte| {
        depth += i32::from(b">)}]".contains(&byte)) - i32::from(b"<({[".contains(&byte));
        depth == 0 && byte == b' '
    });
    &name[before.map_or(0, |at| at + 1)..]
}

/// Without the `.kd` of its descriptor, which demanglers set apart in two ways.
fn without_kd(name: &str) -> &str {
    let endings = [".kd", " (.kd)", " [clone .kd]"];
    let mut stems = endings.iter().filter_map(|it| name.strip_suffix(it));
    stems.next().unwrap_or(name)
}

impl SoughtName {
    pub fn new(text: &str) -> Self {
        Self {
            text: without_kd(text.trim()).into(),
            neutral: OnceBox::new(),
        }
    }

    fn neutral(&self) -> &str {
        self.neutral
            .get_or_init(|| neutral_spelling(&self.text).into())
    }

    /// Whether a symbol can match at all. Mangling keeps the letters of each identifier, and this spares demangling nearly all.
    fn may_match(&self, symbol: &str) -> bool {
        let is_whole = self.text.starts_with("void ") && self.text.ends_with(')');
        let function = function_of(&self.text);
        let words = function.split('<').take(1).flat_map(tokens);
        let own = words.filter(|it| it.starts_with(in_word)).last();
        !is_whole || own.is_none_or(|it| symbol.contains(it))
    }

    /// How well a symbol matches. `demangled` is asked only if the symbol itself does not settle it.
    pub fn rate<'a>(&self, symbol: &str, demangled: impl FnOnce() -> Cow<'a, str>) -> NameMatch {
        if symbol == self.text {
            return NameMatch::Exact;
        } else if !self.may_match(symbol) {
            return NameMatch::None;
        }
        let name = demangled();
        let is_part = symbol.contains(&self.text) || name.contains(&self.text);
        let otherwise = if is_part {
            NameMatch::Part
        } else {
            NameMatch::None
        };
        if *name == self.text {
            return NameMatch::Exact;
        } else if self.text.starts_with("_Z") && symbol.starts_with(&self.text) {
            return NameMatch::Start;
        } else if function_of(&name) == self.text {
            return NameMatch::Function;
        } else if !self.text.contains(['<', '(', ',']) {
            return otherwise;
        }
        let rating = self.rate_neutrally(&name).max(otherwise);
        let has_local_type = name.contains(")::") || name.contains(") const::");
        match has_local_type && rating < NameMatch::Exact {
            true => rating.max(self.rate_neutrally(&without_inner_return_types(&name))),
            false => rating,
        }
    }

    fn rate_neutrally(&self, name: &str) -> NameMatch {
        let neutral = neutral_spelling(name);
        let functions = [name, &self.text].map(|it| neutral_spelling(function_of(it)));
        let brackets = |set: [char; 2]| self.text.matches(set).count();
        let is_cut = brackets(['<', '(']) > brackets(['>', ')']);
        if neutral == self.neutral() {
            NameMatch::Exact
        } else if !is_cut && functions[0] == functions[1] {
            NameMatch::Function
        } else if is_cut && neutral.starts_with(self.without_last_word()) {
            NameMatch::Start
        } else if neutral.contains(self.neutral()) {
            NameMatch::Part
        } else {
            NameMatch::None
        }
    }

    /// The last word of a name that was cut short may be a part of one, or a `...`.
    fn without_last_word(&self) -> &str {
        self.neutral()
            .trim_end_matches(|c| in_word(c) || matches!(c, '.' | '…'))
    }
}
