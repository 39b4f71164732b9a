use kdscope_binary as binary;
use kdscope_library::{COLUMNS, Comparison, Filter, Matching, Sort, Value, Verdict};
use kdscope_present::Overview;

use super::*;

fn cells(rows: &[Row], id: &str) -> Vec<String> {
    rows.iter().map(|row| column(id).text(row)).collect()
}

#[test]
fn every_id_names_its_own_column() {
    for own in COLUMNS {
        assert_eq!(column(&own.id.to_uppercase()), own);
    }
    assert_eq!(
        Column::named("spills").unwrap_err().to_string(),
        "there is no column \"spills\"; did you mean vgpr_spills or sgpr_spills or loop_spills?"
    );
}

#[test]
fn cells_are_written_for_people() {
    let rows = library();
    assert_eq!(cells(&rows, "occupancy"), ["2", "8", "1", "2"]);
    assert_eq!(cells(&rows, "vgprs"), ["176", "8", "8", "256"]);
    assert_eq!(cells(&rows, "scratch"), ["16 B", "0", "0", "1,952 B"]);
    assert_eq!(cells(&rows, "lds"), ["0", "0", "58 KiB", "0"]);
    assert_eq!(cells(&rows, "limiter"), ["vgprs", "", "lds", "vgprs"]);
    assert_eq!(cells(&rows, "sgpr_spills"), ["–"; 4]);
}

#[test]
fn limited_by_says_what_to_cut() {
    let mut padded = kernel("k", "gfx90a").vgprs(256);
    padded.metadata().vgprs = Some(20);
    let mut rows = library();
    rows.extend(super::rows([
        kernel("k", "gfx90a").vgprs(169).lds(32 << 10),
        padded,
        kernel("k", "gfx90a").vgprs(171),
    ]));
    assert_eq!(
        cells(&rows, "advice"),
        [
            "VGPRs: it spills already",
            "",
            "LDS: 26 KiB less gives 2",
            "VGPRs: it spills already",
            "1 fewer VGPR and 11 KiB less LDS give 3",
            "VGPRs: padded; a count of 168 gives 3",
            "VGPRs: 3 fewer give 3",
        ]
    );
}

#[test]
fn a_column_is_pending_until_its_stage() {
    let Kernel(descriptor) = kernel("k", "gfx90a").spills(1);
    let row = |summary| Names::default().row("f".into(), &descriptor, summary);
    let rows =
        [Summary::before_metadata, Summary::unchecked, Summary::of].map(|it| row(it(&descriptor)));
    let values = |id| rows.each_ref().map(|row| column(id).value(row));
    use Value::{Number, Pending, Unknown};
    assert_eq!(values("vgprs"), [Number(8), Number(8), Number(8)]);
    assert_eq!(values("vgpr_spills"), [Pending, Number(1), Number(1)]);
    assert_eq!(values("code_bytes"), [Pending, Unknown, Unknown]);
    assert_eq!(values("errors"), [Pending, Pending, Number(0)]);

    let select = |text| {
        let found = Filter::parse(text).unwrap().select(&rows, &all(&rows));
        (found.places, found.undecided)
    };
    assert_eq!(select("vgpr_spills>0"), (vec![1, 2], 1));
    assert_eq!(select("errors>0"), (vec![], 2));
    assert_eq!(select("errors>0 vgprs>8"), (vec![], 0));
    assert_eq!(select("errors>0 other"), (vec![], 0));
    let overview = Overview::of(&rows, &all(&rows), false);
    assert!(overview.counts[0].is_pending && !overview.counts[1].is_pending);
    assert!(!overview.is_histogram_final);
}

#[test]
fn a_sort_puts_the_worst_first_and_the_unknown_last() {
    let mut rows = library();
    let mut stripped = kernel("bare", "gfx900");
    stripped.0.facts.metadata = None;
    rows.extend(super::rows([stripped]));
    let sorted = |text: &str| names(&rows, &text.parse::<Sort>().unwrap().order(&rows));
    assert_eq!(sorted("vgpr_spills"), "scan gemm fill tile bare");
    assert_eq!(sorted("vgpr_spills:asc"), "fill tile gemm scan bare");
    assert_eq!(sorted("occupancy"), "tile gemm scan fill bare");
    assert_eq!(sorted("demangled"), "bare fill gemm scan tile");
    assert_eq!(sorted("name:desc"), "tile scan fill bare gemm");
    assert_eq!(sorted("target"), "bare gemm tile fill scan");
    assert_eq!(sorted("advice"), "gemm scan tile fill bare");
}

#[test]
fn each_count_and_bar_is_what_a_click_on_it_finds() {
    let rows = library();
    let overview = Overview::of(&rows, &all(&rows), false);
    let counts = overview.counts.iter().map(|it| (it.kernels, &*it.remark));
    assert_eq!(
        counts.collect::<Vec<_>>(),
        [
            (2, "worst: 412"),
            (2, "worst: 1,952 B"),
            (0, "8 registers or fewer"),
            (0, ""),
            (0, "")
        ]
    );
    let bars = overview.histogram.iter().map(|bar| bar.kernels);
    assert_eq!(bars.collect::<Vec<_>>(), [1, 2, 0, 0, 0, 0, 0, 1]);
    for bar in &overview.histogram {
        let filter = Filter::parse(&bar.term).unwrap();
        assert_eq!(filter.select(&rows, &all(&rows)).places.len(), bar.kernels);
    }
    assert_eq!(overview.targets.len(), 3);
}

#[test]
fn a_count_says_how_many_kernels_do_not_give_its_figure() {
    let mut stripped = kernel("bare", "gfx900");
    stripped.0.facts.metadata = None;
    let rows = rows([stripped, kernel("whole", "gfx900")]);
    let spills = |places| Overview::of(&rows, places, false).counts.swap_remove(0);
    assert!(spills(&[0]).is_unknown && !spills(&[0, 1]).is_unknown);
    assert_eq!(spills(&[0, 1]).remark, "not given for 1");
}

#[test]
fn counts_without_bytes_get_a_row_and_a_verdict() {
    let counted = |vgprs| {
        let target = "gfx942".parse().unwrap();
        let mut entry = Kernel(Descriptor::unknown(Layout::KernelDescriptor, target));
        let counts = entry.metadata();
        (counts.vgprs, counts.sgprs, counts.lds_bytes) = (Some(vgprs), Some(20), Some(0));
        build("build.log", [entry])
    };
    let (before, after) = (counted(128), counted(140));
    let cells = ["used_vgprs", "occupancy", "advice"].map(|id| column(id).text(&after[0].0));
    assert_eq!(cells, ["140", "3", "VGPRs: 12 fewer give 4"]);
    let comparison = Comparison::new(&before, &after, &Matching::default());
    assert_eq!(comparison.changes[0].verdict, Verdict::Worse);
}

#[test]
fn every_column_is_in_the_manual() {
    let manual = include_str!("../../../docs/library.md");
    for column in COLUMNS {
        assert!(
            manual.contains(&format!("`{}`", column.id)),
            "{}",
            column.id
        );
    }
}

#[test]
fn code_bytes_is_the_size_of_the_function() {
    let sizes = |file| {
        let contents = binary::read(file);
        let sizes = contents.descriptors().map(|it| it.facts.code_bytes);
        sizes.collect::<Vec<_>>()
    };
    // As `llvm-readelf --symbols` prints them, where 0 stands for no size.
    assert_eq!(
        sizes(include_bytes!("../fixtures/binaries/v5.o")),
        [Some(76), Some(4)]
    );
    assert_eq!(
        sizes(include_bytes!("../fixtures/binaries/stripped.co")),
        [None, None]
    );
}

#[test]
fn a_kernel_is_close_to_another_wave_unless_it_spills() {
    let close = || kernel("k", "gfx90a").vgprs(171);
    let rows = rows([close(), close().spills(3)]);
    assert_eq!(
        Filter::parse("is=close")
            .unwrap()
            .select(&rows, &all(&rows))
            .places,
        [0]
    );
    assert_eq!(Overview::of(&rows, &all(&rows), false).counts[2].kernels, 1);
}
