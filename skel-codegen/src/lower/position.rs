//! Which item is being computed, and the arithmetic of indices.

use skel_runtime::ir::{Scalar, Type};
use skel_runtime::op::{Geometry, NodeId, OperandId, Placement};

use super::body::Body;
use super::operands::Operands;
use super::value::Place;
use crate::tree::{Builtin, CType, Expr, SpanField};
use crate::{Shape, Size};

/// What a chain's function knows of its item.
#[derive(Clone)]
pub(super) struct Position {
    /// The item's number.
    pub(super) i: Expr,
    /// Its coordinates in the template's shape, as many as that has.
    pub(super) cell: Vec<Expr>,
    /// How far it lies from the start of its pack, if that is known to be a multiple of the length.
    pub(super) in_pack: Option<Expr>,
    /// The nodes whose item the caller has given, and those that lie in tiles.
    pub(super) given: Vec<(NodeId, Given)>,
    /// Whether no window of the block crosses an edge.
    pub(super) is_inside: bool,
}

#[derive(Clone)]
pub(super) enum Given {
    Item(Place),
    /// A pointer to the item's cell, and the tile's strides.
    Cell(Expr, [Expr; 2]),
}

impl Position {
    pub(super) fn of(i: Expr) -> Self {
        Self {
            i,
            cell: Vec::new(),
            in_pack: None,
            given: Vec::new(),
            is_inside: false,
        }
    }

    /// Item `i` of an input that has its own shape.
    pub(super) fn moved_to(&self, i: Expr) -> Self {
        Self {
            given: self.given.clone(),
            ..Self::of(i)
        }
    }

    pub(super) fn given(&self, node: NodeId) -> Option<&Given> {
        (self.given.iter()).find_map(|(own, given)| (*own == node).then_some(given))
    }
}

/// The types of a program's indices.
#[derive(Clone, Copy)]
pub(super) struct Width {
    pub(super) unsigned: &'static Type,
    pub(super) signed: &'static Type,
    bits: u32,
}

impl Width {
    pub(super) fn new(is_narrow: bool) -> Self {
        let (unsigned, signed, bits) = match is_narrow {
            true => (Type::U32, Type::I32, 32),
            false => (Type::U64, Type::I64, 64),
        };
        Self {
            unsigned,
            signed,
            bits,
        }
    }

    /// A `usize` as an index.
    pub(super) fn index(self, number: Expr) -> Expr {
        number.convert(Scalar::Unsigned(64), Scalar::Unsigned(self.bits))
    }

    /// An index as a `usize`.
    pub(super) fn widen(self, index: Expr) -> Expr {
        index.convert(Scalar::Unsigned(self.bits), Scalar::Unsigned(64))
    }

    /// A number of this type as a signed index.
    pub(super) fn offset(self, number: Expr, from: Scalar) -> Expr {
        number.convert(from, Scalar::Signed(self.bits))
    }

    pub(super) fn sign(self, index: Expr) -> Expr {
        self.offset(index, Scalar::Unsigned(self.bits))
    }

    /// A signed index as a number of this type.
    pub(super) fn unsign(self, offset: Expr, to: Scalar) -> Expr {
        offset.convert(Scalar::Signed(self.bits), to)
    }
}

impl Operands<'_> {
    pub(super) fn shape(&self, geometry: Geometry) -> Shape {
        let mut shapes = self.variant.shapes.iter();
        let found = shapes.find(|shape| shape.0 == geometry.operand);
        found.expect("a variant has all geometries").1
    }

    pub(super) fn size(&self, size: Size) -> Expr {
        match size {
            Size::Known(value) => Expr::number(value),
            Size::Operand(operand) => self.width.index(Expr::Operand(operand)),
        }
    }

    /// The parameter `i`, and the row and the column if the template has cells.
    pub(super) fn receive_position(&self, body: &mut Body<'_>, has_cell: bool) -> Position {
        let mut index = |name: &&str| body.parameter(name, CType::Value(self.width.unsigned));
        let (i, names) = (index(&"i"), ["row", "col"]);
        Position {
            cell: names.iter().filter(|_| has_cell).map(index).collect(),
            ..Position::of(i)
        }
    }

    /// The item's coordinates in a geometry, as indices.
    pub(super) fn coordinates(
        &self,
        body: &mut Body<'_>,
        geometry: Geometry,
        position: &Position,
    ) -> Vec<Expr> {
        let Some(divisors) = self.shape(geometry).divisors else {
            return position.cell[position.cell.len() - geometry.rank..].to_vec();
        };
        // If no pack spans two rows, its items share one division.
        let in_pack = (position.in_pack.clone()).filter(|_| self.shape(geometry).has_whole_packs);
        let start = in_pack
            .iter()
            .fold(position.i.clone(), |i, j| i - j.clone());
        let (mut rest, mut coordinates) = (start, Vec::new());
        for &divisor in divisors.iter().rev().take(geometry.rank - 1) {
            let quotient = match divisor {
                Size::Known(len) => rest.clone() / Expr::number(len),
                Size::Operand(len) => {
                    Expr::Builtin(Builtin::Divide, vec![rest.clone(), Expr::Operand(len)])
                }
            };
            let quotient = body.temporary(self.width.unsigned, quotient).expr;
            coordinates.insert(0, rest - quotient.clone() * self.size(divisor));
            rest = quotient;
        }
        coordinates.insert(0, rest);
        let col = coordinates
            .pop()
            .into_iter()
            .chain(in_pack)
            .reduce(|col, j| col + j);
        coordinates.into_iter().chain(col).collect()
    }

    /// Where a view has its first item.
    pub(super) fn start_of(&self, placement: Placement) -> Expr {
        let layout = self.value(placement.geometry.operand);
        self.width.index(layout.field("offset").expr)
    }

    /// Where a view has the item.
    pub(super) fn place_in(
        &self,
        body: &mut Body<'_>,
        placement: Placement,
        position: &Position,
    ) -> Expr {
        let (geometry, start, width) = (placement.geometry, self.start_of(placement), self.width);
        if self.shape(geometry).is_contiguous {
            return start + position.i.clone();
        }
        let (strides, mut place) = (
            self.value(geometry.operand).field("strides"),
            width.sign(start),
        );
        for (axis, coordinate) in (0..).zip(self.coordinates(body, geometry, position)) {
            place = place + width.sign(coordinate) * width.sign(width.index(strides.at(axis).expr));
        }
        let place = width.unsign(place, Scalar::Unsigned(width.bits));
        body.temporary(width.unsigned, place).expr
    }

    /// Where a buffer has item `i` of its container. Signed arithmetic cannot wrap, which lets a
    /// compiler step from one address to the next.
    pub(super) fn offset(&self, operand: OperandId, i: Expr) -> Expr {
        self.width.sign(i) - self.width.sign(Expr::Span(operand, SpanField::First))
    }
}
