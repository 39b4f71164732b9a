//! What stands in place of the bytes, for an entry that has only counts.

use kdscope_model::descriptor::Origin;
use kdscope_state::{Action, Decoded, Shared};
use yew::prelude::*;

use crate::components::common::Button;
use crate::components::inspector::OccupancyPanel;

#[derive(PartialEq, Properties)]
pub struct CountsProps {
    pub decoded: Shared<Decoded>,
    pub origin: Origin,
    #[prop_or(true)]
    pub can_build: bool,
}

#[component]
pub fn Counts(
    CountsProps {
        decoded,
        origin,
        can_build,
    }: &CountsProps,
) -> Html {
    let origin = origin.title();
    html! {
        <>
            <section class="card counts-only stack" aria-label="Occupancy">
                <h2>{ "Occupancy" }</h2>
                <OccupancyPanel decoded={decoded.clone()} />
            </section>
            <section class="card counts-only stack" aria-label="Counts without bytes">
                <h2>{ "Counts without bytes" }</h2>
                <div class="row">
                    <p class="grow">
                        { format!("These figures rest on the counts that {origin} gives. The \
                            descriptor's bits are unknown, so they are neither shown nor checked.") }
                    </p>
                    if *can_build {
                        <Button action={Action::BuildDescriptor}>
                            { "Build a descriptor from these counts" }
                        </Button>
                    }
                </div>
            </section>
        </>
    }
}
