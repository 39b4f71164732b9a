//! Parts of the screen that are built and compared again only when what they show changes.

use std::cell::RefCell;
use std::rc::Rc;

use yew::prelude::*;
use yew::virtual_dom::VComp;

use super::element::El;

thread_local! {
    /// The last drawing at each place, with its signature.
    static DRAWN: RefCell<Vec<(Place, Rc<Drawing>)>> = const { RefCell::new(Vec::new()) };
}

/// A name, and a number for parts that repeat.
type Place = (&'static str, usize);

/// `signature` must differ whenever `draw` would draw something else, or attach other actions, at this place.
pub fn memo(place: Place, signature: String, draw: &dyn Fn() -> El) -> Html {
    let kept = DRAWN.with_borrow(|drawn| {
        drawn
            .iter()
            .find(|(at, kept)| *at == place && kept.signature == signature)
            .map(|entry| entry.1.clone())
    });
    let drawing = kept.unwrap_or_else(|| {
        let drawing = Rc::new(Drawing {
            signature,
            html: draw().into(),
        });
        DRAWN.with_borrow_mut(|drawn| {
            drawn.retain(|entry| entry.0 != place);
            drawn.push((place, drawing.clone()));
        });
        drawing
    });
    VComp::new::<Memo>(drawing, None).into()
}

#[derive(Properties)]
struct Drawing {
    signature: String,
    html: Html,
}

impl PartialEq for Drawing {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

struct Memo;

impl Component for Memo {
    type Message = ();
    type Properties = Drawing;

    fn create(_: &Context<Self>) -> Self {
        Self
    }

    fn view(&self, context: &Context<Self>) -> Html {
        context.props().html.clone()
    }
}
