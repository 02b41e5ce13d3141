//! What a plan does for passengers and cargo.

use model::cause::Cause;
use recovery::arbitration::PlanView;

use crate::airline::{Airline, actions, at, cancellation, delay, legs};

/// Three aircraft, each with one flight from Frankfurt to Vienna.
fn three_flights(columns: &str, cells: [&str; 3]) -> Airline {
    let rows = ["A", "B", "C"].into_iter().zip(cells).map(|(tail, cells)| format!("{tail},A320,100,30,FRA,{cells}\n"));
    let fleet = format!("tail,type,seats,min_turn_minutes,airport,{columns}\n{}", rows.collect::<String>());
    let airline = Airline::default().file("aircraft.csv", &fleet).flies("A", &["ZZ1 FRA VIE 08:00 09:30"]);
    let airline = airline.flies("B", &["ZZ3 FRA VIE 09:00 10:30"]).flies("C", &["ZZ5 FRA VIE 10:00 11:30"]);
    // Only the seats and holds that the schedule has.
    airline.file("prices.toml", "[amounts]\nswap = 100000")
}

fn rebooked(plan: &PlanView) -> Vec<(&str, &str)> {
    let mut each: Vec<_> = plan.journeys.iter().map(|one| (one.booking_id.as_str(), &one.legs[0][..3])).collect();
    each.sort();
    each
}

#[test]
fn a_flight_is_held_for_many_connecting_passengers_and_not_for_few() {
    let best = |connecting| {
        let airline = Airline::default().aircraft("A", "VIE").aircraft("B", "FRA");
        let airline = airline.flies("A", &["ZZ1 VIE FRA 08:00 09:30"]).flies("B", &["ZZ3 FRA HAM 10:15 11:15"]);
        let airline = airline.booking("THROUGH", connecting, "ZZ1 ZZ3").booking("LOCAL", 120, "ZZ3");
        airline.best("07:00", &[delay("ZZ1", 45, Cause::Atc)])
    };
    assert_eq!(actions(&best(40)), ["Delay ZZ1 by 45 min", "Delay ZZ3 by 40 min"]);
    assert_eq!((best(1).impact.delayed_legs, best(1).impact.stranded_passengers), (1, 1));
}

#[test]
fn a_booking_stays_together_on_the_first_flight_with_seats_for_all() {
    let airline = three_flights("remarks", [""; 3]).booking("FULL", 95, "ZZ3");
    let best = airline.booking("SIX", 6, "ZZ1").booking("FOUR", 4, "ZZ1").best("07:00", &[cancellation("ZZ1")]);
    assert_eq!(rebooked(&best), [("FOUR", "ZZ3"), ("SIX", "ZZ5")]);
}

#[test]
fn business_passengers_wait_for_a_seat_in_their_own_cabin() {
    let business = |id: &str, heads: i32, flight: &str| format!("{id},{heads},business,600,{}", legs(flight));
    let airline = three_flights("premium_seats", ["8"; 3]).row("bookings", &business("FULL", 8, "ZZ3"));
    let airline = airline.row("bookings", &business("FRONT", 2, "ZZ1")).booking("BACK", 2, "ZZ1");
    assert_eq!(rebooked(&airline.best("07:00", &[cancellation("ZZ1")])), [("BACK", "ZZ3"), ("FRONT", "ZZ5")]);
}

#[test]
fn cargo_is_reloaded_as_far_as_the_holds_take_it() {
    let shipment = |awb: &str, by: &str| format!("{awb},600,,{},{}", legs("ZZ1"), at(by));
    let airline = three_flights("hold_kg", ["2000", "500", "1000"]);
    let airline = airline.row("cargo", &shipment("URGENT", "12:00")).row("cargo", &shipment("SLOW", "60:00"));
    let best = airline.best("07:00", &[cancellation("ZZ1")]);
    assert!(
        actions(&best).contains(&"Offload SLOW and URGENT; reload 1 of them on later flights"),
        "{:?}",
        actions(&best)
    );
    // Handling both, and no claim: the urgent one had the room.
    assert_eq!(best.cost.items[&rules::cost::Item::Cargo].to_string(), "480.00");
}
