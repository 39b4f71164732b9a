//! What logs put before each line: time stamps, tags such as `[rank0]:`, line numbers, a service's name.

use alloc::vec::Vec;

use kdscope_assembler::scan::{self, before, first_word, has, has_any, skip, span};
use kdscope_model::target::Processor;

use crate::vocabulary;

/// Words in one prefix.
const MOST_WORDS: usize = 16;
const LONGEST_TAG: usize = 48;

/// Cuts the stamps off these lower-case lines, and returns how many had any. Of the blanks after a prefix only one goes, so indentation stays.
pub fn remove_stamps(lines: &mut [&str]) -> usize {
    let mut count = 0;
    for line in lines {
        let length = line.len();
        while let Some(rest) = after_stamp(line) {
            *line = past_one_blank(rest);
        }
        count += usize::from(line.len() < length);
    }
    count
}

fn past_one_blank(text: &str) -> &str {
    text.strip_prefix([' ', '\t']).unwrap_or(text)
}

/// What follows a time stamp, a tag or grep's file and line, which are known by their form alone.
fn after_stamp(line: &str) -> Option<&str> {
    let text = skip(line, "");
    let rest = match text.as_bytes().first()? {
        b'[' | b'(' => after_tag(text)?,
        b'0'..=b'9' => {
            let (word, rest) = span(text, |c| !c.is_whitespace());
            // GitLab goes on with the stream's number, and a letter for output or error.
            let has_stream =
                word.ends_with('z') && [" 00o ", " 00e "].iter().any(|it| begins_like(rest, it));
            is_time(word).then(|| &rest[if has_stream { 4 } else { 0 }..])?
        }
        _ => return after_grep_place(text).or_else(|| after_job_and_step(text)),
    };
    Some(rest.strip_prefix(':').unwrap_or(rest))
}

/// Whether text begins as `pattern` does, in which `0` is any digit.
fn begins_like(text: &str, pattern: &str) -> bool {
    let agrees = |(byte, like): (u8, u8)| byte == like || like == b'0' && byte.is_ascii_digit();
    text.len() >= pattern.len() && text.bytes().zip(pattern.bytes()).all(agrees)
}

/// A date, a time of day, or both.
fn is_time(word: &str) -> bool {
    let is_bytes = begins_like(word, "00:00:00:") && word.len() > 9;
    ["0000-00-00", "0000/00/00", "00:00:00"]
        .iter()
        .any(|pattern| begins_like(word, pattern))
        && !is_bytes
        && word
            .bytes()
            .all(|byte| byte.is_ascii_digit() || b"-/:.,+tz_".contains(&byte))
}

/// `12.345`.
fn is_seconds(word: &str) -> bool {
    let parts = word.split_once('.');
    parts.is_some_and(|(whole, part)| {
        part.len() >= 3
            && [whole, part]
                .iter()
                .all(|it| scan::in_radix(it, 10).is_some())
    })
}

/// `[rank0]`, `[  12.345]`, `[1,0]<stdout>`, `(Worker pid=12)`; but not a list, a range or a key with its value.
fn after_tag(text: &str) -> Option<&str> {
    let closing = if text.starts_with('[') { ']' } else { ')' };
    let (inside, _) = text[1..text.floor_char_boundary(LONGEST_TAG + 2)].split_once(closing)?;
    let rest = &text[inside.len() + 2..];
    let rest = ["<stdout>", "<stderr>"]
        .iter()
        .find_map(|it| rest.strip_prefix(it))
        .unwrap_or(rest);
    let is_data = inside.starts_with("0x")
        || inside.starts_with(char::is_numeric) && has_any(inside, &[", ", ": "])
        || !inside.contains(|c: char| !c.is_ascii_digit() && c != ',')
            && skip(rest, "").is_empty()
            && inside.len() > 3;
    // HIP names a failed kernel in brackets, and the driver a fault's hub.
    let is_of_crash = has_any(inside, &["kernel:", "mmhub"]);
    let is_tag = match closing {
        ']' => {
            !is_data
                && !is_of_crash
                && !has_any(inside, &["..", "gfx", "gpr", "[", "{", "\"", "'", "snip"])
        }
        _ => has(inside, "pid="),
    };
    let goes_on = rest.starts_with([',', ';', '(']) || skip(rest, "").starts_with('=');
    (is_tag && !goes_on).then_some(rest)
}

/// `k.s:12:` or `k.s-12-`. A compiler's `k.hip:12:3:` tells whose remark a line is, and stays.
fn after_grep_place(text: &str) -> Option<&str> {
    let (path, rest) = span(text, |c| scan::in_word(c) || "./".contains(c));
    let mark = rest.chars().next().filter(|mark| ":-".contains(*mark))?;
    let (number, rest) = span(&rest[1..], |c| c.is_ascii_digit());
    let rest = rest.strip_prefix(mark)?;
    let (column, end) = span(rest, |c| c.is_ascii_digit());
    let has_column = !column.is_empty() && end.starts_with(": ");
    let is_path = !path.starts_with('.') && has(path, ".") || path.starts_with("./");
    (is_path && !number.is_empty() && !has_column).then_some(rest)
}

/// GitHub's logs put the names of the job and the step, each with a tab, before the time.
fn after_job_and_step(text: &str) -> Option<&str> {
    let rest = text.splitn(3, '\t').nth(2)?;
    begins_like(rest, "0000-00-00t00:00:00").then_some(rest)
}

/// Whether two words differ only in their numbers.
fn are_alike(one: &str, other: &str) -> bool {
    let pieces = |word| str::split(word, |c: char| c.is_ascii_digit()).filter(|it| !it.is_empty());
    let has_digit = |word: &str| word.contains(|c: char| c.is_ascii_digit());
    pieces(one).eq(pieces(other)) && has_digit(one) == has_digit(other)
}

/// Whether a word could belong to a descriptor's text, and so ends any prefix.
fn is_content_word(word: &str) -> bool {
    let is_meaningful = |name: &str| {
        vocabulary::is_kernel_field(name)
            || vocabulary::is_label_word(name)
            || scan::starts_with_any(name, &["check", "obj", "gfx", "shader", "amdhsa", "amdpal"])
            || ["kernel", "function", "kdscope", "remark"].contains(&name)
            || word.ends_with(':') && ["run", "next", "dag", "not"].contains(&name)
            || name.starts_with('s') && scan::number(&name[1..]).is_some()
    };
    let is_step = word.starts_with('#') && word[1..].starts_with(char::is_numeric);
    let is_place = word
        .split(':')
        .skip(1)
        .filter(|part| scan::number(part).is_some())
        .count()
        == 2;
    word.starts_with(['.', ';', '+', '-', '<', '>', '*', '[', '(', '$'])
        && after_stamp(word).is_none()
        || word.starts_with('#') && !is_step
        || scan::starts_with_any(word, &["//", "/*", "0x"])
        || word.contains([',', ';', '=', '{', '}', '"', '\'', '`', '\\', '?'])
        || is_place && has(before(word, ":"), ".") && word.ends_with(':')
        || scan::is_instruction(word)
        || !Processor::called(word.trim_end_matches(':')).is_empty()
        || word
            .split(|c| !scan::in_word(c))
            .any(|name| !name.is_empty() && is_meaningful(name))
}

/// Whether the numbers that start these lines count them, or label their sources as `srun` and `ctest` do.
fn are_labels<'a>(words: impl Iterator<Item = &'a str>) -> bool {
    /// From here on, numbers in a row can be the keys of registers.
    const FIRST_KEY: u64 = 0x2000;
    let (mut numbers, mut have_colons) = (Vec::new(), true);
    for word in words {
        let digits = word.trim_end_matches([':', '|']);
        have_colons &= word.ends_with(':');
        match scan::in_radix(digits, 10).filter(|_| digits == "0" || !digits.starts_with('0')) {
            Some(number) => numbers.push(number),
            None => return false,
        }
    }
    let all_step_by = |step| {
        numbers
            .windows(2)
            .all(|pair| pair[1].checked_sub(pair[0]) == Some(step))
    };
    numbers[0] < FIRST_KEY
        && (numbers.len() >= 3 && all_step_by(1)
            || have_colons && (all_step_by(0) || numbers.iter().all(|&number| number < 10)))
}

/// Removes the words that start most lines alike and are not content. Returns whether there were any.
pub fn remove_shared(lines: &mut [&str]) -> bool {
    let is_content = |line: &str| !skip(line, "").is_empty();
    let total = lines.iter().filter(|line| is_content(line)).count();
    let Some(sample) = lines.iter().filter(|line| is_content(line)).nth(total / 2) else {
        return false;
    };
    let mut rests: Option<Vec<(usize, &str)>> = None;
    let (mut shared, mut numbers_in_a_row, mut has_number) = (Vec::new(), 0, false);
    for (place, word) in sample.split_whitespace().take(MOST_WORDS).enumerate() {
        if is_content_word(word) || place == 0 && word.starts_with('|') {
            break;
        }
        let rests = rests.get_or_insert_with(|| lines.iter().copied().enumerate().collect());
        rests.retain(|(_, rest)| are_alike(first_word(skip(rest, "")).0, word));
        // A word that fewer lines share is not part of this prefix.
        if rests.len() < shared.len().max(2) || rests.len() * 2 < total {
            break;
        }
        let is_number = scan::is_hex(word.trim_end_matches([':', '|']));
        let words = rests.iter().map(|(_, rest)| first_word(skip(rest, "")).0);
        let ends_prefix = match is_number {
            true if word == "e" => total > 2,
            true => place == 0 && are_labels(words),
            false
                if is_time(word)
                    || is_seconds(word)
                    || word.ends_with([':', '|', ']', ')', '>']) =>
            {
                true
            }
            false => rests.len() >= 4 && !has_number,
        };
        for (_, rest) in rests.iter_mut() {
            *rest = span(skip(rest, ""), |c| !c.is_whitespace()).1;
        }
        if ends_prefix {
            shared.clone_from(rests);
        }
        has_number |= is_number && !ends_prefix;
        numbers_in_a_row = if is_number { numbers_in_a_row + 1 } else { 0 };
        if numbers_in_a_row == 2 {
            break;
        }
    }
    if shared.is_empty() {
        return false;
    }
    for (index, rest) in shared {
        lines[index] = past_one_blank(rest);
    }
    true
}
