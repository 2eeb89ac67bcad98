//! Methods and functions for which rustc picks another than the built-in or the marked one.

use skel::prelude::*;

#[derive(Clone, Copy, Element)]
struct Plot(f32);

trait Survey {
    fn area(self) -> f32;
    fn look(self, table: &[u64]) -> u64;
}

#[kernel_fn]
impl Survey for Plot {
    fn area(self) -> f32 {
        1.0
    }

    fn look(self, table: &[u64]) -> u64 {
        table[0]
    }
}

impl Plot {
    fn area(self) -> f32 {
        2.0
    }

    fn look(self, table: &'static [u64]) -> u64 {
        table[1]
    }
}

#[kernel_fn]
impl Plot {
    fn side(&self) -> f32 {
        self.0
    }
}

fn own_method_hides_that_of_a_trait(table: Vec<u64>) {
    let _ = kernel!(|plot: Plot| plot.area());
    let _ = kernel!(|plot: Plot| Plot::area(plot));
    let _ = kernel!(|plot: Plot| plot.look(table));
}

mod earlier_in_the_lookup {
    use super::Plot;
    use skel::prelude::*;

    trait Early: Sized {
        fn side(self) -> f32 {
            0.0
        }
    }
    impl Early for Plot {}

    trait Magnitude: Sized {
        fn abs(self) -> f32 {
            0.0
        }
    }
    impl Magnitude for &f32 {}

    trait Padded {
        fn len(&self) -> usize {
            1
        }

        fn iter(&self) -> [&u8; 1] {
            [&0]
        }
    }
    impl Padded for [u8; 3] {}

    fn kernels() {
        let _ = kernel!(|plot: Plot| plot.side());
        let _ = kernel!(|x: f32| (&x).abs());
        let _ = kernel!(|items: [u8; 3]| items.len());
        let _ = kernel!(|items: [u8; 3]| for _ in items.iter() {});
    }
}

mod other_trait_in_scope {
    use skel::prelude::*;

    #[derive(Clone, Copy, Element)]
    struct Disc(f32);

    mod exact {
        pub trait Round {
            fn girth(self) -> f32;
        }
    }

    #[kernel_fn]
    impl exact::Round for Disc {
        fn girth(self) -> f32 {
            6.28 * self.0
        }
    }

    mod rough {
        use super::Disc;

        trait Rough: Sized {
            fn girth(self) -> f32 {
                6.0
            }
        }
        impl Rough for Disc {}

        fn kernel() {
            let _ = skel::kernel!(|disc: Disc| disc.girth());
        }
    }
}

mod private_method_elsewhere {
    use skel::prelude::*;

    #[derive(Clone, Copy, Element)]
    struct Tile(f32);

    #[kernel_fn]
    impl Default for Tile {
        fn default() -> Self {
            Self(1.0)
        }
    }

    mod inner {
        impl super::Tile {
            fn default() -> Self {
                Self(2.0)
            }
        }
    }
}

mod literal_prefers_another_impl {
    use skel::prelude::*;

    #[derive(Clone, Copy, Element)]
    struct Grey(f32);

    #[kernel_fn]
    impl From<u8> for Grey {
        fn from(byte: u8) -> Self {
            Self(byte as f32 / 255.0)
        }
    }

    impl From<i32> for Grey {
        fn from(percent: i32) -> Self {
            Self(percent as f32 / 100.0)
        }
    }

    fn kernel() {
        let _ = kernel!(|_: usize| Grey::from(50));
    }
}

mod method_that_the_number_lacks {
    use skel::prelude::*;

    trait Magnitude: Sized {
        fn abs(self) -> u32 {
            0
        }
    }
    impl Magnitude for u32 {}

    fn kernel() {
        let _ = kernel!(|n: u32| n.abs());
    }
}

fn main() {}
