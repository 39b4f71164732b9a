//! Input that works anywhere in the window: drops, pastes and shortcuts.

use kdscope_state::{Action, Age, ChangesAction};
use wasm_bindgen_futures::spawn_local;
use web_sys::{ClipboardEvent, DataTransfer};
use yew::prelude::*;

use super::changes::side_at;
use super::hooks::{Dispatch, use_dispatch, use_window_event};
use super::shortcuts::Shortcuts;
use crate::browser::{dom, files, folders};

#[component]
pub fn WindowInput() -> Html {
    let dispatch = use_dispatch();
    use_window_event("paste", move |event: &ClipboardEvent| {
        if let Some(data) = event.clipboard_data().filter(|_| !dom::is_typing(event)) {
            // Some programs put a picture of copied text on the clipboard beside it.
            match (data.get_data("text/plain"), files::chosen(data.files())) {
                (Ok(text), _) if !text.is_empty() => dispatch.send(Action::Paste(text.into())),
                (_, files) if !files.is_empty() => dispatch.send(Action::OpenFiles(files)),
                _ => {}
            }
        }
    });
    html! {
        <>
            <DropTarget />
            <Shortcuts />
        </>
    }
}

#[component]
fn DropTarget() -> Html {
    let (dispatch, is_over) = (use_dispatch(), use_state_eq(|| false));
    let [on_over, on_leave, on_drop] = [(); 3].map(|()| is_over.setter());
    use_window_event("dragover", move |it| on_over.set(claim_files(it).is_some()));
    use_window_event("dragleave", move |_: &DragEvent| on_leave.set(false));
    use_window_event("drop", move |event| {
        on_drop.set(false);
        if let Some(data) = claim_files(event) {
            open_drop(&data, side_at(event), dispatch.clone());
        }
    });
    html! {
        if *is_over {
            <div class="drop-target">{ "Drop to open" }</div>
        }
    }
}

fn open_drop(data: &DataTransfer, side: Option<Age>, dispatch: Dispatch) {
    let open = move |files| match side {
        Some(age) => ChangesAction::Open(age, files).into(),
        None => Action::OpenFiles(files),
    };
    let Some(walk) = folders::walk(data) else {
        return dispatch.send(open(files::chosen(data.files())));
    };
    spawn_local(async move {
        let dropped = walk.await;
        dispatch.send(open(dropped.files));
        if !dropped.refused.is_empty() {
            dispatch.send(Action::ReportRefused(dropped.refused));
        }
    });
}

/// The data of a drag that carries files. Dragged text is left to the text boxes.
fn claim_files(event: &DragEvent) -> Option<DataTransfer> {
    let has_files = |data: &DataTransfer| data.types().includes(&"Files".into(), 0);
    let data = event.data_transfer().filter(has_files)?;
    event.prevent_default();
    Some(data)
}
