//! Sixteen gangs, transposed: lane `i` of gang `j` becomes lane `j` of gang `i`.

use std::mem::MaybeUninit;

use super::value::leaf_at;
use super::{LANES, Lanes, Leaves, QUAD, Simd, Strands};
use crate::Element;

/// The `QUAD` gangs from number `first` on, in the transpose of the sixteen at `gangs`. The scalar at
/// the offset `except` is neither read nor written.
#[cfg_attr(not(debug_assertions), inline(always))]
pub unsafe fn transposed<T: Element>(
    gangs: *const Lanes<T>,
    first: usize,
    except: Option<usize>,
) -> [Lanes<T>; QUAD] {
    struct Transpose<T> {
        gangs: *mut Lanes<T>,
        first: usize,
        except: Option<usize>,
        quad: *mut Lanes<T>,
    }
    impl<T> Leaves for Transpose<T> {
        #[inline(always)]
        unsafe fn leaf<P: Simd>(&self, offset: usize) {
            if self.except == Some(offset) {
                return;
            }
            // The lanes of a 128-bit integer are its low words, and then its high ones.
            if const { size_of::<P>() == 16 } {
                self.leaf::<u64>(offset);
                return self.leaf::<u64>(offset + 8);
            }
            let leaf = |gangs: *mut Lanes<T>, n| leaf_at::<P::Bits>(gangs.add(n).cast(), offset);
            let mut strands = Strands([std::ptr::null::<P::Bits>(); LANES]);
            for (n, strand) in strands.0.iter_mut().enumerate() {
                *strand = leaf(self.gangs, n).cast();
            }
            let [a, b, c, d] = strands.quad(self.first);
            *leaf(self.quad, 0) = a;
            *leaf(self.quad, 1) = b;
            *leaf(self.quad, 2) = c;
            *leaf(self.quad, 3) = d;
        }
    }
    let mut quad = MaybeUninit::<[Lanes<T>; QUAD]>::uninit();
    let transpose = Transpose {
        gangs: gangs.cast_mut(),
        first,
        except,
        quad: quad.as_mut_ptr().cast(),
    };
    T::leaves(&transpose, 0);
    quad.assume_init()
}

/// Writes the whole transpose of the sixteen at `gangs` to sixteen others.
#[inline(always)]
pub unsafe fn transpose_into<T: Element>(gangs: *const Lanes<T>, to: *mut Lanes<T>) {
    for first in (0..LANES).step_by(QUAD) {
        let quad = to.add(first).cast::<[Lanes<T>; QUAD]>();
        quad.write(transposed(gangs, first, None));
    }
}
