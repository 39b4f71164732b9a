//! Numbers as people read them.

pub use kdscope_core::library::grouped;

/// `1 kernel`, `2 kernels`.
pub fn counted(count: usize, noun: &str) -> String {
    let plural = if count == 1 { "" } else { "s" };
    format!("{} {noun}{plural}", grouped(count))
}

/// At most five characters.
pub fn compact(number: u32) -> String {
    match number {
        ..100_000 => number.to_string(),
        100_000..10_000_000 => format!("{}K", number >> 10),
        _ => format!("{}M", number >> 20),
    }
}
