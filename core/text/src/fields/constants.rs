//! The names that Mesa prints in place of a field's value.

use kdscope_model::layout::Slot;

/// Those that do not end in the name of one of the field's choices.
const CONSTANTS: &[(&str, i64)] = &[
    ("sq_sel_0", 0),
    ("sq_sel_1", 1),
    ("sq_rsrc_buf", 0),
    ("oob_select_structured_with_offset", 0),
    ("oob_select_structured", 1),
    ("oob_select_disabled", 2),
    ("oob_select_raw", 3),
    ("fp_32_denorms", 0x30),
    ("fp_64_denorms", 0xc0),
    ("fp_16_64_denorms", 0xc0),
    ("fp_all_denorms", 0xf0),
];

/// The value that `BUF_NUM_FORMAT_UINT` or `SQ_SEL_X` stands for in a field.
pub fn value(name: &str, slot: Option<&Slot>) -> Option<i64> {
    if let Some(&(_, value)) = CONSTANTS.iter().find(|row| name.ends_with(row.0)) {
        return Some(value);
    }
    let choice = ["format_", "sq_sel_"]
        .iter()
        .find_map(|lead| name.rsplit_once(lead))?
        .1;
    let choices = slot?.field.choices()?;
    Some(
        choices
            .iter()
            .position(|it| !it.is_empty() && it.eq_ignore_ascii_case(choice))? as i64,
    )
}
