//! How many compute units each product has, from AMD's table of GPU specifications.

use super::Processor;

/// A processor, a count, and the products that have it. An MI250 is two devices, and the count is that of each.
#[rustfmt::skip]
const PRODUCTS: &[(&str, u32, &str)] = &[
    ("gfx803", 36, "MI6"), ("gfx803", 64, "MI8"),
    ("gfx900", 64, "MI25"),
    ("gfx906", 60, "MI50 or Radeon VII"), ("gfx906", 64, "MI60"),
    ("gfx908", 120, "MI100"),
    ("gfx90a", 104, "MI210 or half an MI250"), ("gfx90a", 110, "half an MI250X"),
    ("gfx942", 228, "MI300A"), ("gfx942", 304, "MI300X or MI325X"),
    ("gfx950", 256, "MI350X or MI355X"),
    ("gfx1012", 22, "W5500"),
    ("gfx1030", 60, "RX 6800 or W6800"), ("gfx1030", 72, "RX 6800 XT or V620"), ("gfx1030", 80, "RX 6900 XT or 6950 XT"),
    ("gfx1031", 36, "RX 6700"), ("gfx1031", 40, "RX 6700 XT or 6750 XT"),
    ("gfx1032", 28, "RX 6600 or W6600"), ("gfx1032", 32, "RX 6600 XT or 6650 XT"),
    ("gfx1100", 70, "W7800"), ("gfx1100", 80, "RX 7900 GRE"), ("gfx1100", 84, "RX 7900 XT"), ("gfx1100", 96, "RX 7900 XTX or W7900"),
    ("gfx1101", 48, "W7700"), ("gfx1101", 54, "RX 7700 XT or V710"), ("gfx1101", 60, "RX 7800 XT"),
    ("gfx1102", 32, "RX 7600"),
    ("gfx1103", 12, "Radeon 780M"),
    ("gfx1150", 16, "Radeon 890M"), ("gfx1151", 40, "Radeon 8060S"), ("gfx1152", 8, "Radeon 860M"),
    ("gfx1200", 32, "RX 9060 XT"),
    ("gfx1201", 56, "RX 9070"), ("gfx1201", 64, "RX 9070 XT or R9700"),
];

/// The waves of one compute unit that the kernel driver sets scratch aside for.
const SCRATCH_SLOTS: u64 = 32;

/// Products with the same number of compute units.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Product {
    pub names: &'static str,
    pub compute_units: u32,
}

impl Processor {
    /// Those whose number of compute units is known.
    #[doc(hidden)]
    pub fn products(&self) -> impl Iterator<Item = Product> {
        let own = PRODUCTS.iter().filter(|row| row.0 == self.name);
        own.map(|&(_, compute_units, names)| Product {
            names,
            compute_units,
        })
    }

    /// The scratch that ROCr asks for to fill a product with such waves. It asks for less where the launch is small.
    #[doc(hidden)]
    pub fn device_scratch(&self, product: Product, lane_bytes: u32, lanes: u32) -> u64 {
        let wave = u64::from(lane_bytes) * u64::from(lanes);
        let slots = SCRATCH_SLOTS * u64::from(product.compute_units);
        wave.next_multiple_of(self.scratch_granule().into()) * slots
    }
}
