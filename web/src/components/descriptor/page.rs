use kdscope_model::descriptor::Contents;
use kdscope_state::{Decoded, Document, Panel, Shared, Suspects, Workspace};
use yew::prelude::*;

use super::compare::Comparison;
use super::counts::Counts;
use super::findings::Findings;
use super::guesses::{Guesses, ReadingBanner};
use super::heading::Heading;
use super::status::StatusLine;
use super::suspects::SuspectList;
use super::tiles::Tiles;
use crate::components::crash::Crash;
use crate::components::editor::{Bytes, Steady, Words, use_marks};
use crate::components::inspector::{Inspector, NamedValues};

#[derive(PartialEq, Properties)]
pub struct DescriptorPageProps {
    /// The workspace's shown document.
    pub document: Shared<Document>,
    pub workspace: Workspace,
    pub selected_bit: Option<usize>,
    pub panel: Panel,
    /// Set while it is a log that lacks its kernel.
    pub suspects: Option<Suspects>,
}

#[component]
pub fn DescriptorPage(props: &DescriptorPageProps) -> Html {
    let (document, workspace) = (&props.document, &props.workspace);
    let decoded = use_memo(document.clone(), |it| Shared::new(Decoded::of(it)));
    let decoded = Shared::clone(&decoded);
    let (marks, listeners) = use_marks(&decoded, props.selected_bit);
    let kernel = workspace
        .shown_kernel()
        .map(|(build, id)| (build.clone(), id));
    let reading = workspace.shown_id().and_then(|id| workspace.reading(id));
    let file = reading.and_then(|it| it.paste.log.as_ref()?.file.clone());
    let has_choice = matches!(&props.suspects, Some(Suspects::Found(it)) if !it.is_empty());
    let suspects = props.suspects.clone().map(|suspects| {
        html! { <SuspectList {suspects} library={workspace.library.clone()} /> }
    });
    let has_bits = !decoded.descriptor.is_only_a_crash();
    html! {
        <div
            class="descriptor-page"
            onclick={listeners.onclick}
            onfocusin={listeners.onfocusin}
            onpointermove={listeners.onpointermove}
            onpointerout={listeners.onpointerout}
        >
            <div class="descriptor">
                <StatusLine decoded={decoded.clone()} />
                <div class="overview stack">
                    <Heading
                        decoded={decoded.clone()}
                        kernel={kernel.clone()}
                        aside={workspace.work_aside()}
                        is_comparing={workspace.pin.is_some()}
                    />
                    <Guesses document={document.clone()} />
                    if let Some(reading) = reading.cloned() {
                        <ReadingBanner {reading} />
                    }
                    if workspace.pin.is_some() {
                        <Comparison workspace={workspace.clone()} />
                    }
                    if decoded.descriptor.facts.crash.is_some() {
                        <Crash descriptor={&decoded.descriptor} {file} {has_choice}>{ suspects }</Crash>
                    } else {
                        { suspects }
                    }
                    if decoded.is_readable() && has_bits {
                        <Tiles decoded={decoded.clone()} />
                        <Findings decoded={decoded.clone()} />
                    }
                </div>
                <Steady document={workspace.shown_id()}>
                    if let Contents::Counts(counts) = decoded.descriptor.contents() {
                        <Counts decoded={decoded.clone()} origin={counts.origin} />
                    } else if has_bits {
                        <Bytes decoded={decoded.clone()} marks={marks.clone()} />
                        if decoded.has_fields() {
                            <Words decoded={decoded.clone()} marks={marks.clone()} />
                        }
                        if decoded.descriptor.bytes().is_empty() {
                            <NamedValues decoded={decoded.clone()} />
                        }
                    }
                </Steady>
            </div>
            if decoded.is_readable() && has_bits {
                <Inspector
                    panel={props.panel}
                    {decoded}
                    {marks}
                    {kernel}
                />
            }
        </div>
    }
}
