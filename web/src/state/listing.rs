//! The kernels of one file or one paste, and the edits made to them.

use std::collections::HashMap;

use kdscope_core::analysis;
use kdscope_core::binary::{self, CodeObject, NoticeKind};
use kdscope_core::descriptor::{Descriptor, ProcessorSource, printable};
use kdscope_core::target::Target;
use kdscope_worker::{self as worker, KernelRef, Reply};

use super::name::Name;
use super::{Edit, Numbers, Reading, Sheet};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Phase {
    Listing,
    /// Every row is there; the metadata is being read.
    Checking,
    Done,
    Cancelled,
    /// Cancelled while checking.
    Unchecked,
}

pub struct Row {
    /// Index into the listing's names.
    pub name: u32,
    /// Index into the listing's code objects, or into its pasted descriptors.
    pub object: u32,
    /// `None` for a processor that kdscope does not know.
    pub target: Option<Target>,
    pub numbers: Numbers,
}

impl Row {
    /// A row keeps its own target, whatever its sheet is being read as.
    fn follow(&mut self, sheet: &Sheet) {
        let mut descriptor = Descriptor::clone(&sheet.current);
        descriptor.target = self.target.unwrap_or(descriptor.target);
        self.numbers = Numbers::of(&descriptor);
    }
}

struct Opened {
    row: u32,
    sheet: Sheet,
    /// The bytes when they were last downloaded.
    saved: Vec<u8>,
}

pub struct Notice {
    pub text: String,
    pub is_damage: bool,
}

pub struct Listing {
    pub id: u32,
    /// The file's name, numbered if another open file has the same.
    pub title: String,
    pub file_name: String,
    pub phase: Phase,
    pub percent: u64,
    pub names: Vec<Name>,
    pub rows: Vec<Row>,
    pub notices: Vec<Notice>,
    /// The rows that have been opened.
    opened: Vec<Opened>,
    /// Set while a file that turned out to be text is being read as that.
    pub is_text: bool,
    /// Set where the kernels came from text.
    pub reading: Option<Reading>,
    /// What the user chose to read an unknown processor as.
    read_as: Option<Target>,
    pasted: Vec<Descriptor>,
    /// Each with the number of its first row.
    objects: Vec<(usize, worker::Object)>,
    demangled: usize,
    checked: u64,
}

impl Listing {
    pub fn new(id: u32, title: String) -> Self {
        Self {
            id,
            title: printable(&title).into(),
            file_name: title,
            phase: Phase::Listing,
            percent: 0,
            names: Vec::new(),
            rows: Vec::new(),
            notices: Vec::new(),
            opened: Vec::new(),
            is_text: false,
            reading: None,
            read_as: None,
            pasted: Vec::new(),
            objects: Vec::new(),

            demangled: 0,
            checked: 0,
        }
    }

    pub fn is_listing(&self) -> bool {
        self.phase == Phase::Listing
    }

    pub fn is_reading(&self) -> bool {
        matches!(self.phase, Phase::Listing | Phase::Checking)
    }

    /// Whether every row is there, with what the metadata adds.
    pub fn is_whole(&self) -> bool {
        self.phase == Phase::Done
    }

    pub fn is_damaged(&self) -> bool {
        self.notices.iter().any(|notice| notice.is_damage)
    }

    /// A row with the work-group size that its metadata gives, so that its occupancy is the list's.
    pub fn launched(&self, row: u32) -> Option<Descriptor> {
        let mut descriptor = self.descriptor(row)?;
        descriptor.facts.launch.workgroup_size = self.rows[row as usize].numbers.workgroup_size;
        Some(descriptor)
    }

    pub fn descriptors(&self) -> Vec<Descriptor> {
        (0..self.rows.len() as u32)
            .filter_map(|row| self.launched(row))
            .collect()
    }

    fn object(&self, row: u32) -> Option<(&worker::Object, usize)> {
        let (first, object) = self
            .objects
            .get(self.rows.get(row as usize)?.object as usize)?;
        Some((object, row as usize - first))
    }

    pub fn code_object(&self, row: u32) -> Option<&CodeObject> {
        Some(&self.object(row)?.0.facts)
    }

    /// How the worker finds a row in the file.
    pub fn kernel_ref(&self, row: u32) -> Option<KernelRef> {
        let (object, index) = self.object(row)?;
        object.kernel(index)
    }

    /// A row as it was read. One from a binary lacks its metadata.
    pub fn descriptor(&self, row: u32) -> Option<Descriptor> {
        let Some((object, index)) = self.object(row) else {
            return self.pasted.get(row as usize).cloned();
        };
        object.descriptor(
            &object.rows[index],
            &self.names[self.rows[row as usize].name as usize].symbol,
        )
    }

    pub fn target_name(&self, row: u32) -> String {
        self.rows[row as usize]
            .target
            .map_or("unknown processor".into(), |target| target.to_string())
    }

    /// The file and the containers that a row is in.
    pub fn place(&self, row: u32) -> String {
        match self
            .code_object(row)
            .map(|object| printable(&object.location.place))
        {
            Some(place) if !place.is_empty() => format!("{} › {place}", self.title),
            _ => self.title.clone(),
        }
    }

    /// Whether there is such a row.
    pub fn open_sheet(&mut self, row: u32) -> bool {
        let Some(descriptor) = self.descriptor(row) else {
            return false;
        };
        if self.sheet(row).is_none() {
            let mut sheet = Sheet::new(descriptor);
            sheet.awaits_facts = self.object(row).is_some();
            if let Some(target) = self
                .read_as
                .filter(|_| self.rows[row as usize].target.is_none())
            {
                sheet.apply(Edit::Retarget(target));
            }
            self.opened.push(Opened {
                row,
                sheet,
                saved: Vec::new(),
            });
        }
        true
    }

    /// Makes the list follow a row's sheet, which has just changed, perhaps to a `chosen` target.
    pub fn edited(&mut self, number: u32, chosen: Option<Target>) {
        self.follow_sheet(number);
        let is_unknown = self.rows[number as usize].target.is_none();
        self.read_as = chosen.filter(|_| is_unknown).or(self.read_as);
    }

    /// Gives a row the numbers of its sheet, if it has one.
    pub fn follow_sheet(&mut self, number: u32) {
        if let Some(opened) = self.opened.iter().find(|opened| opened.row == number) {
            self.rows[number as usize].follow(&opened.sheet);
        }
    }

    pub fn sheet(&self, row: u32) -> Option<&Sheet> {
        Some(&self.opened.iter().find(|opened| opened.row == row)?.sheet)
    }

    pub fn sheet_mut(&mut self, row: u32) -> Option<&mut Sheet> {
        Some(
            &mut self
                .opened
                .iter_mut()
                .find(|opened| opened.row == row)?
                .sheet,
        )
    }

    pub fn edits(&self) -> impl Iterator<Item = (u32, &Descriptor)> {
        self.opened
            .iter()
            .filter(|opened| opened.sheet.is_edited())
            .map(|opened| (opened.row, &*opened.sheet.current))
    }

    pub fn has_unsaved_edits(&self) -> bool {
        self.opened
            .iter()
            .any(|opened| opened.sheet.is_edited() && opened.saved != opened.sheet.current.bytes())
    }

    /// Whether names remain to be demangled for the filter. Listing comes first.
    pub fn is_indexing(&self) -> bool {
        !self.is_listing() && self.demangled < self.names.len()
    }

    /// Whether there was a name to do.
    pub fn index_next_name(&mut self) -> bool {
        let has_one = self.is_indexing();
        if has_one {
            self.names[self.demangled].index();
            self.demangled += 1;
        }
        has_one
    }

    pub fn mark_saved(&mut self, rows: Vec<(u32, Vec<u8>)>) {
        for (row, bytes) in rows {
            if let Some(opened) = self.opened.iter_mut().find(|opened| opened.row == row) {
                opened.saved = bytes;
            }
        }
    }

    pub fn fail(&mut self, cause: &str) {
        self.notices.insert(
            0,
            Notice {
                text: cause.into(),
                is_damage: true,
            },
        );
        self.phase = Phase::Done;
    }

    /// Takes the descriptors of a text, in place of any from an earlier reading of it.
    pub fn fill(&mut self, descriptors: Vec<Descriptor>, reading: Reading) {
        *self = Self {
            phase: Phase::Done,
            reading: Some(reading),
            ..Self::new(self.id, self.title.clone())
        };
        let mut numbers = HashMap::new();
        for (object, descriptor) in (0..).zip(&descriptors) {
            let symbol = &descriptor.facts.name;
            let name = *numbers.entry(symbol).or_insert(self.names.len() as u32);
            if name as usize == self.names.len() {
                self.names.push(Name::new(symbol.clone()));
            }
            self.rows.push(Row {
                name,
                object,
                target: Some(descriptor.target),
                numbers: Numbers::of(descriptor),
            });
        }
        self.pasted = descriptors;
    }

    /// Takes one of the worker's replies to listing a file of `size` bytes.
    pub fn receive(&mut self, reply: Reply, size: u64) {
        match reply {
            Reply::Rows(batch) => {
                self.names.extend(batch.names.into_iter().map(Name::new));
                batch
                    .objects
                    .into_iter()
                    .for_each(|object| self.add_object(object));
                self.add_notices(batch.notices);
                self.percent = batch.progress * 100 / size.max(1);
            }
            Reply::Listed => (self.phase, self.percent) = (Phase::Checking, 0),
            Reply::Checked(objects, notices) => {
                objects
                    .into_iter()
                    .for_each(|checked| self.add_checks(checked));
                self.add_notices(notices);
                self.percent = self.checked * 100 / self.objects.len().max(1) as u64;
            }
            Reply::Done if !self.is_text => self.phase = Phase::Done,
            Reply::Failed(cause) => self.fail(&cause),
            _ => {}
        }
    }

    fn add_object(&mut self, object: worker::Object) {
        let number = self.objects.len() as u32;
        let target = (!matches!(object.facts.processor, ProcessorSource::Unknown(_)))
            .then_some(object.facts.target);
        let first = self.rows.len();
        self.rows.extend(object.rows.iter().map(|row| Row {
            name: row.name,
            object: number,
            target,
            numbers: Numbers::unjudged(row.usage),
        }));
        self.objects.push((first, object));
    }

    fn add_checks(&mut self, checked: worker::Checked) {
        let Some((first, object)) = self.objects.get_mut(checked.object) else {
            return;
        };
        let missing = checked
            .facts
            .missing
            .iter()
            .map(|name| analysis::missing_descriptor(name));
        self.notices.extend(missing.map(|finding| Notice {
            text: format!("{}: {}", finding.id, finding.message),
            is_damage: true,
        }));
        for (row, verdict) in self.rows[*first..][..object.rows.len()]
            .iter_mut()
            .zip(checked.rows)
        {
            row.numbers.judge(&verdict);
        }
        object.facts = checked.facts;
        self.checked += 1;
        // The verdicts are on the file's bytes, which the user may have edited meanwhile.
        for Opened { row, sheet, .. } in &self.opened {
            let row = &mut self.rows[*row as usize];
            if row.object as usize == checked.object && sheet.can_undo() {
                row.follow(sheet);
            }
        }
    }

    fn add_notices(&mut self, notices: Vec<binary::Notice>) {
        let plain = |notice: binary::Notice| Notice {
            text: notice.to_string(),
            is_damage: notice.kind != NoticeKind::NoDescriptors,
        };
        self.notices.extend(notices.into_iter().map(plain));
    }
}
