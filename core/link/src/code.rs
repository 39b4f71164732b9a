//! The summary of a kernel's code as records. Every tag and list position here is in links that people keep: only append.

use alloc::vec::Vec;

use kdscope_isa::{File, Gap, GapKind, Input, Named, Need, Registers, Wave};
use kdscope_model::descriptor::{Citation, Code, Usage};
use kdscope_model::limits;

use super::Error;
use super::records::{Records, Writer};

const FILES: [File; 3] = [File::Sgpr, File::Vgpr, File::Ttmp];
const NEEDS: [Need; 3] = [Need::Perhaps, Need::PartOfOperand, Need::Register];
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
fn zigzag(number: i64) -> Option<u64> {
    Some((number << 1 ^ number >> 63) as u64)
}

fn signed(records: &Records, tag: u8) -> Result<i64, Error> {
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
}

pub(super) fn write(out: &mut Writer, code: &Code) {
    let (usage, mut cited) = (&code.usage, Cited::default());
    out.number(1, Some(code.mach));
    out.number(2, code.entry);
    out.number(21, code.has_preload_entry.then_some(true));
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
        out.number(tag, user.as_ref().and_then(|user| cited.place(user)));
    }
    for input in &usage.inputs {
        out.nested(18, |out| {
            out.number(1, cited.place(&input.at));
            out.number(2, Some(input.register.first));
            out.number(3, place(&FILES, &input.register.file));
            out.number(4, Some(input.operand.first));
            out.number(5, Some(input.operand.count));
            out.number(6, place(&NEEDS, &input.need));
            out.number(7, input.after_preload.then_some(true));
        });
    }
    for gap in &usage.gaps {
        out.nested(19, |out| {
            out.number(1, cited.place(&gap.at));
            out.number(2, place(&GAPS, &gap.kind));
        });
    }
    for citation in cited.0 {
        out.nested(20, |out| {
            out.number(1, zigzag(citation.offset));
            out.unless_empty(2, &citation.text);
            out.number(3, citation.line);
        });
    }
}

pub(super) fn read(records: &Records) -> Result<Code, Error> {
    let citations = records.each(20, |citation| {
        let mut text = citation.text(2).unwrap_or_default();
        // Each fact gets a copy, so one long text must not be multiplied.
        text.truncate(text.floor_char_boundary(limits::LABEL_BYTES));
        let mut read = Citation::new(signed(citation, 1)?, Vec::new(), text);
        read.line = citation.number(3)?;
        Ok(read)
    })?;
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
    usage.inputs = records.each(18, |input| {
        let file = *FILES.get(input.required::<usize>(3)?).ok_or(Error::Newer)?;
        Ok(Input::new(
            Registers::new(file, input.required(2)?, 1),
            Registers::new(file, input.required(4)?, input.required(5)?),
            *NEEDS.get(input.required::<usize>(6)?).ok_or(Error::Newer)?,
            input.bytes(7).is_some(),
            at(input.required(1)?)?,
        ))
    })?;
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
    })
}
