//! Random programs of macros, conditions and repeats. Each statement stirs a hash, which ends up in a descriptor.

use fastrand::Rng;

use super::*;

const FILES: usize = 40;
const KERNELS_IN_A_FILE: usize = 8;

/// What a statement can refer to.
#[derive(Clone, Default)]
struct Scope {
    /// Operands, such as `a` or `\x`.
    values: Vec<String>,
    /// Each takes `x:req, y=5, rest:vararg`.
    macros: Vec<String>,
    is_in_macro: bool,
    depth: usize,
}

fn pick<'a>(random: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[random.usize(..choices.len())]
}

fn operand(random: &mut Rng, scope: &Scope) -> String {
    match random.u8(..3) {
        0 => random.u8(..9).to_string(),
        _ => scope.values[random.usize(..scope.values.len())].clone(),
    }
}

fn expression(random: &mut Rng, scope: &Scope) -> String {
    let (left, right) = (operand(random, scope), operand(random, scope));
    let blank = pick(random, &["", " "]);
    let operator = pick(
        random,
        &["+", "-", "*", "&", "|", "^", "==", "!=", "<", ">=", "&&"],
    );
    match random.u8(..4) {
        0 => left,
        1 => format!("({left}{blank}{operator} {right})"),
        _ => format!("{left}{blank}{operator}{blank}{right}"),
    }
}

fn condition(random: &mut Rng, scope: &Scope) -> String {
    let (value, other) = (expression(random, scope), operand(random, scope));
    let name = pick(
        random,
        &[
            "a",
            "late",
            "never",
            "start",
            ".amdgcn.gfx_generation_number",
        ],
    );
    match random.u8(..8) {
        0 => format!(
            "{} {name}",
            pick(random, &[".ifdef", ".ifndef", ".ifnotdef"])
        ),
        1 => format!(
            "{} {}, {other}",
            pick(random, &[".ifc", ".ifnc"]),
            operand(random, scope)
        ),
        2 => format!(
            "{} \"{other}\", \"{}\"",
            pick(random, &[".ifeqs", ".ifnes"]),
            operand(random, scope)
        ),
        3 if scope.is_in_macro => format!("{} \\rest", pick(random, &[".ifb", ".ifnb"])),
        4 => format!(
            "{} ({value}) - 2",
            pick(
                random,
                &[".ifeq", ".ifne", ".ifge", ".ifgt", ".ifle", ".iflt"]
            )
        ),
        _ => format!("{} ({value}) & 1", pick(random, &[".if", ".IF"])),
    }
}

fn call(random: &mut Rng, scope: &Scope) -> String {
    let name = &scope.macros[random.usize(..scope.macros.len())];
    let (x, y) = (expression(random, scope), expression(random, scope));
    match random.u8(..7) {
        0 => format!("{name} {x}"),
        1 => format!("{name} {x} {y}"),
        2 => format!("{name} y={y}, x={x}"),
        3 => format!("{name} \"{x}\",, 1, 2 3"),
        4 => format!("{name} {x}, {y}, 4"),
        _ => format!("{name} {x}, {y}"),
    }
}

fn statements(random: &mut Rng, scope: &Scope) -> String {
    let inner = Scope {
        depth: scope.depth + 1,
        ..scope.clone()
    };
    let statement = |random: &mut Rng| {
        let value = expression(random, scope);
        let body = |random: &mut Rng, name: &str| {
            let mut inner = inner.clone();
            inner
                .values
                .extend((!name.is_empty()).then(|| format!("\\{name}")));
            statements(random, &inner)
        };
        let item = format!("i{}", scope.depth);
        let text = match random.u8(..if scope.depth > 2 { 7 } else { 15 }) {
            0 => format!("{} = ({value}) & 15", pick(random, &["a", "b", "late"])),
            1 => format!(
                "v_mov_b32 v[({value}) & 63], s[({}) & 31]",
                operand(random, scope)
            ),
            2 if scope.is_in_macro => format!(
                ".set h, (h * 7 + {}) & 0xffffff",
                pick(random, &["\\@", "\\+"])
            ),
            3 if scope.is_in_macro && scope.depth > 0 => ".exitm".into(),
            4 | 5 if !scope.macros.is_empty() => call(random, scope),
            7 | 8 => format!("{}\n{}.endif", condition(random, scope), body(random, "")),
            9 | 10 => format!(
                "{}\n{}.elseif {value}\n{}.else\n{}.endif",
                condition(random, scope),
                body(random, ""),
                body(random, ""),
                body(random, "")
            ),
            11 => format!(".rept ({value}) & 3\n{}.endr", body(random, "")),
            12 => format!(".irp {item}, 3, {value} 1\n{}.endr", body(random, &item)),
            13 => format!(
                ".irpc {item}, {}\n{}.endr",
                random.u16(1..999),
                body(random, &item)
            ),
            14 if scope.is_in_macro => format!(".irp {item}, \\rest\n{}.endr", body(random, &item)),
            _ => format!(".set h, (h * 31 + {value}) & 0xffffff"),
        };
        text + pick(
            random,
            &[
                "\n",
                "\n",
                " ; .endif\n",
                " // .endm, 1\n",
                "\n/* .else\n.endr */\n",
            ],
        )
    };
    (0..random.usize(1..4)).map(|_| statement(random)).collect()
}

const KERNEL: &str = "
.macro count_down n
.if \\n > 0
.set h, (h * 3 + \\n) & 0xffffff
count_down \\n - 1
.endif
.endm
.macro KERNEL number
.rodata
.p2align 6
.amdhsa_kernel k\\number\\()_x
.amdhsa_group_segment_fixed_size h
.amdhsa_kernarg_size a * 16 + b
.amdhsa_next_free_vgpr .amdgcn.next_free_vgpr
.amdhsa_next_free_sgpr .amdgcn.next_free_sgpr
.end_amdhsa_kernel
.text
.set .amdgcn.next_free_vgpr, 0
.endm
a = 1
b = 2
h = 0
start:
";

fn program(random: &mut Rng) -> String {
    let mut scope = Scope {
        values: ["a", "b"].map(String::from).into(),
        ..Scope::default()
    };
    let mut text = String::from(KERNEL);
    for index in 0..KERNELS_IN_A_FILE {
        let mut inner = scope.clone();
        inner.values.extend(["\\x", "\\y"].map(String::from));
        inner.is_in_macro = true;
        inner.macros.truncate(2);
        let parameters = pick(
            random,
            &[" x:req, y=5, rest:vararg", ", x y = 2+3 rest:vararg"],
        );
        text += &format!(
            ".macro m{index}{parameters}\n{}.endm\n",
            statements(random, &inner)
        );
        scope.macros.push(format!("m{index}"));
        text += &format!("{}\n{}", call(random, &scope), statements(random, &scope));
        text += &format!("count_down a & 3\nKERNEL {index}\n");
    }
    text
}

#[test]
fn random_programs_give_llvm_mcs_bytes() {
    let mut random = Rng::with_seed(15);
    let (mut options, mut distinct) = (Options::default(), std::collections::BTreeSet::new());
    for file in 0..FILES {
        let target = ["gfx803", "gfx900", "gfx1030", "gfx1200"][file % 4]
            .parse()
            .unwrap();
        options.target = Some(target);
        let source = program(&mut random);
        let theirs = run(ASSEMBLERS[file / 4 % 2], &flags(target, "amdhsa"), &source);
        let theirs = by_name(&theirs.unwrap_or_else(|errors| panic!("{errors}\n{source}")));
        let ours =
            text::read(&source, &options).unwrap_or_else(|error| panic!("{error}\n{source}"));
        assert_eq!(ours.descriptors.len(), KERNELS_IN_A_FILE, "{source}");
        for ours in ours.descriptors {
            assert_eq!(
                ours.hex(),
                theirs[&ours.facts.name].hex(),
                "{}\n{source}",
                ours.facts.name
            );
            distinct.insert(ours.hex());
        }
    }
    assert!(distinct.len() > FILES * KERNELS_IN_A_FILE / 2);
    println!(
        "macros: {} kernels with the assembler's bytes, {} of them distinct",
        FILES * KERNELS_IN_A_FILE,
        distinct.len()
    );
}
