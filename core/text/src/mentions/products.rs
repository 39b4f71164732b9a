//! Processors as people name them, in prose: MI300X, RX 7900 XTX, Navi 31, gfx11.

use alloc::collections::BTreeSet;
use alloc::string::String;
use alloc::vec::Vec;

use kdscope_assembler::scan::{self, skip, span};
use kdscope_model::target::{Processor, Target};

use super::features;
use super::mention::{Mention, Strength};
use crate::wrapping::Line;

/// `Radeon Pro VII`, `RX 7900 XTX`.
const MOST_WORDS: usize = 3;
const LONGEST_WORD: usize = 16;
/// A line with more names is a list of hardware.
const MOST_IN_A_LINE: usize = 16;

pub struct ProductNames(BTreeSet<String>);

impl ProductNames {
    pub fn new() -> Self {
        Self(Processor::name_openings())
    }

    /// The names in `text`, a part of the line. A mention's index is where in it.
    pub fn mentions<'a>(&self, line: &Line<'a>, text: &'a str) -> Vec<Mention<'a>> {
        let mut mentions = Vec::new();
        let mut rest = text;
        while !rest.is_empty() && mentions.len() < MOST_IN_A_LINE {
            rest = span(rest, |c| !scan::in_word(c)).1;
            let at = text.len() - rest.len();
            let Some((name, processors)) = self.longest_name(&text[..at], rest) else {
                rest = span(rest, scan::in_word).1;
                continue;
            };
            rest = &rest[name.len()..];
            let strength = match processors.len() {
                _ if name.starts_with("gfx") => Strength::Generation,
                1 => Strength::Prose,
                _ => Strength::Several,
            };
            let mut targets = Vec::from_iter(processors.into_iter().map(Target::new));
            features::apply(&mut targets[0], "", rest);
            // A name without a digit may be a person's or a machine's.
            let is_plain = name.contains(char::is_numeric) || Processor::named(name).is_some();
            mentions.push(Mention {
                index: at,
                targets,
                line: text,
                name: if is_plain && strength == Strength::Prose {
                    ""
                } else {
                    line.as_typed(name)
                },
                strength,
            });
        }
        mentions
    }

    fn longest_name<'a>(
        &self,
        lead: &str,
        text: &'a str,
    ) -> Option<(&'a str, Vec<&'static Processor>)> {
        let (opening, rest) = span(text, |c| c.is_ascii_alphabetic());
        let (digits, suffix) = span(rest, |c| c.is_ascii_digit());
        let may_be_name = match opening {
            "gfx" => (1..=2).contains(&digits.len()) && !suffix.starts_with(scan::in_word),
            "" => digits.len() == 4 && scan::starts_with_any(skip(suffix, ""), &["xt", "gre"]),
            _ => self.0.contains(opening),
        };
        if !may_be_name {
            return None;
        }
        let mut ends = Vec::new();
        let mut end = 0;
        while ends.len() < MOST_WORDS {
            let (word, rest) = span(&text[end..], scan::in_word);
            if word.is_empty() || word.len() > LONGEST_WORD {
                break;
            }
            end += word.len();
            let is_version = rest.starts_with('.') && rest[1..].starts_with(char::is_numeric);
            if !is_version {
                ends.push(end);
            }
            if !is_version && !rest.starts_with([' ', '-']) || end > MOST_WORDS * LONGEST_WORD {
                break;
            }
            end += 1;
        }
        ends.into_iter().rev().find_map(|end| {
            let (name, rest) = text.split_at(end);
            let is_in_path = lead.ends_with(['/', '\\', '@', '.', '-', '$', '%'])
                || rest.starts_with(['/', '\\', '@', '(', '-'])
                || rest.starts_with(['.', ':'])
                    && rest[1..].starts_with(|c: char| !c.is_whitespace());
            let is_out_of_place =
                is_in_path && (name.starts_with("gfx") || !name.contains(char::is_numeric));
            // In "Vega 64 VGPRs" and "RDNA 3 waves" the number is a count.
            let counts = scan::starts_with_any(skip(rest, ""), &["vgpr", "sgpr", "waves"]);
            let is_count = counts
                && name
                    .rsplit_once(' ')
                    .is_some_and(|(_, last)| last.len() < 3 && last.parse::<u8>().is_ok())
                && name.starts_with("vega");
            let processors = Processor::called(name);
            (!processors.is_empty() && !is_out_of_place && !is_count).then_some((name, processors))
        })
    }
}
