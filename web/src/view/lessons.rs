use kdscope_core::teach::{Lesson, lessons};
use yew::prelude::*;

use super::controls::{button, paragraph, span};
use crate::app::Msg;
use crate::state::{Action, LessonAction, Progress, Scene};

fn address(lesson: &Lesson) -> String {
    format!("#lessons/{}", lesson.id)
}

pub fn list() -> Html {
    let item = |(index, lesson): (usize, &Lesson)| {
        html! {
            <li>
                <a class="card choice" href={address(lesson)}>
                    <strong>{ format!("{}. {}", index + 1, lesson.title) }</strong>
                    { span("muted", lesson.summary) }
                </a>
            </li>
        }
    };
    html! {
        <div class="page stack">
            <h1>{ "Lessons" }</h1>
            { paragraph("muted", "Each takes a few minutes on a live descriptor: you make the edit and see what follows.") }
            <ol class="choices">{ for lessons().iter().enumerate().map(item) }</ol>
        </div>
    }
}

pub fn card(progress: &Progress, scene: &Scene, send: &Callback<Msg>) -> Html {
    let (lesson, index, step) = (progress.lesson, progress.index, progress.step());
    let go = |class, label, to: usize| {
        button(
            class,
            label,
            send.reform(move |_| Msg::Do(Action::Lesson(LessonAction::GoTo(to)))),
        )
    };
    let is_done = step.is_done(&scene.descriptor);
    let onward = match lessons()
        .iter()
        .skip_while(|other| other.id != lesson.id)
        .nth(1)
    {
        _ if index + 1 < lesson.steps.len() => {
            go(if is_done { "primary" } else { "" }, "Next step", index + 1)
        }
        Some(next) => {
            html! { <a class="button primary" href={address(next)}>{ "Next lesson" }</a> }
        }
        None => html! { <a class="button primary" href="#lessons">{ "All lessons" }</a> },
    };
    html! {
        <section class="card lesson stack" aria-label="Lesson">
            <div class="row">
                <strong>{ lesson.title }</strong>
                { span("muted grow", format!("step {} of {}", index + 1, lesson.steps.len())) }
                if !is_done { { button("", "Do it for me", send.reform(|_| Msg::Do(Action::Lesson(LessonAction::Perform)))) } }
                if index > 0 { { go("", "Previous", index - 1) } }
                { onward }
                { button("", "Leave", send.reform(|_| Msg::Do(Action::Lesson(LessonAction::Leave)))) }
            </div>
            { paragraph("", step.text) }
            <p aria-live="polite" class={if is_done { "good" } else { "muted" }}>
                { if is_done { format!("✓ {}", step.effect) } else { format!("Your turn: {}.", step.action().unwrap_or_default()) } }
            </p>
        </section>
    }
}
