use gloo::utils::window;
use wasm_bindgen_futures::JsFuture;

/// `None` if the browser refuses. It offers no clipboard at all over plain HTTP.
pub async fn write(text: &str) -> Option<()> {
    let clipboard = Some(window().navigator().clipboard()).filter(|it| !it.is_undefined())?;
    JsFuture::from(clipboard.write_text(text)).await.ok()?;
    Some(())
}
