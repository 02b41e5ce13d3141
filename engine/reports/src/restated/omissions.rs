//! What a model's reading may leave out of a report.

use model::disruption::{AirportLimit, Disruption};
use model::network::Leg;
use text::problem::quoted;

use super::claims::{Claim, Report, kind_of};
use super::mentions::Mention;
use crate::checks::leftovers;
use crate::disruptions::airports::PARTS_OF_AN_AIRPORT;
use crate::disruptions::open_ends;
use crate::disruptions::retiming::is_bare_number;
use crate::disruptions::stamps::{Stamp, stamp};
use crate::grammar::statements::{Statement, only_mentions_flight};
use crate::leg_of;
use crate::names::flight_parts;
use crate::words::days::Day;
use crate::words::lengths::movements;
use crate::words::meaning::{Kind, Meaning};
use crate::words::term::Term;

enum Weight {
    None,
    /// Shown beside the reading.
    Background,
    /// No reading stands without it.
    Binding,
}

impl Report<'_> {
    /// Returns what is harmless to leave out.
    pub(super) fn account_for(&self, claims: &[Claim]) -> Result<Vec<String>, String> {
        for claim in claims {
            let fits = |at: &usize| {
                let mention = &self.mentions[*at];
                !(mention.is_measure() || mention.term().kind().is_some()) || self.is_about(mention, claim, claims)
            };
            let own = || Statement { clauses: self.clauses_about(claim, claims).cloned().collect() };
            let drops_the_end = claim.disruption.has_no_end() && !open_ends::is_open(&own());
            let drops_the_update =
                claim.disruption.has_no_end() && claim.disruption.next_update().is_none() && own().any(Term::is_update);
            if drops_the_end || drops_the_update || !claim.grounds.iter().all(|found| found.iter().any(fits)) {
                return Err(format!("the report does not say that {}", claim.disruption.describe(self.desk.now)));
            }
        }
        let mut left_out = Vec::new();
        for (at, mention) in self.mentions.iter().enumerate() {
            let written = mention.term().written;
            match self.weight(mention, claims) {
                _ if claims.iter().any(|claim| claim.uses(at)) => {}
                Weight::None => {}
                Weight::Background if left_out.iter().any(|other| other == written) => {}
                Weight::Background => left_out.push(written.to_owned()),
                Weight::Binding => return Err(format!("{} in the report is not accounted for", quoted(written))),
            }
        }
        Ok(left_out)
    }

    /// What it means to leave a mention out.
    fn weight(&self, mention: &Mention, claims: &[Claim]) -> Weight {
        let (Mention { clause, at, .. }, network) = (*mention, self.desk.network);
        let legs = claims.iter().filter_map(|claim| network.find_leg(leg_of(&claim.disruption)?).ok());
        let mut legs = legs.map(|leg| -> &Leg { &network.legs[leg] });
        let binding_unless = |harmless: bool| if harmless { Weight::Background } else { Weight::Binding };
        let is_aside = clause.is_aside || only_mentions_flight(clause);
        let about = |kind: Kind| {
            let is_same = move |own: Kind| own == kind || (kind == Kind::Unavailable && !own.is_of_a_flight());
            claims.iter().filter(move |it| is_same(kind_of(&it.disruption)) && self.is_about(mention, it, claims))
        };
        let is_a_reason = !clause.any(|term| term.is_id() || term.is_figure() || term.day().is_some());
        let closes = || {
            about(Kind::Airport).filter(|it| {
                !matches!(
                    it.disruption,
                    Disruption::Airport(AirportLimit { departures_per_hour: Some(1..), .. })
                        | Disruption::Airport(AirportLimit { arrivals_per_hour: Some(1..), .. })
                )
            })
        };
        match &mention.term().meaning {
            Meaning::Flight { .. } => binding_unless(is_aside || clause.any(|term| term.meaning == Meaning::Normal)),
            Meaning::Tail(tail) if legs.any(|leg| leg.tail == *tail) => Weight::None,
            Meaning::Tail(_) | Meaning::Crew(_) | Meaning::Stranger => binding_unless(is_aside),
            Meaning::Place(codes) => {
                let serves = |leg: &Leg| {
                    [leg.origin, leg.destination].iter().any(|end| codes.iter().any(|it| it == network.code(*end)))
                };
                if legs.any(serves) {
                    Weight::None
                } else {
                    binding_unless(is_aside || clause.is_reason || clause.any(Term::is_cause))
                }
            }
            Meaning::Day(day) if *day == Day::FromToday(0) => Weight::None,
            Meaning::Day(_) => binding_unless(is_aside || clause.says("update")),
            Meaning::Time(_) if stamp(clause, at) == Stamp::Scheduled => Weight::Background,
            Meaning::Time(_) | Meaning::Length(_) | Meaning::Vague | Meaning::RestOfDay | Meaning::NoEnd => {
                binding_unless(!clause.owns(at) || clause.is_relative(at) || mention.is_corrected(&self.mentions))
            }
            Meaning::Number if is_bare_number(clause, at) || leftovers::is_stray(clause, at, network) => {
                Weight::Binding
            }
            Meaning::Number
                if network
                    .legs
                    .iter()
                    .any(|leg| flight_parts(&leg.flight, &network.airline.code).1 == mention.term().written) =>
            {
                Weight::Background
            }
            Meaning::UpdateAt(_) | Meaning::UpdateIn(_) => Weight::Background,
            Meaning::Rate(..) | Meaning::Doors | Meaning::TakeOff(_) => Weight::Binding,
            Meaning::Normal if !clause.any(Term::is_flight) && !clause.says("other others rest else") => {
                Weight::Binding
            }
            // "Stuck for an hour, radar u/s" gives a reason, and no second disruption.
            Meaning::Kind(kind)
                if kind.is_an_outage()
                    && is_a_reason
                    && about(Kind::Delay).chain(about(Kind::Cancellation)).next().is_some() =>
            {
                Weight::None
            }
            Meaning::Kind(kind) if about(*kind).next().is_none() => Weight::Binding,
            Meaning::Word
                if mention.term().is(PARTS_OF_AN_AIRPORT) && !clause.is_reason && closes().next().is_some() =>
            {
                Weight::Binding
            }
            Meaning::Word if movements(&mention.term().word).is_some() && closes().any(|it| !it.has_direction) => {
                Weight::Binding
            }
            _ => Weight::None,
        }
    }
}
