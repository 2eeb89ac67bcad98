//! What compiles without the attribute compiles with it, whatever the types turn out to be.

use std::cell::RefCell;
use std::collections::{HashMap, VecDeque};
use std::num::Wrapping;
use std::ops::AddAssign;

use skel::prelude::*;

use super::{compare, floats, has_reason, integers, outcomes, twice};

type Real = f32;
const GAIN: Real = 1.5;

#[kernel_fn]
fn blend<T: num_traits::Float + Element>(a: T, b: T) -> T {
    a * a - b
}

#[kernel_fn]
fn halve(x: i32) -> i32 {
    x / 2
}

fn unmarked<T: Into<i32>>(x: T) -> i32 {
    x.into() + 1
}

fn name(x: i32) -> String {
    x.to_string()
}

twice! {
    fn aliases(scale: &Real, x: &[Real], y: &mut Box<[Real]>) {
        for i in 0..x.len() {
            let half: Real = 0.5;
            y[i] = blend(x[i], half.sqrt()) * GAIN * scale + i as Real;
        }
    }

    fn calls(x: &mut [i32], names: &mut [String]) {
        for x in x.iter_mut() {
            *x = halve(*x);
        }
        for x in x.iter_mut() {
            *x = unmarked(*x) + unmarked(3_u8);
        }
        for i in 0..names.len() {
            names[i] = name(x[i]);
        }
    }

    fn others(w: &mut [Wrapping<u8>], rows: &mut [Vec<i32>], queue: &mut VecDeque<i32>) -> u128 {
        let (step, map, mut wide) = (Wrapping(200), HashMap::from([(1, 2_u128), (3, 4)]), 0);
        for w in w.iter_mut() {
            *w += step;
        }
        for i in 0..rows.len() {
            for j in 0..rows.len() {
                rows[i][j] += 1;
            }
        }
        for i in 0..queue.len() {
            queue[i] = -queue[i].abs();
        }
        for i in 0..2 {
            wide += map[&(2 * i + 1)];
        }
        wide
    }

    fn untyped(n: usize) -> (f64, f64, i32) {
        let (x, mut y, mut bins) = (vec![1.5; n * n], vec![0.25; n], [0; 3]);
        let (step, width, mut top, mut odd) = (0.5, 4.0, 0.0, 0);
        for i in 0..n {
            let ratio = step / width;
            for j in 0..n {
                y[i] += ratio * x[i * n + j] - 1.0;
            }
        }
        for i in 0..n {
            y[i] = if y[i] < 0.0 { -y[i] } else { 2.0 };
            bins[i % 3] += 1;
            odd += if i % 2 == 1 { 1 } else { 0 };
        }
        for y in &y {
            top -= y;
        }
        (y[n - 1], top, odd + bins[1])
    }

    fn ratio(step: f32, width: f32, y: &mut [f32]) {
        for y in y.iter_mut() {
            let ratio = step / width;
            *y *= ratio;
        }
    }

    fn inferred(y: &mut [f64]) -> (u8, usize) {
        let (n, mut count, scale, mut small) = (20, 0, 0.1, 0);
        for i in 0..n {
            count += i * i;
            small ^= 129;
        }
        for y in y.iter_mut() {
            *y = *y * scale + 3_000_000_000_u64 as f64 + (0.1 as f32) as f64 + (-7 / 2) as f64;
        }
        (small, size_of_val(&count) + count as usize)
    }
}

#[test]
fn aliases_constants_and_references_launch() {
    let (x, y) = (floats(50), Box::<[Real]>::from(floats(50)));
    compare!(aliases(&0.3, &x, &mut y), [y], "P");
}

#[test]
fn only_marked_functions_launch() {
    let (x, names) = (integers(50), vec![String::new(); 50]);
    let report = compare!(calls(&mut x, &mut names), [x, names], "PWW");
    assert!(has_reason(&report, "no `#[kernel_fn]`"));
}

#[test]
fn other_types_run_as_written() {
    let (w, rows, queue) = (
        vec![Wrapping(100); 9],
        vec![vec![1; 3]; 3],
        VecDeque::from(integers(9)),
    );
    compare!(
        others(&mut w, &mut rows, &mut queue),
        [w, rows, queue],
        "WWWWW"
    );
}

#[test]
fn literals_keep_their_types() {
    let y = vec![1.0; 20];
    compare!(inferred(&mut y), [y], "PP");
    compare!(untyped(20), [], "PKPW");
    let y = floats(20);
    compare!(ratio(1.0, 3.0, &mut y), [y], "P");
}

#[skel::parallel]
fn add_all<T: AddAssign + Copy>(x: &[T], mut total: T) -> T {
    for i in 0..x.len() {
        total += x[i];
    }
    total
}

#[test]
fn generic_code_runs_as_written() {
    let (total, report) = skel::profile(|| add_all(&[1, 2, 3], 4));
    assert_eq!((total, outcomes(&report)), (10, "W".into()));
}

struct Grid {
    now: Vec<i32>,
    next: Vec<i32>,
    change: i32,
}

impl Grid {
    fn inner(&self) -> usize {
        self.now.len() - 1
    }

    #[skel::parallel(strict)]
    fn step(&mut self) {
        for i in 1..self.inner() {
            self.next[i] = self.now[i - 1] + self.now[i + 1];
            self.change += (self.next[i] - self.now[i]).abs();
        }
    }
}

#[skel::parallel(strict)]
fn copy_back(grid: &RefCell<Grid>) {
    let mut grid = grid.borrow_mut();
    for i in 0..grid.now.len() {
        grid.now[i] = grid.next[i] + grid.change;
    }
}

#[test]
fn methods_and_guards_launch() {
    let grid = RefCell::new(Grid {
        now: vec![1, 2, 4, 8],
        next: vec![0; 4],
        change: 1,
    });
    let ((), report) = skel::profile(|| {
        grid.borrow_mut().step();
        copy_back(&grid);
    });
    assert_eq!(
        (grid.into_inner().now, outcomes(&report)),
        (vec![10, 15, 20, 10], "PP".into())
    );
}
