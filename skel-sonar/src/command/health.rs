//! The channels' faults over a whole run.

use std::collections::BTreeMap;

use crate::beamformer::{Fault, Finding, Plan};

#[derive(Default)]
pub struct Health {
    faults: BTreeMap<(usize, Fault), Tally>,
    looks: usize,
}

struct Tally {
    /// All the bins in which it was found, and the most excess.
    worst: Finding,
    looks: usize,
    last_look: usize,
}

impl Health {
    /// Takes what was found in the next look.
    pub fn add(&mut self, findings: &[Finding]) {
        self.looks += 1;
        for finding in findings {
            let tally = self
                .faults
                .entry((finding.channel, finding.fault))
                .or_insert_with(|| Tally {
                    worst: finding.clone(),
                    looks: 0,
                    last_look: 0,
                });
            let Finding { bins, excess, .. } = &mut tally.worst;
            *bins = bins.start.min(finding.bins.start)..bins.end.max(finding.bins.end);
            *excess = excess.max(finding.excess);
            tally.looks += usize::from(tally.last_look < self.looks);
            tally.last_look = self.looks;
        }
    }

    /// `channels` says which of the recording's channels each hydrophone is.
    pub fn describe(&self, plan: &Plan, channels: &[usize]) -> impl Iterator<Item = String> {
        self.faults.values().map(move |Tally { worst, looks, .. }| {
            let (low, high) = plan.hertz(&worst.bins);
            let what = match worst.fault {
                Fault::Dead => "is dead or far quieter than the others, and is left out".to_owned(),
                Fault::Clipped => "is clipped, and is left out".to_owned(),
                Fault::ClippedButUsed => "is clipped, but too few others are whole, so it is used".to_owned(),
                Fault::Noisy => format!(
                    "is noisy, up to {:.0} dB above the others from {low:.0} to {high:.0} Hz, and is left out there",
                    worst.excess
                ),
            };
            format!("{} {what}: in {looks} of {} looks", channels[worst.channel] + 1, self.looks)
        })
    }
}
