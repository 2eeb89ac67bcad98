//! Units of length, in cells, in the names of columns and in titles.

use crate::text::quote;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Unit {
    pub name: &'static str,
    millimetres: f64,
}

pub const METRES: Unit = Unit {
    name: "metres",
    millimetres: 1000.0,
};

/// A name, a size in millimetres, and symbols. A name may also be singular, or end in `ter`.
const UNITS: [(&str, f64, &[&str]); 9] = [
    (METRES.name, METRES.millimetres, &["m"]),
    ("micrometres", 1e-3, &["um", "µm", "μm", "microns"]),
    ("millimetres", 1.0, &["mm"]),
    ("centimetres", 10.0, &["cm"]),
    ("decimetres", 100.0, &["dm"]),
    ("kilometres", 1e6, &["km"]),
    ("inches", 25.4, &["in", "inch", "\"", "″"]),
    ("feet", 304.8, &["ft", "foot", "'", "′"]),
    ("yards", 914.4, &["yd", "yds"]),
];

/// In a title, these show that its unit is that of the table.
const CUES: [&str; 17] = [
    "unit",
    "position",
    "coordinate",
    "coord",
    "dimension",
    "offset",
    "location",
    "distance",
    "value",
    "measurement",
    "geometry",
    "layout",
    "array",
    "all",
    "x",
    "y",
    "xyz",
];

impl Unit {
    pub fn parse(word: &str) -> Option<Self> {
        let word = word
            .trim_matches(['(', ')', '[', ']', '.', ' '])
            .to_lowercase()
            .replace("meter", "metre");
        let (name, millimetres, _) = UNITS.into_iter().find(|(name, _, symbols)| {
            *name == word || name.strip_suffix('s') == Some(&word) || symbols.contains(&&word[..])
        })?;
        Some(Self { name, millimetres })
    }

    /// The units among `words`, with their places. `in` before another word is no inch.
    pub fn among(words: &[String]) -> impl Iterator<Item = (usize, Self)> {
        let is_preposition = |place: usize| words[place] == "in" && place + 1 < words.len();
        (0..words.len())
            .filter(move |&place| !is_preposition(place))
            .filter_map(|place| Some((place, Self::parse(&words[place])?)))
    }

    pub fn to_metres(self, length: f64) -> f64 {
        length / (METRES.millimetres / self.millimetres)
    }
}

/// Takes a decimal comma, and the minus sign that typesetting gives.
pub fn number(cell: &str) -> Option<f64> {
    let plain = cell.replace(',', ".").replace('−', "-");
    plain.parse().ok().filter(|_| !cell.ends_with(','))
}

/// A number, and its unit if it has one.
pub fn length(cell: &str) -> Option<(f64, Option<Unit>)> {
    if let Some(number) = number(cell) {
        return Some((number, None));
    }
    let (digits, unit) = cell.split_at(cell.rfind(|c: char| c.is_ascii_digit())? + 1);
    Some((number(digits)?, Some(Unit::parse(unit)?)))
}

/// The words and numbers of `text` in lower case, so that `pos_x`, `xPos` and `X1` all have `x`.
pub fn words(text: &str) -> Vec<String> {
    let (mut spaced, mut last) = (String::new(), ' ');
    for letter in text.chars() {
        let is_word = letter.is_alphabetic();
        if is_word != last.is_alphabetic() || letter.is_uppercase() && last.is_lowercase() {
            spaced.push(' ');
        }
        let is_decimal = last.is_ascii_digit() && matches!(letter, '.' | ',');
        spaced.push(if is_word || is_decimal || letter.is_ascii_digit() {
            letter
        } else {
            ' '
        });
        last = letter;
    }
    spaced
        .to_lowercase()
        .split_whitespace()
        .map(str::to_owned)
        .collect()
}

/// The unit that a title or a comment gives to a table whose numbers are `extent` apart.
pub fn of_title(title: &str, extent: f64) -> Result<Option<Unit>, String> {
    let words = words(title);
    let has_cue = words
        .iter()
        .any(|word| CUES.contains(&word.strip_suffix('s').unwrap_or(word)));
    let mut declared = None;
    for (place, unit) in Unit::among(&words) {
        let before = place.checked_sub(1).map_or("", |place| &words[place]);
        let is_date = ["dd", "hh", "yy", "yyyy"].contains(&before)
            || words.get(place + 1).is_some_and(|w| w == "dd");
        let is_introduced = before == "in"
            || before.starts_with("unit")
            || title.contains(&format!("({})", words[place]));
        let is_plain_word = ["in", "foot", "yard"].contains(&&words[place][..]) && !is_introduced;
        let is_clear = match number(before) {
            // `Radius 50 cm` may stand over 0.5 or over 50.
            Some(size) => unit == METRES || extent * extent < size * unit.to_metres(size),
            None if is_date || is_plain_word => true,
            None => {
                let ends_it = place + 1 == words.len() || is_introduced;
                let is_declared =
                    ends_it && (has_cue || words.len() <= 1 + usize::from(is_introduced));
                let agrees = !is_declared || *declared.get_or_insert(unit) == unit;
                agrees && (is_declared || unit == METRES)
            }
        };
        if !is_clear {
            return Err(format!(
                "`{}` may mean that the positions are in {}; give each column its unit, as in `x (m)`",
                quote(title),
                unit.name
            ));
        }
    }
    Ok(declared)
}
