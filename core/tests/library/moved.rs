//! The line on what a rebuild did.

use kdscope_present::moved;

use super::*;

fn using(vgprs: u32) -> Kernel {
    let mut kernel = kernel("k", "gfx90a").vgprs(vgprs);
    kernel.metadata().max_workgroup_size = Some(256);
    kernel.0.facts.launch.dynamic_lds = Some(0);
    kernel
}

#[test]
fn it_names_each_figure_that_moved() {
    let line = |old: Kernel, new: Kernel| moved(&old.0, &new.0);
    assert_eq!(line(using(102), using(102)), None);
    assert_eq!(
        line(using(102), using(88)).unwrap(),
        "VGPRs 102 → 88, waves 4 → 5"
    );
    assert_eq!(line(using(102), using(103)).unwrap(), "VGPRs 102 → 103");
    assert_eq!(
        line(using(102), using(102).spills(4).scratch(2048)).unwrap(),
        "VGPR spills 0 → 4, scratch 0 → 2 KiB"
    );
}

#[test]
fn an_upper_bound_is_marked() {
    let (old, mut new) = (using(102), using(102));
    new.0.facts.launch.dynamic_lds = None;
    new.0.facts.has_code = true;
    assert_eq!(moved(&old.0, &new.0).unwrap(), "waves 4 → ≤4");
}
