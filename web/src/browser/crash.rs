//! What `start.js` puts on the crash screen. The wasm module cannot be asked once it has panicked.

use super::dom::publish;

pub fn report_panics() {
    yew::set_custom_panic_hook(Box::new(|panic| publish("panic", &panic.to_string())));
}

pub fn keep_link(link: &str) {
    publish("permalink", link);
}
