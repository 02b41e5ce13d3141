//! Regulatory: airports' rules, the tarmac rule, and what may be on board.

use model::finding::{Agent, Verdicts};
use model::network::{Curfew, Movements, Subject};
use model::news::HourlyLimit;
use model::operation::Operation;
use model::situation::{self, Situation};
use model::time::{DAY, Span};
use rules::checklist::Checklist;
use rules::regulatory::tarmac;
use solver::Bind;

use super::advice::{self, Advice, Constraint};
use super::{Opinion, Review, Specialist};

pub(super) const SPECIALIST: Specialist = Specialist {
    subjects: &[(Subject::Curfews, 6), (Subject::Capacity, 1), (Subject::Slots, 1), (Subject::Weather, 1)],
    examine,
    advise,
};

fn examine(operation: &Operation, out: &mut Verdicts) -> Opinion {
    Checklist::of(Agent::Regulatory).judge(operation, out);
    super::safety_opinion(out)
}

fn advise(operation: &Operation, review: &Review) -> Advice {
    let (situation, network) = (operation.situation, &operation.situation.network);
    let mut constraints = Vec::new();
    for &(limit, _) in &situation.news.limits {
        let rate = if limit.per_hour == 0 {
            format!("no {}", limit.movement)
        } else {
            format!("{} {} an hour", limit.per_hour, limit.movement)
        };
        let text = format!(
            "{} takes {rate} from {} until {}",
            network.code(limit.airport),
            situation.when(limit.span.from),
            situation.when(limit.span.until)
        );
        // The search counts movements against the situation's rates, as the rule does.
        constraints.push(Constraint { text, binds: Vec::new() });
    }
    for leg in operation.legs() {
        let limit = tarmac::tarmac_limit(situation, leg).map(|(by, rule)| {
            format!("{} is airborne or emptied by {} ({rule})", situation.name(leg), situation.when(by))
        });
        constraints.extend(limit.map(|text| Constraint { text, binds: Vec::new() }));
    }
    let recommendation = advice::on_breaches(review, "it breaks an airport's or a loading rule").unwrap_or_else(|| {
        let thinnest = review.findings.first().map(|finding| format!(" Watch {}.", finding.line()));
        format!("Waiting breaks no curfew, closure or loading rule.{}", thinnest.unwrap_or_default())
    });
    constraints.extend(network.curfews.iter().filter_map(|curfew| nightly(situation, curfew)));
    if !network.capacities.is_empty() {
        let text = "No leg moves to a time at which the standing capacity is used up".into();
        constraints.push(Constraint { text, binds: Vec::new() });
    }
    Advice { constraints, wishes: Vec::new(), recommendation }
}

fn nightly(situation: &Situation, curfew: &Curfew) -> Option<Constraint> {
    let ((from, to), movements) = curfew.hours.zip(curfew.movements)?;
    let last = situation.network.legs.iter().map(|leg| leg.arrival).max()?;
    let ahead =
        Span::new(situation.now.max(situation.network.first_departure()), last.min(situation.horizon) + 2 * DAY);
    let mut binds = Vec::new();
    for movement in Movements::EACH.into_iter().filter(|movement| movements.covers(*movement)) {
        let closed =
            |from, until| HourlyLimit { airport: curfew.airport, movement, span: Span::new(from, until), per_hour: 0 };
        for night in situation::nights(situation, curfew, movement, ahead) {
            binds.push(Bind::Limited { limit: closed(night.permit_until + 1, night.span.until), standing: true });
            if night.permit_until > night.span.from {
                binds.push(Bind::Permit { limit: closed(night.span.from + 1, night.permit_until + 1) });
            }
        }
    }
    let what = if movements == Movements::Both { "movements" } else { movements.word() };
    Some(Constraint {
        text: format!("No {what} at {} between {from} and {to} local", situation.network.code(curfew.airport)),
        binds,
    })
}
