//! Links that must open in every release. Never edit one: add another.
//!
//! They were written from `docs/links.md` with zlib, not by our encoder.

use kdscope_link::{self as link, Embed, Error};
use kdscope_model::crash::{AccessKind, Client, Event, Pointer, Precision, Reporter};
use kdscope_model::descriptor::{Placement, ProcessorSource};
use kdscope_model::layout::Layout;

const PLAIN: &str = "v1/Y2RgYrJnZ0XZ0gIBE4MKxn6ADSjFAZ1ADXcib0";
pub const EDITED: &str =
    "v1/Y2RgYrLnY3Z0gIBmsZ0Z1gAkoxQHitHfJRJakp6ahkbI4uCEZ1kGOqAZ0qMjUxggA7j6OlA";
const EVERY_FACT: &str = "v1/5Y49bsJAGESZ2mV2bNTaGSDGUZ2FSIwiISQnTsTSwLO4klx5YwIEGBKNPlKDli4iI5ADWvGc008yDk1lFW7sTKt3y2ib9uYL0bgCkRKfQ1Z0eBg4NKgA2so2qOgCZ2pQAdCTMIIQRgGOqo8H130t6Z2SwCMeAIbQevRdZ0lldJdq7Sj2KXlFmTNMUlDz0gIKgQ9Z0Z2gxf879Wq93HSfd2VavU1OZ1b4p6mrysoqX8dofgtZ0pVShDUkbKbb8p84DCHsWEZ1Jl9sZ0UnZ06JulAeng6svvZ1BgDX0";
const FRAGMENT: &str = "v1/Y2RkZ0mIyZ0mQWYEAGDoyGLALZ2kQBIkJ0BABXYRmo";
const REGISTERS_WITH_A_LATER_TAG: &str = "v1/Y2RkYmJyZ0GDm4NZ0hYGBgYWA4wZ0qTWJJaBACSxhSm";
const LATER_PROCESSOR: &str = "v1/Y2RgYvrHwOzAQCJwYFjP0AGkGaF8AOIT4EY";
const CODE: &str = "v1/lYZ2NSsNQEIXPmfuXtIUWXYlQLigYaCm3qeDSPIBPkE2ItxYXYiQp6k43gmZ2jCZ2kwpkVxKc5m5sA3HzOEyCVUgX9WgQZ18953fZ1fRNyFKYK1JTjFXIXgk7JZ0SehedgYOFYJsxSrgYshZ1SYUzsjRdkeWIagUZ1p6EeZ1EI8PcMnc8Z2Z1Gl59MZ2Z0APSlRSITlA8fMK9wPgutvU23lbdtmlvqvVT0659s9nMZ2ePFfDfYCXC4fZ1EIx3Cgd2pxFXrXkGcjjH9vcieUiZ0iDrorXbX2Z2c8a49D2cICX3G9kXTOLQGQ";
const CRASH: &str = "v1/Y2RgYrJnYHZ0gIBE4MKxn6ADSjFCZ1agsjswMTNyNQghEiyAiRhClgYCJsKAtBZ0Z2wnADQqGBm1mRiYGVjYGAIOvE2sZ02VgZ0Z1BlbBBNYBRnZ0GxgEiqOL0Z2MLEnOK1EoywWSGgaaTFyMrNl6GZ0kFTIwcLAysDGymjKqMjAVMCuk5Z1UmJOfE5Z1Ykp8SnlZ1UUpCmUGOmBcHG1iZ0RrLzMDKyMjGyMLOwgF0GQBbCwij";

fn ending_in(row: &str) -> String {
    "00".repeat(48) + &row.replace(' ', "")
}

#[test]
fn a_plain_link() {
    let view = link::decode(PLAIN).unwrap();
    assert_eq!(view.shown.descriptor.layout(), Layout::KernelDescriptor);
    assert_eq!(view.shown.descriptor.target.to_string(), "gfx90a");
    assert_eq!(
        view.shown.descriptor.hex(),
        ending_in("4000af00 88000000 01000000 00000000")
    );
    assert_eq!(view, link::View::new(view.shown.descriptor.clone()));
}

#[test]
fn an_edited_link() {
    let view = link::decode(EDITED).unwrap();
    assert_eq!(
        view.shown.descriptor.target.to_string(),
        "gfx90a:sramecc+:xnack-"
    );
    assert_eq!(
        view.shown.descriptor.hex(),
        ending_in("0000af00 88000000 01000000 00000000")
    );
    assert_eq!(
        view.shown.original.unwrap().hex(),
        ending_in("4000af00 88000000 01000000 00000000")
    );
    assert_eq!(view.shown.descriptor.facts.name, "_Z4edgev");
    assert_eq!(view.shown.descriptor.facts.code_object_version, Some(4));
    assert_eq!(view.selected_bit, Some(48 * 8 + 6));
}

#[test]
fn a_link_with_every_fact() {
    let view = link::decode(EVERY_FACT).unwrap();
    let facts = &view.shown.descriptor.facts;
    let m = facts.metadata.as_ref().unwrap();
    assert_eq!(
        [
            m.vgprs,
            m.agprs,
            m.sgprs,
            m.lds_bytes,
            m.scratch_bytes,
            m.kernarg_bytes
        ],
        [33, 21, 15, 4096, 16, 264].map(Some)
    );
    assert_eq!(
        [
            m.wave_size,
            m.max_workgroup_size,
            m.required_workgroup_size,
            m.vgpr_spills,
            m.sgpr_spills
        ],
        [64, 1024, 256, 2, 3].map(Some)
    );
    assert_eq!((m.dynamic_stack, m.wgp_mode), (Some(true), Some(false)));
    let arguments: Vec<_> = m
        .arguments
        .iter()
        .map(|a| (a.offset, a.size, &*a.kind, &*a.name, &*a.type_name))
        .collect();
    assert_eq!(
        arguments,
        [
            (0, 8, "global_buffer", "out", "float*"),
            (8, 4, "hidden_dynamic_lds_size", "", ""),
            (12, 2, "hidden_completion_action", "", "")
        ]
    );
    assert_eq!(m.named, [(".lds_size".into(), "4608".into())]);
    assert_eq!(
        (facts.wave_size, facts.producer.as_deref()),
        (Some(64), Some("clang version 14.0.6"))
    );
    assert_eq!(
        (
            facts.launch.workgroup_size,
            facts.launch.dynamic_lds,
            &*facts.defaults
        ),
        (Some(512), Some(2048), &[0xff][..])
    );
    let Some(Placement::Linked {
        address,
        code,
        loaded,
        ..
    }) = &facts.placement
    else {
        panic!("not linked")
    };
    assert_eq!(
        (*address, code.len(), &code[0], loaded),
        (0x540, 1, &(0x1600..0x1700), &(0..0x2800))
    );

    let compared = &view.compared.as_ref().unwrap().descriptor;
    assert_eq!(
        (compared.layout(), compared.target.processor.name),
        (Layout::AmdKernelCode, "gfx700")
    );
    assert_eq!(compared.facts.processor, ProcessorSource::Unknown(0x7e));
    assert_eq!(compared.facts.placement, Some(Placement::Relocated));
    assert_eq!(link::decode(&link::encode(&view).unwrap()).unwrap(), view);
}

#[test]
fn a_fragment_keeps_its_unknown_bits() {
    let descriptor = link::decode(FRAGMENT).unwrap().shown.descriptor;
    assert_eq!(
        (descriptor.layout(), descriptor.target.processor.name),
        (Layout::BufferResource, "gfx1010")
    );
    assert_eq!(descriptor.hex(), "?".repeat(24) + "00400131");
    assert_eq!(descriptor.facts.processor, ProcessorSource::Assumed);
}

#[test]
fn a_tag_from_a_later_release_is_skipped() {
    let descriptor = link::decode(REGISTERS_WITH_A_LATER_TAG)
        .unwrap()
        .shown
        .descriptor;
    assert_eq!(
        (descriptor.layout(), descriptor.target.processor.name),
        (Layout::Registers, "gfx1100")
    );
    assert_eq!(descriptor.hex(), "0b2c000000040000");
}

#[test]
fn what_only_a_later_release_can_read_is_refused() {
    assert_eq!(link::decode(LATER_PROCESSOR), Err(Error::Newer));
    assert_eq!(
        link::decode("https://example.org/#v2/abc"),
        Err(Error::Newer)
    );
}

#[test]
fn the_embed_flag() {
    let embed = |flag| link::decode(&format!("{PLAIN}{flag}")).unwrap().embed;
    let parts = ["findings", "occupancy", "registers", "code", "comparison"];
    for (id, &part) in parts.into_iter().zip(link::Part::ALL) {
        let link = format!("{PLAIN}&embed={id}");
        let view = link::decode(&link).unwrap();
        assert_eq!(view.embed, Some(Embed::Part(part)));
        assert!(
            link::encode(&view)
                .unwrap()
                .ends_with(&format!("&embed={id}"))
        );
    }
    assert_eq!(embed("&embed"), Some(Embed::Descriptor));
    assert_eq!(
        embed("&embed=compute_pgm_rsrc1)."),
        Some(Embed::Word("compute_pgm_rsrc1".into()))
    );
}

/// The first release made this link from clang 23's object for gfx1170, which it did not know.
#[test]
fn a_processor_that_the_links_maker_did_not_know_is_read_as_itself() {
    let link = "v1/hYu5EYNAFMWeZ2t9dlsOYEpy6A2emEYeOmGEogkIJKYOrABRqJGT2jd6vrpNO9xxNoZ1cyl1IOl4sMiVTwKzZ2wd97BVo9KdAWvTFZ1p3p8HtBUyguZ2H2DaQjewQmWptl2V51g";
    let kernel = link::decode(link).unwrap().shown.descriptor;
    assert_eq!(kernel.target.to_string(), "gfx1170");
    assert_eq!(kernel.facts.processor, ProcessorSource::Stated);
    // clang's `; VGPRBlocks:` and `; Occupancy:`.
    let resources = kdscope_model::analysis::resources(&kernel);
    assert_eq!((resources.vgprs, resources.occupancy), (Some(104), Some(9)));
}

#[test]
fn polaris_and_gfx803_keep_their_wave_slots() {
    for (link, slots) in [
        ("v1/Y2RgYtISYHZ0goBAAAPjVAog", 8),
        ("v1/Y2RgYtJiYHZ0goBAAAGhEUiQ", 10),
    ] {
        let view = link::decode(link).unwrap();
        let resources = kdscope_model::analysis::resources(&view.shown.descriptor);
        assert_eq!(resources.occupancy, Some(slots));
        assert_eq!(link::decode(&link::encode(&view).unwrap()).unwrap(), view);
    }
}

#[test]
fn a_link_of_the_code_view() {
    use kdscope_model::listing::{File, PartKind, Registers, Spill};
    let code = link::decode(CODE).unwrap().code.unwrap();
    let chart = code
        .outline
        .chart
        .iter()
        .map(|it| (it.live_vgprs, it.has_spill));
    assert_eq!(Vec::from_iter(chart), [(3, false), (40, true), (1, false)]);
    let [kernel, inner] = &code.outline.parts[..] else {
        panic!("{code:?}")
    };
    assert_eq!(
        (kernel.kind, kernel.instructions, kernel.mix[1]),
        (PartKind::Kernel, 90, 30)
    );
    assert_eq!(
        (inner.kind, inner.lines.clone(), inner.peak, inner.spills),
        (PartKind::Loop(1), 50..52, Some((40, 51)), 1)
    );
    assert_eq!(inner.source.as_ref().unwrap().line, Some(12));
    assert_eq!(
        (code.outline.lines, code.listing.first_line, code.selection),
        (90, 50, 1..2)
    );
    let [store, branch] = &code.listing.lines[..] else {
        panic!("{:?}", code.listing)
    };
    assert_eq!(
        (store.offset, store.spill, store.live_vgprs),
        (Some(0x100), Some(Spill::Store), Some(39))
    );
    assert_eq!(
        store.spans[1].registers(),
        Some(Registers::new(File::Vgpr, 7, 1))
    );
    assert_eq!(store.source().unwrap().file.as_deref(), Some("a.cl"));
    assert_eq!(
        (&*branch.text, branch.target),
        ("s_cbranch_scc1 .L0", Some(0))
    );
}

#[test]
fn a_link_with_a_packet_and_a_crash() {
    let kernel = link::decode(CRASH).unwrap().shown.descriptor;
    let (packet, crash) = (
        kernel.facts.launch.packet().unwrap(),
        kernel.facts.crash.as_ref().unwrap(),
    );
    assert_eq!(
        (packet.grid(), packet.workgroup()),
        (Some([256, 1, 1]), Some([64, 1, 1]))
    );
    assert_eq!(
        (packet.lds_bytes(), packet.kernel_address()),
        (Some(512), None)
    );
    assert_eq!(
        (crash.status, crash.reporter, crash.event),
        (Some(43), Some(Reporter::Queue), Some(Event::MemoryFault))
    );
    let fault = crash.fault;
    assert_eq!(
        (fault.address, fault.is_write, fault.client),
        (
            Some(0x7f61edc05000),
            Some(false),
            Some(Client::VectorMemory)
        )
    );
    let stop = kernel.stop().unwrap();
    assert_eq!(
        (crash.counter.in_kernel, stop.at.offset, stop.precision),
        (Some(64), 64, Precision::Exact)
    );
    assert_eq!(stop.source.as_ref().unwrap().line, Some(8));
    let access = &stop.accesses.as_ref().unwrap()[0];
    assert_eq!(
        (access.kind, access.is_awaited, &access.pointer),
        (AccessKind::Load, true, &Pointer::Argument(8))
    );
}
