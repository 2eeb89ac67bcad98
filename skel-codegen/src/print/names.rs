//! C names for Rust's. A suffix keeps each apart from keywords, built-ins and templates' names.

use std::collections::HashSet;

/// `name` in the letters that C allows. Distinct names stay distinct.
fn spell(name: &str) -> String {
    let spell = |c: char| match c.is_ascii_alphanumeric() || c == '_' {
        true => c.to_string(),
        false => format!("_u{:x}_", c as u32),
    };
    name.trim_start_matches("r#").chars().map(spell).collect()
}

pub(super) fn field(name: &str) -> String {
    format!("f_{}", spell(name))
}

/// The names of one scope.
#[derive(Default)]
pub(super) struct Names(HashSet<String>);

impl Names {
    /// `x_`, and then `x_2`. Names in capitals could be macros.
    pub(super) fn variable(&mut self, hint: &str) -> String {
        self.unique(&hint.to_ascii_lowercase(), "_")
    }

    pub(super) fn function(&mut self, hint: &str) -> String {
        self.unique(hint, "_fn")
    }

    pub(super) fn ty(&mut self, hint: &str) -> String {
        self.unique(hint, "_s")
    }

    fn unique(&mut self, hint: &str, suffix: &str) -> String {
        // Compilers keep names that start with an underscore for themselves.
        let spelled = spell(hint);
        let stem = match spelled.trim_start_matches('_') {
            stem if stem.starts_with(|c: char| c.is_ascii_alphabetic()) => [stem, suffix].concat(),
            stem => ["v", stem, suffix].concat(),
        };
        let numbered = (2..).map(|number| format!("{stem}{number}"));
        let mut names = [stem.clone()].into_iter().chain(numbered);
        let name = names.find(|name| self.0.insert(name.clone()));
        name.expect("there is no last number")
    }
}
