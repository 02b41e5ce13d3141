use std::sync::LazyLock;

use model::network::Network;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::tests::{FRAGMENTS, brief, network, now};
use crate::{Missing, answered, read, read_or_ask};

static NETWORK: LazyLock<Network> = LazyLock::new(network);

/// Each line is a report, its answers in turn, and the reading in the end.
const TALKS: &str = "\
ZZ412 delayed, hyd leak | 45 | ZZ412/14/FRA +45 technical
ZZ412 delayed 2-3 hours, fog | 3 hours | ZZ412/14/FRA +180 weather
ZZ412 delayed a further 30 minutes | 90 min | ZZ412/14/FRA +90 other
ZZ412 delayed 2h, ETD 1345Z | b | ZZ412/14/FRA +180 other
ZZ412 now departs 13:45, no crew | local | ZZ412/14/FRA +120 crew
ZZ412 delayed, no crew | cancelled | ZZ412/14/FRA cancelled crew
ZZ412 delayed, hyd leak | ZZ412 delayed 2 hours | ZZ412/14/FRA +120 technical
Tomorrow's ZZ421 cancelled, fog | a | ZZ412/15/FRA cancelled weather
ZZ700 cancelled | from Madrid | ZZ700/14/MAD cancelled other
The Lisbon flight is late | ZZ413, 40 min, fog | ZZ413/14/LIS +40 weather
The Lisbon flight is late | an hour | 413 | ZZ413/14/LIS +60 other
ZZ412 delayed 2h, ZZ413 has a problem | delayed | 1 hour | ZZ412/14/FRA +120 other; ZZ413/14/LIS +60 other
ZZ412 delayed 2h, ZZ413 has a problem | leave it out | ZZ412/14/FRA +120 other
ZZ412 delayed 2h, ZZ413 may be cancelled | yes | ZZ412/14/FRA +120 other; ZZ413/14/LIS cancelled other
ZZ412 delayed 2h, same for 413 | ZZ413 delayed 1h | ZZ412/14/FRA +120 other; ZZ413/14/LIS +60 other
ZZ412 delayed 2h. ZZ412 cancelled | cancelled | ZZ412/14/FRA cancelled other
ZZ412 is not delayed 3 hours | 2 hours | ZZ412/14/FRA +120 other
ZZ412 delayed 3 hours, fog and hydraulic leak | weather | ZZ412/14/FRA +180 weather
ZZ412 cancelled, strike | pilots | ZZ412/14/FRA cancelled own_strike
A passenger says ZZ412 is delayed 2 hours | yes | ZZ412/14/FRA +120 other
ZZ412 cancelled, so I hear | a | ZZ412/14/FRA cancelled other
Word is FRA closed until 1400Z | confirmed | FRA 10:00Z-14:00Z other
D-AZZA seat u/s 4 hours | a | D-AZZA 10:00Z-14:00Z technical
D-AZZA AOG, parts not available until 1500Z | 1800Z | D-AZZA 10:00Z-18:00Z technical
ZZ412 fuel truck delayed 20 min | 35 min | ZZ412/14/FRA +35 other
ZZ412 cancelled forthwith | a | ZZ412/14/FRA cancelled other
ZZ412 diverted, fog | OPO, 1310z | ZZ412/14/FRA OPO 13:10Z weather
D-AZZA AOG for a while | no estimate | D-AZZA 10:00Z-open technical
D-AZZA AOG until lunchtime, bird strike | 1300z | D-AZZA 10:00Z-13:00Z bird_strike
D-AZZX grounded for 3 hours | D-AZZB | D-AZZB 10:00Z-13:00Z technical
D-AZZA AOG in Madrid for 4 hours | FRA | D-AZZA at FRA 10:00Z-14:00Z technical
Crew of ZZ412 sick until 18:00Z | b | A2 10:00Z-18:00Z crew
FRA closed 1200-1500, snow | UTC | FRA 12:00Z-15:00Z weather
FRA closed from 12:00Z until later | 1500z | FRA 12:00Z-15:00Z other
FRA runway 25 closed for 2 hours | 10 arrivals an hour | FRA 10:00Z-12:00Z None Some(10) other
Good morning | ZZ412 cancelled | ZZ412/14/FRA cancelled other";

fn talks() -> impl Iterator<Item = Vec<&'static str>> {
    TALKS.lines().map(|line| line.split(" | ").collect())
}

#[test]
fn an_answer_fills_the_piece_that_is_missing_and_keeps_the_rest() {
    let mut wrong = Vec::new();
    for talk in talks() {
        let [report, answers @ .., expected] = &talk[..] else { panic!("{talk:?}") };
        let answer = |report: String, answer: &&str| answered(&report, answer, &NETWORK, now());
        let report = answers.iter().try_fold(report.to_string(), answer).unwrap_or_default();
        let got = read(&report, &NETWORK, now()).map(|all| all.iter().map(brief).collect::<Vec<_>>().join("; "));
        if got.as_deref() != Ok(expected) {
            wrong.push(format!("{talk:?} became {report:?}: {got:?}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn every_choice_settles_its_question() {
    let mut dead_ends = Vec::new();
    for report in talks().map(|talk| talk[0]) {
        let question = read_or_ask(report, &NETWORK, now()).unwrap_err();
        for choice in &question.clarification.choices {
            let next = answered(report, &choice.answer, &NETWORK, now());
            if next.is_none_or(|next| read(&next, &NETWORK, now()) == Err(question.text.clone())) {
                dead_ends.push((report, choice.answer.clone()));
            }
        }
    }
    assert_eq!(dead_ends, []);
}

#[test]
fn a_question_says_what_is_understood_and_what_is_missing() {
    let asked = read_or_ask("ZZ412 +45 wx, ZZ700 cancelled", &NETWORK, now()).unwrap_err().clarification;
    let answers: Vec<&str> = asked.choices.iter().map(|choice| choice.answer.as_str()).collect();
    assert_eq!(answers, ["ZZ700/2026-12-14/FRA", "ZZ700/2026-12-14/MAD", "leave it out"]);
    assert_eq!((asked.understood.len(), asked.missing), (1, vec![Missing::Flight]));
}

#[test]
fn an_answer_that_settles_nothing_changes_nothing() {
    for (report, answer) in [("ZZ412 delayed", "soon"), ("something is late", "quite late"), ("ZZ412 not cnx", "yes")] {
        assert_eq!(answered(report, answer, &NETWORK, now()), None, "{report}");
    }
}

fn words() -> impl Strategy<Value = String> {
    let word = prop::sample::select(FRAGMENTS.split(' ').collect::<Vec<_>>());
    prop::collection::vec(word, 0..7).prop_map(|words| words.join(" "))
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 150, failure_persistence: None, rng_seed: RngSeed::Fixed(412), ..ProptestConfig::default()
    })]

    #[test]
    fn no_answer_loses_a_trouble_that_it_does_not_name(unclear in words(), answer in words()) {
        let report = format!("ZZ413 delayed 2 hours. ZZ412 delayed {unclear}");
        let is_kept = |report: &str| report.contains("ZZ413 delayed 2 hours");
        let asks = read_or_ask(&report, &NETWORK, now()).is_err_and(|it| !it.clarification.understood.is_empty());
        let next = answered(&report, &answer, &NETWORK, now());
        prop_assert!(!asks || answer.contains("413") || next.as_deref().is_none_or(is_kept), "{next:?}");
    }
}
