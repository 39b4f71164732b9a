use kdscope_library::Filter;

use super::*;

fn found(text: &str) -> String {
    let (rows, filter) = (library(), Filter::parse(text).expect(text));
    let places = filter.select(&rows, &all(&rows)).places;
    for (place, row) in rows.iter().enumerate() {
        assert_eq!(filter.admits(row), places.contains(&place));
    }
    names(&rows, &places)
}

#[test]
fn words_match_either_name_or_the_file() {
    for (text, expected) in [
        ("", "gemm fill tile scan"),
        ("GEMM", "gemm"),
        ("Li128E", "gemm"),
        ("gemm<float, 128>", "gemm"),
        ("\"<float, 128>(\"", "gemm"),
        ("gemm<128", ""),
        ("attention il", "fill tile"),
        ("-il", "gemm scan"),
        ("gfx942", "scan"),
        ("-gfx942 -gemm", "fill tile"),
    ] {
        assert_eq!(found(text), expected, "{text}");
    }
}

#[test]
fn conditions_are_read_as_people_type_them() {
    for (text, expected) in [
        ("vgpr_spills>0 occupancy<=2", "gemm scan"),
        ("VGPR_Spills > 3 and occupancy ≤ 2", "scan"),
        ("vgpr_spills>0,vgprs<256", "gemm"),
        ("vgpr_spills>0, vgprs>=256", "scan"),
        ("vgpr_spills!=0 && used_vgprs==171", "gemm"),
        ("scratch=1,952", "scan"),
        ("scratch=1,952 B scan", "scan"),
        ("lds>32K", "tile"),
        ("lds_bytes = 58 KiB", "tile"),
        ("lds<0x100 -gemm", "fill scan"),
        ("sgpr_spills=0", ""),
        ("sgpr_spills!=0", ""),
        ("target=gfx90a", "gemm fill tile"),
        ("target=gfx90a:xnack-,gfx942", "fill scan"),
        ("target!=gfx90a", "scan"),
        ("limiter=LDS", "tile"),
        ("limiter=vgpr,none", "gemm fill scan"),
        ("file=attention name=_z4", "gemm"),
        ("file!=attention", ""),
        ("file=other,attention", "gemm fill tile scan"),
        ("file=\"other,attention\"", ""),
        ("-vgpr_spills>0", "fill tile"),
        ("-target=gfx90a", "scan"),
        ("-target!=gfx90a -is=close", "gemm fill tile"),
        ("128>", "gemm"),
    ] {
        assert_eq!(found(text), expected, "{text}");
    }
}

#[test]
fn a_mistake_is_explained() {
    for (text, term, expected) in [
        (
            "a vgpr_spils>0",
            "vgpr_spils>0",
            "did you mean vgpr_spills?",
        ),
        ("ocupancy<2", "ocupancy<2", "did you mean occupancy?"),
        ("colour=red x", "colour=red", "the columns are file, name,"),
        ("vgprs>", "vgprs>", "needs a value"),
        ("vgprs=>3", "vgprs=>3", "=> is no comparison"),
        ("vgprs>many", "vgprs>many", "a whole number, not \"many\""),
        ("lds>0.3K", "lds>0.3K", "a size, such as"),
        ("target>gfx90a", "target>gfx90a", "not a number"),
        ("target=gfx9z", "target=gfx9z", "unknown processor"),
        (
            "limiter=x",
            "limiter=x",
            "vgprs, sgprs, lds, workgroup, scratch, none",
        ),
        ("a 64<vgprs", "64<vgprs", "starts with its column"),
        ("a or b", "or", "no \"or\""),
        ("verdict=worse", "verdict=worse", "for a comparison"),
    ] {
        let error = Filter::parse(text).expect_err(text);
        assert!(error.message.contains(expected), "{text}: {error}");
        assert_eq!(&text[error.span], term);
    }
    assert!(Filter::parse(&"a ".repeat(64)).is_ok() && Filter::parse(&"a ".repeat(65)).is_err());
}

#[test]
fn a_click_adds_replaces_or_removes_a_term() {
    let toggle = Filter::toggle_term;
    assert_eq!(toggle("attn", "vgpr_spills>0"), "attn vgpr_spills>0");
    assert_eq!(toggle("vgpr_spills > 0 attn", "vgpr_spills>0"), "attn");
    assert_eq!(toggle("occupancy=2 a", "occupancy=3"), "a occupancy=3");
    assert_eq!(toggle("is=edited", "is=close"), "is=edited is=close");
    assert_eq!(toggle("verdict=worse", "verdict=better"), "verdict=better");
}

#[test]
fn any_text_is_read_or_refused() {
    let parts = [
        "vgprs", "lds", "is", "<", ">", "=", "≤", "!", "\"", "“", ",", " ", "1", "K", "é", "-", ";",
    ];
    let (mut random, rows) = (fastrand::Rng::with_seed(1), library());
    for _ in 0..3000 {
        let pick = |_| random.choice(parts).unwrap();
        let text: String = (0..7).map(pick).collect();
        match Filter::parse_for_changes(&text) {
            Ok(filter) => assert_eq!(filter.select(&rows, &all(&rows)).undecided, 0),
            Err(error) => assert!(text.get(error.span).is_some_and(|it| !it.is_empty())),
        }
    }
}
