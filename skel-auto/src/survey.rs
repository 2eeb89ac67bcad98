//! What a call is about to do, found by going through its plan without running it.

use std::any::TypeId;
use std::cell::RefCell;
use std::mem::take;
use std::ops::Range;
use std::sync::atomic::AtomicU64;
use std::sync::{Mutex, MutexGuard, PoisonError, RwLock};

use fnv::FnvHashMap;
use skel_runtime::Result;
use skel_runtime::op::{Op, OpKind, Operand, Sort};
use skel_runtime::plan::{Accelerator, Pass, Plan, Readiness, Resources, Runner};
use skel_runtime::storage::Storage;
use smallvec::{SmallVec, smallvec};

use crate::candidate::{Candidate, Each};
use crate::effort::{Effort, levels};
use crate::features::{self, Features};
use crate::work::Work;

/// A kind of pass.
pub(crate) struct Program {
    features: &'static Features,
    /// Equal for equal kernels, in any process.
    digest: u64,
    /// How often the user's program has read what this pass wrote as the last pass of a call.
    pub(crate) reads: AtomicU64,
    /// One entry for each candidate, which is `None` until the candidate has been asked.
    readiness: Mutex<Each<Option<Result<Readiness>>>>,
}

impl Program {
    /// Its bit in a `Trail`.
    fn bit(&self) -> u64 {
        1 << (self.digest >> 58)
    }

    pub(crate) fn readiness(&self) -> MutexGuard<'_, Each<Option<Result<Readiness>>>> {
        self.readiness
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
    }
}

/// Hands `visit` each pass that has items, in the shape that any backend can run.
pub(crate) fn rehearse(plan: Plan<'_>, visit: impl FnMut(&Pass<'_>) -> Result<()>) -> Result<()> {
    rehearse_for(None, plan, visit)
}

/// The same, in the shape that a device would get.
pub(crate) fn rehearse_for(
    device: Option<&dyn Accelerator>,
    plan: Plan<'_>,
    visit: impl FnMut(&Pass<'_>) -> Result<()>,
) -> Result<()> {
    let visit = RefCell::new(visit);
    let each = |pass: &Pass<'_>| match pass.all().is_empty() {
        true => Ok(()),
        false => visit.borrow_mut()(pass),
    };
    plan(Runner::new(&each, Resources::default()).on(device))
}

#[derive(Clone)]
pub(crate) struct SurveyedPass {
    pub(crate) program: &'static Program,
    pub(crate) effort: Effort,
    bytes: f64,
}

/// The fields that are floats count bytes.
#[derive(Clone, Default)]
pub(crate) struct Survey {
    /// Equal for calls of the same kernels, in any process.
    pub(crate) chain: u64,
    /// See [`Choice::items`](skel_runtime::profile::Choice::items).
    pub(crate) items: usize,
    pub(crate) passes: SmallVec<[SurveyedPass; 3]>,
    /// The values of the passes' probes.
    numbers: SmallVec<[f64; 4]>,
    /// The inputs. The rest of what is read comes from earlier passes.
    pub(crate) inputs: f64,
    /// Those inputs that these kernels have not met since the program changed them.
    pub(crate) fresh: f64,
    /// Those inputs that are captured slices, which a device uploads at every launch.
    pub(crate) slices: f64,
    pub(crate) stale_on_host: f64,
    pub(crate) stale: Each<f64>,
    /// What the last pass writes.
    pub(crate) outputs: f64,
    /// Those outputs that always come back to the host.
    pub(crate) returned: f64,
    /// All containers that are used.
    pub(crate) held: f64,
}

fn mix(digest: u64, number: u64) -> u64 {
    (digest.rotate_left(23) ^ number).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

impl Survey {
    /// Equal for calls of one chain that do equal work.
    pub(crate) fn size(&self) -> u64 {
        let passes = self.passes.iter();
        let counts =
            passes.flat_map(|pass| [pass.effort.calls, pass.effort.serial_calls, pass.bytes]);
        (counts.chain(self.numbers.iter().copied()))
            .fold(0, |size, count| mix(size, count.to_bits()))
    }

    pub(crate) fn work(&self) -> Work {
        let (mut work, mut numbers) = (Work::default(), &self.numbers[..]);
        for pass in &self.passes {
            let (features, effort) = (pass.program.features, &pass.effort);
            let call = features.work(numbers);
            numbers = &numbers[features.probes.len()..];
            work.add(&call, effort.calls);
            work.passes += effort.launches;
            work.calls += effort.calls;
            work.bytes += pass.bytes;
            work.serial += effort.serial_calls * call.operations();
        }
        work
    }

    /// How many programs a device needs.
    pub(crate) fn programs(&self) -> f64 {
        self.passes.iter().map(|pass| pass.effort.programs).sum()
    }

    /// The same call with this many items.
    pub(crate) fn resized(&self, items: usize) -> Self {
        let (mut new, old) = (self.clone(), self.items as f64);
        let factor = items as f64 / old;
        for SurveyedPass { effort, bytes, .. } in &mut new.passes {
            let deeper = (effort.merged).map_or(1.0, |len| levels(factor * len) / levels(len));
            effort.calls *= factor * deeper;
            *bytes *= factor * deeper;
        }
        let bounds = new.numbers.iter_mut().filter(|number| **number == old);
        let inputs = [
            &mut new.inputs,
            &mut new.fresh,
            &mut new.slices,
            &mut new.stale_on_host,
        ];
        let others = [&mut new.outputs, &mut new.returned, &mut new.held];
        for count in bounds.chain(inputs).chain(others).chain(&mut new.stale) {
            *count *= factor;
        }
        Self { items, ..new }
    }
}

/// Makes surveys, and remembers each kind of pass that it has met.
pub(crate) struct Surveyor {
    programs: RwLock<FnvHashMap<TypeId, &'static Program>>,
    /// The id of each candidate's memory. The host's is [`HOST`].
    memories: Each<usize>,
}

const HOST: usize = usize::MAX;

/// A survey in the making.
struct Tally<'a> {
    survey: Survey,
    memories: &'a [usize],
    /// The storages that have been counted.
    seen: SmallVec<[*const Storage; 8]>,
    /// The bits of the passes behind all inputs so far. See `Trail`.
    passes: u64,
}

impl Surveyor {
    pub(crate) fn new(candidates: &[Candidate]) -> Self {
        let memory = |candidate: &Candidate| candidate.device.map_or(HOST, |device| device.id());
        Self {
            programs: RwLock::default(),
            memories: candidates.iter().map(memory).collect(),
        }
    }

    fn program(&self, op: &Op<'_>) -> &'static Program {
        let programs = self.programs.read().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = programs.get(&op.key) {
            return known;
        }
        drop(programs);
        let program = Program {
            features: Features::of(op),
            digest: features::digest(&op.graph()),
            reads: AtomicU64::new(0),
            readiness: Mutex::new(smallvec![None; self.memories.len()]),
        };
        let mut programs = self
            .programs
            .write()
            .unwrap_or_else(PoisonError::into_inner);
        programs
            .entry(op.key)
            .or_insert_with(|| Box::leak(Box::new(program)))
    }

    /// `None` if the plan has nothing to do, or fails before it does anything. A survey notes its
    /// passes in the containers' trails. The steps of `iterate` count as a chain of their own.
    pub(crate) fn survey(&self, plan: Plan<'_>, is_step: bool) -> Option<Survey> {
        let mut tally = Tally {
            survey: Survey {
                chain: is_step.into(),
                stale: smallvec![0.0; self.memories.len()],
                ..Survey::default()
            },
            memories: &self.memories,
            seen: SmallVec::new(),
            passes: 0,
        };
        let outcome = rehearse(plan, |pass| {
            match Effort::of(pass) {
                Some(effort) => tally.pass(pass, effort, self.program(&pass.op)),
                None => tally.merge(pass),
            }
            Ok(())
        });
        (outcome.is_ok() && !tally.survey.passes.is_empty()).then_some(tally.survey)
    }
}

fn bytes(storage: &Storage, items: &Range<usize>) -> f64 {
    items.len() as f64 * storage.item_size() as f64
}

impl Tally<'_> {
    fn pass(&mut self, pass: &Pass<'_>, effort: Effort, program: &'static Program) {
        let (features, mut numbers) = (program.features, take(&mut self.survey.numbers));
        let (first, mut moved, mut items) = (numbers.len(), 0.0, pass.all().len());
        numbers.resize(first + features.probes.len(), f64::NAN);
        let input = |operand: &Operand<'_>| {
            if let Some((storage, needed)) = operand.needed() {
                let is_table = matches!(operand, Operand::Table(_));
                moved += bytes(storage, &needed);
                items = items.max(if is_table { 0 } else { needed.len() });
                let is_slice = is_table && storage.is_borrowed();
                self.input(storage, needed, program.bit(), is_slice);
            }
        };
        // SAFETY: the program is this pass's.
        unsafe { features.probe(pass, &mut numbers[first..], input) };
        items = items.max(self.outputs(pass, program));
        if features.has_own_items {
            items = items.max(effort.calls as usize);
        }
        let survey = &mut self.survey;
        (survey.numbers, survey.items) = (numbers, survey.items.max(items));
        survey.chain = mix(survey.chain, program.digest);
        survey.passes.push(SurveyedPass {
            program,
            effort,
            bytes: (moved + survey.outputs) * effort.sweeps + effort.irregular,
        });
    }

    /// Takes a later pass of a sort. The last writes the sort's output.
    fn merge(&mut self, pass: &Pass<'_>) {
        if let (OpKind::Sort(Sort::Merge { len, run, .. }), Some(first)) =
            (pass.op.kind, self.survey.passes.last())
            && 2 * run >= len
        {
            self.outputs(pass, first.program);
        }
    }

    /// Makes the pass's outputs those of the survey, and gives the items of the largest.
    fn outputs(&mut self, pass: &Pass<'_>, program: &'static Program) -> usize {
        let mut items = 0;
        (self.survey.outputs, self.survey.returned) = (0.0, 0.0);
        pass.outputs(pass.all(), |storage, written| {
            let size = bytes(storage, &written);
            items = items.max(written.len());
            self.hold(storage);
            self.survey.outputs += size;
            self.survey.returned += if storage.is_borrowed() { size } else { 0.0 };
            storage.trail().set_passes(self.passes | program.bit());
            storage.trail().watch(&program.reads);
        });
        items
    }

    /// Adds the storage to the footprint if it is new to this survey, and says whether it was.
    fn hold(&mut self, storage: &Storage) -> bool {
        let is_new = !self.seen.contains(&std::ptr::from_ref(storage));
        if is_new {
            self.seen.push(storage);
            self.survey.held += bytes(storage, &storage.all());
        }
        is_new
    }

    fn input(&mut self, storage: &Storage, items: Range<usize>, bit: u64, is_slice: bool) {
        let (size, survey) = (bytes(storage, &items), &mut self.survey);
        // A slice's storage lasts only for its visit, so its address means nothing.
        if is_slice {
            survey.slices += size;
            survey.held += size;
        } else if !self.hold(storage) {
            return;
        }
        let (passes, survey) = (storage.trail().passes(), &mut self.survey);
        storage.trail().set_passes(passes | bit);
        self.passes |= passes;
        survey.inputs += size;
        survey.fresh += if passes & bit == 0 { size } else { 0.0 };
        if self.memories.iter().all(|&memory| memory == HOST) {
            return;
        }
        let mut on_devices: Each<usize> = smallvec![0; self.memories.len()];
        let on_host = storage.count_stale(items, self.memories, &mut on_devices);
        survey.stale_on_host += bytes(storage, &(0..on_host));
        for ((stale, &memory), on_device) in
            survey.stale.iter_mut().zip(self.memories).zip(on_devices)
        {
            *stale += bytes(
                storage,
                &(0..if memory == HOST { on_host } else { on_device }),
            );
        }
    }
}
