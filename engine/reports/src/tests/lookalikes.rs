//! Wordings that differ by a word or two, of which only some are plain news.

use crate::answered;
use crate::tests::{check, check_at, network, now};

#[test]
fn a_cancelled_flight_has_no_new_time() {
    check(&[
        (
            "?says more than one",
            "ZZ412 cancelled, ETD 1600Z | ZZ412 cancelled, now 1600Z | ZZ412 cnx ETA 1800Z | \
             ZZ412 ETD 1600Z cancelled | ZZ412 cancelled due fog ETD 1600Z | ZZ412 cancelled, will operate at 1600Z | \
             ZZ412 cancelled, 1600Z | ZZ412 cancelled. Departs 1600Z | ZZ412 cancelled, was 1045Z now 1600Z | \
             ZZ412 cancelled, heading to Porto",
        ),
        (
            "ZZ412/14/FRA cancelled other",
            "ZZ412 cancelled, was ETD 1600Z | ZZ412 cancelled, STD 1045Z | ZZ412 cancelled, dep 1045Z | \
             ZZ412 cancelled at 0955Z | ZZ412 cancelled, next flight 1800Z | ZZ412 cancelled, pax going to MAD | \
             ZZ412 cancelled, pax rebooked on the 1800Z",
        ),
        ("ZZ412/14/FRA cancelled weather", "ZZ412 cancelled, fog until 1400Z"),
    ]);
}

#[test]
fn a_verb_may_be_said_of_something_less() {
    check(&[
        (
            "?what exactly is disrupted",
            "ZZ412 cancelled pax 3 | ZZ412 cancelled 3 bookings | ZZ412 cnx catering | ZZ412 cancelled bags: 4 | \
             A1 sick with worry | A1 ill with envy | A1 sick to death of this | A1 sick about it",
        ),
        (
            "ZZ412/14/FRA cancelled other",
            "ZZ412 cancelled, pax 3 | ZZ412 cnx 150 pax affected | ZZ412 cnx pax rebooked",
        ),
        (
            "?how late is the flight itself",
            "ZZ412 boarding closed 10 min late | ZZ412 gate closed 10 min late | ZZ412 doors closed 10 min late | \
             ZZ412 boarding began 10 min late | ZZ412 report 20 min late | ZZ412 report time delayed 20 min",
        ),
        ("ZZ412/14/FRA +20 other", "ZZ412 reported 20 min late | ZZ412 reports 20 min delay"),
        (
            "?is the aircraft out of service",
            "D-AZZA tech log until 1500z | D-AZZA tech crew until 1500z | D-AZZA tech support until 1500z | \
             D-AZZA technical stop until 1500z | D-AZZA mx desk until 1500z",
        ),
        (
            "D-AZZA 10:00Z-15:00Z technical",
            "D-AZZA tech issue until 1500z | D-AZZA tech work until 1500z | D-AZZA mx until 1500z",
        ),
    ]);
}

#[test]
fn due_in_is_an_arrival() {
    check(&[
        (
            "ZZ412/14/FRA +50 other",
            "ZZ412 now due in 1435Z | ZZ412 now due into Lisbon 1435Z | ZZ412 now due at LIS 1435Z | \
             ZZ412 now due to land 1435Z",
        ),
        (
            "?",
            "ZZ412 now due into Madrid 1435Z | ZZ412 now due into FRA 1435Z | ZZ412 now due in 20 min | \
             ZZ412 due in 1435Z now | ZZ412 crew now due into FRA 1435Z | ZZ412 inbound now due in 1135Z | \
             ZZ412 part now due in 1435Z",
        ),
    ]);
}

#[test]
fn wont_needs_no_apostrophe() {
    check(&[
        ("ZZ412/14/FRA cancelled technical", "412 wont be operating, code 43"),
        (
            "?",
            "ZZ412 wont be cancelled | ZZ412 probably wont operate | A1 wont operate ZZ412 | \
             ZZ412 wont operate if fog stays | ZZ412 wont operate until 1400z | ZZ412 wont be late",
        ),
    ]);
}

#[test]
fn a_cause_may_be_a_code_or_the_refuellers() {
    check(&[
        ("ZZ412/14/FRA +45 weather", "ZZ412 delayed 45 min, cause 75 | ZZ412 delayed 45 min (cause: 75)"),
        (
            "ZZ412/14/FRA +45 other",
            "ZZ412 delayed 45 min, cause 75 bags missing | ZZ412 delayed 45 min, cause: 41 pax late",
        ),
        (
            "?",
            "ZZ412 cause 75 | ZZ412 fog will cause 75 | ZZ412 delayed 45 min, cause 75 or 41 | \
             ZZ412 delayed, cause 45",
        ),
        ("ZZ412/14/FRA +45 outside_strike", "ZZ412 delayed 45 min, refuellers are on strike"),
        ("ZZ412/14/FRA +45 own_strike", "ZZ412 delayed 45 min, our refuellers are on strike"),
        ("ZZ412/14/FRA +45 other", "ZZ412 delayed 45 min, refuellers late"),
        ("?", "refuellers on strike | ZZ412 refuellers on strike for 2 hours | ZZ412 delayed if refuellers strike"),
    ]);
}

#[test]
fn a_count_of_items_opens_a_report() {
    check(&[
        (
            "A1 10:00Z-open crew; D-AZZA 10:00Z-17:00Z technical",
            "Two things: A1 is sick until further notice, and D-AZZA is u/s until 1700Z",
        ),
        (
            "?",
            "Two options: cancel ZZ412, delay ZZ413 1h | Two things: cancel ZZ412 or delay it 2h | \
             Two things cancelled on ZZ412 | Two items u/s on D-AZZA | Two things: is ZZ412 cancelled, is A1 sick?",
        ),
    ]);
}

#[test]
fn an_estimate_off_blocks_has_its_reason() {
    check(&[
        ("ZZ412/14/FRA +75 technical", "ZZ412 est off blks 1200z, eng 2 ignitor u/s"),
        (
            "ZZ412/14/FRA +75 technical; D-AZZA 10:00Z-11:30Z technical",
            "ZZ412 est off blks 1200z, D-AZZA u/s until 1130z",
        ),
        (
            "?",
            "ZZ412 est off blks 1200z or later, eng u/s | ZZ412 est off blks unknown, APU u/s | \
             ZZ412 no est off blks before 1200z, APU u/s | ZZ412 est off blks 1200z if fixed, eng u/s",
        ),
    ]);
}

#[test]
fn a_flight_that_cannot_get_in_may_divert() {
    let airborne = "2026-12-14T13:00:00Z".parse().unwrap();
    check_at(
        &network(),
        airborne,
        &[
            ("ZZ412/14/FRA OPO 14:10Z weather", "ZZ412 cant get into LIS (fog), going to OPO, ETA 1410Z"),
            (
                "?",
                "ZZ412 cant get into LIS | ZZ412 cant get into LIS, ETA 1410Z | ZZ412 cant get into LIS until 1500Z | \
             ZZ412 cant get into OPO, ETA 1410Z | ZZ412 cant get into LIS, may go to OPO, ETA 1410Z | \
             if ZZ412 cant get into LIS, going to OPO, ETA 1410Z",
            ),
        ],
    );
}

#[test]
fn both_makes_a_list_of_two_names() {
    for (report, answer, expected) in [
        ("D-AZZA hit D-AZZB, AOG", "both", "D-AZZA 10:00Z-open technical; D-AZZB 10:00Z-open technical"),
        ("A1 says A2 is sick", "Both of them", "A1 10:00Z-open crew; A2 10:00Z-open crew"),
        ("A1 with A2 who is sick", "both", "A1 10:00Z-open crew; A2 10:00Z-open crew"),
        ("cancel ZZ412 instead of ZZ413", "both", "ZZ412/14/FRA cancelled other; ZZ413/14/LIS cancelled other"),
        ("ZZ412 cancelled, ETD 1200Z", "cancelled", "ZZ412/14/FRA cancelled other"),
        ("ZZ412 cancelled, ETD 1200Z", "delayed", "ZZ412/14/FRA +75 other"),
    ] {
        check(&[(expected, &answered(report, answer, &network(), now()).unwrap())]);
    }
    for report in [
        "A1 says A2 told A3 he is sick",
        "A1 sick, A2 arrives 1400z",
        "D-AZZA AOG, D-AZZB at LIS",
        "ZZ412 cancelled, ETD 1200Z",
        "ZZ412 delayed",
    ] {
        assert_eq!(answered(report, "both", &network(), now()), None, "{report}");
    }
}
