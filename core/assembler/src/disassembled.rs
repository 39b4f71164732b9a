//! The directives that llvm-objdump prints. It writes each field back as it stands, so the assembler's rules,
//! which add reserved SGPRs and refuse some values, would not give the bytes that it read.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use kdscope_model::descriptor::Descriptor;
use kdscope_model::layout::{Layout, Setting};

use super::amdhsa::{Encoder, PREFIX};
use super::block::{Block, unknown_directive};
use super::error::Error;
use super::{field_names, scan};

/// Whether a block has llvm-objdump's order, in which the SGPR count follows reservations that are all off.
pub fn has_objdump_order(block: &Block) -> bool {
    let from_vgprs = block
        .directives
        .iter()
        .skip_while(|it| it.name != ".amdhsa_next_free_vgpr");
    let mut rest = from_vgprs.skip(1).peekable();
    let mut reservations = 0;
    while rest
        .next_if(|it| it.name.starts_with(".amdhsa_reserve_") && it.value == "0")
        .is_some()
    {
        reservations += 1;
    }
    let next = [
        ".amdhsa_next_free_sgpr",
        ".amdhsa_float_round_mode_32",
        ".amdhsa_float_round_mode_16_64",
    ];
    reservations >= 2 && rest.map(|it| it.name).take(next.len()).eq(next)
}

pub fn kernel_descriptor(
    block: &Block,
    encoder: &Encoder,
    notes: &mut Vec<String>,
) -> Result<Descriptor, Error> {
    let target = encoder.target;
    let mut descriptor = Descriptor::unknown(Layout::KernelDescriptor, target);
    let is_whole = block.is_opened && block.end.is_some() && !block.has_gaps;
    if is_whole {
        let _ = descriptor.write(0..512, 0);
    }
    let mut values = alloc::vec![None; encoder.directives.len()];
    // The VGPRs come last, since their block depends on the wave size.
    let (vgprs, others) = block
        .directives
        .iter()
        .partition::<Vec<_>, _>(|it| it.name.ends_with("_free_vgpr"));
    for directive in others
        .into_iter()
        .chain(vgprs)
        .filter(|it| !it.name.starts_with(".amdhsa_reserve_"))
    {
        let wrong = |why: &str| {
            Error::at(
                directive.line,
                &format!("{} {why}", scan::excerpt(directive.name)),
            )
        };
        let index = directive
            .name
            .strip_prefix(PREFIX)
            .and_then(|name| encoder.index(name));
        let index = index
            .ok_or_else(|| wrong(&unknown_directive(directive.name, target.processor.name)))?;
        let value = scan::number(directive.value).ok_or_else(|| wrong("is not a number"))?;
        let (name, slot) = encoder.directives[index];
        let block = match name {
            "next_free_vgpr" => target
                .processor
                .vgpr_encoding_granule(descriptor.wave_size())
                .into(),
            "next_free_sgpr" => 8,
            "accum_offset" => 4,
            _ => 0,
        };
        let raw = if block == 0 {
            value
        } else {
            value.div_ceil(block).saturating_sub(1)
        };
        descriptor
            .write(slot.bits(), raw)
            .map_err(|error| wrong(&format!("{error}")))?;
        values[index] = Some(value);
    }
    // Fields without a directive stand in comments: `; SHARED_VGPR_COUNT 0`.
    for comment in &block.comments {
        let (name, value) = scan::first_word(comment);
        if let Some((bits, value)) =
            field_names::bits(&descriptor, "", name).zip(scan::number(value))
        {
            let _ = descriptor.write(bits, value);
        }
    }
    let user_sgprs = encoder
        .index("user_sgpr_count")
        .filter(|&index| values[index].is_none());
    if let Some(slot) = user_sgprs
        .and(descriptor.slot_for(Setting::UserSgprs))
        .filter(|_| is_whole)
    {
        let _ = descriptor.write(slot.bits(), encoder.implied_user_sgprs(&values));
        descriptor.facts.defaults = alloc::vec![0; 64];
        slot.bits()
            .for_each(|bit| descriptor.facts.defaults[bit / 8] |= 1 << (bit % 8));
    }
    notes.push(
        "llvm-objdump's directives do not always assemble to the bytes that it read, so they were taken field by field. \
        They leave out the entry offset and the user SGPR count, which is assumed to be that of the enabled inputs; its -s rows are exact.".into(),
    );
    Ok(descriptor)
}
