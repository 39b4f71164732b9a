//! `amd_kernel_code_t`: the 256-byte header in front of a kernel in code object v2 and in Mesa.

use alloc::string::String;
use alloc::vec::Vec;

use super::Format::*;
use super::compute::{RSRC1, RSRC2};
use super::field::{Reading, Word, bits, flag, packed, padding, plain, scalar};
use super::kernel_descriptor::{USER_INPUTS, WAVE32};
use super::row::{LayoutRow, Subject, bytes_with};
use super::{RawBytes, Setting, Signs, Slot, Syntax, Tiles};
use crate::analysis::checks::CODE_RULES;
use crate::descriptor::Descriptor;
use crate::target::{Family, Processor};

pub(super) static ROW: LayoutRow = LayoutRow {
    id: "amd-kernel-code",
    title: "amd_kernel_code_t",
    other_names: &["amd_kernel_code_t"],
    about: "The 256-byte header in front of a kernel's code in code object v2. \
        LLVM still writes it for Mesa's compute kernels. Its two register words have the same offsets as in the kernel descriptor.",
    subject: Subject::Kernel,
    link_number: 1,
    size: Some(256),
    code_object_versions: 2..3,
    moving_bytes: 0..0,
    common_id,
    words: WORDS,
    variant: |_| "",
    is_for_hsa: |version| version == Some(2),
    compiler_writes: |field| field.reading == Reading::ComputeLds,
    tiles: Tiles::Resources,
    rules: CODE_RULES,
    word_problems: |_, _| Vec::new(),
    signs: Signs {
        is_aligned: true,
        opening: VERSION_1,
        claims,
        resembles,
        is_certain: |bytes| bytes.read(0..32).is_some() && resembles(bytes),
        oddity: |_| None,
    },
    formats: &[Hex, ObjdumpRows, FileCheck, CArray, Assembly, Data],
    syntax: Syntax::KernelCode,
    data_header: &[".p2align 8"],
    best_known_on: &[Family::Gfx8],
    example: |processor, _| example(processor),
};

const VERSION_1: &[u8] = &[1, 0, 0, 0];

/// It starts with version 1, any minor version, and the kind of an AMD GPU. A fragment has only its size to show.
fn claims(raw: &RawBytes) -> bool {
    let has = |at: usize, bytes: &[u8]| (at..).zip(bytes).all(|(at, &it)| raw.byte(at) == Some(it));
    raw.bytes.len() >= 64 && has(0, VERSION_1) && has(5, &[0, 0, 0, 1, 0])
        || raw.bytes.len() == 256 && raw.byte(0).is_none()
}

fn resembles(bytes: &Descriptor) -> bool {
    let mut version_and_kind = [0..32, 64..80].into_iter();
    version_and_kind.all(|bits| bytes.read(bits).is_none_or(|it| it == 1))
}

fn common_id(slot: &Slot) -> String {
    match slot.field.setting {
        Some(Setting::Lds) => "group_segment_fixed_size".into(),
        Some(Setting::Scratch) => "private_segment_fixed_size".into(),
        Some(Setting::Kernarg) => "kernarg_size".into(),
        Some(Setting::DynamicStack) => "kernel_code_properties.uses_dynamic_stack".into(),
        _ => slot
            .id()
            .replace("code_properties.", "kernel_code_properties."),
    }
}

/// A kernel with an argument pointer and a work-group id, as llc 14 writes it before gfx10.
#[rustfmt::skip]
fn example(processor: &Processor) -> Vec<u8> {
    let [major, minor, stepping] = processor.isa_version.map(u32::from);
    let rsrc1 = if processor.has_sgpr_init_bug() { 0x00af_02c0 } else { 0x00af_0040 };
    bytes_with(256, &[
        (0, 1), (4, 2), (8, 1 | major << 16), (12, minor | stepping << 16), (16, 256), (48, rsrc1), (52, 0x8c),
        (56, 0x000a_0009), (72, 16), (84, 10 | 3 << 16), (100, 0x0604_0404), (104, 0xffff_ffff),
    ])
}

#[rustfmt::skip]
const WORDS: &[Word] = &[
    packed(48, 4, "compute_pgm_rsrc1", "rsrc1", RSRC1),
    packed(52, 4, "compute_pgm_rsrc2", "rsrc2", RSRC2),
    packed(56, 4, "code_properties", "properties", &[
        USER_INPUTS[0], USER_INPUTS[1], USER_INPUTS[2], USER_INPUTS[3], USER_INPUTS[4], USER_INPUTS[5], USER_INPUTS[6],
        flag(7, "enable_sgpr_grid_workgroup_count_x", "gX").means("off", "1 user SGPR")
            .about("Asks for the number of work-groups along X in a user SGPR. The 64-byte descriptor dropped this input."),
        flag(8, "enable_sgpr_grid_workgroup_count_y", "gY").means("off", "1 user SGPR")
            .about("Asks for the number of work-groups along Y in a user SGPR. The 64-byte descriptor dropped this input."),
        flag(9, "enable_sgpr_grid_workgroup_count_z", "gZ").means("off", "1 user SGPR")
            .about("Asks for the number of work-groups along Z in a user SGPR. The 64-byte descriptor dropped this input."),
        WAVE32,
        flag(16, "enable_ordered_append_gds", "gds")
            .about("Says that the kernel appends through the global data share in launch order. The dispatch must then number its waves."),
        bits(18, 17, "private_element_size", "elem").reads(Reading::Choice(&["2 bytes", "4 bytes", "8 bytes", "16 bytes"]))
            .about("How many bytes of one lane's scratch lie together before the next lane's begin. \
                It must match the scratch buffer resource that the runtime builds."),
        flag(19, "is_ptr64", "p64").means("32-bit pointers", "64-bit pointers")
            .about("The width of global addresses in the code. LLVM always uses 64 bits."),
        flag(20, "is_dynamic_callstack", "stk").holds(Setting::DynamicStack).means("stack size is known", "stack size is open")
            .about("Says that the compiler could not bound the stack. The launcher must then add room to the private segment size."),
        flag(21, "is_debug_enabled", "dbg")
            .about("Says that the code was built for a debugger. The two debug SGPR numbers are meaningful only then."),
        flag(22, "is_xnack_enabled", "xnk")
            .about("Says that the code copes with memory instructions being replayed after a page fault. \
                Later formats keep this in the ELF header instead."),
    ]),
    plain(0, &[scalar(4, "amd_code_version_major", "version").also(&["amd_kernel_code_version_major"])
        .about("The major version of this structure, not of the code object. It has only ever been 1.")]),
    plain(4, &[scalar(4, "amd_code_version_minor", "version").also(&["amd_kernel_code_version_minor"])
        .about("The minor version of this structure, raised for compatible additions. LLVM writes 2.")]),
    plain(8, &[scalar(2, "amd_machine_kind", "machine").reads(Reading::Choice(&["not given", "AMD GPU"]))
        .about("The kind of device that the code is for. Anything but 1 suggests that these bytes are no kernel header.")]),
    plain(10, &[scalar(2, "amd_machine_version_major", "machine")
        .about("The first part of the processor's version: the 8 of gfx803. With the next two it lets the header name its own processor.")]),
    plain(12, &[scalar(2, "amd_machine_version_minor", "machine")
        .about("The second part of the processor's version: the 0 of gfx803. It marks a variant of the generation.")]),
    plain(14, &[scalar(2, "amd_machine_version_stepping", "machine")
        .about("The last part of the processor's version: the 3 of gfx803. Names write it in hex, so 12 is the c of gfx90c.")]),
    plain(16, &[scalar(8, "kernel_code_entry_byte_offset", "entry offset").holds(Setting::Entry).reads(Reading::Signed("bytes"))
        .about("The distance from the start of this header to the first instruction. The code follows the header, so it is normally 256.")]),
    plain(24, &[scalar(8, "kernel_code_prefetch_byte_offset", "prefetch").reads(Reading::Signed("bytes"))
        .about("Where code worth fetching early begins, counted from this header. It is a hint, and LLVM leaves it zero.")]),
    plain(32, &[scalar(8, "kernel_code_prefetch_byte_size", "prefetch").counts(1, "bytes")
        .about("How much code is worth fetching early. Zero asks for none.")]),
    plain(40, &[scalar(8, "max_scratch_backing_memory_byte_size", "max scratch").counts(1, "bytes")
        .about("The scratch memory that the kernel would need to fill the whole GPU. LLVM leaves it zero and the runtime works it out.")]),
    plain(60, &[scalar(4, "workitem_private_segment_byte_size", "private size").holds(Setting::Scratch).counts(1, "bytes")
        .about("The scratch memory that each lane needs for its stack and spilled registers. \
            The 64-byte descriptor calls it private_segment_fixed_size.")]),
    plain(64, &[scalar(4, "workgroup_group_segment_byte_size", "group size").holds(Setting::Lds).counts(1, "bytes")
        .about("The LDS that each work-group needs, before any that the launch adds. \
            The 64-byte descriptor calls it group_segment_fixed_size.")]),
    plain(68, &[scalar(4, "gds_segment_byte_size", "GDS size").counts(1, "bytes")
        .about("How much of the global data share, a small memory common to the whole GPU, the kernel needs. Compiled kernels use none.")]),
    plain(72, &[scalar(8, "kernarg_segment_byte_size", "kernarg size").holds(Setting::Kernarg).counts(1, "bytes")
        .about("The size of the kernel's arguments, hidden ones included. The launcher must supply at least this much.")]),
    plain(80, &[scalar(4, "workgroup_fbarrier_count", "barriers").counts(1, "barriers")
        .about("How many of HSAIL's fine-grained barriers a work-group uses. LLVM makes none.")]),
    plain(84, &[scalar(2, "wavefront_sgpr_count", "SGPRs").holds(Setting::UsedSgprs).counts(1, "SGPRs")
        .about("The exact number of scalar registers in use, VCC and the other reserved ones included. \
            It informs tools; the hardware allocates by the count in compute_pgm_rsrc1.")]),
    plain(86, &[scalar(2, "workitem_vgpr_count", "VGPRs").holds(Setting::UsedVgprs).counts(1, "VGPRs")
        .about("The exact number of vector registers in use. It informs tools; the hardware allocates by the count in compute_pgm_rsrc1.")]),
    plain(88, &[scalar(2, "reserved_vgpr_first", "debugger")
        .about("The first of the VGPRs set aside for a debugger. It means nothing while their count is zero.")]),
    plain(90, &[scalar(2, "reserved_vgpr_count", "debugger").counts(1, "VGPRs")
        .about("How many VGPRs in a row are set aside for a debugger. They are part of the kernel's VGPR count.")]),
    plain(92, &[scalar(2, "reserved_sgpr_first", "debugger")
        .about("The first of the SGPRs set aside for a debugger. It means nothing while their count is zero.")]),
    plain(94, &[scalar(2, "reserved_sgpr_count", "debugger").counts(1, "SGPRs")
        .about("How many SGPRs in a row are set aside for a debugger. They are part of the kernel's SGPR count.")]),
    plain(96, &[scalar(2, "debug_wavefront_private_segment_offset_sgpr", "debugger")
        .about("The SGPR that keeps the wave's scratch offset for the whole run. A debugger needs it to find variables on the stack.")]),
    plain(98, &[scalar(2, "debug_private_segment_buffer_sgpr", "debugger")
        .about("The first of four SGPRs that keep the scratch buffer resource for the whole run. A debugger needs them to find the stack.")]),
    plain(100, &[scalar(1, "kernarg_segment_alignment", "alignments").reads(Reading::Log2("bytes"))
        .about("The alignment that the arguments need, as a power of two. The least is 4, which means 16 bytes.")]),
    plain(101, &[scalar(1, "group_segment_alignment", "alignments").reads(Reading::Log2("bytes"))
        .about("The alignment that the work-group's LDS needs, as a power of two. The least is 4, which means 16 bytes.")]),
    plain(102, &[scalar(1, "private_segment_alignment", "alignments").reads(Reading::Log2("bytes"))
        .about("The alignment that each lane's scratch needs, as a power of two. The least is 4, which means 16 bytes.")]),
    plain(103, &[scalar(1, "wavefront_size", "wave size").holds(Setting::WaveSize).reads(Reading::Log2("lanes"))
        .about("The lanes in a wave, as a power of two: 6 means 64. From gfx10 on it must agree with the wave32 bit in the properties.")]),
    plain(104, &[scalar(4, "call_convention", "convention").reads(Reading::Signed(""))
        .about("Which of the device's HSAIL calling conventions indirect calls use. LLVM writes -1, meaning none.")]),
    plain(120, &[scalar(8, "runtime_loader_kernel_symbol", "loader").reads(Reading::Hex)
        .about("Room for the loader to note its handle for this kernel. It is zero in a file and may be set in a memory dump.")]),
    plain(128, &[scalar(128, "control_directives", "control directives").reads(Reading::Hex)
        .about("Promises about the launch, such as a required work-group size, that AMD's HSAIL finalizer compiled the kernel under. \
            LLVM leaves all 128 bytes zero.")]),
    padding(108, 12),
];
