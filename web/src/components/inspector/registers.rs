use kdscope_model::analysis::{self, RegisterKind, StartingRegister};
use kdscope_model::descriptor::printable;
use kdscope_present as present;
use kdscope_present::{ResourceUse, Tile};
use kdscope_state::{Decoded, Shared};
use yew::prelude::*;

use super::allocation::Allocation;
use crate::components::common::{Captioned, InstructionLink, Table};
use crate::components::editor::field_bits;

#[derive(PartialEq, Properties)]
pub struct RegistersPanelProps {
    pub decoded: Shared<Decoded>,
}

/// What the registers hold when the wave starts, and how many there are.
#[component]
pub fn RegistersPanel(RegistersPanelProps { decoded }: &RegistersPanelProps) -> Html {
    let starting = analysis::starting_registers(&decoded.descriptor);
    let budgets = present::budget(&decoded.descriptor);
    let uses = present::resource_use(&decoded.descriptor);
    let head = ["Resource", "Code", "Metadata", "Descriptor"].map(AttrValue::from);
    html! {
        <div class="stack">
            if !uses.is_empty() {
                <Captioned class="witnesses" caption="Used, recorded and granted">
                    <Table head={head.to_vec()}>
                        { for uses.iter().map(|it| resource_use(decoded, it)) }
                    </Table>
                </Captioned>
                <Allocation decoded={decoded.clone()} />
            }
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

fn resource_use(decoded: &Decoded, row: &ResourceUse) -> Html {
    let said = |text: &str| match text {
        "" => html! { <span class="muted">{ "–" }</span> },
        text => html! { { text } },
    };
    html! {
        <tr data-bits={field_bits(decoded, row.field.as_deref())}>
            <th scope="row">{ row.label }</th>
            <td>
                if let Some(to) = row.instruction.clone() {
                    <InstructionLink {to} text={row.code.clone()} />
                } else {
                    { said(&row.code) }
                }
            </td>
            <td>{ said(&row.metadata) }</td>
            <td>{ said(&row.descriptor) }</td>
        </tr>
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
            <td>
                { &*printable(&register.holds) }
                if let Some(to) = register.first_use.clone() {
                    <span class="tag"><InstructionLink {to} text="first use" /></span>
                }
            </td>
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
