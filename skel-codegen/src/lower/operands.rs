//! An operation's operands as values, and the functions that its template calls.

use skel_runtime::analysis::{Access, Analysis};
use skel_runtime::ir::{Kind, Type};
use skel_runtime::op::{Call, Graph, Named, NodeId, OperandId};

use super::Module;
use super::body::Body;
use super::value::{Form, Nature, Place, Value, View};
use crate::tree::{CType, Expr, FunctionId, Space, SpanField};
use crate::{Loading, Passing};

/// Larger items are read where they are used, as a kernel may need only a part.
pub(super) const LARGEST_PACKED: usize = 64;

pub(crate) struct Operands<'a> {
    pub(super) graph: &'a Graph,
    passing: &'a [Passing],
    loading: Loading,
    /// Those that are loaded a pack at a time.
    pub(super) packed: Vec<OperandId>,
}

/// What a chain's function gets from its caller, beside the item's number.
#[derive(Default)]
pub(super) struct Given {
    /// The item of each packed operand.
    pub(super) items: Vec<(OperandId, Expr)>,
    /// A window, its centre in a tile, and the tile's width.
    pub(super) tile: Option<(NodeId, Expr, Expr)>,
}

impl<'a> Operands<'a> {
    pub(crate) fn new(analysis: &Analysis<'a>, passing: &'a [Passing], loading: Loading) -> Self {
        let graph = analysis.graph;
        let packed = analysis.loads.iter().filter(|load| {
            matches!(
                (loading, load.access),
                (Loading::Packs(_), Access::Contiguous)
            ) && graph.operands[load.operand].ty.size() <= LARGEST_PACKED
        });
        Self {
            graph,
            passing,
            loading,
            packed: packed.map(|load| load.operand).collect(),
        }
    }

    pub(crate) fn define_all(&self, module: &mut Module) {
        for (name, named) in &self.graph.names {
            match *named {
                Named::Operand(_) => {}
                Named::Chain(ty, node) => {
                    let item = self.define_chain(module, name, ty, node);
                    match self.loading {
                        Loading::Items => {}
                        Loading::Packs(_) => self.define_packs(module, name, ty, item),
                        Loading::Tile(window) => self.define_fetch(module, window),
                    }
                }
                Named::Output(ty, store) => self.define_store(module, name, ty, store),
                Named::Kernel {
                    ref kernel,
                    ref parameters,
                    result,
                } => self.define_kernel(module, name, kernel, parameters, result),
            }
        }
    }

    fn define_chain(
        &self,
        module: &mut Module,
        name: &str,
        ty: &'static Type,
        node: NodeId,
    ) -> FunctionId {
        module.define_for_template(format!("{name}_at"), ty, |body| {
            let (i, mut given) = (body.item_number(), Given::default());
            for &operand in &self.packed {
                let item = body.parameter("item", CType::Value(self.ty(operand)));
                given.items.push((operand, item));
            }
            if let Loading::Tile(window) = self.loading {
                let item = self.window_of(window).ty.item;
                let centre = body.parameter("centre", CType::Pointer(item, Space::Shared));
                let width = body.parameter("width", CType::Value(Type::I64));
                given.tile = Some((window, centre, width));
            }
            self.node(body, &given, node, i)?.pop()
        })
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
                kind => Form::View(kind, Space::Output),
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
        let len = |axis| Expr::Span(operand, SpanField::Len(axis));
        Value::View(View {
            kind,
            space: Space::Global,
            pointer: Expr::Operand(operand),
            parts: (0..rank).map(len).collect(),
        })
    }
}

impl Body<'_> {
    /// The parameter `i`.
    pub(super) fn item_number(&mut self) -> Expr {
        self.parameter("i", CType::Value(Type::U64))
    }
}

/// Where a buffer has item `i` of its container.
pub(super) fn offset(operand: OperandId, i: Expr) -> Expr {
    i - Expr::Span(operand, SpanField::First)
}

pub(super) fn item_at(operand: OperandId, i: Expr) -> Expr {
    Expr::Operand(operand).index(offset(operand, i))
}
