//! A compiler's name, version and revision, out of the text that it leaves in `.comment`.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

/// The words that compilers and distributions put in a version.
#[rustfmt::skip]
const IN_VERSIONS: &[&str] = &[
    "", "git", "svn", "rc", "pre", "alpha", "beta", "dev", "nightly", "ubuntu", "deb", "u", "b", "bpo", "exp", "build", "el", "fc",
];
const MOST_NAME_WORDS: usize = 4;

/// The compilers of a producer, without the place of their source or any other text. `None` if it names no version.
///
/// `AMD clang version 19.0.0git (https://me:secret@example.org/llvm roc-6.4.4 25224 d366fa84)` gives
/// `AMD clang version 19.0.0git (roc-6.4.4 25224 d366fa84)`.
pub fn public_producer(producer: &str) -> Option<String> {
    let compilers = Vec::from_iter(producer.split("; ").filter_map(compiler));
    (!compilers.is_empty()).then(|| compilers.join("; "))
}

fn compiler(text: &str) -> Option<String> {
    let words = Vec::from_iter(text.split_whitespace());
    let stated = |pair: &[&str]| pair[0] == "version" && version(pair[1]).is_some();
    let dotted =
        |word: &&str| !word.ends_with(')') && version(word).is_some_and(|it| it.contains('.'));
    let at = (words.windows(2).position(stated).map(|at| at + 1))
        .or_else(|| words.iter().position(dotted))?;
    let mut public = name(&words[..at]);
    public.push(version(words[at])?);
    let mut public = public.join(" ");
    let revision = revision(&words[at + 1..]);
    if !revision.is_empty() {
        public += &format!(" ({})", revision.join(" "));
    }
    Some(public)
}

/// The vendor's words, which have capitals, and the tool's.
fn name<'a>(words: &[&'a str]) -> Vec<&'a str> {
    let is_plain = |word: &str| {
        let word = word.trim_end_matches(':').trim_end_matches("(R)");
        word.starts_with(char::is_alphabetic)
            && word
                .chars()
                .all(|c| c.is_alphanumeric() || "_+-".contains(c))
    };
    let (words, tool) = match words {
        // A tool may give the path by which it was run.
        [words @ .., tool, "version"] => (words, tool.rsplit(['/', '\\']).next()),
        _ => (words, None),
    };
    let is_vendor = |word: &&str| is_plain(word) && word.contains(char::is_uppercase);
    let vendor = words.iter().copied().take_while(is_vendor);
    let mut name = Vec::from_iter(vendor.take(MOST_NAME_WORDS));
    match (tool, words) {
        (Some(tool), _) => name.extend([tool, "version"].into_iter().filter(|it| is_plain(it))),
        (None, &[.., tool]) if name.len() + 1 == words.len() && is_plain(tool) => name.push(tool),
        (None, _) => {}
    }
    name
}

/// The word, or else its leading numbers, unless those are a network address.
fn version(word: &str) -> Option<&str> {
    let end = word.find(|c: char| !c.is_ascii_digit() && c != '.');
    let numbers = word[..end.unwrap_or(word.len())].trim_end_matches('.');
    let is_known = (word.split(|c: char| c.is_ascii_digit() || ".-+~".contains(c)))
        .all(|it| IN_VERSIONS.contains(&it));
    let is_version = numbers.starts_with(|c: char| c.is_ascii_digit())
        && numbers.parse::<core::net::Ipv4Addr>().is_err();
    is_version.then_some(if is_known { word } else { numbers })
}

/// What the brackets behind a version hold besides the repository: ROCm's tag and build, a package's release, and commits.
fn revision<'a>(words: &[&'a str]) -> Vec<&'a str> {
    let is_commit = |text: &str| {
        (7..=64).contains(&text.len()) && text.bytes().all(|it| it.is_ascii_hexdigit())
    };
    let is_version = |text: &str| version(text) == Some(text);
    let is_tag = |text: &str| text.strip_prefix("roc-").is_some_and(is_version);
    let (mut kept, mut last) = (Vec::new(), "");
    for &word in words {
        let bare = word.trim_matches(['(', ')']);
        let is_alone = word.starts_with('(') && word.ends_with(')');
        if bare.split("+PATCHED:").all(is_commit)
            || is_tag(bare)
            || is_version(bare) && (is_alone || is_tag(last))
        {
            kept.push(bare);
        } else if let Some(snapshot) = word.strip_prefix("(++") {
            // The packages of apt.llvm.org have a date and then the commit.
            kept.extend(snapshot.split(['+', '-']).nth(1).filter(|it| is_commit(it)));
        }
        last = bare;
    }
    kept
}
