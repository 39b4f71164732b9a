//! Which descriptors the options select, and what they add to each.

use std::collections::{BTreeSet, HashMap};

use anyhow::{Error, anyhow};
use kdscope_engine::Work;
use kdscope_model::descriptor::{Descriptor, ProcessorSource, demangle};
use kdscope_text::RuntimeLog;

use crate::args::Selection;

/// How well a name matches `--kernel`. Only the best matches of an input count.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Match {
    #[default]
    None,
    Substring,
    Exact,
}

pub struct Selector<'a> {
    pub selection: &'a Selection,
    /// A library has each name once for each target, and demangling is slow.
    matches: HashMap<String, Match>,
    best: Match,
    /// The descriptors that have passed every test but `--nth`.
    passed: usize,
    /// For the message when nothing is selected.
    kinds: BTreeSet<String>,
    any_of_kind: bool,
}

impl<'a> Selector<'a> {
    pub fn new(selection: &'a Selection) -> Self {
        Self {
            selection,
            matches: HashMap::new(),
            best: Match::None,
            passed: 0,
            kinds: BTreeSet::new(),
            any_of_kind: false,
        }
    }

    fn is_of_kind(&mut self, descriptor: &Descriptor) -> bool {
        let Selection { target, layout, .. } = self.selection;
        let is_stated = descriptor.facts.processor == ProcessorSource::Stated;
        let fits = layout.is_none_or(|layout| layout == descriptor.layout())
            && target.is_none_or(|target| !is_stated || target.selects(&descriptor.target));
        self.any_of_kind |= fits;
        if !self.any_of_kind {
            self.kinds.insert(match layout {
                Some(_) => format!("{} ({})", descriptor.target, descriptor.layout().id()),
                None => descriptor.target.to_string(),
            });
        }
        fits
    }

    fn rate(&mut self, name: &str) -> Match {
        let Some(wanted) = &self.selection.kernel else {
            return Match::Exact;
        };
        if let Some(&known) = self.matches.get(name) {
            return known;
        }
        let wanted = wanted.strip_suffix(".kd").unwrap_or(wanted);
        let readable = demangle(name);
        let rating = if name == wanted || readable == wanted {
            Match::Exact
        } else if name.contains(wanted) || readable.contains(wanted) {
            Match::Substring
        } else {
            Match::None
        };
        self.matches.insert(name.into(), rating);
        rating
    }

    /// With `--kernel`, every descriptor must be surveyed before any is selected. Returns whether it may be.
    pub fn survey(&mut self, descriptor: &Descriptor) -> bool {
        let rating = if self.is_of_kind(descriptor) {
            self.rate(&descriptor.facts.name)
        } else {
            Match::None
        };
        self.best = self.best.max(rating);
        rating > Match::None
    }

    /// Narrows a work to the selection. A survey keeps all that may turn out to be selected.
    pub fn apply(&mut self, work: &mut Work, is_survey: bool) {
        let selection = self.selection;
        if is_survey {
            return work.select(|descriptor| self.survey(descriptor));
        }
        work.select(|descriptor| {
            let is_selected = self.selects(descriptor);
            if is_selected {
                selection.complete(descriptor);
            }
            is_selected
        });
        if let Some(object) = work.object_mut() {
            let takes_all = selection.nth.is_none()
                && selection.selecting_log().is_none()
                && selection.target.is_none_or(|it| it.selects(&object.target));
            object
                .missing
                .retain(|name| takes_all && self.selects_name(name));
        }
    }

    /// Whether the survey met a descriptor that `--kernel` selects.
    pub fn has_match(&self) -> bool {
        self.best > Match::None
    }

    /// Whether a name is selected, whatever its descriptor.
    fn selects_name(&mut self, name: &str) -> bool {
        self.rate(name) >= self.best.max(Match::Substring)
    }

    pub fn selects(&mut self, descriptor: &Descriptor) -> bool {
        let passes = self.is_of_kind(descriptor)
            && self.selects_name(&descriptor.facts.name)
            && (self.selection.selecting_log()).is_none_or(|log| log.primary.is_about(descriptor));
        self.passed += usize::from(passes);
        passes
            && self
                .selection
                .nth
                .is_none_or(|nth| nth.get() == self.passed)
    }

    pub fn why_none(&self) -> Error {
        match (&self.selection.kernel, self.selection.nth) {
            (_, Some(nth)) if self.passed > 0 => anyhow!(
                "--nth {nth} is past the last of the {} selected",
                self.passed
            ),
            (Some(name), _) if self.any_of_kind => {
                anyhow!("no kernel's name contains {name:?}; `kdscope list` shows the names")
            }
            _ if self.any_of_kind
                && let Some(name) =
                    (self.selection.log.iter()).find_map(|log| log.primary.kernel.as_ref()) =>
            {
                anyhow!(
                    "the log is of {name:?}, and no kernel has that name; choose one with --kernel to use its sizes anyway"
                )
            }
            _ => {
                let option = if self.selection.layout.is_some() {
                    "--layout and --target"
                } else {
                    "--target"
                };
                anyhow!(
                    "nothing matches {option}; it holds {}",
                    Vec::from_iter(self.kinds.iter().cloned()).join(", ")
                )
            }
        }
    }
}

impl Selection {
    /// A log selects the kernel that it names, unless the user chooses another.
    pub fn selecting_log(&self) -> Option<&RuntimeLog> {
        self.log.as_ref().filter(|_| self.kernel.is_none())
    }

    /// Fills in what the input left open.
    pub fn complete(&self, descriptor: &mut Descriptor) {
        let facts = &mut descriptor.facts;
        if let Some(target) = self
            .target
            .filter(|_| facts.processor != ProcessorSource::Stated)
        {
            (descriptor.target, facts.processor) = (target, ProcessorSource::Stated);
        }
        facts.wave_size = self.wave_size.or(facts.wave_size);
        if let Some(log) = &self.log {
            log.apply(descriptor);
        }
        let facts = &mut descriptor.facts;
        facts.launch.workgroup_size = self.workgroup_size.or(facts.launch.workgroup_size);
        facts.launch.dynamic_lds = self.dynamic_lds.or(facts.launch.dynamic_lds);
    }
}
