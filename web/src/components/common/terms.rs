use kdscope_present::teach::{Piece, TermMarker};
use yew::prelude::*;

/// A text in which each term that the marker has not met yet leads to the glossary.
pub fn with_terms(text: &str, marker: &mut TermMarker) -> Html {
    let piece = |piece| match piece {
        Piece::Plain(text) => html! { { text } },
        Piece::Term(text, term) => html! {
            <a class="term" href={format!("#reference/{}", term.address())} title={term.definition()}>{ text }</a>
        },
    };
    marker.split(text).into_iter().map(piece).collect()
}
