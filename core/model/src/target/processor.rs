use super::Family::{self, *};
use super::table::{POLARIS, PROCESSORS};

// What varies between the processors of one family.
pub(super) const XNACK: u16 = 1;
pub(super) const SRAMECC: u16 = 1 << 1;
pub(super) const SEPARATE_AGPRS: u16 = 1 << 2;
pub(super) const LARGE_VGPR_FILE: u16 = 1 << 3;
pub(super) const LARGE_LDS: u16 = 1 << 4;
pub(super) const SGPR_INIT_BUG: u16 = 1 << 5;
pub(super) const PADS_USER_SGPRS: u16 = 1 << 6;
pub(super) const SINCE_LLVM_23: u16 = 1 << 7;
pub(super) const IS_POLARIS: u16 = 1 << 8;

/// Where a processor keeps the accumulation registers of its matrix instructions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Agprs {
    /// It has none.
    None,
    /// In a file of their own, allocated as many as the VGPRs.
    Separate,
    /// In the VGPR file, from `accum_offset` on.
    Unified,
}

/// One GPU, or one generic target that stands for several.
///
/// Two are equal if they run the same code, so Polaris equals gfx803. Their [`Target`](super::Target)s differ.
#[derive(Debug, Eq)]
#[non_exhaustive]
pub struct Processor {
    /// LLVM's name, such as `gfx90a`.
    pub name: &'static str,
    /// Older names, such as `kaveri`.
    pub aliases: &'static [&'static str],
    /// The low byte of `e_flags`.
    pub mach: u8,
    /// Which field layouts apply.
    pub family: Family,
    /// Major, minor and stepping.
    pub isa_version: [u8; 3],
    pub(super) traits: u16,
}

impl PartialEq for Processor {
    fn eq(&self, other: &Self) -> bool {
        self.mach == other.mach
    }
}

impl Processor {
    /// Every processor that a code object can name.
    pub fn all() -> &'static [Processor] {
        PROCESSORS
    }

    /// Finds a processor by name or alias, in any case.
    pub fn named(name: &str) -> Option<&'static Processor> {
        let matches = |candidate: &&str| candidate.eq_ignore_ascii_case(name);
        if POLARIS.aliases.iter().any(matches) || matches(&POLARIS.id()) {
            return Some(&POLARIS);
        }
        PROCESSORS
            .iter()
            .find(|p| matches(&p.name) || p.aliases.iter().any(matches))
    }

    /// [`Self::all`], each followed by its [variant](Self::variant), for a menu.
    pub fn with_variants() -> impl Iterator<Item = &'static Processor> {
        let each = PROCESSORS.iter();
        each.flat_map(|it| [Some(it), it.variant()]).flatten()
    }

    /// The chips that run this processor's code with fewer wave slots: Polaris, for gfx803.
    ///
    /// No code object or compiler tells them from Fiji, so only a name that a person gives leads to them.
    pub fn variant(&self) -> Option<&'static Processor> {
        (*self == POLARIS && !self.is_variant()).then_some(&POLARIS)
    }

    pub(super) fn is_variant(&self) -> bool {
        self.has(IS_POLARIS)
    }

    /// The name that tells it from every other: [`Self::name`], or `gfx803:polaris`.
    pub fn id(&self) -> &'static str {
        if self.is_variant() {
            "gfx803:polaris"
        } else {
            self.name
        }
    }

    #[doc(hidden)]
    pub fn with_mach(mach: u8) -> Option<&'static Processor> {
        PROCESSORS.iter().find(|processor| processor.mach == mach)
    }

    /// The best-known processor of a family, for showing how the family reads some bits.
    pub fn typical(family: Family) -> &'static Processor {
        let name = match family {
            Gfx6 => "gfx600",
            Gfx7 => "gfx700",
            Gfx8 => "gfx803",
            Gfx9 => "gfx900",
            Gfx90a => "gfx90a",
            Gfx94 => "gfx942",
            Gfx10 => "gfx1010",
            Gfx103 => "gfx1030",
            Gfx11 => "gfx1100",
            Gfx115 => "gfx1150",
            Gfx117 => "gfx1170",
            Gfx12 => "gfx1200",
            Gfx125 => "gfx1250",
            Gfx13 => "gfx1310",
        };
        Self::named(name).expect("the table has a processor of each family")
    }

    fn has(&self, flag: u16) -> bool {
        self.traits & flag != 0
    }

    /// Whether this stands for several processors.
    pub fn is_generic(&self) -> bool {
        self.name.ends_with("-generic")
    }

    /// Whether no LLVM before 23 compiles for it.
    pub(crate) fn is_new_in_llvm_23(&self) -> bool {
        self.has(SINCE_LLVM_23)
    }

    /// Whether `e_flags` records an XNACK setting.
    pub fn has_xnack(&self) -> bool {
        self.has(XNACK)
    }

    /// Whether `e_flags` records an SRAM ECC setting.
    pub fn has_sramecc(&self) -> bool {
        self.has(SRAMECC)
    }

    /// The wave sizes it runs, the compiler's default first.
    pub fn wave_sizes(&self) -> &'static [u32] {
        match self.family {
            Gfx125 => &[32],
            family if family >= Gfx10 => &[32, 64],
            _ => &[64],
        }
    }

    /// VGPRs per step of the descriptor's field.
    pub fn vgpr_encoding_granule(&self, wave_size: u32) -> u32 {
        let in_wave64 = if self.agprs() == Agprs::Unified || self.family == Gfx125 {
            8
        } else {
            4
        };
        self.per_lane(in_wave64, wave_size)
    }

    /// VGPRs per block that the hardware hands out.
    pub fn vgpr_allocation_granule(&self, wave_size: u32) -> u32 {
        let in_wave64 = match self.family {
            _ if self.has(LARGE_VGPR_FILE) => 12,
            Gfx6 | Gfx7 | Gfx8 | Gfx9 | Gfx10 => 4,
            _ => 8,
        };
        self.per_lane(in_wave64, wave_size)
    }

    /// VGPRs in one SIMD, counted in registers of that wave size.
    pub fn total_vgprs(&self, wave_size: u32) -> u32 {
        let in_wave64 = match self.family {
            _ if self.has(LARGE_VGPR_FILE) => 768,
            Gfx6 | Gfx7 | Gfx8 | Gfx9 => 256,
            _ => 512,
        };
        self.per_lane(in_wave64, wave_size)
    }

    /// The same storage makes twice the registers for half the lanes.
    fn per_lane(&self, in_wave64: u32, wave_size: u32) -> u32 {
        if wave_size == 32 && self.wave_sizes().contains(&32) {
            in_wave64 * 2
        } else {
            in_wave64
        }
    }

    /// The most VGPRs one wave can have, unified AGPRs included.
    pub fn max_vgprs(&self) -> u32 {
        match self.family {
            Gfx90a | Gfx94 => 512,
            Gfx125 => 1024,
            _ => 256,
        }
    }

    /// How it keeps accumulation registers.
    pub fn agprs(&self) -> Agprs {
        match self.family {
            Gfx90a | Gfx94 => Agprs::Unified,
            _ if self.has(SEPARATE_AGPRS) => Agprs::Separate,
            _ => Agprs::None,
        }
    }

    /// The registers that a wave needs for these VGPRs and AGPRs together, as a compiler counts.
    #[doc(hidden)]
    pub fn vgprs_with_agprs(&self, vgprs: u32, agprs: u32) -> u32 {
        match (self.agprs(), agprs) {
            (Agprs::Unified, 1..) => vgprs.div_ceil(4).saturating_mul(4).saturating_add(agprs),
            _ => vgprs.max(agprs),
        }
    }

    /// Whether the descriptor sizes the SGPR allocation. Later processors give every wave a full set.
    pub fn allocates_sgprs(&self) -> bool {
        self.family < Gfx10
    }

    /// SGPRs per block that the hardware hands out, where the descriptor sizes them.
    pub fn sgpr_allocation_granule(&self) -> u32 {
        if self.family >= Gfx8 { 16 } else { 8 }
    }

    /// The SGPRs that instructions can name.
    pub fn addressable_sgprs(&self) -> u32 {
        match self.family {
            _ if self.has_sgpr_init_bug() => 96,
            Gfx6 | Gfx7 => 104,
            Gfx8 | Gfx9 | Gfx90a | Gfx94 => 102,
            _ => 106,
        }
    }

    /// Wave slots in one SIMD.
    pub fn max_waves_per_simd(&self) -> u32 {
        match self.family {
            _ if self.has(IS_POLARIS) => 8,
            Gfx6 | Gfx7 | Gfx8 | Gfx9 => 10,
            Gfx90a | Gfx94 => 8,
            Gfx10 => 20,
            _ => 16,
        }
    }

    /// The SIMDs over which one work-group's waves can spread.
    pub fn simds_per_workgroup(&self, wgp_mode: bool) -> u32 {
        if self.has_wgp_mode() && !wgp_mode {
            2
        } else {
            4
        }
    }

    /// SGPRs in one SIMD, where the descriptor sizes a wave's share.
    pub(crate) fn total_sgprs(&self) -> u32 {
        if self.family >= Gfx8 { 800 } else { 512 }
    }

    /// The most SGPRs at which each number of waves fits on a SIMD, as LLVM 22 and older have it. Empty where they set no limit.
    pub(crate) fn older_llvm_waves_by_sgprs(&self) -> &'static [(u32, u32)] {
        match self.family {
            Gfx6 | Gfx7 => &[(48, 10), (56, 9), (64, 8), (72, 7), (80, 6), (u32::MAX, 5)],
            Gfx8 | Gfx9 | Gfx90a | Gfx94 => &[(80, 10), (88, 9), (100, 8), (u32::MAX, 7)],
            _ => &[],
        }
    }

    /// Whether a wave can resize its VGPRs as it runs.
    pub fn has_dynamic_vgprs(&self) -> bool {
        self.family >= Gfx12
    }

    /// Whether work-groups can be launched in clusters.
    pub fn has_clusters(&self) -> bool {
        self.family >= Gfx125
    }

    /// The most LDS one work-group can have, in bytes.
    pub fn max_lds(&self) -> u32 {
        match self.family {
            _ if self.has(LARGE_LDS) => 160 << 10,
            Gfx6 => 32 << 10,
            Gfx125 => 320 << 10,
            _ => 64 << 10,
        }
    }

    /// Bytes per step of a compute shader's LDS size field, as LLVM documents it.
    pub fn lds_granule(&self) -> u32 {
        match self.family {
            _ if self.has(LARGE_LDS) => 1280,
            Gfx6 => 256,
            Gfx125 => 2048,
            _ => 512,
        }
    }

    /// Bytes per block of LDS that the hardware hands out.
    pub fn lds_allocation_granule(&self) -> u32 {
        let least = if self.family >= Gfx103 { 1024 } else { 0 };
        self.lds_granule().max(least)
    }

    /// The size field's step as llc counts it, where that is not what LLVM documents.
    #[doc(hidden)]
    pub fn undocumented_lds_granule(&self) -> Option<u32> {
        self.has(LARGE_LDS).then_some(2048)
    }

    /// Bytes per step of a pixel shader's extra LDS size.
    pub fn pixel_lds_granule(&self) -> u32 {
        let compute = self
            .undocumented_lds_granule()
            .unwrap_or(self.lds_granule());
        if self.family >= Gfx11 {
            compute * 2
        } else {
            compute
        }
    }

    /// Bytes per step of a wave's scratch size.
    pub fn scratch_granule(&self) -> u32 {
        if self.family >= Gfx11 { 256 } else { 1024 }
    }

    /// The most scratch one wave can have, in bytes: what the scratch ring's size field can hold.
    pub fn max_scratch_per_wave(&self) -> u32 {
        let bits = match self.family {
            Gfx11 | Gfx115 | Gfx117 => 15,
            Gfx12 | Gfx125 | Gfx13 => 18,
            _ => 13,
        };
        ((1 << bits) - 1) * self.scratch_granule()
    }

    /// Whether a work-group can spread over the two compute units of a work-group processor.
    pub fn has_wgp_mode(&self) -> bool {
        self.family >= Gfx10 && self.family != Gfx125
    }

    /// Whether compilers say in the descriptor which mode they built for. On gfx13 clang clears the bit in both.
    pub(crate) fn records_wgp_mode(&self) -> bool {
        self.has_wgp_mode() && self.family != Gfx13
    }

    /// Whether a wave has the DX10 clamp and IEEE modes.
    #[doc(hidden)]
    pub fn has_ieee_mode(&self) -> bool {
        self.family < Gfx117
    }

    /// Whether the hardware sets up scratch itself, with no SGPR inputs.
    pub fn has_architected_flat_scratch(&self) -> bool {
        self.family == Gfx94 || self.family >= Gfx11
    }

    /// Whether work-group ids arrive in trap temporaries.
    pub fn has_architected_sgprs(&self) -> bool {
        self.family >= Gfx12
    }

    /// Whether all three work-item ids share `v0`.
    pub fn packs_workitem_ids(&self) -> bool {
        self.agprs() == Agprs::Unified || self.family >= Gfx11
    }

    /// Whether kernel arguments can arrive in user SGPRs.
    pub fn has_kernarg_preload(&self) -> bool {
        matches!(self.family, Gfx90a | Gfx94 | Gfx125)
    }

    /// The most user SGPRs a kernel can ask for.
    pub fn max_user_sgprs(&self) -> u32 {
        if self.family >= Gfx125 { 32 } else { 16 }
    }

    /// Whether a hardware fault forces every kernel to 96 SGPRs.
    pub fn has_sgpr_init_bug(&self) -> bool {
        self.has(SGPR_INIT_BUG)
    }

    /// Whether compilers pad a wave32 kernel's user and system SGPRs to 16 to avoid a hardware fault.
    pub fn pads_user_sgprs(&self) -> bool {
        self.has(PADS_USER_SGPRS)
    }
}
