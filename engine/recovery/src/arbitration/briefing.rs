//! What the arbitrator puts before its model, and the check of the order and the brief that come back.

use model::finding::Legality;
use model::money::Money;
use serde_json::{Value, json};
use text::grounding::{Facts, plan_named, rename_plans, words};
use text::words::list;

use super::decision::Decision;
use super::option::PlanView;
use crate::consultation::answers::Ranking;
use crate::consultation::{Sections, handed};
use crate::handoff::Handoff;
use crate::handoff::contents::{plan_name, tidy};

const LONGEST_BRIEF: usize = 800;
const MOST_ACTIONS: usize = 3;

pub struct Briefing {
    pub sections: Sections,
    /// Each option's plan and legality, in the rules' order.
    options: Vec<(usize, Legality)>,
    facts: Facts,
}

/// A model's ranking that has passed the check.
pub struct Brief {
    /// Of plans.
    pub order: Vec<usize>,
    text: String,
}

fn row(view: &PlanView, cheapest: Money, waiting: Option<Money>) -> Value {
    let above = |more: Money, less: Money| (more > less).then(|| (more - less).rounded());
    let (impact, total) = (view.impact, view.price());
    let actions = view.actions.iter().map(|action| action.text.trim_end_matches('.'));
    tidy(json!({
        "plan": view.plan.map_or_else(|| "waiting".to_owned(), plan_name),
        "legality": view.legality, "consent": list(&view.consents, 3),
        "cost": format!("{} {}", view.cost.currency, total.rounded()),
        "over_cheapest": above(total, cheapest), "under_waiting": waiting.and_then(|waiting| above(waiting, total)),
        "delay_minutes": impact.delay_minutes, "cancelled": impact.cancelled_legs,
        "disturbed": impact.disturbed_passengers, "stranded": impact.stranded_passengers,
        "spares": impact.spares_used, "first_actions": view.plan.map(|_| actions.take(MOST_ACTIONS).collect::<Vec<_>>().join("; ")),
    }))
    .into()
}

impl Briefing {
    pub fn new(decision: &Decision, handoffs: &[Handoff]) -> Self {
        let cheapest = decision.options.iter().map(|view| view.price()).min().unwrap_or_default();
        let waiting = decision.baseline.as_ref().map(|view| view.price());
        let mut sections: Sections =
            vec![("options", decision.options.iter().map(|view| row(view, cheapest, waiting)).collect())];
        sections.extend(decision.baseline.as_ref().map(|view| ("baseline", row(view, cheapest, None))));
        sections.extend(handed(handoffs));
        let mut facts = Facts::default();
        sections.iter().for_each(|(_, records)| facts.learn(records));
        facts.learn(&decision.options.len().into());
        let options = decision.options.iter().filter_map(|view| Some((view.plan?, view.legality))).collect();
        Self { sections, options, facts }
    }

    /// The error says what to put right, and goes back to the model.
    pub fn check(&self, ranking: &Ranking) -> Result<Brief, String> {
        let names = || list(self.options.iter().map(|(plan, _)| plan_name(*plan)), usize::MAX);
        let option = |word: &str| self.options.iter().copied().find(|(plan, _)| plan_named(word) == Some(*plan));
        let order: Vec<(usize, Legality)> = ranking.order.iter().filter_map(|name| option(name)).collect();
        if ranking.order.len() != self.options.len() || !self.options.iter().all(|option| order.contains(option)) {
            return Err(format!("order must hold {}, each once, and nothing else", names()));
        }
        if !order.is_sorted_by_key(|(_, legality)| *legality) {
            return Err("order must put every legal option before any that needs consent".to_owned());
        }
        let text = self.facts.check("brief", &ranking.brief, LONGEST_BRIEF)?;
        let parts = || words(&text).flat_map(|word| word.split(|letter: char| !letter.is_alphanumeric()));
        if let Some(other) = parts().find(|word| plan_named(word).is_some() && option(word).is_none()) {
            return Err(format!("brief names {other}, which is not offered; name only {}", names()));
        }
        Ok(Brief { order: order.into_iter().map(|(plan, _)| plan).collect(), text })
    }
}

impl Decision {
    /// Adds the brief, in which the plans now go by their letters.
    pub fn briefed(self, brief: &Brief) -> Self {
        Self { brief: Some(rename_plans(&brief.text, |plan| self.option_name(plan))), ..self }
    }

    pub(super) fn option_name(&self, plan: usize) -> Option<String> {
        self.options.iter().find(|view| view.plan == Some(plan)).map(|view| format!("option {}", view.id))
    }
}
