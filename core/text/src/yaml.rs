//! YAML as people paste it: with lines left out, cut off at the end, or holding a test's patterns.
//!
//! A parser would refuse the whole of such a document. Here indentation alone gives the nesting, and the
//! parser reads one value at a time, so that a damaged line spoils only itself.

use alloc::string::String;
use alloc::vec::Vec;
use core::iter::Peekable;

use kdscope_assembler::scan;
use kdscope_model::limits;
use kdscope_model::metadata::yaml::Yaml;

use super::wrapping::Line;

/// The lines over which a value in braces or brackets may run.
const MOST_JOINED_LINES: usize = 64;

/// The list that begins on the first of these lines.
pub fn list<'a>(lines: &[Line<'a>]) -> Yaml<'a> {
    let is_content =
        |line: &&Line| !scan::starts_with_any(line.text, &["#", ";", "//", "...", "…", "@@"]);
    let rows = lines.iter().filter(is_content).map(YamlLine::new);
    Parser(rows.take(limits::YAML_VALUES).peekable()).value(0, 0)
}

/// The column of the dash, if the line opens an item of a list.
pub fn dash_column(line: &Line) -> Option<usize> {
    YamlLine::new(line).dash
}

/// A line, without the dash that opens an item of a list.
struct YamlLine<'a> {
    dash: Option<usize>,
    column: usize,
    text: &'a str,
}

impl<'a> YamlLine<'a> {
    fn new(line: &Line<'a>) -> Self {
        let indent = usize::from(line.indent);
        let (dash, text) = match scan::first_word(line.raw) {
            ("-", rest) => (Some(indent), rest),
            // In the first column the dash was taken for a diff's mark.
            _ if line.side == b'-' && indent == 2 => (Some(0), line.raw),
            _ => (None, line.raw),
        };
        Self {
            dash,
            column: indent + line.raw.len() - text.len(),
            text,
        }
    }

    fn start(&self) -> usize {
        self.dash.unwrap_or(self.column)
    }

    fn key_and_value(&self) -> Option<(&'a str, &'a str)> {
        let (key, value) = self.text.split_once(':')?;
        let is_key = key.starts_with('.') || value.chars().next().is_none_or(char::is_whitespace);
        (is_key && !key.starts_with(['{', '['])).then(|| (key.trim_end(), value.trim_start()))
    }
}

struct Parser<I: Iterator>(Peekable<I>);

impl<'a, I: Iterator<Item = YamlLine<'a>>> Parser<I> {
    /// Takes the rows that start at column `least` or further in.
    fn value(&mut self, least: usize, depth: usize) -> Yaml<'a> {
        match self.0.peek().filter(|row| row.start() >= least) {
            Some(_) if depth > limits::YAML_DEPTH => {
                while self.0.next_if(|row| row.start() >= least).is_some() {}
                Yaml::NOTHING
            }
            Some(&YamlLine {
                dash: Some(dash), ..
            }) => self.list(dash, depth),
            Some(row) if row.key_and_value().is_some() => self.map(least, depth),
            Some(&YamlLine { text, .. }) => {
                self.0.next();
                self.inline(text)
            }
            None => Yaml::NOTHING,
        }
    }

    fn list(&mut self, column: usize, depth: usize) -> Yaml<'a> {
        let mut items = Vec::new();
        while let Some(row) = self.0.peek_mut() {
            match row.dash {
                Some(dash) if dash >= column => {
                    row.dash = None;
                    self.0.next_if(|row| row.text.is_empty());
                    items.push(self.value(dash + 1, depth + 1));
                }
                None if row.column > column => _ = self.0.next(),
                _ => break,
            }
        }
        Yaml::List(items)
    }

    fn map(&mut self, least: usize, depth: usize) -> Yaml<'a> {
        let mut children = Vec::new();
        while let Some(row) = self.0.next_if(|row| row.start() >= least) {
            let Some((key, value)) = row.key_and_value().filter(|_| row.dash.is_none()) else {
                continue;
            };
            children.push(self.key(key));
            children.push(if without_comment(value).is_empty() {
                // A list may stand in its key's own column.
                let is_flush = self
                    .0
                    .peek()
                    .is_some_and(|next| next.dash == Some(row.column));
                self.value(row.column + usize::from(!is_flush), depth + 1)
            } else {
                self.inline(value)
            });
        }
        Yaml::Map(children)
    }

    fn key(&mut self, key: &'a str) -> Yaml<'a> {
        if key.starts_with('.') && key.contains(|c: char| c.is_ascii_uppercase()) {
            Yaml::Plain(key.to_ascii_lowercase().into())
        } else {
            self.inline(key)
        }
    }

    /// A value that begins within a line.
    fn inline(&mut self, text: &'a str) -> Yaml<'a> {
        if !text.starts_with(['{', '[', '\'', '"', '!']) {
            return Yaml::Plain(without_comment(text).into());
        }
        let is_open =
            |text: &str| text.matches(['{', '[']).count() > text.matches(['}', ']']).count();
        if !text.starts_with(['{', '[']) || !is_open(text) {
            let parsed = Yaml::parse(text).or_else(|| Yaml::parse(without_comment(text)));
            return parsed.unwrap_or(Yaml::NOTHING);
        }
        let mut joined = String::from(without_comment(text));
        for _ in 0..MOST_JOINED_LINES {
            let Some(row) = self.0.next_if(|row| row.dash.is_none() && is_open(&joined)) else {
                break;
            };
            joined.push(' ');
            joined.push_str(without_comment(row.text));
        }
        Yaml::parse(&joined).map_or(Yaml::NOTHING, Yaml::into_owned)
    }
}

/// Within an assembly file, the assembler's comments count beside YAML's own.
fn without_comment(text: &str) -> &str {
    let is_comment = |&(at, mark): &(usize, &str)| {
        let starts_word = text[..at]
            .chars()
            .next_back()
            .is_none_or(char::is_whitespace);
        starts_word && (mark != "/" || text[at..].starts_with("//"))
    };
    let comment = text.match_indices(['#', ';', '/']).find(is_comment);
    comment.map_or(text, |(at, _)| text[..at].trim_end())
}
