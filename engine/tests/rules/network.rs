//! What a disruption does to the rest of the schedule.

use model::time::Time;
use rules::cost::Item;

use crate::airline::{Airline, DAY, H, monday};
use crate::outcome::{Judged, cancellation, delay, item};

fn at(clock: &str) -> Time {
    monday("FRA", clock)
}

/// Out and back in the evening, and out again at 06:00.
fn rotation() -> (Airline, [String; 3]) {
    let mut airline = Airline::uncrewed();
    let legs = [("FRA", "LIS", at("16:00")), ("LIS", "FRA", at("20:00")), ("FRA", "MUC", at("06:00") + DAY)];
    let legs = legs.map(|(from, to, departure)| airline.leg(from, to, departure, 3 * H));
    (airline, legs)
}

#[test]
fn a_delay_knocks_on_until_the_slack_absorbs_it() {
    let (airline, legs) = rotation();
    let late = |minutes| airline.waits(at("12:00"), &[delay(&legs[0], minutes, "atc")]);
    assert_eq!(late(50).about("knock-on").text, "ZZ1 late, 50 minutes in all");
    assert_eq!(late(90).about("knock-on").text, "ZZ1 and ZZ2 late, 130 minutes in all");
    assert!(!late(460).has("first wave"));
    assert_eq!(late(461).about("first wave").margin_minutes, Some(-1));
}

#[test]
fn a_lost_return_leaves_the_aircraft_away_overnight() {
    let (airline, legs) = rotation();
    let plan = airline.waits(at("12:00"), &[cancellation(&legs[1], "other")]);
    assert_eq!(plan.about("overnight position").text, "Spends the night at LIS, not at FRA");
    assert_eq!(plan.about("first wave").text, "The next day's first departure is cancelled");
    assert_eq!(item(&plan, Item::OutOfPosition), "12000.00");
}

#[test]
fn a_bank_counts_the_connections_that_it_loses() {
    let mut airline = Airline::uncrewed();
    let routes = [("T1", "MUC", "FRA", "08:00"), ("T2", "HAM", "FRA", "08:00"), ("T3", "FRA", "LIS", "10:00")];
    let [munich, hamburg, lisbon] = routes.map(|(tail, from, to, time)| {
        airline.tail = tail;
        airline.leg(from, to, at(time), H)
    });
    airline.books(&[&munich, &lisbon], "passengers=3").books(&[&hamburg, &lisbon], "passengers=4");
    let plan = airline.waits(at("07:00"), &[delay(&munich, H, "atc")]);
    assert_eq!(plan.about("connection bank").text, "The bank at 09:00Z loses 3 of its 7 connecting passengers");
}
