//! The frame of every page, and which page goes in it.

use gloo::utils::document;
use kdscope_present as present;
use kdscope_state::{Downloads, Page, Shared, State};
use yew::prelude::*;

use super::banners::{
    LogBanner, LostServerBanner, PinBanner, ProblemBanner, RebuildBanner, WaitingBanner,
};
use super::changes::{ChangesPage, PairBar};
use super::code::CodePage;
use super::descriptor::{DescriptorPage, EmbedPage};
use super::export_menu::{ExportMenu, SaveMenu};
use super::focus::{Place, SkipLink};
use super::kernel_list::KernelListPanel;
use super::lessons::{LessonCard, LessonsPage};
use super::library::LibraryPage;
use super::paste_box::PasteArea;
use super::reference::ReferencePage;
use super::save_dialog::SaveDialog;
use super::start::{Examples, Hero};
use super::toast::Toast;
use super::top_bar::{BackToDescriptor, CopyLink, TopBar, UndoButtons};
use super::view_switch::ViewSwitch;
use super::window_input::WindowInput;

#[derive(PartialEq, Properties)]
pub struct StateProps {
    pub state: Shared<State>,
}

#[component]
pub fn Shell(StateProps { state }: &StateProps) -> Html {
    let shown = state.visible().map(|document| document.current().clone());
    use_effect_with(shown, |shown| {
        let name = shown.as_ref().map(|it| present::titles(it).name + " · ");
        document().set_title(&(name.unwrap_or_default() + "kdscope"));
    });
    html! {
        <>
            if let (Page::Embed(embed), Some(document)) = (&state.page, state.visible()) {
                <EmbedPage
                    embed={embed.clone()}
                    document={document.clone()}
                    selected_bit={state.selected_bit}
                    link={state.link()}
                    code={state.code.clone()}
                    sides={state.workspace.sides()}
                />
            } else {
                <Frame state={state.clone()} />
            }
            <WindowInput />
        </>
    }
}

#[component]
fn Frame(StateProps { state }: &StateProps) -> Html {
    let workspace = &state.workspace;
    // A row of the Changes view has its own neighbours, and needs the room.
    let has_list =
        matches!(state.page, Page::Start | Page::Descriptor) && !workspace.compares_row();
    html! {
        <div class="app" data-idle={state.is_idle().to_string()}>
            <nav aria-label="Skip links">
                <SkipLink to={Place::Content} />
                if has_list && !workspace.library.is_empty() {
                    <SkipLink to={Place::Kernels} />
                }
            </nav>
            <Top state={state.clone()} />
            <div class="columns">
                if has_list && !workspace.library.is_empty() {
                    <KernelListPanel
                        workspace={workspace.clone()}
                        list={state.list.clone()}
                        chosen={state.visible_kernel()}
                        is_listing={state.is_listing()}
                        is_checking={state.is_checking()}
                    />
                }
                <Main state={state.clone()} />
            </div>
            if let Some(saving) = state.saving.clone() {
                <SaveDialog {saving} workspace={workspace.clone()} />
            }
            <Toast text={state.toast.clone()} />
        </div>
    }
}

#[component]
fn Top(StateProps { state }: &StateProps) -> Html {
    let workspace = &state.workspace;
    let views = html! {
        <ViewSwitch
            current={state.page.view()}
            has_files={!workspace.library.is_empty()}
            has_descriptor={workspace.shown().is_some()}
        />
    };
    let undoing = html! {
        if let Some(document) = state.visible().filter(|it| it.can_undo() || it.can_redo()) {
            <UndoButtons can_undo={document.can_undo()} can_redo={document.can_redo()} />
        }
    };
    let outputs = workspace.edited_outputs();
    html! {
        <TopBar {views} {undoing}>
            if let Some(document) = state.visible() {
                <ExportMenu
                    descriptor={document.current()}
                    is_comparing={workspace.sides().is_some()}
                    has_listing={state.page == Page::Code && state.code.listed().is_some_and(|it| it.is_whole())}
                    downloads={Downloads::of(workspace)}
                />
                <CopyLink />
            } else if state.page.shows_table() {
                if !outputs.is_empty() {
                    <SaveMenu {outputs} />
                }
            } else if workspace.shown().is_some() {
                <BackToDescriptor />
            }
        </TopBar>
    }
}

#[component]
fn Main(StateProps { state }: &StateProps) -> Html {
    let is_start = state.page == Page::Start;
    let is_centred = is_start || state.page == Page::Lessons;
    // Each part keeps its place, so that the paste box keeps its caret when its text starts to
    // decode.
    html! {
        <main id="work" class={classes!("work", is_centred.then_some("centred"))} tabindex="-1">
            if is_start {
                <Hero />
            }
            if let Some(text) = state.problem.clone() {
                <ProblemBanner {text} />
            }
            if let Some(waiting) = state.waiting() {
                <WaitingBanner {waiting} />
            }
            if state.served.is_lost {
                <LostServerBanner />
            }
            if let Some(text) = state.served.news.clone() {
                <RebuildBanner {text} />
            }
            if let Some(title) = state.pinned_out_of_sight() {
                <PinBanner {title} />
            }
            if let Some(offer) = state.log_offer() {
                <LogBanner {offer} />
            }
            if is_start || (state.page.takes_input() && state.paste_box.is_open) {
                <PasteArea paste_box={state.paste_box.clone()} can_hide={!is_start} />
            }
            { page(state) }
        </main>
    }
}

fn page(state: &State) -> Html {
    match (&state.page, state.visible()) {
        (Page::Reference(address), _) => html! {
            <ReferencePage address={address.clone()} search={state.reference_search.clone()} />
        },
        (Page::Library, _) => html! {
            <LibraryPage
                list={state.list.clone()}
                is_listing={state.is_listing()}
                is_checking={state.is_checking()}
            />
        },
        (Page::Changes, _) => html! {
            <ChangesPage
                changes={state.changes.clone()}
                builds={state.list.builds.clone()}
                activity={state.list.activity}
                has_edits={state.workspace.edited_kernels().next().is_some()}
            />
        },
        (Page::Lessons, _) => html! { <LessonsPage /> },
        (Page::Code, Some(document)) => html! {
            <>
                if state.workspace.compares_row() {
                    <PairBar verdict={state.changes.verdict(&state.workspace)} is_in_code=true />
                }
                <CodePage is_comparing={state.workspace.pin.is_some()} document={document.clone()} code={state.code.clone()} sides={state.workspace.sides()} />
            </>
        },
        (Page::Descriptor | Page::Embed(_), Some(document)) => html! {
            <>
                if let Some(step) = document.lesson_step() {
                    <LessonCard {step} descriptor={document.current()} />
                }
                if state.workspace.compares_row() {
                    <PairBar verdict={state.changes.verdict(&state.workspace)} />
                }
                <DescriptorPage
                    document={document.clone()}
                    workspace={state.workspace.clone()}
                    selected_bit={state.selected_bit}
                    panel={state.panel}
                    suspects={state.suspects().cloned()}
                />
            </>
        },
        (Page::Start, _) | (_, None) => html! { <Examples /> },
    }
}
