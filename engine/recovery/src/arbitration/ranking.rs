//! Which plans are worth a duty manager's time, in what order, and why.

use model::finding::Legality;
use model::money::Money;
use model::plan::Aim;
use text::words::{count, list};

use super::ask_first;
use super::option::PlanView;

/// One more is shown if it is cheaper than all of these but needs someone's consent.
const MOST_OPTIONS: usize = 3;
/// Waiting is not a good option at more than this many times the cost of the best.
const WAITING_IS_POOR: i32 = 2;
/// Nor is any other plan, past this many times that cost and a margin, which is counted in cancellation fees.
const TOO_DEAR: i32 = 3;
const MARGIN: i32 = 2;
/// A spare may be wanted elsewhere or prove unfit, so a plan that needs none is worth knowing at a higher price.
const MARGIN_WITHOUT_SPARE: i32 = 20;

/// Every respect in which one plan can be better than another. Less is better in each.
fn respects(view: &PlanView) -> [i64; 8] {
    let impact = view.impact;
    let aircraft = impact.swapped_legs + impact.ferries;
    [
        view.legality as i64 * 1000 + view.chance_of_being_stuck(),
        view.price().0,
        impact.passenger_minutes,
        aircraft.into(),
        impact.changed_duties.into(),
        impact.cancelled_legs.into(),
        impact.spares_used.into(),
        view.needs_the_commander().into(),
    ]
}

/// Legal ones first, then by cost. A plan is dropped unless it beats each better one in some respect by a twentieth.
pub(super) fn rank(views: &[PlanView], cancellation_fee: Money) -> Vec<usize> {
    let mut allowed: Vec<usize> = (0..views.len()).filter(|index| views[*index].may_be_offered()).collect();
    allowed.sort_by_key(|index| respects(&views[*index]));
    let mut ranked: Vec<usize> = Vec::new();
    for &index in &allowed {
        let view = &views[index];
        let beats = |other: &usize| {
            respects(view).into_iter().zip(respects(&views[*other])).any(|(own, other)| own * 20 < other * 19)
        };
        let fallback = view.impact.spares_used == 0 && ranked.iter().all(|other| views[*other].impact.spares_used > 0);
        let dearest = |best: Money| match () {
            () if fallback => best * TOO_DEAR + cancellation_fee * MARGIN_WITHOUT_SPARE,
            () if view.aim == Aim::Waiting => best * WAITING_IS_POOR,
            () => best * TOO_DEAR + cancellation_fee * MARGIN,
        };
        let poor = ranked.first().is_some_and(|best| view.price() > dearest(views[*best].price()));
        let bargain = ranked.len() == MOST_OPTIONS && ranked.iter().all(|other| view.price() < views[*other].price());
        if ranked.iter().all(beats) && !poor && (ranked.len() < MOST_OPTIONS || bargain) {
            ranked.push(index);
        }
    }
    // A commander's discretion must not crowd out the plan that an office could allow.
    let best = ranked.first().map(|best| &views[*best]);
    let is_worth_it =
        |index: &usize| best.is_some_and(|best| ask_first::is_worth_a_call(&views[*index], best, cancellation_fee));
    if let Some(asked) = allowed.into_iter().find(is_worth_it).filter(|asked| !ranked.contains(asked)) {
        ranked.truncate(MOST_OPTIONS);
        ranked.push(asked);
        ranked.sort_by_key(|index| respects(&views[*index]));
    }
    ranked
}

pub(super) fn reason(view: &PlanView, best: &PlanView, baseline: Option<&PlanView>) -> String {
    let money = |more: &PlanView, less: &PlanView| {
        format!("{} {}", view.cost.currency, (more.price() - less.price()).rounded())
    };
    if view.id == best.id {
        if view.prospect.expected_total.is_some() {
            let consent = if view.legality == Legality::Legal { "" } else { " No plan is legal without consent." };
            return format!("The lowest expected cost over the trouble's possible ends.{consent}");
        }
        let kind = if view.legality == Legality::Legal {
            "The cheapest legal plan"
        } else {
            "No plan is legal outright; this is the cheapest with consent"
        };
        return match baseline {
            Some(baseline) if !baseline.may_be_offered() => format!("{kind}; waiting is not allowed."),
            Some(baseline) if view.price() < baseline.price() => {
                format!("{kind}: {} less than waiting.", money(baseline, view))
            }
            Some(baseline) if view.legality < baseline.legality => format!("{kind}; waiting needs consent."),
            _ => format!("{kind}: no change pays for itself."),
        };
    }
    let (own, other) = (respects(view), respects(best));
    let gains = [(2, "passenger hour", 60), (3, "aircraft change", 1), (4, "crew change", 1), (5, "cancellation", 1)];
    let gains = gains.into_iter().filter(|&(respect, _, unit)| other[respect] - own[respect] >= unit);
    let gains =
        gains.map(|(respect, noun, unit)| count((other[respect] - own[respect]) / unit, &format!("fewer {noun}")));
    let gains = list(gains, 4);
    let spare = if view.impact.spares_used == 0 && best.impact.spares_used > 0 { "Needs no spare. " } else { "" };
    match view.price() < best.price() {
        true if view.legality == best.legality => {
            format!("{} less than {}, but for some ends no legal way on was found.", money(best, view), best.id)
        }
        false if view.prospect.assumes_until > best.prospect.assumes_until => {
            format!("Holds for a later end than {}, for {} more on average.", best.id, money(view, best))
        }
        false if view.prospect.assumes_until < best.prospect.assumes_until => {
            format!("Counts on a sooner end than {}, for {} more on average.", best.id, money(view, best))
        }
        true => format!(
            "{} less than {}, but it needs the consent of {}.",
            money(best, view),
            best.id,
            list(&view.consents, 3)
        ),
        false if gains.is_empty() && view.impact.spares_used < best.impact.spares_used => {
            format!("Leaves a spare free that {} uses, for {} more.", best.id, money(view, best))
        }
        false if gains.is_empty() => {
            format!("Slightly kinder to passengers than {}, for {} more.", best.id, money(view, best))
        }
        false => format!("{spare}{gains} than {}, for {} more.", best.id, money(view, best)),
    }
}
