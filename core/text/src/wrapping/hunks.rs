//! The headers of the hunks in a diff.

/// `@@ -8,2 +8,2 @@`, or plain diff's `8,9c8`.
pub fn is_header(text: &str, is_plain_diff: bool) -> bool {
    let is_plain_header = || {
        (text.split_once(['a', 'c', 'd'])).is_some_and(|(old, new)| is_range(old) && is_range(new))
    };
    text.starts_with("@@") || is_plain_diff && is_plain_header() || context_side(text).is_some()
}

/// The side that follows `*** 8,9 ****` or `--- 8,9 ----` in the output of `diff -c`.
pub fn context_side(text: &str) -> Option<u8> {
    let has_range = |start, end| {
        let range = text
            .strip_prefix(start)
            .and_then(|it| str::strip_suffix(it, end));
        range.is_some_and(is_range)
    };
    (has_range("*** ", " ****").then_some(b'-')).or(has_range("--- ", " ----").then_some(b'+'))
}

fn is_range(text: &str) -> bool {
    (text.splitn(2, ',')).all(|it| !it.is_empty() && it.bytes().all(|byte| byte.is_ascii_digit()))
}
