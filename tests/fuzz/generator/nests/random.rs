//! Makes a nest. Most indices are the usual ones, and some are shifted, scaled or computed.

use super::tree::{Condition, Form, Index, Operator, Place, Statement, Value};
use crate::dice::Dice;

const OPERATORS: [Operator; 8] = {
    use Operator::{Add, Max, Min, Multiply, Or, Xor};
    [Add, Add, Add, Multiply, Min, Max, Xor, Or]
};

struct Maker<'a> {
    dice: &'a mut Dice,
    /// The open loops, with their forms.
    loops: Vec<(usize, Form)>,
    privates: Vec<usize>,
    /// How many loops and privates there have been.
    counts: [usize; 2],
    /// The operator of each total, but for a rare slip.
    operators: [Operator; 3],
    /// How often, one in so many, an access is an unusual one.
    rarity: usize,
}

pub fn nest(dice: &mut Dice) -> Statement {
    let (operators, rarity) = (
        [(); 3].map(|()| dice.pick(&OPERATORS)),
        dice.pick(&[3, 6, 20]),
    );
    let depth = dice.pick(&[1, 1, 2, 2, 2, 3]);
    let (loops, privates) = (Vec::new(), Vec::new());
    Maker {
        dice,
        loops,
        privates,
        counts: [0; 2],
        operators,
        rarity,
    }
    .for_loop(depth)
}

impl Maker<'_> {
    fn is_unusual(&mut self) -> bool {
        self.dice.one_in(self.rarity)
    }

    fn variable(&mut self) -> Index {
        Index::Variable(self.dice.pick(&self.loops).0)
    }

    /// The loop that has borrowed an array.
    fn lender(&self, array: usize) -> Option<(usize, Form)> {
        let lends = |it: &(usize, Form)| it.1 == Form::Items(array) || it.1 == Form::Chunks(array);
        self.loops.iter().copied().find(lends)
    }

    fn for_loop(&mut self, depth: usize) -> Statement {
        let (id, array) = (self.counts[0], 1 + self.dice.below(3));
        self.counts[0] += 1;
        let form = match self.dice.below(14) {
            0 => Form::Inclusive,
            1 => Form::Reversed,
            2 => Form::Stepped,
            3 if self.lender(array).is_none() => Form::Items(array),
            4 if self.lender(array).is_none() && depth > 1 => Form::Chunks(array),
            _ => Form::Range,
        };
        let size = Index::Size(usize::from(!self.loops.is_empty()));
        let (first, is_inner) = (
            Index::Constant(usize::from(self.dice.one_in(4))),
            !self.loops.is_empty(),
        );
        let (start, end) = match self.dice.below(16) {
            0 if is_inner => (first, self.variable()),
            1 if is_inner => (self.variable(), size),
            2 if is_inner => {
                let start = self.variable();
                (start.clone(), start.with('+', size))
            }
            3 => (first, Index::Constant(2 + self.dice.below(5))),
            4 => (first, Index::Size(self.dice.below(2))),
            _ => (first, size),
        };
        self.loops.push((id, form));
        let body = self.block(depth - 1);
        self.loops.pop();
        Statement::For {
            id,
            form,
            start,
            end,
            body,
        }
    }

    /// `depth` more loops lie inside it.
    fn block(&mut self, depth: usize) -> Vec<Statement> {
        let (outside, mut body) = (self.privates.len(), Vec::new());
        if self.dice.one_in(3) {
            let value = if self.dice.one_in(2) {
                Value::Constant(1)
            } else {
                self.value(1)
            };
            body.push(Statement::Let(self.counts[1], value));
            self.privates.push(self.counts[1]);
            self.counts[1] += 1;
        }
        let is_declared = !body.is_empty();
        if self.dice.one_in(4) {
            body.push(self.statement());
        }
        body.push(if depth > 0 {
            self.for_loop(depth)
        } else {
            self.statement()
        });
        if depth > 0 && self.dice.one_in(8) {
            body.push(self.for_loop(1));
        }
        if is_declared {
            let private = Value::Read(Place::Private(self.privates[outside]));
            body.push(self.store(private));
        }
        self.privates.truncate(outside);
        body
    }

    fn store(&mut self, value: Value) -> Statement {
        let array = 1 + self.dice.below(3);
        let place = self.item(array);
        match self.dice.one_in(2) {
            true => Statement::Assign(place, value),
            false => Statement::Update(place, self.dice.pick(&OPERATORS), value),
        }
    }

    fn statement(&mut self) -> Statement {
        let (value, operator, total) = (
            self.value(2),
            self.dice.pick(&OPERATORS),
            self.dice.below(3),
        );
        match self.dice.below(20) {
            0..=6 if !self.privates.is_empty() => Statement::Update(
                Place::Private(self.dice.pick(&self.privates)),
                operator,
                value,
            ),
            7 | 8 => {
                let operator = if self.is_unusual() {
                    operator
                } else {
                    self.operators[total]
                };
                Statement::Update(Place::Total(total), operator, value)
            }
            9 if self.is_unusual() => Statement::Assign(Place::Total(total), value),
            10 => {
                let bin = Index::Computed(self.value(0).into());
                Statement::Update(Place::Item(4, bin), operator, value)
            }
            11..=13 => {
                let condition = match self.dice.one_in(2) {
                    true => Condition::Below(self.variable(), Index::Size(2)),
                    false => Condition::Odd(value),
                };
                let inside = match self.dice.below(8) {
                    0 => Statement::Continue,
                    1 => Statement::Break,
                    _ => self.statement(),
                };
                Statement::If(condition, vec![inside])
            }
            _ => self.store(value),
        }
    }

    fn value(&mut self, depth: usize) -> Value {
        if depth > 0 && !self.dice.one_in(4) {
            let (a, b) = (self.value(depth - 1), self.value(depth - 1));
            return Value::Binary(a.into(), self.dice.pick(&OPERATORS), b.into());
        }
        match self.dice.below(16) {
            0 => Value::Constant(self.dice.below(9) as i32),
            1 => Value::Variable(self.dice.pick(&self.loops).0),
            2 if !self.privates.is_empty() => {
                Value::Read(Place::Private(self.dice.pick(&self.privates)))
            }
            3 if self.is_unusual() => Value::Read(Place::Total(self.dice.below(3))),
            4..=7 => {
                let array = 1 + self.dice.below(3);
                Value::Read(self.item(array))
            }
            _ => Value::Read(self.item(0)),
        }
    }

    fn item(&mut self, array: usize) -> Place {
        match self.lender(array) {
            Some((id, Form::Items(_))) => Place::Lent(array, id, None),
            Some((id, _)) => {
                let own = Index::Variable(self.loops[self.loops.len() - 1].0);
                Place::Lent(
                    array,
                    id,
                    Some(if self.is_unusual() {
                        self.vary(own)
                    } else {
                        own
                    }),
                )
            }
            None => {
                let index = self.index(array == 0 && self.loops.len() > 1);
                Place::Item(
                    array,
                    if self.is_unusual() {
                        self.vary(index)
                    } else {
                        index
                    },
                )
            }
        }
    }

    /// Row by row over the open loops, or over some of them.
    fn index(&mut self, is_free: bool) -> Index {
        let mut ids = Vec::from_iter(self.loops.iter().map(|it| it.0));
        if ids.len() > 1 && ((is_free && !self.dice.one_in(3)) || self.dice.one_in(5)) {
            ids.remove(self.dice.below(ids.len()));
        }
        if self.is_unusual() {
            ids.reverse();
        }
        let mut variables = ids.into_iter().map(Index::Variable);
        let first = variables.next().expect("a loop is open");
        variables.fold(first, |index, next| {
            let pitch = match self.is_unusual() {
                true => self.dice.pick(&[
                    Index::Size(0),
                    Index::Size(2),
                    Index::Constant(1),
                    Index::Constant(9),
                ]),
                false => Index::Size(1),
            };
            index.with('*', pitch).with('+', next)
        })
    }

    fn vary(&mut self, index: Index) -> Index {
        let small = Index::Constant(1 + self.dice.below(3));
        match self.dice.below(10) {
            0..=2 => index.with('+', small),
            3 | 4 => {
                let size = Index::Size(self.dice.below(3));
                index.with('+', size)
            }
            5 => Index::Constant(2).with('*', index).with('+', small),
            6 if matches!(index, Index::Variable(_)) => Index::Constant(70).with('-', index),
            7 => index.with('/', Index::Constant(2)),
            8 => Index::Computed(Value::Read(Place::Item(0, index)).into()),
            _ => small,
        }
    }
}
