//! The paste box, and what becomes of text from it or from a file.

use std::rc::Rc;

use kdscope_core::descriptor::{Descriptor, ProcessorSource};
use kdscope_core::link;
use kdscope_core::text::{self, ErrorKind, Options, Paste, RuntimeLog};

use super::{Edit, KernelId, Listing, Sheet, State, Subject};

/// Text this long is kept out of the box, where laying it out would freeze the page.
pub const LONG_TEXT: usize = 200_000;

/// Text to read, and where its descriptors go.
#[derive(Clone)]
pub struct Request {
    /// Empty where it is to be read from the destination's file.
    pub text: Rc<str>,
    pub options: Options,
    pub destination: Destination,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Destination {
    /// Pasted whole: the box has done its job.
    Pasted,
    /// Typed in the box, which stays.
    Typed,
    /// The text of the descriptor on screen, read another way.
    Again,
    /// A listing that waits for this text, or holds an earlier reading of it.
    Listing(u32),
}

/// How the descriptors on screen were got from text, so that it can be read another way.
#[derive(Clone)]
pub struct Reading {
    pub request: Request,
    /// Without its descriptors.
    pub paste: Paste,
    /// Whether the text names no processor. Directives must then be assembled again for another one.
    pub lacks_processor: bool,
    /// Whether the text leaves the byte order to the user.
    pub is_order_open: bool,
}

#[derive(Default)]
pub struct PasteBox {
    pub text: Rc<str>,
    pub options: Options,
    pub is_open: bool,
    pub is_reading: bool,
    pub error: Option<String>,
    /// Whether the text is a bare number.
    pub asks_register: bool,
    pub log: Option<RuntimeLog>,
}

impl State {
    pub fn reading(&self) -> Option<&Reading> {
        match self.subject.as_ref()? {
            Subject::Kernel(_) => self.listing()?.reading.as_ref(),
            Subject::Loose(_, reading) => reading.as_deref(),
        }
    }

    /// The request that reads the text on screen again with other options.
    pub fn reread(&self, change: impl FnOnce(&mut Options)) -> Option<Request> {
        let mut request = self.reading()?.request.clone();
        request.destination = self
            .kernel()
            .map_or(Destination::Again, |id| Destination::Listing(id.listing));
        change(&mut request.options);
        Some(request)
    }

    /// Naming the processor of untouched text that names none means reading that text for it.
    pub fn reread_for(&self, edit: &Edit) -> Option<Request> {
        let Edit::Retarget(target) = edit else {
            return None;
        };
        let (sheet, reading) = (self.sheet()?, self.reading()?);
        let is_untouched = !sheet.can_undo()
            && self
                .listing()
                .is_none_or(|listing| listing.edits().next().is_none());
        let choose = |options: &mut Options| {
            options.target = Some(*target);
            // A dump must keep its bytes, whatever would be guessed for the new processor.
            if reading.paste.byte_order.is_some() {
                (options.byte_order, options.layout) =
                    (reading.paste.byte_order, Some(sheet.current.layout()));
            }
        };
        let is_lone_dump = self.kernel().is_none() && reading.paste.byte_order.is_some();
        (is_untouched && reading.lacks_processor && !is_lone_dump).then(|| self.reread(choose))?
    }

    /// Whether this result would drop edits to listed kernels.
    pub fn text_replaces(&self, request: &Request, result: &Result<Paste, text::Error>) -> bool {
        let is_list = result
            .as_ref()
            .is_ok_and(|paste| paste.descriptors.len() > 1);
        match request.destination {
            Destination::Listing(id) => self
                .library
                .listing(id)
                .is_some_and(Listing::has_unsaved_edits),
            _ => is_list && (self.opening_replaces() || self.retyped_listing(request).is_some()),
        }
    }

    /// The list that was made from the box's text a keystroke ago.
    fn retyped_listing(&self, request: &Request) -> Option<u32> {
        let is_retyped =
            [request.destination, self.reading()?.request.destination] == [Destination::Typed; 2];
        self.kernel()
            .filter(|_| is_retyped)
            .map(|kernel| kernel.listing)
    }

    /// A choice that is out of sight must not steer the next paste.
    pub(super) fn hide_paste_box(&mut self) {
        (
            self.paste.is_open,
            self.paste.options,
            self.paste.asks_register,
        ) = Default::default();
    }

    pub fn take_link(&mut self, text: &str) {
        self.paste.asks_register = false;
        self.paste.error = None;
        match link::decode(text) {
            Ok(mut view) => {
                let pinned = self.pinned.take().filter(|_| view.compared.is_none());
                view.embed = None;
                self.open_view(view);
                self.pinned = pinned.or(self.pinned.take());
                self.hide_paste_box();
                self.has_moved = true;
            }
            Err(error) => (self.paste.error, self.paste.is_open) = (Some(error.to_string()), true),
        }
    }

    pub fn take_text(&mut self, request: Request, result: Result<Paste, text::Error>) {
        let mut paste = match result {
            Ok(paste) => paste,
            Err(error) => return self.refuse_text(request, &error),
        };
        // A reading for another processor gives way to an edit made while it was under way.
        let keeps_order = self.reading().is_some_and(|reading| {
            reading.request.options.byte_order == request.options.byte_order
        });
        if request.destination == Destination::Again
            && keeps_order
            && self.sheet().is_some_and(Sheet::is_edited)
        {
            return;
        }
        (self.paste.error, self.problem) = (None, None);
        self.paste.asks_register &= request.options.register.is_some();
        let (descriptors, log) = (std::mem::take(&mut paste.descriptors), paste.log.take());
        let destination = request.destination;
        let was_open = self.paste.is_open || self.subject.is_none();
        let continues = self.reading().filter(|reading| {
            Rc::ptr_eq(&reading.request.text, &request.text)
                || [destination, reading.request.destination] == [Destination::Typed; 2]
        });
        // Back must still reach edits that this replaces.
        let is_new = continues.is_none() || self.sheet().is_some_and(Sheet::is_edited);
        let lacks_processor = descriptors
            .iter()
            .any(|descriptor| descriptor.facts.processor == ProcessorSource::Assumed)
            || continues
                .is_some_and(|earlier| earlier.lacks_processor && request.options.target.is_some());
        let is_order_open = paste.byte_order_guessed
            || continues.is_some_and(|earlier| {
                earlier.is_order_open && request.options.byte_order.is_some()
            });
        self.place(
            descriptors,
            Reading {
                request,
                paste,
                lacks_processor,
                is_order_open,
            },
        );
        self.has_moved = is_new;
        if destination == Destination::Typed && was_open {
            self.paste.is_open = true;
        } else {
            self.hide_paste_box();
        }
        if log.is_some() {
            self.paste.log = log;
            self.apply_log(false);
        }
    }

    fn place(&mut self, mut descriptors: Vec<Descriptor>, reading: Reading) {
        let id = match (reading.request.destination, descriptors.len()) {
            (Destination::Listing(id), 0) => {
                return self.incoming.retain(|listing| listing.id != id);
            }
            (Destination::Listing(id), _) => id,
            (_, 0) => return,
            (_, 1) => return self.show_loose(Sheet::new(descriptors.remove(0)), Some(reading)),
            _ => (self.retyped_listing(&reading.request))
                .unwrap_or_else(|| self.expect(vec!["Pasted text".into()], false).start),
        };
        let again = self.kernel().filter(|kernel| kernel.listing == id);
        let last = descriptors.len() as u32 - 1;
        self.update_listing(id, &mut |listing| {
            listing.fill(std::mem::take(&mut descriptors), reading.clone())
        });
        if let Some(kernel) = again {
            self.choose(KernelId {
                row: kernel.row.min(last),
                ..kernel
            });
        }
    }

    fn refuse_text(&mut self, request: Request, error: &text::Error) {
        let is_again = request.destination == Destination::Again
            || self
                .kernel()
                .is_some_and(|id| request.destination == Destination::Listing(id.listing));
        match request.destination {
            _ if is_again => {
                self.problem = Some(format!("Cannot read the text that way: {error}."))
            }
            Destination::Listing(id) if error.kind != ErrorKind::WhichRegister => {
                self.update_listing(id, &mut |listing| listing.fail(&error.to_string()))
            }
            destination => {
                self.incoming
                    .retain(|listing| Destination::Listing(listing.id) != destination);
                self.paste = PasteBox {
                    text: request.text,
                    asks_register: error.kind == ErrorKind::WhichRegister
                        || request.options.register.is_some(),
                    options: request.options,
                    is_open: true,
                    is_reading: false,
                    error: Some(error.to_string()),
                    log: self.paste.log.take(),
                };
            }
        }
    }

    /// The kernel that the log names, where the one on screen has another name.
    pub fn other_logged_kernel(&self) -> Option<&str> {
        let logged = self.paste.log.as_ref()?.kernel.as_deref()?;
        let shown = &self.sheet()?.current.facts.name;
        (!shown.is_empty() && shown != logged).then_some(logged)
    }

    /// Gives the logged launch to the kernel that the log names. Another kernel gets it only if the user `insists`.
    pub(super) fn apply_log(&mut self, insists: bool) {
        let Some(log) = self.paste.log.clone() else {
            return;
        };
        let is_on_screen = self
            .sheet()
            .is_some_and(|sheet| Some(&sheet.current.facts.name) == log.kernel.as_ref());
        if let Some(id) = log
            .kernel
            .as_ref()
            .filter(|_| !is_on_screen)
            .and_then(|name| self.library.named(name))
        {
            self.choose(id);
        }
        if self.other_logged_kernel().is_some() && !insists {
            return;
        }
        if let Some(mut descriptor) = self.sheet().map(|sheet| Descriptor::clone(&sheet.current)) {
            descriptor.facts.launch = log.launch(&descriptor);
            self.edit(Edit::Replace(Rc::new(descriptor)));
        }
    }
}
