//! What goes into the state.

use std::rc::Rc;

use kdscope_link::Panel;
use kdscope_model::descriptor::{Citation, Descriptor};
use kdscope_protocol::Reply;
use kdscope_text::{ByteOrder, Options};

use crate::changes::ChangesAction;
use crate::code::CodeAction;
use crate::document::{DocumentId, Edit};
use crate::examples::Example;
use crate::export::{Download, Export};
use crate::handle::{DiskFile, Handle};
use crate::jobs::JobId;
use crate::library::{BuildId, KernelId};
use crate::route::{Bookmark, View};
use crate::saving::SaveAction;
use crate::table::TableAction;

/// Something that the user does.
#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    /// The address changed under the page: Back, Forward, a link followed or typed.
    Navigate(String, Option<Bookmark>),
    BackToDescriptor,
    ShowView(View),
    ShowPanel(Panel),
    /// Shows the Code view at this instruction.
    ShowInstruction(Citation),
    /// Shows the Descriptor view at the field with this id.
    ShowField(String),
    Code(CodeAction),
    /// The link that a saved page opens on, and the listing that it holds.
    TakeSavedListing(String, String),
    SearchReference(String),
    /// Opens a descriptor from the reference, at the field with this id.
    OpenSample(Rc<Descriptor>, Option<String>),
    Lesson(LessonAction),

    PickFiles,
    OpenFiles(Vec<DiskFile>),
    /// The browser would not hand over these files of a dropped folder.
    ReportRefused(Vec<String>),
    OpenExample(&'static Example),
    CancelReading,
    CloseFiles,

    ShowPasteBox,
    HidePasteBox,
    /// A whole new text from the clipboard.
    Paste(Rc<str>),
    /// The paste box's text after a keystroke.
    TypeText(Rc<str>),
    /// Starts the paste box off with these counts, for the user to vary.
    Calculate(Rc<str>),
    SetPasteOptions(Options),
    /// Reads the text behind the descriptor on screen again.
    ReadInOrder(ByteOrder),
    ReadInRadix(u32),

    /// Gives the kernel on screen the log's launch and crash.
    ApplyLog,
    /// Shows this kernel, and does the same.
    ChooseSuspect(KernelId),
    ShowLog,
    DismissLog,
    /// From a kernel to the packet that launches it, and back.
    OpenPacket,
    OpenLaunchedKernel,

    Edit(Edit),
    /// Returns to work that is out of sight.
    ShowDocument(DocumentId),
    /// Makes a new descriptor of the counts on screen.
    BuildDescriptor,
    /// Selects the field that has this bit.
    Select(Option<usize>),

    ShowKernel(KernelId),
    /// Moves this far in the list, the table or the pairs of the Changes view.
    StepKernel(isize),
    /// Moves this far among the kernel's copies for other targets.
    StepTarget(isize),
    Table(TableAction),
    Changes(ChangesAction),

    ToggleCompare,
    CompareWithUnedited,
    CompareWithBuild(BuildId),
    SwapSides,

    Copy(Export),
    Download(Download),
    Save(SaveAction),
    DismissProblem,
    DismissRebuild,
    DismissToast,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LessonAction {
    GoTo(usize),
    Perform,
    Leave,
}

impl From<Edit> for Action {
    fn from(edit: Edit) -> Self {
        Self::Edit(edit)
    }
}

impl From<SaveAction> for Action {
    fn from(action: SaveAction) -> Self {
        Self::Save(action)
    }
}

impl From<TableAction> for Action {
    fn from(action: TableAction) -> Self {
        Self::Table(action)
    }
}

impl From<CodeAction> for Action {
    fn from(action: CodeAction) -> Self {
        Self::Code(action)
    }
}

impl From<ChangesAction> for Action {
    fn from(action: ChangesAction) -> Self {
        Self::Changes(action)
    }
}

/// What came of an effect.
#[derive(Debug)]
pub enum Event {
    /// The handle is the blob that comes with [`Reply::Blob`].
    Replied(JobId, Box<Reply>, Option<Handle>),
    /// The error is the name of the file that could not be fetched.
    ExampleFetched(&'static Example, Result<Vec<DiskFile>, &'static str>),
    /// All the files of `kdscope open`, at first and after a rebuild. One that has not changed has the same handle.
    Served(Vec<DiskFile>),
    /// Whether that command answers, each time that this changes.
    ServerAnswers(bool),
    NamesIndexed(BuildId),
    Paused,
    Answered(bool),
    Copied(Option<Export>),
    CopyRefused(String),
    /// The page of this name, unless a file of the site could not be fetched.
    PageComposed(String, Option<Handle>),
}
