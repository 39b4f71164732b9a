//! The account of a crash, for `show` and `check`.

use std::io::{self, Write};

use kdscope_model::descriptor::Descriptor;
use kdscope_present as present;

use super::print_table;

/// Prints nothing for a descriptor that has no crash. `file` is the one that its log names.
pub fn print(
    out: &mut impl Write,
    separator: &str,
    descriptor: &Descriptor,
    file: Option<&str>,
) -> io::Result<()> {
    let Some(account) = present::account(descriptor, file) else {
        return Ok(());
    };
    writeln!(out, "{separator}{}", account.headline)?;
    let rows = account
        .claims
        .into_iter()
        .map(|it| [it.kind.label().into(), it.text]);
    print_table(out, &Vec::from_iter(rows))
}
