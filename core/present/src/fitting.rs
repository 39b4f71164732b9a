//! Texts cut to a width in such a way that they can still be told apart.

use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;

use hashbrown::HashMap;
use kdscope_library::Name;

use super::Labels;

/// Each name in at most `width` characters: whole if it fits, or else its [label](Labels), [`fitted`].
pub fn fitted_names(names: &[&Arc<Name>], width: usize) -> Vec<String> {
    let labels = Labels::among(names.iter().copied());
    let mut texts = HashMap::new();
    for name in names {
        texts.entry(name.shown()).or_insert_with(|| {
            let label = labels.of(name);
            match length(name.shown()) <= width {
                true => name.shown().into(),
                false => label.stem + &label.rest,
            }
        });
    }
    let texts = Vec::from_iter(names.iter().map(|name| texts[name.shown()].as_str()));
    fitted(&texts, width)
}

/// Each text in at most `width` characters, with `…` for what is left out.
///
/// The words at which it parts from the others go last. Texts that would still look alike end in `#1`, `#2` and so on.
pub fn fitted(texts: &[&str], width: usize) -> Vec<String> {
    let mut distinct = texts.to_vec();
    distinct.sort_unstable();
    distinct.dedup();
    let words = Vec::from_iter(distinct.iter().map(|text| words_of(text)));
    let forks = forks(&words);
    let cut_to = |place: usize, width| cut(&words[place], &forks[place], width);
    let mut short = Vec::from_iter((0..distinct.len()).map(|place| cut_to(place, width)));
    for (number, place) in (1..).zip(repeated(&short)) {
        let mark = format!("#{number}");
        short[place] = cut_to(place, width.saturating_sub(mark.len())) + &mark;
    }
    let of = |text| short[distinct.partition_point(|other| other < text)].clone();
    texts.iter().map(of).collect()
}

/// The places of the texts that are there more than once.
fn repeated(texts: &[String]) -> Vec<usize> {
    let mut uses = HashMap::<&str, usize>::new();
    for text in texts {
        *uses.entry(text).or_default() += 1;
    }
    Vec::from_iter((0..texts.len()).filter(|&place| uses[texts[place].as_str()] > 1))
}

fn length(text: &str) -> usize {
    text.chars().count()
}

/// Each word with the punctuation behind it.
fn words_of(text: &str) -> Vec<&str> {
    let (mut words, mut start, mut was_in_word) = (Vec::new(), 0, true);
    for (at, letter) in text.char_indices() {
        if letter.is_alphanumeric() && !was_in_word {
            words.push(&text[start..at]);
            start = at;
        }
        was_in_word = letter.is_alphanumeric();
    }
    words.push(&text[start..]);
    words
}

/// For each of the sorted texts, the places of the words at which some other text first differs from it, in order.
fn forks(texts: &[Vec<&str>]) -> Vec<Vec<usize>> {
    let mut forks = alloc::vec![Vec::new(); texts.len()];
    let shared = |a: usize, b: usize| {
        let pairs = texts[a].iter().zip(&texts[b]);
        pairs.take_while(|(a, b)| a == b).count()
    };
    let forwards = Vec::from_iter(0..texts.len());
    let backwards = Vec::from_iter((0..texts.len()).rev());
    for order in [forwards, backwards] {
        // A text has its neighbour's forks as far as the two are the same.
        let mut open = Vec::new();
        for pair in order.windows(2) {
            let fork = shared(pair[0], pair[1]);
            open.retain(|&earlier| earlier < fork);
            open.push(fork);
            forks[pair[1]].extend(&open);
        }
    }
    for (own, words) in forks.iter_mut().zip(texts) {
        own.retain(|&place| place < words.len());
        own.sort_unstable();
        own.dedup();
    }
    forks
}

fn cut(words: &[&str], forks: &[usize], width: usize) -> String {
    let mut kept = alloc::vec![true; words.len()];
    let whole = joined(words, &kept);
    if length(&whole) <= width {
        return whole;
    }
    kept.fill(false);
    let mut keep = |place: usize| {
        let was_kept = core::mem::replace(&mut kept[place], true);
        let fits = was_kept || length(&joined(words, &kept)) <= width;
        kept[place] = fits;
        fits
    };
    // The first fork says what kind of thing it is, and the last ones set it apart from its nearest relatives.
    let first = forks.first().copied().unwrap_or(0);
    for &place in [first].iter().chain(forks.iter().rev()) {
        keep(place);
    }
    _ = (first..words.len()).all(&mut keep);
    _ = (0..first).rev().all(&mut keep);
    match kept.contains(&true) {
        true => joined(words, &kept),
        false => {
            let letters = words[first].chars().take(width.saturating_sub(1));
            letters.chain(['…']).collect()
        }
    }
}

fn joined(words: &[&str], kept: &[bool]) -> String {
    let mut text = String::new();
    for (word, &is_kept) in words.iter().zip(kept) {
        if is_kept {
            text += word;
        } else if !text.ends_with('…') {
            text.push('…');
        }
    }
    text
}
