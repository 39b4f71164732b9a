//! One descriptor with its edits and their history.

mod decoded;
mod draft;
mod editing;
mod history;
mod origin;

pub use decoded::{Decoded, Panels};
pub use draft::{Draft, Input, Mistake};
pub use editing::{Document, Edit};
pub(crate) use origin::Details;
pub use origin::{DocumentId, LessonStep, Origin, StepProgress};
