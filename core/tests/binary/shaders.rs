use kdscope_model::descriptor::Descriptor;

use crate::{find, only_object, with};

fn shaders(file: &[u8]) -> Vec<Descriptor> {
    only_object(file)
        .kernels
        .into_iter()
        .map(|kernel| kernel.descriptor)
        .collect()
}

fn names(shaders: &[Descriptor]) -> Vec<&str> {
    shaders.iter().map(|shader| &*shader.facts.name).collect()
}

fn pairs(shader: &Descriptor) -> Vec<(u32, u32)> {
    let word = |bytes: &[u8]| u32::from_le_bytes(bytes.try_into().unwrap());
    shader
        .bytes()
        .chunks(8)
        .map(|pair| (word(&pair[..4]), word(&pair[4..])))
        .collect()
}

fn keys(shader: &Descriptor) -> Vec<u32> {
    pairs(shader).into_iter().map(|(key, _)| key).collect()
}

#[test]
fn mesa_lists_are_split_by_function() {
    let shaders = shaders(fixture!("mesa.o"));
    assert_eq!(names(&shaders), ["shade", "place", "count", "helper"]);
    assert_eq!(keys(&shaders[1]), [0xb128, 0x286e8, 4, 8]);
    assert!(pairs(&shaders[0]).contains(&(0xb02c, 0x400)));
    assert_eq!(shaders[0].facts.wave_size, None);
}

#[test]
fn pal_registers_are_split_by_stage_with_their_wave32_flags() {
    let shaders = shaders(fixture!("pal.o"));
    assert_eq!(names(&shaders), ["place", "shade", "count", "helper"]);
    assert_eq!(keys(&shaders[0]), [0x2c4a, 0x2c4b, 0xa2d5]);
    assert_eq!(keys(&shaders[1]), [0x2c0a, 0x2c0b, 0xa1b3, 0xa1b4, 0xa1b6]);
    assert_eq!(keys(&shaders[2]), [0x2e00, 0x2e12, 0x2e13]);
    assert!(
        shaders[..3]
            .iter()
            .all(|shader| shader.stated_wave_size() == Some(32))
    );
    assert_eq!(shaders[0].facts.metadata.as_ref().unwrap().vgprs, Some(21));
}

#[test]
fn the_legacy_note_keeps_pseudo_and_unknown_registers() {
    let shaders = shaders(fixture!("pal-legacy.o"));
    assert_eq!(names(&shaders), ["vs", "ps", "cs", "pipeline"]);
    assert!(pairs(&shaders[0]).contains(&(0x1000_0025, 21)));
    assert!(pairs(&shaders[1]).contains(&(0x2c0b, 0x800)));
    assert_eq!(pairs(&shaders[3]), [(0x1234, 7)]);
}

#[test]
fn pal_v3_has_named_values_and_no_bytes() {
    let shaders = shaders(fixture!("pal-v3.o"));
    assert!(shaders.iter().all(|shader| shader.bytes().is_empty()));
    let [vertex, pixel] = [0, 1].map(|index| shaders[index].facts.metadata.clone().unwrap());
    assert_eq!(
        (vertex.vgprs, vertex.lds_bytes, pixel.lds_bytes),
        (Some(21), Some(0), Some(4096))
    );
    let input = (
        ".spi_ps_input_ena.persp_sample_ena".to_string(),
        "true".to_string(),
    );
    assert!(pixel.named.contains(&input) && !vertex.named.contains(&input));
}

#[test]
fn mesa_lists_take_no_names_from_functions_in_several_sections() {
    assert_eq!(
        names(&shaders(fixture!("mesa-sections.o"))),
        ["function 1", "function 2"]
    );
}

#[test]
fn a_wave32_kernel_that_lacks_the_flag_is_not_called_wave64() {
    let kernel = shaders(fixture!("pal-kernel.o")).remove(0);
    assert!(!keys(&kernel).contains(&0x2e00));
    assert_eq!((kernel.stated_wave_size(), kernel.wave_size()), (None, 32));
}

#[test]
fn a_long_pal_list_is_kept_item_by_item() {
    // A value of true becomes a list of nine, which takes up what the key gives up.
    let file = fixture!("pal-v3.o");
    let at = find(file, b"\xb1.persp_sample_ena\xc3");
    let file = with(
        file,
        at,
        b"\xa8.numbers\x99\x01\x02\x03\x04\x05\x06\x07\x08\x09",
    );
    let named = shaders(&file).remove(1).facts.metadata.unwrap().named;
    assert!(
        named
            .iter()
            .any(|(key, value)| key.ends_with(".numbers[8]") && value == "9")
    );
}
