//! One pass over an input's selected descriptors, with its notices and assumptions said along the way.

use std::collections::BTreeSet;

use anyhow::{Result, anyhow};
use kdscope_core::binary::{CodeObject, Detail, Item, Notice, NoticeKind, Scan};
use kdscope_core::descriptor::Descriptor;
use kdscope_core::report;

use super::select::Selector;
use super::{Content, Found, Input, Source, Tally, code};
use crate::args::Selection;
use crate::say;

pub fn run(
    input: &Input,
    detail: Detail,
    visit: impl FnMut(Found) -> Result<bool>,
) -> Result<Tally> {
    let mut walk = Walk {
        input,
        selector: Selector::new(input.selection),
        visit,
        tally: Tally::default(),
        said: BTreeSet::new(),
        held: Vec::new(),
        has_descriptors: false,
    };
    match &input.content {
        Content::Binary(source) => walk.binary(source, detail),
        Content::Text(descriptors) => walk.loose(descriptors),
        Content::Link(view) => walk.loose(std::slice::from_ref(&view.descriptor)),
    }?;
    walk.finish()
}

struct Walk<'a, V> {
    input: &'a Input<'a>,
    selector: Selector<'a>,
    visit: V,
    tally: Tally,
    said: BTreeSet<String>,
    /// Notices wait for the end: if there is nothing else, the last is the cause of failure.
    held: Vec<Notice>,
    has_descriptors: bool,
}

impl<V: FnMut(Found) -> Result<bool>> Walk<'_, V> {
    fn loose(&mut self, descriptors: &[Descriptor]) -> Result<()> {
        self.has_descriptors = true;
        for descriptor in descriptors {
            self.selector.survey(descriptor);
        }
        for descriptor in descriptors {
            let mut descriptor = descriptor.clone();
            if self.select(&mut descriptor) && !(self.visit)(Found::Descriptor(&descriptor, None))?
            {
                break;
            }
        }
        Ok(())
    }

    fn binary(&mut self, source: &Source, detail: Detail) -> Result<()> {
        let Selection { kernel, layout, .. } = self.input.selection;
        let whole = |detail| Scan::new(source.size(), detail).with_raw_layout(*layout);
        let mut scan = whole(detail);
        if kernel.is_some() {
            let mut wanted = Vec::new();
            source.scan(whole(Detail::Names), |item| {
                match item {
                    Item::Object(object) => {
                        self.has_descriptors |= !object.kernels.is_empty();
                        let kernels = object.kernels.iter();
                        let matches = kernels.filter(|it| self.selector.survey(&it.descriptor));
                        if matches.count() > 0 || !object.missing.is_empty() {
                            wanted.push(object.location);
                        }
                    }
                    Item::Notice(notice) => self.held.push(notice),
                }
                Ok(true)
            })?;
            // With no match, the name may still be one that only the metadata has.
            if self.selector.has_match() || detail == Detail::Names {
                scan = Scan::revisit(source.size(), detail, &wanted).with_raw_layout(*layout);
            }
        }
        if self.input.reads_code {
            scan = scan.with_code();
        }
        source.scan(scan, |item| match item {
            Item::Object(object) => self.object(object),
            Item::Notice(notice) => {
                if !self.held.contains(&notice) {
                    self.held.push(notice);
                }
                Ok(true)
            }
        })
    }

    fn object(&mut self, mut object: CodeObject) -> Result<bool> {
        self.has_descriptors |= !object.kernels.is_empty();
        let mut selected = Vec::from_iter(0..object.kernels.len());
        selected.retain(|&index| self.select(&mut object.kernels[index].descriptor));
        if self.input.reads_code {
            code::read(&mut object, &selected);
        }
        for index in selected {
            let descriptor = &object.kernels[index].descriptor;
            if !(self.visit)(Found::Descriptor(descriptor, Some((&object, index))))? {
                return Ok(false);
            }
        }
        let Selection { target, nth, .. } = self.input.selection;
        let takes_all = nth.is_none() && self.input.selection.selecting_log().is_none();
        if takes_all && target.is_none_or(|target| target.selects(&object.target)) {
            for name in object
                .missing
                .iter()
                .filter(|name| self.selector.selects_name(name))
            {
                self.tally.missing += 1;
                (self.visit)(Found::Missing(name, &object))?;
            }
        }
        Ok(true)
    }

    fn select(&mut self, descriptor: &mut Descriptor) -> bool {
        if !self.selector.selects(descriptor) {
            return false;
        }
        self.input.selection.complete(descriptor);
        self.tally.descriptors += 1;
        for assumption in report::assumptions(descriptor) {
            if self.said.insert(assumption.message.clone()) {
                say(format_args!(
                    "{}: {}; choose with --{}",
                    self.input.name, assumption.message, assumption.setting
                ));
            }
        }
        true
    }

    fn finish(&mut self) -> Result<Tally> {
        let is_empty = self.tally.descriptors + self.tally.missing == 0;
        let cause = self.held.pop_if(|_| is_empty && !self.has_descriptors);
        for notice in &self.held {
            self.tally.unreadable += usize::from(notice.kind == NoticeKind::Unreadable);
            self.tally.damaged_metadata |= notice.kind == NoticeKind::Metadata;
            self.tally.unread_code |= notice.kind == NoticeKind::Code;
            say(format_args!("{}: {notice}", self.input.name));
        }
        if is_empty {
            return Err(
                cause.map_or_else(|| self.selector.why_none(), |notice| anyhow!("{notice}"))
            );
        }
        Ok(std::mem::take(&mut self.tally))
    }
}
