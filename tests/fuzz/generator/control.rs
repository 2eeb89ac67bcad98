//! Branches, loops and jumps. Every loop ends within a few rounds.

use crate::types::{AGGREGATES, MODE, Type, U8, USIZE};
use crate::writer::{Access, Exit, Writer};

impl Writer {
    /// Control flow that has a value.
    pub fn control(&mut self, ty: Type, depth: usize) -> String {
        if self.is_pure {
            let test = self.condition(1);
            return format!(
                "if {test} {{ {} }} else {{ {} }}",
                self.expression(ty, depth),
                self.expression(ty, depth)
            );
        }
        match self.dice.below(8) {
            0 => self.block(Some(ty), depth),
            1 => self.labelled(Some(ty), depth),
            2 => self.counted_loop(Some(ty), depth),
            3 | 4 => self.choice(Some(ty), depth),
            _ => self.branch(Some(ty), depth),
        }
    }

    pub fn branch(&mut self, ty: Option<Type>, depth: usize) -> String {
        let jumping = self.dice.below(8);
        let head = self.scoped(|this| {
            let test = if this.dice.one_in(6) {
                let (pair, name) = ((this.small(U8, 3), this.expression(U8, 1)), this.name());
                this.declare(&name, U8, Access::Read);
                format!("let (1 | 2, {name}) = ({}, {})", pair.0, pair.1)
            } else {
                this.condition(depth.min(2))
            };
            format!("if {test} {}", this.arm(ty, depth, jumping == 0))
        });
        if ty.is_none() && self.dice.one_in(2) {
            return head;
        }
        format!("{head} else {}", self.arm(ty, depth, jumping == 1))
    }

    fn arm(&mut self, ty: Option<Type>, depth: usize, jumps: bool) -> String {
        if !jumps {
            return self.block(ty, depth);
        }
        self.scoped(|this| {
            let count = this.dice.below(2);
            format!("{{\n{}{}\n}}", this.statements(count, depth), this.jump())
        })
    }

    pub fn jump(&mut self) -> String {
        if self.exits.is_empty() || self.dice.one_in(8) {
            return format!("return {}", self.returned);
        }
        let innermost = self.exits.len() - 1;
        let at = self.dice.below(innermost + 2).min(innermost);
        let exit = self.exits[at].clone();
        let bare = at == innermost && exit.is_loop && self.dice.one_in(2);
        let label = if bare { "" } else { &exit.label };
        match exit.value {
            _ if exit.is_loop && self.dice.one_in(2) => format!("continue {label}"),
            Some(ty) => format!("break {label} {}", self.expression(ty, 1)),
            None => format!("break {label}"),
        }
    }

    pub fn choice(&mut self, ty: Option<Type>, depth: usize) -> String {
        let (integer, name) = (self.integer_type(), self.name());
        // `$` stands for a name that the pattern binds.
        let (subject, patterns): (_, &[&str]) = match self.dice.below(4) {
            0 => (
                self.expression(MODE, 1),
                &["Mode::Low", "Mode::Off | Mode::High", "Mode::High"],
            ),
            1 => (
                format!("({}, {})", self.small(integer, 3), self.small(integer, 3)),
                &["(0, $) | ($, 1)", "(1..=2, _)", "($, 2..)", "(3, 0 | 3)"],
            ),
            _ => (
                self.small(integer, 7),
                &["0", "1 | 6", "2..=4", "$ @ 3..7", "5..", "$ @ (1 | 2)"],
            ),
        };
        let mut arms = String::new();
        for _ in 0..=self.dice.below(2) {
            let pattern = self.dice.pick(patterns);
            arms += &self.scoped(|this| {
                if pattern.contains('$') {
                    this.declare(&name, integer, Access::Read);
                }
                let guard = match this.dice.one_in(3) {
                    true => format!(" if {}", this.condition(0)),
                    false => String::new(),
                };
                let jumps = this.dice.one_in(6);
                format!(
                    "{}{guard} => {}\n",
                    pattern.replace('$', &name),
                    this.arm(ty, depth, jumps)
                )
            });
        }
        format!(
            "match {subject} {{\n{arms}_ => {}\n}}",
            self.block(ty, depth)
        )
    }

    /// `write` gives what follows the label.
    pub fn with_exit(
        &mut self,
        is_loop: bool,
        value: Option<Type>,
        write: impl FnOnce(&mut Self) -> String,
    ) -> String {
        let label = self.fresh("'exit");
        self.exits.push(Exit {
            label: label.clone(),
            is_loop,
            value,
        });
        let inside = self.scoped(write);
        self.exits.pop();
        format!("{label}: {inside}")
    }

    pub fn labelled(&mut self, ty: Option<Type>, depth: usize) -> String {
        self.with_exit(false, ty, |this| {
            let (before, leave) = (this.statements(1, depth), this.early_exit());
            format!("{{\n{before}{leave}\n{}\n}}", this.block(ty, depth))
        })
    }

    pub fn early_exit(&mut self) -> String {
        format!("if {} {{ {}; }}", self.condition(1), self.jump())
    }

    /// A `while` or a `loop`, in a block that holds its counter.
    pub fn counted_loop(&mut self, ty: Option<Type>, depth: usize) -> String {
        let (counter, integer) = (self.fresh("round"), self.integer_type());
        let limit = self.small(integer, 3);
        self.scoped(|this| {
            this.declare(&counter, integer, Access::Read).uniform = true;
            let repeat = if ty.is_none() && this.dice.one_in(2) {
                this.with_exit(true, None, |this| {
                    let body = this.block(None, depth);
                    format!("while {counter} < {counter}_limit {{\n{counter} += 1;\n{body}\n}}")
                })
            } else {
                let value = ty.map_or(String::new(), |ty| this.expression(ty, 0));
                this.with_exit(true, ty, |this| {
                    let body = this.block(None, depth);
                    let leave = format!("if {counter} > {counter}_limit {{ break {value}; }}");
                    format!("loop {{\n{counter} += 1;\n{leave}\n{body}\n}}")
                })
            };
            let after = if ty.is_none() {
                format!("\ntrace ^= {counter} as u64;")
            } else {
                String::new()
            };
            let before = format!("let (mut {counter}, {counter}_limit) = (0{integer}, {limit});");
            format!("{{\n{before}\n{repeat}{after}\n}}")
        })
    }

    fn adaptor(&mut self) -> String {
        match self.dice.below(8) {
            0 | 1 => ".rev()".into(),
            2 => format!(".step_by({} + 1)", self.small(USIZE, 1)),
            3 => format!(".{}({})", self.dice.word("skip take"), self.small(USIZE, 3)),
            _ => String::new(),
        }
    }

    pub fn range_loop(&mut self, depth: usize) -> String {
        let (ty, name) = (self.integer_type(), self.name());
        let (start, end) = match self.dice.below(5) {
            0 => (
                format!("{ty}::MAX - {}", self.small(ty, 3)),
                format!("{ty}::MAX"),
            ),
            1 => (
                format!("{ty}::MIN"),
                format!("{ty}::MIN + {}", self.small(ty, 3)),
            ),
            2 => (self.small(ty, 3), self.small(ty, 7)),
            _ => ("0".into(), self.small(ty, 3)),
        };
        let (dots, adaptor) = (self.dice.word(".. .. ..="), self.adaptor());
        self.with_exit(true, None, |this| {
            this.declare(&name, ty, Access::Read).uniform |= start == "0";
            format!(
                "for {name} in ({start}{dots}{end}){adaptor} {}",
                this.block(None, depth)
            )
        })
    }

    /// A loop over an array or a slice.
    pub fn item_loop(&mut self, depth: usize) -> String {
        let access = self.dice.pick(&[Access::Read, Access::Write]);
        let name = self.fresh("item");
        let Some(place) = self.place(access, &|ty| ty.item().is_some()) else {
            let ty = self.dice.pick(&AGGREGATES[4..]);
            let items = self.expression(ty, 1);
            return self.with_exit(true, None, |this| {
                this.declare(&name, ty.parts()[0], Access::Read);
                format!("for {name} in {items} {}", this.block(None, depth))
            });
        };
        let (method, left) = match access {
            Access::Write => ("iter_mut", Access::None),
            _ => ("iter", Access::Read),
        };
        self.limited(place.root, left, |this| {
            let mut items = format!("{}.{method}(){}", place.code, this.adaptor());
            // A slice may be that of a large array.
            if !matches!(place.ty, Type::Array(_, ..5)) {
                items += ".take(6)";
            }
            this.with_exit(true, None, |this| {
                let item = place.ty.item().expect("the place has items");
                this.declare(&name, item, access).reference = true;
                let mut pattern = name.clone();
                if this.dice.one_in(3) {
                    this.declare(&format!("{name}_at"), USIZE, Access::Read);
                    (pattern, items) = (
                        format!("({name}_at, {name})"),
                        format!("{items}.enumerate()"),
                    );
                }
                format!("for {pattern} in {items} {}", this.block(None, depth))
            })
        })
    }
}
