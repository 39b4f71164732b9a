//! The summary of a kernel's code as records. Every tag and list position here is in links that people keep: only append.

use alloc::vec::Vec;

use kdscope_isa::{
    Counted, File, Gap, GapKind, Input, Memory, Named, Need, Reach, Registers, Role, Wave,
};
use kdscope_model::descriptor::{Citation, Code, Extras, Usage};
use kdscope_model::limits;

use super::Error;
use super::listing::{read_outline, write_outline};
use super::records::{Records, Writer};

const FILES: [File; 4] = [File::Sgpr, File::Vgpr, File::Ttmp, File::FlatScratch];
const NEEDS: [Need; 3] = [Need::Idle, Need::Perhaps, Need::Sure];
const ROLES: [Role; 4] = [Role::Other, Role::Address, Role::Resource, Role::Scaled];
/// Links with inputs under the first tag did not follow values, so that only a register in an address was sure.
const INPUT_TAGS: [u8; 2] = [18, 23];
const GAPS: [GapKind; 11] = [
    GapKind::Limit,
    GapKind::UnknownWord,
    GapKind::VgprIndexing,
    GapKind::SgprIndexing,
    GapKind::IndirectCall,
    GapKind::IndirectJump,
    GapKind::Outside,
    GapKind::NoEnd,
    GapKind::VgprBanksDiffer,
    GapKind::UnknownTarget,
    GapKind::UnknownEntry,
];

fn place<T: PartialEq>(list: &[T], item: &T) -> Option<u64> {
    Some(list.iter().position(|other| other == item).unwrap_or(0) as u64)
}

/// Small numbers of either sign stay small.
pub(super) fn zigzag(number: i64) -> Option<u64> {
    Some((number << 1 ^ number >> 63) as u64)
}

pub(super) fn signed(records: &Records, tag: u8) -> Result<i64, Error> {
    let number: u64 = records.required(tag)?;
    Ok((number >> 1) as i64 ^ -((number & 1) as i64))
}

/// Several facts often cite one instruction, so each is written once, and cited by its place in the list.
#[derive(Default)]
struct Cited<'a>(Vec<&'a Citation>);

impl<'a> Cited<'a> {
    fn place(&mut self, citation: &'a Citation) -> Option<u64> {
        if !self.0.contains(&citation) {
            self.0.push(citation);
        }
        place(&self.0, &citation)
    }

    fn of(&mut self, citation: &'a Option<Citation>) -> Option<u64> {
        self.place(citation.as_ref()?)
    }
}

fn write_reach<'a>(out: &mut Writer, reach: &'a Reach, cited: &mut Cited<'a>) {
    for (tag, counted) in [(1, &reach.least), (3, &reach.most), (5, &reach.unbounded)] {
        out.number(tag, counted.as_ref().map(|it| it.count));
        out.number(tag + 1, counted.as_ref().and_then(|it| cited.place(&it.at)));
    }
    out.number(7, Some(reach.width).filter(|&it| it > 0));
}

fn write_memory<'a>(out: &mut Writer, memory: &'a Memory, cited: &mut Cited<'a>) {
    out.nested(1, |out| write_reach(out, &memory.lds, cited));
    out.nested(2, |out| write_reach(out, &memory.stack, cited));
    for (sgpr, reach) in &memory.pointers {
        out.nested(3, |out| {
            write_reach(out, reach, cited);
            out.number(8, Some(*sgpr));
        });
    }
    for (tag, at) in (4..).zip([&memory.recursion, &memory.alloca, &memory.flat]) {
        out.number(tag, cited.of(at));
    }
    for (tag, size) in (7..).zip(memory.work_items.into_iter().flatten()) {
        out.number(tag, Some(size));
    }
}

fn read_memory(
    records: &Records,
    at: &dyn Fn(usize) -> Result<Citation, Error>,
) -> Result<Memory, Error> {
    let reach = |records: &Records| {
        let counted = |tag| {
            let with = |count| {
                Ok(Counted {
                    count,
                    at: at(records.required(tag + 1)?)?,
                })
            };
            records
                .number(tag)?
                .filter(|&it| it > 0)
                .map(with)
                .transpose()
        };
        let mut reach = Reach::NONE;
        (reach.least, reach.most, reach.unbounded) = (counted(1)?, counted(3)?, counted(5)?);
        reach.width = records.number(7)?.unwrap_or(0);
        Ok(reach)
    };
    let (mut memory, cited) = (Memory::default(), |tag| {
        records.number(tag)?.map(at).transpose()
    });
    memory.lds = records.nested(1, reach)?.unwrap_or_default();
    memory.stack = records.nested(2, reach)?.unwrap_or_default();
    memory.pointers = records.each(3, |it| Ok((it.required(8)?, reach(it)?)))?;
    memory.pointers.truncate(limits::CODE_INPUTS);
    (memory.recursion, memory.alloca, memory.flat) = (cited(4)?, cited(5)?, cited(6)?);
    if let Some(x) = records.number(7)? {
        memory.work_items = Some([x, records.required(8)?, records.required(9)?]);
    }
    Ok(memory)
}

pub(super) fn write(out: &mut Writer, code: &Code) {
    let (usage, mut cited) = (&code.usage, Cited::default());
    out.number(1, Some(code.mach));
    out.number(2, code.entry);
    out.number(21, code.has_preload_entry.then_some(true));
    out.number(22, (!code.is_shortened).then_some(true));
    out.number(3, Some(if usage.wave == Wave::Wave32 { 32u8 } else { 64 }));
    out.number(4, zigzag(usage.extent.start));
    out.number(5, zigzag(usage.extent.end));
    out.number(6, Some(usage.named_sgprs as u64));
    out.number(7, Some((usage.named_sgprs >> 64) as u64));
    let highest = [
        usage.highest_vgpr.as_slice(),
        usage.highest_agpr.as_slice(),
        &usage.highest_sgprs,
    ];
    for (tag, registers) in (8..).zip(highest) {
        for named in registers {
            out.nested(tag, |out| {
                out.number(1, cited.place(&named.at));
                out.number(2, Some(named.number));
            });
        }
    }
    let uses = [
        &usage.vcc,
        &usage.flat_scratch,
        &usage.xnack_mask,
        &usage.scratch,
        &usage.lds,
        &usage.exec32,
        &usage.exec64,
    ];
    for (tag, user) in (11..).zip(uses) {
        out.number(tag, cited.of(user));
    }
    for input in &usage.inputs {
        out.nested(INPUT_TAGS[1], |out| {
            out.number(1, cited.place(&input.at));
            out.number(2, Some(input.register.first));
            out.number(3, place(&FILES, &input.register.file));
            out.number(6, place(&NEEDS, &input.need));
            out.number(7, input.after_preload.then_some(true));
            out.number(8, Some(input.first_bit).filter(|&it| it > 0));
            out.number(9, place(&ROLES, &input.role).filter(|&it| it > 0));
        });
    }
    out.number(24, cited.of(&usage.barrier));
    out.number(25, cited.of(&usage.named_barrier));
    if let Some(memory) = &usage.memory {
        out.nested(26, |out| write_memory(out, memory, &mut cited));
    }
    if let Some(outline) = &code.extras.outline {
        out.nested(27, |out| write_outline(out, &outline.brief()));
    }
    for gap in &usage.gaps {
        out.nested(19, |out| {
            out.number(1, cited.place(&gap.at));
            out.number(2, place(&GAPS, &gap.kind));
        });
    }
    for citation in cited.0 {
        out.nested(20, |out| write_citation(out, citation));
    }
}

pub(super) fn write_citation(out: &mut Writer, citation: &Citation) {
    out.number(1, zigzag(citation.offset));
    out.unless_empty(2, &citation.text);
    out.number(3, citation.line);
}

pub(super) fn read_citation(records: &Records) -> Result<Citation, Error> {
    let mut text = records.text(2).unwrap_or_default();
    // Each fact gets a copy, so one long text must not be multiplied.
    if text.len() > limits::INSTRUCTION_TEXT_BYTES {
        let kept = limits::INSTRUCTION_TEXT_BYTES - '…'.len_utf8();
        text.replace_range(text.floor_char_boundary(kept).., "…");
    }
    let mut read = Citation::new(signed(records, 1)?, Vec::new(), text);
    read.line = records.number(3)?;
    Ok(read)
}

pub(super) fn read(records: &Records) -> Result<Code, Error> {
    let citations = records.each(20, read_citation)?;
    let at = |place: usize| citations.get(place).cloned().ok_or(Error::Damaged);
    let highest = |tag| {
        records.each(tag, |it| {
            Ok(Named::new(it.required(2)?, at(it.required(1)?)?))
        })
    };
    let user = |tag| records.number(tag)?.map(at).transpose();
    let mut usage = Usage::default();
    usage.wave = if records.required::<u8>(3)? == 32 {
        Wave::Wave32
    } else {
        Wave::Wave64
    };
    usage.extent = signed(records, 4)?..signed(records, 5)?;
    usage.named_sgprs = records.required::<u128>(6)? | records.required::<u128>(7)? << 64;
    usage.highest_vgpr = highest(8)?.pop();
    usage.highest_agpr = highest(9)?.pop();
    usage.highest_sgprs = highest(10)?;
    (usage.vcc, usage.flat_scratch, usage.xnack_mask) = (user(11)?, user(12)?, user(13)?);
    (usage.scratch, usage.lds) = (user(14)?, user(15)?);
    (usage.exec32, usage.exec64) = (user(16)?, user(17)?);
    (usage.barrier, usage.named_barrier) = (user(24)?, user(25)?);
    usage.memory = records.nested(26, |it| read_memory(it, &at))?;
    for tag in INPUT_TAGS {
        usage.inputs.extend(records.each(tag, |it| {
            let file = *FILES.get(it.required::<usize>(3)?).ok_or(Error::Newer)?;
            let need = *NEEDS.get(it.required::<usize>(6)?).ok_or(Error::Newer)?;
            let mut input = Input::new(
                Registers::new(file, it.required(2)?, 1),
                need,
                at(it.required(1)?)?,
            );
            input.after_preload = it.bytes(7).is_some();
            input.first_bit = it
                .number(8)?
                .filter(|&bit| bit < u32::BITS as u8)
                .unwrap_or(0);
            input.role = it
                .number::<usize>(9)?
                .and_then(|role| ROLES.get(role).copied())
                .unwrap_or(Role::Other);
            Ok(input)
        })?);
    }
    usage.inputs.truncate(limits::CODE_INPUTS);
    usage.gaps = records.each(19, |gap| {
        // A cause that a later release added still makes the counts lower bounds.
        let kind = GAPS
            .get(gap.required::<usize>(2)?)
            .unwrap_or(&GapKind::Limit);
        Ok(Gap::new(*kind, at(gap.required(1)?)?))
    })?;
    Ok(Code {
        usage: usage.into(),
        mach: records.required(1)?,
        entry: records.number(2)?,
        has_preload_entry: records.bytes(21).is_some(),
        // Assembly was always cited as it was written.
        is_shortened: records.bytes(22).is_none() && citations.iter().any(|it| it.line.is_none()),
        extras: Extras {
            outline: records.nested(27, read_outline)?.map(Into::into),
            ..Extras::default()
        },
    })
}
