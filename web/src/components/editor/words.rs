use kdscope_model::descriptor::Descriptor;
use kdscope_model::layout::PlacedWord;
use kdscope_state::{Action, Decoded, Download, Input, Shared};
use yew::prelude::*;

use super::field_row::{Field, FieldRow};
use super::generations::Generations;
use super::marks::{Marks, bits_of, overlap};
use super::strip::strip;
use crate::components::common::{Button, Disclosure, LiveInput, Refusal};

/// The widest word, in bytes, that is drawn as bits.
const WIDEST_STRIP: usize = 8;

#[derive(PartialEq, Properties)]
pub struct WordsProps {
    pub decoded: Shared<Decoded>,
    pub marks: Marks,
    /// The id of the one word to show.
    #[prop_or_default]
    pub only: Option<AttrValue>,
}

/// A card for each packed word, and one for all the plain numbers.
#[component]
pub fn Words(
    WordsProps {
        decoded,
        marks,
        only,
    }: &WordsProps,
) -> Html {
    let card = |words: Vec<PlacedWord>| {
        let (key, marks) = (
            format!("{} {}", words[0].offset, words[0].word.label),
            marks.within(&words),
        );
        html! { <WordCard {key} decoded={decoded.clone()} {marks} {words} /> }
    };
    html! {
        <section id="fields" class="stack" aria-label="Fields" tabindex="-1">
            { for cards(decoded, only.as_deref()).into_iter().map(card) }
        </section>
    }
}

fn cards(decoded: &Decoded, only: Option<&str>) -> Vec<Vec<PlacedWord>> {
    if let Some(word) = only.and_then(|id| decoded.words().find(|word| word.id() == id)) {
        return vec![vec![word]];
    }
    let packed = decoded
        .descriptor
        .words()
        .into_iter()
        .filter(PlacedWord::is_packed);
    let mut cards: Vec<Vec<_>> = packed.map(|word| vec![word]).collect();
    cards.push(decoded.words().filter(|word| !word.is_packed()).collect());
    cards.retain(|words| !words.is_empty());
    // What a fragment gave comes first. The unedited bytes decide, so that cards stay put while
    // typing.
    let is_unknown = |bit: usize| decoded.unedited.read(bit..bit + 1).is_none();
    cards.sort_by_cached_key(|words| words.iter().flat_map(bits_of).all(is_unknown));
    cards
}

#[derive(PartialEq, Properties)]
struct WordCardProps {
    decoded: Shared<Decoded>,
    marks: Marks,
    words: Vec<PlacedWord>,
}

/// A form, as after each keystroke Chromium's autofill goes over every input of the form or the
/// page.
#[component]
fn WordCard(
    WordCardProps {
        decoded,
        marks,
        words,
    }: &WordCardProps,
) -> Html {
    let (first, is_shared) = (words[0], words.len() > 1);
    // Plain numbers share one strip, which follows the selection.
    let mut drawable = words.iter().filter(|word| word.word.size <= WIDEST_STRIP);
    let selected = drawable
        .clone()
        .find(|word| overlap(&marks.selected, &bits_of(word)));
    let drawn = selected.or(drawable.next());
    let is_constant = is_lone_constant(&decoded.unedited, &first);
    let generations = html! {
        if first.is_packed() {
            <Disclosure title="On other processors" open={is_constant}>
                <Generations descriptor={&decoded.descriptor} word={first} />
            </Disclosure>
        }
    };
    html! {
        <form class="card word" method="dialog">
            <header class="row">
                <h2>{ if is_shared { "Whole numbers".into() } else { first.id() } }</h2>
                if let Some(word) = drawn {
                    { hex_editor(decoded, word, is_shared) }
                }
            </header>
            if let Some(caveat) = first.caveat() {
                <p class="warning">{ caveat }</p>
            }
            if let Some(word) = drawn {
                { strip(decoded, marks, word) }
            }
            if is_constant {
                { generations.clone() }
            }
            <table class="fields">
                <colgroup>
                    <col class="places" />
                    <col class="names" />
                    <col class={classes!("editors", is_shared.then_some("wide"))} />
                    <col />
                </colgroup>
                <tbody>
                    for slot in words.iter().flat_map(|word| word.slots()) {
                        <FieldRow field={Field::of(decoded, slot)} mark={marks.on(&slot.bits())} />
                    }
                </tbody>
            </table>
            if !is_constant {
                { generations }
            }
        </form>
    }
}

/// A constant from someone's code seldom says which generation it is for, so it shows them all.
fn is_lone_constant(descriptor: &Descriptor, word: &PlacedWord) -> bool {
    let is_given = |word: &PlacedWord| descriptor.read(bits_of(word)).is_some();
    !descriptor.layout().describes_code()
        && descriptor
            .words()
            .iter()
            .all(|it| is_given(it) == (it == word))
}

fn hex_editor(decoded: &Decoded, word: &PlacedWord, names_it: bool) -> Html {
    let bytes = word.bytes();
    let mut place = match word.key {
        Some(key) => format!("key {key:#x}"),
        None => format!("bytes {:#04x}–{:#04x}", bytes.start, bytes.end - 1),
    };
    if names_it {
        place = format!("{}, {place}", word.id());
    }
    let value = decoded.descriptor.read(bits_of(word));
    let value = value.map(|value| format!("0x{value:0digits$x}", digits = bytes.len() * 2));
    let (input, label) = (
        Input::Word(bits_of(word)),
        format!("{} in hex", word.word.label),
    );
    let (draft, action) = (
        decoded.draft_of(&input),
        Action::Download(Download::Diagram(*word)),
    );
    html! {
        <>
            <span class="muted grow">{ place }</span>
            <Button class="small" title="Save this bit diagram as SVG" {action}>{ "SVG" }</Button>
            <LiveInput
                class="mono word-hex"
                value={value.unwrap_or_default()}
                draft={draft.clone()}
                {input}
                {label}
            />
            <Refusal {draft} />
        </>
    }
}
