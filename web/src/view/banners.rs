//! What the page has to say about its input: refusals, guesses and progress.

use kdscope_core::descriptor::{Descriptor, ProcessorSource, printable};
use kdscope_core::text::RuntimeLog;

use super::element::El;
use super::parts::{button, div, span};
use crate::app::Msg;
use crate::state::{Action, Edit, State};

/// Buttons may be added to it.
pub fn banner(tone: &str, text: &str) -> El {
    div("")
        .set("class", &format!("banner row {tone}"))
        .flag(tone == "error", "role", "alert")
        .child(span("grow", text))
}

/// Banners that do not depend on a descriptor being open.
pub fn general(state: &State) -> Vec<El> {
    let mut banners = Vec::new();
    if let Some(problem) = &state.problem {
        banners.push(banner("error", problem).child(button(
            "small",
            "Dismiss",
            Action::DismissProblem,
        )));
    }
    let waiting = state
        .incoming
        .first()
        .map(|listing| format!("Reading {}… {}%", listing.title, listing.percent));
    if let Some(text) = waiting.or(state.paste.is_reading.then(|| "Reading the text…".into())) {
        banners.push(banner("note", &text).child(button("small", "Cancel", Msg::Cancel)));
    }
    if let Some(log) = &state.paste.log {
        let shown = state.sheet().map(|sheet| &sheet.current);
        let (status, offer) = match (shown, state.other_logged_kernel()) {
            (None, _) => (
                "Open the kernel's file or paste its descriptor to judge it by this launch.",
                None,
            ),
            (_, Some(name)) if state.library.has_name(name) => ("", Some("Go to that kernel")),
            (Some(descriptor), _) if descriptor.facts.launch == log.launch(descriptor) => (
                "The checks and the occupancy below use its work-group size and dynamic LDS.",
                None,
            ),
            (_, Some(_)) => (
                "No kernel found so far has that name.",
                Some("Use these sizes anyway"),
            ),
            (_, None) => ("", Some("Use these sizes")),
        };
        let offer = offer.map(|text| button("small", text, Action::ApplyLog));
        banners.push(
            banner("note", &(describe(log) + status))
                .maybe(offer)
                .child(button("small", "Dismiss", Action::DismissLog)),
        );
    }
    banners
}

fn describe(log: &RuntimeLog) -> String {
    let mut text = log
        .error
        .as_ref()
        .map(|error| format!("{}: {}\n", error.name, error.explanation))
        .unwrap_or_default();
    let mut sizes = Vec::new();
    sizes.extend(
        log.workgroup
            .map(|[x, y, z]| format!("work-group {x} × {y} × {z}")),
    );
    sizes.extend(log.lds_bytes.map(|bytes| format!("{bytes} bytes of LDS")));
    sizes.extend(
        log.scratch_bytes
            .map(|bytes| format!("{bytes} bytes of scratch")),
    );
    if !sizes.is_empty() {
        text += &format!(
            "The log shows a launch of {}: {}. ",
            printable(log.kernel.as_deref().unwrap_or("a kernel")),
            sizes.join(", ")
        );
    }
    text
}

/// Everything that was guessed about the descriptor on screen, each with its alternative.
pub fn guesses(state: &State, descriptor: &Descriptor) -> Vec<El> {
    [
        reading(state),
        processor(state, descriptor),
        wave_size(descriptor),
    ]
    .into_iter()
    .flatten()
    .collect()
}

/// What a text was taken for.
fn reading(state: &State) -> Option<El> {
    let reading = state.reading()?;
    let paste = &reading.paste;
    let order = paste
        .byte_order
        .map(|order| format!(", read as {}", order.title()))
        .unwrap_or_default();
    let doubt = if paste.byte_order_guessed {
        " The text does not settle the byte order, so that is a guess."
    } else {
        ""
    };
    let text = format!(
        "Recognised {}{order}.{doubt} {}",
        paste.recognised,
        paste.notes.join(" ")
    );

    let other = paste
        .byte_order
        .filter(|_| reading.is_order_open)
        .and_then(|order| {
            let request = state.reread(|options| {
                options.byte_order = Some(order.other());
                options.target = state
                    .sheet()
                    .map(|sheet| &sheet.current)
                    .filter(|shown| shown.facts.processor == ProcessorSource::Stated)
                    .map(|shown| shown.target);
            })?;
            Some(button(
                "small",
                &format!("Read as {}", order.other().title()),
                Msg::Read(request),
            ))
        });
    Some(
        banner(
            if paste.byte_order_guessed {
                "warning"
            } else {
                "note"
            },
            &text,
        )
        .maybe(other),
    )
}

fn processor(state: &State, descriptor: &Descriptor) -> Option<El> {
    let (target, original) = (descriptor.target, &state.sheet()?.original);
    Some(match descriptor.facts.processor {
        ProcessorSource::Unknown(mach) => banner(
            "warning",
            &format!(
                "This is for a processor that kdscope does not know (mach {mach:#04x}). Which known one should it be read as? Choose it above."
            ),
        ),
        ProcessorSource::Assumed => {
            let text = format!(
                "Assumed {target}: the input names no processor. The same bits mean other things on others, so choose yours above."
            );
            banner("warning", &text).child(button(
                "small",
                &format!("It is {target}"),
                Edit::Retarget(target),
            ))
        }
        _ if original.facts.processor == ProcessorSource::Stated && original.target != target => {
            let text = format!(
                "The same bytes, read as {target}. They were given for {}.",
                original.target
            );
            banner("note", &text).child(button(
                "small",
                &format!("Read as {}", original.target),
                Edit::Retarget(original.target),
            ))
        }
        _ => return None,
    })
}

fn wave_size(descriptor: &Descriptor) -> Option<El> {
    let is_assumed = descriptor.stated_wave_size().is_none() && descriptor.leaves_wave_size_open();
    let &[assumed, other] = descriptor.target.processor.wave_sizes() else {
        return None;
    };
    let text = format!(
        "Assumed wave{assumed}: the input does not record the wave size, and the VGPR count depends on it."
    );
    is_assumed.then(|| {
        banner("warning", &text).child(button(
            "small",
            &format!("Read as wave{other}"),
            Edit::WaveSize(other),
        ))
    })
}
