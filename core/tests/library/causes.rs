//! Why a kernel changed.

use kdscope_library::Cause;

use super::*;

fn in_groups_of(size: u32) -> Kernel {
    let mut kernel = kernel("k", "gfx90a");
    kernel.metadata().max_workgroup_size = Some(size);
    kernel
}

fn cause(old: &Kernel, new: &Kernel) -> Option<(&'static str, String)> {
    let [old, new] = [old, new].map(|it| Summary::of(&it.0));
    Cause::between([&old, &new]).map(|it| (it.id(), it.sentence([&old, &new])))
}

#[test]
fn each_cause_and_its_opposite() {
    let k = || in_groups_of(256);
    let cases = [
        (
            k(),
            k().spills(4).scratch(20),
            ["more-spills", "fewer-spills"],
        ),
        (
            k().lds(6192),
            k().lds(3120).scratch(16),
            ["lds-to-scratch", "scratch-to-lds"],
        ),
        // The LDS that went is no multiple of the work-group.
        (
            k().lds(6192),
            k().lds(6000).scratch(16),
            ["more-stack", "less-stack"],
        ),
        (
            k().vgprs(64),
            k().vgprs(96),
            ["more-registers", "fewer-registers"],
        ),
        (k(), k().lds(40 << 10), ["more-lds", "less-lds"]),
        (
            k().vgprs(200),
            in_groups_of(1024).vgprs(128).spills(70).scratch(284),
            ["launch-bounds"; 2],
        ),
    ];
    for (old, new, ids) in cases {
        assert_eq!(
            [cause(&old, &new), cause(&new, &old)].map(|it| it.unwrap().0),
            ids
        );
    }
}

#[test]
fn an_array_that_left_lds_is_named_with_its_size() {
    let (old, new) = (
        in_groups_of(256).lds(6192),
        in_groups_of(256).lds(3120).scratch(16),
    );
    assert_eq!(
        cause(&old, &new).unwrap().1,
        "Scratch is new and nothing spills, while LDS fell by 12 B a work-item: a private array is no longer kept in LDS."
    );
}

#[test]
fn no_cause_is_given_where_nothing_is_lost_or_the_spills_are_unknown() {
    let k = || in_groups_of(256);
    assert_eq!(cause(&k(), &k().vgprs(32).lds(64)), None);
    let mut uncounted = k().scratch(16);
    uncounted.metadata().vgpr_spills = None;
    assert_eq!(cause(&k(), &uncounted), None);
}
