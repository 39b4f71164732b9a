//! The state as HTML. Components take values as props, and send actions through [`Dispatch`].
//!
//! A component is redrawn when its props differ. Large values come as `Shared`, which compares
//! pointers; small ones come as plain values, so that an edit redraws only the rows that it
//! changes.

mod banners;
mod changes;
mod code;
mod common;
mod crash;
mod descriptor;
mod editor;
mod export_menu;
mod file_status;
mod focus;
mod hooks;
mod inspector;
mod kernel_list;
mod lessons;
mod library;
mod numbers;
mod paste_box;
mod reference;
mod save_dialog;
mod shell;
mod shortcuts;
mod start;
mod table;
mod toast;
mod top_bar;
mod view_switch;
mod window_input;

pub use editor::reveal_field;
pub use focus::{Focused, enter_view};
pub use hooks::{Dispatch, use_window_event};
pub use paste_box::{focus_paste_box, type_on_in_paste_box};
pub use shell::Shell;
pub use top_bar::pick_files;
