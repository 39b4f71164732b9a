//! Rules about sizes: against the metadata, against the processor, and of the stack.

use alloc::format;
use alloc::string::String;

use super::{Kernel, Report, Rule, Scope, Severity, example, recorded_modes};
use crate::analysis::excess::NAMES_OF_A_KIND;
use crate::analysis::sample;
use crate::descriptor::{Descriptor, cited};
use crate::layout::Setting;

fn needing_4096_bytes(lds: u64) -> Descriptor {
    let kernel = sample::kernel("gfx942").with_setting(Setting::Lds, lds);
    kernel.with_metadata(|metadata| metadata.lds_bytes = Some(4096))
}

pub(super) const METADATA_MISMATCH: Rule = Rule {
    id: "metadata-mismatch",
    severity: Severity::Error,
    explanation: "The wave size, LDS size, scratch size or kernarg size differs between the descriptor and the metadata. \
        HIP takes the last three from the metadata alone, while plain HSA programs and rocprofv3 take them from the descriptor, \
        so one of them acts on a wrong value. A kernarg size of 0 in the descriptor means \"not given\" and passes. \
        The runtime takes the dynamic stack from the descriptor's bit, so it is also an error if the metadata alone has one, \
        except in code objects v3 and v4, which lack the bit. \
        A WGP mode that differs from the metadata's gives a warning, as does a wavefront_size in amd_kernel_code_t that contradicts the wave32 bit. \
        When you save an edit, the metadata follows it.",
    bad: example(
        "The metadata has 4096 bytes of LDS, and the descriptor 1024.",
        || needing_4096_bytes(1024),
    ),
    good: example("Both have 4096.", || needing_4096_bytes(4096)),
    scope: Scope::Bits,
    run: metadata_mismatch,
};

fn metadata_mismatch(kernel: &Kernel, report: &mut Report) {
    let metadata = kernel.metadata;
    if let (Some(own), Some(recorded)) = (kernel.stated_lanes, metadata.wave_size)
        && own != recorded
    {
        let message = format!(
            "The descriptor runs waves of {own} lanes, but the metadata says that the code is for {recorded}. \
            Its lane masks would have the wrong width."
        );
        let finding = report.add(kernel.slot(Setting::Wave32), message);
        if kernel.processor.wave_sizes().contains(&recorded) {
            finding.offer(format!("Switch to wave{recorded}"), (recorded == 32).into());
        }
    }
    recorded_modes::wavefront_size_mismatch(kernel, report);
    if kernel.is_shader() || kernel.descriptor.facts.metadata.is_none() {
        return;
    }
    recorded_modes::wgp_mode_mismatch(kernel, report);
    let kernarg = kernel.amount(Setting::Kernarg).filter(|&bytes| bytes > 0);
    for (setting, what, own, recorded) in [
        (Setting::Lds, "LDS", kernel.lds, metadata.lds_bytes),
        (
            Setting::Scratch,
            "scratch",
            kernel.scratch,
            metadata.scratch_bytes,
        ),
        (
            Setting::Kernarg,
            "arguments",
            kernarg,
            metadata.kernarg_bytes,
        ),
    ] {
        if let Some((own, recorded)) = own.zip(recorded).filter(|(own, recorded)| own != recorded) {
            let message = format!(
                "The descriptor has {own} bytes of {what}, but the metadata has {recorded}. \
                HIP goes by the metadata, and plain HSA programs by the descriptor."
            );
            let finding = report.add(kernel.slot(setting), message);
            if recorded > own {
                finding.offer(format!("Raise it to {recorded} bytes"), recorded.into());
            }
        }
    }
    let has_bit = !matches!(kernel.descriptor.facts.code_object_version, Some(3 | 4));
    if has_bit
        && metadata.dynamic_stack == Some(true)
        && kernel.raw(Setting::DynamicStack) == Some(0)
    {
        let message = "The metadata says that the code has a dynamic stack, but the descriptor's bit is off. \
            The runtime goes by the bit, so it adds no room and the stack may overflow.";
        let finding = report.add(kernel.slot(Setting::DynamicStack), message.into());
        finding.offer("Turn the dynamic stack on".into(), 1);
    }
}

pub(super) const RESOURCE_LIMIT: Rule = Rule {
    id: "resource-limit",
    severity: Severity::Error,
    explanation: "The kernel asks for more VGPRs, LDS or scratch than the processor has, puts ACCUM_OFFSET past its VGPRs, \
        or uses a wave size that the processor lacks. The assembler accepts most of these, and the launch then fails. \
        LDS and scratch that a launch adds count too.",
    bad: example("A gfx90a kernel asks for 70000 bytes of LDS.", || {
        sample::kernel("gfx90a").with_setting(Setting::Lds, 70000)
    }),
    good: example("gfx950 has 160 KiB.", || {
        sample::kernel("gfx950").with_setting(Setting::Lds, 70000)
    }),
    scope: Scope::KnownProcessor,
    run: |kernel, report| {
        vgpr_limits(kernel, report);
        count_limits(kernel, report);
        size_limits(kernel, report);
        wave_size_limit(kernel, report);
    },
};

fn vgpr_limits(kernel: &Kernel, report: &mut Report) {
    // A count is the same in either wave size.
    let lanes = (kernel.stated_lanes).or(kernel.rests_on_counts().then_some(kernel.lanes));
    let Some((vgprs, lanes)) = kernel.vgprs.zip(lanes) else {
        return;
    };
    let (most, name) = (kernel.processor.max_vgprs(), kernel.processor.name);
    let shared = kernel.shared_vgprs();
    if vgprs > kernel.most_vgprs() {
        let and_shared = if shared > 0 {
            format!(" and {shared} shared ones")
        } else {
            String::new()
        };
        let message = format!(
            "{} asks for {vgprs} VGPRs{and_shared}, but a wave on {name} can have {most}. The launch would fail.",
            kernel.asker()
        );
        report
            .add(kernel.slot(Setting::Vgprs), message)
            .at(kernel.slot(Setting::SharedVgprs).filter(|_| shared > 0));
    } else if shared > 0 && lanes == 32 {
        let message = format!(
            "The descriptor asks for {shared} shared VGPRs in wave32. Only the two halves of a wave64 can share any."
        );
        report.add(kernel.slot(Setting::SharedVgprs), message);
    }
    if let Some(split) = kernel
        .amount(Setting::AccumOffset)
        .filter(|&split| split > vgprs)
    {
        let message = format!(
            "ACCUM_OFFSET puts the first AGPR at register {split}, past the {vgprs} that the wave has. Every AGPR would lie outside the allocation."
        );
        report
            .add(kernel.slot(Setting::AccumOffset), message)
            .at(kernel.slot(Setting::Vgprs));
    }
}

/// What counts can claim and no field could.
fn count_limits(kernel: &Kernel, report: &mut Report) {
    if !kernel.rests_on_counts() {
        return;
    }
    let (processor, counts) = (kernel.processor, kernel.metadata);
    let name = processor.name;
    if let Some(sgprs) = kernel.excess_sgprs() {
        let most = processor.addressable_sgprs();
        let message =
            format!("The kernel asks for {sgprs} SGPRs, but code on {name} can name {most}.");
        report.add(kernel.slot(Setting::Sgprs), message);
    }
    if let Some(agprs) = kernel.absent_agprs() {
        report.add(
            None,
            format!("The kernel asks for {agprs} AGPRs, but {name} has none."),
        );
    }
    for (count, kind) in kernel.unnameable_vgprs() {
        let message = format!(
            "The kernel asks for {count} {kind}, but code on {name} can name {NAMES_OF_A_KIND}."
        );
        report.add(kernel.slot(Setting::Vgprs), message);
    }
    if let Some(lanes) = counts
        .wave_size
        .filter(|it| !processor.wave_sizes().contains(it))
    {
        report.add(
            None,
            format!("The kernel is for waves of {lanes} lanes, which {name} does not run."),
        );
    }
}

fn size_limits(kernel: &Kernel, report: &mut Report) {
    let (processor, name) = (kernel.processor, kernel.processor.name);
    if let Some(total) = kernel
        .total_lds()
        .filter(|&total| total > processor.max_lds())
    {
        let dynamic = kernel.dynamic_lds();
        let of_launch = if dynamic > 0 {
            format!(", {dynamic} of them from the launch")
        } else {
            String::new()
        };
        let message = format!(
            "A work-group needs {total} bytes of LDS{of_launch}, but {name} allows {}. The launch would fail.",
            processor.max_lds()
        );
        report.add(kernel.slot(Setting::Lds), message);
    }
    if let Some(scratch) = kernel.excess_scratch() {
        let most = kernel.most_scratch();
        let message = format!(
            "Each lane needs {scratch} bytes of scratch, but {name} can give it {most}. The launch would fail."
        );
        report.add(kernel.slot(Setting::Scratch), message);
    }
}

fn wave_size_limit(kernel: &Kernel, report: &mut Report) {
    // Where there is no wave32 the flag has no row, so it is read by its place.
    let Some(flag) = kernel.descriptor.layout().bits_of(Setting::Wave32) else {
        return;
    };
    let (descriptor, sizes) = (kernel.descriptor, kernel.processor.wave_sizes());
    let lacks = |lanes: u32| {
        let (name, size) = (kernel.processor.name, sizes[0]);
        format!(
            "The descriptor asks for waves of {lanes} lanes, which {name} does not run. Code built for them would go wrong in waves of {size}."
        )
    };
    let by_flag = descriptor
        .read(flag.clone())
        .map(|bit| if bit == 1 { 32 } else { 64 });
    if let Some(lanes) = by_flag.filter(|lanes| !sizes.contains(lanes)) {
        let slot = descriptor
            .slots()
            .into_iter()
            .find(|slot| slot.bits().contains(&flag.start));
        report.add(slot, lacks(lanes)).bits = alloc::vec![flag];
    } else if let Some(log2 @ 1..32) = kernel.raw(Setting::WaveSize)
        && !sizes.contains(&(1 << log2))
    {
        report.add(kernel.slot(Setting::WaveSize), lacks(1 << log2));
    }
}

fn spilling(enabled: u64) -> Descriptor {
    sample::kernel("gfx1100")
        .with_setting(Setting::Scratch, 64)
        .with_setting(Setting::ScratchOn, enabled)
}

pub(super) const SCRATCH_DISABLED: Rule = Rule {
    id: "scratch-disabled",
    severity: Severity::Error,
    explanation: "The kernel has scratch instructions, a private size or a dynamic stack, but the bit that sets up scratch is off. \
        Its waves get no scratch of their own, so the stack and spills fault or land in another wave's. \
        Scratch instructions with the bit on and a size of 0 give a warning, as a launch can still ask for more.",
    bad: example(
        "The private size is 64 bytes, and the private segment is off.",
        || spilling(0),
    ),
    good: example("The private segment is on.", || spilling(1)),
    scope: Scope::AnyProcessor,
    run: scratch_disabled,
};

fn scratch_disabled(kernel: &Kernel, report: &mut Report) {
    // Mesa sets a graphics stage's bit itself, after the compiler.
    let is_left_to_driver = kernel.is_graphics() && kernel.slot(Setting::WaveScratch).is_some();
    let instruction = kernel.stack_access();
    if let Some(instruction) = instruction
        && !kernel.is_shader()
        && kernel.is_on(Setting::ScratchOn)
        && kernel.scratch == Some(0)
        && !kernel.has_dynamic_stack()
        // Otherwise it is an overrun.
        && kernel.memory().is_none_or(|it| it.stack.least.is_none())
    {
        let message = format!(
            "{} accesses scratch, but the private size is 0. Unless the launch asks for more, the lanes have none.",
            cited(instruction)
        );
        let finding = report.add(kernel.slot(Setting::Scratch), message);
        finding.citing([instruction]).as_only(Severity::Warning);
    }
    let (need, setting) = match kernel.scratch {
        _ if is_left_to_driver || kernel.raw(Setting::ScratchOn) != Some(0) => return,
        _ if let Some(instruction) = instruction => (
            format!("{} accesses scratch", cited(instruction)),
            Setting::Scratch,
        ),
        Some(bytes @ 1..) => (
            format!("Each lane needs {bytes} bytes of scratch"),
            Setting::Scratch,
        ),
        _ if kernel.is_on(Setting::DynamicStack) => (
            "The kernel has a dynamic stack".into(),
            Setting::DynamicStack,
        ),
        _ => return,
    };
    let message = format!(
        "{need}, but the private segment is off. The wave would get no scratch of its own for its stack and spills."
    );
    let finding = report
        .add(kernel.slot(Setting::ScratchOn), message)
        .citing(instruction)
        .at(kernel.slot(setting));
    let can_reach_scratch = kernel.processor.has_architected_flat_scratch()
        || kernel.is_on(Setting::ScratchBuffer)
        || kernel.is_on(Setting::FlatScratch);
    if can_reach_scratch && kernel.knows_processor() {
        finding.offer("Turn the private segment on".into(), 1);
    }
}

pub(super) const DYNAMIC_STACK: Rule = Rule {
    id: "dynamic-stack",
    severity: Severity::Note,
    explanation: "The compiler could not bound the stack, because of recursion, an indirect call or a variable-sized allocation. \
        Whoever launches the kernel must add room to the fixed private size; HIP does so if the descriptor's bit is set, whatever the metadata says. A launcher that passes only the fixed size lets the stack overflow silently.",
    bad: example("The dynamic stack bit is set.", || {
        spilling(1).with_setting(Setting::DynamicStack, 1)
    }),
    good: example("The stack's size is known.", || spilling(1)),
    scope: Scope::AnyProcessor,
    run: |kernel, report| {
        if kernel.has_dynamic_stack() {
            let fixed = kernel
                .scratch
                .map_or("size".into(), |bytes| format!("{bytes} bytes a lane"));
            let message = format!(
                "The stack has no known bound. The launcher must add room to the fixed {fixed}, or the stack may overflow."
            );
            report.add(kernel.slot(Setting::DynamicStack), message);
        }
    },
};
