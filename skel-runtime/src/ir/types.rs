//! The layouts of elements.

/// A number or a `bool`. `usize`, `isize` and enums are their integers.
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
    pub const fn range(self) -> (i128, i128) {
        match self {
            Self::Signed(bits) => (-(1 << (bits - 1)), (1 << (bits - 1)) - 1),
            _ => (0, (1 << self.bits()) - 1),
        }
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

    /// A record's field.
    pub fn field(&self, name: &str) -> Option<&'static Field> {
        match self {
            Self::Record { fields, .. } => fields.iter().find(|field| field.name == name),
            _ => None,
        }
    }

    #[inline]
    pub const fn size(&self) -> usize {
        match self {
            Self::Scalar(scalar) => scalar.bits() as usize / 8,
            Self::Array(item, len) => item.size() * *len,
            Self::Record { size, .. } => *size,
        }
    }

    /// Whether the type is this scalar or has one inside.
    pub fn holds(&self, scalar: Scalar) -> bool {
        match self {
            Self::Scalar(own) => *own == scalar,
            Self::Array(item, _) => item.holds(scalar),
            Self::Record { fields, .. } => fields.iter().any(|field| field.ty.holds(scalar)),
        }
    }

    /// Copies a value's bytes, with zeros for its padding.
    ///
    /// # Safety
    /// `value` points to a value of this type.
    pub unsafe fn bytes(&self, value: *const u8) -> Vec<u8> {
        let mut bytes = vec![0; self.size()];
        self.each_scalar(0, &mut |offset, size| {
            // SAFETY: a scalar of the value lies here, and scalars are initialised.
            let scalar = unsafe { std::slice::from_raw_parts(value.add(offset), size) };
            bytes[offset..][..size].copy_from_slice(scalar);
        });
        bytes
    }

    fn each_scalar(&self, offset: usize, visit: &mut dyn FnMut(usize, usize)) {
        match self {
            Self::Scalar(_) => visit(offset, self.size()),
            Self::Array(item, len) => {
                (0..*len).for_each(|i| item.each_scalar(offset + i * item.size(), visit));
            }
            Self::Record { fields, .. } => {
                for field in *fields {
                    field.ty.each_scalar(offset + field.offset, visit);
                }
            }
        }
    }
}
