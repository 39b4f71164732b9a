use std::collections::BTreeMap;

use kdscope_model::analysis::{rules, sample};
use kdscope_present::teach::{Kind, Piece, TermMarker, entry, lessons, reference, search};
use kdscope_present::tiles;

/// A run of texts with each marked term as `[text|id]`.
fn marked(texts: &[&str]) -> Vec<String> {
    let mut marker = TermMarker::default();
    let draw = |piece: Piece| match piece {
        Piece::Plain(text) => text.to_string(),
        Piece::Term(text, term) => format!("[{text}|{}]", &term.address()["term/".len()..]),
    };
    let line = |text: &&str| marker.split(text).into_iter().map(draw).collect();
    texts.iter().map(line).collect()
}

#[test]
fn a_term_is_marked_once_in_a_run_in_any_of_its_spellings() {
    assert_eq!(
        marked(&[
            "Waves share a SIMD's VGPRs (and LDS).",
            "",
            "A wavefront → one SIMD of a compute unit, or CU."
        ]),
        [
            "[Waves|wave] share a [SIMD|simd]'s [VGPRs|vgpr] (and [LDS|lds]).",
            "",
            "A wavefront → one SIMD of a [compute unit|cu], or CU."
        ]
    );
}

#[test]
fn the_longest_spelling_wins_even_where_it_is_not_marked_again() {
    assert_eq!(
        marked(&["User SGPRs, user SGPRs, SGPRs; a work-group processor; the wave size of wave32"]),
        [
            "[User SGPRs|user-sgpr], user SGPRs, [SGPRs|sgpr]; a [work-group processor|wgp]; the [wave size|wave-size] of [wave32|wave32]"
        ]
    );
}

#[test]
fn code_identifiers_and_other_peoples_words_are_left_alone() {
    for text in [
        "next_free_vgpr .amdhsa_wavefront_size32 kernarg_size VGPR_COUNT",
        "kernarg-overrun and xnack-sgpr-margin fire on gfx90a:xnack- and xnack+",
        "`s_mov_b64 EXEC, VCC` or `a wave",
        "wave::reduce<lane>(grid) scratch.kd /tmp/scratch/a",
        "microwave waveform éwave waveé",
        "a block, a thread or a warp",
    ] {
        assert_eq!(marked(&[text]), [text]);
    }
    assert_eq!(marked(&["`VCC` is VCC"]), ["`VCC` is [VCC|vcc]"]);
}

#[test]
fn the_pieces_of_our_own_texts_are_all_of_them_and_lead_to_entries() {
    let steps = lessons().iter().flat_map(|lesson| lesson.steps);
    let texts = steps.flat_map(|step| [step.text, step.effect]);
    let entries = reference();
    for text in texts.chain(rules().iter().map(|rule| rule.explanation)) {
        let mut whole = String::new();
        for piece in TermMarker::default().split(text) {
            let (Piece::Plain(part) | Piece::Term(part, _)) = piece;
            whole += part;
            if let Piece::Term(_, term) = piece {
                let entry = entries.iter().find(|it| it.address == term.address());
                assert_eq!(entry.unwrap().summary, term.definition());
            }
        }
        assert_eq!(whole, text);
    }
}

#[test]
fn each_tile_of_a_kernel_is_labelled_with_a_term() {
    let labels = Vec::from_iter(tiles(&sample::kernel("gfx942")).iter().map(|it| it.label));
    assert_eq!(
        marked(&labels).join(" "),
        "[VGPRs|vgpr] [SGPRs|sgpr] [LDS|lds] [Scratch|scratch] [Occupancy|occupancy]"
    );
}

#[test]
fn terms_are_in_order_and_no_spelling_has_two_meanings() {
    let terms = Vec::from_iter(reference().into_iter().filter(|it| it.kind == Kind::Term));
    assert!(terms.is_sorted_by_key(|term| term.title.to_lowercase()));
    let mut meanings = BTreeMap::new();
    for term in &terms {
        assert!(
            term.summary.ends_with('.') && term.summary.len() <= 160,
            "{}",
            term.title
        );
        for name in &term.names {
            let first = meanings.entry(name.to_lowercase()).or_insert(&term.title);
            assert_eq!(**first, term.title, "{name}");
        }
    }
}

#[test]
fn search_finds_a_term_by_our_words_and_by_cudas() {
    for (query, id) in [
        ("wave32", "wave32"),
        ("Wave64", "wave64"),
        ("occupancy", "occupancy"),
        ("ocupancy", "occupancy"),
        ("VGPR", "vgpr"),
        ("VGPRs", "vgpr"),
        ("lds", "lds"),
        ("xnack", "xnack"),
        ("user sgprs", "user-sgpr"),
        ("workgroup", "work-group"),
        ("warp", "wave"),
        ("warps", "wave"),
        ("thread", "work-item"),
        ("thread block", "work-group"),
        ("shared memory", "lds"),
        ("SM", "cu"),
    ] {
        assert_eq!(search(query)[0].address, format!("term/{id}"), "{query}");
    }
    assert_eq!(entry("term/sram-ecc").unwrap().title, "SRAM ECC");
}
