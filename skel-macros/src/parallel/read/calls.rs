//! Methods of numbers, and functions.

use proc_macro2::Ident;
use syn::spanned::Spanned;
use syn::{Expr, ExprCall, ExprMethodCall, Result};

use super::{Reader, Typed};
use crate::names;
use crate::parallel::classes::{ANY, Class, FLOAT, INTEGER, NUMBER, SIGNED, UNSIGNED};
use crate::parallel::refusal::{quoted, refuse};
use crate::parallel::tree::{Function, Kind, Node};
use crate::parse::bare;

/// The most arguments of a function that `Function` in skel-core takes.
const MOST_ARGUMENTS: usize = 6;

/// The float functions whose bits may differ from std's.
const OWN_UNARY: &str = "exp exp2 exp_m1 ln ln_1p log2 log10 sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh cbrt";
const OWN_BINARY: &str = "log atan2 hypot powf";

/// Methods, the receivers that have them, their parameters and their result. `Self` is the receiver's.
const METHODS: &[(&str, u8, &[&str], &str)] = &[
    (OWN_UNARY, FLOAT, &[], "Self"),
    (OWN_BINARY, FLOAT, &["Self"], "Self"),
    ("powi", FLOAT, &["i32"], "Self"),
    (
        "sqrt floor ceil round round_ties_even trunc fract recip to_degrees to_radians",
        FLOAT,
        &[],
        "Self",
    ),
    ("copysign", FLOAT, &["Self"], "Self"),
    ("mul_add", FLOAT, &["Self", "Self"], "Self"),
    (
        "is_nan is_finite is_infinite is_sign_negative is_sign_positive",
        FLOAT,
        &[],
        "bool",
    ),
    ("abs signum", SIGNED | FLOAT, &[], "Self"),
    ("min max rem_euclid div_euclid", NUMBER, &["Self"], "Self"),
    ("clamp", NUMBER, &["Self", "Self"], "Self"),
    (
        "wrapping_neg reverse_bits swap_bytes isqrt",
        INTEGER,
        &[],
        "Self",
    ),
    (
        "wrapping_add wrapping_sub wrapping_mul saturating_add saturating_sub saturating_mul",
        INTEGER,
        &["Self"],
        "Self",
    ),
    (
        "pow wrapping_pow rotate_left rotate_right wrapping_shl wrapping_shr",
        INTEGER,
        &["u32"],
        "Self",
    ),
    (
        "count_ones count_zeros leading_zeros trailing_zeros ilog2",
        INTEGER,
        &[],
        "u32",
    ),
    ("div_ceil next_multiple_of", UNSIGNED, &["Self"], "Self"),
    ("is_multiple_of", UNSIGNED, &["Self"], "bool"),
    ("is_power_of_two", UNSIGNED, &[], "bool"),
];

pub fn is_own_math(method: &str) -> bool {
    [OWN_UNARY, OWN_BINARY, "powi"]
        .iter()
        .any(|list| names::is_listed(list, method))
}

impl Reader<'_> {
    pub(super) fn method_call(&mut self, call: &ExprMethodCall) -> Result<Typed> {
        let (name, span) = (&call.method, call.method.span());
        let axis = match name.to_string().as_str() {
            _ if !call.args.is_empty() => None,
            "len" => return Ok((self.slice(&call.receiver)?.len, Class::USIZE)),
            "clone" => return self.value(&call.receiver),
            "rows" => Some(0),
            "cols" => Some(1),
            _ => None,
        };
        if axis.is_some() {
            let array = self.array(&call.receiver, Some(2))?;
            return Ok((Node::new(Kind::Length(array, axis), [], span), Class::USIZE));
        }
        let operands = Vec::from_iter([&*call.receiver].into_iter().chain(&call.args));
        self.method(name, &operands, None)
    }

    /// The receiver is the first operand. Its type may be written, as in `f32::max(a, b)`.
    fn method(
        &mut self,
        name: &Ident,
        operands: &[&Expr],
        written: Option<Class>,
    ) -> Result<Typed> {
        let is_it = |it: &&(&str, u8, &[&str], &str)| {
            names::among(it.0, name) && it.2.len() + 1 == operands.len()
        };
        let Some(&(_, set, parameters, result)) = METHODS.iter().find(is_it) else {
            return refuse(
                name,
                format!(
                    "it calls `{name}`, which is not a method of numbers that the attribute knows"
                ),
            );
        };
        let own = written.unwrap_or_else(|| self.nest.classes.fresh(ANY));
        self.narrow(own, set, name.span())?;
        let class = |name: &&str| Class::named(name).unwrap_or(own);
        let classes = [own].into_iter().chain(parameters.iter().map(class));
        let values = operands
            .iter()
            .zip(classes)
            .map(|(it, class)| self.value_of(it, class));
        let values = values.collect::<Result<Vec<_>>>()?;
        self.nest.has_own_math |= is_own_math(&name.to_string());
        Ok((
            Node::new(Kind::Method(name.to_string(), own), values, name.span()),
            class(&result),
        ))
    }

    pub(super) fn call(&mut self, call: &ExprCall) -> Result<Typed> {
        let unknown = || {
            refuse(
                &call.func,
                format!(
                    "it calls {}, which is not a free `#[kernel_fn]` of numbers",
                    quoted(&call.func)
                ),
            )
        };
        let Expr::Path(path) = bare(&call.func) else {
            return unknown();
        };
        let (name, owner, operands) = (
            names::last(&path.path),
            names::owner(&path.path),
            Vec::from_iter(&call.args),
        );
        match (
            owner.and_then(|it| Class::named(&it.to_string())),
            &operands[..],
        ) {
            (Some(to), [value]) if name == "from" && to != Class::BOOL => {
                let (value, from) = self.value(value)?;
                return Ok((Node::new(Kind::Convert(from, to), [value], call.span()), to));
            }
            (Some(class), _) => return self.method(name, &operands, Some(class)),
            _ if owner.is_some_and(|it| it == "cmp") && names::among("min max", name) => {
                return self.method(name, &operands, None);
            }
            _ => {}
        }
        if names::associated(path).is_some()
            || names::is_capitalised(name)
            || names::has_generics(&path.path)
            || path
                .path
                .get_ident()
                .is_some_and(|name| self.variables.has(name))
            || !(1..=MOST_ARGUMENTS).contains(&operands.len())
            || operands
                .iter()
                .any(|it| matches!(bare(it), Expr::Reference(_)))
        {
            return unknown();
        }
        let known = self
            .nest
            .functions
            .iter()
            .position(|it| std::ptr::eq(it.call, call));
        let number = known.unwrap_or_else(|| {
            let classes = (0..=operands.len())
                .map(|_| self.nest.classes.fresh(ANY))
                .collect();
            self.nest.functions.push(Function {
                call,
                path: path.clone(),
                classes,
            });
            self.nest.functions.len() - 1
        });
        let classes = self.nest.functions[number].classes.clone();
        let values = operands
            .iter()
            .zip(&classes)
            .map(|(it, class)| self.value_of(it, *class));
        let values = values.collect::<Result<Vec<_>>>()?;
        Ok((
            Node::new(Kind::Call(number), values, name.span()),
            classes[operands.len()],
        ))
    }
}
