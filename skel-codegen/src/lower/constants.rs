//! Where a program keeps its constant arrays and structs.
//!
//! OpenCL promises 64 KiB of constant memory. So small constants lie there, where a compiler can
//! still fold them, and the others in a buffer.

use std::collections::HashMap;

use skel_runtime::ir::{Constant, Kind, Scalar, Type};

use super::Module;
use super::value::{Nature, Place, Value, View};
use crate::tree::{CType, Expr, Space, Unary, is_large};

/// Half of the promise, as a compiler adds constants of its own.
const CONSTANT_BYTES: usize = 32 << 10;

#[derive(Default)]
pub(crate) struct Constants {
    /// What [`Module::data`] has given for each.
    known: HashMap<Constant, (Expr, Space)>,
    in_constant_memory: usize,
    pub(crate) buffer: Vec<u8>,
}

impl Module {
    pub(super) fn constant(&mut self, constant: &Constant) -> Value {
        let Constant { kind, bytes } = constant;
        let ty = kind.item();
        if let Kind::Slice(_) = kind {
            let len = bytes.len().checked_div(ty.size()).unwrap_or(0);
            let (pointer, space) = match len {
                0 => (View::null(ty, Space::Constant), Space::Constant),
                _ => self.data(constant),
            };
            return Value::View(View::slice(ty, space, pointer, Place::length(len)));
        }
        let literal = |expr| Place::new(expr, ty, Nature::Literal);
        let place = match *ty {
            _ if bytes.is_empty() => Place::new(Expr::Empty, ty, Nature::Fixed),
            Type::Scalar(float @ Scalar::Float(bits)) => {
                literal(Expr::Float(bits, float.float(bytes)))
            }
            Type::Scalar(scalar) => literal(Expr::Integer(scalar, scalar.integer(bytes))),
            _ => {
                let (expr, space) = self.data(constant);
                Place::read_only(expr, ty, space)
            }
        };
        let borrowed = matches!(kind, Kind::Reference(_));
        Place { borrowed, ..place }.into()
    }

    /// The place of one value, or a pointer to the items of a slice.
    fn data(&mut self, constant: &Constant) -> (Expr, Space) {
        let (all, ty) = (&mut self.constants, constant.kind.item());
        if let Some(known) = all.known.get(constant) {
            return known.clone();
        }
        let padded = constant.bytes.len().next_multiple_of(size_of::<u64>());
        let data = if is_large(ty) || all.in_constant_memory + padded > CONSTANT_BYTES {
            let offset = all.buffer.len();
            all.buffer.extend(&constant.bytes);
            all.buffer.resize(offset + padded, 0);
            let bytes = Expr::LargeConstants + Expr::number(offset);
            let pointer = bytes.cast(CType::Pointer(ty, Space::Global));
            match constant.kind {
                Kind::Slice(_) => (pointer, Space::Global),
                _ => (pointer.unary(Unary::Deref), Space::Global),
            }
        } else {
            all.in_constant_memory += padded;
            self.unit.constants.push(constant.clone());
            (
                Expr::Constant(self.unit.constants.len() - 1),
                Space::Constant,
            )
        };
        all.known.insert(constant.clone(), data.clone());
        data
    }
}
