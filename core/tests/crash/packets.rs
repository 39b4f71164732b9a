//! The packet as a layout. Its bytes are laid out by hand, from `hsa.h` and `hsa_ext_amd.h`.

use kdscope_export::{self as export, Format};
use kdscope_model::analysis::check;
use kdscope_model::descriptor::Packet;
use kdscope_model::layout::Layout;
use kdscope_present as present;

use crate::*;

const STANDARD: &str = "0215 0300 1000 0800 0200 0000 00100000 40000000 06000000 30000000 00140000 \
    40198000627f0000 8000e000627f0000 0700000000000000 00f97f10637f0000";
const EXTENDED: &str = "000b 03 02 4000 0200 0100 0000 08000000 0300 0100 04 02 01 c5 30000000 00140000 \
    40198000627f0000 8000e000627f0000 80f87f10637f0000 00f97f10637f0000";

fn bytes(digits: &str) -> Vec<u8> {
    hex::decode(digits.replace(' ', "")).unwrap()
}

fn packet(digits: &str) -> Descriptor {
    pasted(&digits.replace(' ', ""))
}

#[test]
fn each_field_lies_where_the_headers_put_it() {
    #[rustfmt::skip]
    let shared = [
        ("header.barrier", 1), ("private_segment_size", 48), ("group_segment_size", 5120), ("kernel_object", 0x7f6200801940),
        ("kernarg_address", 0x7f6200e00080), ("completion_signal", 0x7f63107ff900),
    ];
    #[rustfmt::skip]
    let standard = [
        ("header.type", 2), ("header.scacquire_fence_scope", 2), ("header.screlease_fence_scope", 2), ("setup.dimensions", 3),
        ("workgroup_size_x", 16), ("workgroup_size_y", 8), ("workgroup_size_z", 2),
        ("grid_size_x", 4096), ("grid_size_y", 64), ("grid_size_z", 6), ("reserved2", 7),
    ];
    #[rustfmt::skip]
    let extended = [
        ("header.type", 0), ("header.scacquire_fence_scope", 1), ("amd_format", 3), ("setup.dimensions", 2),
        ("cluster_count_x", 8), ("cluster_count_y", 3), ("cluster_count_z", 1), ("cluster_size_x", 4), ("cluster_size_y", 2), ("cluster_size_z", 1),
        ("perf_hint.group_mem_carveout", 0x45), ("perf_hint.reverse_dispatch_order", 1), ("dep_signal", 0x7f63107ff880),
    ];
    for (digits, own, groups) in [
        (STANDARD, &standard[..], [256, 8, 3]),
        (EXTENDED, &extended, [32, 6, 1]),
    ] {
        let packet = packet(digits);
        for &(id, value) in shared.iter().chain(own) {
            assert_eq!(packet.get(id), Some(value), "{id}");
        }
        assert_eq!(Packet::of(&packet).unwrap().workgroups(), Some(groups));
        assert_eq!(check(&packet), []);
    }
}

#[test]
fn a_packet_is_told_from_a_descriptor_by_its_content() {
    let consumed = format!("01{}", &STANDARD[2..]);
    for digits in [STANDARD, EXTENDED, &consumed] {
        assert_eq!(
            Layout::of_raw_file(&bytes(digits)),
            Some(Layout::DispatchPacket)
        );
        assert_eq!(packet(digits).layout(), Layout::DispatchPacket);
    }
    // A descriptor starts with its LDS size, which can look like any header.
    for lds in [0, 2, 0xb02, 0x1502, 0x1503, 0x3_0b02, 0x2_0100, 0x303_0b00] {
        for name in ["gather", "sort_row"] {
            let mut kernel = compiled(name);
            kernel.set("group_segment_fixed_size", lds).unwrap();
            assert_eq!(
                Layout::of_raw_file(kernel.bytes()),
                Some(Layout::KernelDescriptor)
            );
            assert_eq!(pasted(&kernel.hex()).layout(), Layout::KernelDescriptor);
        }
    }
}

#[test]
fn other_packets_are_named() {
    for (start, name) in [
        ("0315", "barrier-AND"),
        ("0515", "barrier-OR"),
        ("0401", "agent dispatch"),
    ] {
        let other = packet(&format!(
            "{start}000000000000 80f87f10637f0000 {} 00f97f10637f0000",
            "00".repeat(40)
        ));
        assert_eq!(present::tiles(&other)[0].value, name);
        assert!(Packet::of(&other).is_none());
    }
}

#[test]
fn a_packet_pastes_back_from_each_export() {
    for packet in [STANDARD, EXTENDED].map(packet) {
        for format in [
            Format::Hex,
            Format::ObjdumpRows,
            Format::FileCheck,
            Format::CArray,
            Format::Assembly,
        ] {
            let back = pasted(&export::to_text(&packet, format));
            assert_eq!(
                (back.layout(), back.bytes()),
                (packet.layout(), packet.bytes()),
                "{format:?}"
            );
        }
    }
}

#[test]
fn a_value_that_the_queue_refuses_is_marked() {
    for (id, value, marked) in [
        ("header.scacquire_fence_scope", 3, None),
        ("setup.dimensions", 0, None),
        ("setup.dimensions", 2, Some("workgroup_size_z")),
        ("grid_size_y", 0, None),
        ("workgroup_size_x", 65, None),
        ("group_segment_size", 1 << 20, None),
        ("private_segment_size", 1 << 24, None),
        ("kernel_object", 0, None),
        ("kernel_object", 0x7f6200801950, None),
        ("kernarg_address", 0x7f6200e00088, None),
    ] {
        let mut edited = packet(STANDARD);
        edited.set(id, value).unwrap();
        // It is still taken for a packet.
        let finding = check(&pasted(&edited.hex())).remove(0);
        assert_eq!(
            (finding.id, finding.field.as_deref()),
            ("invalid-packet", marked.or(Some(id)))
        );
    }
}
