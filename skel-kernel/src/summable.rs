//! What sums take: numbers, and values that are made of them.

use crate::number::add;
use crate::{Element, Kernel, Number, kernel};

/// The items that `sum` takes: integers and floats, tuples and arrays of such items, and complex
/// numbers. They are added part by part.
///
/// rustc infers `Parts`. It is there because std could one day make a tuple a [`Number`].
#[diagnostic::on_unimplemented(
    message = "a sum takes numbers, or tuples or arrays of them, but the items are `{Self}`",
    note = "`map` them to numbers, or use `reduce`; `filter(..).count()` counts"
)]
pub trait Summable<Parts>: Element {
    #[doc(hidden)]
    fn skel_zero() -> Self;

    #[doc(hidden)]
    fn skel_addition() -> impl Kernel<(Self, Self), Output = Self>;
}

/// The parts of a number: it has none.
#[diagnostic::do_not_recommend]
impl<T: Number> Summable<()> for T {
    fn skel_zero() -> T {
        T::zero()
    }

    fn skel_addition() -> impl Kernel<(T, T), Output = T> {
        add()
    }
}

#[diagnostic::do_not_recommend]
impl<P, T: Summable<P>, const N: usize> Summable<[P; 1]> for [T; N] {
    fn skel_zero() -> Self {
        [T::skel_zero(); N]
    }

    fn skel_addition() -> impl Kernel<(Self, Self), Output = Self> {
        let add = T::skel_addition();
        kernel!(move |a: [T; N], b: [T; N]| {
            let mut sums = a;
            for k in 0..N {
                sums[k] = add(a[k], b[k]);
            }
            sums
        })
    }
}

macro_rules! tuples {
    ($(($($field:tt $ty:ident $parts:ident $add:ident),*))*) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($parts, $ty: Summable<$parts>),*> Summable<($($parts,)*)> for ($($ty,)*) {
            fn skel_zero() -> Self {
                ($($ty::skel_zero(),)*)
            }

            fn skel_addition() -> impl Kernel<(Self, Self), Output = Self> {
                $(let $add = $ty::skel_addition();)*
                kernel!(move |x: ($($ty,)*), y: ($($ty,)*)| ($($add(x.$field, y.$field),)*))
            }
        }
    )*};
}

tuples! {
    (0 A P a, 1 B Q b)
    (0 A P a, 1 B Q b, 2 C R c)
    (0 A P a, 1 B Q b, 2 C R c, 3 D S d)
    (0 A P a, 1 B Q b, 2 C R c, 3 D S d, 4 E T e)
    (0 A P a, 1 B Q b, 2 C R c, 3 D S d, 4 E T e, 5 F U f)
    (0 A P a, 1 B Q b, 2 C R c, 3 D S d, 4 E T e, 5 F U f, 6 G V g)
    (0 A P a, 1 B Q b, 2 C R c, 3 D S d, 4 E T e, 5 F U f, 6 G V g, 7 H W h)
}

#[cfg(feature = "num-complex")]
mod complex {
    use num_complex::Complex;

    use crate::{Kernel, Number, Summable, kernel};

    #[diagnostic::do_not_recommend]
    impl<T: Number> Summable<Complex<()>> for Complex<T> {
        fn skel_zero() -> Self {
            Self::new(T::zero(), T::zero())
        }

        fn skel_addition() -> impl Kernel<(Self, Self), Output = Self> {
            kernel!(|a: Complex<T>, b: Complex<T>| Complex {
                re: a.re.skel_plus(b.re),
                im: a.im.skel_plus(b.im)
            })
        }
    }
}
