//! The rule about whether a kernel will load.

use alloc::format;
use alloc::string::String;

use super::{Kernel, Report, Rule, Scope, Severity, example};
use crate::analysis::sample;
use crate::descriptor::{LoadFault, Placement, demangle, printable};
use crate::layout::Layout;

const DESCRIPTOR_ALIGNMENT: u64 = 64;

pub(super) const UNLOADABLE: Rule = Rule {
    id: "unloadable",
    severity: Severity::Error,
    explanation: "ROCm's loader refuses the file, or cannot give a program this kernel. It needs a header for HSA, sound loadable segments, \
        and a definition of each symbol that it must fill in. It finds a kernel only by a global object named NAME.kd, \
        which an alias of the kernel needs too, and a descriptor must be aligned to 64 bytes. \
        A fault of the whole file is reported for each of its kernels. A relocatable file only needs linking, so only its aliases are checked.",
    bad: example(
        "A version script exports the kernel's name, and leaves its .kd symbol local.",
        || {
            let mut kernel = sample::kernel("gfx90a").linked();
            kernel.facts.loading.faults.push(LoadFault::LocalSymbol);
            kernel
        },
    ),
    good: example("It exports both.", || sample::kernel("gfx90a").linked()),
    scope: Scope::AnyProcessor,
    run: unloadable,
};

fn unloadable(kernel: &Kernel, report: &mut Report) {
    let facts = &kernel.descriptor.facts;
    for fault in &facts.loading.faults {
        report.add(None, message(fault, &printable(&facts.name)));
    }
    if let Some(Placement::Linked { address, .. }) = facts.placement
        && kernel.descriptor.layout() == Layout::KernelDescriptor
        && !address.is_multiple_of(DESCRIPTOR_ALIGNMENT)
    {
        let message = format!(
            "The descriptor lies at {address:#x}, but the hardware needs it aligned to {DESCRIPTOR_ALIGNMENT} bytes. Put `.p2align 6` in front of it."
        );
        report.add(None, message);
    }
}

fn message(fault: &LoadFault, kernel: &str) -> String {
    const RELINK: &str = "Link it with `ld.lld -shared`";
    match fault {
        LoadFault::OsAbi(os_abi) => format!(
            "The ELF header has OS ABI {os_abi}, and the loader takes only 64, which is HSA. Build and link for the triple amdgcn-amd-amdhsa."
        ),
        LoadFault::NoVersion => "The ELF header has ABI version 0 and no note gives the code object's version, so the loader refuses the file. \
            Keep the ABI version that the compiler writes: 2 for code object v4, 3 for v5 and 4 for v6."
            .into(),
        LoadFault::NoSegments => format!(
            "The file has no loadable segment in its program headers, so the loader refuses it. {RELINK}."
        ),
        LoadFault::OversizedSegment(index) => format!(
            "Segment {index} has more bytes than its memory or the file holds, so the loader refuses the file. {RELINK}, and check any tool that rewrites it afterwards."
        ),
        LoadFault::UnorderedSegment(index) => format!(
            "Segment {index} lies outside the span from the first loadable segment to the last, which is all that the loader allocates. \
            List the segments in the order of their addresses in the linker script."
        ),
        LoadFault::Undefined { name, others } => {
            let (subject, them) = match others {
                0 => ("is".into(), "it"),
                _ => (format!("and {others} more are"), "them"),
            };
            format!(
                "The symbol {} {subject} undefined, so the loader refuses the file unless the program defines {them} first. \
                Link the object or device library that has {them}; with `--no-undefined` the linker names all that is missing.",
                printable(&demangle(name))
            )
        }
        LoadFault::LocalSymbol => format!(
            "{kernel}.kd is not exported, and the loader skips local symbols, so no program can find this kernel. \
            Make the kernel global and not hidden, and list {kernel}.kd in any version script."
        ),
        LoadFault::UntypedSymbol => format!(
            "{kernel}.kd has no type, and the loader takes only objects, so no program can find this kernel. Add `.type {kernel}.kd,@object`."
        ),
        LoadFault::BareAlias(alias) => {
            let alias = printable(alias);
            format!(
                "The kernel is exported as {alias}, but there is no {alias}.kd, so no program can launch it by that name. \
                An alias gets no descriptor or metadata: give the kernel itself that name, and make it global."
            )
        }
    }
}
