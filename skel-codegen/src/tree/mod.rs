//! C as typed statements: what `lower` builds and `print` writes.

mod expression;
mod statement;

pub(crate) use expression::{Builtin, Expr, Operator, SpanField, Unary};
use skel_runtime::ir::{Constant, Scalar, Type};
pub(crate) use statement::{Label, Statement};

/// An index into a function's variables.
pub(crate) type VariableId = usize;

/// An index into a unit's functions.
pub(crate) type FunctionId = usize;

/// Whether its values live in memory, where a thread cannot hope to keep them in registers.
pub(crate) fn is_large(ty: &Type) -> bool {
    ty.size() > 512
}

/// Whether a pack of so many items can also be used as `words`.
pub(crate) fn has_words(ty: &Type, len: usize) -> bool {
    let narrow = [8, 16].map(|bits| [Scalar::Signed(bits), Scalar::Unsigned(bits)]);
    let mut narrow = narrow.into_iter().flatten().chain([Scalar::Bool]);
    !is_large(ty) && (len * ty.size()).is_multiple_of(4) && narrow.any(|scalar| ty.holds(scalar))
}

/// OpenCL C 1.2 has no generic pointers, so a function is lowered once for each
/// combination of spaces that its references point into.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Space {
    Private,
    Global,
    /// Global memory that the kernel may write.
    Output,
    Constant,
    /// The memory of a block of threads.
    Shared,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum CType {
    Value(&'static Type),
    Pointer(&'static Type, Space),
    /// So many items, aligned as far as their size allows.
    Pack(&'static Type, usize),
    /// A pointer to such packs.
    Packs(&'static Type, usize, Space),
    Fault,
}

#[derive(Clone, Debug)]
pub(crate) struct Variable {
    /// A hint for its name. A temporary has none.
    pub(crate) name: Option<String>,
    pub(crate) ty: CType,
    /// Whether it is zero when the function starts.
    pub(crate) is_zeroed: bool,
}

pub(crate) enum Name {
    /// That of a kernel or a `#[kernel_fn]`, which is only a hint.
    Rust(&'static str),
    /// What a template calls it. Such a function takes all operands last.
    Template(String),
}

/// All its variables are declared at the top. C++ forbids a jump past a declaration, and clang
/// routes a jump out of a variable's scope through clean-up code, which can turn a loop into a
/// shape that LLVM 15, and so PoCL 3, miscompiles.
pub(crate) struct Function {
    pub(crate) name: Name,
    /// Whether it is never inlined.
    pub(crate) is_cold: bool,
    /// Whether it takes a `Fault*` first.
    pub(crate) takes_fault: bool,
    /// Whether it takes the buffer of large constants last.
    pub(crate) takes_constants: bool,
    pub(crate) parameters: Vec<VariableId>,
    pub(crate) result: Option<CType>,
    pub(crate) variables: Vec<Variable>,
    pub(crate) body: Vec<Statement>,
}

/// A translation unit.
#[derive(Default)]
pub(crate) struct Unit {
    /// Each comes after those that it calls.
    pub(crate) functions: Vec<Function>,
    /// Those in constant memory.
    pub(crate) constants: Vec<Constant>,
}
