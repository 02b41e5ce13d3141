use model::finding::Legality;
use model::reported::{Reported, outstanding};
use recovery::arbitration::Status;
use recovery::feed::receive;
use recovery::loading::load_network;

use super::{Live, lisbon, question, status, told};
use crate::airline::{Airline, at, changed};

const FOG: &str = "METAR LPPT 141220Z 00000KT 0200 R02/0350N FG VV001 09/09 Q1024 TEMPO 0050=";

/// The hop to Lisbon lands at 13:45, with the operator approved to `category`.
fn hop(category: &str) -> Live {
    let airline = Airline::default()
        .file("aircraft.csv", "tail,type,seats,min_turn_minutes,airport,approach_category\nA,A320,180,30,OPO,cat3a\n")
        .file("airports.csv", &format!("airport,approach_category\nLIS,{category}\n"))
        .flies("A", &["ZZ1 OPO LIS 12:45 13:45"]);
    let mut files = airline.files();
    files.get_mut("airline.toml").unwrap().extend(b"\napproach_category = 'cat3b'");
    Live { network: load_network(files).unwrap().into(), now: at("12:25") }
}

fn metres(groups: &str) -> String {
    let update = Live::new(&lisbon(), "09:00").hear(&format!("METAR LPPT 140850Z 24008KT {groups} OVC002 09/09 A2992"));
    update.notes.first().map_or_else(|| question(&update).to_owned(), |note| note.split(' ').nth(2).unwrap().to_owned())
}

#[test]
fn fractions_of_a_mile_are_never_read_as_more() {
    for (groups, expected) in
        [("1 1/2SM", "2414"), ("11/2SM", "2414"), ("M1/4SM", "402"), ("1/4SM", "402"), ("23/4SM", "4425")]
    {
        assert_eq!(metres(groups), expected, "{groups}");
    }
    assert!(metres("5/2SM").contains("is not a visibility"));
}

#[test]
fn the_lowest_runway_range_counts_before_the_visibility() {
    for (groups, expected) in [
        ("CAVOK", "10000"),
        ("9999NDV", "10000"),
        ("P6SM", "9656"),
        ("4000 0800NE BR", "4000"),
        ("0400 R25L/0600U R25R/0450V0700D FG", "450"),
        ("0150 R25/M0550 FG", "549"),
        ("1/4SM R09/1200V1800FT FG", "350"),
        ("1/4SM R09/1800FT/N FG", "550"),
        ("1/4SM R09/M1800FT FG", "549"),
        ("1/4SM R09/1600 FG", "500"),
        ("0200 FG M02/M02 Q1019 R25/4999 R01/290055 R88/60D R24/CLRD70 R99/421594 88290055", "200"),
        ("0200 R88/60D R24/70D FG", "200"),
        ("0800 FG 02/02 Q1019 R25/0300N", "300"),
        ("0200 FG 02/02 Q1019 R25/1500N", "200"),
        ("0800 R25///// R25/290195", "800"),
        ("9999 BECMG 0100", "10000"),
        ("10SM RMK VIS 1/4SM", "16093"),
    ] {
        assert_eq!(metres(groups), expected, "{groups}");
    }
}

#[test]
fn fog_holds_only_the_flights_that_it_puts_under_their_minima() {
    assert_eq!(status(&hop("cat2").hear(FOG)), Status::NoAction);
    let mut live = hop("cat1");
    let update = live.hear(FOG);
    assert_eq!(told(&update), ["ZZ1/2026-12-14/OPO is delayed 35 min (weather)"]);
    assert!(update.notes[1].ends_with("LIS has 350 m of visibility, and cat1 for the runway needs 550 m."));
    let best = &live.case(update.disruptions).options[0];
    assert_eq!((best.legality, changed(best, "ZZ1").arrival), (Legality::Legal, at("14:20")));
}

#[test]
fn the_rule_judges_later_cases_by_the_report() {
    let mut live = hop("cat1");
    live.hear(FOG);
    let baseline = live.case(vec![crate::airline::delay("ZZ1", 5, model::cause::Cause::Other)]).baseline.unwrap();
    assert!(
        baseline
            .findings
            .iter()
            .any(|finding| finding.rule.contains("minima") && finding.legality == Legality::Illegal)
    );
}

#[test]
fn a_newer_report_lifts_the_hold_and_an_older_one_changes_nothing() {
    let mut live = hop("cat1");
    let holds = live.hear(FOG).disruptions;
    let holds = Reported::all(&live.network, live.now, &holds);
    let clear = "SPECI LPPT 141224Z 00000KT 3000 BR";
    let update = receive(&live.network, &holds, clear, live.now);
    assert_eq!(status(&update), Status::NoAction);
    assert!(outstanding(&live.network, live.now, &holds)[0].is_some());
    assert_eq!(outstanding(&update.network.unwrap(), live.now, &holds), [None]);
    live.hear(clear);
    assert!(live.hear(FOG).network.is_none());
}

#[test]
fn a_report_that_says_nothing_usable_is_passed_over_aloud() {
    for (text, says) in
        [("METAR LPPT 141220Z NIL=", "gives no visibility"), ("KJFK 141220Z 1/4SM FG", "outside the network")]
    {
        let update = hop("cat1").hear(text);
        assert!(update.network.is_none() && update.notes[0].contains(says), "{:?}", update.notes);
    }
}

#[test]
fn a_flight_already_in_the_air_is_escalated_once() {
    let mut live = Live { now: at("13:00"), ..hop("cat1") };
    assert!(live.hear(FOG).answer.unwrap().reason.unwrap().contains("ZZ1/2026-12-14/OPO is in the air"));
    assert_eq!(status(&live.hear(&FOG.replace("1220Z", "1250Z"))), Status::NoAction);
}
