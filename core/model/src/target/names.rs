//! What people call processors: code names, architectures and products.

use alloc::collections::BTreeSet;
use alloc::string::String;
use alloc::vec::Vec;

use super::Processor;

/// A name and the processors that it covers. LLVM's own older names are [`Processor::aliases`].
///
/// Spaces and hyphens do not count. A product's row has its variants too, as `RX 7900` has XT, XTX and GRE,
/// unless a variant is another chip and has a row of its own.
#[rustfmt::skip]
const NAMES: &[(&[&str], &[&str])] = &[
    (&["gfx600"], &["HD 7950", "HD 7970", "R9 280"]),
    (&["gfx601"], &["Cape Verde", "HD 7750", "HD 7770", "HD 7850", "HD 7870", "R9 270"]),
    (&["gfx701"], &["FirePro W8100", "FirePro W9100", "FirePro S9150", "FirePro S9170"]),
    (&["gfx702"], &["R9 290", "R9 390"]),
    (&["gfx704"], &["HD 7790", "HD 8770", "R7 260"]),
    (&["gfx802"], &["R9 285", "R9 380", "R9 385"]),
    (&["gfx803"], &["R9 Fury", "R9 Nano", "MI8", "Radeon Pro Duo", "FirePro S9300x2"]),
    (&["gfx803:polaris"], &["Polaris", "Polaris 12", "Polaris 20", "Polaris 21", "Polaris 22", "Polaris 30", "Ellesmere", "Baffin", "Vega M",
        "RX Vega M", "MI6", "RX 460", "RX 470", "RX 480", "RX 540", "RX 550", "RX 560", "RX 570", "RX 580", "RX 590", "WX 7100"]),
    (&["gfx805"], &["FirePro S7100", "FirePro S7150", "FirePro W7100", "FirePro M7170"]),
    (&["gfx900"], &["Vega 10", "Vega 56", "Vega 64", "RX Vega 56", "RX Vega 64", "Vega Frontier", "MI25", "WX 8200", "WX 9100"]),
    (&["gfx902"], &["Raven", "Raven Ridge", "Picasso", "Vega 11"]),
    (&["gfx904"], &["Vega 12"]),
    (&["gfx906"], &["Vega 20", "Radeon VII", "Radeon Pro VII", "MI50", "MI60"]),
    (&["gfx908"], &["Arcturus", "CDNA 1", "MI100"]),
    (&["gfx909"], &["Raven 2"]),
    (&["gfx90a"], &["Aldebaran", "CDNA 2", "MI200", "MI210", "MI250", "MI250X"]),
    (&["gfx90c"], &["Renoir", "Cezanne", "Lucienne", "Barcelo"]),
    (&["gfx942"], &["Aqua Vanjaram", "CDNA 3", "MI300", "MI300A", "MI300X", "MI308X", "MI325", "MI325X"]),
    (&["gfx950"], &["CDNA 4", "MI350", "MI350X", "MI355", "MI355X"]),
    (&["gfx1010"], &["Navi 10", "RX 5600", "RX 5700", "W5700"]),
    (&["gfx1011"], &["Navi 12", "Radeon Pro V520", "Radeon Pro 5600M"]),
    (&["gfx1012"], &["Navi 14", "RX 5300", "RX 5500", "W5500"]),
    (&["gfx1013"], &["Cyan Skillfish", "BC-250"]),
    (&["gfx1030"], &["Navi 21", "Sienna Cichlid", "RX 6800", "RX 6900", "RX 6950", "W6800", "Radeon Pro V620"]),
    (&["gfx1031"], &["Navi 22", "Navy Flounder", "RX 6700", "RX 6750", "RX 6800M", "RX 6850M"]),
    (&["gfx1032"], &["Navi 23", "Dimgrey Cavefish", "RX 6600", "RX 6650", "RX 6700S", "RX 6800S", "W6600"]),
    (&["gfx1033"], &["Van Gogh", "Steam Deck"]),
    (&["gfx1034"], &["Navi 24", "Beige Goby", "RX 6400", "RX 6500"]),
    (&["gfx1035"], &["Rembrandt", "Yellow Carp", "Radeon 660M", "Radeon 680M"]),
    (&["gfx1036"], &["Raphael"]),
    (&["gfx1100"], &["Navi 31", "RX 7900", "RX 7900 XT", "RX 7900 XTX", "RX 7900 GRE", "W7800", "W7900"]),
    (&["gfx1101"], &["Navi 32", "RX 7700", "RX 7800", "W7700", "Radeon Pro V710"]),
    (&["gfx1102"], &["Navi 33", "RX 7600", "RX 7700S", "W7500", "W7600"]),
    (&["gfx1103"], &["Phoenix", "Hawk Point", "Radeon 740M", "Radeon 760M", "Radeon 780M"]),
    (&["gfx1150"], &["Strix Point", "Radeon 880M", "Radeon 890M"]),
    (&["gfx1151"], &["Strix Halo", "Radeon 8050S", "Radeon 8060S"]),
    (&["gfx1152"], &["Krackan", "Krackan Point", "Radeon 860M"]),
    (&["gfx1200"], &["Navi 44", "RX 9060"]),
    (&["gfx1201"], &["Navi 48", "RX 9070", "R9700"]),
    (&["gfx900", "gfx902", "gfx904", "gfx906", "gfx909", "gfx90c"], &["Vega", "GCN 5"]),
    (&["gfx902", "gfx909"], &["Vega 3"]),
    (&["gfx902", "gfx90c"], &["Vega 6", "Vega 8"]),
    (&["gfx908", "gfx90a", "gfx942", "gfx950"], &["CDNA"]),
    (&["gfx1010", "gfx1011", "gfx1012", "gfx1013"], &["RDNA 1", "Navi 1x"]),
    (&["gfx1030", "gfx1031", "gfx1032", "gfx1033", "gfx1034", "gfx1035", "gfx1036"], &["RDNA 2", "Navi 2x"]),
    (&["gfx1100", "gfx1101", "gfx1102", "gfx1103"], &["RDNA 3", "Navi 3x"]),
    (&["gfx1150", "gfx1151", "gfx1152", "gfx1153"], &["RDNA 3.5"]),
    (&["gfx1200", "gfx1201"], &["RDNA 4", "Navi 4x"]),
    (&["gfx1010", "gfx1030", "gfx1100", "gfx1200"], &["RDNA", "Navi"]),
];

/// Products that count only where a processor is asked for. In a text, they are more likely hex digits or the host's CPU.
#[rustfmt::skip]
const MODELS: &[(&str, &[&str])] = &[
    ("gfx700", &["A6-7000", "A6 Pro-7050B", "A8-7100", "A8 Pro-7150B", "A8-7200P", "A10-7300", "A10 Pro-7350B", "A10-7400P", "FX-7500", "FX-7600P"]),
    ("gfx702", &["Radeon R390", "Radeon R390X"]),
    ("gfx703", &["E1-2100", "E1-2200", "E1-2500", "E2-3000", "E2-3800", "A4-5000", "A4-5100", "A4 Pro-3340B", "A6-5200"]),
    ("gfx801", &["E2-9010", "A6-8500B", "A6-8500P", "A6-9210", "A8-8600B", "A8-8600P", "A9-9410", "A10-8700B", "A10-8700P", "A10-8780P",
        "A10-9600P", "A10-9630P", "A12-8800B", "A12-9700P", "A12-9730P", "FX-8800P", "FX-9800P", "FX-9830P"]),
    ("gfx902", &["Ryzen 3 2200G", "Ryzen 5 2400G"]),
    ("gfx90c", &["Ryzen 3 4300G", "Ryzen 3 4300GE", "Ryzen 3 Pro 4350G", "Ryzen 3 Pro 4350GE", "Ryzen 5 4600G", "Ryzen 5 4600GE",
        "Ryzen 5 Pro 4650G", "Ryzen 5 Pro 4650GE", "Ryzen 7 4700G", "Ryzen 7 4700GE", "Ryzen 7 Pro 4700G", "Ryzen 7 Pro 4750G",
        "Ryzen 7 Pro 4750GE", "Ryzen Pro 4000G"]),
];

/// Words that may stand before a product's name, and behind it.
const BRANDS: [&str; 6] = ["amd", "radeon", "instinct", "pro", "ai", "mobile"];
const EDITIONS: [&str; 5] = [
    " accelerator",
    " dual slot",
    " edition",
    " graphics",
    " liquid",
];
/// Endings that leave the chip the same, unless the table says otherwise.
const VARIANTS: [&str; 7] = ["xtx", "xt", "gre", "mxt", "m", "s", "x"];

fn letters(name: &str) -> impl Iterator<Item = u8> {
    let significant = name.bytes().filter(|byte| !b" -_".contains(byte));
    significant.map(|byte| byte.to_ascii_lowercase())
}

fn exactly(name: &str) -> Vec<&'static Processor> {
    let is_same = |known: &&str| letters(known).eq(letters(name));
    if let Some((processors, _)) = NAMES.iter().find(|row| row.1.iter().any(is_same)) {
        return Vec::from_iter(processors.iter().copied().filter_map(Processor::named));
    }
    let model = MODELS.iter().find(|row| row.1.iter().any(is_same));
    let model = model.filter(|_| name.contains([' ', '-'])).map(|row| row.0);
    let mut own =
        (Processor::with_variants()).flat_map(|it| it.aliases.iter().copied().chain([it.id()]));
    Vec::from_iter(
        model
            .or_else(|| own.find(is_same))
            .and_then(Processor::named),
    )
}

/// The processors of `gfx11` or `gfx10.3`.
fn generation(name: &str) -> Vec<&'static Processor> {
    let Some(version) = name.strip_prefix("gfx") else {
        return Vec::new();
    };
    let parts: Vec<Option<u8>> = version.split('.').map(|part| part.parse().ok()).collect();
    let is_member = |processor: &&Processor| {
        let version = processor.isa_version.map(Some);
        // Generic and strict targets share their version with a processor.
        !processor.name.contains('-') && version.starts_with(&parts)
    };
    Processor::all().iter().filter(is_member).collect()
}

impl Processor {
    /// The processors that people mean by a name: LLVM's, a code name such as `Navi31`, a product such as
    /// `Radeon RX 7900 XTX`, or an architecture such as `RDNA3` or `gfx11`, which covers several.
    pub fn called(name: &str) -> Vec<&'static Processor> {
        let lower = name.trim().to_ascii_lowercase();
        let mut name =
            (EDITIONS.iter()).fold(&*lower, |name, it| name.strip_suffix(it).unwrap_or(name));
        loop {
            let is_product =
                |stem: &&str| stem.starts_with(['r', 'h']) && stem.contains(char::is_numeric);
            let stems = VARIANTS.iter().filter_map(|end| name.strip_suffix(end));
            // People leave the RX out of `7900 XTX`.
            let with_series = (name.starts_with(char::is_numeric)
                && name.ends_with(['t', 'x', 'e']))
            .then(|| alloc::format!("rx{name}"));
            if let Some(product) = with_series {
                return Self::called(&product);
            }
            let mut spellings = [name].into_iter().chain(stems.filter(is_product));
            if let Some(found) =
                spellings.find_map(|it| Some(exactly(it)).filter(|it| !it.is_empty()))
            {
                return found;
            }
            match BRANDS.iter().find_map(|brand| name.strip_prefix(brand)) {
                Some(rest) => name = rest.trim_start_matches([' ', '-', '_']),
                None => return generation(name),
            }
        }
    }

    /// Its code names and products, for a menu or a search.
    pub fn popular_names(&self) -> impl Iterator<Item = &'static str> {
        let rows = NAMES.iter().filter(|row| row.0 == [self.id()]);
        rows.flat_map(|row| row.1).copied()
    }

    /// The letters with which each name can start, by which a text rules out most of its words quickly.
    #[doc(hidden)]
    pub fn name_openings() -> BTreeSet<String> {
        let aliases = Self::all().iter().flat_map(|processor| processor.aliases);
        let openings = |name: &&str| {
            let joined: String = letters(name).map(char::from).collect();
            [name.to_ascii_lowercase(), joined]
                .map(|name| name.chars().take_while(char::is_ascii_alphabetic).collect())
        };
        (NAMES.iter().flat_map(|row| row.1).chain(aliases))
            .flat_map(openings)
            .collect()
    }
}
