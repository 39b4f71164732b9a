use kdscope_present::Label;
use yew::prelude::*;

/// A stem up to this length is never cut.
const SHORT_STEM: usize = 12;

#[derive(PartialEq, Properties)]
pub struct KernelNameProps {
    pub label: Label,
}

/// A name in a `kernel-name`. Where room is short, what it shares with others gives way first.
#[component]
pub fn KernelName(KernelNameProps { label }: &KernelNameProps) -> Html {
    let (stem, rest) = match &*label.stem {
        "" => split_namespace(&label.rest),
        stem => (stem, &*label.rest),
    };
    html! {
        <>
            if !stem.is_empty() {
                <span class={classes!("stem", "muted", (stem.len() > SHORT_STEM).then_some("long"))}>
                    <bdi>{ stem }</bdi>
                </span>
            }
            <span class="own">{ rest }</span>
        </>
    }
}

fn split_namespace(name: &str) -> (&str, &str) {
    let path = name.split(['<', '(']).next().unwrap_or(name);
    name.split_at(path.rfind("::").map_or(0, |at| at + 2))
}
