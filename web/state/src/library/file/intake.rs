//! Taking in what the worker reads.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use kdscope_core::analysis::{self, Finding};
use kdscope_core::binary::{self, CodeObject, Elf, NoticeKind};
use kdscope_core::descriptor::{Descriptor, ProcessorSource, printable};
use kdscope_core::library::{Name, Summary};
use kdscope_protocol::{Batch, Checked, Object, Row};

use super::{File, Group, Notice, Progress, Source};
use crate::paste::Reading;
use crate::shared::Shared;

impl Notice {
    /// One for each kernel that only the metadata has, other than those `known` from the listing.
    fn of_missing(object: &CodeObject, known: &[String]) -> Vec<Self> {
        let known: BTreeSet<_> = known.iter().collect();
        let place = match &*object.location.place {
            "" => String::new(),
            place => format!("{}: ", printable(place)),
        };
        let names = object.missing.iter().filter(|name| !known.contains(name));
        let notice = |finding: Finding| Self {
            text: format!("{place}{}: {}", finding.id, finding.message),
            is_damage: true,
        };
        names
            .map(|name| notice(analysis::missing_descriptor(name)))
            .collect()
    }
}

impl File {
    pub(crate) fn add_batch(&mut self, batch: Batch) {
        let names = batch.names.into_iter().map(Name::new);
        self.names.extend(names.map(Rc::new));
        for Object { facts, rows } in batch.objects {
            self.notices.extend(Notice::of_missing(&facts, &[]));
            let is_known = !matches!(facts.processor, ProcessorSource::Unknown(_));
            self.groups.push(Rc::new(Group {
                target: is_known.then_some(facts.target),
                rows,
                source: Source::Object(facts, None),
            }));
        }
        self.add_notices(batch.notices);
        self.progress = Progress::Listing(batch.progress);
    }

    pub(crate) fn add_checks(&mut self, checked: Checked) {
        if let Some(group) = self.groups.get_mut(checked.object).map(Rc::make_mut)
            && let Source::Object(object, abridged) = &mut group.source
        {
            self.notices
                .extend(Notice::of_missing(&checked.facts, &object.missing));
            let compiler = checked.facts.elf.as_ref().and_then(Elf::compiler);
            self.compilers.extend(compiler.map(Rc::from));
            (*object, *abridged) = (checked.facts, Some(checked.abridged));
            for (row, summary) in group.rows.iter_mut().zip(checked.summaries) {
                row.summary = summary;
            }
        }
        self.progress = Progress::Checking(checked.object as u64 + 1);
    }

    pub(crate) fn add_findings(&mut self, object: usize, summaries: Vec<Summary>) {
        if let Some(group) = self.groups.get_mut(object).map(Rc::make_mut) {
            for (row, summary) in group.rows.iter_mut().zip(summaries) {
                row.summary = summary;
            }
        }
        self.progress = Progress::ReadingCode(object as u64 + 1);
    }

    pub(crate) fn add_notices(&mut self, notices: Vec<binary::Notice>) {
        self.notices.extend(notices.iter().map(|notice| Notice {
            text: notice.to_string(),
            is_damage: notice.kind != NoticeKind::NoDescriptors,
        }));
    }

    pub(crate) fn add_text(&mut self, descriptors: Vec<Descriptor>, reading: Shared<Reading>) {
        let mut places = BTreeMap::new();
        for descriptor in descriptors {
            let place = places.entry(descriptor.facts.name.clone());
            let name = *place.or_insert_with_key(|symbol| {
                self.names.push(Rc::new(Name::new(symbol.clone())));
                self.names.len() as u32 - 1
            });
            let summary = Summary::of(&descriptor);
            self.groups.push(Rc::new(Group {
                target: Some(descriptor.target),
                rows: vec![Row::new(name, &descriptor, summary)],
                source: Source::Text(descriptor),
            }));
        }
        self.reading = Some(reading);
        self.progress = Progress::Done;
    }

    pub(crate) fn fail(&mut self, text: String) {
        let is_damage = true;
        self.notices.insert(0, Notice { text, is_damage });
        self.progress = Progress::Done;
    }
}
