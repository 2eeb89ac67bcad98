//! An operation's operands as values, and the functions that its template calls.

use skel_runtime::ir::{Kind, Type};
use skel_runtime::op::{Call, Graph, Named, Node, NodeId, OperandId};

use super::Module;
use super::position::{Given, Position, Width};
use super::value::{Form, Nature, Place, Value, View};
use crate::tree::{CType, Expr, Space, SpanField};
use crate::{Loading, Passing, Variant};

pub(crate) struct Operands<'a> {
    pub(super) graph: &'a Graph,
    passing: &'a [Passing],
    pub(super) variant: &'a Variant,
    pub(super) width: Width,
}

impl<'a> Operands<'a> {
    pub(crate) fn new(graph: &'a Graph, passing: &'a [Passing], variant: &'a Variant) -> Self {
        Self {
            graph,
            passing,
            variant,
            width: Width::new(variant.is_narrow),
        }
    }

    pub(crate) fn define_all(&self, module: &mut Module) {
        for (name, named) in &self.graph.names {
            match (named, &self.variant.loading) {
                (Named::Operand(_), _) | (Named::Chain(..), Loading::Tiles(_)) => {}
                (&Named::Output(ty, store), Loading::Tiles(tiling)) => {
                    self.define_phases(module, tiling, ty, store);
                }
                (&Named::Chain(ty, node), &Loading::Pairs(pairs)) => {
                    let sides = self.define_sides(module, pairs);
                    self.define_chain(module, format!("{name}_at"), ty, node, (&sides, false));
                }
                (&Named::Chain(ty, node), loading) => {
                    self.define_chain(module, format!("{name}_at"), ty, node, (&[], false));
                    if let &Loading::Packs { len, tile } = loading {
                        self.packs(len, tile).define_load(module, name, ty, node);
                    }
                }
                (&Named::Output(ty, store), loading) => {
                    self.define_store(module, name, ty, store);
                    if let &Loading::Packs { len, tile } = loading {
                        self.packs(len, tile).define_store(module, name, ty, store);
                    }
                }
                (
                    Named::Kernel {
                        kernel,
                        parameters,
                        result,
                    },
                    _,
                ) => self.define_kernel(module, name, kernel, parameters, result),
            }
        }
    }

    /// Its caller gives it the items of the `given` nodes, after the item's place in its pack if it
    /// `is_in_pack`.
    pub(super) fn define_chain(
        &self,
        module: &mut Module,
        name: String,
        ty: &'static Type,
        node: NodeId,
        (given, is_in_pack): (&[NodeId], bool),
    ) -> usize {
        module.define_for_template(name, ty, |body| {
            let mut position = self.receive_position(body, self.variant.has_cells);
            position.in_pack = is_in_pack.then(|| body.parameter("j", CType::Value(Type::U32)));
            for &node in given {
                let ty = self.graph.item_of(node);
                let item = Place::new(body.parameter("item", CType::Value(ty)), ty, Nature::Fixed);
                position.given.push((node, Given::Item(item)));
            }
            self.node(body, node, &position)?.pop()
        })
    }

    /// Defines the functions that load each side of these pairs, and gives those sides.
    fn define_sides(&self, module: &mut Module, pairs: NodeId) -> [NodeId; 2] {
        let Node::Pairs { rows, cols, .. } = *self.graph.node(pairs) else {
            unreachable!("{pairs:?} has no pairs")
        };
        for (name, side) in [("row", rows), ("column", cols)] {
            let ty = self.graph.item_of(side);
            module
                .type_macros
                .push((format!("{name}_TYPE"), CType::Value(ty)));
            module.define_for_template(format!("{name}_item"), ty, |body| {
                let position: Position = self.receive_position(body, false);
                self.node(body, side, &position)?.pop()
            });
        }
        [rows, cols]
    }

    fn define_kernel(
        &self,
        module: &mut Module,
        name: &str,
        kernel: &Call,
        parameters: &[Kind],
        result: &'static Type,
    ) {
        let sizes = parameters.iter().map(|kind| kind.item().size());
        module.largest_item = sizes.fold(module.largest_item, usize::max);
        module.define_for_template(name.into(), result, |body| {
            let forms = parameters.iter().map(|&kind| match kind {
                Kind::Element(ty) => Form::Copy(ty),
                Kind::Reference(ty) => Form::Pointer(ty, Space::Private),
                kind => Form::View(kind, Space::Output, Default::default()),
            });
            let arguments = forms.map(|form| body.receive(form, "argument")).collect();
            self.apply(body, kernel, arguments)
        });
    }

    pub(super) fn ty(&self, operand: OperandId) -> &'static Type {
        self.graph.operands[operand].ty
    }

    pub(super) fn value(&self, operand: OperandId) -> Place {
        let (expr, ty) = (Expr::Operand(operand), self.ty(operand));
        match self.passing[operand] {
            Passing::SpilledValue(_) => Place::read_only(expr, ty, Space::Global),
            _ => Place::new(expr, ty, Nature::Fixed),
        }
    }

    /// A capture or a table of this kind.
    pub(super) fn whole(&self, operand: OperandId, kind: Kind) -> Value {
        let rank = match kind {
            Kind::Slice(_) => 1,
            Kind::Matrix(_) => 2,
            Kind::Tensor(_) => 3,
            _ => return self.value(operand).into(),
        };
        let known = self.variant.tables.iter().find(|table| table.0 == operand);
        let len = |axis: usize| match known {
            Some((_, lens)) => Place::length(lens[axis]),
            None => self.width.widen(Expr::Span(operand, SpanField::Len(axis))),
        };
        Value::View(View {
            kind,
            space: Space::Global,
            reach: Default::default(),
            pointer: Expr::Operand(operand),
            parts: (0..rank).map(len).collect(),
        })
    }
}
