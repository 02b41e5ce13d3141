//! Each thing that a plan can do with aircraft, where it is the best thing to do.

use model::cause::Cause;
use model::disruption::{AircraftOut, AirportLimit, Disruption, Diversion};
use model::finding::Legality;
use recovery::arbitration::Status;

use crate::airline::{Airline, actions, at, cancellation, changed, delay, event, grounded, legs, shuttle};
use crate::case::Case;

fn diversion(flight: &str, airport: &str, arrival: &str) -> Disruption {
    Disruption::Diversion(Diversion {
        leg: legs(flight),
        airport: airport.into(),
        arrival: at(arrival),
        cause: Cause::Weather,
    })
}

#[test]
fn a_spare_flies_for_a_broken_aircraft() {
    let best = shuttle().aircraft("S", "FRA").best("07:00", &[delay("ZZ1", 180, Cause::Technical)]);
    assert_eq!(actions(&best), ["Fly ZZ1 and ZZ2 with S instead of A"]);
    assert_eq!((best.cost.total.to_string().as_str(), best.impact.spares_used), ("380.00", 1));
    assert_eq!(best.decide_by, Some(at("07:30")));
}

#[test]
fn a_trivial_gain_changes_nothing() {
    let best = shuttle().aircraft("S", "FRA").best("07:00", &[delay("ZZ1", 5, Cause::Technical)]);
    assert_eq!(actions(&best), ["Delay ZZ1 by 5 min"]);
}

#[test]
fn two_types_trade_their_trips() {
    let other = shuttle().row("aircraft", "B,A321,200,30,FRA");
    let airline = other.flies("B", &["ZZ3 FRA HAM 11:30 12:30", "ZZ4 HAM FRA 13:15 14:15"]);
    let best = airline.best("07:00", &[delay("ZZ1", 200, Cause::Technical)]);
    let tails = ["ZZ1", "ZZ2", "ZZ3", "ZZ4"].map(|flight| changed(&best, flight).tail.as_str());
    assert_eq!((tails, best.impact.delayed_legs), (["B", "B", "A", "A"], 0));
}

#[test]
fn a_round_trip_is_cancelled_when_its_aircraft_is_out_for_days() {
    let best = shuttle().booking("B", 60, "ZZ1").best("07:00", &[grounded("A", "07:00", "90:00")]);
    assert_eq!(actions(&best), ["Rebook 60 passengers on other airlines", "Cancel ZZ1 and ZZ2"]);
    // Left alone, ZZ1 would wait for the repair, so there is time until shortly before that.
    assert_eq!(best.decide_by, Some(at("89:45")));
}

#[test]
fn a_leg_that_waiting_loses_is_reinstated_with_an_aircraft_on_the_spot() {
    let airline = shuttle().aircraft("S", "VIE").file("prices.toml", "[amounts]\nout_of_position = 2000");
    let decision = airline.decide("07:00", &[cancellation("ZZ1")]);
    assert!(changed(decision.baseline.as_ref().unwrap(), "ZZ2").cancelled);
    assert_eq!(actions(&decision.options[0]), ["Fly ZZ2 with S instead of A"]);
}

#[test]
fn an_aircraft_flies_its_next_trip_while_another_is_held() {
    let airline = shuttle().flies("A", &["ZZ3 FRA HAM 12:30 13:30", "ZZ4 HAM FRA 14:00 15:00"]);
    let best = airline.file("prices.toml", "[amounts]\nferry = 100000").best("07:00", &[delay("ZZ1", 450, Cause::Atc)]);
    assert_eq!(actions(&best), ["Delay ZZ1 by 7 h 30 and ZZ2 by 7 h 15"]);
}

#[test]
fn a_spare_is_ferried_to_where_an_aircraft_broke() {
    let best = shuttle().aircraft("S", "FRA").best("09:00", &[grounded("A", "09:30", "90:00")]);
    assert_eq!(actions(&best)[0], "Ferry S from FRA to VIE at 09:30Z");
    assert_eq!((changed(&best, "ZZ2").tail.as_str(), changed(&best, "ZZ2").departure), ("S", at("11:30")));
}

#[test]
fn an_aircraft_whose_leg_is_held_for_days_is_ferried_to_its_hangar() {
    let airline = shuttle().row("maintenance", &format!("A,FRA,{},{}", at("20:00"), at("26:00")));
    let best = airline.best("09:00", &[delay("ZZ2", 3 * 24 * 60, Cause::Atc)]);
    assert_eq!((best.legality, changed(&best, "FERRY-FRA").tail.as_str()), (Legality::Legal, "A"));
}

#[test]
fn a_diverted_flight_goes_on_and_its_rotation_follows() {
    let best = shuttle().best("09:00", &[diversion("ZZ1", "MUC", "09:20")]);
    let onward = best.legs.iter().find(|leg| leg.kind == "continuation").unwrap();
    assert_eq!((onward.origin.as_str(), onward.departure, onward.cancelled), ("MUC", at("09:50"), false));
    assert_eq!(changed(&best, "ZZ2").departure, onward.arrival + 30);
}

#[test]
fn a_diversion_announced_ahead_fixes_the_legs_before_it() {
    let disruptions = [delay("ZZ1", 60, Cause::Technical), diversion("ZZ2", "STR", "13:00")];
    let best = shuttle().aircraft("S", "FRA").best("07:00", &disruptions);
    assert_eq!((changed(&best, "ZZ1").tail.as_str(), changed(&best, "ZZ2").departure), ("A", at("11:00")));
}

#[test]
fn a_diversion_that_lands_before_its_leg_can_leave_is_refused() {
    let disruptions = [delay("ZZ1", 600, Cause::Weather), diversion("ZZ2", "STR", "12:00")];
    let problem = Case::open(&shuttle().files(), &event("07:00", &disruptions)).err().unwrap().to_string();
    assert!(problem.contains("disruptions[1].arrival: is not after 2026-12-14T20:00:00Z"), "{problem}");
}

#[test]
fn the_one_departure_of_an_hour_goes_to_the_fuller_flight() {
    let airline = Airline::default().aircraft("A", "FRA").aircraft("B", "FRA");
    let airline = airline.flies("A", &["ZZ1 FRA VIE 08:00 09:30"]).flies("B", &["ZZ3 FRA HAM 08:10 09:10"]);
    let (departures_per_hour, arrivals_per_hour) = (Some(1), None);
    let (airport, from, until, cause) = ("FRA".into(), at("08:00"), at("12:00"), Cause::Atc);
    let limit = Disruption::Airport(AirportLimit {
        airport,
        from,
        until,
        departures_per_hour,
        arrivals_per_hour,
        cause,
        next_update: None,
    });
    let best = airline.booking("FEW", 5, "ZZ1").booking("MANY", 170, "ZZ3").best("07:00", &[limit]);
    assert_eq!(actions(&best), ["Delay ZZ1 by 1 h 10"]);
}

#[test]
fn a_leg_waits_for_the_end_of_a_curfew() {
    let airline = shuttle().row("curfews", "FRA,13:00,16:00,arrivals");
    let decision = airline.decide("09:00", &[delay("ZZ2", 60, Cause::Atc)]);
    assert_eq!(decision.baseline.unwrap().legality, Legality::Illegal);
    assert_eq!(changed(&decision.options[0], "ZZ2").arrival, at("15:00"));
}

#[test]
fn only_a_spare_with_the_range_and_the_airports_is_used() {
    let fleet = "tail,type,seats,min_turn_minutes,airport,range_km,permitted_airports
A,A320,180,30,FRA,5000,
NEAR,A320,180,30,FRA,400,
HOME,A320,180,30,FRA,5000,FRA MUC
OTHER,A321,200,30,FRA,5000,FRA VIE
";
    let best = shuttle().file("aircraft.csv", fleet).best("07:00", &[delay("ZZ1", 180, Cause::Technical)]);
    assert_eq!(actions(&best), ["Fly ZZ1 and ZZ2 with OTHER instead of A"]);
}

#[test]
fn legs_that_share_a_number_are_told_apart() {
    let through = ["ZZ1 FRA VIE 08:00 09:30", "ZZ1 VIE FRA 10:15 11:45", "ZZ5 FRA HAM 32:00 33:00"];
    let airline = Airline::default().aircraft("A", "FRA").aircraft("S", "FRA").flies("A", &through);
    let best = airline.best("07:00", &[grounded("A", "07:00", "90:00")]);
    assert_eq!(actions(&best), ["Fly ZZ1 (FRA-VIE), ZZ1 (VIE-FRA) and ZZ5 (15 Dec) with S instead of A"]);
}

#[test]
fn a_case_at_the_end_of_the_calendar_can_be_stored_and_read_back() {
    let airline = Airline::default().aircraft("A", "FRA");
    let airline = airline.row("flights", "ZZ1,FRA,VIE,2199-12-31T08:00:00Z,2199-12-31T09:30:00Z,A");
    let (from, until) = ("2199-12-31T07:00:00Z".parse().unwrap(), "2200-01-22T18:00:00Z".parse().unwrap());
    let mut event = event(
        "07:00",
        &[Disruption::AircraftOut(AircraftOut {
            tail: "A".into(),
            from,
            until,
            cause: Cause::Technical,
            airport: None,
            next_update: None,
        })],
    );
    event.at = Some(from);
    let decision = Case::open(&airline.files(), &event).unwrap().decide().0;
    assert_eq!(decision.status, Status::AwaitingApproval);
    assert_eq!(decision, serde_json::from_str(&serde_json::to_string(&decision).unwrap()).unwrap());
}
