use kdscope_model::layout::Layout;

use super::*;

const LDS: &str = "spi_shader_pgm_rsrc2_ps.extra_lds_size";

#[test]
fn a_register_by_index_address_or_name() {
    for (text, key) in [
        ("'0x2c0b (SPI_SHADER_PGM_RSRC2_PS)': 0x400", "0b2c0000"),
        ("0x2c0b (SPI_SHADER_PGM_RSRC2_PS): 0x400", "0b2c0000"),
        ("11275:           1024", "0b2c0000"),
        (".long 45100\n.long 1024", "2cb00000"),
        ("2cb00000 00040000", "2cb00000"),
        ("SPI_SHADER_PGM_RSRC2_PS <- 0x400", "2cb00000"),
    ] {
        let shader = one_with(text, &on("gfx1100"));
        assert_eq!(
            (shader.layout(), shader.hex()),
            (Layout::Registers, format!("{key}00040000")),
            "{text}"
        );
        assert_eq!(shader.get(LDS), Some(4));
        assert_eq!(one(text).get(LDS), Some(4), "{text}");
    }
    let field = one_with("SPI_SHADER_PGM_RSRC2_PS.EXTRA_LDS_SIZE = 4", &on("gfx1100"));
    assert_eq!(
        (
            field.get(LDS),
            field.get("spi_shader_pgm_rsrc2_ps.scratch_en")
        ),
        (Some(4), None)
    );
}

#[test]
fn buffer_resources() {
    for text in [
        ">SGPRS[0..3] = { 00500000, 00007f00, 00001000, 31004000 }",
        "s0: 00500000   s1: 00007f00   s2: 00001000   s3: 31004000",
        "s4: 00500000   s5: 00007f00\ns6: 00001000   s7: 31004000",
        "{0x00500000, 0x00007f00, 0x00001000, 0x31004000}",
        "00500000 00007f00 00001000 31004000",
        "0x7f0000000100:\t0x00500000\t0x00007f00\t0x00001000\t0x31004000",
        "00005000007f00000010000000400031",
        "s_mov_b32 s4, 0x500000\ns_mov_b32 s5, 0x7f00\ns_mov_b32 s7, 0x31004000\ns_mov_b32 s6, 4096",
        "SQ_BUF_RSRC_WORD0 <- 0x00500000\nSQ_BUF_RSRC_WORD1 <- 0x7f00\nSQ_BUF_RSRC_WORD2 <- 4096 (0x00001000)\nSQ_BUF_RSRC_WORD3 <- 0x31004000",
    ] {
        assert_eq!(
            (one(text).layout(), &*one(text).hex()),
            (Layout::BufferResource, "00005000007f00000010000000400031"),
            "{text}"
        );
    }
    for text in [
        "SQ_BUF_RSRC_WORD3 <- 0x1100f000",
        "s_mov_b32 s7, 0x1100f000",
        "word3=0x1100f000",
    ] {
        let word = one_with(text, &on("gfx801"));
        assert_eq!(word.hex(), "?".repeat(24) + "00f00011");
        assert_eq!(
            (
                word.get("sq_buf_rsrc_word3.atc"),
                word.get("sq_buf_rsrc_word3.mtype")
            ),
            (Some(1), Some(2))
        );
    }
    let wave = paste(
        "SGPRS[0..3] = { 0, 0, 0, 0 }\nSGPRS[4..7] = { 1, 0, 4, 20000 }\nSGPRS[8..11] = { 2, 0, 4, 20000 }",
    );
    assert_eq!(names(&wave), ["s[4:7]", "s[8:11]"]);
}
