//! The account of a crash, in the Descriptor view and above the code.

use std::rc::Rc;

use kdscope_model::descriptor::Descriptor;
use kdscope_present::{self as present, Claim, ClaimKind};
use yew::prelude::*;

use super::common::InstructionLink;

#[derive(PartialEq, Properties)]
pub struct CrashProps {
    pub descriptor: Rc<Descriptor>,
    /// The one that the log says holds the code.
    #[prop_or_default]
    pub file: Option<AttrValue>,
    /// Folds what is only possible or ruled out, to leave room for the code.
    #[prop_or_default]
    pub is_brief: bool,
    /// Whether its children offer kernels. Choosing one is then the next step.
    #[prop_or_default]
    pub has_choice: bool,
    #[prop_or_default]
    pub children: Html,
}

/// For a descriptor that has a crash.
#[component]
pub fn Crash(props: &CrashProps) -> Html {
    let account = use_memo((props.descriptor.clone(), props.file.clone()), |it| {
        present::account(&it.0, it.1.as_deref())
    });
    let Some(account) = &*account else {
        return Html::default();
    };
    let all =
        (account.claims.iter()).filter(|it| !props.has_choice || it.kind != ClaimKind::NextStep);
    let (folded, shown): (Vec<_>, _) = all.partition(|it| {
        props.is_brief && matches!(it.kind, ClaimKind::Possible | ClaimKind::RuledOut)
    });
    html! {
        <section class="crash card stack" aria-label="Crash" tabindex={props.is_brief.then_some("0")}>
            <p><strong>{ &account.headline }</strong></p>
            { props.children.clone() }
            { claims(&shown) }
            if !folded.is_empty() {
                <details>
                    <summary>{ "Other causes" }</summary>
                    { claims(&folded) }
                </details>
            }
        </section>
    }
}

fn claims(claims: &[&Claim]) -> Html {
    html! {
        <dl>
            for run in claims.chunk_by(|a, b| a.kind == b.kind) {
                <dt data-claim={run[0].kind.id()}>{ run[0].kind.label() }</dt>
                for claim in run {
                    <dd>
                        { &claim.text }
                        if let Some(to) = claim.at.clone() {
                            { " " }<InstructionLink {to} text="Show" />
                        }
                    </dd>
                }
            }
        </dl>
    }
}
