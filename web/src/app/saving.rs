//! Downloads: the open file or part of it with the edits applied, and pictures of it.

use std::rc::Rc;

use kdscope_core::layout::PlacedWord;
use kdscope_core::teach;
use kdscope_worker::{Edit, Job, Message, Reply};

use super::{App, Msg, Task};
use crate::browser::download;

#[derive(Clone, Copy)]
pub enum Save {
    File,
    CodeObject,
    Raw,
    Diagram(PlacedWord),
}

pub struct Download {
    name: String,
    listing: u32,
    /// The edited rows that it holds, with their bytes.
    rows: Vec<(u32, Vec<u8>)>,
}

impl App {
    pub(super) fn save(&mut self, save: Save) {
        let Some(descriptor) = self.state.sheet().map(|sheet| &sheet.current) else {
            return;
        };
        match save {
            Save::Raw => download::bytes("descriptor.bin", descriptor.bytes()),
            Save::Diagram(word) => download::bytes(
                &format!("{}.svg", word.id()),
                teach::diagram(descriptor, &word).as_bytes(),
            ),
            Save::File | Save::CodeObject => self.compose(save),
        }
    }

    fn compose(&mut self, save: Save) {
        let (Some(id), Some(listing)) = (self.state.kernel(), self.state.listing()) else {
            return;
        };
        let Some(location) = listing
            .code_object(id.row)
            .map(|object| object.location.clone())
        else {
            return;
        };
        let is_inside = |row| {
            matches!(save, Save::File)
                || listing
                    .code_object(row)
                    .is_some_and(|object| object.location == location)
        };
        let edited = listing.edits().filter(|&(row, _)| is_inside(row));
        let rows: Vec<_> = edited
            .map(|(row, descriptor)| (row, descriptor.bytes().to_vec()))
            .collect();
        let edit = |(row, bytes): &(u32, Vec<u8>)| {
            Some(Edit {
                kernel: listing.kernel_ref(*row)?,
                bytes: bytes.clone(),
            })
        };
        let edits = rows.iter().filter_map(edit).collect();
        let prefix = if rows.is_empty() { "" } else { "patched-" };
        let (job, name) = match save {
            Save::File => (
                Job::PatchFile(edits),
                format!("{prefix}{}", listing.file_name),
            ),
            _ => {
                let target = listing.target_name(id.row).replace([':', ' '], "_");
                (
                    Job::PatchObject(location, edits),
                    format!("{prefix}{}-{target}.hsaco", listing.file_name),
                )
            }
        };
        let download = Rc::new(Download {
            name,
            listing: id.listing,
            rows,
        });
        self.save_job = self.files.start(&job, id.listing, Task::Download(download));
    }

    pub(super) fn composed(&mut self, download: &Download, message: Message) {
        if let Reply::Failed(cause) = message.reply {
            self.state.problem = Some(format!("Nothing was saved: {cause}."));
        } else if let Some(blob) = message.blob {
            download::blob(&download.name, &blob);
            if let Some(listing) = self.state.library.listing_mut(download.listing) {
                listing.mark_saved(download.rows.clone());
            }
            self.handle(Msg::Toast(format!("Saving {}", download.name)));
        }
    }
}
