use crate::state::{Action, Edit, KernelId, Scene, State};
use crate::view::controls::Menu;
use crate::view::element::{El, el};
use crate::view::memo::memo;
use crate::view::parts::{button, counted, div, paragraph, span};
use crate::view::target_menus;

/// Beyond this many, a kernel's copies go in a menu.
const MOST_CHIPS: usize = 5;

pub fn view(state: &State, scene: &Scene) -> El {
    let origin = state.kernel().zip(state.listing()).map(|(id, listing)| {
        paragraph(
            "origin muted",
            &format!(
                "{} in {}",
                scene.descriptor.layout().title(),
                listing.place(id.row)
            ),
        )
    });
    div("title stack")
        .child(
            div("row")
                .child(el("h1", "").set("title", &scene.title).text(&scene.title))
                .maybe(edited(scene)),
        )
        .maybe(origin)
        .node(target_menus::view(&scene.descriptor))
        .node(memo(
            ("copies", 0),
            format!(
                "{} {}",
                state.library.revision,
                state.history_note().unwrap_or_default()
            ),
            &|| copies(state).unwrap_or_else(|| div("absent")),
        ))
}

pub fn edited(scene: &Scene) -> Option<El> {
    (!scene.descriptor.same_bits(&scene.unedited)).then(|| {
        let text = format!(
            "● {} edited",
            counted(scene.edited_fields().count().max(1), "field")
        );
        div("row")
            .child(span("edited", &text))
            .child(button("small", "Revert", Edit::Revert))
    })
}

fn copies(state: &State) -> Option<El> {
    let (own, listing) = (state.kernel()?, state.listing()?);
    let copies = Some(state.library.copies(own)).filter(|copies| copies.len() > 1)?;
    let row = div("row")
        .attr("role", "group")
        .label("This kernel for other targets")
        .child(span("origin muted", "Built for"));
    if copies.len() <= MOST_CHIPS {
        let chip = |&id: &KernelId| {
            button("chip", &listing.target_name(id.row), Action::Choose(id))
                .state("aria-pressed", id == own)
        };
        return Some(row.each(copies.iter().map(chip)));
    }
    let chosen = own.row.to_string();
    let mut menu = Menu::new(&chosen);
    copies
        .iter()
        .for_each(|id| menu.add(&id.row.to_string(), &listing.target_name(id.row)));
    let menu = menu.view("Built for", move |row| {
        Some(
            Action::Choose(KernelId {
                row: row.parse().ok()?,
                ..own
            })
            .into(),
        )
    });
    Some(
        row.child(menu.attr("class", "small"))
            .child(button("small", "Previous", Action::StepCopy(-1)))
            .child(button("small", "Next", Action::StepCopy(1)))
            .child(span("origin muted", &counted(copies.len(), "target"))),
    )
}
