use kdscope_core::teach::{Lesson, lessons};

use super::element::{El, el};
use super::parts::{anchor, button, choice, div, paragraph, span};
use crate::state::{Action, LessonAction, Progress, Scene};

fn address(lesson: &Lesson) -> String {
    format!("#lessons/{}", lesson.id)
}

pub fn list() -> El {
    let item = |(index, lesson): (usize, &Lesson)| {
        choice(
            el("a", "").set("href", &address(lesson)),
            &format!("{}. {}", index + 1, lesson.title),
            lesson.summary,
        )
    };
    div("page stack")
        .child(el("h1", "").text("Lessons"))
        .child(paragraph("muted", "Each takes a few minutes on a live descriptor: you make the edit and see what follows."))
        .child(el("ol", "choices").each(lessons().iter().enumerate().map(item)))
}

pub fn card(progress: &Progress, scene: &Scene) -> El {
    let (lesson, index, step) = (progress.lesson, progress.index, progress.step());
    let act = |class, label, action| button(class, label, Action::Lesson(action));
    let is_done = step.is_done(&scene.descriptor);
    let onward = match lessons()
        .iter()
        .skip_while(|other| other.id != lesson.id)
        .nth(1)
    {
        _ if index + 1 < lesson.steps.len() => act(
            if is_done { "primary" } else { "" },
            "Next step",
            LessonAction::GoTo(index + 1),
        ),
        Some(next) => anchor("button primary", &address(next), "Next lesson"),
        None => anchor("button primary", "#lessons", "All lessons"),
    };
    let heading = div("row")
        .child(el("strong", "").text(lesson.title))
        .child(span(
            "muted grow",
            &format!("step {} of {}", index + 1, lesson.steps.len()),
        ))
        .maybe((!is_done).then(|| act("", "Do it for me", LessonAction::Perform)))
        .maybe(
            index
                .checked_sub(1)
                .map(|previous| act("", "Previous", LessonAction::GoTo(previous))),
        )
        .child(onward)
        .child(act("", "Leave", LessonAction::Leave));
    let outcome = match step.action().filter(|_| !is_done) {
        Some(action) => paragraph("muted", &format!("Your turn: {action}.")),
        None => paragraph("good", &format!("✓ {}", step.effect)),
    };
    el("section", "card lesson stack")
        .label("Lesson")
        .child(heading)
        .child(paragraph("", step.text))
        .child(outcome.attr("aria-live", "polite"))
}
