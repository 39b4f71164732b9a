//! The engine, driven with no front end.

#[cfg(target_arch = "wasm32")]
#[macro_use]
extern crate kdscope_wasm_test;

mod cases;

use cases::{Files, Listing};
use kdscope_engine::{Build, Compared, Gap, Outcome, Plan};
use kdscope_library::{Column, Doubt, Gate, Matching, Row};

fn open(files: &Files, plan: Plan) -> Build {
    let mut build = Build::new(plan);
    for (path, _) in files {
        build.add_file_of_folder(path);
    }
    build
}

fn read(files: &Files, plan: Plan) -> Build {
    let mut build = open(files, plan);
    build.read(&Vec::from_iter(files.iter().map(|&(_, bytes)| bytes)));
    build
}

/// Runs the next job, if there is one.
fn step(build: &mut Build, files: &Files) -> bool {
    let Some(job) = build.next_job() else {
        return false;
    };
    for report in job.reports(files[job.file()].1) {
        build.take(job.file(), report);
    }
    build.end_job(job.file());
    true
}

fn listing(build: &Build) -> Listing {
    let kernel = |row: Row| {
        (
            row.file.to_string(),
            row.summary.resources.scratch_bytes.unwrap(),
        )
    };
    Listing {
        kernels: build.rows().map(|(_, row)| kernel(row)).collect(),
        files_without_code: build.census().without_code,
        is_final: build.gaps().is_empty(),
    }
}

fn watch_scratch(newer: &Build) -> Compared {
    let mut matching = Matching::default();
    matching.watched = vec![Column::named("scratch_bytes").unwrap()];
    read(&cases::old_folder(), Plan::default()).compare(newer, &matching)
}

#[test]
fn a_folder_reads_alike_in_one_pass_and_in_three() {
    let (files, expected) = cases::folder();
    for plan in [Plan::default(), Plan::progressive()] {
        assert_eq!(listing(&read(&files, plan)), expected);
    }
}

#[test]
fn a_damaged_file_is_a_gap_and_keeps_the_gate_from_passing() {
    let (files, expected) = cases::damaged_folder();
    let build = read(&files, Plan::default());
    assert_eq!(listing(&build), expected);
    assert_eq!(build.gaps(), [Gap::Unreadable]);
    let gate = watch_scratch(&build).comparison.gate();
    assert_eq!(gate, Some(Gate::Undecided(Doubt::Incomplete)));
}

#[test]
fn a_cancel_after_any_job_but_the_last_leaves_a_gap() {
    let files = cases::folder().0;
    let mut build = open(&files, Plan::progressive());
    let mut gaps = Vec::new();
    loop {
        let mut cancelled = build.clone();
        cancelled.cancel();
        assert!(cancelled.next_job().is_none());
        let gate = watch_scratch(&cancelled).comparison.gate();
        assert!(!matches!(gate, Some(Gate::Passed(..))), "{gate:?}");
        gaps.push(cancelled.gaps().first().copied());
        if !step(&mut build, &files) {
            break;
        }
    }
    assert_eq!(gaps.pop(), Some(None));
    gaps.dedup();
    assert_eq!(gaps, [Some(Gap::Unlisted), Some(Gap::Unchecked)]);
}

#[test]
fn a_comparison_finds_the_kernel_that_got_worse() {
    let comparison = watch_scratch(&read(&cases::folder().0, Plan::default())).comparison;
    let verdicts = Vec::from_iter(comparison.changes.iter().map(|it| it.verdict.id()));
    assert_eq!((&verdicts[..], comparison.headline.same), cases::CHANGES);
    assert!(matches!(comparison.gate(), Some(Gate::Failed(_))));
}

#[test]
#[cfg(not(target_arch = "wasm32"))]
fn jobs_run_on_other_threads_and_may_end_in_any_order() {
    let (files, expected) = cases::folder();
    let mut build = open(&files, Plan::default());
    let jobs = Vec::from_iter(std::iter::from_fn(|| build.next_job()));
    let start = |job: kdscope_engine::Job| {
        let bytes = files[job.file()].1;
        (job.file(), std::thread::spawn(move || job.reports(bytes)))
    };
    for (file, thread) in Vec::from_iter(jobs.into_iter().map(start))
        .into_iter()
        .rev()
    {
        for report in thread.join().unwrap() {
            build.take(file, report);
        }
        build.end_job(file);
    }
    assert_eq!(listing(&build), expected);
}

#[test]
fn a_baseline_is_taken_as_recorded() {
    let mut baseline = Build::new(Plan::progressive());
    baseline.add_file("baseline.jsonl");
    baseline.read(&[cases::BASELINE]);
    assert!(baseline.rows().all(|(_, row)| {
        Column::named("code_bytes")
            .unwrap()
            .number(&row.summary)
            .is_some()
    }));
    let compared = baseline.compare(
        &read(&cases::folder().0, Plan::default()),
        &Matching::default(),
    );
    let verdicts = Vec::from_iter(compared.comparison.changes.iter().map(|it| it.verdict.id()));
    assert_eq!(
        (&verdicts[..], compared.comparison.headline.same),
        cases::CHANGES
    );
    assert_eq!(compared.outcome(), Outcome::Failed);
}

#[test]
fn an_unknown_processor_keeps_a_check_from_passing() {
    let (files, expected) = cases::folder_for_an_unknown_processor();
    let build = read(&files, Plan::default());
    assert_eq!(listing(&build), expected);
    assert_eq!(
        build.outcome(false),
        Outcome::Incomplete(Gap::UnknownProcessor(1))
    );
}

#[test]
fn a_text_keeps_what_was_guessed() {
    let mut build = Build::new(Plan::default());
    build.add_file("row.txt");
    build.read(&[&b"4000af00 88000000 01000000 00000000"[..]]);
    assert!(build.file(0).assumes_processor());
    assert!(build.file(0).text().unwrap().notes[0].contains("last row"));
}
