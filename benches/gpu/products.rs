//! Matrix products.

use skel::Result;
use skel::prelude::*;

use crate::compare::{Bench, Peer, Times};
use crate::hand::{Launch, blocks};

const SOURCE: &str = include_str!("cuda/products.cu");

/// Its items are the steps of all chains.
pub fn matmul(bench: &Bench) -> Result<Times> {
    let side = bench.size(256, bench.side() / 2);
    let (len, shape) = (side * side, (side, side));
    let ((a, left), (b, right)) = (bench.numbers(len, shape)?, bench.numbers(len, shape)?);
    let to = bench.scratch(len)?;
    let launch = Launch::new(
        "matmul",
        blocks([side / 128; 2], 256),
        &[&left, &right, &to, &side],
    );
    bench.chain(
        a.matmul(&b),
        Peer(SOURCE, &[launch], &to),
        [len * side, 12 * len],
    )
}

pub fn matvec(bench: &Bench) -> Result<Times> {
    let (len, side) = (bench.len(), bench.side());
    let ((a, left), (x, right)) = (
        bench.numbers(len, (side, side))?,
        bench.numbers(side, side)?,
    );
    let to = bench.scratch(side)?;
    let launch = Launch::new(
        "matvec",
        blocks([side / 8, 1], 256),
        &[&left, &right, &to, &side],
    );
    bench.chain(a.matmul(&x), Peer(SOURCE, &[launch], &to), [len, 4 * len])
}
