//! Everything that the page remembers, as plain Rust.
//!
//! [`State::update`] takes an [`Action`] of the user's, [`State::notify`] takes an [`Event`] from
//! the browser, and both return the [`Effect`]s for the app to carry out.
//!
//! ```
//! use kdscope_state::{Action, Effect, State};
//!
//! let mut state = State::new("https://example.org/".into(), 1);
//! let effects = state.update(Action::Paste("gfx942 rsrc1=0x00af0084".into()));
//! assert!(matches!(effects[..], [Effect::StartJob { .. }]));
//! ```
//!
//! A state is cheap to clone and to compare, as all that is large in it is [`Shared`].

mod action;
mod aside;
mod changes;
mod code;
mod comparison;
mod document;
mod effect;
mod examples;
mod export;
mod handle;
mod ids;
mod jobs;
mod library;
mod log;
mod opening;
mod outputs;
mod paste;
mod route;
mod saving;
mod served;
mod shared;
mod state;
mod table;
mod update;
mod workspace;

pub use action::{Action, Event, LessonAction};
pub use aside::Aside;
pub use changes::{Age, Changes, ChangesAction, ChangesStatus, PairVerdict};
pub use code::{CodeAction, CodeView, Content, Listed, Pair, Search};
pub use comparison::Side;
pub use document::{
    Decoded, Document, DocumentId, Draft, Edit, Input, LessonStep, Mistake, Origin, Panels,
    StepProgress,
};
pub use effect::{Address, Contents, Effect};
pub use examples::{EXAMPLES, Example};
pub use export::{Download, Downloads, Export};
pub use handle::{DiskFile, Handle};
pub use jobs::JobId;
pub use kdscope_link::Panel;
pub use library::{Activity, Build, BuildId, FileId, KernelId, KernelList, Library};
pub use log::{LogOffer, Suspects};
pub use outputs::Output;
pub use paste::{JobInput, LONG_TEXT, PasteBox, Reading};
pub use route::{Bookmark, Page, View};
pub use saving::{Extent, KernelEdits, SaveAction, SaveStatus, Saving};
pub use served::Served;
pub use shared::Shared;
pub use state::{State, Waiting};
pub use table::{Lines, Query, Table, TableAction, TableExport, TableItem};
pub use workspace::{Pin, PinnedBy, Workspace};
