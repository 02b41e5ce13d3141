//! Deferred defects: how long an aircraft may go on flying, and what it may not do meanwhile.

use jiff::civil::Date;
use model::finding::{Agent, Finding, Verdicts};
use model::network::{AircraftId, Approach, CONDITIONS, Defect, HangarSlot, LegId, MelCategory};
use model::operation::Operation;
use model::situation::{Situation, having};
use model::time::{Clock, DAY, Time, Zone, add_days};

use super::hangar_slot::as_flown;
use crate::instruments::MEL;
use crate::rule::{Flown, Rule, Scope};

pub(super) const RULE: Rule = Rule { agent: Agent::Maintenance, cites: &[MEL], scope: Scope::Flight(judge) };

pub fn defects(situation: &Situation, tail: AircraftId) -> &[Defect] {
    having(&situation.network.defects, |defect| defect.tail, tail)
}

/// The first hangar slot after `since` that clears `item`.
fn clearing<'a>(situation: &'a Situation, tail: AircraftId, item: &str, since: Option<Time>) -> Option<&'a HangarSlot> {
    having(&situation.network.hangar_slots, |slot| slot.tail, tail).iter().find(|slot| {
        since.is_none_or(|since| slot.span.until > since)
            && slot.clears.iter().any(|name| name.eq_ignore_ascii_case(item))
    })
}

/// As it is booked.
pub fn repaired(situation: &Situation, defect: &Defect) -> Time {
    clearing(situation, defect.tail, &defect.item, defect.found).map_or(Time::NEVER, |slot| slot.span.until)
}

/// A check from before the schedule is not the one that is due.
pub fn check_slot(situation: &Situation, tail: AircraftId) -> Option<&HangarSlot> {
    clearing(situation, tail, "check", Some(situation.now.min(situation.network.first_departure())))
}

/// When a slot's work is done, if the aircraft flies as planned.
pub(super) fn done(operation: &Operation, slot: Option<&HangarSlot>) -> Time {
    slot.and_then(|slot| as_flown(operation, slot)).map_or(Time::NEVER, |span| span.until)
}

/// The restrictions that hold for a departure at `time`.
pub(crate) fn restrictions(
    situation: &Situation,
    tail: AircraftId,
    time: Time,
) -> impl Iterator<Item = (&Defect, &str)> {
    let open = defects(situation, tail).iter().filter(move |defect| time < repaired(situation, defect));
    open.flat_map(|defect| defect.restrictions.iter().map(move |restriction| (defect, restriction.as_str())))
}

pub(crate) fn blocked_seats(restriction: &str) -> Option<i32> {
    restriction.strip_prefix("blocked_seats=")?.parse::<u16>().ok().map(i32::from)
}

pub(crate) fn best_approach(restriction: &str) -> Option<Approach> {
    restriction.strip_suffix("_only")?.parse().ok()
}

fn day_zone(situation: &Situation) -> &Zone {
    static UTC: Zone = Zone::UTC;
    situation.network.airline.mel_day_zone.as_ref().unwrap_or(&UTC)
}

/// The last day of a deferral that runs in calendar days, and the midnight that ends it.
pub fn expiry(situation: &Situation, defect: &Defect) -> Option<(Date, Time)> {
    let (zone, found) = (day_zone(situation), defect.found?);
    let mel = &situation.config.rules.on(found.utc_date()).mel;
    let standard = match defect.category? {
        MelCategory::A => None,
        MelCategory::B => Some(mel.b_days),
        MelCategory::C => Some(mel.c_days),
        MelCategory::D => Some(mel.d_days),
    };
    let days = standard.map(i32::from).into_iter().chain(defect.days).min()?;
    let last_day = add_days(zone.date(found), days * if defect.extended { 2 } else { 1 });
    Some((last_day, zone.at(last_day, Clock(DAY))))
}

fn judge(operation: &Operation, Flown { tail, place, .. }: Flown, out: &mut Verdicts) {
    let (situation, legs) = (operation.situation, &operation.rotations[tail][..=place]);
    let (id, aircraft) = (legs[place], &situation.network.aircraft[tail]);
    let flight = operation.flights[id];
    let finding = |rule: &str, text: String| {
        Finding::new(rule, &aircraft.tail, text).on(situation.name(id)).input("on_blocks", flight.arrival)
    };
    let repair = |defect: &Defect| done(operation, clearing(situation, tail, &defect.item, defect.found));
    for defect in defects(situation, tail).iter().filter(|defect| flight.departure < repair(defect)) {
        interval(operation, defect, legs, out);
    }
    for (defect, restriction) in restrictions(situation, tail, flight.departure) {
        let (leg, item) = (operation.leg(id), &defect.item);
        let conflict =
            || finding("MEL restriction", format!("Item {item} means {restriction}, which {} needs", leg.flight));
        match restriction.strip_prefix("no_") {
            Some("etops") => out.require(leg.etops.value().unwrap_or(0) == 0, conflict),
            Some(condition) if CONDITIONS.contains(&condition) => {
                out.require(!leg.requires.iter().any(|needed| needed == condition), conflict)
            }
            // The regulatory agent tests these against the load and the weather.
            Some("live_animals" | "cargo" | "dangerous_goods" | "dry_ice") => {}
            _ if blocked_seats(restriction).is_some() || best_approach(restriction).is_some() => {}
            _ => out.unknown(|| {
                let restriction = text::problem::quoted(restriction);
                finding(
                    "MEL restriction",
                    format!(
                        "Item {item} has the restriction {restriction}, which cannot be evaluated; use a documented one"
                    ),
                )
            }),
        }
    }
}

/// A flight that would land after the deferral runs out is refused, which is the cautious reading.
fn interval(operation: &Operation, defect: &Defect, legs: &[LegId], out: &mut Verdicts) {
    let (situation, item) = (operation.situation, &defect.item);
    let Some(&id) = legs.last() else { return };
    let (landing, flight) = (operation.flights[id].arrival, &operation.leg(id).flight);
    let finding = |text: String| {
        let rule = defect.category.map_or_else(|| "MEL".to_owned(), |category| format!("MEL category {category}"));
        Finding::new(&rule, &situation.network.aircraft[defect.tail].tail, text)
            .on(situation.name(id))
            .input("item", item)
            .input("on_blocks", landing)
    };
    let counted = defect.flight_days.is_some() || defect.flight_minutes.is_some() || defect.cycles.is_some();
    let (Some(found), Some(_), true) = (defect.found, defect.category, counted || expiry(situation, defect).is_some())
    else {
        return out.unknown(|| {
            finding(format!("Item {item} lacks its category, the time found, or category A's own limit; fill that in"))
        });
    };
    if let Some((last_day, expires)) = expiry(situation, defect) {
        out.margin(expires - landing, || {
            let tense = if expires <= situation.now { "ran" } else { "runs" };
            finding(format!(
                "The deferral of {item} {tense} out at {}, and {flight} lands at {}",
                situation.when(expires),
                situation.when(landing)
            ))
            .input("found", found)
            .input("last_valid_date", last_day)
            .input("expires", expires)
            .step(format!("the day of discovery is not counted, so it is good through {last_day}"))
        });
    }
    if !counted {
        return;
    }
    let since = legs.iter().map(|leg| operation.flights[*leg]).filter(|flight| flight.departure >= found);
    let zone = day_zone(situation);
    let mut days: Vec<Date> =
        since.clone().map(|flight| zone.date(flight.departure)).filter(|day| *day > zone.date(found)).collect();
    days.dedup();
    // The schedule holds all flying since the defect only if it begins no later than the day of discovery.
    let all_flying_known = zone.date(situation.network.first_departure()) <= zone.date(found);
    let counts = [
        ("flight days", defect.flight_days, defect.flight_days_used, days.len() as i32),
        ("cycles", defect.cycles, defect.cycles_used, since.clone().count() as i32),
        (
            "minutes of flying",
            defect.flight_minutes,
            defect.minutes_used,
            since.map(|flight| flight.span().minutes()).sum(),
        ),
    ];
    for (unit, limit, before, flown) in counts {
        let Some(limit) = limit else { continue };
        let used = flown + before.unwrap_or(0);
        let finding = || {
            finding(format!("{flight} brings item {item} to {used} {unit}, against {limit}"))
                .input("found", found)
                .step(format!("{} before the schedule + {flown} in it", used - flown))
        };
        match before {
            None if !all_flying_known && used <= limit => out.unknown(|| Finding {
                text: format!("Item {item} was found before the schedule begins; give the {unit} used since"),
                ..finding()
            }),
            _ if unit == "minutes of flying" => out.at_most(used, limit, finding),
            _ if unit == "flight days" && used == limit => {
                let last_day = zone.date(operation.flights[id].departure);
                let expires = zone.at(last_day, Clock(DAY));
                out.margin(expires - landing, || {
                    finding().input("last_valid_date", last_day).step(format!("the last flight day ends at {expires}"))
                });
            }
            _ => out.require(used <= limit, finding),
        }
    }
}
