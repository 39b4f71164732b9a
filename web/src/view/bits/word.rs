use kdscope_core::layout::PlacedWord;
use yew::prelude::*;

use super::field_row::field_row;
use super::strip::strip;
use super::{Editor, bits_of, overlap};
use crate::browser::download;
use crate::state::Input;
use crate::view::controls::{LiveInput, span};
use crate::view::generations::other_processors;

#[derive(Properties, PartialEq)]
pub struct WordsProps {
    pub editor: Editor,
    /// The id of the only word to show.
    #[prop_or_default]
    pub only: Option<AttrValue>,
}

/// A card for each packed word, and one for all the plain numbers.
#[function_component]
pub fn Words(props: &WordsProps) -> Html {
    let scene = &props.editor.scene;
    let mut words = scene.descriptor.words();
    if let Some(id) = props
        .only
        .as_ref()
        .filter(|id| words.iter().any(|word| word.id() == id.as_str()))
    {
        words.retain(|word| word.id() == id.as_str());
    }
    let (packed, mut plain): (Vec<_>, Vec<_>) = words.into_iter().partition(PlacedWord::is_packed);
    plain.sort_unstable_by_key(|word| word.offset);
    let cards = packed
        .into_iter()
        .map(|word| vec![word])
        .chain((!plain.is_empty()).then_some(plain));
    // What a fragment gave comes first. The unedited bytes decide, so that cards stay put while typing.
    let is_given =
        |word: &PlacedWord| bits_of(word).any(|bit| scene.unedited.read(bit..bit + 1).is_some());
    let (given, missing): (Vec<_>, Vec<_>) = cards.partition(|words| words.iter().any(is_given));
    let card = |words: Vec<PlacedWord>| {
        let editor = Editor {
            marks: props.editor.marks.within(&words),
            ..props.editor.clone()
        };
        html! { <Card {editor} {words} /> }
    };
    given.into_iter().chain(missing).map(card).collect()
}

#[derive(Properties, PartialEq)]
struct CardProps {
    editor: Editor,
    words: Vec<PlacedWord>,
}

#[function_component]
fn Card(CardProps { editor, words }: &CardProps) -> Html {
    let descriptor = &editor.scene.descriptor;
    // Plain numbers share one strip, which follows the selection.
    let mut drawable = words.iter().filter(|word| word.word.size <= 8);
    let selected = drawable
        .clone()
        .find(|word| overlap(&editor.marks.selected, &bits_of(word)));
    let shown = selected.or(drawable.next()).copied();
    let title = if words.len() == 1 {
        words[0].id()
    } else {
        "Whole numbers".to_string()
    };

    let heading = shown.map(|word| {
        let (bytes, bits) = (word.bytes(), bits_of(&word));
        let name = if words.len() == 1 { String::new() } else { format!("{}, ", word.id()) };
        let place = match word.key {
            Some(key) => format!("{name}key {key:#x}"),
            None => format!("{name}bytes {:#04x}–{:#04x}", bytes.start, bytes.end - 1),
        };
        let value = descriptor.read(bits.clone()).map(|value| format!("0x{value:0digits$x}", digits = bytes.len() * 2));
        let label = format!("{} in hex", word.word.label);
        let mut input = LiveInput::new(Input::Word(bits), label, value.unwrap_or_default(), &editor.scene.draft, &editor.edit);
        input.class.push("word-hex");
        let saved = editor.scene.descriptor.clone();
        let onclick = move |_| download::text(&format!("{}.svg", word.id()), &kdscope_core::teach::diagram(&saved, &word));
        html! {
            <>
                { span("muted grow", place) }
                <button type="button" class="small" title="Save this bit diagram as SVG" {onclick}>{ "SVG" }</button>
                { input.view() }
            </>
        }
    });
    html! {
        <section class="card word">
            <header class="row"><h2>{ title }</h2>{ heading }</header>
            { shown.map(|word| strip(editor, &word)) }
            <table class="fields">
                <tbody>{ for words.iter().flat_map(|word| word.slots()).map(|slot| field_row(editor, &slot)) }</tbody>
            </table>
            if words[0].is_packed() {
                { other_processors(&editor.scene, words[0]) }
            }
        </section>
    }
}
