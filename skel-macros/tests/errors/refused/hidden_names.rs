//! Names that look like something else than they are.

#![allow(non_upper_case_globals, non_snake_case)]

use skel::prelude::*;

const cell_wall: i32 = 7;

fn constant_in_a_pattern() {
    let _ = kernel!(|x: i32| match x {
        cell_wall => 1,
        _ => 0,
    });
}

mod limits {
    pub const gain: f32 = 2.0;
}

fn item_hides_a_capture(gain: f32) {
    let _ = kernel!(|x: f32| {
        use limits::*;
        x * gain
    });
}

mod module_named_as_a_number {
    use skel::prelude::*;

    mod f32 {
        pub fn max(a: f32, _: f32) -> f32 {
            a
        }

        pub fn from(_: u8) -> f32 {
            0.0
        }
    }

    fn kernels() {
        let _ = kernel!(|x: f32| f32::max(x, 1.0));
        let _ = kernel!(|x: u8| f32::from(x));
    }
}

mod shapes {
    #[derive(Clone, Copy, skel::Element)]
    pub struct Side(pub f32);
}

mod function_named_as_a_struct {
    use super::shapes::*;
    use skel::prelude::*;

    fn Side(x: f32) -> Side {
        Side { 0: x.abs() }
    }

    fn kernel() {
        let _ = kernel!(|x: f32| Side(x));
    }
}

mod trait_named_as_an_operator {
    use skel::prelude::*;

    #[derive(Clone, Copy, Element)]
    struct Level(f32);

    impl std::ops::Neg for Level {
        type Output = Self;

        fn neg(self) -> Self {
            Self(-self.0)
        }
    }

    trait Neg {
        fn neg(self) -> Self;
    }

    #[kernel_fn]
    impl Neg for Level {
        fn neg(self) -> Self {
            self
        }
    }
}

mod own_macro {
    use skel::prelude::*;

    macro_rules! assert {
        ($condition:expr) => {};
    }

    fn kernel() {
        let _ = kernel!(|x: f32| assert!(x > 0.0));
    }
}

#[kernel_fn]
fn keeps(table: &'static [f32]) -> f32 {
    table[0]
}

#[kernel_fn]
#[target_feature(enable = "sse2")]
fn rewritten(x: f32) -> f32 {
    x
}

fn main() {}
