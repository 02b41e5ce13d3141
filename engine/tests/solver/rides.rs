//! Buses, taxis and other airlines, for passengers and for crew.

use std::sync::Arc;

use model::cause::Cause;
use model::disruption::{Disruption, Diversion};
use model::finding::Legality;
use model::money::Money;
use model::network::Network;
use recovery::amendment::Proposal;
use recovery::arbitration::PlanView;
use recovery::loading::load_network;

use crate::airline::{Airline, actions, at, cancellation, changed, delay, ill, legs, shuttle};

impl Airline {
    fn links(self, rows: &str) -> Self {
        self.file("ground.csv", &format!("from,to,mode,minutes,fare\n{rows}"))
    }

    /// Each is written `LH1 FRA VIE 09:00 10:30 20 100`, with its seats and fare.
    fn others(self, flights: &[&str]) -> Self {
        let row = |flight: &&str| {
            let cells: Vec<&str> = flight.split(' ').collect();
            format!("{},{},{},{}\n", cells[..3].join(","), at(cells[3]), at(cells[4]), cells[5..].join(","))
        };
        let rows: String = flights.iter().map(row).collect();
        self.file("other_flights.csv", &format!("flight,origin,destination,departure,arrival,seats,fare\n{rows}"))
    }

    /// The best option, and the network once it is approved.
    fn carries_out(&self, now: &str, disruptions: &[Disruption]) -> (PlanView, Network) {
        let (mut case, network) = (self.case(now, disruptions), Arc::new(load_network(self.files()).unwrap()));
        let plans = case.solve().plans;
        case.review(&plans, 1);
        let option = case.rule(&plans, 1).unwrap().options.remove(0);
        let reports = model::reported::Reported::that_fit(&network, at(now), disruptions);
        let plan = &plans[option.plan.unwrap()];
        let proposal = Proposal {
            situation: &case.situation,
            made_on: &network,
            reports: &reports,
            plan,
            option: &option,
            part: None,
            decided: None,
        };
        let amended = proposal.carry_out(&network, at(now), &reports).unwrap().network;
        (option, amended)
    }
}

fn rides(plan: &PlanView) -> Vec<(&str, String)> {
    let name = |ride: &recovery::arbitration::RideView| ride.number.clone().unwrap_or_else(|| ride.mode.to_string());
    plan.journeys.iter().map(|it| (it.booking_id.as_str(), it.ride.as_ref().map(name).unwrap_or_default())).collect()
}

#[test]
fn passengers_take_another_airline_while_it_has_seats_and_approval_uses_them_up() {
    let airline = shuttle().booking("BIG", 18, "ZZ2").booking("SMALL", 6, "ZZ2");
    let airline = airline.others(&[
        "OS1 VIE FRA 09:05 10:35 99 90",
        "OS3 VIE FRA 11:00 12:30 20 90",
        "OS5 VIE FRA 15:00 16:30 9 90",
    ]);
    let (best, after) = airline.carries_out("09:00", &[cancellation("ZZ2")]);
    assert_eq!(rides(&best), [("BIG", "OS3".into()), ("SMALL", "OS5".into())]);
    assert_eq!(
        (best.impact.stranded_passengers, best.cost.items[&rules::cost::Item::Rebooking]),
        (0, Money::whole(24 * 105))
    );
    assert!(actions(&best).contains(&"Put 18 passengers on OS3 VIE-FRA at 11:00Z"));
    assert_eq!(Vec::from_iter(after.other_flights.iter().map(|other| other.seats)), [99, 2, 3]);
    let facts = desk::Records::new(Arc::new(after), at("09:10"), &[])
        .unwrap()
        .facts("BIG", &desk::Grants::default(), at("09:10"))
        .unwrap();
    let taken = facts.journeys[0].flights.iter().filter(|flight| flight.is_taken());
    assert_eq!(
        (Vec::from_iter(taken.map(|flight| flight.flight.as_str())), facts.journeys[0].late_minutes),
        (vec!["OS3"], Some(45))
    );
}

#[test]
fn nobody_is_put_on_another_airline_at_a_closed_airport() {
    let closure = serde_json::json!({ "kind": "airport", "airport": "VIE", "from": at("10:00"), "until": at("12:00"), "cause": "weather" });
    let airline =
        shuttle().booking("B", 5, "ZZ2").others(&["OS3 VIE FRA 11:00 12:30 20 90", "OS5 VIE FRA 15:00 16:30 9 90"]);
    let best = airline.best("09:40", &[cancellation("ZZ2"), serde_json::from_value(closure).unwrap()]);
    assert_eq!(rides(&best), [("B", "OS5".into())]);
}

#[test]
fn a_missed_connection_goes_on_with_another_airline_and_a_later_delay_is_held_against_that() {
    let airline = shuttle().aircraft("B", "FRA").flies("B", &["ZZ3 FRA MUC 12:45 13:45"]).booking("X", 2, "ZZ2 ZZ3");
    let airline = airline.booking("Y", 170, "ZZ3").others(&["LH9 FRA MUC 15:00 16:00 9 90"]);
    let (best, after) = airline.carries_out("09:40", &[delay("ZZ2", 120, Cause::Atc)]);
    assert_eq!((rides(&best), best.journeys[0].legs.len()), (vec![("X", "LH9".into())], 1));
    let stranded = |minutes| {
        let event = crate::airline::event("10:00", &[delay("ZZ2", minutes, Cause::Atc)]);
        crate::case::Case::on(Arc::new(after.clone()), &event)
            .unwrap()
            .decide()
            .0
            .baseline
            .unwrap()
            .impact
            .stranded_passengers
    };
    assert_eq!([stranded(130), stranded(200)], [0, 2]);
}

/// ZZ1 lands at Cologne in place of Düsseldorf, which stays closed.
fn diverted(airline: Airline, reopens: &str) -> PlanView {
    let airline = airline.aircraft("A", "MUC").flies("A", &["ZZ1 MUC DUS 08:00 09:10", "ZZ2 DUS MUC 10:00 11:10"]);
    let airline = airline.booking("IN", 150, "ZZ1").booking("OUT", 150, "ZZ2").team(
        "A",
        "MUC",
        "flight",
        ["07:00", "11:40"],
        "ZZ1 ZZ2",
    );
    let closure = serde_json::json!({ "kind": "airport", "airport": "DUS", "from": at("08:30"), "until": at(reopens), "cause": "weather" });
    let diversion = Diversion { leg: legs("ZZ1"), airport: "CGN".into(), arrival: at("09:15"), cause: Cause::Weather };
    airline.carries_out("09:00", &[Disruption::Diversion(diversion), serde_json::from_value(closure).unwrap()]).0
}

#[test]
fn after_a_diversion_it_flies_on_or_buses_both_loads_and_starts_the_return_from_the_alternate() {
    let with_bus = || Airline::default().links("CGN,DUS,bus,50,12");
    let soon = diverted(with_bus(), "09:30");
    assert!(!changed(&soon, "ZZ2").cancelled && soon.impact.ferries == 0, "{:?}", actions(&soon));
    let late = diverted(with_bus(), "23:00");
    assert_eq!(rides(&late), [("IN", "bus".into()), ("OUT", "bus".into())], "{:?}", actions(&late));
    let restart = changed(&late, "ZZ2D");
    assert_eq!((late.legality, restart.kind.as_str(), restart.origin.as_str()), (Legality::Legal, "restart", "CGN"));
    assert_eq!(restart.crew, ["CA", "FA"]);
    assert!(restart.departure >= at("10:50") + 30 && changed(&late, "ZZ2").cancelled);
    assert!(late.cost.total < diverted(Airline::default(), "23:00").cost.total);
}

/// The only standbys are at Cologne.
fn sick_at_frankfurt() -> Airline {
    let airline = shuttle().team("A", "FRA", "flight", ["07:00", "12:15"], "ZZ1 ZZ2").booking("B", 150, "ZZ1");
    airline.team("X", "CGN", "airport_standby", ["05:00", "13:00"], "")
}

#[test]
fn a_standby_comes_by_taxi_and_goes_home_by_it() {
    assert!(sick_at_frankfurt().best("05:00", &[ill("CA")]).impact.cancelled_legs > 0);
    let (best, after) = sick_at_frankfurt().links("FRA,CGN,taxi,100,250").carries_out("05:00", &[ill("CA")]);
    assert_eq!((best.legality, best.impact.delayed_legs), (Legality::Legal, 0));
    let booked =
        Vec::from_iter(actions(&best).into_iter().filter(|text| text.starts_with("Book") || text.starts_with("Call")));
    assert_eq!(
        booked,
        [
            "Call out CX from standby, to report at CGN at 05:50Z for ZZ1 and ZZ2",
            "Book a taxi CGN-FRA for CX, from 05:50Z to 07:30Z",
            "Book a taxi FRA-CGN for CX, from 12:00Z to 13:40Z",
        ]
    );
    assert_eq!(best.cost.items[&rules::cost::Item::Crew], Money::whole(300 + 2 * 250));
    let duty = after.duties.iter().find(|duty| after.crew[duty.crew].id == "CX").unwrap();
    assert_eq!((duty.report, duty.end), (at("05:50"), Some(at("13:40"))));
}

#[test]
fn a_leg_waits_for_the_airline_that_brings_its_captain() {
    let best = sick_at_frankfurt().others(&["LH1 CGN FRA 07:00 07:45 4 120"]).best("05:00", &[ill("CA")]);
    assert_eq!((best.legality, changed(&best, "ZZ1").departure), (Legality::Legal, at("08:15")));
    let early =
        serde_json::json!([{ "leg": legs("ZZ1"), "crew": ["CX", "FA"] }, { "leg": legs("ZZ2"), "crew": ["CX", "FA"] }]);
    let own = sick_at_frankfurt().others(&["LH1 CGN FRA 07:00 07:45 4 120"]).judges("05:00", &[ill("CA")], early);
    assert_eq!(crate::own_plan::breaches(&own), ["crew connection"]);
}

#[test]
fn faults_in_the_two_tables_name_their_place() {
    let refusal = |airline: Airline| load_network(airline.files()).unwrap_err().to_string();
    assert!(refusal(shuttle().links("FRA,CGN,boat,100,250")).contains("write taxi, rail or bus"));
    assert!(refusal(shuttle().links("FRA,FRA,taxi,100,250")).contains("ground.csv, line 2"));
    assert!(refusal(shuttle().others(&["LH1 CGN FRA 07:00 06:45 4 120"])).contains("other_flights.csv, line 2"));
    assert!(refusal(shuttle().others(&["LH1 CGN FRA 07:00 07:45 4 120"; 2])).contains("is also on line 2"));
}
