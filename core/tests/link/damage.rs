//! What happens to links in bug reports.

use kdscope_link::{self as link, Error};

use crate::frozen::EDITED;

#[test]
fn punctuation_and_markdown_around_a_link_change_nothing() {
    let clean = link::decode(EDITED).unwrap();
    for (before, after) in [
        ("", "."),
        ("(", ")"),
        ("[see #3](", ")."),
        ("<", ">"),
        ("**", "**"),
        (" ", "%29\r\n"),
    ] {
        assert_eq!(
            link::decode(&format!("{before}https://example.org/kd/#{EDITED}{after}")).as_ref(),
            Ok(&clean)
        );
    }
}

#[test]
fn every_cut_is_noticed() {
    for end in 1..EDITED.len() {
        assert_eq!(
            link::decode(&format!("https://example.org/#{}", &EDITED[..end])),
            Err(Error::Damaged),
            "cut at {end}"
        );
    }
}

#[test]
fn every_changed_letter_is_noticed() {
    for at in "v1/".len()..EDITED.len() {
        let mut changed = EDITED.to_string();
        changed.replace_range(at..=at, if &EDITED[at..=at] == "A" { "B" } else { "A" });
        assert_eq!(
            link::decode(&changed),
            Err(Error::Damaged),
            "changed at {at}"
        );
    }
}

#[test]
fn other_text_is_no_link() {
    for text in [
        "",
        "v1",
        "v_mov_b32 v0, v1",
        "# vgprs",
        "kernels.so",
        "https://example.org/#reference",
    ] {
        assert!(!link::is_link(text), "{text}");
    }
}

#[test]
fn the_limits_hold_in_both_directions() {
    assert_eq!(
        link::decode(&format!("v1/{}", "A".repeat(70_000))),
        Err(Error::TooLong)
    );
    let mut view = link::decode(EDITED).unwrap();
    view.shown.descriptor.facts.name = "a".repeat(2 << 20);
    assert_eq!(link::encode(&view), Err(Error::TooLong));
}
