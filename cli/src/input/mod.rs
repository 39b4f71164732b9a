//! The inputs as a build, and the descriptors that the options select in it.

mod file;
pub(crate) mod folder;
mod hit;
mod listings;
mod paste;
mod select;
mod source;
mod walk;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
pub use file::{Input, view_of};
pub use hit::{Hit, Subject};
use kdscope_binary::NoticeKind;
use kdscope_engine::{Build, Candidate, Depth, Gap, Keep, Plan, read_launch};
use kdscope_library as library;
use kdscope_model::descriptor::Descriptor;
use kdscope_model::listing::{Listing, Outline};
use kdscope_patch::KernelRef;
pub use listings::Listings;
pub use paste::read_log;
use select::Selector;
pub use source::InputBytes;

use crate::args::Selection;
use crate::say;

pub struct Inputs<'a> {
    pub build: Build,
    /// For each file of the build.
    inputs: Vec<Input>,
    selection: &'a Selection,
    plan: Plan,
    /// One input that is no folder.
    is_single: bool,
    /// Whether the command itself reports the kernels that only the metadata has.
    pub reports_missing: bool,
    /// Whether the command is about the instruction at a program counter.
    pub shows_stop: bool,
    /// Whether it gives the account of a crash.
    pub tells_crash: bool,
}

/// A plan that keeps nothing, with what the options say about reading.
pub fn plan(depth: Depth, selection: &Selection) -> Plan {
    let mut plan = Plan::default();
    // An exact match in a later file outranks a partial one in an earlier, so all names are rated first.
    plan.lists_first = selection.kernel.is_some();
    // So are the kernels that a log may be about, whose addresses come with the metadata.
    plan.defers_code = selection.selecting_log().is_some();
    plan.depth = match (plan.lists_first, plan.defers_code) {
        (_, true) => depth.max(Depth::Occupancy),
        (true, _) => depth.max(Depth::Metadata),
        _ => depth,
    };
    plan.lists_code = selection.has_counter();
    (plan.keep, plan.reads_arguments) = (Keep::Nothing, true);
    // Only `diff` takes a baseline as recorded, and it selects within it first.
    plan.takes_baselines = false;
    (plan.skips_code, plan.raw_layout) = (selection.no_code, selection.layout);
    plan
}

impl<'a> Inputs<'a> {
    fn new(selection: &'a Selection, plan: Plan) -> Self {
        Self {
            build: Build::new(plan),
            inputs: Vec::new(),
            selection,
            plan,
            is_single: false,
            reports_missing: false,
            shows_stop: false,
            tells_crash: false,
        }
    }

    /// One file, pipe or link.
    pub fn one(path: &Path, selection: &'a Selection, plan: Plan) -> Result<Self> {
        Self::of(Input::named(path), selection, plan)
    }

    /// The same, for an input that need not have a path.
    pub fn of(mut input: Input, selection: &'a Selection, plan: Plan) -> Result<Self> {
        let mut inputs = Self::new(selection, plan);
        input.open().map(drop).with_context(|| input.name.clone())?;
        inputs.build.add_file(&input.name);
        (inputs.inputs, inputs.is_single) = (vec![input], true);
        Ok(inputs)
    }

    /// Any number of those, and folders. Each file spoils only itself.
    pub fn open(paths: &[PathBuf], selection: &'a Selection, plan: Plan) -> Result<Self> {
        if let [path] = paths
            && !is_folder(path)
        {
            return Self::one(path, selection, plan);
        }
        let mut inputs = Self::new(selection, plan);
        for path in paths {
            let mut input = Input::named(path);
            let opened = match is_folder(path) {
                true => match folder::list(path) {
                    Ok(listing) => {
                        inputs.add_folder(listing);
                        continue;
                    }
                    Err(error) => Err(error),
                },
                false if path.is_file() => Ok(()),
                false => input.open().map(drop),
            };
            let file = inputs.build.add_file(&input.name);
            inputs.inputs.push(input);
            opened.unwrap_or_else(|error| inputs.refuse(file, format!("{error:#}")));
        }
        for source in inputs.build.launch_files() {
            // A file that cannot be opened is reported in its own turn.
            if let Ok(Some(packet)) =
                inputs.inputs[source.file].with_source(|it| Ok(read_launch(it)))
            {
                inputs.build.take_launch(source, packet);
            }
        }
        Ok(inputs)
    }

    fn add_folder(&mut self, listing: folder::Listing) {
        let unreadable = listing
            .unreadable
            .into_iter()
            .map(|(path, cause)| (path, Some(cause)));
        for (path, cause) in unreadable.chain(listing.files.into_iter().map(|path| (path, None))) {
            let input = Input::at(path);
            let file = self.build.add_file_of_folder(&input.name);
            self.inputs.push(input);
            cause.into_iter().for_each(|cause| self.refuse(file, cause));
        }
    }

    fn refuse(&mut self, file: usize, cause: String) {
        say(format_args!("{}: {cause}", self.inputs[file].name));
        self.build.fail(file, cause);
    }

    /// The first input, which is the only one of [`Inputs::one`].
    pub fn input(&self) -> &Input {
        &self.inputs[0]
    }

    /// Whether an input that was named could not be opened.
    pub fn has_refused(&self) -> bool {
        let named = self.build.files().filter(|file| !file.is_in_folder());
        named
            .flat_map(|file| file.notices())
            .any(|it| it.kind == NoticeKind::Refused)
    }

    /// Walks, and keeps the selected descriptors, each with its place in a binary. The first may get the listing of its code.
    pub fn collect(&mut self, lists_first: bool) -> Result<Vec<Selected>> {
        let mut selected = Vec::new();
        self.walk(
            |_| (),
            |hit, ()| {
                if let Subject::Descriptor(index, descriptor) = hit.subject {
                    let location = hit.object().map(|object| object.location.clone());
                    let kernel =
                        location.map(|it| KernelRef::new(it, index, descriptor.bytes().into()));
                    let mut descriptor = descriptor.clone();
                    let is_listed = lists_first && selected.is_empty() && descriptor.code().is_ok();
                    let listing = hit
                        .object()
                        .filter(|_| is_listed)
                        .and_then(|it| it.listing(index));
                    if let Some(listing) = &listing {
                        descriptor.set_outline(Some(Outline::of(listing).into()));
                    }
                    selected.push(Selected {
                        descriptor,
                        kernel,
                        listing,
                    });
                }
                Ok(true)
            },
        )?;
        self.ensure_descriptors().map(|()| selected)
    }

    pub fn ensure_descriptors(&self) -> Result<()> {
        ensure!(
            self.build.kernel_count() > 0,
            "{}: the metadata lists kernels, but their descriptors are missing",
            self.input().name
        );
        Ok(())
    }

    /// Reads it all for a comparison, which takes a baseline as recorded.
    pub fn into_side(mut self) -> Result<Self> {
        if self.is_single {
            let input = self.input();
            let recorded = input.with_source(|source| read_baseline(source, self.selection));
            if let Some(build) = recorded.with_context(|| input.name.clone())? {
                return Ok(Self { build, ..self });
            }
        }
        self.walk(|_| (), |_, ()| Ok(true))?;
        self.ensure_descriptors().map(|()| self)
    }

    /// Refuses a selection of several, and says how to narrow it.
    pub fn ensure_one(&self, selected: &[Selected], other_way: &str) -> Result<()> {
        const SHOWN: usize = 8;
        if selected.len() == 1 {
            return Ok(());
        }
        for (
            nth,
            Selected {
                descriptor, kernel, ..
            },
        ) in (1..).zip(selected).take(SHOWN)
        {
            let place = kernel.as_ref().map_or("", |kernel| &kernel.location.place);
            say(format!(
                "  {nth}: {} {} {place}",
                descriptor.target, descriptor.facts.name
            )
            .trim_end());
        }
        bail!(
            "{}: {} descriptors are selected; choose one with --kernel, --target or --nth{other_way}",
            self.input().name,
            selected.len()
        )
    }
}

pub struct Selected {
    pub descriptor: Descriptor,
    pub kernel: Option<KernelRef>,
    pub listing: Option<Listing>,
}

/// One side of a comparison: a file, a folder or a baseline.
pub fn read_build<'a>(
    path: &PathBuf,
    selection: &'a Selection,
    depth: Depth,
    keep: Keep,
) -> Result<Inputs<'a>> {
    let mut plan = plan(depth, selection);
    (plan.keep, plan.reads_arguments) = (keep, keep == Keep::Everything);
    plan.lists_code |= keep == Keep::Everything;
    Inputs::open(std::slice::from_ref(path), selection, plan)?.into_side()
}

fn read_baseline(source: &InputBytes, selection: &Selection) -> Result<Option<Build>> {
    let baseline = source.text()?.map(|text| library::read_baseline(&text));
    let Some(mut baseline) = baseline.transpose()?.flatten() else {
        return Ok(None);
    };
    let mut selector = Selector::new(selection);
    for (_, descriptor) in &baseline.kernels {
        selector.survey(Candidate::new(descriptor, None));
    }
    baseline
        .kernels
        .retain(|(_, descriptor)| selector.selects(Candidate::new(descriptor, None)));
    match baseline.kernels.is_empty() {
        true => Err(selector.why_none()),
        false => Ok(Some(Build::recorded(baseline))),
    }
}

/// Why a result is not final, with the option that helps.
pub fn incomplete(gap: Gap) -> anyhow::Error {
    match gap {
        Gap::Code => anyhow!("{gap}; --no-code checks without it"),
        Gap::CodeElsewhere => anyhow!("{gap}; name only the linked files and kpack archives"),
        Gap::UnknownProcessor(_) => anyhow!("{gap}; name a known one with --target"),
        _ => gap.into(),
    }
}

fn is_folder(path: &Path) -> bool {
    path != "-" && path.is_dir()
}
