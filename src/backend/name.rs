//! Reading a backend's name, and starting the backends that are made of others.

use skel_gpu::LEAST_BUDGET;
use skel_multi::Team;

use super::registry::{self, Family, Started};
use crate::{Error, ErrorKind, Result};

fn unknown(name: &str, why: &str) -> Error {
    Error::new(
        ErrorKind::UnknownBackend,
        format!("unknown backend `{name}`: {why}"),
    )
}

/// A backend on one kind of hardware.
struct Single {
    family: &'static Family,
    index: Option<usize>,
    budget: Option<usize>,
}

/// Bytes, with a unit such as `M` or `MiB`.
fn bytes(text: &str) -> Option<usize> {
    let text = text.to_ascii_uppercase();
    let unit = text.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
    let number: f64 = text[..text.len() - unit.len()].parse().ok()?;
    let unit = unit.trim().trim_end_matches("IB").trim_end_matches('B');
    let power = ["", "K", "M", "G", "T"]
        .iter()
        .position(|&known| known == unit)?;
    Some((number * 1024_f64.powi(power as i32)) as usize)
}

fn split(text: &str, at: char) -> (&str, Option<&str>) {
    (text.split_once(at)).map_or((text.trim(), None), |(a, b)| (a.trim(), Some(b.trim())))
}

impl Single {
    /// `text` is a part of `name`.
    fn parse(text: &str, name: &str) -> Result<Self> {
        let (device, budget) = split(text, '@');
        let (family, index) = split(device, ':');
        let is_plain = index.is_none() && budget.is_none();
        let family = Family::named(family).filter(|family| family.has_devices || is_plain);
        let (Some(family), Ok(index)) = (family, index.map(str::parse).transpose()) else {
            let names = "the names are sequential, rayon, opencl[:N], cuda[:N] and auto; \
                devices join as in cuda:0+cuda:1, take a budget as in cuda@2G, and follow mpi: on a cluster";
            return Err(unknown(name, names));
        };
        let budget = budget.map(|budget| {
            let enough = bytes(budget).filter(|&bytes| bytes >= LEAST_BUDGET);
            enough.ok_or_else(|| {
                unknown(
                    name,
                    "a budget is at least 1M, and has the unit K, M, G or T",
                )
            })
        });
        Ok(Self {
            family,
            index,
            budget: budget.transpose()?,
        })
    }

    fn start(&self) -> Result<&'static Started> {
        self.family.start(self.index.unwrap_or(0), self.budget)
    }
}

fn team(name: &str) -> Result<&'static Started> {
    let singles = name.split('+').map(|text| Single::parse(text, name));
    let singles = singles.collect::<Result<Vec<_>>>()?;
    let place = |it: &Single| {
        it.family
            .has_devices
            .then_some((it.family.name, it.index.unwrap_or(0)))
    };
    if (1..singles.len()).any(|i| {
        singles[..i]
            .iter()
            .any(|earlier| place(earlier) == place(&singles[i]))
    }) {
        return Err(unknown(
            name,
            "it may name each device once, and one CPU backend",
        ));
    }
    let members = singles
        .iter()
        .map(Single::start)
        .collect::<Result<Vec<_>>>()?;
    let name = Vec::from_iter(members.iter().map(|member| member.name)).join("+");
    let (members, host) = (
        members.iter().map(|member| &*member.executor),
        registry::host(),
    );
    registry::start_once(name, None, |_| {
        Ok(Box::new(Team::new(members.collect(), host)?))
    })
}

#[cfg(feature = "mpi")]
fn cluster(local: Single) -> Result<&'static Started> {
    let Single {
        family,
        index,
        budget,
    } = local;
    let (world, on_machine) = skel_multi::start_mpi()?;
    let (name, host) = (
        format!("mpi:{}", family.backend_name(index, budget)),
        registry::host(),
    );
    if let Some(known) = registry::started(&name) {
        return Ok(known);
    }
    let index = index.map_or_else(|| family.in_turn(on_machine), Ok);
    let local = index.and_then(|index| family.start(index, budget));
    let local = &*world.all(local)?.executor;
    registry::start_once(name, Some(world), |_| {
        Ok(Box::new(skel_multi::Cluster::new(world, local, host)))
    })
}

#[cfg(not(feature = "mpi"))]
fn cluster(_: Single) -> Result<&'static Started> {
    Err(registry::not_compiled_in("mpi"))
}

pub(super) fn start(name: &str) -> Result<&'static Started> {
    match split(name, ':') {
        (first, local) if first.eq_ignore_ascii_case("mpi") => {
            let example = || {
                unknown(
                    name,
                    "mpi: is followed by one backend, as in mpi:rayon or mpi:cuda",
                )
            };
            let local =
                local.filter(|local| !local.contains('+') && !local.eq_ignore_ascii_case("auto"));
            cluster(Single::parse(local.ok_or_else(example)?, name)?)
        }
        _ if name.contains('+') => team(name),
        _ => Single::parse(name, name)?.start(),
    }
}
