//! A model's wording of an answer, and the checks that hold it to the passages.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::Deserialize;
use text::grounding::Facts;
use text::sections::sentences;

use crate::found::{Citation, Found};
use crate::terms::{Unit, content, spaced, words};

const MOST_STATEMENTS: usize = 4;
const LONGEST_STATEMENT: usize = 400;
const FEWEST_QUOTED_WORDS: usize = 4;
/// The share of a statement's words that its passage must have, or have a synonym of.
const SUPPORTED: f32 = 0.7;
const DENIALS: &str = "no not never nothing nobody none neither cannot cant dont doesnt isnt arent wont without unless";

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Wording {
    /// Up to four. None if the passages do not answer the question.
    statements: Vec<Statement>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Statement {
    /// One plain sentence of the answer.
    text: String,
    /// The n of the passage that says so.
    passage: usize,
    /// The sentence of that passage that says so, copied exactly.
    quote: String,
}

fn denies(text: &str) -> bool {
    words(text).iter().any(|word| DENIALS.split(' ').any(|denial| denial == word))
}

impl Statement {
    fn checked(&self, found: &Found) -> Result<(String, Citation), String> {
        let number = self.passage;
        let hit = number.checked_sub(1).and_then(|at| found.passages.get(at));
        let passage = &hit.ok_or_else(|| format!("there is no passage {number}"))?.passage;
        if found.is_overruled(passage) {
            return Err(format!("passage {number} is overruled; cite the one that prevails"));
        }
        // The whole sentence is held against the statement, so that a "not" cannot be cut off.
        let quoted = words(&self.quote);
        let holds_it = |sentence: &&str| {
            quoted.len() >= FEWEST_QUOTED_WORDS && spaced(&words(sentence)).contains(&spaced(&quoted))
        };
        let sentence = sentences(&passage.text).into_iter().find(holds_it);
        let sentence =
            sentence.ok_or_else(|| format!("a quote is not one sentence of passage {number}; copy one exactly"))?;
        let mut facts = Facts::default();
        [sentence, &passage.heading, &passage.title].into_iter().for_each(|text| facts.learn_text(text));
        let text = facts.check("a statement", &self.text, LONGEST_STATEMENT)?;
        if text.contains(['[', ']']) || denies(&text) != denies(sentence) {
            return Err("a statement must deny what its quote denies and nothing else, and hold no brackets".to_owned());
        }
        let source = content(&[&passage.title, &passage.heading, &passage.text].map(String::as_str).join(" "));
        let (known, said): (BTreeSet<&String>, _) = (source.iter().flat_map(Unit::terms).collect(), content(&text));
        let supported = said.iter().filter(|unit| unit.terms().any(|term| known.contains(term))).count();
        if supported == 0 || (supported as f32) < SUPPORTED * said.len() as f32 {
            return Err(format!("a statement says more than passage {number} does; keep to its words"));
        }
        let citation = Citation { number, passage: passage.id.clone(), quote: sentence.to_owned() };
        Ok((format!("{text} [{number}]"), citation))
    }
}

impl Wording {
    /// The result with this for its answer, or what is wrong with it.
    pub fn applied_to(&self, found: &Found) -> Result<Found, String> {
        if self.statements.len() > MOST_STATEMENTS {
            return Err(format!("give at most {MOST_STATEMENTS} statements"));
        }
        let checked = self.statements.iter().map(|statement| statement.checked(found));
        let (texts, citations): (Vec<String>, Vec<Citation>) = checked.collect::<Result<_, _>>()?;
        if texts.is_empty() {
            let doubt = "A model read these passages and found no answer in them.".to_owned();
            let (confidence, notes) =
                ((found.confidence * 50.0).round() / 100.0, [found.notes.clone(), vec![doubt]].concat());
            return Ok(Found { confidence, notes, ..found.clone() });
        }
        Ok(Found { answer: texts.join(" "), worded_by_model: true, citations, ..found.clone() })
    }
}
