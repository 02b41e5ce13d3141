//! Part 117 and the flight attendants' rule, beyond the plain limits.

use model::finding::Legality;
use model::time::{Minutes, Time};

use crate::airline::{Airline, DAY, H, monday};
use crate::outcome::{Inputs, Judged, delay};

const ROUTE: [&str; 2] = ["ORD", "MSP"];

fn far117() -> Airline {
    Airline::new("far117", "ORD")
}

fn at(clock: &str) -> Time {
    monday("ORD", clock)
}

#[test]
fn a_pilot_acclimates_by_a_long_rest_or_a_long_stay() {
    let mut away = far117();
    away.crosses("ORD", "LHR", at("10:00"), 9 * H, "");
    let acclimated = |mut airline: Airline, after: Minutes| {
        airline.flies(["LHR", "MAN"], at("19:00") + after, 2, 4 * H, "");
        airline.audit().flight_duty("C1").input("acclimated") == "true"
    };
    assert_eq!([36 * H - 1, 36 * H].map(|rest| acclimated(away.clone(), rest)), [false, true]);
    for day in 1..=2 {
        away.flies(["LHR", "MAN"], at("19:00") + day * DAY, 2, 4 * H, "");
    }
    assert_eq!([72 * H - 1, 72 * H].map(|stay| acclimated(away.clone(), stay)), [false, true]);

    let mut unrecorded = far117();
    unrecorded.flies(ROUTE, at("10:00"), 2, 4 * H, "");
    assert!(!acclimated(unrecorded, 5 * DAY), "the journey there may have ended an hour ago");
}

#[test]
fn a_theater_is_measured_the_short_way_round() {
    for (to, expected) in [("PPG", "true"), ("SIN", "false")] {
        let mut airline = Airline::new("far117", "AKL");
        airline.crosses("AKL", to, monday("AKL", "08:00"), 8 * H, "");
        airline.crosses(to, "AKL", monday("AKL", "08:00") + DAY, 8 * H, "");
        assert_eq!(airline.audit().flight_duty("C1").input("acclimated"), expected);
    }
}

#[test]
fn a_break_is_left_out_only_if_every_condition_holds() {
    let limit = |from: &str, length: Minutes, bed: &str, late: Minutes| {
        let mut airline = far117();
        let pause = format!("break_start={}; break_end={}; suitable_accommodation={bed}", at(from), at(from) + length);
        let legs = airline.flies(ROUTE, at("19:00"), 2, 11 * H, &pause);
        airline
            .waits(at("19:10"), &[delay(&legs[usize::from(late == 0)], 1, "atc")])
            .flight_duty("C1")
            .limit_minutes
            .unwrap()
    };
    assert_eq!(limit("22:00", 3 * H, "yes", 0), 14 * H);
    for (from, length, bed, late) in
        [("22:00", 179, "yes", 0), ("21:59", 180, "yes", 0), ("22:00", 180, "no", 0), ("22:00", 240, "yes", 1)]
    {
        assert_eq!(limit(from, length, bed, late), 12 * H, "{from} {length} {bed} {late}");
    }
}

#[test]
fn flight_time_past_table_a_needs_rest_on_board() {
    let mut airline = Airline { team: "C1 F1 F2", ..far117() };
    airline.crosses("ORD", "FRA", at("08:00"), 10 * H + 1, "");
    airline.set("aircraft", "", "rest_class=1").audit().is(Legality::Unknown, &["117.17(c)"]);
}

#[test]
fn only_a_flight_in_the_air_may_pass_the_cumulative_limit() {
    let mut airline = far117();
    let legs =
        airline.duty("airport_standby", at("08:00") - 6 * DAY, 50 * H, "").flies(ROUTE, at("08:00"), 2, 10 * H, "");
    let event = [delay(&legs[1], 5, "atc")];
    airline.waits(at("17:45"), &event).breaks("117.23(c)");
    airline.waits(at("17:46"), &event).is(Legality::NeedsConsent, &["117.23(c)"]);
}

#[test]
fn three_nights_in_a_row_or_five_with_breaks() {
    let nights = |count: i32, with_breaks: bool, ground_work: bool| {
        let mut airline = far117();
        for report in (0..count).map(|day| at("22:00") + day * DAY) {
            let pause =
                format!("break_start={}; break_end={}; suitable_accommodation=yes", report + 2 * H, report + 4 * H);
            airline.flies(ROUTE, report, 2, 6 * H, if with_breaks { &pause } else { "" });
            if ground_work {
                airline.duty("ground", report + 6 * H, H, "");
            }
        }
        airline.audit()
    };
    nights(3, false, false).is_legal();
    nights(4, false, false).breaks("117.27");
    nights(4, false, true).breaks("117.27");
    nights(5, true, false).is_legal();
    assert_eq!(nights(6, true, false).about("117.27").legality, Legality::Illegal);
}

#[test]
fn a_long_trip_out_of_theater_earns_56_hours_and_three_nights() {
    let mut trip = far117();
    trip.crosses("ORD", "LHR", at("08:00") - 8 * DAY, 8 * H, "");
    trip.crosses("LHR", "ORD", at("15:00"), 8 * H, "");
    let then = |kind: &str, rest: Minutes| trip.clone().duty(kind, at("23:00") + rest, 4 * H, "").audit();
    then("home_standby", 56 * H).is_legal();
    then("home_standby", 56 * H - 1).breaks("117.25(d)");
    then("ground", 56 * H - 1).breaks("117.25(d)");
}

#[test]
fn rest_after_a_long_deadhead_is_as_long_as_the_deadhead() {
    for (length, needed) in [(14 * H, 10 * H), (14 * H + 1, 14 * H + 1)] {
        let mut airline = far117();
        let ride = airline.leg("MSP", "ORD", at("08:00") + length - H, H);
        airline.duty("flight", at("08:00"), length, &format!("airport=MSP; positioning={ride}"));
        airline.flies(ROUTE, at("08:00") + 2 * DAY, 2, 4 * H, "");
        assert_eq!(airline.audit().about("Rest of").limit_minutes, Some(needed));
    }
}

#[test]
fn attendants_are_held_to_their_scheduled_duty_and_rest_longer_after_a_long_one() {
    let mut airline = far117();
    let legs = airline.flies(ROUTE, at("08:00"), 2, 11 * H, "");
    airline.team = "A1 A2";
    airline.clone().works(&legs, at("05:00"), 14 * H, "").waits(at("09:00"), &[delay(&legs[1], H, "atc")]).is_legal();
    airline.team = "A1 A2 A3";
    airline.works(&legs, at("04:00"), 15 * H, "").duty("home_standby", at("19:00") + 12 * H - 1, H, "");
    assert_eq!(airline.audit().about("Rest of").margin_minutes, Some(-1));
}
