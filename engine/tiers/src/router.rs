//! From a classification, what the caller wants and what each tier has taken so far, to a tier.

use std::ops::Add;

use model::demands::{Demands, Preference, TIERS};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use text::words::{dollars, list};

use crate::classification::{Classification, Kind, place};

/// How many recorded outcomes a starting figure weighs as much as.
const STARTING_WEIGHT: f64 = 3.0;

/// All that an airline, or an experiment, can change about routing. It has no say over the rules.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Policy {
    /// For a caller who states none.
    pub prefer: Preference,
    /// A classification or an answer under this goes to the next tier.
    pub least_confidence: f64,
}

impl Default for Policy {
    fn default() -> Self {
        Self { prefer: Preference::Balance, least_confidence: 0.5 }
    }
}

/// The sums of a tier's recorded outcomes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tally {
    pub requests: u64,
    pub microseconds: u64,
    pub micro_dollars: u64,
    /// Those of which it is known whether they were right.
    pub judged: u64,
    pub right: u64,
}

impl Add for Tally {
    type Output = Self;
    fn add(self, more: Self) -> Self {
        Self {
            requests: self.requests + more.requests,
            microseconds: self.microseconds + more.microseconds,
            micro_dollars: self.micro_dollars + more.micro_dollars,
            judged: self.judged + more.judged,
            right: self.right + more.right,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Estimate {
    pub tier: u8,
    pub seconds: f64,
    pub micro_dollars: u64,
    pub accuracy: f64,
    /// How many recorded outcomes it rests on. With none, it is a starting assumption.
    pub outcomes: u64,
}

impl Estimate {
    pub fn of_each_tier(kind: Kind, with_models: bool, tallies: [Tally; 3]) -> [Self; 3] {
        let rising = [0.85, 0.92, 0.95];
        let (seconds, micro_dollars, accuracy) = match (kind, with_models) {
            (Kind::Recovery, true) => ([1.0, 20.0, 35.0], [0.0, 30_000.0, 80_000.0], rising),
            (Kind::Recovery, false) => ([1.0, 2.0, 8.0], [0.0; 3], rising),
            (Kind::Message, true) => ([0.05, 6.0, 12.0], [0.0, 4000.0, 10_000.0], rising),
            (Kind::Question, true) => ([0.005, 0.5, 2.0], [0.0, 2000.0, 10_000.0], rising),
            (_, false) => ([0.005; 3], [0.0; 3], [rising[0]; 3]),
        };
        let mean =
            |start: f64, sum: f64, count: u64| (start * STARTING_WEIGHT + sum) / (STARTING_WEIGHT + count as f64);
        TIERS.map(|tier| {
            let (at, tally) = (place(tier), tallies[place(tier)]);
            Self {
                tier,
                seconds: (mean(seconds[at], tally.microseconds as f64 / 1e6, tally.requests) * 1e3).round() / 1e3,
                micro_dollars: mean(micro_dollars[at], tally.micro_dollars as f64, tally.requests).round() as u64,
                accuracy: (mean(accuracy[at], tally.right as f64, tally.judged) * 100.0).round() / 100.0,
                outcomes: tally.requests,
            }
        })
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Route {
    /// The tier that the request starts in.
    pub tier: u8,
    /// The highest that it may reach by itself.
    pub highest: u8,
    pub classification: Classification,
    /// Why the tier is not the classifier's.
    pub reasons: Vec<String>,
    pub estimate: Estimate,
    /// Set if the limits cannot all be met. The request runs all the same.
    pub unmet: Option<String>,
}

impl Route {
    pub fn choose(class: Classification, demands: &Demands, policy: &Policy, estimates: [Estimate; 3]) -> Self {
        let misses = |tier: u8| missed_by(demands, &estimates[place(tier)]);
        let prefer = demands.prefer.unwrap_or(policy.prefer);
        let (wanted, why) = match demands.tier {
            Some(named) => (named, format!("tier {named} was asked for")),
            None => preferred(&class, prefer, policy, &estimates),
        };
        let open = || TIERS.into_iter().filter(|tier| demands.tier.is_none_or(|named| named == *tier));
        // Money cannot be unspent, so where the limits collide, that on cost comes first.
        let cost_only = Demands { max_dollars: demands.max_dollars, ..Demands::default() };
        let too_dear = |tier: u8| tier > 1 && !missed_by(&cost_only, &estimates[place(tier)]).is_empty();
        let tier = open().min_by_key(|it| (too_dear(*it), misses(*it).len(), it.abs_diff(wanted))).unwrap_or(wanted);

        let account = |tier: u8| format!("tier {tier} {}", list(misses(tier), 3));
        let mut reasons = Vec::from_iter((wanted != class.tier).then_some(why));
        reasons.extend((tier != wanted).then(|| account(wanted)));
        let unmet = (!misses(tier).is_empty()).then(|| {
            let each = open().map(account).collect::<Vec<_>>().join("; ");
            format!("The limits cannot all be met: {each}. Tier {tier} comes nearest, and is used.")
        });
        let may_rise = matches!(prefer, Preference::Balance | Preference::Accuracy);
        let higher = open().filter(|next| *next > tier).take_while(|next| may_rise && misses(*next).is_empty());
        let highest = higher.last().unwrap_or(tier);
        Self { tier, highest, classification: class, reasons, estimate: estimates[place(tier)], unmet }
    }
}

fn preferred(class: &Classification, prefer: Preference, policy: &Policy, estimates: &[Estimate; 3]) -> (u8, String) {
    let next = (class.tier + 1).min(3);
    // Speed and cost give up what complexity asked for, never what risk did, and nothing that would not save.
    let least = |measure: fn(&Estimate) -> f64| {
        let tiers = estimates[place(class.risk.tier())..=place(class.tier)].iter().rev();
        tiers.min_by(|one, other| measure(one).total_cmp(&measure(other))).map_or(class.tier, |it| it.tier)
    };
    let tier = match prefer {
        Preference::Speed => least(|estimate| estimate.seconds),
        Preference::Cost => least(|estimate| estimate.micro_dollars as f64),
        Preference::Accuracy => next,
        Preference::Balance if class.confidence < policy.least_confidence => {
            return (next, format!("the classifier's confidence is only {}", class.confidence));
        }
        Preference::Balance => class.tier,
    };
    (tier, format!("{prefer} is preferred"))
}

fn missed_by(demands: &Demands, estimate: &Estimate) -> Vec<String> {
    let Estimate { seconds, micro_dollars, accuracy, .. } = *estimate;
    let slow = demands.max_seconds.filter(|most| seconds > *most);
    let dear = demands.max_dollars.filter(|most| micro_dollars as f64 > most * 1e6);
    let poor = demands.min_accuracy.filter(|least| accuracy < *least);
    let misses = [
        slow.map(|most| format!("takes about {seconds} s, over {most} s")),
        dear.map(|most| format!("costs about {}, over USD {most}", dollars(micro_dollars))),
        poor.map(|least| format!("has an accuracy of about {accuracy}, under {least}")),
    ];
    misses.into_iter().flatten().collect()
}
