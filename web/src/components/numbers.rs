//! Numbers as people read them.

pub use kdscope_model::numbers::grouped;
use kdscope_model::numbers::several;

/// `1 kernel`, `2 kernels`.
pub fn counted(count: usize, noun: &str) -> String {
    several(count, &format!("{noun}s"))
}

/// At most five characters.
pub fn compact(number: u32) -> String {
    match number {
        ..100_000 => number.to_string(),
        100_000..10_000_000 => format!("{}K", number >> 10),
        _ => format!("{}M", number >> 20),
    }
}
