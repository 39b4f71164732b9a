//! Small pieces that many views use.

use kdscope_core::descriptor::printable;

use super::element::{El, On, el};
use crate::app::Msg;
use crate::state::Screen;

#[inline(never)]
pub fn div(class: &'static str) -> El {
    el("div", class)
}

#[inline(never)]
pub fn span(class: &'static str, text: &str) -> El {
    el("span", class).text(text)
}

/// Text that may have come from a file.
#[inline(never)]
pub fn quoted(class: &'static str, text: &str) -> El {
    span(class, &printable(text))
}

#[inline(never)]
pub fn paragraph(class: &'static str, text: &str) -> El {
    el("p", class).text(text)
}

#[inline(never)]
pub fn anchor(class: &'static str, href: &str, text: &str) -> El {
    el("a", class).set("href", href).text(text)
}

pub fn button(class: &'static str, text: &str, message: impl Into<Msg>) -> El {
    idle_button(class).text(text).click(message)
}

/// A button whose content and action are still to be added.
#[inline(never)]
pub fn idle_button(class: &'static str) -> El {
    el("button", class).attr("type", "button")
}

/// A button that shows a symbol and is named by `title`.
pub fn symbol_button(symbol: &str, title: &'static str, message: Msg) -> El {
    button("", symbol, message)
        .attr("title", title)
        .attr("aria-label", title)
}

/// Something under a small heading.
#[inline(never)]
pub fn captioned(class: &'static str, caption: &str, content: El) -> El {
    div(class)
        .child(el("h3", "caption").text(caption))
        .child(content)
}

/// A card that leads somewhere. `control` is its link or button.
pub fn choice(control: El, title: &str, about: &str) -> El {
    el("li", "").child(
        control
            .attr("class", "card choice")
            .child(el("strong", "").text(title))
            .child(span("muted", about)),
    )
}

/// A table whose first column names its rows. `head` may be empty.
pub fn table(head: &[&str], rows: impl IntoIterator<Item = El>) -> El {
    table_head(head).child(el("tbody", "").each(rows))
}

fn table_head(head: &[&str]) -> El {
    let titles = head
        .iter()
        .map(|title| el("th", "").attr("scope", "col").text(title));
    el("table", "table")
        .maybe((!head.is_empty()).then(|| el("thead", "").child(el("tr", "").each(titles))))
}

pub fn table_row(cells: impl IntoIterator<Item = El>) -> El {
    fn row(next: &mut dyn FnMut() -> Option<El>) -> El {
        el("tr", "")
            .child(el("th", "").attr("scope", "row").maybe(next()))
            .each(std::iter::from_fn(next).map(|cell| el("td", "").child(cell)))
    }
    let mut cells = cells.into_iter();
    row(&mut || cells.next())
}

#[inline(never)]
pub fn text_row(cells: &[&str]) -> El {
    table_row(cells.iter().map(|text| quoted("", text)))
}

/// A disclosure. Closed detail is not built, since it would slow every keystroke.
pub fn disclosure(id: String, title: &str, is_open: bool, content: &dyn Fn() -> El) -> El {
    let toggle = move |event: &web_sys::Event| {
        event.prevent_default();
        Some(Screen::Disclose(id.clone(), !is_open).into())
    };
    el("details", "")
        .flag(is_open, "open", "")
        .child(el("summary", "").text(title).on(On::onclick, toggle))
        .maybe(is_open.then(content))
}

/// 1234567 as `1,234,567`.
pub fn grouped(number: usize) -> String {
    match number / 1000 {
        0 => number.to_string(),
        thousands => format!("{},{:03}", grouped(thousands), number % 1000),
    }
}

pub fn counted(count: usize, noun: &str) -> String {
    format!(
        "{} {noun}{}",
        grouped(count),
        if count == 1 { "" } else { "s" }
    )
}
