//! How fast flights may leave and land.

use model::finding::Legality;
use model::time::{Minutes, Time};
use recovery::agents;
use recovery::arbitration::PlanView;
use serde_json::{Value, json};

use crate::airline::{Airline, H, monday};
use crate::outcome::{Judged, delay, out, situation};

fn at(clock: &str) -> Time {
    monday("FRA", clock)
}

/// Departures from Frankfurt, each on its own aircraft, to four places in turn.
fn departures(times: impl IntoIterator<Item = Time>) -> Airline {
    let mut airline = Airline::uncrewed();
    for (number, time) in times.into_iter().enumerate() {
        airline.tail = format!("T{number}").leak();
        airline.leg("FRA", ["MUC", "HAM", "ZRH", "VIE"][number % 4], time, H);
    }
    airline
}

fn every(minutes: Minutes, count: i32) -> impl Iterator<Item = Time> {
    (0..count).map(move |number| at("10:00") + number * minutes)
}

fn rate(from: &str, until: &str, per_hour: u16) -> Value {
    let mut limit = out("airport", "FRA", at(from), at(until), "atc");
    limit["departures_per_hour"] = per_hour.into();
    limit
}

fn leaving(plan: &PlanView) -> Vec<Time> {
    let mut times: Vec<Time> = plan.legs.iter().filter(|leg| !leg.cancelled).map(|leg| leg.departure).collect();
    times.sort();
    times
}

fn most_within(minutes: Minutes, times: &[Time]) -> usize {
    times.iter().map(|from| times.iter().filter(|time| (*from..*from + minutes).contains(time)).count()).max().unwrap()
}

#[test]
fn a_reopening_is_no_busier_than_the_timetable_or_its_floor() {
    for (apart, most) in [(10, 4), (3, 5), (2, 8)] {
        let closure = out("airport", "FRA", at("10:00"), at("14:00"), "weather");
        let decision = departures(every(apart, 20)).recovers(at("08:00"), &[closure]);
        for plan in decision.options.iter().chain(&decision.baseline) {
            plan.is_legal();
            assert_eq!((leaving(plan)[0], most_within(15, &leaving(plan))), (at("14:00"), most));
        }
    }
}

#[test]
fn a_reported_rate_holds_in_every_rolling_hour_and_is_spread_evenly() {
    let decision = departures(every(1, 14).map(|time| time + 50)).recovers(at("08:00"), &[rate("10:30", "16:00", 6)]);
    for plan in decision.options.iter().chain(&decision.baseline) {
        plan.is_legal();
        assert_eq!((most_within(60, &leaving(plan)), most_within(10, &leaving(plan))), (6, 1));
    }
}

#[test]
fn a_late_flight_waits_for_a_gap_and_displaces_nobody() {
    let airline = departures([at("09:00")].into_iter().chain(every(1, 4)));
    let plan = airline.waits(at("08:00"), &[delay("ZZ1/2026-12-14", 58, "atc")]);
    plan.is_legal();
    assert_eq!(leaving(&plan), [at("10:15")]);
}

#[test]
fn a_standing_share_holds_across_clock_hours_and_across_its_rows() {
    for rows in [&["from=06:00; to=22:00"][..], &["from=06:00; to=10:00", "from=10:00; to=22:00"]] {
        let mut airline = departures([at("09:00"), at("10:10"), at("10:30")]);
        for row in rows {
            airline.row("capacity", &format!("airport=FRA; {row}; departures_per_hour=2"));
        }
        airline.audit().is_legal();
        let leaves = |late| leaving(&airline.waits(at("08:00"), &[delay("ZZ1/2026-12-14", late, "atc")]));
        assert_eq!((leaves(30), leaves(31)), (vec![at("09:30")], vec![at("11:10")]));
        airline.set("capacity", "", "departures_per_hour=1").audit().breaks("airport capacity");
    }
}

#[test]
fn a_standing_share_takes_the_place_of_the_timetables_peak() {
    let mut airline = departures(every(10, 12));
    airline.row("capacity", "airport=FRA; from=06:00; to=22:00; departures_per_hour=40");
    let plan = airline.waits(at("08:00"), &[out("airport", "FRA", at("10:00"), at("14:00"), "weather")]);
    assert_eq!(most_within(15, &leaving(&plan)), 10);
}

#[test]
fn phase_two_refuses_a_plan_that_bunches_or_outruns_a_rate() {
    let verdict = |news: Value, times: [&str; 5]| {
        let leg = |(number, time): (usize, &str)| json!([number, {"departure": at(time), "arrival": at(time) + H, "tail": number, "cancelled": false}]);
        let flights = Vec::from_iter(times.into_iter().enumerate().map(leg));
        let plan = json!({
            "aim": "own", "flights": flights, "work": [], "journeys": [], "offloaded": [], "reloaded": [], "deplaned": [],
        });
        let situation = situation(departures(every(10, 5)).files(), at("08:00"), &[news]);
        let plans = [serde_json::from_value(plan).unwrap()];
        let review = json!(agents::review(model::finding::Agent::Regulatory, &situation, &plans, &[]));
        serde_json::from_value::<Legality>(review["reviews"][0]["legality"].clone()).unwrap()
    };
    let closed = || out("airport", "FRA", at("10:00"), at("11:55"), "weather");
    assert_eq!(verdict(closed(), ["11:55", "11:55", "12:00", "12:05", "12:10"]), Legality::Legal);
    assert_eq!(verdict(closed(), ["11:55", "11:55", "12:00", "12:05", "12:09"]), Legality::Illegal);
    assert_eq!(verdict(closed(), ["11:54", "12:20", "12:30", "12:40", "12:50"]), Legality::Illegal);
    let rationed = || rate("10:00", "16:00", 2);
    assert_eq!(verdict(rationed(), ["10:20", "10:50", "11:20", "11:50", "12:20"]), Legality::Legal);
    assert_eq!(verdict(rationed(), ["10:20", "10:50", "11:05", "11:50", "12:20"]), Legality::Illegal);
}
