//! The listings of a code object's kernels.

use alloc::string::{String, ToString};
use alloc::sync::Arc;
use alloc::vec::Vec;

use kdscope_isa::{self as isa, GapKind, Reader, SourceLines};
use kdscope_model::crash::{Miss, Stop};
use kdscope_model::descriptor::Descriptor;
use kdscope_model::listing::{CodeDetail, Frame, Home, Listing, Omission, Outline};

use super::CodeObject;
use super::machine_code::Dwarf;

/// Lists the kernels of one code object. Keep it for all of them: it decodes what they have in common once.
///
/// It needs a scan [`with_code`](super::Scan::with_code). The names of functions and the source lines need one
/// [`with_debug_info`](super::Scan::with_debug_info).
pub struct Lister<'a> {
    object: &'a CodeObject,
    reader: Option<Reader<'a>>,
    source_lines: Option<Result<SourceLines<'a>, String>>,
    /// Whether lines get their [details](Listing::add_details). That takes longer than all the rest.
    pub adds_details: bool,
}

impl CodeObject {
    /// One kernel's listing, with all its details.
    pub fn listing(&self, index: usize) -> Option<Listing> {
        Lister {
            adds_details: true,
            ..self.lister()
        }
        .list(index)
    }

    /// One kernel's descriptor, with all that is said of its code outside a listing.
    pub fn described(&mut self, index: usize) -> Descriptor {
        self.read_code_in_detail([index], CodeDetail::Figures);
        let mut descriptor = self.kernels[index].descriptor.clone();
        descriptor.set_outline(self.lister().outline(index));
        descriptor
    }

    /// Where the crash of `kernel` stopped. That is the kernel at this index, with its launch.
    pub fn stop(&self, index: usize, kernel: &Descriptor) -> Option<Result<Stop, Miss>> {
        let counter = kernel.awaited_counter()?;
        let mut lister = Lister {
            adds_details: true,
            ..self.lister()
        };
        let found = lister
            .with_code(index)
            .map(|(listing, code)| listing.stop(&code, kernel, counter));
        Some(found.unwrap_or(Err(Miss::Outside)))
    }

    /// A lister of its kernels.
    pub fn lister(&self) -> Lister<'_> {
        Lister {
            object: self,
            reader: None,
            source_lines: None,
            adds_details: false,
        }
    }
}

impl Lister<'_> {
    /// The listing of the kernel at this index, with its live registers, spills and source lines; `None` if it has no code.
    pub fn list(&mut self, index: usize) -> Option<Listing> {
        Some(self.with_code(index)?.0)
    }

    fn with_code(&mut self, index: usize) -> Option<(Listing, isa::Listing)> {
        let (mut listing, code) = self.analysed(index)?;
        let entry = self.object.kernels[index].entry?;
        if let Err(cause) = self.add_source_lines(&mut listing, entry) {
            listing.lines.iter_mut().for_each(|it| it.frames = None);
            listing.omissions.push(Omission::SourceLines(cause));
        }
        Some((listing, code))
    }

    /// The outline of that listing.
    pub fn outline(&mut self, index: usize) -> Option<Arc<Outline>> {
        Some(Arc::new(Outline::of(&self.list(index)?)))
    }

    fn analysed(&mut self, index: usize) -> Option<(Listing, isa::Listing)> {
        let (home, kernel) = (&self.object.code, self.object.kernels.get(index)?);
        let (set, start, entry) = kernel.start()?;
        let reader = self.reader.get_or_insert_with(|| home.reader(set));
        let code = reader.listing(entry);
        let mut listing = Listing::new(&code, home);
        listing.analyse(&code, &kernel.descriptor);
        if self.adds_details {
            listing.add_details(&code, &kernel.descriptor);
        }
        // A summary that was read before tells whether there is any unknown word, but no longer has its bytes.
        let is_unknown = |gap: &isa::Gap| gap.kind == GapKind::UnknownWord;
        let summary = kernel.descriptor.code().ok();
        if summary.is_none_or(|it| it.gaps.iter().any(is_unknown)) {
            for gap in reader.usage(entry).gaps.into_iter().filter(is_unknown) {
                let position = start.wrapping_add_signed(gap.at.offset as isize);
                listing.add_unknown_word(gap.at, home.machine_code(position)?.0);
            }
        }
        (!listing.lines.is_empty()).then_some((listing, code))
    }

    fn add_source_lines(&mut self, listing: &mut Listing, entry: usize) -> Result<(), String> {
        let code = &self.object.code;
        let sections = match &code.dwarf {
            Dwarf::None => return Ok(()),
            Dwarf::Unreadable(cause) => return Err(cause.clone()),
            Dwarf::Sections(sections) => sections,
        };
        let source_lines = self.source_lines.get_or_insert_with(|| {
            SourceLines::new(|name| sections.get(name).map_or(&[], Vec::as_slice))
                .map_err(|error| error.to_string())
        });
        let source_lines = source_lines.as_mut().map_err(|cause| cause.clone())?;
        let (entry, mut last) = (code.base.wrapping_add(entry as u64), None::<Arc<[Frame]>>);
        for line in &mut listing.lines {
            let address = entry.wrapping_add_signed(line.offset.unwrap_or(0));
            let frames = source_lines.frames(address).map_err(|it| it.to_string())?;
            if last.as_deref().unwrap_or_default() != frames {
                last = (!frames.is_empty()).then(|| frames.into());
            }
            line.frames.clone_from(&last);
        }
        listing.find_shared_frames();
        Ok(())
    }
}
