//! The kernels with rayon. Threads take rows, inner loops run along slices with no checks so that
//! they vectorise, and a dot product has eight partial sums.

use rayon::prelude::*;

use crate::plain::{SCALES, STEPS, WEIGHTS};

const ALPHA: f64 = SCALES.0;
const BETA: f64 = SCALES.1;

/// The items of a vector that are one task.
const PIECE: usize = 1 << 13;

fn dot(a: &[f64], b: &[f64]) -> f64 {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<8>(), b.as_chunks::<8>());
    let mut sums = [0.0; 8];
    for (a, b) in a.iter().zip(b) {
        (0..8).for_each(|k| sums[k] += a[k] * b[k]);
    }
    let rest = a_rest.iter().zip(b_rest).map(|(a, b)| a * b);
    sums.into_iter().chain(rest).sum()
}

fn axpy(factor: f64, x: &[f64], y: &mut [f64]) {
    y.iter_mut().zip(x).for_each(|(y, x)| *y += factor * x);
}

/// C = αAB + βC, where B is `n` by `n`.
fn multiply(n: usize, (alpha, beta): (f64, f64), a: &[f64], b: &[f64], c: &mut [f64]) {
    c.par_chunks_mut(n).zip(a.par_chunks(n)).for_each(|(c, a)| {
        c.iter_mut().for_each(|c| *c *= beta);
        (a.iter().zip(b.chunks(n))).for_each(|(a, b)| axpy(alpha * a, b, c));
    });
}

/// Adds to `sums` what `add` makes of each row. Each task has sums of its own.
fn add_rows<R: Send>(
    rows: impl IndexedParallelIterator<Item = R>,
    sums: &mut [f64],
    add: impl Fn(R, &mut [f64]) + Sync,
) {
    let n = sums.len();
    let step = |mut own: Vec<f64>, row| {
        add(row, &mut own);
        own
    };
    let parts: Vec<_> = rows.with_min_len(64).fold(|| vec![0.0; n], step).collect();
    parts.iter().for_each(|part| axpy(1.0, part, sums));
}

/// Fills `mean`, and subtracts it from each row.
fn centre(n: usize, data: &mut [f64], mean: &mut [f64]) {
    mean.fill(0.0);
    add_rows(data.par_chunks(n), mean, |row, sums| {
        axpy(1.0 / n as f64, row, sums)
    });
    data.par_chunks_mut(n).for_each(|row| axpy(-1.0, mean, row));
}

/// The upper triangle of `scale` times the products of the columns.
fn gram(n: usize, scale: f64, data: &[f64], c: &mut [f64]) {
    c.par_chunks_mut(n).enumerate().for_each(|(i, c)| {
        c[i..].fill(0.0);
        (data.chunks(n)).for_each(|row| axpy(scale * row[i], &row[i..], &mut c[i..]));
    });
}

/// The rows of a matrix but its first and last, each with its first item's number.
fn inner_rows(n: usize, a: &mut [f64]) -> impl ParallelIterator<Item = (usize, &mut [f64])> {
    let rows = a[n..n * (n - 1)].par_chunks_mut(n).enumerate();
    rows.map(move |(i, row)| ((i + 1) * n + 1, &mut row[1..n - 1]))
}

macro_rules! kernels {
    ($(fn $name:ident($n:ident, $($array:ident),*) $body:block)*) => {$(
        pub fn $name($n: usize, arrays: &mut [Vec<f64>]) {
            let [$($array),*] = arrays else { panic!("the case has other arrays") };
            $(let $array = &mut $array[..];)*
            $body
        }
    )*};
}

kernels! {
    fn gemm(n, a, b, c) {
        multiply(n, SCALES, a, b, c);
    }

    fn two_mm(n, a, b, c, d, ab) {
        multiply(n, (ALPHA, 0.0), a, b, ab);
        multiply(n, (1.0, BETA), ab, c, d);
    }

    fn syrk(n, a, c) {
        c.par_chunks_mut(n).enumerate().for_each(|(i, c)| {
            for (c, other) in c[..=i].iter_mut().zip(a.chunks(n)) {
                *c = ALPHA * dot(&a[i * n..][..n], other) + BETA * *c;
            }
        });
    }

    fn syr2k(n, a, b, c) {
        c.par_chunks_mut(n).enumerate().for_each(|(i, c)| {
            for (c, (a_j, b_j)) in c[..=i].iter_mut().zip(a.chunks(n).zip(b.chunks(n))) {
                *c = ALPHA * (dot(&a[i * n..][..n], b_j) + dot(&b[i * n..][..n], a_j)) + BETA * *c;
            }
        });
    }

    fn doitgen(n, a, c, b) {
        multiply(n, (1.0, 0.0), a, c, b);
    }

    fn atax(n, a, x, y, ax) {
        add_rows(a.par_chunks(n).zip(ax), y, |(row, ax), sums| {
            *ax = dot(row, x);
            axpy(*ax, row, sums);
        });
    }

    fn bicg(n, a, p, r, q, s) {
        add_rows((a.par_chunks(n), &*r, q).into_par_iter(), s, |(row, r, q), sums| {
            *q += dot(row, p);
            axpy(*r, row, sums);
        });
    }

    fn mvt(n, a, u, v, x, y) {
        x.par_iter_mut().zip(a.par_chunks(n)).for_each(|(x, row)| *x += dot(row, u));
        add_rows(a.par_chunks(n).zip(&*v), y, |(row, v), sums| axpy(*v, row, sums));
    }

    fn gesummv(n, a, b, x, y) {
        let rows = (y, a.par_chunks(n), b.par_chunks(n)).into_par_iter();
        rows.for_each(|(y, a, b)| *y = ALPHA * dot(a, x) + BETA * dot(b, x));
    }

    fn covariance(n, data, c, mean) {
        centre(n, data, mean);
        gram(n, 1.0 / (n - 1) as f64, data, c);
    }

    fn correlation(n, data, c, mean, norm) {
        centre(n, data, mean);
        norm.fill(0.0);
        add_rows(data.par_chunks(n), norm, |row, sums| sums.iter_mut().zip(row).for_each(|(sum, x)| *sum += x * x));
        norm.iter_mut().for_each(|norm| *norm = norm.sqrt());
        data.par_chunks_mut(n).for_each(|row| row.iter_mut().zip(&*norm).for_each(|(x, norm)| *x /= norm));
        gram(n, 1.0, data, c);
    }

    fn jacobi_1d(n, a, b) {
        let (mut now, mut next) = (a, b);
        for _ in 0..2 * STEPS {
            next[1..n - 1].par_chunks_mut(PIECE).enumerate().for_each(|(piece, next)| {
                for (next, x) in next.iter_mut().zip(now[piece * PIECE..].windows(3)) {
                    *next = 0.33333 * (x[0] + x[1] + x[2]);
                }
            });
            std::mem::swap(&mut now, &mut next);
        }
    }

    fn jacobi_2d(n, a, b) {
        let (mut now, mut next) = (a, b);
        for _ in 0..2 * STEPS {
            inner_rows(n, next).for_each(|(at, next)| {
                let [own, left, right, down, up] = [at, at - 1, at + 1, at + n, at - n].map(|at| &now[at..][..next.len()]);
                for j in 0..next.len() {
                    next[j] = 0.2 * (own[j] + left[j] + right[j] + down[j] + up[j]);
                }
            });
            std::mem::swap(&mut now, &mut next);
        }
    }

    fn heat_3d(n, a, b) {
        let (mut now, mut next) = (a, b);
        for _ in 0..2 * STEPS {
            next.par_chunks_mut(n * n).enumerate().skip(1).take(n - 2).for_each(|(i, layer)| {
                for j in 1..n - 1 {
                    let (at, next) = ((i * n + j) * n + 1, &mut layer[j * n + 1..][..n - 2]);
                    let line = |at: usize| &now[at..][..n - 2];
                    let (own, a, b, c) = (line(at), line(at - n * n), line(at + n * n), line(at - n));
                    let (d, e, f) = (line(at + n), line(at - 1), line(at + 1));
                    for k in 0..n - 2 {
                        next[k] = own[k] + 0.125 * (a[k] + b[k] + c[k] + d[k] + e[k] + f[k] - 6.0 * own[k]);
                    }
                }
            });
            std::mem::swap(&mut now, &mut next);
        }
    }

    fn fdtd_2d(n, ex, ey, hz) {
        for t in 0..STEPS {
            ey[..n].fill(t as f64);
            (ey[n..].par_chunks_mut(n), hz[n..].par_chunks(n), hz.par_chunks(n)).into_par_iter().for_each(|(ey, own, up)| {
                ey.iter_mut().zip(own.iter().zip(up)).for_each(|(ey, (own, up))| *ey -= 0.5 * (own - up));
            });
            ex.par_chunks_mut(n).zip(hz.par_chunks(n)).for_each(|(ex, hz)| {
                ex[1..].iter_mut().zip(hz.windows(2)).for_each(|(ex, hz)| *ex -= 0.5 * (hz[1] - hz[0]));
            });
            let rows = (hz.par_chunks_mut(n), ex.par_chunks(n), ey.par_chunks(n), ey[n..].par_chunks(n));
            rows.into_par_iter().for_each(|(hz, ex, own, down)| {
                for ((hz, ex), (own, down)) in hz.iter_mut().zip(ex.windows(2)).zip(own.iter().zip(down)) {
                    *hz -= 0.7 * (ex[1] - ex[0] + down - own);
                }
            });
        }
    }

    fn conv_1d(n, x, y) {
        y[64..n].par_chunks_mut(1024).enumerate().for_each(|(piece, y)| {
            y.fill(0.0);
            (0..64).for_each(|k| axpy(x[k], &x[64 + piece * 1024 - k..], y));
        });
    }

    fn conv_2d(n, a, b) {
        inner_rows(n, b).for_each(|(at, b)| {
            let [up, own, down] = [at - n, at, at + n].map(|at| a[at - 1..][..n].windows(3));
            let three = |w: &[f64], x: &[f64]| w[0] * x[0] + w[1] * x[1] + w[2] * x[2];
            for ((b, up), (own, down)) in b.iter_mut().zip(up).zip(own.zip(down)) {
                *b = three(&WEIGHTS, up) + three(&WEIGHTS[3..], own) + three(&WEIGHTS[6..], down);
            }
        });
    }

    fn lu(n, a) {
        (0..n).for_each(|i| a[i * n + i] += n as f64);
        for k in 0..n - 1 {
            let (done, rest) = a.split_at_mut((k + 1) * n);
            let pivot = &done[k * n..];
            rest.par_chunks_mut(n).with_min_len(16).for_each(|row| {
                row[k] /= pivot[k];
                axpy(-row[k], &pivot[k + 1..], &mut row[k + 1..]);
            });
        }
    }
}
