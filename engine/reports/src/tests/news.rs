//! Ends that nobody knows, better news, slots, and the clock of a whole report.

use crate::tests::{check, check_at, network};

#[test]
fn a_trouble_needs_no_end() {
    check(&[
        (
            "D-AZZA 10:00Z-open technical",
            "D-AZZA AOG | D-AZZA AOG, no estimate yet | D-AZZA AOG no ETR | D-AZZA u/s UFN | D-AZZA AOG, ETR TBA | \
             D-AZZA grounded until further notice | D-AZZA AOG TBC | D-AZZA AOG, no ETA for repair | \
             D-AZZA is out of service indefinitely | D-AZZA AOG, hyd leak engine 2, ETS unknown | D-AZZA tech, no ETR | \
             D-AZZA AOG, we don't know how long | D-AZZA AOG. No estimate for when it will be fixed | D-AZZA down UFN | \
             ZZ412 AOG, no estimate | ZZ412 has gone tech | ZZ412 delayed indefinitely, hydraulic leak | \
             ZZ412 delayed due tech, no ETD | ZZ412 delayed, D-AZZA AOG, no estimate | D-AZZA AOG, duration unknown | \
             ZZ412 delayed, aircraft AOG, no estimate | D-AZZA went tech this morning | D-AZZA AOG, no ETR/ETS yet | \
             D-AZZA AOG, no estimated time of repair | D-AZZA AOG for an indefinite period | D-AZZA AOG awaiting parts | \
             D-AZZA AOG, engineers can't give an estimate yet | D-AZZA AOG, not sure when it will be back",
        ),
        ("D-AZZA at FRA 10:00Z-open technical", "D-AZZA AOG at FRA, no estimate yet"),
        (
            "D-AZZA 10:00Z-open, update 10:45Z technical",
            "D-AZZA AOG, next update 10:45 | D-AZZA AOG next info 1045Z | D-AZZA AOG NI 1045 | D-AZZA AOG, update in 45 min | \
             D-AZZA AOG, engineers will advise by 10:45Z | D-AZZA AOG, no ETR, next update due 1145 local | \
             ZZ412 delayed, hydraulic leak, next update at 1045Z | D-AZZA AOG engineers arrive 1045Z",
        ),
        (
            "FRA 10:00Z-open other",
            "FRA closed | Frankfurt airport is closed until further notice | FRA closed today UFN",
        ),
        ("FRA 12:00Z-open weather", "FRA closed from 12:00Z UFN, snow | FRA closes at 12:00Z due to snow"),
        ("FRA 10:00Z-open, update 11:00Z weather", "FRA closed due to snow, next update 1100Z"),
        ("FRA 10:00Z-open Some(10) None other", "FRA limited to 10 departures per hour"),
        ("A1 10:00Z-open crew", "captain of ZZ412 sick | A1 sick UFN | A1 sick, standby called"),
        (
            "D-AZZA 10:00Z-14:00Z technical",
            "D-AZZA AOG until 14:00Z, next update 11:00Z | D-AZZA is grounded for a while until 14:00Z",
        ),
        (
            "ZZ412/14/FRA cancelled technical; D-AZZA 10:00Z-open technical",
            "ZZ412 cancelled. D-AZZA grounded | ZZ412 cancelled, aircraft AOG, no estimate",
        ),
    ]);
}

#[test]
fn an_end_that_cannot_be_read_is_not_taken_for_none() {
    check(&[(
        "?",
        "D-AZZA AOG for a while | D-AZZA AOG for a few hours | D-AZZA AOG until lunchtime | D-AZZA AOG until 25:00 | \
         D-AZZA AOG for 4 Stunden | D-AZZA AOG bis morgen | D-AZZA AOG, back soon | D-AZZA AOG, ETR 14 | D-AZZA AOG 1400Z | \
         D-AZZA AOG overnight | D-AZZA AOG, part ETA 1500Z then 2 hrs to fit | D-AZZA AOG, ETR 1400Z TBC | \
         D-AZZA AOG at least 4 hours, no estimate | D-AZZA was AOG, now fixed | D-AZZA APU u/s | ZZ412 wx radar u/s | \
         FRA check-in closed | FRA runway closed | D-AZZA may be AOG | D-AZZA AOG, next update 0900Z | \
         ZZ412 delayed indefinitely, fog | ZZ412 delayed, no estimate | ZZ412 cancelled TBC | ZZ412 cancelled UFN | \
         ZZ412 delayed 2 hours, D-AZZA AOG | D-AZZA AOG and D-AZZB AOG, both until 14:00Z | A1 sick for some days | \
         D-AZZA AOG, engineers expected to finish 1400Z",
    )]);
}

#[test]
fn a_flight_with_a_fault_stays_and_the_one_before_it_lands() {
    let reports = "ZZ412 AOG, no estimate | ZZ412 delayed indefinitely, hydraulic leak";
    for (now, from) in [("09:00", "09:00"), ("11:00", "10:45")] {
        let now = format!("2026-12-14T{now}:00Z").parse().unwrap();
        check_at(&network(), now, &[(&format!("D-AZZA {from}Z-open technical"), reports)]);
    }
}

#[test]
fn only_a_flight_just_due_out_leaves_the_place_in_doubt() {
    for (now, expected) in [("11:00", "?still at FRA"), ("12:00", "D-AZZA 12:00Z-open technical")] {
        check_at(&network(), format!("2026-12-14T{now}:00Z").parse().unwrap(), &[(expected, "D-AZZA AOG")]);
    }
}

#[test]
fn better_news_ends_a_trouble() {
    check(&[
        (
            "D-AZZA 09:59Z-10:00Z other",
            "D-AZZA serviceable | D-AZZA is back in service | D-AZZA released to service | D-AZZA fixed | \
             D-AZZA is now serviceable at FRA | D-AZZA repaired and released to service | D-AZZA no longer AOG | \
             D-AZZA released | D-AZZA update: now serviceable",
        ),
        ("D-AZZA 09:59Z-10:00Z technical", "D-AZZA hydraulic leak fixed"),
        (
            "D-AZZA 10:00Z-11:00Z other",
            "D-AZZA serviceable at 11:00Z | D-AZZA new ETR 1100Z | D-AZZA now expected back at 12:00 local | \
             D-AZZA ETR now 1100Z | D-AZZA will be back in service in an hour | D-AZZA new ETR 11:00 | \
             D-AZZA ETR brought forward to 1100Z | D-AZZA ETR slipped to 1100Z | D-AZZA revised estimate 1100Z",
        ),
        ("D-AZZA 09:29Z-09:30Z other", "D-AZZA serviceable since 09:30Z"),
        ("FRA 09:59Z-10:00Z other", "FRA reopened | FRA is open again | Frankfurt airport has reopened"),
        ("FRA 10:00Z-11:00Z other", "FRA reopens at 11:00Z"),
        ("A1 09:59Z-10:00Z other", "captain of ZZ412 is fit again | A1 fit to fly"),
        ("ZZ412/14/FRA +1 other", "ZZ412 now on time | ZZ412 is back on schedule | ZZ412 delay cancelled"),
        ("FRA 10:00Z-12:00Z other", "FRA closed, reopens at 12:00Z"),
        (
            "?",
            "D-AZZA not yet serviceable | FRA may reopen | D-AZZA serviceable? | D-AZZA will be fixed | D-AZZA being fixed | \
             FRA reopened for departures only | D-AZZA serviceable soon | once D-AZZA is fixed | D-AZZA APU serviceable | \
             D-AZZA fixed but needs a test flight | D-AZZA serviceable tomorrow | FRA has not reopened | \
             D-AZZA released for maintenance | \
             D-AZZA should be serviceable | D-AZZA new ETR 14:00 | D-AZZA leak fixed, still AOG | cancel the delay on ZZ412",
        ),
    ]);
}

#[test]
fn a_slot_is_a_take_off_in_utc() {
    let mut network = network();
    let frankfurt = network.find_airport("FRA").unwrap();
    network.airports[frankfurt].taxi_out = Some(20);
    let table = [
        (
            "ZZ412/14/FRA +55 atc",
            "ZZ412 CTOT 1200 | ZZ412 EDCT 1200Z | ZZ412 held by ATC, wheels up 12:00 | ZZ412 slot 1200 | \
             ZZ412 revised CTOT 1200 | ZZ412 CTOT improved to 1200 | New slot for ZZ412 is 1200 | ZZ412 wheels-up time 1200 | \
             ZZ412 CTOT improved from 1230 to 1200 | ZZ412 new CTOT 1200 (was 1230) | ZZ412 CTOT 1200, all times local | \
             ZZ412 delayed due ATC slot 1200 | ZZ412 slot moved to 1200 | ZZ412 ETD 1140Z, CTOT 1200 | \
             ZZ412 slot improved, now 1200",
        ),
        ("ZZ412/14/FRA +1 atc", "ZZ412 CTOT 1105 | ZZ412 CTOT improved to 1100"),
        ("?which slot", "ZZ412 CTOT 0930 | ZZ412 missed CTOT 1200"),
        ("?does not fit", "ZZ412 delayed 3 hours, CTOT 1200"),
        (
            "?only the slot",
            "ZZ412 slot cancelled | ZZ412 CTOT cancelled | Cancel the slot for ZZ412 | ZZ412 CTOT 1200 cnl | \
             ZZ412 EDCT has been cancelled",
        ),
        ("?", "ZZ412, CTOT cancelled | ZZ412 CTOT 1200, cancelled | ZZ412: regulation cancelled"),
        (
            "ZZ412/14/FRA cancelled atc",
            "ZZ412 cancelled, no slot | ZZ412 cancelled due to ATC slot | ZZ412 cancelled ATC flow",
        ),
    ];
    check_at(&network, crate::tests::now(), &table);
}

#[test]
fn a_report_may_name_its_clock_once() {
    check(&[
        ("ZZ412/14/FRA +180 other", "ZZ412 now departs 13:45. ALL TIMES UTC | All times are local: ZZ412 new ETD 1445"),
        ("FRA 12:00Z-15:00Z other", "FRA closed 1200-1500 (all times Z) | ALL TIMES GMT\nFRA closed 1300-1600 local"),
    ]);
}
