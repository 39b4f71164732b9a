//! A build as `list --json --columns all` recorded it.

use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;

use kdscope_model::analysis::Limit;
use kdscope_model::descriptor::Descriptor;
use kdscope_text::descriptor_in_json;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::column::Cell;
use super::{COLUMNS, Names, Row, Stage, Summary};

type Object = Map<String, Value>;

/// A line of a baseline cannot be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "line {line} of this baseline: {cause}; write it again with `kdscope list --json --columns all`"
)]
pub struct BaselineError {
    /// Counted from 1.
    pub line: usize,
    cause: String,
}

/// The kernels of a baseline, with the figures that it recorded.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Baseline {
    /// One side of a comparison.
    pub kernels: Vec<(Row, Descriptor)>,
    /// False for a plain `list --json`, which gives only what the bytes say.
    pub has_figures: bool,
}

/// Reads the output of `list --json`. No figure is worked out that needs more than the bytes.
///
/// `None` if the text is something else.
pub fn read_baseline(text: &str) -> Result<Option<Baseline>, BaselineError> {
    let has_figures = |object: &Object| {
        let mut figures = COLUMNS.iter().filter(|column| column.is_number());
        figures.any(|column| object.contains_key(column.id))
    };
    // Counts from a text have no bytes to go by, and are read as text again.
    let is_record = |object: &Object| {
        object.contains_key("bytes") && (has_figures(object) || !object.contains_key("metadata"))
    };
    let objects = |text| serde_json::Deserializer::from_str(text).into_iter::<Object>();
    // Damage may have hit the first line, so every line that opens an object is tried.
    let lines = text.lines().filter(|line| line.starts_with("{\""));
    let starts = [text].into_iter().chain(lines);
    let mut firsts = starts.filter_map(|start| objects(start).next()?.ok());
    let Some(first) = firsts.find(is_record) else {
        return Ok(None);
    };
    let (mut names, mut file) = (Names::default(), Arc::<str>::default());
    let read = |(object, line): (Result<Object, serde_json::Error>, usize)| {
        let object = object.map_err(|error| BaselineError {
            line: error.line(),
            cause: "it is cut short, or is not JSON".into(),
        })?;
        let refuse = |cause| BaselineError { line, cause };
        let descriptor = descriptor_in_json(&object).map_err(refuse)?;
        let summary = summary(&object, &descriptor).map_err(refuse)?;
        if let Some(own) = object.get("file").and_then(Value::as_str)
            && *file != *own
        {
            file = own.into();
        }
        let mut row = names.row(file.clone(), &descriptor, summary);
        row.is_from_baseline = true;
        Ok((row, descriptor))
    };
    let kernels = objects(text).zip(1..).map(read);
    Ok(Some(Baseline {
        kernels: kernels.collect::<Result<_, _>>()?,
        has_figures: has_figures(&first),
    }))
}

fn summary(object: &Object, descriptor: &Descriptor) -> Result<Summary, String> {
    let mut summary = Summary::before_metadata(descriptor);
    summary.stage = Stage::Listing;
    for column in COLUMNS {
        let value = object.get(column.id).filter(|value| !value.is_null());
        match (&column.source, value) {
            (Cell::Figure(figure), Some(value)) => {
                let number = value.as_u64().and_then(|number| number.try_into().ok());
                let number = number.ok_or_else(|| format!("its {} is no count", column.id))?;
                (figure.set)(&mut summary, number);
            }
            (Cell::Limiter, Some(Value::Array(ids))) => {
                let is_listed = |limit: &Limit| ids.iter().any(|id| id == limit.id());
                summary.limits = Some(Limit::ALL.into_iter().filter(is_listed).collect());
            }
            (Cell::IsUpperBound, Some(value)) => {
                let is_bound = value.as_bool();
                summary.resources.occupancy_is_upper_bound =
                    is_bound.ok_or_else(|| format!("its {} is not true or false", column.id))?;
            }
            _ => {}
        }
    }
    if let Some(basis) = object.get("basis") {
        let basis = Deserialize::deserialize(basis);
        summary.basis = basis.map_err(|_| "its basis is damaged")?;
    }
    // One of the two counts alone would pass the other off as zero.
    let has_both = object.contains_key("errors") && object.contains_key("warnings");
    summary.findings.take_if(|_| !has_both);
    if let (Some(findings), Some(Value::Array(ids))) =
        (&mut summary.findings, object.get("error_rules"))
    {
        let ids = ids.iter().filter_map(Value::as_str);
        ids.for_each(|id| findings.note_error_of(id));
    }
    Ok(summary)
}
