//! A build as `list --json --columns all` recorded it.

use alloc::format;
use alloc::rc::Rc;
use alloc::string::String;
use alloc::vec::Vec;

use serde_json::{Map, Value};

use super::column::Source;
use super::{COLUMNS, Names, Row, Stage, Summary};
use crate::analysis::Limit;
use crate::descriptor::Descriptor;
use crate::text::descriptor_in_json;

type Object = Map<String, Value>;

/// A line of a baseline cannot be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "line {line} of this baseline: {cause}; write it again with `kdscope list --json --columns all`"
)]
#[non_exhaustive]
pub struct BaselineError {
    /// Counted from 1.
    pub line: usize,
    cause: String,
}

/// Reads the output of `list --json --columns` as a [`Build`](super::Build), with the figures that it recorded.
///
/// `None` if the text is something else.
pub fn read_baseline(text: &str) -> Result<Option<Vec<(Row, Descriptor)>>, BaselineError> {
    let objects = serde_json::Deserializer::from_str(text).into_iter::<Object>();
    let mut objects = objects.peekable();
    let has_figures = |object: &Object| {
        let mut figures = COLUMNS.iter().filter(|column| column.is_number());
        object.contains_key("bytes") && figures.any(|column| object.contains_key(column.id))
    };
    if !matches!(objects.peek(), Some(Ok(first)) if has_figures(first)) {
        return Ok(None);
    }
    let (mut names, mut file) = (Names::default(), Rc::<str>::default());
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
    objects
        .zip(1..)
        .map(read)
        .collect::<Result<_, _>>()
        .map(Some)
}

fn summary(object: &Object, descriptor: &Descriptor) -> Result<Summary, String> {
    let mut summary = Summary::before_metadata(descriptor);
    summary.stage = Stage::Complete;
    for column in COLUMNS {
        let value = object.get(column.id).filter(|value| !value.is_null());
        match (&column.source, value) {
            (Source::Figure(figure), Some(value)) => {
                let number = value.as_u64().and_then(|number| number.try_into().ok());
                let number = number.ok_or_else(|| format!("its {} is no count", column.id))?;
                (figure.set)(&mut summary, number);
            }
            (Source::Limiter, Some(Value::Array(ids))) => {
                let is_listed = |limit: &Limit| ids.iter().any(|id| id == limit.id());
                summary.limits = Some(Limit::ALL.into_iter().filter(is_listed).collect());
            }
            _ => {}
        }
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
