use kdscope_state::Action;
use wasm_bindgen::JsCast;
use yew::prelude::*;

use crate::browser::dom;

/// Sends actions to the state. The app provides it as a context.
#[derive(Clone, PartialEq)]
pub struct Dispatch(Callback<Action>);

impl Dispatch {
    pub fn new(send: Callback<Action>) -> Self {
        Self(send)
    }

    pub fn send(&self, action: impl Into<Action>) {
        self.0.emit(action.into());
    }

    /// A callback that sends this action, whatever the event.
    pub fn sender<E: 'static>(&self, action: impl Into<Action>) -> Callback<E> {
        let action = action.into();
        self.0.reform(move |_| action.clone())
    }

    /// A callback that sends what `make` makes of the event.
    pub fn callback<E: 'static>(&self, make: impl Fn(E) -> Action + 'static) -> Callback<E> {
        self.0.reform(make)
    }
}

#[hook]
pub fn use_dispatch() -> Dispatch {
    use_context().expect("the app provides the dispatcher")
}

/// Listens on the window while the component is mounted. The first render's handler is the one
/// kept.
#[hook]
pub fn use_window_event<E, F>(name: &'static str, handle: F)
where
    E: JsCast,
    F: Fn(&E) + 'static,
{
    use_effect_with(name, move |name| {
        let listener = dom::listen(name, move |event| {
            event.dyn_ref().into_iter().for_each(&handle)
        });
        move || drop(listener)
    });
}
