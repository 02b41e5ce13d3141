//! Reports told in everyday words, and the words that look like them but mean something else.

use crate::tests::{check, check_at, network};

#[test]
fn a_flight_that_goes_elsewhere_is_diverted_and_never_late() {
    let table = [
        (
            "ZZ412/14/FRA OPO 14:00Z weather",
            "412 making for Porto, fog in Lisbon, ETA 1400z | ZZ412 will land in OPO, ETA 1400z, wx | \
             412 heading for altn OPO, fog, eta 1400z | 412 couldn't get in at LIS, fog, going to Porto, eta 1400z",
        ),
        ("ZZ412/14/FRA OPO 13:05Z medical", "ZZ412 has landed in Porto OPO at 1305z instead of LIS, sick pax"),
        (
            "ZZ412/14/FRA FRA 14:00Z bird_strike",
            "ZZ412 took birds and is returning to Frankfurt, landing at 1400z | \
             412 ATB, bird strike, back on stand FRA 1400z",
        ),
        ("ZZ412/14/FRA +25 weather", "ZZ412 ETA LIS 1410z, headwinds | ZZ412 now expected into LIS at 1410z, wx"),
        (
            "?late into LIS, or diverted",
            "412 proceeding to alternate, eta 1410z | 412 coming back with smoke, eta 1450z | \
             ZZ412 scooting over to Beja, ETA 1410z | 412 unable to land at LIS, eta 1410z | \
             ZZ412 ETA 1410z, engineers going to Porto",
        ),
        ("?denies", "ZZ412 not heading for Porto, ETA 1400z | ZZ412 may be going to Faro, eta 1410z"),
    ];
    check_at(&network(), "2026-12-14T13:10:00Z".parse().unwrap(), &table);
}

#[test]
fn what_is_said_of_a_member_stops_no_flight_or_aircraft() {
    check(&[
        (
            "A2 10:00Z-13:00Z crew",
            "FO on 412 went home with a migraine, out for 3 hours | FO of ZZ412 is stuck in traffic, out for 3 hours | \
             FO on 412 has food poisoning and can't operate until 1300z | A2 has flu, off until 1300z",
        ),
        (
            "D-AZZB 10:00Z-13:00Z technical",
            "D-AZZB will not operate until 1300z | D-AZZB is going nowhere for 3 hours | \
             D-AZZB will not be available before 1300z | D-AZZB u/s, #2 bleed leak, ETR 1300z",
        ),
        (
            "ZZ412/14/FRA cancelled crew",
            "ZZ412 has no captain and will not operate | Captain of 412 is sick so it will not operate | \
             412 won't be going today, no crew | had to bin the 412, no crew",
        ),
        (
            "?",
            "A1 cannot operate ZZ412 | A2 had flu, back today | A2 has a migraine but will fly | ZZ412 not flying today",
        ),
    ]);
    let read = |report| crate::read(report, &network(), crate::tests::now()).unwrap();
    assert_eq!(read("A2 not flying today"), read("A2 sick today"));
}

#[test]
fn a_time_written_with_h_is_no_length() {
    check(&[
        ("ZZ412/14/FRA +95 other", "ZZ412 delayed to 13h20 local | ZZ412 delayed 12h20z | ZZ412 delay now 1h35"),
        ("D-AZZB 10:00Z-14:00Z technical", "D-AZZB AOG until 15h local | D-AZZB AOG 4H EST"),
        ("?", "ZZ412 delayed to 14h30 | D-AZZB AOG until 15h"),
    ]);
}

#[test]
fn a_cause_is_not_guessed_from_one_noun() {
    check(&[
        (
            "ZZ412/14/FRA +60 crew",
            "ZZ412 dly 1h due to non availability of cockpit crew | ZZ412 dly 1h, no cabin staff",
        ),
        (
            "ZZ412/14/FRA +60 other",
            "ZZ412 dly 1h, booking system down | ZZ412 dly 1h, our dispatch system is down | \
             ZZ412 dly 1h, cabin not cleaned | ZZ412 dly 1h\nRegards\nPetra Weber",
        ),
        ("ZZ412/14/FRA +60 technical", "ZZ412 dly 1h, slide blown at door 2L | ZZ412 dly 1h, they're changing a wheel"),
        ("ZZ412/14/FRA +60 atc", "ZZ412 dly 1h, Skyguide radar outage"),
        (
            "D-AZZB 10:00Z-14:00Z outside_damage",
            "D-AZZB aog 4h, hail dents | D-AZZB aog 4h, hail cracked the windscreen",
        ),
        ("FRA 10:00Z-12:00Z airport", "FRA closed until 12z, aircraft stuck on the runway"),
        (
            "?which cause",
            "ZZ412 dly 1h, earthquake in Lisbon | ZZ412 dly 1h, Amadeus system down | ZZ412 dly 1h, Langen radar outage | \
             D-AZZB aog 4h, hard landing in gusts",
        ),
    ]);
}

#[test]
fn reads_lists_pairs_and_lines() {
    check(&[
        (
            "ZZ412/14/FRA +30 weather; D-AZZB 10:00Z-13:00Z technical",
            "1) ZZ412 dly 30 min wx 2) D-AZZB aog 3h | 1. ZZ412 dly 30 min wx\n2. D-AZZB aog 3h | \
             412 +30 wx\nD-AZZB aog for\n3h",
        ),
        (
            "ZZ412/14/FRA +30 weather; ZZ413/14/LIS +45 technical",
            "412 +30 wx\n413 +45 tech | 412 30 late wx, 413 45 late tech",
        ),
        (
            "ZZ412/14/FRA cancelled weather; ZZ413/14/LIS cancelled weather",
            "Lisbon pair 412/413 cxld, fog | 412-413 cnx wx | 412 + back leg cnx, fog | duty mgr decision: cnx 412 413 wx",
        ),
        (
            "ZZ412/14/FRA +50 atc",
            "as agreed 412 is 50 late, ATC | ZZ412 delayed 30 mins, sorry make that 50 mins. ATC | ZZ412 DLYD 0050 DL81 | \
             ZZ412 dep 1135z iso 1045z, ATC | 412 looking at 1135z now, ATC | MCC to OCC: ZZ412 will slip by 50 min, ATC",
        ),
        ("FRA 10:00Z-12:00Z Some(0) None weather", "no departures out of FRA until 1200z, snow"),
        (
            "?",
            "If the fog stays\nZZ412 is cancelled | ZZ412 will not\nbe cancelled | awaiting manager decision: cancel ZZ412 | \
             options: 1) cancel ZZ412 2) delay ZZ413 2h | no departures out of FRA were affected",
        ),
    ]);
}

#[test]
fn a_verb_is_not_shared_with_a_bystander() {
    check(&[
        ("D-AZZB 10:00Z-14:00Z technical", "D-AZZB AOG 4h, D-AZZA available | D-AZZA ok, D-AZZB AOG 4h"),
        ("A1 10:00Z-14:00Z crew", "A1 sick for 4h, A3 called out | A1 sick for 4h, A3 will cover"),
        ("MUC 10:00Z-14:00Z other", "MUC closed until 1400z, FRA ok"),
        ("A1 10:00Z-14:00Z crew; A2 10:00Z-14:00Z crew", "Captain A1 and FO A2 sick for 4h"),
        ("FRA 10:00Z-14:00Z weather; MUC 10:00Z-14:00Z weather", "Storm: FRA and MUC closed until 1400z"),
        ("?also names", "Hi from Frankfurt, MUC closed until 1400z | A1 says A2 is sick today"),
        (
            "?may be only",
            "ZZ412 deicing cancelled | ZZ412 aircraft swap cancelled | the engineer for ZZ412 is delayed 1 hour | \
             D-AZZB tug u/s for 2 hours | FRA check-in closed until 1200z | FRA hangar closed today | \
             FRA closed to cargo flights until 1400z",
        ),
    ]);
}
