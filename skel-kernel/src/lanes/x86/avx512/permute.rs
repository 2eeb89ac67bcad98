//! Moving items between lanes, in place of loading or storing them one by one.

use std::arch::x86_64::*;

use super::{Lanes, functions, join, register, registers};

/// The items of a table that [`pick`] chooses among.
pub const WINDOW: usize = 64;

/// The most fields of a record that [`transpose`] takes.
pub const FIELDS: usize = 8;

/// For each register of a result, where each of its 32-bit words lies in the registers of the
/// source.
type Sources = [[u32; 16]; FIELDS];

/// From a register's worth of records to their fields, or back. A field has `width` words.
const fn sources(fields: usize, width: usize, to_fields: bool) -> Sources {
    let (mut sources, mut word) = ([[0; 16]; FIELDS], 0);
    while word < 16 * fields && fields <= FIELDS {
        let (record, field) = (word / width / fields, word / width % fields);
        let apart = 16 * field + record * width + word % width;
        let (to, from) = if to_fields {
            (apart, word)
        } else {
            (word, apart)
        };
        sources[to / 16][to % 16] = from as u32;
        word += 1;
    }
    sources
}

functions! {
    /// The items at `indices`, among the first `len` items or the first [`WINDOW`], if that is
    /// fewer.
    pub unsafe fn pick(items: *const f32, len: usize, indices: Lanes<u32>) -> Lanes<f32> {
        let [a, b, c, d] = if len >= WINDOW {
            registers!(4, |i| _mm512_loadu_ps(items.add(16 * i)))
        } else {
            let present = (1_u64 << len) - 1;
            registers!(4, |i| _mm512_maskz_loadu_ps((present >> (16 * i)) as u16, items.wrapping_add(16 * i)))
        };
        let indices = register(&indices, 0);
        join([_mm512_mask_blend_ps(
            _mm512_test_epi32_mask(indices, _mm512_set1_epi32(32)),
            _mm512_permutex2var_ps(a, indices, b),
            _mm512_permutex2var_ps(c, indices, d),
        )])
    }

    /// Turns sixteen `T`s into the layout of lanes, or back. All fields have `WIDTH` words.
    pub unsafe fn transpose<T, const WIDTH: usize, const TO_FIELDS: bool>(from: *const T, to: *mut T) {
        let fields = size_of::<T>() / 4 / WIDTH;
        let sources = const { &sources(size_of::<T>() / 4 / WIDTH, WIDTH, TO_FIELDS) };
        for half in 0..WIDTH {
            let place = |apart, index| if apart { index * WIDTH + half } else { half * fields + index };
            for (index, sources) in sources[..fields].iter().enumerate() {
                let sources = _mm512_loadu_epi32(sources.as_ptr().cast());
                let load = |source| _mm512_loadu_si512(from.cast::<__m512i>().add(place(!TO_FIELDS, source)));
                let mut words = _mm512_permutex2var_epi32(load(0), sources, load(1 % fields));
                for source in 2..fields {
                    let here = _mm512_cmpeq_epi32_mask(_mm512_srli_epi32::<4>(sources), _mm512_set1_epi32(source as i32));
                    words = _mm512_mask_permutexvar_epi32(words, here, sources, load(source));
                }
                _mm512_storeu_si512(to.cast::<__m512i>().add(place(TO_FIELDS, index)), words);
            }
        }
    }
}
