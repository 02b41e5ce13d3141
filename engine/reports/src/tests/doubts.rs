//! Reports that look like a disruption and may be none, beside those like them that are one.

use crate::tests::check;

#[test]
fn asks_about_hearsay_and_believes_those_who_know() {
    check(&[
        (
            "?hearsay",
            "a passenger says ZZ412 is delayed 2 hours | twitter says LIS closed until 1600z | word is ZZ413 is 2h late | \
             they say MAD is closed until 1500z | I heard ZZ412 is cancelled | ZZ412 cancelled, so I hear | \
             ZZ412 cancelled according to a passenger | seems ZZ412 is cancelled | looks like ZZ412 is cancelled | \
             I was told ZZ412 is cancelled | ZZ412 reportedly cancelled | please confirm ZZ412 cancelled | \
             ZZ412 delayed 2 hours, I guess | heard from a driver that ZZ412 is cancelled",
        ),
        (
            "ZZ412/14/FRA +40 other",
            "OCC says ZZ412 is delayed 40 min | heard from the station, ZZ412 delayed 40 min | \
             ZZ412 delayed 40 min, pax told | looks like ZZ412 will be 40 min late | \
             ZZ412 delayed 40 min, passenger says he left a bag",
        ),
    ]);
}

#[test]
fn asks_about_what_only_could_happen() {
    check(&[(
        "?What is confirmed",
        "should fog persist we cancel ZZ412 | when fog comes ZZ412 is cancelled | we should cancel ZZ412 | \
         ZZ412 crew can take a delay of 2 hours | ZZ412 can be delayed 30 min | ZZ412 was going to be cancelled | \
         no captain by 1100z and we cancel ZZ412 | ZZ412 delayed 2 hours as long as the part comes | \
         ZZ412 delayed 2 hours, to be confirmed | FRA expected to close 1200-1400z | ZZ412 max delay 45 min",
    )]);
}

#[test]
fn a_fitting_or_a_job_is_not_the_aircraft_or_the_flight() {
    check(&[
        (
            "?is the aircraft itself out of service",
            "D-AZZA seat u/s 4 hours | ZZ412 seat u/s 4 hours | D-AZZA u/s seat 4 hours | D-AZZA IFE down till 1600z | \
             D-AZZA APU u/s 4 hours | D-AZZA pack 1 u/s until 1500z | D-AZZA brake u/s 4 hours, deferred | \
             D-AZZA seat repair 2 hours | D-AZZA catering unavailable until 1500z",
        ),
        (
            "D-AZZA 10:00Z-14:00Z technical",
            "D-AZZA AOG, toilet u/s, 4 hours | D-AZZA engine u/s 4 hours | D-AZZA slide u/s, ETR 1400z",
        ),
        ("?the time given is for", "D-AZZA AOG, parts not available until 1500z"),
        ("?how late is the flight itself", "ZZ412 crew bus delayed 20 min | ZZ412 fuel truck 20 min late"),
        ("ZZ412/14/FRA +20 other", "ZZ412 catering delay 20 min | ZZ412 boarding delayed 20 min"),
        ("?it may be only", "FRA train station closed until 1500z"),
    ]);
}

#[test]
fn passes_over_no_number_bound_or_second_verb() {
    check(&[
        ("?what is meant by", "ZZ412 cnld 71 | ZZ412 delayed 30 min, actually 50 | ZZ412 delayed 30 min, more like 60"),
        ("?no single", "D-AZZA AOG 6 hrs min"),
        ("?ZZ413", "cancel ZZ412, keep ZZ413 | keep ZZ413, cancel ZZ412 | cancel ZZ412 and upgrade ZZ413"),
        ("?ZZ413", "cancel ZZ412 instead of ZZ413 | delay ZZ412 30 min for ZZ413 | upgrade ZZ413, cancel ZZ412"),
        ("?ZZ413", "apart from ZZ413, ZZ412 cancelled | boarding ZZ413, ZZ412 delayed 30 min"),
        ("?also names", "A3 in for A1 who is sick today"),
        ("?MUC", "FRA closed until 1200z, alternate MUC"),
    ]);
}
