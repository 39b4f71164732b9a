use kdscope_export::{self as export, Assembly, Format};
use kdscope_state::{Action, Decoded, Draft, Edit, Export, Input, Shared};
use web_sys::{Element, HtmlTextAreaElement};
use yew::prelude::*;

use crate::browser::dom;
use crate::components::common::{Button, Refusal};
use crate::components::editor::Bits;
use crate::components::hooks::use_dispatch;

#[derive(PartialEq, Properties)]
pub struct AssemblyPanelProps {
    pub decoded: Shared<Decoded>,
    pub selected: Bits,
}

/// The descriptor as assembler source, editable in both directions.
#[component]
pub fn AssemblyPanel(AssemblyPanelProps { decoded, selected }: &AssemblyPanelProps) -> Html {
    let dispatch = use_dispatch();
    use_effect_with(selected.clone(), |_| _ = reveal_marked_line());
    let oninput = dispatch.callback(|event: InputEvent| {
        let area: HtmlTextAreaElement = event.target_unchecked_into();
        Action::Edit(Edit::Type {
            input: Input::Assembly,
            text: area.value().into(),
            continues: true,
        })
    });

    let assembly = export::assembly(&decoded.descriptor);
    let draft = decoded.draft_of(&Input::Assembly);
    let value = draft
        .as_ref()
        .map_or_else(|| assembly.text().into(), |it| it.text.clone());
    let mistake = draft.as_ref().and_then(Draft::refusal);
    let (is_refused, faulty_line) = (mistake.is_some(), mistake.and_then(|it| it.line));
    let is_pending = draft.as_ref().is_some_and(Draft::is_pending);
    let (tone, verdict) = match assembly.exact {
        _ if is_refused => ("muted", "This text is not applied"),
        _ if is_pending => ("muted", "Assembling…"),
        true => ("good", "✓ Assembles to the same bytes"),
        false => ("warning", "⚠ This text is not exact"),
    };
    let copy = |format, text: &str| {
        html! {
            <Button
                class="small"
                action={Action::Copy(Export::Text(format))}
                disabled={is_refused || is_pending}
            >
                { text }
            </Button>
        }
    };
    let slot = selected.clone().next().and_then(|bit| decoded.slot_at(bit));
    html! {
        <div class="stack">
            <div class="assembly-status">
                <div class="row">
                    <p class={classes!(tone, "grow")}>{ verdict }</p>
                    if is_refused {
                        <Button class="small" action={Action::Edit(Edit::DiscardAssembly)}>
                            { "Discard it" }
                        </Button>
                    }
                    { copy(Format::Assembly, "Copy") }
                </div>
                <Refusal {draft} />
            </div>
            if let Some(caveat) = &assembly.caveat {
                <div>
                    <p>{ caveat }</p>
                    { copy(Format::Data, "Copy exact data directives") }
                </div>
            }
            <div class="assembly">
                <div>
                    { backdrop(&value, &assembly, slot.map(|slot| slot.id()), faulty_line) }
                    <textarea
                        aria-label="Assembly"
                        aria-invalid={is_refused.then_some("true")}
                        data-edits={(!is_refused).then_some("")}
                        wrap="off"
                        spellcheck="false"
                        autocomplete="off"
                        autocapitalize="off"
                        value={value.clone()}
                        {oninput}
                        onblur={dispatch.sender(Edit::Leave(Input::Assembly))}
                    />
                </div>
            </div>
        </div>
    }
}

/// A copy of the text to lie under it, with numbered lines. Those that set a field are marked, and so is a mistake.
fn backdrop(text: &str, assembly: &Assembly, field: Option<String>, faulty: Option<usize>) -> Html {
    let lines = assembly.lines.iter();
    let own = lines.filter(|line| field.as_ref().is_some_and(|id| line.fields.contains(id)));
    // Text that is being typed has its own order and spacing, so lines are matched by their words.
    let is_marked = |line: &str| {
        own.clone()
            .any(|own| own.text.split_whitespace().eq(line.split_whitespace()))
    };
    html! {
        <pre aria-hidden="true">
            for (number, line) in (1..).zip(text.split('\n')) {
                <@{if is_marked(line) { "mark" } else { "span" }}
                    class={classes!((faulty == Some(number)).then_some("faulty"))}
                    data-line={number.to_string()}
                >
                    { format!("{line}\n") }
                </@>
            }
        </pre>
    }
}

/// Scrolls the panel, and nothing else, to the marked line.
fn reveal_marked_line() -> Option<()> {
    let line: Element = dom::find(".assembly mark")?;
    let panel = line.closest(".panel").ok()??;
    let offset = line.get_bounding_client_rect().top() - panel.get_bounding_client_rect().top();
    panel.set_scroll_top(panel.scroll_top() + offset as i32 - panel.client_height() / 2);
    Some(())
}
