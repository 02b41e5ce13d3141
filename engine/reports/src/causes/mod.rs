//! Decides a statement's cause from what its clauses blame. Where two fit and neither explains the other, it asks.

mod blame;
mod culprits;
mod damage;
mod equipment;
pub(crate) mod things;

use model::cause::Cause;
use model::disruption::{AircraftOut, AirportLimit, Cancellation, CrewOut, Delay, Disruption};
use model::network::LegId;
use model::time::Span;
use text::words::list;

use self::blame::{Blame, CIRCUMSTANCES, Setting, firm};
use self::things::Scene;
use crate::Desk;
use crate::gaps::{Choice, Gap, Missing};
use crate::grammar::clauses::Clause;
use crate::grammar::statements::Statement;
use crate::words::days::distinct;
use crate::words::meaning::Kind;
use crate::words::signs::Sign;
use crate::words::term::Term;

/// `Cause: weather` settles it, whatever else is said.
fn decided(clause: &Clause) -> Option<Cause> {
    let (mark, words) = clause.terms.split_first().filter(|_| clause.link == "cause")?;
    let words: Vec<&str> = words.iter().map(|term| term.plain.as_str()).collect();
    words.join(" ").parse().ok().filter(|_| mark.is(":"))
}

pub(crate) fn stated<'a>(clauses: impl Iterator<Item = &'a Clause<'a>>) -> Result<Option<Cause>, Gap> {
    let scenes: Vec<Scene> = clauses.map(Scene::of).collect();
    if let Some(cause) = scenes.iter().rev().find_map(|scene| decided(scene.clause)) {
        return Ok(Some(cause));
    }
    let is_about = |kind: Kind| scenes.iter().any(|scene| scene.clause.kinds().any(|own| own == kind));
    let setting = Setting {
        is_of_aircraft: is_about(Kind::Grounded),
        names_a_part: scenes.iter().any(|scene| scene.has(&[Sign::Part, Sign::Fitting])),
        names_a_tyre: scenes.iter().any(|scene| scene.says("tyre tyres tire tires")),
        names_atc: scenes.iter().any(Scene::names_atc),
    };
    let mut each: Vec<Vec<Blame>> = scenes.iter().map(|scene| scene.blames(&setting)).collect::<Result<_, _>>()?;
    for at in 1..scenes.len() {
        let reason = scenes[at].clause;
        if !reason.is_reason && !scenes[at].has(&[Sign::Road]) {
            continue;
        }
        if matches!(reason.link.as_str(), "awaiting" | "awtg" | "waiting") {
            // In "crew waiting for de-icing" the crew are there.
            each[at - 1].retain(|_| scenes[at - 1].lacks_crew() || !scenes[at - 1].is_of_crew());
        } else if scenes[at - 1].lacks_crew() {
            each[at].retain(|blame| !CIRCUMSTANCES.contains(&blame.cause));
        } else if scenes[at - 1].is_of_crew() && each[at].iter().any(|blame| CIRCUMSTANCES.contains(&blame.cause)) {
            each[at].push(firm(Cause::Crew));
        } else if each[at].iter().any(|blame| !blame.is_weak) {
            // "Bags late due to snow"
            each[at - 1].retain(|blame| !matches!(blame.cause, Cause::Other | Cause::Airport));
        }
    }
    let mut all = each.concat();
    if is_about(Kind::Airport) {
        // Whatever has broken, it is not the airline's.
        let is_a_fault = |cause| matches!(cause, Cause::Technical | Cause::OutsideDamage | Cause::Other);
        for blame in all.iter_mut().filter(|blame| is_a_fault(blame.cause)) {
            *blame = Blame { is_weak: blame.is_weak, ..firm(Cause::Airport) };
        }
        all.iter_mut().filter(|blame| blame.cause == Cause::Lightning).for_each(|blame| *blame = firm(Cause::Weather));
        let is_mishap =
            |scene: &Scene| scene.says("accident crash") || scene.has(&[Sign::Aircraft]) && scene.has(&[Sign::Airport]);
        if all.is_empty() && scenes.iter().any(is_mishap) {
            all.push(firm(Cause::Airport));
        }
    }
    // Weather alone leaves an aircraft airworthy.
    let is_broken = scenes.iter().any(|scene| {
        scene.says("aog u unserviceable unairworthy") || scene.clause.any(|term| term.plain == "not airworthy")
    });
    if setting.is_of_aircraft
        && is_broken
        && !all.is_empty()
        && all.iter().all(|it| it.is_weak || it.cause == Cause::Weather)
        && all.iter().any(|it| !it.is_weak)
    {
        all.push(firm(Cause::Technical));
    }
    if all.iter().any(|blame| !blame.is_weak) {
        all.retain(|blame| !blame.is_weak);
    }
    let is_root = |blame: &&Blame| all.iter().all(|other| !blame.roots.contains(&other.cause));
    match distinct(all.iter().filter(is_root).map(|blame| blame.cause))[..] {
        [] => Ok(None),
        [only] => Ok(Some(only)),
        ref several => {
            let named = several.iter().map(|cause| match cause {
                Cause::Other => "the airline's own operation".to_owned(),
                cause => cause.word().replace('_', " "),
            });
            Err(Missing::Cause
                .ask(format!("which cause applies (the report fits {})", list(named, 4)))
                .offering(several.iter().copied().map(Choice::of_cause)))
        }
    }
}

/// The statement's own cause, or one that the report gives for several statements at once.
pub(crate) fn of(statement: &Statement, all: &[Statement]) -> Result<Option<Cause>, Gap> {
    if let Some(own) = stated(statement.clauses.iter())? {
        return Ok(Some(own));
    }
    if statement.kinds().iter().any(|kind| kind.is_an_outage()) {
        return Ok(None);
    }
    let sentence = statement.sentence();
    let follows = statement.clauses.iter().any(|clause| matches!(clause.link.as_str(), "so" | "therefore" | "hence"));
    let clauses: Vec<&Clause> = all.iter().flat_map(|other| &other.clauses).collect();
    let near: Vec<&Clause> = clauses.iter().copied().filter(|clause| clause.sentence == sentence).collect();
    let is_background = |clause: &Clause| clause.kinds().next().is_none() && !clause.any(Term::is_flight);
    let opening = near.iter().take_while(|clause| is_background(clause));
    // "ZZ412 delayed 2 hours and ZZ413 cancelled, fog"
    let last_head = near.iter().rposition(|clause| !is_background(clause)).unwrap_or(0);
    let is_joined = near.get(last_head).is_some_and(|clause| matches!(clause.link.as_str(), "and" | "&"));
    let is_shared = is_joined || near.last().is_some_and(|clause| clause.is_reason);
    let closing = near.iter().skip(last_head + 1).filter(|_| is_shared);
    let for_all = clauses.iter().enumerate().filter(|(at, clause)| {
        let is_announced = *at > 0 && clauses[at - 1].terms.len() == 1 && clauses[at - 1].says("both all");
        is_announced || (clause.is_at(0, "both all") && is_background(clause))
    });
    let consequence = near.iter().filter(|_| follows);
    let shared = stated(opening.chain(closing).chain(for_all.map(|(_, clause)| clause)).chain(consequence).copied())?;
    let implied = near.iter().flat_map(|clause| clause.kinds()).filter(|_| follows).find_map(|kind| match kind {
        Kind::Grounded => Some(Cause::Technical),
        Kind::Sick => Some(Cause::Crew),
        _ => None,
    });
    // In "ZZ412 +30, ZZ413 +45, fog" the fog may be the last one's alone.
    let last = all.iter().rfind(|other| other.sentence() == sentence).filter(|last| last.kinds() == statement.kinds());
    let trailing = last.filter(|last| !std::ptr::eq(*last, statement)).and_then(|last| {
        let (end, rest) = last.clauses.split_last()?;
        let is_apart =
            end.link == "," && end.sentence == sentence && is_background(end) && stated(rest.iter()) == Ok(None);
        stated([end].into_iter()).ok()?.filter(|cause| is_apart && *cause != Cause::Other)
    });
    // Nor need the fog in "Fog at LIS. ZZ412 +30. ZZ413 +45" be the first one's alone, unless it is a heading.
    let preface: Vec<&Clause> =
        clauses.iter().copied().take_while(|clause| is_background(clause) && !clause.any(Term::is_id)).collect();
    let leading = stated(preface.iter().copied()).ok().flatten().filter(|cause| *cause != Cause::Other);
    let is_heading = preface.last().and_then(|clause| clause.terms.last()).is_some_and(|mark| mark.is(":"));
    match (shared.or(implied).or(leading.filter(|_| is_heading)), trailing.or(leading)) {
        (None, Some(cause)) if statement.clauses.len() == 1 => Err(Missing::Cause
            .ask(format!("which cause applies ({} may be said of another only)", cause.word().replace('_', " ")))
            .offering([cause, Cause::Other].map(Choice::of_cause))),
        (cause, _) => Ok(cause),
    }
}

/// A flight with no cause of its own takes that of an outage in the same report which stops it.
pub(crate) fn pass_on(disruptions: &mut [Disruption], desk: &Desk) {
    let (network, outages) = (desk.network, disruptions.to_vec());
    for disruption in disruptions {
        let (Disruption::Delay(Delay { leg, cause: cause @ Cause::Other, .. })
        | Disruption::Cancellation(Cancellation { leg, cause: cause @ Cause::Other })) = disruption
        else {
            continue;
        };
        let Ok(id) = network.find_leg(leg) else { continue };
        if let [only] = distinct(outages.iter().filter(|it| stops(it, id, desk)).map(Disruption::cause))[..] {
            *cause = only;
        }
    }
}

pub(crate) fn stops(outage: &Disruption, id: LegId, desk: &Desk) -> bool {
    let network = desk.network;
    let leg = &network.legs[id];
    let meets = |from, until| Span::new(from, until).overlap(Span::new(leg.departure, leg.arrival)) > 0;
    match outage {
        Disruption::AircraftOut(AircraftOut { tail, from, until, .. }) => {
            *tail == network.aircraft[leg.tail].tail && meets(*from, *until)
        }
        Disruption::CrewOut(CrewOut { crew_id, from, until, .. }) => {
            let mut duties = network.duties.iter().filter(|duty| network.crew[duty.crew].id == *crew_id);
            meets(*from, *until) && duties.any(|duty| duty.sectors.iter().any(|sector| sector.leg == id))
        }
        Disruption::Airport(AirportLimit { airport, from, until, .. }) => {
            let ends = [(leg.origin, leg.departure), (leg.destination, leg.arrival)];
            ends.iter().any(|(end, at)| network.code(*end) == airport && Span::new(*from, *until).contains(*at))
        }
        _ => false,
    }
}
