//! The comment that starts an export: `kdscope: kernel-descriptor for gfx1100 wave32 "name" (assumed)`.

use alloc::format;
use alloc::string::String;

use kdscope_assembler::scan::{self, after};
use kdscope_model::descriptor::{Descriptor, ProcessorSource};
use kdscope_model::layout::Layout;

use super::labels;

/// What a header gives beside its target, which is found like any other in a text.
pub struct Header {
    pub layout: Layout,
    pub wave_size: Option<u32>,
    pub name: String,
}

const WAVE: &str = " wave";

/// The header of a descriptor, without comment marks.
pub fn line(descriptor: &Descriptor) -> String {
    let (facts, layout) = (&descriptor.facts, descriptor.layout().id());
    let mut header = format!("{} {layout} for {}", labels::HEADER, descriptor.target);
    if let Some(lanes) = facts.wave_size {
        header += &format!("{WAVE}{lanes}");
    }
    if !facts.name.is_empty() {
        header += &format!(" \"{}\"", escaped(&facts.name));
    }
    if facts.processor != ProcessorSource::Stated {
        header += &format!(" {}", labels::ASSUMED);
    }
    header
}

impl Header {
    /// Reads a comment without its marks. The layout is matched in either case.
    pub fn parse(comment: &str) -> Option<Self> {
        let rest = scan::strip_label(comment, labels::HEADER)?.strip_prefix(' ')?;
        let is_named = |layout: &&Layout| scan::strip_label(rest, layout.id()).is_some();
        let layout = *Layout::ALL.iter().find(is_named)?;
        let (settings, name) = rest.split_once('"').unwrap_or((rest, ""));
        let lanes = after(settings, WAVE).and_then(|rest| rest.get(..2)?.parse().ok());
        Some(Self {
            layout,
            wave_size: lanes.filter(|lanes| matches!(lanes, 32 | 64)),
            name: scan::unescaped(name),
        })
    }
}

/// A name in which nothing can end a string, a comment or a line, or mean something to HTML or Markdown.
fn escaped(name: &str) -> String {
    let mut text = String::new();
    for byte in name.bytes() {
        if byte.is_ascii_alphanumeric() || b"_.$ ".contains(&byte) {
            text.push(byte.into());
        } else {
            text += &format!("\\{}{}{}", byte >> 6, byte >> 3 & 7, byte & 7);
        }
    }
    text
}

/// The kernel's name and a suffix as an assembler symbol.
pub fn symbol(descriptor: &Descriptor, suffix: &str) -> String {
    let name = escaped(&descriptor.facts.name);
    match name.as_bytes() {
        [] => format!("kernel{suffix}"),
        [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] if !name.contains(['\\', ' ']) => name + suffix,
        _ => format!("\"{name}{suffix}\""),
    }
}
