//! Reads the compiler's dump of its machine functions.

use std::collections::{BTreeSet, HashMap, HashSet};

use crate::paste::statement;

#[derive(Default)]
pub struct Block<'a> {
    /// Its VGPRs, AGPRs and SGPRs, under the names that assembly has for them.
    pub liveins: BTreeSet<String>,
    successors: Vec<&'a str>,
    instructions: Vec<&'a str>,
}

/// The blocks of a function, by their numbers.
pub struct Function<'a>(pub HashMap<&'a str, Block<'a>>);

/// What a register's value meets, from the weakest use to the strongest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fate {
    /// Each path writes the register or ends.
    Unread,
    /// A call, which may read it.
    Call,
    /// An instruction that reads it, where the compiler takes it to be undefined.
    ReadAsUndefined,
    Read,
}

/// The single registers of an operand or an entry of `liveins`. A mask, as in `$sgpr4_sgpr5:0xC`, has two bits for each.
fn registers(text: &str) -> impl Iterator<Item = String> {
    let (names, mask) = text.split_once(":0x").unwrap_or((text, "ffffffffffffffff"));
    let mask = u64::from_str_radix(mask, 16).unwrap();
    let names = names.split(['$', '(']).nth(1).unwrap_or_default();
    let names = names.split('_').enumerate();
    let live = names.filter(move |(index, _)| mask >> (2 * index) & 3 != 0);
    live.filter_map(|(_, name)| name.split_once("gpr").map(|it| [it.0, it.1].concat()))
}

fn number(text: &str) -> &str {
    text.split(|c: char| !c.is_ascii_digit()).next().unwrap()
}

impl<'a> Function<'a> {
    pub fn named(mir: &'a str, name: &str) -> Self {
        let start = format!("# Machine code for function {name}:");
        let body = mir.split_once(&start).unwrap().1;
        let texts = body.split_once("# End").unwrap().0.split("\nbb.").skip(1);
        let block = |text: &'a str| {
            let mut block = Block::default();
            for line in text.lines().filter(|line| line.starts_with("  ")) {
                if let Some(list) = line.strip_prefix("  liveins: ") {
                    block.liveins.extend(list.split(", ").flat_map(registers));
                } else if let Some(list) = line.strip_prefix("  successors: ") {
                    block
                        .successors
                        .extend(list.split("%bb.").skip(1).map(number));
                } else if !line.contains("BUNDLE") {
                    block.instructions.extend(line.split(" :: ").next());
                }
            }
            (number(text), block)
        };
        Self(texts.map(block).collect())
    }

    /// Follows a register from the start of a block, by the operands that the machine code will have.
    pub fn fate(&self, block: &'a str, register: &str) -> Fate {
        let names = |operand: &&str| registers(operand).any(|it| it == register);
        let (mut fate, mut seen, mut open) = (Fate::Unread, HashSet::new(), vec![(block, false)]);
        'paths: while let Some((block, mut is_undefined)) = open.pop() {
            if !seen.insert((block, is_undefined)) {
                continue;
            }
            for text in &self.0[block].instructions {
                let (results, sources) = text.split_once(" = ").unwrap_or(("", text));
                let result = results.split(", ").find(names);
                if sources.starts_with("IMPLICIT_DEF") || sources.starts_with("KILL") {
                    is_undefined |= result.is_some();
                    continue;
                }
                let explicit = sources.split(", ").filter(|it| !it.contains("implicit"));
                for source in explicit.filter(names) {
                    fate = fate.max(match is_undefined || source.contains("undef") {
                        true => Fate::ReadAsUndefined,
                        false => Fate::Read,
                    });
                }
                if sources.starts_with("SI_CALL") {
                    fate = fate.max(Fate::Call);
                }
                if result.is_some_and(|it| !it.ends_with("_lo16") && !it.ends_with("_hi16")) {
                    continue 'paths;
                }
            }
            open.extend(
                self.0[block]
                    .successors
                    .iter()
                    .map(|&it| (it, is_undefined)),
            );
        }
        fate
    }
}

/// For each line of the assembly that is the first instruction of a block, the number of the block.
pub fn block_starts(assembly: &str) -> HashMap<usize, &str> {
    let (mut starts, mut block) = (HashMap::new(), None);
    for (number, line) in assembly.lines().enumerate() {
        if line.starts_with(".LBB") || line.starts_with("; %bb.") {
            block = line.split(':').next().unwrap().rsplit(['_', '.']).next();
        } else if statement(line).is_some() {
            starts.extend(block.take().map(|block| (number, block)));
        }
    }
    starts
}

/// A register such as `scc`, and whether it is written.
pub type Use<'a> = (&'a str, bool);

/// For each opcode, in lower case, the implicit operands that all its instructions have.
pub fn implicit_operands(mir: &str) -> HashMap<String, BTreeSet<Use<'_>>> {
    let mut opcodes = HashMap::<String, BTreeSet<Use>>::new();
    for line in mir.lines().filter(|line| line.starts_with("  ")) {
        let mut words = line.split_whitespace();
        let Some(opcode) = words.find(|it| it.starts_with(char::is_uppercase)) else {
            continue;
        };
        let uses = BTreeSet::from_iter(line.split("implicit").skip(1).filter_map(|operand| {
            let name = operand.split_once('$')?.1.split(['_', ',', ' ']).next()?;
            Some((name, operand.starts_with("-def")))
        }));
        let common = opcodes.entry(opcode.to_lowercase()).or_insert(uses.clone());
        common.retain(|it| uses.contains(it));
    }
    opcodes
}
