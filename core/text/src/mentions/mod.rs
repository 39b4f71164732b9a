//! Finds the processors that a text names.

mod builds;
mod features;
mod ids;
mod mention;
mod products;
mod search;

use alloc::vec::Vec;

pub use builds::in_order_of_commands;
pub use features::assembler_features;
pub use mention::{MOST_ALTERNATIVES, Mention, Strength};

use self::products::ProductNames;
use self::search::strongest;
use super::dump;
use super::error::Error;
use super::wrapping::Line;

/// The strongest mentions, in the order of the text.
pub fn find<'a>(lines: &[Line<'a>]) -> Result<Vec<Mention<'a>>, Error> {
    let products = ProductNames::new();
    let is_assembly = |line: &Line| line.code.starts_with(".amd");
    match lines.iter().any(Line::is_resource_remark) && !lines.iter().any(is_assembly) {
        true => builds::mentions(lines, &products),
        false => in_each_file(lines, &products),
    }
}

/// What one file of a diff declares says nothing of the others.
fn in_each_file<'a>(
    lines: &[Line<'a>],
    products: &ProductNames,
) -> Result<Vec<Mention<'a>>, Error> {
    let whole = strongest(lines, products, dump::has_text_column)?;
    let opens_file = |line: &Line| line.text.starts_with("+++ ");
    let is_declared = whole
        .first()
        .is_some_and(|it| it.strength >= Strength::Declared);
    if !is_declared || lines.iter().filter(|line| opens_file(line)).count() < 2 {
        return Ok(whole);
    }
    let (mut all, mut start) = (Vec::new(), 0);
    for file in lines.chunk_by(|_, next| !opens_file(next)) {
        let mut own = strongest(file, products, dump::has_text_column)?;
        match own.first_mut() {
            Some(first) => first.index = 0,
            None => own.push(Mention::incidental(0, &whole[0].targets)),
        }
        all.extend(own.into_iter().map(|it| Mention {
            index: start + it.index,
            ..it
        }));
        start += file.len();
    }
    Ok(all)
}
