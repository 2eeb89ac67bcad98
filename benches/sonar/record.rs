//! A run's results, and `run.csv`, which holds them.

use std::fs;
use std::path::Path;

use clap::ValueEnum;
use skel::Backend;

use crate::Result;
use crate::cases::{Kernel, Sweep};
use crate::contenders::PLAIN;
use crate::timing::Timing;

const HEADER: &str = "sweep,value,kernel,backend,decomposition,kernel_ms,transfer_ms,spread";
/// Starts the lines before the header, which describe the backends.
const NOTE: &str = "# ";

pub struct Record {
    pub sweep: Sweep,
    /// Of what the sweep varies.
    pub value: usize,
    pub kernel: Kernel,
    pub timing: Timing,
}

pub struct Run {
    pub notes: Vec<String>,
    pub records: Vec<Record>,
}

/// One contender's records for one kernel along one sweep.
pub type Line<'a> = Vec<&'a Record>;

impl Run {
    pub fn new(backends: &[Backend]) -> Self {
        let notes =
            (backends.iter()).map(|backend| format!("{backend}: {}", backend.description()));
        Self {
            notes: notes.collect(),
            records: Vec::new(),
        }
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        let mut text: String = self
            .notes
            .iter()
            .map(|note| format!("{NOTE}{note}\n"))
            .collect();
        text += &format!("{HEADER}\n");
        for Record {
            sweep,
            value,
            kernel,
            timing: t,
        } in &self.records
        {
            text += &format!(
                "{sweep},{value},{kernel},{},{},{:.6},{:.6},{:.3}\n",
                t.backend, t.decomposition, t.kernel, t.transfer, t.spread
            );
        }
        Ok(fs::write(path, text)?)
    }

    pub fn load(path: &Path) -> Result<Self> {
        let text = fs::read_to_string(path)?;
        let notes: Vec<String> = text
            .lines()
            .map_while(|line| Some(line.strip_prefix(NOTE)?.to_owned()))
            .collect();
        let mut lines = text.lines().zip(1..).skip(notes.len());
        if lines.next().is_none_or(|(line, _)| line != HEADER) {
            return Err(format!("must have the header {HEADER}").into());
        }
        let records = lines
            .map(|(line, number)| parse(line).map_err(|e| format!("line {number}: {e}").into()));
        Ok(Self {
            notes,
            records: records.collect::<Result<_>>()?,
        })
    }

    /// In the order in which they ran.
    pub fn lines(&self, sweep: Sweep, kernel: Kernel) -> Vec<Line<'_>> {
        let mut lines: Vec<Line> = Vec::new();
        for record in self
            .records
            .iter()
            .filter(|r| (r.sweep, r.kernel) == (sweep, kernel))
        {
            match lines
                .iter_mut()
                .find(|line| line[0].name() == record.name())
            {
                Some(line) => line.push(record),
                None => lines.push(vec![record]),
            }
        }
        lines
    }

    /// How many times as fast as the plain loops called `baseline` a record is, without its
    /// transfer and with it.
    pub fn speed_ups(&self, record: &Record, baseline: &str) -> [f64; 2] {
        let case = |r: &Record| (r.sweep, r.value, r.kernel);
        let is_baseline = |t: &Timing| t.backend == PLAIN && t.decomposition == baseline;
        let plain =
            (self.records.iter()).find(|r| case(r) == case(record) && is_baseline(&r.timing));
        let (plain, own) = (plain.map_or(f64::NAN, |r| r.timing.kernel), &record.timing);
        [plain / own.kernel, plain / (own.kernel + own.transfer)]
    }
}

impl Record {
    pub fn name(&self) -> String {
        format!("{} {}", self.timing.backend, self.timing.decomposition)
    }
}

fn parse(line: &str) -> Result<Record> {
    let cells: Vec<&str> = line.split(',').collect();
    let [
        sweep,
        value,
        kernel,
        backend,
        decomposition,
        time,
        transfer,
        spread,
    ] = cells[..]
    else {
        return Err(format!("must have the columns {HEADER}").into());
    };
    Ok(Record {
        sweep: Sweep::from_str(sweep, true)?,
        value: value.parse()?,
        kernel: Kernel::from_str(kernel, true)?,
        timing: Timing {
            backend: backend.to_owned(),
            decomposition: decomposition.to_owned(),
            kernel: time.parse()?,
            transfer: transfer.parse()?,
            spread: spread.parse()?,
        },
    })
}
