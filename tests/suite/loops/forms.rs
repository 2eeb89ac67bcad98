//! Each form of loop that launches.

use skel::prelude::*;

use super::{compare, floats, has_reason, integers, twice};

twice! {
    fn iterators(x: &[i32], y: &mut [i32], z: &mut Vec<i32>) {
        for (i, (y, &x)) in y.iter_mut().zip(x).enumerate() {
            *y += x * i as i32;
        }
        for (z, x) in z.iter_mut().rev().skip(2).zip(x.iter().step_by(3)).take(20) {
            *z = x - *z;
        }
        for (z, w) in z[1..].iter_mut().zip(x.windows(3)) {
            *z ^= w[0] - 2 * w[1] + w[2];
        }
        for y in y {
            *y = -*y;
        }
    }

    fn ranges(n: i32, x: &[i32], y: &mut [i32]) {
        for i in -n..=n {
            y[(i + n) as usize] = i * x[(n - i) as usize];
        }
        for i in (3..y.len()).step_by(4).rev() {
            y[i] += i as i32;
        }
        for i in 0..y.len() / 2 {
            y[2 * i + 1] -= y[2 * i];
        }
    }

    fn chunks(width: usize, x: &[i32], y: &mut [i32]) {
        for (r, (row, from)) in y.chunks_mut(width).zip(x.chunks(width)).enumerate() {
            for (c, item) in row.iter_mut().enumerate() {
                *item = from[width - 1 - c] + (r * c) as i32;
            }
        }
    }

    fn pixels(y: &mut [i32]) {
        for pixel in y.chunks_exact_mut(3) {
            let sum = pixel[0] + pixel[1] + pixel[2];
            for c in 0..3 {
                pixel[c] -= sum / 3;
            }
        }
    }

    fn rows(width: usize, y: &mut [f32]) {
        for row in y.chunks_mut(width) {
            let mut top = 0.0_f32;
            for x in row.iter() {
                top = top.max(x.abs());
            }
            for x in row.iter_mut() {
                *x /= top;
            }
        }
    }

    fn prefixes(rows: usize, cols: usize, y: &mut [i32]) {
        for i in 0..rows {
            for j in 1..cols {
                y[i * cols + j] += y[i * cols + j - 1];
            }
        }
    }

    fn boxes(n: usize, x: &[i32], y: &mut [i32]) {
        for k in 1..n - 1 {
            for j in 1..n - 1 {
                for i in 1..n - 1 {
                    let at = (i * n + j) * n + k;
                    y[at] = x[at - 1] + x[at + n] - x[at - n * n] + (i + 2 * j + 3 * k) as i32;
                }
            }
        }
    }

    fn triangle(n: usize, x: &[i32], y: &mut [i32]) {
        for i in 0..n {
            for j in i + 1..n {
                y[i * n + j] += x[j * n + i];
            }
        }
    }

    fn branches(x: &[i32], y: &mut [i32]) {
        let mut left;
        for i in 0..x.len() {
            left = if i > 0 { x[i - 1] } else { 0 };
            if left < -50 {
                continue;
            }
            let (mut value, mut steps) = (left.abs() + 1, 0);
            while value != 1 {
                value = if value % 2 == 0 { value / 2 } else { 3 * value + 1 };
                steps += 1;
                if steps > 40 {
                    break;
                }
            }
            y[i] = steps + x[x[i].rem_euclid(9) as usize];
        }
    }

    fn containers(a: &Matrix<i32>, v: &Vector<i32>, b: &mut Matrix<i32>) {
        for i in 0..a.rows() {
            for j in 0..a.cols() {
                b[(j, i)] += a[(i, j)] * v[j] + a[(i * j % 5, j)];
            }
        }
    }

    fn nested_arrays(a: &[[i32; 37]; 5], b: &mut [[i32; 37]; 5]) {
        for i in 1..a.len() {
            for j in 0..37 {
                b[i][j] = a[i][j] - a[i - 1][j];
            }
        }
    }

    fn eliminate(n: usize, a: &mut [f32]) {
        for k in 0..n - 1 {
            for i in k + 1..n {
                let factor = a[i * n + k] / a[k * n + k];
                for j in k + 1..n {
                    a[i * n + j] -= factor * a[k * n + j];
                }
            }
        }
    }

    fn shift(from: usize, x: &mut [i32]) {
        for i in 0..40 {
            x[i] = x[i + from] + 1;
        }
    }
}

#[test]
fn iterators_and_ranges_launch() {
    for len in [17, 100, 1000] {
        let (x, y, z) = (integers(len), integers(len + 5), integers(len - 3));
        compare!(iterators(&x, &mut y, &mut z), [y, z], "PPPP");
        compare!(ranges(len as i32 / 2 - 1, &x, &mut y), [y], "PPP");
        compare!(branches(&x, &mut y), [y], "P");
        compare!(pixels(&mut y), [y], "PK");
    }
}

#[test]
fn chunks_and_rows_launch() {
    for (height, width) in [(1, 2), (9, 5), (7, 16), (5, 37), (3, 301)] {
        let (x, y) = (integers(height * width), integers(height * width));
        compare!(chunks(width, &x, &mut y), [y], "PP");
        compare!(prefixes(height, width, &mut y), [y], "PK");
        let y = floats(height * width);
        compare!(rows(width, &mut y), [y], "PKK");
    }
}

#[test]
fn a_short_last_chunk_runs_as_written() {
    let y = floats(50);
    let report = compare!(rows(16, &mut y), [y], "WWW");
    assert!(has_reason(&report, "last chunk"));
}

#[test]
fn nests_launch_once() {
    for n in [3, 7, 19] {
        let (x, y) = (integers(n * n * n), vec![5; n * n * n]);
        assert_eq!(compare!(boxes(n, &x, &mut y), [y], "PPP").launches(), 1);
        assert_eq!(compare!(triangle(n, &x, &mut y), [y], "PP").launches(), 1);
    }
}

#[test]
fn matrices_and_arrays_of_arrays_launch() -> skel::Result<()> {
    let (a, v) = (
        Matrix::from_vec((6, 21), integers(126))?,
        Vector::from(integers(21)),
    );
    let b = Matrix::filled((23, 6), 3);
    compare!(containers(&a, &v, &mut b), [b], "PP");

    let a = std::array::from_fn(|i| std::array::from_fn(|j| (i * i * j) as i32));
    let b = [[1; 37]; 5];
    compare!(nested_arrays(&a, &mut b), [b], "PP");
    Ok(())
}

#[test]
fn inner_loops_launch_on_disjoint_parts_of_one_array() {
    let (n, mut a) = (20, floats(400));
    (0..n).for_each(|i| a[i * n + i] += 500.0);
    compare!(eliminate(n, &mut a), [a], "WPP");
}

#[test]
fn values_at_run_time_decide() {
    let x = integers(100);
    compare!(shift(40, &mut x), [x], "P");
    for from in [0, 1, 39] {
        let report = compare!(shift(from, &mut x), [x], "W");
        assert!(has_reason(
            &report,
            "`x[i]` and `x[i + from]` may name the same item"
        ));
    }
}

#[test]
fn only_a_profile_launches_a_short_loop() {
    for (len, reason) in [(30, "only in a profile"), (5000, "independent")] {
        let (x, y) = (integers(len), integers(len));
        assert!(has_reason(
            &compare!(branches(&x, &mut y), [y], "P"),
            reason
        ));
    }
}
