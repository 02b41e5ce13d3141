//! The trade's shorthand, slips of the keyboard, and words that must not be passed over.

use crate::tests::{check, check_at, network};
use crate::words::{lexicon, slips};

#[test]
fn reads_the_desks_turns_of_phrase() {
    check(&[
        (
            "ZZ412/14/FRA +40 other",
            "ZZ412 held at gate 40 min | 412 will go 40 late | ZZ412 40 mins down on schedule | \
             ZZ412 est off blocks 1125z | ZZ412 not cancelled, just delayed 40 min | ZZ412 can't depart until 1125z | \
             ZZ412 delayed 30 min, sorry make that 40 | ZZ412 delayed 1h, make it 40 min | \
             ZZ412 delayed 40 min, awaiting pax with reduced mobility",
        ),
        ("ZZ412/14/FRA +180 other", "ZZ412 delayed 2 hours, make that 3 hours"),
        (
            "ZZ412/14/FRA +40 crew",
            "ZZ412 delayed 40 min awaiting crew from ZZ101 | ZZ412 delayed 40 min, waiting for the crew off ZZ101",
        ),
        (
            "ZZ412/14/FRA +20 weather; ZZ413/14/LIS +50 weather",
            "ZZ412 +20, ZZ413 +50 all deicing | fog: ZZ412 +20, ZZ413 +50",
        ),
        ("ZZ412/14/FRA cancelled other", "We have decided to drop 412 | scrap ZZ412"),
        (
            "ZZ412/14/FRA +30 other; ZZ413/14/LIS +30 other",
            "Servus ZZ412 and ZZ413 delayed 30 min | delay of 30 min for ZZ412 and for ZZ413",
        ),
        ("D-AZZB 10:00Z-16:00Z technical", "D-AZZB stays on the ground until 1600z | D-AZZB not flying until 1600z"),
        (
            "A1 10:00Z-22:00Z crew",
            "A1 out of hours, in rest until 2200z | A1 not legal until 2200z | A1 removed from duty until 2200z | \
             A1 off roster until 2200z | A1 sick until 2200z, A3 takes over | A1 sick until 2200z, A3 covering for A1 | \
             A1 sick until 2200z, A3 called out to replace him",
        ),
        ("LIS 13:00Z-16:00Z other", "LIS AD CLSD 2612141300-2612141600 | LIS nothing in or out 1300-1600z"),
        ("LIS 13:00Z-16:00Z outside_strike", "LIS closed 1300-1600z fire service strike"),
        ("FRA 10:00Z-11:00Z Some(0) None weather", "FRA departures on hold until 1100z, thunderstorm"),
    ]);
}

#[test]
fn reads_abbreviations_codes_and_bare_numbers() {
    check(&[
        (
            "ZZ412/14/FRA +90 technical",
            "412 dly 90 tech | 412 +90 hyd | ZZ412 DL41/0130 | ZZ412 DL93/41/0030/0100 | ZZ412 ED1215 DL41 | \
             ZZ412 dly 90 min (41) | ZZ412 +0130 IATA 46 | ZZ412 dly 1:30 code TD | 412 tech etd 1215z | \
             ZZ412 dep 1215z arr 1515z, elec fault | ZZ412 1045>1215z tech | ZZ412 ETD 141215Z, nlg insp",
        ),
        ("ZZ412/14/FRA +45 weather", "412 is 45 late, TSRA | ZZ412 dly 45 FZFG | ZZ412 +45 DL72"),
        ("ZZ412/14/FRA +45 crew", "ZZ412 dly 45 crew OOH | ZZ412 dly 45 min, c/c short | ZZ412 +45, FA sick"),
        ("?ow long", "ZZ412 dly 41 | ZZ412 dly 130 | ZZ412 delayed 10 | ZZ412 dly 2h+ | ZZ412 addl 30 min dly"),
        (
            "ZZ412/14/FRA cancelled other; ZZ413/14/LIS cancelled other",
            "412/413 cnx | cnx 412 n 413 | ZZ412 rotation cxld | ZZ412 and back cancelled | FRA-LIS-FRA cancelled",
        ),
        (
            "ZZ412/14/FRA +30 other; ZZ413/14/LIS +45 other; D-AZZB 10:00Z-11:00Z technical",
            "412 +30 413 +45, ZB aog til 11z | 412 dly 30 / 413 dly 45 / ZB tech till 1200L",
        ),
        ("ZZ413/14/LIS +120 other", "ZZ412 delayed 2 hours. Correction, ZZ413 | ZZ413 delayed 1h, sorry 2h"),
        ("A2 10:00Z-open crew", "F/O 412 sick | SFO on 412 unwell | 412 FO fatigued"),
        ("?the roster has A2", "Captain A2 sick"),
    ]);
}

#[test]
fn reads_short_names_and_verbs_that_are_left_out() {
    check(&[
        (
            "D-AZZB 10:00Z-14:00Z technical",
            "ZB u/s till 14z | ZZB tech, ETR 1400z | D-ZB inop 4h | AZZB wheel change, 4 hrs | \
             D-AZZB needs new tyre, ready by 1400z",
        ),
        ("?", "D-AZZB hyd leak | D-AZZB APU inop, MEL C, 3 days | ZC aog 4h | ZZ412 cnx / ZC aog til 14z"),
        ("FRA 12:00Z-14:00Z other", "EDDF closed 12-14z | eddf clsd 1200/1400Z | FRA closed 13 to 15 local"),
        ("FRA 10:00Z-11:00Z None Some(0) weather", "FRA fog, no arrivals until 1100z | FRA arrs stopped til 11z FG"),
        ("FRA 10:00Z-12:00Z None Some(10) other", "FRA arrival rate 10 until 12z | FRA rate 10/60 arrivals til 12z"),
        (
            "ZZ412/14/FRA OPO 13:10Z weather",
            "412 div LPPR wx ETA 1310z | ZZ412 diverting Porto 1310z, fog | ZZ412 dvrtd opo, ldg 1310z, TS",
        ),
        ("?not due out", "ZZ412 air return, landing 1130z"),
    ]);
    let returns = "ZZ412 ATB, ldg 1130z, smoke | ZZ412 returning to FRA, ETA 1230L, eng vibration";
    check_at(&network(), "2026-12-14T11:00:00Z".parse().unwrap(), &[("ZZ412/14/FRA FRA 11:30Z technical", returns)]);
}

#[test]
fn mends_slips_in_words_and_never_in_names() {
    check(&[
        ("ZZ412/14/FRA +120 technical", "ZZ412 dealyed 2 hours hydralic leak | ZZ412 deleyed 2 huors, techincal"),
        ("ZZ412/14/FRA cancelled weather", "ZZ412 cancled, waether | ZZ412 cncld thunderstrom"),
        (
            "?",
            "ZZ421 dealyed 2 hours | D-AZBZ AOG 2h | FAR closed 2h | ZZ412 relayed 2 hours | ZZ412 delayed tow hours",
        ),
    ]);
}

#[test]
fn no_key_word_is_taken_for_a_slip() {
    let mut words = lexicon::lines(include_str!("../../data/key_words.txt")).flat_map(str::split_whitespace);
    assert_eq!(words.find(|word| slips::meant(word).is_some()), None);
    assert_eq!(["closer", "store", "minuet", "engage"].map(slips::meant), [None; 4]);
}

#[test]
fn asks_about_a_word_that_could_change_the_meaning() {
    check(&[
        (
            "?",
            "ZZ412 poss dly 2h | ZZ412 prob cnx | ZZ412 mabye cancelled | ZZ412 mite be cancelled | ZZ412 nto cancelled | \
             request to cancel ZZ412 | ZZ412 cnx, pending approval | ZZ412 stby for cancellation | TEST ZZ412 cancelled | \
             ZZ412 cancellation declined | ZZ412 cancelled daily | ZZ412 cancelled next Tuesday | ZZ412 rtn delayed 2h | \
             drill: FRA closed until 12z | ZZ412 delayed 2h, Nebel",
        ),
        ("ZZ412/14/FRA cancelled technical", "ZZ412 cnx hyd accumulator leak | Weber says ZZ412 is cancelled, tech"),
    ]);
}
