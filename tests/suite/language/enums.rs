//! Enums with fields, in each layout that rustc has for them, and derived comparisons.

#![allow(
    clippy::double_ended_iterator_last,
    clippy::unneeded_struct_pattern,
    reason = "kernels must take these forms too"
)]

use skel::prelude::*;

use super::{agree, numbers, pairs};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Element)]
enum Suit {
    Clubs = 4,
    Hearts = -1,
    Spades,
}

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Element)]
enum Shape {
    Point,
    Circle(f32),
    Box { sides: [u8; 3], depth: f64 },
    Marked(Option<bool>, Suit, i16),
}

/// Its tag lies in the `bool`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Element)]
enum Niche {
    Empty,
    Full(u32, bool),
    Small(u8),
}

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Element)]
#[repr(i8)]
enum Numbered {
    Late(u16) = 5,
    Early { value: f32 } = -3,
}

#[derive(Clone, Copy, Debug, PartialEq, Element)]
#[repr(C)]
enum Either<A, B> {
    Left(A),
    Right(B),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Element)]
struct Card {
    rank: u8,
    suit: Suit,
    state: Niche,
}

#[kernel_fn]
impl Shape {
    fn size(&self) -> f64 {
        match *self {
            Self::Point => 0.0,
            Self::Circle(radius) => radius as f64,
            Self::Box {
                sides: [a, _, c],
                depth,
            } => depth * (a + c) as f64,
            Self::Marked(Some(true), Suit::Spades, count) => count.into(),
            Self::Marked(..) => -1.0,
        }
    }

    fn grow(&mut self, by: u8) {
        match self {
            Self::Circle(radius) => *radius *= 2.0,
            Self::Box { sides, .. } => sides[by as usize % 3] += by,
            Self::Marked(flag, _, count) => (*flag, *count) = (flag.map(|set| !set), -*count),
            other => *other = Self::Circle(by.into()),
        }
    }
}

fn shapes() -> Vec<Shape> {
    let mut shapes = vec![Shape::Point, Shape::Circle(1.5), Shape::Circle(f32::NAN)];
    shapes.extend([[1, 2, 3], [1, 3, 0]].map(|sides| Shape::Box { sides, depth: 0.5 }));
    shapes.extend([None, Some(true)].map(|flag| Shape::Marked(flag, Suit::Spades, -300)));
    shapes
}

#[test]
fn variants_are_read_built_and_changed() {
    let table = shapes();
    agree!(
        numbers(),
        |x: i32| table[x.rem_euclid(7) as usize].size(),
        |x: i32| table
            .iter()
            .skip(x.rem_euclid(8) as usize)
            .map(Shape::size)
            .last(),
        |x: i32| {
            let mut own = [table[x.rem_euclid(7) as usize], table[3]];
            own[x as usize & 1].grow(x as u8 & 7);
            own
        },
        |x: i32| {
            use Shape::*;
            match &table[x.rem_euclid(7) as usize] {
                Circle(radius) if *radius > 1.0 => Marked(Some(x > 3), Suit::Clubs, x as i16),
                Box { sides, depth } => Circle(sides[x as usize % 3] as f32 + *depth as f32),
                _ => Point,
            }
        },
    );
}

#[test]
fn each_layout_goes_through_a_kernel() {
    let niches = [
        Niche::Empty,
        Niche::Full(7, false),
        Niche::Full(u32::MAX, true),
        Niche::Small(2),
    ];
    agree!(
        pairs(&niches),
        |(a, b): (Niche, Niche)| match (a, b) {
            (Niche::Full(x, flag), Niche::Small(y)) => Some(Niche::Full(x ^ y as u32, !flag)),
            (Niche::Small(x), _) => Some(Niche::Small(x + 1)),
            (Niche::Empty, other) => Some(other),
            _ => None,
        },
        |(a, b): (Niche, Niche)| (a == b, a < b, a.cmp(&b), Some(Some(a)) > Some(None)),
    );
    agree!(
        [
            Either::Left('a'),
            Either::Right((1_u8, 2.5_f64)),
            Either::Left('é')
        ]
        .repeat(7),
        |x: Either<char, (u8, f64)>| match x {
            Either::Left(letter) => Either::Right((letter > 'z').then_some(letter)),
            Either::Right(pair) => Either::Left(pair.1 as u128 + u128::MAX / 2),
        },
    );
}

#[test]
fn derived_comparisons_go_through_the_parts_in_order() {
    agree!(pairs(&shapes()), |(a, b): (Shape, Shape)| (
        a == b,
        a != b,
        a < b,
        a >= b,
        a.partial_cmp(&b)
    ));
    let numbered = [
        Numbered::Late(1),
        Numbered::Late(0),
        Numbered::Early { value: 9.0 },
    ];
    agree!(pairs(&numbered).repeat(2), |(a, b): (
        Numbered,
        Numbered
    )| (a == b, a <= b));

    let card = |(rank, suit)| Card {
        rank,
        suit,
        state: Niche::Small(rank),
    };
    let cards = [
        (2, Suit::Clubs),
        (2, Suit::Hearts),
        (1, Suit::Spades),
        (2, Suit::Spades),
    ]
    .map(card);
    agree!(pairs(&cards), |(a, b): (Card, Card)| {
        let mut hand = [a, cards[2], b];
        hand.sort();
        let bounded = (
            a.max(b),
            a.suit.min(b.suit),
            a.clamp(cards[2], cards[3]),
            (a.rank, 'a').max((b.rank, 'b')),
        );
        (
            bounded,
            a == b,
            a > b,
            a.suit.cmp(&b.suit),
            hand,
            [(a, 1)] == [(b, 1)],
            cards.iter().filter(|&&c| c < a).max().copied(),
        )
    });
}

#[test]
fn enums_are_items_of_any_skeleton() -> skel::Result<()> {
    let items: Vector<_> = (0..1000).map(|k| (k % 3 != 0).then_some(k)).collect();
    let greatest = kernel!(|a: Option<u32>, b: Option<u32>| if a < b { b } else { a });
    assert_eq!(items.reduce(None, greatest)?, Some(998));
    let present = items
        .filter(kernel!(|x: Option<u32>| x.is_some()))
        .collect_vec()?;
    assert_eq!(
        present,
        Vec::from_iter(items.iter().copied().filter(Option::is_some))
    );
    let latest = items
        .scan(None, kernel!(|a: Option<u32>, b: Option<u32>| b.or(a)))
        .collect_vec()?;
    assert_eq!(latest[..4], [None, Some(1), Some(2), Some(2)]);
    let near = items.stencil(
        1,
        Edge::Constant(Some(7)),
        kernel!(|w: Window1<Option<u32>>| w[-1].or(w[1])),
    );
    assert_eq!(near.collect_vec()?[..3], [Some(7), Some(2), Some(1)]);
    Ok(())
}

#[test]
fn a_bare_name_with_no_fields_may_be_a_variant() {
    #[derive(Clone, Copy, Element)]
    enum Pace {
        Slow,
        Fast,
    }
    use Pace::{Fast, Slow};
    agree!(numbers(), |x: i32| matches!(
        if x > 3 { Fast } else { Slow },
        Fast { .. }
    ));
}
