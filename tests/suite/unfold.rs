//! Unfold, against a loop over states.

use skel::prelude::*;

use crate::support::{assert_same_bits, floats, sizes};

#[derive(Clone, Copy, Debug, PartialEq, Element)]
#[repr(C)]
struct Delay {
    line: [f32; 3],
    head: u8,
}

#[kernel_fn]
impl Delay {
    fn step(&mut self, input: f32) -> f32 {
        let output = self.line[self.head as usize];
        self.line[self.head as usize] = input + 0.5 * output;
        self.head = (self.head + 1) % 3;
        output
    }
}

#[test]
fn states_step_as_in_a_loop() -> skel::Result<()> {
    let counts = sizes()
        .into_iter()
        .filter(|&count| count < 5000)
        .map(|count| (count, 4));
    for (count, steps) in counts.chain([(5, 0), (33, 1), (17, 300)]) {
        let start = floats(count, 8)
            .into_iter()
            .enumerate()
            .map(|(i, x)| Delay {
                line: [x, 1.0, -x],
                head: (i % 3) as u8,
            });
        let mut expected_states: Vec<_> = start.collect();
        let mut states = Vector::from(expected_states.clone());
        for _ in 0..2 {
            let expected: Vec<_> = (0..steps * count)
                .map(|k| expected_states[k % count].step((k % count + 2 * (k / count)) as f32))
                .collect();
            let actual = states
                .unfold(
                    steps,
                    kernel!(|d: &mut Delay, i: usize, t: usize| d.step((i + 2 * t) as f32)),
                )
                .collect()?;
            assert_eq!(actual.shape(), (steps, count));
            assert_same_bits(actual.as_slice()?, &expected, (count, steps));
        }
        assert_eq!(states.into_vec()?, expected_states);
    }
    Ok(())
}

#[test]
fn an_unfold_runs_once_whatever_follows_it() -> skel::Result<()> {
    let mut counters = Vector::from(vec![0, 10]);
    let count = kernel!(|n: &mut i32, _item: usize, _step: usize| {
        *n += 1;
        *n
    });
    let rise = kernel!(|w: Window2<i32>| w[(1, 0)] + w[(-1, 0)]);
    let (total, report) = skel::profile(|| {
        counters
            .unfold(4, count)
            .stencil((1, 0), Edge::Valid, rise)
            .sum()
    });
    // Strips of states need one more pass, which puts their results in rows.
    let own = 1 + u64::from(crate::support::splits());
    assert_eq!((total?, report.launches()), (4 + 6 + 24 + 26, own + 1));
    assert_eq!(counters.as_slice()?, [4, 14]);

    let mut output = Matrix::filled((1, 2), 0);
    let (done, report) = skel::profile(|| counters.unfold(1, count).collect_into(&mut output));
    done?;
    assert_eq!((output.as_slice()?, report.launches()), (&[5, 15][..], own));
    Ok(())
}
