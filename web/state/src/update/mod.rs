//! How each action and event changes the state. Each file here calls only those listed before it:
//! `showing`, `code`, `logs`, `comparing`, `lessons`, `rebuilding`, `opening`, `tables`, `pacing`, `navigating`, `scheduling`,
//! `pasting`, `editing`, `texts`, `exporting`, `saving`, `replies`.

mod code;
mod comparing;
mod editing;
mod exporting;
mod lessons;
mod logs;
mod navigating;
mod opening;
mod pacing;
mod pasting;
mod rebuilding;
mod replies;
mod saving;
mod scheduling;
mod showing;
mod tables;
mod texts;

use std::mem::take;

use crate::action::{Action, Event};
use crate::effect::Effect;
use crate::state::{State, Visit};

impl State {
    #[must_use]
    pub fn update(&mut self, action: Action) -> Vec<Effect> {
        match action {
            Action::Navigate(fragment, bookmark) => self.navigate(fragment, bookmark),
            Action::BackToDescriptor => self.return_to_work(),
            Action::ShowView(view) => self.show_view(view),
            Action::ShowPanel(panel) => self.panel = panel,
            Action::ShowInstruction(citation) => self.show_instruction(citation),
            Action::ShowField(id) => self.show_field(&id),
            Action::Code(action) => self.act_on_code(action),
            Action::TakeSavedListing(link, packed) => _ = self.take_saved_listing(&link, &packed),
            Action::SearchReference(text) => self.reference_search = text,
            Action::OpenSample(descriptor, field) => self.open_sample(&descriptor, field),
            Action::Lesson(action) => self.advance_lesson(action),

            Action::PickFiles => self.emit(Effect::PickFiles),
            Action::OpenFiles(files) => self.open_files(files),
            Action::ReportRefused(paths) => self.report_refused(&paths),
            Action::OpenExample(example) => self.open_example(example),
            Action::CancelReading => self.cancel_reading(),
            Action::CloseFiles => self.ask_to_close_files(),

            Action::ShowPasteBox => self.focus_paste_box(),
            Action::HidePasteBox => self.paste_box.hide(),
            Action::Paste(text) => self.paste(text),
            Action::TypeText(text) => self.type_text(text),
            Action::Calculate(text) => self.calculate(text),
            Action::SetPasteOptions(options) => self.set_paste_options(options),
            Action::ReadInOrder(order) => self.read_otherwise(|it| it.byte_order = Some(order)),
            Action::ReadInRadix(radix) => self.read_otherwise(|it| it.radix = Some(radix)),
            Action::ApplyLog => self.apply_log(),
            Action::ChooseSuspect(kernel) => self.choose_suspect(kernel),
            Action::ShowLog => _ = self.show_log(),
            Action::DismissLog => self.log = None,
            Action::OpenPacket => _ = self.open_packet(),
            Action::OpenLaunchedKernel => _ = self.open_launched_kernel(),

            Action::Edit(edit) => self.edit(edit),
            Action::ShowDocument(id) => self.return_to(id),
            Action::BuildDescriptor => self.build_descriptor(),
            Action::Select(bit) => self.selected_bit = bit,

            Action::ShowKernel(kernel) => self.move_to(kernel, Visit::New),
            Action::StepKernel(distance) => self.step(distance),
            Action::StepTarget(distance) => self.step_target(distance),
            Action::Table(action) => self.act_on_table(action),
            Action::Changes(action) => self.act_on_changes(action),

            Action::ToggleCompare => self.toggle_compare(),
            Action::CompareWithUnedited => self.compare_with_unedited(),
            Action::CompareWithBuild(build) => self.show_counterpart(build, Visit::New),
            Action::SwapSides => self.swap_sides(),

            Action::Copy(export) => self.copy(export),
            Action::Download(download) => self.download(download),
            Action::Save(action) => self.advance_saving(action),
            Action::DismissProblem => self.problem = None,
            Action::DismissRebuild => self.served.news = None,
            Action::DismissToast => self.toast = None,
        }
        self.finish()
    }

    #[must_use]
    pub fn notify(&mut self, event: Event) -> Vec<Effect> {
        match event {
            Event::Replied(job, reply, blob) => self.take_reply(job, *reply, blob),
            Event::ExampleFetched(example, files) => self.take_example(example, files),
            Event::Served(files) => self.take_served(files),
            Event::ServerAnswers(answers) => self.served.is_lost = !answers,
            Event::NamesIndexed(build) => self.change_build(build, |it| it.indexing -= 1),
            Event::Paused => self.end_pause(),
            Event::Answered(agrees) => self.take_answer(agrees),
            Event::Copied(Some(export)) => self.confirm_copy(export),
            Event::Copied(None) => self.say("Copied".into()),
            Event::PageComposed(name, page) => self.save_page(name, page),
            Event::CopyRefused(text) => self.report(format!(
                "The browser did not allow copying. Select the text here instead:\n{text}"
            )),
        }
        self.finish()
    }

    /// Brings all that follows from the state up to date.
    fn finish(&mut self) -> Vec<Effect> {
        self.follow_saved_file();
        self.follow_rebuilt_kernel();
        self.follow_log();
        self.follow_code();
        self.schedule_jobs();
        self.pace_tables();
        self.write_address();
        self.follow_scene();
        take(&mut self.effects)
    }
}
