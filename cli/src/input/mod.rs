//! INPUT as the descriptors that the options select.

mod build;
mod code;
mod folder;
mod paste;
mod select;
mod several;
mod source;
mod walk;

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use kdscope_core::analysis;
use kdscope_core::binary::{CodeObject, Detail, KernelRef};
use kdscope_core::descriptor::Descriptor;
use kdscope_core::library::{self, Row};
use kdscope_core::link::{self, View};

use crate::args::Selection;
use crate::say;
pub use build::{Build, Rows};
pub use paste::read_log;
pub use several::Inputs;
pub use source::Source;

pub struct Input<'a> {
    /// How messages name it.
    pub name: String,
    pub content: Content,
    selection: &'a Selection,
    /// What was assumed in reading all of it.
    pub notes: Vec<String>,
    reads_code: bool,
}

pub enum Content {
    Binary(Source),
    Text(Vec<Descriptor>),
    Link(Box<View>),
    Baseline(Vec<(Row, Descriptor)>),
}

impl Content {
    /// The descriptors that are in no code object.
    fn loose(&self) -> &[Descriptor] {
        match self {
            Self::Text(descriptors) => descriptors,
            Self::Link(view) => std::slice::from_ref(&view.descriptor),
            Self::Binary(_) | Self::Baseline(_) => &[],
        }
    }
}

/// What a walk over the input meets.
#[derive(Clone, Copy)]
pub enum Found<'a> {
    /// A selected descriptor and, in a binary, its code object and its index there.
    Descriptor(&'a Descriptor, Option<(&'a CodeObject, usize)>),
    /// A selected kernel that only the metadata has.
    Missing(&'a str, &'a CodeObject),
}

impl<'a> Found<'a> {
    /// The file that holds it: the input, or a member of that.
    pub fn file(self, input: &Input) -> String {
        match self {
            Self::Descriptor(_, Some((object, _))) | Self::Missing(_, object) => {
                object.location.file(&input.name)
            }
            Self::Descriptor(_, None) => input.name.clone(),
        }
    }

    /// Where in a binary it came from; may be empty.
    pub fn place(self) -> &'a str {
        match self {
            Self::Descriptor(_, Some((object, _))) | Self::Missing(_, object) => {
                &object.location.place
            }
            Self::Descriptor(_, None) => "",
        }
    }
}

/// What went through a walk.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    damaged_metadata: bool,
    unread_code: bool,
    of_unknown_processor: usize,
    pub descriptors: usize,
    missing: usize,
    unreadable: usize,
    /// The inputs, of several that were named, that could not be opened.
    pub refused: usize,
}

impl Tally {
    fn add(&mut self, other: &Self) {
        self.damaged_metadata |= other.damaged_metadata;
        self.unread_code |= other.unread_code;
        self.of_unknown_processor += other.of_unknown_processor;
        self.descriptors += other.descriptors;
        self.missing += other.missing;
        self.unreadable += other.unreadable;
        self.refused += other.refused;
    }

    /// Says why a file is left out.
    fn lose(&mut self, error: &anyhow::Error, was_named: bool) {
        say(format_args!("{error:#}"));
        self.unreadable += 1;
        self.refused += usize::from(was_named);
    }

    /// A verdict on part of a file is no verdict on the file.
    pub fn ensure_whole(&self) -> Result<()> {
        ensure!(
            self.unreadable == 0,
            "parts of the input could not be read, so the result is incomplete"
        );
        Ok(())
    }

    /// Nor is a pass that rests on checks or figures that could not be had.
    pub fn ensure_checked(&self) -> Result<()> {
        self.ensure_whole()?;
        ensure!(
            !self.damaged_metadata,
            "damaged metadata kept some checks from running, so the result is incomplete"
        );
        ensure!(
            !self.unread_code,
            "some code could not be read, so the result is incomplete; --no-code checks without it"
        );
        ensure!(
            self.of_unknown_processor == 0,
            "most checks could not run on the descriptors for an unknown processor ({}); name a known one with --target",
            self.of_unknown_processor
        );
        Ok(())
    }
}

impl<'a> Input<'a> {
    pub fn open(path: &Path, selection: &'a Selection) -> Result<Self> {
        Self::read(path, selection, false)
    }

    fn open_or_baseline(path: &Path, selection: &'a Selection) -> Result<Self> {
        Self::read(path, selection, true)
    }

    fn read(path: &Path, selection: &'a Selection, may_be_baseline: bool) -> Result<Self> {
        let spelt = path.to_string_lossy();
        let is_link = !path.exists() && paste::is_meant_as_link(&spelt);
        let name = match &*spelt {
            "-" => "standard input",
            _ if is_link => "the link",
            name => name,
        };
        let read_link = |text: &str| {
            Ok((
                Content::Link(paste::read_link(text, selection)?.into()),
                Vec::new(),
            ))
        };
        let read = || -> Result<_> {
            if is_link {
                return read_link(&spelt);
            }
            ensure!(
                !spelt.contains("://") || path.exists(),
                "nothing is downloaded, and {}",
                link::Error::NotALink
            );
            let source = Source::open(path)?;
            let Some(text) = source.text()? else {
                return Ok((Content::Binary(source), Vec::new()));
            };
            if may_be_baseline && let Some(kernels) = library::read_baseline(&text)? {
                return Ok((Content::Baseline(kernels), Vec::new()));
            }
            if link::is_link(&text) {
                return read_link(&text);
            }
            paste::read_text(&text, selection)
                .map(|(descriptors, notes)| (Content::Text(descriptors), notes))
        };
        let (content, mut notes) = read().with_context(|| name.to_string())?;
        notes.extend(selection.log.as_ref().and_then(paste::logged_error));
        notes
            .iter()
            .for_each(|note| say(format_args!("{name}: {note}")));
        Ok(Self {
            name: name.into(),
            content,
            selection,
            notes,
            reads_code: false,
        })
    }

    /// Has walks read the selected kernels' machine code, unless `--no-code` forbids it.
    pub fn with_code(mut self) -> Self {
        self.reads_code = !self.selection.no_code;
        self
    }

    /// Calls `visit` for each selection, while it returns true. It is an error if there is none.
    pub fn walk(&self, detail: Detail, visit: impl FnMut(Found) -> Result<bool>) -> Result<Tally> {
        walk::Walk::new(self.selection, detail, self.reads_code).alone(self, visit)
    }

    /// The selected descriptors, each with its place in a binary.
    pub fn collect(&self, detail: Detail) -> Result<(Vec<Selected>, Tally)> {
        let mut selected = Vec::new();
        let tally = self.walk(detail, |found| {
            match found {
                Found::Missing(name, object) => self.say_missing(name, object),
                Found::Descriptor(descriptor, home) => {
                    let kernel = home.map(|(object, index)| {
                        KernelRef::new(object.location.clone(), index, descriptor.bytes().into())
                    });
                    selected.push(Selected {
                        descriptor: descriptor.clone(),
                        kernel,
                    });
                }
            }
            Ok(true)
        })?;
        ensure!(
            !selected.is_empty(),
            "{}: the metadata lists kernels, but their descriptors are missing",
            self.name
        );
        Ok((selected, tally))
    }

    /// What a link to a selected descriptor shows: if the input is a link, its edits and comparison too.
    pub fn view(&self, descriptor: Descriptor) -> View {
        let Content::Link(view) = &self.content else {
            return View::new(descriptor);
        };
        let mut view = View::clone(view);
        view.descriptor = descriptor;
        view
    }

    /// Says that a kernel is left out because only the metadata has it.
    pub fn say_missing(&self, name: &str, object: &CodeObject) {
        let message = analysis::missing_descriptor(name).message;
        match object.location.place.as_str() {
            "" => say(format_args!("{}: {message}", self.name)),
            place => say(format_args!("{}: {place}: {message}", self.name)),
        }
    }

    /// Refuses a selection of several, and says how to narrow it.
    pub fn ensure_one(&self, selected: &[Selected], other_way: &str) -> Result<()> {
        const SHOWN: usize = 8;
        if selected.len() == 1 {
            return Ok(());
        }
        for (nth, Selected { descriptor, kernel }) in (1..).zip(selected).take(SHOWN) {
            let place = kernel.as_ref().map_or("", |kernel| &kernel.location.place);
            say(format!(
                "  {nth}: {} {} {place}",
                descriptor.target, descriptor.facts.name
            )
            .trim_end());
        }
        bail!(
            "{}: {} descriptors are selected; choose one with --kernel, --target or --nth{other_way}",
            self.name,
            selected.len()
        )
    }
}

pub struct Selected {
    pub descriptor: Descriptor,
    pub kernel: Option<KernelRef>,
}
