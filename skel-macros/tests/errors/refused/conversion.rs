//! A conversion that lane code could only fake.

use skel::prelude::*;

#[derive(Clone, Copy, Element)]
#[repr(u8)]
enum Mode {
    Fast,
}

impl Mode {
    fn from(_: u8) -> Option<Self> {
        Some(Self::Fast)
    }
}

fn main() {
    let _ = generate(4, kernel!(|i: usize| Mode::from(i as u8).unwrap())).collect();
}
