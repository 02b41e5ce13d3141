//! What may be loaded, and what late or spoilt freight costs.

use model::time::{Minutes, Time};
use recovery::arbitration::PlanView;
use rules::cost::Item;

use crate::airline::{Airline, H, monday};
use crate::outcome::{Judged, cancellation, delay, item, out};

const LEG: &str = "ZZ1/2026-12-14";

fn at(clock: &str) -> Time {
    monday("FRA", clock)
}

/// 100 kg on a leg from 10:00 to 12:00.
fn carrying(to: &str, more: &str) -> Airline {
    let mut airline = Airline::uncrewed();
    airline.leg("FRA", to, at("10:00"), 2 * H);
    airline.row("cargo", &format!("awb=W1; weight_kg=100; legs={LEG}; {more}")).clone()
}

fn late(airline: &Airline, minutes: Minutes) -> PlanView {
    airline.waits(at("08:00"), &[delay(LEG, minutes, "atc")])
}

#[test]
fn loading_bans_are_the_regulatory_agents_findings() {
    let bans = [
        ("CAO", "", "ICAO Doc 9284"),
        ("UN3480", "", "ICAO Doc 9284"),
        ("AVI", "no_live_animals", "IATA Live Animals Regulations"),
        ("ICE", "no_dry_ice", "MEL restriction"),
        ("RFL", "no_dangerous_goods", "MEL restriction"),
        ("", "no_cargo", "MEL restriction"),
    ];
    let verdict = |codes: &str, restriction: &str| {
        let deferral = format!("tail=T1; item=21-1; category=C; found={}; restrictions={restriction}", at("06:00"));
        carrying("LIS", &format!("codes={codes}")).row("defects", &deferral).audit()
    };
    for (codes, restriction, rule) in bans {
        verdict(codes, restriction).breaks(rule);
        assert_eq!(verdict(codes, restriction).about("W1").agent, model::finding::Agent::Regulatory);
    }
    verdict("PER", "no_live_animals no_dry_ice no_dangerous_goods").is_legal();
    carrying("LIS", "codes=CAO").set("aircraft", "", "seats=0").audit().is_legal();
}

#[test]
fn a_missed_deadline_is_a_claim_on_the_value() {
    let airline = carrying("LIS", &format!("deliver_by={}; value=1000", at("13:00")));
    assert_eq!([H, H + 1].map(|minutes| item(&late(&airline, minutes), Item::Cargo)), ["0.00", "150.00"]);
    assert_eq!(late(&airline, H + 1).about("Montreal").margin_minutes, Some(-1));
}

#[test]
fn spoilt_goods_cost_their_value_up_to_the_montreal_cap() {
    let spoilt = |to: &str, more: &str, minutes| {
        item(&late(&carrying(to, &format!("codes=COL; endurance_hours=4; value=50000; {more}")), minutes), Item::Cargo)
    };
    assert_eq!(spoilt("LIS", "", 2 * H), "0.00");
    // 26 SDR for each of 100 kg, at 1.19 euros.
    assert_eq!(spoilt("LIS", "", 2 * H + 1), "3094.00");
    assert_eq!(spoilt("LIS", "declared_value=yes", 2 * H + 1), "50000.00");
    assert_eq!(spoilt("MUC", "", 2 * H + 1), "50000.00");
    assert!(late(&carrying("LIS", "codes=PIL"), 10).about("cold chain").text.contains("ask the shipper"));
}

#[test]
fn animals_need_care_after_twelve_hours() {
    let airline = carrying("LIS", "codes=AVI");
    assert_eq!([10 * H, 10 * H + 1].map(|minutes| item(&late(&airline, minutes), Item::Cargo)), ["0.00", "400.00"]);
}

#[test]
fn freight_from_a_cancelled_leg_takes_the_next_flight_with_room() {
    let mut airline = carrying("LIS", "");
    for (tail, time) in [("T2", "12:00"), ("T3", "14:00")] {
        airline.tail = tail;
        airline.leg("FRA", "LIS", at(time), 2 * H);
    }
    airline.set("aircraft", "", "hold_kg=100").set("aircraft", "tail=T2", "hold_kg=99");
    let plan = airline.waits(at("08:00"), &[cancellation(LEG, "other")]);
    assert_eq!(plan.about("(offload)").text, "100 kg come off, and it goes on ZZ3/2026-12-14/FRA");
    assert_eq!(item(&plan, Item::Cargo), "40.00");
}

#[test]
fn a_swap_offloads_what_the_spare_may_not_carry_and_prices_it() {
    for (codes, hold, restriction, offloaded) in
        [("AVI", 100, "no_live_animals", true), ("", 99, "", true), ("RFL", 100, "", false)]
    {
        let mut airline = carrying("LIS", &format!("codes={codes}"));
        airline.aircraft("T2", "FRA").set("aircraft", "", "hold_kg=100").set(
            "aircraft",
            "tail=T2",
            &format!("hold_kg={hold}"),
        );
        airline.row(
            "defects",
            &format!("tail=T2; item=21-1; category=C; found={}; restrictions={restriction}", at("06:00")),
        );
        let decision = airline.recovers(at("08:00"), &[out("tail", "T1", at("08:00"), at("20:00"), "technical")]);
        let best = &decision.options[0];
        best.is_legal();
        assert_eq!((best.legs[0].tail.as_str(), best.has("offload")), ("T2", offloaded));
        assert_eq!(item(best, Item::Cargo) != "0.00", offloaded);
        assert_eq!(best.has("ICAO Doc 9284 Part 7"), codes == "RFL");
    }
}
