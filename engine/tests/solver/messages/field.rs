//! Messages as stations and weather offices write them.

use model::reported::{Reported, outstanding};
use recovery::arbitration::Status;

use super::{Live, asm, departure, lisbon, mvt, question, status, told};
use crate::airline::{at, changed};

#[test]
fn a_return_to_the_ramp_needs_no_time() {
    for (texts, leaves) in [
        (&["AD1048 RR\nED141330\nDL41/0245"][..], "13:30"),
        (&["AD1048 EA1340 LIS RR ED141330"], "13:30"),
        (&["AD1048", "RR\nNI141200"], "12:00"),
        (&["AD1048", "RR"], "11:40"),
        (&["AD1048 RR", "AD1205/1215"], "12:05"),
    ] {
        let mut live = Live::new(&lisbon(), "11:10");
        texts.iter().for_each(|lines| drop(live.hear(&mvt("FRA", lines))));
        assert_eq!(departure(&live, "ZZ412"), Some(at(leaves)), "{texts:?}");
    }
}

#[test]
fn a_flight_that_turns_back_diverts_to_its_origin_however_that_is_written() {
    for (lines, on_blocks) in [
        ("FR EA1150\nSI RETURNING WITH A CRACKED WINDSHIELD", "11:55"),
        ("FR\nEA 1150 FRA", "11:55"),
        ("AD1047/1059 EA1340 LIS\nFR EA1150Z", "11:55"),
        ("EA1150FRA", "11:55"),
        ("FR EB1158", "11:58"),
        ("FR", "11:58"),
        ("FR\nAA1120/1124", "11:24"),
    ] {
        let mut live = Live::new(&lisbon(), "11:25");
        live.hear(&mvt("FRA", "AD1047/1059 EA1340 LIS"));
        let expected = format!("ZZ412/2026-12-14/FRA diverts to FRA, on blocks {on_blocks}Z (other)");
        assert_eq!(told(&live.hear(&mvt("FRA", lines))), [expected], "{lines}");
    }
}

#[test]
fn a_late_take_off_makes_the_arrival_late() {
    for (texts, arrives) in [
        (&["AD1050 EO1235\nSI WAITING FOR DE-ICING"][..], "15:25"),
        (&["AD1050", "EO1235"], "15:25"),
        (&["AD1050 NI141225"], "15:25"),
        (&["AD1050/1235"], "15:25"),
        (&["AD1050 EO1235 EA1510 LIS"], "15:15"),
        (&["AD1050 EO1235", "AD1050 EO1205"], "14:55"),
    ] {
        let mut live = Live::new(&lisbon(), "11:15");
        let statuses = Vec::from_iter(texts.iter().map(|lines| status(&live.hear(&mvt("FRA", lines)))));
        assert!(statuses.contains(&Status::Running), "{texts:?}");
        let waiting = live.waiting();
        assert_eq!(
            (changed(&waiting, "ZZ412").arrival, changed(&waiting, "ZZ413").departure),
            (at(arrives), at(arrives) + 30)
        );
    }
}

#[test]
fn a_sign_off_changes_nothing() {
    for ending in [
        "\n\nBRGDS,\nZZ STATION OPS",
        " RGDS/ANA",
        "\nBest regards\nDragan Dlouhy\nTel 069 6901234\nT2 GATE B44\nops24@example.com",
        "\nJ DOE / FRA HANDLING",
        "\nEND",
    ] {
        for text in [mvt("FRA", "ED141345\nDL41/0300"), asm("TIM TECH\nZZ412/14DEC26\nFRA141345 LIS141645")] {
            let update = Live::new(&lisbon(), "09:00").hear(&format!("{}{ending}", text.trim_end()));
            assert_eq!(told(&update), ["ZZ412/2026-12-14/FRA is delayed 3 h (technical)"], "{ending}");
            assert!(update.notes[1].contains("sign-off"));
        }
    }
}

#[test]
fn news_under_a_message_is_not_taken_for_a_sign_off() {
    for ending in ["FLIGHT NOW CANCELLED", "BRGDS\nACFT AOG", "DE141400"] {
        let update = Live::new(&lisbon(), "09:00").hear(&mvt("FRA", &format!("ED141345\n{ending}")));
        assert!(question(&update).contains("line 4"), "{ending}");
    }
}

#[test]
fn snow_closes_an_airport_until_a_report_comes_without_it() {
    for group in ["R/SNOCLO", "SNOCLO", "R88/SNOCLO", "NOSIG R/SNOCLO", "R88/4999//", "BLACKAMB"] {
        let mut live = Live::new(&lisbon(), "12:55");
        let update = live.hear(&format!("METAR LPPT 141250Z 33012KT 3000 SN BKN007 M03/M04 Q1009 {group}="));
        assert_eq!(told(&update), ["LIS is closed from 12:50Z until 14:50Z (weather)"], "{group}");
        assert_eq!(status(&update), Status::Running);
        let reports = Reported::all(&live.network, live.now, &update.disruptions);
        assert!(outstanding(&live.network, live.now, &reports)[0].is_some());
        live.hear("METAR LPPT 141320Z 33012KT 5000 BKN007 M03/M04 Q1009 R88/CLRD60");
        assert_eq!((outstanding(&live.network, live.now, &reports), live.waiting().legs), (vec![None], vec![]));
    }
    let mut live = Live::new(&lisbon(), "10:25");
    live.hear("METAR EDDF 141020Z 33012KT //// SN M03/M04 Q1009 R/SNOCLO");
    assert_eq!(departure(&live, "ZZ412"), Some(at("12:20")));
}
