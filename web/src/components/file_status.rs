//! What is open, how its reading is going, and what could not be read.

use kdscope_core::library::grouped;
use kdscope_state::{Action, Activity, Build, Pass, Progress, Shared};
use yew::prelude::*;

use super::common::Button;
use super::numbers::counted;

/// A damaged file can have a notice for each of thousands of entries.
const NOTICES_SHOWN: usize = 200;

pub fn title_of(builds: &[Build]) -> String {
    match builds {
        [only] => only.title().into(),
        [first, second] => format!("{} and {}", first.title(), second.title()),
        _ => counted(builds.iter().map(|it| it.files.len()).sum(), "file"),
    }
}

pub fn compilers(builds: &[Build]) -> Option<String> {
    let mut all = Vec::from_iter(builds.iter().flat_map(Build::compilers));
    all.sort();
    all.dedup();
    match &all[..] {
        [] => None,
        [only] => Some(only.to_string()),
        several => Some(counted(several.len(), "compiler")),
    }
}

/// A table has no room to mark a guess in each row.
pub fn guess<'a>(builds: impl Iterator<Item = &'a Build>) -> Option<String> {
    let file = builds
        .flat_map(|build| &build.files)
        .find(|file| file.assumes_processor())?;
    Some(format!(
        "{} names no processor, so its target is assumed, and its figures rest on that. Open a kernel to choose.",
        file.title
    ))
}

#[derive(PartialEq, Properties)]
pub struct NoticesProps {
    pub builds: Shared<Vec<Build>>,
}

#[component]
pub fn Notices(NoticesProps { builds }: &NoticesProps) -> Html {
    let files = builds.iter().flat_map(|build| &build.files);
    let is_alone = matches!(&builds[..], [only] if only.folder.is_none());
    let folders = builds.iter().filter_map(|build| build.folder.as_ref());
    let mut lines = Vec::from_iter(folders.flat_map(|it| &it.damage).map(|it| (true, None, it)));
    for file in files {
        let title = (!is_alone).then_some(&file.title);
        lines.extend(
            file.notices
                .iter()
                .map(|it| (it.is_damage, title, &it.text)),
        );
    }
    lines.sort_by_key(|&(is_damage, ..)| !is_damage);
    let problems = lines.iter().filter(|&&(is_damage, ..)| is_damage).count();
    let (tone, summary) = match problems {
        0 => (
            "muted",
            counted(lines.len(), "note") + " about other entries",
        ),
        _ => ("error", format!("⚠ {}", counted(problems, "problem"))),
    };
    html! {
        if let [(false, None, text)] = lines[..] {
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
    pub builds: Shared<Vec<Build>>,
    pub activity: Activity,
}

#[component]
pub fn ReadingProgress(ReadingProgressProps { builds, activity }: &ReadingProgressProps) -> Html {
    let doing = |pass| match pass {
        Pass::Listing => "Finding kernels…",
        Pass::Metadata => "Reading the metadata…",
        Pass::Code => "Checking the code…",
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

fn cancelled(builds: &[Build]) -> Option<&'static str> {
    let has = |progress| {
        builds
            .iter()
            .flat_map(|it| &it.files)
            .any(|it| it.progress == progress)
    };
    let has_unread = builds
        .iter()
        .filter_map(|it| it.folder.as_ref())
        .any(|it| it.unread > 0);
    if has_unread || has(Progress::ListingCancelled) {
        Some("Reading was cancelled, so this list is not complete or checked.")
    } else if has(Progress::CheckingCancelled) {
        Some("Reading was cancelled, so this list lacks its findings and some figures.")
    } else {
        has(Progress::CodeCancelled)
            .then_some("Checking was cancelled, so this list lacks some findings.")
    }
}
