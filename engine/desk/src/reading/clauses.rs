//! Where a sentence's requests and its other clauses begin and end, with or without punctuation.

use std::collections::BTreeSet;
use std::ops::Range;

use text::scan::among;

use super::lexicon::LEXICON;
use super::words::{Sentence, Word};

/// A question word reaches this far, so that "what hotel will you book" is one request.
const REACH: usize = 4;

pub(super) struct Clause {
    pub words: Range<usize>,
    /// The request that it is part of.
    pub request: Option<Range<usize>>,
    /// Or an order. "I want" asks too, but tells of the writer as well.
    pub is_question: bool,
}

/// Every word is in just one of them.
pub(super) fn clauses(sentence: &Sentence, literal: &[Word]) -> Vec<Clause> {
    let (words, requests) = (&sentence.words, requests(sentence, literal));
    let is = |at: usize, class: &str| words.get(at).is_some_and(|word| among(&word.text, LEXICON.class(class)));
    // The "is" of "my sister's wedding" is none.
    let is_verb = |at: usize| is(at, "told") && words[at].span != words[at - 1].span;
    let has_subject = |at: usize| {
        let is_subject = is(at, "speaker") || (is(at, "my") && (at + 2..=at + 3).any(is_verb));
        is_subject && !is(at - 1, "asking") && !is(at - 1, "governing")
    };
    let opens = |at: &usize| {
        let request = requests.iter().find(|request| request.contains(at));
        request.is_some_and(|request| request.start == *at)
            || requests.iter().any(|request| request.end == *at)
            || words[*at].opens
            || is(*at, "joining")
            || (has_subject(*at) && !is(at - 1, "joining") && request.is_none_or(|request| *at > request.start + 2))
    };
    let starts = Vec::from_iter([0].into_iter().chain((1..words.len()).filter(opens)).chain([words.len()]));
    let clause = |pair: &[usize]| {
        let request = requests.iter().find(|request| request.contains(&pair[0]));
        let first = (pair[0]..pair[1]).find(|at| !is(*at, "lead") && !is(*at, "joining")).unwrap_or(pair[0]);
        // What runs on from a request with a subject of its own is no part of it.
        let is_told =
            is(first, "speaker") || is(first, "my") || (is(first, "subject") && (first + 1..pair[1]).any(is_verb));
        let request = request.filter(|request| request.start == pair[0] || !is_told);
        let is_question = request.is_some() && !is(first, "speaker");
        Clause { words: pair[0]..pair[1], request: request.cloned(), is_question }
    };
    starts.windows(2).map(clause).collect()
}

/// The stretches of a sentence that ask for something.
pub(super) fn requests(Sentence { words, is_question, .. }: &Sentence, literal: &[Word]) -> Vec<Range<usize>> {
    let firsts =
        |name, words| LEXICON.signal(name).find(words).into_iter().filter_map(|places| places.first().copied());
    let clause = |at: usize| words[..=at].iter().rposition(|word| word.opens).unwrap_or(0);
    let ends_clause = |at: usize| words.get(at + 1).is_none_or(|next| next.opens);
    // "It is our anniversary" and "Had enough" ask for nothing.
    let telling: Vec<usize> =
        LEXICON.signal("telling").find(words).into_iter().filter_map(|it| it.last().copied()).collect();
    // "Book's finished" and "No use to me" give no orders.
    let nouns: Vec<usize> = firsts("no_order", words).collect();
    let is_inverted = |at: usize| words.get(at + 1).is_some_and(|next| among(&next.text, LEXICON.class("subject")));
    let tells = |at: &usize| {
        let is_told = !is_question && among(&words[*at].text, LEXICON.class("told")) && !is_inverted(*at);
        if words[*at].leads { is_told || nouns.contains(at) } else { telling.contains(at) }
    };
    let mut starts: BTreeSet<usize> = firsts("request", literal).filter(|at| !tells(at)).collect();
    // "A pillow, please" and "Pillows?" ask for what comes first.
    let trailing = starts.first().copied().filter(|at| words[*at].text == "please" && ends_clause(*at));
    let asked = trailing
        .map(|at| at.saturating_sub(1))
        .or(words.len().checked_sub(1).filter(|_| *is_question && starts.is_empty()));
    starts.extend(asked.map(clause).filter(|at| !literal[*at].senses.is_empty() || words[*at].senses.is_empty()));
    let is_within_reach = |at: usize| {
        let asks = |earlier: usize| starts.contains(&earlier) && among(&words[earlier].text, LEXICON.class("wh"));
        (at.saturating_sub(REACH).max(clause(at))..at).any(asks)
    };
    let starts: Vec<usize> = starts.iter().copied().filter(|at| !is_within_reach(*at)).collect();
    let background: Vec<usize> = firsts("background", words).collect();
    let stretch = |&start: &usize| {
        let stops =
            |at: &usize| words[*at].opens || starts.contains(at) || (*at > start + 2 && background.contains(at));
        start..(start + 1..words.len()).find(stops).unwrap_or(words.len())
    };
    starts.iter().map(stretch).collect()
}
