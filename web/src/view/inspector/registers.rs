//! What the registers hold when the wave starts, and how many there are.

use kdscope_core::analysis::{self, Budget, RegisterKind, StartingRegister, Tile};

use crate::state::Scene;
use crate::view::element::{El, el};
use crate::view::parts::{captioned, div, paragraph, quoted, span, table, table_row};

pub fn view(scene: &Scene) -> El {
    let starting = analysis::starting_registers(&scene.descriptor);
    let budgets = analysis::budget(&scene.descriptor);
    let register = |register: &StartingRegister| {
        let class = match register.kind {
            RegisterKind::User | RegisterKind::Preload => "register mono tint-2",
            RegisterKind::System | RegisterKind::Trap => "register mono tint-1",
            RegisterKind::Vector => "register mono tint-0",
            RegisterKind::CutOff => "register mono error",
            _ => "register mono muted",
        };
        table_row([
            span(class, &register.register),
            quoted("", &register.holds),
            span("muted", register.kind.name()),
        ])
        .stands_for_field(scene, Some(&register.field))
    };
    let figure = |row: &Tile| {
        table_row([
            span("", row.label),
            el("strong", "").text(&row.value),
            span("muted", &row.detail),
        ])
        .stands_for_field(scene, row.field.as_deref())
    };
    let budget = |budget: &Budget| {
        captioned(
            "budget",
            &format!("Budget of {}", budget.registers),
            table(&[], budget.rows.iter().map(figure)),
        )
    };
    div("stack")
        .maybe((!starting.is_empty()).then(|| {
            captioned(
                "starting-registers",
                "When the wave starts",
                table(&[], starting.iter().map(register)),
            )
        }))
        .each(budgets.iter().map(budget))
        .maybe(
            (starting.is_empty() && budgets.is_empty())
                .then(|| paragraph("muted", "This descriptor sets up no registers.")),
        )
}
