//! Lists of shader registers, whichever reader found them.

use alloc::collections::BTreeSet;
use alloc::vec::Vec;

use kdscope_model::descriptor::Descriptor;
use kdscope_model::layout::is_known_register;
use kdscope_model::limits;
use kdscope_model::metadata::stages::{self, LAST_MESA_KEY, Shader, keys};

use super::error::Error;
use super::reading::Input;

/// Whether a key is that of a register in our table.
pub fn has_register(list: &Descriptor) -> bool {
    let family = list.target.processor.family;
    keys(list).iter().any(|&key| is_known_register(key, family))
}

/// A list for each function: one ends with Mesa's last key, or where a key repeats. Registers with no known bit are left out.
pub fn functions(list: &Descriptor) -> Result<Vec<Descriptor>, Error> {
    let keys = keys(list);
    Error::check(keys.len(), limits::TEXT_REGISTERS, "registers")?;
    let is_given = |place: usize| {
        let unknown = list.unknown_mask().map(|mask| &mask[place * 8 + 4..][..4]);
        unknown != Some(&[0xff; 4])
    };
    let mut functions = alloc::vec![Vec::new()];
    let mut seen = BTreeSet::new();
    for (place, &key) in keys.iter().enumerate() {
        if seen.contains(&key) || seen.contains(&LAST_MESA_KEY) {
            seen.clear();
            functions.push(Vec::new());
        }
        if let Some(function) = functions.last_mut().filter(|_| is_given(place)) {
            seen.insert(key);
            function.push(place);
        }
    }
    functions.retain(|places| !places.is_empty());
    let select = |places| Shader::select(list, places, "").descriptor;
    Ok(functions.into_iter().map(select).collect())
}

/// A descriptor for each function and stage in the list.
pub fn shaders(input: &Input, list: &Descriptor, name: &str) -> Result<Vec<Descriptor>, Error> {
    let functions = functions(list)?;
    if input.is_export {
        return Ok([list.clone()].into());
    }
    let mut all = Vec::new();
    for function in functions {
        let mut shaders = stages::split(&function);
        if let [only] = &mut shaders[..]
            && (only.stage.is_none() || !name.is_empty())
        {
            only.descriptor.facts.name = name.into();
        }
        all.extend(shaders.into_iter().map(|shader| shader.descriptor));
    }
    Ok(all)
}
