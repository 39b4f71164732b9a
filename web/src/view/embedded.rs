//! A live word or descriptor with nothing around it, for an iframe.

use kdscope_core::link::{self, Embed};
use yew::prelude::*;

use super::bits::{Bytes, Words};
use super::controls::span;
use super::explorer::{Marking, edited, use_marking};
use super::inspector::FieldHelp;
use super::{banners, target_menus};
use crate::app::Msg;
use crate::browser::address;
use crate::shared::Shared;
use crate::state::{Scene, State};

pub fn view(state: &State, embed: &Embed, scene: &Shared<Scene>, send: &Callback<Msg>) -> Html {
    let only = match embed {
        Embed::Word(id) => Some(AttrValue::from(id.clone())),
        _ => None,
    };
    let whole = state.view().and_then(|mut view| {
        view.embed = None;
        link::encode(&view).ok()
    });
    let guesses = banners::guesses(state, scene, send);
    html! { <Embedded {scene} selected_bit={state.selected_bit} {send} {only} {guesses} href={address::url(&whole.unwrap_or_default())} /> }
}

#[derive(Properties, PartialEq)]
struct EmbeddedProps {
    scene: Shared<Scene>,
    selected_bit: Option<usize>,
    send: Callback<Msg>,
    only: Option<AttrValue>,
    guesses: Html,
    href: AttrValue,
}

#[function_component]
fn Embedded(props: &EmbeddedProps) -> Html {
    let EmbeddedProps {
        scene,
        send,
        only,
        href,
        ..
    } = props;
    let Marking {
        editor,
        onpointerover,
        onpointerleave,
        onclick,
        onfocusin,
    } = use_marking(scene, props.selected_bit, send);
    html! {
        <main class="embedded stack" {onpointerover} {onpointerleave} {onclick} {onfocusin}>
            <div class="row">
                <h1>{ &scene.title }</h1>
                { target_menus::view(&scene.descriptor, &editor.edit) }
                { edited(scene, &editor.edit) }
                { span("grow", "") }
                <a {href} target="_blank" rel="noopener">{ "Open in kdscope" }</a>
            </div>
            { props.guesses.clone() }
            if only.is_none() { <Bytes ..editor.clone() /> }
            if scene.is_readable() {
                <Words editor={editor.clone()} only={only.clone()} />
                <FieldHelp {scene} marks={editor.marks} {send} />
            }
        </main>
    }
}
