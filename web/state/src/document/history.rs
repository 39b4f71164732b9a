use std::mem::replace;
use std::rc::Rc;

use kdscope_model::descriptor::Descriptor;

/// The versions of a descriptor that undo and redo move among.
#[derive(Clone, Debug)]
pub struct History {
    earlier: Vec<Rc<Descriptor>>,
    present: Rc<Descriptor>,
    later: Vec<Rc<Descriptor>>,
}

impl History {
    pub fn new(original: Descriptor) -> Self {
        Self {
            earlier: Vec::new(),
            present: Rc::new(original),
            later: Vec::new(),
        }
    }

    pub fn original(&self) -> &Rc<Descriptor> {
        self.earlier.first().unwrap_or(&self.present)
    }

    pub fn present(&self) -> &Rc<Descriptor> {
        &self.present
    }

    pub fn can_undo(&self) -> bool {
        !self.earlier.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.later.is_empty()
    }

    /// A version that changes nothing is no step.
    pub fn push(&mut self, next: Rc<Descriptor>) {
        if next != self.present {
            self.earlier.push(replace(&mut self.present, next));
            self.later.clear();
        }
    }

    pub fn undo(&mut self) {
        if let Some(version) = self.earlier.pop() {
            self.later.push(replace(&mut self.present, version));
        }
    }

    pub fn redo(&mut self) {
        if let Some(version) = self.later.pop() {
            self.earlier.push(replace(&mut self.present, version));
        }
    }

    /// Oldest first.
    pub fn versions(&self) -> impl Iterator<Item = &Rc<Descriptor>> {
        let so_far = self.earlier.iter().chain([&self.present]);
        so_far.chain(self.later.iter().rev())
    }

    pub fn versions_mut(&mut self) -> impl Iterator<Item = &mut Rc<Descriptor>> {
        let so_far = self.earlier.iter_mut().chain([&mut self.present]);
        so_far.chain(&mut self.later)
    }
}
