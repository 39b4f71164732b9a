//! Random expressions, some of which depend on the length of the code.

use super::*;

const FIELD: &str = "group_segment_fixed_size";
const OPERATORS: [&str; 17] = [
    "+", "-", "*", "|", "|", "&", "&", "&", "^", "!", "==", "!=", "<", ">=", "&&", "||", "<>",
];

fn expression(random: &mut fastrand::Rng, depth: usize) -> String {
    let (kind, small) = (
        random.u8(..if depth == 0 { 4 } else { 18 }),
        random.u32(1..14),
    );
    let operator = OPERATORS[random.usize(..OPERATORS.len())];
    let counts = [random.u32(..120), random.u32(..300), random.u32(..2)];
    let mut inner = || expression(random, depth - 1);
    match kind {
        0 => "(end-start)".into(),
        1 => format!("{:#x}", 0xf << small),
        2 | 3 => counts[1].to_string(),
        4 => format!("~({})", inner()),
        5 => format!("({}<<{small})", inner()),
        6 => format!("({}>>{small})", inner()),
        7 => format!("max({}, {})", inner(), inner()),
        8 => format!("min({}, {})", inner(), inner()),
        9 => format!("or({}, {})", inner(), inner()),
        10 => format!("alignto({}&0xffff, {small})", inner()),
        11 => format!("instprefsize({}&0xffff)", inner()),
        12 => {
            let [sgprs, vgprs, has_trap] = counts;
            format!(
                "occupancy(10, 4, 256, {small}, 800, 16, {}, {sgprs}, {vgprs})",
                has_trap * 16
            )
        }
        _ => format!("({} {operator} {})", inner(), inner()),
    }
}

/// A value that we call known must be clang's, whatever the length of the code.
#[test]
fn what_is_known_of_a_random_expression_is_clangs_value() {
    let mut random = fastrand::Rng::with_seed(23);
    let (mut known, mut despite_labels, mut unknown) = (0, 0, 0);
    for processor in ["gfx900", "gfx1030", "gfx1100", "gfx1200", "gfx1310"] {
        let target = processor.parse().unwrap();
        let blocks: Vec<String> = (0..400)
            .map(|index| {
                let mask = 0xffff_u32 >> random.u32(..14) << random.u32(..16);
                format!(
                    ".amdhsa_kernel k{index}\n.amdhsa_{FIELD} {}&{mask}\n.amdhsa_next_free_vgpr 1\n.amdhsa_next_free_sgpr 1\n.end_amdhsa_kernel\n",
                    expression(&mut random, 3)
                )
            })
            .collect();
        let code = |length| format!(".text\nstart:\n.zero {length}\nend:\n.rodata\n");
        let theirs = [4, 1364, 65532].map(|length| {
            let source = code(length) + &blocks.concat();
            by_name(&run(NEWEST, &flags(target, "amdhsa"), &source).unwrap())
        });
        for (index, block) in blocks.iter().enumerate() {
            let has_labels = block.contains("end-start");
            let Some(value) = ours(&(code(4) + block), target).unwrap().get(FIELD) else {
                assert!(has_labels, "{block}");
                unknown += 1;
                continue;
            };
            for theirs in &theirs {
                assert_eq!(
                    Some(value),
                    theirs[&format!("k{index}")].get(FIELD),
                    "{block}"
                );
            }
            known += 1;
            despite_labels += usize::from(has_labels);
        }
    }
    assert!(despite_labels > 20);
    println!(
        "expressions: {known} with clang's value, {despite_labels} of them despite a label; {unknown} unknown"
    );
}
