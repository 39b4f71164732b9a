//! The clipboard and downloads.

use kdscope_core::{binary, teach};
use kdscope_protocol::Job;

use crate::document::DocumentId;
use crate::effect::{Contents, Effect};
use crate::export::{Download, Export};
use crate::handle::Handle;
use crate::jobs::Task;
use crate::library::KernelId;
use crate::paste::JobInput;
use crate::state::State;

impl State {
    pub(super) fn copy(&mut self, export: Export) {
        match self.view().map(|view| export.text(view, &self.site)) {
            Some(Ok(text)) => self.emit(Effect::Copy(export, text)),
            Some(Err(error)) => self.report(format!("Cannot make a link: {error}.")),
            None => {}
        }
    }

    pub(super) fn confirm_copy(&mut self, export: Export) {
        self.say(match export {
            Export::Link => "Link copied".into(),
            _ => "Copied".into(),
        });
    }

    pub(super) fn download(&mut self, download: Download) {
        let Some(descriptor) = self.workspace.shown().map(|document| document.current()) else {
            return;
        };
        let (name, bytes) = match download {
            Download::RawDescriptor => ("descriptor.bin".into(), descriptor.bytes().into()),
            Download::Diagram(word) => {
                let svg = teach::diagram(descriptor, &word);
                (format!("{}.svg", word.id()), svg.into_bytes())
            }
            Download::File | Download::CodeObject => {
                self.start_patching(download);
                return;
            }
        };
        self.emit(Effect::Download(name, Contents::Bytes(bytes)));
    }

    fn start_patching(&mut self, download: Download) -> Option<()> {
        let (file, shown) = self.workspace.shown_kernel()?;
        let (disk, location) = (file.disk.as_ref()?, &file.code_object(shown)?.location);
        let (mut edits, mut patches) = (Vec::new(), Vec::new());
        for (id, document) in self
            .workspace
            .edited_kernels()
            .filter(|(id, _)| id.file == file.id)
        {
            let (kernel, bytes) = (file.kernel_ref(id)?, document.current().bytes());
            if download == Download::File || kernel.location == *location {
                patches.push(binary::Edit::new(kernel, bytes.into()));
                edits.push((id, bytes.into()));
            }
        }
        let prefix = if edits.is_empty() { "" } else { "patched-" };
        let (name, job) = if download == Download::File {
            (format!("{prefix}{}", disk.name), Job::PatchFile(patches))
        } else {
            let target = file.target_name(shown).replace([':', ' '], "_");
            let name = format!("{prefix}{}-{target}.hsaco", disk.name);
            (name, Job::PatchObject(location.clone(), patches))
        };
        let input = JobInput::File(disk.handle.clone());
        // A second click must not make two copies of a large file at once.
        self.end_jobs(
            |_, _, it| matches!(it, Task::Download { name: other, .. } if *other == name),
        );
        self.say(format!("Preparing {name}…"));
        self.start_job((Task::Download { name, edits }, job, input));
        Some(())
    }

    pub(super) fn save(&mut self, name: String, blob: Handle, edits: Vec<(KernelId, Vec<u8>)>) {
        for (kernel, bytes) in edits {
            self.workspace
                .change(DocumentId::Kernel(kernel), |it| it.mark_saved(bytes));
        }
        self.say(format!("Saving {name}"));
        self.emit(Effect::Download(name, Contents::Blob(blob)));
    }
}
