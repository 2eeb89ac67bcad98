//! A function's signature, declarations and statements.

use std::collections::BTreeMap;

use super::names::Names;
use super::{CONSTANTS_PARAMETER, Types, literals};
use crate::tree::{
    CType, Expr, Function, FunctionId, Label, Name, Statement, Unit, Variable, VariableId,
};

pub(super) struct FunctionPrinter<'a> {
    pub(super) unit: &'a Unit,
    /// The names of the unit's functions.
    pub(super) functions: &'a [String],
    pub(super) types: &'a mut Types,
    id: FunctionId,
    /// A variable gets its name when it is first printed, and only then a declaration.
    variables: BTreeMap<VariableId, String>,
    taken: Names,
    temporaries: usize,
    text: String,
    depth: usize,
}

impl<'a> FunctionPrinter<'a> {
    pub(super) fn new(
        unit: &'a Unit,
        functions: &'a [String],
        types: &'a mut Types,
        id: FunctionId,
    ) -> Self {
        Self {
            unit,
            functions,
            types,
            id,
            variables: BTreeMap::new(),
            taken: Names::default(),
            temporaries: 0,
            text: String::new(),
            depth: 0,
        }
    }

    fn function(&self) -> &'a Function {
        &self.unit.functions[self.id]
    }

    pub(super) fn print(mut self) -> String {
        let (function, signature) = (self.function(), self.signature());
        self.block(&function.body);
        let mut declarations = String::new();
        for id in Vec::from_iter(self.variables.keys().copied()) {
            if !function.parameters.contains(&id) {
                let Variable { ty, is_zeroed, .. } = function.variables[id];
                let value = match ty {
                    CType::Value(ty) if is_zeroed => format!(" = {}", literals::zero(ty)),
                    CType::Pack(ty, _) if is_zeroed => format!(" = {{{{{}}}}}", literals::zero(ty)),
                    _ => String::new(),
                };
                declarations += &format!("    {}{value};\n", self.declarator(id));
            }
        }
        format!("\n{signature} {{\n{declarations}{}}}\n", self.text)
    }

    fn signature(&mut self) -> String {
        let function = self.function();
        let mut parameters = Vec::from_iter(function.takes_fault.then(|| "Fault* fault".into()));
        parameters.extend(function.parameters.iter().map(|&id| self.declarator(id)));
        parameters.extend(function.takes_constants.then(|| CONSTANTS_PARAMETER.into()));
        let parameters = match (&function.name, parameters.join(", ")) {
            (Name::Template(_), list) => list + " PARAMETERS",
            (_, list) if list.is_empty() => "void".into(),
            (_, list) => list,
        };
        let qualifier = if function.is_cold { "COLD" } else { "FUNCTION" };
        let result = (function.result).map_or("void".into(), |ty| self.types.name(ty));
        let name = &self.functions[self.id];
        format!("{qualifier} {result} {name}({parameters})")
    }

    fn declarator(&mut self, id: VariableId) -> String {
        let ty = self.types.name(self.function().variables[id].ty);
        format!("{ty} {}", self.variable(id))
    }

    pub(super) fn variable(&mut self, id: VariableId) -> String {
        let hint = &self.function().variables[id].name;
        let name = self.variables.entry(id).or_insert_with(|| match hint {
            Some(hint) => self.taken.variable(hint),
            None => {
                self.temporaries += 1;
                format!("t{}", self.temporaries)
            }
        });
        name.clone()
    }

    fn line(&mut self, text: &str) {
        self.text += &format!("{}{text}\n", "    ".repeat(self.depth));
    }

    fn block(&mut self, statements: &[Statement]) {
        self.depth += 1;
        statements.iter().for_each(|it| self.statement(it));
        self.depth -= 1;
    }

    fn braces(&mut self, head: &str, body: &[Statement]) {
        self.line(&format!("{head} {{"));
        self.block(body);
        self.line("}");
    }

    fn statement(&mut self, statement: &Statement) {
        match statement {
            Statement::If(condition, then, otherwise) => {
                self.branch("", condition, then, otherwise)
            }
            Statement::Loop { unroll: true, body } => self.braces("UNROLL for (;;)", body),
            Statement::Loop { body, .. } => self.braces("for (;;)", body),
            Statement::For(counter, len, body) => {
                let k = self.variable(*counter);
                self.braces(&format!("for ({k} = 0; {k} < {len}; {k}++)"), body);
            }
            Statement::Check { condition, report } => {
                let (condition, report) = (self.expression(condition), self.list(report));
                let leave = format!("fail(fault, {report}); goto faulted;");
                self.line(&format!("if ({condition}) {{ {leave} }}"));
            }
            simple => {
                let text = self.simple(simple).expect("the others are above");
                self.line(&text);
            }
        }
    }

    /// A statement that fits behind an `if` with no braces.
    fn simple(&mut self, statement: &Statement) -> Option<String> {
        let name = |label: &Label| match label {
            Label::End(number) => format!("end{number}"),
            Label::Faulted => "faulted".into(),
        };
        let text = match statement {
            Statement::Assign(place, value) => {
                format!("{} = {}", self.expression(place), self.expression(value))
            }
            Statement::Call(call) => self.expression(call),
            Statement::Break => "break".into(),
            Statement::Continue => "continue".into(),
            Statement::Goto(label) => format!("goto {}", name(label)),
            Statement::Label(label) => format!("{}:", name(label)),
            Statement::Return(value) => format!("return {}", self.expression(value)),
            _ => return None,
        };
        Some(text + ";")
    }

    /// `before` closes the arm ahead of an `else if`.
    fn branch(&mut self, before: &str, test: &Expr, then: &[Statement], otherwise: &[Statement]) {
        let head = format!("{before}if ({})", self.expression(test));
        if let ("", [only], []) = (before, then, otherwise)
            && !matches!(only, Statement::Label(_))
            && let Some(text) = self.simple(only)
        {
            return self.line(&format!("{head} {text}"));
        }
        self.line(&format!("{head} {{"));
        self.block(then);
        match otherwise {
            [] => self.line("}"),
            [Statement::If(test, then, otherwise)] => self.branch("} else ", test, then, otherwise),
            _ => self.braces("} else", otherwise),
        }
    }
}
