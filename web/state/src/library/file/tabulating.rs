//! A file's kernels as the core's tables and comparisons take them.

use std::rc::Rc;

use kdscope_core::descriptor::Descriptor;
use kdscope_core::library::{Row, RowTarget};

use super::{File, Source};
use crate::ids::KernelId;

impl File {
    pub(crate) fn table_rows(&self) -> impl Iterator<Item = (KernelId, Row)> {
        let mut file = Rc::<str>::from(&*self.title);
        (0..).zip(&self.groups).flat_map(move |(group, contents)| {
            let target = match &contents.source {
                Source::Object(object, _) => {
                    // The rows of one member of a wheel share its path.
                    let own = object.location.file(&self.title);
                    if *file != *own {
                        file = own.into();
                    }
                    RowTarget::new(object.target, object.processor)
                }
                Source::Text(descriptor) => descriptor.into(),
            };
            let file = file.clone();
            (0..).zip(&contents.rows).map(move |(index, row)| {
                let id = KernelId {
                    file: self.id,
                    group,
                    index,
                };
                let name = self.names[row.name as usize].clone();
                (id, Row::new(file.clone(), name, target, row.summary))
            })
        })
    }

    /// Every kernel, with all the facts that a comparison reads.
    pub(crate) fn side(&self) -> Vec<(KernelId, (Row, Descriptor))> {
        let mut facts = self.groups.iter().flat_map(|group| {
            let abridged = match &group.source {
                Source::Object(_, Some(abridged)) => abridged.unpack(),
                _ => Vec::new(),
            };
            let padded = abridged
                .into_iter()
                .map(Some)
                .chain(std::iter::repeat(None));
            padded.take(group.rows.len())
        });
        let complete = |(id, row)| {
            let (descriptor, facts) = (self.descriptor(id), facts.next()?);
            let mut descriptor = descriptor?;
            if let Some(mut facts) = facts {
                facts.name = descriptor.facts.name;
                descriptor.facts = facts;
            }
            Some((id, (row, descriptor)))
        };
        self.table_rows().filter_map(complete).collect()
    }
}
