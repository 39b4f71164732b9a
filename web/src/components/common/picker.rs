use kdscope_state::DiskFile;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::browser::files;

#[derive(PartialEq, Properties)]
pub struct PickerProps {
    pub label: AttrValue,
    pub on_pick: Callback<Vec<DiskFile>>,
    pub children: Html,
    #[prop_or_default]
    pub id: Option<AttrValue>,
    #[prop_or_default]
    pub is_folder: bool,
    #[prop_or_default]
    pub multiple: bool,
}

/// A button that asks for files, or for a folder.
#[component]
pub fn Picker(props: &PickerProps) -> Html {
    let onchange = props.on_pick.reform(|event: Event| {
        let input: HtmlInputElement = event.target_unchecked_into();
        let chosen = files::chosen(input.files());
        // Otherwise choosing the same file again, after rebuilding it, would do nothing.
        input.set_value("");
        chosen
    });
    html! {
        <label class="button file-button">
            { props.children.clone() }
            <input
                id={props.id.clone()}
                type="file"
                class="unseen"
                aria-label={&props.label}
                multiple={props.multiple}
                webkitdirectory={props.is_folder}
                {onchange}
            />
        </label>
    }
}
