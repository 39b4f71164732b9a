use std::rc::Rc;

use kdscope_model::descriptor::Descriptor;
use kdscope_model::layout::PlacedWord;
use kdscope_present as present;
use kdscope_present::{FieldReading, Generation};
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct GenerationsProps {
    pub descriptor: Rc<Descriptor>,
    pub word: PlacedWord,
}

/// How a word's bits read on each generation.
#[component]
pub fn Generations(GenerationsProps { descriptor, word }: &GenerationsProps) -> Html {
    let generations = present::across_generations(descriptor, word);
    html! { <div class="generations">{ for generations.iter().map(column) }</div> }
}

fn column(generation: &Generation) -> Html {
    html! {
        <div class={classes!("card", generation.is_current.then_some("current"))}>
            <strong>
                { generation.families.to_string() }
                { generation.is_current.then_some(" (this one)") }
            </strong>
            for problem in &generation.problems {
                <p class="warning">{ format!("⚠ {problem}") }</p>
            }
            <ul>{ for generation.fields.iter().map(field) }</ul>
        </div>
    }
}

fn field(field: &FieldReading) -> Html {
    let (class, sign) = match field.differs {
        true => ("differs", "≠ "),
        false => ("muted", ""),
    };
    html! {
        <li {class}>
            <code>{ format!("{sign}{} {} = {}", field.bits, field.name, field.raw) }</code>
            if field.meaning != field.raw {
                { format!(" · {}", field.meaning) }
            }
        </li>
    }
}
