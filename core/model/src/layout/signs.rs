//! How bytes of no stated layout are recognised.

use super::Layout;
use crate::descriptor::Descriptor;
use crate::target::Target;

/// Bytes from a dump or a file, before their layout is known.
#[derive(Clone, Copy)]
pub struct RawBytes<'a> {
    pub bytes: &'a [u8],
    /// A set bit for each bit that the input did not give; may be empty.
    pub unknown: &'a [u8],
    /// Where the first byte lay, if the input says.
    pub address: Option<u64>,
    pub target: Target,
}

impl RawBytes<'_> {
    /// The byte at an offset, if it is there and known.
    pub fn byte(&self, at: usize) -> Option<u8> {
        let is_known = self.unknown.get(at).is_none_or(|&mask| mask == 0);
        self.bytes.get(at).copied().filter(|_| is_known)
    }
}

/// What tells a layout from other bytes.
pub struct Signs {
    /// Whether it lies at a multiple of its size in memory, so that an address says where in it a dump starts.
    pub is_aligned: bool,
    /// The bytes that it always starts with; may be empty.
    pub opening: &'static [u8],
    /// Whether the bytes are of this layout. It must hold for no real kernel descriptor, which is the default.
    pub claims: fn(&RawBytes) -> bool,
    /// Whether a descriptor could be a real one, even with a mistake in it.
    pub resembles: fn(&Descriptor) -> bool,
    /// Whether it surely is one, so that it can be picked out of the bytes around it.
    pub is_certain: fn(&Descriptor) -> bool,
    /// What in it suggests another processor, byte order or radix, besides reserved bits; as a sentence calls it.
    pub oddity: fn(&Descriptor) -> Option<&'static str>,
}

impl Layout {
    /// The layout that claims the bytes, or else the kernel descriptor.
    #[doc(hidden)]
    pub fn recognise(raw: &RawBytes) -> Self {
        let claims = |layout: &Layout| (layout.row().signs.claims)(raw);
        (Self::ALL.iter().copied().find(claims)).unwrap_or(Self::KernelDescriptor)
    }

    /// The layout of a file that is nothing but these bytes, if it has the size of one descriptor.
    #[doc(hidden)]
    pub fn of_raw_file(bytes: &[u8]) -> Option<Self> {
        let by_size = Self::of_size(bytes.len() as u64)?;
        let (unknown, address, target) = (&[], None, Target::default());
        let claimed = Self::recognise(&RawBytes {
            bytes,
            unknown,
            address,
            target,
        });
        let fits = claimed
            .size()
            .is_none_or(|size| bytes.len().is_multiple_of(size));
        Some(if fits { claimed } else { by_size })
    }

    /// The first layout that has this size.
    #[doc(hidden)]
    pub fn of_size(size: u64) -> Option<Self> {
        Self::ALL
            .iter()
            .copied()
            .find(|it| it.size().is_some_and(|own| own as u64 == size))
    }
}

impl Descriptor {
    /// Whether the bytes could be a real descriptor of their layout, even one with a mistake in it.
    #[doc(hidden)]
    pub fn looks_real(&self) -> bool {
        (self.layout().row().signs.resembles)(self)
    }

    /// Whether they surely are one.
    #[doc(hidden)]
    pub fn is_certain(&self) -> bool {
        (self.layout().row().signs.is_certain)(self)
    }
}
