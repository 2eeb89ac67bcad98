//! Blocks, bindings and assignments.

use crate::types::{AGGREGATES, LARGE, PAIR, TURN, Type, USIZE};
use crate::writer::{Access, Writer};

/// A statement that folds a scalar into the trace.
fn observe(code: &str, ty: Type) -> String {
    match ty {
        Type::Float(_) => format!("trace = mix_float(trace, {code} as f64);\n"),
        _ => format!("trace = mix(trace, {code} as u64);\n"),
    }
}

impl Writer {
    pub fn block(&mut self, ty: Option<Type>, depth: usize) -> String {
        self.scoped(|this| {
            let count = this.dice.below(2) + usize::from(ty.is_none());
            let statements = this.statements(count, depth);
            let last = match ty {
                Some(ty) => this.expression(ty, depth),
                None if this.dice.one_in(2) => this.observation(),
                None => String::new(),
            };
            format!("{{\n{statements}{last}\n}}")
        })
    }

    pub fn statements(&mut self, count: usize, depth: usize) -> String {
        (0..count).map(|_| self.statement(depth) + "\n").collect()
    }

    fn statement(&mut self, depth: usize) -> String {
        if !self.spend() {
            return self.assignment(0);
        }
        let nests = depth > 0 && !self.dice.one_in(3);
        let inner = depth.saturating_sub(1);
        match (nests, self.dice.below(13)) {
            (true, 10) => self.chain_loop(inner),
            (true, 11) => self.named_closure(inner),
            (true, 12) => self.matching(inner),
            (false, 12) => self.slice_statement(),
            (true, 0 | 1) => self.branch(None, inner),
            (true, 2) => self.choice(None, inner),
            (true, 3 | 4) => self.range_loop(inner),
            (true, 5) => self.item_loop(inner),
            (true, 6) => self.counted_loop(None, inner),
            (true, 7) => self.labelled(None, inner),
            (true, 8) => self.borrowing(inner),
            (true, _) | (false, 0 | 1) => self.binding(depth.max(1)),
            (false, 2 | 3) => self.early_exit(),
            (false, _) => self.assignment(depth.max(1)),
        }
    }

    fn observation(&mut self) -> String {
        self.place(Access::Read, &Type::is_scalar)
            .map_or(String::new(), |place| observe(&place.code, place.ty))
    }

    /// Folds all of a value into the trace, or samples of a large array.
    pub fn observe_all(code: &str, ty: Type) -> String {
        match ty {
            Type::Array(item, len @ 5..) => format!(
                "for at in (0..{len}).step_by({}) {{\n{}}}\n",
                len / 8,
                Self::observe_all(&format!("{code}[at]"), *item)
            ),
            Type::Array(item, _) => format!(
                "for part in {code} {{\n{}}}\n",
                Self::observe_all("part", *item)
            ),
            Type::Token => format!("trace = mix_token(trace, {code});\n"),
            Type::Option(inner) => format!(
                "if let Some(inner) = {code} {{\n{}}} else {{ trace ^= 3; }}\n",
                Self::observe_all("inner", *inner)
            ),
            _ if ty.is_scalar() => observe(code, ty),
            _ => ty
                .fields()
                .iter()
                .map(|(name, ty)| Self::observe_all(&format!("{code}.{name}"), *ty))
                .collect(),
        }
    }

    pub fn binding(&mut self, depth: usize) -> String {
        self.sometimes_uniform(3, |this| {
            let ty = this.any_type();
            let value = this.expression(ty, depth);
            match this.dice.below(8) {
                0 => {
                    let (name, test, other) = (
                        this.fresh("late"),
                        this.condition(1),
                        this.expression(ty, 1),
                    );
                    this.declare(&name, ty, Access::Read);
                    let [then, otherwise] =
                        [value, other].map(|value| format!("{name} = {value};"));
                    format!("let {name};\nif {test} {{ {then} }} else {{ {otherwise} }}")
                }
                1 => {
                    let (test, jump, name) = (this.condition(1), this.jump(), this.name());
                    this.declare(&name, ty, Access::Write);
                    format!("let (true, mut {name}) = ({test}, {value}) else {{ {jump} }};")
                }
                2 | 3 if ty.has_parts() => format!("let {} = {value};", this.pattern(ty)),
                _ => {
                    let name = this.name();
                    this.declare(&name, ty, Access::Write);
                    format!("let mut {name} = {value};")
                }
            }
        })
    }

    pub fn large_binding(&mut self) -> String {
        let (ty, name) = (self.dice.pick(&LARGE), self.fresh("large"));
        let value = self.expression(ty, 1);
        self.declare(&name, ty, Access::Write);
        format!("let mut {name} = {value};\n")
    }

    fn pattern(&mut self, ty: Type) -> String {
        let mut part = |part: Type| match self.dice.below(4) {
            0 => "_".into(),
            1 if part.has_parts() => self.pattern(part),
            _ => {
                let name = self.fresh("v");
                self.declare(&name, part, Access::Write);
                format!("mut {name}")
            }
        };
        ty.assemble(&ty.parts().into_iter().map(&mut part).collect::<Vec<_>>())
    }

    fn assignment(&mut self, depth: usize) -> String {
        self.sometimes_uniform(4, |this| {
            if depth > 0 && this.dice.one_in(10) {
                return this.destructuring(depth);
            }
            let Some(place) = this.element_place(Access::Write) else {
                return this.observation();
            };
            let operator = match place.ty {
                Type::Integer(_) if this.dice.one_in(8) => {
                    let operator = this.dice.word("/= %= >>= <<=");
                    return format!("{} {operator} {} + 1;", place.code, this.small(place.ty, 3));
                }
                // Here the place comes first, and stays borrowed.
                PAIR | TURN if this.dice.one_in(2) => {
                    let value = this.limited(place.root, Access::Read, |this| {
                        this.expression(place.ty, depth)
                    });
                    return format!("{} += {value};", place.code);
                }
                Type::Integer(_) | Type::Bool => this.dice.word("= = ^= ^= |= &="),
                Type::Float(_) => this.dice.word("= += -= *= /="),
                _ => "=",
            };
            format!(
                "{} {operator} {};",
                place.code,
                this.expression(place.ty, depth)
            )
        })
    }

    fn destructuring(&mut self, depth: usize) -> String {
        let ty = self.dice.pick(&AGGREGATES);
        let mut target = |part| {
            self.place(Access::Write, &|ty| ty == part)
                .map_or("_".into(), |place| place.code)
        };
        let targets: Vec<_> = ty.parts().into_iter().map(&mut target).collect();
        format!(
            "{} = {};",
            ty.assemble(&targets),
            self.expression(ty, depth)
        )
    }

    /// A block that holds a reference to a place, or to some of its items.
    fn borrowing(&mut self, depth: usize) -> String {
        let (access, left, borrow) = match self.dice.one_in(3) {
            true => (Access::Read, Access::Read, "&"),
            false => (Access::Write, Access::None, "&mut "),
        };
        let whole = self.dice.one_in(2);
        let Some(place) = self.place(access, &|ty| {
            if whole {
                !matches!(ty, Type::Slice(_))
            } else {
                matches!(ty, Type::Array(..))
            }
        }) else {
            return self.observation();
        };
        let name = self.fresh("borrowed");
        self.limited(place.root, left, |this| {
            let (range, ty) = match place.ty {
                Type::Array(item, _) if !whole => {
                    let end = this.small(USIZE, 1);
                    let range = if this.dice.one_in(2) {
                        format!("[{end}..]")
                    } else {
                        format!("[..={end}]")
                    };
                    (range, Type::Slice(item))
                }
                ty => (String::new(), ty),
            };
            this.scoped(|this| {
                this.declare(&name, ty, access).reference = true;
                format!(
                    "{{\nlet {name} = {borrow}{}{range};\n{}\n}}",
                    place.code,
                    this.block(None, depth)
                )
            })
        })
    }
}
