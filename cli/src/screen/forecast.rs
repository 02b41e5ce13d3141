//! The likely knock-on of a plan, under its figures on paper.

use recovery::arbitration::PlanView;
use text::words::{count, list};

use super::page::Page;

const MOST_RISKS: usize = 3;

pub(super) fn likely(page: &mut Page, plan: &PlanView) {
    let Some(forecast) = plan.forecast.as_ref().filter(|forecast| forecast.delayed_legs > 0) else { return };
    let figures = match forecast.delay_minutes - plan.impact.delay_minutes {
        ..=0 => "no later than this".to_owned(),
        _ => format!("{} late by {} min in all", count(forecast.delayed_legs, "leg"), forecast.delay_minutes),
    };
    page.line("  ", format!("Likely, with your own turn times: {figures}."));
    // A crew shares its risks.
    let alike = forecast.at_risk.chunk_by(|one, next| (&one.text, &one.leg) == (&next.text, &next.leg));
    let lines = alike.map(|risks| {
        format!("{}: {} ({})", list(risks.iter().map(|risk| &risk.subject), 3), risks[0].text, risks[0].rule)
    });
    page.some("  ? Likely to break: ", lines, MOST_RISKS);
}
