//! The Changes view: what a new build made worse, and what better.

mod pair_bar;
mod sides;
mod summary;

use kdscope_state::{Activity, Build, Changes, ChangesStatus, Shared};
pub use pair_bar::PairBar;
pub use sides::side_at;
use sides::{Sides, TargetMatch};
use summary::Summary;
use yew::prelude::*;

use super::common::{Banner, Tone};
use super::file_status::{Notices, ReadingProgress, guess};
use super::table::{Grid, Toolbar, shortfall};

const EDITED: &str = "The files are compared as they were read, without your edits.";

#[derive(PartialEq, Properties)]
pub struct ChangesPageProps {
    pub changes: Changes,
    pub builds: Shared<Vec<Shared<Build>>>,
    pub activity: Activity,
    pub has_edits: bool,
}

#[component]
pub fn ChangesPage(props: &ChangesPageProps) -> Html {
    let (changes, table) = (&props.changes, &props.changes.table);
    let is_busy = props.activity.pass.is_some();
    let sides = props
        .builds
        .iter()
        .filter(|it| changes.sides.contains(&Some(it.id)));
    let caveats = [
        caveat(changes.status, is_busy),
        props.has_edits.then_some(EDITED),
    ];
    html! {
        <div class="table-page stack">
            if changes.status == ChangesStatus::LacksSide {
                <h1>{ "What did the new build change?" }</h1>
                <p class="muted">
                    { "Choose two files, wheels or folders. Each kernel is judged by its occupancy, \
                       spills, scratch and errors." }
                </p>
            } else {
                <h1 class="unseen">{ "Changes" }</h1>
            }
            <Sides sides={changes.sides} builds={props.builds.clone()}>
                if changes.comparison().is_some() {
                    <TargetMatch targets={changes.targets.clone()} matched={changes.matched} />
                }
                <ReadingProgress builds={props.builds.clone()} activity={props.activity} />
            </Sides>
            if let Some(text) = guess(sides.clone()) {
                <Banner tone={Tone::Warning} {text} />
            }
            <Notices builds={Shared::new(Vec::from_iter(sides.cloned()))} />
            for text in caveats.into_iter().flatten() {
                <p class="warning" role="status">{ text }</p>
            }
            if let Some(comparison) = changes.comparison().cloned() {
                <Summary comparison={comparison.clone()} filter={table.query.text.clone()} target={table.query.target} />
                if comparison.all_changes().next().is_some() {
                    <Toolbar table={table.clone()} hint="Filter: attn worse=scratch vgprs>64" />
                    if let Some(text) = shortfall(table, false, is_busy) {
                        <p class="muted" role="status">{ text }</p>
                    }
                    <Grid table={table.clone()} is_checking={changes.status != ChangesStatus::Complete && is_busy} />
                }
            }
        </div>
    }
}

fn caveat(status: ChangesStatus, is_busy: bool) -> Option<&'static str> {
    Some(match status {
        ChangesStatus::Reading => "The two will be compared once both are read.",
        ChangesStatus::Cancelled => "They are not compared, as reading was cancelled.",
        ChangesStatus::WithoutErrors if is_busy => {
            "The code is still being read. New errors may yet change some verdicts."
        }
        ChangesStatus::WithoutErrors => {
            "Errors are not compared, as reading the code was cancelled."
        }
        ChangesStatus::LacksSide | ChangesStatus::Complete => return None,
    })
}
