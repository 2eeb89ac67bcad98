//! `beams.csv`: a row for each beam of each look.

use std::fs::File;
use std::io::{BufWriter, Write};

use crate::beamformer::{Look, level};
use crate::error::Result;
use crate::part::Part;

pub struct BeamsCsv {
    writer: BufWriter<File>,
    part: Part,
}

impl BeamsCsv {
    pub fn new(part: Part) -> Result<Self> {
        let mut writer = part.writer()?;
        writeln!(writer, "time_s,bearing_deg,level_db").map_err(|e| part.error(e))?;
        Ok(Self { writer, part })
    }

    pub fn add(&mut self, look: &Look) -> Result<()> {
        let time = format!("{:.4}", look.time);
        for (beam, &power) in look.powers.iter().enumerate() {
            let bearing = (360 * beam) as f64 / look.powers.len() as f64;
            writeln!(self.writer, "{time},{bearing},{:.2}", level(power.into()))
                .map_err(|e| self.part.error(e))?;
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<Part> {
        self.writer.flush().map_err(|e| self.part.error(e))?;
        Ok(self.part)
    }
}
