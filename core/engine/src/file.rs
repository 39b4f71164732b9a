//! What is known of one file of a build.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;

use kdscope_binary::{CodeObject, Notice, NoticeKind};
use kdscope_library::{Name, Row, RowTarget, Summary};
use kdscope_model::analysis;
use kdscope_model::descriptor::{Descriptor, ProcessorSource, printable};
use kdscope_patch::KernelRef;
use kdscope_text::Paste;

use super::job::Known;
use super::launch_file::give_launch;
use super::report::{Kernel, Kernels, Object, Stored};
use super::{Depth, KernelKey, Plan, Report};

/// One file of a build, or one text.
#[derive(Clone, Debug)]
pub struct File {
    pub(super) name: Arc<str>,
    pub(super) is_in_folder: bool,
    /// The pass that is under way or to come.
    pub(super) next: Option<Depth>,
    pub(super) is_listed: bool,
    pub(super) is_cancelled: bool,
    /// The packet that the file beside it gives its kernel.
    pub(super) launch: Option<Arc<Descriptor>>,
    text: Option<Box<Paste>>,
    percent: u8,
    pub(super) notices: Vec<Notice>,
    pub(super) names: Vec<Arc<Name>>,
    /// Each is shared, so that a copy of the file is cheap and an earlier one stays as it was.
    pub(super) objects: Vec<Arc<Object>>,
}

impl File {
    pub(super) fn new(name: Arc<str>, is_in_folder: bool, next: Option<Depth>) -> Self {
        Self {
            name,
            is_in_folder,
            next,
            is_listed: next.is_none(),
            is_cancelled: false,
            launch: None,
            text: None,
            percent: 0,
            notices: Vec::new(),
            names: Vec::new(),
            objects: Vec::new(),
        }
    }

    pub(super) fn take(&mut self, report: Report, plan: &Plan) {
        match report {
            Report::Kernels(kernels) => self.take_kernels(*kernels),
            // A later pass meets the same damage again.
            Report::Notice(notice) if self.notices.contains(&notice) => {}
            Report::Notice(notice) => self.notices.push(notice),
            Report::Text(paste, skipped) => {
                self.text = Some(paste);
                skipped
                    .into_iter()
                    .for_each(|it| self.take(Report::Notice(it), plan));
            }
            Report::Progress(percent) => self.percent = percent,
            Report::PassedOver => (self.is_listed, self.next) = (true, None),
            Report::Finished(depth) => {
                let has_entries = self.has_descriptors() || self.missing().next().is_some();
                self.next = plan.after(Some(depth)).filter(|_| has_entries);
                (self.is_listed, self.percent) = (true, 0);
            }
            Report::Failed(cause) => {
                self.notices
                    .push(Notice::of_file(NoticeKind::Refused, cause));
                (self.is_listed, self.next) = (true, None);
            }
        }
    }

    fn take_kernels(
        &mut self,
        Kernels {
            number,
            mut object,
            new_names,
        }: Kernels,
    ) {
        match new_names {
            Some(names) => {
                // A text is read whole again by each pass.
                if number == 0 {
                    self.names.clear();
                    self.objects.clear();
                }
                self.names.extend(names);
                self.objects.push(Arc::new(object));
            }
            None => {
                let Some(known) = self.objects.get_mut(number) else {
                    return;
                };
                object.kernels.retain_mut(|kernel| {
                    known
                        .kernel(kernel.index)
                        .map(|old| kernel.name = old.name)
                        .is_some()
                });
                *known = Arc::new(object);
            }
        }
    }

    /// The code objects for a later pass; `None` before the first, and for a text.
    pub(super) fn known_objects(&self) -> Option<Vec<Known>> {
        let known = |(number, object): (usize, &Arc<Object>)| {
            let header = object.header.as_ref()?;
            Some(Known {
                number,
                location: header.location.clone(),
                descriptors: object.descriptors,
                is_wanted: object.selected > 0 || !header.missing.is_empty(),
            })
        };
        self.is_listed
            .then(|| self.objects.iter().enumerate().map(known).collect())?
    }

    /// Its name or path, as it was given.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// If it is a text, how that was read: what was skipped, and what was guessed. The descriptors are left out.
    pub fn text(&self) -> Option<&Paste> {
        self.text.as_deref()
    }

    /// Whether it was found in a folder, rather than named.
    pub fn is_in_folder(&self) -> bool {
        self.is_in_folder
    }

    /// The pass that is under way or to come.
    pub fn pass(&self) -> Option<Depth> {
        self.next.filter(|_| !self.is_cancelled)
    }

    /// How far that pass has come.
    pub fn percent(&self) -> u8 {
        self.percent
    }

    /// Whether more kernels may come.
    pub fn is_listing(&self) -> bool {
        !self.is_listed && !self.is_cancelled
    }

    /// Whether it has any, selected or not.
    pub fn has_descriptors(&self) -> bool {
        self.objects.iter().any(|object| object.descriptors > 0)
    }

    /// Whether it was read through, is sound, and has nothing of ours. Such files are counted rather than named.
    pub fn holds_no_code(&self) -> bool {
        self.is_listed && !self.has_descriptors() && !self.has_problems()
    }

    /// Whether any notice is about something that could not be read or checked.
    pub fn has_problems(&self) -> bool {
        self.notices().any(|notice| notice.kind.is_problem())
    }

    /// All that there is to say about the parts that gave no kernels, or were not checked.
    pub fn notices(&self) -> impl Iterator<Item = Notice> {
        let missing = self.missing().map(|(name, object)| {
            let finding = analysis::missing_descriptor(name);
            Notice::of_object(NoticeKind::MissingDescriptor, object, finding.message)
        });
        let unread = self
            .objects
            .iter()
            .filter_map(|object| object.unread_code.clone());
        let unread = unread.map(|cause| Notice::of_file(NoticeKind::Code, cause));
        self.notices.iter().cloned().chain(missing).chain(unread)
    }

    fn missing(&self) -> impl Iterator<Item = (&String, &CodeObject)> {
        self.code_objects()
            .flat_map(|object| object.missing.iter().map(move |name| (name, object)))
    }

    /// Its code objects, without their kernels.
    pub fn code_objects(&self) -> impl Iterator<Item = &CodeObject> {
        self.objects
            .iter()
            .filter_map(|object| object.header.as_ref())
    }

    /// The names of its kernels.
    pub fn names(&self) -> &[Arc<Name>] {
        &self.names
    }

    /// How many of its kernels are selected.
    pub fn kernel_count(&self) -> usize {
        self.objects.iter().map(|object| object.selected).sum()
    }

    /// Whether it leaves the processor of a kernel unsaid, so that one was assumed.
    pub fn assumes_processor(&self) -> bool {
        self.objects.iter().any(|object| match &object.header {
            Some(header) => header.processor == ProcessorSource::Assumed,
            None => object.kernels.iter().any(|kernel| {
                matches!(&kernel.stored, Stored::Whole(it) if it.facts.processor == ProcessorSource::Assumed)
            }),
        })
    }

    /// Its kernels, given its own number.
    pub(super) fn kernels(&self, number: usize) -> impl Iterator<Item = KernelView<'_>> {
        (0..).zip(&self.objects).flat_map(move |(place, object)| {
            object.kernels.iter().map(move |kernel| KernelView {
                key: KernelKey {
                    file: number as u32,
                    object: place,
                    index: kernel.index,
                },
                file: self,
                object,
                kernel,
            })
        })
    }

    pub(super) fn kernel(&self, key: KernelKey) -> Option<KernelView<'_>> {
        let object = self.objects.get(key.object as usize)?;
        let kernel = object.kernel(key.index)?;
        Some(KernelView {
            key,
            file: self,
            object,
            kernel,
        })
    }

    /// Its kernels' rows, given its own number.
    pub(super) fn rows(&self, number: usize) -> impl Iterator<Item = (KernelView<'_>, Row)> {
        // The rows of one member of a wheel share its path.
        let (mut path, mut last) = (self.name.clone(), None);
        self.kernels(number).map(move |kernel| {
            if last.replace(kernel.key.object) != Some(kernel.key.object)
                && let Some(own) = (kernel.code_object().map(|it| it.location.file(&self.name)))
                    .or_else(|| kernel.object.recorded_file.clone())
                && *path != *own
            {
                path = own.into();
            }
            let mut row = Row::new(
                path.clone(),
                kernel.name().clone(),
                kernel.target(),
                *kernel.summary(),
            );
            row.is_from_baseline = kernel.object.recorded_file.is_some();
            (kernel, row)
        })
    }
}

/// A kernel that a build has kept.
#[derive(Clone, Copy, Debug)]
pub struct KernelView<'a> {
    /// Where it is in the build.
    pub key: KernelKey,
    file: &'a File,
    object: &'a Object,
    kernel: &'a Kernel,
}

impl<'a> KernelView<'a> {
    /// Its name.
    pub fn name(self) -> &'a Arc<Name> {
        &self.file.names[self.kernel.name as usize]
    }

    /// Its figures, as far as they are read.
    pub fn summary(self) -> &'a Summary {
        &self.kernel.summary
    }

    pub(super) fn address(self) -> Option<u64> {
        self.kernel.address
    }

    /// The code object that holds it, without its kernels; `None` in a text.
    pub fn code_object(self) -> Option<&'a CodeObject> {
        self.object.header.as_ref()
    }

    /// What it was built for.
    pub fn target(self) -> RowTarget {
        match (&self.kernel.stored, self.code_object()) {
            (Stored::Whole(descriptor), _) => RowTarget::from(&**descriptor),
            (_, Some(object)) => RowTarget::new(object.target, object.processor),
            (_, None) => unreachable!("a text's descriptors are stored whole"),
        }
    }

    /// Its file and the containers around it, printable.
    pub fn place(self) -> String {
        let file = printable(&self.file.name);
        match self.code_object().map(|object| &*object.location.place) {
            None | Some("") => file.into(),
            Some(place) => format!("{file} › {}", printable(place)),
        }
    }

    /// How to find it in the file again.
    pub fn reference(self) -> Option<KernelRef> {
        let (location, bytes) = (
            self.code_object()?.location.clone(),
            self.kernel.stored.bytes(),
        );
        Some(KernelRef::new(
            location,
            self.key.index as usize,
            bytes.into(),
        ))
    }

    /// Its descriptor. With [`Keep::Rows`](super::Keep::Rows), one from a binary may lack its metadata and code.
    pub fn descriptor(self) -> Descriptor {
        match (&self.kernel.stored, self.code_object()) {
            (Stored::Whole(descriptor), _) => Descriptor::clone(descriptor),
            (Stored::Bytes(layout, bytes), Some(object)) => {
                let descriptor = Descriptor::new(*layout, object.target, bytes.clone());
                let mut descriptor = descriptor.expect("these bytes were a descriptor's");
                let (facts, elf) = (&mut descriptor.facts, object.elf.as_ref());
                facts.name = self.name().symbol().into();
                facts.processor = object.processor;
                facts.code_object_version = elf.and_then(|elf| elf.flags.code_object_version);
                facts.has_code = elf.is_some();
                give_launch(self.file.launch.as_deref(), &mut descriptor);
                descriptor
            }
            (_, None) => unreachable!("a text's descriptors are stored whole"),
        }
    }
}
