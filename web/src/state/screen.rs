//! What is open, hovered and scrolled to. None of it goes in a link.

use std::ops::Range;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Tab {
    #[default]
    Registers,
    Occupancy,
    Assembly,
    Metadata,
    File,
}

#[derive(Clone)]
pub enum Screen {
    Hover(Range<usize>),
    Tab(Tab),
    Disclose(String, bool),
    Search(String),
    ListTop(i32),
}

#[derive(Default)]
pub struct ScreenState {
    pub hovered: Range<usize>,
    pub tab: Tab,
    /// The text in the reference's search box.
    pub search: String,
    /// How far the kernel list is scrolled, in pixels.
    pub list_top: i32,
    disclosed: Vec<(String, bool)>,
}

impl ScreenState {
    /// `None` until the user has opened or closed it.
    pub fn is_disclosed(&self, id: &str) -> Option<bool> {
        self.disclosed
            .iter()
            .find(|entry| entry.0 == id)
            .map(|entry| entry.1)
    }

    pub fn apply(&mut self, change: Screen) {
        match change {
            Screen::Hover(bits) => self.hovered = bits,
            Screen::Tab(tab) => self.tab = tab,
            Screen::Disclose(id, is_open) => {
                self.disclosed.retain(|entry| entry.0 != id);
                self.disclosed.push((id, is_open));
            }
            Screen::Search(text) => self.search = text,
            Screen::ListTop(top) => self.list_top = top,
        }
    }
}
