//! The hand-written kernels as contenders, on each backend that is one device.

use std::rc::Rc;
use std::time::Instant;

use skel::Backend;
use skel_gpu::Device;
use skel_sonar::scenario::Scenario;

use crate::Result;
use crate::cases::{Case, Kernel};
use crate::contenders::{BY_HAND, Contender, Lap, waveforms};
use crate::hand::sonar;

pub fn contender(
    backend: &Backend,
    kernel: Kernel,
    case: Case,
    scenario: &Scenario,
) -> Result<Option<Contender>> {
    let name = backend.to_string();
    let device = name
        .split_once(':')
        .and_then(|(api, index)| Some((api, index.parse::<usize>().ok()?)));
    match device {
        #[cfg(feature = "cuda")]
        Some(("cuda", index)) => {
            on(skel_cuda::open(index)?, name, kernel, case, scenario).map(Some)
        }
        #[cfg(feature = "opencl")]
        Some(("opencl", index)) => {
            on(skel_opencl::open(index)?, name, kernel, case, scenario).map(Some)
        }
        _ => Ok(None),
    }
}

fn on(
    device: impl Device,
    backend: String,
    kernel: Kernel,
    case: Case,
    scenario: &Scenario,
) -> Result<Contender> {
    let (device, len) = (Rc::new(device), case.samples * case.channels);
    let (block, mut queue) = match kernel {
        Kernel::Noisegen => sonar::noisegen(&device, scenario, case.samples, case.run_length)?,
        Kernel::Edatacalc => {
            sonar::edatacalc(&device, scenario, case.samples, &waveforms(scenario, case)?)?
        }
    };
    let mut work = move || skel::limit_threads_per_block(case.threads, &mut queue);
    work()?;
    Ok(Contender {
        backend,
        decomposition: BY_HAND.to_owned(),
        first: block.read(len)?,
        lap: Box::new(move || {
            let start = Instant::now();
            work().and_then(|()| device.wait())?;
            let kernel = start.elapsed();
            block.read::<f32>(len)?;
            let transfer = start.elapsed() - kernel;
            Ok(Lap { kernel, transfer })
        }),
    })
}
