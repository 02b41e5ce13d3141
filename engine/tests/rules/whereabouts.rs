//! A report that an aircraft or a crew member is on the ground beats the assumption that their leg flew.

use model::disruption::Disruption;
use model::time::Time;
use serde_json::Value;

use crate::airline::{Airline, H, monday};
use crate::outcome::{out, situation};

fn at(clock: &str) -> Time {
    monday("FRA", clock)
}

/// ZZ1 leaves for Munich at 10:00, and ZZ2 comes back at 13:00.
fn there_and_back(mut airline: Airline) -> (Airline, [String; 2]) {
    let legs = [airline.leg("FRA", "MUC", at("10:00"), H), airline.leg("MUC", "FRA", at("13:00"), H)];
    (airline, legs)
}

fn report(what: &str, name: &str, now: &str, place: Option<&str>) -> Value {
    let mut report = out(what, name, at(now), at("18:00"), if what == "tail" { "technical" } else { "crew" });
    report["airport"] = place.into();
    report
}

#[test]
fn an_aircraft_at_its_origin_has_not_left() {
    let (mut airline, [first, second]) = there_and_back(Airline::uncrewed());
    let first_held = |now, place| airline.waits(at(now), &[report("tail", "T1", now, place)]).legs[0].leg.clone();
    for (now, place, held) in [
        ("10:02", Some("FRA"), &first),
        ("10:02", None, &first),
        ("10:02", Some("MUC"), &second),
        ("10:40", Some("FRA"), &first),
        ("10:40", None, &second),
        ("11:30", Some("FRA"), &first),
        ("11:30", Some("MUC"), &second),
    ] {
        assert_eq!(&first_held(now, place), held, "{now} {place:?}");
    }
    let news = report("tail", "T1", "10:02", Some("FRA"));
    let best = &airline.aircraft("SPARE", "FRA").recovers(at("10:02"), &[news]).options[0];
    assert_eq!((best.impact.ferries, &best.legs[0].leg, &*best.legs[0].tail), (0, &first, "SPARE"));
}

#[test]
fn a_crew_member_at_the_origin_has_not_left() {
    let (mut airline, legs) = there_and_back(Airline::new("easa", "FRA"));
    airline.works(&legs, at("09:00"), 315, "");
    let first_held = |place| airline.waits(at("10:20"), &[report("crew_id", "C1", "10:20", place)]).legs[0].leg.clone();
    assert_eq!([first_held(Some("FRA")), first_held(Some("MUC"))], legs);
}

#[test]
fn an_aircraft_where_it_was_never_flown_is_refused() {
    let (airline, _) = there_and_back(Airline::uncrewed());
    let check = |place| {
        let news = report("tail", "T1", "11:30", Some(place));
        let told: Disruption = serde_json::from_value(news.clone()).unwrap();
        situation(airline.files(), at("11:30"), &[news]).check_whereabouts(&[told]).map_err(|it| it.to_string())
    };
    assert_eq!((check("MUC"), check("FRA")), (Ok(()), Ok(())));
    assert!(check("HAM").unwrap_err().contains("is not where T1 was flown, which is MUC"));
}
