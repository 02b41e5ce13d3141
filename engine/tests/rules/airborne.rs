//! Flights in the air towards an airport that cannot take them.

use model::finding::Legality;
use model::time::Time;
use recovery::arbitration::{PlanView, Status};
use rules::cost::Item;
use serde_json::Value;

use crate::airline::{Airline, H, monday};
use crate::outcome::{Judged, item, out};

fn at(clock: &str) -> Time {
    monday("FRA", clock)
}

/// ZZ1 is due at Frankfurt at noon. The airline also serves Stuttgart and, further away, Hamburg.
fn inbound(mut airline: Airline) -> Airline {
    airline.leg("LIS", "FRA", at("09:00"), 3 * H);
    airline.tail = "T2";
    airline.leg("STR", "HAM", at("06:00"), H);
    airline
}

fn closed(airport: &str, from: &str, until: &str) -> Value {
    out("airport", airport, at(from), at(until), "weather")
}

fn diverts_to(airline: &Airline, more: &[Value]) -> String {
    let plan = airline.waits(at("11:30"), &[&[closed("FRA", "11:45", "15:00")], more].concat());
    plan.is_legal();
    plan.legs.iter().find(|leg| leg.kind == "diverted").unwrap().destination.clone()
}

fn advice(plan: &PlanView) -> Vec<&str> {
    plan.actions.iter().filter(|action| action.who == "dispatch").map(|action| action.text.as_str()).collect()
}

#[test]
fn a_flight_holds_up_to_the_limit() {
    let mut airline = inbound(Airline::uncrewed());
    let best = &airline.recovers(at("11:30"), &[closed("FRA", "11:45", "12:30")]).options[0];
    assert_eq!((best.legs.len(), best.legs[0].departure, best.legs[0].arrival), (1, at("09:00"), at("12:30")));
    assert_eq!(
        advice(best),
        ["Advise the captain of ZZ1 to hold 30 min for FRA, on blocks at 11:30Z, fuel permitting"]
    );
    assert_eq!((best.legality, item(best, Item::Holding)), (Legality::Legal, "1500.00".into()));

    let kind = |airline: &Airline| airline.waits(at("11:30"), &[closed("FRA", "11:45", "12:31")]).legs[0].kind.clone();
    assert_eq!(kind(&airline), "diverted");
    airline.rules = Some("operations.longest_holding = \"00:45\"".into());
    assert_eq!(kind(&airline), "scheduled");
}

#[test]
fn a_flight_that_cannot_hold_diverts_and_goes_on_after_the_reopening() {
    let best = &inbound(Airline::uncrewed()).recovers(at("11:30"), &[closed("FRA", "11:45", "15:00")]).options[0];
    let [diverted, onward] = &best.legs[..] else { panic!("{:?}", best.legs) };
    assert_eq!((&*diverted.kind, &*diverted.destination, diverted.departure), ("diverted", "STR", at("09:00")));
    assert_eq!((&*onward.kind, &*onward.origin, onward.arrival), ("continuation", "STR", at("15:00")));
    assert!(advice(best)[0].starts_with("Advise the captain of ZZ1 to divert to STR in place of FRA"));
    assert_eq!((best.legality, item(best, Item::Diversions)), (Legality::Legal, "8000.00".into()));
}

#[test]
fn an_alternate_is_open_and_takes_the_type() {
    let airline = || inbound(Airline::uncrewed());
    assert_eq!(diverts_to(&airline(), &[closed("STR", "11:00", "14:00")]), "HAM");
    assert_eq!(diverts_to(airline().row("curfews", "airport=STR; from=11:00; to=14:00; movements=both"), &[]), "HAM");
    let fog = format!("airport=STR; from={}; until={}; rvr_metres=400", at("11:00"), at("14:00"));
    assert_eq!(diverts_to(airline().row("weather", &fog), &[]), "HAM");
    assert_eq!(diverts_to(airline().set("aircraft", "tail=T1", "permitted_airports=LIS FRA HAM"), &[]), "HAM");

    let mut regional = airline();
    regional.set("aircraft", "tail=T2", "type=AT72; seats=70").tail = "T3";
    regional.leg("MUC", "VIE", at("06:00"), H);
    assert_eq!(diverts_to(&regional, &[]), "MUC");
}

#[test]
fn the_airlines_own_alternates_come_before_its_stations() {
    let mut airline = inbound(Airline::uncrewed());
    airline.row("alternates", "airport=FRA; alternate=CGN; types=B738").row("alternates", "airport=FRA; alternate=LEJ");
    assert_eq!(diverts_to(&airline, &[]), "LEJ");
    assert_eq!(diverts_to(&airline, &[closed("LEJ", "11:00", "14:00")]), "STR");
    let refusal = airline.row("alternates", "airport=FRA; alternate=FRA").refusal();
    assert!(refusal.contains("alternates.csv, line 4") && refusal.contains("is the airport itself"), "{refusal}");
}

#[test]
fn with_no_alternate_in_reach_a_flight_turns_back_in_time_or_no_plan_is_legal() {
    let mut airline = Airline::uncrewed();
    airline.leg("LIS", "FRA", at("09:00"), 3 * H);
    let decide = |now| airline.recovers(at(now), &[closed("FRA", "11:45", "15:00")]);
    assert_eq!(decide("09:30").options[0].legs[0].destination, "LIS");
    let late = decide("11:40");
    assert_eq!((late.status, late.options.len()), (Status::Escalated, 0));
    late.baseline.unwrap().breaks("airport closure");
}

#[test]
fn a_flight_that_was_due_since_the_closure_began_has_not_landed_there() {
    let airline = inbound(Airline::uncrewed());
    let plan = airline.waits(at("12:10"), &[closed("FRA", "11:45", "15:00")]);
    assert_eq!(plan.legs[0].kind, "diverted");
    assert!(advice(&plan)[0].ends_with("confirm where it is"));
    assert!(airline.waits(at("12:10"), &[closed("FRA", "12:01", "15:00")]).legs.is_empty());
}

#[test]
fn an_arrival_rate_spaces_the_flights_in_the_air() {
    let mut airline = inbound(Airline::uncrewed());
    for tail in ["T3", "T4", "T5"] {
        airline.tail = tail;
        airline.leg("MAD", "FRA", at("09:30"), 150);
    }
    let mut limit = closed("FRA", "11:45", "15:00");
    limit["arrivals_per_hour"] = 4.into();
    let plan = airline.waits(at("11:30"), &[limit]);
    plan.is_legal();
    let held: Vec<Time> = plan.legs.iter().filter(|leg| leg.kind == "scheduled").map(|leg| leg.arrival).collect();
    assert_eq!(held, [at("12:15"), at("12:30")]);
    assert_eq!(plan.legs.iter().filter(|leg| leg.kind == "diverted").count(), 1);
}

#[test]
fn the_crew_are_checked_again_for_the_way_on() {
    let mut airline = inbound(Airline::new("easa", "LIS"));
    airline.tables.get_mut("flights").unwrap().truncate(1);
    airline.row("alternates", "airport=FRA; alternate=STR").works(&["ZZ1/2026-12-14/LIS".into()], at("08:00"), 255, "");
    let decision = airline.recovers(at("11:30"), &[closed("FRA", "11:45", "23:50")]);
    assert_eq!(decision.baseline.unwrap().flight_duty("C1").legality, Legality::Illegal);
    let onward = decision.options[0].legs.iter().find(|leg| leg.kind == "continuation").unwrap();
    assert!(onward.cancelled || decision.options[0].actions.iter().any(|action| action.text.starts_with("Rest C1")));
}

#[test]
fn passengers_who_are_diverted_to_their_own_destination_have_arrived() {
    let mut airline = inbound(Airline::uncrewed());
    airline.tail = "T1";
    let onward = airline.leg("FRA", "STR", at("13:00"), H);
    airline.books(&[&"ZZ1/2026-12-14/LIS".into(), &onward], "");
    let best = &airline.recovers(at("11:30"), &[closed("FRA", "11:45", "15:00")]).options[0];
    assert_eq!((&best.journeys[0].legs[..], best.journeys[0].stranded), (&["ZZ1/2026-12-14/LIS".into()][..], false));
    assert_eq!((best.impact.stranded_passengers, best.impact.passenger_minutes), (0, 0));
}
