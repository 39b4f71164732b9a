use kdscope_model::analysis::starting_registers;
use kdscope_model::descriptor::Argument;

use crate::*;

fn map(descriptor: &Descriptor) -> String {
    let rows = starting_registers(descriptor);
    assert!(rows.iter().all(|row| descriptor.slot(&row.field).is_some()));
    rows.iter()
        .map(|row| format!("{} {}", row.register, row.holds))
        .collect::<Vec<_>>()
        .join("; ")
}

#[test]
fn each_generation_has_its_own_places() {
    for (target, row, expected) in [
        (
            "gfx900",
            "00000f00 8d090000 09000000",
            "s[0:3] private segment buffer; s[4:5] kernarg segment address; s6 work-group id X; s7 work-group id Y; s8 scratch wave offset; v0 work-item id X; v1 work-item id Y",
        ),
        (
            "gfx1100",
            "00000f00 9b030000 08040000",
            "s[0:1] kernarg segment address; s[2:12] nothing: the user SGPR count is padded; s13 work-group id X; s14 work-group id Y; s15 work-group id Z; v0[9:0] work-item id X",
        ),
        (
            "gfx1200",
            "00000f00 85120000 08040000",
            "s[0:1] kernarg segment address; ttmp9 work-group id X; ttmp7[31:16] work-group id Z; v0[9:0] work-item id X; v0[19:10] work-item id Y; v0[29:20] work-item id Z",
        ),
        (
            "gfx942",
            "00000f00 84000000 0a000000",
            "s[0:1] dispatch packet address; s[2:3] kernarg segment address: reaches past the user SGPR count; s2 work-group id X; v0[9:0] work-item id X",
        ),
    ] {
        assert_eq!(map(&kernel(target, row)), expected, "{target}");
    }
    assert!(map(&edited("gfx1250", &[])).contains("ttmp6 in a clustered launch"));
}

#[test]
fn preloaded_arguments_are_named() {
    let mut descriptor = kernel("gfx942", "40000f00 0e000000 08000500");
    assert!(map(&descriptor).contains("s[2:6] kernarg bytes 0–19"));
    for (name, kind, offset, size) in [
        ("out", "global_buffer", 0, 8),
        ("", "by_value", 8, 2),
        ("b", "by_value", 10, 1),
        ("", "hidden_global_offset_x", 16, 8),
    ] {
        let mut argument = Argument::default();
        (argument.name, argument.kind, argument.offset, argument.size) =
            (name.into(), kind.into(), offset, size);
        metadata(&mut descriptor).arguments.push(argument);
    }
    let expected = "s[2:3] argument out; s4 argument 1, argument b; s5 kernarg bytes 12–15; s6 part of argument hidden_global_offset_x";
    assert!(map(&descriptor).contains(expected), "{}", map(&descriptor));
}

#[test]
fn places_that_rest_on_unknown_bits_are_unknown() {
    let expected = "s? user inputs: the input does not give these bits; s4 work-group id X; v0[9:0] work-item id X";
    assert_eq!(
        map(&fragment(Layout::KernelDescriptor, "gfx90a", 52, 0x88)),
        expected
    );
}

#[test]
fn shaders_have_maps_too() {
    let compute = of_words(Layout::Registers, "gfx1030", &[0xb84c, 0x86]);
    assert_eq!(
        map(&compute),
        "s[0:2] the driver's user data; s3 work-group id X; v0 work-item id X"
    );
    let pixel = of_words(
        Layout::Registers,
        "gfx1030",
        &[0x286cc, 0x102, 0x286d0, 0x10a],
    );
    assert_eq!(
        map(&pixel),
        "v[0:1] persp center; v[2:4] nothing: kept for persp pull model; v5 pos x float"
    );
}
