//! Part 117 over a series of duties: whose clock counts, and which nights. The first three tests follow the FAA's
//! interpretations on the choice of clock and, to Edwards in 2014, on 117.27. The rest are model-derived.

use model::time::{Minutes, Time};

use crate::airline::{Airline, DAY, H, monday};
use crate::outcome::{Inputs, Judged, delay};

fn pacific(clock: &str) -> Time {
    monday("LAX", clock)
}

/// Released at JFK at 12:30 Pacific on Monday.
fn flown_east(base: &'static str) -> Airline {
    let mut airline = Airline::new("far117", base);
    airline.crosses("LAX", "JFK", pacific("06:00"), 6 * H + 30, "");
    airline
}

/// Tables B and A for two segments from JFK.
fn limits(airline: &Airline, report: Time) -> [Minutes; 2] {
    let mut airline = airline.clone();
    airline.flies(["JFK", "BOS"], report, 2, 4 * H, "");
    let audit = airline.audit_from(report);
    [audit.flight_duty("C1"), audit.about("(117.11)")].map(|finding| finding.limit_minutes.unwrap())
}

#[test]
fn the_tables_are_entered_on_the_clock_of_the_series() {
    let mut airline = flown_east("LAX");
    assert_eq!(limits(&airline, pacific("04:00") + DAY), [10 * H, 8 * H]);
    airline.flies(["JFK", "MIA"], pacific("04:00") + DAY, 2, 12 * H + 30, "");
    airline.audit().breaks("117.13");
    assert_eq!(airline.audit().flight_duty("F1").margin_minutes, Some(-150));
}

#[test]
fn the_circadian_low_is_on_the_clock_of_the_series() {
    let mut airline = flown_east("LAX");
    for day in 1..=4 {
        airline.audit().is_legal();
        airline.flies(["JFK", "BOS"], pacific("04:00") + day * DAY, 2, 3 * H, "");
    }
    airline.audit().breaks("117.27");
}

/// Four evenings from Chicago, of which the third lasts `third` and the others run into the circadian low.
fn evenings(third: Minutes) -> (Airline, String) {
    let (mut airline, mut last_legs) = (Airline::new("far117", "ORD"), Vec::new());
    for (day, length) in (0..).zip([6 * H, 6 * H, third, 6 * H]) {
        last_legs.extend(airline.flies(["ORD", "MSP"], monday("ORD", "21:00") + day * DAY, 2, length, "").pop());
    }
    (airline, last_legs.swap_remove(2))
}

#[test]
fn a_delay_into_the_circadian_low_makes_no_night_duty() {
    let (airline, leg) = evenings(4 * H + 30);
    for now in ["15:00", "23:10"] {
        airline.waits(monday("ORD", now) + 2 * DAY, &[delay(&leg, H, "atc")]).is_legal();
    }
    evenings(5 * H).0.audit().is_legal();
    evenings(5 * H + 1).0.audit().breaks("117.27");
}

#[test]
fn airport_reserve_can_be_the_fourth_night() {
    let mut airline = Airline::new("far117", "ORD");
    for day in 0..3 {
        airline.flies(["ORD", "MSP"], monday("ORD", "21:00") + day * DAY, 2, 6 * H, "");
    }
    airline.duty("airport_standby", monday("ORD", "21:00") + 3 * DAY, 6 * H, "").audit().breaks("117.27");
}

#[test]
fn the_carrier_designates_the_clock_or_else_the_tighter_counts() {
    let table_b = |clock: Option<&str>, report: &str| {
        let mut airline = flown_east("JFK");
        clock.into_iter().for_each(|clock| _ = airline.setting("far117_clock", clock));
        limits(&airline, pacific(report) + DAY)[0] / H
    };
    let clocks = [Some("home_base"), Some("series_start"), None];
    assert_eq!(clocks.map(|clock| table_b(clock, "04:00")), [14, 10, 10]);
    assert_eq!(clocks.map(|clock| table_b(clock, "11:00")), [12, 14, 12]);
    assert!(flown_east("JFK").setting("far117_clock", "local").refusal().contains("home_base, series_start"));
}

#[test]
fn thirty_hours_of_rest_begin_a_new_series() {
    let table_b = |released: &str| {
        let mut airline = flown_east("LAX");
        airline.set("duties", "", &format!("end={}", pacific(released))).setting("far117_clock", "series_start");
        limits(&airline, pacific("04:00") + 2 * DAY)[0] / H
    };
    assert_eq!([table_b("22:00"), table_b("22:01")], [14, 10]);
}

#[test]
fn another_theater_keeps_the_old_clock_until_the_pilot_acclimates() {
    let mut airline = flown_east("LAX");
    airline.crosses("JFK", "LHR", pacific("08:00") + DAY, 8 * H, "");
    let clock = |report: Time| {
        let mut airline = airline.clone();
        airline.flies(["LHR", "MAN"], report, 2, 4 * H, "");
        airline.audit().flight_duty("C1").input("reference_time").to_owned()
    };
    assert_eq!([clock(pacific("08:00") + 2 * DAY), clock(pacific("08:00") + 3 * DAY)], ["08:00", "16:00"]);
}

#[test]
fn only_the_deadhead_itself_lengthens_the_rest_after_it() {
    let (mut airline, report) = (Airline::new("far117", "ORD"), monday("ORD", "08:00"));
    let out = airline.leg("ORD", "SEA", report + H, 5 * H);
    let home = airline.leg("SEA", "ORD", report + 11 * H, 4 * H);
    airline.works(&[out], report, 15 * H, &format!("positioning={home}"));
    airline.flies(["ORD", "MSP"], report + 25 * H, 2, 4 * H, "");
    assert_eq!(airline.audit().about("Rest of").limit_minutes, Some(10 * H));
}

#[test]
fn a_split_dutys_break_is_no_part_of_the_weekly_total() {
    let (mut airline, report) = (Airline::new("far117", "ORD"), monday("ORD", "19:00"));
    let pause = format!("break_start={}; break_end={}; suitable_accommodation=yes", report + 3 * H, report + 7 * H);
    airline.flies(["ORD", "MSP"], report, 2, 11 * H, &pause);
    assert_eq!(airline.audit().about("in 168 hours").margin_minutes, Some(53 * H));
}

#[test]
fn a_reserve_looks_back_for_thirty_hours_from_the_report_too() {
    let called = |after: Minutes| {
        let (mut airline, start) = (Airline::new("far117", "ORD"), monday("ORD", "08:00"));
        for day in 0..6 {
            airline.duty("ground", start - 136 * H + day * 22 * H, 8 * H, "");
        }
        airline.duty("home_standby", start, 10 * H, "").flies(["ORD", "MSP"], start + after, 2, 4 * H, "");
        airline.audit()
    };
    called(2 * H).is_legal();
    called(2 * H + 1).breaks("117.25(b)");
}

#[test]
fn a_year_of_flight_time_is_365_calendar_days() {
    let margin = |days_back: i32| {
        let (mut airline, report) = (Airline::new("far117", "ORD"), monday("ORD", "06:00"));
        airline.duty("flight", report + 6 * H - days_back * DAY, 3 * H, "flight_minutes=120");
        airline.flies(["ORD", "MSP"], report, 2, 4 * H, "");
        airline.audit_from(report).about("in 365 days").margin_minutes.unwrap()
    };
    assert_eq!(margin(365) - margin(364), 120);
}
