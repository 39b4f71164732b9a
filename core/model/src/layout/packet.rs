//! The 64-byte dispatch packet of an HSA queue, standard and extended.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::Format::*;
use super::field::{Field, Reading, Word, bits, flag, packed, padding, plain, scalar};
use super::row::{LayoutRow, Subject, bytes_with};
use super::{RawBytes, Signs, Syntax, Tile, Tiles, tile};
use crate::analysis::checks::PACKET_RULES;
use crate::analysis::packet_faults;
use crate::descriptor::{Descriptor, Packet};
use crate::numbers::{bytes, in_thousands, several, sides};
use crate::target::Family;

pub(super) static ROW: LayoutRow = LayoutRow {
    id: "dispatch-packet",
    title: "dispatch packet",
    other_names: &[
        "AQL packet",
        "hsa_kernel_dispatch_packet_t",
        "hsa_amd_ext_kernel_dispatch_packet_t",
    ],
    about: "The 64 bytes that a program puts in a queue to launch a kernel once. \
        They give the grid, the work-group, LDS and scratch, and the addresses of the descriptor and of the arguments. \
        The extended form counts the grid in clusters of work-groups. Of other packets, only the header and the signal are decoded.",
    subject: Subject::Launch,
    link_number: 4,
    size: Some(64),
    code_object_versions: 0..0,
    moving_bytes: 0..0,
    common_id: super::Slot::id,
    words: WORDS,
    variant,
    is_for_hsa: |_| true,
    compiler_writes: |_| true,
    tiles: Tiles::Own(tiles),
    rules: PACKET_RULES,
    word_problems: |_, _| Vec::new(),
    signs: Signs {
        is_aligned: true,
        opening: &[],
        claims,
        resembles,
        is_certain: |bytes| bytes.unknown_mask().is_none() && resembles(bytes),
        oddity: |_| None,
    },
    formats: &[Hex, ObjdumpRows, FileCheck, CArray, Assembly],
    syntax: Syntax::Data,
    data_header: &[],
    best_known_on: &[Family::Gfx94],
    example: |_, word| example(word),
};

pub const STANDARD: &str = "standard";
pub const EXTENDED: &str = "extended";
const OTHER: &str = "other";
const DISPATCHES: &[&str] = &[STANDARD, EXTENDED];

const VENDOR: u8 = 0;
const CONSUMED: u8 = 1;
const BARRIER_VALUE_FORMAT: u8 = 2;
const EXTENDED_FORMAT: u8 = 3;

/// A packet that was consumed has lost its type, and keeps all else.
fn variant(bytes: &[u8]) -> &'static str {
    match *bytes {
        [VENDOR, _, EXTENDED_FORMAT, ..] | [CONSUMED, _, EXTENDED_FORMAT, 1..=3, ..] => EXTENDED,
        [VENDOR, _, 1..=u8::MAX, ..] | [3..=5, ..] => OTHER,
        _ => STANDARD,
    }
}

/// A descriptor is zero where a dispatch has its grid and its kernel, and is not where other packets end in zeros.
fn claims(raw: &RawBytes) -> bool {
    let any =
        |bytes: core::ops::Range<usize>| bytes.filter_map(|at| raw.byte(at)).any(|it| it != 0);
    let (Some(kind @ ..=5), Some(flags @ ..0x20), Some(_)) =
        (raw.byte(0), raw.byte(1), raw.byte(39))
    else {
        return false;
    };
    let is_dispatch = || {
        let signs = [
            any(6..8) && any(8..10),
            any(12..16),
            any(20..23) && raw.byte(23) != Some(0xff),
            any(32..40),
        ];
        !any(10..12) && signs.into_iter().filter(|&it| it).count() >= 3
    };
    let is_other = || {
        let has_type = match kind {
            VENDOR => raw.byte(2) == Some(BARRIER_VALUE_FORMAT) && any(12..16),
            _ => flags != 0 || any(60..64),
        };
        has_type && raw.byte(55).is_some() && !any(4..8) && !any(48..56)
    };
    raw.address.is_none_or(|it| it.is_multiple_of(64))
        && match variant(raw.bytes) {
            OTHER => is_other(),
            _ => is_dispatch(),
        }
}

/// A packet that failed has one fault. Other memory that starts like a packet has several.
fn resembles(packet: &Descriptor) -> bool {
    claims(&RawBytes {
        bytes: packet.bytes(),
        unknown: packet.unknown_mask().unwrap_or_default(),
        address: None,
        target: packet.target,
    }) && packet_faults(packet, None).len() <= 1
}

/// 16 work-groups of 256, in clusters of 2 where the word belongs to the extended form.
#[rustfmt::skip]
fn example(word: &Word) -> Vec<u8> {
    let shared = [(4, 0x1_0100), (8, 1), (32, 0x4000_04c0), (36, 0x7f00), (40, 0x5000_0000), (44, 0x7f00)];
    match word.variants {
        [OTHER] => bytes_with(64, &[(0, 0x1503), (56, 0x6000_0080), (60, 0x7f00)]),
        [EXTENDED] => bytes_with(64, &[&shared[..], &[(0, 0x0303_0b00), (12, 8), (16, 0x1_0001), (20, 0x1_0102)]].concat()),
        _ => bytes_with(64, &[&shared[..], &[(0, 0x3_0b02), (12, 4096), (16, 1), (20, 1)]].concat()),
    }
}

fn tiles(descriptor: &Descriptor) -> Vec<Tile> {
    let card = |label, value: Option<String>, detail: Option<String>, field: &str| {
        let (value, detail) = (
            value.unwrap_or("unknown".into()),
            detail.unwrap_or_default(),
        );
        tile(label, value, &detail, Some(field.into()))
    };
    let Some(packet) = Packet::of(descriptor) else {
        let kind = match descriptor.bytes() {
            [VENDOR, _, BARRIER_VALUE_FORMAT, ..] => Some("barrier-value".into()),
            _ => descriptor
                .slot("header.type")
                .map(|it| descriptor.meaning(&it)),
        };
        let detail = Some("it launches no kernel".into());
        return [card("Packet", kind, detail, "header.type")].into();
    };
    let count = |sides: [u64; 3], unit| {
        let all = sides.into_iter().try_fold(1u64, u64::checked_mul)?;
        Some(match all {
            1 => several(1, unit),
            _ => format!("{} {unit}", in_thousands(all)),
        })
    };
    let (workgroup, cluster) = (packet.workgroup(), packet.cluster());
    let groups = packet.workgroups().and_then(|it| count(it, "work-groups"));
    let items = workgroup.and_then(|it| count(it.map(u64::from), "work-items"));
    let members = cluster.and_then(|it| count(it.map(u64::from), "work-groups"));
    let (lds, part) = match (packet.lds_bytes(), descriptor.facts.launch.dynamic_lds) {
        (None, added @ Some(_)) => (added, "on top of the fixed size"),
        (total, _) => (total, "fixed and dynamic"),
    };
    #[rustfmt::skip]
    let cards = [
        Some(card("Grid", packet.grid().map(sides), groups, packet.grid_fields()[0])),
        Some(card("Work-group", workgroup.map(sides), items, Packet::WORKGROUP[0])),
        packet.is_extended().then(|| card("Cluster", cluster.map(sides), members, Packet::CLUSTER[0])),
        Some(card("LDS", lds.map(bytes), Some(part.into()), Packet::LDS)),
        Some(card("Scratch", packet.scratch_bytes().map(bytes), Some("for each work-item".into()), Packet::SCRATCH)),
    ];
    cards.into_iter().flatten().collect()
}

const TYPES: &[&str] = &[
    "vendor-specific",
    "invalid, or consumed",
    "kernel dispatch",
    "barrier-AND",
    "agent dispatch",
    "barrier-OR",
];
const SCOPES: Reading = Reading::Choice(&["none", "this agent", "the whole system"]);

const WORKGROUP: &str = "The work-items of one work-group along this axis. \
    The three multiply to at most 1024, and to no more than the kernel was built for.";
const GRID: &str = "The work-items of the whole launch along this axis, and not its work-groups. \
    Where it is no multiple of the work-group's size, the last work-group is partial.";
const CLUSTERS: &str = "The clusters of the whole launch along this axis. \
    The grid is this many times the cluster's size times the work-group's.";
const CLUSTER: &str = "The work-groups of one cluster along this axis. \
    They run at the same time, and can share loads and a barrier. Only gfx12.5 and later have clusters.";

const DIMENSIONS: Field = bits(1, 0, "dimensions", "dims")
    .reads(Reading::Choice(&["", "X", "X and Y", "X, Y and Z"]))
    .about(
        "How many axes the grid has. Every size along an unused axis must be 1. \
        HIP always launches three, though some of its logs print 0.",
    );

#[rustfmt::skip]
const WORDS: &[Word] = &[
    packed(0, 2, "header", "header", &[
        bits(7, 0, "type", "type").reads(Reading::Choice(TYPES))
            .about("What kind of packet this is, and so what its other bytes mean. \
                A program writes it last, and the command processor sets it to 1 once it has taken the packet. An extended dispatch has type 0."),
        flag(8, "barrier", "bar").means("may overlap earlier packets", "waits for earlier packets")
            .about("Holds the packet back until all before it in the queue are complete. HIP sets it to keep a stream's launches in order."),
        bits(10, 9, "scacquire_fence_scope", "acquire").reads(SCOPES).also(&["acquire_fence_scope"])
            .about("Whose earlier writes the kernel is sure to see. The wider the scope, the more caches are invalidated before it starts."),
        bits(12, 11, "screlease_fence_scope", "release").reads(SCOPES).also(&["release_fence_scope"])
            .about("Who is sure to see the kernel's writes once it is complete. The wider the scope, the more caches are written back first."),
    ]),
    packed(2, 2, "setup", "setup", &[DIMENSIONS]).only_in(&[STANDARD]),
    plain(2, &[scalar(1, "amd_format", "format").reads(Reading::Choice(&["", "", "barrier-value", "extended dispatch"]))
        .about("Which of AMD's own packets this is, where the type is 0. The value 3 makes it a dispatch that can have clusters.")]).only_in(&[EXTENDED]),
    packed(3, 1, "setup", "setup", &[DIMENSIONS]).only_in(&[EXTENDED]),
    plain(2, &[scalar(54, "payload", "payload").reads(Reading::Hex)
        .about("The body of a packet that launches no kernel. A barrier has the signals that it waits for here.")]).only_in(&[OTHER]),
    plain(4, &[scalar(2, "workgroup_size_x", "group X").counts(1, "work-items").about(WORKGROUP)]).only_in(DISPATCHES),
    plain(6, &[scalar(2, "workgroup_size_y", "group Y").counts(1, "work-items").about(WORKGROUP)]).only_in(DISPATCHES),
    plain(8, &[scalar(2, "workgroup_size_z", "group Z").counts(1, "work-items").about(WORKGROUP)]).only_in(DISPATCHES),
    plain(12, &[scalar(4, "grid_size_x", "grid X").counts(1, "work-items").about(GRID)]).only_in(&[STANDARD]),
    plain(16, &[scalar(4, "grid_size_y", "grid Y").counts(1, "work-items").about(GRID)]).only_in(&[STANDARD]),
    plain(20, &[scalar(4, "grid_size_z", "grid Z").counts(1, "work-items").about(GRID)]).only_in(&[STANDARD]),
    plain(12, &[scalar(4, "cluster_count_x", "clusters X").counts(1, "clusters").about(CLUSTERS)]).only_in(&[EXTENDED]),
    plain(16, &[scalar(2, "cluster_count_y", "Y").counts(1, "clusters").about(CLUSTERS)]).only_in(&[EXTENDED]),
    plain(18, &[scalar(2, "cluster_count_z", "Z").counts(1, "clusters").about(CLUSTERS)]).only_in(&[EXTENDED]),
    plain(20, &[scalar(1, "cluster_size_x", "x").counts(1, "work-groups").about(CLUSTER)]).only_in(&[EXTENDED]),
    plain(21, &[scalar(1, "cluster_size_y", "y").counts(1, "work-groups").about(CLUSTER)]).only_in(&[EXTENDED]),
    plain(22, &[scalar(1, "cluster_size_z", "z").counts(1, "work-groups").about(CLUSTER)]).only_in(&[EXTENDED]),
    packed(23, 1, "perf_hint", "hint", &[
        bits(6, 0, "group_mem_carveout", "carveout")
            .about("How much of the memory that LDS shares with the cache should be LDS, from 1 for none to 127 for all. With 0 the processor decides."),
        flag(7, "reverse_dispatch_order", "rev")
            .about("Asks for the work-groups to be started from the last to the first. It is a hint, and changes no result."),
    ]).only_in(&[EXTENDED]),
    plain(24, &[scalar(4, "private_segment_size", "private size").counts(1, "bytes").also(&["private_seg_size"])
        .about("The scratch that each work-item gets. The runtime allocates by this and not by the descriptor, \
            so it must hold the kernel's fixed size, and room for a dynamic stack.")]).only_in(DISPATCHES),
    plain(28, &[scalar(4, "group_segment_size", "group size").counts(1, "bytes").also(&["group_seg_size"])
        .about("The LDS that each work-group gets: the kernel's fixed size and the dynamic part together. \
            The hardware allocates by this and not by the descriptor.")]).only_in(DISPATCHES),
    plain(32, &[scalar(8, "kernel_object", "kernel").reads(Reading::Hex).also(&["kernel_obj"])
        .about("The address of the kernel's descriptor in memory, a multiple of 64. \
            Code objects are loaded at the start of a page, so its low 12 bits are those of the descriptor's address in the file.")]).only_in(DISPATCHES),
    plain(40, &[scalar(8, "kernarg_address", "arguments").reads(Reading::Hex)
        .about("The address of the kernel's arguments, a multiple of 16. The wave gets it in two user SGPRs if the descriptor asks for it.")]).only_in(DISPATCHES),
    plain(48, &[scalar(8, "reserved2", "reserved").reads(Reading::Hex).also(&["correlation_id"])
        .about("HSA reserves these bytes. Some versions of HIP put an id here, by which a profiler finds the call behind the launch.")]).only_in(&[STANDARD]),
    plain(48, &[scalar(8, "dep_signal", "wait for").reads(Reading::Hex)
        .about("A signal that must reach zero before the kernel starts. With 0 it waits for none.")]).only_in(&[EXTENDED]),
    plain(56, &[scalar(8, "completion_signal", "signal").reads(Reading::Hex)
        .about("A signal that is lowered by one when the packet is complete. With 0 nobody is told.")]),
    padding(10, 2).only_in(DISPATCHES),
];
