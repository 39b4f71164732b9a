//! The address bar and the clipboard.

use kdscope_core::link;

use super::message::send_later;
use super::{App, Msg};
use crate::browser::{self, address};

impl App {
    pub(super) fn write_address(&mut self) {
        let permalink = self
            .state
            .view()
            .map(|view| link::encode(&view).unwrap_or_default());
        browser::publish(
            "permalink",
            permalink.as_deref().map(address::url).as_deref(),
        );
        let is_step = std::mem::take(&mut self.state.has_moved);
        // With nothing on screen the address stays as it is, so that a damaged link can be mended by hand.
        let Some(fragment) = self
            .state
            .page_fragment()
            .or(permalink)
            .or(is_step.then(String::new))
        else {
            return;
        };
        let entry = (fragment, self.state.history_note());
        if entry != self.written {
            self.address.show(&entry.0, entry.1.clone(), is_step);
            self.written = entry;
        }
    }

    pub(super) fn copy_link(&mut self) {
        self.address.flush();
        let url = self
            .state
            .view()
            .map(|view| link::encode(&view).map(|fragment| address::url(&fragment)));
        self.copy(url, "Link copied");
    }

    pub(super) fn copy(&mut self, text: Option<Result<String, link::Error>>, done: &'static str) {
        match text {
            Some(Ok(text)) => send_later(async move {
                if browser::copy(&text).await {
                    Msg::Toast(done.into())
                } else {
                    Msg::Problem(format!(
                        "The browser did not allow copying. Select the text here instead:\n{text}"
                    ))
                }
            }),
            Some(Err(error)) => self.state.problem = Some(format!("Cannot make a link: {error}.")),
            None => {}
        }
    }
}
