//! Breaks sound kernels by one edit each, with the metadata in step, and asks for the verdict.

use std::collections::{BTreeMap, HashSet};

use kdscope_binary::{CodeObject, Detail, Scan};
use kdscope_conformance::{is_in_llvm_22, objects};
use kdscope_model::analysis::{
    Answer, Kernel, Promise, check, starting_registers, sync_metadata, verdicts,
};
use kdscope_model::descriptor::Descriptor;
use kdscope_model::layout::Setting;
use kdscope_model::target::{Family, Processor};
use object::{Object, ObjectSection, ObjectSymbol};
use rayon::prelude::*;

use super::build::{KERNELS, compile};
use super::oracle::{self, Access, Statement};
use crate::libraries::{COMPILED, each_object};
use crate::{objdump, paste};

/// One released kernel in so many is taken.
const SAMPLE: u32 = 60;

struct Mutant {
    promise: Promise,
    /// Whether the listing shows a constant address past the size.
    is_constant: bool,
    descriptor: Descriptor,
}

/// For each kind, how many were said to fit, to be short, and to be unknown. Those that should have been caught are named too.
#[derive(Default)]
struct Outcomes(BTreeMap<(&'static str, bool), [usize; 3]>, Vec<String>);

fn edited(sound: &Descriptor, edits: &[(&str, u64)]) -> Descriptor {
    let mut mutant = sound.clone();
    edits
        .iter()
        .for_each(|(id, value)| mutant.set(id, *value).unwrap());
    sync_metadata(sound, &mut mutant, &[]);
    mutant
}

fn shrunk(
    sound: &Descriptor,
    promise: Promise,
    setting: Setting,
    accesses: impl Iterator<Item = Access>,
) -> Vec<Mutant> {
    let accesses = Vec::from_iter(accesses.filter(|it| it.offset > 0));
    let highest = |is_constant| {
        accesses
            .iter()
            .filter(|it| it.is_constant == is_constant)
            .max()
    };
    let mutant = |access: &Access| {
        let mut descriptor = edited(
            sound,
            &[(
                &Kernel::new(sound).id(setting).unwrap(),
                access.offset.into(),
            )],
        );
        descriptor.facts.launch.dynamic_lds = Some(0);
        if let Some(metadata) = descriptor
            .facts
            .metadata
            .as_mut()
            .filter(|_| promise == Promise::Kernarg)
        {
            metadata
                .arguments
                .retain(|it| it.offset + it.size <= access.offset);
        }
        Mutant {
            promise,
            is_constant: access.is_constant,
            descriptor,
        }
    };
    [true, false]
        .into_iter()
        .filter_map(highest)
        .map(mutant)
        .collect()
}

/// Turns off each input that the listing uses.
fn without_inputs(sound: &Descriptor, code: &[Statement]) -> Vec<Descriptor> {
    let kernel = Kernel::new(sound);
    let (count, users) = (
        kernel.id(Setting::UserSgprs).unwrap(),
        kernel.raw(Setting::UserSgprs).unwrap(),
    );
    let mutant = |start: kdscope_model::analysis::StartingRegister| {
        // The code adds these up even where it has no stack.
        let is_for_stack = ["scratch", "private segment"]
            .iter()
            .any(|it| start.holds.contains(it));
        let (name, bits) = match start.register.split_once('[') {
            Some((name, bits)) if name.len() > 1 => {
                (name, bits.trim_end_matches(']').split_once(':'))
            }
            _ => (&*start.register, None),
        };
        let (file, numbers) = oracle::registers(name)?;
        let is_used = match bits {
            Some((_, low)) => {
                oracle::is_extracted(code, (file, numbers.start), low.parse().unwrap())
            }
            None => numbers
                .clone()
                .any(|number| oracle::is_used(code, (file, number))),
        };
        let edits: &[(&str, u64)] = match (start.kind.name(), &*start.holds) {
            _ if !is_used || is_for_stack && kernel.scratch == Some(0) => return None,
            (_, "work-item id Y") => &[(&start.field, 0)],
            (_, "work-item id Z") => &[(&start.field, 1)],
            ("user", _) => &[(&start.field, 0), (&count, users - numbers.len() as u64)],
            ("system" | "trap", holds) if !holds.contains("scratch") && name != "ttmp6" => {
                &[(&start.field, 0)]
            }
            _ => return None,
        };
        Some(edited(sound, edits))
    };
    starting_registers(sound)
        .into_iter()
        .filter_map(mutant)
        .collect()
}

fn mutants(sound: &Descriptor, code: &[Statement]) -> Vec<Mutant> {
    let kernel = Kernel::new(sound);
    let pointer = starting_registers(sound)
        .into_iter()
        .find(|it| it.holds == "kernarg segment address");
    let pointer = pointer.map(|it| oracle::registers(&it.register).unwrap().1.start);
    let unit = if kernel.processor.family < Family::Gfx8 {
        4
    } else {
        1
    };
    let loads = pointer
        .into_iter()
        .flat_map(|it| oracle::argument_loads(code, it));
    let mut all = shrunk(
        sound,
        Promise::Kernarg,
        Setting::Kernarg,
        loads.map(|it| Access {
            offset: it.offset * unit,
            ..it
        }),
    );
    all.extend(shrunk(
        sound,
        Promise::Lds,
        Setting::Lds,
        oracle::lds_accesses(code).filter(|it| Some(it.offset) < kernel.lds),
    ));
    if !kernel.has_dynamic_stack() {
        all.extend(shrunk(
            sound,
            Promise::Scratch,
            Setting::Scratch,
            oracle::stack_accesses(code, kernel.is_on(Setting::ScratchBuffer)),
        ));
    }
    let other = |promise, descriptor| Mutant {
        promise,
        is_constant: false,
        descriptor,
    };
    all.extend(
        without_inputs(sound, code)
            .into_iter()
            .map(|it| other(Promise::Inputs, it)),
    );
    if let (Some(id), [_, _]) = (kernel.id(Setting::Wave32), kernel.processor.wave_sizes()) {
        all.push(other(
            Promise::WaveSize,
            edited(sound, &[(&id, u64::from(kernel.lanes == 64))]),
        ));
    }
    all
}

impl Outcomes {
    /// Reads the code anew for each mutant, as it would be read from a file with that descriptor.
    fn try_mutants(&mut self, object: &mut CodeObject, index: usize, code: &[Statement]) {
        let sound = object.kernels[index].descriptor.clone();
        for Mutant {
            promise,
            is_constant,
            descriptor,
        } in mutants(&sound, code)
        {
            object.kernels[index].descriptor = descriptor;
            object.read_code([index]);
            let mutant = &object.kernels[index].descriptor;
            let answer = verdicts(mutant, &check(mutant))[promise as usize].answer;
            self.0.entry((promise.id(), is_constant)).or_default()[answer as usize] += 1;
            if answer == Answer::Fits || answer == Answer::Unknown && is_constant {
                let changed = sound
                    .slots()
                    .into_iter()
                    .filter(|it| sound.value(it) != mutant.value(it));
                let edits = Vec::from_iter(changed.map(|it| (it.id(), mutant.value(&it))));
                let (name, target) = (&sound.facts.name, sound.target);
                self.1
                    .push(format!("{}: {name} on {target}: {edits:?}", answer.name()));
            }
        }
    }

    fn merged(mut self, other: Self) -> Self {
        for (kind, counts) in other.0 {
            let own = self.0.entry(kind).or_default();
            *own = [0, 1, 2].map(|answer| own[answer] + counts[answer]);
        }
        self.1.extend(other.1);
        self
    }
}

/// llvm-objdump's listing of a kernel in a linked file.
fn listed(object: &CodeObject, descriptor: &Descriptor) -> Vec<Statement> {
    let elf = object::File::parse(&*object.bytes).unwrap();
    let mut symbols = elf.symbols().chain(elf.dynamic_symbols());
    let symbol = symbols
        .find(|it| it.name() == Ok(&descriptor.facts.name))
        .unwrap();
    let section = elf
        .section_by_index(symbol.section_index().unwrap())
        .unwrap();
    let bytes = section
        .data_range(symbol.address(), symbol.size())
        .unwrap()
        .unwrap();
    let (_, wave) = descriptor.instruction_set().unwrap();
    let listing = objdump::disassemble(bytes, descriptor.target.processor.name, wave);
    let target = |it: objdump::Listed| {
        let (_, distance) = it
            .text
            .split_once(' ')
            .filter(|it| it.0.contains("branch"))?;
        it.offset
            .checked_add_signed(4 + 4 * isize::from(distance.trim().parse::<u16>().ok()? as i16))
    };
    let targets: HashSet<_> = objdump::instructions(&listing).filter_map(target).collect();
    let each = objdump::instructions(&listing);
    each.flat_map(|it| {
        targets
            .contains(&it.offset)
            .then_some(Statement::LABEL)
            .into_iter()
            .chain(Statement::of(it.text))
    })
    .collect()
}

fn released(name: &str) -> Outcomes {
    let (mut outcomes, mut random) = (Outcomes::default(), fastrand::Rng::with_seed(23));
    each_object(name, |mut object| {
        for index in (0..object.kernels.len()).filter(|_| random.u32(..SAMPLE) == 0) {
            let descriptor = &object.kernels[index].descriptor;
            if descriptor.facts.code_object_version > Some(2)
                && descriptor.target.processor.family >= Family::Gfx8
            {
                let code = listed(&object, descriptor);
                outcomes.try_mutants(&mut object, index, &code);
            }
        }
    });
    outcomes
}

/// The compiler's own text stands in for llvm-objdump's, which has none for the oldest and the newest families.
fn own(processor: &Processor) -> Outcomes {
    let version = if is_in_llvm_22(processor) { 22 } else { 23 };
    let [assembly, file] =
        ["-S", "-c"].map(|kind| compile(KERNELS, version, processor.name, &["-O2", kind]));
    let (assembly, mut outcomes) = (String::from_utf8(assembly).unwrap(), Outcomes::default());
    let mut object = objects(
        Scan::new(file.len() as u64, Detail::Bytes).with_code(),
        &file,
    )
    .next()
    .unwrap();
    for index in 0..object.kernels.len() {
        let label = format!("{}:", object.kernels[index].descriptor.facts.name);
        let lines = assembly
            .lines()
            .skip_while(|it| !it.starts_with(&label))
            .take_while(|it| !it.starts_with(".Lfunc_end"));
        let code = lines.flat_map(|line| {
            let label = line.starts_with(".LBB").then_some(Statement::LABEL);
            label
                .into_iter()
                .chain(paste::statement(line).into_iter().flat_map(Statement::of))
        });
        outcomes.try_mutants(&mut object, index, &Vec::from_iter(code));
    }
    outcomes
}

/// `docs/verification.md` has the figures that this prints.
#[test]
fn none_is_said_to_fit_and_those_with_a_constant_address_are_caught() {
    // LLVM builds no HSA kernel with generic pointers for gfx6.
    let families = Family::ALL.par_iter().filter(|&&it| it > Family::Gfx6);
    let all = families
        .map(|&it| own(Processor::typical(it)))
        .chain(COMPILED.into_par_iter().map(released));
    let Outcomes(counts, missed) = all.reduce(Outcomes::default, Outcomes::merged);
    for ((promise, is_constant), [fits, short, unknown]) in &counts {
        println!("{promise}, constant {is_constant}: {fits} fit, {short} short, {unknown} unknown");
    }
    println!("{}", missed.join("\n"));
    assert!(counts.values().all(|[fits, ..]| *fits == 0));
    for promise in [Promise::Kernarg, Promise::Scratch, Promise::Lds] {
        let [_, short, unknown] = counts[&(promise.id(), true)];
        assert!(
            short >= 20 && short * 100 >= (short + unknown) * 99,
            "{promise:?}"
        );
    }
}
