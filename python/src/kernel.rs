//! One kernel, with all that it needs once its file is gone.

use std::sync::Arc;

use anyhow::{Context, Result};
use kdscope_binary::CodeObject;
use kdscope_cli::args::{self, Site};
use kdscope_cli::input::{Hit, view_of};
use kdscope_library::{COLUMNS, Names, Row, Summary};
use kdscope_link::View;
use kdscope_model::descriptor::Descriptor;
use kdscope_model::listing::{Listing, Outline};
use kdscope_report::{JsonLine, Keys};
use pyo3::prelude::*;

use crate::call::call;
use crate::source::selection;

/// What the kernels of one code object or text share. An autotuner overwrites its files, so the code is kept.
pub struct Home {
    file: Arc<str>,
    place: String,
    notes: Vec<String>,
    object: Option<CodeObject>,
    linked: Option<View>,
}

impl Home {
    pub fn of(hit: Hit) -> Self {
        Self {
            file: hit.file.clone(),
            place: hit.place().into(),
            notes: hit.input.notes().into(),
            object: hit.object().cloned(),
            linked: hit.input.linked_view().cloned(),
        }
    }
}

#[pyclass(frozen, module = "kdscope._native")]
pub struct Kernel {
    home: Arc<Home>,
    index: usize,
    /// Set where the code object does not hold it: for a text, and for another launch.
    own: Option<Box<Descriptor>>,
}

impl Kernel {
    pub fn new(home: &Arc<Home>, index: usize, descriptor: &Descriptor) -> Self {
        Self {
            home: home.clone(),
            index,
            own: home.object.is_none().then(|| descriptor.clone().into()),
        }
    }

    fn descriptor(&self) -> &Descriptor {
        let held = || Some(&self.home.object.as_ref()?.kernels[self.index].descriptor);
        (self.own.as_deref().or_else(held)).expect("a kernel of a text has its own")
    }

    fn row(&self) -> Row {
        let descriptor = self.descriptor();
        Names::default().row(self.home.file.clone(), descriptor, Summary::of(descriptor))
    }

    fn line(&self, keys: Keys) -> JsonLine<'_> {
        let mut line = JsonLine::new(keys);
        (line.file, line.place) = (Some(&*self.home.file), &*self.home.place);
        line.notes = &self.home.notes;
        line
    }

    fn write(&self, line: JsonLine) -> String {
        let mut json = String::new();
        line.write(&mut json, self.descriptor());
        json
    }

    fn listing(&self) -> Result<Arc<Listing>> {
        let extras = self.descriptor().code_extras();
        let listing = match &self.home.object {
            Some(object) => object.lister().list(self.index).map(Arc::new),
            None => extras.and_then(|it| it.listing.clone()),
        };
        listing.with_context(|| match extras.and_then(|it| it.figures?.omission()) {
            Some(omission) => omission.to_string(),
            None => "there is no machine code to list".into(),
        })
    }
}

#[pymethods]
impl Kernel {
    /// As `list --json --columns all`.
    fn columns_json(&self, py: Python) -> String {
        py.detach(|| {
            let (row, columns) = (self.row(), Vec::from_iter(COLUMNS));
            let mut line = self.line(Keys::List);
            line.columns = Some((&row, &columns));
            self.write(line)
        })
    }

    /// As `check --json`.
    fn check_json(&self, py: Python) -> String {
        py.detach(|| self.write(self.line(Keys::Check)))
    }

    /// As `show --json`.
    fn show_json(&self, py: Python) -> String {
        py.detach(|| self.write(self.line(Keys::Show)))
    }

    /// With the keys that `show --code --json` adds, and what the listing leaves out.
    fn code_json(&self, py: Python) -> PyResult<(String, Vec<String>)> {
        call(py, || {
            let (listing, mut line) = (self.listing()?, self.line(Keys::List));
            line.listing = Some(&listing);
            let omissions = listing.omissions.iter().map(ToString::to_string);
            Ok((self.write(line), omissions.collect()))
        })
    }

    /// Each column's id, heading and text for people.
    fn cells(&self, py: Python) -> Vec<(&'static str, &'static str, String)> {
        let row = py.detach(|| self.row());
        Vec::from_iter(COLUMNS.iter().map(|it| (it.id, it.heading, it.text(&row))))
    }

    fn with_options(&self, py: Python, options: Vec<String>) -> PyResult<Self> {
        call(py, || {
            let mut descriptor = self.descriptor().clone();
            selection(&options)?.complete(&mut descriptor);
            Ok(Self {
                home: self.home.clone(),
                index: self.index,
                own: Some(descriptor.into()),
            })
        })
    }

    fn link(&self, py: Python, options: Vec<String>) -> PyResult<String> {
        call(py, || {
            let site: Site = args::parse_options(&options)?;
            let mut descriptor = self.descriptor().clone();
            let object = self
                .home
                .object
                .as_ref()
                .filter(|_| descriptor.code().is_ok());
            let listing = object.and_then(|it| it.listing(self.index));
            if let Some(listing) = &listing {
                descriptor.set_outline(Some(Outline::of(listing).into()));
            }
            let mut view = view_of(descriptor, self.home.linked.as_ref());
            listing.and_then(|it| view.add_code_at_stop(&it));
            Ok(kdscope_link::url(&site.base_url, &view)?)
        })
    }
}

#[pyfunction]
pub fn column_ids() -> Vec<&'static str> {
    COLUMNS.iter().map(|column| column.id).collect()
}
