//! Where the keyboard is after a change of view, and its short cuts across the page.

use std::iter::successors;

use gloo::utils::{body, document, window};
use web_sys::{Element, HtmlElement};
use yew::prelude::*;

use crate::browser::dom;

/// A control here that outlives a change of view was the cause of it, and may be used again.
const KEEPS_FOCUS: &str = ".paste, .lesson, .title, .compare, .library";

/// A part of the page that the keyboard can go straight to.
#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    Content,
    Kernels,
    Fields,
    Panels,
}

impl Place {
    fn id_and_name(self) -> (&'static str, &'static str) {
        match self {
            Self::Content => ("work", "content"),
            Self::Kernels => ("kernel-list", "the kernel list"),
            Self::Fields => ("fields", "the fields"),
            Self::Panels => ("chosen-tab", "the panels"),
        }
    }

    pub fn focus(self) {
        match self {
            Self::Content => _ = focus_heading(),
            _ => dom::focus(&format!("#{}", self.id_and_name().0)),
        }
    }
}

/// Scrolls to the top, and puts the focus on the view's table or else its heading.
pub fn enter_view() {
    let focused = document().active_element();
    let keeps_focus = focused
        .and_then(|it| it.closest(KEEPS_FOCUS).ok()?)
        .is_some();
    let table = dom::find::<HtmlElement>("#work :is([data-testid=kernels], [data-testid=changes])");
    if let Some(table) = table.as_ref().filter(|_| !keeps_focus) {
        _ = table.focus();
    }
    window().scroll_to_with_x_and_y(0.0, 0.0);
    for column in ["#work", ".descriptor"] {
        dom::find::<Element>(column).inspect(|it| it.set_scroll_top(0));
    }
    if !keeps_focus && table.is_none() {
        focus_heading();
    }
}

fn focus_heading() -> Option<()> {
    let heading: HtmlElement = dom::find("#work h1").or_else(|| dom::find("#work"))?;
    heading.set_tab_index(-1);
    heading.focus().ok()
}

/// The control that is opening a dialog. A menu closes, so its title stands for its item.
pub fn opener() -> Option<Element> {
    let control = document().active_element().filter(|it| *it != *body())?;
    match control.closest(".drop-menu").ok()? {
        Some(menu) => menu.first_element_child(),
        None => Some(control),
    }
}

/// The element that has the focus before a render, and those around it.
pub struct Focused(Vec<Element>);

impl Focused {
    pub fn now() -> Self {
        Self(successors(document().active_element(), |it| it.parent_element()).collect())
    }

    /// A control that its own use removes or disables leaves the focus on what was around it.
    pub fn keep_near(&self) -> Option<()> {
        let (control, around) = self.0.split_first()?;
        let is_gone = !control.is_connected() || control.has_attribute("disabled");
        let has_moved = |it: Element| it != *control && it != *body();
        if !is_gone || document().active_element().is_some_and(has_moved) {
            return None;
        }
        dom::focus_in_place(around.iter().find(|it| it.is_connected())?)
    }
}

#[derive(PartialEq, Properties)]
pub struct SkipLinkProps {
    pub to: Place,
}

/// Seen only while it has focus.
#[component]
pub fn SkipLink(&SkipLinkProps { to }: &SkipLinkProps) -> Html {
    let (id, name) = to.id_and_name();
    // The fragment is the page's link, so it must not be followed.
    let onclick = move |event: MouseEvent| {
        event.prevent_default();
        to.focus();
    };
    html! {
        <a class="skip button primary" href={format!("#{id}")} {onclick}>
            { format!("Skip to {name}") }
        </a>
    }
}
