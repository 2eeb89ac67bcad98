//! Typed access to a TOML document. Each error names the file, the line, the
//! key and what is allowed.

use std::fmt::Display;
use std::ops::{Range, RangeInclusive};
use std::path::{Path, PathBuf};

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::error::{Error, Result};
use crate::text::quote;

pub struct Document<'a> {
    name: &'a str,
    text: &'a str,
    root: DeValue<'a>,
}

/// The place of a key in a document, whether or not it has a value.
#[derive(Clone)]
pub struct Value<'a> {
    document: &'a Document<'a>,
    key: String,
    /// The value's text, or else its table's. The root has none.
    span: Option<Range<usize>>,
    value: Option<&'a DeValue<'a>>,
}

/// A value that is a table with no unknown keys.
pub struct Table<'a>(Value<'a>);

impl<'a> Document<'a> {
    pub fn parse(name: &'a str, text: &'a str) -> Result<Self> {
        let root = DeTable::parse(text).map_err(|error| {
            let (place, near) = match error.span() {
                Some(span) => {
                    let line = line_number(text, span.start);
                    let near = quote(text.lines().nth(line - 1).unwrap_or_default());
                    (format!("{name}:{line}"), format!(", in `{near}`"))
                }
                None => (name.to_owned(), String::new()),
            };
            Error::Input(format!("{place}: not TOML: {}{near}", error.message()))
        })?;
        let root = DeValue::Table(root.into_inner());
        Ok(Self { name, text, root })
    }

    pub fn root(&self) -> Value<'_> {
        Value {
            document: self,
            key: String::new(),
            span: None,
            value: Some(&self.root),
        }
    }
}

impl<'a> Table<'a> {
    pub fn get(&self, key: &str) -> Value<'a> {
        let dot = if self.0.key.is_empty() { "" } else { "." };
        let value = self.0.value.and_then(|table| table.get(key));
        self.0.child(format!("{dot}{}", quote(key)), value)
    }
}

impl<'a> Value<'a> {
    pub fn is_given(&self) -> bool {
        self.value.is_some()
    }

    pub fn optional<T>(&self, read: impl FnOnce(&Self) -> Result<T>) -> Result<Option<T>> {
        self.is_given().then(|| read(self)).transpose()
    }

    pub fn table(&self, keys: &[&str]) -> Result<Table<'a>> {
        let allowed = || keys.join(", ");
        let Some(DeValue::Table(entries)) = self.value else {
            return Err(self.expected(format_args!("a table, whose keys are {}", allowed())));
        };
        let table = Table(self.clone());
        match (entries.keys()).find(|key| !keys.contains(&key.get_ref().as_ref())) {
            Some(key) => Err(table
                .get(key.get_ref())
                .error(format_args!("unknown key; the keys here are {}", allowed()))),
            None => Ok(table),
        }
    }

    pub fn table_or_empty(&self, keys: &[&str]) -> Result<Table<'a>> {
        let table = self.optional(|value| value.table(keys))?;
        Ok(table.unwrap_or_else(|| Table(self.clone())))
    }

    /// The items of a list, which messages count from 1. `what` names them.
    pub fn list(&self, lengths: RangeInclusive<usize>, what: &str) -> Result<Vec<Self>> {
        let (least, most) = (lengths.start(), lengths.end());
        let allowed = || match most - least {
            0 => format!("a list of {most} {what}"),
            _ => format!("a list of {least} to {most} {what}"),
        };
        let Some(DeValue::Array(items)) = self.value else {
            return Err(self.expected(allowed()));
        };
        if !lengths.contains(&items.len()) {
            return Err(self.error(format_args!("must be {}, not {}", allowed(), items.len())));
        }
        let numbered = items.iter().zip(1..);
        Ok(numbered
            .map(|(item, number)| self.child(format!("[{number}]"), Some(item)))
            .collect())
    }

    pub fn number(&self, range: RangeInclusive<f64>) -> Result<f64> {
        let (least, most) = (range.start(), range.end());
        (self.as_float().filter(|number| range.contains(number)))
            .ok_or_else(|| self.expected(format_args!("a number from {least} to {most}")))
    }

    pub fn number_or(&self, default: f64, range: RangeInclusive<f64>) -> Result<f64> {
        let number = self.optional(|value| value.number(range))?;
        Ok(number.unwrap_or(default))
    }

    pub fn positive(&self) -> Result<f64> {
        (self.as_float())
            .filter(|number| number.is_finite() && *number > 0.0)
            .ok_or_else(|| self.expected("a number above 0"))
    }

    /// An integer, or a float such as `48e3` that is exactly one.
    pub fn whole(&self, range: RangeInclusive<u64>) -> Result<u64> {
        let exact = |x: &f64| x.fract() == 0.0 && x.abs() < 2_f64.powi(53);
        let (least, most) = (range.start(), range.end());
        (self.as_integer())
            .or_else(|| self.as_float().filter(exact).map(|x| x as i128))
            .and_then(|number| u64::try_from(number).ok())
            .filter(|number| range.contains(number))
            .ok_or_else(|| self.expected(format_args!("a whole number from {least} to {most}")))
    }

    pub fn boolean(&self) -> Result<bool> {
        (self.value.and_then(DeValue::as_bool)).ok_or_else(|| self.expected("true or false"))
    }

    /// A file's name, which is relative to the document's folder.
    pub fn path(&self) -> Result<PathBuf> {
        let name = (self.value.and_then(DeValue::as_str))
            .filter(|name| !name.is_empty() && !name.contains(char::is_control))
            .ok_or_else(|| {
                self.expected("a file's name, in single quotes if it has backslashes")
            })?;
        let folder = Path::new(self.document.name).parent();
        Ok(folder.unwrap_or(Path::new("")).join(name))
    }

    /// The error for a value that is missing, or is not what is `allowed`.
    pub fn expected(&self, allowed: impl Display) -> Error {
        let found = match (self.value, &self.span) {
            (Some(DeValue::Table(_)), _) => "a table".to_owned(),
            (Some(DeValue::Array(_)), _) => "a list".to_owned(),
            (Some(_), Some(span)) => quote(&self.document.text[span.clone()]),
            _ => return self.error(format_args!("missing; must be {allowed}")),
        };
        self.error(format_args!("must be {allowed}, not {found}"))
    }

    pub fn error(&self, problem: impl Display) -> Error {
        let Document { name, text, .. } = self.document;
        let line = match &self.span {
            Some(span) => format!(":{}", line_number(text, span.start)),
            None => String::new(),
        };
        Error::Input(format!("{name}{line}: {}: {problem}", self.key))
    }

    fn child(&self, suffix: String, value: Option<&'a Spanned<DeValue<'a>>>) -> Self {
        Self {
            document: self.document,
            key: self.key.clone() + &suffix,
            span: value.map(Spanned::span).or_else(|| self.span.clone()),
            value: value.map(Spanned::get_ref),
        }
    }

    fn as_integer(&self) -> Option<i128> {
        let integer = self.value?.as_integer()?;
        i128::from_str_radix(integer.as_str(), integer.radix()).ok()
    }

    fn as_float(&self) -> Option<f64> {
        match self.value?.as_float() {
            Some(float) => float.as_str().parse().ok(),
            None => self.as_integer().map(|integer| integer as f64),
        }
    }
}

fn line_number(text: &str, offset: usize) -> usize {
    1 + text.bytes().take(offset).filter(|&b| b == b'\n').count()
}
