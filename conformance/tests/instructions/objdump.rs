//! Runs llvm-objdump on bare code or on a file, and reads its listing.

use std::io::Write;

use kdscope_conformance::llvm;
use kdscope_isa::Wave;

/// An instruction as llvm-objdump lists it.
pub struct Listed<'a> {
    pub offset: usize,
    pub length: usize,
    pub text: &'a str,
}

pub fn disassemble(code: &[u8], processor: &str, wave: Wave) -> String {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(code).unwrap();
    let source = format!(".incbin {:?}", file.path());
    let cpu = format!("--mcpu={processor}");
    let arguments = [
        "--triple=amdgcn-amd-amdhsa",
        &cpu,
        "--filetype=obj",
        "-o",
        "-",
    ];
    let object = llvm("llvm-mc-22", &arguments, source.as_bytes()).unwrap();
    list(&object, processor, wave, &[])
}

/// The listing of an ELF file, with more `options`.
pub fn list(object: &[u8], processor: &str, wave: Wave, options: &[&str]) -> String {
    let cpu = format!("--mcpu={processor}");
    let lanes = if wave == Wave::Wave32 { 32 } else { 64 };
    // Without this, it takes the high half of a VGPR for a register past 127.
    let has_halves = processor.starts_with("gfx11") || processor.starts_with("gfx12");
    let halves = if has_halves { ",+real-true16" } else { "" };
    let features = format!("--mattr=+wavefrontsize{lanes}{halves}");
    let arguments = [&["-d", "-z", &cpu, &features], options].concat();
    let listing = llvm("llvm-objdump-22", &arguments, object);
    String::from_utf8(listing.unwrap()).expect("a listing is text")
}

/// The lines of the form `\tv_nop   // 000000001000: 7E000000 <remark>`.
pub fn instructions(listing: &str) -> impl Iterator<Item = Listed<'_>> {
    listing.lines().filter_map(|line| {
        let (text, place) = line.strip_prefix('\t')?.rsplit_once("// ")?;
        let (offset, dwords) = place.split_once(": ")?;
        let is_dword = |word: &&str| u32::from_str_radix(word, 16).is_ok();
        Some(Listed {
            offset: usize::from_str_radix(offset, 16).ok()?,
            length: 4 * dwords.split(' ').take_while(is_dword).count(),
            text: text.trim_end(),
        })
    })
}
