//! Build logs for several processors. clang wrote the log, and says in it which part is for which.

use kdscope_model::descriptor::ProcessorSource::{self, Assumed, Stated};

use super::*;

const LOG: &str = fixture!("remarks-two-processors.txt");

/// The remarks for gfx90a and for gfx942, without the lines that name them.
fn parts() -> [&'static str; 2] {
    let (first, rest) = LOG
        .split_once("1 warning generated when compiling for gfx90a.\n")
        .unwrap();
    [first, rest.split_once("1 warning generated").unwrap().0]
}

/// Checks the processor of each compilation, of which each has two kernels.
#[track_caller]
fn assert_parts(log: &str, expected: &[(&str, ProcessorSource)]) {
    let all = paste(log).descriptors;
    let read = all
        .iter()
        .map(|it| (it.target.to_string(), it.facts.processor));
    let expected = expected
        .iter()
        .flat_map(|it| vec![(it.0.to_string(), it.1); 2]);
    assert_eq!(Vec::from_iter(read), Vec::from_iter(expected), "{log}");
}

#[test]
fn clangs_last_line_names_the_processor_of_the_remarks_above_it() {
    let both = [("gfx90a", Stated), ("gfx942", Stated)];
    assert_parts(LOG, &both);
    assert_parts(&LOG.repeat(2), &[both, both].concat());
    assert_parts(
        &format!("{LOG}1 warning generated when compiling for host.\n"),
        &both,
    );
    assert_parts(
        &format!(
            "hipcc --offload-arch=gfx942:xnack- --offload-arch=gfx90a -c templates.hip\n{LOG}"
        ),
        &[("gfx90a", Stated), ("gfx942:xnack-", Stated)],
    );
}

#[test]
fn a_compilation_without_that_line_is_not_given_to_its_neighbour() {
    let [first, second] = parts();
    let quiet = first.replace("warning", "");
    let closed = format!("{second}1 warning generated when compiling for gfx942.\n");
    for quiet in [quiet.replace("templates.hip", "other.hip"), quiet] {
        assert_parts(
            &format!("{quiet}{closed}"),
            &[("gfx90a", Assumed), ("gfx942", Stated)],
        );
        assert_parts(
            &format!("{closed}{quiet}"),
            &[("gfx942", Stated), ("gfx90a", Assumed)],
        );
    }
}

#[test]
fn a_heading_or_a_command_names_the_processor_of_its_part() {
    let [first, second] = parts();
    for log in [
        format!("Building for gfx90a\n{first}Building for gfx942\n{second}"),
        format!("=== MI250X ===\n{first}=== MI300X ===\n{second}"),
        format!("gfx90a:\n{first}hipcc --offload-arch=gfx942 templates.hip\n{second}"),
        format!("{first}Built gfx90a.\n{second}Built gfx942.\n"),
    ] {
        assert_parts(&log, &[("gfx90a", Stated), ("gfx942", Stated)]);
    }
    let cut = format!("{first}hipcc --offload-arch=gfx942 templates.hip\n{second}");
    assert_parts(&cut, &[("gfx90a", Assumed), ("gfx942", Stated)]);
    let one_command =
        format!("hipcc --offload-arch=gfx942 --offload-arch=gfx90a templates.hip\n{first}{second}");
    assert_parts(&one_command, &[("gfx90a", Assumed), ("gfx942", Assumed)]);
}

#[test]
fn remarks_of_a_parallel_build_go_to_the_command_that_names_their_file() {
    let [first, second] = parts();
    let second = second.replace("templates.hip", "other.hip");
    let mut log = "hipcc --offload-arch=gfx90a -c src/templates.hip\nhipcc --offload-arch=gfx942 -c src/other.hip\n".to_string();
    for (one, other) in first.lines().zip(second.lines()) {
        log += &format!("{one}\n{other}\n");
    }
    assert_parts(&log, &[("gfx90a", Stated), ("gfx942", Stated)]);
}
