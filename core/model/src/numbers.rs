//! Numbers as people read them. The filter reads each of these forms.

use alloc::format;
use alloc::string::{String, ToString};

/// 1234567 as `1,234,567`.
pub fn grouped(number: usize) -> String {
    match number / 1000 {
        0 => number.to_string(),
        thousands => format!("{},{:03}", grouped(thousands), number % 1000),
    }
}

/// `1 kernel`, `2,450 kernels`.
pub fn several(count: usize, plural: &str) -> String {
    match count {
        1 => crate::descriptor::counted(1, plural),
        _ => format!("{} {plural}", grouped(count)),
    }
}

/// `24.5 KiB` where that is exact, else `1,952 B`.
pub fn size(bytes: u32) -> String {
    match (grouped(bytes as usize >> 10), bytes % 1024) {
        _ if bytes == 0 => "0".into(),
        (kib, 0) => format!("{kib} KiB"),
        (kib, 512) if bytes > 1024 => format!("{kib}.5 KiB"),
        _ => format!("{} B", grouped(bytes as usize)),
    }
}
