//! The sizes that are timed.

use std::fmt;
use std::num::NonZeroUsize;

use clap::ValueEnum;
use skel_sonar::decomposition::NoiseItem;
use skel_sonar::scenario::Scenario;

#[derive(Clone, Copy, PartialEq)]
pub enum Effort {
    /// Enough to show that the harness works.
    Smoke,
    Quick,
    Full,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, ValueEnum)]
pub enum Kernel {
    Noisegen,
    Edatacalc,
}

/// What varies, while all else is as in the base case.
#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Sweep {
    Base,
    Samples,
    Channels,
    Sources,
    Threads,
    RunLength,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Case {
    pub samples: usize,
    pub channels: usize,
    pub sources: usize,
    pub run_length: usize,
    /// The most threads in a device's block.
    pub threads: NonZeroUsize,
}

impl Sweep {
    pub fn kernels(self) -> &'static [Kernel] {
        match self {
            Self::Sources => &[Kernel::Edatacalc],
            Self::RunLength => &[Kernel::Noisegen],
            _ => &[Kernel::Noisegen, Kernel::Edatacalc],
        }
    }

    /// Each with the value of what varies.
    pub fn cases(self, base: Case, effort: Effort) -> Vec<(usize, Case)> {
        let case = |value| {
            let mut case = base;
            match self {
                Self::Base | Self::Samples => case.samples = value,
                Self::Channels => case.channels = value,
                Self::Sources => case.sources = value,
                Self::Threads => case.threads = value.try_into().expect("it is not zero"),
                Self::RunLength => case.run_length = value,
            }
            (value, case)
        };
        self.values(effort).iter().copied().map(case).collect()
    }

    fn values(self, effort: Effort) -> &'static [usize] {
        match (self, effort) {
            (Self::Base, Effort::Smoke) => &[70],
            (_, Effort::Smoke) => &[2, 3],
            (Self::Base, _) => &[2205],
            (Self::Samples, Effort::Quick) => &[700, 2205, 6400],
            (Self::Samples, Effort::Full) => &[700, 1400, 2205, 4400, 6400, 64_000],
            (Self::Channels, Effort::Quick) => &[8, 32, 96],
            (Self::Channels, Effort::Full) => &[8, 16, 32, 48, 64, 96, 960],
            (Self::Sources, Effort::Quick) => &[1, 10, 30],
            (Self::Sources, Effort::Full) => &[1, 3, 10, 30, 100, 1000],
            (Self::Threads, Effort::Quick) => &[32, 256],
            (Self::Threads, Effort::Full) => &[8, 16, 32, 64, 128, 256],
            (Self::RunLength, Effort::Quick) => &[16, 64, 256],
            (Self::RunLength, Effort::Full) => &[8, 16, 32, 64, 128, 256, 512, 1024],
        }
    }
}

impl Case {
    pub fn base(effort: Effort) -> Self {
        let (samples, channels, sources) = match effort {
            Effort::Smoke => (70, 3, 2),
            _ => (2205, 96, 10),
        };
        Self {
            samples,
            channels,
            sources,
            run_length: NoiseItem::USUAL_RUN,
            threads: NonZeroUsize::new(256).expect("it is not zero"),
        }
    }

    /// A moving circle of hydrophones, with moving bands all around it.
    pub fn scenario(self) -> skel_sonar::error::Result<Scenario> {
        let mut text = format!(
            "sample_rate = 44100\nduration = 2\nseed = 1
            array.circle = {{ count = {}, radius = 1.5 }}
            platform = {{ position = [0, 0, 50], velocity = [2, 0, 0] }}
            noise = {{ wind_speed = 5, shipping = 0.5 }}\n",
            self.channels
        );
        for source in 0..self.sources {
            let (east, north) = (source as f64).sin_cos();
            let range = 500.0 + 100.0 * source as f64;
            let (position, velocity) = ([range * north, range * east, 20.0], [east, -5.0, 0.0]);
            text += &format!(
                "[[source]]\nposition = {position:?}\nvelocity = {velocity:?}
                band = {{ low = 500, high = 4000, level = 150 }}\n"
            );
        }
        Scenario::parse("the benchmark's scenario", &text)
    }
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            samples,
            channels,
            sources,
            run_length,
            threads,
        } = self;
        write!(
            f,
            "{samples} samples, {channels} channels, {sources} sources, runs of {run_length}, \
            up to {threads} threads a block"
        )
    }
}

impl fmt::Display for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Noisegen => "Noisegen",
            Self::Edatacalc => "Edatacalc",
        })
    }
}

impl fmt::Display for Sweep {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.to_possible_value().ok_or(fmt::Error)?.get_name())
    }
}
