//! The account of a crash, for `show` and `check`.

use std::io::{self, Write};

use kdscope_present::Account;

use super::print_table;

/// Prints nothing where there is no crash.
pub fn print(out: &mut impl Write, separator: &str, account: Option<Account>) -> io::Result<()> {
    let Some(account) = account else {
        return Ok(());
    };
    writeln!(out, "{separator}{}", account.headline)?;
    let rows = account
        .claims
        .into_iter()
        .map(|it| [it.kind.label().into(), it.text]);
    print_table(out, &Vec::from_iter(rows))
}
