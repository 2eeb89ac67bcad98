//! Runs a nest, and finds each loop's dependences from the places that its rounds touch.

use std::collections::HashMap;

use super::tree::{CHUNK, Condition, Form, Index, Operator, Place, Statement, Value};

/// How the runs of a loop went. A run with under two rounds counts as trivial. One is independent if
/// its rounds share only places that all read, or that all update with one operator.
#[derive(Clone, Default)]
pub struct Verdict {
    trivial: u64,
    independent: u64,
    dependent: u64,
}

impl std::fmt::Debug for Verdict {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            f,
            "[{}, {}, {}]",
            self.trivial, self.independent, self.dependent
        )
    }
}

/// An array, the totals or the privates, and a number among those.
type Address = (usize, usize);
const TOTALS: usize = 5;
const PRIVATES: usize = 6;

#[derive(Clone, Copy, PartialEq)]
enum Touch {
    Read,
    Update(Operator),
    Other,
}

/// For each place: the first round that touched it, whether another has, and how all did.
type Trace = HashMap<Address, (usize, bool, Touch)>;

#[derive(Default)]
struct Machine {
    sizes: [usize; 3],
    variables: HashMap<usize, usize>,
    /// The present place of each private. Each `let` takes a new one.
    privates: HashMap<usize, usize>,
    lets: usize,
    memory: HashMap<Address, i32>,
    /// The round and the trace of each open loop.
    open: Vec<(usize, Trace)>,
    verdicts: Vec<Verdict>,
}

#[derive(PartialEq)]
enum Flow {
    On,
    Continue,
    Break,
}

/// A verdict for each loop.
pub fn verdicts(nest: &Statement, sizes: [usize; 3]) -> Vec<Verdict> {
    let mut text = String::new();
    nest.write(&mut text);
    let verdicts = vec![Verdict::default(); text.matches("for ").count()];
    let mut machine = Machine {
        sizes,
        verdicts,
        ..Machine::default()
    };
    machine.run(std::slice::from_ref(nest));
    machine.verdicts
}

/// As in the test.
fn initial((array, index): Address) -> i32 {
    match array {
        TOTALS => [1, -2, 3][index],
        _ => ((index * 7919 + array * 131) % 251) as i32 - 100,
    }
}

fn apply(a: i32, operator: Operator, b: i32) -> i32 {
    match operator {
        Operator::Add => a.wrapping_add(b),
        Operator::Multiply => a.wrapping_mul(b),
        Operator::Min => a.min(b),
        Operator::Max => a.max(b),
        Operator::Xor => a ^ b,
        Operator::Or => a | b,
    }
}

impl Machine {
    fn touch(&mut self, place: &Place, how: Touch) -> &mut i32 {
        let address = match place {
            Place::Item(array, index) => (*array, self.index(index)),
            Place::Lent(array, id, None) => (*array, self.variables[id]),
            Place::Lent(array, id, Some(index)) => {
                (*array, self.variables[id] * CHUNK + self.index(index))
            }
            Place::Private(number) => (PRIVATES, self.privates[number]),
            Place::Total(number) => (TOTALS, *number),
        };
        for (round, trace) in &mut self.open {
            let (first, is_shared, all) = trace.entry(address).or_insert((*round, false, how));
            *is_shared |= first != round;
            *all = if *all == how { how } else { Touch::Other };
        }
        self.memory
            .entry(address)
            .or_insert_with(|| initial(address))
    }

    fn index(&mut self, index: &Index) -> usize {
        match index {
            Index::Constant(value) => *value,
            Index::Size(size) => self.sizes[*size],
            Index::Variable(id) => self.variables[id],
            Index::Computed(value) => (self.value(value) & 3) as usize,
            Index::Binary(a, operator, b) => match (self.index(a), operator, self.index(b)) {
                (a, '+', b) => a + b,
                (a, '-', b) => a - b,
                (a, '*', b) => a * b,
                (a, _, b) => a / b,
            },
        }
    }

    fn value(&mut self, value: &Value) -> i32 {
        match value {
            Value::Constant(value) => *value,
            Value::Read(place) => *self.touch(place, Touch::Read),
            Value::Variable(id) => self.variables[id] as i32,
            Value::Binary(a, operator, b) => apply(self.value(a), *operator, self.value(b)),
        }
    }

    fn run(&mut self, statements: &[Statement]) -> Flow {
        let mut flows = statements.iter().map(|it| self.step(it));
        flows.find(|flow| *flow != Flow::On).unwrap_or(Flow::On)
    }

    fn step(&mut self, statement: &Statement) -> Flow {
        match statement {
            Statement::For {
                id,
                form,
                start,
                end,
                body,
            } => {
                let values =
                    self.index(start)..self.index(end) + usize::from(*form == Form::Inclusive);
                let mut values =
                    Vec::from_iter(values.step_by(1 + usize::from(*form == Form::Stepped)));
                if *form == Form::Reversed {
                    values.reverse();
                }
                self.repeat(*id, &values, body);
            }
            Statement::Let(number, value) => {
                let value = self.value(value);
                self.lets += 1;
                self.privates.insert(*number, self.lets);
                *self.touch(&Place::Private(*number), Touch::Other) = value;
            }
            // A plain assignment can be an update too, as in `t = x.min(t)`.
            Statement::Assign(place, Value::Binary(a, operator, b))
                if [a, b].iter().any(|it| it.to_string() == place.to_string()) =>
            {
                let term = if a.to_string() == place.to_string() {
                    b
                } else {
                    a
                };
                return self.step(&Statement::Update(
                    place.clone(),
                    *operator,
                    (**term).clone(),
                ));
            }
            Statement::Assign(place, value) => {
                let value = self.value(value);
                *self.touch(place, Touch::Other) = value;
            }
            Statement::Update(place, operator, value) => {
                let value = self.value(value);
                let item = self.touch(place, Touch::Update(*operator));
                *item = apply(*item, *operator, value);
            }
            Statement::If(condition, body) => {
                let holds = match condition {
                    Condition::Below(a, b) => self.index(a) < self.index(b),
                    Condition::Odd(value) => self.value(value) & 1 == 1,
                };
                return if holds { self.run(body) } else { Flow::On };
            }
            Statement::Continue => return Flow::Continue,
            Statement::Break => return Flow::Break,
        }
        Flow::On
    }

    /// A `break` is a dependence of all later rounds.
    fn repeat(&mut self, id: usize, values: &[usize], body: &[Statement]) {
        self.open.push((0, Trace::new()));
        let has_broken = values.iter().enumerate().any(|(round, &value)| {
            self.open.last_mut().expect("the loop is open").0 = round;
            self.variables.insert(id, value);
            self.run(body) == Flow::Break
        });
        let (_, trace) = self.open.pop().expect("the loop is open");
        let verdict = &mut self.verdicts[id];
        if values.len() < 2 {
            verdict.trivial += 1;
        } else if has_broken || trace.values().any(|it| it.1 && it.2 == Touch::Other) {
            verdict.dependent += 1;
        } else {
            verdict.independent += 1;
        }
    }
}
