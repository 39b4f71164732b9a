use super::register_with_key;
use crate::target::Family;

/// A hardware shader stage, in the order of PAL's pseudo registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    Ls,
    Hs,
    Es,
    Gs,
    Vs,
    Ps,
    Cs,
}

impl Stage {
    pub const ALL: [Stage; 7] = {
        use Stage::*;
        [Ls, Hs, Es, Gs, Vs, Ps, Cs]
    };

    /// `ps`, as in PAL's `.hardware_stages` and at the end of register names.
    pub fn name(self) -> &'static str {
        ["ls", "hs", "es", "gs", "vs", "ps", "cs"][self as usize]
    }

    /// The stage with this name, in any case, with or without PAL's leading dot.
    pub fn named(name: &str) -> Option<Self> {
        let name = name.trim_start_matches('.');
        (Self::ALL.into_iter()).find(|stage| stage.name().eq_ignore_ascii_case(name))
    }

    /// The one stage that a key belongs to. Shared and unknown registers have none.
    pub fn of(key: u32, family: Family) -> Option<Self> {
        register_with_key(key, family)?.stage
    }

    /// Whether a register bears on this stage: its own, and those it shares with others.
    pub fn uses(self, key: u32, family: Family) -> bool {
        register_with_key(key, family).is_some_and(|word| match (word.stage, word.name) {
            (Some(stage), _) => stage == self,
            (None, "") => true,
            (None, "vgt_shader_stages_en") => !matches!(self, Self::Ps | Self::Cs),
            (None, _) => self != Self::Cs,
        })
    }

    /// The id of the flag that runs this stage in wave32. ES and LS have none of their own.
    pub fn wave32_flag(self) -> Option<&'static str> {
        match self {
            Self::Ls | Self::Es => None,
            Self::Hs => Some("vgt_shader_stages_en.hs_w32_en"),
            Self::Gs => Some("vgt_shader_stages_en.gs_w32_en"),
            Self::Vs => Some("vgt_shader_stages_en.vs_w32_en"),
            Self::Ps => Some("spi_ps_in_control.ps_w32_en"),
            Self::Cs => Some("compute_dispatch_initiator.cs_w32_en"),
        }
    }
}
