//! Fuses the scores by keyword and by meaning, weighs them, and says how far to trust each.
//!
//! A score of 1 is what one word that only this passage has would earn. The constants were fitted to the tuning
//! questions of `eval --suite search`, with part of the thesaurus hidden so that they do not lean on it.

use model::network::document::Kind;

use crate::keywords::Matches;
use crate::law::Regime;
use crate::library::{Entry, Library};
use crate::question::Question;
use crate::terms::{Unit, is_known};

/// What the same meaning is worth.
const MEANING: f32 = 4.5;
/// A closeness this far under that of an unrelated question counts for nothing.
const FAINTEST: f32 = 0.1;
const EXACT: f32 = 2.0;
/// A code that more passages hold, or that the thesaurus knows, such as an aircraft type, is a word like any other.
const MOST_WITH_A_CODE: usize = 3;
/// A logistic fit of whether the library has an answer, by keyword and when fused: a constant, then the weights of the
/// best passage's coverage and topics, the question's length, the lead over the third, the nearest meaning and a foreign
/// subject. The constant is raised by 1.3, since to turn away a question that has an answer is the worse mistake.
const ANSWERED: [[f32; 7]; 2] = [[-8.1, 6.1, 0.75, 3.1, 0.4, 0.0, -4.5], [-8.2, 5.55, 0.8, 2.85, 0.25, 3.1, -4.5]];
/// The fit has seen no shorter question.
const FEWEST_WORDS: usize = 3;
/// A coverage or a closeness that is an answer whatever the fit says.
const PLAINLY: (f32, f32) = (0.75, 0.55);
/// Under this coverage the question is in other words or another language, and this closeness is enough.
const BY_MEANING_ALONE: (f32, f32) = (0.2, 0.33);
/// A passage with less of the best one's score is left out.
const FAR_BEHIND: f32 = 0.3;
/// A logistic fit, by keyword and when fused: a constant, then the weights of coverage, score and lead.
const ODDS: [[f32; 4]; 2] = [[-3.7, 0.4, 2.9, 2.4], [-3.45, 0.8, 1.85, 2.4]];
const LONGEST_LEAD: f32 = 1.5;

#[derive(Clone, Copy)]
pub(crate) struct Ranked {
    pub place: usize,
    pub confidence: f32,
}

/// One question or clause, as the keyword search has read it.
pub(crate) struct ParsedQuery {
    pub units: Vec<Unit>,
    matches: Matches,
    /// For each passage, what exact matches add. `None` if it lacks a quoted phrase, or does not fit an exact query.
    exact: Vec<Option<f32>>,
    /// Every passage that is left fits an exact query.
    is_exact: bool,
    /// It names a subject of which no passage speaks.
    is_foreign: bool,
}

impl ParsedQuery {
    pub fn new(library: &Library, question: &Question) -> Self {
        let (units, is_foreign) = library.index.understand(&question.words);
        let holds = |entry: &Entry, phrase: &String| entry.prepared.words.contains(phrase.as_str());
        let is_rare = |code: &&String| library.entries.iter().filter(|it| holds(it, code)).count() <= MOST_WITH_A_CODE;
        let is_code = |code: &&String| !is_known(code.trim()) && is_rare(code);
        let sought: Vec<&String> = question.codes.iter().filter(is_code).chain(&question.quoted).collect();
        let exact = library.entries.iter().map(|entry| {
            if let Some(exact) = &question.exact {
                return exact.fits(entry).then_some(EXACT);
            }
            let bonus = if sought.iter().any(|phrase| holds(entry, phrase)) { EXACT } else { 0.0 };
            question.quoted.iter().all(|phrase| holds(entry, phrase)).then_some(bonus)
        });
        let matches = library.index.matches(&units);
        Self { matches, exact: exact.collect(), is_exact: question.is_exact(), is_foreign, units }
    }

    fn mentions(&self, idea: &str) -> bool {
        self.units.iter().flat_map(|unit| unit.ideas).any(|its| its == idea)
    }

    fn names(&self, regime: Regime) -> bool {
        match regime {
            Regime::Eu => self.mentions("~eu"),
            Regime::Uk => self.mentions("~uk"),
            Regime::Us => self.mentions("~usa"),
            Regime::Canada => self.mentions("~canada"),
            Regime::Easa => self.mentions("~easa") || self.names(Regime::Eu),
            Regime::Far117 => self.mentions("~faa") || self.names(Regime::Us),
        }
    }

    /// Another country's law and past cases stand back, unless they are asked for.
    fn relevance(&self, entry: &Entry, home: [Regime; 2]) -> f32 {
        match entry.regime {
            Some(regime) if self.names(regime) => 1.1,
            Some(regime) if !home.contains(&regime) => 0.75,
            None if entry.passage.kind == Kind::Case && !self.mentions("~past_case") => 0.75,
            _ => 1.0,
        }
    }

    /// Best first, and none at all if the library most likely has no answer.
    pub fn ranked(&self, library: &Library, closeness: Option<&[f32]>, by_authority: bool) -> Vec<Ranked> {
        let (Matches { scores, coverage, .. }, method) = (&self.matches, usize::from(closeness.is_some()));
        let score = |(place, entry): (usize, &std::sync::Arc<Entry>)| {
            let by_keyword = scores[place] * (1.0 + coverage[place]) / 1.5;
            let by_meaning =
                closeness.and_then(|it| it.get(place)).map_or(0.0, |it| MEANING * (it + FAINTEST).max(0.0));
            let weight =
                self.relevance(entry, library.home) * if by_authority { standing(entry, library) } else { 1.0 };
            Some((place, (by_keyword + by_meaning) * weight + self.exact[place]?)).filter(|(_, score)| *score > 0.0)
        };
        let mut order: Vec<(usize, f32)> = library.entries.iter().enumerate().filter_map(score).collect();
        order.sort_by(|(_, one), (_, other)| other.total_cmp(one));
        if self.is_exact {
            return order.into_iter().map(|(place, _)| Ranked { place, confidence: 1.0 }).collect();
        }
        let Some(&(first, best)) = order.first().filter(|_| self.has_an_answer(&order, closeness)) else {
            return Vec::new();
        };
        let (second, [constant, for_coverage, for_score, for_lead]) =
            (order.get(1).map_or(0.0, |it| it.1), ODDS[method]);
        let ranked = order.into_iter().take_while(|(_, score)| *score >= FAR_BEHIND * best).map(|(place, score)| {
            let lead = (score - if place == first { second } else { best }).clamp(-LONGEST_LEAD, LONGEST_LEAD);
            let odds = constant + for_coverage * coverage[place] + for_score * score.ln_1p() + for_lead * lead;
            Ranked { place, confidence: 1.0 / (1.0 + (-odds).exp()) }
        });
        ranked.collect()
    }

    /// `order` has at least one passage, with its score.
    fn has_an_answer(&self, order: &[(usize, f32)], closeness: Option<&[f32]>) -> bool {
        let ((first, best), Matches { coverage, topics, .. }, is_foreign) = (order[0], &self.matches, self.is_foreign);
        let nearest = closeness.into_iter().flatten().copied().fold(0.0, f32::max);
        let signs = [
            1.0,
            coverage[first],
            topics[first],
            (self.units.len().max(FEWEST_WORDS) as f32).ln_1p(),
            best - order.get(2).map_or(0.0, |third| third.1),
            nearest,
            f32::from(is_foreign),
        ];
        let odds: f32 = ANSWERED[usize::from(closeness.is_some())].iter().zip(signs).map(|(by, sign)| by * sign).sum();
        let is_reworded = coverage[first] < BY_MEANING_ALONE.0 && nearest >= BY_MEANING_ALONE.1;
        let is_plain = !is_foreign && (coverage[first] >= PLAINLY.0 || nearest >= PLAINLY.1 || is_reworded);
        odds >= 0.0 || is_plain || self.exact[first] >= Some(EXACT)
    }
}

/// Enough to decide between passages that fit about as well: 2% for each step of authority, and 1% for each year of age.
fn standing(Entry { passage, .. }: &Entry, library: &Library) -> f32 {
    let days = passage.effective.map_or(0, |effective| (library.date - effective).get_days());
    1.03 - 0.02 * f32::from(passage.kind.rank()) - 0.01 * (days as f32 / 365.0).clamp(0.0, 3.0)
}
