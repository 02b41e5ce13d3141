//! Finance: one itemised cost.

use model::finding::{Finding, Verdicts};
use model::money::Money;
use model::network::Subject;
use model::operation::Operation;
use rules::cost;

use super::advice::Advice;
use super::{Opinion, Review, Specialist};

pub(super) const SPECIALIST: Specialist =
    Specialist { subjects: &[(Subject::Bookings, 4), (Subject::Crew, 1), (Subject::Cargo, 1)], examine, advise };

fn examine(operation: &Operation, out: &mut Verdicts) -> Opinion {
    let (situation, cost) = (operation.situation, cost::price(operation));
    let summary = format!("a cost of {} {}", cost.currency, cost.total.rounded());
    if cost.total != Money::ZERO {
        out.note(None, || {
            let finding = Finding::new("prices", &situation.network.airline.code, format!("The plan has {summary}"));
            let finding = finding.input("prices", &situation.config.prices.version);
            cost.items
                .iter()
                .fold(finding, |finding, (item, amount)| finding.step(format!("+ {amount}: {item}")))
                .step(format!("= {}", cost.total))
        });
    }
    Opinion { concern: cost.total.0, summary, cost: Some(cost) }
}

fn advise(_: &Operation, review: &Review) -> Advice {
    let largest = review.opinion.cost.as_ref().and_then(|cost| cost.items.iter().max_by_key(|(_, amount)| **amount));
    let recommendation = largest.map_or_else(
        || "Waiting costs nothing.".into(),
        |(item, amount)| {
            format!(
                "Waiting has {}. Attack the largest item first: {}, at {}.",
                review.opinion.summary,
                item.word().replace('_', " "),
                amount.rounded()
            )
        },
    );
    Advice { recommendation, ..Advice::default() }
}
