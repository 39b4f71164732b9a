//! Tables of kernels: columns, filters, order, labels, comparisons and export.

#[cfg(target_arch = "wasm32")]
#[macro_use]
extern crate kdscope_wasm_test;

mod causes;
mod changes;
mod export;
mod filter;
mod moved;
mod names;
mod table;

use kdscope_library::{Column, Line, Names, Row, Summary};
use kdscope_model::descriptor::{Descriptor, Metadata};
use kdscope_model::layout::Layout;

const VGPRS: &str = "compute_pgm_rsrc1.granulated_workitem_vgpr_count";

/// A kernel with no findings, whose descriptor and metadata agree as a compiler's do.
#[derive(Clone)]
struct Kernel(Descriptor);

fn kernel(name: &str, target: &str) -> Kernel {
    let mut bytes = vec![0; 64];
    bytes[48..57].copy_from_slice(&[0xc0, 0, 0x0f, 0, 0x84, 0, 0, 0, 8]);
    let target = target.parse().unwrap();
    let mut descriptor = Descriptor::new(Layout::KernelDescriptor, target, bytes).unwrap();
    descriptor.facts.name = name.into();
    Kernel(descriptor).spills(0).vgprs(4)
}

impl Kernel {
    fn metadata(&mut self) -> &mut Metadata {
        self.0.facts.metadata.get_or_insert_default()
    }

    fn set(mut self, field: &str, value: u32) -> Self {
        self.0.set(field, value.into()).unwrap();
        self
    }

    fn vgprs(mut self, count: u32) -> Self {
        self.metadata().vgprs = Some(count);
        let granule = self.0.target.processor.vgpr_encoding_granule(64);
        self.set(VGPRS, count.div_ceil(granule) - 1)
    }

    fn spills(mut self, count: u32) -> Self {
        self.metadata().vgpr_spills = Some(count);
        self
    }

    fn lds(self, bytes: u32) -> Self {
        self.set("group_segment_fixed_size", bytes)
    }

    fn scratch(self, bytes: u32) -> Self {
        self.set("private_segment_fixed_size", bytes)
            .set("compute_pgm_rsrc2.enable_private_segment", 1)
    }
}

fn build(file: &str, kernels: impl IntoIterator<Item = Kernel>) -> Vec<(Row, Descriptor)> {
    let (mut names, file) = (Names::default(), std::sync::Arc::<str>::from(file));
    let with_row = |Kernel(it)| (names.row(file.clone(), &it, Summary::of(&it)), it);
    kernels.into_iter().map(with_row).collect()
}

fn rows(kernels: impl IntoIterator<Item = Kernel>) -> Vec<Row> {
    let build = build("lib/Attention.so", kernels);
    build.into_iter().map(|(row, _)| row).collect()
}

fn column(id: &str) -> &'static Column {
    Column::named(id).unwrap()
}

fn all<T>(lines: &[T]) -> Vec<usize> {
    (0..lines.len()).collect()
}

fn names(lines: &[impl Line], places: &[usize]) -> String {
    let names = places
        .iter()
        .map(|&place| lines[place].row().name.template());
    names.collect::<Vec<_>>().join(" ")
}

/// gfx90a has 512 VGPRs and 8 wave slots a SIMD, and 64 KiB of LDS for four SIMDs.
fn library() -> Vec<Row> {
    rows([
        kernel("_Z4gemmIfLi128EEvPT_", "gfx90a")
            .vgprs(171)
            .spills(3)
            .scratch(16),
        kernel("fill", "gfx90a:xnack-"),
        kernel("tile", "gfx90a").lds(58 << 10),
        kernel("scan", "gfx942")
            .vgprs(256)
            .spills(412)
            .scratch(1952),
    ])
}
