//! A schedule says nothing of the days that it does not hold.

use std::sync::Arc;

use model::cause::Cause;
use model::disruption::{AirportLimit, Disruption};
use model::network::Network;
use model::situation::Situation;
use recovery::arbitration::Status;
use recovery::feed::receive;
use recovery::loading::load_network;

use crate::airline::{at, delay, grounded, shuttle};

/// It flies on 14, 15 and 18 December.
fn network() -> Arc<Network> {
    let later = ["ZZ1 FRA VIE 32:00 33:30", "ZZ2 VIE FRA 34:15 35:45", "ZZ1 FRA VIE 104:00 105:30"];
    Arc::new(load_network(shuttle().flies("A", &later).files()).unwrap())
}

fn closed(from: &str, until: &str) -> Disruption {
    let (airport, from, until, cause) = ("FRA".into(), at(from), at(until), Cause::Weather);
    Disruption::Airport(AirportLimit {
        airport,
        from,
        until,
        departures_per_hour: None,
        arrivals_per_hour: None,
        cause,
        next_update: None,
    })
}

fn doubt(now: &str, news: &[Disruption]) -> Option<String> {
    Situation::new(network(), at(now), news).unwrap().uncovered(news, news)
}

#[test]
fn a_period_outside_the_schedule_gets_no_plan() {
    for (now, from, until, lack) in [
        ("440:00", "441:00", "444:00", "its last flight lands at 2026-12-18T09:30"),
        ("440:00", "07:00", "444:00", "its last flight lands"),
        ("07:00", "127:00", "130:00", "its last flight lands"),
        ("116:00", "116:00", "138:00", "its last flight lands"),
        ("-40:00", "-39:00", "-36:00", "its first flight leaves at 2026-12-14T08:00"),
        ("56:00", "57:00", "60:00", "no flights between 2026-12-15T11:45"),
    ] {
        for disruption in [closed(from, until), grounded("A", from, until)] {
            let why = doubt(now, &[disruption]).unwrap_or_default();
            assert!(why.starts_with("The schedule does not cover") && why.contains(lack), "{from}: {why}");
        }
    }
}

#[test]
fn a_quiet_night_is_covered_and_so_is_a_period_that_holds_up_a_flight() {
    for (now, from, until) in [
        ("20:00", "22:00", "28:00"),
        ("01:00", "02:00", "04:00"),
        ("110:00", "116:00", "123:00"),
        ("100:00", "100:00", "400:00"),
        ("110:00", "100:00", "140:00"),
    ] {
        assert_eq!(doubt(now, &[closed(from, until)]), None, "{from}");
    }
}

#[test]
fn a_fresh_solve_plans_for_the_part_that_is_covered() {
    let own = [delay("ZZ1", 30, Cause::Atc), closed("441:00", "444:00")];
    assert!(doubt("07:00", &own).unwrap().contains("FRA is closed"));
    assert_eq!(Situation::new(network(), at("07:00"), &own).unwrap().uncovered(&own, &[]), None);
}

#[test]
fn a_metar_outside_the_schedule_is_not_taken_for_harmless() {
    let answer = |text, now| receive(&network(), &[], text, at(now)).answer.unwrap();
    let stale = answer("METAR EDDF 300750Z 00000KT 0050 FG VV001 02/02 Q1030", "392:00");
    assert!(stale.question.unwrap().contains("does not cover"));
    assert_eq!(answer("METAR EDDF 142350Z 00000KT 0050 FG VV001 02/02 Q1030", "24:00").status, Status::NoAction);
}
