//! Prints statements in the kernel language.

use proc_macro2::{Ident, Span, TokenStream};
use quote::quote_spanned;
use syn::{Lifetime, Result};

use super::names::{self, host, variable, word};
use crate::names::code;
use crate::parallel::affine::Poly;
use crate::parallel::classes::Class;
use crate::parallel::tree::{ArrayId, Join, Kind, Local, LoopId, Nest, Node, Operator, Origin};

pub struct Printer<'a> {
    nest: &'a Nest,
    proved: &'a [Local],
    /// The items that are variables of the kernel.
    pub items: Vec<(ArrayId, Poly, Ident)>,
    /// The arrays of which the kernel has a row.
    pub rows: Vec<ArrayId>,
    pub found: Found,
}

/// What the printed code has.
#[derive(Clone, Default)]
pub struct Found {
    used: Vec<Local>,
    pub can_fault: bool,
    pub totals: Vec<usize>,
    pub bins: Vec<(ArrayId, Operator)>,
    /// The `let`s that the host must have run, for the kernel to capture their variables.
    pub captures: Vec<(Ident, TokenStream)>,
}

/// The expansion of `kernel!`, for a closure whose arguments have the slot `__arguments`.
pub fn kernel(closure: TokenStream) -> Result<TokenStream> {
    let slot = Ident::new("__arguments", crate::names::generated(Span::call_site()));
    crate::kernel::expand_taking(syn::parse2(closure)?, Some(&slot))
}

impl<'a> Printer<'a> {
    pub fn new(nest: &'a Nest, proved: &'a [Local]) -> Self {
        Self {
            nest,
            proved,
            items: Vec::new(),
            rows: Vec::new(),
            found: Found::default(),
        }
    }

    /// A variable of the host that has this value.
    pub fn capture(&mut self, value: TokenStream) -> Ident {
        let captures = &mut self.found.captures;
        if let Some(known) = captures
            .iter()
            .find(|it| it.1.to_string() == value.to_string())
        {
            return known.0.clone();
        }
        captures.push((variable("known", captures.len()), value));
        variable("known", captures.len() - 1)
    }

    pub fn captures(&self) -> TokenStream {
        self.found
            .captures
            .iter()
            .map(|(name, value)| host!(let #name = #value;))
            .collect()
    }

    /// Declares a loop's variable from its position along its axis, if the printed code uses it.
    pub fn loop_variable(&mut self, id: LoopId, position: &Ident) -> Option<TokenStream> {
        let (local, axis) = (self.nest.loops[id].variable, variable("axis", id));
        self.found.used.contains(&local).then_some(())?;
        let mut value = host!(#position);
        if self.nest.bounds(id)?[0].poly != Poly::default() {
            let start = self.capture(host!(#axis.start.bits()));
            value = host!(#position.wrapping_add(#start));
        }
        let value = self
            .nest
            .cast(self.nest.locals[local].1, value, Span::call_site());
        let name = variable("local", local);
        Some(host!(let #name = #value;))
    }

    /// The statements of a block. Going backwards finds the `let`s that nothing uses.
    pub fn statements(&mut self, block: &Node) -> TokenStream {
        let (mut all, has_value) = (Vec::new(), block.kind == Kind::Block { has_value: true });
        for (k, statement) in block.children.iter().enumerate().rev() {
            let before = self.found.clone();
            self.found.can_fault = false;
            let printed = self.node(statement);
            if let Kind::Let(local) = statement.kind
                && self.nest.definition(local).is_some()
                && !before.used.contains(&local)
                && (self.proved.contains(&local) || !self.found.can_fault)
                && !statement.any(&|kind| kind.has_effect() || *kind == Kind::While)
            {
                self.found = before;
                continue;
            }
            self.found.can_fault |= before.can_fault;
            all.push(if has_value && k + 1 == block.children.len() {
                printed
            } else {
                host!(#printed;)
            });
        }
        all.into_iter().rev().collect()
    }

    pub fn node(&mut self, node: &Node) -> TokenStream {
        let (nest, span) = (self.nest, node.span);
        self.found.can_fault |= nest.can_fault(node);
        match &node.kind {
            Kind::Block { .. } => {
                let statements = self.statements(node);
                code!(span => { #statements })
            }
            Kind::Read(_) => self.item(node),
            Kind::Write(_, operator) => {
                let (value, item) = (self.node(&node.children[0]), self.item(node));
                let operator = assignment(operator.as_deref(), span);
                code!(span => #item #operator #value)
            }
            &Kind::Bin(array, join) => {
                let coordinates = &node.children[1..];
                let key = if coordinates.len() == 1 {
                    coordinates[0].clone()
                } else {
                    nest.flat(array, coordinates)
                };
                let value = self.node(&node.children[0]);
                let (value, key) = (
                    self.term(value, join, nest.arrays[array].class),
                    self.node(&key),
                );
                let [weight, bin] =
                    ["weight", "bin"].map(|stem| variable(stem, self.found.bins.len()));
                self.found.bins.push((array, join.operator));
                self.found.can_fault = true;
                code!(span => { #weight = #value; #bin = #key; })
            }
            _ => {
                let children = Vec::from_iter(node.children.iter().map(|it| self.node(it)));
                self.operation(node, &children)
            }
        }
    }

    fn operation(&mut self, node: &Node, children: &[TokenStream]) -> TokenStream {
        let (nest, span) = (self.nest, node.span);
        let label = |block: &usize| {
            Lifetime::new(
                &format!("'__block{block}"),
                crate::names::generated(Span::call_site()),
            )
        };
        let (a, b, c) = (children.first(), children.get(1), children.get(2));
        let first = || children[0].clone();
        match &node.kind {
            Kind::Literal(digits, class) => {
                let suffix = nest
                    .classes
                    .name(*class)
                    .filter(|it| *it != "bool")
                    .unwrap_or("");
                let zero = if digits.ends_with('.') { "0" } else { "" };
                word(
                    &format!("{digits}{zero}{suffix}"),
                    crate::names::generated(span),
                )
            }
            &Kind::Local(local) => self.local(local),
            &Kind::Scalar(scalar) => name("value", scalar),
            &Kind::Total(total) => name("product", total),
            &Kind::Length(array, axis) => {
                let len = self.capture(names::length(array, axis));
                host!(#len)
            }
            Kind::Assign(local, operator) => {
                let (local, operator) = (self.local(*local), assignment(operator.as_deref(), span));
                code!(span => #local #operator #a)
            }
            &Kind::Reduce(total, join) => self.reduce(total, join, first(), span),
            Kind::Unary(operator) => {
                let operator = word(operator, span);
                code!(span => (#operator #a))
            }
            Kind::Binary(operator, _) => {
                let operator = word(operator, span);
                quote_spanned!(span=> (#a #operator #b))
            }
            &Kind::Cast(_, to) => nest.cast(to, first(), span),
            &Kind::Convert(_, to) => {
                let example = nest.example(to);
                code!(span => ::skel::__loops::cast_like(#example, #a))
            }
            &Kind::Typed(class) => nest.typed(class, first(), span),
            Kind::Method(method, _) => {
                let (method, arguments) = (word(method, span), &children[1..]);
                quote_spanned!(span=> (#a).#method(#(#arguments),*))
            }
            &Kind::Call(number) => {
                let function = names::function(number, span);
                code!(span => #function(#(#children),*))
            }
            Kind::If => {
                let otherwise = c.map(|it| host!(else { #it }));
                code!(span => (if #a #b #otherwise))
            }
            Kind::Labelled(block) => {
                let label = label(block);
                code!(span => #label: #a)
            }
            Kind::Leave(block) => {
                let label = label(block);
                code!(span => break #label)
            }
            &Kind::Let(local) => {
                let mutable = matches!(nest.locals[local].0, Origin::Mutable).then(|| host!(mut));
                let value = nest.pinned(local, node, first());
                let local = variable("local", local);
                code!(span => let #mutable #local = #value)
            }
            &Kind::For(id) => {
                let (it, local) = (&nest.loops[id], variable("local", nest.loops[id].variable));
                let limits = word(if it.is_inclusive { "..=" } else { ".." }, span);
                let start = nest.pinned(it.variable, &node.children[0], first());
                code!(span => for #local in (#start) #limits (#b) #c)
            }
            &Kind::Mask(id) => {
                let it = &nest.loops[id];
                let (local, below) = (
                    self.local(it.variable),
                    word(if it.is_inclusive { "<=" } else { "<" }, span),
                );
                code!(span => if #local >= #a && #local #below #b #c)
            }
            Kind::While => code!(span => while (#a) #b),
            _ => self.range_operation(node, children),
        }
    }

    /// What the attribute adds to slices and iterators.
    fn range_operation(&self, node: &Node, children: &[TokenStream]) -> TokenStream {
        let ([a, b], span) = (children, node.span) else {
            unreachable!("these have two operands")
        };
        let checked = |test, message| {
            let check = quote_spanned!(span=> ::core::assert!);
            code!(span => ({ let (__place, __limit) = (#a, #b); #check(__place #test __limit, #message, __place, __limit); __place }))
        };
        match node.kind {
            Kind::Below => checked(host!(<), "index {} is out of bounds for length {}"),
            Kind::AtMost => checked(host!(<=), "range bound {} is out of bounds for length {}"),
            Kind::ChunkLen => code!(span => (#a).min(#b)),
            Kind::Distance {
                class,
                is_inclusive,
            } => {
                let [a, b] = [a, b].map(|it| self.nest.typed(class, it.clone(), span));
                let (test, extra) = if is_inclusive {
                    (host!(>=), 1_usize)
                } else {
                    (host!(>), 0)
                };
                code!(span => (if #b #test #a { (#b as usize).wrapping_sub(#a as usize) + #extra } else { 0 }))
            }
            Kind::Offset(class) if self.nest.classes.are_same(class, Class::USIZE) => {
                code!(span => (#a + #b))
            }
            Kind::Offset(class) => {
                let start = self.nest.typed(class, a.clone(), span);
                self.nest.cast(
                    class,
                    code!(span => (#start as usize).wrapping_add(#b)),
                    span,
                )
            }
            _ => unreachable!("`node` prints the others"),
        }
    }

    fn local(&mut self, local: Local) -> TokenStream {
        self.found.used.push(local);
        name("local", local)
    }

    /// A variable, an item of the kernel's row, or a look-up.
    fn item(&mut self, access: &Node) -> TokenStream {
        let ((array, coordinates), span) =
            (access.access().expect("this is an access"), access.span);
        let index = self.nest.index(access).map(|it| it.poly);
        if let Some((.., name)) = self
            .items
            .iter()
            .find(|it| it.0 == array && Some(&it.1) == index.as_ref())
        {
            return host!(#name);
        }
        self.found.can_fault = true;
        if self.rows.contains(&array) {
            let (row, first) = (variable("row", array), variable("first", array));
            let flat = if coordinates.len() == 1 {
                coordinates[0].clone()
            } else {
                self.nest.flat(array, coordinates)
            };
            let flat = self.node(&flat);
            return quote_spanned!(span=> #row[(#flat).wrapping_sub(#first)]);
        }
        let (table, coordinates) = (
            variable("array", array),
            coordinates.iter().map(|it| self.node(it)),
        );
        quote_spanned!(span=> #table[(#(#coordinates),*)])
    }

    /// Partial sums wrap, as they may overflow where the loop's own do not.
    fn term(&mut self, value: TokenStream, join: Join, class: Class) -> TokenStream {
        let example = self.nest.example(class);
        match join.is_negated {
            true => {
                let minus_one = self.capture(host!(__loops::minus_one(#example)));
                host!(#minus_one.skel_times(#value))
            }
            false => value,
        }
    }

    fn reduce(&mut self, number: usize, join: Join, value: TokenStream, span: Span) -> TokenStream {
        let (total, value) = (
            variable("total", number),
            self.term(value, join, self.nest.totals[number].class),
        );
        if !self.found.totals.contains(&number) {
            self.found.totals.push(number);
        }
        match join.operator {
            Operator::Sum => code!(span => #total = #total.skel_plus(#value)),
            Operator::Product => code!(span => #total = #total.skel_times(#value)),
            Operator::Min => code!(span => #total = #total.skel_min(#value)),
            Operator::Max => code!(span => #total = #total.skel_max(#value)),
            Operator::And => code!(span => #total &= #value),
            Operator::Or => code!(span => #total |= #value),
            Operator::Xor => code!(span => #total ^= #value),
        }
    }
}

fn name(stem: &str, number: usize) -> TokenStream {
    let name = variable(stem, number);
    host!(#name)
}

fn assignment(operator: Option<&str>, span: Span) -> TokenStream {
    word(&format!("{}=", operator.unwrap_or("")), span)
}
