//! Deferrals, approvals, checks and hangar slots.

use model::finding::Legality;
use model::time::Time;

use crate::airline::{Airline, DAY, H, monday};
use crate::outcome::{Judged, out};

fn at(clock: &str) -> Time {
    monday("FRA", clock)
}

/// Two legs a day on T1.
fn flying(days: i32) -> Airline {
    let mut airline = Airline::uncrewed();
    for day in 0..days {
        airline.leg("FRA", "LIS", at("10:00") + day * DAY, 3 * H);
        airline.leg("LIS", "FRA", at("14:00") + day * DAY, 3 * H);
    }
    airline
}

fn deferred(days: i32, found: Time, more: &str) -> Airline {
    flying(days).row("defects", &format!("tail=T1; item=21-1; found={found}; {more}")).clone()
}

#[test]
fn each_category_runs_for_its_days_and_one_extension_doubles_them() {
    let rows = [
        ("A; days=1", 1),
        ("B", 3),
        ("C", 10),
        ("D", 120),
        ("C; days=5", 5),
        ("B; days=9", 3),
        ("C; extended=yes", 20),
    ];
    for (category, days) in rows {
        let found = |ago: i32| deferred(1, at("08:00") - ago * DAY, &format!("category={category}")).audit();
        found(days).is_legal();
        found(days + 1).breaks(&format!("MEL category {}", &category[..1]));
    }
    assert!(deferred(1, at("08:00"), "category=A; days=1; extended=yes").refusal().contains("never be extended"));
    let mut american = deferred(1, at("08:00"), "category=D; extended=yes");
    assert!(american.setting("country", "US").refusal().contains("only extend categories B and C"));
}

#[test]
fn cycles_and_flight_days_run_from_the_deferral() {
    for (days, enough, short) in [(2, "cycles=4", "cycles=3"), (3, "flight_days=2", "flight_days=1")] {
        deferred(days, at("08:00"), &format!("category=A; {enough}")).audit().is_legal();
        deferred(days, at("08:00"), &format!("category=A; {short}")).audit().breaks("MEL category A");
    }
    deferred(1, at("13:30"), "category=A; cycles=1").audit().is_legal();
    let earlier = |more: &str| deferred(1, at("08:00") - DAY, &format!("category=A; cycles=5; {more}")).audit();
    earlier("cycles_used=3").is_legal();
    earlier("cycles_used=4").breaks("MEL category A");
    earlier("").is(Legality::Unknown, &["MEL category A"]);
}

#[test]
fn a_deferral_that_cannot_be_judged_is_unknown() {
    deferred(1, at("08:00"), "category=A").audit().is(Legality::Unknown, &["MEL category A"]);
    deferred(1, at("08:00"), "category=").audit().is(Legality::Unknown, &["MEL"]);
    deferred(1, at("08:00"), "category=C; restrictions=no_mondays").audit().is(Legality::Unknown, &["MEL restriction"]);
}

#[test]
fn only_a_slot_that_clears_the_item_ends_its_deferral() {
    let slot = |clears: &str| {
        let row = format!("tail=T1; airport=FRA; start={}; end={}; clears={clears}", at("20:00"), at("23:00"));
        deferred(2, at("08:00") - 3 * DAY, "category=B").row("maintenance", &row).audit()
    };
    slot("21-1").is_legal();
    slot("").breaks("MEL category B");
}

#[test]
fn a_check_is_due_by_cycles_until_a_slot_in_the_schedule_does_it() {
    let slot = |start: Time| {
        let mut airline = flying(2);
        airline.row("maintenance", &format!("tail=T1; airport=FRA; start={start}; end={}; clears=check", start + H));
        airline.set("aircraft", "", "check_due_cycles=2").audit()
    };
    slot(at("20:00")).is_legal();
    slot(at("20:00") + DAY).breaks("check due");
    slot(at("20:00") - 30 * DAY).breaks("check due");
    flying(1).set("aircraft", "", "check_due=").audit().is(Legality::Unknown, &["check due"]);
}

#[test]
fn a_hangar_slot_needs_the_aircraft_there_throughout() {
    let slot = |airport: &str, from: &str, until: &str| {
        flying(1)
            .row("maintenance", &format!("tail=T1; airport={airport}; start={}; end={}", at(from), at(until)))
            .audit()
    };
    slot("FRA", "06:00", "10:00").is_legal();
    slot("FRA", "06:00", "10:01").breaks("hangar slot");
    slot("LIS", "18:00", "20:00").breaks("hangar slot");
}

#[test]
fn etops_needs_the_approval() {
    let verdict = |needed: &str, approved: &str| {
        let mut airline = flying(1);
        airline.set("flights", "", &format!("etops_minutes={needed}"));
        airline.set("aircraft", "", &format!("etops_minutes={approved}")).audit()
    };
    verdict("120", "120").is_legal();
    verdict("0", "").is_legal();
    verdict("121", "120").breaks("ETOPS");
    verdict("", "120").is(Legality::Unknown, &["ETOPS"]);
    verdict("120", "").is(Legality::Unknown, &["ETOPS"]);
}

#[test]
fn a_spare_flies_only_the_legs_that_its_limits_allow() {
    let spoilers = [
        ("defects", "restrictions=no_etops"),
        ("defects", "restrictions=no_icing"),
        ("defects", "found=2026-12-03T10:00Z"),
        ("aircraft", "etops_minutes=60"),
        ("aircraft", "range_km=1000"),
        ("aircraft", "permitted_airports=FRA MUC"),
        ("aircraft", "check_due_cycles=1"),
    ];
    let mut airline = flying(1);
    airline.aircraft("T2", "FRA").set("aircraft", "", "etops_minutes=180; range_km=5000; check_due_cycles=9");
    // Only the second leg is demanding, so every leg after the swap has to be tested.
    airline.set("flights", "", "etops_minutes=0").set("flights", "flight=ZZ2", "etops_minutes=120; requires=icing");
    airline.row("defects", "tail=T2; item=30-1; category=C; found=2026-12-13T10:00Z");
    let flies_home = |airline: &Airline| {
        let decision = airline.recovers(at("08:00"), &[out("tail", "T1", at("08:00"), at("16:00"), "technical")]);
        let mut legs = decision.options.iter().flat_map(|option| &option.legs);
        legs.any(|leg| leg.leg.starts_with("ZZ2/") && leg.tail == "T2" && !leg.cancelled)
    };
    assert!(flies_home(&airline));
    for (table, cells) in spoilers {
        assert!(!flies_home(airline.clone().set(table, "tail=T2", cells)), "{cells}");
    }
}
