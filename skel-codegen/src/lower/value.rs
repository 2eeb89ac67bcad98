//! What an expression of the IR stands for while it is lowered.

use std::rc::Rc;

use skel_runtime::ir::{Function, Kind, Scalar, Type};

use super::inlining::Closure;
use super::position::Width;
use super::window::{Part, Reach};
use crate::tree::{CType, Expr, Space};

/// A C expression of an element's type.
#[derive(Clone, Debug)]
pub(super) struct Place {
    pub(super) expr: Expr,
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

impl Nature {
    fn of_memory(space: Space) -> Self {
        match space {
            Space::Private | Space::Output => Self::Variable,
            Space::Global | Space::Constant | Space::Shared => Self::Fixed,
        }
    }
}

impl Place {
    pub(super) fn new(expr: Expr, ty: &'static Type, nature: Nature) -> Self {
        Self {
            expr,
            ty,
            space: Space::Private,
            borrowed: false,
            nature,
        }
    }

    pub(super) fn number(expr: Expr) -> Self {
        Self::new(expr, Type::U64, Nature::Literal)
    }

    /// A `usize` that is known.
    pub(super) fn length(len: usize) -> Expr {
        Expr::Integer(Scalar::Unsigned(64), len as i128)
    }

    /// A place in memory that kernels only read.
    pub(super) fn read_only(expr: Expr, ty: &'static Type, space: Space) -> Self {
        Self {
            space,
            ..Self::new(expr, ty, Nature::Fixed)
        }
    }

    pub(super) fn unit() -> Self {
        Self::new(Expr::Empty, Type::UNIT, Nature::Fixed)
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

    pub(super) fn field(&self, name: &str) -> Self {
        let field = self.ty.field(name).expect("rustc has found the field");
        Self {
            expr: Expr::Field(Box::new(self.expr.clone()), field.name),
            ty: field.ty,
            borrowed: false,
            ..*self
        }
    }

    /// The numbers of an index or a shape.
    pub(super) fn coordinates(&self) -> Vec<Self> {
        match self.ty {
            Type::Record { fields, .. } => fields.iter().map(|it| self.field(it.name)).collect(),
            _ => vec![self.clone()],
        }
    }

    /// The scalars of a value that holds no enum, field by field and item by item.
    pub(super) fn scalars(&self) -> Vec<Self> {
        let parts = match self.ty {
            Type::Scalar(_) => return vec![self.clone()],
            Type::Array(_, len) => (0..*len).map(|index| self.at(index)).collect(),
            _ => self.coordinates(),
        };
        parts.iter().flat_map(Self::scalars).collect()
    }

    fn array(&self) -> (&'static Type, usize) {
        let Type::Array(item, len) = self.ty else {
            unreachable!("{:?} is not an array", self.ty)
        };
        (item, *len)
    }

    pub(super) fn len(&self) -> usize {
        self.array().1
    }

    pub(super) fn item(&self, index: Expr) -> Self {
        Self {
            expr: self.expr.clone().item(index),
            ty: self.array().0,
            borrowed: false,
            nature: match Nature::of_memory(self.space) {
                Nature::Variable => self.nature,
                fixed => fixed,
            },
            space: self.space,
        }
    }

    pub(super) fn at(&self, index: usize) -> Self {
        self.item(Expr::number(index))
    }
}

/// A slice, a matrix, a tensor or a window: a pointer to items, and the values that [`Self::parts`] lists.
#[derive(Clone, Debug)]
pub(super) struct View {
    pub(super) kind: Kind,
    pub(super) space: Space,
    pub(super) reach: Reach,
    pub(super) pointer: Expr,
    pub(super) parts: Vec<Expr>,
}

impl View {
    pub(super) fn slice(item: &'static Type, space: Space, pointer: Expr, len: Expr) -> Self {
        Self {
            kind: Kind::Slice(item),
            space,
            reach: Reach::default(),
            pointer,
            parts: vec![len],
        }
    }

    /// The pointer of a slice that has no bytes.
    pub(super) fn null(item: &'static Type, space: Space) -> Expr {
        Expr::number(0).cast(CType::Pointer(item, space))
    }

    /// The names and types of what accompanies the pointer.
    pub(super) fn parts(
        kind: Kind,
        space: Space,
        reach: Reach,
        width: Width,
    ) -> Vec<(String, &'static Type)> {
        let numbers = |names: &[&str]| names.iter().map(|&name| (name.into(), Type::U64)).collect();
        match kind {
            Kind::Matrix(_) => numbers(&["rows", "cols"]),
            Kind::Tensor(_) => numbers(&["layers", "rows", "cols"]),
            Kind::Window(window) => {
                let all = Part::all(window.rank, space, reach).into_iter();
                all.map(|part| part.parameter(window, width)).collect()
            }
            _ => numbers(&["len"]),
        }
    }

    pub(super) fn item(&self, index: Expr) -> Place {
        let nature = Nature::of_memory(self.space);
        Place {
            space: self.space,
            ..Place::new(self.pointer.clone().index(index), self.kind.item(), nature)
        }
    }
}

#[derive(Clone, Debug)]
pub(super) enum Value {
    Place(Place),
    View(View),
    Bundle(Vec<(&'static str, Value)>),
    Closure(Rc<Closure>),
}

impl Value {
    pub(super) fn space(&self) -> Space {
        match self {
            Self::Place(Place { space, .. }) | Self::View(View { space, .. }) => *space,
            Self::Bundle(_) | Self::Closure(_) => Space::Private,
        }
    }

    pub(super) fn field(self, name: &str) -> Self {
        let Self::Bundle(members) = self else {
            return self.place().field(name).into();
        };
        let member = members.into_iter().find(|member| member.0 == name);
        member.expect("rustc has found the field").1
    }

    /// The value, or those of all a bundle's operands.
    pub(super) fn operands(self) -> Vec<Self> {
        match self {
            Self::Bundle(members) => members.into_iter().flat_map(|it| it.1.operands()).collect(),
            other => vec![other],
        }
    }

    /// rustc has checked the types, so an element is where one is expected.
    pub(super) fn place(self) -> Place {
        match self {
            Self::Place(place) => place,
            other => unreachable!("{other:?} is not an element"),
        }
    }

    /// A view, or an array as a slice.
    pub(super) fn items(self) -> View {
        let array = match self {
            Self::View(view) => return view,
            array => array.place(),
        };
        let ((item, len), space) = (array.array(), array.space);
        let pointer = match array.is_empty() {
            true => View::null(item, space),
            false => Expr::Items(Box::new(array.expr)),
        };
        View::slice(item, space, pointer, Place::length(len))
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
    View(Kind, Space, Reach),
}

impl Form {
    /// The kind of each of a function's inputs, with bundles taken apart, and whether it is captured.
    pub(super) fn inputs(function: &Function) -> impl Iterator<Item = (Kind, bool)> {
        function
            .inputs
            .iter()
            .enumerate()
            .flat_map(|(input, kind)| {
                let is_capture = input < function.captures || matches!(kind, Kind::Bundle(_));
                kind.operands().into_iter().map(move |it| (it, is_capture))
            })
    }

    /// The form of an input, for data in `space`.
    pub(super) fn of(kind: Kind, is_capture: bool, space: Space) -> Self {
        match kind {
            Kind::Reference(ty) | Kind::Element(ty) if ty.size() == 0 => Self::Copy(ty),
            Kind::Element(ty) if !is_capture || matches!(ty, Type::Scalar(_)) => Self::Copy(ty),
            Kind::Element(ty) | Kind::Reference(ty) => Self::Pointer(ty, space),
            kind => Self::View(kind, space, Reach::default()),
        }
    }

    /// The form that a skeleton would give it.
    pub(super) fn typical(kind: Kind, is_capture: bool) -> Self {
        let space = match kind {
            Kind::Element(_) | Kind::Reference(_) => Space::Private,
            _ => Space::Global,
        };
        Self::of(kind, is_capture, space)
    }
}
