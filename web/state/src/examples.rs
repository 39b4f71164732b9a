//! What the start screen offers. The files are built by `scripts/make-fixtures`.

#[derive(Debug, PartialEq)]
pub struct Example {
    pub title: &'static str,
    pub about: &'static str,
    pub(crate) content: Content,
}

#[derive(Debug, PartialEq)]
pub(crate) enum Content {
    Files(&'static [&'static str]),
    /// Two files, opened in comparison.
    Pair([&'static str; 2]),
    Text(&'static str),
    /// A log, and the file that it is about.
    Crash(&'static str, [&'static str; 1]),
}

impl Example {
    /// The names of its files, in the site's `examples` folder.
    pub fn files(&self) -> &[&'static str] {
        match &self.content {
            Content::Files(names) => names,
            Content::Pair(names) => names,
            Content::Crash(_, names) => names,
            Content::Text(_) => &[],
        }
    }
}

pub static EXAMPLES: &[Example] = &[
    Example {
        title: "A HIP library",
        about: "Template kernels built for three processors. Sort them by registers or occupancy.",
        content: Content::Files(&["library.so"]),
    },
    Example {
        title: "One wrong bit",
        about: "Two builds with the same metadata, one of which clobbers registers \
                (LLVM review D145401).",
        content: Content::Pair(["xnack-good.o", "xnack-bad.o"]),
    },
    Example {
        title: "A crash",
        about: "A memory fault on a gfx942, in the words of HIP and the debug agent. Follow it to the instruction.",
        content: Content::Crash(include_str!("examples/fault.log"), ["library.so"]),
    },
    Example {
        title: "A loop that spills",
        about: "Two kernels with one loop. Open the Code view to see why only one runs out of VGPRs.",
        content: Content::Files(&["loops.co"]),
    },
    Example {
        title: "Just enough room",
        about: "A kernel that fills its arguments, stack and LDS. Lower a size to see the access that it breaks.",
        content: Content::Text(include_str!("examples/stage.s")),
    },
    Example {
        title: "Assembler directives",
        about: "A hand-written gfx942 block, with the defaults that it silently takes.",
        content: Content::Text(
            ".amdgcn_target \"amdgcn-amd-amdhsa--gfx942:xnack-\"\n\
             .amdhsa_kernel demo\n  \
               .amdhsa_group_segment_fixed_size 4096\n  \
               .amdhsa_user_sgpr_kernarg_segment_ptr 1\n  \
               .amdhsa_next_free_vgpr 40\n  \
               .amdhsa_next_free_sgpr 18\n  \
               .amdhsa_accum_offset 24\n\
             .end_amdhsa_kernel\n",
        ),
    },
    Example {
        title: "Two words from a log",
        about: "Only rsrc1 and rsrc2 are given. The rest stays unknown.",
        content: Content::Text("gfx1030: rsrc1=0x60af0142 rsrc2=0x0000008c\n"),
    },
    Example {
        title: "Code object v2",
        about: "The 256-byte amd_kernel_code_t of a kernel for Kaveri.",
        content: Content::Files(&["kaveri-v2.o"]),
    },
    Example {
        title: "A pixel shader for PAL",
        about: "4096 bytes of LDS are 0x800 on gfx1010 and 0x400 on gfx1100.",
        content: Content::Files(&["pixel-pal-gfx1010.o", "pixel-pal-gfx1100.o"]),
    },
    Example {
        title: "A pixel shader for Mesa",
        about: "The same shader as register pairs, which do not record the wave size.",
        content: Content::Files(&["pixel-mesa-gfx1010.o", "pixel-mesa-gfx1100.o"]),
    },
    Example {
        title: "A buffer resource",
        about: "Four SGPRs from a debugger: base, size, format and bounds rule.",
        content: Content::Text(
            "gfx1010\n>SGPRS[0..3] = { 00500000, 00007f00, 00001000, 31014fac }\n",
        ),
    },
    Example {
        title: "A magic constant",
        about: "Word 3 of a buffer resource alone, read under every generation.",
        content: Content::Text("; -mcpu=gfx801\ns_mov_b32 s7, 0x1100f000\n"),
    },
];
