//! The 128-bit buffer resource descriptor, or V#.

mod formats;
mod rules;
mod signs;
mod tiles;

use super::Format::*;
use super::field::{Field, Reading, Role, Word, bits, flag, packed};
use super::row::{LayoutRow, Subject, bytes_with};
use super::{Syntax, Tiles};
use crate::target::Families as F;
use crate::target::Family::*;

pub(super) static ROW: LayoutRow = LayoutRow {
    id: "buffer-resource",
    title: "buffer resource",
    other_names: &["V#", "SQ_BUF_RSRC", "buffer descriptor"],
    about: "The 16 bytes in four SGPRs that give buffer instructions an address, a size and a format. \
        Code often builds one from a pointer and a constant for word 3, whose layout differs between generations.",
    subject: Subject::Data,
    link_number: 3,
    size: Some(16),
    code_object_versions: 0..0,
    moving_bytes: 0..0,
    // A field's word differs between generations.
    common_id: |slot| {
        if slot.is_filler() {
            slot.id()
        } else {
            slot.name()
        }
    },
    words: WORDS,
    variant: |_| "",
    is_for_hsa: |_| false,
    compiler_writes: |_| true,
    tiles: Tiles::Own(tiles::tiles),
    rules: &[rules::BUFFER_WORD3],
    word_problems: rules::word_problems,
    signs: signs::SIGNS,
    formats: &[Hex, ObjdumpRows, FileCheck, CArray, Assembly],
    syntax: Syntax::Data,
    data_header: &[],
    best_known_on: &[Gfx103, Gfx11],
    // A raw buffer of 4096 bytes.
    example: |processor, _| {
        let word3 = match processor.family {
            Gfx10 | Gfx103 => 0x3101_4fac,
            family if SPLIT_FORMAT.contains(family) => 0x0002_4fac,
            family if PUBLISHED.contains(family) => 0x3001_4fac,
            _ => 0,
        };
        bytes_with(16, &[(0, 0x50_0000), (4, 0x7f00), (8, 0x1000), (12, word3)])
    },
};

const PUBLISHED: F = F::until(Gfx115).and(F::only(Gfx12));
/// No table is published, but llc puts the base, stride and size where gfx11 has them.
const LIKE_GFX11: F = F::only(Gfx117).and(F::only(Gfx13));
const GFX11_AND_12: F = F::span(Gfx11, Gfx115).and(F::only(Gfx12));
const GFX125: F = F::only(Gfx125);
const SPLIT_FORMAT: F = F::until(Gfx94);
const GFX9: F = F::span(Gfx9, Gfx94);

const BASE: &str = "Part of the address of the buffer's first byte. \
    The address has 48 bits, or 57 on gfx12.5, and runs from word 0 into word 1.";
const STRIDE: &str = "The bytes from one record to the next, by which an instruction's index is multiplied. \
    Zero makes a raw buffer, which is addressed by byte offset alone.";
const SWIZZLE: &str = "Interleaves the records, so that the same element of neighbouring records lies together in memory. \
    Scratch is laid out this way, one record a lane, to make a wave's accesses contiguous.";
const RECORDS: &str = "The buffer's size, against which accesses are checked. \
    It counts bytes in a raw buffer and records in one with a stride, with exceptions that differ by generation.";
const SPLIT_RECORDS: &str = "Part of the buffer's size, which on gfx12.5 has 45 bits and runs from word 1 to word 3. \
    The place was measured from llc, and the name is kdscope's own.";
const FORMAT: &str = "The size of each component and how it converts to a register value, for the instructions that convert. \
    Plain loads and stores convert nothing, but zero marks the buffer as unbound. \
    gfx11 dropped some formats, so values from 30 on mean something else than on gfx10.";
const COMPRESSION: &str = "One of gfx12's controls for the transparent compression of memory, named as in PAL's headers. \
    The details are not publicly documented.";
const UNDOCUMENTED: &str = "The hardware's headers name this bit, but what it does to a buffer is not publicly documented. \
    Compilers leave it zero.";

const fn select(low: usize, name: &'static str, label: &'static str) -> Field {
    let sources = &["constant 0", "constant 1", "", "", "X", "Y", "Z", "W"];
    bits(low + 2, low, name, label).on(PUBLISHED).reads(Reading::Choice(sources)).about(
        "Which component of the element, or which constant, a converting load puts in this place of its result. \
        Plain loads ignore it, so compute code often leaves all four zero; 0xfac in the low 12 bits is X, Y, Z, W.",
    )
}

const fn word(
    index: usize,
    name: &'static str,
    label: &'static str,
    rows: &'static [Field],
) -> Word {
    packed(index * 4, 4, name, label, rows)
}

#[rustfmt::skip]
const WORDS: &[Word] = &[
    word(3, "sq_buf_rsrc_word3", "word 3", &[
        select(0, "dst_sel_x", "X"), select(3, "dst_sel_y", "Y"), select(6, "dst_sel_z", "Z"), select(9, "dst_sel_w", "W"),
        NUM_FORMAT.on(F::until(Gfx7)).reads(Reading::Choice(formats::NUMBER_GFX6)),
        NUM_FORMAT.on(F::span(Gfx8, Gfx94)).reads(Reading::Choice(formats::NUMBER_GFX8)),
        bits(18, 15, "data_format", "data format").on(SPLIT_FORMAT).reads(Reading::Choice(formats::DATA))
            .about("The bits in each component of an element. Zero marks the buffer as unbound, even for loads that convert nothing. \
                From gfx8, with ADD_TID_ENABLE set, plain accesses take these bits as the top of the stride instead."),
        bits(18, 12, "format", "format").on(F::span(Gfx10, Gfx103)).reads(Reading::Choice(formats::GFX10)).about(FORMAT),
        bits(17, 12, "format", "format").on(GFX11_AND_12).reads(Reading::Choice(formats::GFX11)).about(FORMAT),
        bits(19, 18, "stride_scale", "scale").on(F::only(Gfx12)).reads(Reading::Choice(&["stride × 1", "stride × 4", "stride × 8", "stride × 32"]))
            .about("Multiplies the stride. Records can then be larger than its 14 bits allow."),
        bits(20, 19, "element_size", "elem").on(F::until(Gfx8)).reads(Reading::Choice(&["2 bytes", "4 bytes", "8 bytes", "16 bytes"]))
            .about("In a swizzled buffer, how many bytes of one record lie together before the next record's. gfx9 fixed it at 4."),
        flag(19, "user_vm_enable", "uvm").on(GFX9)
            .about("Says that the buffer is mapped through a tiled pool or heap. Parts of it may then have no memory behind them."),
        flag(20, "user_vm_mode", "uvo").on(GFX9).means("unmapped parts read as zero", "unmapped parts fault")
            .about("What an access to an unmapped part of a tiled buffer does. It matters only with USER_VM_ENABLE."),
        bits(22, 21, "index_stride", "index").on(PUBLISHED).reads(Reading::Choice(&["8 records", "16 records", "32 records", "64 records"]))
            .about("In a swizzled buffer, how many records are interleaved. For scratch it is the wave size."),
        flag(23, "add_tid_enable", "tid").on(PUBLISHED).means("off", "lane number is added to the index")
            .about("Adds each lane's number to the index, so that every lane has a record of its own. It is the mark of a scratch buffer."),
        flag(24, "atc", "atc").on(F::until(Gfx8)).means("GPU page tables", "host addresses, through the IOMMU")
            .about("Translates the address through the IOMMU, so that it is a pointer of the host process. \
                llc sets it for HSA and not for Mesa. gfx9 dropped it, and gfx10 reuses the bit."),
        flag(24, "resource_level", "lvl").on(F::span(Gfx10, Gfx103)).means("must be 1", "as required")
            .about("Must be 1 on gfx10.1 and gfx10.3. A constant written for gfx9 has it clear. \
                gfx11 dropped the field, though compilers and libraries still set the bit."),
        flag(24, "write_compress_enable", "wce").on(F::only(Gfx12)).about(COMPRESSION),
        flag(25, "hash_enable", "hsh").on(F::until(Gfx8))
            .about("Hashes the buffer's addresses, which spreads strided accesses over the cache. Compilers leave it zero."),
        flag(25, "compression_en", "cmp").on(F::only(Gfx12)).about(COMPRESSION),
        flag(26, "heap", "hp").on(F::until(Gfx8)).about(UNDOCUMENTED),
        bits(27, 26, "llc_noalloc", "LLC").on(F::span(Gfx103, Gfx115))
            .about("Keeps the buffer's data from taking room in the last-level cache, the Infinity Cache. It suits data that is used once."),
        bits(27, 26, "compression_access_mode", "access").on(F::only(Gfx12)).about(COMPRESSION),
        bits(29, 27, "mtype", "mtype").on(F::until(Gfx8))
            .about("The memory type, which decides how the caches treat the buffer. \
                For HSA on gfx8 llc writes 2, which Linux calls cache coherent. From gfx9 the page tables hold it instead."),
        flag(27, "nv", "nv").on(GFX9).means("volatile", "non-volatile")
            .about("Marks the buffer's cache lines as non-volatile. They then survive an invalidation of volatile lines only."),
        bits(29, 28, "oob_select", "bounds").on(PUBLISHED.without(SPLIT_FORMAT))
            .reads(Reading::Choice(&["check index and offset", "check index", "check only for no records", "check byte offset (raw)"]))
            .about("Which bounds check applies; out of bounds, loads return zero and stores are dropped. \
                A raw buffer wants 3. Before gfx10 the check followed from the stride, so an older constant leaves this 0."),
        bits(31, 30, "type", "type").on(PUBLISHED).reads(Reading::Choice(&["buffer"]))
            .about("Zero for a buffer. An image descriptor has its own type in these bits, which is how the two are told apart."),
        bits(5, 0, "num_records_hi", "records").only_in_llc(GFX125).reads(Reading::Hex).about(SPLIT_RECORDS),
        bits(25, 12, "stride", "stride").only_in_llc(GFX125).counts(1, "bytes").about(STRIDE),
        flag(26, "swizzle_enable", "swz").only_in_llc(GFX125).about(SWIZZLE),
        bits(31, 28, "flags", "flags").only_in_llc(GFX125).reads(Reading::Hex).role(Role::Unknown)
            .about("llc puts the flags operand of llvm.amdgcn.make.buffer.rsrc here. What the four bits mean is not publicly documented."),
    ]).known_on(PUBLISHED),
    word(0, "sq_buf_rsrc_word0", "base", &[
        bits(31, 0, "base_address", "base address").on(PUBLISHED).reads(Reading::Hex).about(BASE),
        bits(31, 0, "base_address", "base address").only_in_llc(GFX125.and(LIKE_GFX11)).reads(Reading::Hex).about(BASE),
    ]),
    word(1, "sq_buf_rsrc_word1", "base, stride", &[
        bits(15, 0, "base_address_hi", "base address").on(PUBLISHED).reads(Reading::Hex).about(BASE),
        bits(29, 16, "stride", "stride").on(PUBLISHED).counts(1, "bytes").about(STRIDE),
        flag(30, "cache_swizzle", "csw").on(F::until(Gfx103))
            .about("Spreads the buffer's accesses over the texture cache's banks by its stride. It changes speed and not addresses."),
        flag(31, "swizzle_enable", "swz").on(F::until(Gfx103)).about(SWIZZLE),
        bits(31, 30, "swizzle_enable", "swizzle").on(GFX11_AND_12)
            .reads(Reading::Choice(&["off", "4-byte elements", "", "16-byte elements"])).about(SWIZZLE),
        bits(15, 0, "base_address_hi", "base address").only_in_llc(LIKE_GFX11).reads(Reading::Hex).about(BASE),
        bits(29, 16, "stride", "stride").only_in_llc(LIKE_GFX11).counts(1, "bytes").about(STRIDE),
        bits(24, 0, "base_address_hi", "base address").only_in_llc(GFX125).reads(Reading::Hex).about(BASE),
        bits(31, 25, "num_records_lo", "records").only_in_llc(GFX125).reads(Reading::Hex).about(SPLIT_RECORDS),
    ]).known_on(PUBLISHED.and(GFX125)),
    word(2, "sq_buf_rsrc_word2", "records", &[
        bits(31, 0, "num_records", "records").on(PUBLISHED).about(RECORDS),
        bits(31, 0, "num_records", "records").only_in_llc(LIKE_GFX11).about(RECORDS),
        bits(31, 0, "num_records_mid", "records").only_in_llc(GFX125).reads(Reading::Hex).about(SPLIT_RECORDS),
    ]),
];

const NUM_FORMAT: Field = bits(14, 12, "num_format", "number").about(
    "How a component converts to a register value: normalised, scaled, integer or float. \
    Only the instructions that convert use it. gfx10 merged it with the data format.",
);
