//! A plan in the forms that other systems take: schedule messages, crew notices and a rebooking list.

mod asm;
mod cells;
mod crew;
mod equipment;
mod rebookings;

use formats::export::Export;
use model::disruption::Disruption;
use text::problem::Problems;

use crate::arbitration::particulars::Particulars;
use crate::arbitration::{Decision, PlanView};

/// `plan` is one of the decision's. An ASM is empty if the plan changes no flight.
pub fn exported(form: Export, decision: &Decision, plan: &PlanView) -> Result<String, Problems> {
    let refuse = |what: &str| Problems::one(format_args!("option {}", plan.id.escape_debug()), what);
    if !plan.legality.may_be_offered() {
        return Err(refuse("is not shown to be legal, so it cannot be sent out; choose another"));
    }
    written(form, &decision.disruptions, plan).map_err(|what| refuse(&what))
}

/// Whether or not it is legal, as what takes a plan back need not be.
pub fn written(form: Export, disruptions: &[Disruption], plan: &PlanView) -> Result<String, String> {
    let fits = |more: &&Particulars| (more.legs.len(), more.journeys.len()) == (plan.legs.len(), plan.journeys.len());
    let more = plan.particulars.as_ref().filter(fits);
    let more = more.ok_or("was edited, or comes from a version with no exports; run the recovery again")?;
    let legs: Vec<_> = plan.legs.iter().zip(&more.legs).collect();
    match form {
        Export::Asm => asm::write(disruptions, &legs),
        Export::Crew => Ok(crew::write(more, &legs)),
        Export::Rebookings => Ok(rebookings::write(plan.journeys.iter().zip(&more.journeys))),
    }
}
