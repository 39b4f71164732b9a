use kdscope_model::analysis::Severity;
use kdscope_state::{Decoded, Shared};
use yew::prelude::*;

use crate::browser::dom;
use crate::components::common::symbol_of;
use crate::components::numbers::counted;

#[derive(PartialEq, Properties)]
pub struct StatusLineProps {
    pub decoded: Shared<Decoded>,
}

/// The figures and findings in one line. It lies under them until they have scrolled away.
#[component]
pub fn StatusLine(StatusLineProps { decoded }: &StatusLineProps) -> Html {
    let problems = [Severity::Error, Severity::Warning].map(|severity| {
        let found = decoded.findings.iter().filter(|it| it.severity == severity);
        let text = match Vec::from_iter(found)[..] {
            [] => return None,
            [only] => only.id.into(),
            ref all => counted(all.len(), severity.name()),
        };
        Some((severity.name(), format!("{} {text}", symbol_of(severity))))
    });
    // As attributes, the words are not found twice by a search of the page.
    html! {
        <div class="status-line" aria-hidden="true">
            for tile in &decoded.tiles {
                <span data-label={tile.label} data-text={tile.value.clone()} onclick={|_| go_to(".tiles")} />
            }
            for (tone, text) in problems.into_iter().flatten() {
                <span class={tone} data-text={text} onclick={move |_| go_to(&format!(".finding.{tone}"))} />
            }
        </div>
    }
}

fn go_to(selector: &str) {
    if let Some(element) = dom::find(selector) {
        dom::reveal(&element);
        dom::focus_in_place(&element);
    }
}
