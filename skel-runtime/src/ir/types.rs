//! The layouts of elements.

use std::slice;

use super::enums::Enum;

/// A number or a `bool`. `usize`, `isize`, `char` and enums with no fields are their integers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scalar {
    Bool,
    /// An integer of this many bits.
    Signed(u32),
    Unsigned(u32),
    Float(u32),
}

impl Scalar {
    pub const fn bits(self) -> u32 {
        match self {
            Self::Bool => 8,
            Self::Signed(bits) | Self::Unsigned(bits) | Self::Float(bits) => bits,
        }
    }

    pub const fn is_integer(self) -> bool {
        matches!(self, Self::Signed(_) | Self::Unsigned(_))
    }

    /// The integer of this type that `bytes` start with.
    pub fn integer(self, bytes: &[u8]) -> i128 {
        use bytemuck::pod_read_unaligned as read;
        let bits: u64 = match self.bits() {
            8 => bytes[0].into(),
            16 => read::<u16>(&bytes[..2]).into(),
            32 => read::<u32>(&bytes[..4]).into(),
            _ => read(&bytes[..8]),
        };
        let unused = 64 - self.bits();
        match self {
            Self::Signed(_) => ((bits << unused) as i64 >> unused).into(),
            _ => bits.into(),
        }
    }

    /// The float of this type that `bytes` start with.
    pub fn float(self, bytes: &[u8]) -> f64 {
        match self.bits() {
            32 => bytemuck::pod_read_unaligned::<f32>(&bytes[..4]).into(),
            _ => bytemuck::pod_read_unaligned(&bytes[..8]),
        }
    }

    /// An integer type's least and greatest values.
    pub const fn limits(self) -> (i128, u128) {
        let unused = 128 - self.bits();
        match self {
            Self::Signed(_) => (i128::MIN >> unused, u128::MAX >> 1 >> unused),
            _ => (0, u128::MAX >> unused),
        }
    }

    /// The same, for up to 64 bits.
    pub const fn range(self) -> (i128, i128) {
        (self.limits().0, self.limits().1 as i128)
    }
}

/// An element's layout, as rustc chose it.
#[derive(Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Scalar(Scalar),
    Array(&'static Type, usize),
    /// A struct or a tuple.
    Record {
        name: &'static str,
        size: usize,
        fields: &'static [Field],
    },
    Enum(&'static Enum),
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Field {
    pub name: &'static str,
    pub offset: usize,
    pub ty: &'static Type,
}

impl Type {
    pub const BOOL: &Self = &Self::Scalar(Scalar::Bool);
    pub const U32: &Self = &Self::Scalar(Scalar::Unsigned(32));
    pub const U64: &Self = &Self::Scalar(Scalar::Unsigned(64));
    pub const I32: &Self = &Self::Scalar(Scalar::Signed(32));
    pub const I64: &Self = &Self::Scalar(Scalar::Signed(64));
    pub const UNIT: &Self = &Self::Record {
        name: "Tuple",
        size: 0,
        fields: &[],
    };

    /// An integer of 128 bits is a record of its halves, under a name that no struct can have.
    pub const U128: &Self = &Self::halves("128 bits");
    pub const I128: &Self = &Self::halves("128 bits, signed");

    const fn halves(name: &'static str) -> Self {
        const IS_LITTLE: usize = cfg!(target_endian = "little") as usize;
        const HALVES: &[Field] = &[
            Field {
                name: "high",
                offset: 8 * IS_LITTLE,
                ty: Type::U64,
            },
            Field {
                name: "low",
                offset: 8 - 8 * IS_LITTLE,
                ty: Type::U64,
            },
        ];
        Self::Record {
            name,
            size: 16,
            fields: HALVES,
        }
    }

    pub const fn is_wide(&self) -> bool {
        matches!(self, Self::Record { name, .. } if matches!(name.as_bytes(), [b'1', ..]))
    }

    /// The type of an index or a shape of this rank: a `usize`, or a tuple of them.
    pub fn index(rank: usize) -> &'static Self {
        macro_rules! tuple {
            ($ty:ty, $($index:tt)*) => {
                &Self::Record {
                    name: "Tuple",
                    size: size_of::<$ty>(),
                    fields: &[$(Field {
                        name: stringify!($index),
                        offset: std::mem::offset_of!($ty, $index),
                        ty: Self::U64,
                    }),*],
                }
            };
        }
        match rank {
            1 => Self::U64,
            2 => const { tuple!((usize, usize), 0 1) },
            _ => const { tuple!((usize, usize, usize), 0 1 2) },
        }
    }

    /// A record's fields, or an enum's variants.
    pub const fn fields(&self) -> &'static [Field] {
        match self {
            Self::Record { fields, .. } => fields,
            Self::Enum(layout) => layout.variants,
            _ => &[],
        }
    }

    pub fn field(&self, name: &str) -> Option<&'static Field> {
        self.fields().iter().find(|field| field.name == name)
    }

    /// The bytes of the largest scalar inside, or zero.
    pub const fn largest_scalar(&self) -> usize {
        match self {
            Self::Scalar(_) => self.size(),
            Self::Array(item, _) => item.largest_scalar(),
            Self::Enum(layout) => layout.word(),
            Self::Record { fields, .. } => {
                let (mut largest, mut field) = (0, 0);
                while field < fields.len() {
                    let own = fields[field].ty.largest_scalar();
                    largest = if own > largest { own } else { largest };
                    field += 1;
                }
                largest
            }
        }
    }

    #[inline]
    pub const fn size(&self) -> usize {
        match self {
            Self::Scalar(scalar) => scalar.bits() as usize / 8,
            Self::Array(item, len) => item.size() * *len,
            Self::Record { size, .. } => *size,
            Self::Enum(layout) => layout.size,
        }
    }

    /// Whether the type is this scalar or has one inside.
    pub fn holds(&self, scalar: Scalar) -> bool {
        match self {
            Self::Scalar(own) => *own == scalar,
            Self::Array(item, _) => item.holds(scalar),
            _ => self.fields().iter().any(|field| field.ty.holds(scalar)),
        }
    }

    /// Copies a value's bytes, with zeros for its padding.
    ///
    /// # Safety
    /// `value` points to a value of this type.
    pub unsafe fn bytes(&self, value: *const u8) -> Vec<u8> {
        let mut bytes = vec![0; self.size()];
        // SAFETY: by the caller's promise.
        unsafe { self.copy(value, &mut bytes) };
        bytes
    }

    /// # Safety
    /// `from` points to a value of this type.
    unsafe fn copy(&self, from: *const u8, to: &mut [u8]) {
        // SAFETY: each part of the value lies at its offset, and scalars are initialised.
        unsafe {
            let mut part = |ty: &Self, offset: usize| ty.copy(from.add(offset), &mut to[offset..]);
            match self {
                Self::Scalar(_) => {
                    to[..self.size()].copy_from_slice(slice::from_raw_parts(from, self.size()))
                }
                Self::Array(item, len) => (0..*len).for_each(|i| part(item, i * item.size())),
                Self::Record { fields, .. } => fields.iter().for_each(|it| part(it.ty, it.offset)),
                Self::Enum(layout) => {
                    let variant = layout.variant(from);
                    if layout.is_tagged(variant) {
                        part(&Self::Scalar(layout.tag.scalar), layout.tag.offset);
                    }
                    part(layout.variants[variant].ty, 0);
                }
            }
        }
    }
}
