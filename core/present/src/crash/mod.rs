//! A crash in words: what happened, where, what may have caused it, what is ruled out, and what to do next.

mod advice;
mod causes;
mod event;
mod memory;
mod place;

use alloc::string::String;
use alloc::vec::Vec;

use kdscope_library::Name;
use kdscope_model::analysis::{self, Finding, LaunchVerdict, PacketFault, Verdict};
use kdscope_model::crash::Crash;
use kdscope_model::descriptor::{Citation, Descriptor, Packet};
use kdscope_model::target::Processor;

pub use self::place::stop_marks;

/// A longer name is cut to its template's, or it would bury the sentence.
const LONGEST_NAME: usize = 60;

/// All that can be said of a crash.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Account {
    /// What happened, in a sentence or two.
    pub headline: String,
    /// In the order of their kinds.
    pub claims: Vec<Claim>,
}

impl Account {
    /// For a log that fits several of the kernels at hand. Choosing one is then the next step.
    pub fn before_choice(mut self) -> Self {
        self.claims.retain(|it| it.kind != ClaimKind::NextStep);
        self
    }
}

/// One line of an account.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Claim {
    pub kind: ClaimKind,
    /// Whole sentences, and printable.
    pub text: String,
    /// The instruction that it is about.
    pub at: Option<Citation>,
}

/// What a claim is, and how sure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ClaimKind {
    Place,
    Access,
    /// The packet or the kernel shows this cause.
    Proved,
    Likely,
    Possible,
    RuledOut,
    NextStep,
}

impl ClaimKind {
    /// The name in JSON.
    pub fn id(self) -> &'static str {
        [
            "place",
            "access",
            "proved",
            "likely",
            "possible",
            "ruled_out",
            "next_step",
        ][self as usize]
    }

    /// What stands before it.
    pub fn label(self) -> &'static str {
        [
            "Stopped at",
            "Under way",
            "Proved",
            "Likely",
            "Possible",
            "Ruled out",
            "Next step",
        ][self as usize]
    }

    fn of(self, text: String) -> Claim {
        Claim {
            kind: self,
            text,
            at: None,
        }
    }
}

/// What is known besides the crash itself.
struct Evidence<'a> {
    crash: &'a Crash,
    /// Printable; empty where neither the log nor the user gives the kernel.
    name: String,
    packet: Option<Packet<'a>>,
    processor: Option<&'static Processor>,
    faults: Vec<PacketFault>,
    kernel: Option<&'a Descriptor>,
    findings: Vec<Finding>,
    promises: Vec<Verdict>,
    launch: Vec<LaunchVerdict>,
}

fn short_name(name: &str) -> String {
    match Name::new(name.into()) {
        _ if name.is_empty() => String::new(),
        name if name.shown().len() <= LONGEST_NAME => name.shown().into(),
        name => name.template().into(),
    }
}

/// The account of a kernel's or a packet's crash, if it has one. `file` is the one that the log says holds the code.
pub fn account(descriptor: &Descriptor, file: Option<&str>) -> Option<Account> {
    let crash = descriptor.facts.crash.as_deref()?;
    let launched = descriptor.launched_kernel();
    let kernel = launched
        .as_ref()
        .or(descriptor.layout().describes_code().then_some(descriptor));
    let bits = descriptor
        .facts
        .launch
        .packet
        .as_deref()
        .unwrap_or(descriptor);
    let findings = kernel.map(analysis::check).unwrap_or_default();
    let evidence = Evidence {
        crash,
        name: short_name(descriptor.subject_name()),
        packet: Packet::of(bits),
        processor: descriptor.stated_processor(),
        faults: analysis::packet_faults(bits, descriptor.stated_processor()),
        kernel,
        promises: kernel
            .map(|it| analysis::verdicts(it, &findings))
            .unwrap_or_default(),
        launch: kernel
            .map(|it| analysis::launch_verdicts(it, &findings))
            .unwrap_or_default(),
        findings,
    };
    let causes = causes::weigh(&evidence);
    let next_step =
        advice::next_step(&evidence, &causes, file).map(|it| ClaimKind::NextStep.of(it));
    let mut claims = place::claims(&evidence);
    claims.extend(causes.into_iter().map(|it| it.1).chain(next_step));
    claims.sort_by_key(|it| it.kind);
    // One line does for all that is ruled out.
    claims.dedup_by(|next, joined| {
        let joins = (joined.kind, next.kind) == (ClaimKind::RuledOut, ClaimKind::RuledOut);
        if joins {
            joined.text.extend([" ", &next.text]);
        }
        joins
    });
    Some(Account {
        headline: event::headline(&evidence),
        claims,
    })
}
