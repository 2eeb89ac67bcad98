//! What resembles a refused construct, but is none.

use skel::prelude::*;

#[derive(Clone, Copy, Element)]
struct Counter(u32);

#[kernel_fn]
impl Counter {
    fn bump(&mut self) -> u32 {
        self.0 += 1;
        self.0
    }

    // The field's method has this one's name, but this is no recursion.
    fn pow(self, n: u32) -> u32 {
        self.0.pow(n)
    }
}

struct Options {
    name: String,
    counter: Counter,
    table: Box<Vec<u32>>,
}

fn main() {
    let options = Options {
        name: "no element".into(),
        counter: Counter(2),
        table: Box::new(vec![100]),
    };
    let kernel = kernel!(|i: usize| {
        let mut copy = options.counter;
        copy.bump() + Counter::pow(options.counter, 3) + options.table[i]
    });
    assert_eq!(generate(1, kernel).sum().unwrap(), 111, "{}", options.name);
}
