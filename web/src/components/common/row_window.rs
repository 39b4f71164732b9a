//! A scrolling list of rows of one height, of which only those in view exist.

use std::ops::Range;

use gloo::utils::window;
use web_sys::Element;
use yew::prelude::*;

use crate::components::hooks::use_window_event;

/// Browsers cap an element's height. A longer list scrolls faster than its scroll bar.
const MAX_HEIGHT: f64 = 8_000_000.0;

/// Give `node` and `onscroll` to the element that scrolls, and put [`RowWindow::frame`] in it.
#[derive(Clone)]
pub struct RowWindow {
    pub node: NodeRef,
    scrolled: UseStateHandle<f64>,
    tallest: f64,
    total: usize,
    row_height: f64,
    heading_height: f64,
}

#[hook]
pub fn use_row_window(total: usize, row_height: f64) -> RowWindow {
    RowWindow {
        node: use_node_ref(),
        scrolled: use_state_eq(f64::default),
        tallest: use_window_height(),
        total,
        row_height,
        heading_height: 0.0,
    }
}

impl RowWindow {
    /// For a list that has a sticky heading above its frame.
    pub fn under_heading(self, heading_height: f64) -> Self {
        Self {
            heading_height,
            ..self
        }
    }

    /// The positions of the rows to draw.
    pub fn rows(&self) -> Range<usize> {
        let first = (self.top() / self.row_height) as usize;
        first..(first + (self.tallest / self.row_height) as usize + 2).min(self.total)
    }

    /// Those rows, in a track as tall as all of them.
    pub fn frame(&self, rows: Html) -> Html {
        let track = format!(
            "height:{}px",
            self.height_of(self.total).min(MAX_HEIGHT) as u32
        );
        let shift = format!("translate:0 -{}px", (self.top() % self.row_height) as u32);
        html! {
            <div class="row-track" style={track}>
                <div class="row-window" style={shift}>{ rows }</div>
            </div>
        }
    }

    pub fn onscroll(&self) -> Callback<Event> {
        let this = self.clone();
        Callback::from(move |event: Event| {
            let list: Element = event.target_unchecked_into();
            (this.scrolled).set(f64::from(list.scroll_top()) * this.gearing(&list));
        })
    }

    /// Scrolls just far enough to show the row at `position`.
    pub fn reveal(&self, position: usize) {
        self.scroll(|top, visible| {
            let earliest = self.height_of(position + 1) - visible;
            top.max(earliest).min(self.height_of(position))
        });
    }

    /// Scrolls the row at `position` to the middle.
    pub fn centre(&self, position: usize) {
        self.scroll(|_, visible| self.height_of(position) - (visible - self.row_height) / 2.0);
    }

    /// `to` makes a new top of the present one and the visible height.
    fn scroll(&self, to: impl FnOnce(f64, f64) -> f64) {
        if let Some(list) = self.node.cast::<Element>() {
            let gearing = self.gearing(&list);
            let top = f64::from(list.scroll_top()) * gearing;
            list.set_scroll_top((to(top, self.visible(&list)) / gearing).round() as i32);
        }
    }

    fn top(&self) -> f64 {
        self.height_of(self.total).min(*self.scrolled)
    }

    fn height_of(&self, rows: usize) -> f64 {
        rows as f64 * self.row_height
    }

    fn visible(&self, list: &Element) -> f64 {
        f64::from(list.client_height()) - self.heading_height
    }

    /// List pixels for each pixel scrolled.
    fn gearing(&self, list: &Element) -> f64 {
        let visible = self.visible(list);
        ((self.height_of(self.total) - visible) / (MAX_HEIGHT - visible)).max(1.0)
    }
}

/// A list is never taller than this, and measuring the list itself would force a layout.
#[hook]
fn use_window_height() -> f64 {
    let measure = || {
        let height = window().inner_height().ok();
        height.and_then(|it| it.as_f64()).unwrap_or(0.0)
    };
    let height = use_state_eq(measure);
    let setter = height.setter();
    use_window_event("resize", move |_: &Event| setter.set(measure()));
    *height
}

/// How many rows a key moves by.
pub fn row_distance(key: &str) -> Option<isize> {
    Some(match key {
        "ArrowUp" => -1,
        "ArrowDown" => 1,
        "PageUp" => -10,
        "PageDown" => 10,
        "Home" => isize::MIN,
        "End" => isize::MAX,
        _ => return None,
    })
}
