//! Faults that other software and practitioners have made in public, each with the input that exposes it.

use model::finding::Legality;
use serde_json::json;

use crate::airline::{Airline, DAY, H, HOP, local, monday, utc};
use crate::outcome::{Inputs, Judged, delay};

fn used(finding: &model::finding::Finding) -> i32 {
    finding.limit_minutes.unwrap() - finding.margin_minutes.unwrap()
}

/// github.com/ericberman/MyFlightbookWeb/issues/232
#[test]
fn a_flight_at_the_edge_of_a_window_never_subtracts() {
    let closes = utc("2026-06-29T12:00Z");
    let added = |earlier: fn(&mut Airline)| {
        let mut airline = Airline::new("far117", "ORD");
        earlier(&mut airline);
        airline.crosses("ORD", "MSP", closes - 2 * H, 2 * H, "");
        used(airline.audit_from(closes - 2 * H).about("Flight time in 672 hours")) - H
    };
    assert_eq!(added(|airline| _ = airline.duty("flight", utc("2026-06-01T00:00Z"), DAY, "flight_minutes=90")), 90);
    assert_eq!(added(|airline| _ = airline.crosses("MSP", "ORD", utc("2026-06-01T09:00Z"), 5 * H, "")), 120);
}

/// github.com/ericberman/MyFlightbookWeb/issues/405 and 406
#[test]
fn overlapping_duties_count_once_and_an_open_one_counts_until_now() {
    let (mut airline, six) = (Airline::new("easa", "FRA"), utc("2026-12-14T06:00Z"));
    airline.leg("FRA", "MUC", six - 9 * DAY, H);
    let mut open = airline.clone();
    let audit = airline.duty("ground", six, 8 * H, "").duty("ground", six + 4 * H, 8 * H, "").audit_from(six);
    assert_eq!(used(audit.about("Duty in 7 days")), 12 * H);
    assert!(audit.warnings.iter().any(|warning| warning.contains("overlap")), "{:?}", audit.warnings);

    let audit = open.duty("ground", six, H, "end=").audit_from(six + 9 * H);
    assert_eq!(used(audit.about("Duty in 7 days")), 9 * H);
    audit.is(Legality::Unknown, &["duty record"]);
}

/// airlinepilotforums.com/united/145486-short-call-question-3.html
#[test]
fn table_b_binds_a_short_call_before_the_combined_limit() {
    let mut airline = Airline::new("far117", "ORD");
    airline.duty("home_standby", monday("ORD", "02:00"), 14 * H, "");
    airline.flies(["ORD", "MSP"], monday("ORD", "04:30"), 2, 8 * H, "");
    let audit = airline.audit();
    assert_eq!(audit.flight_duty("C1").time("reserve_limit_ends"), monday("ORD", "16:00"));
    assert_eq!(audit.flight_duty("C1").latest_off_block, Some(monday("ORD", "14:30") - HOP));
}

/// easa.europa.eu/community/topics/unplanned-extra-sector-and-max-fdp
#[test]
fn a_diversion_adds_a_sector_under_easa_but_no_segment_under_part_117() {
    for (scheme, limit, longest) in [("easa", 690, "810"), ("far117", 780, "900")] {
        let (mut airline, report) = (Airline::new(scheme, "FRA"), monday("FRA", "08:00"));
        let legs = airline.flies(["FRA", "MUC"], report, 4, 8 * H, "");
        let event = json!({"kind": "diversion", "leg": legs[2], "airport": "NUE", "arrival": report + 3 * H, "cause": "weather"});
        let plan = airline.waits(report + 2 * H, &[event]);
        let duty = plan.flight_duty("C1");
        assert_eq!((duty.limit_minutes, duty.input("longest_with_extension_minutes")), (Some(limit), longest));
    }
}

/// pprune.org/archive/index.php/t-314505.html
#[test]
fn a_deferral_may_not_run_out_in_flight() {
    for interval in ["days=2", "flight_days=2; flight_days_used=1"] {
        let mut airline = Airline::uncrewed();
        airline.row("defects", &format!("tail=T1; item=1; category=A; found=2026-01-01T10:00Z; {interval}"));
        airline.leg("FRA", "DXB", utc("2026-01-03T23:30Z"), 7 * H + 30);
        let audit = airline.audit();
        audit.breaks("MEL category A");
        assert_eq!(audit.about("MEL").margin_minutes, Some(-7 * H));
    }
}

/// github.com/Lamatic/AgentKit/pull/396, and kravflyg.com/en/eu-261-new-rules-2026 for the date of the reform.
#[test]
fn a_long_haul_delay_is_halved_under_the_rules_of_2004() {
    let (mut airline, departure) = (Airline::uncrewed(), monday("FRA", "10:00"));
    let leg = airline.leg("FRA", "JFK", departure, 9 * H);
    let plan = airline.books(&[&leg], "").waits(departure - H, &[delay(&leg, 210, "technical")]);
    assert_eq!(plan.about("EUR 300 each, reduced from 600").working.citation, "Regulation (EC) 261/2004 Art. 7");
}

/// github.com/jpatokal/openflights/issues/158
#[test]
fn block_time_follows_the_zone_rules_of_its_year() {
    for (year, block) in [(2013, 182), (2026, 122)] {
        let [off, on] =
            [("GDL", "09:04"), ("ATL", "13:06")].map(|(at, time)| local(at, &format!("{year}-06-02T{time}")));
        let mut airline = Airline::new("far117", "GDL");
        airline.crosses("GDL", "ATL", off - H, on - off + H, "");
        let audit = airline.audit();
        assert_eq!((used(audit.about("(117.11)")), audit.flight_duty("C1").input("reference_time")), (block, "08:04"));
    }
}

/// essary.org/GE/docs/400/passenger.htm
#[test]
fn table_b_gives_twelve_hours_in_the_afternoon() {
    let mut airline = Airline::new("far117", "ORD");
    airline.flies(["ORD", "MSP"], monday("ORD", "14:00"), 2, 8 * H, "");
    assert_eq!(airline.audit().flight_duty("C1").limit_minutes, Some(12 * H));
}

/// github.com/nunomex/Crewpact, scripts/ftl-fontes.test.js
#[test]
fn one_extra_pilot_in_a_class_3_seat_gives_fourteen_hours() {
    let mut airline = Airline { team: "C1 F1 F2", ..Airline::new("easa", "FRA") };
    airline.crosses("FRA", "JFK", monday("FRA", "08:00"), 9 * H, "");
    assert_eq!(airline.set("aircraft", "", "rest_class=3").audit().flight_duty("C1").limit_minutes, Some(14 * H));
}

/// qammunity.org/20646502
#[test]
fn the_day_of_discovery_is_not_counted() {
    let flown = |day: &str| {
        let mut airline = Airline::uncrewed();
        airline.leg("FRA", "MUC", utc(&format!("2026-09-{day}T12:00Z")), H);
        airline.row("defects", "tail=T1; item=1; category=C; found=2026-09-10T08:00Z").audit()
    };
    flown("20").is_legal();
    flown("21").breaks("MEL category C");
}
