//! How the reading of the open files is going, and what it could not read.

use kdscope_state::{Action, File, Progress, Shared};
use yew::prelude::*;

use crate::components::common::Button;
use crate::components::numbers::{counted, grouped};

/// A damaged file can have a notice for each of thousands of entries.
const NOTICES_SHOWN: usize = 200;

#[derive(PartialEq, Properties)]
pub struct FilesProps {
    pub files: Vec<Shared<File>>,
}

#[component]
pub fn Notices(FilesProps { files }: &FilesProps) -> Html {
    let count: usize = files.iter().map(|file| file.notices.len()).sum();
    let is_damage = files.iter().any(|file| file.is_damaged());
    let lines = files.iter().flat_map(|file| {
        file.notices.iter().map(move |notice| match files.len() {
            1 => notice.text.clone(),
            _ => format!("{}: {}", file.title, notice.text),
        })
    });
    let (tone, summary) = match is_damage {
        true => ("error", format!("⚠ {}", counted(count, "problem"))),
        false => ("muted", counted(count, "note") + " about other entries"),
    };
    html! {
        if count > 0 {
            <details class="notices" open={is_damage}>
                <summary class={tone}>{ summary }</summary>
                <ul tabindex="0">
                    for line in lines.take(NOTICES_SHOWN) { <li>{ line }</li> }
                    if count > NOTICES_SHOWN {
                        <li>{ format!("and {} more", grouped(count - NOTICES_SHOWN)) }</li>
                    }
                </ul>
            </details>
        }
    }
}

#[component]
pub fn ReadingProgress(FilesProps { files }: &FilesProps) -> Html {
    let cancelled = files.iter().find_map(|file| match file.progress {
        Progress::ListingCancelled => {
            Some("Reading was cancelled, so this list is not complete or checked.")
        }
        Progress::CheckingCancelled => {
            Some("Checking was cancelled, so this list lacks some findings and occupancies.")
        }
        _ => None,
    });
    let doing = |file: &File| match file.is_listing() {
        true => "Finding kernels…",
        false => "Checking against metadata…",
    };
    html! {
        if let Some(file) = files.iter().find(|file| file.is_reading()) {
            <div class="progress">
                <div class="row">
                    <span class="muted grow">{ doing(file) }</span>
                    <Button class="small" action={Action::CancelReading}>{ "Cancel" }</Button>
                </div>
                <progress aria-label="Reading" max="100" value={file.percent().to_string()} />
            </div>
        } else if let Some(text) = cancelled {
            <p class="progress warning">{ text }</p>
        }
    }
}
