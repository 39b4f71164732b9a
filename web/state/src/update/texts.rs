//! What becomes of text once it is read.

use std::mem::take;

use kdscope_model::descriptor::{Descriptor, Launch, Packet, ProcessorSource};
use kdscope_text::{self as text, ErrorKind, Paste, RuntimeLog};

use crate::document::Origin;
use crate::jobs::{Purpose, TextRequest};
use crate::library::{Build, BuildId};
use crate::log::OpenLog;
use crate::opening::{Arrival, Incoming};
use crate::paste::{JobInput, Reading, Refusal};
use crate::route::Page;
use crate::shared::Shared;
use crate::state::{State, Visit};

impl State {
    pub(super) fn take_text(&mut self, request: TextRequest, mut paste: Paste) {
        let purpose = request.purpose;
        let earlier = self.continued_reading(purpose);
        if let Purpose::Again(id) = purpose {
            let order = request.options.byte_order;
            let keeps_digits = earlier.as_ref().is_some_and(|it| {
                (it.options.byte_order == order || it.paste.byte_order == order)
                    && it.options.radix == request.options.radix
            });
            // A reading for another processor gives way to what was done while it was under way.
            if earlier.is_none() || (keeps_digits && self.text_holds_work(id)) {
                return;
            }
        }
        let (mut descriptors, log) = (take(&mut paste.descriptors), paste.log.clone());
        let reading = Reading::new(request, paste, &descriptors, earlier.as_deref());
        if let (Some(earlier), [only], Some(shown)) =
            (&earlier, &mut descriptors[..], self.visible())
            && purpose == Purpose::Typed
        {
            earlier.carry_launch(&shown.current().facts.launch, &mut only.facts.launch);
        }
        if !matches!(purpose, Purpose::File(_)) {
            let stays = reading.is_typed && (self.paste_box.is_open || self.page == Page::Start);
            (self.paste_box.refusal, self.problem) = (None, None);
            match stays {
                true => self.paste_box.is_open = true,
                false => self.paste_box.hide(),
            }
        }
        let is_only_packet = matches!(&descriptors[..], [only] if Packet::of(only).is_some());
        let reading = Shared::new(reading);
        match log {
            Some(log) if is_only_packet => self.take_log(purpose, log, reading, earlier.is_some()),
            Some(log) => {
                self.log = Some(OpenLog::new(log, None));
                self.place(purpose, descriptors, reading, earlier.is_some());
            }
            None => self.place(purpose, descriptors, reading, earlier.is_some()),
        }
    }

    /// A log that comes alone closes no file, as it is about one.
    fn take_log(
        &mut self,
        purpose: Purpose,
        log: RuntimeLog,
        reading: Shared<Reading>,
        continues: bool,
    ) {
        if !continues && self.is_for_shown_kernel(&log) {
            self.log = Some(OpenLog::new(log, None));
            self.apply_log();
        } else {
            let id = self.add_document(log.packet, Origin::Text(reading));
            self.show(id, if continues { Visit::Same } else { Visit::New });
            // A reading for another processor, or of the next keystroke, stays in sight.
            let leads = matches!(purpose, Purpose::Pasted | Purpose::File(_));
            self.log.iter_mut().for_each(|it| it.leads = leads);
        }
        if let Purpose::File(id) = purpose {
            self.change_file(id, |build| build.engine.cancel());
        }
    }

    /// The reading on screen, if a text of this purpose takes its place.
    fn continued_reading(&self, purpose: Purpose) -> Option<Shared<Reading>> {
        let shown = self.visible().and(self.workspace.shown_id())?;
        let reading = self.workspace.reading(shown)?;
        let continues =
            purpose == Purpose::Again(shown) || (purpose == Purpose::Typed && reading.is_typed);
        continues.then(|| reading.clone())
    }

    fn place(
        &mut self,
        purpose: Purpose,
        mut descriptors: Vec<Descriptor>,
        reading: Shared<Reading>,
        continues: bool,
    ) {
        let listed = self.workspace.shown_kernel().filter(|_| continues);
        let listed = listed.map(|(build, kernel)| (build.disk(kernel.file()).cloned(), kernel));
        let stays_listed = listed.is_some() && purpose != Purpose::Typed;
        let id = match (purpose, descriptors.len()) {
            (Purpose::File(id), _) => id,
            (_, 0) => return,
            (_, 1) if !stays_listed => {
                let id = self.add_document(descriptors.remove(0), Origin::Text(reading));
                return self.show(id, if continues { Visit::Same } else { Visit::New });
            }
            _ => {
                let (disk, arrival) = match listed {
                    Some((disk, kernel)) => (disk, Arrival::Succeed(kernel)),
                    None => (None, Arrival::Replace),
                };
                let build = Shared::new(Build::of_file(BuildId(self.next_id()), disk));
                let id = build.file(0);
                self.incoming.push_front(Incoming { build, arrival });
                id
            }
        };
        let mut paste = reading.paste.clone();
        paste.descriptors = descriptors;
        self.change_file(id, |build| {
            build.engine.take_text(id.number, paste);
            build.reading = Some(reading);
        });
    }

    pub(super) fn refuse_text(&mut self, request: TextRequest, error: text::Error) {
        match (request.purpose, request.text) {
            (Purpose::Again(_), _) => {
                self.report(format!("Cannot read the text that way: {error}."))
            }
            // A file that raises a question goes to the box, which can ask it.
            (Purpose::File(id), JobInput::Text(text))
                if matches!(
                    error.kind,
                    ErrorKind::WhichRegister | ErrorKind::WhichProcessor
                ) =>
            {
                self.change_file(id, |build| build.engine.cancel());
                (self.paste_box.text, self.paste_box.options) = (text, request.options);
                self.refuse_paste(error);
            }
            (Purpose::File(id), _) => self.fail_file(id, error.to_string()),
            (Purpose::Pasted | Purpose::Typed, _) => self.refuse_paste(error),
        }
    }

    fn refuse_paste(&mut self, error: text::Error) {
        self.paste_box.refusal = Some(Refusal::Text(error));
        self.show_paste_box();
    }
}

impl Reading {
    fn new(
        request: TextRequest,
        paste: Paste,
        found: &[Descriptor],
        earlier: Option<&Self>,
    ) -> Self {
        let TextRequest { text, options, .. } = request;
        let is_assumed = |it: &Descriptor| it.facts.processor == ProcessorSource::Assumed;
        // An option that answers a question hides it from the reader, so the question is
        // remembered.
        let lacks_processor = found.iter().any(is_assumed)
            || (options.target.is_some() && earlier.is_some_and(|it| it.lacks_processor));
        let is_order_open = paste.byte_order_guessed
            || (options.byte_order.is_some() && earlier.is_some_and(|it| it.is_order_open));
        Self {
            text,
            options,
            paste,
            is_typed: request.purpose == Purpose::Typed || earlier.is_some_and(|it| it.is_typed),
            lacks_processor,
            is_order_open,
            launch: found
                .first()
                .map(|it| it.facts.launch.clone())
                .unwrap_or_default(),
        }
    }

    /// The sizes on screen last while the user types on, unless the text gives new ones.
    fn carry_launch(&self, shown: &Launch, next: &mut Launch) {
        if next.workgroup_size == self.launch.workgroup_size {
            next.workgroup_size = shown.workgroup_size;
        }
        if next.dynamic_lds == self.launch.dynamic_lds {
            next.dynamic_lds = shown.dynamic_lds;
        }
    }
}
