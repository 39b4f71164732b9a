//! The controls above the listing.

use kdscope_link::Excerpt;
use kdscope_model::numbers::{grouped, several};
use kdscope_state::{Action, CodeAction, CodeView, Listed, Search, Shared};
use yew::prelude::*;

use crate::components::common::{Button, Picker, SearchBox};
use crate::components::hooks::use_dispatch;

#[derive(PartialEq, Properties)]
pub struct ToolbarProps {
    pub listed: Shared<Listed>,
    pub code: CodeView,
    pub is_embedded: bool,
}

pub fn small(action: CodeAction, title: &str, is_offered: bool) -> Html {
    html! { <Button class="small" action={Action::Code(action)} disabled={!is_offered}>{ title }</Button> }
}

fn tally(Search { text, matches }: &Search, cursor: usize) -> String {
    match matches.binary_search(&cursor) {
        _ if text.trim().is_empty() => String::new(),
        _ if matches.is_empty() => "no match".into(),
        Ok(place) => format!("{} of {}", grouped(place + 1), grouped(matches.len())),
        Err(_) => format!("{} found", grouped(matches.len())),
    }
}

#[component]
pub fn Toolbar(
    ToolbarProps {
        listed,
        code,
        is_embedded,
    }: &ToolbarProps,
) -> Html {
    let dispatch = use_dispatch();
    let has = use_memo(listed.clone(), |it| {
        let lines = || it.listing.lines.iter();
        [
            lines().any(|it| it.spill.is_some()),
            lines().any(|it| !it.bytes.is_empty()),
            lines().any(|it| it.frames.is_some()),
        ]
    });
    let ([has_spills, has_bytes, has_sources], selection) = (*has, code.selection());
    let carried = Excerpt::lines_for(&selection, listed.listing.lines.len()).len();
    let files = if has_sources {
        ", with the names of their source files"
    } else {
        ""
    };
    html! {
        <>
            <div class="row code-tools">
                <SearchBox
                    label="Find in the code"
                    hint="Find an instruction, a register or an address"
                    value={code.search.text.clone()}
                    on_change={dispatch.callback(|text| CodeAction::Search(text).into())}
                    on_enter={dispatch.sender(CodeAction::Step(1))}
                />
                <span class="muted" role="status">{ tally(&code.search, code.cursor) }</span>
                { small(CodeAction::Back, "Back", !code.trail.is_empty()) }
                { small(CodeAction::Peak, "Peak", listed.is_whole()) }
                { small(CodeAction::NextSpill, "Next spill", has_spills) }
                <Button class="small chip" pressed={code.shows_bytes} disabled={!has_bytes} action={Action::Code(CodeAction::ToggleBytes)}>{ "Bytes" }</Button>
                { small(CodeAction::CopySelection, &format!("Copy {}", several(selection.len(), "lines")), true) }
                if has_sources && !is_embedded {
                    <Picker label="Add source" multiple=true on_pick={dispatch.callback(|it| CodeAction::AddSources(it).into())}>{ "Source…" }</Picker>
                }
            </div>
            if listed.is_whole() && !is_embedded {
                <p class="muted code-sharing">
                    { format!("A link from this view holds code: the chart, the outline and up to {}{files}.", several(carried, "instructions")) }
                </p>
            }
        </>
    }
}

#[derive(PartialEq, Properties)]
pub struct PairSwitchProps {
    pub shows_pair: bool,
}

#[component]
pub fn PairSwitch(&PairSwitchProps { shows_pair }: &PairSwitchProps) -> Html {
    html! {
        <div class="row" role="group" aria-label="Builds">
            for (shows, title) in [(true, "Side by side"), (false, "The shown build")] {
                <Button class="chip" pressed={shows == shows_pair} action={Action::Code(CodeAction::ShowPair(shows))}>{ title }</Button>
            }
        </div>
    }
}
