//! The scrolling part of the list. Only the rows in view exist.

use gloo::utils::window;
use kdscope_state::{Action, DocumentId, KernelId, KernelList, Workspace};
use web_sys::Element;
use yew::prelude::*;

use super::row::{CHOSEN_ROW, ROW_HEIGHT, Row};
use crate::components::hooks::{use_dispatch, use_window_event};

/// Browsers cap an element's height. A longer list scrolls faster than its scroll bar.
const MAX_HEIGHT: f64 = 8_000_000.0;

#[derive(PartialEq, Properties)]
pub struct RowsProps {
    pub workspace: Workspace,
    pub list: KernelList,
    pub chosen: Option<KernelId>,
    pub is_listing: bool,
    pub is_checking: bool,
}

#[component]
pub fn Rows(props: &RowsProps) -> Html {
    let (workspace, list, total) = (&props.workspace, &props.list, props.list.matching.len());
    let (dispatch, node) = (use_dispatch(), use_node_ref());
    let (scrolled, tallest) = (use_state_eq(f64::default), use_window_height());

    use_effect_with((node.clone(), list.query.clone()), |(node, _)| {
        node.cast::<Element>().inspect(|it| it.set_scroll_top(0));
    });
    use_effect_with(props.chosen, {
        let (node, list) = (node.clone(), list.clone());
        move |chosen| {
            let position = chosen.and_then(|kernel| list.position(kernel));
            if let Some((element, position)) = node.cast().zip(position) {
                reveal(&element, position, total);
            }
        }
    });
    let onscroll = scrolled.setter().to_callback().reform(move |event: Event| {
        let element: Element = event.target_unchecked_into();
        f64::from(element.scroll_top()) * gearing(&element, total)
    });
    let onkeydown = move |event: KeyboardEvent| {
        if let Some(distance) = distance_of(&event.key()) {
            event.prevent_default();
            dispatch.send(Action::StepKernel(distance));
        }
    };

    let top = height_of(total).min(*scrolled);
    let from_top = list
        .matching
        .iter()
        .enumerate()
        .skip((top / ROW_HEIGHT) as usize);
    let in_view = from_top.take((tallest / ROW_HEIGHT) as usize + 2);
    let has_chosen = in_view.clone().any(|(_, &id)| Some(id) == props.chosen);
    let row = |(position, &kernel): (usize, &KernelId)| {
        let document = workspace.document(DocumentId::Kernel(kernel));
        Some(html! {
            <Row
                file={workspace.library.file(kernel.file)?.clone()}
                summary={*workspace.library.summary(kernel)?}
                is_edited={document.is_some_and(|it| it.is_edited())}
                is_chosen={Some(kernel) == props.chosen}
                names_file={workspace.library.files().len() > 1}
                {kernel}
                {position}
                {total}
            />
        })
    };
    let shift = format!("translate:0 -{}px", (top % ROW_HEIGHT) as u32);
    let track = format!("height:{}px", height_of(total).min(MAX_HEIGHT) as u32);
    html! {
        <div
            ref={node}
            class="kernels"
            role="listbox"
            tabindex="0"
            aria-label="Kernels"
            aria-activedescendant={has_chosen.then_some(CHOSEN_ROW)}
            aria-busy={props.is_listing.to_string()}
            data-testid="kernels"
            data-count={list.counts.kernels.to_string()}
            data-checking={props.is_checking.to_string()}
            {onscroll}
            {onkeydown}
        >
            <div class="kernel-track" style={track}>
                <div class="kernel-window" style={shift}>{ for in_view.filter_map(row) }</div>
            </div>
        </div>
    }
}

/// The list is never taller than this, and measuring the list itself would force a layout.
#[hook]
fn use_window_height() -> f64 {
    let measure = || {
        window()
            .inner_height()
            .ok()
            .and_then(|it| it.as_f64())
            .unwrap_or(0.0)
    };
    let height = use_state_eq(measure);
    let setter = height.setter();
    use_window_event("resize", move |_: &Event| setter.set(measure()));
    *height
}

fn height_of(rows: usize) -> f64 {
    rows as f64 * ROW_HEIGHT
}

/// List pixels for each pixel scrolled.
fn gearing(list: &Element, total: usize) -> f64 {
    let visible = f64::from(list.client_height());
    ((height_of(total) - visible) / (MAX_HEIGHT - visible)).max(1.0)
}

/// Scrolls just far enough to show the row at `position`.
fn reveal(list: &Element, position: usize, total: usize) {
    let gearing = gearing(list, total);
    let earliest = height_of(position + 1) - f64::from(list.client_height());
    let top = (f64::from(list.scroll_top()) * gearing).max(earliest);
    list.set_scroll_top((top.min(height_of(position)) / gearing).round() as i32);
}

fn distance_of(key: &str) -> Option<isize> {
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
