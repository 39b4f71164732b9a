//! The kernels of one code object or one text, on their way from a pass to a report.

use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;

use kdscope_binary::CodeObject;
use kdscope_library::{Name, Names, Row, Stage, Summary};
use kdscope_model::analysis;
use kdscope_model::descriptor::{Code, Descriptor, ProcessorSource, demangle};

use super::launch_file::give_launch;
use super::report::{Kernel, Object, Stored};
use super::search::address_of;
use super::{Candidate, Depth, Job, Keep, Plan, Report};

/// Each share decodes anew what kernels have in common. Shares go by size alone, so results do not vary by machine.
const SHARE_BYTES: usize = 512 << 10;
const MOST_SHARES: usize = 16;

#[derive(Debug)]
#[allow(clippy::large_enum_variant)]
enum Home {
    Object(CodeObject),
    Text(Vec<Descriptor>),
}

/// The slow part of a pass, for one code object. Works do not depend on one another.
///
/// [`Work::run`] does all of it. A front end that wants to see the descriptors takes the steps itself.
#[derive(Debug)]
pub struct Work {
    plan: Plan,
    depth: Depth,
    number: usize,
    home: Home,
    selected: Vec<usize>,
    /// For each descriptor, the number of its name in the file, and the name.
    names: Vec<(u32, Arc<Name>)>,
    /// The names that no earlier work had; `None` where an earlier pass gave them all.
    new_names: Option<Vec<Arc<Name>>>,
}

impl Work {
    pub(super) fn of_object(
        job: &Job,
        number: usize,
        mut object: CodeObject,
        names: Vec<(u32, Arc<Name>)>,
        new_names: Option<Vec<Arc<Name>>>,
    ) -> Self {
        for kernel in &mut object.kernels {
            give_launch(job.launch.as_deref(), &mut kernel.descriptor);
        }
        Self {
            plan: job.plan,
            depth: job.depth,
            number,
            selected: (0..object.kernels.len()).collect(),
            home: Home::Object(object),
            names,
            new_names,
        }
    }

    pub(super) fn of_text(job: &Job, mut descriptors: Vec<Descriptor>) -> Self {
        if job.plan.skips_code {
            descriptors.iter_mut().for_each(|it| it.facts.skip_code());
        }
        let mut shared = Names::default();
        let names = Vec::from_iter(descriptors.iter().map(|it| shared.get(&it.facts.name)));
        Self {
            plan: job.plan,
            depth: job.depth,
            number: 0,
            selected: (0..descriptors.len()).collect(),
            home: Home::Text(descriptors),
            new_names: Some(names.clone()),
            names: (0..).zip(names).collect(),
        }
    }

    /// The code object, unless the descriptors are from a text.
    pub fn object(&self) -> Option<&CodeObject> {
        match &self.home {
            Home::Object(object) => Some(object),
            Home::Text(_) => None,
        }
    }

    /// The code object, for a front end that takes its unpacked data or narrows its list of missing kernels.
    pub fn object_mut(&mut self) -> Option<&mut CodeObject> {
        match &mut self.home {
            Home::Object(object) => Some(object),
            Home::Text(_) => None,
        }
    }

    fn descriptor(&self, index: usize) -> &Descriptor {
        match &self.home {
            Home::Object(object) => &object.kernels[index].descriptor,
            Home::Text(descriptors) => &descriptors[index],
        }
    }

    /// Keeps the kernels that `is_wanted` accepts.
    pub fn select(&mut self, mut is_wanted: impl FnMut(Candidate) -> bool) {
        let mut selected = core::mem::take(&mut self.selected);
        selected.retain(|&index| is_wanted(Candidate::new(self.descriptor(index), self.object())));
        self.selected = selected;
    }

    /// Changes each selected kernel, as by giving it a launch or a target.
    pub fn complete(&mut self, mut change: impl FnMut(&mut Descriptor)) {
        for &index in &self.selected {
            match &mut self.home {
                Home::Object(object) => change(&mut object.kernels[index].descriptor),
                Home::Text(descriptors) => change(&mut descriptors[index]),
            }
        }
    }

    /// Finds where the crash of each selected kernel stopped. The plan must [list the code](Plan::lists_code).
    ///
    /// A counter may lie in a function that several kernels call. If some reach it, those that do not are dropped.
    pub fn find_stops(&mut self) {
        let (Home::Object(object), true) = (&mut self.home, self.plan.reads_code_at(self.depth))
        else {
            return;
        };
        for &index in &self.selected {
            if let Some(stop) = object.stop(index, &object.kernels[index].descriptor) {
                object.kernels[index].descriptor.set_stop(stop);
            }
        }
        let has_stop = |index: &usize| object.kernels[*index].descriptor.stop().is_some();
        if self.selected.iter().any(has_stop) {
            self.selected.retain(has_stop);
        }
    }

    /// The selected kernels, each with its index.
    pub fn kernels(&self) -> impl Iterator<Item = (usize, &Descriptor)> {
        self.selected
            .iter()
            .map(|&index| (index, self.descriptor(index)))
    }

    /// The kernels whose code is to be read, in shares that threads can give to [`Work::code_of`].
    pub fn code_shares(&self) -> Vec<Vec<usize>> {
        let Some(object) = self
            .object()
            .filter(|_| self.plan.reads_code_at(self.depth))
        else {
            return Vec::new();
        };
        let is_wanted = |(_, descriptor): &(usize, &Descriptor)| {
            self.depth >= Depth::Checks || analysis::occupancy_needs_code(descriptor)
        };
        let wanted = Vec::from_iter(self.kernels().filter(is_wanted).map(|(index, _)| index));
        let shares = object
            .code_size()
            .div_ceil(SHARE_BYTES)
            .clamp(1, MOST_SHARES);
        let length = wanted.len().div_ceil(shares).max(1);
        wanted.chunks(length).map(<[_]>::to_vec).collect()
    }

    /// Reads one share.
    pub fn code_of(&self, share: Vec<usize>) -> Vec<(usize, Code)> {
        self.object().map_or(Vec::new(), |object| {
            object.code_in_detail(share, self.depth.code_detail())
        })
    }

    /// Takes what was read of the shares.
    pub fn add_code(&mut self, read: impl IntoIterator<Item = (usize, Code)>) {
        if let Home::Object(object) = &mut self.home {
            for (index, code) in read {
                object.kernels[index].descriptor.facts.code = Some(code);
            }
        }
    }

    fn summary(&self, index: usize) -> Summary {
        let descriptor = self.descriptor(index);
        match self.depth {
            Depth::Descriptors => Summary::before_metadata(descriptor),
            Depth::Metadata | Depth::Occupancy => Summary::unchecked(descriptor),
            Depth::Checks if self.object().is_some() => Summary::of(descriptor),
            // No later pass adds to a text.
            Depth::Checks | Depth::Listings => {
                let mut summary = Summary::of(descriptor);
                summary.stage = Stage::Listing;
                summary
            }
        }
    }

    /// A kernel's row, as far as this pass reads.
    pub fn row(&self, index: usize, file: Arc<str>) -> Row {
        let (name, target) = (self.names[index].1.clone(), self.descriptor(index).into());
        Row::new(file, name, target, self.summary(index))
    }

    /// Reads the code, and reports.
    pub fn run(mut self) -> Report {
        for share in self.code_shares() {
            self.add_code(self.code_of(share));
        }
        self.report()
    }

    /// What the build is to keep, once the code is read.
    pub fn report(&self) -> Report {
        let is_unknown =
            |(_, it): &(_, &Descriptor)| matches!(it.facts.processor, ProcessorSource::Unknown(_));
        let kept = self.kernels().filter(|_| self.plan.keep != Keep::Nothing);
        let kernel = |(index, descriptor): (usize, _)| Kernel {
            index: index as u32,
            name: self.names[index].0,
            summary: self.summary(index),
            address: address_of(descriptor),
            stored: Stored::new(
                descriptor,
                self.object().filter(|_| self.plan.keep == Keep::Rows),
            ),
        };
        let object = Object {
            kernels: kept.map(kernel).collect(),
            descriptors: self.names.len(),
            selected: self.selected.len(),
            of_unknown_processor: self.kernels().filter(is_unknown).count(),
            unread_code: self.unread_code(),
            header: self.object().map(CodeObject::header),
            recorded_file: None,
        };
        Report::object(self.number, object, self.new_names.clone())
    }

    /// Names the first kernel whose code should have been checked and was not.
    fn unread_code(&self) -> Option<String> {
        let is_asked = self.depth >= Depth::Checks && !self.plan.skips_code;
        // A link that was made without the code has none to read.
        let has_code = |it: &Descriptor| self.object().is_some() || it.facts.code.is_some();
        let kernels = self.kernels().filter(|(_, it)| is_asked && has_code(it));
        let omission = |it: &Descriptor| {
            let figures = it
                .code_extras()?
                .figures
                .filter(|_| self.depth == Depth::Listings);
            Some(format!("{}", figures?.omission()?))
        };
        let cause = |it| analysis::unread_code(it).or_else(|| omission(it));
        let mut causes = kernels.filter_map(|(_, it)| Some((it, cause(it)?)));
        let (first, cause) = causes.next()?;
        let others = match causes.count() {
            0 => String::new(),
            count => format!(" (and {count} more)"),
        };
        let name = demangle(&first.facts.name);
        Some(format!("{name} on {}{others}: {cause}", first.target))
    }
}
