//! The Code view: why the descriptor is what it is.

mod chart;
mod details;
mod lead;
mod line;
mod listing;
mod outline;
mod pair;
mod toolbar;

use chart::Chart;
use details::Details;
use kdscope_model::descriptor::{NoCode, cited};
use kdscope_present as present;
use kdscope_state::{CodeView, Content, Decoded, Document, Listed, Shared, Side};
use lead::{Change, Lead};
use line::Marks;
use listing::Instructions;
use outline::{Needs, Parts};
use pair::SideBySide;
use toolbar::{PairSwitch, Toolbar};
use yew::prelude::*;

use super::common::{Banner, Tone};
use super::crash::Crash;

const NO_CODE: &str = "This input has no code. Open the code object or library, or paste \
                       assembly with its instructions, to hold the descriptor against them.";
const ONLY_CITED: &str = "These are only the instructions that bear on the descriptor. Open the \
                          code object or library, or paste up to 4 MiB of assembly, to list them all.";

#[derive(PartialEq, Properties)]
pub struct CodePageProps {
    pub document: Shared<Document>,
    pub code: CodeView,
    /// The pinned side and the shown one.
    #[prop_or_default]
    pub sides: Option<[Side; 2]>,
    #[prop_or_default]
    pub is_embedded: bool,
    #[prop_or_default]
    pub is_comparing: bool,
}

#[component]
pub fn CodePage(props: &CodePageProps) -> Html {
    let decoded = use_memo(props.document.clone(), |it| Shared::new(Decoded::of(it)));
    let (decoded, code) = (Shared::clone(&decoded), &props.code);
    let say = |text: String| html! { <p class="card muted" role="status">{ text }</p> };
    let pair = code
        .pair
        .clone()
        .filter(|_| !code.hides_pair)
        .zip(props.sides.clone());
    html! {
        <div class="code-page stack">
            <Lead decoded={decoded.clone()} listed={code.listed().cloned()} has_title={!props.is_embedded} is_comparing={props.is_comparing} has_why={pair.is_none() && decoded.descriptor.stop().is_none()} />
            if decoded.descriptor.facts.crash.is_some() {
                <Crash descriptor={&decoded.descriptor} is_brief=true />
            }
            if let Some(sides) = props.sides.clone() {
                <div class="row">
                    <Change {sides} />
                    if code.pair.is_some() {
                        <PairSwitch shows_pair={pair.is_some()} />
                    }
                </div>
            }
            if let Some((pair, sides)) = pair {
                <SideBySide {pair} {sides} />
            } else {
                { match (&code.content, decoded.descriptor.code()) {
                    (Content::Awaited, _) => say("Reading the code…".into()),
                    (Content::Present(listed), _) => html! {
                        <Explorer {decoded} listed={listed.clone()} code={code.clone()} is_embedded={props.is_embedded} />
                    },
                    (_, Err(NoCode::NotRead)) => say(NO_CODE.into()),
                    (_, Err(cause)) => say(format!("There is no code to show: {cause}.")),
                    (_, Ok(_)) => say(ONLY_CITED.into()),
                } }
            }
        </div>
    }
}

#[derive(PartialEq, Properties)]
struct ExplorerProps {
    decoded: Shared<Decoded>,
    listed: Shared<Listed>,
    code: CodeView,
    is_embedded: bool,
}

#[component]
fn Explorer(
    ExplorerProps {
        decoded,
        listed,
        code,
        is_embedded,
    }: &ExplorerProps,
) -> Html {
    let marks = use_memo((decoded.clone(), listed.clone()), |(decoded, listed)| {
        Shared::new(Marks::of(decoded, listed))
    });
    let marks = Shared::clone(&marks);
    let omissions = listed
        .listing
        .omissions
        .iter()
        .map(|it| format!("Left out: {it}."));
    let only_cited = listed
        .outline
        .is_none()
        .then_some(ONLY_CITED)
        .into_iter()
        .chain(present::shortened_note(&decoded.descriptor));
    let place = listed.listing.first_line + code.cursor;
    html! {
        <>
            for text in omissions.chain(only_cited.map(String::from)) {
                <p class="muted">{ text }</p>
            }
            if let Some(wanted) = code.wanted.as_ref().filter(|_| code.lacks_wanted()) {
                <Banner tone={Tone::Note} text={format!("{} is not among these instructions.", cited(wanted))} />
            }
            if listed.outline.as_ref().is_some_and(|it| !it.chart.is_empty()) {
                <Chart decoded={decoded.clone()} listed={listed.clone()} cursor={code.cursor} />
            }
            <div class="code-columns">
                <section class="card code-listing stack" aria-label="Listing">
                    <Toolbar listed={listed.clone()} code={code.clone()} is_embedded={*is_embedded} />
                    <Instructions listed={listed.clone()} marks={marks.clone()} code={code.clone()} />
                </section>
                <Details listed={listed.clone()} {marks} cursor={code.cursor} trace={code.trace.clone().map(|it| it.1)} />
                <section class="card code-outline stack" aria-label="Outline" tabindex="0">
                    if listed.outline.is_some() {
                        <Parts listed={listed.clone()} {place} />
                    }
                    <Needs decoded={decoded.clone()} />
                </section>
            </div>
        </>
    }
}
