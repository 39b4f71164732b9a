use std::rc::Rc;

use kdscope_model::descriptor::Descriptor;
use kdscope_present::teach::{Lesson, TermMarker, launch_diagram, lessons};
use kdscope_state::{Action, LessonAction, LessonStep, StepProgress};
use yew::prelude::*;

use super::common::{Button, Choice, Destination, with_terms};

const STRAYED: &str =
    "You have changed more than this step asks for, so what it says may not hold here.";

fn href(lesson: &Lesson) -> String {
    format!("#lessons/{}", lesson.id)
}

#[component]
pub fn LessonsPage() -> Html {
    html! {
        <div class="page stack">
            <h1>{ "Lessons" }</h1>
            <p class="muted">
                { "Each takes a few minutes on a live descriptor: you make the edit and see what \
                   follows." }
            </p>
            <ol class="choices">
                for (number, lesson) in (1..).zip(lessons()) {
                    <Choice
                        title={format!("{number}. {}", lesson.title)}
                        about={lesson.summary}
                        to={Destination::Link(href(lesson))}
                    />
                }
            </ol>
        </div>
    }
}

#[derive(PartialEq, Properties)]
pub struct LessonCardProps {
    pub step: LessonStep,
    pub descriptor: Rc<Descriptor>,
}

#[component]
pub fn LessonCard(LessonCardProps { step, descriptor }: &LessonCardProps) -> Html {
    let progress = step.progress(descriptor);
    let (lesson, index) = (step.lesson(), step.index);
    let button = |text: &str, action, class: Option<&'static str>| {
        html! {
            <Button class={classes!(class)} action={Action::Lesson(action)}>{ text }</Button>
        }
    };
    let (tone, outcome): (_, String) = match (progress, step.step().action()) {
        (StepProgress::Strayed, _) => ("warning", STRAYED.into()),
        (StepProgress::ToDo, Some(action)) => ("muted", format!("Your turn: {action}.")),
        _ => ("good", format!("✓ {}", step.step().effect)),
    };
    let help = match progress {
        StepProgress::ToDo => Some(("Do it for me", LessonAction::Perform)),
        StepProgress::Strayed => Some(("Start the step again", LessonAction::GoTo(index))),
        StepProgress::Done => None,
    };
    let emphasis = help.is_none().then_some("primary");
    let mut terms = TermMarker::default();
    let place = format!("step {} of {}", index + 1, lesson.steps.len());
    html! {
        <section class="card lesson stack" aria-label="Lesson">
            <div class="row">
                <strong>{ lesson.title }</strong>
                <span class="muted grow">{ place }</span>
                if let Some((text, action)) = help {
                    { button(text, action, None) }
                }
                if index > 0 {
                    { button("Previous", LessonAction::GoTo(index - 1), None) }
                }
                if index + 1 < lesson.steps.len() {
                    { button("Next step", LessonAction::GoTo(index + 1), emphasis) }
                } else if let Some(next) = step.next_lesson() {
                    <a class="button primary" href={href(next)}>{ "Next lesson" }</a>
                } else {
                    <a class="button primary" href="#lessons">{ "All lessons" }</a>
                }
                { button("Leave", LessonAction::Leave, None) }
            </div>
            <p>{ with_terms(step.step().text, &mut terms) }</p>
            <p class={tone} aria-live="polite">{ with_terms(&outcome, &mut terms) }</p>
            if let Some(stages) = launch_diagram(descriptor) {
                <ol class="launch-diagram" aria-label="From the packet to the code">
                    for stage in stages {
                        <li>
                            <p class="stage">
                                <strong>{ stage.title }</strong>
                                <span class="muted">{ format!(" by {}", stage.author) }</span>
                                <br />{ stage.holds }
                            </p>
                            if !stage.pointer.is_empty() {
                                <p class="pointer mono">{ stage.pointer }</p>
                            }
                        </li>
                    }
                </ol>
            }
        </section>
    }
}
