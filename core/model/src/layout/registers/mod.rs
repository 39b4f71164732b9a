//! Shader registers, as PAL and Mesa list them: a key and a value each.

mod common;
mod compute;
mod graphics;
mod pipeline;
mod stage;

use alloc::collections::BTreeSet;
use alloc::vec::Vec;

use Stage::*;
use common::{COMPUTE, GRAPHICS, SEPARATE_STAGES, VERTEX_STAGE};
pub use stage::Stage;

use super::Format::*;
use super::field::{Field, Reading, Role, packed, plain, scalar};
use super::{LayoutRow, PlacedWord, RawBytes, Setting, Signs, Subject, Syntax, Tiles, Word};
use crate::analysis::checks::CODE_RULES;
use crate::target::Families as F;
use crate::target::Family::{self, *};

pub(super) static ROW: LayoutRow = LayoutRow {
    id: "registers",
    title: "shader registers",
    other_names: &["shader registers", "PAL metadata", ".AMDGPU.config"],
    about: "The register values that PAL or Mesa writes to start a shader, as a list of keys and values. \
        Mesa's keys are byte addresses, and PAL's are those divided by 4. Pseudo registers are notes to the driver and never reach the hardware.",
    subject: Subject::Shader,
    link_number: 2,
    size: None,
    code_object_versions: 0..0,
    moving_bytes: 0..0,
    // A register's first alias is the kernel descriptor's name for it, where it has one.
    common_id: |slot| match slot.field.aliases.first() {
        Some(alias) if alias.starts_with(char::is_lowercase) => {
            alloc::format!("{}.{alias}", slot.word.id())
        }
        _ => slot.id(),
    },
    words: WORDS,
    variant: |_| "",
    is_for_hsa: |_| false,
    // A shader's registers go to the hardware as they are.
    compiler_writes: |_| true,
    tiles: Tiles::Resources,
    rules: CODE_RULES,
    word_problems: |_, _| Vec::new(),
    // The keys are the only sign.
    signs: Signs {
        is_aligned: false,
        opening: &[],
        claims,
        resembles: |_| true,
        is_certain: |_| true,
        oddity: |_| None,
    },
    formats: &[Hex, ObjdumpRows, FileCheck, CArray, PalMetadata, LongPairs],
    syntax: Syntax::RegisterList,
    data_header: &[".section .AMDGPU.config,\"\",@progbits"],
    best_known_on: &[Gfx103, Gfx11],
    example: |processor, word| example(processor.family, word),
};

/// Whether a key is that of a register in the table. Mesa's pseudo keys are too small to be a sign.
pub fn is_known_register(key: u32, family: Family) -> bool {
    key > LAST_MESA_PSEUDO_KEY && register_with_key(key, family).is_some()
}

/// The first keys must all be possible, and one must be that of a register in the table.
fn claims(raw: &RawBytes) -> bool {
    const SAMPLE: usize = 16;
    let (pairs, rest) = raw.bytes.as_chunks::<8>();
    let keys =
        (pairs.iter().take(SAMPLE)).map(|&[a, b, c, d, ..]| u32::from_le_bytes([a, b, c, d]));
    let family = raw.target.processor.family;
    let is_known = |key| is_known_register(key, family);
    let could_be_key = |key| is_pseudo_key(key) && key != 0 || (0x2000..0x4_0000).contains(&key);
    rest.is_empty() && keys.clone().any(is_known) && keys.clone().all(could_be_key)
}

/// RSRC1 and RSRC2 of the word's stage, and the word.
fn example(family: Family, word: &Word) -> Vec<u8> {
    let stage = word.stage.unwrap_or(Gs);
    let of_stage = WORDS.iter().filter(|word| word.stage == Some(stage));
    let mut pairs: Vec<[u32; 2]> = of_stage
        .zip([0x000f_0002, 4])
        .map(|(word, value)| [word.key(family), value])
        .collect();
    if pairs.iter().all(|pair| pair[0] != word.key(family)) {
        pairs.push([word.key(family), 0]);
    }
    let values = pairs.into_iter().flatten();
    values.flat_map(u32::to_le_bytes).collect()
}

const FIRST_PAL_PSEUDO_KEY: u32 = 0x1000_0000;
const LAST_MESA_PSEUDO_KEY: u32 = 8;

const RSRC3: usize = 0xb8a0;
/// Where the processors with unified VGPRs keep COMPUTE_PGM_RSRC3.
const UNIFIED_RSRC3: usize = 0xb8b4;
/// Registers that moved: llc keeps the first address, and the hardware has the second from that family on.
const MOVED: [(usize, u32, Family); 6] = [
    (0x286cc, 0x2865c, Gfx12),
    (0x286d0, 0x28660, Gfx12),
    (0x286d8, 0x28640, Gfx12),
    (0x28b54, 0x28a98, Gfx12),
    (0xb860, 0xb858, Gfx125),
    (RSRC3, 0xb88c, Gfx125),
];

/// A register whose whole layout is published for the families in `known`.
const fn register(
    address: usize,
    name: &'static str,
    label: &'static str,
    known: F,
    fields: &'static [Field],
) -> Word {
    packed(address, 4, name, label, fields).known_on(known)
}

const fn used_vgprs(name: &'static str) -> Field {
    scalar(4, name, "VGPRs used").holds(Setting::UsedVgprs).counts(1, "VGPRs").about(
        "The exact number of vector registers that the stage's code uses. \
        It is a note to PAL and no hardware register; the hardware allocates by the count in RSRC1.",
    )
}

const fn used_sgprs(name: &'static str) -> Field {
    scalar(4, name, "SGPRs used").holds(Setting::UsedSgprs).counts(1, "SGPRs").about(
        "The exact number of scalar registers that the stage's code uses, reserved ones included. \
        It is a note to PAL and no hardware register.",
    )
}

const fn scratch_size(name: &'static str) -> Field {
    scalar(4, name, "scratch")
        .holds(Setting::Scratch)
        .counts(1, "bytes")
        .about(
            "The scratch memory that each lane of the stage needs, rounded up to 16 bytes. \
        It is a note to PAL, which sizes the scratch ring from the largest of them.",
        )
}

#[rustfmt::skip]
static WORDS: &[Word] = &[
    register(0xb848, "compute_pgm_rsrc1", "rsrc1", COMPUTE, compute::RSRC1).of(Cs),
    register(0xb84c, "compute_pgm_rsrc2", "rsrc2", COMPUTE, compute::RSRC2).of(Cs),
    register(RSRC3, "compute_pgm_rsrc3", "rsrc3", COMPUTE.without(F::until(Gfx9)), compute::RSRC3).of(Cs),
    register(0xb028, "spi_shader_pgm_rsrc1_ps", "PS rsrc1", GRAPHICS, graphics::RSRC1_PS).of(Ps),
    register(0xb02c, "spi_shader_pgm_rsrc2_ps", "PS rsrc2", GRAPHICS, graphics::RSRC2_PS).of(Ps),
    register(0xb128, "spi_shader_pgm_rsrc1_vs", "VS rsrc1", VERTEX_STAGE, graphics::RSRC1_VS).of(Vs),
    register(0xb12c, "spi_shader_pgm_rsrc2_vs", "VS rsrc2", VERTEX_STAGE, graphics::RSRC2_VS).of(Vs),
    register(0xb228, "spi_shader_pgm_rsrc1_gs", "GS rsrc1", GRAPHICS, graphics::RSRC1_GS).of(Gs),
    register(0xb22c, "spi_shader_pgm_rsrc2_gs", "GS rsrc2", GRAPHICS, graphics::RSRC2_GS).of(Gs),
    register(0xb328, "spi_shader_pgm_rsrc1_es", "ES rsrc1", SEPARATE_STAGES, graphics::RSRC1_ES).of(Es),
    register(0xb32c, "spi_shader_pgm_rsrc2_es", "ES rsrc2", SEPARATE_STAGES, graphics::RSRC2_ES).of(Es),
    register(0xb428, "spi_shader_pgm_rsrc1_hs", "HS rsrc1", GRAPHICS, graphics::RSRC1_HS).of(Hs),
    register(0xb42c, "spi_shader_pgm_rsrc2_hs", "HS rsrc2", GRAPHICS, graphics::RSRC2_HS).of(Hs),
    register(0xb528, "spi_shader_pgm_rsrc1_ls", "LS rsrc1", SEPARATE_STAGES, graphics::RSRC1_LS).of(Ls),
    register(0xb52c, "spi_shader_pgm_rsrc2_ls", "LS rsrc2", SEPARATE_STAGES, graphics::RSRC2_LS).of(Ls),
    register(0xb860, "compute_tmpring_size", "scratch ring", COMPUTE, compute::TMPRING_SIZE).of(Cs),
    register(0x286e8, "spi_tmpring_size", "scratch ring", GRAPHICS, pipeline::TMPRING_SIZE),
    register(0x286cc, "spi_ps_input_ena", "PS inputs", GRAPHICS, pipeline::PS_INPUT_ENA).of(Ps),
    register(0x286d0, "spi_ps_input_addr", "PS input places", GRAPHICS, pipeline::PS_INPUT_ADDR).of(Ps),
    register(0x286d8, "spi_ps_in_control", "PS control", GRAPHICS, pipeline::PS_IN_CONTROL).of(Ps),
    register(0x28b54, "vgt_shader_stages_en", "stages", GRAPHICS, pipeline::SHADER_STAGES_EN),
    register(0xb800, "compute_dispatch_initiator", "initiator", COMPUTE, compute::DISPATCH_INITIATOR).of(Cs),
    plain(4, &[scalar(4, "spilled_sgprs", "spills").counts(1, "SGPRs")
        .about("How many scalar registers the compiler had to spill. It is a statistic for Mesa and no hardware register.")]),
    plain(8, &[scalar(4, "spilled_vgprs", "spills").counts(1, "VGPRs")
        .about("How many vector registers the compiler had to spill to scratch. It is a statistic for Mesa and no hardware register.")]),
    plain(0x1000_0021, &[used_vgprs("ls_num_used_vgprs")]).of(Ls),
    plain(0x1000_0022, &[used_vgprs("hs_num_used_vgprs")]).of(Hs),
    plain(0x1000_0023, &[used_vgprs("es_num_used_vgprs")]).of(Es),
    plain(0x1000_0024, &[used_vgprs("gs_num_used_vgprs")]).of(Gs),
    plain(0x1000_0025, &[used_vgprs("vs_num_used_vgprs")]).of(Vs),
    plain(0x1000_0026, &[used_vgprs("ps_num_used_vgprs")]).of(Ps),
    plain(0x1000_0027, &[used_vgprs("cs_num_used_vgprs")]).of(Cs),
    plain(0x1000_0028, &[used_sgprs("ls_num_used_sgprs")]).of(Ls),
    plain(0x1000_0029, &[used_sgprs("hs_num_used_sgprs")]).of(Hs),
    plain(0x1000_002a, &[used_sgprs("es_num_used_sgprs")]).of(Es),
    plain(0x1000_002b, &[used_sgprs("gs_num_used_sgprs")]).of(Gs),
    plain(0x1000_002c, &[used_sgprs("vs_num_used_sgprs")]).of(Vs),
    plain(0x1000_002d, &[used_sgprs("ps_num_used_sgprs")]).of(Ps),
    plain(0x1000_002e, &[used_sgprs("cs_num_used_sgprs")]).of(Cs),
    plain(0x1000_0044, &[scratch_size("ls_scratch_size")]).of(Ls),
    plain(0x1000_0045, &[scratch_size("hs_scratch_size")]).of(Hs),
    plain(0x1000_0046, &[scratch_size("es_scratch_size")]).of(Es),
    plain(0x1000_0047, &[scratch_size("gs_scratch_size")]).of(Gs),
    plain(0x1000_0048, &[scratch_size("vs_scratch_size")]).of(Vs),
    plain(0x1000_0049, &[scratch_size("ps_scratch_size")]).of(Ps),
    plain(0x1000_004a, &[scratch_size("cs_scratch_size")]).of(Cs),
];

static RAW: Word = plain(
    0,
    &[scalar(4, "", "register")
        .reads(Reading::Hex)
        .role(Role::Unknown)
        .about(
            "kdscope has no layout for a register with this key on this processor, or the key is a repeat. \
            The value can be edited as a whole and is kept as it is.",
        )],
);

impl Word {
    /// A register's name, or a pseudo register's.
    #[doc(hidden)]
    pub fn register_name(&self) -> &'static str {
        match self.fields {
            [only] if self.name.is_empty() => only.name,
            _ => self.name,
        }
    }

    /// A register's byte address as llc writes it for this family; a pseudo register's key.
    #[doc(hidden)]
    pub fn key(&self, family: Family) -> u32 {
        match (self.at, family) {
            (RSRC3, Gfx90a | Gfx94) => UNIFIED_RSRC3 as u32,
            (at, _) => at as u32,
        }
    }

    /// The new address of a register that moved, and the first family whose hardware has it there.
    #[doc(hidden)]
    pub fn moved(&self) -> Option<(u32, Family)> {
        let moved = MOVED.iter().find(|(old, ..)| *old == self.at);
        moved.map(|&(_, new, since)| (new, since))
    }

    fn new_address(&self, family: Family) -> Option<u32> {
        self.moved()
            .and_then(|(new, since)| (family >= since).then_some(new))
    }
}

/// Whether a key is a note to the driver rather than a register's address.
pub(crate) fn is_pseudo_key(key: u32) -> bool {
    key <= LAST_MESA_PSEUDO_KEY || key >= FIRST_PAL_PSEUDO_KEY
}

/// A key in Mesa's form. Dword indexes are told by their ranges, in which no shader's byte address lies.
pub fn byte_address(key: u32) -> u32 {
    match key {
        0x2000..0x4000 | 0xa000..0xb000 | 0xc000..0x1_0000 => key * 4,
        _ => key,
    }
}

/// A key in PAL's form.
pub fn dword_index(key: u32) -> u32 {
    if is_pseudo_key(key) || !byte_address(key).is_multiple_of(4) {
        key
    } else {
        byte_address(key) / 4
    }
}

/// The register with this key: a byte address, a dword index or a pseudo register's number.
pub fn register_with_key(key: u32, family: Family) -> Option<&'static Word> {
    let address = byte_address(key);
    WORDS.iter().find(|word| {
        let exists = word.at != RSRC3 || family >= Gfx90a;
        let moved_here = word.new_address(family) == Some(address);
        exists && (word.key(family) == address || moved_here)
    })
}

pub(super) fn place(bytes: &[u8], family: Family) -> Vec<PlacedWord> {
    let keys = || {
        let pairs = bytes.as_chunks::<8>().0.iter();
        pairs.map(|&[a, b, c, d, ..]| u32::from_le_bytes([a, b, c, d]))
    };
    let mut seen = BTreeSet::new();
    let place_one = |(index, key): (usize, u32)| {
        let address = byte_address(key);
        let repeats = !seen.insert(address);
        // Beside its new address, a moved register's old one belongs to some other register.
        let is_superseded = |word: &Word| {
            let new = word.new_address(family).filter(|&new| new != address);
            new.is_some_and(|new| keys().any(|key| byte_address(key) == new))
        };
        let word = register_with_key(key, family).filter(|word| !repeats && !is_superseded(word));
        PlacedWord {
            word: word.unwrap_or(&RAW),
            offset: index * 8 + 4,
            key: Some(key),
            family,
            repeats,
        }
    };
    keys().enumerate().map(place_one).collect()
}
