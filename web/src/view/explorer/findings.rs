use std::rc::Rc;

use kdscope_core::analysis::{Finding, Severity};
use kdscope_core::descriptor::{Descriptor, printable};
use yew::prelude::*;

use crate::state::{Edit, Scene};
use crate::view::banners::banner;
use crate::view::bits::attribute;
use crate::view::controls::button;
use crate::view::severity;

pub fn view(scene: &Scene, edit: &Callback<Edit>) -> Html {
    let is_sound = scene
        .findings
        .iter()
        .all(|finding| finding.severity == Severity::Note);
    let verdict = match (is_sound, scene.descriptor.unknown_mask()) {
        (false, _) => "",
        (true, None) => " No errors or warnings.",
        (true, Some(_)) => " No errors or warnings in the bits given.",
    };
    let cleared = if scene.cleared.is_empty() {
        String::new()
    } else {
        format!(" Your edit cleared {}.", scene.cleared.join(", "))
    };
    let is_futile = scene
        .edited_fields()
        .any(|slot| scene.descriptor.is_relocated(slot));
    html! {
        <section class="findings stack" aria-label="Findings">
            if is_sound || !cleared.is_empty() { { banner("good", format!("✓{verdict}{cleared}"), Html::default()) } }
            { for scene.findings.iter().map(|finding| item(finding, &scene.descriptor, edit)) }
            if is_futile {
                { banner("warning", "⚠ Editing the entry offset has no effect here: the linker overwrites it from a relocation.", Html::default()) }
            }
        </section>
    }
}

fn item(finding: &Finding, descriptor: &Descriptor, edit: &Callback<Edit>) -> Html {
    let fix = finding.fix.as_ref().and_then(|fix| {
        let mut fixed = descriptor.clone();
        fix.apply(&mut fixed).ok()?;
        let fixed = Rc::new(fixed);
        Some(button(
            "small primary",
            fix.label.clone(),
            edit.reform(move |_| Edit::Replace(fixed.clone())),
        ))
    });
    html! {
        <div class={classes!("finding", "banner", "row", finding.severity.name())} data-bits={finding.bits.first().map(attribute)}>
            <p class="grow">
                <strong class={finding.severity.name()}>{ format!("{} {} ", severity::symbol(finding.severity), finding.severity.name()) }</strong>
                <a href={format!("#reference/check/{}", finding.id)}><code>{ finding.id }</code></a>
                { " " }{ printable(&finding.message).as_ref() }
            </p>
            { fix }
        </div>
    }
}
