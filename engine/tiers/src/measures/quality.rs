//! How far an answer can be taken as it stands, by what happened on the way to it. It is no measured accuracy.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use text::keywords;

/// An answer that scores less is worth checking.
pub const LOW_QUALITY: f64 = 0.7;

keywords!(
    /// What takes from an answer's quality.
    pub Flaw {
        Failed = "failed", AskedBack = "asked_back", ReadByModel = "read_by_model",
        EmptyModelPlan = "empty_model_plan", CutOff = "cut_off", SecondTry = "second_try",
        EstimatedData = "estimated_data", CorrectedWord = "corrected_word", AssumedPeriod = "assumed_period",
        WeakPassage = "weak_passage",
    }
);

impl Flaw {
    /// The share of the score that it leaves. These are stated, not fitted.
    fn leaves(self) -> f64 {
        match self {
            Self::Failed | Self::AskedBack => 0.0,
            Self::EmptyModelPlan => 0.6,
            Self::ReadByModel | Self::CutOff => 0.8,
            Self::SecondTry | Self::EstimatedData | Self::CorrectedWord | Self::AssumedPeriod => 0.9,
            // The passage's own confidence is in the score already.
            Self::WeakPassage => 1.0,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Quality {
    /// From 0 to 1.
    pub score: f64,
    pub flaws: Vec<Flaw>,
}

fn to_a_hundredth(value: f64) -> f64 {
    (value * 100.0).round() / 100.0
}

impl Quality {
    pub fn with(flaws: impl IntoIterator<Item = Flaw>) -> Self {
        let flaws = Vec::from_iter(flaws);
        Self { score: to_a_hundredth(flaws.iter().map(|flaw| flaw.leaves()).product()), flaws }
    }

    /// For an answer from the documents, by the search's confidence.
    pub fn of_a_search(confidence: f64) -> Self {
        let score = to_a_hundredth(confidence.clamp(0.0, 1.0));
        Self { score, flaws: Vec::from_iter((score < LOW_QUALITY).then_some(Flaw::WeakPassage)) }
    }

    /// Asking back is not an answer, good or bad.
    fn is_of_an_answer(&self) -> bool {
        !self.flaws.contains(&Flaw::AskedBack)
    }

    /// What it adds to a mean.
    pub fn counted(&self) -> Option<f64> {
        self.is_of_an_answer().then_some(self.score)
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct QualityFigures {
    /// Failures among them, and questions back not.
    pub answers: usize,
    /// Null with no answers.
    pub mean: Option<f64>,
    /// Answers that score under 0.7.
    pub low: usize,
    pub asked_back: usize,
    /// The most common first.
    pub flaws: Vec<FlawFigures>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct FlawFigures {
    pub flaw: Flaw,
    pub answers: usize,
}

impl QualityFigures {
    pub fn of<'a>(qualities: impl IntoIterator<Item = &'a Quality>) -> Self {
        let (answers, asked_back): (Vec<&Quality>, Vec<_>) = qualities.into_iter().partition(|it| it.is_of_an_answer());
        let mut counts: BTreeMap<Flaw, usize> = BTreeMap::new();
        answers.iter().flat_map(|it| &it.flaws).for_each(|flaw| *counts.entry(*flaw).or_default() += 1);
        let mut flaws = Vec::from_iter(counts.into_iter().map(|(flaw, answers)| FlawFigures { flaw, answers }));
        flaws.sort_by_key(|it| std::cmp::Reverse(it.answers));
        let total: f64 = answers.iter().map(|it| it.score).sum();
        Self {
            answers: answers.len(),
            mean: (!answers.is_empty()).then(|| to_a_hundredth(total / answers.len() as f64)),
            low: answers.iter().filter(|it| it.score < LOW_QUALITY).count(),
            asked_back: asked_back.len(),
            flaws,
        }
    }
}
