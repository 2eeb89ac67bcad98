//! Packs: a few neighbouring items that one thread loads, computes and stores together.

use skel_runtime::ir::Type;
use skel_runtime::op::{Node, NodeId, OperandId, Store, StoreId};

use super::Module;
use super::body::{Body, Origin, fault_site};
use super::memory::{LARGEST_PACKED, copy_pack};
use super::operands::Operands;
use super::position::Position;
use super::tiles::receive_pool;
use super::value::{Nature, Place};
use crate::tree::{Builtin, CType, Expr, Name, Operator, Space, SpanField, Statement};
use crate::{WIDEST_ACCESS, is_one_access};

pub(super) struct Packs<'a> {
    operands: &'a Operands<'a>,
    len: usize,
    tile: Option<usize>,
}

/// A container whose neighbouring items are those of neighbouring items of the pass.
struct Stream {
    operand: OperandId,
    /// What views add to an item's number.
    starts: Vec<Expr>,
    /// Where its items lie in the pool, if they are staged.
    staged: Option<usize>,
}

/// The parameters that say which pack is meant.
struct Which {
    position: Position,
    k: Expr,
    /// The pool, and the number there of the pack that item `i` starts.
    in_pool: Option<(Expr, Expr)>,
}

impl<'a> Operands<'a> {
    pub(super) fn packs(&'a self, len: usize, tile: Option<usize>) -> Packs<'a> {
        let operands = self;
        Packs {
            operands,
            len,
            tile,
        }
    }
}

impl Packs<'_> {
    fn stream(&self, module: &mut Module, operand: OperandId, starts: Vec<Expr>) -> Option<Stream> {
        let size = self.operands.ty(operand).size();
        let tile = self.tile.filter(|_| !is_one_access(self.len, size));
        (size <= LARGEST_PACKED).then(|| Stream {
            operand,
            starts,
            staged: tile.map(|tile| {
                module.pool += tile * size;
                module.pool - tile * size
            }),
        })
    }

    /// Lists the loads below `node` that are streams, with what views add to their numbers.
    fn loads(&self, node: NodeId, starts: &[Expr], all: &mut Vec<(NodeId, OperandId, Vec<Expr>)>) {
        let operands = self.operands;
        for node in operands.graph.pointwise(node) {
            match *operands.graph.node(node) {
                Node::Load { items } => all.push((node, items, starts.to_vec())),
                Node::View { input, placement }
                    if operands.shape(placement.geometry).is_contiguous =>
                {
                    self.loads(
                        input,
                        &[starts, &[operands.start_of(placement)]].concat(),
                        all,
                    );
                }
                _ => {}
            }
        }
    }

    fn shares_divisions(&self) -> bool {
        (self.operands.variant.shapes.iter()).any(|shape| shape.1.has_whole_packs)
    }

    /// Where a stream's buffer has item `i` of the pass.
    fn offset(&self, stream: &Stream, i: &Expr) -> Expr {
        let i = (stream.starts.iter().cloned()).fold(i.clone(), |sum, start| sum + start);
        i - Expr::Span(stream.operand, SpanField::First)
    }

    fn receive(&self, body: &mut Body<'_>, has_cell: bool) -> Which {
        Which {
            position: self.operands.receive_position(body, has_cell),
            k: body.parameter("k", CType::Value(Type::I32)),
            in_pool: (self.tile).map(|_| {
                (
                    receive_pool(body),
                    body.parameter("v", CType::Value(Type::I32)),
                )
            }),
        }
    }

    /// The pack of a stream, in memory.
    fn pack_of(&self, stream: &Stream, which: &Which) -> Expr {
        let packs = |space| CType::Packs(self.operands.ty(stream.operand), self.len, space);
        if let (Some(start), Some((pool, v))) = (stream.staged, which.in_pool.clone()) {
            let packs = (pool + Expr::number(start)).cast(packs(Space::Shared));
            return packs.index(v + which.k.clone());
        }
        // NVRTC loses the alignment if this address shares a part with those of single items.
        let first = self.offset(stream, &which.position.i) / Expr::number(self.len);
        (Expr::Operand(stream.operand).cast(packs(Space::Output)) + first).index(which.k.clone())
    }

    /// The position of a pack's item `j`.
    fn item(&self, which: &Which, j: usize) -> Position {
        let mut position = which.position.clone();
        let further = which.k.clone() * Expr::number(self.len) + Expr::number(j);
        for number in [&mut position.i]
            .into_iter()
            .chain(position.cell.last_mut())
        {
            *number = number.clone() + further.clone();
        }
        position
    }

    /// Defines the test for alignment, and the copy of the staged streams.
    fn define_rest(&self, module: &mut Module, name: &str, streams: &[&Stream], copy: Builtin) {
        let size = |stream: &Stream| self.operands.ty(stream.operand).size();
        module.define_for_template(format!("{name}_is_aligned"), Type::BOOL, |body| {
            let i = self.operands.receive_position(body, false).i;
            let surplus = streams.iter().map(|stream| {
                let unit = match stream.staged {
                    Some(_) => WIDEST_ACCESS >> size(stream).trailing_zeros().min(4),
                    None => self.len,
                };
                self.offset(stream, &i) % Expr::number(unit)
            });
            let own = self
                .shares_divisions()
                .then(|| i.clone() % Expr::number(self.len));
            let any = surplus
                .chain(own)
                .reduce(|a, b| a.binary(Operator::BitOr, b));
            let test = (any.unwrap_or(Expr::number(0))).binary(Operator::Eq, Expr::number(0));
            Some(Place::new(test, Type::BOOL, Nature::Literal).into())
        });
        let Some(tile) = self.tile else { return };
        let verb = if copy == Builtin::CopyIn {
            "stage"
        } else {
            "unstage"
        };
        module.define_for_template(format!("{verb}_{name}"), Type::UNIT, |body| {
            let (i, pool) = (
                self.operands.receive_position(body, false).i,
                receive_pool(body),
            );
            for (stream, start) in streams.iter().filter_map(|it| Some((it, it.staged?))) {
                let items = Expr::Operand(stream.operand) + self.offset(stream, &i);
                let (to, bytes) = (pool.clone() + Expr::number(start), tile * size(stream));
                body.push(Statement::Call(Expr::Builtin(
                    copy,
                    vec![to, items, Expr::number(bytes)],
                )));
            }
            Some(Place::unit().into())
        });
    }

    pub(super) fn define_load(
        &self,
        module: &mut Module,
        name: &str,
        ty: &'static Type,
        node: NodeId,
    ) {
        let mut loads = Vec::new();
        self.loads(node, &[], &mut loads);
        let stream = |(node, operand, starts)| Some((node, self.stream(module, operand, starts)?));
        let (nodes, streams): (Vec<_>, Vec<_>) = loads.into_iter().filter_map(stream).unzip();
        self.define_rest(module, name, &Vec::from_iter(&streams), Builtin::CopyIn);
        let shares = self.shares_divisions();
        let item =
            (self.operands).define_chain(module, format!("{name}_of"), ty, node, (&nodes, shares));

        let mut body = Body::new(module, Origin::default());
        let which = self.receive(&mut body, self.operands.variant.has_cells);
        let loaded = Vec::from_iter(streams.iter().map(|stream| {
            let ty = self.operands.ty(stream.operand);
            let pack = body.declare(Some("loaded"), CType::Pack(ty, self.len));
            body.push(copy_pack(
                pack.clone(),
                self.pack_of(stream, &which),
                ty,
                self.len,
            ));
            pack
        }));
        let result = CType::Pack(ty, self.len);
        let pack = Expr::Variable(body.declare_id(Some("pack"), result, self.len > 1));
        for j in 0..self.len {
            let (of, at) = (
                |pack: &Expr| pack.clone().item(Expr::number(j)),
                self.item(&which, j),
            );
            let arguments = [Expr::Fault, at.i]
                .into_iter()
                .chain(at.cell)
                .chain(shares.then(|| Expr::number(j)));
            let call = Expr::Call(item, arguments.chain(loaded.iter().map(of)).collect());
            let compute = Statement::Assign(of(&pack), call);
            let is_well = fault_site().binary(Operator::Eq, Expr::number(0));
            match j {
                0 => body.push(compute),
                _ => body.push_if(is_well, |body| body.push(compute)),
            }
        }
        body.push(Statement::Return(pack));
        let (function, _) =
            body.into_function(Name::Template(format!("{name}_pack_at")), Some(result));
        module.add(function);
    }

    pub(super) fn define_store(
        &self,
        module: &mut Module,
        name: &str,
        ty: &'static Type,
        store: StoreId,
    ) {
        let operands = self.operands;
        let leaves = Vec::from_iter(operands.graph.leaves(store).into_iter().map(|leaf| {
            let stream = match *leaf {
                Store::Items(operand) => self.stream(module, operand, Vec::new()),
                Store::View { items, placement }
                    if operands.shape(placement.geometry).is_contiguous =>
                {
                    self.stream(module, items, vec![operands.start_of(placement)])
                }
                _ => None,
            };
            (leaf, stream)
        }));
        let streams = Vec::from_iter(leaves.iter().filter_map(|leaf| leaf.1.as_ref()));
        self.define_rest(module, name, &streams, Builtin::CopyOut);
        module.define_for_template(format!("store_{name}_pack"), Type::UNIT, |body| {
            let which = self.receive(body, false);
            let pack = body.parameter("pack", CType::Pack(ty, self.len));
            let item = |j| Place::new(pack.clone().item(Expr::number(j)), ty, Nature::Fixed);
            let parts = Vec::from_iter((0..self.len).map(|j| self.parts(store, item(j))));
            for (index, (leaf, stream)) in leaves.iter().enumerate() {
                let values = parts.iter().map(|parts| &parts[index]).enumerate();
                let Some(stream) = stream else {
                    values
                        .for_each(|(j, it)| operands.store(body, leaf, &self.item(&which, j), it));
                    continue;
                };
                let ty = operands.ty(stream.operand);
                let own = body.declare(Some("stored"), CType::Pack(ty, self.len));
                for (j, value) in values {
                    body.push(Statement::Assign(
                        own.clone().item(Expr::number(j)),
                        value.expr.clone(),
                    ));
                }
                body.push(copy_pack(self.pack_of(stream, &which), own, ty, self.len));
            }
            Some(Place::unit().into())
        });
    }

    /// What each of an output's containers gets of an item.
    fn parts(&self, store: StoreId, item: Place) -> Vec<Place> {
        let Store::Fields(stores) = self.operands.graph.store(store) else {
            return vec![item];
        };
        let of = |(index, &store): (usize, _)| self.parts(store, item.field(&index.to_string()));
        stores.iter().enumerate().flat_map(of).collect()
    }
}
