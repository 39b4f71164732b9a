//! One pass over the selected descriptors, with notices and assumptions said along the way.

use std::collections::BTreeSet;

use anyhow::{Context, Result, anyhow, bail, ensure};
use kdscope_core::binary::{CodeObject, Detail, Item, Location, Notice, NoticeKind, Scan};
use kdscope_core::descriptor::{Descriptor, ProcessorSource};
use kdscope_core::report;

use super::select::Selector;
use super::{Content, Found, Input, Source, Tally, code};
use crate::args::Selection;
use crate::say;

type Visit<'v> = &'v mut dyn FnMut(Found) -> Result<bool>;

/// It may go through several inputs, and selects among them as if they were one.
pub struct Walk<'a> {
    selection: &'a Selection,
    detail: Detail,
    reads_code: bool,
    /// Whether the descriptors serve only as rows, and need no arguments.
    pub is_abridged: bool,
    selector: Selector<'a>,
    said: BTreeSet<String>,
    pub tally: Tally,
    /// Whether a visit asked for no more.
    pub is_stopped: bool,
    has_any_descriptors: bool,
}

/// What one input gave besides its descriptors.
#[derive(Default)]
pub struct Met {
    /// Notices wait for the end: if there is nothing else, the last is the cause of failure.
    held: Vec<Notice>,
    has_descriptors: bool,
    /// The code objects in which `--kernel` may select something.
    wanted: Vec<Location>,
}

impl<'a> Walk<'a> {
    pub fn new(selection: &'a Selection, detail: Detail, reads_code: bool) -> Self {
        Self {
            selection,
            detail,
            reads_code,
            is_abridged: false,
            selector: Selector::new(selection),
            said: BTreeSet::new(),
            tally: Tally::default(),
            is_stopped: false,
            has_any_descriptors: false,
        }
    }

    /// Walks the only input. It is an error if nothing is selected.
    pub fn alone(
        mut self,
        input: &Input,
        mut visit: impl FnMut(Found) -> Result<bool>,
    ) -> Result<Tally> {
        let mut walk = || {
            let mut met = self.through(input, &mut visit)?;
            let is_barren = self.is_empty() && !met.has_descriptors;
            let cause = met.held.pop_if(|_| is_barren);
            self.report(input, &met.held);
            cause.map_or_else(|| self.ensure_found(), |notice| Err(anyhow!("{notice}")))?;
            Ok::<_, anyhow::Error>(self.tally)
        };
        walk().with_context(|| input.name.clone())
    }

    /// Walks one of several inputs. Returns false if it is sound and holds no descriptors, which goes unsaid.
    pub fn among_others(
        &mut self,
        input: &Input,
        mut visit: impl FnMut(Found) -> Result<bool>,
    ) -> Result<bool> {
        let missing = self.tally.missing;
        let met = (self.through(input, &mut visit)).with_context(|| input.name.clone())?;
        // Such a file, as one that is compressed whole, may well hold code that was not seen.
        if let (Content::Binary(source), Some(cause)) = (&input.content, met.held.last())
            && !met.has_descriptors
            && !source.is_container()?
        {
            bail!("{}: {cause}", input.name);
        }
        let is_damaged = met
            .held
            .iter()
            .any(|it| it.kind != NoticeKind::NoDescriptors);
        let is_of_note = met.has_descriptors || is_damaged || self.tally.missing > missing;
        if is_of_note {
            self.report(input, &met.held);
        }
        Ok(is_of_note)
    }

    fn is_empty(&self) -> bool {
        self.tally.descriptors + self.tally.missing == 0
    }

    pub fn ensure_found(&self) -> Result<()> {
        if !self.is_empty() {
            return Ok(());
        }
        ensure!(self.has_any_descriptors, "no descriptor could be read");
        Err(self.selector.why_none())
    }

    /// Rates every name against `--kernel`.
    pub fn survey(&mut self, input: &Input) -> Result<Met> {
        let mut met = Met::default();
        let Content::Binary(source) = &input.content else {
            for descriptor in input.content.loose() {
                met.has_descriptors = true;
                self.selector.survey(descriptor);
            }
            return Ok(met);
        };
        if self.selection.kernel.is_some() {
            let names = Scan::new(source.size(), Detail::Names);
            source.scan(names.with_raw_layout(self.selection.layout), |item| {
                match item {
                    Item::Object(object) => {
                        met.has_descriptors |= !object.kernels.is_empty();
                        let kernels = object.kernels.iter();
                        let matches = kernels.filter(|it| self.selector.survey(&it.descriptor));
                        if matches.count() > 0 || !object.missing.is_empty() {
                            met.wanted.push(object.location);
                        }
                    }
                    Item::Notice(notice) => met.held.push(notice),
                }
                Ok(true)
            })?;
        }
        Ok(met)
    }

    fn through(&mut self, input: &Input, visit: Visit) -> Result<Met> {
        let mut met = self.survey(input)?;
        if let Content::Binary(source) = &input.content {
            let wanted = std::mem::take(&mut met.wanted);
            source.scan_ahead(self.scan(source, wanted), |item| {
                match item {
                    Item::Object(object) => {
                        met.has_descriptors |= !object.kernels.is_empty();
                        self.is_stopped = !self.object(input, object, visit)?;
                    }
                    Item::Notice(notice) if !met.held.contains(&notice) => met.held.push(notice),
                    Item::Notice(_) => {}
                }
                Ok(!self.is_stopped)
            })?;
        }
        for descriptor in input.content.loose() {
            let mut descriptor = descriptor.clone();
            if !self.is_stopped && self.select(input, &mut descriptor) {
                self.is_stopped = !visit(Found::Descriptor(&descriptor, None))?;
            }
        }
        self.has_any_descriptors |= met.has_descriptors;
        Ok(met)
    }

    fn scan(&self, source: &Source, wanted: Vec<Location>) -> impl FnOnce() -> Scan + Send + use<> {
        let Self {
            detail,
            reads_code,
            is_abridged,
            ..
        } = *self;
        let (size, layout) = (source.size(), self.selection.layout);
        // With no match, the name may still be one that only the metadata has.
        let is_surveyed = self.selection.kernel.is_some()
            && (self.selector.has_match() || detail == Detail::Names);
        move || {
            let mut scan = match is_surveyed {
                true => Scan::revisit(size, detail, &wanted),
                false => Scan::new(size, detail),
            };
            if reads_code {
                scan = scan.with_code();
            }
            if is_abridged {
                scan = scan.abridged();
            }
            scan.with_raw_layout(layout)
        }
    }

    fn object(&mut self, input: &Input, mut object: CodeObject, visit: Visit) -> Result<bool> {
        let mut selected = Vec::from_iter(0..object.kernels.len());
        selected.retain(|&index| self.select(input, &mut object.kernels[index].descriptor));
        if self.reads_code {
            code::read(&mut object, &selected);
        }
        for index in selected {
            let descriptor = &object.kernels[index].descriptor;
            if !visit(Found::Descriptor(descriptor, Some((&object, index))))? {
                return Ok(false);
            }
        }
        let Selection { target, nth, .. } = self.selection;
        let takes_all = nth.is_none() && self.selection.selecting_log().is_none();
        if takes_all && target.is_none_or(|target| target.selects(&object.target)) {
            for name in object
                .missing
                .iter()
                .filter(|name| self.selector.selects_name(name))
            {
                self.tally.missing += 1;
                visit(Found::Missing(name, &object))?;
            }
        }
        Ok(true)
    }

    fn select(&mut self, input: &Input, descriptor: &mut Descriptor) -> bool {
        if !self.selector.selects(descriptor) {
            return false;
        }
        self.selection.complete(descriptor);
        self.tally.descriptors += 1;
        self.tally.of_unknown_processor += usize::from(matches!(
            descriptor.facts.processor,
            ProcessorSource::Unknown(_)
        ));
        for assumption in report::assumptions(descriptor) {
            if self.said.insert(assumption.message.clone()) {
                say(format_args!(
                    "{}: {}; choose with --{}",
                    input.name, assumption.message, assumption.setting
                ));
            }
        }
        true
    }

    fn report(&mut self, input: &Input, notices: &[Notice]) {
        for notice in notices {
            self.tally.unreadable += usize::from(notice.kind == NoticeKind::Unreadable);
            self.tally.damaged_metadata |= notice.kind == NoticeKind::Metadata;
            self.tally.unread_code |= notice.kind == NoticeKind::Code;
            say(format_args!("{}: {notice}", input.name));
        }
    }
}
