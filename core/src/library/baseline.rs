//! A build as `list --json --columns all` recorded it.

use alloc::format;
use alloc::rc::Rc;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use serde_json::{Map, Value};

use super::column::Source;
use super::{COLUMNS, Names, Row, Stage, Summary};
use crate::analysis::Limit;
use crate::descriptor::{Descriptor, ProcessorSource};
use crate::layout::Layout;
use crate::target::{Target, TargetError};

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
        let descriptor = descriptor(&object).map_err(refuse)?;
        let summary = summary(&object, &descriptor).map_err(refuse)?;
        if let Ok(own) = text_of(&object, "file")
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

fn text_of<'a>(object: &'a Object, key: &str) -> Result<&'a str, String> {
    let text = object.get(key).and_then(Value::as_str);
    text.ok_or_else(|| format!("it has no {key:?}"))
}

fn descriptor(object: &Object) -> Result<Descriptor, String> {
    let id = text_of(object, "layout")?;
    let layout = Layout::ALL.iter().find(|layout| layout.id() == id);
    let layout = *layout.ok_or_else(|| format!("there is no layout {id:?}"))?;
    let (target, processor) = match object.get("mach").and_then(Value::as_u64) {
        Some(mach) => (Target::default(), ProcessorSource::Unknown(mach as u8)),
        None => (
            (text_of(object, "target")?.parse()).map_err(|it: TargetError| it.to_string())?,
            ProcessorSource::Stated,
        ),
    };
    let digits = text_of(object, "bytes")?;
    let decode = |digits: String| {
        base16ct::mixed::decode_vec(digits).map_err(|_| String::from("its bytes are not hex"))
    };
    let bytes = decode(digits.replace('?', "0"))?;
    let mut descriptor = Descriptor::new(layout, target, bytes).map_err(|it| it.to_string())?;
    let unknown = digits.chars().map(|it| if it == '?' { 'f' } else { '0' });
    descriptor.forget(&decode(unknown.collect())?);
    descriptor.facts.name = text_of(object, "name")?.into();
    descriptor.facts.processor = processor;
    Ok(descriptor)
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
    Ok(summary)
}
