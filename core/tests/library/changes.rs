use kdscope_library::{Comparison, Filter, Matching, Sort, Verdict};

use super::*;

fn compare(
    before: impl IntoIterator<Item = Kernel>,
    after: impl IntoIterator<Item = Kernel>,
) -> Comparison {
    Comparison::new(
        &build("old.so", before),
        &build("new.so", after),
        &Matching::default(),
    )
}

fn lines(comparison: &Comparison) -> Vec<String> {
    let changes = comparison.changes.iter();
    changes
        .map(|it| {
            format!(
                "{} {}: {}",
                it.row().name.shown(),
                it.verdict.id(),
                it.why()
            )
        })
        .collect()
}

pub fn each_verdict() -> Comparison {
    let k = |name| kernel(name, "gfx90a");
    compare(
        [
            k("same"),
            k("gone"),
            k("quiet"),
            k("gains").lds(40 << 10),
            k("both").vgprs(72),
            k("loses").vgprs(62),
            k("spills"),
            k("breaks"),
        ],
        [
            k("new"),
            k("same"),
            k("quiet").vgprs(16),
            k("gains").lds(32 << 10),
            k("both").vgprs(64).scratch(28),
            k("loses").vgprs(75),
            k("spills").spills(2),
            k("breaks").set("compute_pgm_rsrc2.user_sgpr_count", 0),
        ],
    )
}

#[test]
fn each_kernel_gets_a_verdict_with_its_reason() {
    let comparison = each_verdict();
    assert_eq!(
        lines(&comparison),
        [
            "breaks worse: new errors",
            "loses worse: fewer waves: past 72 VGPRs",
            "spills worse: now spills VGPRs",
            "both mixed: now uses scratch; more waves: within 64 VGPRs",
            "gains better: more waves: within 32 KiB of LDS",
            &format!("quiet neutral: {VGPRS} changed"),
            "gone removed: only in the older build",
            "new added: only in the newer build",
        ]
    );
    let headline = &comparison.headline;
    assert_eq!(
        headline.to_string(),
        "3 worse, 1 mixed, 1 better, 1 neutral, 1 the same; also 1 removed, 1 added"
    );
    assert_eq!(
        Vec::from_iter(headline.deciding_trends().map(|it| it.to_string())),
        [
            "VGPR spills grow in 1 kernel, from zero, and shrink in none.",
            "Scratch grows in 1 kernel, from zero, and shrinks in none.",
            "Occupancy falls in 1 kernel and rises in 2.",
            "Errors grow in 1 kernel, from zero, and shrink in none.",
        ]
    );
}

#[test]
fn changes_are_filtered_and_sorted_as_rows_are() {
    let changes = each_verdict().changes;
    let order = Sort::by(column("occupancy")).order(&changes);
    let found = |text| {
        let filter = Filter::parse_for_changes(text).unwrap();
        names(&changes, &filter.select(&changes, &order).places)
    };
    assert_eq!(found("verdict=worse,better"), "loses breaks spills gains");
    assert_eq!(found("worse=scratch better=occupancy"), "both");
    assert_eq!(found("vgprs>64"), "loses");
    assert_eq!(changes[1].text(column("occupancy")), "8 → 6");
}

#[test]
fn a_target_of_one_side_is_one_line() {
    let on = |target| ["a", "b"].map(|name| kernel(name, target));
    let comparison = compare(
        [on("gfx900"), on("gfx90a:xnack-"), on("gfx90a:xnack+")].concat(),
        [on("gfx90a:xnack-"), on("gfx942"), on("gfx950")].concat(),
    );
    assert!(comparison.changes.is_empty());
    assert_eq!(
        comparison.notes(),
        [
            "Only the older build has gfx900 and gfx90a:xnack+, with 4 kernels.",
            "Only the newer build has gfx942 and gfx950, with 4 kernels."
        ]
    );
}

#[test]
fn targets_that_differ_in_features_are_matched_with_a_note() {
    let split = [
        kernel("k", "gfx90a:xnack-"),
        kernel("k", "gfx90a:xnack+").spills(1),
    ];
    let comparison = compare(split.clone(), [kernel("k", "gfx90a")]);
    assert_eq!(lines(&comparison), ["k better: spills no VGPRs"]);
    assert_eq!(
        comparison.notes(),
        ["Compared across targets: gfx90a:xnack- with gfx90a and gfx90a:xnack+ with gfx90a."]
    );
    let comparison = compare([kernel("k", "gfx90a")], split);
    assert_eq!(
        (comparison.headline.compared, comparison.headline.same),
        (2, 1)
    );
}

#[test]
fn the_user_can_match_one_target_with_another() {
    let both = build(
        "a.so",
        [kernel("k", "gfx90a"), kernel("k", "gfx942").spills(4)],
    );
    let mut matching = Matching::default();
    matching.targets = vec![("gfx90a".parse().unwrap(), "gfx942".parse().unwrap())];
    let comparison = Comparison::new(&both, &both, &matching);
    assert_eq!(lines(&comparison), ["k worse: now spills VGPRs"]);
    assert_eq!(comparison.matched_targets.len(), 1);
}

#[test]
fn namesakes_are_matched_by_their_files() {
    let folder = |root: &str, spills: [(&str, u32); 2]| {
        let file = |(file, count)| {
            build(
                &format!("{root}/{file}/k.co"),
                [kernel("k", "gfx90a").spills(count)],
            )
        };
        spills.map(file).concat()
    };
    let before = folder("old/lib", [("a", 0), ("b", 5)]);
    let after = folder("new", [("b", 5), ("a", 1)]);
    let comparison = Comparison::new(&before, &after, &Matching::default());
    assert_eq!(lines(&comparison), ["k worse: now spills VGPRs"]);
    assert_eq!(&*comparison.changes[0].row().file, "new/a/k.co");
}

#[test]
fn a_file_in_a_new_folder_does_not_take_the_place_of_one_that_stayed() {
    let file = |path, spills| build(path, [kernel("k", "gfx90a").spills(spills)]);
    let before = file("old/lib/a.co", 0);
    for added in ["new/test/t.co", "new/a.co"] {
        let after = [file(added, 0), file("new/lib/a.co", 1)].concat();
        assert_eq!(
            lines(&Comparison::new(&before, &after, &Matching::default())),
            [
                "k worse: now spills VGPRs",
                "k added: only in the newer build"
            ]
        );
    }
}

#[test]
fn namesakes_of_one_file_pair_with_their_equals_first() {
    let twin = |spills| kernel("k", "gfx90a").spills(spills);
    let comparison = compare([twin(0), twin(5)], [twin(5), twin(0)]);
    assert_eq!(comparison.headline.same, 2);
}

#[test]
fn a_field_that_changed_nearly_everywhere_is_said_once() {
    const PROGRESS: &str = "compute_pgm_rsrc1.fwd_progress";
    let on = |target| (0..20).map(move |number| kernel(&format!("k{number}"), target));
    let mut newer: Vec<_> = on("gfx1030").map(|it| it.set(PROGRESS, 1)).collect();
    newer[0] = kernel("k0", "gfx1030");
    newer[1] = newer[1].clone().lds(4);
    let comparison = compare(
        on("gfx1030").chain(on("gfx90a")),
        newer.into_iter().chain(on("gfx90a")),
    );
    let common = comparison.common.iter().map(|it| it.to_string());
    assert_eq!(
        Vec::from_iter(common),
        [format!("{PROGRESS} 0 → 1 in 19 kernels")]
    );
    assert_eq!(comparison.headline.count(Verdict::Neutral), 19);
    assert_eq!(
        lines(&comparison)[..2],
        [
            "k1 neutral: group_segment_fixed_size changed",
            "k2 neutral: only what changed nearly everywhere"
        ]
    );
}

#[test]
fn the_size_of_the_code_counts_only_if_it_is_watched() {
    let sized = |bytes| {
        let mut kernel = kernel("k", "gfx90a");
        kernel.0.facts.code_bytes = Some(bytes);
        build("a.so", [kernel])
    };
    let mut matching = Matching::default();
    assert_eq!(
        Comparison::new(&sized(4), &sized(8), &matching)
            .headline
            .same,
        1
    );
    matching.watched.push(column("code_bytes"));
    let comparison = Comparison::new(&sized(4), &sized(8), &matching);
    assert_eq!(lines(&comparison), ["k neutral: code_bytes changed"]);
}

#[test]
fn a_figure_that_one_side_lacks_is_said_not_to_be_compared() {
    let mut stripped = kernel("k", "gfx90a");
    stripped.0.facts.metadata = None;
    assert_eq!(
        compare([stripped], [kernel("k", "gfx90a").spills(9)]).notes(),
        ["Not compared: only one build gives vgpr_spills for 1 kernel."]
    );
}

#[test]
fn each_target_has_totals_of_its_own() {
    let both = |kernel: fn(&str) -> Kernel| ["gfx90a", "gfx942"].map(kernel);
    let steady = both(|target| kernel("steady", target));
    let after = [
        kernel("k", "gfx90a").scratch(8),
        kernel("k", "gfx942").vgprs(16),
    ];
    let comparison = compare(
        [steady.clone(), both(|target| kernel("k", target))].concat(),
        [steady, after].concat(),
    );
    let of = |place: usize| comparison.headline_of(Some(comparison.changes[place].row().target));
    assert_eq!(of(0).to_string(), "1 worse, 0 better, 1 the same");
    assert_eq!(
        of(1).to_string(),
        "0 worse, 0 better, 1 neutral, 1 the same"
    );
    assert_eq!(comparison.headline_of(None).compared, 4);
}

#[test]
fn a_processor_s_own_number_of_wave_slots_is_no_gain_or_loss() {
    // gfx908 has 10 slots and 256 VGPRs; gfx90a has 8 and 512.
    for (before, after, expected) in [
        (4, 4, Verdict::Neutral),
        (64, 64, Verdict::Better),
        (4, 128, Verdict::Worse),
    ] {
        let mut matching = Matching::default();
        matching.targets = vec![("gfx908".parse().unwrap(), "gfx90a".parse().unwrap())];
        let comparison = Comparison::new(
            &build("old.so", [kernel("k", "gfx908").vgprs(before)]),
            &build("new.so", [kernel("k", "gfx90a").vgprs(after)]),
            &matching,
        );
        assert_eq!(comparison.changes[0].verdict, expected);
    }
}
