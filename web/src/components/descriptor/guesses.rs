//! Everything that was guessed about the descriptor on screen, each with its alternative.

use kdscope_core::descriptor::ProcessorSource;
use kdscope_core::report::{self, Assumption, Guess};
use kdscope_core::target::Target;
use kdscope_state::{Action, Document, Edit, Reading, Shared};
use yew::prelude::*;

use crate::components::common::{Banner, Button, Tone};

#[derive(PartialEq, Properties)]
pub struct ReadingBannerProps {
    pub reading: Shared<Reading>,
}

/// What a text was taken for.
#[component]
pub fn ReadingBanner(ReadingBannerProps { reading }: &ReadingBannerProps) -> Html {
    let paste = &reading.paste;
    let order = paste
        .byte_order
        .map(|it| format!(", read as {}", it.title()));
    let guesses = report::text_assumptions(paste);
    let (tone, doubt) = match guesses.iter().any(|it| it.guess == Guess::ByteOrder) {
        true => (
            Tone::Warning,
            " The text does not settle the byte order, so that is a guess.",
        ),
        false => (Tone::Note, ""),
    };
    let (order, notes) = (order.unwrap_or_default(), paste.notes.join(" "));
    let other = paste
        .byte_order
        .filter(|_| reading.is_order_open)
        .map(|it| it.other());
    html! {
        <Banner {tone} text={format!("Recognised {}{order}.{doubt} {notes}", paste.recognised)}>
            if let Some(other) = other {
                { offer(format!("Read as {}", other.title()), Action::ReadInOrder(other)) }
            }
        </Banner>
    }
}

#[derive(PartialEq, Properties)]
pub struct GuessesProps {
    pub document: Shared<Document>,
}

#[component]
pub fn Guesses(GuessesProps { document }: &GuessesProps) -> Html {
    let (target, original) = (document.current().target, document.original());
    let given =
        Some(original.target).filter(|_| original.facts.processor == ProcessorSource::Stated);
    html! {
        <>
            if let Some(given) = given.filter(|&given| given != target) {
                <Banner
                    tone={Tone::Note}
                    text={format!("The same bytes, read as {target}. They were given for {given}.")}
                >
                    { offer(format!("Read as {given}"), Edit::Retarget(given).into()) }
                </Banner>
            }
            for assumption in report::assumptions(document.current()) {
                { guess(assumption, target) }
            }
        </>
    }
}

fn guess(assumption: Assumption, target: Target) -> Html {
    let (text, alternative) = match assumption.guess {
        Guess::UnknownProcessor { mach, .. } => (
            format!(
                "This is for a processor that kdscope does not know (mach {mach:#04x}). Which \
                 known one should it be read as? Choose it above."
            ),
            None,
        ),
        Guess::Processor => (
            format!(
                "Assumed {target}: the input names no processor. The same bits mean other things \
                 on others, so choose yours above."
            ),
            Some(offer(
                format!("It is {target}"),
                Edit::Retarget(target).into(),
            )),
        ),
        Guess::WaveSize { assumed, other, .. } => (
            format!(
                "Assumed wave{assumed}: the input does not record the wave size, and the VGPR \
                 count depends on it."
            ),
            Some(offer(
                format!("Read as wave{other}"),
                Edit::WaveSize(other).into(),
            )),
        ),
        _ => (assumption.message, None),
    };
    html! { <Banner tone={Tone::Warning} {text}>{ alternative }</Banner> }
}

fn offer(text: String, action: Action) -> Html {
    html! { <Button class="small" {action}>{ text }</Button> }
}
