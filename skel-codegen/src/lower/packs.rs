//! Packs: a few neighbouring items that one thread loads, computes and stores together.

use skel_runtime::ir::Type;
use skel_runtime::op::{OperandId, Store, StoreId};

use super::Module;
use super::body::{Body, Origin, fault_site};
use super::operands::{LARGEST_PACKED, Operands, item_at, offset};
use super::value::{Nature, Place};
use crate::tree::{CType, Expr, FunctionId, Name, Operator, Statement, is_large};

/// The `n` items from `i` on.
struct Run {
    i: Expr,
    n: Expr,
}

impl Run {
    fn parameters(body: &mut Body<'_>) -> Self {
        Self {
            i: body.item_number(),
            n: body.parameter("n", CType::Value(Type::U32)),
        }
    }

    /// The number of its item `k`.
    fn item(&self, k: usize) -> Expr {
        match k {
            0 => self.i.clone(),
            _ => self.i.clone() + Expr::number(k),
        }
    }

    /// Whether it has an item `k`.
    fn has(&self, k: usize) -> Expr {
        Expr::number(k).binary(Operator::Lt, self.n.clone())
    }

    /// Does something for each item that it has. It has the first.
    fn each(&self, body: &mut Body<'_>, mut push: impl FnMut(&mut Body<'_>, usize)) {
        push(body, 0);
        for k in 1..body.module.unit.pack {
            body.push_if(self.has(k), |body| push(body, k));
        }
    }
}

impl Operands<'_> {
    /// Defines the function that gives a pack of a chain. `item` computes one item.
    pub(super) fn define_packs(
        &self,
        module: &mut Module,
        name: &str,
        ty: &'static Type,
        item: FunctionId,
    ) {
        let len = module.unit.pack;
        let mut body = Body::new(module, Origin::default());
        let (run, mut loaded) = (Run::parameters(&mut body), Vec::new());
        for &operand in &self.packed {
            let pack = body.declare(Some("loaded"), CType::Pack(self.ty(operand)));
            self.transfer(&mut body, &run, operand, &pack, Statement::Assign);
            loaded.push(pack);
        }
        let pack = Expr::Variable(body.declare_id(Some("pack"), CType::Pack(ty), len > 1));
        for k in 0..len {
            let of = |pack: &Expr| pack.clone().item(Expr::number(k));
            let arguments = [Expr::Fault, run.item(k)].into_iter();
            let call = Expr::Call(item, arguments.chain(loaded.iter().map(of)).collect());
            let compute = Statement::Assign(of(&pack), call);
            let is_well = fault_site().binary(Operator::Eq, Expr::number(0));
            match k {
                0 => body.push(compute),
                _ => body.push_if(run.has(k).binary(Operator::And, is_well), |it| {
                    it.push(compute)
                }),
            }
        }
        body.push(Statement::Return(pack));
        let name = Name::Template(format!("{name}_pack_at"));
        let (mut function, _) = body.into_function(name, Some(CType::Pack(ty)));
        function.is_cold = is_large(ty);
        module.add(function);
    }

    pub(super) fn define_store(
        &self,
        module: &mut Module,
        name: &str,
        ty: &'static Type,
        store: StoreId,
    ) {
        module.define_for_template(format!("store_{name}"), Type::UNIT, |body| {
            let run = Run::parameters(body);
            let pack = body.parameter("pack", CType::Pack(ty));
            match *self.graph.store(store) {
                Store::Items(operand) if ty.size() <= LARGEST_PACKED => {
                    self.transfer(body, &run, operand, &pack, write);
                }
                _ => {
                    let item =
                        |k| Place::new(pack.clone().item(Expr::number(k)), ty, Nature::Fixed);
                    let items = Vec::from_iter((0..body.module.unit.pack).map(item));
                    self.store(body, &run, store, &items);
                }
            }
            Some(Place::unit().into())
        });
    }

    /// Writes the run, whose values are `items`.
    fn store(&self, body: &mut Body<'_>, run: &Run, store: StoreId, items: &[Place]) {
        match *self.graph.store(store) {
            Store::Items(operand) if self.ty(operand).size() <= LARGEST_PACKED => {
                let pack = body.declare(None, CType::Pack(self.ty(operand)));
                for (k, item) in items.iter().enumerate() {
                    body.push(write(item.expr.clone(), pack.clone().item(Expr::number(k))));
                }
                self.transfer(body, run, operand, &pack, write);
            }
            Store::Items(operand) => run.each(body, |body, k| {
                body.push(write(items[k].expr.clone(), item_at(operand, run.item(k))));
            }),
            Store::View {
                items: operand,
                layout,
                rank,
            } => run.each(body, |body, k| {
                let place = body.place_in(&self.value(layout), rank, run.item(k));
                body.push(write(items[k].expr.clone(), item_at(operand, place)));
            }),
            Store::Fields(ref stores) => {
                for (index, &store) in stores.iter().enumerate() {
                    let fields = items.iter().map(|item| item.field(&index.to_string()));
                    self.store(body, run, store, &Vec::from_iter(fields));
                }
            }
        }
    }

    /// Copies between a pack and the run of an operand, as one if it can. `copy` takes them in
    /// that order.
    fn transfer(
        &self,
        body: &mut Body<'_>,
        run: &Run,
        operand: OperandId,
        pack: &Expr,
        copy: fn(Expr, Expr) -> Statement,
    ) {
        let (len, first) = (body.module.unit.pack, offset(operand, run.i.clone()));
        // NVRTC loses the alignment if this address shares a part with those of the single items.
        let packs = Expr::Operand(operand).cast(CType::Packs(self.ty(operand)));
        if len == 1 {
            return body.push(copy(pack.clone(), packs.index(first)));
        }
        let whole = copy(pack.clone(), packs.index(first.clone() / Expr::number(len)));
        let is_full = run.n.clone().binary(Operator::Eq, Expr::number(len));
        let is_aligned = (first % Expr::number(len)).binary(Operator::Eq, Expr::number(0));
        let (one_by_one, ()) = body.nested(|body| {
            run.each(body, |body, k| {
                let own = pack.clone().item(Expr::number(k));
                body.push(copy(own, item_at(operand, run.item(k))));
            });
        });
        let fits = is_full.binary(Operator::And, is_aligned);
        body.push(Statement::If(fits, vec![whole], one_by_one));
    }
}

fn write(value: Expr, to: Expr) -> Statement {
    Statement::Assign(to, value)
}
