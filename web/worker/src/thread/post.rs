//! Sending to the page.

use js_sys::{Uint8Array, WebAssembly};
use kdscope_protocol::Reply;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::DedicatedWorkerGlobalScope;

use crate::wire;

pub fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}

pub fn signal(text: &str) {
    scope()
        .post_message(&text.into())
        .expect("a string can be posted");
}

pub fn reply(reply: Reply) {
    reply_with(reply, &JsValue::NULL);
}

pub fn reply_with(reply: Reply, attachment: &JsValue) {
    let memory = wasm_bindgen::memory().unchecked_into::<WebAssembly::Memory>();
    let memory = memory
        .buffer()
        .unchecked_into::<js_sys::ArrayBuffer>()
        .byte_length();
    let message = wire::pack(&(reply, u64::from(memory)), attachment);
    let buffer = message.get(0).unchecked_into::<Uint8Array>().buffer();
    let posted = scope().post_message_with_transfer(&message, &js_sys::Array::of1(&buffer));
    posted.expect("bytes and blobs can be posted");
}
