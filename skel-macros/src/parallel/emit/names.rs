//! The variables of generated code, and how it writes types and polynomials.

use proc_macro2::{Ident, Literal, Span, TokenStream};

use crate::names::{self, code};
use crate::parallel::affine::{Atom, Poly};
use crate::parallel::classes::{Class, INTEGER};
use crate::parallel::tree::{Kind, Local, LoopId, Nest, Node, Operator};

/// `code!` for what stands nowhere in the user's source.
macro_rules! host {
    ($($tokens:tt)*) => {
        $crate::names::code!(proc_macro2::Span::call_site() => $($tokens)*)
    };
}
pub(super) use host;

/// A variable such as `__array2`.
pub fn variable(stem: &str, number: usize) -> Ident {
    names::numbered(stem, number, Span::call_site())
}

/// A kernel takes no name for a captured kernel that begins with `__`, or has the hygiene of its own.
pub fn function(number: usize, span: Span) -> Ident {
    Ident::new(
        &format!("skel_function{number}"),
        Span::call_site().located_at(span),
    )
}

/// A name or an operator.
pub fn word(text: &str, span: Span) -> TokenStream {
    let tokens: TokenStream = text.parse().expect("this is Rust");
    let place = |mut token: proc_macro2::TokenTree| {
        token.set_span(span);
        token
    };
    tokens.into_iter().map(place).collect()
}

/// The type of an index.
pub fn shape(rank: usize) -> TokenStream {
    let axes = vec![host!(::core::primitive::usize); rank];
    if rank == 1 {
        host!(#(#axes)*)
    } else {
        host!((#(#axes),*))
    }
}

/// `((a, b), c)`.
pub fn pairs(parts: impl IntoIterator<Item = TokenStream>) -> TokenStream {
    parts
        .into_iter()
        .reduce(|all, next| host!((#all, #next)))
        .unwrap_or_else(|| host!(_))
}

pub fn zero(name: &str) -> TokenStream {
    let text = if name == "bool" {
        "false".into()
    } else {
        format!("0{name}")
    };
    word(&text, names::generated(Span::call_site()))
}

/// An `Int`, of a polynomial that has no loops.
pub fn int(poly: &Poly) -> TokenStream {
    let atom = |atom: &Atom| match atom {
        Atom::Loop(_) => unreachable!("a coefficient has no loop"),
        &Atom::Scalar(scalar) => {
            let value = variable("value", scalar);
            host!(__loops::Int::of(#value))
        }
        &Atom::Length(array, axis) => {
            let len = length(array, axis);
            host!(__loops::Int::of(#len))
        }
        Atom::Apply(name, a, b) => {
            let (name, a, b) = (word(name, Span::call_site()), int(a), int(b));
            host!(#a.#name(#b))
        }
    };
    let term = |(atoms, &factor): (&Vec<Atom>, &i128)| {
        let constant = Literal::i64_unsuffixed(factor as i64);
        let constant =
            (factor != 1 || atoms.is_empty()).then(|| host!(__loops::Int::new(#constant)));
        let factors = constant.into_iter().chain(atoms.iter().map(atom));
        product(factors)
    };
    let sum = poly.0.iter().map(term).reduce(|a, b| host!((#a + #b)));
    sum.unwrap_or_else(|| host!(__loops::Int::new(0)))
}

pub fn product(factors: impl Iterator<Item = TokenStream>) -> TokenStream {
    let product = factors.reduce(|a, b| host!((#a * #b)));
    product.expect("there is a factor")
}

pub fn length(array: usize, axis: Option<usize>) -> TokenStream {
    let array = variable("lent", array);
    axis.map_or_else(|| host!(#array.len), |axis| host!(#array.axis(#axis)))
}

pub fn form(poly: &Poly) -> TokenStream {
    let term = |id| {
        let (axis, coefficient) = (variable("axis", id), int(&poly.coefficient(id)));
        host!((#axis, #coefficient))
    };
    let (offset, terms) = (int(&poly.over(&[])), poly.loops().into_iter().map(term));
    host!(__loops::Form(#offset, &[#(#terms),*]))
}

pub fn axes(loops: &[LoopId]) -> TokenStream {
    let axes = loops.iter().map(|&id| variable("axis", id));
    host!(&[#(#axes),*])
}

impl Nest {
    /// A variable that has the type of a class, if a leaf has.
    fn leaf(&self, class: Class) -> Option<Ident> {
        let is_it = |own: &Class| self.classes.are_same(*own, class);
        let find =
            |stem, classes: Vec<Class>| Some(variable(stem, classes.iter().position(is_it)?));
        find("value", self.scalars.iter().map(|it| it.class).collect())
            .or_else(|| find("item", self.arrays.iter().map(|it| it.class).collect()))
            .or_else(|| find("example", self.inferred().collect()))
    }

    /// The classes of the unnamed types, and then those of the functions' arguments and results.
    pub(super) fn inferred(&self) -> impl Iterator<Item = Class> {
        let functions = self
            .functions
            .iter()
            .flat_map(|it| it.classes.iter().copied());
        self.unnamed.iter().map(|it| it.1).chain(functions)
    }

    /// The name of a class. With no leaf, that is what rustc falls back on.
    pub(super) fn type_name(&self, class: Class) -> Option<&'static str> {
        let fallback = if self.classes.may_be(class, INTEGER) {
            "i32"
        } else {
            "f64"
        };
        self.classes
            .name(class)
            .or(self.leaf(class).is_none().then_some(fallback))
    }

    /// Some value of a class.
    pub(super) fn example(&self, class: Class) -> TokenStream {
        let leaf = self.leaf(class);
        self.type_name(class).map_or_else(|| host!(#leaf), zero)
    }

    /// Gives the literals in `value` their type.
    pub(super) fn typed(&self, class: Class, value: TokenStream, span: Span) -> TokenStream {
        let example = self.example(class);
        match self.classes.name(class) {
            Some(_) => value,
            None => code!(span => ::skel::__loops::typed_like(#example, #value)),
        }
    }

    /// A local's first `value`, with its type. What gives a literal that type in the loop as written
    /// may be in another launch.
    pub(super) fn pinned(&self, local: Local, node: &Node, value: TokenStream) -> TokenStream {
        let class = self.locals[local].1;
        let is_literal = |kind: &Kind| matches!(kind, Kind::Literal(_, own) if self.classes.are_same(*own, class));
        match self.leaf(class).is_some() && node.any(&is_literal) {
            true => self.typed(class, value, node.span),
            false => value,
        }
    }

    pub(super) fn cast(&self, class: Class, value: TokenStream, span: Span) -> TokenStream {
        let example = self.example(class);
        match self.type_name(class).map(|name| word(name, span)) {
            Some(name) => code!(span => (#value as #name)),
            None => code!(span => ::skel::__loops::cast_like(#example, #value)),
        }
    }

    /// An `Operator` of skel-core.
    pub(super) fn operator(&self, operator: Operator, class: Class) -> TokenStream {
        let name = word(&format!("{operator:?}").to_lowercase(), Span::call_site());
        let example = self.example(class);
        host!(__loops::#name(#example))
    }
}
