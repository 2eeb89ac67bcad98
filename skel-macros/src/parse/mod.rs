//! From syntax to the tree. What is not in the kernel language is refused here, with a way forward.

mod adaptors;
mod binding;
mod call;
mod captures;
mod closure;
mod combinators;
mod control;
mod conversion;
mod expression;
mod indexed;
mod iteration;
mod iterator;
mod macros;
mod message;
mod method;
mod normalise;
mod pattern;
mod range;
mod scope;
mod slices;
mod template;
mod term;
mod term_pattern;
mod term_type;
mod terminals;
mod update;
mod vocabulary;

use std::cell::Cell;
use std::collections::BTreeMap;
use std::rc::Rc;

pub use captures::{Capture, capture_number};
pub use conversion::unwrapped;
pub use macros::FAULT;
pub use message::{REPORT, report_text};
pub use normalise::{cfg_attr_contents, normalise};
use proc_macro2::{Ident, Span};
use quote::ToTokens;
use scope::Binding;
pub use scope::is_same;
use syn::spanned::Spanned;
use syn::{Error, Expr, ExprPath, Pat, Result};
use term::Term;
pub use vocabulary::{BORROWING_TERMINALS, is_iterator, iterator_function};

use crate::tree::{Body, Borrows, Kind, Label, Local, Node, Operator, Role, Slot, Variable};

const ALLOCATES: &str = "a kernel cannot allocate; use an array of a fixed size";

/// Parses a normalised body.
pub fn body(captures: &[Capture], parameters: &[(&Pat, Role)], body: &Expr) -> Result<Body> {
    let has_inner_use = scope::check_items(body)?;
    let mut parser = Parser::default();
    for capture in captures {
        let words = capture.path().to_token_stream().to_string();
        let words: Vec<_> = words
            .split(|c: char| !c.is_alphanumeric())
            .filter(|word| !word.is_empty())
            .collect();
        let local = parser.local(&words.join("_"), false, Role::Capture);
        if let Capture::Callee(Expr::Path(path)) = capture {
            parser.callees.insert(local, path.clone());
        }
    }
    let mut patterns = Vec::new();
    for &(pattern, role) in parameters {
        match binding::simple_name(pattern) {
            Some(name) if matches!(role, Role::Closure(_)) => {
                parser.closure_parameter(name, role)?
            }
            Some(name) => _ = parser.bind_name(name, role),
            None => patterns.push((pattern, parser.local("argument", false, role))),
        }
    }
    let mut statements = Vec::new();
    for (pattern, local) in patterns {
        parser.bind(
            pattern,
            None,
            Kind::Local(local).at(pattern.span()).into(),
            &mut statements,
        )?;
    }
    let parameters = parser.scope.iter().map(|bound| &bound.name);
    let outer_names = (captures.iter().filter_map(Capture::variable))
        .chain(parameters)
        .cloned()
        .collect();
    let label = parser.label();
    parser.exits.push(Exit {
        name: None,
        leave: label,
        kind: ExitKind::Function,
    });
    statements.push(parser.expression(body)?);
    let root = block(label, sequence(statements, body.span()));
    if let Some((span, _)) = parser.closures.iter().find(|closure| !closure.1.get()) {
        return Err(Error::new(
            *span,
            "nothing in the kernel calls this closure; remove it",
        ));
    }
    Ok(Body {
        borrows: Borrows::of(&root, &parser.locals),
        locals: parser.locals,
        items: parser.items,
        has_inner_use,
        outer_names,
        pattern_names: parser.pattern_names,
        root,
    })
}

#[derive(Default)]
struct Parser {
    locals: Vec<Variable>,
    /// The names in scope, innermost last.
    scope: Vec<Binding>,
    /// What `break`, `continue` and `return` can leave, innermost last.
    exits: Vec<Exit>,
    /// The user's expression that a template stands for, while one is parsed.
    template: Option<Span>,
    /// How many loops are open.
    loops: usize,
    /// The first local of the innermost open closure that may be skipped. It cannot change earlier ones.
    skippable: Option<Local>,
    /// The paths of the captures that are called.
    callees: BTreeMap<Local, ExprPath>,
    /// Each closure, and whether it has been called. One that is not would still tell rustc of types.
    closures: Vec<(Span, Rc<Cell<bool>>)>,
    items: Vec<syn::Item>,
    pattern_names: Vec<Ident>,
    references: update::References,
    slots: usize,
    labels: usize,
}

#[derive(Clone)]
struct Exit {
    name: Option<Ident>,
    leave: Label,
    kind: ExitKind,
}

#[derive(Clone, Copy, PartialEq)]
enum ExitKind {
    Function,
    Block,
    /// A loop, with the label of its body, which `continue` leaves.
    Loop(Label),
}

fn refuse<T>(syntax: impl ToTokens, message: impl std::fmt::Display) -> Result<T> {
    Err(Error::new_spanned(syntax, message))
}

/// Drops what follows a node that diverges.
fn sequence(mut nodes: Vec<Node>, span: Span) -> Node {
    if let Some(last) = nodes.iter().position(Node::diverges) {
        nodes.truncate(last + 1);
    }
    Kind::Sequence(nodes).at(span)
}

/// `value`, after any statements.
fn after(mut statements: Vec<Node>, value: Node) -> Node {
    if statements.is_empty() {
        return value;
    }
    let span = value.span;
    statements.push(value);
    sequence(statements, span)
}

fn borrow(mutable: bool, place: Node) -> Node {
    let (span, place, method) = (place.span, place.into(), None);
    Kind::Borrow {
        mutable,
        place,
        method,
    }
    .at(span)
}

/// A block, if anything breaks to it.
fn block(label: Label, inside: Node) -> Node {
    if !inside.any(|node| matches!(node.kind, Kind::Break(to, _) if to == label)) {
        return inside;
    }
    let span = inside.span;
    Kind::Block(label, inside.into()).at(span)
}

fn branch(condition: Node, then: Node, otherwise: Node) -> Node {
    let span = condition.span;
    Kind::If(condition.into(), then.into(), otherwise.into()).at(span)
}

fn and(first: Node, second: Node) -> Node {
    let no = Kind::Bool(false).at(first.span);
    branch(first, second, no)
}

fn or(first: Node, second: Node) -> Node {
    let yes = Kind::Bool(true).at(first.span);
    branch(first, yes, second)
}

/// Leaves `label` unless `condition` holds.
fn require(condition: Node, label: Label) -> Node {
    let span = condition.span;
    branch(
        condition,
        Node::unit(span),
        Kind::Break(label, Node::unit(span).into()).at(span),
    )
}

/// Looks through parentheses, and the invisible delimiters of `macro_rules!`.
pub fn bare(expr: &Expr) -> &Expr {
    match expr {
        Expr::Paren(inner) => bare(&inner.expr),
        Expr::Group(inner) => bare(&inner.expr),
        other => other,
    }
}

impl Parser {
    fn slot(&mut self) -> Slot {
        self.slots += 1;
        self.slots
    }

    fn label(&mut self) -> Label {
        self.labels += 1;
        self.labels
    }

    fn local(&mut self, name: &str, mutable: bool, role: Role) -> Local {
        self.locals.push(Variable {
            name: name.into(),
            mutable,
            role,
        });
        self.locals.len() - 1
    }

    fn bind_name(&mut self, name: &syn::PatIdent, role: Role) -> Local {
        let local = self.local(&name.ident.to_string(), name.mutability.is_some(), role);
        self.name(&name.ident, Kind::Local(local).at(name.ident.span()).into());
        local
    }

    /// Names bound by `parse` go out of scope after it.
    fn scoped<T>(&mut self, parse: impl FnOnce(&mut Self) -> T) -> T {
        let depth = self.scope.len();
        let parsed = parse(self);
        self.scope.truncate(depth);
        parsed
    }

    /// Keeps `value` in a local of the macro's own.
    fn keep(&mut self, name: &str, value: Node, statements: &mut Vec<Node>) -> Node {
        self.keep_as(name, None, value, statements)
    }

    /// The same for a local that the macro assigns to.
    fn keep_mutable(&mut self, name: &str, value: Node, statements: &mut Vec<Node>) -> Node {
        let kept = self.keep(name, value, statements);
        self.locals[kept.local()].mutable = true;
        kept
    }

    fn keep_as(
        &mut self,
        name: &str,
        ty: Option<&syn::Type>,
        value: Node,
        statements: &mut Vec<Node>,
    ) -> Node {
        let (local, span) = (self.local(name, false, Role::Let), value.span);
        let reuse = ty.is_none() && matches!(value.kind, Kind::Local(_));
        statements.push(self.initialise(local, ty, value, reuse).at(span));
        Kind::Local(local).at(span)
    }

    fn initialise(
        &mut self,
        local: Local,
        ty: Option<&syn::Type>,
        value: Node,
        reuse: bool,
    ) -> Kind {
        self.note_reference(local, &value);
        Kind::Let {
            local,
            ty: ty.cloned().map(Box::new),
            value: value.into(),
            reuse,
        }
    }

    fn operator(&mut self, name: &str, operands: Vec<Node>, span: Span) -> Node {
        let operator = Operator::named(name).expect("the operator exists");
        Kind::Operator {
            operator,
            callee: self.slot(),
            operands,
        }
        .at(span)
    }

    fn method(&mut self, receiver: Node, name: &str, argument: Option<Node>) -> Node {
        let span = receiver.span;
        let (name, arguments) = (
            Ident::new(name, crate::names::generated(span)),
            argument.into_iter().collect(),
        );
        Kind::Method {
            name,
            written: false,
            only_reads: false,
            generics: Default::default(),
            callee: self.slot(),
            receiver: receiver.into(),
            arguments,
        }
        .at(span)
    }

    fn number(&mut self, value: usize, span: Span) -> Node {
        Kind::Literal(value.to_token_stream(), self.slot()).at(span)
    }
}

impl Node {
    /// The local of a node that [`Parser::keep`] gave.
    fn local(&self) -> Local {
        let Kind::Local(local) = self.kind else {
            unreachable!("a kept value is a local")
        };
        local
    }
}
