//! What an input left open, and what was taken in its place.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use kdscope_model::analysis;
use kdscope_model::descriptor::{Descriptor, ProcessorSource};
use kdscope_model::layout::Subject;
use kdscope_text::Paste;

/// Something that the input left open and that was guessed.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Assumption {
    /// What would settle it: `target`, `wave-size`, `byte-order` or `radix`.
    pub setting: &'static str,
    /// What was assumed, in words.
    pub message: String,
    /// What was assumed, for offering the alternative.
    pub guess: Guess,
}

/// What kind of thing was guessed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Guess {
    /// The descriptor's processor, as the input names none, or [others](kdscope_model::descriptor::Facts::other_targets) too.
    Processor,
    /// The descriptor's processor stands in for one that is not in the table.
    UnknownProcessor {
        /// The file's mach value.
        mach: u8,
    },
    /// The wave size, on which the VGPR count depends.
    WaveSize {
        /// The lanes that were assumed.
        assumed: u32,
        /// The processor's other wave size.
        other: u32,
    },
    /// [`Paste::byte_order`].
    ByteOrder,
    /// [`Paste::guessed_radix`].
    Radix,
}

/// What had to be guessed to read a descriptor.
pub fn assumptions(descriptor: &Descriptor) -> Vec<Assumption> {
    let guessed = processor(descriptor).into_iter();
    guessed.chain(wave_size(descriptor)).collect()
}

/// What had to be guessed to read a text, whichever of its descriptors is looked at.
pub fn text_assumptions(paste: &Paste) -> Vec<Assumption> {
    let order = paste.byte_order.filter(|_| paste.byte_order_guessed);
    let order = order.map(|order| Assumption {
        setting: "byte-order",
        message: format!("read the digits as {}", order.title()),
        guess: Guess::ByteOrder,
    });
    let radix = paste.guessed_radix.map(|radix| Assumption {
        setting: "radix",
        message: format!(
            "values without 0x are assumed to be {}",
            if radix == 16 { "hex" } else { "decimal" }
        ),
        guess: Guess::Radix,
    });
    order.into_iter().chain(radix).collect()
}

fn processor(descriptor: &Descriptor) -> Option<Assumption> {
    let name = descriptor.target.processor.name;
    let (guess, message) = match descriptor.facts.processor {
        ProcessorSource::Stated => return None,
        // A packet reads alike on every processor, and is held against the limits only of one that is stated.
        _ if descriptor.layout().row().subject == Subject::Launch => return None,
        ProcessorSource::Assumed if !descriptor.facts.other_targets.is_empty() => {
            let others = descriptor.facts.other_targets.iter();
            let others = Vec::from_iter(others.map(|target| format!("{target}"))).join(", ");
            (
                Guess::Processor,
                format!("{name} is assumed, but the text also names {others}"),
            )
        }
        ProcessorSource::Assumed => (
            Guess::Processor,
            format!("no processor is named, so {name} is assumed"),
        ),
        ProcessorSource::Unknown(mach) => (
            Guess::UnknownProcessor { mach },
            format!(
                "processor {mach:#04x} is unknown, so its fields are shown as on {name} and may be wrong"
            ),
        ),
    };
    Some(Assumption {
        setting: "target",
        message,
        guess,
    })
}

fn wave_size(descriptor: &Descriptor) -> Option<Assumption> {
    // A listing asks this of every kernel, and a whole structure holds its wave size if it has one.
    let is_whole = descriptor.layout().size().is_some() && descriptor.unknown_mask().is_none();
    let (false, &[assumed, other]) = (is_whole, descriptor.target.processor.wave_sizes()) else {
        return None;
    };
    let subject = if analysis::resources(descriptor).wave_size_assumed {
        match descriptor.layout().row().subject {
            Subject::Shader => "the shader's wave size is not recorded",
            _ => "the counts come without a wave size",
        }
    } else if descriptor.stated_wave_size().is_none() && descriptor.leaves_wave_size_open() {
        "the wave size is not given"
    } else {
        return None;
    };
    Some(Assumption {
        setting: "wave-size",
        message: format!("{subject}, so wave{assumed} is assumed"),
        guess: Guess::WaveSize { assumed, other },
    })
}
