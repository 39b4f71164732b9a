//! The kdscope page. It draws what `kdscope_core` works out, and knows no format itself.
//!
//! Imports run one way: `app` runs the effects of `kdscope_state`, `components` draw that state,
//! and both use `browser`.

mod app;
mod browser;
mod components;

fn main() {
    browser::crash::report_panics();
    browser::theme::restore();
    let root = gloo::utils::document()
        .get_element_by_id("app")
        .expect("index.html has #app");
    yew::Renderer::<app::App>::with_root(root).render();
}
