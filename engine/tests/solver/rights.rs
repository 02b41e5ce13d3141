//! What a report or a change of schedule makes the airline owe, on the Court of Justice's lines.

use std::sync::Arc;

use desk::{Check, Draft, Evidence, Grants, Records, Triage};
use model::money::Money;
use model::network::Network;
use model::network::journey::Compensation;
use model::situation::Situation;
use model::time::Time;
use recovery::arbitration::Decision;
use recovery::feed::receive;
use recovery::loading::load_network;
use rules::cost::Item;

use crate::airline::{Airline, at};

/// 100 passengers fly from Frankfurt to Lisbon, which is in the band of EUR 400.
fn lisbon() -> Arc<Network> {
    let airline = Airline::default().aircraft("D-AZZA", "FRA").flies("D-AZZA", &["ZZ101 FRA LIS 09:00 12:00"]);
    Arc::new(load_network(airline.booking("B1", 100, "ZZ101").files()).unwrap())
}

fn euros(sum: i64) -> Money {
    serde_json::from_value(sum.into()).unwrap()
}

#[test]
fn only_the_airlines_own_trouble_is_compensated() {
    for (reason, owed) in [
        ("failure of the airport's fuel supply system", 0),
        ("tyre cut by debris on the runway", 0),
        ("a passenger had a heart attack", 0),
        ("fuel spill on the runway", 0),
        ("the first officer had a heart attack at the hotel", 40_000),
        ("jet bridge was driven into the aircraft door", 40_000),
        ("wx radar u/s", 40_000),
        ("captain stuck in snow", 40_000),
    ] {
        let (network, now) = (lisbon(), at("08:00"));
        let disruptions = reports::read(&format!("ZZ101 delayed 4 hours, {reason}"), &network, now).unwrap();
        let situation = Situation::new(network, now, &disruptions).unwrap();
        let waiting = Decision::escalated(&situation, &[], String::new()).baseline.unwrap();
        assert_eq!(waiting.cost.items.get(&Item::Compensation).copied().unwrap_or_default(), euros(owed), "{reason}");
    }
}

/// The records on the day, of a flight moved to `times` so many days before.
fn brought_forward(reason: &str, times: &str, days: i32) -> Records {
    let (told, asked): (Time, Time) = (at("05:00") - days * 24 * 60, at("05:00"));
    let change = format!("ASM\nUTC\nTIM {reason}\nZZ101/14DEC26\n{times}");
    let network = receive(&lisbon(), &[], &change, told).network.unwrap();
    Records::new(network, asked, &[]).unwrap()
}

#[test]
fn a_flight_brought_forward_by_over_an_hour_counts_as_cancelled() {
    for (reason, times, days, owed) in [
        ("COMM", "FRA140630 LIS140930", 2, Some(400)),
        ("COMM", "FRA140759 LIS141059", 2, Some(400)),
        ("COMM", "FRA140800 LIS141100", 2, None),
        ("COMM", "FRA140700 LIS141000", 8, None),
        ("COMM", "FRA140659 LIS140959", 8, Some(400)),
        ("COMM", "FRA140630 LIS140930", 14, None),
        ("WEAT", "FRA140630 LIS140930", 2, None),
    ] {
        let facts = brought_forward(reason, times, days).facts("B1", &Grants::default(), at("05:00")).unwrap();
        let each = match &facts.journeys[0].rights.compensation {
            Compensation::Due { each, .. } => Some(each.amount),
            Compensation::NotDue { .. } => None,
        };
        assert_eq!(each, owed.map(euros), "{reason} {times}, {days} days before");
    }
}

#[test]
fn the_desk_tells_a_passenger_what_an_earlier_flight_owes_them() {
    let records = brought_forward("COMM", "FRA140630 LIS140930", 2);
    let (evidence, triage) = (
        Evidence::of(&records, records.facts("B1", &Grants::default(), at("05:00")), &[]),
        Triage::of("Am I owed compensation?", None),
    );
    let draft = Draft::of(&triage, &evidence);
    for words in ["brought forward", "07:30 on 14 December instead of 10:00", "EUR 400 per passenger", "EUR 40,000"] {
        assert!(draft.text().contains(words), "{}", draft.text());
    }
    let faults = Check { evidence: &evidence, records: &records }.answer(&draft, &triage, None).faults;
    assert_eq!((faults, draft.doubts), (Vec::new(), Vec::new()));
}
