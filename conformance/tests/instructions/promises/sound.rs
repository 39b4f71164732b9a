//! What compilers made gets no error and no warning, and mostly a proof.

use kdscope_binary as binary;
use kdscope_model::analysis::{Answer, Promise, Severity, check, verdicts};
use kdscope_model::descriptor::Descriptor;
use kdscope_present::VerdictTally;
use rayon::prelude::*;

use super::build::{KERNELS, RECURSION, compile};
use crate::libraries::{COMPILED, each_object};

fn problems(descriptor: &Descriptor) -> Vec<String> {
    let findings = check(descriptor)
        .into_iter()
        .filter(|it| it.severity > Severity::Note);
    // That is a true fault of clang before version 17.
    let findings = findings.filter(|it| it.id != "xnack-sgpr-margin");
    findings
        .map(|it| format!("{}: {}", descriptor.facts.name, it.message))
        .collect()
}

#[test]
fn three_compilers_at_every_level_break_no_promise() {
    let processors: [(u32, &[&str]); 3] = [
        (14, &["gfx803", "gfx90a", "gfx1030"]),
        (22, &["gfx700", "gfx906", "gfx942", "gfx1100"]),
        (23, &["gfx1010", "gfx950", "gfx1201", "gfx1250"]),
    ];
    let builds = processors
        .iter()
        .flat_map(|(version, names)| names.iter().map(move |name| (*version, *name)));
    let builds = Vec::from_iter(
        builds.flat_map(|build| ["-O0", "-O1", "-O2", "-O3"].map(|level| (build, level))),
    );
    let of_build = |((version, name), level)| {
        let files = [KERNELS, RECURSION]
            .map(|it| binary::read(&compile(it, version, name, &[level, "-c"])));
        let kernels = || files.iter().flat_map(|it| it.descriptors());
        assert_eq!(kernels().filter(|it| it.code().is_ok()).count(), 15);
        let each = kernels().flat_map(problems);
        Vec::from_iter(each.map(|it| format!("clang {version} {name} {level} {it}")))
    };
    let found: Vec<_> = builds.into_par_iter().flat_map(of_build).collect();
    assert!(found.is_empty(), "{}", found.join("\n"));
}

/// `docs/verification.md` has the shares that this prints.
#[test]
fn most_released_kernels_are_proved() {
    let (mut tally, mut all, mut proved) = (VerdictTally::default(), 0, [0; 2]);
    for name in COMPILED {
        each_object(name, |mut object| {
            object.read_code(0..object.kernels.len());
            for descriptor in object.kernels.iter().map(|it| &it.descriptor) {
                assert_eq!(problems(descriptor), [""; 0], "{name}");
                let found = verdicts(descriptor, &check(descriptor));
                for (count, promise) in proved.iter_mut().zip([Promise::Kernarg, Promise::Scratch])
                {
                    *count += usize::from(found[promise as usize].answer == Answer::Fits);
                }
                tally.add(&found);
                all += 1;
            }
        });
    }
    tally.rows().iter().for_each(|row| println!("{row:?}"));
    assert!(
        proved.iter().all(|count| count * 100 >= all * 95),
        "{proved:?} of {all}"
    );
}
