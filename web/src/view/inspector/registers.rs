//! What the registers hold when the wave starts, and how many there are.

use kdscope_core::analysis::{self, Budget, RegisterKind, StartingRegister, Tile};
use kdscope_core::descriptor::printable;
use yew::prelude::*;

use crate::state::Scene;
use crate::view::bits::field_attribute;
use crate::view::controls::{caption, paragraph, span, table_of, table_row};

pub fn view(scene: &Scene) -> Html {
    let starting = analysis::starting_registers(&scene.descriptor);
    let budgets = analysis::budget(&scene.descriptor);
    let register = |register: &StartingRegister| {
        let tint = match register.kind {
            RegisterKind::User | RegisterKind::Preload => "register mono tint-2",
            RegisterKind::System | RegisterKind::Trap => "register mono tint-1",
            RegisterKind::Vector => "register mono tint-0",
            RegisterKind::CutOff => "register mono error",
            _ => "register mono muted",
        };
        let cells = vec![
            span(tint, register.register.clone()),
            printable(&register.holds).as_ref().into(),
            span("muted", register.kind.name()),
        ];
        table_row(field_attribute(scene, Some(&register.field)), cells)
    };
    let figure = |row: &Tile| {
        let cells = vec![
            row.label.into(),
            html! { <strong>{ &row.value }</strong> },
            span("muted", row.detail.clone()),
        ];
        table_row(field_attribute(scene, row.field.as_deref()), cells)
    };
    let budget = |budget: &Budget| html! { <div class="budget">{ caption(budget.registers) }{ table_of(&[], budget.rows.iter().map(figure).collect()) }</div> };
    html! {
        <>
            if !starting.is_empty() {
                <div class="starting-registers">{ caption("When the wave starts") }{ table_of(&[], starting.iter().map(register).collect()) }</div>
            }
            { for budgets.iter().map(budget) }
            if starting.is_empty() && budgets.is_empty() { { paragraph("muted", "This descriptor sets up no registers.") } }
        </>
    }
}
