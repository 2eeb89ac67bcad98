//! The names of std's methods that make iterators and that take closures.

use syn::{Expr, ExprCall, ExprMethodCall};

use super::bare;
use crate::names::{self, among};

/// The methods of slices that give runs of items.
pub(super) const RUNS: &str = "windows chunks chunks_mut chunks_exact chunks_exact_mut";

/// Each adaptor, and how many arguments it has.
pub(super) const ADAPTORS: [(&str, usize); 24] = [
    ("into_iter", 0),
    ("clone", 0),
    ("fuse", 0),
    ("peekable", 0),
    ("copied", 0),
    ("cloned", 0),
    ("rev", 0),
    ("enumerate", 0),
    ("flatten", 0),
    ("cycle", 0),
    ("map", 1),
    ("filter", 1),
    ("filter_map", 1),
    ("flat_map", 1),
    ("inspect", 1),
    ("take_while", 1),
    ("skip_while", 1),
    ("map_while", 1),
    ("skip", 1),
    ("take", 1),
    ("step_by", 1),
    ("zip", 1),
    ("chain", 1),
    ("scan", 2),
];

/// The methods of iterators that take `&mut self`, and may leave items.
pub const BORROWING_TERMINALS: &str =
    "any all find rfind find_map position rposition nth next next_back try_fold";

/// The function of `std::iter` that is called.
pub fn iterator_function(call: &ExprCall) -> Option<&'static str> {
    let Expr::Path(path) = bare(&call.func) else {
        return None;
    };
    let name = names::last(&path.path);
    let is_of_std = names::owner(&path.path).map_or(name == "successors", |owner| owner == "iter");
    let functions = [
        ("once", 1),
        ("repeat", 1),
        ("repeat_n", 2),
        ("zip", 2),
        ("successors", 2),
        ("from_fn", 1),
    ];
    let known = functions
        .into_iter()
        .find(|it| name == it.0 && call.args.len() == it.1);
    known.filter(|_| is_of_std).map(|it| it.0)
}

/// Whether `expr` is one of std's iterators. On anything else, an adaptor's name may be a user's method.
pub fn is_iterator(expr: &Expr, is_named: &impl Fn(&Expr) -> bool) -> bool {
    match bare(expr) {
        Expr::Range(_) => true,
        Expr::Call(call) => iterator_function(call).is_some(),
        Expr::MethodCall(ExprMethodCall {
            method,
            receiver,
            args,
            ..
        }) => {
            let adapts = method == "by_ref" || ADAPTORS.iter().any(|it| method == it.0);
            among("iter iter_mut into_iter", method)
                || among(RUNS, method)
                || (method == "split" && args.first().is_some_and(is_function))
                || (adapts && is_iterator(receiver, is_named))
        }
        other => is_named(other),
    }
}

/// Whether `expr` is a closure, or a path that no variable has.
fn is_function(expr: &Expr) -> bool {
    match bare(expr) {
        Expr::Path(path) => {
            path.path.segments.len() > 1 && !names::is_capitalised(names::last(&path.path))
        }
        other => matches!(other, Expr::Closure(_)),
    }
}

/// How many parameters the closure has that ends the arguments of std's method of this name.
pub(super) fn closure_parameters(call: &ExprMethodCall, is_iterator: bool) -> Option<usize> {
    let anywhere = [
        "unwrap_or_else or_else ok_or_else fill_with",
        "map and_then map_or map_or_else map_err is_some_and is_none_or is_ok_and is_err_and sort_by_key \
            sort_unstable_by_key partition_point binary_search_by binary_search_by_key",
        "sort_by sort_unstable_by select_nth_unstable_by is_sorted_by",
    ];
    let of_iterators = [
        "",
        "filter filter_map flat_map inspect take_while skip_while map_while for_each any all find rfind find_map \
            position rposition min_by_key max_by_key",
        "scan fold try_fold rfold reduce min_by max_by",
    ];
    // These names may well be those of a user's methods, which take a captured value.
    if among("split filter", &call.method) && call.args.first().is_some_and(is_function) {
        return Some(1);
    }
    (0..3).find(|&count| {
        among(anywhere[count], &call.method)
            || (is_iterator && among(of_iterators[count], &call.method))
    })
}
