//! What may leave the user's machine. Links and reports are made from [`View::public`], so no reader can put a path in one.

mod producer;

use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;

use kdscope_model::crash::Crash;
use kdscope_model::descriptor::{Descriptor, HIDDEN, LoadFault, Metadata, public_statement};
use kdscope_model::listing::{file_name, public_frame};
pub use producer::public_producer;

use super::View;

impl View {
    /// The view without the text of its input that is not known to be safe.
    #[doc(hidden)]
    pub fn public(&self) -> Self {
        let mut view = self.clone();
        for side in view.compared.iter_mut().chain([&mut view.shown]) {
            make_public(&mut side.descriptor);
            side.original.iter_mut().for_each(make_public);
        }
        if let Some(excerpt) = &mut view.code {
            let outline = Arc::make_mut(&mut excerpt.outline);
            outline.make_public();
            let symbols = outline.parts.iter_mut().filter_map(|it| it.symbol.as_mut());
            symbols.for_each(|it| *it = public_name(it));
            let listing = Arc::make_mut(&mut excerpt.listing);
            listing.make_public();
            let labels = listing.lines.iter_mut().filter_map(|it| it.label.as_mut());
            labels.for_each(|it| *it = public_name(it));
        }
        view
    }
}

fn make_public(descriptor: &mut Descriptor) {
    let facts = &mut descriptor.facts;
    facts.name = public_name(&facts.name);
    facts.producer = facts.producer.as_deref().and_then(public_producer);
    facts.metadata.iter_mut().for_each(make_metadata_public);
    for name in (facts.loading.faults.iter_mut()).filter_map(LoadFault::name_mut) {
        *name = public_name(name);
    }
    (facts.launch.kernel.iter_mut()).for_each(|it| make_public(Arc::make_mut(it)));
    (facts.crash.iter_mut()).for_each(|it| make_crash_public(Arc::make_mut(it)));
    // A stored link may cite more than a text that is read today.
    facts.code.iter_mut().for_each(|code| code.make_public());
}

fn make_crash_public(crash: &mut Crash) {
    let counter = &mut crash.counter;
    counter.function = public_name(&counter.function);
    if !counter.instruction.is_empty() {
        counter.instruction = public_statement(&counter.instruction);
    }
    (counter.source.iter_mut()).for_each(|(file, _)| *file = file_name(file).into());
    if let Some(Ok(stop)) = &mut crash.stop {
        stop.function = public_name(&stop.function);
        let of_accesses = stop.accesses.iter_mut().flatten().map(|it| &mut it.source);
        let sources = of_accesses.chain([&mut stop.source]).flatten();
        sources.for_each(|it| *it = public_frame(it));
    }
}

fn make_metadata_public(metadata: &mut Metadata) {
    for argument in &mut metadata.arguments {
        for text in [
            &mut argument.name,
            &mut argument.type_name,
            &mut argument.kind,
        ] {
            *text = public_name(text);
        }
    }
    let in_key = |c: char| c.is_ascii_alphanumeric() || "._[] ".contains(c);
    metadata.named.retain(|(key, _)| key.chars().all(in_key));
    for (key, value) in &mut metadata.named {
        if [".hardware_stages", ".entry_point", ".entry_point_symbol"].contains(&key.as_str()) {
            *value = public_name(value);
        } else if !value.split(", ").all(is_setting) {
            *value = HIDDEN.into();
        }
    }
}

/// A number, a flag, or a name from one of PAL's enumerations, such as `TriStrip`.
fn is_setting(value: &str) -> bool {
    let is_enumerator = value.starts_with(|c: char| c.is_ascii_uppercase())
        && value.bytes().all(|byte| byte.is_ascii_alphabetic());
    is_enumerator
        || matches!(value, "true" | "false")
        || value.bytes().all(|it| it.is_ascii_digit())
}

/// The name of a kernel, argument or type, less any place in it, as in clang's `(lambda at /src/k.hip:3:9)`.
pub fn public_name(name: &str) -> String {
    let mut words = name.split(' ').scan(0, |start, word| {
        let at = core::mem::replace(start, *start + word.len() + 1);
        Some((at, word))
    });
    let Some((start, first)) = words.find(|(_, word)| is_place(word)) else {
        return name.into();
    };
    // A path may have spaces, so all up to its last part goes.
    let last = words
        .filter(|(_, word)| is_place(word) || has_separator(word))
        .last();
    let (at, last) = last.unwrap_or((start, first));
    let brackets = last.len() - last.trim_end_matches([')', '>', ']', ',', '*', '&']).len();
    format!(
        "{}{HIDDEN}{}",
        &name[..start],
        &name[at + last.len() - brackets..]
    )
}

/// Whether a word has a slash or a backslash that is not part of markup or of an operator's name.
fn has_separator(word: &str) -> bool {
    let plain = ["</", "/>", "operator/"]
        .iter()
        .fold(String::from(word), |word, it| word.replace(it, ""));
    plain.contains(['/', '\\']) && plain.contains(char::is_alphanumeric)
}

/// A path, an address, `user@host`, or a file with a line number.
fn is_place(word: &str) -> bool {
    let is_symbolic = |c: char| c.is_alphanumeric() || c == '_';
    let has_line = word.split_once(':').is_some_and(|(file, line)| {
        file.contains('.') && line.starts_with(|c: char| c.is_ascii_digit())
    });
    let has_host = (word.split_once('@'))
        .is_some_and(|(user, host)| user.ends_with(is_symbolic) && host.contains(['.', ':']));
    has_separator(word) || has_line || has_host
}
