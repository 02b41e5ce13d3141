//! Pieces become sentences of words, each with every sense that it may have.

use std::ops::Range;

use formats::messages::is_flight;
use model::money::Money;
use model::network::Airport;
use text::numbers::number_named;
use text::scan::among;

use super::abroad::TONGUES;
use super::lexicon::{LEXICON, Sense, is_near_a_place, is_place, undoubled};
use super::pieces::{Cut, Piece};
use crate::figures::amount;

const CURRENCIES: &str = "€ £ $ eur euro euros gbp pound pounds quid usd dollar dollars bucks cad chf";
/// A figure beside one of these is no sum.
const BEFORE_A_FIGURE: &str =
    "flight flt at by until till from to number no booking reference gate eu ec uk regulation";
const AFTER_A_FIGURE: &str = "passengers people pax tickets seats minutes mins min km miles hours hrs flight departure";
const CONTRACTIONS: [(&str, &str); 7] =
    [("'m", "am"), ("'re", "are"), ("'ve", "have"), ("'ll", "will"), ("'d", "would"), ("'s", "is"), ("n't", "not")];
/// A shorter word with a capital is far more often a name than a mistake.
const SHORTEST_MISTYPED_NAME: usize = 7;
/// A shorter mix of letters and digits may be anything: a gate, a seat, or T1D.
const SHORTEST_REFERENCE: usize = 5;
const LONGEST_WORD: usize = 20;

#[derive(Clone, Default)]
pub(super) struct Word {
    /// Empty if the word is unknown.
    pub senses: Vec<Sense>,
    pub text: String,
    /// It is the first of a clause.
    pub opens: bool,
    /// Only such words as "please" and "also" come before it in its clause.
    pub leads: bool,
    /// It is in no list, and only taken for a name or a reference by its look.
    pub is_label: bool,
    /// It is in no list, and its senses are those of the words that it may be a slip for.
    pub is_guess: bool,
    /// The guess takes only one dropped, swapped or doubled letter.
    pub is_slip: bool,
    /// Its place in the message.
    pub span: Range<usize>,
    pub sum: Option<Money>,
}

#[derive(Default)]
pub(super) struct Sentence {
    pub words: Vec<Word>,
    pub is_question: bool,
    pub text: String,
}

/// The sentences, and whatever looks like a flight or a booking's reference.
pub(super) fn sentences(cut: &Cut) -> (Vec<Sentence>, Vec<String>) {
    let (mut sentences, mut references, mut start) = (Vec::<Sentence>::new(), Vec::new(), 0);
    for (at, piece) in cut.pieces.iter().enumerate() {
        if piece.starts_sentence() {
            sentences.push(Sentence::default());
            start = piece.span.start;
        }
        let Some(sentence) = sentences.last_mut() else { continue };
        let next = cut.pieces.get(at + 1);
        sentence.is_question = next.map_or(&cut.text[piece.span.end..], |next| next.after.as_str()).contains('?');
        if next.is_none_or(Piece::starts_sentence) {
            sentence.text = cut.text[start..piece.span.end].to_owned();
        }
        for (place, mut word) in read(cut, at, &mut references).into_iter().enumerate() {
            let last = sentence.words.last();
            word.span = piece.span.clone();
            word.opens = place == 0 && piece.starts_clause();
            word.leads = word.opens || last.is_some_and(|last| last.leads && among(&last.text, LEXICON.class("lead")));
            sentence.words.push(word);
        }
    }
    (sentences, references)
}

fn known(text: &str) -> Word {
    Word { senses: LEXICON.senses(text), text: text.to_owned(), ..Word::default() }
}

fn spelt(text: &str) -> Option<Vec<Word>> {
    match LEXICON.spellings.get(text) {
        Some(meant) => Some(meant.split(' ').map(known).collect()),
        None => LEXICON.knows(text).then(|| vec![known(text)]),
    }
}

fn read(cut: &Cut, at: usize, references: &mut Vec<String>) -> Vec<Word> {
    let beside = |at: Option<usize>| at.and_then(|at| cut.pieces.get(at)).map_or("", |piece| piece.text.as_str());
    let (piece, before, next) = (&cut.pieces[at], beside(at.checked_sub(1)), beside(Some(at + 1)));
    let text = piece.text.as_str();
    if text.starts_with('[') {
        return vec![known("_name")];
    }
    if let Some(sum) = sum(text, before, next) {
        return vec![Word { sum: Some(sum), ..known("_sum") }];
    }
    if text.contains(char::is_numeric) {
        return figure(text, references);
    }
    if text.len() == 2 && !LEXICON.knows(text) && !next.is_empty() && next.bytes().all(|byte| byte.is_ascii_digit()) {
        references.push(format!("{text}{next}").to_uppercase());
        return vec![known("_code")];
    }
    if cut.language != "en" {
        return vec![if among(text, &LEXICON.false_friends) { Word::default() } else { known(text) }];
    }
    let mut words = match () {
        () if among(text, CURRENCIES) => vec![known("euros")],
        () if piece.is_name && !LEXICON.knows(text) && text.len() < SHORTEST_MISTYPED_NAME => vec![Word::default()],
        () => english(piece, before),
    };
    if piece.is_upper && text.len() > 4 && !LEXICON.knows(text) {
        references.push(text.to_uppercase());
    }
    for word in words.iter_mut().filter(|_| piece.is_name) {
        word.is_label |= (word.senses.is_empty() || word.is_guess) && !is_place(text);
        word.senses.extend(LEXICON.senses("_name"));
    }
    words
}

fn sum(text: &str, before: &str, next: &str) -> Option<Money> {
    let count = || {
        amount(before)
            .or_else(|| number_named(before).filter(|it| (1..=20).contains(it)).map(|it| Money::whole(it.into())))
    };
    let times = |factor: i32| Some(count().unwrap_or(Money::whole(1)) * factor);
    let digits = text.trim_matches(char::is_alphabetic);
    let letters = text.replacen(digits, "", 1);
    match (text, letters.as_str()) {
        ("hundred", _) => times(100),
        ("thousand" | "thousands" | "grand", _) => times(1000),
        (_, "k") => amount(digits).map(|sum| sum * 1000),
        (_, "") if among(before, CURRENCIES) || among(next, CURRENCIES) => amount(digits),
        (_, "")
            if among(before, BEFORE_A_FIGURE)
                || among(next, AFTER_A_FIGURE)
                || before.len() == 2 && !LEXICON.knows(before) =>
        {
            None
        }
        (_, "") => {
            amount(digits).filter(|sum| *sum >= Money::whole(100) && !among(text, "261 2004 2025 2026 2027 2028"))
        }
        (_, letters) => amount(digits).filter(|_| among(letters, CURRENCIES)),
    }
}

fn figure(text: &str, references: &mut Vec<String>) -> Vec<Word> {
    let letters = text.trim_matches(|letter: char| !letter.is_alphabetic());
    if let Some(words) = spelt(text) {
        return words;
    }
    if letters.is_empty() || (text.starts_with(char::is_numeric) && LEXICON.knows(letters)) {
        return [vec![known("_number")], spelt(letters).unwrap_or_default()].concat();
    }
    references.push(text.to_uppercase());
    let mut word = Word { is_label: text.len() < SHORTEST_REFERENCE && !is_a_flight(text), ..known("_code") };
    // A digit may stand for a letter, by a slip or to get past a filter.
    if letters.len() > 3 && letters.contains(char::is_numeric) {
        let plain: String =
            letters.chars().map(|it| "013457".find(it).map_or(it, |at| char::from(b"oieast"[at]))).collect();
        word.senses.extend([LEXICON.senses(&plain), LEXICON.corrected(letters)].concat());
    }
    vec![word]
}

fn is_a_flight(text: &str) -> bool {
    text.bytes().take(2).all(|it| it.is_ascii_alphabetic()) && is_flight(&text.to_uppercase())
}

/// The fewest known words that a hashtag can be cut into.
fn untagged(tag: &str) -> Option<Vec<Word>> {
    let mut cuts: Vec<Option<Vec<Word>>> = vec![Some(Vec::new())];
    for end in 1..=tag.len() {
        let from = |start: usize| {
            let word = tag.get(start..end).filter(|word| word.len() > 1 || ["a", "i"].contains(word))?;
            Some([cuts[start].clone()?, spelt(word)?].concat())
        };
        cuts.push((end.saturating_sub(LONGEST_WORD)..end).filter_map(from).min_by_key(Vec::len));
    }
    cuts.pop()?
}

fn english(piece: &Piece, before: &str) -> Vec<Word> {
    let text = piece.text.as_str();
    for (ending, meant) in CONTRACTIONS {
        if let Some(start) = text.strip_suffix(ending).filter(|start| !["ca", "wo"].contains(start)) {
            return [
                spelt(start).unwrap_or_else(|| vec![Word { is_label: !is_place(start), ..known("_name") }]),
                vec![known(meant)],
            ]
            .concat();
        }
    }
    let text = text.replace('\'', "");
    let is_tag = piece.after.ends_with('#') && text.len() <= 2 * LONGEST_WORD;
    if let Some(words) = spelt(&text).or_else(|| is_tag.then(|| untagged(&text))?) {
        return words;
    }
    let is_airport = text.len() == 3 && Airport::built_in(&text.to_uppercase()).is_some();
    let is_located = || is_place(&text) || is_airport;
    if among(before, "to from in at via into")
        && is_located()
        && !(is_airport && !piece.is_upper && !LEXICON.corrected(&text).is_empty())
    {
        return vec![known("_name")];
    }
    if among(before, "to from in at via into") && LEXICON.corrected(&text).is_empty() && is_near_a_place(&text) {
        return vec![known("_name")];
    }
    if TONGUES.values().any(|tongue| among(&text, &tongue.common))
        && (text.len() < 4 || LEXICON.corrected(&text).is_empty())
    {
        return vec![Word { text, ..Word::default() }];
    }
    // Many a short word is an airport's code, so only its capitals show that one is meant.
    let is_town = is_place(&text) || text.strip_suffix('s').is_some_and(|town| town.len() > 5 && is_place(town));
    if is_town || (is_airport && piece.is_upper && LEXICON.corrected(&text).is_empty()) {
        return vec![Word { is_label: !is_town, ..known("_name") }];
    }
    let letters = undoubled(&text);
    let is_drawn_out = text.len() > letters.len() + 1;
    let (senses, is_slip) = LEXICON.nearest(&text);
    let parted = || {
        let halves = (1..text.len()).filter_map(|at| text.split_at_checked(at));
        let is_word = |half: &str| (half.len() > 1 || half == "i" || half == "a") && !LEXICON.senses(half).is_empty();
        halves.into_iter().find(|(first, second)| {
            is_word(first) && is_word(second) && among(first, JOINERS) != among(second, JOINERS)
        })
    };
    // "Gunshots" stays unknown, and is still heard as its halves.
    let compound = || {
        let is_word = |half: &str| half.len() > 2 && !LEXICON.senses(half).is_empty();
        let mut halves = (1..text.len()).filter_map(|at| text.split_at_checked(at));
        let (first, second) = halves.find(|(first, second)| is_word(first) && is_word(second))?;
        Some(Vec::from([first, second].map(|half| Word { is_label: true, ..known(half) })))
    };
    match () {
        () if !senses.is_empty() => vec![Word { senses, text, is_guess: true, is_slip, ..Word::default() }],
        () => (is_drawn_out.then(|| spelt(&letters)).flatten())
            .or_else(|| parted().map(|(first, second)| vec![known(first), known(second)]))
            .or_else(compound)
            .unwrap_or_else(|| vec![known(&text)]),
    }
}

/// Small words that get typed together with their neighbour.
const JOINERS: &str = "i a my our the is am are to me us you do can will";
