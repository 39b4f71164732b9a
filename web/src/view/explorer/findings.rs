use std::rc::Rc;

use kdscope_core::analysis::{Finding, Severity};
use kdscope_core::descriptor::{Descriptor, printable};

use crate::state::{Edit, Scene};
use crate::view::banners::banner;
use crate::view::element::{El, el};
use crate::view::parts::{anchor, button, div};
use crate::view::severity;

const FUTILE: &str =
    "⚠ Editing the entry offset has no effect here: the linker overwrites it from a relocation.";

pub fn view(scene: &Scene) -> El {
    let is_sound = scene
        .findings
        .iter()
        .all(|finding| finding.severity == Severity::Note);
    let descriptor = &scene.descriptor;
    let lacks_metadata = descriptor.facts.metadata.is_none()
        && !descriptor.layout().code_object_versions().is_empty();
    let verdict = match (is_sound, scene.descriptor.unknown_mask()) {
        (false, _) => "",
        (true, None) if lacks_metadata => {
            " No errors or warnings, but there is no metadata to check against."
        }
        (true, None) => " No errors or warnings.",
        (true, Some(_)) => " No errors or warnings in the bits given.",
    };
    let cleared = if scene.cleared.is_empty() {
        String::new()
    } else {
        format!(" Your edit cleared {}.", scene.cleared.join(", "))
    };
    el("section", "findings stack")
        .label("Findings")
        .maybe(match scene.awaits_facts {
            true => Some(banner("note", "Checking against the metadata…")),
            false => (is_sound || !cleared.is_empty())
                .then(|| banner("good", &format!("✓{verdict}{cleared}"))),
        })
        .each(
            scene
                .findings
                .iter()
                .map(|finding| item(finding, &scene.descriptor)),
        )
        .maybe(
            scene
                .edited_fields()
                .any(|slot| scene.descriptor.is_relocated(slot))
                .then(|| banner("warning", FUTILE)),
        )
}

fn item(finding: &Finding, descriptor: &Descriptor) -> El {
    let fix = finding.fix.as_ref().and_then(|fix| {
        let mut fixed = descriptor.clone();
        fix.apply(&mut fixed).ok()?;
        Some(button(
            "small primary",
            &fix.label,
            Edit::Replace(Rc::new(fixed)),
        ))
    });
    let tone = finding.severity.name();
    let text = el("p", "grow")
        .child(el("strong", tone).text(&format!("{} {tone} ", severity::symbol(finding.severity))))
        .child(anchor(
            "mono",
            &format!("#reference/check/{}", finding.id),
            finding.id,
        ))
        .text(&format!(" {}", printable(&finding.message)));
    div("")
        .set("class", &format!("finding banner row {tone}"))
        .stands_for(finding.bits.first().unwrap_or(&(0..0)))
        .child(text)
        .maybe(fix)
}
