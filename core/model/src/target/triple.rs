//! The other ways in which tools write a target.

use alloc::format;
use alloc::string::String;

use super::Target;

/// The target id in a lower-case triple, with any bundle kind before it.
///
/// That is what follows the environment or, from LLVM 23 on, the architecture's own version:
/// `amdgpu9.0a-amd-amdhsa` is gfx90a, `amdgpu9.4` is gfx9-4-generic, and `amdgpu12.50s` is gfx1250-strict.
pub fn id_in_triple(triple: &str) -> Option<String> {
    if let Some(dash) = triple.find("-gfx") {
        return Some(triple[dash + 1..].into());
    }
    let start = triple.find("amdgcn").or_else(|| triple.find("amdgpu"))?;
    let (triple, features) = triple.split_at(triple.find([':', '+']).unwrap_or(triple.len()));
    let mut parts = triple.get(start + "amdgpu".len()..)?.split('-');
    let version = parts.next()?;
    let older_name = parts.skip(2).last();
    let is_version = version.starts_with(|c: char| c.is_ascii_digit());
    let processor = match (older_name, version.split_once('.')) {
        (Some(name), _) if !matches!(name, "" | "unknown" | "opencl" | "amdgiz" | "llvm") => {
            name.into()
        }
        _ if !is_version => return None,
        (_, Some((major, minor))) if minor.ends_with('s') => {
            format!("gfx{major}{}-strict", minor.trim_end_matches('s'))
        }
        (_, Some((major, minor))) if minor.len() == 1 => format!("gfx{major}-{minor}-generic"),
        (_, Some((major, minor))) => format!("gfx{major}{minor}"),
        // These have no generic processor, and stand for their first.
        _ if matches!(version, "6" | "7") => format!("gfx{version}00"),
        _ if version == "8" => "gfx801".into(),
        _ => format!("gfx{version}-generic"),
    };
    Some(processor + features)
}

impl Target {
    /// The target of code object v2's major, minor and stepping, which have XNACK folded in.
    #[doc(hidden)]
    pub fn with_isa_version(version: [u32; 3]) -> Option<Self> {
        let id = match version {
            [8, 0, 0] => "gfx802".into(),
            [8, 0, 1] => "gfx801:xnack+".into(),
            [8, 0, 4] => "gfx803".into(),
            [8, 1, 0] => "gfx810:xnack+".into(),
            // An odd stepping stands for the even one below it with XNACK on.
            [9, 0, stepping @ (0..=7 | 12 | 13)] => {
                let xnack = if stepping & 1 == 1 { '+' } else { '-' };
                format!("gfx90{:x}:sramecc-:xnack{xnack}", stepping & !1)
            }
            [major, minor, stepping] => format!("gfx{major}{minor:x}{stepping:x}"),
        };
        id.parse().ok()
    }
}
