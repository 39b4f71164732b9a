//! The open files, and which of their kernels the list shows in what order.

use kdscope_core::descriptor::Descriptor;
use kdscope_core::target::Target;
use memchr::memmem::Finder;

use super::Numbers;
use super::listing::{Listing, Row};

/// A row of a listing. Rows are never reordered and ids never reused, so history entries can keep this.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct KernelId {
    pub listing: u32,
    pub row: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Column {
    #[default]
    Place,
    Name,
    Vgprs,
    Sgprs,
    Lds,
    Scratch,
    Occupancy,
}

impl Column {
    pub fn of(self, numbers: &Numbers) -> Option<u32> {
        match self {
            Self::Place | Self::Name => None,
            Self::Vgprs => numbers.usage.vgprs,
            Self::Sgprs => numbers.usage.sgprs,
            Self::Lds => numbers.usage.lds_bytes,
            Self::Scratch => numbers.usage.scratch_bytes,
            Self::Occupancy => numbers.occupancy,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Query {
    /// Words that must all be in the name, demangled or not.
    pub text: String,
    pub target: Option<Target>,
    /// Rows with any of these findings, as in [`Numbers::findings`]; zero for all rows.
    pub findings: u64,
    pub sort: Column,
    /// The first click on a column puts the worst case on top; this is the second.
    pub reversed: bool,
}

impl Query {
    pub fn ascends(&self) -> bool {
        matches!(self.sort, Column::Name | Column::Occupancy) != self.reversed
    }
}

#[derive(Default)]
pub struct Library {
    pub listings: Vec<Listing>,
    pub query: Query,
    /// Rises whenever the rows shown, or anything in them, may have changed.
    pub revision: u32,
    /// Every row in the query's order, as listing position and row. Kept so that filtering never sorts.
    sorted: Vec<(u32, u32)>,
    pub shown: Vec<KernelId>,
    /// Each target with its number of kernels, in the order found.
    pub targets: Vec<(Target, usize)>,
    /// For each bit of a findings mask, the number of kernels that have it.
    pub finding_counts: Vec<usize>,
}

impl Library {
    pub fn listing(&self, id: u32) -> Option<&Listing> {
        self.listings.iter().find(|listing| listing.id == id)
    }

    pub fn listing_mut(&mut self, id: u32) -> Option<&mut Listing> {
        self.listings.iter_mut().find(|listing| listing.id == id)
    }

    pub fn row(&self, id: KernelId) -> Option<(&Listing, &Row)> {
        let listing = self.listing(id.listing)?;
        Some((listing, listing.rows.get(id.row as usize)?))
    }

    /// A kernel as its file has it, without the metadata.
    pub fn descriptor(&self, id: KernelId) -> Option<Descriptor> {
        self.listing(id.listing)?.descriptor(id.row)
    }

    /// The first kernel with this name, among those shown if there is one.
    pub fn named(&self, name: &str) -> Option<KernelId> {
        let all = self.sorted.iter().map(|&(index, row)| KernelId {
            listing: self.listings[index as usize].id,
            row,
        });
        let is_named = |id: &KernelId| {
            self.row(*id)
                .is_some_and(|(listing, row)| listing.names[row.name as usize].symbol == name)
        };
        self.shown.iter().copied().chain(all).find(is_named)
    }

    pub fn has_name(&self, symbol: &str) -> bool {
        let mut names = self.listings.iter().flat_map(|listing| &listing.names);
        names.any(|name| name.symbol == symbol)
    }

    pub fn count(&self) -> usize {
        self.sorted.len()
    }

    pub fn has_unsaved_edits(&self) -> bool {
        self.listings.iter().any(Listing::has_unsaved_edits)
    }

    pub fn position(&self, id: KernelId) -> Option<usize> {
        self.shown.iter().position(|&shown| shown == id)
    }

    /// This kernel for each target that its file has it for, itself included.
    pub fn copies(&self, id: KernelId) -> Vec<KernelId> {
        let Some((listing, own)) = self.row(id) else {
            return Vec::new();
        };
        // A name can recur in several bundles: take each target's nearest copy.
        let mut copies: Vec<(u32, Option<Target>)> = Vec::new();
        for (number, row) in (0u32..)
            .zip(&listing.rows)
            .filter(|(_, row)| row.name == own.name)
        {
            match copies.iter_mut().find(|copy| copy.1 == row.target) {
                Some((copy, _)) if number.abs_diff(id.row) < copy.abs_diff(id.row) => {
                    *copy = number
                }
                Some(_) => {}
                None => copies.push((number, row.target)),
            }
        }
        copies
            .into_iter()
            .map(|(row, _)| KernelId { row, ..id })
            .collect()
    }

    pub fn ask(&mut self, query: Query) {
        let reorder = (query.sort, query.reversed) != (self.query.sort, self.query.reversed);
        self.query = query;
        if reorder {
            self.sort();
        }
        self.filter();
    }

    /// Brings everything that is derived from the rows up to date.
    pub fn refresh(&mut self) {
        self.targets.clear();
        self.finding_counts = vec![0; u64::BITS as usize];
        for run in self
            .listings
            .iter()
            .flat_map(|listing| listing.rows.chunk_by(|a, b| a.object == b.object))
        {
            match self
                .targets
                .iter_mut()
                .find(|(target, _)| Some(*target) == run[0].target)
            {
                Some((_, count)) => *count += run.len(),
                None => self
                    .targets
                    .extend(run[0].target.map(|target| (target, run.len()))),
            }
            for mut findings in run.iter().map(|row| row.numbers.findings) {
                while findings != 0 {
                    self.finding_counts[findings.trailing_zeros() as usize] += 1;
                    findings &= findings - 1;
                }
            }
        }
        self.sort();
        self.filter();
    }

    /// For each listing, each name's place in the alphabetical order of them all.
    fn name_ranks(&self) -> Vec<Vec<u32>> {
        let mut order = Vec::new();
        for (index, listing) in self.listings.iter().enumerate() {
            order.extend(listing.names.iter().enumerate().map(|(number, name)| {
                (name.searchable.trim_start_matches("void "), index, number)
            }));
        }
        order.sort_unstable();
        let mut ranks: Vec<Vec<u32>> = self
            .listings
            .iter()
            .map(|listing| vec![0; listing.names.len()])
            .collect();
        (0..)
            .zip(order)
            .for_each(|(rank, (_, index, number))| ranks[index][number] = rank);
        ranks
    }

    fn sort(&mut self) {
        let (sort, ascends) = (self.query.sort, self.query.ascends());
        let name_ranks = if sort == Column::Name {
            self.name_ranks()
        } else {
            Vec::new()
        };
        let mut keyed: Vec<(u64, u32, u32)> = Vec::new();
        for (index, listing) in (0..).zip(&self.listings) {
            let ranks = name_ranks
                .get(index as usize)
                .map_or(&[][..], Vec::as_slice);
            let key = |row: &Row| {
                let value = ranks
                    .get(row.name as usize)
                    .copied()
                    .or(sort.of(&row.numbers));

                value.map_or(u64::MAX, |value| {
                    if ascends { value } else { !value }.into()
                })
            };
            keyed.extend(
                (0..)
                    .zip(&listing.rows)
                    .map(|(number, row)| (key(row), index, number)),
            );
        }
        if sort != Column::Place {
            keyed.sort_unstable();
        }
        self.sorted = keyed
            .into_iter()
            .map(|(_, listing, row)| (listing, row))
            .collect();
    }

    fn filter(&mut self) {
        self.revision += 1;
        let Query {
            target, findings, ..
        } = self.query;
        let text = self.query.text.to_ascii_lowercase();
        let words: Vec<Finder> = text.split_whitespace().map(Finder::new).collect();

        // Each distinct name is searched once, however many targets it was built for.
        let matches = |listing: &Listing| -> Vec<bool> {
            listing
                .names
                .iter()
                .map(|name| {
                    words
                        .iter()
                        .all(|word| word.find(name.searchable.as_bytes()).is_some())
                })
                .collect()
        };
        let matching: Vec<Vec<bool>> = self.listings.iter().map(matches).collect();
        let keep = |&(index, number): &(u32, u32)| {
            let listing = &self.listings[index as usize];
            let row = &listing.rows[number as usize];
            (matching[index as usize][row.name as usize]
                && target.is_none_or(|target| Some(target) == row.target)
                && (findings == 0 || row.numbers.findings & findings != 0))
                .then_some(KernelId {
                    listing: listing.id,
                    row: number,
                })
        };
        self.shown = self.sorted.iter().filter_map(keep).collect();
    }
}
