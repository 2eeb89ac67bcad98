//! Fitting `t = α + β·x` to measurements.

/// The weight of a guess, relative to a measurement of the size in question.
const GUESS_WEIGHT: f64 = 0.01;

/// Clocks, caches and waking threads make times uncertain by about this many seconds.
const BLUR: f64 = 1e-6;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Line {
    pub(crate) alpha: f64,
    pub(crate) beta: f64,
}

impl Line {
    pub(crate) fn at(&self, x: f64) -> f64 {
        self.alpha + self.beta * x
    }

    /// The line through `points`, which are `(x, t)`, that best predicts `x`.
    ///
    /// It minimises the relative errors, and neither term is negative. Caches bend the true
    /// curve, so the nearest points count most. What the points leave open is taken from `self`.
    pub(crate) fn fit_near(self, x: f64, points: &[(f64, f64)]) -> Self {
        let octaves = |a: f64, b: f64| (a / b).log2().abs();
        let closer = |a: &&(f64, f64), b: &&(f64, f64)| octaves(a.0, x).total_cmp(&octaves(b.0, x));
        let Some(&(nearest, _)) = points.iter().min_by(closer) else {
            return self;
        };
        let is_inside = points.iter().any(|p| p.0 <= x) && points.iter().any(|p| p.0 >= x);
        let centre = if is_inside { x } else { nearest };
        // A time that is not far above the overhead says nothing about the slope.
        let telling = points.iter().filter(|p| p.1 > 10.0 * (self.alpha + BLUR));
        let beta = (telling.min_by(closer)).map_or(self.beta, |(x, t)| (t - self.alpha) / x);
        let mut sums = Sums::default();
        sums.add(
            [1.0, 0.0],
            self.alpha,
            GUESS_WEIGHT / (self.alpha + BLUR).powi(2),
        );
        sums.add([0.0, 1.0], beta, GUESS_WEIGHT / beta.powi(2));
        // Beyond the points, all but the nearest lie on the wrong side of any bend.
        let steepness = if is_inside { -2 } else { -4 };
        let nearness = |x: f64| (1.0 + octaves(x, centre).powi(2)).powi(steepness);
        for &(x, t) in points {
            sums.add([1.0, x], t, nearness(x) / nearness(nearest) / (t * t));
        }
        let line = sums.solve();
        if line.at(x).is_finite() { line } else { self }
    }
}

/// The normal equations of weighted least squares.
#[derive(Default)]
struct Sums {
    aa: f64,
    ab: f64,
    bb: f64,
    at: f64,
    bt: f64,
}

impl Sums {
    /// Adds the equation `α·a + β·b = t`.
    fn add(&mut self, [a, b]: [f64; 2], t: f64, weight: f64) {
        self.aa += weight * a * a;
        self.ab += weight * a * b;
        self.bb += weight * b * b;
        self.at += weight * a * t;
        self.bt += weight * b * t;
    }

    fn solve(&self) -> Line {
        let Self { aa, ab, bb, at, bt } = *self;
        let determinant = aa * bb - ab * ab;
        let (alpha, beta) = match (
            (at * bb - bt * ab) / determinant,
            (bt * aa - at * ab) / determinant,
        ) {
            (..0.0, _) => (0.0, bt / bb),
            (_, ..0.0) => (at / aa, 0.0),
            both => both,
        };
        Line { alpha, beta }
    }
}

#[cfg(test)]
mod tests {
    use approx::abs_diff_eq;

    use super::Line;

    const GUESS: Line = Line {
        alpha: 5e-6,
        beta: 1e-9,
    };

    #[track_caller]
    fn assert_predicts(points: &[(f64, f64)], x: f64, time: f64) {
        let line = GUESS.fit_near(x, points);
        assert!(
            abs_diff_eq!(line.at(x) / time, 1.0, epsilon = 0.03),
            "{line:?}"
        );
        assert!(line.alpha >= 0.0 && line.beta >= 0.0, "{line:?}");
    }

    #[test]
    fn a_line_is_found_between_and_beyond_its_points() {
        let truth = Line {
            alpha: 1e-5,
            beta: 4e-8,
        };
        let points = [1e1, 1e2, 1e3, 1e4, 1e5].map(|x| (x, truth.at(x)));
        for x in [1.0, 30.0, 500.0, 3e4, 3e6] {
            assert_predicts(&points, x, truth.at(x));
        }
    }

    #[test]
    fn the_largest_sizes_decide_beyond_a_cache() {
        let points = [
            (1e4, 1.5e-5),
            (1e5, 1e-4),
            (1e6, 1e-3),
            (1e7, 4e-2),
            (2e7, 8e-2),
        ];
        assert_predicts(&points, 6e8, 2.4);
    }

    #[test]
    fn a_slow_tiny_call_leaves_the_slope_to_the_guess() {
        assert_predicts(&[(10.0, 2e-5)], 1e8, 0.1);
    }

    #[test]
    fn falling_times_give_no_negative_term() {
        let line = GUESS.fit_near(1e9, &[(1e6, 2e-2), (2e6, 1e-2)]);
        assert!(line.alpha >= 0.0 && line.beta > 0.0, "{line:?}");
    }
}
