//! The kernels of the open files that the log on screen can be about.

use kdscope_model::numbers::several;
use kdscope_state::{Action, KernelId, Library, Suspects};
use yew::prelude::*;

use crate::components::common::Button;

/// The kernel list has the rest.
const MOST_NAMES: usize = 12;

#[derive(PartialEq, Properties)]
pub struct SuspectListProps {
    pub suspects: Suspects,
    pub library: Library,
}

#[component]
pub fn SuspectList(SuspectListProps { suspects, library }: &SuspectListProps) -> Html {
    let names = match suspects {
        Suspects::Found(kernels) => by_name(kernels, library),
        _ => Vec::new(),
    };
    let text = match (suspects, &names[..]) {
        (Suspects::NoFiles, _) => {
            "Drop the file that holds the kernel anywhere on this page.".into()
        }
        (Suspects::Awaited, _) => "Looking for the kernel…".into(),
        (Suspects::Any, _) => {
            "The text does not say which kernel ran. Choose one in the list.".into()
        }
        (_, []) => {
            "No kernel in the open files fits this text. Choose one in the list to use its launch anyway."
                .into()
        }
        (_, [(_, copies)]) if copies.len() == 1 => "One kernel in the open files fits.".into(),
        (_, [_]) => "The text does not say which of these ran. Which was it?".into(),
        _ => format!(
            "{} fit this text. Which one ran?",
            several(names.len(), "kernels")
        ),
    };
    html! {
        <div class="suspects stack" data-testid="suspects">
            <div class="row">
                <p role="status">{ text }</p>
                if *suspects == Suspects::NoFiles {
                    <Button class="small primary" action={Action::PickFiles}>{ "Choose the file" }</Button>
                }
            </div>
            for (name, copies) in names.iter().take(MOST_NAMES) {
                <div class="row" role="group" aria-label={name.to_string()}>
                    <span class="name mono" title={name.to_string()}>{ name }</span>
                    { for copies.iter().filter_map(|&it| choice(it, library)) }
                </div>
            }
            if let more @ 1.. = names.len().saturating_sub(MOST_NAMES) {
                <p class="muted">{ format!("And {more} more. A log with the kernel's name would settle it.") }</p>
            }
        </div>
    }
}

fn by_name<'a>(kernels: &[KernelId], library: &'a Library) -> Vec<(&'a str, Vec<KernelId>)> {
    let name = |&id: &KernelId| Some((library.build(id.build)?.name(id)?.shown(), id));
    let mut named = Vec::from_iter(kernels.iter().filter_map(name));
    named.sort();
    let runs = named.chunk_by(|a, b| a.0 == b.0);
    runs.map(|run| (run[0].0, run.iter().map(|it| it.1).collect()))
        .collect()
}

fn choice(kernel: KernelId, library: &Library) -> Option<Html> {
    let build = library.build(kernel.build)?;
    let mut label = build.target_name(kernel);
    if library.has_several_files() {
        label += &format!(" in {}", build.file_title(kernel.file()));
    }
    Some(html! {
        <Button class="small" title={build.place(kernel)} action={Action::ChooseSuspect(kernel)}>{ label }</Button>
    })
}
