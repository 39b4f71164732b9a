//! The instructions in the Code panel.

use kdscope_model::descriptor::Citation;

use crate::document::DocumentId;
use crate::library::KernelId;
use crate::shared::Shared;
use crate::workspace::Workspace;

/// What the Code panel has of the shown document.
#[derive(Clone, Debug, PartialEq)]
pub struct Code {
    pub instructions: Instructions,
    /// The offset of the instruction that the user asked for. Each request is a new value.
    pub focus: Option<Shared<i64>>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Instructions {
    Awaited,
    Read(Shared<Vec<Citation>>),
    /// No open file has them.
    Unavailable,
}

/// Instructions are bulky and quick to fetch again, so only the last kernel's are kept.
#[derive(Clone, Debug, Default)]
pub struct LastCode {
    pub instructions: Option<(KernelId, Instructions)>,
    pub focus: Option<(DocumentId, Shared<i64>)>,
}

impl LastCode {
    pub fn of_shown(&self, workspace: &Workspace) -> Code {
        let in_binary = workspace.shown_kernel();
        let in_binary = in_binary.filter(|(build, kernel)| build.code_object(*kernel).is_some());
        let instructions = match (in_binary, &self.instructions) {
            (None, _) => Instructions::Unavailable,
            (Some((_, kernel)), Some((last, read))) if kernel == *last => read.clone(),
            (Some(_), _) => Instructions::Awaited,
        };
        let focus = self.focus.clone();
        let focus = focus.filter(|&(document, _)| Some(document) == workspace.shown_id());
        Code {
            instructions,
            focus: focus.map(|(_, offset)| offset),
        }
    }
}
