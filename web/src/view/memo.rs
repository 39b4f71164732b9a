//! Parts of the screen that are drawn again only when the descriptor or their own marks change.

use std::rc::Rc;

use yew::prelude::*;
use yew::virtual_dom::VComp;

use super::bits::Editor;
use super::element::El;

/// `variant` must differ whenever `draw` would draw something else for the same editor.
pub fn memo(editor: Editor, variant: usize, draw: impl Fn(&Editor) -> El + 'static) -> Html {
    VComp::new::<Memo>(
        Rc::new(Props {
            editor,
            variant,
            draw: Box::new(draw),
        }),
        None,
    )
    .into()
}

#[derive(Properties)]
struct Props {
    editor: Editor,
    variant: usize,
    draw: Box<dyn Fn(&Editor) -> El>,
}

impl PartialEq for Props {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.editor.scene, &other.editor.scene)
            && self.editor.marks == other.editor.marks
            && self.variant == other.variant
    }
}

struct Memo;

impl Component for Memo {
    type Message = ();
    type Properties = Props;

    fn create(_: &Context<Self>) -> Self {
        Self
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let Props { editor, draw, .. } = context.props();
        draw(editor).into()
    }
}
