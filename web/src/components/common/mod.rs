//! Small components that many others use.

mod banner;
mod button;
mod compare_button;
mod disclosure;
mod drop_menu;
mod instruction_link;
mod live_input;
mod picker;
mod processor_search;
mod row_window;
mod search_box;
mod select;
mod severity;
mod table;

pub use banner::{Banner, Tone};
pub use button::{Button, Choice, Destination};
pub use compare_button::CompareButton;
pub use disclosure::Disclosure;
pub use drop_menu::DropMenu;
pub use instruction_link::InstructionLink;
pub use live_input::{LiveInput, Refusal};
pub use picker::Picker;
pub use processor_search::ProcessorSearch;
pub use row_window::{row_distance, use_row_window};
pub use search_box::{SearchBox, focus_search_box};
pub use select::{Item, Select, processor_items};
pub use severity::{SeverityMark, symbol_of};
pub use table::{Captioned, Table, TextRow};
