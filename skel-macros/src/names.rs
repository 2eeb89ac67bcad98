//! The names that mean something to the macros, and those that they make.

use proc_macro2::{Group, Ident, Literal, Span, TokenStream, TokenTree};
use quote::quote_spanned;
use syn::Member;
use syn::ext::IdentExt;

/// Methods that scalar code replaces with skel's own, as std's can panic or differ in their bits.
/// Lane code assumes that a method of such a name does not change its receiver.
const REPLACED: &str = "exp exp2 ln log2 log10 sin cos sin_cos tan asin acos atan atan2 tanh hypot powf powi \
    min max clamp rem_euclid div_euclid div_ceil wrapping_div wrapping_rem saturating_div \
    wrapping_div_euclid wrapping_rem_euclid \
    norm arg to_polar from_polar cis";

/// More of them, whose names may be those of methods that take `&mut self`.
const ALSO_REPLACED: &str = "exp_m1 ln_1p log sinh cosh asinh acosh atanh cbrt skel_erf skel_erfc skel_rsqrt \
    ilog ilog2 ilog10 isqrt next_multiple_of overflowing_div overflowing_rem overflowing_div_euclid \
    overflowing_rem_euclid to_digit is_digit from_digit unwrap unwrap_err expect row \
    swap rotate_left rotate_right copy_from_slice clone_from_slice swap_with_slice copy_within \
    windows chunks chunks_mut chunks_exact chunks_exact_mut split_at split_at_mut \
    sort_by sort_unstable_by sort_by_key sort_unstable_by_key select_nth_unstable select_nth_unstable_by \
    partition_point binary_search binary_search_by binary_search_by_key zip skip take \
    from_angle to_angle angle_between from_axis_angle from_scaled_axis from_rotation_x from_rotation_y from_rotation_z slerp";

/// Built-in methods that take a few instructions and cannot fault.
const CHEAP: &str = "abs sqrt floor ceil trunc round round_ties_even fract recip signum min max copysign mul_add \
    to_bits to_degrees to_radians is_nan is_finite is_infinite is_sign_negative is_sign_positive \
    is_negative is_positive wrapping_add wrapping_sub wrapping_mul wrapping_neg wrapping_shl wrapping_shr \
    abs_diff unsigned_abs len skel_len is_empty rows cols";

/// The tests that patterns are made of.
const TESTS: &str = "skel_is skel_at_least skel_at_most skel_below";

/// Associated functions with no arguments that the host evaluates.
const CONSTANTS: &str = "zero one epsilon infinity neg_infinity neg_zero nan min_value max_value min_positive_value default";

/// Methods of `f32` and `f64` that `num_traits::Float` lacks.
const NOT_OF_FLOAT: &str =
    "round_ties_even rem_euclid div_euclid to_bits total_cmp next_up next_down midpoint";

const PRIMITIVES: &str = "bool char f32 f64 i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize";

pub const ZERO_STEP: &str = "`step_by` with a step of zero";
pub const OUT_OF_RANGE: &str = "`from(..).unwrap()` of a number that the type cannot hold";

pub fn among(list: &str, name: &Ident) -> bool {
    list.split_whitespace().any(|listed| name == listed)
}

pub fn is_listed(list: &str, name: &str) -> bool {
    list.split_whitespace().any(|listed| name == listed)
}

pub fn is_replaced(method: &Ident) -> bool {
    among(REPLACED, method) || among(ALSO_REPLACED, method)
}

/// What scalar code calls for a method with so many arguments. `min()` is an iterator's.
pub fn in_scalar_code(method: &Ident, arguments: usize) -> Ident {
    match is_replaced(method) && !(arguments == 0 && among("min max", method)) {
        true => replacement(method),
        false => method.clone(),
    }
}

/// The module of a function of std that has a twin, and how it takes each argument.
pub fn std_function(
    path: &syn::ExprPath,
    arguments: usize,
) -> Option<(&'static str, &'static [Takes])> {
    let (module, takes): (_, &[_]) = match last(&path.path).to_string().as_str() {
        "min" | "max" => ("cmp", &[Takes::Value, Takes::Value]),
        "swap" => ("mem", &[Takes::Mut, Takes::Mut]),
        "replace" => ("mem", &[Takes::Mut, Takes::Value]),
        "take" => ("mem", &[Takes::Mut]),
        _ => return None,
    };
    let is_free = associated(path).is_none() && !has_generics(&path.path);
    (is_free && takes.len() == arguments).then_some((module, takes))
}

/// How a function takes an argument. The names are those in `skel_kernel::kernel::takes`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Takes {
    Value,
    Ref,
    Mut,
}

impl Takes {
    pub fn of(signature: &syn::Signature) -> Option<Self> {
        Some(match &*signature.receiver()?.ty {
            syn::Type::Reference(reference) if reference.mutability.is_some() => Self::Mut,
            syn::Type::Reference(_) => Self::Ref,
            _ => Self::Value,
        })
    }

    pub fn name(self) -> Ident {
        Ident::new(&format!("{self:?}"), Span::call_site())
    }
}

pub fn has_generics(path: &syn::Path) -> bool {
    (path.segments.iter()).any(|segment| !segment.arguments.is_none())
}

/// Lane code assumes that a method of this name does not change its receiver.
pub fn is_cheap(method: &Ident) -> bool {
    among(CHEAP, method) || is_test(method)
}

/// A method of this name cannot take `&mut self`.
pub fn is_reserved(method: &Ident) -> bool {
    is_cheap(method) || among(REPLACED, method) || method.to_string().starts_with("skel_")
}

/// Every type has these methods and their twins, so both are found at the first step of a lookup.
pub fn is_conversion(method: &Ident) -> bool {
    among("into try_into", method)
}

pub fn is_test(method: &Ident) -> bool {
    among(TESTS, method)
}

pub fn is_constant_function(name: &Ident) -> bool {
    among(CONSTANTS, name)
}

pub fn is_primitive(name: &Ident) -> bool {
    among(PRIMITIVES, name)
}

/// A macro cannot resolve names, so it starts from Rust's conventions: types, variants and
/// constants are capitalised, and variables, functions and modules are not. Where a name
/// breaks them, generated code does not compile.
pub fn is_capitalised(name: &Ident) -> bool {
    name.unraw()
        .to_string()
        .trim_start_matches('_')
        .starts_with(char::is_uppercase)
}

/// Whether a capitalised name is written as a variant's is, and not as a constant's.
pub fn is_camel_case(name: &Ident) -> bool {
    is_capitalised(name) && name.unraw().to_string().contains(char::is_lowercase)
}

pub fn last(path: &syn::Path) -> &Ident {
    &path.segments.last().expect("a path has a segment").ident
}

/// The name before the last, such as `f32` in `f32::max`.
pub fn owner(path: &syn::Path) -> Option<&Ident> {
    path.segments.iter().nth_back(1).map(|owner| &owner.ident)
}

/// The last name of a path to an associated item, such as `f32::max`.
pub fn associated(path: &syn::ExprPath) -> Option<&Ident> {
    let is_half = |owner| cfg!(feature = "half") && among("f16 bf16", owner);
    let is_type = |owner| is_capitalised(owner) || is_primitive(owner) || is_half(owner);
    (path.qself.is_some() || owner(&path.path).is_some_and(is_type)).then(|| last(&path.path))
}

/// The method in `f32::max(a, b)` or `Float::max(a, b)`, which take their receiver first.
pub fn path_method(path: &syn::ExprPath, arguments: usize) -> Option<&Ident> {
    let (owner, name) = (owner(&path.path)?, last(&path.path));
    let is_number = is_primitive(owner) || (owner == "Float" && !among(NOT_OF_FLOAT, name));
    let takes_self = arguments > 0 && !name.to_string().starts_with("from") && name != "try_from";
    (is_number && takes_self).then_some(name)
}

/// `path`, with its last name changed.
pub fn renamed(path: &syn::ExprPath, rename: impl FnOnce(&Ident) -> Ident) -> syn::ExprPath {
    let mut path = path.clone();
    let last = path.path.segments.last_mut().expect("a path has a segment");
    last.ident = rename(&last.ident);
    path
}

/// The hidden twin that names a method's marker.
pub fn twin(method: &Ident) -> Ident {
    Ident::new(
        &format!("__kernel_fn_{}", method.unraw()),
        generated(method.span()),
    )
}

/// The hidden method whose result says whether a type hides std's `cmp` or `partial_cmp`.
pub fn order_proof(method: &Ident) -> Ident {
    Ident::new(&format!("__skel_{method}"), generated(method.span()))
}

/// What scalar code calls for a replaced method. It keeps the span, for `#[track_caller]`.
pub fn replacement(method: &Ident) -> Ident {
    Ident::new(&format!("__run_{method}"), method.span())
}

/// The span of generated code: errors point at `user`, but lints leave it alone.
pub fn generated(user: Span) -> Span {
    Span::mixed_site().located_at(user)
}

/// A variable of generated code, such as `__v3`.
pub fn numbered(stem: &str, number: usize, user: Span) -> Ident {
    Ident::new(&format!("__{stem}{number}"), generated(user))
}

/// The variable that holds a local.
pub fn local(local: usize, user: Span) -> Ident {
    numbered("v", local, user)
}

/// The variable that holds a slot.
pub fn slot(slot: usize, user: Span) -> Ident {
    numbered("s", slot, user)
}

/// An expression for the file, line and column of `user`.
pub fn site(user: Span) -> TokenStream {
    quote_spanned!(user=> __skel::here())
}

pub fn member_name(member: &Member) -> String {
    match member {
        Member::Named(name) => name.unraw().to_string(),
        Member::Unnamed(index) => index.index.to_string(),
    }
}

/// A name as a const argument: its FNV-1a hash.
pub fn key(name: &Ident) -> Literal {
    key_of(&name.unraw().to_string())
}

pub fn key_of(name: &str) -> Literal {
    let step = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    Literal::u64_unsuffixed(name.bytes().fold(0xcbf2_9ce4_8422_2325, step))
}

/// A field as a const argument: its index, or the key of its name.
pub fn field_key(member: &Member) -> Literal {
    match member {
        Member::Unnamed(index) => Literal::u32_unsuffixed(index.index),
        Member::Named(name) => key(name),
    }
}

/// `quote!` for code that stands for the user's expression at `$span`.
macro_rules! code {
    ($span:expr => $($tokens:tt)*) => {
        quote::quote_spanned!($crate::names::generated($span)=> $($tokens)*)
    };
}
pub(crate) use code;

/// Brings what generated code names into scope.
pub fn imports() -> TokenStream {
    code!(Span::call_site() => use ::skel::__private::prelude::*;)
}

/// A copy of the user's tokens, on which lints do not fire a second time.
pub fn quiet(tokens: TokenStream) -> TokenStream {
    let quieten = |mut token: TokenTree| {
        let span = generated(token.span());
        match &token {
            TokenTree::Group(group) => {
                token = Group::new(group.delimiter(), quiet(group.stream())).into()
            }
            // The span of `$crate` says which crate it means.
            TokenTree::Ident(name) if name == "$crate" => return token,
            _ => {}
        }
        token.set_span(span);
        token
    };
    tokens.into_iter().map(quieten).collect()
}
