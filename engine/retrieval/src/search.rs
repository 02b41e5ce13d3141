//! One search, through as many tiers as it needs. Each tier builds on what the one before worked out.

use text::sections::sentences;

use crate::conflicts::Conflict;
use crate::found::{Finding, Found, Hit, Method};
use crate::library::Library;
use crate::meaning::{Meanings, Vector};
use crate::question::Question;
use crate::ranking::{ParsedQuery, Ranked};
use crate::terms::{Unit, content};

pub const MOST_PASSAGES: usize = 20;
const NOTHING: &str = "Nothing was found on this in the rules and documents.";
const DOUBT: &str = "This may not answer it, but it is the nearest:";
const DOUBTFUL: f32 = 0.3;
/// A clause gets a passage of its own from this confidence.
const LIKELY: f32 = 0.5;
/// In bytes. A passage up to this long is quoted whole, since its last sentence may be the exception.
const LONGEST_QUOTE: usize = 500;

pub struct Search<'a> {
    library: &'a Library,
    question: &'a Question,
    reading: ParsedQuery,
    /// For each of the [`Self::texts`] that has been embedded, its closeness to each passage.
    closeness: Vec<Vec<f32>>,
}

fn rounded(confidence: f32) -> f64 {
    (f64::from(confidence) * 100.0).round().clamp(1.0, 99.0) / 100.0
}

impl<'a> Search<'a> {
    pub fn new(library: &'a Library, question: &'a Question) -> Self {
        Self { reading: ParsedQuery::new(library, question), library, question, closeness: Vec::new() }
    }

    /// What this tier would have embedded, beyond what the search has learnt already. Contact details are masked.
    pub fn texts(&self, tier: u8) -> Vec<String> {
        let tier = if self.question.is_exact() { 1 } else { tier };
        let mut texts = Vec::from_iter((tier > 1).then(|| self.question.masked()));
        if tier > 2 {
            texts.push(self.question.restated());
            texts.extend(self.question.clauses().iter().map(Question::masked));
        }
        texts.into_iter().skip(self.closeness.len()).collect()
    }

    pub fn has_meaning(&self) -> bool {
        !self.closeness.is_empty()
    }

    /// Takes the vectors of [`Self::texts`].
    pub fn learn(&mut self, meanings: &Meanings, vectors: &[Vector]) {
        self.closeness.extend(vectors.iter().map(|vector| meanings.closeness(vector)));
    }

    /// Up to `most` passages, with an answer in their own words.
    pub fn found(&self, tier: u8, most: usize) -> Found {
        let (library, is_thorough) = (self.library, tier > 2);
        let closeness =
            &self.closeness[..self.closeness.len().min([0, 1, usize::MAX][usize::from(tier.clamp(1, 3) - 1)])];
        let whole = match closeness {
            [asked, restated, ..] => Some(asked.iter().zip(restated).map(|(one, other)| (one + other) / 2.0).collect()),
            _ => closeness.first().cloned(),
        };
        let mut ranked = self.reading.ranked(library, whole.as_deref(), is_thorough);
        let clauses = if is_thorough { self.question.clauses() } else { Vec::new() };
        let mut answering = Vec::from_iter(ranked.first().map(|first| first.place));
        for (number, clause) in clauses.iter().enumerate() {
            let own =
                ParsedQuery::new(library, clause).ranked(library, closeness.get(2 + number).map(Vec::as_slice), true);
            if let Some(best) = own.first().filter(|it| it.confidence >= LIKELY && !answering.contains(&it.place)) {
                ranked.retain(|other| other.place != best.place);
                ranked.insert(answering.len(), *best);
                answering.push(best.place);
            }
        }
        let conflicts = self.settle(&mut ranked, &mut answering, most);
        ranked.truncate(most);

        let hit = |it: &Ranked| Hit {
            passage: library.entries[it.place].passage.clone(),
            confidence: rounded(it.confidence),
        };
        let passages: Vec<Hit> = ranked.iter().map(hit).collect();
        let mut found = Found {
            status: if passages.is_empty() { Finding::NothingFound } else { Finding::Found },
            tier,
            searched_by: if closeness.is_empty() { Method::Keyword } else { Method::Fused },
            searches: 1 + clauses.len() + closeness.len(),
            confidence: passages.first().map_or(0.0, |first| first.confidence),
            answer: NOTHING.to_owned(),
            worded_by_model: false,
            citations: Vec::new(),
            passages,
            conflicts,
            notes: Vec::new(),
            in_force_on: library.date,
            library: library.version().to_owned(),
        };
        let cited = (1..).zip(&ranked).filter(|(_, it)| answering.contains(&it.place));
        let cite =
            |(number, it): (usize, &Ranked)| found.cite(number, &self.quote(&library.entries[it.place].passage.text));
        found.citations = cited.filter_map(cite).collect();
        if let Some(first) = ranked.first() {
            let quotes = found.citations.iter().map(|it| format!("{} [{}]", it.quote, it.number));
            found.answer =
                Vec::from_iter((first.confidence < DOUBTFUL).then(|| DOUBT.to_owned()).into_iter().chain(quotes))
                    .join(" ");
        }
        found
    }

    /// Names the conflicts that touch the passages shown. One that is overruled gives its place to the one that
    /// prevails, however badly that fits the question.
    fn settle(&self, ranked: &mut Vec<Ranked>, answering: &mut [usize], most: usize) -> Vec<Conflict> {
        let (library, mut conflicts, mut at) = (self.library, Vec::new(), 0);
        while let Some(shown) = ranked.get(at).copied().filter(|_| at < most) {
            let own = library.conflicts_of(shown.place);
            let overrules = |(other, conflict): &&(usize, Conflict)| {
                conflict.over == library.entries[shown.place].passage.id
                    && ranked[..at].iter().all(|it| it.place != *other)
            };
            if let Some(&(prevailing, _)) = own.iter().find(overrules) {
                ranked[at].confidence /= 2.0;
                ranked.retain(|other| other.place != prevailing);
                ranked.insert(at, Ranked { place: prevailing, ..shown });
                answering.iter_mut().filter(|place| **place == shown.place).for_each(|place| *place = prevailing);
                continue;
            }
            let new = own.iter().map(|(_, conflict)| conflict).filter(|conflict| !conflicts.contains(*conflict));
            conflicts.extend(Vec::from_iter(new.cloned()));
            at += 1;
        }
        conflicts
    }

    /// From the sentence that has most of the question's words.
    fn quote(&self, text: &str) -> String {
        let sentences = sentences(text);
        let fit = |at: &usize| {
            let own = content(sentences[*at]);
            let has = |unit: &&Unit| own.iter().flat_map(Unit::terms).any(|term| unit.terms().any(|its| its == term));
            self.reading.units.iter().filter(has).count()
        };
        let start =
            if text.len() > LONGEST_QUOTE { (0..sentences.len()).rev().max_by_key(fit).unwrap_or(0) } else { 0 };
        let mut length = 0;
        let within = sentences[start..].iter().take_while(|sentence| {
            let fits = length == 0 || length + sentence.len() <= LONGEST_QUOTE;
            length += sentence.len() + 1;
            fits
        });
        within.copied().collect::<Vec<_>>().join(" ")
    }
}
