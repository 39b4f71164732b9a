//! Notes each bit or value that alone ruled a processor out. It may be the mistake that the user is looking for.

use alloc::collections::BTreeSet;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use kdscope_model::analysis::{self, Severity};
use kdscope_model::descriptor::Descriptor;
use kdscope_model::layout::Role;
use kdscope_model::target::{Processor, Target};

use super::anomalies::{SAMPLE, SHADER_REGISTERS, odd_fields, odd_values, unpublished_registers};
use crate::error::Error;
use crate::reading::Reading;

/// Something that speaks against a processor.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Objection {
    /// The first set bit of a field that should be zero.
    Bit(usize),
    /// A count or value, as a sentence calls it.
    Value(&'static str),
    /// The error that the text gives there.
    Refusal(String),
}

/// What came of reading for one target.
pub struct Trial {
    target: Target,
    score: usize,
    objections: BTreeSet<Objection>,
    descriptors: Vec<Descriptor>,
}

impl Trial {
    pub fn of(target: Target, score: usize, reading: &Reading) -> Self {
        let descriptors = Vec::from_iter(reading.descriptors.iter().take(SAMPLE).cloned());
        let mut objections = BTreeSet::new();
        for it in &descriptors {
            let bits =
                odd_fields(it).filter_map(|slot| slot.bits().find(|&bit| it.any_set(bit..bit + 1)));
            objections.extend(bits.map(Objection::Bit));
            objections.extend(odd_values(it).into_iter().map(Objection::Value));
        }
        objections.extend(
            (reading.unsupported > 0).then_some(Objection::Value("a named field or value")),
        );
        objections.extend(
            (unpublished_registers(&reading.descriptors) > 0)
                .then_some(Objection::Value(SHADER_REGISTERS)),
        );
        Self {
            target,
            score,
            objections,
            descriptors,
        }
    }

    pub fn refused(target: Target, error: &Error) -> Self {
        let mut error = error.clone();
        error.line = None;
        Self {
            target,
            score: usize::MAX,
            objections: [Objection::Refusal(error.to_string())].into(),
            descriptors: Vec::new(),
        }
    }

    /// The ids of the findings that are errors.
    fn errors(&self) -> BTreeSet<&'static str> {
        let findings = self.descriptors.iter().flat_map(analysis::check);
        let errors = findings.filter(|finding| finding.severity == Severity::Error);
        errors.map(|finding| finding.id).collect()
    }
}

/// Adds a note on each objection that alone ruled out a likelier target than the one that got this `score`.
pub fn note(tried: &[Trial], score: usize, reading: &mut Reading) {
    let Some(place) = tried.iter().position(|trial| trial.score == score) else {
        return;
    };
    let chosen = &tried[place];
    let mut groups: Vec<(&Objection, Vec<&Trial>)> = Vec::new();
    for trial in &tried[..place] {
        let [objection] = Vec::from_iter(trial.objections.difference(&chosen.objections))[..]
        else {
            continue;
        };
        let is_refusal = |objection: &Objection| matches!(objection, Objection::Refusal(_));
        match groups
            .iter_mut()
            .find(|group| group.0 == objection || is_refusal(group.0) && is_refusal(objection))
        {
            Some((_, trials)) => trials.push(trial),
            None => groups.push((objection, [trial].into())),
        }
    }
    for (objection, trials) in groups {
        reading.notes.add(&sentence(objection, chosen, &trials));
    }
}

fn sentence(objection: &Objection, chosen: &Trial, ruled_out: &[&Trial]) -> String {
    let name = chosen.target.processor.name;
    let others = Vec::from_iter(ruled_out.iter().map(|it| it.target.processor.name)).join(", ");
    let (subject, place) = match objection {
        Objection::Refusal(error) => {
            return format!(
                "{name} was chosen over {others} only because the text would be an error there ({error})."
            );
        }
        Objection::Bit(bit) => (
            bit_name(&chosen.descriptors, *bit),
            first_generation(&chosen.descriptors[0], *bit),
        ),
        Objection::Value(subject) => (subject.to_string(), None),
    };
    let is_later = |major: &u8| {
        ruled_out
            .iter()
            .all(|it| it.target.processor.isa_version[0] < *major)
    };
    let place = place
        .filter(is_later)
        .map_or("there".into(), |major| format!("before gfx{major}"));
    let verdict = match ruled_out
        .iter()
        .all(|it| !it.errors().is_subset(&chosen.errors()))
    {
        true => "be an error",
        false => "not fit",
    };
    format!("{name} was chosen over {others} by {subject} alone, which would {verdict} {place}.")
}

fn bit_name(descriptors: &[Descriptor], bit: usize) -> String {
    let set = descriptors.iter().filter(|it| it.any_set(bit..bit + 1));
    match set
        .flat_map(Descriptor::slots)
        .find(|slot| slot.bits().contains(&bit))
    {
        Some(slot) if slot.field.name == "enable_wavefront_size32" => {
            format!("the wave32 bit ({})", slot.field.name)
        }
        Some(slot) => slot.id(),
        None => format!("bit {bit}"),
    }
}

/// The first generation that has a use for a bit.
fn first_generation(descriptor: &Descriptor, bit: usize) -> Option<u8> {
    let mut descriptor = descriptor.clone();
    let mut uses_it = |processor: &&'static Processor| {
        descriptor.target = Target::new(processor);
        let mut slots = descriptor.slots().into_iter();
        slots.any(|slot| slot.bits().contains(&bit) && descriptor.role(&slot) != Role::Reserved)
    };
    Processor::all()
        .iter()
        .filter(&mut uses_it)
        .map(|it| it.isa_version[0])
        .min()
}
