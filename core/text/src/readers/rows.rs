//! Dumps whose rows begin with an offset: objdump, readelf, xxd, hexdump, od and gdb.

use crate::dump::{self, DumpStyle, gdb};
use crate::evidence::Evidence;
use crate::options::ByteOrder;
use crate::reading::{Input, Outcome};

pub fn read(input: &Input) -> Outcome {
    let rows = match gdb::decimal_runs(input)? {
        Some(runs) => Some((
            runs,
            DumpStyle::certain("gdb memory rows in decimal", ByteOrder::Memory),
        )),
        None => dump::hex_rows(input)?,
    };
    let Some((runs, style)) = rows else {
        return Ok(None);
    };
    dump::decode(input, &runs, style)?.offer(Evidence::Offsets)
}
