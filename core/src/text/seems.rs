//! What a text without a descriptor seems to be, and what would give one.

use alloc::format;

use super::scan::{self, has, has_any, starts_with_any};
use super::wrapping::Line;
use super::{Error, ErrorKind};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Seems {
    Ir,
    SourceCode,
    Disassembly,
    Assembly,
    NvidiaBuild,
    Profile,
    DeviceList,
    BuildLog,
    DriverLog,
    RuntimeTrace,
}

type Sign = fn(&Line) -> bool;

/// The first kind with a sign in any line decides.
#[rustfmt::skip]
const SIGNS: &[(Seems, Sign)] = &[
    (Seems::NvidiaBuild, |line| starts_with_any(line.text, &["ptxas info", ".target sm_"])),
    (Seems::BuildLog, |line| has_any(line.text, &[": warning:", ": error:", "building cxx", "building hip", "linking cxx", "ninja:", "make[", "cmake error"])),
    (Seems::Ir, |line| starts_with_any(line.text, &["define ", "attributes #"]) && has_any(line.text, &["@", "{"])),
    (Seems::Disassembly, |line| line.text.starts_with("disassembly of section") || is_listed_instruction(line)),
    (Seems::Assembly, |line| line.code.starts_with(['s', 'v']) && scan::is_instruction(line.code)),
    (Seems::SourceCode, is_source_code),
    (Seems::Profile, |line| has_any(line.text, &["totaldurationns", "kernel_name\",", "kernelname,", "kernel_name,"])),
    (Seems::DeviceList, |line| has_any(line.text, &["hsa agents", "max waves per cu", "marketing name:"])),
    (Seems::DriverLog, |line| has_any(line.text, &["amdgpu:", "[drm", "radv", "page fault (", "ring gfx"])),
    (Seems::RuntimeTrace, |line| has_any(line.text, &["hipsuccess", "hiperror", "rocvirtual.", "rocdevice.", "memory access fault"])),
    (Seems::BuildLog, |line| has_any(line.text, &["hipcc ", "clang++ ", "--offload-arch"])),
];

/// An instruction with its address or its bytes beside it.
fn is_listed_instruction(line: &Line) -> bool {
    let mut words = line.text.split_whitespace();
    let is_digits = |word: &str| scan::is_hex(scan::without_0x(word.trim_end_matches(':')));
    let has_address = line.text.contains("// 0000") || words.clone().next().is_some_and(is_digits);
    has_address && words.any(|word| word.starts_with(['s', 'v']) && scan::is_instruction(word))
}

fn is_source_code(line: &Line) -> bool {
    let openings = [
        "#include",
        "def ",
        "import ",
        "fn ",
        "pub fn ",
        "typedef ",
        "template",
        "@triton",
        "#version ",
    ];
    let declarations = [
        "int ",
        "void ",
        "const ",
        "static ",
        "unsigned ",
        "uint",
        "auto ",
        "let ",
        "struct ",
        "for (",
        "if (",
        "return ",
    ];
    has_any(line.text, &["__global__", "__kernel"])
        || starts_with_any(line.text, &openings)
        || starts_with_any(line.text, &declarations)
            && (line.text.ends_with([';', '{']) || has(line.text, "; //"))
}

impl Seems {
    pub fn of(lines: &[Line]) -> Option<Self> {
        let shows = |(_, sign): &&(Self, Sign)| lines.iter().any(sign);
        SIGNS.iter().find(shows).map(|row| row.0)
    }

    /// Whether its numbers and names are a program's own.
    pub fn is_program(self) -> bool {
        matches!(self, Self::Ir | Self::SourceCode)
    }

    fn advice(self) -> &'static str {
        match self {
            Self::Ir => {
                "this is source code, as LLVM IR, which has no descriptor until it is compiled; \
                give the output of `llc -mtriple=amdgcn-amd-amdhsa -mcpu=PROCESSOR`"
            }
            Self::SourceCode => {
                "this is source code, which has no descriptor until it is compiled; \
                give the built file, or what `hipcc -Rpass-analysis=kernel-resource-usage` prints"
            }
            Self::Disassembly => {
                "this disassembly has instructions but no descriptor; \
                give the file itself, or the output of `llvm-objdump -s -j .rodata FILE`"
            }
            Self::Assembly => {
                "this assembly has instructions but no descriptor; \
                give the whole .s file, with its .amdhsa_kernel block"
            }
            Self::NvidiaBuild => {
                "this is from NVIDIA's compiler, and has no descriptor for an AMD GPU; \
                the like of its figures comes from `hipcc -Rpass-analysis=kernel-resource-usage`"
            }
            Self::Profile => {
                "this profile has no descriptor and no register counts; \
                give the kernel trace of `rocprofv3 --kernel-trace --output-format csv`"
            }
            Self::DeviceList => {
                "this lists devices, and has no descriptor; give the program's file, or counts such as `gfx942 140 vgprs`"
            }
            Self::BuildLog => {
                "this build log has no descriptor and no register counts; \
                build with `-Rpass-analysis=kernel-resource-usage`, or give the built file"
            }
            Self::DriverLog => {
                "this driver's log has no descriptor; \
                run with `RADV_DEBUG=shaderstats` or `AMD_DEBUG=cs,stats`, or give the program's file"
            }
            Self::RuntimeTrace => {
                "this runtime log has no descriptor and no launch; \
                run with `AMD_LOG_LEVEL=4`, and give the program's file too"
            }
        }
    }
}

/// The error for lines in which no reader saw its shape.
pub(super) fn nothing_in(text: &str, lines: &[Line]) -> Error {
    let cause = match Seems::of(lines) {
        _ if text.trim().is_empty() => "the text is empty",
        Some(seems) => seems.advice(),
        None => "no descriptor found in this text",
    };
    let hint = "paste a hex dump, .amdhsa_ directives, words such as rsrc1=0x00af0084, or counts such as gfx942 140 vgprs";

    Error::new(ErrorKind::Nothing, &format!("{cause}. You can {hint}"))
}
