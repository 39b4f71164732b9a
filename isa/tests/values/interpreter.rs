//! Runs the programs' text on one wave, by the ISA manuals. It shares no code with the crate.

use fastrand::Rng;
use kdscope_isa::{File, Registers, Wave};

use crate::number;

const VCC: usize = 106;
const SCC: usize = 125;
const EXEC: usize = 126;

/// What memory holds at an address.
pub fn argument(address: u64) -> u32 {
    let mut random = Rng::with_seed(address);
    random.u32(..) >> random.choice([0, 0, 20, 28]).unwrap()
        | if random.u8(..4) == 0 { 0xffff_ff00 } else { 0 }
}

#[derive(Clone)]
pub struct Wavefront {
    lanes: usize,
    scalars: [u32; 128],
    vectors: [[u32; 64]; 10],
    next: usize,
}

#[derive(Clone, Copy)]
enum Operand {
    Scalar(usize, usize),
    Vector(usize, usize),
    Constant(i64),
}

fn operand(text: &str) -> Operand {
    let text = text.trim_start_matches("sext(").trim_end_matches(')');
    let run = |digits: &str| match digits.trim_matches(['[', ']']).split_once(':') {
        Some((first, _)) => (first.parse().unwrap(), 2),
        None => (digits.parse().unwrap(), 1),
    };
    match text {
        "vcc" | "vcc_lo" => Operand::Scalar(VCC, if text == "vcc" { 2 } else { 1 }),
        "exec" | "exec_lo" => Operand::Scalar(EXEC, if text == "exec" { 2 } else { 1 }),
        _ if let Some((first, count)) = text.strip_prefix('s').map(run) => {
            Operand::Scalar(first, count)
        }
        _ if let Some((first, count)) = text.strip_prefix('v').map(run) => {
            Operand::Vector(first, count)
        }
        _ => Operand::Constant(number(text).unwrap_or(0)),
    }
}

fn signed(value: u64, bits: u64) -> i64 {
    if bits == 0 {
        0
    } else {
        (value << (64 - bits)) as i64 >> (64 - bits)
    }
}

/// The operations that scalar and vector instructions share, by the middle of their names.
fn compute(name: &str, a: u64, b: u64, c: u64) -> u64 {
    let (sa, sb, sc, low24) = (signed(a, 32), signed(b, 32), signed(c, 32), |it: u64| {
        it & 0xff_ffff
    });
    match name {
        "mov_b32" | "mov_b64" => a,
        "add_i32" => a + b,
        "sub_i32" => a.wrapping_sub(b),
        "mul_i32" | "mul_lo_u32" => a * b,
        "mul_hi_u32" => (a * b) >> 32,
        "mul_u32_u24" | "mad_u32_u24" => low24(a) * low24(b) + c,
        "mul_i32_i24" | "mad_i32_i24" => (signed(a, 24) * signed(b, 24) + sc) as u64,
        "mad_u64_u32" => (a * b).wrapping_add(c),
        "lshl_b32" => a << (b % 32),
        "lshr_b32" => a >> (b % 32),
        "ashr_i32" => (sa >> (b % 32)) as u64,
        "lshlrev_b32" => b << (a % 32),
        "lshrrev_b32" => b >> (a % 32),
        "ashrrev_i32" => (sb >> (a % 32)) as u64,
        "lshlrev_b64" => b << (a % 64),
        "lshrrev_b64" => b >> (a % 64),
        "ashrrev_i64" => (b as i64 >> (a % 64)) as u64,
        "lshlrev_b16" => b << (a % 16),
        "lshrrev_b16" => (b & 0xffff) >> (a % 16),
        "mul_lo_u16" => a * b,
        "min_u32" => a.min(b),
        "max_u32" => a.max(b),
        "min_i32" => sa.min(sb) as u64,
        "max_i32" => sa.max(sb) as u64,
        "min3_u32" => a.min(b).min(c),
        "max3_i32" => sa.max(sb).max(sc) as u64,
        "lshl2_add_u32" => (a << 2) + b,
        "add3_u32" => a + b + c,
        "or3_b32" => a | b | c,
        "lshl_add_u32" => (a << (b % 32)) + c,
        "add_lshl_u32" => (a + b) << (c % 32),
        "lshl_or_b32" => a << (b % 32) | c,
        "and_or_b32" => a & b | c,
        "xad_u32" => (a ^ b) + c,
        "bfe_u32" => a >> (b % 32) & ((1 << (c % 32)) - 1),
        "bfe_i32" => signed((sa >> (b % 32)) as u64, c % 32) as u64,
        "bcnt_u32_b32" => u64::from(a.count_ones()) + b,
        _ => match name.split('_').next().unwrap() {
            "and" => a & b,
            "or" => a | b,
            "xor" => a ^ b,
            "andn2" => a & !b,
            "orn2" => a | !b,
            "nand" => !(a & b),
            "nor" => !(a | b),
            "xnor" => !(a ^ b),
            _ => panic!("{name}"),
        },
    }
}

/// The sum or difference with a carry, and the carry out.
fn with_carry(name: &str, a: u64, b: u64, carry: u64) -> (u64, bool) {
    let result = if name.starts_with("add") {
        a + b + carry
    } else {
        a.wrapping_sub(b + carry)
    };
    (result, result >> 32 != 0)
}

impl Wavefront {
    /// The last wave of a group may have lanes that are never active, whose ids are anything.
    pub fn random(random: &mut Rng, wave: Wave, work_items: u16) -> Self {
        let lanes = if wave == Wave::Wave64 { 64 } else { 32 };
        let mut own = Self {
            lanes,
            scalars: [0; _],
            vectors: [[0; _]; _],
            next: 0,
        };
        own.scalars
            .iter_mut()
            .chain(own.vectors.as_flattened_mut())
            .for_each(|it| *it = argument(random.u64(..)));
        let (first, active) = (
            lanes * random.usize(..usize::from(work_items) / lanes),
            random.usize(1..2 * lanes).min(lanes),
        );
        (0..active).for_each(|lane| own.vectors[0][lane] = (first + lane) as u32);
        own.write(Operand::Scalar(EXEC, 2), 0, u64::MAX >> (64 - active));
        own.scalars[SCC] &= 1;
        own
    }

    pub fn register(&self, register: Registers, lane: usize) -> u32 {
        let number = usize::from(register.first);
        match register.file {
            File::Vgpr => self.vectors[number][lane],
            File::Sgpr => self.scalars[number],
            File::Vcc => self.scalars[VCC + number],
            File::Exec => self.scalars[EXEC + number],
            _ => self.scalars[SCC],
        }
    }

    fn exec(&self) -> u64 {
        self.read(Operand::Scalar(EXEC, self.lanes / 32), 0, false)
    }

    pub fn active_lanes(&self) -> Vec<usize> {
        (0..self.lanes)
            .filter(|lane| self.exec() >> lane & 1 == 1)
            .collect()
    }

    fn read(&self, operand: Operand, lane: usize, is_wide: bool) -> u64 {
        let join = |dwords: &mut dyn DoubleEndedIterator<Item = u32>| {
            dwords.rev().fold(0, |all, it| all << 32 | u64::from(it))
        };
        match operand {
            Operand::Scalar(first, count) => {
                join(&mut self.scalars[first..first + count].iter().copied())
            }
            Operand::Vector(first, count) => {
                join(&mut self.vectors[first..first + count].iter().map(|it| it[lane]))
            }
            Operand::Constant(constant) if is_wide => constant as u64,
            Operand::Constant(constant) => (constant as u32).into(),
        }
    }

    fn write(&mut self, operand: Operand, lane: usize, value: u64) {
        let dword = |index: usize| (value >> (32 * index)) as u32;
        match operand {
            Operand::Scalar(first, count) => {
                (0..count).for_each(|it| self.scalars[first + it] = dword(it))
            }
            Operand::Vector(first, count) => {
                (0..count).for_each(|it| self.vectors[first + it][lane] = dword(it))
            }
            Operand::Constant(_) => unreachable!(),
        }
    }

    /// Passes over labels. `None` at the end of the program.
    pub fn next_statement(&mut self, lines: &[String]) -> Option<usize> {
        self.next += lines[self.next..]
            .iter()
            .take_while(|it| it.ends_with(':'))
            .count();
        (lines[self.next] != "s_endpgm").then_some(self.next)
    }

    pub fn execute(&mut self, lines: &[String]) {
        let words = Vec::from_iter(
            lines[self.next]
                .split([' ', ','])
                .filter(|it| !it.is_empty()),
        );
        let label = || {
            lines
                .iter()
                .position(|it| it.strip_suffix(':') == words.last().copied())
                .unwrap()
        };
        self.next += 1;
        let (scc, exec) = (self.scalars[SCC] == 1, self.exec());
        match words[0] {
            "s_cbranch_scc0" | "s_cbranch_scc1" if scc == words[0].ends_with('1') => {
                self.next = label()
            }
            "s_cbranch_execz" | "s_cbranch_execnz" if (exec != 0) == words[0].ends_with("nz") => {
                self.next = label()
            }
            name if name.starts_with("s_cbranch") => {}
            "s_call_b64" => (self.scalars[30], self.next) = (self.next as u32, label()),
            "s_setpc_b64" => self.next = self.scalars[30] as usize,
            name => {
                let operands = Vec::from_iter(
                    words[1..]
                        .iter()
                        .filter(|it| !it.contains("_sel:"))
                        .map(|it| operand(it)),
                );
                match name.split_at(2) {
                    ("s_", name) => self.scalar(name, &operands),
                    (_, name) => self.vector(name, &operands, &words),
                }
            }
        }
    }

    fn scalar(&mut self, name: &str, operands: &[Operand]) {
        let is_wide = name.ends_with("64");
        let [first, a, b] =
            [0, 1, 2].map(|it| operands.get(it).map_or(0, |&it| self.read(it, 0, is_wide)));
        let (scc, width) = (
            u64::from(self.scalars[SCC]),
            if is_wide { u64::MAX } else { u32::MAX.into() },
        );
        let (result, scc) = match name {
            "cmp_eq_u32" => return self.scalars[SCC] = (first == a).into(),
            "cmp_lt_u32" => return self.scalars[SCC] = (first < a).into(),
            "cmp_gt_i32" => return self.scalars[SCC] = (signed(first, 32) > signed(a, 32)).into(),
            "cmpk_lt_u32" => return self.scalars[SCC] = (first < a & 0xffff).into(),
            "cmpk_gt_i32" => return self.scalars[SCC] = (signed(first, 32) > signed(a, 16)).into(),
            "load_dwordx2" => (
                u64::from(argument(a.wrapping_add(b + 4))) << 32
                    | u64::from(argument(a.wrapping_add(b))),
                scc == 1,
            ),
            "add_u32" | "sub_u32" => with_carry(name, a, b, 0),
            "addc_u32" | "subb_u32" => with_carry(name, a, b, scc),
            "cselect_b32" | "cselect_b64" => (if scc == 1 { a } else { b }, scc == 1),
            "mov_b32" | "mov_b64" | "mul_i32" | "mul_hi_u32" => (compute(name, a, b, 0), scc == 1),
            _ if name.contains("saveexec") => {
                let (old, new) = (self.exec(), compute(name, a, self.exec(), 0) & width);
                self.write(Operand::Scalar(EXEC, self.lanes / 32), 0, new);
                (old, new != 0)
            }
            // That is SCC after a shift or a bitwise operation. The analysis claims nothing of it after the others.
            _ => {
                let result = if name.starts_with("bfe") {
                    compute(name, a, b, b >> 16)
                } else {
                    compute(name, a, b, 0)
                };
                (result, result & width != 0)
            }
        };
        self.write(operands[0], 0, result);
        self.scalars[SCC] = scc.into();
    }

    fn vector(&mut self, name: &str, operands: &[Operand], words: &[&str]) {
        let (before, lanes) = (self.clone(), self.active_lanes());
        let read = |index: usize, lane| {
            operands
                .get(index)
                .map_or(0, |&it| before.read(it, lane, false))
        };
        match name {
            "writelane_b32" => return self.write(operands[0], read(2, 0) as usize, read(1, 0)),
            "readlane_b32" => return self.write(operands[0], 0, read(1, read(2, 0) as usize)),
            "readfirstlane_b32" => {
                return self.write(operands[0], 0, read(1, lanes.first().copied().unwrap_or(0)));
            }
            _ => {}
        }
        let has_carry_out = name.contains("_co_") || name == "mad_u64_u32";
        let mut mask = 0;
        for lane in lanes {
            let [a, b, c] = [1, 2, 3].map(|it| read(it + usize::from(has_carry_out), lane));
            let earlier_lanes = (1u64 << lane) - 1;
            let (result, bit) = match name {
                "cmp_lt_u32" => (0, a < b),
                "cmp_gt_i32" => (0, signed(a, 32) > signed(b, 32)),
                "cmp_ne_u32" => (0, a != b),
                "cndmask_b32" => (if c >> lane & 1 == 1 { b } else { a }, false),
                "mbcnt_lo_u32_b32" => (u64::from((a & earlier_lanes).count_ones()) + b, false),
                "mbcnt_hi_u32_b32" => {
                    (u64::from((a & earlier_lanes >> 32).count_ones()) + b, false)
                }
                "or_b32_sdwa" => (
                    selected(a, words[4], true) | selected(b, words[5], false),
                    false,
                ),
                _ if name.contains("_co_") => with_carry(name, a, b, c >> lane & 1),
                // gfx10 keeps the high half.
                _ if name.ends_with("16") => (
                    compute(name, a, b, 0) & 0xffff
                        | read(0, lane) & if self.lanes == 32 { !0xffff } else { 0 },
                    false,
                ),
                _ => (compute(name, a, b, c), false),
            };
            mask |= u64::from(bit) << lane;
            if !name.starts_with("cmp") {
                self.write(operands[0], lane, result);
            }
        }
        if has_carry_out || name.starts_with("cmp") {
            self.write(operands[usize::from(has_carry_out)], 0, mask);
        }
    }
}

fn selected(value: u64, selector: &str, is_signed: bool) -> u64 {
    let (bits, index) = match selector.split_once(':').unwrap().1.split_once('_') {
        Some(("BYTE", index)) => (8, index.parse::<u64>().unwrap()),
        Some((_, index)) => (16, index.parse().unwrap()),
        None => (32, 0),
    };
    let part = value >> (bits * index) & ((1 << bits) - 1);
    if is_signed {
        signed(part, bits) as u64
    } else {
        part
    }
}
