use model::disruption::{Delay, Disruption};
use model::network::Network;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::restated::claims::Sentence;
use crate::restated::{Restatement, Understood};
use crate::tests::{FRAGMENTS, brief, network, now};

static NETWORK: std::sync::LazyLock<Network> = std::sync::LazyLock::new(network);

/// Semicolons part the sentences, and each may end in `=cause=words`.
fn check(report: &str, sentences: &str) -> Result<Option<Understood>, String> {
    let sentence = |written: &str| {
        let mut parts = written.split('=').map(str::to_owned);
        let sentence = parts.next().unwrap();
        Sentence { sentence, cause: parts.next().map(|cause| cause.parse().unwrap()), cause_words: parts.next() }
    };
    Restatement { disruptions: sentences.split("; ").map(sentence).collect() }.check(report, &NETWORK, now())
}

/// Each line is a report, a model's sentences and the reading that they give.
const SOUND: &str = "\
zulu zulu four one two delayed three hours hydraulic leak | ZZ412 delayed 180 minutes | ZZ412/14/FRA +180 technical
zulu zulu four one three two hours late | ZZ413 delayed 2 hours | ZZ413/14/LIS +120 other
ZZ four twelve delayed four five minutes | ZZ412 delayed 45 minutes | ZZ412/14/FRA +45 other
flight four one two new ETD one three four five zulu | ZZ412 new ETD 13:45Z | ZZ412/14/FRA +180 other
zed zed seven double oh from Madrid is cancelled | ZZ700 from MAD cancelled | ZZ700/14/MAD cancelled other
delta alpha zulu zulu bravo is AOG until sixteen hundred zulu | D-AZZB grounded until 16:00Z | D-AZZB 10:00Z-16:00Z technical
alpha one has gone home for the rest of the day | A1 sick for the rest of the day | A1 10:00Z-15 Dec 07:00Z crew
ZZ4l2 dleayed 3 huors, hydralic | ZZ412 delayed 3 hours=technical=hydralic | ZZ412/14/FRA +180 technical
ZZ412 hat drei Stunden Verspätung, Nebel | ZZ412 delayed 180 minutes=weather=Nebel | ZZ412/14/FRA +180 weather
ZZ412 won't be going anywhere for two hours | ZZ412 delayed 2 hours | ZZ412/14/FRA +120 other
ZZ412 delayed 2 hours, correction, 3 hours | ZZ412 delayed 3 hours | ZZ412/14/FRA +180 other
ZZ412 is putting down in Porto, on blocks 13:20Z | ZZ412 diverted to OPO, landing 13:20Z | ZZ412/14/FRA OPO 13:20Z other
Lisbon is fogged in 1200-1500Z | LIS closed from 12:00Z until 15:00Z | LIS 12:00Z-15:00Z weather
D-AZZA is in the shed, back in four hours | D-AZZA grounded for 4 hours | D-AZZA 10:00Z-14:00Z technical
ZZ412 is stuck for an hour, fog | ZZ412 delayed 60 minutes=technical=stuck | ZZ412/14/FRA +60 weather
ZZ412 is stuck for an hour, wx radar u/s | ZZ412 delayed 1 hour=weather=wx | ZZ412/14/FRA +60 technical
ZZ412 hat eine Stunde Verspätung, Wetterradar defekt | ZZ412 delayed 1 hour=weather=Wetter | ZZ412/14/FRA +60 technical
ZZ412 stuck for an hour, captain snowed in. ZZ413 binned, security door fault | ZZ412 delayed 1 hour=weather=snowed; ZZ413 cancelled=security=security | ZZ412/14/FRA +60 crew; ZZ413/14/LIS cancelled technical
D-AZZA is in the shed at Frankfurt for four hours | D-AZZA grounded at FRA for 4 hours | D-AZZA at FRA 10:00Z-14:00Z technical
D-AZZA is in the shed, no estimate | D-AZZA grounded until further notice | D-AZZA 10:00Z-open technical
D-AZZA is in the shed, more news at 12:00Z | D-AZZA grounded, next update 12:00Z | D-AZZA 10:00Z-open, update 12:00Z technical
FRA gesperrt bis auf weiteres | FRA closed until further notice | FRA 10:00Z-open other
ZZ412 and ZZ413 both stuck for an hour | ZZ412 delayed 1 hour; ZZ413 delayed 1 hour | ZZ412/14/FRA +60 other; ZZ413/14/LIS +60 other
ZZ412 stuck for an hour and ZZ413 binned | ZZ412 delayed 1 hour; ZZ413 cancelled | ZZ412/14/FRA +60 other; ZZ413/14/LIS cancelled other";

/// Each line is a report and readings of it that must not pass.
const UNSOUND: &str = "\
zulu zulu four one two delayed three hours | ZZ413 delayed 3 hours | ZZ412 delayed 30 minutes | ZZ412 cancelled | \
    Tomorrow's ZZ412 delayed 3 hours | D-AZZA grounded for 3 hours | ZZ412 delayed 3 hours=weather=fog | \
    ZZ412 delayed 3 hours; ZZ412 delayed 180 minutes | ZZ412 delayed 3 hours; ZZ413 delayed 3 hours
zulu zulu four one two one delayed an hour | ZZ412 delayed 1 hour
The Lisbon flight is stuck for an hour | ZZ412 delayed 1 hour | The flight to LIS delayed 1 hour
ZZ700 is binned | ZZ700 from FRA cancelled | ZZ700 cancelled
ZZ700 from Madrid is binned | ZZ700 to MAD cancelled
ZZ412 to Munich is binned | ZZ412 cancelled
Tomorrow's ZZ412 is binned | ZZ412 cancelled
ZZ412 has a problem | ZZ412 cancelled | ZZ412 delayed 1 hour
ZZ412 ist nicht annulliert | ZZ412 cancelled
ZZ412 might be stuck for 2 hours | ZZ412 delayed 2 hours
ZZ412 stuck for 2-3 hours | ZZ412 delayed 2 hours | ZZ412 delayed 3 hours
ZZ412 delayed two three hours | ZZ412 delayed 23 hours | ZZ412 delayed 3 hours
ZZ412 delayed a further 30 minutes | ZZ412 delayed 30 minutes
ZZ412 delayed, next update in 20 minutes | ZZ412 delayed 20 minutes
ZZ412 delayed, repair takes 2 hours | ZZ412 delayed 2 hours
ZZ412 delayed, the part arrives at 13:00Z | ZZ412 new ETD 13:00Z
ZZ412 delayed 2h, ETD 1345Z | ZZ412 delayed 2 hours | ZZ412 new ETD 13:45Z
ZZ412 now departs 13:45 | ZZ412 new ETD 13:45Z | ZZ412 new ETD 13:45 local
zulu zulu four one two ETA 16:45Z | ZZ412 new ETD 16:45Z
FRA gesperrt from 12:00Z | FRA closed until 12:00Z
FRA runway 25 closed for 2 hours | FRA closed for 2 hours
FRA gesperrt to arrivals for 2 hours | FRA closed for 2 hours | FRA closed to departures for 2 hours
ZZ412 stuck for 3 hours and ZZ413 for 1 hour | ZZ412 delayed 3 hours | ZZ412 delayed 1 hour; ZZ413 delayed 3 hours | \
    ZZ412 delayed 3 hours; ZZ413 delayed 3 hours
ZZ412 delayed 2 hours, ZZ413 has a problem | ZZ412 delayed 2 hours | ZZ412 delayed 2 hours; ZZ413 delayed 2 hours
ZZ412 binned, ZZ413 has a problem | ZZ412 cancelled; ZZ413 cancelled
ZZ412 stuck for an hour. D-AZZB is grounded | ZZ412 delayed 1 hour
ZZ412 was stuck for 2 hours but is back on time | ZZ412 delayed 2 hours
ZZ412 is stuck for two hours | ZZ412 delayed 2 hours=weather=ZZ412 | ZZ412 delayed 2 hours=technical=two hours
ZZ412 is stuck for an hour, weather is fine | ZZ412 delayed 1 hour=weather=weather
ZZ412 stuck for an hour, fog and hydraulic leak. ZZ413 binned | ZZ412 delayed 1 hour=weather=fog; ZZ413 cancelled
binned ZZ412/413 no crew | ZZ412 cancelled
ZZ412 binned, same for 413 | ZZ412 cancelled
D-AZZA has a problem | D-AZZA grounded | D-AZZA grounded until further notice | D-AZZA serviceable
D-AZZA is grounded for a while | D-AZZA grounded until further notice
D-AZZA is grounded, the job is four hours | D-AZZA grounded until further notice | D-AZZA grounded, next update in 4 hours
D-AZZA is in the shed, more news at 12:00Z | D-AZZA grounded until 12:00Z | D-AZZA grounded, next update 13:00Z | D-AZZA grounded
ZZ412 is stuck, CTOT 1200 | ZZ412 new ETD 12:00Z
ZZ412 goes 2 hours sooner | ZZ412 delayed 2 hours
D-AZZA is in the shed for four hours | D-AZZA grounded on arrival for 4 hours | D-AZZA grounded at FRA for 4 hours
ZZ412 stuck for an hour, fog and hydraulic leak | ZZ412 delayed 1 hour=weather=fog";

#[test]
fn a_faithful_restatement_passes() {
    let wrong = SOUND.lines().filter_map(|line| {
        let [report, sentences, expected] = line.split(" | ").collect::<Vec<_>>()[..] else { panic!("{line}") };
        let shown = |read: Understood| read.disruptions.iter().map(brief).collect::<Vec<_>>().join("; ");
        let got = check(report, sentences).map(|read| read.map(shown));
        (got != Ok(Some(expected.to_owned()))).then(|| format!("{report}: {got:?}"))
    });
    assert_eq!(wrong.collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn what_is_invented_changed_chosen_or_dropped_does_not() {
    let passed = UNSOUND.lines().flat_map(|line| {
        let (report, readings) = line.split_once(" | ").unwrap();
        let passes = move |sentences: &&str| matches!(check(report, sentences), Ok(Some(_)));
        readings.split(" | ").filter(passes).map(move |sentences| format!("{report}: {sentences}"))
    });
    assert_eq!(passed.collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn background_is_listed() {
    let report = "ZZ412 is stuck for two hours. 174 passengers rebooked on ZZ700. Update in 20 minutes";
    assert_eq!(check(report, "ZZ412 delayed 2 hours").unwrap().unwrap().left_out, ["ZZ700", "20 minutes"]);
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 500, failure_persistence: None, rng_seed: RngSeed::Fixed(412), ..ProptestConfig::default()
    })]

    #[test]
    fn only_the_flight_and_length_that_were_spoken_pass(
        spoken in (0..2usize, 0..3usize),
        claimed in (0..2usize, 0..3usize),
        order in "[a-z ]{0,30}",
    ) {
        let flights = [("four one two", "ZZ412"), ("four one three", "ZZ413")];
        let lengths = [("two hours", 120), ("ninety minutes", 90), ("half an hour", 30)];
        let report = format!("zulu zulu {} is stuck for {}. {order}", flights[spoken.0].0, lengths[spoken.1].0);
        let (flight, minutes) = (flights[claimed.0].1, lengths[claimed.1].1);
        if let Ok(Some(read)) = check(&report, &format!("{flight} delayed {minutes} minutes")) {
            prop_assert_eq!(spoken, claimed);
            let is_it = |it: &Disruption| matches!(it, Disruption::Delay(Delay { minutes: own, .. }) if *own == minutes);
            prop_assert!(read.disruptions.iter().all(is_it));
        }
    }

    #[test]
    fn any_report_and_any_sentence_give_sound_disruptions_or_none(
        texts in [(); 2].map(|()| {
            let words = FRAGMENTS.split(' ').chain("zulu double oh four won't heute jusqu'à ZZ4l2".split(' '));
            prop::collection::vec(prop::sample::select(words.collect::<Vec<_>>()), 0..10)
        }),
        noise in "\\PC{0,8}",
    ) {
        let report = texts[0].join(" ") + &noise;
        for sentence in [texts[0].join(" "), texts[1].join(" ")] {
            if let Ok(Some(read)) = check(&report, &sentence) {
                prop_assert!(!read.disruptions.is_empty() && read.disruptions.iter().all(|it| it.fault().is_none()));
            }
        }
    }
}
