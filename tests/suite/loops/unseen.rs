//! What only rustc sees in the loop as written: the types of literals and of calls, and the lives of
//! temporaries.

use std::cell::RefCell;

use super::{floats, twice};

struct Settings {
    _name: String,
    weights: [f32; 3],
}

const SETTINGS: Settings = Settings {
    _name: String::new(),
    weights: [1.0, 2.0, 3.0],
};

fn complain(row: usize) {
    assert!(row > 1000, "row {row}");
}

twice! {
    fn from_a_constant(y: &mut [f32]) {
        for i in 0..y.len() {
            y[i] = SETTINGS.weights[i % 3];
        }
    }

    fn split_literal(cols: usize, a: &mut [f32], z: &mut [f64]) {
        for i in 0..z.len() {
            let step = 0.1;
            for j in 0..cols {
                a[i * cols + j] *= step;
            }
            z[i] = step as f64;
        }
    }

    fn calls_with_no_value(x: &[f32], y: &mut [f32]) {
        for i in 0..x.len() {
            if x[i] > 1e9 {
                complain(i)
            }
            if x[i] > -1e9 { y[i] = x[i] } else { std::process::exit(1) }
        }
    }
}

#[test]
fn a_constant_that_owns_an_array_outlives_the_launch() {
    let (mut y, mut expected) = ([0.0; 50], [0.0; 50]);
    let ((), report) = skel::profile(|| from_a_constant(&mut y));
    from_a_constant::plain(&mut expected);
    assert_eq!((y, report.launches()), (expected, 1));
}

#[test]
fn a_literal_keeps_its_type_in_each_launch() {
    let (mut ours, mut plain) = ((floats(200), [0.0; 5]), (floats(200), [0.0; 5]));
    let ((), report) = skel::profile(|| split_literal(40, &mut ours.0, &mut ours.1));
    split_literal::plain(40, &mut plain.0, &mut plain.1);
    assert_eq!(ours, plain);
    assert!(report.launches() > 0, "{report}");
}

#[test]
fn a_branch_may_end_in_a_call_that_gives_nothing() {
    let (x, mut y, mut expected) = (floats(50), [0.0; 50], [0.0; 50]);
    calls_with_no_value(&x, &mut y);
    calls_with_no_value::plain(&x, &mut expected);
    assert_eq!(y, expected);
}

#[test]
#[should_panic = "borrowed"]
fn the_temporaries_of_a_bound_live_through_the_loop() {
    thread_local!(static LEN: RefCell<usize> = const { RefCell::new(3) });

    fn shrink(i: usize) -> usize {
        LEN.replace(i)
    }

    #[skel::parallel]
    fn fill(len: &RefCell<usize>, y: &mut [usize]) {
        for i in 0..*len.borrow() {
            y[i] = shrink(i);
        }
    }

    LEN.with(|len| fill(len, &mut [0; 3]));
}
