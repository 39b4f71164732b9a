//! The table of a launch, held against its kernel.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use kdscope_model::analysis::{Finding, Kernel, LaunchVerdict, check, launch_verdicts, listed};
use kdscope_model::descriptor::{Descriptor, Packet};
use kdscope_model::numbers::rough_size;

use super::verdicts::{cells, outcome};

/// What stands above the table.
pub const LAUNCH_TITLE: &str = "The launch, held against the kernel";
/// The headings of the columns between a row's name and its answer.
pub const LAUNCH_COLUMNS: [&str; 2] = ["Launch", "Kernel"];

/// The rows for a kernel that has these findings, or for a packet that knows its kernel.
pub fn launch_rows(descriptor: &Descriptor, findings: &[Finding]) -> Vec<LaunchVerdict> {
    match descriptor.launched_kernel() {
        Some(kernel) => launch_verdicts(&kernel, &check(&kernel)),
        None => launch_verdicts(descriptor, findings),
    }
}

/// The answer with its reason.
pub fn launch_outcome(row: &LaunchVerdict) -> String {
    outcome(row.answer, &row.reason)
}

/// A row as text, with the instruction that shows its answer.
pub fn launch_cells(row: &LaunchVerdict) -> [String; 4] {
    cells(
        [row.aspect.title(), &row.launch, &row.kernel],
        launch_outcome(row),
        row.shown_by.as_ref(),
    )
}

/// The scratch that a launch takes on each product of its processor whose compute units are known, as a sentence.
pub fn device_scratch(descriptor: &Descriptor) -> Option<String> {
    let launched = descriptor.launched_kernel();
    let subject = launched.as_ref().unwrap_or(descriptor);
    let (processor, kernel) = (subject.stated_processor()?, Kernel::new(subject));
    let packet = subject.facts.launch.packet().or(Packet::of(subject))?;
    let bytes = packet
        .scratch_bytes()
        .filter(|it| (1..=kernel.most_scratch()).contains(it))?;
    let sizes = processor.products().map(|product| {
        let all = processor.device_scratch(product, bytes, kernel.lanes);
        format!(
            "{} on {} ({} CUs)",
            rough_size(all),
            product.names,
            product.compute_units
        )
    });
    let sizes = Vec::from_iter(sizes);
    let assumed = kernel
        .stated_lanes
        .map_or(format!(" in waves of {}", kernel.lanes), |_| String::new());
    let sizes = listed(&Vec::from_iter(sizes.iter().map(String::as_str)));
    (!sizes.is_empty())
        .then(|| format!("Filling the device{assumed} takes scratch of about {sizes}."))
}
