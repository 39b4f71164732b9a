//! Holds our text for a word against LLVM's, and lets LLVM's assembler judge between them.

use kdscope_isa::{Decoder, InstructionSet, Wave};

use crate::llvm_23::{Sample, assemble};
use crate::tally::Tally;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Text {
    /// The texts are equal, and assemble to the word.
    Exact,
    /// The same, but for a source field that VOP3 does not use. LLVM 23 puts the constant 0 there, and older ones put s0.
    ExactButUnusedSource,
    /// The texts are equal, and the assembler refuses them.
    EqualButRefused,
    /// The texts are equal, and assemble to another word: this one has bits that no text spells.
    EqualButOtherBits,
    /// The texts differ, and both assemble to the word.
    BothExact,
    /// Only our text assembles to the word.
    OnlyOursExact,
    /// We do not know the word, and LLVM's text does not assemble to it.
    Unknown,
    /// LLVM leaves out `.l` and `.h`, and its text does not assemble to the word.
    TheirsWithoutHalves,
    /// The texts differ, and the assembler refuses LLVM's.
    TheirsRefused,
    /// The texts differ. LLVM's assembles to another word, for which we write the same as LLVM.
    TheirsOfOtherBits,
    /// The same, but we differ on that word too.
    TheirsOfOtherWord,
    /// Only LLVM's text assembles to the word.
    Wrong,
}

/// Our text for exactly these bytes.
pub fn our_text(decoder: &Decoder, wave: Wave, bytes: &[u8]) -> Option<String> {
    let instruction = decoder.decode(bytes, wave)?;
    (instruction.length() == bytes.len()).then(|| instruction.to_string())
}

fn differs_in_unused_sources(word: &[u8], again: &[u8]) -> bool {
    const VOP3_AND_VOP3P: [u64; 2] = [0x35, 0x33];
    let [Some(&old), Some(&new)] = [word, again].map(<[u8]>::first_chunk) else {
        return false;
    };
    let [old, new] = [old, new].map(u64::from_le_bytes);
    let is_alike = |shift: u8| {
        let [old, new] = [old, new].map(|it| it >> shift & 0x1ff);
        old == new || (old, new) == (0, 128)
    };
    VOP3_AND_VOP3P.contains(&(old >> 26 & 0x3f))
        && (old ^ new) & !(0x7ff_ffff << 32) == 0
        && [32, 41, 50].into_iter().all(is_alike)
        && word[8..] == again[8..]
}

/// Compares LLVM's text in each sample with ours, which is `None` for a word that we do not know.
///
/// Also gives the words that the assembler makes of the equal texts, where our text for them is still the same.
pub fn compare(
    set: InstructionSet,
    wave: Wave,
    samples: &[(Sample, Option<String>)],
) -> (Tally<Text>, Vec<Sample>) {
    let (processor, decoder) = (set.processors()[0], Decoder::new(set));
    let mut lines = Vec::new();
    for (theirs, ours) in samples {
        lines.push(&*theirs.text);
        lines.extend(ours.as_deref().filter(|ours| *ours != theirs.text));
    }
    let (mut assembled, mut tally) = (
        assemble(processor, wave, &lines).into_iter(),
        Tally::default(),
    );
    let mut spelt = Vec::new();
    for (Sample { bytes, text }, ours) in samples {
        let is_equal = ours.as_ref() == Some(text);
        let of_theirs = assembled.next().unwrap();
        let of_ours = (ours.is_some() && !is_equal).then(|| assembled.next().unwrap());
        let is_ours_exact = of_ours.flatten().is_some_and(|it| it.bytes == *bytes);
        let without_halves = |it: &String| it.replace(".l", "").replace(".h", "");
        let kind = match &of_theirs {
            Some(again) if again.bytes == *bytes => match is_equal {
                true => Text::Exact,
                false if is_ours_exact => Text::BothExact,
                false => Text::Wrong,
            },
            Some(again) if is_equal => match differs_in_unused_sources(bytes, &again.bytes) {
                true => Text::ExactButUnusedSource,
                false => Text::EqualButOtherBits,
            },
            None if is_equal => Text::EqualButRefused,
            _ if is_ours_exact => Text::OnlyOursExact,
            _ if ours.is_none() => Text::Unknown,
            _ if ours.as_ref().map(without_halves).as_ref() == Some(text) => {
                Text::TheirsWithoutHalves
            }
            None => Text::TheirsRefused,
            Some(again) => match our_text(&decoder, wave, &again.bytes) {
                Some(ours) if ours == *text || ours == again.text => Text::TheirsOfOtherBits,
                _ => Text::TheirsOfOtherWord,
            },
        };
        if let Some(Sample { bytes, .. }) = of_theirs.clone().filter(|_| is_equal)
            && our_text(&decoder, wave, &bytes).as_ref() == Some(text)
        {
            spelt.push(Sample {
                bytes,
                text: text.clone(),
            });
        }
        tally.add(kind, || {
            let again = of_theirs.map(|it| hex::encode(it.bytes));
            let (bytes, ours) = (hex::encode(bytes), ours.as_deref().unwrap_or("unknown"));
            format!("{processor} {bytes} | {text} | {ours} | LLVM's assembles to {again:?}")
        });
    }
    (tally, spelt)
}
