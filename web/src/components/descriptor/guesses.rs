//! Everything that was guessed about the descriptor on screen, each with its alternative.

use kdscope_model::descriptor::Descriptor;
use kdscope_model::target::Target;
use kdscope_present as present;
use kdscope_report::{self as report, Assumption, Guess};
use kdscope_state::{Action, Document, Edit, Origin, Reading, Shared};
use yew::prelude::*;

use crate::components::common::{Banner, Button, Tone};

const BUILT: &str = "This is a new descriptor, not the one that the counts came from. What they do \
    not decide holds the assembler's default, and is marked so.";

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
    let doubt = |guess: &Assumption| match guess.guess {
        Guess::ByteOrder => " The text does not settle the byte order, so that is a guess.",
        Guess::Radix => " The digits could be hex or decimal, so their radix is a guess.",
        _ => "",
    };
    let doubt = String::from_iter(guesses.iter().map(doubt));
    let tone = if guesses.is_empty() {
        Tone::Note
    } else {
        Tone::Warning
    };
    let other_radix = reading.open_radix().map(|radix| match radix {
        16 => ("decimal", 10),
        _ => ("hex", 16),
    });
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
            if let Some((name, radix)) = other_radix {
                { offer(format!("Read as {name}"), Action::ReadInRadix(radix)) }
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
    let descriptor = document.current();
    let what = present::titles(descriptor).given;
    let reread = |given| {
        let past = match document.origin {
            Origin::File(_) => "The menus do not retarget the file, which stays built",
            _ => "They were given",
        };
        format!(
            "The same {what}, read as {}. {past} for {given}.",
            descriptor.target
        )
    };
    html! {
        <>
            if let Some(given) = document.given_target() {
                <Banner tone={Tone::Note} text={reread(given)}>
                    { offer(format!("Read as {given}"), Edit::Retarget(given).into()) }
                </Banner>
            }
            if matches!(document.origin, Origin::Counts) {
                <Banner tone={Tone::Note} text={BUILT} />
            }
            for assumption in report::assumptions(descriptor) {
                { guess(assumption, descriptor) }
            }
        </>
    }
}

fn guess(assumption: Assumption, descriptor: &Descriptor) -> Html {
    let (target, others) = (descriptor.target, &descriptor.facts.other_targets);
    let confirm =
        |&target: &Target| offer(format!("It is {target}"), Edit::Retarget(target).into());
    let (text, alternative) = match assumption.guess {
        Guess::UnknownProcessor { mach, .. } => (
            format!(
                "This is for a processor that kdscope does not know (mach {mach:#04x}). Which \
                 known one should it be read as? Choose it above."
            ),
            None,
        ),
        Guess::Processor if !others.is_empty() => (
            format!("Assumed {target}: the text names more than one processor. Which is it?"),
            Some([&target].into_iter().chain(others).map(confirm).collect()),
        ),
        Guess::Processor => (
            format!("Assumed {target}: the input names no processor. Choose yours above."),
            Some(confirm(&target)),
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
