//! Which descriptors the options select, and what they add to each.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use anyhow::{Error, anyhow};
use kdscope_engine::{Candidate, Rating, Search, Work};
use kdscope_model::crash::{Crash, ProgramCounter};
use kdscope_model::descriptor::{
    Descriptor, NameMatch as Match, ProcessorSource, SoughtName, demangle,
};
use kdscope_model::target::Target;
use kdscope_text::RuntimeLog;

use crate::args::Selection;

pub struct Selector<'a> {
    pub selection: &'a Selection,
    name: Option<SoughtName>,
    /// For the kernel of a log, unless the user chooses one.
    search: Option<Search>,
    /// A library has each name once for each target, and demangling is slow.
    matches: HashMap<String, Match>,
    best: Match,
    /// The best match so far, and the targets of the kernels that have it.
    targets: ((Match, Option<Rating>), Vec<Target>),
    /// The names of those kernels.
    names: BTreeSet<String>,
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
            name: selection.kernel.as_deref().map(SoughtName::new),
            search: selection.selecting_log().map(|it| Search::new(&it.packet)),
            matches: HashMap::new(),
            best: Match::None,
            targets: Default::default(),
            names: BTreeSet::new(),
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
        let Some(wanted) = &self.name else {
            return Match::Exact;
        };
        if let Some(&known) = self.matches.get(name) {
            return known;
        }
        let rating = match wanted.rate(name, || demangle(name)) {
            Match::Start | Match::Function => Match::Part,
            rating => rating,
        };
        self.matches.insert(name.into(), rating);
        rating
    }

    /// With `--kernel` or `--log`, every descriptor must be surveyed before any is selected. Returns whether it may be.
    pub fn survey(&mut self, candidate: Candidate) -> bool {
        let descriptor = candidate.descriptor;
        let rating = if self.is_of_kind(descriptor) {
            self.rate(&descriptor.facts.name)
        } else {
            Match::None
        };
        self.best = self.best.max(rating);
        let searched =
            (self.search.as_mut().filter(|_| rating > Match::None)).map(|it| it.survey(candidate));
        if rating == Match::None || searched == Some(None) {
            return false;
        }
        let (best, targets) = &mut self.targets;
        let own = (rating, searched.flatten());
        if own > *best {
            (*best, *targets) = (own, Vec::new());
            self.names.clear();
        }
        if own == *best && self.selection.log.is_some() {
            self.names.insert(descriptor.facts.name.clone());
        }
        if own == *best && !targets.contains(&descriptor.target) {
            targets.push(descriptor.target);
        }
        true
    }

    /// After the survey: what to ask if a log leaves several targets open.
    pub fn target_question(&self) -> Option<String> {
        let is_open = self.selection.log.is_some()
            && self.selection.nth.is_none()
            && self.search.as_ref().is_none_or(Search::has_match);
        let targets = Some(&self.targets.1).filter(|it| is_open && it.len() > 1)?;
        let targets = Vec::from_iter(targets.iter().map(Target::to_string)).join(", ");
        Some(format!(
            "nothing says which of these ran: {targets}; choose one with --target"
        ))
    }

    /// After the survey: why the log's crash is told of none of the selected kernels. A counter settles that by itself.
    pub fn doubt(&self) -> Option<String> {
        let Selection { log, nth, .. } = self.selection;
        let log = log.as_ref().filter(|_| !self.selection.has_counter())?;
        let (packet, logged) = (&log.packet, &log.packet.facts.name);
        match self.names.len() {
            _ if packet.facts.crash.is_none()
                || self.search.as_ref().is_some_and(|it| !it.has_match()) =>
            {
                None
            }
            1.. if !self.names.iter().any(|name| log.may_name(name)) => {
                Some("that is another kernel, so only its launch is used".into())
            }
            count @ 2.. if nth.is_none() && (logged.is_empty() || self.search.is_some()) => {
                Some(format!(
                    "the log does not say which of {count} kernels that was; choose one with --kernel"
                ))
            }
            _ => None,
        }
    }

    /// Narrows a work to the selection. A survey keeps all that may turn out to be selected.
    pub fn apply(&mut self, work: &mut Work, is_survey: bool) {
        let selection = self.selection;
        if is_survey {
            return work.select(|candidate| self.survey(candidate));
        }
        work.select(|candidate| self.selects(candidate));
        let (is_in_doubt, log) = (self.doubt().is_some(), selection.log.as_ref());
        work.complete(|descriptor| {
            selection.complete(descriptor);
            let is_of_other =
                log.is_some_and(|it| it.packet.facts.crash.is_some() && !it.is_about(descriptor));
            if is_in_doubt || is_of_other && !selection.has_counter() {
                descriptor.facts.crash = None;
            }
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
        self.rate(name) >= self.best.max(Match::Part)
    }

    pub fn selects(&mut self, candidate: Candidate) -> bool {
        let descriptor = candidate.descriptor;
        let passes = self.is_of_kind(descriptor)
            && self.selects_name(&descriptor.facts.name)
            && self.search.as_mut().is_none_or(|it| it.selects(candidate));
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
            _ if let Some(log) = self.selection.log.as_ref().filter(|_| self.any_of_kind) => {
                let cause = match &*log.packet.facts.name {
                    "" => "no kernel here has the log's sizes, address and function".into(),
                    name => format!("the log is of {name:?}, and no kernel has that name"),
                };
                anyhow!("{cause}; choose one with --kernel to use its launch anyway")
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

    /// The same with a program counter, in place of any that its log has.
    pub fn stopped_at(&self, address: u64) -> Self {
        let mut selection = self.clone();
        let log = selection
            .log
            .get_or_insert_with(|| RuntimeLog::of_crash(Crash::default()));
        Arc::make_mut(log.packet.facts.crash.get_or_insert_default()).counter = ProgramCounter {
            in_object: Some(address),
            ..ProgramCounter::default()
        };
        // A kernel and a place that the user names outrank the log's.
        if self.kernel.is_some() {
            log.packet.facts.name.clear();
        }
        selection
    }

    /// Whether the log gives a place in the code.
    pub fn has_counter(&self) -> bool {
        (self.log.as_ref()).is_some_and(|it| it.packet.awaited_counter().is_some())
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
