//! Curfews, minima and the tarmac rule.

use model::finding::Legality;
use model::time::Time;
use serde_json::json;

use crate::airline::{Airline, DAY, H, monday};
use crate::outcome::{Judged, cancellation, delay};

fn at(clock: &str) -> Time {
    monday("FRA", clock)
}

fn lands(time: Time) -> Airline {
    let mut airline = Airline::uncrewed();
    airline.leg("MUC", "FRA", time - H, H);
    airline
}

#[test]
fn a_permit_opens_part_of_a_curfew() {
    let verdict = |time| {
        lands(time).row("curfews", "airport=FRA; from=23:00; to=05:00; movements=both; permit_until=24:00").audit()
    };
    verdict(at("23:00")).is_legal();
    verdict(at("23:01")).is(Legality::NeedsConsent, &["curfew"]);
    assert_eq!(verdict(at("00:00")).about("curfew").consent_by.as_deref(), Some("the airport authority at FRA"));
    verdict(at("00:01")).breaks("curfew");
}

#[test]
fn a_curfew_tests_its_own_event_and_movements() {
    let verdict =
        |mut airline: Airline, more: &str| airline.row("curfews", &format!("from=23:00; to=05:00; {more}")).audit();
    let (arrivals, departures) =
        ("airport=FRA; movements=arrivals; event=runway", "airport=MUC; movements=departures; event=runway");
    verdict(lands(at("23:05")), arrivals).is_legal();
    verdict(lands(at("23:06")), arrivals).breaks("curfew");
    verdict(lands(at("05:04")), arrivals).breaks("curfew");
    verdict(lands(at("22:50") + H), departures).is_legal();
    verdict(lands(at("22:51") + H), departures).breaks("curfew");
    verdict(lands(at("02:00")), "airport=FRA; movements=departures").is_legal();
    verdict(lands(at("12:00")), "airport=FRA; movements=").is(Legality::Unknown, &["curfew"]);
}

#[test]
fn a_curfews_days_are_those_on_which_it_starts() {
    let verdict =
        |time| lands(time).row("curfews", "airport=FRA; from=23:00; to=05:00; movements=both; days=mon").audit();
    verdict(at("02:00")).is_legal();
    verdict(at("02:00") + DAY).breaks("curfew");
}

#[test]
fn the_usable_approach_is_the_worst_of_runway_aircraft_pilots_and_operator() {
    let fog = |rvr: &str| {
        let mut airline = Airline::new("easa", "MUC");
        airline.crosses("MUC", "FRA", at("10:00"), 2 * H, "");
        airline.setting("approach_category", "cat3b").set("aircraft", "", "approach_category=cat3a");
        airline.row("airports", "airport=FRA; approach_category=cat3b");
        for pilot in ["C1", "F1"] {
            airline.row("qualifications", &format!("crew_id={pilot}; qualification=cat3b; expires=2026-12-14"));
        }
        airline
            .row("weather", &format!("airport=FRA; from={}; until={}; rvr_metres={rvr}", at("11:00"), at("13:00")))
            .clone()
    };
    let rule = "ICAO Annex 6 minima";
    fog("175").audit().is_legal();
    fog("174").audit().breaks(rule);
    fog("299").setting("approach_category", "cat2").audit().breaks(rule);
    fog("299").set("airports", "", "approach_category=cat2").audit().breaks(rule);
    fog("549").set("qualifications", "crew_id=F1", "expires=2026-12-13").audit().breaks(rule);
    let deferral = format!("tail=T1; item=22-1; category=C; found={}; restrictions=cat1_only", at("06:00"));
    fog("549").row("defects", &deferral).audit().breaks(rule);
    fog("550").row("defects", &deferral).audit().is_legal();
    fog("549").set("aircraft", "", "approach_category=").audit().is(Legality::Unknown, &[rule]);
    fog("").audit().is(Legality::Unknown, &[rule]);
}

#[test]
fn past_the_tarmac_limit_a_plan_lets_the_passengers_off() {
    let (mut airline, closed) = (Airline::uncrewed(), monday("ORD", "10:00"));
    let leg = airline.leg("ORD", "MSP", closed, H);
    let event = json!({"kind": "delay", "leg": leg, "minutes": 200, "cause": "weather", "doors_closed": closed});
    let best = &airline.recovers(closed + H, &[event]).options[0];
    assert_eq!((best.legality, best.decide_by), (Legality::Legal, Some(closed + 3 * H)));
    assert!(best.actions.iter().any(|action| action.text == "Let the passengers off ZZ1"));
}

#[test]
fn seats_that_a_deferral_blocks_are_not_filled_on_a_changed_leg() {
    let late = |passengers: i32, restriction: &str| {
        let (mut airline, leg) = (lands(at("12:00")), "ZZ1/2026-12-14".to_owned());
        airline.row(
            "defects",
            &format!("tail=T1; item=25-1; category=C; found={}; restrictions={restriction}", at("06:00")),
        );
        airline.books(&[&leg], &format!("passengers={passengers}")).waits(at("08:00"), &[delay(&leg, 10, "atc")])
    };
    late(94, "blocked_seats=6").is_legal();
    late(95, "blocked_seats=6").breaks("seats");
    late(105, "").is_legal();
}

#[test]
fn crew_who_are_rostered_to_travel_take_seats() {
    let stranded = |booked: i32| {
        let mut airline = Airline::new("easa", "MUC");
        let first = airline.crosses("MUC", "FRA", at("08:00"), 2 * H, "");
        (airline.tail, airline.team) = ("T2", "C2 F2");
        let second = airline.crosses("MUC", "FRA", at("11:00"), 2 * H, "");
        airline.team = "C3 F3";
        airline.duty("ground", at("11:00"), 2 * H, &format!("positioning={second}"));
        airline.books(&[&first], "").books(&[&second], &format!("passengers={booked}"));
        airline.waits(at("06:00"), &[cancellation(&first, "other")]).impact.stranded_passengers
    };
    assert_eq!((stranded(97), stranded(98)), (0, 1));
}
