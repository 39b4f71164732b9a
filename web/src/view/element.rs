//! Builds Yew's virtual nodes by calls.
//!
//! `html!` expands each tag in place, which alone takes the page past its size budget.

use std::rc::Rc;

use wasm_bindgen::JsCast;
use web_sys::{HtmlInputElement, HtmlSelectElement, HtmlTextAreaElement};
pub use yew::virtual_dom::ListenerKind as On;
use yew::virtual_dom::{Listener, VList, VTag, VText};
use yew::{AttrValue, Html};

use crate::app::{Msg, send};

pub struct El(Box<VTag>);

/// An element with these classes, which may be none.
#[inline(never)]
pub fn el(tag: &'static str, class: &'static str) -> El {
    El(Box::new(VTag::new(tag))).flag(!class.is_empty(), "class", class)
}

impl El {
    #[inline(never)]
    pub fn attr(mut self, name: &'static str, value: &'static str) -> Self {
        self.0.add_attribute(name, value);
        self
    }

    /// An attribute whose value is worked out.
    #[inline(never)]
    pub fn set(mut self, name: &'static str, value: &str) -> Self {
        self.0.add_attribute(name, Rc::<str>::from(value));
        self
    }

    /// An attribute that is there only if `present`.
    #[inline(never)]
    pub fn flag(self, present: bool, name: &'static str, value: &'static str) -> Self {
        if present {
            self.attr(name, value)
        } else {
            self
        }
    }

    /// An ARIA state, which is spelt out either way.
    #[inline(never)]
    pub fn state(self, name: &'static str, is_true: bool) -> Self {
        self.attr(name, if is_true { "true" } else { "false" })
    }

    #[inline(never)]
    pub fn label(self, label: &str) -> Self {
        self.set("aria-label", label)
    }

    #[inline(never)]
    pub fn property(mut self, name: &'static str, value: wasm_bindgen::JsValue) -> Self {
        self.0.add_property(name, value);
        self
    }

    /// The text of an input. Yew writes it only where it differs, which keeps the caret.
    #[inline(never)]
    pub fn value(mut self, text: &str) -> Self {
        self.0.set_value(AttrValue::from(Rc::<str>::from(text)));
        self.attr("spellcheck", "false")
            .attr("autocomplete", "off")
            .attr("autocapitalize", "off")
    }

    pub fn checked(mut self, checked: bool) -> Self {
        self.0.set_checked(checked);
        self
    }

    pub fn key(mut self, key: &str) -> Self {
        self.0.key = Some(key.into());
        self
    }

    #[inline(never)]
    pub fn text(self, text: &str) -> Self {
        self.node(VText::new(Rc::<str>::from(text)).into())
    }

    #[inline(never)]
    pub fn node(mut self, node: Html) -> Self {
        self.0.add_child(node);
        self
    }

    #[inline(never)]
    pub fn child(self, child: El) -> Self {
        self.node(child.into())
    }

    /// Holds the child's place while it is absent, so that those after it are not rebuilt and keep focus.
    #[inline(never)]
    pub fn maybe(self, child: Option<El>) -> Self {
        self.node(child.map_or_else(Html::default, Html::from))
    }

    pub fn each(self, children: impl IntoIterator<Item = El>) -> Self {
        let mut children = children.into_iter();
        self.list(&mut || children.next())
    }

    #[inline(never)]
    fn list(self, next: &mut dyn FnMut() -> Option<El>) -> Self {
        self.node(
            VList::with_children(std::iter::from_fn(next).map(Html::from).collect(), None).into(),
        )
    }

    /// Sends what `handle` makes of each such event.
    pub fn on(self, kind: On, handle: impl Fn(&web_sys::Event) -> Option<Msg> + 'static) -> Self {
        self.listen(kind, Box::new(handle))
    }

    #[inline(never)]
    fn listen(mut self, kind: On, handle: Handle) -> Self {
        self.0.add_listener(Rc::new(Handler(kind, handle)));
        self
    }

    #[inline(never)]
    pub fn sends(self, kind: On, message: Msg) -> Self {
        self.on(kind, move |_| Some(message.clone()))
    }

    pub fn click(self, message: impl Into<Msg>) -> Self {
        self.sends(On::onclick, message.into())
    }

    pub fn on_key(self, handle: impl Fn(&web_sys::KeyboardEvent) -> Option<Msg> + 'static) -> Self {
        self.on(On::onkeydown, move |event| handle(event.dyn_ref()?))
    }
}

impl From<El> for Html {
    #[inline(never)]
    fn from(element: El) -> Self {
        (*element.0).into()
    }
}

/// The value of the input, text area or menu that an event came from.
pub fn value_of(event: &web_sys::Event) -> String {
    let Some(target) = event.target() else {
        return String::new();
    };
    (target.dyn_ref().map(HtmlInputElement::value))
        .or_else(|| target.dyn_ref().map(HtmlTextAreaElement::value))
        .or_else(|| target.dyn_ref().map(HtmlSelectElement::value))
        .unwrap_or_default()
}

type Handle = Box<dyn Fn(&web_sys::Event) -> Option<Msg>>;

struct Handler(On, Handle);

impl Listener for Handler {
    fn kind(&self) -> On {
        self.0.clone()
    }

    fn handle(&self, event: web_sys::Event) {
        if let Some(message) = self.1(&event) {
            send(message);
        }
    }

    fn passive(&self) -> bool {
        false
    }
}
