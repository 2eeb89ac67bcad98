//! Whether two affine indices can name one item.
//!
//! That asks for a solution of one linear equation in bounded integers. The search tries each value
//! of the unknown with the largest coefficient that the others can make up for, which combines
//! Banerjee's bounds with the test by the greatest common divisor. For indices such as `i * n + j`
//! it takes a few steps. It is exact unless it runs out of steps, and then it says that they can.

use smallvec::SmallVec;

use super::{Axis, Form, Int};

const MOST_STEPS: u32 = 1 << 12;

/// `Σ coefficient * unknown = target`, where each unknown lies between 0 and its limit.
#[derive(Clone)]
struct Equation {
    /// Positive coefficients, none twice, with their limits.
    terms: SmallVec<[(i64, i64); 8]>,
    target: i64,
}

impl Equation {
    /// `a - b = 0`, without the loops for which `is_shared` holds. `None` stands for an overflow.
    fn new(a: Form<'_>, b: Form<'_>, is_shared: impl Fn(Axis) -> bool) -> Option<Self> {
        let mut equation = Self {
            terms: SmallVec::new(),
            target: (b.0 - a.0).0?,
        };
        for (form, sign) in [(a, 1), (b, -1)] {
            for &(axis, coefficient) in form.1.iter().filter(|term| !is_shared(term.0)) {
                equation.add(coefficient * Int::new(sign), axis.ends())?;
            }
        }
        Some(equation)
    }

    fn add(&mut self, coefficient: Int, [first, last]: [Int; 2]) -> Option<()> {
        let least = (coefficient * first).min(coefficient * last);
        self.target = (Int::new(self.target) - least).0?;
        let (coefficient, limit) = (coefficient.0?.checked_abs()?, (last - first).0?);
        match self.terms.iter_mut().find(|term| term.0 == coefficient) {
            Some(term) => term.1 = term.1.checked_add(limit)?,
            None if coefficient > 0 && limit > 0 => self.terms.push((coefficient, limit)),
            None => {}
        }
        Some(())
    }

    /// Whether there is a solution. `None` if that takes too long to tell.
    fn solve(mut self) -> Option<bool> {
        self.terms.sort_unstable();
        search(&self.terms, self.target, &mut { MOST_STEPS })
    }
}

fn search(terms: &[(i64, i64)], target: i64, steps: &mut u32) -> Option<bool> {
    let Some((&(coefficient, limit), rest)) = terms.split_last() else {
        return Some(target == 0);
    };
    *steps = steps.checked_sub(1)?;
    let divisor = rest.iter().fold(coefficient, |it, term| gcd(it, term.0));
    if target < 0 || target % divisor != 0 {
        return Some(false);
    }
    let add = |sum: i64, term: &(i64, i64)| sum.checked_add(term.0.checked_mul(term.1)?);
    let missing = (target - rest.iter().try_fold(0, add)?).max(0);
    let least = missing / coefficient + i64::from(missing % coefficient > 0);
    for unknown in least..=limit.min(target / coefficient) {
        if search(rest, target - unknown * coefficient, steps)? {
            return Some(true);
        }
    }
    Some(false)
}

fn gcd(a: i64, b: i64) -> i64 {
    if b == 0 { a } else { gcd(b, a % b) }
}

/// Whether `a` and `b` are never equal, in any rounds.
pub fn are_apart(a: Form<'_>, b: Form<'_>) -> bool {
    Equation::new(a, b, |_| false).and_then(Equation::solve) == Some(false)
}

/// Whether `a` and `b` are equal only in the same round of all these loops.
pub fn are_apart_across(a: Form<'_>, b: Form<'_>, loops: &[Axis]) -> bool {
    let is_apart = |count| {
        let outer = &loops[..count];
        meets_later(a, b, outer) == Some(false) && meets_later(b, a, outer) == Some(false)
    };
    (1..=loops.len()).all(is_apart) || are_apart(a, b)
}

/// Whether `a` may equal `b` of a later round of the last loop, in one round of the others.
fn meets_later(a: Form<'_>, b: Form<'_>, loops: &[Axis]) -> Option<bool> {
    let (&last, one) = (loops.last()?, Int::new(1));
    if last.len.0? < 2 {
        return Some(false);
    }
    let mut equation = Equation::new(a, b, |axis| loops.iter().any(|it| it.id == axis.id))?;
    for &axis in loops {
        let [first, end] = axis.ends();
        let end = if axis.id == last.id { end - one } else { end };
        equation.add(a.coefficient(axis) - b.coefficient(axis), [first, end])?;
    }
    equation.add(Int::new(0) - b.coefficient(last), [one, last.len - one])?;
    equation.solve()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn axis(id: usize, len: i64) -> Axis {
        Axis::new(id, Form(Int::new(1), &[]), Form(Int::new(1 + len), &[]))
    }

    #[test]
    fn the_tests_agree_with_trying_all_rounds() {
        let (i, j) = (axis(0, 3), axis(1, 4));
        let rounds = Vec::from_iter((1..4).flat_map(|i| (1..5).map(move |j| (i, j))));
        let pairs = || {
            rounds
                .iter()
                .flat_map(|x| rounds.iter().map(move |y| (x, y)))
        };
        let factors = Vec::from_iter((-5..6).flat_map(|i| (-2..3).map(move |j| (i, j))));
        for (f, g) in factors
            .iter()
            .flat_map(|f| factors.iter().map(move |g| (f, g)))
        {
            for shift in [0, 1, 4, 13] {
                let terms = [f, g].map(|it| [(i, Int::new(it.0)), (j, Int::new(it.1))]);
                let a = Form(Int::new(shift), &terms[0]);
                let b = Form(Int::new(0), &terms[1]);
                let meet = |(x, y): &(&(i64, i64), &(i64, i64))| {
                    shift + f.0 * x.0 + f.1 * x.1 == g.0 * y.0 + g.1 * y.1
                };
                assert_eq!(are_apart(a, b), !pairs().any(|it| meet(&it)));
                let is_apart = !pairs().any(|it| it.0 != it.1 && meet(&it));
                // With unequal coefficients the test may miss that they are apart.
                let found = are_apart_across(a, b, &[i, j]);
                assert!(found == is_apart || (is_apart && f != g), "{a:?} {b:?}");
            }
        }
    }

    #[test]
    fn an_overflow_proves_nothing() {
        let terms = [(axis(0, 4), Int::new(i64::MAX / 2))];
        let (a, b) = (Form(Int::new(0), &terms), Form(Int::new(1), &terms));
        assert!(!are_apart(a, b));
    }
}
