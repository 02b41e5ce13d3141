//! The terms of a question, and the phrases that stand for them in `data/analyst/vocabulary.txt`.

use std::sync::LazyLock;

use model::time::Clock;
use rustc_hash::FxHashMap;
use text::keywords;

use super::grammar::{self, Subject};
use super::periods::Period;
use crate::plan::{Aggregate, Test};

keywords!(pub Word {
    Count = "count", HowMuch = "how_much", Per = "per", By = "by", Of = "of", Their = "their", Sort = "sort",
    Descending = "descending", Ascending = "ascending", Top = "top", Not = "not", Non = "non", And = "and", Or = "or",
    Opener = "opener", Instead = "instead", Only = "only", Them = "them", It = "it", Who = "who", When = "when", Where = "where",
    From = "from", To = "to", At = "at", For = "for", Via = "via", Either = "either", Base = "base",
    Between = "between", Before = "before", After = "after", Since = "since", Until = "until", Within = "within",
    Next = "next", Past = "past", Last = "last", OrMore = "or_more", OrLess = "or_less", Utc = "utc", Local = "local",
    Maker = "maker", Fly = "fly", Work = "work", Connect = "connect",
    Linking = "linking", Direct = "direct", Located = "located", Aboard = "aboard", Because = "because", Yet = "yet",
    Still = "still", Left = "left", NightStop = "night_stop", Reverse = "reverse",
});

/// What a column holds, and how many of that one of these is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Unit(pub &'static str, pub f64);

#[derive(Clone, Debug, PartialEq)]
pub struct Tested {
    pub field: &'static str,
    pub test: Test,
    pub values: Vec<String>,
}

impl Tested {
    pub(super) fn is_standby(&self) -> bool {
        self.field == "kind" && self.values.iter().all(|kind| kind.ends_with("standby"))
    }

    /// The subject that it is most likely said of. Many have a kind or a status, but few share their values.
    pub(super) fn home(&self) -> Option<&'static Subject> {
        self.values
            .first()
            .and_then(|value| grammar::having_value(self.field, value))
            .or_else(|| grammar::home(self.field))
    }
}

/// A word that needs a figure, a period or a place. A bare figure in the reply is tested this way.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Vague {
    pub field: &'static str,
    pub test: Test,
    pub question: &'static str,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Amount {
    /// `None` for a bare figure.
    pub test: Option<Test>,
    pub values: Vec<f64>,
    pub unit: Option<Unit>,
    /// As in "longer than".
    pub field: Option<&'static str>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Term {
    Filler,
    Word(Word),
    Subject(&'static Subject),
    Field(&'static str),
    /// Which of a row's times, and of a leg's airports, is meant.
    Moment(&'static str),
    Is(Tested),
    /// A flight, tail or other id that the network has, with its field.
    Name(&'static str, String),
    Place(Vec<String>),
    Country(&'static str),
    /// How the names of its types begin, with bars between.
    Maker(&'static str),
    Currency(&'static str),
    Number(f64),
    Unit(Unit),
    Clock(Clock),
    /// Until the reader knows the day.
    Relative(&'static str),
    Period(Period),
    Compare(Test, Option<&'static str>),
    Amount(Amount),
    /// Whether the most come first, and of what if the word says so.
    Rank(bool, Option<&'static str>),
    Total(Aggregate),
    Vague(Vague),
    /// The question to ask.
    Unclear(String),
    /// The same, where a reply with a `place` or a `name` would settle it.
    Gap(&'static str, String),
    /// The reason, a bar, and a suggestion.
    Absent(&'static str),
    Unknown,
}

pub struct Meaning {
    pub terms: Vec<Term>,
    pub in_cases: Option<Vec<Term>>,
}

pub struct Vocabulary {
    phrases: FxHashMap<String, usize>,
    meanings: Vec<Meaning>,
}

pub(super) const LONGEST_PHRASE: usize = 7;

#[allow(clippy::expect_used, reason = "the vocabulary is a constant, which the tests read")]
pub(super) static VOCABULARY: LazyLock<Vocabulary> = LazyLock::new(|| {
    Vocabulary::read(include_str!("../../../data/analyst/vocabulary.txt")).expect("a valid vocabulary")
});

fn term(text: &'static str) -> Option<Term> {
    let (kind, rest) = text.split_once(' ').unwrap_or((text, ""));
    let words = Vec::from_iter(rest.splitn(3, ' '));
    let field = |name: &'static str| grammar::home(name).map(|_| name);
    let is = |name, test, values: &str| {
        Some(Term::Is(Tested { field: field(name)?, test, values: values.split('|').map(str::to_owned).collect() }))
    };
    Some(match (kind, &words[..]) {
        ("filler", _) => Term::Filler,
        ("word", _) => Term::Word(rest.parse().ok()?),
        ("subject", _) => Term::Subject(grammar::subject_named(rest)?),
        ("field", _) => Term::Field(field(rest)?),
        ("moment", _) => Term::Moment(field(rest)?),
        ("is", &[name, values]) => is(name, Test::Is, values)?,
        ("is", &[name, test, values]) => is(name, test.parse().ok()?, values)?,
        ("place", _) => Term::Place(vec![rest.to_owned()]),
        ("country", _) => Term::Country(rest),
        ("maker", _) => Term::Maker(rest),
        ("currency", _) => Term::Currency(rest),
        ("number", _) => Term::Number(rest.parse().ok()?),
        ("unit", &[holds, factor]) => Term::Unit(Unit(holds, factor.parse().ok()?)),
        ("clock", _) => Term::Clock(rest.parse().ok()?),
        ("period", _) => Term::Relative(rest),
        ("compare", _) => Term::Compare(words[0].parse().ok()?, words.get(1).copied()),
        ("rank", _) => Term::Rank(words[0] == "most", words.get(1).copied()),
        ("total", _) => Term::Total(rest.parse().ok()?),
        ("vague", &["place", _, question]) => Term::Gap("place", question.to_owned()),
        ("vague", &[field, test, question]) => Term::Vague(Vague { field, test: test.parse().ok()?, question }),
        ("unclear", _) => Term::Unclear(rest.to_owned()),
        ("unread", _) => Term::Unknown,
        ("absent", _) => Term::Absent(rest),
        _ => return None,
    })
}

impl Vocabulary {
    fn read(text: &'static str) -> Result<Self, String> {
        let (mut phrases, mut meanings) = (FxHashMap::default(), Vec::new());
        let terms = |text: &'static str| {
            let each = text.split(" + ").map(|one| term(one).ok_or_else(|| format!("{one} is no meaning")));
            each.collect::<Result<Vec<Term>, String>>()
        };
        for line in text.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
            let listed = match line.split_once(" = ").filter(|_| !line.starts_with(' ')) {
                Some((meaning, listed)) => {
                    let (usual, in_cases) = meaning.split_once(" || ").map_or((meaning, None), |it| (it.0, Some(it.1)));
                    meanings.push(Meaning { terms: terms(usual)?, in_cases: in_cases.map(terms).transpose()? });
                    listed
                }
                None => line,
            };
            for phrase in listed.split(',').map(str::trim).filter(|phrase| !phrase.is_empty()) {
                for form in [phrase.replace('*', ""), phrase.replace('*', "s")] {
                    if phrases.insert(form, meanings.len() - 1).is_some_and(|other| other != meanings.len() - 1) {
                        return Err(format!("{phrase} has two meanings"));
                    }
                }
            }
        }
        Ok(Self { phrases, meanings })
    }

    pub fn meaning(&self, phrase: &str) -> Option<&Meaning> {
        self.phrases.get(phrase).map(|index| &self.meanings[*index])
    }

    /// Every word of every phrase, some of them many times.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.phrases.keys().flat_map(|phrase| phrase.split(' '))
    }
}
