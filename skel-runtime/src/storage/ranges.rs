//! Sets of items, as ranges.

use std::ops::Range;

use smallvec::SmallVec;

/// Sorted ranges, none of which is empty or touches another.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Ranges(SmallVec<[Range<usize>; 1]>);

impl Ranges {
    pub fn of(range: Range<usize>) -> Self {
        Self(
            Some(range)
                .filter(|range| !range.is_empty())
                .into_iter()
                .collect(),
        )
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = Range<usize>> {
        self.0.iter().cloned()
    }

    pub fn covers(&self, range: &Range<usize>) -> bool {
        range.is_empty()
            || self
                .iter()
                .any(|own| own.start <= range.start && range.end <= own.end)
    }

    /// How many items of `range` are in the set.
    pub fn count(&self, range: &Range<usize>) -> usize {
        let shared = |own: Range<usize>| own.start.max(range.start)..own.end.min(range.end);
        self.iter().map(|own| shared(own).len()).sum()
    }

    pub fn insert(&mut self, mut range: Range<usize>) {
        if range.is_empty() {
            return;
        }
        self.0.retain(|own| {
            let apart = own.end < range.start || range.end < own.start;
            if !apart {
                range = own.start.min(range.start)..own.end.max(range.end);
            }
            apart
        });
        let at = self.0.partition_point(|own| own.start < range.start);
        self.0.insert(at, range);
    }

    pub fn remove(&mut self, range: Range<usize>) {
        if range.is_empty() {
            return;
        }
        let sides = |own: Range<usize>| {
            [
                own.start..own.end.min(range.start),
                own.start.max(range.end)..own.end,
            ]
        };
        self.0 = self
            .iter()
            .flat_map(sides)
            .filter(|side| !side.is_empty())
            .collect();
    }

    pub fn without(mut self, other: &Self) -> Self {
        other.iter().for_each(|range| self.remove(range));
        self
    }

    pub fn and(&self, other: &Self) -> Self {
        self.clone().without(&self.clone().without(other))
    }
}

#[cfg(test)]
mod tests {
    use skel::random::Rng;

    use super::*;

    #[test]
    fn ranges_agree_with_a_bit_set() {
        let mut rng = Rng::new(1, 0);
        let (mut ranges, mut bits) = (Ranges::default(), 0_u64);
        let bits_of = |range: Range<usize>| range.fold(0, |bits, i| bits | 1_u64 << i);
        for _ in 0..2000 {
            let start = rng.next_u32() as usize % 40;
            let range = start..start + rng.next_u32() as usize % 12;
            let mask = bits_of(range.clone());
            assert_eq!(ranges.covers(&range), bits & mask == mask);
            assert_eq!(ranges.count(&range), (bits & mask).count_ones() as usize);
            let shared = ranges.and(&Ranges::of(range.clone()));
            assert_eq!(shared.iter().map(bits_of).sum::<u64>(), bits & mask);
            if rng.next_u32() & 1 == 0 {
                ranges.insert(range);
                bits |= mask;
            } else {
                ranges.remove(range);
                bits &= !mask;
            }
            assert_eq!(ranges.iter().map(bits_of).sum::<u64>(), bits);
            assert!(ranges.0.windows(2).all(|pair| pair[0].end < pair[1].start));
        }
    }
}
