//! What a rebuild did to a kernel, in one line.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use kdscope_library::{Column, Summary};
use kdscope_model::descriptor::Descriptor;

/// Each figure's label and columns. The first column that moved speaks for it, so the compiler's count goes before the grant.
const FIGURES: [(&str, &[&str]); 8] = [
    ("wave size", &["wave_size"]),
    ("VGPRs", &["used_vgprs", "vgprs"]),
    ("SGPRs", &["used_sgprs", "sgprs"]),
    ("VGPR spills", &["vgpr_spills"]),
    ("SGPR spills", &["sgpr_spills"]),
    ("LDS", &["lds_bytes"]),
    ("scratch", &["scratch_bytes"]),
    ("waves", &["occupancy"]),
];

/// "VGPRs 102 → 88, waves 4 → 5", or `None` if no figure that both sides know has moved.
pub fn moved(before: &Descriptor, after: &Descriptor) -> Option<String> {
    moved_figures(&Summary::unchecked(before), &Summary::unchecked(after))
}

/// The same line, for a build that has kept only its rows.
pub fn moved_figures(before: &Summary, after: &Summary) -> Option<String> {
    let shift = |column: &Column| {
        let figure = |it| Some((column.number(it)?, column.is_upper_bound(it)));
        let text = |(number, is_bound)| {
            format!(
                "{}{}",
                if is_bound { "≤" } else { "" },
                column.format(number)
            )
        };
        let (old, new) = (figure(before)?, figure(after)?);
        (old != new).then(|| format!("{} → {}", text(old), text(new)))
    };
    let part = |(label, ids)| Some(format!("{label} {}", columns(ids).find_map(shift)?));
    let parts = Vec::from_iter(FIGURES.into_iter().filter_map(part));
    (!parts.is_empty()).then(|| parts.join(", "))
}

/// The columns that the line looks at.
pub fn moving_columns() -> impl Iterator<Item = &'static Column> {
    FIGURES.into_iter().flat_map(|(_, ids)| columns(ids))
}

fn columns(ids: &'static [&str]) -> impl Iterator<Item = &'static Column> {
    ids.iter().filter_map(|id| Column::named(id).ok())
}
