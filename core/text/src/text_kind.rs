//! What a text without a descriptor seems to be, and what would give one.

use alloc::format;

use kdscope_assembler::scan::{self, has, has_any, starts_with_any};

use super::error::{Error, ErrorKind};
use super::wrapping::Line;

/// The kinds of text that people paste by mistake.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TextKind {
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
    TritonJson,
}

type Sign = fn(&Line) -> bool;

/// The first kind with a sign in any line decides.
#[rustfmt::skip]
const SIGNS: &[(TextKind, Sign)] = &[
    (TextKind::NvidiaBuild, |line| starts_with_any(line.text, &["ptxas info", ".target sm_"])),
    (TextKind::BuildLog, |line| has_any(line.text, &[": warning:", ": error:", "building cxx", "building hip", "linking cxx", "ninja:", "make[", "cmake error"])),
    (TextKind::Ir, |line| starts_with_any(line.text, &["define ", "attributes #"]) && has_any(line.text, &["@", "{"])),
    (TextKind::Disassembly, |line| line.text.starts_with("disassembly of section") || is_listed_instruction(line)),
    (TextKind::Assembly, |line| line.code.starts_with(['s', 'v']) && scan::is_instruction(line.code)),
    (TextKind::SourceCode, is_source_code),
    (TextKind::TritonJson, |line| has(line.text, "\"num_warps\":")),
    (TextKind::Profile, |line| has_any(line.text, &["totaldurationns", "kernel_name\",", "kernelname,", "kernel_name,"])),
    (TextKind::DeviceList, |line| has_any(line.text, &["hsa agents", "max waves per cu", "marketing name:"])),
    (TextKind::DriverLog, |line| has_any(line.text, &["amdgpu:", "[drm", "radv", "ring gfx"])),
    (TextKind::RuntimeTrace, |line| has_any(line.text, &["hipsuccess", "hiperror", "rocvirtual.", "rocdevice."])),
    (TextKind::BuildLog, |line| has_any(line.text, &["hipcc ", "clang++ ", "--offload-arch"])),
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

impl TextKind {
    pub fn of(lines: &[Line]) -> Option<Self> {
        let shows = |(_, sign): &&(Self, Sign)| lines.iter().any(sign);
        SIGNS.iter().find(shows).map(|row| row.0)
    }

    /// Whether it is a program's source, whose names and numbers need not be about a descriptor.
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
            Self::TritonJson => {
                "this JSON of Triton's is cut short, damaged or for another GPU than AMD's; \
                give the whole file, with its `name`, `shared` and `num_warps`"
            }
            Self::RuntimeTrace => {
                "this runtime log has no descriptor, no launch and no crash; \
                run with `AMD_LOG_LEVEL=5`, and give the program's file too"
            }
        }
    }
}

/// The error for lines in which no reader saw its shape.
pub fn no_descriptor(is_blank: bool, lines: &[Line]) -> Error {
    let cause = match TextKind::of(lines) {
        _ if is_blank => "the text is empty",
        Some(kind) => kind.advice(),
        None => "no descriptor found in this text",
    };
    let hint = "paste a hex dump, .amdhsa_ directives, words such as rsrc1=0x00af0084, or counts such as gfx942 140 vgprs";

    Error::new(ErrorKind::Nothing, &format!("{cause}. You can {hint}"))
}
