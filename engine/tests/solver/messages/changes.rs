use recovery::arbitration::Status;

use super::{Live, asm, lisbon, question, status, told};
use crate::airline::{at, changed};

#[test]
fn one_message_retimes_and_cancels() {
    let text = asm("TIM TECH\nZZ412/14DEC26\nFRA141345 LIS141645\n//\nCNL CREW\nZZ413/14DEC26\n//\nSI END");
    let expected = ["ZZ412/2026-12-14/FRA is delayed 3 h (technical)", "ZZ413/2026-12-14/LIS is cancelled (crew)"];
    let update = Live::new(&lisbon(), "09:00").hear(&text);
    assert_eq!((status(&update), told(&update)), (Status::Running, expected.map(String::from).into()));
}

#[test]
fn local_times_are_read_on_each_stations_clock() {
    let mut live = Live::new(&lisbon(), "09:00");
    live.hear("ASM\nLT\nTIM WEAT\nZZ412/14DEC\nFRA1445 LIS1655/1700");
    let leg = changed(&live.waiting(), "ZZ412").clone();
    assert_eq!((leg.departure, leg.arrival), (at("13:45"), at("16:55")));
}

#[test]
fn the_higher_reference_stands_whenever_it_comes() {
    let (cancel, reinstate) = ("CNL\nZZ413/14DEC26", "RIN\nZZ413/14DEC26");
    let mut live = Live::new(&lisbon(), "09:00");
    live.hear(&asm(&format!("14DEC00007E001\n{cancel}")));
    live.hear(&asm(&format!("14DEC00006E001\n{reinstate}")));
    assert!(changed(&live.waiting(), "ZZ413").cancelled);
}

#[test]
fn a_change_of_aircraft_is_written_in_and_a_gap_that_it_leaves_is_escalated() {
    let mut live = Live::new(&lisbon(), "09:00");
    let half = live.hear(&asm("EQT TECH\nZZ412/14DEC26\nJ 320 C12Y156 DAZZB")).answer.unwrap();
    assert_eq!(half.status, Status::Escalated);
    assert!(half.reason.unwrap().starts_with("D-AZZA is to fly ZZ413/2026-12-14/LIS but will be at FRA"));
    let rest = live.hear(&asm("EQT\nZZ413/14DEC26 LIS/FRA\nJ 320 C12Y156 DAZZB 3/ZZ"));
    assert_eq!((status(&rest), rest.notes[0].as_str()), (Status::NoAction, "ZZ413/2026-12-14/LIS is flown by D-AZZB."));
}

#[test]
fn a_turn_that_a_message_makes_too_short_opens_a_case() {
    let airline = lisbon().flies("D-AZZB", &["ZZ1 FRA MUC 08:00 09:00", "ZZ2 MUC FRA 09:45 10:40"]);
    let update = Live::new(&airline, "07:00").hear(&asm("EQT\nZZ412/14DEC26\nZZ413/14DEC26\nJ 320 Y180 DAZZB"));
    assert_eq!(
        (status(&update), told(&update)),
        (Status::Running, vec!["ZZ412/2026-12-14/FRA is delayed 25 min (other)".into()])
    );
}

#[test]
fn a_change_of_aircraft_that_breaks_a_rule_is_escalated() {
    let airline = lisbon().row("aircraft", "D-AZZC,A320,100,30,FRA").booking("B1", 150, "ZZ412");
    let update = Live::new(&airline, "09:00").hear(&asm("EQT\nZZ412/14DEC26\nZZ413/14DEC26\nJ 320 Y100 DAZZC"));
    assert!(update.answer.unwrap().reason.unwrap().contains("this now breaks: ZZ412"));
}

#[test]
fn a_new_flight_takes_its_place_and_bookings_keep_their_legs() {
    let mut live = Live::new(&lisbon().booking("B1", 150, "ZZ413"), "05:00");
    let new = "NEW POSI\nZZ9001/14DEC26\nP 320 Y180 DAZZB\nFRA140800 STR140845\nFRASTR 10/XX123";
    let update = live.hear(&asm(&format!("TIM\nZZ9001/14DEC26\nFRA140805 STR140850\n//\n{new}")));
    assert_eq!(
        update.notes,
        ["ZZ9001/2026-12-14/FRA is added, to STR; is flown by D-AZZB; leaves at 08:05Z, 5 min late."]
    );
    assert!(live.hear(&asm(new)).network.is_none());
    let decision = live.decide(&asm("CNL\nZZ413/14DEC26"));
    assert_eq!(decision.baseline.unwrap().impact.stranded_passengers, 150);
}

#[test]
fn a_renumbered_flight_answers_to_its_new_number() {
    let mut live = Live::new(&lisbon(), "09:00");
    live.hear(&asm("FLT\nZZ412/14DEC26 ZZ8412/14DEC26"));
    assert_eq!(told(&live.hear("MVT\nZZ8412/14.DAZZA.FRA\nED1345")), ["ZZ412/2026-12-14/FRA is delayed 3 h (other)"]);
}

#[test]
fn what_cannot_be_done_is_asked_about() {
    for (parts, asks) in [
        ("TIM\nZZ412/14DEC26\nFRA141345 OPO141645", "does not fly to OPO"),
        ("TIM\nZZ412/15DEC26\nFRA151345 LIS151645", "no ZZ412 on 2026-12-15"),
        ("EQT\nZZ412/14DEC26\nJ 320 Y180 DAXXX", "\"DAXXX\" is not in aircraft.csv"),
        ("NEW\nZZ9/14DEC26\nJ 320 Y180\nFRA140800 STR140845", "names no aircraft"),
        ("TIM\nZZ412/31FEB26\nFRA141345 LIS141645", "line 4: \"ZZ412/31FEB26\" is not a flight"),
        ("MOV\nZZ412/14DEC26", "line 3: \"MOV\" is not known"),
    ] {
        let update = Live::new(&lisbon(), "07:00").hear(&asm(parts));
        assert!(update.network.is_none() && question(&update).contains(asks), "{}", question(&update));
    }
}
