//! Guided lessons: a few steps each, on a live descriptor.

mod kernels;
mod launch;
mod shaders;

use alloc::format;
use alloc::string::String;

use kdscope_model::descriptor::Descriptor;
use kdscope_model::target::Target;

pub use self::launch::{LaunchStage, launch_diagram};

/// One lesson.
#[derive(Clone, Copy, Debug)]
pub struct Lesson {
    /// Stable and safe in a URL.
    pub id: &'static str,
    /// The heading.
    pub title: &'static str,
    /// What it teaches, in a sentence.
    pub summary: &'static str,
    /// The steps. The first loads a descriptor.
    pub steps: &'static [Step],
}

#[derive(Clone, Copy, Debug)]
enum Goal {
    Look,
    /// The step's field has this raw value.
    Value(u64),
    /// The descriptor has this target.
    Target(&'static str),
}

/// One thing to look at or to change.
#[derive(Clone, Copy, Debug)]
pub struct Step {
    /// What to know and to do.
    pub text: &'static str,
    /// The id of the field to select.
    pub field: &'static str,
    /// What to notice once the step is done.
    pub effect: &'static str,
    goal: Goal,
    load: Option<fn() -> Descriptor>,
}

const fn step(field: &'static str, goal: Goal, text: &'static str, effect: &'static str) -> Step {
    Step {
        text,
        field,
        effect,
        goal,
        load: None,
    }
}

impl Step {
    const fn on(mut self, load: fn() -> Descriptor) -> Self {
        self.load = Some(load);
        self
    }

    /// The descriptor to show when the step begins; without one the step goes on with the last.
    pub fn descriptor(&self) -> Option<Descriptor> {
        self.load.map(|load| load())
    }

    /// What [`Self::perform`] does, in a few words; `None` for a step that only asks to look.
    pub fn action(&self) -> Option<String> {
        match self.goal {
            Goal::Look => None,
            Goal::Value(value) => Some(format!("Set it to {value}")),
            Goal::Target(target) => Some(format!("Switch to {target}")),
        }
    }

    /// Whether the reader has made the change. Always so for a step that only asks to look.
    pub fn is_done(&self, descriptor: &Descriptor) -> bool {
        match self.goal {
            Goal::Look => true,
            Goal::Value(value) => descriptor.get(self.field) == Some(value),
            Goal::Target(id) => id.parse().is_ok_and(|target: Target| {
                (target.processor, target.xnack)
                    == (descriptor.target.processor, descriptor.target.xnack)
            }),
        }
    }

    /// Makes the change for the reader. A descriptor that lacks the field stays as it is.
    pub fn perform(&self, descriptor: &mut Descriptor) {
        match self.goal {
            Goal::Look => {}
            Goal::Value(value) => descriptor.set(self.field, value).unwrap_or(()),
            Goal::Target(id) => descriptor.target = id.parse().unwrap_or(descriptor.target),
        }
    }
}

impl Lesson {
    /// The descriptor as step `index` finds it when every earlier step was done, for going back or skipping ahead.
    pub fn descriptor_at(&self, index: usize) -> Option<Descriptor> {
        let steps = self.steps.get(..=index)?;
        let first = steps.iter().rposition(|step| step.load.is_some())?;
        let mut descriptor = steps[first].descriptor()?;
        steps[first..index]
            .iter()
            .for_each(|step| step.perform(&mut descriptor));
        Some(descriptor)
    }
}

static LESSONS: [Lesson; 10] = [
    kernels::DISPATCH,
    kernels::GRANULES,
    kernels::XNACK,
    kernels::SIZES,
    launch::LAUNCH,
    kernels::PRELOAD,
    kernels::AGPRS,
    kernels::KERNEL_CODE,
    shaders::LDS_UNIT,
    shaders::BUFFER_CONSTANT,
];

/// Every lesson, in the order to take them.
pub fn lessons() -> &'static [Lesson] {
    &LESSONS
}
