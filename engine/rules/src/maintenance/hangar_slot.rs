//! An aircraft is at the hangar in time for its slot, or maintenance agrees to shorten, move or rebook it.

use model::finding::{Agent, Finding, Legality, Verdicts};
use model::network::{AircraftId, HangarSlot, LegId};
use model::operation::Operation;
use model::situation::having;
use model::time::{DAY, Length, Span, Time};

use crate::rule::{Rule, Scope};

pub(super) const RULE: Rule = Rule { agent: Agent::Maintenance, cites: &[], scope: Scope::Aircraft(judge) };

pub const MAINTENANCE_CONTROL: &str = "maintenance control";

/// Whether the plan has a say in it. A slot that the schedule itself misses, far ahead, is left to the audit.
fn is_at_stake(operation: &Operation, slot: &HangarSlot) -> bool {
    let situation = operation.situation;
    let mut scheduled = situation.index.rotations[slot.tail].iter().copied();
    let (last, scheduled) =
        (last_before(operation, slot), scheduled.rfind(|leg| operation.leg(*leg).departure < slot.span.until));
    slot.span.until > situation.now
        && operation.touches_aircraft(slot.tail)
        && (slot.span.from <= situation.horizon || last != scheduled || last.is_some_and(|leg| operation.is_moved(leg)))
}

fn last_before(operation: &Operation, slot: &HangarSlot) -> Option<LegId> {
    operation.rotations[slot.tail].iter().copied().rfind(|leg| operation.flights[*leg].departure < slot.span.until)
}

/// When a slot's work can be done: in the first stop at its airport, from its start on, that has room for half of it.
/// `None` if the plan has no such stop.
pub fn as_flown(operation: &Operation, slot: &HangarSlot) -> Option<Span> {
    let (flights, length) = (&operation.flights, slot.span.minutes());
    let is_there = operation.position(slot.tail, slot.span.until) == slot.airport
        && last_before(operation, slot).is_none_or(|last| flights[last].arrival <= slot.span.from);
    if is_there || !is_at_stake(operation, slot) {
        return Some(slot.span);
    }
    let rotation = &operation.rotations[slot.tail];
    let first = (operation.situation.network.aircraft[slot.tail].airport, slot.span.from);
    let landings = rotation.iter().map(|leg| (operation.leg(*leg).destination, flights[*leg].arrival));
    let departures = rotation.iter().map(|leg| flights[*leg].departure).chain([Time::NEVER]);
    let stops = [first].into_iter().chain(landings).zip(departures).filter(|((at, _), _)| *at == slot.airport);
    let mut spans = stops.map(|((_, landed), leaves)| {
        let from = landed.max(slot.span.from);
        Span::new(from, leaves.min(from + length))
    });
    spans.find(|span| 2 * span.minutes() >= length)
}

/// The slots that a plan does not keep, each with what it asks for instead.
pub fn moved<'a>(operation: &'a Operation) -> impl Iterator<Item = (&'a HangarSlot, Option<Span>)> {
    let slots = operation.situation.network.hangar_slots.iter().map(|slot| (slot, as_flown(operation, slot)));
    slots.filter(|(slot, span)| *span != Some(slot.span))
}

/// What maintenance is asked to do.
pub fn request(operation: &Operation, slot: &HangarSlot, span: Option<Span>) -> String {
    let (situation, network) = (operation.situation, &operation.situation.network);
    let own = format!("the slot of {} at {}", network.aircraft[slot.tail].tail, network.code(slot.airport));
    let Some(span) = span else { return format!("rebook {own}") };
    let (from, until) = (situation.when(span.from), situation.when(span.until));
    match slot.span.minutes() - span.minutes() {
        0 => format!("move {own} by {}, to run from {from} to {until}", Length(span.from - slot.span.from)),
        less => format!("shorten {own} by {}, to run from {from} to {until}", Length(less)),
    }
}

fn judge(operation: &Operation, tail: AircraftId, out: &mut Verdicts) {
    let (situation, network, touched) = (operation.situation, &operation.situation.network, out.in_scope);
    let slots = having(&network.hangar_slots, |slot| slot.tail, tail).iter();
    for slot in slots.filter(|slot| slot.span.until > situation.now) {
        let (last, at_stake) = (last_before(operation, slot), is_at_stake(operation, slot));
        if !out.enter(touched && at_stake) {
            continue;
        }
        let (place, landing) =
            (operation.position(tail, slot.span.until), last.map(|leg| operation.flights[leg].arrival));
        let finding = |more: String| {
            let (airport, opens) = (network.code(slot.airport), situation.when(slot.span.from));
            let text = match last.zip(landing).filter(|_| place == slot.airport) {
                Some((last, landing)) => {
                    let (landing, flight) = (situation.when(landing), &operation.leg(last).flight);
                    format!("Lands at {landing} on {flight} for its maintenance at {airport} from {opens}{more}")
                }
                None => {
                    format!("Is at {} when its maintenance at {airport} is due at {opens}{more}", network.code(place))
                }
            };
            let finding = Finding::new("hangar slot", &network.aircraft[tail].tail, text);
            Finding { leg: last.map(|leg| situation.name(leg)), ..finding }
                .input("slot_start", slot.span.from)
                .input("slot_end", slot.span.until)
        };
        let margin = landing.map(|landing| slot.span.from - landing).filter(|_| place == slot.airport);
        if place == slot.airport && margin.is_none_or(|margin| margin >= 0) {
            margin.into_iter().for_each(|margin| out.margin(margin, || finding(String::new())));
            continue;
        }
        let span = as_flown(operation, slot);
        match restricted_meanwhile(operation, slot, span) {
            // An audit foresees everything, and asks nobody.
            _ if situation.is_audit() || !at_stake => out.judge(Legality::Illegal, margin, || finding(String::new())),
            Some(item) => {
                out.judge(Legality::Illegal, margin, || finding(format!(", and flies on as if {item} were repaired")))
            }
            None => out.judge(
                Legality::NeedsConsent,
                Some(span.map_or(-DAY, |it| -(it.from - slot.span.from).max(slot.span.minutes() - it.minutes()))),
                || {
                    finding(format!("; maintenance could {}", request(operation, slot, span)))
                        .consent(MAINTENANCE_CONTROL)
                },
            ),
        }
    }
}

/// The other rules lift a restriction when its slot is due to end, so no leg may count on one that is put off.
fn restricted_meanwhile<'a>(operation: &Operation<'a>, slot: &HangarSlot, span: Option<Span>) -> Option<&'a str> {
    let meanwhile = slot.span.until..span.map_or(Time::NEVER, |span| span.until);
    operation.rotations[slot.tail].iter().find(|leg| meanwhile.contains(&operation.flights[**leg].departure))?;
    let defects = having(&operation.situation.network.defects, |defect| defect.tail, slot.tail).iter();
    let mut cleared = defects.filter(|defect| slot.clears.iter().any(|name| name.eq_ignore_ascii_case(&defect.item)));
    cleared.find(|defect| !defect.restrictions.is_empty()).map(|defect| defect.item.as_str())
}
