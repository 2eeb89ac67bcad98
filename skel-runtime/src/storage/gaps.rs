//! Borrowed items that do not lie side by side.
//!
//! The memory between them is someone else's, who may be writing it. CPU code touches only the
//! items themselves. All that copies a range of the host's memory comes here, and leaves out the gaps.

use std::cmp::Reverse;
use std::mem::MaybeUninit;
use std::ops::Range;

use super::{Storage, host_is_full};
use crate::Result;

/// The places of the items: the length and the stride of each axis, the widest stride first.
pub(super) struct Lattice(Vec<(usize, usize)>);

/// How far the last place of these axes is from the first.
fn reach(axes: &[(usize, usize)]) -> usize {
    axes.iter().map(|(len, stride)| (len - 1) * stride).sum()
}

/// Visits the runs of neighbouring places that these axes have from `start` on, within `wanted`.
fn runs(
    axes: &[(usize, usize)],
    start: usize,
    wanted: &Range<usize>,
    visit: &mut impl FnMut(Range<usize>),
) {
    match *axes {
        [] | [(_, 1)] => visit(start.max(wanted.start)..wanted.end.min(start + reach(axes) + 1)),
        [(len, stride), ref inner @ ..] => {
            let before = wanted.start.saturating_sub(start + reach(inner));
            let until = len.min((wanted.end - start).div_ceil(stride));
            for k in before.div_ceil(stride)..until {
                runs(inner, start + k * stride, wanted, visit);
            }
        }
    }
}

impl Storage {
    /// Keeps borrowed storage to the places that these lengths and strides reach from item 0.
    pub fn with_strides(mut self, axes: impl Iterator<Item = (usize, usize)>) -> Self {
        let mut axes = Vec::from_iter(axes.filter(|&(len, stride)| len > 1 && stride > 0));
        axes.sort_by_key(|axis| Reverse(axis.1));
        let has_gaps = (0..axes.len()).any(|k| axes[k].1 > reach(&axes[k + 1..]) + 1);
        *self.lattice = has_gaps.then(|| Box::new(Lattice(axes)));
        self
    }

    pub fn has_gaps(&self) -> bool {
        self.lattice.is_some()
    }

    /// Gives `copy` each run of `items`: its address on the host, and its bytes among those of `items`.
    fn each_run(&self, items: &Range<usize>, mut copy: impl FnMut(*mut u8, Range<usize>)) {
        let size = self.item_size();
        let mut visit = |run: Range<usize>| {
            let bytes = (run.start - items.start) * size..(run.end - items.start) * size;
            copy(self.host::<u8>().wrapping_add(run.start * size), bytes);
        };
        match &*self.lattice {
            _ if items.is_empty() => {}
            Some(lattice) => runs(&lattice.0, 0, items, &mut visit),
            None => visit(items.clone()),
        }
    }

    /// Zeroed memory for the bytes of `items`.
    pub fn blank(&self, items: &Range<usize>) -> Result<Vec<MaybeUninit<u8>>> {
        let (mut bytes, len) = (Vec::new(), items.len() * self.item_size());
        (bytes.try_reserve_exact(len)).map_err(|_| host_is_full(len))?;
        bytes.resize(len, MaybeUninit::new(0));
        Ok(bytes)
    }

    /// The bytes of `items`, with zeros for the gaps.
    ///
    /// # Safety
    /// The items are current on the host.
    pub unsafe fn copy_out(&self, items: &Range<usize>) -> Result<Vec<MaybeUninit<u8>>> {
        let mut bytes = self.blank(items)?;
        self.each_run(items, |host, run| {
            let to = &mut bytes[run];
            // SAFETY: the host holds the run.
            unsafe { host.copy_to_nonoverlapping(to.as_mut_ptr().cast(), to.len()) }
        });
        Ok(bytes)
    }

    /// Overwrites `items` on the host, but not the gaps.
    ///
    /// # Safety
    /// The host has memory for the items, which nobody uses meanwhile. The bytes are those of items.
    pub unsafe fn copy_in(&self, items: &Range<usize>, bytes: &[MaybeUninit<u8>]) {
        self.each_run(items, |host, run| {
            let from = &bytes[run];
            // SAFETY: by the caller's promise.
            unsafe { host.copy_from_nonoverlapping(from.as_ptr().cast(), from.len()) }
        });
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::runs;

    #[test]
    fn runs_are_the_places_within_any_range() {
        let lattices = [
            [(2, 20), (3, 5), (2, 1)],
            [(3, 14), (2, 7), (3, 2)],
            [(3, 4), (4, 3), (2, 3)],
        ];
        for axes @ [(a, x), (b, y), (c, z)] in lattices {
            let place = |k: usize| k / (b * c) * x + k / c % b * y + k % c * z;
            let places = BTreeSet::from_iter((0..a * b * c).map(place));
            for wanted in (0..45).flat_map(|end| (0..end).map(move |start| start..end)) {
                let mut found = BTreeSet::new();
                runs(&axes, 0, &wanted, &mut |run| {
                    assert!(!run.is_empty());
                    found.extend(run);
                });
                assert!(found.iter().eq(places.range(wanted)), "{axes:?}");
            }
        }
    }
}
