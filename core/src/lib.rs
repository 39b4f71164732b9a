//! Decode, edit and check AMDGPU kernel descriptors: the 64 bytes that tell an AMD GPU how to launch a kernel.
//!
//! Everything starts from a [`Descriptor`](descriptor::Descriptor): bytes, the target whose rules they are
//! read by, and what else the input said. Most programs get them from a file:
//!
//! ```
//! use kdscope_core::{analysis, binary};
//!
//! # let file = include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/../static/examples/xnack-bad.o"));
//! // `file` is the bytes of a code object, a library, an archive or a wheel.
//! let contents = binary::read(file);
//! for kernel in contents.descriptors() {
//!     let waves = analysis::resources(kernel).occupancy;
//!     println!("{} on {}: {waves:?} waves per SIMD", kernel.facts.name, kernel.target);
//!     for finding in analysis::check(kernel) {
//!         println!("  {}: {}", finding.severity.name(), finding.message);
//!     }
//! }
//! // Reading never fails. What was damaged or held no code is here.
//! assert!(contents.notices.is_empty());
//! # assert_eq!(contents.descriptors().count(), 1);
//! ```
//!
//! Fields go by the ids that `kdscope show` prints. An edit changes its own bits, or is refused:
//!
//! ```
//! use kdscope_core::{analysis, descriptor::Descriptor, layout::Layout};
//!
//! let mut bytes = vec![0; 64];
//! bytes[48..57].copy_from_slice(&[0x40, 0, 0xaf, 0, 0x88, 0, 0, 0, 1]);
//! let mut kernel = Descriptor::new(Layout::KernelDescriptor, "gfx90a".parse()?, bytes)?;
//! assert_eq!(analysis::resources(&kernel).sgprs, Some(16));
//!
//! // The private segment buffer takes four user SGPRs, so two are too few.
//! kernel.set("compute_pgm_rsrc2.user_sgpr_count", 2)?;
//! assert_eq!(analysis::check(&kernel)[0].id, "user-sgpr-count");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | To | Start at |
//! |---|---|
//! | read a file that is too large for memory | [`binary::Scan`] |
//! | read a dump, assembly or a compiler's remarks | [`text::read`] |
//! | explain a kernel | [`analysis::check`], [`analysis::occupancy`], [`analysis::starting_registers`] |
//! | open a folder, and know what is still unread | [`engine::Build`] |
//! | filter and sort many kernels, or compare two builds | [`library`] |
//! | save edits into a copy of the file | [`binary::WriteBack`] |
//! | make JSON, a bug report or a permalink | [`report::json`], [`report::markdown`], [`link::url`] |
//! | look up a processor or a field | [`target::Processor`], [`layout::Layout`] |
//!
//! The crate is `no_std`, needs `alloc`, does no I/O and has no unsafe code. What is not known is `None`, never zero.
//! The names on this page keep working from release to release. The wording of messages, the encoding behind
//! the `serde` feature, and the `kdscope-*` crates that this one is made of may change in any release.
#![no_std]
#![deny(missing_docs)]

/// Bytes, their layout and target, and what else is known about them.
pub mod descriptor {
    pub use kdscope_model::descriptor::{Descriptor, EditError, Facts, Metadata};
}

/// The field tables.
pub mod layout {
    pub use kdscope_model::layout::Layout;
}

/// Processors and target ids.
pub mod target {
    pub use kdscope_model::target::{Processor, Target};
}

/// What a descriptor amounts to. What rests on bits that the input did not give is unknown, never zero.
pub mod analysis {
    pub use kdscope_model::analysis::{
        Answer, Finding, Occupancy, Promise, Resources, Severity, Verdict, check, occupancy,
        resources, starting_registers, verdicts,
    };
}

/// Files to descriptors, and edits back into files.
///
/// [`read`](binary::read) takes a file that is in memory. A [`Scan`](binary::Scan) names the ranges that it needs,
/// and the caller fetches them:
///
/// ```
/// use kdscope_core::binary::{Detail, Item, Scan, Step};
///
/// let file = [0u8; 64];
/// let mut scan = Scan::new(file.len() as u64, Detail::Names);
/// loop {
///     match scan.step() {
///         Step::Read(ranges) => ranges.into_iter().for_each(|range| {
///             scan.supply(range.start, file[range.start as usize..range.end as usize].to_vec())
///         }),
///         Step::Found(Item::Object(object)) => assert_eq!(object.kernels.len(), 1),
///         Step::Found(Item::Notice(notice)) => panic!("{notice}"),
///         Step::Done => break,
///     }
/// }
/// ```
///
/// [`WriteBack`](binary::WriteBack) gives a patched copy as pieces to write:
///
/// ```
/// use kdscope_core::binary::{self, Edit, KernelRef, Piece, WriteBack};
///
/// let file = [0u8; 64];
/// let object = binary::read(&file).objects.remove(0);
/// let mut descriptor = object.kernels[0].descriptor.clone();
/// let kernel = KernelRef::new(object.location, 0, descriptor.bytes().into());
/// descriptor.set("kernarg_size", 24)?;
///
/// let mut copy = WriteBack::file(64, vec![Edit::new(kernel, descriptor.bytes().into())])?;
/// copy.scan().over(&file).for_each(|item| copy.take(item));
/// assert_eq!(copy.finish()?, [Piece::Keep(0..8), Piece::New(vec![24]), Piece::Keep(9..64)]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub mod binary {
    pub use kdscope_binary::{CodeObject, Contents, Detail, Item, Scan, Step, read};
    pub use kdscope_patch::{Edit, KernelRef, Piece, WriteBack};
}

/// Pasted text to descriptors, counts and launches.
///
/// ```
/// use kdscope_core::text;
///
/// let paste = text::read("gfx942 rsrc1=0x00af0084", &text::Options::default()).unwrap();
/// let descriptor = &paste.descriptors[0];
/// assert_eq!(descriptor.get("compute_pgm_rsrc1.granulated_workitem_vgpr_count"), Some(4));
/// assert_eq!(descriptor.get("kernarg_size"), None);
/// ```
pub mod text {
    pub use kdscope_text::{Options, Paste, read};
}

/// An opened build: its files, their kernels, and what is still unknown about them.
///
/// ```
/// use kdscope_core::engine::{Build, Plan};
///
/// # let file = include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/../static/examples/library.so"));
/// let mut build = Build::new(Plan::default());
/// build.add_file("libfoo.so");
/// build.read(&[&file[..]]);
/// for (_, row) in build.rows() {
///     println!("{}: {:?}", row.name.shown(), row.summary.resources.occupancy);
/// }
/// // Nothing was damaged, skipped or left unread.
/// assert!(build.gaps().is_empty());
/// ```
pub mod engine {
    pub use kdscope_engine::{Build, ByteSource, Depth, Gap, Keep, Outcome, Plan};
}

/// Many kernels as a table, and two such tables compared.
///
/// [`Sort`](library::Sort) and [`Filter`](library::Filter) answer with places in your slice of rows.
///
/// ```
/// use kdscope_core::library::{Column, Filter, Names, Row, Sort, Summary};
///
/// # let file = &[0; 64];
/// let mut names = Names::default();
/// let rows: Vec<Row> = (kdscope_core::binary::read(file).descriptors())
///     .map(|kernel| names.row("libfoo.so".into(), kernel, Summary::of(kernel)))
///     .collect();
///
/// let order = Sort::by(Column::named("vgpr_spills")?).order(&rows);
/// for place in Filter::parse("vgpr_spills>0 occupancy<=2")?.select(&rows, &order).places {
///     println!("{}", rows[place].name.shown());
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub mod library {
    pub use kdscope_library::{
        COLUMNS, Column, Comparison, Filter, Gate, Matching, Names, Row, Sort, Summary, Verdict,
        group,
    };
}

/// JSON for programs, and Markdown for bug reports.
pub mod report {
    pub use kdscope_report::{json, markdown};
}

/// Permalinks.
pub mod link {
    pub use kdscope_link::{View, decode, url};
}
