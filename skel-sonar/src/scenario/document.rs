//! Checks on a scenario's values. Each error names the file, the line, the key and what is allowed.

use std::fmt::Display;
use std::ops::{Range, RangeInclusive};
use std::path::{Path, PathBuf};

use toml::Spanned;
use toml::de::{DeTable, DeValue, Deserializer};

use super::tables::{List, Number, Root, Value};
use crate::error::{Error, Result};
use crate::text::{quote, visible};

pub struct Document<'a> {
    pub name: &'a str,
    pub text: &'a str,
}

impl Document<'_> {
    pub fn tables(&self) -> Result<Root> {
        let toml = Deserializer::parse(self.text).map_err(|error| {
            let line = self.line(error.span().unwrap_or_default().start);
            let near = quote(self.text.lines().nth(line - 1).unwrap_or_default());
            let (name, problem) = (self.name, error.message());
            Error::Input(format!("{name}:{line}: not TOML: {problem}, in `{near}`"))
        })?;
        serde::Deserialize::deserialize(toml).map_err(|error: toml::de::Error| {
            let problem = match error.message() {
                "invalid type: map, expected a sequence" => {
                    "must be a list, not a table; a list's tables are headed in [[two brackets]]"
                }
                message => message,
            };
            self.error(error.span().unwrap_or_default(), visible(problem))
        })
    }

    /// `what` names the items.
    pub fn list<'l, T>(
        &self,
        list: &'l List<T>,
        lengths: RangeInclusive<usize>,
        what: &str,
    ) -> Result<&'l [T]> {
        let (length, least, most) = (list.get_ref().len(), lengths.start(), lengths.end());
        if lengths.contains(&length) {
            return Ok(list.get_ref());
        }
        let from = if least < most {
            format!("{least} to ")
        } else {
            String::new()
        };
        let problem = format_args!("must be a list of {from}{most} {what}, not {length}");
        Err(self.error(list.span(), problem))
    }

    pub fn number(&self, number: &Number, range: RangeInclusive<f64>) -> Result<f64> {
        let (least, most) = (range.start(), range.end());
        (real(number).filter(|x| range.contains(x)))
            .ok_or_else(|| self.expected(number, format_args!("a number from {least} to {most}")))
    }

    pub fn positive(&self, number: &Number) -> Result<f64> {
        (real(number).filter(|x| x.is_finite() && *x > 0.0))
            .ok_or_else(|| self.expected(number, "a number above 0"))
    }

    /// An integer, or a float such as `48e3` that is exactly one.
    pub fn whole(&self, number: &Number, range: RangeInclusive<u64>) -> Result<u64> {
        let whole = match *number.get_ref() {
            Value::Whole(whole) => Some(whole),
            Value::Real(x) if x.fract() == 0.0 && (0.0..2_f64.powi(53)).contains(&x) => {
                Some(x as u64)
            }
            _ => None,
        };
        let (least, most) = (range.start(), range.end());
        whole.filter(|x| range.contains(x)).ok_or_else(|| {
            self.expected(
                number,
                format_args!("a whole number from {least} to {most}"),
            )
        })
    }

    /// A file's name, which is relative to the document's folder.
    pub fn path(&self, name: &Spanned<String>) -> Result<PathBuf> {
        if name.get_ref().is_empty() || name.get_ref().contains(char::is_control) {
            return Err(self.expected(
                name,
                "a file's name, in single quotes if it has backslashes",
            ));
        }
        let folder = Path::new(self.name).parent();
        Ok(folder.unwrap_or(Path::new("")).join(name.get_ref()))
    }

    /// The error for a value that is not what is `allowed`.
    pub fn expected<T>(&self, value: &Spanned<T>, allowed: impl Display) -> Error {
        let found = quote(&self.text[value.span()]);
        self.error(value.span(), format_args!("must be {allowed}, not {found}"))
    }

    /// The error for the key or the value at `span`.
    pub fn error(&self, span: Range<usize>, problem: impl Display) -> Error {
        let root = DeTable::parse(self.text).map(|root| DeValue::Table(root.into_inner()));
        let name = self.name;
        Error::Input(match root.ok().and_then(|root| key_at(&root, &span)) {
            Some(key) => format!("{name}:{}: {}: {problem}", self.line(span.start), &key[1..]),
            None => format!("{name}: {problem}"),
        })
    }

    fn line(&self, offset: usize) -> usize {
        1 + self
            .text
            .bytes()
            .take(offset)
            .filter(|&b| b == b'\n')
            .count()
    }
}

fn real(number: &Number) -> Option<f64> {
    match *number.get_ref() {
        Value::Whole(whole) => Some(whole as f64),
        Value::Real(real) => Some(real),
        Value::Other(_) => None,
    }
}

/// The way from `value` to what stands at `span`, such as `.source[1].band`. Lists count from 1.
fn key_at(value: &DeValue, span: &Range<usize>) -> Option<String> {
    let within = |value: &Spanned<DeValue>| {
        key_at(value.get_ref(), span).or_else(|| (value.span() == *span).then(String::new))
    };
    match value {
        DeValue::Table(table) => table.iter().find_map(|(key, value)| {
            let rest = within(value).or_else(|| (key.span() == *span).then(String::new))?;
            Some(format!(".{}{rest}", quote(key.get_ref())))
        }),
        DeValue::Array(items) => (items.iter().zip(1..))
            .find_map(|(item, number)| Some(format!("[{number}]{}", within(item)?))),
        _ => None,
    }
}
