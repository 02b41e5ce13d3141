//! A question is classified by its wording, before anything is spent on understanding it.

use std::sync::LazyLock;

use serde::Deserialize;
use text::scan::bare_words;

use crate::classification::{Classification, Kind, Level};

const LONG_QUESTION: usize = 20;
/// English has a word of its own among any few.
const FEWEST_WORDS_TO_TELL_LANGUAGE: usize = 6;

#[derive(Default, Deserialize)]
struct Signs {
    english: String,
    foreign: String,
    signs: Vec<Sign>,
}

#[derive(Deserialize)]
struct Sign {
    reason: String,
    complexity: Option<Level>,
    risk: Option<Level>,
    /// It needs one from each list.
    phrases: Vec<String>,
}

// The file is built in, and the tests of each tier fail if it does not read.
static SIGNS: LazyLock<Signs> =
    LazyLock::new(|| toml::from_str(include_str!("../../data/signs.toml")).unwrap_or_default());

struct Words(Vec<String>);

impl Words {
    fn of(text: &str) -> Self {
        let text = text.to_lowercase().replace(['\'', '’'], "");
        Self(bare_words(&text).map(str::to_owned).collect())
    }

    fn count(&self, phrases: &str) -> usize {
        let fits = |wanted: &str, word: &String| {
            wanted.strip_suffix('*').map_or(word == wanted, |stem| word.starts_with(stem))
        };
        let occurs = |phrase: &&str| {
            let starts = |at: usize| {
                let mut words = self.0[at..].iter();
                phrase.split(' ').all(|wanted| words.next().is_some_and(|word| fits(wanted, word)))
            };
            (0..self.0.len()).any(starts)
        };
        phrases.split(',').map(str::trim).filter(occurs).count()
    }

    fn is_foreign(&self) -> bool {
        let letters = || self.0.iter().flat_map(|word| word.chars());
        let english = self.count(&SIGNS.english);
        2 * letters().filter(|letter| !letter.is_ascii()).count() > letters().count()
            || self.count(&SIGNS.foreign) > english
            || (english == 0 && self.0.len() > FEWEST_WORDS_TO_TELL_LANGUAGE)
    }
}

pub fn classify_question(text: &str) -> Classification {
    let (mut class, words) = (Classification::new(Kind::Question), Words::of(text));
    for sign in SIGNS.signs.iter().filter(|sign| sign.phrases.iter().all(|phrases| words.count(phrases) > 0)) {
        match sign.risk {
            Some(level) => class.risky(level, &sign.reason),
            None => class.complex(sign.complexity.unwrap_or(Level::Low), &sign.reason),
        }
    }
    if words.is_foreign() {
        class.complex(Level::Medium, "it does not read as English");
        class.confidence = 0.7;
    }
    if words.0.len() > LONG_QUESTION {
        class.complex(Level::Medium, format!("it has {} words", words.0.len()));
    }
    if text.split_inclusive('?').filter(|part| part.ends_with('?') && part.split_whitespace().count() > 2).count() > 1 {
        class.complex(Level::High, "it is several questions");
    }
    class.reasons.dedup();
    class.plain_unless_shown("it is a look-up, a count or a ranking")
}
