//! The labels that tools and people give to counts.

/// What is counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CountKind {
    /// Without AGPRs.
    Vgprs,
    /// With them.
    AllVgprs,
    Agprs,
    Sgprs,
    Lds,
    /// What a launch adds to that.
    DynamicLds,
    Scratch,
    VgprSpills,
    SgprSpills,
    DynamicStack,
    Occupancy,
    WaveSize,
    Workgroup,
    /// Its size in waves.
    WorkgroupWaves,
    LargestWorkgroup,
}

impl CountKind {
    /// Whether it counts bytes.
    pub fn is_size(self) -> bool {
        matches!(self, Self::Lds | Self::DynamicLds | Self::Scratch)
    }
}

/// Whose labels a text is searched for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wording {
    /// Only those that mean a count wherever they stand.
    Exact,
    /// Also those that people type, which may mean anything in a log or an article.
    Typed,
}

impl Wording {
    pub fn count_kind(self, label: &str) -> Option<CountKind> {
        count_kind(label).or_else(|| kind_in(TYPED_LABELS, label).filter(|_| self == Self::Typed))
    }
}

/// Without blanks, underscores and hyphens.
#[rustfmt::skip]
const LABELS: &[(CountKind, &[&str])] = &[
    (CountKind::Vgprs, &["vgpr", "vgprs", "numvgpr", "numvgprs", "archvgpr", "archvgprs", "archvgprcount", "usedvgprs", "numusedvgprs", "vgprusage", "vectorregisters"]),
    (CountKind::AllVgprs, &["totalnumvgprs", "totalvgprs", "vgprcount"]),
    (CountKind::Agprs, &["agpr", "agprs", "numagpr", "numagprs", "agprcount", "accvgprs", "accumvgpr", "accumvgprs", "accumvgprcount"]),
    (CountKind::Sgprs, &["sgpr", "sgprs", "numsgpr", "numsgprs", "totalsgprs", "totalnumsgprs", "sgprcount", "usedsgprs", "numusedsgprs", "sgprusage", "scalarregisters"]),
    (CountKind::Lds, &["lds", "ldssize", "ldsbytes", "ldsbytesize", "ldsusage", "ldsblocksize", "ldsperworkgroup", "ldsallocation", "ldsusagesizeinbytes",
        "usedldsbytes", "sharedmemory", "groupsegmentsize", "groupsegmentfixedsize"]),
    (CountKind::Scratch, &["scratch", "scr", "scratchsize", "scratchbytes", "scratchperworkitem", "scratchmemusageinbytes", "privatesegmentsize", "privatesegmentfixedsize"]),
    (CountKind::VgprSpills, &["vgprsspill", "vgprspill", "vgprspills", "vgprspillcount", "spilledvgprs", "vgprsspilled"]),
    (CountKind::SgprSpills, &["sgprsspill", "sgprspill", "sgprspills", "sgprspillcount", "spilledsgprs", "sgprsspilled"]),
    (CountKind::DynamicStack, &["dynamicstack", "usesdynamicstack"]),
    (CountKind::Occupancy, &["occupancy"]),
    (CountKind::WaveSize, &["wave", "wavesize", "wavefrontsize", "subgroupsize"]),
    (CountKind::Workgroup, &["workgroup", "workgroups", "workgroupsize", "wg", "wgr", "wgsize", "block", "blocksize", "threads", "workitems"]),
    (CountKind::LargestWorkgroup, &["maxflatworkgroupsize"]),
];

/// Many are CUDA's or Triton's words.
#[rustfmt::skip]
const TYPED_LABELS: &[(CountKind, &[&str])] = &[
    (CountKind::Vgprs, &["registers", "regs", "nregs", "numregs", "registercount", "registerusage", "vregs", "vectorregs", "vectorregister"]),
    (CountKind::Agprs, &["accvgpr", "accregs", "accregisters", "accumulationregisters", "accumulatorregisters"]),
    (CountKind::Sgprs, &["sregs", "scalarregs", "scalarregister"]),
    (CountKind::Lds, &["shared", "smem", "shmem", "sharedmem", "localdatashare", "groupsegment", "static", "staticlds", "fixedlds",
        "staticshared", "staticsmem", "staticsharedmem", "staticsharedmemory"]),
    (CountKind::DynamicLds, &["dynamic", "dynamiclds", "dynamicldssize", "dynlds", "dynamicshared", "dynamicsmem", "dynsmem", "dynamicsharedmem",
        "dynamicsharedmemory", "externshared", "sharedmembytes"]),
    (CountKind::Scratch, &["stack", "stacksize", "scratchmemory", "privatememory", "privatesegment"]),
    (CountKind::VgprSpills, &["spilledregisters", "spilledregs", "registersspilled", "regsspilled", "registerspills"]),
    (CountKind::WaveSize, &["warpsize", "wavefront"]),
    (CountKind::Workgroup, &["blockdim", "threadblock", "threadblocksize", "groupsize", "localsize", "numthreads"]),
    (CountKind::WorkgroupWaves, &["numwarps", "warpsperblock", "wavesperblock", "wavespergroup", "wavesperworkgroup", "wavefrontsperworkgroup"]),
    (CountKind::LargestWorkgroup, &["launchbounds"]),
];

/// Before a label, these make it another count: `Pre-Sched VGPRs`, `user SGPRs`, `max occupancy`.
pub const QUALIFIERS: [&str; 19] = [
    "spill",
    "grid",
    "sched",
    "memory",
    "privmem",
    "max",
    "maximum",
    "min",
    "user",
    "system",
    "shared",
    "available",
    "physical",
    "free",
    "extra",
    "reserved",
    "achieved",
    "spilled",
    "dynamic",
];
/// What a label, or the heading of a column, counts.
pub fn count_kind(label: &str) -> Option<CountKind> {
    kind_in(LABELS, label)
}

fn kind_in(labels: &[(CountKind, &[&str])], label: &str) -> Option<CountKind> {
    let letters = || {
        label
            .bytes()
            .filter(u8::is_ascii_alphanumeric)
            .map(|it| it.to_ascii_lowercase())
    };
    let row = labels
        .iter()
        .find(|row| row.1.iter().any(|known| known.bytes().eq(letters())))?;
    Some(row.0)
}

/// What a heading such as `LDS (KB)` or `lds_kb` counts, and the words behind its label.
pub fn split_heading(text: &str) -> Option<(CountKind, &str)> {
    const LONGEST: usize = 40;
    let ends = text
        .match_indices(|c: char| !c.is_alphanumeric())
        .map(|(at, _)| at);
    let ends = ends.chain([text.len()]).take_while(|&end| end <= LONGEST);
    let ends = ends.filter(|&end| text[..end].ends_with(char::is_alphanumeric));
    ends.filter_map(|end| Some((count_kind(&text[..end])?, &text[end..])))
        .last()
}

/// Whether a word is a label, or changes the one after it.
pub fn is_label_word(word: &str) -> bool {
    count_kind(word).is_some() || QUALIFIERS.contains(&word) || word == "total"
}
