//! Which kernels the list shows, and in what order.

use std::collections::BTreeMap;

use kdscope_core::analysis::rules;
use kdscope_core::library::Findings;
use kdscope_core::target::Target;
use memchr::memmem::Finder;

use super::file::{File, FileId, KernelId};
use super::files::Library;
use super::query::{FindingFilter, Query, Sort};
use crate::shared::Shared;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct KernelList {
    pub query: Query,
    pub matching: Shared<Vec<KernelId>>,
    pub counts: Shared<Counts>,
    /// Every kernel in the query's order. Kept so that filtering never sorts.
    sorted: Shared<Vec<KernelId>>,
}

/// How many kernels there are of each kind, whatever the query.
#[derive(Debug, Default)]
pub struct Counts {
    pub kernels: usize,
    /// In the order found.
    pub targets: Vec<(Target, usize)>,
    /// The rules that fire anywhere.
    pub rules: Vec<(&'static str, usize)>,
}

impl KernelList {
    pub fn position(&self, id: KernelId) -> Option<usize> {
        self.matching.iter().position(|&other| other == id)
    }

    /// Every kernel, those that match first.
    pub(crate) fn kernels(&self) -> impl Iterator<Item = KernelId> {
        self.matching.iter().chain(self.sorted.iter()).copied()
    }

    /// Follows a change in the files.
    pub(crate) fn refresh(&mut self, library: &Library) {
        self.counts = Shared::new(count(library));
        self.sorted = Shared::new(sort(library, &self.query));
        self.matching = Shared::new(filter(library, &self.query, &self.sorted));
    }

    pub(crate) fn set_query(&mut self, library: &Library, query: Query) {
        if (query.sort, query.is_reversed) != (self.query.sort, self.query.is_reversed) {
            self.sorted = Shared::new(sort(library, &query));
        }
        self.matching = Shared::new(filter(library, &query, &self.sorted));
        self.query = query;
    }
}

fn tally<T: PartialEq>(counts: &mut Vec<(T, usize)>, kind: T, more: usize) {
    match counts.iter_mut().find(|(other, _)| *other == kind) {
        Some((_, count)) => *count += more,
        None => counts.push((kind, more)),
    }
}

fn count(library: &Library) -> Counts {
    let mut counts = Counts::default();
    // Few kernels differ in their findings, so each rule is looked up once for a kind.
    let mut kinds: Vec<(Findings, usize)> = Vec::new();
    for file in library.files() {
        for group in file.groups.iter().filter(|group| !group.rows.is_empty()) {
            counts.kernels += group.rows.len();
            if let Some(target) = group.target {
                tally(&mut counts.targets, target, group.rows.len());
            }
        }
        for (id, _, row) in file.rows() {
            if let Some(findings) = library.summary_of(id, row).findings {
                tally(&mut kinds, findings, 1);
            }
        }
    }
    for rule in rules() {
        for (_, count) in kinds.iter().filter(|(findings, _)| findings.has(rule.id)) {
            tally(&mut counts.rules, rule.id, *count);
        }
    }
    counts
}

/// For each file, each name's place in the alphabetical order of them all.
fn name_ranks(library: &Library) -> BTreeMap<FileId, Vec<u32>> {
    let mut ranks = BTreeMap::new();
    let mut names = Vec::new();
    for file in library.files() {
        ranks.insert(file.id, vec![0; file.names.len()]);
        for (place, name) in file.names.iter().enumerate() {
            names.push((
                name.searchable().trim_start_matches("void "),
                file.id,
                place,
            ));
        }
    }
    names.sort_unstable();
    for (rank, (_, file, place)) in (0..).zip(names) {
        ranks.entry(file).or_default()[place] = rank;
    }
    ranks
}

fn sort(library: &Library, query: &Query) -> Vec<KernelId> {
    let rows = library.files().flat_map(|file| file.rows());
    let mut keyed: Vec<(Option<u32>, KernelId)> = match query.sort {
        Sort::Place => return rows.map(|(id, ..)| id).collect(),
        Sort::Name => {
            let ranks = name_ranks(library);
            rows.map(|(id, _, row)| (Some(ranks[&id.file][row.name as usize]), id))
                .collect()
        }
        Sort::Column(column) => {
            let figure = column.figure();
            rows.map(|(id, _, row)| (figure.number(library.summary_of(id, row)), id))
                .collect()
        }
    };
    let ascends = query.ascends();
    // Unknown figures go last either way.
    keyed.sort_by_key(|(key, _)| (key.is_none(), key.map(|it| if ascends { it } else { !it })));
    keyed.into_iter().map(|(_, id)| id).collect()
}

fn filter(library: &Library, query: &Query, sorted: &[KernelId]) -> Vec<KernelId> {
    let text = query.text.to_ascii_lowercase();
    let words: Vec<Finder> = text.split_whitespace().map(Finder::new).collect();
    if words.is_empty() && query.target.is_none() && query.findings == FindingFilter::All {
        return sorted.to_vec();
    }
    // Each distinct name is searched once, however many targets it was built for.
    let search = |file: &File| -> Vec<bool> {
        let names = file.names.iter().map(|name| name.searchable().as_bytes());
        names
            .map(|name| words.iter().all(|word| word.find(name).is_some()))
            .collect()
    };
    let files = library.files().map(|file| (file.id, (file, search(file))));
    let files: BTreeMap<_, _> = files.collect();
    let matches = |&id: &KernelId| {
        let (file, has_words) = &files[&id.file];
        file.row(id).is_some_and(|row| {
            has_words[row.name as usize]
                && (query.target.is_none() || query.target == file.target(id))
                && query.findings.admits(library.summary_of(id, row).findings)
        })
    };
    sorted.iter().copied().filter(matches).collect()
}
