//! Takes a nest's leaves from the function, and passes them through skel-core's gate.

use proc_macro2::{Ident, Span, TokenStream};
use syn::spanned::Spanned;

use super::names::{function, host, shape, variable, word, zero};
use crate::generate::twin_or;
use crate::names::{self, code};
use crate::parallel::tree::{Nest, Unnamed};

/// The slot for the type of the function that a call names.
pub fn callee_slot(number: usize) -> Ident {
    variable("callee", number)
}

/// Declares `__gate`, and a variable for each leaf. A strict nest also shows its leaves to an open
/// gate, which is a compile error for each that does not suit.
pub fn gate(nest: &Nest, is_strict: bool) -> TokenStream {
    let (mut before, mut leaves, mut after) = (TokenStream::new(), Vec::new(), TokenStream::new());
    // With the user's span, an error points at the leaf.
    let mut leaf = |span: Span| {
        leaves.push(names::numbered("leaf", leaves.len(), span));
        leaves[leaves.len() - 1].clone()
    };
    let stand_in = |class| zero(nest.classes.stand_in(class));

    for (k, array) in nest.arrays.iter().enumerate() {
        let (path, span, shape) = (
            &array.path.expr,
            array.path.expr.span(),
            shape(array.rank.unwrap_or(1)),
        );
        let (leaf, lent, item) = (leaf(span), variable("lent", k), variable("item", k));
        before.extend(match array.is_written {
            true => host!(let #leaf = (#path).__lend::<#shape>();),
            // The first `let` keeps a temporary alive, such as a constant that owns the array.
            false => {
                host!(let #leaf = &#path; let #leaf = __loops::Shared::<_, #shape>::new(#leaf);)
            }
        });
        let stand_in = word(nest.classes.stand_in(array.class), Span::call_site());
        // SAFETY: nothing else uses the array until the nest has run.
        after.extend(code!(span =>
            let #lent = unsafe { __gate.array(#leaf, __loops::Slot::<(#stand_in, #shape)>::NEW) };
            let #item = #lent.example();
        ));
    }
    let mut examples = Vec::new();
    for (unnamed, _) in &nest.unnamed {
        let span = match unnamed {
            Unnamed::Alias(ty) => ty.span(),
            Unnamed::Private(path) => path.expr.span(),
        };
        let leaf = leaf(span);
        before.extend(match unnamed {
            Unnamed::Alias(ty) => host!(let #leaf = __loops::Slot::<#ty>::NEW;),
            Unnamed::Private(path) => {
                let path = &path.expr;
                host!(let #leaf = __loops::Slot::NEW; if false { #path = #leaf.make(); })
            }
        });
        examples.push(leaf);
    }
    for (k, it) in nest.functions.iter().enumerate() {
        let (path, span, count) = (&it.path, it.path.span(), it.classes.len() - 1);
        let (marked, slots) = (
            leaf(span),
            Vec::from_iter(it.classes.iter().map(|_| leaf(span))),
        );
        let (new, name, slot) = (
            word(&format!("of{count}"), span),
            function(k, span),
            callee_slot(k),
        );
        let twin = twin_or(
            path,
            Some(host!(::skel::__loops::Plain<#count>)),
            false,
            span,
        );
        before.extend(host!(let (#name, #marked, #(#slots),*) = __loops::Function::#new(#slot.see(#path), #twin);));
        after.extend(code!(span => __gate.marked(#marked);));
        examples.extend(slots);
    }
    for (k, (leaf, class)) in examples.iter().zip(nest.inferred()).enumerate() {
        let (example, stand_in) = (variable("example", k), stand_in(class));
        after.extend(code!(leaf.span() => let #example = __gate.example(#leaf, #stand_in);));
    }
    for (k, scalar) in nest.scalars.iter().enumerate() {
        let (path, span) = (&scalar.path.expr, scalar.path.expr.span());
        let (leaf, value, stand_in) = (leaf(span), variable("value", k), stand_in(scalar.class));
        before.extend(host!(let #leaf = &#path;));
        if !scalar.is_written {
            before.extend(host!(let #leaf = (&__loops::Peel(#leaf)).__peel();));
        }
        after.extend(code!(span => let #value = __gate.value(#leaf, #stand_in);));
    }
    let list = leaves
        .iter()
        .fold(host!(()), |rest, leaf| host!((&#leaf, #rest)));
    let demand = is_strict.then(|| host!(if false { let __gate = __loops::Open; #after loop {} }));
    host!(
        use ::skel::__loops::{Admit as _, Lend as _, PeelOther as _, PeelReference as _, Refuse as _};
        #before
        #demand
        let __gate = (&__loops::Leaves(#list)).__gate();
        #after
    )
}

/// Makes the arrays and the functions ready for kernels.
pub fn open(nest: &Nest) -> TokenStream {
    let mut all = TokenStream::new();
    for k in 0..nest.arrays.len() {
        let (array, lent) = (variable("array", k), variable("lent", k));
        // SAFETY: as in `gate`. The tests of the indices come before any launch.
        all.extend(host!(let #array = unsafe { #lent.open() }?;));
    }
    let mut examples = (nest.unnamed.len()..).map(|k| variable("example", k));
    for (k, it) in nest.functions.iter().enumerate() {
        let span = it.path.span();
        let arguments = Vec::from_iter(examples.by_ref().take(it.classes.len() - 1));
        let (name, result, site) = (function(k, span), examples.next(), super::site(span));
        all.extend(code!(span => let #name = __gate.function(#name, || #site, ((#(#arguments),*), #result));));
    }
    all
}
