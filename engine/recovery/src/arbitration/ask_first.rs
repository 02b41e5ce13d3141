//! The call to make before choosing, where an office could allow a far cheaper plan.

use model::finding::Legality;
use model::money::Money;
use model::situation::Situation;
use model::time::Time;
use serde::{Deserialize, Serialize};
use text::words::list;

use super::option::PlanView;

/// The least saving: this many cancellation fees, and one part in this many of the legal plan's cost.
const FEES: i32 = 2;
const SHARE: i32 = 10;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
pub struct AskFirst {
    pub option: String,
    /// Whom to ring.
    pub who: Vec<String>,
    /// Until then, both the option and its fallback can still be carried out.
    pub by: Time,
    pub saving: Money,
    /// The legal option to take if they say no, or nothing.
    pub fallback: String,
    pub text: String,
}

/// A commander's discretion is for the unforeseen, and nobody is to be rung for it to save money.
pub(super) fn is_worth_a_call(view: &PlanView, legal: &PlanView, cancellation_fee: Money) -> bool {
    let saving = legal.price() - view.price();
    (legal.legality, view.legality) == (Legality::Legal, Legality::NeedsConsent)
        && !view.needs_the_commander()
        && saving >= cancellation_fee * FEES
        && saving * SHARE >= legal.price()
}

impl AskFirst {
    pub(super) fn of(situation: &Situation, options: &[PlanView]) -> Option<Self> {
        let (legal, fee) =
            (options.iter().min_by_key(|view| (view.legality, view.price()))?, situation.prices().amounts.cancellation);
        let asked = options.iter().filter(|view| is_worth_a_call(view, legal, fee)).min_by_key(|view| view.price())?;
        let by = asked.decide_by.into_iter().chain(legal.decide_by).min().unwrap_or(situation.now);
        let (saving, when) = (
            legal.price() - asked.price(),
            if by <= situation.now { "now".to_owned() } else { format!("by {}", situation.when(by)) },
        );
        let text = format!(
            "Ring {} {when}. With a yes, option {} saves {} {}; without one, take option {}.",
            list(&asked.consents, 4),
            asked.id,
            asked.cost.currency,
            saving.rounded(),
            legal.id
        );
        Some(Self {
            option: asked.id.clone(),
            who: asked.consents.clone(),
            by,
            saving,
            fallback: legal.id.clone(),
            text,
        })
    }
}
