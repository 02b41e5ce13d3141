//! The one way that data enters a prompt: terse XML in which any text stays text, and whose size is bounded.

use std::fmt::{self, Display};

use serde_json::{Map, Value};

/// Characters in one text. The longest report fits.
const LONGEST_TEXT: usize = 4000;
/// Characters in an attribute or a table's cell.
const LONGEST_VALUE: usize = 400;
/// Bytes in an element with all that it holds. A child that would pass it is counted instead.
pub const LARGEST_PROMPT: usize = 48_000;
/// Kept free in every element, for its closing tag and its count of what was left out.
const CLOSING: usize = 100;
const LONGEST_NAME: usize = 32;

/// An element, written with `to_string`. It escapes but does not [`mask`]: do that to whatever a person wrote.
#[derive(Clone, Debug)]
pub struct Xml {
    name: String,
    attributes: String,
    content: String,
    omitted: usize,
}

impl Xml {
    pub fn new(name: &str) -> Self {
        Self { name: xml_name(name), attributes: String::new(), content: String::new(), omitted: 0 }
    }

    /// Adds an attribute, unless it is empty or already there.
    pub fn with(mut self, name: &str, value: impl Display) -> Self {
        let (start, value) = (format!(" {}=\"", xml_name(name)), escape(&value.to_string(), LONGEST_VALUE, Some('"')));
        if !value.is_empty() && !self.attributes.contains(&start) && self.fits(start.len() + value.len()) {
            self.attributes += &format!("{start}{value}\"");
        }
        self
    }

    pub fn text(self, text: impl Display) -> Self {
        self.add(&escape(&text.to_string(), LONGEST_TEXT, None))
    }

    pub fn child(self, child: Self) -> Self {
        self.add(&child.to_string())
    }

    /// Adds the first `most`, and counts the rest in `<omitted n=""/>`.
    pub fn children(mut self, children: impl IntoIterator<Item = Self>, most: usize) -> Self {
        let mut children = children.into_iter();
        self = children.by_ref().take(most).fold(self, Self::child);
        self.omitted += children.count();
        self
    }

    /// Records as XML. Plain fields become attributes, and one named `text` the content. A list of flat records
    /// becomes a table that names its columns once. Whatever is null or empty is left out.
    pub fn of(name: &str, value: &Value) -> Self {
        let element = Self::new(name);
        match value {
            Value::Object(fields) => fields.iter().fold(element, |element, (name, value)| match value {
                _ if is_empty(value) => element,
                Value::String(text) if name == "text" => element.text(text),
                Value::Array(items) if table(items).is_none() && items.iter().any(Value::is_object) => {
                    element.children(items.iter().map(|item| Self::of(name, item)), usize::MAX)
                }
                Value::Array(_) | Value::Object(_) => element.child(Self::of(name, value)),
                _ => element.with(name, plain(value)),
            }),
            Value::Array(items) => match table(items) {
                Some(columns) => items.iter().fold(element.with("cols", columns.join("|")), |element, row| {
                    let cell = |column: &&str| escape(&plain(&row[*column]), LONGEST_VALUE, Some('|'));
                    element.add(&format!("\n{}", columns.iter().map(cell).collect::<Vec<_>>().join("|")))
                }),
                None if items.iter().any(Value::is_object) => {
                    element.children(items.iter().map(|item| Self::of("item", item)), usize::MAX)
                }
                None => items.iter().fold(element, |element, item| {
                    let separator = if element.content.is_empty() { "" } else { "\n" };
                    element.add(&format!("{separator}{}", escape(&plain(item), LONGEST_VALUE, None)))
                }),
            },
            _ => element.text(plain(value)),
        }
    }

    fn fits(&self, bytes: usize) -> bool {
        self.name.len() + self.attributes.len() + self.content.len() + bytes + CLOSING <= LARGEST_PROMPT
    }

    fn add(mut self, written: &str) -> Self {
        match self.fits(written.len()) {
            true => self.content += written,
            false => self.omitted += 1,
        }
        self
    }
}

impl Display for Xml {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, attributes, content, omitted } = self;
        match omitted {
            0 if content.is_empty() => write!(f, "<{name}{attributes}/>"),
            0 => write!(f, "<{name}{attributes}>{content}</{name}>"),
            _ => write!(f, "<{name}{attributes}>{content}<omitted n=\"{omitted}\"/></{name}>"),
        }
    }
}

/// One line of at most `most` characters, without what XML forbids or what could end it early.
fn escape(text: &str, most: usize, delimiter: Option<char>) -> String {
    let (mut letters, mut escaped) = (text.chars(), String::new());
    for letter in letters.by_ref().take(most) {
        match letter {
            '&' => escaped += "&amp;",
            '<' => escaped += "&lt;",
            '>' => escaped += "&gt;",
            '"' if delimiter == Some('"') => escaped += "&quot;",
            '|' if delimiter == Some('|') => escaped += "&#124;",
            '\u{2028}' | '\u{2029}' | '\u{fffe}' | '\u{ffff}' => escaped.push(' '),
            _ => escaped.push(if letter.is_control() { ' ' } else { letter }),
        }
    }
    escaped.extend(letters.next().map(|_| '…'));
    escaped
}

fn xml_name(name: &str) -> String {
    let lead = (!name.starts_with(|letter: char| letter.is_ascii_alphabetic())).then_some('_');
    let letters = name.chars().map(|letter| if letter.is_ascii_alphanumeric() { letter } else { '_' });
    lead.into_iter().chain(letters).take(LONGEST_NAME).collect()
}

fn is_empty(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::String(text) => text.is_empty(),
        Value::Array(items) => items.is_empty(),
        Value::Object(fields) => fields.values().all(is_empty),
        _ => false,
    }
}

fn plain(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(plain).collect::<Vec<_>>().join(", "),
        _ => value.to_string(),
    }
}

/// The columns, if these are several flat records with no `text`.
fn table(items: &[Value]) -> Option<Vec<&str>> {
    let rows: Vec<&Map<String, Value>> = items.iter().map(Value::as_object).collect::<Option<_>>()?;
    let mut columns = Vec::new();
    for (name, value) in rows.iter().copied().flatten().filter(|(_, value)| !is_empty(value)) {
        if name == "text" || value.is_object() || value.as_array().is_some_and(|it| it.iter().any(Value::is_object)) {
            return None;
        }
        if !columns.contains(&name.as_str()) {
            columns.push(name.as_str());
        }
    }
    (rows.len() > 1).then_some(columns)
}
