//! The descriptor as assembler source, editable in both directions.

use kdscope_core::text::{self, Format};

use crate::app::Msg;
use crate::state::{Edit, Input};
use crate::view::Export;
use crate::view::bits::Editor;
use crate::view::controls::refusal;
use crate::view::element::{El, On, el, value_of};
use crate::view::parts::{button, div, paragraph};

/// Scrolls the panel, and nothing else, to the marked line.
pub fn reveal_line() -> Option<()> {
    let line = gloo::utils::document()
        .query_selector(".assembly mark")
        .ok()??;
    let panel = line.closest(".panel").ok()??;
    let offset = line.get_bounding_client_rect().top() - panel.get_bounding_client_rect().top();
    panel.set_scroll_top(panel.scroll_top() + offset as i32 - panel.client_height() / 2);
    Some(())
}

pub fn view(Editor { scene, marks }: &Editor) -> El {
    let assembly = text::assembly(&scene.descriptor);
    let draft = scene.draft_of(&Input::Assembly);
    let value = draft.map_or_else(|| assembly.text(), |draft| draft.text.clone());

    let id = scene
        .slot_at(marks.selected.start)
        .filter(|_| !marks.selected.is_empty())
        .map(|slot| slot.id());
    let marked = assembly
        .lines
        .iter()
        .filter(|line| id.as_ref().is_some_and(|id| line.fields.contains(id)));
    // Text that is being typed has its own order and spacing, so its lines are matched by their words.
    let is_marked = |line: &str| {
        marked.clone().any(|own| {
            own.text
                .split_ascii_whitespace()
                .eq(line.split_ascii_whitespace())
        })
    };
    let backdrop = value.split('\n').map(|line| {
        el(if is_marked(line) { "mark" } else { "span" }, "")
            .text(line)
            .text("\n")
    });
    let area = el("textarea", "")
        .label("Assembly")
        .attr("wrap", "off")
        .value(&value)
        .on(On::oninput, |event| {
            Some(
                Edit::Type {
                    input: Input::Assembly,
                    text: value_of(event),
                    continues: true,
                }
                .into(),
            )
        })
        .sends(On::onblur, Edit::Leave(Input::Assembly).into());

    let copy = |label, format| button("small", label, Msg::Export(Export::Text(format)));
    let verdict = match assembly.exact {
        true => paragraph("good grow", "✓ Assembles to the same bytes"),
        false => paragraph("warning grow", "⚠ This text is not exact"),
    };
    div("stack")
        .child(
            div("assembly-status")
                .child(
                    div("row")
                        .child(verdict)
                        .child(copy("Copy", Format::Assembly)),
                )
                .maybe(refusal(draft)),
        )
        .maybe(assembly.caveat.as_ref().map(|caveat| {
            div("")
                .child(paragraph("", caveat))
                .child(copy("Copy exact data directives", Format::Data))
        }))
        .child(
            div("assembly").child(
                div("")
                    .child(el("pre", "").attr("aria-hidden", "true").each(backdrop))
                    .child(area),
            ),
        )
}
