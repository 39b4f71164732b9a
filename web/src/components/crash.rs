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
    /// Whether its children offer kernels.
    #[prop_or_default]
    pub has_choice: bool,
    #[prop_or_default]
    pub children: Html,
}

/// For a descriptor that has a crash.
#[component]
pub fn Crash(props: &CrashProps) -> Html {
    let basis = (
        props.descriptor.clone(),
        props.file.clone(),
        props.has_choice,
    );
    let account = use_memo(basis, |(descriptor, file, has_choice)| {
        let account = present::account(descriptor, file.as_deref())?;
        Some(if *has_choice {
            account.before_choice()
        } else {
            account
        })
    });
    let Some(account) = &*account else {
        return Html::default();
    };
    let (folded, shown): (Vec<_>, _) = account.claims.iter().partition(|it| {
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
