//! The 64-byte kernel descriptor of code object v3 to v6.

use alloc::vec::Vec;

use super::Format::*;
use super::compute::{RSRC1, RSRC2, RSRC3};
use super::field::{Field, Reading, Word, bits, flag, packed, padding, plain, scalar};
use super::row::{LayoutRow, Subject, bytes_with};
use super::{Setting, Signs, Slot, Syntax, Tiles};
use crate::analysis::checks::CODE_RULES;
use crate::descriptor::Descriptor;
use crate::target::Families as F;
use crate::target::Family::*;
use crate::target::Processor;

pub(super) static ROW: LayoutRow = LayoutRow {
    id: "kernel-descriptor",
    title: "kernel descriptor",
    other_names: &["kernel_descriptor_t", ".amdhsa_kernel"],
    about: "The 64 bytes that tell the command processor how to start a kernel, in code object v3 and later. \
        They lie in read-only data under the symbol NAME.kd, and a dispatch packet holds their address. All numbers are little-endian.",
    subject: Subject::Kernel,
    link_number: 0,
    size: Some(64),
    code_object_versions: 3..7,
    moving_bytes: 16..24,
    common_id: Slot::id,
    words: WORDS,
    variant: |_| "",
    is_for_hsa: |_| true,
    compiler_writes: |_| false,
    tiles: Tiles::Resources,
    rules: CODE_RULES,
    word_problems: |_, _| Vec::new(),
    signs: Signs {
        is_aligned: true,
        opening: &[],
        claims: |_| false,
        resembles,
        is_certain,
        oddity: |_| None,
    },
    formats: &[Hex, ObjdumpRows, FileCheck, CArray, Assembly, Data],
    syntax: Syntax::Amdhsa,
    data_header: &[
        ".rodata",
        ".p2align 6",
        ".globl NAME",
        ".type NAME,@object",
        ".size NAME, 64",
        "NAME:",
    ],
    best_known_on: &[Gfx90a, Gfx11],
    example: |processor, _| example(processor),
};

/// A kernel with an argument pointer and a work-group id, and otherwise llc's usual settings.
fn example(processor: &Processor) -> Vec<u8> {
    let rsrc1 = match processor.family {
        Gfx125 | Gfx13 => 0xc00f_0000,
        Gfx117 | Gfx12 => 0xe00f_0000,
        family if family >= Gfx10 => 0xe0af_0000,
        _ if processor.has_sgpr_init_bug() => 0x00af_02c0,
        _ => 0x00af_0040,
    };
    let (rsrc2, inputs) = match processor.has_architected_flat_scratch() {
        true => (0x84, 0x8),
        false => (0x8c, 0x9),
    };
    let properties = inputs | u32::from(processor.wave_sizes()[0] == 32) << WAVE32.low;
    bytes_with(
        64,
        &[
            (8, 16),
            (16, 0x1040),
            (48, rsrc1),
            (52, rsrc2),
            (56, properties),
        ],
    )
}

fn is_certain(bytes: &Descriptor) -> bool {
    let reserved = (96..128).chain(192..352).chain(480..512);
    let wrong_bits = reserved.filter(|&bit| bytes.any_set(bit..bit + 1)).count();
    let is_set_up =
        bytes.any_set(400..408) && wrong_bits <= 2 || bytes.any_set(416..464) && wrong_bits == 0;
    is_set_up && resembles(bytes)
}

fn resembles(bytes: &Descriptor) -> bool {
    /// No kernel has as much LDS, scratch for a lane, or arguments.
    const SIZE_BITS: usize = 22;
    let word = |index: usize| index * 32..index * 32 + 32;
    let count = |faults: &[bool]| faults.iter().filter(|&&fault| fault).count();
    let is_too_large = |index| bytes.any_set(word(index).start + SIZE_BITS..word(index).end);
    let in_first_row = count(&[
        is_too_large(0),
        is_too_large(1),
        is_too_large(2),
        bytes.any_set(word(3)),
    ]);
    let is_far = |entry: u64| i32::try_from(entry as i64).is_err() || !entry.is_multiple_of(4);
    let elsewhere = [6, 7, 8, 9, 10, 15]
        .into_iter()
        .filter(|&index| bytes.any_set(word(index)))
        .count()
        + count(&[
            bytes.read(128..192).is_some_and(is_far),
            // What only a dispatch sets in rsrc1 and in rsrc2, and what is reserved in the properties.
            bytes.any_set(394..396) || bytes.any_set(404..405) || bytes.any_set(406..407),
            bytes.any_set(429..440) || bytes.any_set(447..448),
            bytes.any_set(455..458) || bytes.any_set(460..464),
        ]);
    // Compilers round to nearest, and keep the denormals of doubles.
    let has_usual_modes = bytes.read(396..400) == Some(0) && bytes.read(402..404) == Some(3);
    let is_set_up = bytes.any_set(400..408) || bytes.any_set(416..464);
    let faults = in_first_row + elsewhere;
    match bytes.read(word(12)) {
        _ if has_usual_modes => in_first_row.min(1) + elsewhere <= 2,
        _ if is_set_up => faults <= usize::from(bytes.unknown_mask().is_none()),
        None => faults == 0,
        Some(_) => false,
    }
}

const PRELOADING: F = F::span(Gfx90a, Gfx94).and(F::only(Gfx125));

// The inputs below open `amd_kernel_code_t`'s properties too.
#[rustfmt::skip]
pub(super) const USER_INPUTS: [Field; 7] = [
    flag(0, "enable_sgpr_private_segment_buffer", "buf").holds(Setting::ScratchBuffer).means("off", "4 user SGPRs")
        .set_by(&[".amdhsa_user_sgpr_private_segment_buffer"])
        .about("Passes the buffer resource through which the wave reaches scratch memory, in four user SGPRs. \
            On gfx9.4 and from gfx11 the hardware sets up scratch itself and this must be zero."),
    flag(1, "enable_sgpr_dispatch_ptr", "dsp").holds(Setting::DispatchPointer).means("off", "2 user SGPRs").set_by(&[".amdhsa_user_sgpr_dispatch_ptr"])
        .about("Passes the address of the dispatch packet in two user SGPRs. \
            The kernel can read its grid and work-group sizes there."),
    flag(2, "enable_sgpr_queue_ptr", "que").holds(Setting::QueuePointer).means("off", "2 user SGPRs").set_by(&[".amdhsa_user_sgpr_queue_ptr"])
        .about("Passes the address of the queue that launched the kernel, in two user SGPRs. \
            Code for older processors needs it to trap and to turn LDS or scratch addresses into flat ones."),
    flag(3, "enable_sgpr_kernarg_segment_ptr", "arg").holds(Setting::KernargPointer).means("off", "2 user SGPRs").set_by(&[".amdhsa_user_sgpr_kernarg_segment_ptr"])
        .about("Passes the address of the kernel's arguments in two user SGPRs. \
            Any kernel that loads an argument from memory needs it."),
    flag(4, "enable_sgpr_dispatch_id", "id").means("off", "2 user SGPRs").set_by(&[".amdhsa_user_sgpr_dispatch_id"])
        .about("Passes the launch's 64-bit position in its queue, in two user SGPRs. \
            It tells one launch of a kernel from the next."),
    flag(5, "enable_sgpr_flat_scratch_init", "flt").holds(Setting::FlatScratch).means("off", "2 user SGPRs").set_by(&[".amdhsa_user_sgpr_flat_scratch_init"])
        .about("Passes what the kernel's first instructions need to make flat addresses reach scratch, in two user SGPRs. \
            On gfx9.4 and from gfx11 the hardware does that itself and this must be zero."),
    flag(6, "enable_sgpr_private_segment_size", "siz").means("off", "1 user SGPR").set_by(&[".amdhsa_user_sgpr_private_segment_size"])
        .about("Passes the scratch bytes that this launch gives each lane, in one user SGPR. \
            That can be more than the fixed size when the launcher adds a stack."),
];

#[rustfmt::skip]
pub(super) const WAVE32: Field = flag(10, "enable_wavefront_size32", "w32").holds(Setting::Wave32).on(F::since(Gfx10)).means("64 lanes", "32 lanes")
    .also(&["wavefront_size32"]).set_by(&[".amdhsa_wavefront_size32"])
    .about("Runs the kernel in waves of 32 lanes instead of 64; the code is compiled for one or the other. \
        It also doubles the VGPR block, so flipping it changes what an untouched VGPR count grants.");

#[rustfmt::skip]
const WORDS: &[Word] = &[
    packed(48, 4, "compute_pgm_rsrc1", "rsrc1", RSRC1),
    packed(52, 4, "compute_pgm_rsrc2", "rsrc2", RSRC2),
    packed(44, 4, "compute_pgm_rsrc3", "rsrc3", RSRC3),
    packed(56, 2, "kernel_code_properties", "properties", &[
        USER_INPUTS[0], USER_INPUTS[1], USER_INPUTS[2], USER_INPUTS[3], USER_INPUTS[4], USER_INPUTS[5], USER_INPUTS[6],
        WAVE32,
        flag(11, "uses_dynamic_stack", "stk").holds(Setting::DynamicStack).means("stack size is known", "stack size is open").set_by(&[".amdhsa_uses_dynamic_stack"])
            .about("Says that the compiler could not bound the stack, because of recursion, an indirect call or a variable-sized allocation. \
                The launcher must then add room to the fixed private size. The runtime goes by this bit, not by the metadata's copy."),
    ]),
    packed(58, 2, "kernarg_preload", "preload", &[
        bits(6, 0, "kernarg_preload_spec_length", "length").holds(Setting::PreloadLength).on(PRELOADING).counts(1, "dwords")
            .also(&["kernarg_preload_length"]).set_by(&[".amdhsa_user_sgpr_kernarg_preload_length"])
            .about("How many dwords of the arguments arrive in user SGPRs, which saves the first loads. They count towards the user SGPR count. \
                When it is not zero, firmware that preloads starts the kernel 256 bytes past its entry, so the code must be built for it."),
        bits(15, 7, "kernarg_preload_spec_offset", "offset").holds(Setting::PreloadOffset).on(PRELOADING).counts(4, "bytes")
            .also(&["kernarg_preload_offset"]).set_by(&[".amdhsa_user_sgpr_kernarg_preload_offset"])
            .about("Where in the arguments the preloaded run begins, in dwords. \
                Compilers preload from the first argument and leave it zero."),
    ]),
    plain(0, &[scalar(4, "group_segment_fixed_size", "group size").holds(Setting::Lds).counts(1, "bytes")
        .also(&["LDSByteSize"]).set_by(&[".amdhsa_group_segment_fixed_size"])
        .about("The LDS that each work-group needs for the variables known at compile time, __shared__ in HIP. \
            A launch may ask for more on top. The total limits how many work-groups fit on a compute unit.")]),
    plain(4, &[scalar(4, "private_segment_fixed_size", "private size").holds(Setting::Scratch).counts(1, "bytes")
        .also(&["ScratchSize"]).set_by(&[".amdhsa_private_segment_fixed_size"])
        .about("The scratch memory that each lane needs for its stack and spilled registers. \
            Scratch lives in device memory, so anything but zero is worth a look in a hot kernel.")]),
    plain(8, &[scalar(4, "kernarg_size", "kernarg size").holds(Setting::Kernarg).counts(1, "bytes").set_by(&[".amdhsa_kernarg_size"])
        .about("The size of the kernel's arguments, hidden ones included. \
            Zero can also mean that it was not given, as in code object v3; the metadata then has it.")]),
    plain(16, &[scalar(8, "kernel_code_entry_byte_offset", "entry offset").holds(Setting::Entry).reads(Reading::Signed("bytes"))
        .about("The distance from this descriptor to the kernel's first instruction, which must be 256-byte aligned. \
            In a relocatable file it is zero, and the linker fills it in.")]),
    padding(12, 4),
    padding(24, 20),
    padding(60, 4),
];
