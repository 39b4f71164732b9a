//! The keys of a launch and of its crash.

use alloc::vec::Vec;

use kdscope_model::analysis::Finding;
use kdscope_model::crash::{Crash, Precision};
use kdscope_model::descriptor::Descriptor;
use kdscope_present as present;
use serde::Serialize;
use serde_json::{Map, Value, json};

#[derive(Default, Serialize)]
pub(super) struct Keys {
    #[serde(skip_serializing_if = "Option::is_none")]
    launch: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    crash: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    fault: Option<Value>,
}

impl Keys {
    pub fn of(descriptor: &Descriptor, findings: &[Finding]) -> Self {
        let crash = descriptor.facts.crash.as_deref();
        Self {
            launch: launch(descriptor, findings),
            crash: crash.and_then(|it| account(descriptor, it)),
            fault: crash
                .filter(|it| it.counter.is_given())
                .map(|it| fault(descriptor, it)),
        }
    }
}

fn launch(descriptor: &Descriptor, findings: &[Finding]) -> Option<Value> {
    let rows = Some(present::launch_rows(descriptor, findings)).filter(|it| !it.is_empty())?;
    let verdicts = rows
        .iter()
        .map(|it| (it.aspect.id().into(), it.answer.name().into()));
    Some(json!({
        "packet": descriptor.facts.launch.packet.as_ref().map(|it| it.hex()),
        "verdicts": Map::from_iter(verdicts),
        "device_scratch": present::device_scratch(descriptor),
    }))
}

fn account(descriptor: &Descriptor, crash: &Crash) -> Option<Value> {
    let account = present::account(descriptor, None)?;
    let claims = account.claims.iter().map(|it| {
        json!({"kind": it.kind.id(), "message": it.text, "offset": it.at.as_ref().map(|at| at.offset)})
    });
    Some(json!({
        "summary": account.headline,
        "status": crash.status,
        "status_name": crash.status().map(|it| it.full_name()),
        "address": crash.fault.address.map(|it| alloc::format!("{it:#x}")),
        "claims": Vec::from_iter(claims),
    }))
}

/// Null where the counter leads to no instruction of the kernel.
fn fault(descriptor: &Descriptor, crash: &Crash) -> Value {
    let Some(stop) = descriptor.stop() else {
        // Without machine code, the log's own words are all there is.
        let (counter, source) = (&crash.counter, crash.counter.source.as_ref());
        let logged = json!({
            "offset": counter.in_kernel.or(counter.in_function),
            "text": Some(&counter.instruction).filter(|it| !it.is_empty()),
            "file": source.map(|it| &it.0),
            "line": source.map(|it| it.1),
            "is_exact": false,
        });
        return if crash.stop.is_none() {
            logged
        } else {
            Value::Null
        };
    };
    let source = stop.source.as_ref();
    json!({
        "offset": stop.at.offset,
        "text": stop.at.text,
        "file": source.and_then(|it| it.file.as_deref()),
        "line": source.and_then(|it| it.line),
        "is_exact": stop.precision == Precision::Exact,
    })
}
