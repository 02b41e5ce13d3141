//! Crew members who are away.

use model::cause::Cause;
use model::disruption::{CrewOut, Disruption};
use model::network::{CrewId, Role};
use model::time::{Span, Zone};
use text::words::list;

use super::outages::{each, locate, no_strangers};
use super::whereabouts::Track;
use super::{absences, legs};
use crate::Desk;
use crate::gaps::{Choice, Gap, Gaps, Missing};
use crate::grammar::statements::Statement;
use crate::words::days::distinct;
use crate::words::meaning::Meaning;

pub(crate) fn members(statement: &Statement, desk: &Desk) -> Result<Vec<CrewId>, Gap> {
    let network = desk.network;
    no_strangers(statement, Missing::Member, network.crew.iter().map(|member| member.id.as_str()))?;
    let named = distinct(
        statement.terms().filter_map(|term| if let Meaning::Crew(id) = term.meaning { Some(id) } else { None }),
    );
    let choice = |id: &CrewId| {
        let member = &network.crew[*id];
        Choice::new(format!("{}, {}", member.id, member.role.word().replace('_', " ")), format!("crew {}", member.id))
    };
    for pair in statement.clauses.iter().flat_map(|clause| clause.terms.windows(2)) {
        if let (Meaning::Role(Some(rank)), Meaning::Crew(id)) = (&pair[0].meaning, &pair[1].meaning)
            && network.crew[*id].role != *rank
            && *rank != Role::Cabin
        {
            let question = format!("which crew member is out (the roster has {})", choice(id).label);
            return Err(Missing::Member.ask(question).about(&pair[1]).offering([choice(id)]));
        }
    }
    if !named.is_empty() {
        return Ok(named);
    }
    let roles = distinct(
        statement.terms().filter_map(|term| if let Meaning::Role(role) = term.meaning { Some(role) } else { None }),
    );
    if roles.is_empty() || !statement.any(|term| term.is_flight() || term.is_place()) {
        return Err(Missing::Member.ask("which crew member is out (give the crew id, or the rank and flight)"));
    }
    let mut found = Vec::new();
    for leg in legs::meant(statement, false, desk)? {
        let operates =
            |sector: &model::network::Sector| !sector.positioning && std::ptr::eq(&network.legs[sector.leg], leg);
        let on_board =
            distinct(network.duties.iter().filter(|duty| duty.sectors.iter().any(operates)).map(|duty| duty.crew));
        for role in &roles {
            let fitting: Vec<CrewId> =
                on_board.iter().copied().filter(|id| role.is_none_or(|role| network.crew[*id].role == role)).collect();
            let [only] = fitting[..] else {
                let ids = if fitting.is_empty() {
                    "nobody of that rank".into()
                } else {
                    list(fitting.iter().map(|id| &network.crew[*id].id), 8)
                };
                return Err(Missing::Member
                    .ask(format!("which crew member of {} is out (the roster has {ids})", leg.flight))
                    .offering(if fitting.is_empty() { &on_board } else { &fitting }.iter().map(choice)));
            };
            found.push(only);
        }
    }
    Ok(distinct(found))
}

/// Whatever keeps a member away, it is the crew that is missing.
pub(crate) fn crew_cause(stated: Option<Cause>) -> Cause {
    stated.filter(|cause| *cause == Cause::OwnStrike).unwrap_or(Cause::Crew)
}

pub(crate) fn disruptions(
    statement: &Statement,
    all: &[Statement],
    cause: Option<Cause>,
    desk: &Desk,
    gaps: &mut Gaps,
) -> Vec<Disruption> {
    let outage = |id: CrewId, gaps: &mut Gaps| {
        let member = &desk.network.crew[id];
        let track = Track::of_member(id, desk);
        let period = |zone: &Zone, start| absences::period(statement, id, zone, start, desk);
        let (airport, Span { from, until }, next_update) = locate(&track, (statement, all), period, desk, gaps)?;
        Some(Disruption::CrewOut(CrewOut {
            crew_id: member.id.clone(),
            from,
            until,
            cause: crew_cause(cause),
            airport,
            next_update,
        }))
    };
    each(statement, members(statement, desk), outage, desk, gaps)
}
