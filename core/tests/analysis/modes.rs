//! Settings that a compiler always writes in step with something else.

use kdscope_model::analysis::{Severity, sample};

use crate::*;

fn only_warning(descriptor: &Descriptor) -> &'static str {
    let findings = check(descriptor);
    assert_eq!(findings.len(), 1, "{findings:?}");
    assert_eq!(findings[0].severity, Severity::Warning);
    findings[0].id
}

/// llc writes the bit with a size of 5, and no bit with 6.
#[test]
fn wavefront_size_must_agree_with_the_wave32_bit() {
    let with = |target, bit, log2| {
        let kernel = sample::kernel_code(target)
            .with(SGPRS, 0)
            .with("wavefront_size", log2);
        kernel.with("code_properties.enable_wavefront_size32", bit)
    };
    for (bit, agreeing, other, lanes) in [(1, 5, 6, 32), (0, 6, 5, 64)] {
        assert_eq!(check(&with("gfx1010", bit, agreeing)), []);
        let mut descriptor = with("gfx1010", bit, other);
        assert_eq!(only_warning(&descriptor), "metadata-mismatch");
        assert_eq!(check(&descriptor)[0].fix, None);
        metadata(&mut descriptor).wave_size = Some(lanes);
        assert_eq!(fixed(&descriptor).get("wavefront_size"), Some(agreeing));
    }
    let lacking = sample::kernel_code("gfx900").with("wavefront_size", 5);
    assert_eq!(found(&lacking), ["resource-limit"]);
}

/// llc writes field 11 for both processors, whatever the code uses.
#[test]
fn the_sgpr_init_bug_fixes_the_count() {
    for target in ["gfx802", "gfx805"] {
        assert_eq!(check(&edited(target, &[(SGPRS, 11)])), []);
        let mut small = edited(target, &[(SGPRS, 1)]);
        assert_eq!(only_warning(&small), "sgpr-shortfall");
        assert_eq!(fixed(&small).get(SGPRS), Some(11));
        metadata(&mut small).sgprs = Some(40);
        assert_eq!(found(&small), ["sgpr-shortfall"]);
        assert_eq!(fixed(&small).get(SGPRS), Some(11));
        assert_eq!(
            only_warning(&edited(target, &[(SGPRS, 12)])),
            "sgpr-shortfall"
        );
    }
    assert_eq!(check(&edited("gfx803", &[(SGPRS, 1)])), []);
}

#[test]
fn wgp_mode_is_held_against_the_metadata() {
    const WGP_MODE: &str = "compute_pgm_rsrc1.wgp_mode";
    let compiled = first_in(include_bytes!("../fixtures/binaries/v5.hsaco"));
    assert_eq!(check(&compiled), []);
    let in_cu_mode = compiled.clone().with(WGP_MODE, 0);
    let built_for_cu_mode = compiled.with_metadata(|it| it.wgp_mode = Some(false));
    for (descriptor, bit) in [(in_cu_mode, 1), (built_for_cu_mode, 0)] {
        assert_eq!(only_warning(&descriptor), "metadata-mismatch");
        assert_eq!(fixed(&descriptor).get(WGP_MODE), Some(bit));
        assert_eq!(
            check(&descriptor.with_metadata(|it| it.wgp_mode = None)),
            []
        );
    }
}
