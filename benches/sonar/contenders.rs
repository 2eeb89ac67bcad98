//! What is timed. Each contender must first give the right answer.

use std::hint::black_box;
use std::rc::Rc;
use std::time::{Duration, Instant};

use skel::prelude::*;
use skel_sonar::decomposition::{NoiseItem, SignalItem};
use skel_sonar::edatacalc::Edatacalc;
use skel_sonar::noise::Noisegen;
use skel_sonar::scenario::Scenario;
use skel_sonar::waveform::Waveforms;

use crate::cases::{Case, Kernel};
use crate::plain_edatacalc::PlainEdatacalc;
use crate::plain_noisegen::PlainNoisegen;
use crate::{Result, by_hand};

/// What the baselines have in place of a backend, and of a decomposition.
pub const PLAIN: &str = "plain";
pub const ONE_THREAD: &str = "one-thread";
pub const UNDER_RAYON: &str = "rayon";

/// In place of a decomposition, for a device's hand-written kernels.
pub const BY_HAND: &str = "by-hand";

pub struct Contender {
    pub backend: String,
    pub decomposition: String,
    /// Makes one more block.
    pub lap: Box<dyn FnMut() -> Result<Lap>>,
    /// The first block, row by row.
    pub first: Vec<f32>,
}

pub struct Lap {
    /// Until the device has finished.
    pub kernel: Duration,
    /// To bring the block to the host.
    pub transfer: Duration,
}

/// The first is the baseline on one thread.
pub fn all(kernel: Kernel, case: Case, backends: &[Backend]) -> Result<Vec<Contender>> {
    let scenario = case.scenario()?;
    let mut contenders = match kernel {
        Kernel::Noisegen => noisegen(&scenario, case, backends)?,
        Kernel::Edatacalc => edatacalc(&scenario, case, backends)?,
    };
    for backend in backends {
        contenders.extend(by_hand::contender(backend, kernel, case, &scenario)?);
    }
    for contender in &contenders {
        contender.check(&contenders)?;
    }
    for contender in &mut contenders {
        contender.first = Vec::new();
    }
    Ok(contenders)
}

fn noisegen(scenario: &Scenario, case: Case, backends: &[Backend]) -> Result<Vec<Contender>> {
    let sea = scenario.sea.ok_or("the scenario has no noise")?;
    let mut contenders = Vec::new();
    let fills = [PlainNoisegen::fill, PlainNoisegen::par_fill];
    for (name, fill) in [ONE_THREAD, UNDER_RAYON].into_iter().zip(fills) {
        let mut plain = PlainNoisegen::new(scenario, sea);
        let mut contender = Contender::plain(name, case, move |block| fill(&mut plain, block));
        // This baseline writes one channel after another.
        let at = |i: usize| contender.first[i % case.channels * case.samples + i / case.channels];
        contender.first = (0..contender.first.len()).map(at).collect();
        contenders.push(contender);
    }
    for backend in backends {
        for item in [NoiseItem::Channel, NoiseItem::Run(case.run_length)] {
            let mut noisegen = backend.install(|| Noisegen::new(scenario, sea, item))?;
            contenders.push(Contender::skel(backend, item, case, move |block| {
                noisegen.fill(block)
            })?);
        }
    }
    Ok(contenders)
}

/// Those of the first block.
pub fn waveforms(scenario: &Scenario, case: Case) -> Result<Waveforms> {
    let mut waveforms = Waveforms::new(scenario, case.samples)?;
    waveforms.cover(0..case.samples)?;
    Ok(waveforms)
}

fn edatacalc(scenario: &Scenario, case: Case, backends: &[Backend]) -> Result<Vec<Contender>> {
    let waveforms = Rc::new(waveforms(scenario, case)?);
    let mut contenders = Vec::new();
    let adds = [PlainEdatacalc::add_to, PlainEdatacalc::par_add_to];
    for (name, add_to) in [ONE_THREAD, UNDER_RAYON].into_iter().zip(adds) {
        let plain = PlainEdatacalc::new(scenario, &waveforms);
        contenders.push(Contender::plain(name, case, move |block| {
            add_to(&plain, block)
        }));
    }
    for backend in backends {
        for item in SignalItem::ALL {
            let (mut edatacalc, waveforms) = (Edatacalc::new(scenario, item), waveforms.clone());
            let add_to = move |block: &mut _| edatacalc.add_to(block, 0, &waveforms);
            contenders.push(Contender::skel(backend, item, case, add_to)?);
        }
    }
    Ok(contenders)
}

impl Contender {
    fn plain(name: &str, case: Case, mut work: impl FnMut(&mut [f32]) + 'static) -> Self {
        let mut block = vec![0.0; case.samples * case.channels];
        work(&mut block);
        Self {
            backend: PLAIN.to_owned(),
            decomposition: name.to_owned(),
            first: block.clone(),
            lap: Box::new(move || {
                let start = Instant::now();
                work(black_box(&mut block));
                Ok(Lap {
                    kernel: start.elapsed(),
                    transfer: Duration::ZERO,
                })
            }),
        }
    }

    /// Two blocks are not timed. The first compiles the programs and uploads the tables, and
    /// the second shows that a lap will do neither.
    fn skel(
        backend: &Backend,
        item: impl ToString,
        case: Case,
        mut work: impl FnMut(&mut Matrix<f32>) -> skel::Result<()> + 'static,
    ) -> Result<Self> {
        let (backend, mut block) = (
            backend.clone(),
            Matrix::filled((case.samples, case.channels), 0.0),
        );
        let mut work =
            move |block: &mut _| skel::limit_threads_per_block(case.threads, || work(block));
        backend.install(|| work(&mut block))?;
        let first = block.to_vec()?;
        let (outcome, cost) = skel::profile(|| backend.install(|| work(&mut block)));
        outcome.and_then(|()| backend.wait())?;
        if cost.bytes_to_device() + cost.bytes_to_host() + cost.compilations() > 0 {
            return Err(format!("{backend} would copy or compile in a kernel's time").into());
        }
        Ok(Self {
            backend: backend.to_string(),
            decomposition: item.to_string(),
            first,
            lap: Box::new(move || {
                let start = Instant::now();
                backend.install(|| work(&mut block))?;
                backend.wait()?;
                let kernel = start.elapsed();
                black_box(block.as_slice()?);
                let transfer = match backend.device_memory() {
                    Some(_) => start.elapsed() - kernel,
                    None => Duration::ZERO,
                };
                Ok(Lap { kernel, transfer })
            }),
        })
    }

    fn check(&self, all: &[Self]) -> Result<()> {
        let name = format!("{} {}", self.backend, self.decomposition);
        let (mut error, mut signal) = (0.0, 0.0);
        for (&own, &baseline) in self.first.iter().zip(&all[0].first) {
            error += f64::from(own - baseline).powi(2);
            signal += f64::from(baseline).powi(2);
        }
        // Silence and NaN fail this too.
        let is_close = error < 1e-10 * signal;
        if !is_close {
            return Err(format!("{name} is not within −100 dB of the baseline").into());
        }
        let mut alike = all.iter().filter(|other| {
            other.decomposition == self.decomposition && self.decomposition != BY_HAND
        });
        if let Some(other) = alike.next().filter(|other| other.first != self.first) {
            return Err(format!("{name} differs in its last bits from {}", other.backend).into());
        }
        Ok(())
    }
}
