//! What is open, how its reading is going, and what could not be read.

use kdscope_engine::Depth;
use kdscope_library::grouped;
use kdscope_state::{Action, Activity, Build, Shared};
use yew::prelude::*;

use super::common::Button;
use super::numbers::counted;

/// A damaged file can have a notice for each of thousands of entries.
const NOTICES_SHOWN: usize = 200;

pub fn title_of(builds: &[Shared<Build>]) -> String {
    match builds {
        [only] => only.title.clone(),
        [first, second] => format!("{} and {}", first.title, second.title),
        _ => counted(
            builds.iter().map(|it| it.files_with_kernels()).sum(),
            "file",
        ),
    }
}

pub fn compilers(builds: &[Shared<Build>]) -> Option<String> {
    let mut all = Vec::from_iter(builds.iter().flat_map(|it| it.compilers()));
    all.sort();
    all.dedup();
    match &all[..] {
        [] => None,
        [only] => Some(only.to_string()),
        several => Some(counted(several.len(), "compiler")),
    }
}

/// A table has no room to mark a guess in each row.
pub fn guess<'a>(builds: impl Iterator<Item = &'a Shared<Build>>) -> Option<String> {
    let file = builds
        .flat_map(|build| build.engine.files())
        .find(|file| file.assumes_processor())?;
    Some(format!(
        "{} names no processor, so its target is assumed, and its figures rest on that. Open a kernel to choose.",
        file.name()
    ))
}

#[derive(PartialEq, Properties)]
pub struct NoticesProps {
    pub builds: Shared<Vec<Shared<Build>>>,
}

#[component]
pub fn Notices(NoticesProps { builds }: &NoticesProps) -> Html {
    let is_alone = matches!(&builds[..], [only] if !only.is_folder);
    let notices = builds.iter().flat_map(|build| build.notices());
    let line = |(file, text, is_problem)| (is_problem, Some(file).filter(|_| !is_alone), text);
    let mut lines = Vec::from_iter(notices.map(line));
    lines.sort_by_key(|&(is_problem, ..)| !is_problem);
    let problems = lines.iter().filter(|&&(is_problem, ..)| is_problem).count();
    let (tone, summary) = match problems {
        0 => (
            "muted",
            counted(lines.len(), "note") + " about other entries",
        ),
        _ => ("error", format!("⚠ {}", counted(problems, "problem"))),
    };
    html! {
        if let [(false, None, text)] = &lines[..] {
            <p class="notices muted">{ text }</p>
        } else if !lines.is_empty() {
            <details class="notices" open={problems > 0}>
                <summary class={tone}>{ summary }</summary>
                <ul tabindex="0">
                    for (_, title, text) in lines.iter().take(NOTICES_SHOWN) {
                        <li>{ title.map(|title| format!("{title}: ")) }{ text }</li>
                    }
                    if lines.len() > NOTICES_SHOWN {
                        <li>{ format!("and {} more", grouped(lines.len() - NOTICES_SHOWN)) }</li>
                    }
                </ul>
            </details>
        }
    }
}

#[derive(PartialEq, Properties)]
pub struct ReadingProgressProps {
    pub builds: Shared<Vec<Shared<Build>>>,
    pub activity: Activity,
}

#[component]
pub fn ReadingProgress(ReadingProgressProps { builds, activity }: &ReadingProgressProps) -> Html {
    let doing = |pass| match pass {
        Depth::Descriptors => "Finding kernels…",
        Depth::Metadata => "Reading the metadata…",
        Depth::Occupancy | Depth::Checks => "Checking the code…",
        Depth::Listings => "Analysing the instructions…",
    };
    html! {
        if let Some(pass) = activity.pass.filter(|_| !builds.is_empty()) {
            <div class="progress row" data-pass={format!("{pass:?}")}>
                <span class="muted">{ doing(pass) }</span>
                <progress aria-label="Reading" max="100" value={activity.percent.to_string()} />
                <Button class="small" action={Action::CancelReading}>{ "Cancel" }</Button>
            </div>
        } else if let Some(text) = cancelled(builds) {
            <p class="progress warning">{ text }</p>
        }
    }
}

fn cancelled(builds: &[Shared<Build>]) -> Option<&'static str> {
    let passes = builds.iter().filter_map(|it| it.engine.cancelled_pass());
    Some(match passes.min()? {
        Depth::Descriptors => "Reading was cancelled, so this list is not complete or checked.",
        Depth::Metadata => {
            "Reading was cancelled, so this list lacks its findings and some figures."
        }
        Depth::Listings => {
            "Reading was cancelled, so not every kernel's instructions were analysed."
        }
        Depth::Occupancy | Depth::Checks => {
            "Checking was cancelled, so this list lacks some findings."
        }
    })
}
