//! A packet as HIP prints it, or as a debugger prints `hsa.h`'s structure.

use alloc::borrow::Cow;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use kdscope_assembler::scan::{self, has, skip, span};
use kdscope_model::descriptor::{Descriptor, Packet, ProcessorSource};
use kdscope_model::layout::Layout;
use kdscope_model::target::Target;

use super::leading_number;

pub const SIGNS: [&str; 7] = [
    "workgroup=[",
    "grid=[",
    "_seg_size=",
    "header =",
    "grid_size_x",
    "workgroup_size_x",
    "cluster_count_x",
];

/// Not a field: the whole word.
pub const HEADER: &str = "header";
/// The type of a standard packet.
const KERNEL_DISPATCH: u64 = 2;

/// One launch, as far as its lines have been read.
#[derive(Clone, Default)]
pub struct LoggedLaunch {
    pub name: String,
    /// By the id of the field. A later value replaces an earlier one.
    values: Vec<(&'static str, u64)>,
    /// The ids that a printed packet has given, and not a call's arguments.
    printed: Vec<&'static str>,
    pub dynamic_lds: Option<u32>,
}

/// Some fields of a printed packet.
pub struct Member {
    values: Vec<(&'static str, u64)>,
    /// Whether its name alone shows that it is of a dispatch.
    is_telling: bool,
}

impl LoggedLaunch {
    pub fn named(name: &str) -> Self {
        Self {
            name: name.into(),
            ..Self::default()
        }
    }

    pub fn set(
        &mut self,
        ids: impl IntoIterator<Item = &'static str>,
        values: impl IntoIterator<Item = u64>,
    ) {
        self.values.extend(ids.into_iter().zip(values));
    }

    fn get(&self, id: &str) -> Option<u64> {
        self.values.iter().rfind(|it| it.0 == id).map(|it| it.1)
    }

    pub fn has_sizes(&self) -> bool {
        !self.values.is_empty()
    }

    pub fn is_printed(&self) -> bool {
        !self.printed.is_empty()
    }

    /// Whether a member belongs to the next packet.
    pub fn is_ended_by(&self, member: &Member) -> bool {
        member.is_telling && self.printed.contains(&member.values[0].0)
    }

    pub fn add(&mut self, member: Member) {
        if member.is_telling || self.is_printed() && !self.printed.contains(&member.values[0].0) {
            self.printed.extend(member.values.iter().map(|it| it.0));
            self.values.extend(member.values);
        }
    }

    /// A value that does not fit its field stays unknown.
    pub fn into_packet(self) -> Descriptor {
        let mut packet = Descriptor::unknown(Layout::DispatchPacket, Target::default());
        let header = self.get(HEADER);
        header.inspect(|&it| _ = packet.write(0..16, it));
        let has_clusters = self
            .get(Packet::CLUSTERS[0])
            .or(self.get(Packet::CLUSTER[0]))
            .is_some();
        if has_clusters || header.is_some_and(|it| it & 0xff == 0) {
            // The type and the format decide which fields there are.
            _ = packet.write(0..8, header.unwrap_or(0) & 0xff);
            _ = packet.write(16..24, self.get("amd_format").unwrap_or(3));
        } else if header.is_none() && self.get(Packet::DIMENSIONS).is_some() {
            // Behind an unknown type, the setup would pass for a vendor's format.
            _ = packet.write(0..8, KERNEL_DISPATCH);
        }
        for &(id, value) in &self.values {
            match packet.slot(id) {
                Some(slot) if id == Packet::DIMENSIONS => {
                    let word = slot.word.bytes();
                    _ = packet.write(word.start * 8..word.end * 8, value);
                }
                Some(slot) => _ = packet.write(slot.bits(), value),
                None => {}
            }
        }
        packet.facts.processor = ProcessorSource::Assumed;
        packet.facts.name = self.name.strip_suffix(".kd").unwrap_or(&self.name).into();
        packet.facts.launch.dynamic_lds = self
            .dynamic_lds
            .filter(|_| packet.get(Packet::LDS).is_none());
        packet
    }
}

/// The numbers of `[4096, 1, 1]`, once its bracket is closed.
pub fn list(text: &str) -> Option<Vec<u64>> {
    let (inside, _) = text
        .strip_prefix(['[', '(', '{'])?
        .split_once([']', ')', '}'])?;
    scan::pieces(inside, ",")
        .into_iter()
        .map(scan::number)
        .collect()
}

/// A value, with its end from the next line if a terminal broke it there.
fn whole<'a>(value: &'a str, next: &str) -> Cow<'a, str> {
    let is_open = value.starts_with('[') && !has(value, "]");
    let goes_on = span(next, |c| c.is_ascii_hexdigit() || c == 'x')
        .1
        .starts_with(',');
    match value.is_empty() || is_open || goes_on && value.chars().all(scan::in_word) {
        true => format!("{value}{next}").into(),
        false => value.into(),
    }
}

/// The members in a line. `next` is `None` at the end of the text. `is_structure` says that the text has `hsa.h`'s names.
pub fn members<'a>(
    text: &'a str,
    next: Option<&'a str>,
    is_structure: bool,
) -> impl Iterator<Item = Member> + 'a {
    let separators = text.match_indices(move |c| c == '=' || c == ':' && is_structure);
    separators.filter_map(move |(at, _)| {
        let lead = text[..at].trim_end_matches([' ', '"', '\'']);
        let (lead, key) = lead.split_at(lead.trim_end_matches(scan::in_word).len());
        let rest = skip(&text[at + 1..], "");
        // A signal is a structure of one member.
        let rest = rest.strip_prefix("{handle =").unwrap_or(rest);
        let value = || whole(rest, next.unwrap_or(""));
        let three = |ids: [&'static str; 3]| {
            let sides = list(&value()).filter(|it| it.len() == 3)?;
            Some(ids.into_iter().zip(sides).collect())
        };
        let one = |id| Some(Vec::from([(id, leading_number(&value())?)]));
        let may_be_cut = next.is_none() && rest.chars().all(scan::in_word);
        // An address that ends the text may have been cut short, unless it has all twelve digits.
        let address = |id| one(id).filter(|it| !may_be_cut || it[0].1 >> 44 > 0);
        let is_hip = !is_structure;
        let (values, is_telling) = match key {
            "grid" => (three(Packet::GRID)?, true),
            "workgroup" => (three(Packet::WORKGROUP)?, true),
            "cluster_count" => (three(Packet::CLUSTERS)?, true),
            "cluster_size" => (three(Packet::CLUSTER)?, true),
            // HIP always goes on behind this one, so at the end of a text it may be the start of a number.
            "private_seg_size" => (
                one(Packet::SCRATCH).filter(|it| !may_be_cut || it[0].1 == 0)?,
                true,
            ),
            "group_seg_size" => (one(Packet::LDS)?, true),
            "header" if is_structure || lead.ends_with("dispatch ") => (one(HEADER)?, true),
            // Two of HIP's printers give 0 for every launch.
            "setup" => (
                one(Packet::DIMENSIONS).filter(|it| !is_hip || it[0].1 > 0)?,
                false,
            ),
            "kernel_obj" | "kernel_object" => (address(Packet::KERNEL)?, is_structure),
            "kernarg_address" => (address(Packet::ARGUMENTS)?, false),
            "group_mem_carveout" => (one("perf_hint.group_mem_carveout")?, false),
            "correlation_id" => (one("reserved2")?, false),
            _ => {
                let words = Layout::DispatchPacket
                    .table()
                    .iter()
                    .filter(|it| it.name.is_empty());
                let id = words
                    .flat_map(|it| it.fields)
                    .find(|it| it.name == key)?
                    .name;
                (one(id)?, is_structure && id.contains("_size"))
            }
        };
        Some(Member { values, is_telling })
    })
}
