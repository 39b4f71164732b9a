//! The Library view: every kernel of the open files, in one table.

mod overview;

use kdscope_state::{Action, ChangesAction, KernelList};
use yew::prelude::*;

use super::common::Button;
use super::file_status::{Notices, ReadingProgress, compilers, title_of};
use super::numbers::counted;
use super::table::{FindingsMenu, Grid, Toolbar, shortfall};
use overview::{Counts, Histogram};

#[derive(PartialEq, Properties)]
pub struct LibraryPageProps {
    pub list: KernelList,
    pub is_listing: bool,
    pub is_checking: bool,
}

#[component]
pub fn LibraryPage(props: &LibraryPageProps) -> Html {
    let (list, table) = (&props.list, &props.list.table);
    let filter = AttrValue::from(table.query.text.clone());
    html! {
        <div class="table-page stack">
            <div class="row">
                <h1>{ title_of(&list.builds) }</h1>
                <p class="muted grow facts">{ facts(list) }</p>
                <ReadingProgress builds={list.builds.clone()} activity={list.activity} />
                if let [before, after] = &list.builds[..] {
                    <Button action={Action::Changes(ChangesAction::Compare([before.id, after.id]))}>
                        { "Compare the two" }
                    </Button>
                }
                <Button action={Action::CloseFiles}>{ "Close" }</Button>
            </div>
            <Notices builds={list.builds.clone()} />
            <div class="counts">
                <Counts overview={list.overview.clone()} filter={&filter} is_listing={props.is_listing} is_busy={props.is_checking} />
                <Histogram overview={list.overview.clone()} {filter} />
            </div>
            <Toolbar table={table.clone()} hint="Words, and conditions such as vgpr_spills>0 occupancy<=2">
                <FindingsMenu query={table.query.clone()} overview={list.overview.clone()} />
            </Toolbar>
            if let Some(text) = shortfall(table, props.is_listing, props.is_checking) {
                <p class="muted" role="status">{ text }</p>
            }
            <Grid table={table.clone()} is_listing={props.is_listing} is_checking={props.is_checking} />
        </div>
    }
}

fn facts(list: &KernelList) -> String {
    let folders = || list.builds.iter().filter_map(|it| it.folder.as_ref());
    let files = list.builds.iter().flat_map(|it| &it.files);
    let passed_over: usize = folders().map(|folder| folder.without_gpu_code).sum();
    let facts = [
        Some(counted(list.count(), "kernel")),
        Some(counted(list.table.targets.len(), "target")),
        folders()
            .next()
            .map(|_| counted(files.count(), "file") + " with GPU code"),
        (passed_over > 0).then(|| counted(passed_over, "file") + " without"),
        compilers(&list.builds),
    ];
    Vec::from_iter(facts.into_iter().flatten()).join(" · ")
}
