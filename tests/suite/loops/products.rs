//! Inner loops that become matrix products, with the bits of the loop as written.

use skel::prelude::*;

use super::{compare, floats, integers, twice};

twice! {
    fn scaled(m: usize, n: usize, depth: usize, a: &[f32], b: &[f32], c: &mut [f32]) {
        for i in 0..m {
            for j in 0..n {
                c[i * n + j] *= 0.3;
            }
            for k in 0..depth {
                let left = 1.7 * a[i * depth + k];
                for j in 0..n {
                    c[i * n + j] += left * b[k * n + j];
                }
            }
        }
    }

    fn symmetric(n: usize, depth: usize, a: &[f32], b: &[f32], c: &mut [f32]) {
        for i in 0..n {
            for k in 0..depth {
                for j in 0..=i {
                    c[i * n + j] += a[j * depth + k] * b[i * depth + k] + b[j * depth + k] * a[i * depth + k];
                }
            }
        }
    }

    fn bicg(m: usize, n: usize, a: &[f32], p: &[f32], q: &mut [f32], s: &mut [f32]) {
        for i in 0..m {
            q[i] = 0.0;
            for j in 0..n {
                s[j] += p[i] * a[i * n + j];
                q[i] += a[i * n + j] * p[j];
            }
        }
    }

    fn filter(x: &[f32], taps: &[f32], y: &mut [f32]) {
        for (i, y) in y.iter_mut().enumerate() {
            let (mut sum, mut least) = (x[i], 9.0_f32);
            for k in 0..taps.len() {
                sum += taps[k] * x[i + k];
                least = least.min(x[i + k]);
            }
            *y = sum - least;
        }
    }

    fn shortest(a: &Matrix<i32>, c: &mut Matrix<i32>) {
        for i in 0..a.rows() {
            for j in 0..a.rows() {
                for k in 0..a.rows() {
                    c[(i, j)] = c[(i, j)].min(a[(i, k)] + a[(k, j)]);
                }
            }
        }
    }
}

#[test]
fn products_keep_the_order_of_their_steps() {
    // The small size runs the inner loop in the map's kernel, and so has fewer launches.
    for (m, n, depth, launches) in [(3, 5, 2, 2), (23, 35, 19, 4)] {
        let (a, b, c) = (floats(n * depth), floats(n * depth + 3), floats(n * n));
        let report = compare!(scaled(m, n, depth, &a, &b[3..], &mut c), [c], "PPKP");
        assert_eq!(report.launches(), launches);
        compare!(symmetric(n, depth, &a, &b[3..], &mut c), [c], "PKP");
    }
}

#[test]
fn a_loop_is_split_between_rows_and_columns() {
    for (m, n) in [(4, 7), (90, 101)] {
        let (a, p, q, s) = (floats(m * n), floats(n), floats(m), floats(n));
        compare!(bicg(m, n, &a, &p, &mut q, &mut s), [q, s], "SS");
    }
}

#[test]
fn a_convolution_is_a_product_with_overlapping_rows() {
    for (len, taps, launches) in [(20, 3, 1), (500, 21, 4)] {
        let (x, taps, y) = (floats(len + taps), floats(taps), vec![0.0; len]);
        let report = compare!(filter(&x, &taps, &mut y), [y], "PK");
        assert_eq!(report.launches(), launches);
    }
}

#[test]
fn any_step_makes_a_product() -> skel::Result<()> {
    let (a, c) = (
        Matrix::from_vec((25, 25), integers(625))?,
        Matrix::filled((25, 25), -150),
    );
    assert_eq!(compare!(shortest(&a, &mut c), [c], "PPK").launches(), 3);
    Ok(())
}
