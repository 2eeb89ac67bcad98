//! What an expression stands for while code is emitted.

use crate::Element;
use crate::ir::{Function, Kind, Type};
use crate::window::Axis;

/// OpenCL C 1.2 has no generic pointers, so a function is emitted once for each
/// combination of spaces that its references point into.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Space {
    Private,
    Global,
    /// Global memory that the kernel may write.
    Output,
    Constant,
    /// The memory of a group of threads.
    Shared,
}

/// A C expression of an element's type.
#[derive(Clone, Debug)]
pub(super) struct Place {
    pub(super) code: String,
    pub(super) ty: &'static Type,
    pub(super) space: Space,
    /// Whether Rust has a reference to the place here, and not its value.
    pub(super) borrowed: bool,
    pub(super) nature: Nature,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Nature {
    /// It may be assigned later.
    Variable,
    /// It keeps its value.
    Fixed,
    /// It keeps its value, and has no address.
    Literal,
}

impl Place {
    pub(super) fn new(code: impl Into<String>, ty: &'static Type, nature: Nature) -> Self {
        Self {
            code: code.into(),
            ty,
            space: Space::Private,
            borrowed: false,
            nature,
        }
    }

    pub(super) fn number(code: impl Into<String>) -> Self {
        Self::new(code, u64::TYPE, Nature::Literal)
    }

    /// A place in memory that kernels only read.
    pub(super) fn read_only(code: String, ty: &'static Type, space: Space) -> Self {
        Self {
            space,
            ..Self::new(code, ty, Nature::Fixed)
        }
    }

    pub(super) fn unit() -> Self {
        Self::new("", <()>::TYPE, Nature::Fixed)
    }

    /// The same place, once nothing more will be assigned to it.
    pub(super) fn fixed(self) -> Self {
        Self {
            nature: Nature::Fixed,
            ..self
        }
    }

    /// A type of size zero has no C type, and its values need no code.
    pub(super) fn is_empty(&self) -> bool {
        self.ty.size() == 0
    }
}

/// A slice, a matrix, a tensor or a window: a pointer to items, and the values that [`Self::parts`] lists.
#[derive(Clone, Debug)]
pub(super) struct View {
    pub(super) kind: Kind,
    pub(super) space: Space,
    pub(super) pointer: String,
    pub(super) parts: Vec<String>,
}

impl View {
    /// The names and types of what accompanies the pointer. A large fill is a pointer to it.
    pub(super) fn parts(kind: Kind) -> Vec<(String, &'static Type)> {
        let numbers = |names: &[&str]| names.iter().map(|&name| (name.into(), u64::TYPE)).collect();
        match kind {
            Kind::Matrix(_) => numbers(&["rows", "cols"]),
            Kind::Tensor(_) => numbers(&["layers", "rows", "cols"]),
            Kind::Window(ty, rank) => {
                let along = [
                    ("axis", Axis::TYPE),
                    ("centre", u64::TYPE),
                    ("stride", i64::TYPE),
                    ("fill", ty),
                ];
                let along =
                    (0..rank).flat_map(|k| along.map(|(name, ty)| (format!("{name}{k}"), ty)));
                [("interior".into(), bool::TYPE)]
                    .into_iter()
                    .chain(along)
                    .collect()
            }
            _ => numbers(&["len"]),
        }
    }

    pub(super) fn item(&self, index: &str) -> Place {
        let nature = match self.space {
            Space::Private | Space::Output => Nature::Variable,
            Space::Global | Space::Constant | Space::Shared => Nature::Fixed,
        };
        let code = format!("{}[{index}]", self.pointer);
        Place {
            space: self.space,
            ..Place::new(code, self.kind.item(), nature)
        }
    }
}

#[derive(Clone, Debug)]
pub(super) enum Value {
    Place(Place),
    View(View),
}

impl Value {
    pub(super) fn space(&self) -> Space {
        match self {
            Self::Place(Place { space, .. }) | Self::View(View { space, .. }) => *space,
        }
    }

    /// rustc has checked the types, so an element is where one is expected.
    pub(super) fn place(self) -> Place {
        match self {
            Self::Place(place) => place,
            Self::View(view) => unreachable!("{view:?} is not an element"),
        }
    }
}

impl From<Place> for Value {
    fn from(place: Place) -> Self {
        Self::Place(place)
    }
}

/// How an input is passed to a C function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Form {
    Copy(&'static Type),
    Pointer(&'static Type, Space),
    View(Kind, Space),
}

impl Form {
    /// The form of `function`'s input, for data in `space`.
    pub(super) fn of(function: &Function, input: usize, space: Space) -> Self {
        match function.inputs[input] {
            Kind::Reference(ty) | Kind::Element(ty) if ty.size() == 0 => Self::Copy(ty),
            Kind::Element(ty) if input >= function.captures || matches!(ty, Type::Scalar(_)) => {
                Self::Copy(ty)
            }
            Kind::Element(ty) | Kind::Reference(ty) => Self::Pointer(ty, space),
            kind => Self::View(kind, space),
        }
    }

    /// The form that a skeleton would give it.
    pub(super) fn typical(function: &Function, input: usize) -> Self {
        let is_element = matches!(
            function.inputs[input],
            Kind::Element(_) | Kind::Reference(_)
        );
        Self::of(
            function,
            input,
            if is_element {
                Space::Private
            } else {
                Space::Global
            },
        )
    }
}
