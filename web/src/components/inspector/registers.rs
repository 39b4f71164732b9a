use kdscope_core::analysis::{self, RegisterKind, StartingRegister, Tile};
use kdscope_core::descriptor::printable;
use kdscope_state::{Decoded, Shared};
use yew::prelude::*;

use crate::components::common::{Captioned, Table};
use crate::components::editor::field_bits;

#[derive(PartialEq, Properties)]
pub struct RegistersPanelProps {
    pub decoded: Shared<Decoded>,
}

/// What the registers hold when the wave starts, and how many there are.
#[component]
pub fn RegistersPanel(RegistersPanelProps { decoded }: &RegistersPanelProps) -> Html {
    let starting = analysis::starting_registers(&decoded.descriptor);
    let budgets = analysis::budget(&decoded.descriptor);
    html! {
        <div class="stack">
            if !starting.is_empty() {
                <Captioned class="starting-registers" caption="When the wave starts">
                    <Table>{ for starting.iter().map(|it| register(decoded, it)) }</Table>
                </Captioned>
            }
            for budget in &budgets {
                <Captioned class="budget" caption={format!("Budget of {}", budget.registers)}>
                    <Table>{ for budget.rows.iter().map(|it| figure(decoded, it)) }</Table>
                </Captioned>
            }
            if starting.is_empty() && budgets.is_empty() {
                <p class="muted">{ "This descriptor sets up no registers." }</p>
            }
        </div>
    }
}

fn register(decoded: &Decoded, register: &StartingRegister) -> Html {
    let colour = match register.kind {
        RegisterKind::User | RegisterKind::Preload => "tint-2",
        RegisterKind::System | RegisterKind::Trap => "tint-1",
        RegisterKind::Vector => "tint-0",
        RegisterKind::CutOff => "error",
        _ => "muted",
    };
    html! {
        <tr data-bits={field_bits(decoded, Some(&register.field))}>
            <th scope="row">
                <span class={classes!("register", "mono", colour)}>{ &register.register }</span>
            </th>
            <td>{ &*printable(&register.holds) }</td>
            <td class="muted">{ register.kind.name() }</td>
        </tr>
    }
}

fn figure(decoded: &Decoded, figure: &Tile) -> Html {
    html! {
        <tr data-bits={field_bits(decoded, figure.field.as_deref())}>
            <th scope="row">{ figure.label }</th>
            <td><strong>{ &figure.value }</strong></td>
            <td class="muted">{ &figure.detail }</td>
        </tr>
    }
}
