//! The kernels as plain loops, each with the attribute and without. Matrices are `n` by `n`.

#![allow(clippy::needless_range_loop)]

const ALPHA: f64 = 1.5;
const BETA: f64 = 1.2;
pub const SCALES: (f64, f64) = (ALPHA, BETA);

/// The steps of a stencil in time.
pub const STEPS: usize = 10;

pub const WEIGHTS: [f64; 9] = [0.2, -0.3, 0.4, 0.5, 0.6, 0.7, -0.8, -0.9, 0.1];

macro_rules! kernels {
    ($($(#[$doc:meta])* fn $name:ident($n:ident, $($array:ident),*) { $($body:tt)* })*) => {
        kernels!(@in serial [inline(never)] $($(#[$doc])* fn $name($n, $($array),*) { $($body)* })*);
        kernels!(@in parallel [skel::parallel] $($(#[$doc])* fn $name($n, $($array),*) { $($body)* })*);
    };
    (@in $module:ident [$attribute:meta] $($(#[$doc:meta])* fn $name:ident($n:ident, $($array:ident),*) { $($body:tt)* })*) => {
        pub mod $module {
            use super::*;

            $($(#[$doc])*
            pub fn $name(n: usize, arrays: &mut [Vec<f64>]) {
                #[$attribute]
                #[allow(clippy::too_many_arguments)]
                fn run($n: usize, $($array: &mut [f64]),*) { $($body)* }
                let [$($array),*] = arrays else { panic!("the case has other arrays") };
                run(n, $($array),*);
            })*
        }
    };
}

kernels! {
    /// C = αAB + βC
    fn gemm(n, a, b, c) {
        for i in 0..n {
            for j in 0..n {
                c[i * n + j] *= BETA;
            }
            for k in 0..n {
                for j in 0..n {
                    c[i * n + j] += ALPHA * a[i * n + k] * b[k * n + j];
                }
            }
        }
    }

    /// D = αABC + βD
    fn two_mm(n, a, b, c, d, ab) {
        for i in 0..n {
            for j in 0..n {
                let mut sum = 0.0;
                for k in 0..n {
                    sum += a[i * n + k] * b[k * n + j];
                }
                ab[i * n + j] = ALPHA * sum;
            }
        }
        for i in 0..n {
            for j in 0..n {
                let mut sum = 0.0;
                for k in 0..n {
                    sum += ab[i * n + k] * c[k * n + j];
                }
                d[i * n + j] = sum + BETA * d[i * n + j];
            }
        }
    }

    /// The lower triangle of C = αAAᵀ + βC
    fn syrk(n, a, c) {
        for i in 0..n {
            for j in 0..=i {
                let mut sum = 0.0;
                for k in 0..n {
                    sum += a[i * n + k] * a[j * n + k];
                }
                c[i * n + j] = ALPHA * sum + BETA * c[i * n + j];
            }
        }
    }

    /// The lower triangle of C = α(ABᵀ + BAᵀ) + βC
    fn syr2k(n, a, b, c) {
        for i in 0..n {
            for j in 0..=i {
                let mut sum = 0.0;
                for k in 0..n {
                    sum += a[i * n + k] * b[j * n + k] + b[i * n + k] * a[j * n + k];
                }
                c[i * n + j] = ALPHA * sum + BETA * c[i * n + j];
            }
        }
    }

    /// Each line of a cube along its last axis, times a matrix
    fn doitgen(n, a, c, b) {
        for line in 0..n * n {
            for p in 0..n {
                b[line * n + p] = 0.0;
                for s in 0..n {
                    b[line * n + p] += a[line * n + s] * c[s * n + p];
                }
            }
        }
    }

    /// y += Aᵀ(Ax)
    fn atax(n, a, x, y, ax) {
        for i in 0..n {
            ax[i] = 0.0;
            for j in 0..n {
                ax[i] += a[i * n + j] * x[j];
            }
            for j in 0..n {
                y[j] += a[i * n + j] * ax[i];
            }
        }
    }

    /// q += Ap, s += Aᵀr
    fn bicg(n, a, p, r, q, s) {
        for i in 0..n {
            for j in 0..n {
                s[j] += r[i] * a[i * n + j];
                q[i] += a[i * n + j] * p[j];
            }
        }
    }

    /// x += Au, y += Aᵀv
    fn mvt(n, a, u, v, x, y) {
        for i in 0..n {
            for j in 0..n {
                x[i] += a[i * n + j] * u[j];
            }
        }
        for i in 0..n {
            for j in 0..n {
                y[i] += a[j * n + i] * v[j];
            }
        }
    }

    /// y = αAx + βBx
    fn gesummv(n, a, b, x, y) {
        for i in 0..n {
            let (mut ax, mut bx) = (0.0, 0.0);
            for j in 0..n {
                ax += a[i * n + j] * x[j];
                bx += b[i * n + j] * x[j];
            }
            y[i] = ALPHA * ax + BETA * bx;
        }
    }

    /// The upper triangle of the covariances of the columns, which it centres
    fn covariance(n, data, c, mean) {
        for j in 0..n {
            let mut sum = 0.0;
            for k in 0..n {
                sum += data[k * n + j];
            }
            mean[j] = sum / n as f64;
        }
        for k in 0..n {
            for j in 0..n {
                data[k * n + j] -= mean[j];
            }
        }
        for i in 0..n {
            for j in i..n {
                let mut sum = 0.0;
                for k in 0..n {
                    sum += data[k * n + i] * data[k * n + j];
                }
                c[i * n + j] = sum / (n - 1) as f64;
            }
        }
    }

    /// The upper triangle of the correlations of the columns, which it standardises
    fn correlation(n, data, c, mean, norm) {
        for j in 0..n {
            let (mut sum, mut squares) = (0.0, 0.0);
            for k in 0..n {
                sum += data[k * n + j];
            }
            mean[j] = sum / n as f64;
            for k in 0..n {
                squares += (data[k * n + j] - mean[j]) * (data[k * n + j] - mean[j]);
            }
            norm[j] = f64::sqrt(squares);
        }
        for k in 0..n {
            for j in 0..n {
                data[k * n + j] = (data[k * n + j] - mean[j]) / norm[j];
            }
        }
        for i in 0..n {
            for j in i..n {
                let mut sum = 0.0;
                for k in 0..n {
                    sum += data[k * n + i] * data[k * n + j];
                }
                c[i * n + j] = sum;
            }
        }
    }

    fn jacobi_1d(n, a, b) {
        for _ in 0..STEPS {
            for i in 1..n - 1 {
                b[i] = 0.33333 * (a[i - 1] + a[i] + a[i + 1]);
            }
            for i in 1..n - 1 {
                a[i] = 0.33333 * (b[i - 1] + b[i] + b[i + 1]);
            }
        }
    }

    fn jacobi_2d(n, a, b) {
        let (mut now, mut next) = (a, b);
        for _ in 0..2 * STEPS {
            for i in 1..n - 1 {
                for j in 1..n - 1 {
                    let at = i * n + j;
                    next[at] = 0.2 * (now[at] + now[at - 1] + now[at + 1] + now[at + n] + now[at - n]);
                }
            }
            std::mem::swap(&mut now, &mut next);
        }
    }

    fn heat_3d(n, a, b) {
        let (mut now, mut next) = (a, b);
        for _ in 0..2 * STEPS {
            for i in 1..n - 1 {
                for j in 1..n - 1 {
                    for k in 1..n - 1 {
                        let at = (i * n + j) * n + k;
                        let around = now[at - n * n] + now[at + n * n] + now[at - n] + now[at + n] + now[at - 1] + now[at + 1];
                        next[at] = now[at] + 0.125 * (around - 6.0 * now[at]);
                    }
                }
            }
            std::mem::swap(&mut now, &mut next);
        }
    }

    /// Yee's scheme for a transverse electric wave
    fn fdtd_2d(n, ex, ey, hz) {
        for t in 0..STEPS {
            for j in 0..n {
                ey[j] = t as f64;
            }
            for i in 1..n {
                for j in 0..n {
                    ey[i * n + j] -= 0.5 * (hz[i * n + j] - hz[(i - 1) * n + j]);
                }
            }
            for i in 0..n {
                for j in 1..n {
                    ex[i * n + j] -= 0.5 * (hz[i * n + j] - hz[i * n + j - 1]);
                }
            }
            for i in 0..n - 1 {
                for j in 0..n - 1 {
                    hz[i * n + j] -= 0.7 * (ex[i * n + j + 1] - ex[i * n + j] + ey[(i + 1) * n + j] - ey[i * n + j]);
                }
            }
        }
    }

    /// A filter of 64 taps
    fn conv_1d(n, x, y) {
        for i in 64..n {
            let mut sum = 0.0;
            for k in 0..64 {
                sum += x[k] * x[i - k];
            }
            y[i] = sum;
        }
    }

    /// A filter of 3 × 3 taps
    fn conv_2d(n, a, b) {
        for i in 1..n - 1 {
            for j in 1..n - 1 {
                let mut sum = 0.0;
                for u in 0..3 {
                    for v in 0..3 {
                        sum += WEIGHTS[3 * u + v] * a[(i + u - 1) * n + j + v - 1];
                    }
                }
                b[i * n + j] = sum;
            }
        }
    }

    /// Gaussian elimination with no pivoting, on a matrix whose diagonal it first makes dominant
    fn lu(n, a) {
        for i in 0..n {
            a[i * n + i] += n as f64;
        }
        for k in 0..n - 1 {
            for i in k + 1..n {
                a[i * n + k] /= a[k * n + k];
            }
            for i in k + 1..n {
                for j in k + 1..n {
                    a[i * n + j] -= a[i * n + k] * a[k * n + j];
                }
            }
        }
    }

    fn seidel_2d(n, a) {
        for _ in 0..STEPS {
            for i in 1..n - 1 {
                for j in 1..n - 1 {
                    let at = i * n + j;
                    a[at] = 0.2 * (a[at] + a[at - 1] + a[at + 1] + a[at + n] + a[at - n]);
                }
            }
        }
    }

    /// Solves (L + nI)x = b by substitution
    fn trisolv(n, l, b, x) {
        for i in 0..n {
            x[i] = b[i];
            for j in 0..i {
                x[i] -= l[i * n + j] * x[j];
            }
            x[i] /= l[i * n + i] + n as f64;
        }
    }

    /// Each step reads the row and the column that it also writes
    fn floyd_warshall(n, path) {
        for k in 0..n {
            for i in 0..n {
                for j in 0..n {
                    path[i * n + j] = path[i * n + j].min(path[i * n + k] + path[k * n + j]);
                }
            }
        }
    }

    fn axpy(n, x, y) {
        for i in 0..n {
            y[i] += ALPHA * x[i];
        }
    }
}
