//! The clipboard and downloads.

use kdscope_link as link;
use kdscope_model::numbers::several;
use kdscope_present::teach;
use kdscope_report::file_stem;

use crate::effect::{Contents, Effect};
use crate::export::{Download, Export};
use crate::handle::Handle;
use crate::state::State;

impl State {
    fn view_for(&self, export: Export) -> Option<link::View> {
        match export.holds_code(self.workspace.shown()?.current()) {
            true => self.view_with_code(),
            false => self.view(),
        }
    }

    pub(super) fn copy(&mut self, export: Export) {
        match self
            .view_for(export)
            .map(|view| export.text(view, &self.site))
        {
            Some(Ok(text)) => self.emit(Effect::Copy(Some(export), text)),
            Some(Err(error)) => self.report(format!("Cannot make a link: {error}.")),
            None => {}
        }
    }

    pub(super) fn confirm_copy(&mut self, export: Export) {
        let (done, has_link) = match export {
            Export::Link => ("Link copied", true),
            Export::Markdown => ("Bug report copied", true),
            Export::Text(_) | Export::Json => ("Copied", false),
            Export::EmbedDescriptor | Export::EmbedWord | Export::EmbedPart(_) => ("Copied", true),
        };
        let view = self.view_for(export);
        let lines = view.and_then(|it| Some(it.code?.listing.lines.len()));
        let done = lines.map_or(done.into(), |it| {
            format!("{done}, with {}", several(it, "instructions"))
        });
        self.say(match has_link && link::is_local(&self.site) {
            true => format!("{done}. {}", link::LOCAL_ADVICE),
            false => done,
        });
    }

    pub(super) fn download(&mut self, download: Download) {
        let Some(mut view) = self.view_with_code() else {
            return;
        };
        view.embed = None;
        let (descriptor, stem) = (&view.shown.descriptor, file_stem(&view.shown.descriptor));
        let file = |name, bytes| Effect::Download(name, Contents::Bytes(bytes));
        self.emit(match download {
            Download::RawDescriptor => file(stem + ".bin", descriptor.bytes().into()),
            Download::Diagram(word) => {
                let svg = teach::diagram(descriptor, &word);
                file(format!("{stem}-{}.svg", word.id()), svg.into_bytes())
            }
            Download::Page { has_all_code } => match link::encode(&view) {
                Ok(fragment) => Effect::ComposePage {
                    name: stem + ".html",
                    fragment,
                    listing: has_all_code
                        .then(|| self.packed_listing())
                        .flatten()
                        .unwrap_or_default(),
                },
                Err(error) => return self.report(format!("Nothing was saved: {error}.")),
            },
        });
    }

    pub(super) fn save_page(&mut self, name: String, page: Option<Handle>) {
        match page {
            Some(page) => {
                self.say(format!("Saving {name}"));
                self.emit(Effect::Download(name, Contents::Blob(page)));
            }
            None => self.report(
                "Nothing was saved: some of kdscope's own files could not be fetched. Go online \
                 and reload the page."
                    .into(),
            ),
        }
    }
}
