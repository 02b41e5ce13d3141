//! A query that says exactly what a passage must hold: words and "phrases" joined by AND, OR and NOT, and /patterns/.

use std::iter::Peekable;
use std::sync::LazyLock;
use std::vec::IntoIter;

use regex_lite::{Captures, Regex, RegexBuilder};

use crate::library::Entry;
use crate::terms::{content, spaced, stem, words};

const OPERATORS: [&str; 3] = ["AND", "OR", "NOT"];
const DEEPEST: usize = 20;
/// Of a compiled pattern. Matching takes time in proportion to this and to the text.
const LARGEST_PATTERN_BYTES: usize = 8_000;
const MOST_PATTERNS: usize = 4;

#[allow(clippy::expect_used, reason = "the pattern is a constant, which the tests compile")]
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#""[^"]*"|/(?:\\.|[^/\\ ])(?:\\.|[^/\\])*/|[()]|[^\s()"]+"#).expect("a valid pattern")
});

#[derive(Clone)]
pub(crate) enum Exact {
    /// In any inflection.
    Word(String),
    Phrase(String),
    Pattern(Regex),
    Not(Box<Self>),
    All(Vec<Self>),
    Any(Vec<Self>),
}

type Tokens<'a> = Peekable<IntoIter<&'a str>>;

fn pattern_in(token: &str) -> Option<&str> {
    token.strip_prefix('/')?.strip_suffix('/').filter(|pattern| !pattern.is_empty())
}

/// The text with nothing that would be read as an operator or a pattern, for one who does not know of them.
pub fn in_plain_words(text: &str) -> String {
    let plain = |token: &Captures| match &token[0] {
        operator if OPERATORS.contains(&operator) => operator.to_lowercase(),
        other => other.to_owned(),
    };
    TOKEN.replace_all(&text.replace('/', " "), plain).into_owned()
}

impl Exact {
    /// `None` for a question in ordinary words, even if it shouts an "AND". An error ends with the remedy.
    pub fn read(text: &str) -> Result<Option<Self>, String> {
        let text = text.replace(['“', '”', '„'], "\"");
        let tokens = Vec::from_iter(TOKEN.find_iter(&text).map(|token| token.as_str()));
        let is_filler = |token: &&str| {
            token.starts_with(char::is_alphabetic) && !OPERATORS.contains(token) && content(token).is_empty()
        };
        let has_syntax = tokens.iter().any(|token| OPERATORS.contains(token) || pattern_in(token).is_some());
        if !has_syntax || tokens.iter().any(is_filler) {
            return Ok(None);
        }
        if tokens.iter().filter_map(|token| pattern_in(token)).count() > MOST_PATTERNS {
            return Err(format!("has more than {MOST_PATTERNS} patterns; leave some out"));
        }
        let mut tokens = tokens.into_iter().peekable();
        let exact = Self::any(&mut tokens, 0)?;
        tokens.next().map_or(Ok(Some(exact)), |_| Err("has a ) with no (; pair the brackets".to_owned()))
    }

    fn any(tokens: &mut Tokens, depth: usize) -> Result<Self, String> {
        let mut choices = vec![Self::all(tokens, depth)?];
        while tokens.next_if_eq(&"OR").is_some() {
            choices.push(Self::all(tokens, depth)?);
        }
        Ok(Self::Any(choices))
    }

    /// Terms side by side are all wanted.
    fn all(tokens: &mut Tokens, depth: usize) -> Result<Self, String> {
        let mut terms = vec![Self::term(tokens, depth)?];
        while tokens.peek().is_some_and(|token| !["OR", ")"].contains(token)) {
            tokens.next_if_eq(&"AND");
            terms.push(Self::term(tokens, depth)?);
        }
        Ok(Self::All(terms))
    }

    fn term(tokens: &mut Tokens, depth: usize) -> Result<Self, String> {
        match tokens.next() {
            _ if depth > DEEPEST => Err(format!("is nested more than {DEEPEST} deep; simplify it")),
            None | Some("AND" | "OR" | ")") => Err("lacks a term beside AND, OR or NOT; add one".to_owned()),
            Some("NOT") => Ok(Self::Not(Box::new(Self::term(tokens, depth + 1)?))),
            Some("(") => {
                let inner = Self::any(tokens, depth + 1)?;
                tokens.next().map(|_| inner).ok_or_else(|| "has a ( with no ); pair the brackets".to_owned())
            }
            Some(token) => match (pattern_in(token), &words(token)[..]) {
                (Some(pattern), _) => {
                    let built =
                        RegexBuilder::new(pattern).case_insensitive(true).size_limit(LARGEST_PATTERN_BYTES).build();
                    built.map(Self::Pattern).map_err(|error| format!("has a bad pattern ({error}); correct it"))
                }
                (_, []) => Ok(Self::All(Vec::new())),
                (_, [word]) if !token.starts_with('"') => Ok(Self::Word(word.clone())),
                (_, phrase) => Ok(Self::Phrase(spaced(phrase))),
            },
        }
    }

    pub fn fits(&self, entry: &Entry) -> bool {
        let passage = &entry.passage;
        match self {
            Self::Word(word) => entry.prepared.stems.contains(&stem(word)),
            Self::Phrase(phrase) => entry.prepared.words.contains(phrase.as_str()),
            Self::Pattern(pattern) => [&passage.text, &passage.heading].iter().any(|text| pattern.is_match(text)),
            Self::Not(term) => !term.fits(entry),
            Self::All(terms) => terms.iter().all(|term| term.fits(entry)),
            Self::Any(terms) => terms.iter().any(|term| term.fits(entry)),
        }
    }

    /// The words that it wants, which rank the passages that fit.
    pub fn wanted(&self) -> Vec<String> {
        match self {
            Self::Word(text) | Self::Phrase(text) => words(text),
            Self::Pattern(_) | Self::Not(_) => Vec::new(),
            Self::All(terms) | Self::Any(terms) => terms.iter().flat_map(Self::wanted).collect(),
        }
    }
}
