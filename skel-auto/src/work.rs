//! The features of a call, and the first guess at its time.

use skel_runtime::profile::Terms;

/// What all passes of a call do together, with loops multiplied out.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Work {
    pub(crate) passes: f64,
    /// How often the passes call their kernels.
    pub(crate) calls: f64,
    /// Arithmetic in functions that have no `f64`.
    pub(crate) single: f64,
    /// Arithmetic in functions that have `f64`.
    pub(crate) double: f64,
    pub(crate) branches: f64,
    pub(crate) reads: f64,
    pub(crate) writes: f64,
    /// The size of the items that are read, plus that of those that are written.
    pub(crate) bytes: f64,
    /// The operations that follow each other in one thread, however many threads there are.
    pub(crate) serial: f64,
}

impl Work {
    pub(crate) fn copy(bytes: f64) -> Self {
        Self {
            bytes,
            ..Self::default()
        }
    }

    pub(crate) fn operations(&self) -> f64 {
        self.single + self.double + self.branches + self.reads + self.writes
    }

    /// The log2 of the work. Calls of one kernel in the same octave count as equally large.
    pub(crate) fn octave(&self) -> u32 {
        (self.operations() + self.bytes).max(1.0).log2() as u32
    }

    /// Adds the counts of `other`, `times` times.
    pub(crate) fn add(&mut self, other: &Self, times: f64) {
        let mut sums = self.numbers();
        for (sum, number) in sums.iter_mut().zip(other.numbers()) {
            *sum += number * times;
        }
        *self = Self::from_numbers(sums);
    }

    /// In the order of the history file.
    pub(crate) fn numbers(&self) -> [f64; 9] {
        [
            self.passes,
            self.calls,
            self.single,
            self.double,
            self.branches,
            self.reads,
            self.writes,
            self.bytes,
            self.serial,
        ]
    }

    pub(crate) fn from_numbers(numbers: [f64; 9]) -> Self {
        let [
            passes,
            calls,
            single,
            double,
            branches,
            reads,
            writes,
            bytes,
            serial,
        ] = numbers;
        Self {
            passes,
            calls,
            single,
            double,
            branches,
            reads,
            writes,
            bytes,
            serial,
        }
    }
}

/// A backend's seconds for each unit of work.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Rates {
    pub(crate) launch: f64,
    /// For any operation but arithmetic in `f64`, when there are items enough for all threads.
    pub(crate) single: f64,
    pub(crate) double: f64,
    /// For an operation of a lone thread.
    pub(crate) serial: f64,
    pub(crate) byte: f64,
}

impl Rates {
    pub(crate) fn estimate(&self, work: &Work) -> Terms {
        let parallel = (work.operations() - work.double) * self.single + work.double * self.double;
        Terms {
            launch: work.passes * self.launch,
            arithmetic: parallel.max(work.serial * self.serial),
            memory: work.bytes * self.byte,
            ..Terms::default()
        }
    }

    /// In the order of the history file.
    pub(crate) fn numbers(&self) -> [f64; 5] {
        [
            self.launch,
            self.single,
            self.double,
            self.serial,
            self.byte,
        ]
    }

    pub(crate) fn from_numbers([launch, single, double, serial, byte]: [f64; 5]) -> Self {
        Self {
            launch,
            single,
            double,
            serial,
            byte,
        }
    }
}
