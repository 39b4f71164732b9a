//! What the code needs for each promise, and what stands in the way of a proof that it gets that.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use kdscope_isa::{GapKind, Need, Wave};

use super::Promise;
use crate::analysis::kernel::Kernel;
use crate::analysis::starting::{Place, StartingState};
use crate::descriptor::{Citation, Counted, Memory, Reach, Usage};
use crate::layout::Setting;
use crate::numbers::grouped;

/// What the code needs, and the instruction that needs it.
pub(super) type Demand<'a> = (String, Option<&'a Citation>);
/// Why a promise is not proved.
pub(super) type Doubt<'a> = (String, Option<&'a Citation>);

fn doubt<'a>(reason: &str) -> Doubt<'a> {
    (reason.into(), None)
}

fn doubt_at<'a>(at: &'a Citation, clause: &str) -> Doubt<'a> {
    (clause.into(), Some(at))
}

pub(super) fn bytes(count: u32) -> String {
    if count == 0 {
        "none".into()
    } else {
        format!("{} B", grouped(count as usize))
    }
}

fn unread(kind: GapKind) -> &'static str {
    match kind {
        GapKind::VgprIndexing | GapKind::SgprIndexing => "registers are reached by an index",
        GapKind::IndirectCall => "a called function is not known",
        _ => "part of the code was not read",
    }
}

pub(super) fn held_against<'a>(
    kernel: &'a Kernel<'a>,
    code: &'a Usage,
    promise: Promise,
) -> (Demand<'a>, Option<Doubt<'a>>) {
    let hides = |kind: GapKind| match kind {
        GapKind::VgprIndexing => promise == Promise::Vgprs,
        GapKind::SgprIndexing => promise == Promise::Sgprs && kernel.processor.allocates_sgprs(),
        _ => true,
    };
    let gap = code
        .gaps
        .iter()
        .find(|gap| hides(gap.kind))
        .map(|gap| doubt_at(&gap.at, unread(gap.kind)));
    let ((mut needs, at), doubt) = match (promise, kernel.memory()) {
        (Promise::Vgprs, _) => vgprs(kernel, code),
        (Promise::Sgprs, _) => sgprs(kernel, code),
        (Promise::WaveSize, _) => wave_size(kernel, code),
        (_, None) if kernel.is_shader() => (
            Demand::default(),
            Some(self::doubt("a shader's driver decides this")),
        ),
        (_, None) => (
            Demand::default(),
            Some(self::doubt(
                "the link is from a release that did not follow addresses and inputs",
            )),
        ),
        (Promise::Kernarg, _) => kernarg(kernel),
        (Promise::Scratch, Some(memory)) => stack(kernel, memory),
        (Promise::Lds, Some(memory)) => lds(kernel, memory),
        (Promise::Inputs, _) => inputs(kernel, code),
    };
    if gap.is_some()
        && needs.starts_with(|it: char| it.is_ascii_digit())
        && promise != Promise::WaveSize
    {
        needs.insert_str(0, "at least ");
    } else if gap.is_some() && at.is_none() {
        needs.clear();
    }
    ((needs, at), gap.or(doubt))
}

fn vgprs<'a>(kernel: &Kernel, code: &'a Usage) -> (Demand<'a>, Option<Doubt<'a>>) {
    let (needed, at) = kernel
        .vgprs_for(code)
        .map_or((0, None), |(count, _, named)| (count, Some(&named.at)));
    let doubt = match kernel
        .vgprs
        .filter(|_| !kernel.rests_on_counts() && kernel.first_agpr().is_some())
    {
        _ if kernel.has_dynamic_vgprs() => Some(doubt("the waves resize their VGPRs as they run")),
        Some(granted) if needed <= granted + kernel.shared_vgprs() => None,
        _ => Some(doubt("the input does not give the bits that allocate them")),
    };
    ((needed.to_string(), at), doubt)
}

fn sgprs<'a>(kernel: &Kernel, code: &'a Usage) -> (Demand<'a>, Option<Doubt<'a>>) {
    let is_given = !kernel.processor.allocates_sgprs() || kernel.encodes(Setting::Sgprs);
    let demand = (
        kernel.sgprs_for(code).to_string(),
        code.highest_sgprs.first().map(|it| &it.at),
    );
    (
        demand,
        (!is_given).then(|| doubt("the input does not give the bits that allocate them")),
    )
}

fn wave_size<'a>(kernel: &Kernel, code: &'a Usage) -> (Demand<'a>, Option<Doubt<'a>>) {
    let (needed, at) = match (kernel.processor.wave_sizes(), &code.exec32, &code.exec64) {
        (&[only], ..) => (only, None),
        (_, Some(at), None) => (32, Some(at)),
        (_, None, Some(at)) => (64, Some(at)),
        (_, None, None) => {
            return (
                Demand::default(),
                Some(doubt(
                    "no instruction shows which wave size the code is for",
                )),
            );
        }
        (_, Some(narrow), Some(wide)) => {
            let other = if code.wave == Wave::Wave32 {
                wide
            } else {
                narrow
            };
            return (
                Demand::default(),
                Some(doubt_at(other, "the code has signs of both sizes")),
            );
        }
    };
    // A bit that the processor lacks has no row, and is still wrong.
    let flag = kernel
        .descriptor
        .layout()
        .bits_of(Setting::Wave32)
        .and_then(|bits| kernel.descriptor.read(bits));
    let agrees =
        kernel.stated_lanes == Some(needed) && flag.is_none_or(|bit| (bit == 1) == (needed == 32));
    (
        (needed.to_string(), at),
        (!agrees).then(|| doubt("the descriptor does not give that wave size")),
    )
}

/// `other` is a doubt that only this kind of memory has.
fn accesses<'a>(
    kernel: &Kernel,
    reach: &'a Reach,
    size: Option<u32>,
    other: Option<Doubt<'a>>,
) -> (Demand<'a>, Option<Doubt<'a>>) {
    let of = |counted: &'a Option<Counted>| {
        counted
            .as_ref()
            .map_or((0, None), |it| (it.count, Some(&it.at)))
    };
    let ((least, surest), (most, furthest)) = (of(&reach.least), of(&reach.most));
    let is_bounded = reach.unbounded.is_none() && other.is_none();
    let demand = match (is_bounded, least) {
        (true, _) if least == most => (bytes(most), furthest),
        (true, _) if size.is_some_and(|size| most <= size) => {
            (format!("at most {}", bytes(most)), furthest)
        }
        (false, 0) => Demand::default(),
        (_, 0) => (format!("at most {}", bytes(most)), furthest),
        _ => (format!("at least {}", bytes(least)), surest),
    };
    let unbounded = reach.unbounded.as_ref().map(|it| match it.count {
        1 => doubt_at(&it.at, "an address has no known bound"),
        count => doubt_at(
            &it.at,
            &format!("{} addresses have no known bound", grouped(count as usize)),
        ),
    });
    let past = furthest.and_then(|at| match size {
        None => Some(doubt("the input does not give the size")),
        Some(size) if most > size => Some(doubt_at(
            at,
            &format!("an access may need up to {}", bytes(most)),
        )),
        _ if least < most && !kernel.has_bounded_ids() => {
            Some(doubt("the code was read for a smaller work-group"))
        }
        _ => None,
    });
    (demand, other.or(unbounded).or(past))
}

fn kernarg<'a>(kernel: &Kernel<'a>) -> (Demand<'a>, Option<Doubt<'a>>) {
    let reach = kernel.kernarg_reach();
    let other = match (
        kernel.other_way_to_arguments(),
        kernel.raw(Setting::KernargPointer),
    ) {
        (Some(at), _) => Some(doubt_at(
            at,
            "their address may be taken from the dispatch packet",
        )),
        (_, None) => Some(doubt(
            "the input does not give the bits that place their address",
        )),
        _ => None,
    };
    let (demand, doubt) = accesses(kernel, reach, kernel.kernarg_bytes(), other);
    match kernel
        .preloaded_bytes()
        .filter(|&end| end > reach.most.as_ref().map_or(0, |it| it.count))
    {
        Some(end) if doubt.is_none() => (
            (bytes(end), None),
            (Some(end) > kernel.kernarg_bytes())
                .then(|| self::doubt("the size is not known to hold what is preloaded")),
        ),
        _ => (demand, doubt),
    }
}

fn by_flat<'a>(kernel: &Kernel<'a>) -> Option<Doubt<'a>> {
    kernel
        .flat_access_to_aperture()
        .map(|at| doubt_at(at, "a flat address may lead there"))
}

fn stack<'a>(kernel: &Kernel<'a>, memory: &'a Memory) -> (Demand<'a>, Option<Doubt<'a>>) {
    let recursion = memory
        .recursion
        .as_ref()
        .map(|at| doubt_at(at, "the code recurses"));
    let alloca = || {
        memory
            .alloca
            .as_ref()
            .map(|at| doubt_at(at, "the code allocates an amount that is not fixed"))
    };
    let (demand, doubt) = accesses(
        kernel,
        &memory.stack,
        kernel.scratch,
        recursion.or_else(alloca).or_else(|| by_flat(kernel)),
    );
    let is_set_up = memory.stack.any().is_none() || kernel.is_on(Setting::ScratchOn);
    (
        demand,
        doubt.or_else(|| {
            (!is_set_up).then(|| self::doubt("the private segment is not known to be on"))
        }),
    )
}

fn lds<'a>(kernel: &Kernel<'a>, memory: &'a Memory) -> (Demand<'a>, Option<Doubt<'a>>) {
    let (demand, doubt) = accesses(kernel, &memory.lds, kernel.total_lds(), by_flat(kernel));
    let access = memory.lds.any();
    let is_launch_meant =
        kernel.added_lds().is_none() && (kernel.lds == Some(0) || kernel.takes_dynamic_lds());
    let doubt = match doubt {
        _ if access.is_some() && kernel.is_on(Setting::TgSplit) => {
            Some(("with TG_SPLIT no LDS is allocated".into(), access))
        }
        Some((_, at)) if is_launch_meant && access.is_some() => Some((
            "the launch supplies LDS, and nothing says how much".into(),
            at,
        )),
        other => other,
    };
    (demand, doubt)
}

fn inputs<'a>(kernel: &'a Kernel<'a>, code: &'a Usage) -> (Demand<'a>, Option<Doubt<'a>>) {
    let Some(state) = StartingState::of(kernel) else {
        return (
            Demand::default(),
            Some(doubt("the input does not give the bits that place them")),
        );
    };
    let used = || code.inputs.iter().filter(|input| input.need > Need::Idle);
    let is_used = |place: &&Place| {
        used().any(|input| {
            state
                .holder(input)
                .is_some_and(|it| core::ptr::eq(it, *place))
        })
    };
    let names = Vec::from_iter(state.map.iter().filter(is_used).map(|it| &*it.holds));
    let needs = match names.len() {
        0 => "none".into(),
        1..=3 => names.join(", "),
        count => format!("{} and {} more", names[..2].join(", "), count - 2),
    };
    (
        (needs, used().next().map(|it| &it.at)),
        state.doubt().map(|(clause, at)| (clause, Some(at))),
    )
}
