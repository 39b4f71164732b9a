use super::*;

const EMPTY_KERNEL: &str = "define amdgpu_kernel void @k() { ret void }";

/// The keys that llc prints.
fn keys() -> Vec<String> {
    let flags = ["-mtriple=amdgcn-amd-mesa3d".into(), "-mcpu=gfx1010".into()];
    let source = String::from_utf8(run("llc-22", &flags, EMPTY_KERNEL).unwrap()).unwrap();
    let keys = source
        .lines()
        .filter_map(|line| Some(line.strip_prefix("\t\t")?.split_once(" = ")?.0.to_string()));
    keys.collect()
}

fn labelled(index: usize, block: &str) -> String {
    format!(".p2align 8\n.amdgpu_hsa_kernel k{index}\nk{index}:\n{block}.size k{index}, 256\n")
}

#[test]
fn random_blocks_assemble_as_llvm_mc_has_them() {
    let mut random = fastrand::Rng::with_seed(2);
    let keys = keys();
    assert!(keys.len() > 60);
    let mut count = 0;
    let in_llvm_14 = |processor: &Processor| {
        !processor.is_generic() && processor.family <= Family::Gfx103 && processor.name != "gfx1036"
    };
    for target in targets("llvm-mc-22")
        .into_iter()
        .filter(|&target| target == Target::new(target.processor))
    {
        // LLVM 22 and 23 set all of rsrc2 by default from gfx10 on. LLVM 14 defaults to no forward progress.
        let is_new = target.processor.family >= Family::Gfx10;
        if is_new && !in_llvm_14(target.processor) {
            continue;
        }
        let tools = if is_new {
            &["llvm-mc-14"][..]
        } else {
            &ASSEMBLERS
        };
        let mut block = |index| {
            let mut lines = String::from(".amd_kernel_code_t\n");
            for key in &keys {
                let value = match key.as_str() {
                    // These must agree with the features on the command line.
                    "wavefront_size" | "enable_wavefront_size32" => continue,
                    "enable_fwd_progress" if is_new => random.i32(0..2),
                    "enable_wgp_mode" | "enable_mem_ordered" | "enable_fwd_progress" if !is_new => {
                        0
                    }
                    _ if random.bool() => continue,
                    "call_convention" => random.i32(..),
                    "float_mode" => random.i32(0..256),
                    "enable_exception" => random.i32(0..128),
                    "user_sgpr_count" | "granulated_wavefront_sgpr_count" => random.i32(0..16),
                    _ if key.starts_with("enable_")
                        || key.starts_with("is_")
                        || ["priv", "debug_mode"].contains(&&**key) =>
                    {
                        random.i32(0..2)
                    }
                    "priority" | "private_element_size" => random.i32(0..4),
                    _ => random.i32(0..64),
                };
                lines += &format!("{key} = {value}\n");
            }
            labelled(index, &(lines + ".end_amd_kernel_code_t\n"))
        };
        let blocks: Vec<String> = (0..30).map(&mut block).collect();
        for tool in tools {
            let theirs = assemble(tool, &flags(target, "mesa3d"), &blocks);
            for (block, theirs) in blocks.iter().zip(theirs) {
                compare(block, target, theirs.as_ref());
                count += 1;
            }
        }
    }
    println!("amd_kernel_code_t: {count} blocks identical or refused by both");
}

#[test]
fn keys_of_other_generations_are_refused_as_by_llvm_mc() {
    for (processor, line) in [
        ("gfx900", "enable_wgp_mode = 1"),
        ("gfx900", "enable_mem_ordered = 1"),
        ("gfx700", "enable_fwd_progress = 1"),
        ("gfx803", "enable_wavefront_size32 = 1"),
        ("gfx900", "wavefront_size = 5"),
        ("gfx1200", "enable_ieee_mode = 1"),
        ("gfx1200", "enable_dx10_clamp = 1"),
        ("gfx900", "compute_pgm_rsrc1 = 1"),
        ("gfx900", "compute_pgm_rsrc2_tgid_y_en = 1"),
        ("gfx900", "max_scratch_backing_memory_byte_size = 3"),
    ] {
        let (target, source) = (
            processor.parse().unwrap(),
            labelled(
                0,
                &format!(".amd_kernel_code_t\n{line}\n.end_amd_kernel_code_t\n"),
            ),
        );
        let object = run("llvm-mc-22", &flags(target, "mesa3d"), &source).unwrap_or_default();
        compare(&source, target, by_name(&object).get("k0"));
    }
}
