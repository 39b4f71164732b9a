//! The Library view: every kernel of the open files, in one table.

mod overview;

use kdscope_state::{Action, ChangesAction, KernelList};
use overview::{Counts, Histogram};
use yew::prelude::*;

use super::common::{Banner, Button, Tone};
use super::file_status::{Notices, ReadingProgress, compilers, guess, title_of};
use super::numbers::counted;
use super::table::{FindingsMenu, Grid, Toolbar, shortfall};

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
                <Button action={Action::CloseFiles}>{ "Close all" }</Button>
            </div>
            if let Some(text) = guess(list.builds.iter()) {
                <Banner tone={Tone::Warning} {text} />
            }
            <Notices builds={list.builds.clone()} />
            <div class="counts">
                <Counts overview={list.overview.clone()} filter={&filter} is_busy={props.is_checking} />
                <Histogram overview={list.overview.clone()} {filter} />
            </div>
            <Toolbar table={table.clone()} hint="Filter: attn vgpr_spills>0 waves<=2">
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
    let mut facts = vec![
        counted(list.count(), "kernel"),
        counted(list.table.targets.len(), "target"),
    ];
    facts.extend(compilers(&list.builds));
    for folder in list.builds.iter().filter(|it| it.is_folder) {
        let census = folder.engine.census();
        facts.push(counted(folder.files_with_kernels(), "file") + " with kernels");
        facts.extend((census.without_code > 0).then(|| census.to_string()));
    }
    facts.join(" · ")
}
