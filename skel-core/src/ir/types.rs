//! Layouts of elements, and the kinds of value that a kernel handles.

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
    pub const fn size(&self) -> usize {
        match self {
            Self::Scalar(scalar) => scalar.bits() as usize / 8,
            Self::Array(item, len) => item.size() * *len,
            Self::Record { size, .. } => *size,
        }
    }

    /// Whether it is this scalar or has one inside.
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
    pub(crate) unsafe fn bytes(&self, value: *const u8) -> Vec<u8> {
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

/// The type of a parameter or a capture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Element(&'static Type),
    Reference(&'static Type),
    Slice(&'static Type),
    Matrix(&'static Type),
    Tensor(&'static Type),
    /// A window of this rank.
    Window(&'static Type, usize),
}

impl Kind {
    /// The element that it is, refers to or holds.
    pub fn item(self) -> &'static Type {
        let (Self::Element(ty)
        | Self::Reference(ty)
        | Self::Slice(ty)
        | Self::Matrix(ty)
        | Self::Tensor(ty)
        | Self::Window(ty, _)) = self;
        ty
    }
}
