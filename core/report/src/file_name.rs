//! Names for what is saved of a kernel.

use alloc::format;
use alloc::string::{String, ToString};

use kdscope_model::descriptor::{Descriptor, ProcessorSource, demangle};

/// Leaves room for a library's name and a suffix within the 255 bytes of a file name.
const NAME_LENGTH: usize = 64;

/// The kernel and its target as part of a file name that any system takes: `scale-gfx90a_xnack-`.
///
/// A name that had to be cut or changed gets a checksum of the symbol, so that overloads stay apart.
pub fn file_stem(descriptor: &Descriptor) -> String {
    let target = match descriptor.facts.processor {
        ProcessorSource::Unknown(mach) => format!("mach-{mach:#04x}"),
        _ => descriptor.target.to_string().replace(':', "_"),
    };
    let symbol = &descriptor.facts.name;
    if symbol.is_empty() {
        return format!("{}-{target}", descriptor.layout().id());
    }
    let name = short_name(&demangle(symbol));
    if name == *symbol {
        return format!("{name}-{target}");
    }
    let sum = crc::Crc::<u32>::new(&crc::CRC_32_ISO_HDLC).checksum(symbol.as_bytes());
    format!("{name}-{sum:08x}-{target}")
}

/// A function's own name, without its result, scope and arguments.
fn short_name(name: &str) -> String {
    let name = name.replace("(anonymous namespace)", "");
    let head = name.split(['(', '<']).next().unwrap_or_default();
    let own = head.rsplit([' ', ':']).find(|part| !part.is_empty());
    let safe = |c: char| if c.is_ascii_alphanumeric() { c } else { '_' };
    let characters = own.unwrap_or("kernel").chars();
    characters.take(NAME_LENGTH).map(safe).collect()
}
