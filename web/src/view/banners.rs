//! What the page has to say about its input: refusals, guesses and progress.

use kdscope_core::descriptor::{ProcessorSource, printable};
use kdscope_core::text::RuntimeLog;
use yew::prelude::*;

use super::controls::{button, span};
use crate::app::Msg;
use crate::state::{Action, Edit, Scene, State};

pub fn banner(tone: &'static str, text: impl Into<AttrValue>, controls: Html) -> Html {
    html! { <div class={classes!("banner", "row", tone)} role={(tone == "error").then_some("alert")}>{ span("grow", text) }{ controls }</div> }
}

/// Banners that do not depend on a descriptor being open.
pub fn general(state: &State, send: &Callback<Msg>) -> Html {
    let act = |label, action: fn() -> Action| {
        button("small", label, send.reform(move |_| Msg::Do(action())))
    };
    let waiting = state
        .incoming
        .first()
        .map(|listing| format!("Reading {}… {}%", listing.title, listing.percent));
    let waiting = waiting.or(state.paste.is_reading.then(|| "Reading the text…".into()));
    let log = state.paste.log.as_ref().map(|log| {
        let is_applied =
            |sheet: &crate::state::Sheet| sheet.current.facts.launch == log.launch(&sheet.current);
        let (status, offer) = match state.sheet() {
            None => (
                "Open the kernel's file or paste its descriptor to judge it by this launch.",
                None,
            ),
            Some(sheet) if is_applied(sheet) => {
                ("The checks and the occupancy below use these sizes.", None)
            }
            Some(_) => ("", Some(act("Use these sizes", || Action::ApplyLog))),
        };
        banner(
            "note",
            format!("{}{status}", describe(log)),
            html! { <>{ offer }{ act("Dismiss", || Action::DismissLog) }</> },
        )
    });
    html! {
        <>
            { state.problem.as_ref().map(|problem| banner("error", problem.clone(), act("Dismiss", || Action::DismissProblem))) }
            { waiting.map(|text| banner("note", text, button("small", "Cancel", send.reform(|_| Msg::Cancel)))) }
            { log }
        </>
    }
}

fn describe(log: &RuntimeLog) -> String {
    let error = log
        .error
        .as_ref()
        .map(|error| format!("{}: {}\n", error.name, error.explanation));
    let facts = [
        log.workgroup
            .map(|[x, y, z]| format!("work-group {x} × {y} × {z}")),
        log.lds_bytes.map(|bytes| format!("{bytes} bytes of LDS")),
        log.scratch_bytes
            .map(|bytes| format!("{bytes} bytes of scratch")),
    ];
    let facts: Vec<String> = facts.into_iter().flatten().collect();
    let kernel = printable(log.kernel.as_deref().unwrap_or("a kernel"));
    let launch = (!facts.is_empty())
        .then(|| format!("The log shows a launch of {kernel}: {}. ", facts.join(", ")));
    error.into_iter().chain(launch).collect()
}

/// Everything that was guessed about the descriptor on screen, each with its alternative.
pub fn guesses(state: &State, scene: &Scene, send: &Callback<Msg>) -> Html {
    let descriptor = &scene.descriptor;
    let edit = |label: String, edit: Edit| {
        button(
            "small",
            label,
            send.reform(move |_| Msg::Do(Action::Edit(edit.clone()))),
        )
    };
    let name = descriptor.target.processor.name;
    let stated = state
        .sheet()
        .map(|sheet| &sheet.original)
        .filter(|original| original.facts.processor == ProcessorSource::Stated);
    let processor = match (descriptor.facts.processor, stated) {
        (ProcessorSource::Unknown(mach), _) => Some(banner(
            "warning",
            format!(
                "This is for a processor that kdscope does not know (mach {mach:#04x}). Which known one should it be read as? Choose it above."
            ),
            Html::default(),
        )),
        (ProcessorSource::Assumed, _) => Some(banner(
            "warning",
            format!(
                "Assumed {name}: the input names no processor. The same bits mean other things on others, so choose yours above."
            ),
            edit(format!("It is {name}"), Edit::Retarget(descriptor.target)),
        )),
        (_, Some(original)) if original.target != descriptor.target => Some(banner(
            "note",
            format!(
                "The same bytes, read as {}. They were given for {}.",
                descriptor.target, original.target
            ),
            edit(
                format!("Read as {}", original.target),
                Edit::Retarget(original.target),
            ),
        )),
        _ => None,
    };
    let wave = (descriptor.leaves_wave_size_open() && descriptor.stated_wave_size().is_none()).then(|| {
        let (assumed, other) = (descriptor.wave_size(), descriptor.target.processor.wave_sizes()[1]);
        let text = format!("Assumed wave{assumed}: the input does not record the wave size, and the VGPR count depends on it.");
        banner("warning", text, edit(format!("Read as wave{other}"), Edit::WaveSize(other)))
    });
    html! { <>{ reading(state, send) }{ processor }{ wave }</> }
}

/// What a text was taken for.
fn reading(state: &State, send: &Callback<Msg>) -> Html {
    let Some(paste) = state.reading().map(|reading| &reading.paste) else {
        return Html::default();
    };
    let order = paste
        .byte_order
        .map(|order| format!(", as {}", order.title()))
        .unwrap_or_default();
    let doubt = if paste.byte_order_guessed {
        " The text does not settle the byte order, so that is a guess."
    } else {
        ""
    };
    let text = format!(
        "Read {}{order}.{doubt} {}",
        paste.recognised,
        paste.notes.join(" ")
    );
    let other = paste
        .byte_order
        .filter(|_| paste.byte_order_guessed)
        .and_then(|order| {
            let request = state.reread(|options| options.byte_order = Some(order.other()))?;
            Some(button(
                "small",
                format!("Read as {}", order.other().title()),
                send.reform(move |_| Msg::Read(request.clone())),
            ))
        });
    banner(
        if paste.byte_order_guessed {
            "warning"
        } else {
            "note"
        },
        text,
        other.unwrap_or_default(),
    )
}
