//! Bits of an instruction word, and numbers that depend on them.

use super::RULES;
use crate::Wave;

/// An instruction's bytes and what follows, with room to read four bytes at any bit that a `u8` can number.
pub(crate) type Word = [u8; 36];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Bits {
    shift: u8,
    /// At most 25.
    pub count: u8,
}

impl Bits {
    pub const fn new(shift: u8, count: u8) -> Self {
        Self { shift, count }
    }

    fn window(self, word: &Word) -> u32 {
        let at = usize::from(self.shift / 8);
        u32::from_le_bytes([word[at], word[at + 1], word[at + 2], word[at + 3]])
    }

    pub fn of(self, word: &Word) -> u32 {
        (self.window(word) >> (self.shift % 8)) & ((1 << self.count) - 1)
    }

    /// Stores as many of the low bits of `value` as there is room for.
    pub fn put(self, word: &mut Word, value: u32) {
        let changed = (self.of(word) ^ value) & ((1 << self.count) - 1);
        let window = self.window(word) ^ changed << (self.shift % 8);
        word[usize::from(self.shift / 8)..][..4].copy_from_slice(&window.to_le_bytes());
    }
}

/// A number that may depend on the wave size or on the word.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Amount {
    ByWave([u8; 2]),
    ByRule(u16),
}

/// A number for each outcome of some tests on the word. The first test is the lowest bit of the index.
#[derive(Debug)]
pub(crate) struct Rule {
    pub switches: &'static [Switch],
    pub values: &'static [u8],
}

impl Rule {
    /// A combination that LLVM does not accept.
    pub const REFUSED: u8 = u8::MAX;
}

#[derive(Debug)]
pub(crate) enum Switch {
    /// Whether the bits have this value.
    Equals(Bits, u8),
    Wave64,
}

impl Switch {
    fn is_on(&self, word: &Word, wave: Wave) -> bool {
        match *self {
            Self::Equals(bits, on) => bits.of(word) == u32::from(on),
            Self::Wave64 => wave == Wave::Wave64,
        }
    }
}

impl Amount {
    pub fn of(self, word: &Word, wave: Wave) -> Option<u8> {
        match self {
            Self::ByWave(amounts) => Some(amounts[wave as usize]),
            Self::ByRule(rule) => {
                let rule = &RULES[usize::from(rule)];
                let switches = rule.switches.iter();
                let index =
                    switches.rfold(0, |index, it| index * 2 + usize::from(it.is_on(word, wave)));
                Some(rule.values[index]).filter(|&value| value != Rule::REFUSED)
            }
        }
    }
}

/// A word of which some bits are known, as assembly gives them.
#[derive(Clone, Copy)]
pub(crate) struct PartialWord {
    pub word: Word,
    pub known: Word,
    /// The shift of a field of several bits, and the last value that it was found not to have.
    pub ruled_out: Option<(u8, u8)>,
}

impl PartialWord {
    /// The outcomes of a rule's tests that agree with what is known, each with its number.
    fn outcomes(&self, rule: &'static Rule) -> impl Iterator<Item = (usize, u8)> + use<> {
        let (mut settled, mut on) = (0, 0);
        for (bit, switch) in rule.switches.iter().enumerate() {
            let &Switch::Equals(bits, value) = switch else {
                continue;
            };
            if bits.of(&self.known) != 0 {
                settled |= 1 << bit;
                on |= usize::from(switch.is_on(&self.word, Wave::Wave64)) << bit;
            } else if self.ruled_out == Some((bits.shift, value)) {
                settled |= 1 << bit;
            }
        }
        let values = rule.values.iter().copied().enumerate();
        values.filter(move |&(index, value)| index & settled == on && value != Rule::REFUSED)
    }

    /// The least and the most that an amount can be.
    pub fn bounds(&self, amount: Amount) -> (u8, u8) {
        match amount {
            Amount::ByWave([wave32, wave64]) => (wave32.min(wave64), wave32.max(wave64)),
            Amount::ByRule(rule) => {
                let bounds = self
                    .outcomes(&RULES[usize::from(rule)])
                    .map(|(_, value)| (value, value));
                bounds
                    .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
                    .unwrap_or((0, 1))
            }
        }
    }

    /// Learns the bits that follow from an amount being 0, or from its not being 0.
    pub fn assume(&mut self, amount: Amount, is_zero: bool) {
        let Amount::ByRule(rule) = amount else {
            return;
        };
        let rule = &RULES[usize::from(rule)];
        let outcomes = self.outcomes(rule).filter(|it| (it.1 == 0) == is_zero);
        let (ever, always) = outcomes.fold((0, usize::MAX), |(ever, always), it| {
            (ever | it.0, always & it.0)
        });
        for (bit, switch) in rule.switches.iter().enumerate() {
            if let &Switch::Equals(bits, on) = switch
                && (ever ^ always) >> bit & 1 == 0
                && bits.of(&self.known) == 0
            {
                let is_on = always >> bit & 1 == 1;
                if is_on || bits.count == 1 {
                    bits.put(&mut self.word, u32::from(on) ^ u32::from(!is_on));
                    bits.put(&mut self.known, u32::MAX);
                } else {
                    self.ruled_out = Some((bits.shift, on));
                }
            }
        }
    }
}
