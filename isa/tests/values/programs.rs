//! Seeded programs of integer arithmetic, with the control flow that compilers write and some that they do not.
//!
//! s[0:1] is the kernarg pointer, s2 to s9 and v0 to v7 hold data, s10 up hold lane masks, and v8 holds spills.

use fastrand::Rng;
use kdscope_isa::Wave;

const CONSTANTS: [u32; 16] = [
    0,
    1,
    2,
    3,
    4,
    6,
    8,
    16,
    31,
    63,
    0xff,
    0x3fc,
    0xffff,
    0x8000_0000,
    0xffff_fff0,
    0xffff_ffff,
];
const SCALAR: &str = "s_add_u32 s_addc_u32 s_sub_u32 s_subb_u32 s_add_i32 s_sub_i32 s_mul_i32 s_mul_hi_u32 s_and_b32 s_or_b32 s_xor_b32 \
    s_andn2_b32 s_orn2_b32 s_nand_b32 s_nor_b32 s_xnor_b32 s_lshl_b32 s_lshr_b32 s_ashr_i32 s_min_u32 s_max_u32 s_min_i32 s_max_i32 \
    s_lshl2_add_u32 s_cselect_b32";
const VECTOR: &str = "v_and_b32 v_or_b32 v_xor_b32 v_lshlrev_b32 v_lshrrev_b32 v_ashrrev_i32 v_min_u32 v_max_u32 v_min_i32 v_max_i32 \
    v_mul_lo_u32 v_mul_hi_u32 v_mul_u32_u24 v_mul_i32_i24 v_bcnt_u32_b32 v_mbcnt_lo_u32_b32 v_mbcnt_hi_u32_b32 v_mul_lo_u16 \
    v_lshlrev_b16 v_lshrrev_b16";
const THREE_SOURCES: &str = "v_add3_u32 v_or3_b32 v_lshl_add_u32 v_add_lshl_u32 v_lshl_or_b32 v_and_or_b32 v_xad_u32 v_mad_u32_u24 \
    v_mad_i32_i24 v_bfe_u32 v_bfe_i32 v_min3_u32 v_max3_i32";
const SELECTORS: &str = "BYTE_0 BYTE_1 BYTE_3 WORD_0 WORD_1 DWORD";

struct Writer<'a> {
    random: &'a mut Rng,
    is_wave64: bool,
    lines: Vec<String>,
    may_call: bool,
    nesting: u8,
}

pub fn program(random: &mut Rng, wave: Wave) -> Vec<String> {
    let nesting = random.choice([0, 0, 0, 9]).unwrap();
    let mut writer = Writer {
        nesting,
        random,
        is_wave64: wave == Wave::Wave64,
        lines: Vec::new(),
        may_call: true,
    };
    for register in 1..8 {
        let (mask, constant) = (writer.constant(), writer.constant());
        writer.add(format!(
            "v_and_b32 v{register}, {mask}, v0; s_mov_b32 s{}, {constant}",
            register + 2
        ));
    }
    writer.statements(0);
    writer.add("s_endpgm; function:".into());
    // The function leaves EXEC as it was, as the calling convention asks.
    writer.may_call = false;
    (0..4).for_each(|_| writer.arithmetic());
    writer.add("s_setpc_b64 s[30:31]".into());
    writer.lines
}

impl Writer<'_> {
    /// `MASK` stands for the width of a lane mask, and `EXEC` and `VCC` for those registers at that width.
    fn add(&mut self, text: String) {
        let (mask, suffix) = if self.is_wave64 {
            ("b64", "")
        } else {
            ("b32", "_lo")
        };
        let text = text
            .replace("MASK", mask)
            .replace("EXEC", &format!("exec{suffix}"))
            .replace("VCC", &format!("vcc{suffix}"));
        self.lines.extend(text.split("; ").map(String::from));
    }

    fn one_of(&mut self, words: &'static str) -> &'static str {
        self.random
            .choice(Vec::from_iter(words.split_whitespace()))
            .unwrap()
    }

    fn constant(&mut self) -> String {
        format!("{:#x}", self.random.choice(CONSTANTS).unwrap())
    }

    fn sgpr(&mut self) -> String {
        format!("s{}", self.random.u8(2..10))
    }

    fn vgpr(&mut self) -> String {
        format!("v{}", self.random.u8(..8))
    }

    fn scalar(&mut self) -> String {
        if self.random.bool() {
            self.sgpr()
        } else {
            self.constant()
        }
    }

    fn source(&mut self) -> String {
        if self.random.bool() {
            self.vgpr()
        } else {
            self.scalar()
        }
    }

    fn mask(&self, pair: u8) -> String {
        let first = 10 + 2 * pair;
        if self.is_wave64 {
            format!("s[{first}:{}]", first + 1)
        } else {
            format!("s{first}")
        }
    }

    fn arithmetic(&mut self) {
        let (s, v, a, b) = (self.sgpr(), self.vgpr(), self.scalar(), self.sgpr());
        let (x, y, z) = (self.source(), self.vgpr(), self.source());
        let [to, from] = [2 * self.random.u8(1..4), 2 * self.random.u8(..4)];
        let (to_high, from_high, high) = (to + 1, from + 1, self.one_of("0 0 -1 s3"));
        let (add, with_carry) = match (self.is_wave64, self.one_of("add sub")) {
            (true, name) => (
                format!("v_{name}_co_u32"),
                format!("v_{name}{}_co_u32", if name == "add" { "c" } else { "b" }),
            ),
            (false, name) => (format!("v_{name}_co_u32"), format!("v_{name}_co_ci_u32")),
        };
        let text = match self.random.u8(..27) {
            0..4 => format!("{} {s}, {a}, {b}", self.one_of(SCALAR)),
            4..8 => format!("{} {v}, {x}, {y}", self.one_of(VECTOR)),
            8..11 => format!("{} {v}, {x}, {y}, {z}", self.one_of(THREE_SOURCES)),
            11 => format!("s_mov_b32 {s}, {a}; v_mov_b32 {v}, {x}"),
            12 => format!(
                "s_load_dwordx2 s[{to}:{to_high}], s[0:1], {}",
                4 * self.random.u8(..8)
            ),
            13 => format!(
                "s_add_u32 s{to}, s{from}, {a}; s_addc_u32 s{to_high}, s{from_high}, {high}"
            ),
            14 => format!(
                "v_mov_b32 {v}, s{from_high}; {add} v{to}, VCC, s{from}, {y}; {with_carry} v{to_high}, VCC, {v}, {high}, VCC"
            ),
            15 => format!("{add} {v}, VCC, {x}, {y}"),
            16 => format!("{with_carry} {v}, VCC, {x}, {y}, VCC"),
            17 => format!(
                "{} v[{to}:{to_high}], {}, v[{from}:{from_high}]",
                self.one_of("v_lshlrev_b64 v_lshrrev_b64 v_ashrrev_i64"),
                self.random.u8(..40)
            ),
            18 => format!(
                "v_mad_u64_u32 v[{to}:{to_high}], VCC, {y}, {}, s[{from}:{from_high}]",
                self.random.u8(..64)
            ),
            19 => format!("v_writelane_b32 v8, {b}, {}", self.random.u8(..3)),
            20 => format!(
                "v_readlane_b32 {s}, {}, {}",
                self.one_of("v8 v8 v1"),
                self.random.u8(..3)
            ),
            21 => format!("v_readfirstlane_b32 {s}, {y}; v_cndmask_b32 {v}, {x}, {y}, VCC"),
            22 => format!(
                "v_or_b32_sdwa {v}, sext({y}), {y} src0_sel:{} src1_sel:{}",
                self.one_of(SELECTORS),
                self.one_of(SELECTORS)
            ),
            23 => format!(
                "{} {b}, {a}; s_cselect_b32 {s}, 3, {b}",
                self.one_of("s_cmp_eq_u32 s_cmp_lt_u32 s_cmp_gt_i32")
            ),
            24 => format!(
                "{} {b}, {}; s_cselect_MASK VCC, -1, 0",
                self.one_of("s_cmpk_lt_u32 s_cmpk_gt_i32"),
                self.one_of("0x4 0xff 0xfff0")
            ),
            25 => format!("s_and_MASK VCC, VCC, EXEC; s_cselect_b32 {s}, 5, 6"),
            _ => format!(
                "{} {s}, {b}, {:#x}",
                self.one_of("s_bfe_u32 s_bfe_i32"),
                self.random.u32(..12) | self.random.u32(..12) << 16
            ),
        };
        self.add(text);
    }

    fn comparison(&mut self) {
        let text = format!(
            "{} VCC, {}, {}",
            self.one_of("v_cmp_lt_u32 v_cmp_gt_i32 v_cmp_ne_u32"),
            self.source(),
            self.vgpr()
        );
        self.add(text);
    }

    fn statements(&mut self, depth: u8) {
        for _ in 0..self.random.u8(1..if depth == 0 { 24 } else { 5 }) {
            match self
                .random
                .u8(..[30, 60, 90].get(usize::from(depth)).map_or(200, |&it| it))
            {
                kind @ 10..18 if depth < 9 => self.control(kind, depth),
                _ => self.arithmetic(),
            }
        }
        // More masks than the analysis keeps apart.
        if depth < self.nesting {
            self.control(10, depth);
            self.nesting = 0;
            self.arithmetic();
        }
    }

    fn control(&mut self, kind: u8, depth: u8) {
        let (label, saved) = (format!("at{}", self.lines.len()), self.mask(depth));
        let skip = |writer: &mut Self, to: &str| {
            if writer.random.bool() {
                writer.add(format!("s_cbranch_execz {label}{to}"));
            }
        };
        let body = |writer: &mut Self| writer.statements(depth + 1);
        let counter = format!("s{}", 40 + depth);
        match kind {
            10 | 11 => {
                self.comparison();
                self.add(format!("s_and_saveexec_MASK {saved}, VCC"));
                skip(self, "end");
                body(self);
                self.add(format!("{label}end:; s_or_MASK EXEC, EXEC, {saved}"));
            }
            12 => {
                self.comparison();
                self.add(format!(
                    "s_and_saveexec_MASK {saved}, VCC; s_xor_MASK {saved}, EXEC, {saved}"
                ));
                skip(self, "else");
                body(self);
                let other = match self.random.bool() {
                    true => format!("s_andn2_saveexec_MASK {saved}, {saved}"),
                    false => format!(
                        "s_or_saveexec_MASK {saved}, {saved}; v_mov_b32 {}, {}; s_xor_MASK EXEC, EXEC, {saved}",
                        self.vgpr(),
                        self.source()
                    ),
                };
                self.add(format!("{label}else:; {other}"));
                skip(self, "end");
                body(self);
                self.add(format!("{label}end:; s_or_MASK EXEC, EXEC, {saved}"));
            }
            13 => {
                self.add(format!(
                    "s_mov_MASK {saved}, 0; s_mov_b32 {counter}, 3; {label}:"
                ));
                body(self);
                self.comparison();
                self.add(format!("s_or_MASK {saved}, VCC, {saved}; s_andn2_MASK EXEC, EXEC, {saved}; s_add_i32 {counter}, {counter}, -1"));
                self.add(format!("s_cmp_eq_u32 {counter}, 0; s_cbranch_scc1 {label}end; s_cbranch_execnz {label}; {label}end:; s_or_MASK EXEC, EXEC, {saved}"));
            }
            14 => {
                let turns = self.one_of("3 3 3 40");
                self.add(format!("s_mov_b32 {counter}, {turns}; {label}:"));
                body(self);
                self.add(format!("s_add_i32 {counter}, {counter}, -1; s_cmp_eq_u32 {counter}, 0; s_cbranch_scc0 {label}"));
            }
            15 => {
                let (a, b) = (self.sgpr(), self.scalar());
                self.add(format!("s_cmp_lt_u32 {a}, {b}; s_cbranch_scc0 {label}"));
                body(self);
                self.add(format!("{label}:"));
            }
            16 if self.may_call => self.add("s_call_b64 s[30:31], function".into()),
            // Masks that follow no pattern.
            _ => {
                let masks = [
                    "EXEC".into(),
                    "VCC".into(),
                    saved.clone(),
                    self.mask(0),
                    self.mask(1),
                    "-1".into(),
                ];
                let [a, b] = [0, 1].map(|_| self.random.choice(&masks).unwrap().clone());
                let to = self.random.choice(&masks[..5]).unwrap().clone();
                let text = match self.one_of("mov saveexec and or xor andn2 cselect") {
                    "mov" => format!("s_mov_MASK {to}, {a}"),
                    "saveexec" => format!(
                        "s_{}_saveexec_MASK {saved}, {a}",
                        self.one_of("or xor and orn2")
                    ),
                    name => format!("s_{name}_MASK {to}, {a}, {b}"),
                };
                self.add(text);
            }
        }
    }
}
