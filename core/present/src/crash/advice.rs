//! The one thing to do next.

use alloc::format;
use alloc::string::String;

use kdscope_model::crash::{Cause, Client, Event, Reporter, Resource};
use kdscope_model::descriptor::printable;

use super::{Claim, ClaimKind, Evidence, place};

const RUN_THE_AGENT: &str = "Run it again under ROCm's debug agent, which prints the kernel and the instruction: \
    HSA_TOOLS_LIB=librocm-debug-agent.so.2 HSA_ENABLE_DEBUG=1.";
const LOG_THE_LAUNCH: &str = "Run it again with AMD_LOG_LEVEL=5 and AMD_SERIALIZE_KERNEL=3. \
    HIP then prints each launch, and the last is the one that failed.";
const SMALLER_STACK: &str =
    "Move the kernel's large arrays to global memory, or make them smaller.";
const SMALLER_LDS: &str =
    "Use smaller tiles, or keep part of the data in registers or global memory.";

fn for_excess(resource: Resource) -> &'static str {
    match resource {
        Resource::Stack | Resource::Scratch => SMALLER_STACK,
        Resource::Lds => SMALLER_LDS,
        Resource::Sgprs => {
            "Look for inline assembly that names or keeps many SGPRs. Without any, this is a fault of the compiler."
        }
        Resource::LaunchBound => {
            "Launch smaller work-groups, or raise the kernel's __launch_bounds__."
        }
        Resource::TritonLds => "Lower num_stages or the block sizes.",
        Resource::TritonWorkgroup => {
            "Lower num_warps. A warp has 64 work-items on an Instinct GPU."
        }
    }
}

fn for_cause(cause: Cause) -> Option<&'static str> {
    Some(match cause {
        Cause::WorkgroupSize => "Launch smaller work-groups.",
        Cause::Dimensions => {
            "Skip a launch that has no work, and give each unused axis the size 1."
        }
        Cause::Lds => SMALLER_LDS,
        Cause::Scratch => SMALLER_STACK,
        Cause::Registers => {
            "Launch smaller work-groups, or compile with __launch_bounds__ of this size."
        }
        Cause::Stack
        | Cause::Arguments
        | Cause::Inputs
        | Cause::OwnRegisters
        | Cause::Entry
        | Cause::Unloadable
        | Cause::UndefinedSymbol => "Mend what the findings show, and run it again.",
        _ => return None,
    })
}

pub(super) fn next_step(
    evidence: &Evidence,
    causes: &[(Cause, Claim)],
    file: Option<&str>,
) -> Option<String> {
    let crash = evidence.crash;
    let has_sizes = evidence.packet.is_some_and(|it| it.workgroup().is_some());
    // A cause that is likely only because it is the last one left still needs its evidence.
    let is_shown = |(cause, claim): &&(Cause, Claim)| match (cause, claim.kind) {
        (_, ClaimKind::Proved) => true,
        (Cause::Lds | Cause::Scratch, ClaimKind::Likely) => has_sizes,
        (
            Cause::Stack | Cause::Arguments | Cause::Inputs | Cause::OwnRegisters,
            ClaimKind::Likely,
        ) => evidence.kernel.is_some(),
        _ => false,
    };
    let remedy = causes
        .iter()
        .filter(is_shown)
        .find_map(|it| for_cause(it.0));
    if let Some(remedy) = crash.excess.map(|it| for_excess(it.resource)).or(remedy) {
        return Some(remedy.into());
    }
    let is_of_wave = crash.event().is_some_and(|it| it != Event::Ecc);
    let is_of_kernel = !matches!(
        crash.fault.client,
        Some(Client::CopyEngine | Client::CommandProcessor | Client::Other)
    );
    let can_find_kernel = !evidence.name.is_empty() || has_sizes || crash.counter.is_given();
    Some(match (evidence.kernel, file) {
        _ if crash.event() == Some(Event::Ecc) => "Look at the device's error counts with amd-smi. No change to the kernel helps.".into(),
        _ if !is_of_kernel => "Run it again with AMD_LOG_LEVEL=3 and AMD_SERIALIZE_COPY=3. The last call that HIP prints is then the one that failed.".into(),
        _ if !is_of_wave && causes.is_empty() && !crash.counter.is_given() => "Look at the call that returned it.".into(),
        (None, Some(file)) => format!("Give kdscope {}, which holds the code.", printable(file)),
        (None, _) if crash.object_size.is_some() => {
            "The code was only in memory. Give kdscope the library that it came from, or save it with ROCM_DEBUG_AGENT_OPTIONS=--save-code-objects.".into()
        }
        (None, _) if crash.reporter == Some(Reporter::Loader) => "Give kdscope the file that was being loaded.".into(),
        (None, _) if !evidence.name.is_empty() => format!("Give kdscope the program, library or code object that holds {}.", evidence.name),
        (None, _) if can_find_kernel => "Give kdscope the program, library or code object that was running.".into(),
        _ if is_of_wave && !crash.counter.is_given() => RUN_THE_AGENT.into(),
        _ if crash.reporter == Some(Reporter::Loader) => "Run it again with LOADER_ENABLE_LOGGING=1, and the loader prints its cause.".into(),
        _ if !is_of_wave && !has_sizes && !causes.is_empty() => LOG_THE_LAUNCH.into(),
        (Some(_), _) if evidence.is_of_other_build() => "Give kdscope the very build that ran, and choose its device's target.".into(),
        (Some(_), _) if matches!(crash.event(), Some(Event::MemoryFault | Event::AddressError)) => {
            match place::suspects(evidence).as_deref() {
                Some([_]) => "Hold the index of that access against the size of the buffer that the host passes.".into(),
                _ => "To stop at the very access, run it again in rocgdb after \"set amdgpu precise-memory on\".".into(),
            }
        }
        _ => return None,
    })
}
