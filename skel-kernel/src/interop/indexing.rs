//! `value[k]`, for a type that has a fixed number of items.

/// Lets kernels read an item by its number. `$marker` is that of a function which does the same.
macro_rules! indexed {
    ([$($generics:tt)*] $ty:ty: [$item:ty; $len:literal] = $marker:ty, |$value:ident, $number:ident| $place:expr) => {
        const _: () = {
            use $crate::kernel::{At, Bounds, CheckIndexed, Indexable, Indexed, IndexedView};

            impl<$($generics)*> Indexed for $ty {
                type Index = usize;
                type Item = $item;
                type Marker = $marker;
            }

            impl<$($generics)*> Indexable for $ty {
                type View = IndexedView<Self>;
                type Indexer = IndexedView<Self>;
            }

            impl<$($generics)*> CheckIndexed<usize> for $ty {}

            impl<$($generics)*> std::ops::Index<At<usize>> for $ty {
                type Output = $item;

                #[inline(always)]
                fn index(&self, At($number, site): At<usize>) -> &$item {
                    let $value = self;
                    $number.check($len, site);
                    &$place
                }
            }
        };
    };
}
pub(super) use indexed;
