//! Everyday wordings, which count only of the right subject and with the right thing after them.

use crate::tests::{check, check_at, network};

#[test]
fn reads_a_trouble_in_everyday_words() {
    check(&[
        (
            "ZZ412/14/FRA +75 weather",
            "ZZ412 won't get away until 1200z, snow | ZZ412 not leaving before 1200z due snow | \
             ZZ412 is subject to a 75 minute weather delay | ZZ412 RETIMED TO DEP 1200Z DUE WX | \
             ZZ412 later by 75 min, snow",
        ),
        (
            "ZZ412/14/FRA cancelled weather",
            "412 not going today, snow | ZZ412 dropped due wx | we are not going to operate ZZ412 today, snow",
        ),
        (
            "D-AZZB 10:00Z-15:00Z technical",
            "D-AZZB is not flyable until 1500z | D-AZZB grounded, MX quoting 5 hrs | D-AZZB AOG, fix by 1500z | \
             D-AZZB AOG, ETR slipped to 1500z | D-AZZB is AOG, should be fixed in about 5 hours",
        ),
        ("LIS 10:00Z-12:00Z None Some(0) weather", "LIS fog, nothing landing until 1200z"),
        (
            "?",
            "pull ZZ412 forward | ZZ412 APU, not running | D-AZZB wifi, offline until 1500z | D-AZZB not back until 1700z | \
             ZZ412 APU failed and not running | D-AZZB broken tray table | A1 on duty until 1800z, feeling sick | \
             D-AZZB AOG for at least the rest of the day | D-AZZB AOG, engineers expect in 2 hours | \
             A1 not operating ZZ412 | D-AZZB AOG, engineers need 2 hours to get there",
        ),
    ]);
}

#[test]
fn reads_an_alternate_and_its_time_past_the_reason() {
    let table = [
        (
            "ZZ412/14/FRA OPO 14:00Z weather",
            "ZZ412 DIVERTED OPO DUE WX BLW MIN ETA OPO 1400Z | 412 holding over LIS then diverting to OPO, fog, est 1400z",
        ),
        ("ZZ412/14/FRA BOD 14:00Z weather", "412 diverting Bordeaux, fog, eta 1400z"),
        ("?new departure or the new arrival", "ZZ412 estimating 1410z"),
    ];
    check_at(&network(), "2026-12-14T13:10:00Z".parse().unwrap(), &table);
}
