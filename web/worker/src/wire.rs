//! How values cross between the threads, for the client and the worker only.
//!
//! A value is an array of its encoded bytes and one attachment. The worker also sends bare strings:
//! first the name of a lock that it holds for life, then an empty one each second. The page
//! also sends bare numbers: the milliseconds for which the job is to rest.

use js_sys::{Array, Function, Reflect, Uint8Array};
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::{JsCast, JsValue};

pub fn pack(value: &impl Serialize, attachment: &JsValue) -> Array {
    let bytes =
        postcard::to_allocvec(value).expect("the protocol has no type that postcard refuses");
    Array::of2(&Uint8Array::from(&bytes[..]), attachment)
}

pub fn unpack<T: DeserializeOwned>(message: &JsValue) -> Option<(T, JsValue)> {
    let parts = message.dyn_ref::<Array>()?;
    let bytes = parts.get(0).dyn_into::<Uint8Array>().ok()?.to_vec();
    Some((postcard::from_bytes(&bytes).ok()?, parts.get(1)))
}

/// Calls `granted` once the Web Lock is free, and holds it until a promise that `granted` returns
/// settles.
///
/// `None` where there are no locks, as on plain HTTP.
pub fn request_lock(name: &str, granted: &JsValue) -> Option<()> {
    let member = |object: &JsValue, name: &str| Reflect::get(object, &name.into()).ok();
    let locks = member(&member(&js_sys::global(), "navigator")?, "locks")?;
    let request: Function = member(&locks, "request")?.dyn_into().ok()?;
    request.call2(&locks, &name.into(), granted).ok().map(drop)
}
