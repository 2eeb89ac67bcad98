//! Shared references that are stored, assigned or chosen by a branch. Lanes and devices keep copies.

use skel::prelude::*;

use super::{agree, numbers};

#[derive(Clone, Copy, Debug, Element)]
struct Station {
    place: i32,
    loads: [u8; 3],
}

fn stations() -> Vec<Station> {
    let station = |k: i32| Station {
        place: k * k - 6,
        loads: [k as u8, 7, 9 - k as u8],
    };
    (0..5).map(station).collect()
}

#[kernel_fn]
fn total(loads: &[u8]) -> u8 {
    loads.iter().sum()
}

#[test]
fn a_reference_is_chosen_and_assigned() {
    let stations = stations();
    agree!(
        numbers(),
        |x: i32| {
            let mut nearest = &stations[0];
            for station in &stations {
                if (station.place - x).abs() < (nearest.place - x).abs() {
                    nearest = station;
                }
            }
            (*nearest, stations[0])
        },
        |x: i32| {
            let own = [x as u8 & 7, 1, 2];
            let loads = if x > 3 { &own } else { &stations[2].loads };
            (total(loads), loads[1..].len(), loads[x as usize % 3])
        },
        |x: i32| {
            let mut best = None;
            for (number, station) in stations.iter().enumerate() {
                if station.place < x {
                    best = Some((number, station));
                }
            }
            match best {
                Some((number, Station { place, .. })) => *place + number as i32,
                None => 0,
            }
        },
        |x: i32| {
            let y = x * 2;
            let mut sum = 0;
            for (part, weight) in [(&x, 1), (&y, 10), (&stations[1].place, 100)] {
                sum += *part * weight;
            }
            sum
        },
    );
}

#[test]
fn a_reference_outlasts_the_variable_that_it_came_through() {
    let stations = stations();
    agree!(
        numbers(),
        |x: i32| {
            let mut current = &stations[x.rem_euclid(5) as usize];
            let (place, loads) = (&current.place, &current.loads[1..]);
            current = &stations[4];
            (*place, loads[1], current.place)
        },
        |x: i32| {
            let mut pair = (&stations[x.rem_euclid(5) as usize], x);
            let place = &pair.0.place;
            pair.0 = &stations[1];
            (*place, pair.0.place, pair.1)
        },
    );
}

#[test]
fn references_that_all_lanes_share() {
    let (stations, at) = (stations(), 2_usize);
    agree!(numbers(), |x: i32| {
        let (first, missing) = (stations.first(), stations.get(at + 9));
        let chosen = if at > 1 { &stations[at] } else { &stations[0] };
        let pair = (chosen, missing.or(first));
        x + pair.0.loads[x as usize % 3] as i32 + pair.1.map_or(0, |station| station.place)
    });
}

#[derive(Capture)]
struct Graph {
    offsets: Vec<usize>,
    targets: Vector<u32>,
    stations: Vec<Station>,
}

#[kernel_fn]
impl Graph {
    fn neighbours(&self, node: usize) -> &[u32] {
        &self.targets[self.offsets[node]..self.offsets[node + 1]]
    }

    fn station(&self, node: u32) -> &Station {
        &self.stations[node as usize]
    }
}

#[kernel_fn]
impl Station {
    const fn at(place: i32) -> Self {
        Self {
            place,
            loads: [1, 2, 3],
        }
    }

    fn loads(&self) -> &[u8] {
        &self.loads
    }
}

#[kernel_fn]
fn inner<T>(items: &[T]) -> &[T] {
    &items[1..items.len() - 1]
}

#[test]
fn a_function_returns_a_reference_or_a_slice() {
    const HOME: Station = Station::at(4);
    const ROWS: [&[u8; 3]; 2] = [b"abc", b"xyz"];
    let graph = Graph {
        offsets: vec![0, 2, 2, 5],
        targets: Vector::from([1, 4, 0, 3, 2]),
        stations: stations(),
    };
    agree!(
        numbers(),
        |x: i32| graph
            .neighbours(x.rem_euclid(3) as usize)
            .iter()
            .map(|&node| graph.station(node).place)
            .max(),
        |x: i32| {
            let own = [x, 2 * x, 3, 4 * x];
            let loads = (
                Station::at(x).loads()[x as usize % 3],
                total(graph.station(x as u32 % 5).loads()),
                inner(HOME.loads())[0],
            );
            (
                inner(&own)[x as usize & 1],
                inner(graph.neighbours(2)).len(),
                loads,
                ROWS[x as usize & 1][x as usize % 3],
            )
        },
    );
}
