//! Numbers as people read them. The filter reads each of these forms.

use alloc::format;
use alloc::string::{String, ToString};

/// 1234567 as `1,234,567`.
pub fn grouped(number: usize) -> String {
    in_thousands(number as u64)
}

/// The same for a number that may not fit a `usize`.
pub fn in_thousands(number: u64) -> String {
    match number / 1000 {
        0 => number.to_string(),
        thousands => format!("{},{:03}", in_thousands(thousands), number % 1000),
    }
}

/// `1,952 B`.
pub fn bytes(count: impl Into<u64>) -> String {
    format!("{} B", in_thousands(count.into()))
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

/// `512 × 1 × 1`.
pub fn sides(sides: [impl Into<u64>; 3]) -> String {
    sides.map(|it| in_thousands(it.into())).join(" × ")
}

/// `304.0 MiB` or `1.2 GiB`, to the nearest tenth.
pub fn rough_size(bytes: u64) -> String {
    let (shift, unit) = if bytes < 1 << 30 {
        (20, "MiB")
    } else {
        (30, "GiB")
    };
    let tenths = (bytes.saturating_mul(10) >> (shift - 1)).div_ceil(2);
    format!("{}.{} {unit}", in_thousands(tenths / 10), tenths % 10)
}
