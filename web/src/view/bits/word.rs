use kdscope_core::layout::PlacedWord;

use super::field_row::field_row;
use super::strip::strip;
use super::{Editor, bits_of, overlap};
use crate::app::{Msg, Save};
use crate::state::{Draft, Input, Scene, ScreenState};
use crate::view::controls::{form, live_input, refusal};
use crate::view::element::{El, el};
use crate::view::generations;
use crate::view::memo::memo;
use crate::view::parts::{button, disclosure, div, paragraph, span};

/// A card for each packed word, and one for all the plain numbers. `only` is the id of the one word to show.
pub fn words(editor: &Editor, screen: &ScreenState, only: Option<&str>) -> El {
    let scene = &editor.scene;
    let packed = scene
        .descriptor
        .words()
        .into_iter()
        .filter(PlacedWord::is_packed);
    let mut cards: Vec<Vec<PlacedWord>> = packed.map(|word| vec![word]).collect();
    let mut plain = scene.words_in_order();
    if let Some(&word) = plain
        .iter()
        .find(|word| only.is_some_and(|id| word.id() == id))
    {
        cards = vec![vec![word]];
    } else {
        plain.retain(|word| !word.is_packed());
        cards.extend((!plain.is_empty()).then_some(plain));
    }
    // What a fragment gave comes first. The unedited bytes decide, so that cards stay put while typing.
    let is_given = |words: &[PlacedWord]| {
        words
            .iter()
            .flat_map(bits_of)
            .any(|bit| scene.unedited.read(bit..bit + 1).is_some())
    };
    let mut all = div("stack");
    for given in [true, false] {
        for words in cards
            .iter()
            .filter(|words| is_given(words) == given)
            .cloned()
        {
            let is_open = screen
                .is_disclosed(&words[0].id())
                .unwrap_or_else(|| generations::starts_open(&scene.unedited, &words[0]));
            let parts: Vec<_> = words.iter().map(bits_of).collect();
            let editor = editor.within(&parts);
            let signature = signature(scene, &words, is_open) + &editor.signature(&parts);
            all = all.node(memo(("word", words[0].offset), signature, &|| {
                card(&editor, &words, is_open)
            }));
        }
    }
    all
}

/// What a card shows beyond its cells, so that typing in one word leaves the others alone.
fn signature(scene: &Scene, words: &[PlacedWord], shows_generations: bool) -> String {
    let descriptor = &scene.descriptor;
    let all = bits_of(&words[0]).start..bits_of(&words[words.len() - 1]).end;
    let is_typed_in = |draft: &Draft| match &draft.input {
        Input::Raw(slot) | Input::Amount(slot) => words.contains(&slot.word),
        Input::Word(bits) => overlap(bits, &all),
        _ => false,
    };
    // These depend on too much to list.
    let is_intricate = shows_generations || scene.draft.as_ref().is_some_and(is_typed_in);
    let serial = if is_intricate { scene.serial } else { 0 };
    let mut signature = format!(
        "{serial} {shows_generations} {} {} {}",
        descriptor.layout().id(),
        descriptor.target,
        words[0].key.unwrap_or(0)
    );
    for slot in words.iter().flat_map(|word| word.slots()) {
        signature += &descriptor.meaning(&slot);
        signature += if descriptor.is_default(&slot) {
            "default"
        } else {
            ","
        };
    }
    signature
}

fn card(editor: &Editor, words: &[PlacedWord], shows_generations: bool) -> El {
    // Plain numbers share one strip, which follows the selection.
    let mut drawable = words.iter().filter(|word| word.word.size <= 8);
    let shown = drawable
        .clone()
        .find(|word| overlap(&editor.marks.selected, &bits_of(word)))
        .or(drawable.next());
    let first = &words[0];
    let heading = el("header", "row").child(el("h2", "").text(&if words.len() == 1 {
        first.id()
    } else {
        "Whole numbers".into()
    }));
    let rows = words
        .iter()
        .flat_map(|word| word.slots())
        .map(|slot| field_row(editor, &slot));
    let others = || generations::view(&editor.scene.descriptor, first);
    let mut generations = first.is_packed().then(|| {
        disclosure(
            first.id(),
            "On other processors",
            shows_generations,
            &others,
        )
    });
    form("card word")
        .child(match shown {
            Some(word) => with_hex(heading, editor, word, words.len() > 1),
            None => heading,
        })
        .maybe(first.caveat().map(|caveat| paragraph("warning", &caveat)))
        .maybe(shown.map(|word| strip(editor, word)))
        .maybe(generations.take_if(|_| generations::starts_open(&editor.scene.unedited, first)))
        .child(el("table", "fields").child(el("tbody", "").each(rows)))
        .maybe(generations)
}

fn with_hex(heading: El, editor: &Editor, word: &PlacedWord, names_it: bool) -> El {
    let (scene, bytes) = (&editor.scene, word.bytes());
    let name = if names_it {
        word.id() + ", "
    } else {
        String::new()
    };
    let place = match word.key {
        Some(key) => format!("{name}key {key:#x}"),
        None => format!("{name}bytes {:#04x}–{:#04x}", bytes.start, bytes.end - 1),
    };
    let value = scene
        .descriptor
        .read(bits_of(word))
        .map(|value| format!("0x{value:0digits$x}", digits = bytes.len() * 2));
    let input = Input::Word(bits_of(word));
    heading
        .child(span("muted grow", &place))
        .child(
            button("small", "SVG", Msg::Save(Save::Diagram(*word)))
                .attr("title", "Save this bit diagram as SVG"),
        )
        .child(live_input(
            scene,
            &input,
            "mono word-hex",
            &format!("{} in hex", word.word.label),
            &value.unwrap_or_default(),
        ))
        .maybe(refusal(scene.draft_of(&input)))
}
