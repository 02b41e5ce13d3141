//! What is asked, and the other ways in which it can be put.

use text::personal::mask;
use text::sections::sentences;

use crate::exact::Exact;
use crate::terms::{content, spaced, units, words};

/// In characters.
const LONGEST_QUESTION: usize = 1000;
const MOST_CLAUSES: usize = 3;

#[derive(Clone)]
pub struct Question {
    text: String,
    pub(super) words: Vec<String>,
    /// What stands in quotes, which a passage must hold.
    pub(super) quoted: Vec<String>,
    /// Codes and citations, such as `ORO.FTL.205(f)`. A passage that holds one comes first.
    pub(super) codes: Vec<String>,
    pub(super) exact: Option<Exact>,
}

impl Question {
    /// An error ends with the remedy.
    pub fn new(text: &str) -> Result<Self, String> {
        if text.chars().nth(LONGEST_QUESTION).is_some() {
            return Err(format!("is longer than {LONGEST_QUESTION} characters; shorten it"));
        }
        if let Some(exact) = Exact::read(text)? {
            let (words, (quoted, codes)) = (exact.wanted(), Default::default());
            return Ok(Self { words, quoted, codes, exact: Some(exact), ..Self::of(text) });
        }
        Some(Self::of(text))
            .filter(|it| !it.words.is_empty())
            .ok_or_else(|| "has no words; say what to look for".to_owned())
    }

    fn of(text: &str) -> Self {
        let text = text.split(|it: char| it.is_whitespace() || it.is_control()).filter(|word| !word.is_empty());
        let text = text.collect::<Vec<_>>().join(" ");
        let pieces: Vec<&str> = text.split(['"', '“', '”', '„']).collect();
        let quoted = pieces[..pieces.len() - 1].iter().skip(1).step_by(2).map(|phrase| words(phrase));
        let quoted = quoted.filter(|phrase| !phrase.is_empty()).map(|phrase| spaced(&phrase)).collect();
        let codes = text.split(' ').filter(|word| is_code(word)).map(|code| spaced(&words(code))).collect();
        Self { words: words(&text), quoted, codes, exact: None, text }
    }

    /// It has operators or a pattern, so meaning has no part in it.
    pub fn is_exact(&self) -> bool {
        self.exact.is_some()
    }

    /// Fit for a model.
    pub fn masked(&self) -> String {
        mask(&self.text)
    }

    /// Its sentences and the halves of "how much, and when", if it has several that say something.
    pub(super) fn clauses(&self) -> Vec<Self> {
        let mut text = self.text.replace(['?', ';'], "\n");
        for opening in ["what", "when", "who", "where", "how", "can", "do", "does", "is", "are", "will", "must", "may"]
        {
            text = text.replace(&format!(" and {opening} "), &format!("\n{opening} "));
        }
        let clauses = sentences(&text).into_iter().filter(|clause| content(clause).len() > 1);
        let clauses: Vec<Self> = clauses.take(MOST_CLAUSES).map(Self::of).collect();
        if clauses.len() > 1 && !self.is_exact() { clauses } else { Vec::new() }
    }

    /// With the thesaurus's own word for each that it knows, which is nearer to how manuals are written.
    pub(super) fn restated(&self) -> String {
        let units = units(&words(&self.masked())).into_iter().map(|unit| match unit.ideas.first() {
            Some(idea) => idea[1..].replace('_', " "),
            None => unit.words.join(" "),
        });
        units.collect::<Vec<_>>().join(" ")
    }
}

/// `117.25`, `UN3480` and `C-402/07`, but not `23kg`, `3.5` or `10:45`.
fn is_code(word: &str) -> bool {
    let word = word.trim_matches(|it: char| !it.is_alphanumeric());
    let leading = word.chars().take_while(char::is_ascii_digit).count();
    word.contains(|it: char| it.is_ascii_digit())
        && word.len() >= 4
        && (leading == 0 || (leading == 3 && word[3..].starts_with(['.', '/'])))
}
