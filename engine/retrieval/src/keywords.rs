//! BM25 over stems, ideas and pairs of them.

use bm25::{Embedder, EmbedderBuilder, Scorer, Tokenizer};
use rustc_hash::FxHashSet;
use text::spelling::corrections;

use crate::passage::Passage;
use crate::subjects;
use crate::terms::{Unit, content, is_known, known_words, pairs, spaced, stem, stems, units, words};

/// A synonym counts for this much of the word itself.
const SYNONYM: f32 = 0.9;
/// What the weaker of a word and its idea adds to the stronger.
const BOTH: f32 = 0.25;
const PAIR: f32 = 0.3;
const SMALL_NUMBER: f32 = 0.25;
const EVERYDAY: f32 = 0.4;
const GENERAL: f32 = 0.7;
/// How often a heading's words are counted.
const HEADING: usize = 3;
/// Shorter words have too many neighbours.
const SHORTEST_CORRECTED: usize = 6;

/// Terms are made before the index sees them.
struct Spaces;

impl Tokenizer for Spaces {
    fn tokenize(&self, terms: &str) -> Vec<String> {
        terms.split_whitespace().map(str::to_owned).collect()
    }
}

/// A passage as the index takes it.
pub(crate) struct Prepared {
    terms: String,
    /// For exact matches.
    pub words: String,
    pub stems: FxHashSet<String>,
    subjects: FxHashSet<usize>,
}

impl Prepared {
    pub fn new(passage: &Passage) -> Self {
        let terms = |text: &str| {
            let content = content(text);
            content
                .iter()
                .flat_map(Unit::terms)
                .cloned()
                .chain(pairs(&content))
                .map(|term| term + " ")
                .collect::<String>()
        };
        let Passage { id, title, heading, text, .. } = passage;
        let words = words(&[id.as_str(), title, heading, text].join(" "));
        Self {
            terms: [terms(title), terms(heading), terms(passage.subject()).repeat(HEADING - 1), terms(text)].concat(),
            words: spaced(&words),
            subjects: subjects::spoken_of(&words),
            stems: stems(&words).into_iter().collect(),
        }
    }
}

pub(crate) struct Index {
    embedder: Embedder<u64, Spaces>,
    scorer: Scorer<usize, u64>,
    size: usize,
    /// The words that a misspelt one may be, in order.
    vocabulary: Vec<String>,
    /// Those of which any passage speaks.
    subjects: FxHashSet<usize>,
}

/// For each passage.
pub(crate) struct Matches {
    /// About 1 for a word that no other has, in a library of any size.
    pub scores: Vec<f32>,
    /// The share of the question's words that it has, by their rarity.
    pub coverage: Vec<f32>,
    /// How many of the question's topics it has.
    pub topics: Vec<f32>,
}

impl Index {
    pub fn new(passages: &[&Prepared]) -> Self {
        let corpus: Vec<&str> = passages.iter().map(|passage| passage.terms.as_str()).collect();
        let embedder =
            EmbedderBuilder::<u64, _>::with_tokenizer_and_fit_to_corpus(Spaces, &corpus).k1(1.0).b(0.4).build();
        let mut scorer = Scorer::new();
        for (place, terms) in corpus.iter().enumerate() {
            let mut weights = embedder.embed(terms);
            // The scorer reads through a passage's terms for each of the question's.
            weights.0.sort_by_key(|term| term.index);
            weights.0.dedup_by_key(|term| term.index);
            scorer.upsert(&place, weights);
        }
        let mut vocabulary: FxHashSet<&str> = passages.iter().flat_map(|passage| passage.words.split(' ')).collect();
        for word in known_words().chain(subjects::known_words().iter().map(String::as_str)) {
            vocabulary.insert(word);
        }
        let mut vocabulary = Vec::from_iter(vocabulary.into_iter().filter(|word| word.len() > 4).map(str::to_owned));
        vocabulary.sort();
        let subjects = passages.iter().flat_map(|passage| &passage.subjects).copied().collect();
        Self { embedder, scorer, size: passages.len(), vocabulary, subjects }
    }

    fn holding(&self, term: &str) -> impl ExactSizeIterator<Item = (usize, f32)> + use<> {
        self.scorer.matches(&self.embedder.embed(term)).into_iter().map(|found| (found.id, found.score))
    }

    /// The word, or the one that a slip of the finger turned into it.
    fn corrected(&self, word: &str) -> String {
        let is_sound =
            || is_known(word) || subjects::known_words().contains(word) || self.holding(&stem(word)).len() > 0;
        if word.len() < SHORTEST_CORRECTED || !word.bytes().all(|it| it.is_ascii_lowercase()) || is_sound() {
            return word.to_owned();
        }
        let (initial, slips) = (&word[..1], if word.len() > 9 { 2 } else { 1 });
        let alike = self.vocabulary[self.vocabulary.partition_point(|it| it.as_str() < initial)..].iter();
        let alike = alike.map(String::as_str).take_while(|it| it.starts_with(initial));
        corrections(word, alike, slips).first().map_or(word, |(_, nearest)| nearest).to_owned()
    }

    /// What a question's words come to, each once, and whether they name a subject of which no passage speaks.
    pub fn understand(&self, words: &[String]) -> (Vec<Unit>, bool) {
        let words = Vec::from_iter(words.iter().map(|word| self.corrected(word)));
        let mut units = units(&words);
        let mut seen = FxHashSet::default();
        units.retain(|unit| !unit.is_empty() && seen.insert(unit.terms().cloned().collect::<Vec<_>>()));
        (units, !subjects::asked_about(&words).is_subset(&self.subjects))
    }

    pub fn matches(&self, units: &[Unit]) -> Matches {
        let none = || vec![0.0_f32; self.size];
        let (mut scores, mut coverage, mut topics, mut whole) = (none(), none(), none(), 0.0);
        for unit in units {
            let (mut literal, mut alike) = (none(), none());
            // A phrase's words alone say less than the phrase: "money" is not "money back".
            let share = 1.0 / unit.words.len() as f32;
            unit.stems.iter().flat_map(|stem| self.holding(stem)).for_each(|(at, score)| literal[at] += share * score);
            for (at, score) in unit.ideas.iter().flat_map(|idea| self.holding(idea)) {
                alike[at] = alike[at].max(SYNONYM * score);
            }
            let has = |at: &usize| alike[*at] > 0.0 || (literal[*at] > 0.0 && unit.words.len() == 1);
            let weight = weight(unit);
            let rarity = weight * self.rarity((0..self.size).filter(has).count().max(1));
            whole += rarity;
            (0..self.size).filter(|at| unit.is_topic() && has(at)).for_each(|at| topics[at] += 1.0);
            (0..self.size).filter(has).for_each(|at| coverage[at] += rarity);
            for (score, (literal, alike)) in scores.iter_mut().zip(literal.iter().zip(&alike)) {
                *score += weight * (literal.max(*alike) + BOTH * literal.min(*alike));
            }
        }
        pairs(units).flat_map(|pair| self.holding(&pair)).for_each(|(at, score)| scores[at] += PAIR * score);
        coverage.iter_mut().filter(|share| **share > 0.0).for_each(|share| *share /= whole);
        scores.iter_mut().for_each(|score| *score /= self.rarity(1));
        Matches { scores, coverage, topics }
    }

    /// BM25's weight for a term that so many passages hold.
    fn rarity(&self, holders: usize) -> f32 {
        ((self.size as f32 + 1.0) / (holders as f32 + 0.5)).ln()
    }
}

/// What a word of a question counts for.
fn weight(unit: &Unit) -> f32 {
    match () {
        () if unit.is_small_number() => SMALL_NUMBER,
        () if unit.is_everyday() => EVERYDAY,
        () if unit.is_general() => GENERAL,
        () => 1.0,
    }
}
