//! The kdscope page. It draws what `kdscope_core` works out, and knows no format itself.

mod app;
mod browser;
mod examples;
mod state;
mod view;

fn main() {
    browser::theme::restore();
    let root = gloo::utils::document()
        .get_element_by_id("app")
        .expect("index.html has #app");
    yew::Renderer::<app::App>::with_root(root).render();
}
