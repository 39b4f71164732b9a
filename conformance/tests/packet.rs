//! The dispatch packet and the statuses, against what a C compiler makes of `hsa.h` and `hsa_ext_amd.h`.
//!
//! Debian 12 has the headers of ROCm 5.2.3. They are too old for the extended packet and for the statuses from 45 on.
//! So nothing here checks the extended packet's format number or its own fields, nor those statuses.

use std::collections::{BTreeMap, BTreeSet};
use std::process::Command;

use kdscope_conformance::llvm;
use kdscope_model::crash::Status;
use kdscope_model::descriptor::{Descriptor, Packet};
use kdscope_model::layout::Layout;
use kdscope_model::target::{Family, Processor, Target};
use kdscope_present::tiles;

const HEADERS: &str = "#include <hsa/hsa.h>\n#include <hsa/hsa_ext_amd.h>\n";
const DISPATCH: &str = "hsa_kernel_dispatch_packet_t";

/// The values of C expressions, from a program that prints them.
fn evaluate(expressions: &[String]) -> Vec<usize> {
    let print = |it| format!("printf(\"%zu\\n\", (size_t)({it}));\n");
    let body = String::from_iter(expressions.iter().map(print));
    let source = format!("#include <stdio.h>\n{HEADERS}int main(void) {{\n{body}}}");
    let folder = tempfile::tempdir().unwrap();
    let program = folder.path().join("print");
    let arguments = ["-o", program.to_str().unwrap(), "-x", "c"];
    llvm("cc", &arguments, source.as_bytes()).unwrap_or_else(|error| panic!("{error}"));
    let printed = String::from_utf8(Command::new(program).output().unwrap().stdout).unwrap();
    let values = Vec::from_iter(printed.lines().map(|it| it.parse().unwrap()));
    assert_eq!(values.len(), expressions.len());
    values
}

fn preprocessed() -> String {
    String::from_utf8(llvm("cc", &["-E", "-P", "-x", "c"], HEADERS.as_bytes()).unwrap()).unwrap()
}

fn words(source: &str) -> impl DoubleEndedIterator<Item = &str> {
    let words = source.split(|c: char| !c.is_alphanumeric() && c != '_');
    words.filter(|it| !it.is_empty())
}

/// Every constant of the headers with this prefix, by the rest of its name.
fn constants(prefix: &str) -> BTreeMap<String, usize> {
    let source = preprocessed();
    let names = BTreeSet::from_iter(words(&source).filter(|it| it.starts_with(prefix)));
    let values = evaluate(&Vec::from_iter(names.iter().map(|&it| it.into())));
    let names = names.iter().map(|it| it[prefix.len()..].into());
    names.zip(values).collect()
}

/// The offset and the size of every member of a structure.
fn members(structure: &str) -> BTreeMap<String, (usize, usize)> {
    let source = preprocessed();
    let (before, _) = source.split_once(&format!("}} {structure};")).unwrap();
    let declarations = before.rsplit_once('{').unwrap().1.split(';');
    let names = declarations.filter_map(|it| words(it.split('[').next()?).next_back());
    let names = Vec::from_iter(names.map(String::from));
    let of_each = |expression: &dyn Fn(&String) -> String| {
        evaluate(&Vec::from_iter(names.iter().map(expression)))
    };
    let offsets = of_each(&|it| format!("offsetof({structure}, {it})"));
    let sizes = of_each(&|it| format!("sizeof((({structure} *)0)->{it})"));
    let places = offsets.into_iter().zip(sizes);
    names.into_iter().zip(places).collect()
}

/// A packet that starts with these bytes.
fn packet(start: &[usize]) -> Descriptor {
    let mut bytes = Vec::from_iter(start.iter().map(|&it| it as u8));
    bytes.resize(64, 0);
    let target = Target::new(Processor::typical(Family::Gfx94));
    Descriptor::new(Layout::DispatchPacket, target, bytes).unwrap()
}

fn of_type(name: &str) -> Descriptor {
    packet(&evaluate(&[format!("HSA_PACKET_TYPE_{name}")]))
}

fn our_members(packet: &Descriptor) -> BTreeMap<String, (usize, usize)> {
    let words = packet.words().into_iter();
    (words.map(|it| (it.id(), (it.offset, it.bytes().len())))).collect()
}

#[test]
fn a_dispatch_has_the_members_of_the_structure() {
    let mut theirs = members(DISPATCH);
    // We name padding after its offset.
    let padding = theirs.remove("reserved0").unwrap();
    theirs.insert(format!("reserved_{:#x}", padding.0), padding);
    assert_eq!(our_members(&of_type("KERNEL_DISPATCH")), theirs);
    let size = evaluate(&[format!("sizeof({DISPATCH})")])[0];
    assert_eq!(Layout::DispatchPacket.size(), Some(size));
    println!("{} members", theirs.len());
}

#[test]
fn the_header_and_the_setup_have_the_bitfields_of_the_enums() {
    let (dispatch, mut theirs) = (of_type("KERNEL_DISPATCH"), BTreeMap::new());
    for (word, prefix) in [
        ("header", "HSA_PACKET_HEADER_"),
        ("setup", "HSA_KERNEL_DISPATCH_PACKET_SETUP_"),
    ] {
        let constants = constants(prefix);
        for (name, &low) in constants.iter().filter(|it| !it.0.starts_with("WIDTH_")) {
            let width = constants[&format!("WIDTH_{name}")];
            theirs.insert((word.into(), name.to_lowercase()), (low, width));
        }
    }
    let mut ours = BTreeMap::new();
    let packed = dispatch.words().into_iter().filter(|it| it.is_packed());
    for slot in packed.flat_map(|it| it.named_slots()) {
        // The header's deprecated names are our aliases.
        for name in [slot.field.name].iter().chain(slot.field.aliases) {
            ours.insert((slot.word.id(), name.to_string()), (slot.low, slot.width));
        }
    }
    assert_eq!(ours, theirs);
}

#[test]
fn types_and_scopes_have_the_numbers_of_the_enums() {
    let dispatch = of_type("KERNEL_DISPATCH");
    for (id, prefix, count) in [
        ("header.type", "HSA_PACKET_TYPE_", 6),
        ("header.scacquire_fence_scope", "HSA_FENCE_SCOPE_", 3),
        ("header.screlease_fence_scope", "HSA_FENCE_SCOPE_", 3),
    ] {
        let (ours, theirs) = (dispatch.slot(id).unwrap().field, constants(prefix));
        assert_eq!([ours.choices().unwrap().len(), theirs.len()], [count; 2]);
        for (name, value) in theirs {
            let meaning = ours.choice(value as u64).unwrap();
            let as_constant = meaning.to_uppercase().replace([' ', '-'], "_");
            assert!(as_constant.contains(&name), "{name} is called {meaning}");
        }
    }
}

#[test]
fn other_packets_launch_nothing_and_have_their_header_and_signal() {
    let format = members("hsa_amd_vendor_packet_header_t")["AmdFormat"];
    let numbers = [
        "HSA_PACKET_TYPE_VENDOR_SPECIFIC",
        "HSA_AMD_PACKET_TYPE_BARRIER_VALUE",
    ];
    let (numbers, mut start) = (evaluate(&numbers.map(String::from)), [0; 4]);
    (start[0], start[format.0]) = (numbers[0], numbers[1]);
    assert_eq!(tiles(&packet(&start))[0].value, "barrier-value");
    for (packet, structure) in [
        (of_type("BARRIER_AND"), "hsa_barrier_and_packet_t"),
        (of_type("BARRIER_OR"), "hsa_barrier_or_packet_t"),
        (of_type("AGENT_DISPATCH"), "hsa_agent_dispatch_packet_t"),
        (packet(&start), "hsa_amd_barrier_value_packet_t"),
    ] {
        let (ours, theirs) = (our_members(&packet), members(structure));
        assert!(Packet::of(&packet).is_none(), "{structure}");
        assert_eq!(ours["header"].0, theirs["header"].0, "{structure}");
        let signal = "completion_signal";
        assert_eq!(ours[signal], theirs[signal], "{structure}");
    }
}

#[test]
fn statuses_have_the_numbers_of_the_enums() {
    const PREFIX: &str = "HSA_STATUS_ERROR";
    let theirs = constants(PREFIX);
    let mut unchecked = Vec::new();
    for status in Status::all() {
        match theirs.get(&status.full_name()[PREFIX.len()..]) {
            Some(&code) => assert_eq!(status.code as usize, code, "{}", status.full_name()),
            None => unchecked.push(status.code),
        }
    }
    println!(
        "{} are equal; not in the headers: {unchecked:?}",
        theirs.len()
    );
    assert!(unchecked.iter().all(|it| (45..=50).contains(it)));
    // So we lack none of theirs.
    assert_eq!(Status::all().len(), theirs.len() + unchecked.len());
}
