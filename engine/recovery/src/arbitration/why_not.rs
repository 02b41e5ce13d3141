//! Why the best option does not use an aircraft or a member: what forbids it, or what it would cost.

use model::finding::{Finding, Legality};
use model::money::Money;
use model::news::Who;
use model::plan::Aim;
use model::situation::Situation;
use serde::{Deserialize, Serialize};
use text::words::list;

use super::option::{LegView, PlanView};

const MOST_NAMED: usize = 2;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
pub struct WhyNot {
    /// The tail or the crew id.
    pub subject: String,
    /// What stands in the way, if no legal plan with them was found.
    pub findings: Vec<Finding>,
    /// Otherwise what the cheapest that was found costs, beyond the first option.
    pub extra_cost: Option<Money>,
    pub text: String,
}

/// The changed legs that a plan newly gives them.
fn legs_of<'v>(situation: &Situation, view: &'v PlanView, who: Who) -> Vec<&'v str> {
    let network = &situation.network;
    let is_new = |leg: &&LegView| {
        let Ok(id) = network.find_leg(&leg.leg) else { return false };
        match who {
            Who::Aircraft(tail) => {
                leg.tail == network.aircraft[tail].tail
                    && (network.legs[id].tail != tail || network.legs[id].kind.is_added())
            }
            Who::Member(member) => {
                let is_rostered =
                    situation.index.rostered_on[id].iter().any(|duty| network.duties[*duty].crew == member);
                leg.crew.contains(&network.crew[member].id) && !is_rostered
            }
        }
    };
    view.legs.iter().filter(|leg| !leg.cancelled).filter(is_new).filter_map(|leg| leg.leg.split('/').next()).collect()
}

pub(super) fn answers(situation: &Situation, views: &[PlanView], best: &PlanView) -> Vec<WhyNot> {
    let tried = views.iter().filter(|view| view.aim == Aim::WhyNot);
    situation.constraints.why_not.iter().zip(tried).map(|(who, view)| answer(situation, *who, view, best)).collect()
}

fn answer(situation: &Situation, who: Who, view: &PlanView, best: &PlanView) -> WhyNot {
    let subject = match who {
        Who::Aircraft(tail) => &situation.network.aircraft[tail].tail,
        Who::Member(member) => &situation.network.crew[member].id,
    };
    let said = |text: String| WhyNot { subject: subject.clone(), findings: Vec::new(), extra_cost: None, text };
    let [used, legs] = [best, view].map(|view| list(legs_of(situation, view, who), 4));
    let has_duty = |member| situation.index.roster(member).next().is_some();
    match who {
        _ if !used.is_empty() => return said(format!("Option {} does use {subject}, for {used}.", best.id)),
        Who::Member(member) if !has_duty(member) => {
            return said(format!("{subject} has no duty or standby in the roster."));
        }
        _ if legs.is_empty() => {
            return said(format!("Option {} changes no other flight that {subject} could take.", best.id));
        }
        _ => {}
    }
    if view.legality > best.legality {
        let mut findings =
            Vec::from_iter(view.findings.iter().filter(|it| it.legality > best.legality.max(Legality::Legal)).cloned());
        // What no waiting could mend comes before where and when they are.
        let is_passing = |finding: &Finding| finding.margin_minutes.is_some() || finding.rule.contains("position");
        findings.sort_by_key(|finding| (finding.subject != *subject, is_passing(finding)));
        findings.truncate(MOST_NAMED);
        let lines = Vec::from_iter(findings.iter().map(Finding::line)).join("; ");
        return WhyNot { findings, ..said(format!("No legal plan was found with {subject} on {legs}. {lines}.")) };
    }
    let (extra, currency) = (view.cost.total - best.cost.total, &best.cost.currency);
    let price = match extra >= Money::ZERO {
        true => format!("{currency} {} more than", extra.rounded()),
        false => format!("{currency} {} less than", (best.cost.total - view.cost.total).rounded()),
    };
    WhyNot {
        extra_cost: Some(extra),
        ..said(format!("{subject} could take {legs}. The cheapest such plan found costs {price} option {}.", best.id))
    }
}
