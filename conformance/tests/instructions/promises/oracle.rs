//! Reads accesses and inputs off LLVM's text for a kernel, in a plain way that shares nothing with the analysis.

use std::ops::Range;

/// An instruction's words. A place that branches lead to is a statement with no words.
pub struct Statement(Vec<String>);

/// An access that needs more than `offset` bytes, and whether its address is a constant.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Access {
    pub offset: u32,
    pub is_constant: bool,
}

fn number(word: &str) -> Option<u32> {
    match word.strip_prefix("0x") {
        Some(digits) => u32::from_str_radix(digits, 16).ok(),
        None => word.parse().ok(),
    }
}

/// The file and the numbers of `s4`, `v[2:3]` or `ttmp7`.
pub fn registers(word: &str) -> Option<(&str, Range<u32>)> {
    let (file, numbers) = word.split_at(word.find(|it: char| !it.is_ascii_lowercase())?);
    let numbers = numbers
        .trim_end_matches([']', 'l', 'h', '.'])
        .trim_start_matches('[');
    let (first, last) = numbers.split_once(':').unwrap_or((numbers, numbers));
    Some((file, first.parse().ok()?..last.parse::<u32>().ok()? + 1))
}

fn names(word: &str, (file, number): (&str, u32)) -> bool {
    registers(word).is_some_and(|it| it.0 == file && it.1.contains(&number))
}

impl Statement {
    pub const LABEL: Self = Self(Vec::new());

    /// The one or two statements of an instruction.
    pub fn of(text: &str) -> impl Iterator<Item = Self> {
        let words = |half: &str| {
            half.split([' ', ',', '\t'])
                .filter(|it| !it.is_empty())
                .map(Into::into)
                .collect()
        };
        text.split("::").map(move |half| Self(words(half)))
    }

    fn word(&self, index: usize) -> &str {
        self.0.get(index).map_or("", String::as_str)
    }

    fn is(&self, parts: &[&str]) -> bool {
        parts.iter().any(|part| self.word(0).contains(part))
    }

    fn modifier(&self, name: &str) -> Option<u32> {
        self.0
            .iter()
            .find_map(|word| number(word.strip_prefix(name)?))
    }

    /// Whether the next statement can be reached in another way, or with other registers.
    fn breaks_the_run(&self) -> bool {
        self.0.is_empty()
            || self.is(&[
                "s_branch",
                "s_swappc",
                "s_swap_pc",
                "s_setpc",
                "s_set_pc",
                "s_endpgm",
            ])
    }

    fn destinations(&self) -> usize {
        match () {
            _ if self.is(&["store", "ds_write", "s_cmp", "cmpx", "s_bitcmp", "s_setreg"]) => 0,
            _ if self.is(&["_co_", "mad_u64", "mad_i64", "div_scale"]) && self.is(&["v_"]) => 2,
            _ => 1,
        }
    }

    fn reads(&self, register: (&str, u32)) -> bool {
        self.0
            .iter()
            .skip(1 + self.destinations())
            .any(|word| names(word, register))
    }

    fn writes(&self, register: (&str, u32)) -> bool {
        self.0
            .iter()
            .skip(1)
            .take(self.destinations())
            .any(|word| names(word, register))
    }
}

/// The statements from the first on that run in one line and see the value that a register starts with.
fn holding<'a>(code: &'a [Statement], register: (&str, u32)) -> &'a [Statement] {
    let end = code
        .iter()
        .position(|it| it.breaks_the_run() || it.writes(register));
    &code[..end.map_or(code.len(), |end| end + 1)]
}

/// Whether an instruction of the first run computes with a register's value. Copies and spills do not count.
pub fn is_used(code: &[Statement], register: (&str, u32)) -> bool {
    let mut readers = holding(code, register)
        .iter()
        .filter(|it| it.reads(register));
    readers.any(|it| !it.is(&["mov", "writelane", "store", "cndmask", "cselect"]))
}

/// Whether the first run takes the id at a bit out of a register that packs several.
pub fn is_extracted(code: &[Statement], register: (&str, u32), bit: u32) -> bool {
    let mut readers = holding(code, register)
        .iter()
        .filter(|it| it.reads(register));
    readers.any(|it| match bit {
        0 => it.is(&["s_and_b32"]) && it.word(3) == "0xffff",
        _ => it.is(&["v_bfe_u32", "s_lshr_b32"]) && number(it.word(3)) == Some(bit),
    })
}

/// The scalar loads through the pair at `pointer` whose first dword is used.
pub fn argument_loads(code: &[Statement], pointer: u32) -> impl Iterator<Item = Access> {
    let (low, high) = (
        holding(code, ("s", pointer)),
        holding(code, ("s", pointer + 1)),
    );
    let run = code[..low.len().min(high.len())].iter().enumerate();
    run.filter(move |(_, it)| it.is(&["s_load_"]) && names(it.word(2), ("s", pointer)))
        .filter_map(|(index, it)| {
            let (file, loaded) = registers(it.word(1))?;
            let offset =
                number(it.word(3)).filter(|_| is_used(&code[index + 1..], (file, loaded.start)))?;
            Some(Access {
                offset,
                is_constant: true,
            })
        })
}

/// The constant that a VGPR was given just before a statement.
fn constant_in(code: &[Statement], index: usize, word: &str) -> Option<u32> {
    let (file, numbers) = registers(word)?;
    let last = code[..index]
        .iter()
        .rfind(|it| it.breaks_the_run() || it.writes((file, numbers.start)) || it.is(&["exec"]))?;
    number(last.word(2)).filter(|_| last.is(&["v_mov_b32_e32", "v_dual_mov_b32"]))
}

pub fn lds_accesses(code: &[Statement]) -> impl Iterator<Item = Access> {
    let accesses = code.iter().enumerate().filter(|(_, it)| {
        it.is(&["ds_read_", "ds_write_", "ds_load_", "ds_store_"]) && !it.is(&["2addr", "addtid"])
    });
    accesses.map(|(index, it)| {
        let base = constant_in(code, index, it.word(1 + it.destinations()));
        Access {
            offset: base.unwrap_or(0) + it.modifier("offset:").unwrap_or(0),
            is_constant: base.is_some(),
        }
    })
}

/// `has_buffer` says that s[0:3] starts as the private segment buffer.
pub fn stack_accesses(code: &[Statement], has_buffer: bool) -> impl Iterator<Item = Access> {
    code.iter().filter_map(move |it| {
        let offs = it.0.iter().filter(|word| *word == "off").count();
        let is_constant = match it.word(0) {
            name if name.starts_with("scratch_") => offs == 2,
            name if name.starts_with("buffer_") && has_buffer && it.word(3) == "s[0:3]" => {
                offs == 1 && it.word(4) == "0"
            }
            _ => return None,
        };
        // A loop may count its address up to 0 from the negative of the offset.
        let offset = it.modifier("offset:")?;
        let negated = [
            format!("-{offset}"),
            format!("{:#x}", (offset as u16).wrapping_neg()),
        ];
        let is_counted_up = || {
            code.iter()
                .any(|it| it.is(&["s_mov"]) && negated.iter().any(|start| it.word(2) == start))
        };
        (is_constant || !is_counted_up()).then_some(Access {
            offset,
            is_constant,
        })
    })
}
