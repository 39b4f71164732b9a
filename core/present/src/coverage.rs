//! What the checks were able to hold a descriptor against.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use kdscope_model::analysis::Kernel;
use kdscope_model::analysis::listed;
use kdscope_model::descriptor::{Citation, Contents, Descriptor, NoCode, gaps};
use kdscope_model::layout::Subject;

/// What the checks could hold a descriptor against.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Coverage {
    /// Whether all of the code was read.
    pub is_whole: bool,
    /// Whether only some of the bits were given, so that a clean result holds for those alone.
    pub is_fragment: bool,
    /// What was held against what, in a sentence or two.
    pub summary: String,
    /// For code that was not read whole, a sentence for each cause, and its instruction.
    pub gaps: Vec<(String, Citation)>,
    /// What else a reader needs: that quoted instructions are not exact, or that the file is not linked.
    pub caveats: Vec<&'static str>,
}

const SHORTENED: &str = "The instructions are shortened: this link is from a release that left out \
                         their suffixes and modifiers. Open the file for the exact text.";

const UNLINKED: &str =
    "The file is relocatable, and must be linked before it is loaded, as with ld.lld -shared.";

impl Coverage {
    /// All that it says: the summary, the gaps and the caveats.
    pub fn sentences(self) -> impl Iterator<Item = String> {
        let gaps = self.gaps.into_iter().map(|(sentence, _)| sentence);
        let all = [self.summary].into_iter().chain(gaps);
        all.chain(self.caveats.into_iter().map(Into::into))
    }
}

/// What to say beside quoted instructions that are not exact.
pub fn shortened_note(descriptor: &Descriptor) -> Option<&'static str> {
    let code = descriptor.code().ok().and(descriptor.facts.code.as_ref())?;
    code.is_shortened.then_some(SHORTENED)
}

/// Says what the checks rest on, to show with their result.
pub fn coverage(descriptor: &Descriptor) -> Coverage {
    let kernel = Kernel::new(descriptor);
    let counts = (descriptor.facts.metadata.as_ref()).map(|it| it.origin.title());
    let against =
        counts.map_or(String::new(), |it| format!("{it} and ")) + "the processor's limits";
    let mut summary: String = match descriptor.code() {
        _ if !kernel.knows_processor() => {
            "The processor is not known, so most checks could not run.".into()
        }
        _ if descriptor.facts.launch.kernel.is_some() => {
            "The packet was held against its kernel.".into()
        }
        _ if descriptor.layout().row().subject == Subject::Launch => {
            "The packet was checked by itself, and not against its kernel.".into()
        }
        _ if !descriptor.layout().describes_code() => {
            "Checked against the processor's rules.".into()
        }
        _ if !descriptor.contents().has_bits() => {
            "Only counts are known, and they were checked against the processor's limits.".into()
        }
        Ok(code) if code.is_whole() => {
            format!("All of the code was read. The descriptor was checked against {against} too.")
        }
        Ok(_) => format!(
            "Part of the code was read, and the rest may use more. The descriptor was checked against {against} too."
        ),
        Err(NoCode::NotRead) => format!("Checked against {against}, but not against the code."),
        Err(cause) => format!("Checked against {against}, but not against the code: {cause}."),
    };
    if kernel.has_dynamic_vgprs() {
        summary += " The VGPRs are dynamic, so their count was not checked.";
    }
    let gaps = kernel.code.into_iter().flat_map(gaps);
    let caveats = [
        shortened_note(descriptor),
        descriptor.facts.loading.needs_linking.then_some(UNLINKED),
    ];
    Coverage {
        is_whole: kernel.has_whole_code(),
        is_fragment: descriptor.contents() == Contents::Fragment,
        summary,
        caveats: caveats.into_iter().flatten().collect(),
        gaps: gaps
            .map(|(cause, at)| (format!("The counts are lower bounds: {cause}."), at.clone()))
            .collect(),
    }
}

/// How much code was read, over many kernels and shaders.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct CodeTally {
    /// Those whose code was read whole.
    pub whole: usize,
    /// Those whose counts are lower bounds.
    pub partial: usize,
    /// Those whose code was not read.
    pub unread: usize,
}

impl CodeTally {
    /// Counts a descriptor, if it is of a kind that has code.
    pub fn add(&mut self, descriptor: &Descriptor) {
        match descriptor.code() {
            Ok(code) if code.is_whole() => self.whole += 1,
            Ok(_) => self.partial += 1,
            Err(_) => self.unread += usize::from(descriptor.layout().describes_code()),
        }
    }

    /// The counts in words, to stand beside the result of the checks.
    pub fn sentence(&self) -> Option<String> {
        let parts = [
            (self.whole, "read whole"),
            (self.partial, "read only in part"),
            (self.unread, "not read"),
        ];
        let parts = Vec::from_iter(parts.into_iter().filter(|&(count, _)| count > 0));
        let said = parts.iter().map(|&(count, how)| match parts.len() {
            1 => how.into(),
            _ => format!("{how} for {count}"),
        });
        let said = Vec::from_iter(said);
        let said = listed(&Vec::from_iter(said.iter().map(String::as_str)));
        (!parts.is_empty()).then(|| format!("The code was {said}."))
    }
}
