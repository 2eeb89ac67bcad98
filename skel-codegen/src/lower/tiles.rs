//! The functions of a tiling's phases: one computes a cell in a block that meets no edge, one in any
//! block, and one stores the result.

use skel_runtime::ir::{Scalar, Type};
use skel_runtime::op::{Node, NodeId, StoreId};

use super::Module;
use super::body::Body;
use super::operands::Operands;
use super::position::{Given, Position};
use super::value::{Nature, Place};
use crate::tree::{CType, Expr, Space, Statement, Unary};
use crate::{Phase, Size, Tile, Tiling};

/// The parameter for the pool of shared memory.
pub(super) fn receive_pool(body: &mut Body<'_>) -> Expr {
    const BYTE: &Type = &Type::Scalar(Scalar::Unsigned(8));
    body.parameter("pool", CType::Pointer(BYTE, Space::Shared))
}

/// The parameters that say which cell is meant.
struct Cell {
    position: Position,
    /// The place of its run's first cell, and its own number in the run. Kept apart, they give a
    /// run's cells constant distances from one address.
    place: [Expr; 3],
    k: Expr,
    pool: Expr,
}

impl Operands<'_> {
    pub(super) fn define_phases(
        &self,
        module: &mut Module,
        tiling: &Tiling,
        output: &'static Type,
        store: StoreId,
    ) {
        for (number, phase) in tiling.phases.iter().enumerate() {
            let ty = phase
                .writes
                .map_or(output, |_| self.graph.item_of(phase.node));
            let name = |part| format!("phase{number}_{part}");
            let mut compute = |name: String, is_inside| {
                module.define_for_template(name.clone(), ty, |body| {
                    let cell = self.receive_cell(body);
                    let given = |&(node, tile): &(NodeId, usize)| {
                        (
                            node,
                            in_tile(&cell, phase, &tiling.tiles[tile], self.graph.item_of(node)),
                        )
                    };
                    let position = Position {
                        given: phase.reads.iter().map(given).collect(),
                        is_inside,
                        ..cell.position.clone()
                    };
                    self.node(body, phase.node, &position)?.pop()
                });
                name
            };
            let inside = compute(name("inside"), true);
            let at_edge = match self.has_windows(phase, phase.node) {
                true => compute(name("at_edge"), false),
                false => inside.clone(),
            };
            module.define_for_template(name("store"), Type::UNIT, |body| {
                let cell = self.receive_cell(body);
                let value =
                    Place::new(body.parameter("value", CType::Value(ty)), ty, Nature::Fixed);
                match phase
                    .writes
                    .map(|tile| in_tile(&cell, phase, &tiling.tiles[tile], ty))
                {
                    Some(Given::Cell(to, _)) => {
                        body.push(Statement::Assign(to.unary(Unary::Deref), value.expr));
                    }
                    _ => self.store(body, self.graph.store(store), &cell.position, &value),
                }
                Some(Place::unit().into())
            });
            module.phases.push((ty, [inside, at_edge, name("store")]));
        }
    }

    /// Whether the phase itself computes a window for `node`.
    fn has_windows(&self, phase: &Phase, node: NodeId) -> bool {
        let own = self.graph.node(node);
        let below = |&input: &NodeId| self.has_windows(phase, input);
        !phase.reads.iter().any(|read| read.0 == node)
            && (matches!(own, Node::Window(_)) || own.pointwise_inputs().iter().any(below))
    }

    fn receive_cell(&self, body: &mut Body<'_>) -> Cell {
        let mut position = self.receive_position(body, false);
        let mut receive =
            |names: [&str; 3], ty| names.map(|it| body.parameter(it, CType::Value(ty)));
        position.cell = receive(["layer", "row", "col"], self.width.unsigned).into();
        Cell {
            position,
            place: receive(["z", "y", "x"], Type::I32),
            k: body.parameter("k", CType::Value(Type::I32)),
            pool: receive_pool(body),
        }
    }
}

fn in_tile(cell: &Cell, phase: &Phase, tile: &Tile, ty: &'static Type) -> Given {
    let signed = |size| match size {
        Size::Known(value) => Expr::number(value),
        Size::Operand(it) => Expr::Operand(it).convert(Scalar::Unsigned(64), Scalar::Signed(32)),
    };
    let ([z, y, x], strides, (along, apart)) =
        (cell.place.clone(), tile.strides.map(signed), phase.run);
    let origin = (cell.pool.clone() + signed(tile.origin)).cast(CType::Pointer(ty, Space::Shared));
    let first = origin + (z * strides[0].clone() + y * strides[1].clone() + x);
    let step = strides.get(along).cloned().unwrap_or(Expr::number(apart));
    Given::Cell(first + cell.k.clone() * step, strides)
}
