//! Whether requests get the tier that their labels give them.

use std::sync::Arc;

use desk::classify_message;
use model::disruption::Disruption;
use model::network::Network;
use model::situation::Situation;
use model::time::Time;
use recovery::classification::classify_recovery;
use serde::{Deserialize, Serialize};
use serde_json::json;
use text::problem::Problems;
use tiers::{Classification, Kind, classify_question};

use super::{Options, lines};
use crate::exit::{Exit, Failure};
use crate::files::open_network;
use crate::output;
use crate::screen::page::Page;

const CASES: &str = include_str!("../../data/eval/routing.jsonl");
const MOST_LISTED: usize = 20;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Case {
    id: String,
    /// Such as `tuning` or `held_out`.
    set: String,
    kind: Kind,
    tier: u8,
    /// Of a message or a question.
    text: Option<String>,
    /// Of a recovery.
    now: Option<Time>,
    #[serde(default)]
    disruptions: Vec<Disruption>,
}

#[derive(Serialize)]
struct Scored {
    id: String,
    set: String,
    labelled: u8,
    #[serde(flatten)]
    got: Classification,
}

impl Case {
    fn score(self, network: &Arc<Network>, can_read: bool) -> Result<Scored, Problems> {
        let got = match (self.kind, &self.text, self.now) {
            _ if !(1..=3).contains(&self.tier) => return Err(Problems::one("tier", "must be 1, 2 or 3; correct it")),
            (Kind::Recovery, _, Some(now)) if !self.disruptions.is_empty() => {
                classify_recovery(&Situation::new(network.clone(), now, &self.disruptions)?, can_read)
            }
            (Kind::Recovery, ..) => return Err(Problems::one("a recovery", "needs now and disruptions; add them")),
            (Kind::Message, Some(text), _) => classify_message(text),
            (Kind::Question, Some(text), _) => classify_question(text),
            _ => return Err(Problems::one("text", "is missing; add it")),
        };
        Ok(Scored { id: self.id, set: self.set, labelled: self.tier, got })
    }
}

pub fn run(options: &Options) -> Result<Exit, Failure> {
    if options.cases {
        return output::print(CASES).map(|()| Exit::Done);
    }
    let (network, _) = open_network(options.network)?;
    let mut scored = Vec::new();
    for (place, case) in lines::read::<Case>(options.set, CASES)? {
        if options.only.is_none_or(|only| case.set == only || case.kind.word() == only || case.id.contains(only)) {
            scored
                .push(case.score(&network, !options.models.is_none()).map_err(|it| it.within(&format!("{place}, ")))?);
        }
    }
    if scored.is_empty() {
        return Err(Failure::input("eval", "has no case to score; check --only and --set"));
    }
    let mut groups = Vec::from_iter(scored.iter().flat_map(|it| [it.set.as_str(), it.got.kind.word()]));
    groups.sort();
    groups.dedup();
    let totals = Vec::from_iter(groups.into_iter().chain(["all"]).map(|group| {
        let own = scored.iter().filter(|it| ["all", &it.set, it.got.kind.word()].contains(&group));
        let count = |side| own.clone().filter(|it| it.got.tier.cmp(&it.labelled) == side).count();
        (
            group,
            own.clone().count(),
            [std::cmp::Ordering::Equal, std::cmp::Ordering::Less, std::cmp::Ordering::Greater].map(count),
        )
    }));
    if options.json {
        let total = |(group, cases, [right, low, high]): (&str, usize, [usize; 3])| json!({ "group": group, "cases": cases, "right": right, "too_low": low, "too_high": high });
        let totals = Vec::from_iter(totals.into_iter().map(total));
        return output::print_json(&json!({ "totals": totals, "cases": scored })).map(|()| Exit::Done);
    }
    let mut page = Page::default();
    for (group, cases, [right, low, high]) in totals {
        let share = 100.0 * right as f64 / cases as f64;
        page.line(
            "",
            format!("{group}: {right} of {cases} in the right tier ({share:.1}%), {low} too low, {high} too high"),
        );
    }
    let wrong = scored.iter().filter(|it| it.got.tier != it.labelled);
    let wrong =
        wrong.map(|it| format!("{}: tier {}, not {}: {}", it.id, it.got.tier, it.labelled, it.got.reasons.join("; ")));
    page.some("Wrong: ", wrong, MOST_LISTED);
    output::print(&page.0).map(|()| Exit::Done)
}
