//! The terms, in the order of the alphabet.

use super::{Term, term};

const VGPR_FIELD: &str = "field/compute_pgm_rsrc1.granulated_workitem_vgpr_count";
const SGPR_FIELD: &str = "field/compute_pgm_rsrc1.granulated_wavefront_sgpr_count";
const WAVE32_FIELD: &str = "field/kernel_code_properties.enable_wavefront_size32";
const ACCUM_OFFSET: &str = "field/compute_pgm_rsrc3.accum_offset";

#[rustfmt::skip]
pub(super) static TERMS: &[Term] = &[
    term("AGPR", &["AGPRs", "accumulation registers"]).also(&["accumulation register"]).elsewhere(&["AccVGPR", "acc VGPR"])
        .about("A vector register of a second kind, in which matrix instructions accumulate their results. \
            gfx908 keeps AGPRs in a file of their own. On gfx90a, gfx942 and gfx950 they share one allocation with the VGPRs, \
            so both count against occupancy. Other processors have none.")
        .see(&["term/vgpr", "term/arch-vgpr", ACCUM_OFFSET, "check/accum-overlap"]),
    term("arch VGPR", &["arch VGPRs"]).elsewhere(&["architectural VGPR"])
        .about("An ordinary VGPR, as opposed to an AGPR. \
            Where the two share an allocation, the arch VGPRs come first and ACCUM_OFFSET says how many they are.")
        .see(&["term/vgpr", "term/agpr", ACCUM_OFFSET]),
    term("barrier", &["barriers"]).elsewhere(&["__syncthreads", "s_barrier"])
        .about("A point in the code at which the waves of a work-group wait for each other. \
            That is why they must all be resident at once. From gfx12.5, a named barrier can hold just some of them.")
        .see(&["term/work-group", "term/resident", "field/compute_pgm_rsrc3.named_bar_cnt"]),
    term("baseline", &["baselines"])
        .about("A record of a good build's figures, made by kdscope list, that later builds are compared with. \
            It stands in for the old build, so that CI need not keep that.")
        .see(&["term/occupancy", "term/spill", "term/scratch"]),
    term("buffer resource", &["buffer resources"]).also(&["buffer descriptor", "V#"]).elsewhere(&["SRD"])
        .about("Four dwords, held in SGPRs, that give buffer instructions the address, size and format of a range of memory. \
            The hardware checks accesses against the size: a load outside it gives 0, and a store is dropped.")
        .see(&["layout/buffer-resource", "check/buffer-word3"]),
    term("cluster", &["clusters"]).elsewhere(&["thread block cluster"])
        .about("A set of work-groups that are launched together and can synchronise with each other. \
            Processors have them from gfx12.5.")
        .see(&["term/work-group", "term/grid", "check/launch-mismatch"]),
    term("code object", &["code objects"]).elsewhere(&["hsaco", "cubin"])
        .about("An ELF file with the machine code, descriptors and metadata of some kernels, built for one target. \
            A HIP library embeds one or more for each target that it supports. Its version, v2 to v6, decides the formats inside.")
        .see(&["term/kernel-descriptor", "term/metadata", "term/target", "check/unloadable"]),
    term("command processor", &[]).also(&["CP"]).elsewhere(&["packet processor"])
        .about("The part of the GPU that takes packets from a queue and starts the launches that they describe. \
            It runs firmware, which reads the kernel descriptor and fills in the settings that only a launch knows.")
        .see(&["term/queue", "term/dispatch-packet", "term/kernel-descriptor"]),
    term("CU", &["CUs", "compute units"]).also(&["compute unit"]).elsewhere(&["SM", "streaming multiprocessor"])
        .about("A compute unit: a few SIMDs that share LDS and a cache, and the block that a GPU has many of. \
            It has four SIMDs up to gfx9.4, and two from gfx10 to gfx12. A work-group normally stays on one CU, or on one WGP in WGP mode.")
        .see(&["term/simd", "term/wgp", "term/lds", "field/compute_pgm_rsrc3.tg_split"]),
    term("denormal", &["denormals"]).elsewhere(&["subnormal", "flush to zero", "FTZ"])
        .about("A floating-point number that is nearer to zero than the smallest normal one, and has less precision. \
            The descriptor says whether a wave starts out keeping such numbers or flushing them to zero.")
        .see(&["field/compute_pgm_rsrc1.float_denorm_mode_32", "check/denormals-flushed"]),
    term("dispatch", &["dispatches", "launches"]).also(&["launch"])
        .about("One run of a kernel over a grid of work-items. \
            The grid, the work-group size, the arguments and any dynamic LDS are chosen for each, so the kernel's file does not tell them.")
        .see(&["term/dispatch-packet", "term/grid", "check/launch-mismatch"]),
    term("dispatch packet", &["dispatch packets", "packet", "packets"]).also(&["AQL packet"]).elsewhere(&["AQL"])
        .about("The 64 bytes that the runtime puts in a queue to launch a kernel. \
            They hold the sizes of the grid, the work-group, its LDS and scratch, and the addresses of the descriptor and the arguments.")
        .see(&["layout/dispatch-packet", "term/queue", "term/command-processor", "check/invalid-packet"]),
    term("dword", &["dwords"])
        .about("Four bytes, which is what an SGPR or one lane of a VGPR holds.")
        .see(&["term/sgpr", "term/vgpr"]),
    term("dynamic LDS", &[]).elsewhere(&["dynamic shared memory", "extern __shared__"])
        .about("LDS that a launch adds to the kernel's fixed amount. \
            The file does not record its size, so without the launch such a kernel's occupancy is only an upper bound.")
        .see(&["term/lds", "term/occupancy", "field/group_segment_fixed_size"]),
    term("dynamic stack", &[])
        .about("A stack whose size the compiler could not bound, because of recursion, an indirect call or a variable-sized allocation. \
            Whoever launches the kernel must add scratch for it.")
        .see(&["term/scratch", "field/kernel_code_properties.uses_dynamic_stack", "check/dynamic-stack"]),
    term("EXEC", &[]).elsewhere(&["execution mask", "active mask"])
        .about("The register with a bit for each lane of a wave, which says whether vector instructions act on that lane. \
            Where lanes take different branches, the code runs both sides and switches lanes off for each.")
        .see(&["term/lane", "term/vcc", "check/wave-size-mismatch"]),
    term("finding", &["findings"])
        .about("What one of kdscope's checks has to say of a descriptor: an error, a warning or a note. \
            It has the id of its rule, marks the bits concerned, and offers a fix where a safe one exists.")
        .see(&["term/verdict", "check/vgpr-shortfall"]),
    term("flat scratch", &[])
        .about("The register pair that tells flat instructions, whose addresses may lead to any kind of memory, where a wave's scratch is. \
            Before gfx10 it takes room at the top of the wave's SGPRs. On gfx9.4 and from gfx11 the hardware sets it up.")
        .see(&["term/scratch", "field/kernel_code_properties.enable_sgpr_flat_scratch_init", "directive/amdhsa_reserve_flat_scratch"]),
    term("GDS", &[]).also(&["global data share"])
        .about("The global data share: a small memory on the chip that all waves of the GPU can reach. Compiled kernels seldom use it.")
        .see(&["term/lds", "field/gds_segment_byte_size"]),
    term("granule", &["granules"]).elsewhere(&["granularity", "allocation block"])
        .about("The size of the blocks in which registers or memory are counted, so that a need is rounded up to a multiple of it. \
            A descriptor's field counts in one granule, and the hardware may allocate in a larger one. \
            For VGPRs both depend on the processor and the wave size.")
        .see(&[VGPR_FIELD, SGPR_FIELD, "term/wave-size", "term/occupancy"]),
    term("grid", &["grids"]).elsewhere(&["NDRange"])
        .about("All the work-items of a launch, in one, two or three dimensions. \
            A dispatch packet counts it in work-items, whereas gridDim in HIP and CUDA counts work-groups.")
        .see(&["term/work-item", "term/work-group", "term/dispatch-packet"]),
    term("HIP", &[])
        .about("AMD's C++ language and runtime for GPU programs, modelled on CUDA. On Linux it launches kernels through the HSA runtime.")
        .see(&["term/rocm", "term/hsa", "check/metadata-mismatch"]),
    term("HSA", &[]).elsewhere(&["Heterogeneous System Architecture", "amdhsa", "ROCr"])
        .about("The standard that defines the queues and packets by which a program launches kernels. \
            ROCm's runtime for it is ROCr, and LLVM calls the matching ABI amdhsa.")
        .see(&["term/queue", "term/dispatch-packet", "term/rocm", "term/pal"]),
    term("HSAIL", &[])
        .about("HSA's intermediate language, which ROCm no longer uses. Many fields of amd_kernel_code_t were made for it.")
        .see(&["term/hsa", "layout/amd-kernel-code"]),
    term("kernarg", &["kernargs"]).also(&["kernarg segment"]).elsewhere(&["kernel arguments", "kernel parameters"])
        .about("The block of memory that holds a kernel's arguments for one launch. \
            The runtime fills it, with any hidden arguments behind the declared ones, and a wave gets its address in two user SGPRs.")
        .see(&["field/kernarg_size", "term/kernarg-preload", "term/user-sgpr", "check/kernarg-overrun"]),
    term("kernarg preload", &["preload", "preloads", "preloaded"])
        .about("A way to have some of a kernel's arguments in user SGPRs when a wave starts, so that it need not wait to load them. \
            It needs a processor and firmware that can do it, and code that was built for it.")
        .see(&["term/kernarg", "term/user-sgpr", "word/kernarg_preload", "check/preload-overflow"]),
    term("kernel descriptor", &["kernel descriptors", "descriptor", "descriptors"]).elsewhere(&["kd"])
        .about("The 64 bytes that tell the GPU how to start a kernel: where its code is, what it needs, and what its registers hold at first. \
            The compiler writes one for each kernel, and the hardware takes it at its word.")
        .see(&["layout/kernel-descriptor", "layout/amd-kernel-code", "term/code-object", "term/metadata"]),
    term("lane", &["lanes"])
        .about("One of the 32 or 64 places in a wave, each of which runs one work-item. A lane has its own value in every VGPR, and its own scratch.")
        .see(&["term/wave", "term/work-item", "term/exec"]),
    term("LDS", &[]).also(&["local data share", "group segment"]).elsewhere(&["shared memory", "__shared__", "OpenCL local memory"])
        .about("The local data share: fast memory on the chip that the work-items of one work-group share, __shared__ in HIP and CUDA. \
            On most processors a work-group can have 64 KiB. The work-groups on a CU or WGP draw on one pool, so the more each takes, the fewer fit.")
        .see(&["term/dynamic-lds", "term/occupancy", "field/group_segment_fixed_size", "check/lds-overrun"]),
    term("live range", &["live ranges"]).elsewhere(&["liveness", "live register", "register pressure"])
        .about("The stretch of code over which a register holds a value that may still be read. \
            A kernel needs at least as many registers as are live at once.")
        .see(&["term/vgpr", "term/spill"]),
    term("metadata", &[])
        .about("The compiler's notes on each kernel in a code object, such as its arguments, exact register counts and largest work-group. \
            Runtimes and tools read them, and the hardware never does. Some sizes are both there and in the descriptor, and must agree.")
        .see(&["term/code-object", "term/kernel-descriptor", "check/metadata-mismatch"]),
    term("occupancy", &[]).elsewhere(&["waves per SIMD", "waves per EU"])
        .about("How many waves of a kernel fit on one SIMD at once. \
            While one wave waits for memory another can run, so more waves hide more waiting, though they do not always make a kernel faster. \
            VGPRs, SGPRs, LDS and the work-group size can each hold it below the SIMD's 8 to 20 wave slots. \
            CUDA gives it as a share of the most, not as a count.")
        .see(&["term/wave", "term/simd", "term/resident", "term/vgpr", "term/lds", "check/register-surplus"]),
    term("PAL", &[]).elsewhere(&["Platform Abstraction Library", "amdpal"])
        .about("The layer beneath AMD's own graphics drivers, which has an ABI of its own. \
            Its code objects have no kernel descriptors, and give a shader's settings in their metadata.")
        .see(&["term/shader", "term/hsa"]),
    term("queue", &["queues"])
        .about("A ring of packets in memory, which a program writes and the command processor reads. A HIP stream sends its launches through one.")
        .see(&["term/dispatch-packet", "term/command-processor", "field/kernel_code_properties.enable_sgpr_queue_ptr"]),
    term("resident", &[]).elsewhere(&["active waves", "wave slot"])
        .about("Said of a wave that has started and holds a wave slot and its registers, whether it is running or waiting. \
            Work-groups start whole, so fewer waves may be resident than the compiler's occupancy says.")
        .see(&["term/occupancy", "term/work-group", "check/workgroup-too-large"]),
    term("ROCm", &[])
        .about("AMD's software for computing on GPUs: the compiler, the runtimes, the libraries and the tools.")
        .see(&["term/hip", "term/hsa"]),
    term("scratch", &[]).also(&["private segment"]).elsewhere(&["private memory", "CUDA local memory", "stack"])
        .about("Memory that each lane has to itself, for its stack and spilled registers. \
            It lies in the GPU's main memory, so it is far slower than registers or LDS.")
        .see(&["term/spill", "term/dynamic-stack", "field/private_segment_fixed_size", "check/scratch-disabled", "check/stack-overrun"]),
    term("SGPR", &["SGPRs", "scalar registers"]).also(&["scalar register"]).elsewhere(&["uniform register"])
        .about("A scalar register: 32 bits that hold one value for a whole wave, such as half of a pointer or a loop's count. \
            Code calls them s0, s1 and so on. Before gfx10 the descriptor says how many a wave gets; from then on each gets a full set.")
        .see(&["term/vgpr", "term/user-sgpr", "term/system-sgpr", SGPR_FIELD, "check/sgpr-shortfall"]),
    term("shader", &["shaders"])
        .about("A GPU program that a graphics driver runs, for vertices, pixels or computing. \
            It has no kernel descriptor: the driver writes its settings into hardware registers.")
        .see(&["term/pal", "word/spi_shader_pgm_rsrc1_ps"]),
    term("SIMD", &["SIMDs"]).elsewhere(&["EU", "execution unit", "SM sub-partition"])
        .about("The part of a compute unit that runs waves, applying each vector instruction to many lanes at once. \
            It holds several waves and switches between them, and they share its file of VGPRs.")
        .see(&["term/cu", "term/wave", "term/occupancy"]),
    term("spill", &["spills", "spilled", "spilling"]).elsewhere(&["reload"])
        .about("A value that the compiler moves out of a register for lack of room, and reloads later. \
            VGPRs spill to scratch or to spare AGPRs, and SGPRs mostly to lanes of a VGPR. A spill costs most inside a loop.")
        .see(&["term/scratch", "term/live-range", "term/vgpr"]),
    term("SRAM ECC", &["sramecc"])
        .about("Error correction for the memories on the chip, which some processors can run with or without. \
            A code object is built for on, for off, or for any.")
        .see(&["term/target", "term/xnack"]),
    term("system SGPR", &["system SGPRs"])
        .about("An SGPR that the hardware fills for each wave before it starts, with a value such as its work-group's id. \
            They come right after the user SGPRs.")
        .see(&["term/user-sgpr", "field/compute_pgm_rsrc2.enable_sgpr_workgroup_id_x", "check/wrong-input"]),
    term("target", &["targets"]).also(&["target id"]).elsewhere(&["offload-arch", "compute capability"])
        .about("The processor that code is built for, with any XNACK and SRAM ECC settings, as in gfx90a:xnack-. \
            Machine code runs only on its own processor, or on those that a generic target stands for.")
        .see(&["term/code-object", "term/xnack", "term/sram-ecc"]),
    term("trap handler", &[])
        .about("Code that the runtime installs, and that a wave jumps to on an exception or a breakpoint. \
            It has scalar registers of its own, the trap temporaries ttmp0 and up.")
        .see(&["field/compute_pgm_rsrc2.enable_trap_handler", "term/sgpr"]),
    term("user SGPR", &["user SGPRs"]).elsewhere(&["user data"])
        .about("An SGPR that is filled before a wave starts, with a value that is the same for the whole launch, such as the address of the arguments. \
            The descriptor chooses the values, and they are packed from s0 in a fixed order.")
        .see(&["term/system-sgpr", "term/kernarg-preload", "field/compute_pgm_rsrc2.user_sgpr_count", "check/user-sgpr-count"]),
    term("VCC", &[]).elsewhere(&["vector condition code"])
        .about("The scalar register pair in which vector comparisons and carries leave a bit for each lane. \
            Before gfx10 it takes the top two of the wave's SGPRs.")
        .see(&["term/sgpr", "term/exec", "directive/amdhsa_reserve_vcc"]),
    term("verdict", &["verdicts"])
        .about("Whether the descriptor gives what the code needs of one resource: fits, short or unknown. \
            Fits holds for every instruction, short has an instruction that shows it, and unknown means that kdscope could prove neither. \
            Between two builds, a kernel's verdict says whether it got worse or better.")
        .see(&["term/finding", "check/stack-overrun"]),
    term("VGPR", &["VGPRs", "vector registers"]).also(&["vector register"]).elsewhere(&["registers per thread"])
        .about("A vector register: 32 bits for each lane of a wave, where a work-item keeps its own values. \
            Code calls them v0, v1 and so on. The waves on a SIMD share one file of them, so the more each takes, the fewer fit.")
        .see(&["term/sgpr", "term/agpr", "term/occupancy", "term/granule", VGPR_FIELD, "check/vgpr-shortfall"]),
    term("wave", &["waves", "wavefronts"]).also(&["wavefront"]).elsewhere(&["warp", "subgroup"])
        .about("A group of 32 or 64 work-items that run each instruction together, which CUDA calls a warp. \
            The hardware schedules waves, and gives registers to each as a whole.")
        .see(&["term/lane", "term/wave-size", "term/work-group", "term/simd"]),
    term("wave size", &["wave sizes"]).also(&["wavefront size"]).elsewhere(&["warp size", "subgroup size"])
        .about("The number of lanes in a wave, 32 or 64. Code is compiled for one size, and the descriptor must give the same.")
        .see(&["term/wave32", "term/wave64", WAVE32_FIELD, "check/wave-size-mismatch"]),
    term("wave32", &[])
        .about("The mode in which a wave has 32 lanes. Processors have it from gfx10, and there it is the compiler's default. \
            A VGPR is then half as large as in wave64, so each step of the VGPR field grants twice as many.")
        .see(&["term/wave64", "term/wave-size", "term/granule", WAVE32_FIELD]),
    term("wave64", &[])
        .about("The mode in which a wave has 64 lanes. It is the only one before gfx10, and gfx12.5 lacks it.")
        .see(&["term/wave32", "term/wave-size", WAVE32_FIELD]),
    term("WGP", &["WGPs", "work-group processors"]).also(&["work-group processor"]).elsewhere(&["WGP mode", "CU mode"])
        .about("A work-group processor: a pair of compute units that share their LDS, from gfx10 on. \
            In WGP mode a work-group's waves may spread over both, and in CU mode they stay on one.")
        .see(&["term/cu", "term/lds", "field/compute_pgm_rsrc1.wgp_mode"]),
    term("work-group", &["work-groups", "workgroup", "workgroups"]).elsewhere(&["thread block", "block", "CTA", "thread group"])
        .about("A set of up to 1024 work-items that share LDS and can wait for each other, which CUDA calls a thread block. \
            The hardware splits it into waves, and starts it only when there is room for them all.")
        .see(&["term/work-item", "term/wave", "term/grid", "term/lds", "check/workgroup-too-large"]),
    term("work-item", &["work-items", "workitem", "workitems"]).elsewhere(&["thread", "invocation"])
        .about("One of the many instances of a kernel that a launch runs, which CUDA calls a thread. \
            It occupies one lane of a wave, and finds its id within the work-group in the first VGPRs.")
        .see(&["term/lane", "term/work-group", "field/compute_pgm_rsrc2.enable_vgpr_workitem_id"]),
    term("XNACK", &["xnack"]).elsewhere(&["XNACK replay", "XNACK mask", "HSA_XNACK"])
        .about("A mode in which the GPU retries a memory instruction after a page fault, so that pages can be brought in on demand. \
            A code object is built for on, for off, or for any. On gfx8 and gfx9 processors the mode needs a mask, which takes two SGPRs just below VCC.")
        .see(&["term/target", "term/vcc", "directive/amdhsa_reserve_xnack_mask", "check/xnack-sgpr-margin"]),
];
