//! A limit that may hide a kernel, a figure or a finding is never reached in silence. The figures are those of docs/inputs.md.

use kdscope_binary::{NoticeKind, read};
use kdscope_model::analysis;
use object::LittleEndian as LE;
use object::elf::{SHT_NOBITS, SHT_NOTE, SHT_PROGBITS, SHT_STRTAB, SHT_SYMTAB};

use crate::building::*;
use crate::{bundle, notices, with};

/// The file that `make` gives at the limit is read without a word, and one past it gets a notice that names the limit.
#[track_caller]
fn assert_limit(limit: usize, what: &str, make: impl Fn(usize) -> Vec<u8>) {
    assert_eq!(notices(&read(&make(limit))), "");
    assert_reported(&make(limit + 1), &format!("more than {limit} {what}"));
}

#[track_caller]
fn assert_reported(file: &[u8], words: &str) {
    let contents = read(file);
    let notice = contents
        .notices
        .iter()
        .find(|it| it.message.contains(words));
    assert!(
        notice.is_some_and(|it| it.kind.is_problem()),
        "{}",
        notices(&contents)
    );
}

fn with_metadata(object: &[u8], key: &str, items: &[Vec<u8>]) -> Vec<u8> {
    with_contents(
        object,
        SHT_NOTE,
        &note("AMDGPU", 32, &map(&[(key, list(items))])),
    )
}

fn with_kernels(entries: &[Vec<u8>]) -> Vec<u8> {
    with_metadata(fixture!("k.co"), "amdhsa.kernels", entries)
}

fn with_pipeline(pipeline: Vec<u8>) -> Vec<u8> {
    let pipelines = [pipeline];
    // Without its functions' symbols, it need not describe them.
    with_contents(
        &with_metadata(fixture!("pal.o"), "amdpal.pipelines", &pipelines),
        SHT_SYMTAB,
        &[0; 24],
    )
}

fn with_yaml(text: &str) -> Vec<u8> {
    with_contents(
        fixture!("v2.o"),
        SHT_NOTE,
        &note("AMD", 10, text.as_bytes()),
    )
}

#[test]
fn note_sections() {
    for object in [fixture!("k.co"), fixture!("pal.o")] {
        let mut empty = first_of(object, SHT_NOTE).1;
        empty.sh_size.set(LE, 0);
        assert_limit(8, "note sections", |count| {
            with_sections(object, |all| all.extend(vec![empty; count - 1]))
        });
    }
}

#[test]
fn notes() {
    let object = fixture!("k.co");
    assert_limit(65_536, "notes", |count| {
        let notes = [
            &note("X", 0, b"").repeat(count - 1),
            contents(object, SHT_NOTE),
        ];
        with_contents(object, SHT_NOTE, &notes.concat())
    });
}

#[test]
fn kernels_in_the_metadata() {
    assert_reported(
        &with_kernels(&vec![vec![0xc0]; (1 << 20) + 1]),
        "more than 1048576 kernels",
    );
}

#[test]
fn an_entry_without_a_symbol() {
    assert_reported(
        &with_kernels(&[map(&[(".name", string("k"))])]),
        "names no kernel",
    );
}

#[test]
fn arguments() {
    assert_limit(16_384, "arguments", |count| {
        let arguments = list(&vec![map(&[(".size", number(1))]); count]);
        with_kernels(&[map(&[(".symbol", string("k.kd")), (".args", arguments)])])
    });
    assert_limit(16_384, "arguments", |count| {
        with_yaml(&format!(
            "Kernels:\n- Name: scale\n  Args:\n{}",
            "  - Size: 1\n".repeat(count)
        ))
    });
}

#[test]
fn namesakes() {
    assert_limit(64, "kernels or entries", |count| {
        let entry = |size| {
            map(&[
                (".symbol", string("k.kd")),
                (".group_segment_fixed_size", number(size)),
            ])
        };
        with_kernels(&Vec::from_iter((0..count).map(entry)))
    });
}

#[test]
fn yaml_nesting() {
    assert_reported(
        &with_yaml(&("[".repeat(20) + &"]".repeat(20))),
        "limit of 16 levels",
    );
}

#[test]
fn pal_registers() {
    let with_registers = |registers| with_pipeline(map(&[(".registers", registers)]));
    assert_limit(65_536, "registers", |count| {
        with_registers(long_map(count, |key| {
            [number(0x2000_0000 + key), number(0)]
        }))
    });
    assert_reported(
        &with_registers(long_map(1, |_| [number(0x2e12), string("x")])),
        "no 32-bit number",
    );
}

#[test]
fn legacy_pal_registers() {
    let file = with_contents(
        fixture!("pal-legacy.o"),
        SHT_NOTE,
        &note("AMD", 12, &vec![0; 65_537 * 8]),
    );
    assert_reported(&file, "more than the limit of 65536");
}

#[test]
fn named_values() {
    assert_limit(4096, "named values", |count| {
        let values = long_map(count, |key| [string(&format!(".v{key}")), number(0)]);
        with_pipeline(map(&[(".shader_functions", map(&[("f", values)]))]))
    });
}

#[test]
fn shaders() {
    let functions = long_map(65_537, |key| [string(&format!("f{key}")), map(&[])]);
    assert_reported(
        &with_pipeline(map(&[(".shader_functions", functions)])),
        "more than 65536 shaders",
    );
}

#[test]
fn symbols_that_share_a_long_name() {
    let object = fixture!("v5.o");
    let strings = contents(object, SHT_STRTAB);
    let long = with_contents(
        object,
        SHT_STRTAB,
        &[strings, &vec![b'a'; 1 << 20], &[0]].concat(),
    );
    // Of no type, and of a function; both are in the third section.
    for info in [0, 2] {
        let symbol = with(
            &with(&[0; 24], 0, &(strings.len() as u32).to_le_bytes()),
            4,
            &[info, 0, 2],
        );
        let with_copies = |count| {
            with_contents(
                &long,
                SHT_SYMTAB,
                &[contents(object, SHT_SYMTAB), &symbol.repeat(count)].concat(),
            )
        };
        assert_eq!(crate::notices(&read(&with_copies(4))), "");
        assert_reported(
            &with_copies(6),
            "1 MiB plus 4 times their table, which is the limit",
        );
    }
}

#[test]
fn the_search_for_descriptors_without_a_symbol() {
    // Its metadata lists fewer kernels than its symbols do, so its data is searched.
    let object = fixture!("one-described.co");
    let mut data = first_of(object, SHT_PROGBITS).1;
    data.sh_offset.set(LE, object.len() as u64);
    data.sh_size.set(LE, 1 << 20);
    let padded = [object, &vec![0; 1 << 20]].concat();
    let with_copies = |count| with_sections(&padded, |all| all.extend(vec![data; count]));
    assert_eq!(notices(&read(&with_copies(17))), "");
    assert_reported(&with_copies(256), "more than 256 MiB to search");
}

#[test]
fn many_code_sections_hide_no_entry_that_lies_between_them() {
    let object = fixture!("k.co");
    let descriptor = read(object).objects[0].kernels[0].offset().unwrap() as usize;
    let distance = u64::from_le_bytes(object[descriptor + 16..][..8].try_into().unwrap());
    let astray = with(object, descriptor + 16, &(distance + 0x8000).to_le_bytes());
    let findings = |object: &[u8], count: u64| {
        let file = with_sections(object, |all| {
            let mut code = *all
                .iter()
                .find(|it| it.sh_flags.get(LE).0 & 4 != 0)
                .unwrap();
            code.sh_type.set(LE, SHT_NOBITS);
            for index in 1..=count {
                code.sh_addr.set(LE, index << 16);
                all.push(code);
            }
        });
        let contents = read(&file);
        let findings = analysis::check(contents.descriptors().next().unwrap());
        Vec::from_iter(findings.iter().map(|it| it.id.to_string()))
    };
    assert_ne!(findings(&astray, 1), findings(object, 1));
    assert_eq!(findings(&astray, 20), findings(&astray, 1));
    assert_eq!(findings(object, 20), findings(object, 1));
}

#[test]
fn bitcode_is_for_amd_if_only_its_processor_says_so() {
    let contents = read(&bundle(&[("gfx90a", b"BC\xc0\xde\x35\x14\0\0")]));
    assert_eq!(contents.notices[0].kind, NoticeKind::Elsewhere);
}
