//! Known words that turn the news into something else, beside those that leave it as it is.

use crate::answered;
use crate::tests::{check, network, now};

#[test]
fn asks_about_a_word_around_the_verb_that_has_no_part_in_the_news() {
    check(&[
        (
            "?what exactly is disrupted",
            "FRA closed for A380 | FRA closed to VFR traffic until 1400z | FRA closed until 1400z, cargo only | \
             FRA desk closed until 1400z | FRA was closed for 2 hours | \
             ZZ412 tow cancelled | ZZ412 cancellation rejected | cancel ZZ412 catering | ok to cancel ZZ412 | \
             ZZ412 crew 20 min late | D-AZZA was AOG for 3 hours | A1 hotel unavailable today | A1 unavailable by phone",
        ),
        ("?Is it confirmed", "check ZZ412 cancelled | confirm ZZ412 cancelled | ZZ412 cancelled, pls check"),
        ("?also names", "D-AZZA hit D-AZZB, AOG | A1 with A2 who is sick | ZZ412 takes over from ZZ413 cancelled"),
        (
            "?",
            "FRA forecast closed | FRA expected closed 1400-1600z | who said ZZ412 is cancelled | A1 is sick of waiting | \
             ZZ412 captain is sick of waiting | AOG desk called about D-AZZA | ZZ412 made up 20 min delay | \
             ZZ412 facing cancellation | looking at cancelling ZZ412 | Idea from Tom: cancel ZZ412 | \
             no decision made, ZZ412 cancelled | ZZ412 cancelled wx, wrong flight | Sickness: A1, A2 both off today",
        ),
        (
            "FRA 10:00Z-14:00Z weather",
            "FRA closed to all traffic until 1400z, fog | FRA closed for snow clearing until 1400z",
        ),
        ("FRA 10:00Z-12:00Z None Some(0) other", "FRA closed to incoming flights until 1200z"),
        ("ZZ412/14/FRA +30 other", "ZZ412 pushback delayed 30 min | ZZ412 150 pax delayed 30 min"),
        ("?the whole delay", "ZZ412 further delayed by 30 min"),
        (
            "ZZ412/14/FRA cancelled crew",
            "we were forced to cancel ZZ412, no crew | please be aware ZZ412 is cancelled, no crew",
        ),
    ]);
}

#[test]
fn a_verb_or_one_name_answers_it() {
    for (report, answer, expected) in [
        ("ok to cancel ZZ412, tech", "yes", "ZZ412/14/FRA cancelled technical"),
        ("FRA desk closed until 1400z", "closed", "FRA 10:00Z-14:00Z other"),
        ("D-AZZA hit D-AZZB, AOG", "D-AZZB", "D-AZZB 10:00Z-open technical"),
        ("D-AZZA hit D-AZZB, AOG", "D-AZZB AOG", "D-AZZB 10:00Z-open technical"),
        ("cancel ZZ412 instead of ZZ413", "ZZ412 cancelled", "ZZ412/14/FRA cancelled other"),
    ] {
        let mended = answered(report, answer, &network(), now()).unwrap();
        check(&[(expected, &mended)]);
    }
}

#[test]
fn a_cause_is_not_taken_from_a_name_or_given_to_the_wrong_flight() {
    check(&[
        (
            "?which cause applies",
            "ZZ412 delayed 2 hours, bird screen missing | ZZ412 delayed 2 hours, security seal missing | \
             ZZ412 delayed 1h, fuel spill on stand | ZZ412 delayed 1h, ZZ413 delayed 1h, tech | Fog. ZZ412 delayed 1h. ZZ413 delayed 1h.",
        ),
        ("ZZ412/14/FRA cancelled weather; ZZ413/14/LIS cancelled weather", "snow LIS: 412 cnx, 413 cnx"),
        (
            "ZZ412/14/FRA +35 technical",
            "ZZ412 dlyd 35 min, cargo door wont latch | ZZ412 dlyd 35 min, part not available",
        ),
        ("FRA 10:00Z-10:30Z airport", "Tower advises FRA closed for 30 min, rwy inspection"),
        ("FRA 10:00Z-10:30Z weather", "FRA closed for 30 min, lightning overhead"),
    ]);
}
