//! The values of options, as people type them.

use std::num::NonZeroUsize;

use anyhow::Context;
use clap::builder::{PathBufValueParser, PossibleValue, PossibleValuesParser, TypedValueParser};
use kdscope_library::{COLUMNS, Column};
use kdscope_model::descriptor::{parse_count, printable};
use kdscope_model::layout::Layout;
use kdscope_text::{ByteOrder, RuntimeLog};

use super::Columns;

pub fn columns(text: &str) -> anyhow::Result<Columns> {
    if text.trim().eq_ignore_ascii_case("all") {
        return Ok(Columns::All);
    }
    let mut columns = Vec::new();
    for id in text.split([',', ' ']).filter(|id| !id.is_empty()) {
        columns.extend(Some(Column::named(id)?).filter(|column| !columns.contains(column)));
    }
    anyhow::ensure!(!columns.is_empty(), "name a column, or all");
    Ok(Columns::These(columns))
}

pub fn gate_column(id: &str) -> anyhow::Result<&'static Column> {
    let column = Column::named(id)?;
    let choices = COLUMNS.iter().filter(|it| it.can_worsen()).map(|it| it.id);
    anyhow::ensure!(
        column.can_worsen(),
        "{} cannot get worse; choose from {}",
        column.id,
        Vec::from_iter(choices).join(", ")
    );
    Ok(column)
}

pub fn nth(text: &str) -> anyhow::Result<NonZeroUsize> {
    NonZeroUsize::new(parse_count(text)?.try_into()?).context("the first is 1")
}

/// Disassemblers print an address in hex, with zeros in front or a letter in it, and our JSON in decimal.
pub fn address(text: &str) -> anyhow::Result<u64> {
    let text = text.trim().trim_end_matches(':').to_ascii_lowercase();
    let is_decimal = !text.starts_with('0') && text.bytes().all(|it| it.is_ascii_digit());
    let radix = if is_decimal { 10 } else { 16 };
    u64::from_str_radix(text.strip_prefix("0x").unwrap_or(&text), radix)
        .context("an address looks like 0x1404")
}

pub fn wave_size() -> impl TypedValueParser<Value = u32> {
    let sizes = [
        PossibleValue::new("32").aliases(["wave32", "32 lanes"]),
        PossibleValue::new("64").aliases(["wave64", "64 lanes"]),
    ];
    PossibleValuesParser::new(sizes).map(|size| if size.contains("32") { 32 } else { 64 })
}

pub fn log() -> impl TypedValueParser<Value = RuntimeLog> {
    PathBufValueParser::new().try_map(|path| {
        crate::input::read_log(&path).map_err(|error| printable(&format!("{error:#}")).into_owned())
    })
}

pub fn layout() -> impl TypedValueParser<Value = Layout> {
    let named = |id: String| {
        Layout::ALL
            .iter()
            .copied()
            .find(|layout| layout.id() == id)
            .ok_or("no such layout")
    };
    PossibleValuesParser::new(Layout::ALL.iter().map(|layout| layout.id())).try_map(named)
}

pub fn radix() -> impl TypedValueParser<Value = u32> {
    let radixes = [
        PossibleValue::new("decimal").alias("10"),
        PossibleValue::new("hex").alias("16"),
    ];
    PossibleValuesParser::new(radixes).map(|name| {
        if matches!(&*name, "hex" | "16") {
            16
        } else {
            10
        }
    })
}

pub fn byte_order() -> impl TypedValueParser<Value = ByteOrder> {
    PossibleValuesParser::new(["memory", "value"]).map(|order| {
        if order == "memory" {
            ByteOrder::Memory
        } else {
            ByteOrder::Value
        }
    })
}
