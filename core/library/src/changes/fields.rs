//! The fields that differ in each pair, and those that differ in nearly all.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::cmp::Reverse;
use core::fmt;

use hashbrown::HashMap;
use kdscope_model::analysis::{Change, Content, FieldDiff, Side, diff};
use kdscope_model::descriptor::Descriptor;
use kdscope_model::numbers::several;

use super::KernelChange;
use crate::Row;

/// In fewer kernels than this, a change is as quickly read where it is.
const MANY: usize = 10;

/// A field that changed in at least nine of ten kernels of the targets that it concerns.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CommonChange {
    /// The field's id.
    pub field: String,
    /// Its raw value in the older build, if that is the same throughout.
    pub before: Option<String>,
    /// The same in the newer.
    pub after: Option<String>,
    /// In how many kernels it changed.
    pub kernels: usize,
}

impl fmt::Display for CommonChange {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let how = match (&self.before, &self.after) {
            (Some(before), Some(after)) if before == after => "changes its meaning".into(),
            (Some(before), Some(after)) => format!("{before} → {after}"),
            (Some(before), None) => format!("changes from {before}"),
            (None, Some(after)) => format!("becomes {after}"),
            (None, None) => "changes".into(),
        };
        let kernels = several(self.kernels, "kernels");
        write!(f, "{} {how} in {kernels}", self.field)
    }
}

/// Compares each distinct pair of descriptors once: a library has few, and [`diff`] is slow.
#[derive(Default)]
pub(super) struct Differences<'a> {
    kinds: HashMap<[(u32, &'a Content<'a>); 2], Kind>,
}

struct Kind {
    fields: Arc<[FieldDiff]>,
    pairs: usize,
}

impl<'a> Differences<'a> {
    pub fn between(
        &mut self,
        [before, after]: [&(Row, Descriptor); 2],
        [old, new]: [&'a Content<'a>; 2],
    ) -> Arc<[FieldDiff]> {
        let key = [(before.0.target.key(), old), (after.0.target.key(), new)];
        // What a field means and a shader's named values rest on facts, which a baseline lacks.
        let has_facts = !before.0.is_from_baseline && !after.0.is_from_baseline;
        let counts = |field: &FieldDiff| {
            let has_bits = field
                .left
                .iter()
                .chain(&field.right)
                .all(|it| !it.bits.is_empty());
            field.change.counts() && (has_facts || (has_bits && field.change != Change::Meaning))
        };
        let kind = self.kinds.entry(key).or_insert_with(|| {
            let rows = (key[0] != key[1]).then(|| diff(&before.1, &after.1));
            let fields = rows.into_iter().flatten().filter(counts);
            Kind {
                fields: fields.collect(),
                pairs: 0,
            }
        });
        kind.pairs += 1;
        kind.fields.clone()
    }

    pub fn common(&self) -> Vec<CommonChange> {
        let mut of_target = BTreeMap::<u32, usize>::new();
        let mut fields = BTreeMap::<&str, (CommonChange, BTreeMap<u32, usize>)>::new();
        for ([_, (target, _)], kind) in &self.kinds {
            *of_target.entry(*target).or_default() += kind.pairs;
            for field in kind.fields.iter() {
                let raw = |side: &Option<Side>| match side {
                    None if field.change == Change::OneSided => Some("none".into()),
                    side => side.as_ref()?.raw.clone(),
                };
                let (before, after) = (raw(&field.left), raw(&field.right));
                let (change, by_target) = fields.entry(&field.id).or_insert_with(|| {
                    let change = CommonChange {
                        field: field.id.clone(),
                        before: before.clone(),
                        after: after.clone(),
                        kernels: 0,
                    };
                    (change, BTreeMap::new())
                });
                change.before.take_if(|own| Some(&*own) != before.as_ref());
                change.after.take_if(|own| Some(&*own) != after.as_ref());
                change.kernels += kind.pairs;
                *by_target.entry(*target).or_default() += kind.pairs;
            }
        }
        let is_common = |(change, by_target): &(CommonChange, BTreeMap<u32, usize>)| {
            let concerned: usize = by_target.keys().map(|target| of_target[target]).sum();
            change.kernels >= MANY && change.kernels * 10 >= concerned * 9
        };
        let mut common = Vec::from_iter(fields.into_values().filter(is_common).map(|it| it.0));
        common.sort_by_key(|change| Reverse(change.kernels));
        common
    }
}

/// Takes the common fields out of each kernel's own.
pub(super) fn leave_out(common: &[CommonChange], changes: &mut [KernelChange]) {
    let is_own = |field: &&FieldDiff| common.iter().all(|it| it.field != field.id);
    // Holds on to each list, so that its address is not used again.
    let mut shorter = HashMap::new();
    for change in changes {
        let all = &change.fields;
        let (_, own): &(_, Arc<[_]>) = (shorter.entry(Arc::as_ptr(all)))
            .or_insert_with(|| (all.clone(), all.iter().filter(is_own).cloned().collect()));
        change.fields = own.clone();
    }
}
