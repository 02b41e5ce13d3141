//! Guest experience: what becomes of each journey, and what the law owes for it.

use std::collections::{BTreeMap, BTreeSet};

use model::finding::{Finding, Verdicts};
use model::money::Money;
use model::network::journey::{Claim, Mishap};
use model::network::{Booking, LegId, Subject};
use model::operation::Operation;
use model::situation::Situation;
use model::time::{HOUR, Length, Minutes};
use rules::cost::{Break, Downgrade, passengers};
use rules::instruments::PASSENGER_LAW;
use rules::rights::{ApplicableLaw, Award, Provision};
use solver::Wish;
use text::words::{count, list};

use super::advice::Advice;
use super::{Opinion, Review, Specialist};

/// A longer hold harms more people than it helps.
const LONGEST_HOLD: Minutes = 2 * HOUR;

pub(super) const SPECIALIST: Specialist = Specialist { subjects: &[(Subject::Bookings, 4)], examine, advise };

/// Journeys that end on the same booked leg and fare alike share a finding. Each has its distance in km.
type Alike<'a> = Vec<(&'a Booking, Claim, f64)>;

/// What is said of a journey. The words follow the number of passengers.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Remark<'a> {
    /// What befell it, and how late it ends.
    Fate(&'static str, Option<Minutes>),
    Paid {
        late: Option<Minutes>,
        currency: &'a str,
        payable: Money,
        full: Money,
        near_edge: bool,
    },
    Unpaid(Option<Minutes>, &'static str),
    Plain(&'static str),
}

impl Remark<'_> {
    fn words(self) -> String {
        let end = |late: Option<Minutes>| {
            late.map_or_else(
                || "have no seat on a later flight".to_owned(),
                |late| format!("arrive {} late", Length(late)),
            )
        };
        match self {
            Self::Fate(what, late) => format!("{what} and {}", end(late)),
            Self::Paid { late, currency, payable, full, near_edge } => {
                let reduced = if payable < full { format!(", reduced from {}", full.rounded()) } else { String::new() };
                let edge =
                    if near_edge { "; the distance is within 10 km of a band's edge, so confirm it" } else { "" };
                format!("{}: {currency} {} each{reduced}{edge}", end(late), payable.rounded())
            }
            Self::Unpaid(late, why) => format!("{}, with no compensation: {why}", end(late)),
            Self::Plain(words) => words.to_owned(),
        }
    }
}

/// Each thing to be said about a journey, under the law that says it or the airline's own heading.
fn remarks<'a>(
    situation: &Situation,
    booking: &Booking,
    claim: &Claim,
    terms: &ApplicableLaw<'a>,
) -> impl Iterator<Item = (Provision<'a>, Remark<'a>)> {
    let (own, late) = (|heading| Provision(heading, ""), claim.late);
    let fate = match claim.mishap {
        Mishap::Delayed => None,
        Mishap::MissedConnection => Some((own("missed connection"), Remark::Fate("miss a connection", late))),
        Mishap::Cancelled(_) => Some((own("cancelled journey"), Remark::Fate("lose a flight", late))),
        Mishap::Bumped => Some((own("denied boarding"), Remark::Fate("lose their seats", late))),
    };
    let payment = match terms.award(claim) {
        Some(Award { rule, currency, full, payable }) => {
            Some((rule, Remark::Paid { late, currency, payable, full, near_edge: terms.is_near_band_edge() }))
        }
        None => terms.exemption(claim).map(|(rule, why)| (rule, Remark::Unpaid(late, why))),
    };
    let care = match passengers::needs_hotel(situation, booking, claim) {
        true => Some((terms.care(claim).unwrap_or(own("care")), Remark::Plain("need meals and a hotel"))),
        false => terms.care(claim).map(|rule| (rule, Remark::Plain("are owed meals and calls"))),
    };
    let refund = terms.refund(claim).map(|rule| (rule, Remark::Plain("may decline the trip for a refund")));
    let upset = claim.rebooked || late.is_some_and(|late| late >= HOUR);
    let assistance = (upset && booking.assistance > 0)
        .then_some((own("assistance"), Remark::Plain("travel with someone who needs assistance; serve them first")));
    let loyal = (upset && booking.frequent_flyer)
        .then_some((own("frequent flyers"), Remark::Plain("are frequent flyers; tell them in person")));
    [fate, payment, care, refund, assistance, loyal].into_iter().flatten()
}

fn working((booking, claim, distance_km): &(&Booking, Claim, f64)) -> String {
    let excused = claim.excused.map_or_else(|| "all of it".to_owned(), |minutes| Length(minutes).to_string());
    format!("{}: due {}, {distance_km:.0} km, extraordinary: {excused}", booking.id, booking.due)
}

fn examine(operation: &Operation, out: &mut Verdicts) -> Opinion {
    out.citations = PASSENGER_LAW;
    let (situation, network) = (operation.situation, &operation.situation.network);
    let mut groups: BTreeMap<(LegId, Remark, Provision), Alike> = BTreeMap::new();
    let (mut affected, mut missed, mut stranded, mut minutes, mut owed) = (0, 0, 0, 0, Money::ZERO);
    for (id, claim, terms) in passengers::claims(operation) {
        let booking = &network.bookings[id];
        let Some(&last) = booking.legs.last() else { continue };
        affected += booking.passengers;
        missed += booking.passengers * i32::from(claim.mishap == Mishap::MissedConnection);
        stranded += booking.passengers * i32::from(claim.late.is_none());
        minutes += i64::from(booking.passengers) * i64::from(passengers::minutes_lost(situation, &claim));
        owed += terms.award(&claim).map_or(Money::ZERO, |award| {
            situation.prices().convert(award.payable, award.currency) * booking.passengers
        });
        for (rule, remark) in remarks(situation, booking, &claim, &terms) {
            groups.entry((last, remark, rule)).or_default().push((booking, claim, terms.distance_km));
        }
    }
    let heads = |group: &Alike| group.iter().map(|(booking, ..)| booking.passengers).sum::<i32>();
    let mut groups: Vec<_> = groups.into_iter().collect();
    groups.sort_by_cached_key(|(_, group)| -heads(group));
    for ((leg, remark, rule), group) in groups {
        let latest = group.iter().filter_map(|(_, claim, _)| claim.late).max();
        out.note(latest.map(|late| -late), || {
            let text = format!("{} {}", count(heads(&group), "passenger"), remark.words());
            let finding = Finding::new(&rule.to_string(), situation.name(leg), text)
                .on(situation.name(leg))
                .input("bookings", list(group.iter().map(|(booking, ..)| &booking.id), 10));
            group.iter().take(3).map(working).fold(finding, Finding::step)
        });
    }
    for Downgrade { leg, passengers, refund, booking } in passengers::downgrades(operation) {
        out.note(None, || {
            let (terms, currency) =
                (ApplicableLaw::of(situation, &network.bookings[booking]), &network.airline.currency);
            let text =
                format!("{} downgraded, with {currency} {} refunded", count(passengers, "passenger"), refund.rounded());
            Finding::new(&terms.downgrade_rule().to_string(), situation.name(leg), text)
                .on(situation.name(leg))
                .input("premium_seats", operation.aircraft(leg).premium_seats.unwrap_or(0))
                .step(format!(
                    "{:.0}% of the leg's share of each fare, lowest fares first",
                    terms.downgrade_share() * 100.0
                ))
        });
    }
    let (affected, currency) = (count(affected, "passenger"), &network.airline.currency);
    let summary = format!(
        "{affected} disturbed, {missed} missing a connection, {stranded} stranded and {currency} {} owed",
        owed.rounded()
    );
    Opinion { concern: minutes, summary, cost: None }
}

fn advise(operation: &Operation, review: &Review) -> Advice {
    let (situation, network) = (operation.situation, &operation.situation.network);
    let rebooked = network.bookings.iter().zip(&operation.journeys).filter(|(_, journey)| journey.is_some());
    let near_misses: BTreeSet<(LegId, LegId)> = rebooked
        .filter_map(|(booking, _)| {
            match passengers::first_break(situation, &operation.flights, booking, &booking.legs)? {
                Break::Missed { inbound, onward, by } if by <= LONGEST_HOLD => Some((inbound, onward)),
                _ => None,
            }
        })
        .collect();
    let holds = list(near_misses.iter().map(|(_, onward)| &operation.leg(*onward).flight).collect::<BTreeSet<_>>(), 3);
    let recommendation = match review.opinion.concern {
        _ if !network.keeps(Subject::Bookings) => {
            "Bookings are not kept here: passenger costs are estimated from seats.".into()
        }
        0 => "Waiting makes no passenger late.".into(),
        _ if holds.is_empty() => format!("Cut the delay. Waiting leaves {}.", review.opinion.summary),
        _ => format!("Cut the delay, or hold {holds}. Waiting leaves {}.", review.opinion.summary),
    };
    Advice {
        wishes: near_misses.into_iter().map(|(inbound, onward)| Wish::Connect { inbound, onward }).collect(),
        constraints: Vec::new(),
        recommendation,
    }
}
