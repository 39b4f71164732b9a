//! Buffer resources against llc and llvm-mc.

use kdscope_conformance::{families_in_llvm_22, llvm};
use kdscope_model::descriptor::Descriptor;
use kdscope_model::layout::Layout;
use kdscope_model::target::{Family, Target};
use kdscope_present::tiles;

#[test]
fn format_names_equal_llvm_mcs() {
    for processor in families_in_llvm_22().filter(|processor| processor.family != Family::Gfx125) {
        let source: String = (0..128)
            .map(|value| format!("tbuffer_load_format_x v0, off, s[0:3], s0 format:{value}\n"))
            .collect();
        let output = llvm(
            "llvm-mc-22",
            &["-triple=amdgcn", &format!("-mcpu={}", processor.name)],
            source.as_bytes(),
        )
        .unwrap();
        let output = String::from_utf8(output).unwrap();
        let lines: Vec<&str> = output
            .lines()
            .filter(|line| line.contains("tbuffer"))
            .collect();
        assert_eq!(lines.len(), 128);
        let mut buffer =
            Descriptor::new(Layout::BufferResource, Target::new(processor), vec![0; 16]).unwrap();
        // The assembler leaves a default unsaid.
        let fields: &[_] = match processor.family >= Family::Gfx10 {
            true => &[("format", "BUF_FMT_", 0, "8_UNORM")],
            false => &[
                ("data_format", "BUF_DATA_FORMAT_", 0, "8"),
                ("num_format", "BUF_NUM_FORMAT_", 4, "UNORM"),
            ],
        };
        for &(field, prefix, shift, default) in fields {
            let slot = buffer.slot(&format!("sq_buf_rsrc_word3.{field}")).unwrap();
            for value in 0..=slot.max().unwrap() {
                let line = lines[(value as usize) << shift];
                let expected = match line
                    .split_once(prefix)
                    .map(|(_, name)| name.split([',', ']']).next().unwrap())
                {
                    Some(name) if !name.starts_with("RESERVED") => name,
                    None if !line.ends_with(|last: char| last.is_ascii_digit())
                        || line.ends_with("s0") =>
                    {
                        default
                    }
                    _ => "undefined",
                };
                buffer.write(slot.bits(), value).unwrap();
                assert_eq!(
                    buffer.meaning(&slot),
                    expected,
                    "{} {field} {value}",
                    processor.name
                );
            }
        }
    }
}

#[test]
fn buffers_that_llc_builds_read_back() {
    let source = "define amdgpu_ps void @build() {
          %buffer = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) inttoptr (i64 139637981642752 to ptr addrspace(1)), i16 0, i64 70001, i32 0)
          %strided = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) null, i16 48, i64 1, i32 0)
          call void asm sideeffect \"\", \"{s[0:3]},{s[4:7]}\"(ptr addrspace(8) %buffer, ptr addrspace(8) %strided)
          ret void
        }";
    for processor in families_in_llvm_22() {
        let arguments = [
            "-mtriple=amdgcn-amd-amdpal",
            &format!("-mcpu={}", processor.name),
            "-o",
            "-",
        ];
        let assembly =
            String::from_utf8(llvm("llc-22", &arguments, source.as_bytes()).unwrap()).unwrap();
        let sgprs = run_moves(&assembly);
        let read = |words: &[u32]| {
            let bytes = words.iter().flat_map(|word| word.to_le_bytes()).collect();
            Descriptor::new(Layout::BufferResource, Target::new(processor), bytes).unwrap()
        };
        let (raw, strided) = (tiles(&read(&sgprs[..4])), tiles(&read(&sgprs[4..8])));
        assert_eq!(
            (&*raw[0].value, &*strided[2].value),
            ("0x7f00004b0000", "48 B"),
            "{}\n{assembly}",
            processor.name
        );
        assert!(
            format!("{} {}", raw[1].value, raw[1].detail).contains("70001"),
            "{}",
            processor.name
        );
    }
}

/// The first SGPRs after the constant moves of some assembly.
fn run_moves(assembly: &str) -> [u32; 16] {
    let mut sgprs = [0; 16];
    let index = |name: &str| {
        name.trim_start_matches(['s', '['])
            .split(':')
            .next()?
            .parse::<usize>()
            .ok()
    };
    for line in assembly
        .lines()
        .map(str::trim)
        .filter(|line| line.starts_with("s_mov"))
    {
        let (to, from) = line.split_once(' ').unwrap().1.split_once(", ").unwrap();
        let from = from.trim_start_matches("lit64(").trim_end_matches(')');
        let value = match (from.starts_with('s'), from.strip_prefix("0x")) {
            (true, _) => {
                u64::from(sgprs[index(from).unwrap()])
                    | u64::from(sgprs[index(from).unwrap() + 1]) << 32
            }
            (_, Some(digits)) => u64::from_str_radix(digits, 16).unwrap(),
            _ => from.parse::<i64>().unwrap() as u64,
        };
        let to_index = index(to).unwrap();
        sgprs[to_index] = value as u32;
        if to.contains(':') {
            sgprs[to_index + 1] = (value >> 32) as u32;
        }
    }
    sgprs
}
