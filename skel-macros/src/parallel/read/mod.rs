//! Reads a `for` into a [`Nest`], or says what keeps it as written.

mod calls;
mod expression;
mod iterator;
mod loops;
mod place;
mod statement;

use proc_macro2::{Ident, Span};
use quote::ToTokens;
use syn::visit_mut::VisitMut;
use syn::{Error, ExprForLoop, Lifetime, Result};

pub use self::calls::is_own_math;
pub use self::loops::{MOST_UNROLLED, literal_rounds};
use super::classes::Class;
use super::path::{Path, Variables};
use super::refusal::{quoted, refuse};
use super::tree::{ArrayId, Kind, Local, Nest, Node, Origin, Unnamed};
use crate::parse::is_same;

/// A value and its type.
type Typed = (Node, Class);

/// A slice of an array. Its nodes have the same values wherever they are used.
#[derive(Clone)]
struct Slice {
    array: ArrayId,
    /// None for the whole array.
    offset: Option<Node>,
    len: Node,
}

/// What a name stands for. References exist only while a body is read.
#[derive(Clone)]
enum Term {
    Value(Local),
    Slice(Slice),
    /// A `&mut` to the item with these coordinates.
    Item(ArrayId, Vec<Node>),
}

/// A loop that `break` and `continue` can name.
struct Open {
    label: Option<Lifetime>,
    /// The blocks that those two end, and whether any does.
    exits: [(usize, bool); 2],
}

struct Reader<'a> {
    nest: Nest,
    root: &'a ExprForLoop,
    variables: &'a Variables,
    scope: Vec<(Ident, Term)>,
    open: Vec<Open>,
    labels: usize,
    /// The statements so far of the innermost block.
    statements: Vec<Node>,
    /// Whether an expression may add `let`s to those, as all of it is sure to run.
    can_declare: bool,
    /// How many copies unrolling makes of the present statement.
    copies: usize,
}

pub fn read(root: &ExprForLoop, variables: &Variables) -> Result<Nest> {
    check_attributes(root)?;
    let mut reader = Reader {
        nest: Nest::default(),
        root,
        variables,
        scope: Vec::new(),
        open: Vec::new(),
        labels: 0,
        statements: Vec::new(),
        can_declare: false,
        copies: 1,
    };
    reader.for_loop(root)?;
    reader.nest.statements = reader.statements;
    check_paths(&reader.nest)?;
    Ok(reader.nest)
}

fn check_attributes(root: &ExprForLoop) -> Result<()> {
    struct Find(Result<()>);
    impl VisitMut for Find {
        fn visit_attribute_mut(&mut self, attribute: &mut syn::Attribute) {
            if attribute.path().is_ident("cfg") || attribute.path().is_ident("cfg_attr") {
                self.0 = refuse(attribute, "it has a `#[cfg]`");
            }
        }
    }
    let mut find = Find(Ok(()));
    find.visit_block_mut(&mut root.body.clone());
    find.0
}

/// Refuses a variable that the nest changes, and also reaches in another way.
fn check_paths(nest: &Nest) -> Result<()> {
    let arrays = nest.arrays.iter().map(|it| (&it.path, it.is_written));
    let scalars = nest.scalars.iter().map(|it| (&it.path, it.is_written));
    let privates = nest.unnamed.iter().filter_map(|it| match &it.0 {
        Unnamed::Private(path) => Some((path, true)),
        Unnamed::Alias(_) => None,
    });
    let paths: Vec<(&Path, bool)> = arrays.chain(scalars).chain(privates).collect();
    for (k, (written, _)) in paths.iter().enumerate().filter(|it| it.1.1) {
        let mut others = paths.iter().enumerate().filter(|other| other.0 != k);
        if let Some((_, (other, _))) = others.find(|other| other.1.0.may_overlap(written)) {
            return carried(&written.expr, &other.expr);
        }
    }
    Ok(())
}

/// The error for a variable that one round writes and another reads.
fn carried<T>(written: impl ToTokens, read: impl ToTokens) -> Result<T> {
    let reason = format!("{} may have its value from another round", quoted(&read));
    let mut error = Error::new_spanned(read, reason);
    let note = format!("{} is written here", quoted(&written));
    error.combine(Error::new_spanned(written, note));
    Err(error)
}

impl Reader<'_> {
    fn term(&self, name: &Ident) -> Option<&Term> {
        let bound = self.scope.iter().rfind(|bound| is_same(&bound.0, name));
        bound.map(|bound| &bound.1)
    }

    fn local(&mut self, origin: Origin, class: Class) -> Local {
        self.nest.locals.push((origin, class));
        self.nest.locals.len() - 1
    }

    /// Adds a `let` to the present block.
    fn declare(&mut self, (value, class): Typed, is_mutable: bool) -> Local {
        let origin = match is_mutable {
            true => Origin::Mutable,
            false => Origin::Let(value.clone()),
        };
        let (local, span) = (self.local(origin, class), value.span);
        self.statements
            .push(Node::new(Kind::Let(local), [value], span));
        local
    }

    /// A node that keeps the value which this one has now.
    fn fixed(&mut self, (value, class): Typed) -> Result<Node> {
        let span = value.span;
        match value.kind {
            Kind::Literal(..) | Kind::Scalar(_) | Kind::Length(..) => Ok(value),
            Kind::Local(local) if !matches!(self.nest.locals[local].0, Origin::Mutable) => {
                Ok(value)
            }
            _ if !self.can_declare => Err(Error::new(
                span,
                "it slices an array inside an expression; give the slice a `let`",
            )),
            _ => Ok(Node::new(
                Kind::Local(self.declare((value, class), false)),
                [],
                span,
            )),
        }
    }

    fn declaring<T>(&mut self, can_declare: bool, read: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.can_declare, can_declare);
        let result = read(self);
        self.can_declare = outer;
        result
    }

    fn unify(&mut self, a: Class, b: Class, span: Span) -> Result<()> {
        self.nest
            .classes
            .unify(a, b)
            .ok_or_else(|| not_primitive(span))
    }

    fn narrow(&mut self, class: Class, set: u8, span: Span) -> Result<()> {
        self.nest
            .classes
            .narrow(class, set)
            .ok_or_else(|| not_primitive(span))
    }
}

fn not_primitive(span: Span) -> Error {
    Error::new(span, "it computes with other types than numbers and `bool`")
}
