//! One input: where its bytes come from, and what its text held.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::{Result, ensure};
use kdscope_link::{self as link, View};
use kdscope_model::descriptor::Descriptor;
use kdscope_model::listing::CodeDetail;
use kdscope_present as present;
use kdscope_text::{CodeObjectUri, Paste, RuntimeLog};

use super::{InputBytes, paste};
use crate::args::Selection;

pub struct Input {
    /// How messages name it.
    pub name: String,
    path: PathBuf,
    /// Set if it was named as ROCm's tools name a code object.
    uri: Option<CodeObjectUri>,
    /// Set for one that cannot be opened twice, or that stays open. A folder has too many files for that.
    source: Option<InputBytes>,
    text: OnceLock<Text>,
}

/// A text, with the options applied.
pub struct Text {
    pub paste: Paste,
    /// Set if it is a link.
    view: Option<View>,
}

impl Input {
    /// A file that is opened for each pass.
    pub fn at(path: PathBuf) -> Self {
        Self {
            name: path.to_string_lossy().into(),
            path,
            uri: None,
            source: None,
            text: OnceLock::new(),
        }
    }

    /// Bytes that are in memory already.
    pub fn of_bytes(name: &str, bytes: Vec<u8>) -> Self {
        Self {
            source: Some(InputBytes::Piped(bytes)),
            ..Self::at(name.into())
        }
    }

    /// An argument: a file, `-`, a link or the URI of a code object.
    pub fn named(path: &Path) -> Self {
        let mut input = Self::at(path.into());
        if path == "-" {
            input.name = "standard input".into();
        } else if path.exists() {
            return input;
        } else if paste::is_meant_as_link(&input.name) {
            let link = std::mem::replace(&mut input.name, "the link".into());
            input.source = Some(InputBytes::Piped(link.into()));
        } else if let Some(uri) = CodeObjectUri::parse(&input.name) {
            input.path = uri.path.clone().unwrap_or_default().into();
            input.uri = Some(uri);
        }
        input
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Opens it now, and keeps it open.
    pub fn open(&mut self) -> Result<&InputBytes> {
        if self.source.is_none() {
            ensure!(
                self.uri.as_ref().is_none_or(|it| it.path.is_some()),
                "that code object was only in a process's memory; ROCM_DEBUG_AGENT_OPTIONS=--save-code-objects saves it"
            );
            ensure!(
                self.uri.is_some() || !self.name.contains("://") || self.path.exists(),
                "nothing is downloaded, and {}",
                link::Error::NotALink
            );
            let whole = InputBytes::open(&self.path)?;
            self.source = Some(match &self.uri {
                Some(uri) => whole.part(uri.offset.unwrap_or(0), uri.size)?,
                None => whole,
            });
        }
        Ok(self.source.as_ref().expect("it was just opened"))
    }

    pub fn with_source<T>(&self, job: impl FnOnce(&InputBytes) -> Result<T>) -> Result<T> {
        match &self.source {
            Some(source) => job(source),
            None => job(&InputBytes::open(&self.path)?),
        }
    }

    /// Its bytes, if it is open and no text.
    pub fn binary(&self) -> Option<&InputBytes> {
        self.source.as_ref().filter(|_| self.text.get().is_none())
    }

    /// Reads its text, unless an earlier pass has.
    pub fn read_text(
        &self,
        text: &str,
        selection: &Selection,
        detail: CodeDetail,
    ) -> Result<&Text> {
        if let Some(text) = self.text.get() {
            return Ok(text);
        }
        let (mut paste, mut view) = (Paste::default(), None);
        if link::is_link(text) {
            let linked = view.insert(paste::read_link(text, selection)?);
            paste.descriptors.push(linked.shown.descriptor.clone());
            let shortened = present::shortened_note(&linked.shown.descriptor);
            paste.notes.extend(shortened.map(Into::into));
        } else {
            paste = paste::read_text(text, selection, detail)?;
        }
        Ok(self.text.get_or_init(|| Text { paste, view }))
    }

    /// What was assumed in reading its text.
    pub fn notes(&self) -> &[String] {
        self.text.get().map_or(&[], |text| &text.paste.notes)
    }

    /// The log in its text.
    pub fn log(&self) -> Option<&RuntimeLog> {
        self.text.get()?.paste.log.as_ref()
    }

    /// The file that its text says holds the code.
    pub fn logged_file(&self) -> Option<&str> {
        self.log()?.file.as_deref()
    }

    /// What a link to a selected descriptor shows: if the input is a link, its edits and comparison too.
    pub fn view(&self, descriptor: Descriptor) -> View {
        view_of(descriptor, self.linked_view())
    }

    /// What it shows, if it is a link.
    pub fn linked_view(&self) -> Option<&View> {
        self.text.get()?.view.as_ref()
    }
}

/// The view of a descriptor, which keeps all else of the link that it came from.
pub fn view_of(descriptor: Descriptor, linked: Option<&View>) -> View {
    match linked.cloned() {
        Some(mut view) => {
            view.shown.descriptor = descriptor;
            view
        }
        None => View::new(descriptor),
    }
}
