//! What an instruction's text has behind its operands.

use crate::table::{MODIFIERS, ModifierField};

/// A modifier that the text spells. One that has its usual value goes unsaid, and is not among an instruction's modifiers.
#[derive(Clone, Copy, Debug)]
pub struct Modifier {
    /// Its place in [`MODIFIERS`].
    pub(crate) field: u16,
    pub(crate) value: i32,
}

impl Modifier {
    pub(crate) fn field(self) -> &'static ModifierField {
        &MODIFIERS[usize::from(self.field)]
    }

    /// Which one it is.
    pub fn kind(self) -> ModifierKind {
        self.field().kind
    }

    /// The number in its field: 1 for a flag, and negative only for an offset.
    pub fn value(self) -> i32 {
        self.value
    }
}

/// The modifiers, under LLVM's names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ModifierKind {
    /// Image addresses have 16 bits.
    A16,
    /// Which block of matrix A is broadcast.
    Abid,
    /// A buffer's vector address has 64 bits.
    Addr64,
    /// The banks of lanes that DPP writes.
    BankMask,
    /// The truth table of `v_bitop3`.
    Bitop3,
    /// How the lanes of matrix B are swizzled, or its format.
    Blgp,
    /// DPP reads 0 for a lane that is not there, where it would leave the result alone.
    BoundCtrl,
    /// The byte that a conversion reads or writes.
    ByteSel,
    /// From gfx12: `scope` in the two low bits, and `th` above them.
    CachePolicy,
    /// How many blocks share one of matrix A, or its format.
    Cbsz,
    /// The result saturates.
    Clamp,
    /// An export has two 16-bit values in each register.
    Compr,
    /// Image data has 16 bits.
    D16,
    /// The image is an array.
    Da,
    /// The dimensions of an image.
    Dim,
    /// The cache bit `dlc`.
    Dlc,
    /// The components of an image that are accessed.
    Dmask,
    /// The last export of its kind.
    Done,
    /// The lane that each of eight reads, in three bits each.
    Dpp8,
    /// The lanes that DPP reads: `quad_perm`, `row_shr` and the others.
    DppCtrl,
    /// The part of the destination that SDWA writes: a byte from 0, a word from 4, or with 6 the dword.
    DstSel,
    /// What SDWA does with the rest of the destination: clear it, sign-extend, or with 2 keep it.
    DstUnused,
    /// Inactive lanes are read too.
    Fi,
    /// The format of a typed buffer access.
    Format,
    /// The access goes to GDS, not to LDS.
    Gds,
    /// The cache bit `glc`, which also makes an atomic return the old value.
    Glc,
    /// Interpolation takes the high half of the attribute.
    High,
    /// A buffer's vector address has an index.
    Idxen,
    /// The part of the sparse matrix's index that is used.
    IndexKey,
    /// The data goes to LDS.
    Lds,
    /// Warn of a clamped level of detail.
    Lwe,
    /// The format of matrix A.
    MatrixAFmt,
    /// Matrix A is used again.
    MatrixAReuse,
    /// The row that scales matrix A.
    MatrixAScale,
    /// The format of matrix A's scales.
    MatrixAScaleFmt,
    /// The format of matrix B.
    MatrixBFmt,
    /// Matrix B is used again.
    MatrixBReuse,
    /// The row that scales matrix B.
    MatrixBScale,
    /// The format of matrix B's scales.
    MatrixBScaleFmt,
    /// A bit for each matrix that is negated.
    Neg,
    /// A bit for each source whose high half is negated.
    NegHi,
    /// A bit for each source whose low half is negated.
    NegLo,
    /// The cache bit `nt`.
    Nt,
    /// The access is not volatile.
    Nv,
    /// A buffer's vector address has an offset.
    Offen,
    /// Bytes that are added to the address. For `ds_swizzle_b32`, the pattern.
    Offset,
    /// The first of two LDS offsets, in elements.
    Offset0,
    /// The second.
    Offset1,
    /// The result is multiplied by 2, 4 or a half.
    Omod,
    /// A bit for each source whose high half is taken, and bit 3 for the destination.
    OpSel,
    /// The same for the high half of a packed operation.
    OpSelHi,
    /// The resource has 128 bits.
    R128,
    /// An export goes to the row that M0 names.
    RowEn,
    /// The rows of lanes that DPP writes.
    RowMask,
    /// The cache bit `sc0`, which also makes an atomic return the old value.
    Sc0,
    /// The cache bit `sc1`.
    Sc1,
    /// The offset counts elements, not bytes.
    ScaleOffset,
    /// The scales that a conversion uses.
    ScaleSel,
    /// The cache bit `scc`.
    Scc,
    /// The cache bit `slc`.
    Slc,
    /// The part of the first source that SDWA reads, numbered as for the destination.
    Src0Sel,
    /// The same for the second source.
    Src1Sel,
    /// One more register tells whether the access failed.
    Tfe,
    /// Image coordinates are not normalised.
    Unorm,
    /// EXEC is the export's mask of valid pixels.
    Vm,
    /// The exports that may still be under way.
    WaitExp,
    /// The vector writes that may still be under way.
    WaitVaVdst,
    /// The same on gfx11.
    WaitVdst,
    /// Whether to go on while memory instructions still read their sources.
    WaitVmVsrc,
}
