use alloc::borrow::Cow;
use alloc::string::String;

/// A C++ symbol as its source spells it; any other name unchanged.
pub fn demangle(name: &str) -> Cow<'_, str> {
    // Compilers append suffixes such as `.intern.1f3a` that are not part of the mangling.
    let (symbol, suffix) = name.split_at(name.find('.').unwrap_or(name.len()));
    let demangled = || {
        let mut text = Bounded(String::new());
        let symbol = cpp_demangle::Symbol::new(symbol).ok()?;
        symbol
            .structured_demangle(&mut text, &Default::default())
            .ok()?;
        Some(text.0 + suffix)
    };
    symbol
        .starts_with("_Z")
        .then(demangled)
        .flatten()
        .map_or(Cow::Borrowed(name), Cow::Owned)
}

/// Back-references let a short symbol expand exponentially.
struct Bounded(String);

impl core::fmt::Write for Bounded {
    fn write_str(&mut self, text: &str) -> core::fmt::Result {
        self.0.push_str(text);
        if self.0.len() > crate::limits::DEMANGLED_BYTES {
            Err(core::fmt::Error)
        } else {
            Ok(())
        }
    }
}

/// Text from a file with everything escaped that could steer a terminal, break a line or reorder one.
pub fn printable(text: &str) -> Cow<'_, str> {
    let steers = |c: char| {
        c.is_control()
            || matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    // Nearly every name is plain ASCII. With no early exit, this test takes many bytes at a step.
    let is_plain = (text.bytes()).fold(true, |all, byte| all & matches!(byte, b' '..=b'~'));
    if is_plain || !text.contains(steers) {
        return Cow::Borrowed(text);
    }
    let mut escaped = String::new();
    for character in text.chars() {
        if steers(character) {
            escaped.extend(character.escape_default());
        } else {
            escaped.push(character);
        }
    }
    Cow::Owned(escaped)
}
