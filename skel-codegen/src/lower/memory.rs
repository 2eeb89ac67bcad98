//! Loading and storing single items.

use skel_runtime::ir::Type;
use skel_runtime::op::{OperandId, Store, StoreId};

use super::Module;
use super::body::Body;
use super::operands::Operands;
use super::position::Position;
use super::value::{Nature, Place};
use crate::tree::{CType, Expr, Space, Statement, has_words};

/// Larger items are read where they are used, as a kernel may need only a part.
pub(super) const LARGEST_PACKED: usize = 64;

/// Copies a pack. A compiler splits the copy of a struct into its fields, and finds no wide access
/// for fields of under 32 bits. So those go as words.
pub(super) fn copy_pack(to: Expr, from: Expr, ty: &Type, len: usize) -> Statement {
    let words = |pack| Expr::Member(Box::new(pack), "words");
    match has_words(ty, len) {
        true => Statement::Assign(words(to), words(from)),
        false => Statement::Assign(to, from),
    }
}

impl Operands<'_> {
    /// Item `i` of a container. A struct comes as a pack of one, which is aligned as its size allows.
    fn item_at(&self, operand: OperandId, i: Expr) -> (Expr, bool) {
        let (ty, items) = (self.ty(operand), Expr::Operand(operand));
        let is_packed = !matches!(ty, Type::Scalar(_))
            && ty.size() <= LARGEST_PACKED
            && ty.size().is_multiple_of(4);
        let items = match is_packed {
            true => items.cast(CType::Packs(ty, 1, Space::Output)),
            false => items,
        };
        (items.index(self.offset(operand, i)), is_packed)
    }

    pub(super) fn load(&self, body: &mut Body<'_>, operand: OperandId, i: Expr) -> Place {
        let (ty, (item, is_packed)) = (self.ty(operand), self.item_at(operand, i));
        if !is_packed {
            return body.temporary(ty, item);
        }
        let pack = body.declare(Some("loaded"), CType::Pack(ty, 1));
        body.push(copy_pack(pack.clone(), item, ty, 1));
        body.temporary(ty, pack.item(Expr::number(0)))
    }

    pub(super) fn define_store(
        &self,
        module: &mut Module,
        name: &str,
        ty: &'static Type,
        store: StoreId,
    ) {
        module.largest_item = module.largest_item.max(ty.size());
        module.define_for_template(format!("store_{name}"), Type::UNIT, |body| {
            let position = self.receive_position(body, false);
            let value = Place::new(body.parameter("value", CType::Value(ty)), ty, Nature::Fixed);
            self.store(body, self.graph.store(store), &position, &value);
            Some(Place::unit().into())
        });
    }

    pub(super) fn store(
        &self,
        body: &mut Body<'_>,
        store: &Store,
        position: &Position,
        value: &Place,
    ) {
        let (operand, i) = match *store {
            Store::Items(operand) => (operand, position.i.clone()),
            Store::View { items, placement } => (items, self.place_in(body, placement, position)),
            Store::Fields(ref stores) => {
                for (index, &store) in stores.iter().enumerate() {
                    let field = value.field(&index.to_string());
                    self.store(body, self.graph.store(store), position, &field);
                }
                return;
            }
        };
        let (item, is_packed) = self.item_at(operand, i);
        if !is_packed {
            return body.push(Statement::Assign(item, value.expr.clone()));
        }
        let pack = body.declare(Some("stored"), CType::Pack(value.ty, 1));
        let only = pack.clone().item(Expr::number(0));
        body.push(Statement::Assign(only, value.expr.clone()));
        body.push(copy_pack(item, pack, value.ty, 1));
    }
}
