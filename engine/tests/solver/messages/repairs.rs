//! A fault stays with its aircraft.

use model::cause::Cause;
use model::disruption::{AircraftOut, Disruption};
use model::reported::{Reported, outstanding};
use model::situation::Situation;
use model::time::Time;
use recovery::amendment::Changes;
use recovery::feed::receive;
use serde_json::json;

use super::{Live, asm, departure, lisbon, mvt, told};
use crate::airline::{at, delay};

const LEAK: &str = "ED141345\nDL41/0300";

/// The end of each aircraft's repair, as a later case would have it.
fn repairs(live: &Live, reports: &[Reported]) -> Vec<(String, Time)> {
    let left = Vec::from_iter(outstanding(&live.network, live.now, reports).into_iter().flatten());
    let all = Situation::new(live.network.clone(), live.now, &left).unwrap().disruptions;
    let mut ends = std::collections::BTreeMap::new();
    for disruption in all {
        if let Disruption::AircraftOut(AircraftOut { tail, until, .. }) = disruption {
            ends.entry(tail).and_modify(|end| *end = until.max(*end)).or_insert(until);
        }
    }
    ends.into_iter().collect()
}

/// D-AZZA has leaked, by message or by a person's report, and D-AZZB has been given its flights.
fn swapped(by_message: bool) -> (Live, Vec<Reported>) {
    let mut live = Live::new(&lisbon(), "09:00");
    let leak = match by_message {
        true => live.hear(&mvt("FRA", LEAK)).disruptions,
        false => Situation::named(live.network.clone(), live.now, &[delay("ZZ412", 180, Cause::Technical)]).unwrap(),
    };
    let reports = Reported::all(&live.network, live.now, &leak);
    let legs = [("ZZ412", "10:45"), ("ZZ413", "14:30")].map(
        |(flight, time)| json!({ "leg": format!("{flight}/2026-12-14"), "tail": "D-AZZB", "departure": at(time) }),
    );
    let swap: Changes = serde_json::from_value(json!({ "legs": legs })).unwrap();
    live.network = swap.make(&live.network, live.now, &leak).unwrap().0.into();
    (live, reports)
}

#[test]
fn an_estimate_that_names_no_cause_keeps_the_fault() {
    for (estimate, late) in [("ED141445", "4 h"), ("ED141245", "2 h")] {
        let expected = [format!("ZZ412/2026-12-14/FRA is delayed {late} (technical)")];
        let mut live = Live::new(&lisbon(), "09:00");
        let leak = Situation::named(live.network.clone(), live.now, &[delay("ZZ412", 180, Cause::Technical)]).unwrap();
        let reports = Reported::all(&live.network, live.now, &leak);
        assert_eq!(told(&receive(&live.network, &reports, &mvt("FRA", estimate), live.now)), expected);
        live.hear(&mvt("FRA", LEAK));
        assert_eq!(told(&live.hear(&mvt("FRA", estimate))), expected);
    }
}

#[test]
fn another_cause_or_a_cancellation_does_not_mend_the_aircraft() {
    for text in [mvt("FRA", "ED141500\nDL81"), asm("CNL\nZZ412/14DEC26\nZZ413/14DEC26")] {
        let mut live = Live::new(&lisbon(), "09:00");
        live.hear(&mvt("FRA", LEAK));
        live.hear(&text);
        assert_eq!(repairs(&live, &[]), [("D-AZZA".into(), at("13:45"))], "{text}");
    }
}

#[test]
fn after_a_swap_news_of_the_fault_moves_the_repair_and_leaves_the_flight_alone() {
    let by_spare = |lines| mvt("FRA", lines).replace("DAZZA", "DAZZB");
    for (text, repaired, leaves) in [
        (mvt("FRA", "ED141445\nDL41/0400"), "14:45", None),
        (mvt("FRA", "ED141445"), "14:45", None),
        (asm("TIM TECH\nZZ412/14DEC26\nFRA141445 LIS141745"), "14:45", None),
        (mvt("FRA", "ED141100"), "13:45", Some("11:00")),
        (mvt("FRA", "ED141445\nDL81"), "13:45", Some("14:45")),
        (by_spare("ED141445"), "13:45", Some("14:45")),
        (by_spare("ED141200\nDL41"), "13:45", Some("12:00")),
    ] {
        for by_message in [true, false] {
            let (mut live, reports) = swapped(by_message);
            live.network = receive(&live.network, &reports, &text, live.now).network.unwrap();
            assert_eq!(repairs(&live, &reports), [("D-AZZA".into(), at(repaired))], "{text}");
            assert_eq!(departure(&live, "ZZ412"), leaves.map(at), "{text}");
        }
    }
}

#[test]
fn a_better_estimate_frees_the_broken_aircraft_sooner() {
    let (mut live, reports) = swapped(true);
    live.hear(&mvt("FRA", "ED141200\nDL41"));
    assert_eq!(repairs(&live, &reports), [("D-AZZA".into(), at("12:00"))]);
}

#[test]
fn a_swap_by_message_leaves_the_fault_behind_too() {
    let mut live = Live::new(&lisbon(), "09:00");
    live.hear(&mvt("FRA", LEAK));
    live.hear(&asm("EQT\nZZ412/14DEC26\nZZ413/14DEC26\nJ 320 Y180 DAZZB"));
    assert_eq!((repairs(&live, &[]), departure(&live, "ZZ412")), (vec![("D-AZZA".into(), at("13:45"))], None));
}
