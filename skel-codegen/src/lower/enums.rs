//! Enums that have fields. Each is a union of its words and its variants.

use skel_runtime::ir::{Enum, Scalar, Type};

use super::body::Body;
use super::value::{Nature, Place};
use crate::tree::{CType, Expr, Operator, Statement};

/// An enum of more words is zeroed by a loop.
const MOST_UNROLLED: usize = 16;

fn word_of(layout: &Enum) -> Scalar {
    Scalar::Unsigned(8 * layout.word() as u32)
}

impl Place {
    /// The record that has a variant's fields. A struct is its own only variant.
    pub(super) fn variant(&self, variant: usize) -> Self {
        match self.ty {
            Type::Enum(layout) => self.field(layout.variants[variant].name),
            _ => self.clone(),
        }
    }

    pub(super) fn tag(&self, layout: &Enum) -> Expr {
        let (tag, size) = (layout.tag, layout.word());
        let word = self.expr.clone().item(Expr::number(tag.offset / size));
        let shifted = match tag.offset % size {
            0 => word,
            bytes => word.binary(Operator::Shr, Expr::number(8 * bytes)),
        };
        shifted.convert(word_of(layout), tag.scalar)
    }

    pub(super) fn is_variant(&self, variant: usize) -> Expr {
        let always = Expr::Integer(Scalar::Bool, 1);
        let Type::Enum(layout) = self.ty else {
            return always;
        };
        let test = |operator, variant: usize| {
            let tag = Expr::Integer(Scalar::Unsigned(64), layout.tags[variant].into());
            let tag = tag.convert(Scalar::Unsigned(64), layout.tag.scalar);
            self.tag(layout).binary(operator, tag)
        };
        if layout.is_tagged(variant) {
            return test(Operator::Eq, variant);
        }
        let others = (0..layout.variants.len()).filter(|&other| other != variant);
        let tests = others.map(|other| test(Operator::Ne, other));
        (tests.reduce(|all, test| all.binary(Operator::And, test))).unwrap_or(always)
    }
}

impl Body<'_> {
    /// Sets the words of an enum to zero, but for the variant's tag.
    pub(super) fn start_variant(&mut self, place: &Place, variant: usize) {
        let Type::Enum(layout) = place.ty else { return };
        let (size, tag) = (layout.word(), layout.tag);
        let set = |index, bits: u64| {
            let word = place.expr.clone().item(index);
            Statement::Assign(word, Expr::Integer(word_of(layout), bits.into()))
        };
        let bits = match layout.is_tagged(variant) {
            true => layout.tags[variant] << (8 * (tag.offset % size)),
            false => 0,
        };
        let mut words = 0..layout.size / size;
        if words.len() > MOST_UNROLLED {
            let k = self.declare_id(Some("k"), CType::Value(Type::U64), false);
            self.push(Statement::For(
                k,
                words.len(),
                vec![set(Expr::Variable(k), 0)],
            ));
            words = tag.offset / size..tag.offset / size + 1;
        }
        for word in words {
            let bits = if word == tag.offset / size { bits } else { 0 };
            self.push(set(Expr::number(word), bits));
        }
    }

    /// A small constant in a variable, where a compiler can see its tag.
    pub(super) fn enum_constant(&mut self, ty: &'static Type, bytes: &[u8]) -> Option<Place> {
        let Type::Enum(layout) = ty else { return None };
        let (word, words) = (word_of(layout), bytes.chunks(layout.word()));
        let place = (words.len() <= MOST_UNROLLED).then(|| self.variable(None, ty, None))?;
        for (index, bytes) in words.enumerate() {
            let to = place.expr.clone().item(Expr::number(index));
            self.push(Statement::Assign(
                to,
                Expr::Integer(word, word.integer(bytes)),
            ));
        }
        Some(Place::new(place.expr, ty, Nature::Fixed))
    }
}
