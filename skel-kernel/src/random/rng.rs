//! The sequence of draws.

use super::box_muller::{normal_pair_f32, normal_pair_f64};
use super::philox::philox4x32;
use crate::{Element, kernel_fn};

const NO_SPARE: u32 = 0;
const SPARE_F32: u32 = 1;
const SPARE_F64: u32 = 2;

const TWO_TO_MINUS_24: f32 = 1.0 / (1u32 << 24) as f32;
const TWO_TO_MINUS_27: f64 = 1.0 / (1u64 << 27) as f64;
const TWO_TO_MINUS_53: f64 = 1.0 / (1u64 << 53) as f64;

/// A random number generator for kernels and for plain Rust.
///
/// # The sequence
///
/// A seed and a stream choose a cycle of 2⁶⁴ blocks of four 32-bit words. Block `n` is
/// [`philox4x32`] of the counter `[n, n >> 32, stream, stream >> 32]` and the key
/// `[seed, seed >> 32]`, each cut to 32 bits. Draws read the words in order, across
/// block boundaries, and skip none:
///
/// | Method | Words read | Draws in a block |
/// |---|---|---|
/// | [`next_u32`](Self::next_u32), [`uniform_f32`](Self::uniform_f32) | 1 | 4 |
/// | [`next_u64`](Self::next_u64), [`uniform_f64`](Self::uniform_f64) | 2 | 2 |
/// | [`normal_f32`](Self::normal_f32) | 2 for two draws | 4 |
/// | [`normal_f64`](Self::normal_f64) | 4 for two draws | 2 |
///
/// So if a method has `k` draws in a block, its draw number `n` is draw number `n % k`
/// of `Rng::at(seed, stream, n / k)`:
///
/// ```
/// use skel::random::Rng;
///
/// let mut rng = Rng::new(42, 0);
/// let draws: Vec<f32> = (0..1000).map(|_| rng.normal_f32()).collect();
///
/// let mut jumped = Rng::at(42, 0, 801 / 4);
/// assert_eq!(jumped.normal_f32(), draws[800]);
/// assert_eq!(jumped.normal_f32(), draws[801]);
/// ```
///
/// Normal draws come in pairs. The second of a pair is kept for the next normal draw
/// if that has the same type, and is dropped if it has the other.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Element)]
pub struct Rng {
    // Every field is made of `u32`s: they fill SIMD lanes evenly, and need no `f64` support.
    key: [u32; 2],
    /// The Philox counter of the next block.
    counter: [u32; 4],
    /// What is left of the last block, next word first.
    unread: [u32; 3],
    unread_count: u32,
    /// The bits of the second normal of a pair, low word first.
    spare: [u32; 2],
    spare_kind: u32,
}

#[kernel_fn]
impl Rng {
    /// The generator at the start of a stream. Different seeds and different streams
    /// give independent sequences, however close their numbers are.
    ///
    /// ```
    /// use skel::random::Rng;
    ///
    /// assert_ne!(Rng::new(7, 0).next_u64(), Rng::new(7, 1).next_u64());
    /// ```
    pub fn new(seed: u64, stream: u64) -> Rng {
        Rng::at(seed, stream, 0)
    }

    /// The generator at block `counter` of a stream: as [`new`](Self::new) after
    /// `4 * counter` words, in constant time.
    ///
    /// ```
    /// use skel::random::Rng;
    ///
    /// let mut rng = Rng::new(7, 0);
    /// let words = [(); 5].map(|()| rng.next_u32());
    /// assert_eq!(Rng::at(7, 0, 1).next_u32(), words[4]);
    /// ```
    pub fn at(seed: u64, stream: u64, counter: u64) -> Rng {
        Rng {
            key: [seed as u32, (seed >> 32) as u32],
            counter: [
                counter as u32,
                (counter >> 32) as u32,
                stream as u32,
                (stream >> 32) as u32,
            ],
            unread: [0, 0, 0],
            unread_count: 0,
            spare: [0, 0],
            spare_kind: NO_SPARE,
        }
    }

    /// The next word.
    ///
    /// ```
    /// use skel::random::Rng;
    ///
    /// let die = 1 + Rng::new(7, 0).next_u32() % 6;
    /// assert!((1..=6).contains(&die));
    /// ```
    pub fn next_u32(&mut self) -> u32 {
        if self.unread_count == 0 {
            let block = self.next_block();
            self.unread = [block[1], block[2], block[3]];
            self.unread_count = 3;
            block[0]
        } else {
            let word = self.unread[0];
            self.unread = [self.unread[1], self.unread[2], 0];
            self.unread_count = self.unread_count.wrapping_sub(1);
            word
        }
    }

    /// The next two words, the first as the low half.
    ///
    /// ```
    /// use skel::random::Rng;
    ///
    /// assert_eq!(Rng::new(7, 0).next_u64() as u32, Rng::new(7, 0).next_u32());
    /// ```
    pub fn next_u64(&mut self) -> u64 {
        let (low, high) = self.next_pair();
        ((high as u64) << 32) | low as u64
    }

    /// A uniform draw from [0, 1): the top 24 bits of [`next_u32`](Self::next_u32), over 2²⁴.
    ///
    /// ```
    /// use skel::random::Rng;
    ///
    /// assert!((0.0..1.0).contains(&Rng::new(7, 0).uniform_f32()));
    /// ```
    pub fn uniform_f32(&mut self) -> f32 {
        let word = self.next_u32();
        (word >> 8) as i32 as f32 * TWO_TO_MINUS_24
    }

    /// A uniform draw from [0, 1): the top 53 bits of [`next_u64`](Self::next_u64), over 2⁵³.
    ///
    /// ```
    /// use skel::random::Rng;
    ///
    /// assert!((0.0..1.0).contains(&Rng::new(7, 0).uniform_f64()));
    /// ```
    pub fn uniform_f64(&mut self) -> f64 {
        let bits = self.next_u64();
        // Two 32-bit conversions, because AVX2 has no 64-bit one.
        let high = (bits >> 37) as i32 as f64;
        let low = ((bits >> 11) & 0x3ff_ffff) as i32 as f64;
        high.mul_add(TWO_TO_MINUS_27, low * TWO_TO_MINUS_53)
    }

    /// A draw from the normal distribution of mean 0 and variance 1, within ±6.67.
    ///
    /// Two words `a` and `b` give `r cos θ` and then `r sin θ` (the Box-Muller transform),
    /// where `r² = -2 ln u`, `u` is `((a >> 1) + ½) / 2³¹` as an `f32`, and `θ = 2π b / 2³²`.
    ///
    /// ```
    /// use skel::random::Rng;
    ///
    /// let mut rng = Rng::new(7, 0);
    /// let squares: f32 = (0..1000).map(|_| rng.normal_f32().powi(2)).sum();
    /// assert!((squares / 1000.0 - 1.0).abs() < 0.2);
    /// ```
    pub fn normal_f32(&mut self) -> f32 {
        if self.spare_kind == SPARE_F32 {
            let spare = f32::from_bits(self.spare[0]);
            self.keep_spare(NO_SPARE, 0, 0);
            spare
        } else {
            let (radius, angle) = self.next_pair();
            let (first, second) = normal_pair_f32(radius, angle);
            self.keep_spare(SPARE_F32, second.to_bits(), 0);
            first
        }
    }

    /// A draw from the normal distribution of mean 0 and variance 1, within ±8.58.
    ///
    /// Two results `a` and `b` of [`next_u64`](Self::next_u64) give `r cos θ` and then
    /// `r sin θ`, where `r² = -2 ln u`, `u = ((a >> 12) + ½) / 2⁵²` and `θ = 2π (b >> 11) / 2⁵³`.
    ///
    /// ```
    /// use skel::random::Rng;
    ///
    /// let mut rng = Rng::new(7, 0);
    /// let squares: f64 = (0..1000).map(|_| rng.normal_f64().powi(2)).sum();
    /// assert!((squares / 1000.0 - 1.0).abs() < 0.2);
    /// ```
    pub fn normal_f64(&mut self) -> f64 {
        if self.spare_kind == SPARE_F64 {
            let spare = f64::from_bits(((self.spare[1] as u64) << 32) | self.spare[0] as u64);
            self.keep_spare(NO_SPARE, 0, 0);
            spare
        } else {
            let radius = self.next_u64();
            let angle = self.next_u64();
            let (first, second) = normal_pair_f64(radius, angle);
            let bits = second.to_bits();
            self.keep_spare(SPARE_F64, bits as u32, (bits >> 32) as u32);
            first
        }
    }

    /// Four normal draws from one whole block: the fastest way to many of them.
    ///
    /// It takes the first block that no draw has begun. Words left of an earlier block,
    /// and the kept half of a pair, stay for the other methods. When there are none,
    /// the result is that of four calls of [`normal_f32`](Self::normal_f32).
    ///
    /// ```
    /// use skel::random::Rng;
    ///
    /// let mut one_by_one = Rng::new(42, 0);
    /// for draw in Rng::new(42, 0).normals_f32() {
    ///     assert_eq!(draw, one_by_one.normal_f32());
    /// }
    /// ```
    pub fn normals_f32(&mut self) -> [f32; 4] {
        let block = self.next_block();
        let (a, b) = normal_pair_f32(block[0], block[1]);
        let (c, d) = normal_pair_f32(block[2], block[3]);
        [a, b, c, d]
    }

    /// As two calls of `next_u32`, with one copy of the block function.
    fn next_pair(&mut self) -> (u32, u32) {
        let unread = self.unread;
        if self.unread_count >= 2 {
            self.unread = [unread[2], 0, 0];
            self.unread_count = self.unread_count.wrapping_sub(2);
            return (unread[0], unread[1]);
        }
        let block = self.next_block();
        self.unread_count = self.unread_count.wrapping_add(2);
        if self.unread_count == 2 {
            self.unread = [block[2], block[3], 0];
            (block[0], block[1])
        } else {
            self.unread = [block[1], block[2], block[3]];
            (unread[0], block[0])
        }
    }

    fn next_block(&mut self) -> [u32; 4] {
        let block = philox4x32(self.counter, self.key);
        self.counter[0] = self.counter[0].wrapping_add(1);
        self.counter[1] = self.counter[1].wrapping_add((self.counter[0] == 0) as u32);
        block
    }

    fn keep_spare(&mut self, kind: u32, low: u32, high: u32) {
        self.spare_kind = kind;
        self.spare = [low, high];
    }
}
