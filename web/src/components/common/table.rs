use kdscope_model::descriptor::printable;
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct TableProps {
    #[prop_or_default]
    pub head: Vec<AttrValue>,
    pub children: Html,
}

/// A table whose first column names its rows.
#[component]
pub fn Table(TableProps { head, children }: &TableProps) -> Html {
    html! {
        <table class="table">
            if !head.is_empty() {
                <thead>
                    <tr>for title in head { <th scope="col">{ title }</th> }</tr>
                </thead>
            }
            <tbody>{ children.clone() }</tbody>
        </table>
    }
}

#[derive(PartialEq, Properties)]
pub struct TextRowProps {
    pub name: AttrValue,
    pub text: AttrValue,
}

/// A row of text that may have come from a file.
#[component]
pub fn TextRow(TextRowProps { name, text }: &TextRowProps) -> Html {
    html! {
        <tr>
            <th scope="row">{ &*printable(name) }</th>
            <td>{ &*printable(text) }</td>
        </tr>
    }
}

#[derive(PartialEq, Properties)]
pub struct CaptionedProps {
    pub caption: AttrValue,
    #[prop_or_default]
    pub class: Classes,
    pub children: Html,
}

/// Something under a small heading.
#[component]
pub fn Captioned(props: &CaptionedProps) -> Html {
    html! {
        <div class={props.class.clone()}>
            <h3 class="caption">{ &props.caption }</h3>
            { props.children.clone() }
        </div>
    }
}
