//! The ways to split each kernel into work items. They give the same signals to −100 dB.

use std::fmt;

use skel::Backend;

/// What one work item of Noisegen is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoiseItem {
    Channel,
    /// So many samples of a channel. It is twice the work, in enough items to fill a GPU.
    Run(usize),
}

/// What one work item of Edatacalc is. Those with a source are followed by a reduction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SignalItem {
    Sample,
    SampleSource,
    SampleSourceChannel,
    SampleChannel,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Decomposition {
    pub noisegen: NoiseItem,
    pub edatacalc: SignalItem,
}

impl NoiseItem {
    pub const USUAL_RUN: usize = 64;
}

impl SignalItem {
    pub const ALL: [Self; 4] = [
        Self::Sample,
        Self::SampleSource,
        Self::SampleSourceChannel,
        Self::SampleChannel,
    ];
}

impl Decomposition {
    pub fn suited_to(backend: &Backend) -> Self {
        let is_cpu = backend.device_memory().is_none();
        Self {
            noisegen: if is_cpu {
                NoiseItem::Channel
            } else {
                NoiseItem::Run(NoiseItem::USUAL_RUN)
            },
            // It needs no reduction, fills SIMD lanes, and its writes coalesce.
            edatacalc: SignalItem::SampleChannel,
        }
    }
}

/// The published name.
impl fmt::Display for NoiseItem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Channel => "NV1",
            Self::Run(_) => "NV4",
        })
    }
}

/// The published name, but for `SC`, which has none.
impl fmt::Display for SignalItem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Sample => "EV1",
            Self::SampleSource => "EV2a",
            Self::SampleSourceChannel => "EV2b",
            Self::SampleChannel => "SC",
        })
    }
}
