mod answers;
mod causes;
mod doubts;
mod framing;
mod lookalikes;
mod narratives;
mod news;
mod outages;
mod paraphrases;
mod restated;
mod shorthand;

use formats::folder::read_folder;
use model::disruption::{AircraftOut, AirportLimit, Cancellation, CrewOut, Delay, Disruption, Diversion};
use model::network::Network;
use model::time::Time;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::read;

/// Monday, 11:00 in Frankfurt and 10:00 in Lisbon.
pub(crate) fn now() -> Time {
    "2026-12-14T10:00:00Z".parse().unwrap()
}

pub(crate) fn network() -> Network {
    network_with("")
}

pub(crate) fn network_with(more_duties: &str) -> Network {
    let mut flights = String::from("flight,origin,destination,departure,arrival,tail\n");
    for day in [14, 15] {
        for (flight, route, departure, arrival, tail) in [
            ("ZZ100", "FRA,MUC", "05:00", "06:00", "D-AZZA"),
            ("ZZ101", "MUC,FRA", "08:45", "09:45", "D-AZZA"),
            ("ZZ412", "FRA,LIS", "10:45", "13:45", "D-AZZA"),
            ("ZZ413", "LIS,FRA", "14:30", "17:30", "D-AZZA"),
            ("ZZ700", "FRA,MAD", "12:00", "14:00", "D-AZZB"),
            ("ZZ700", "MAD,MUC", "15:00", "17:00", "D-AZZB"),
            ("5Y123", "MUC,FRA", "21:00", "22:00", "D-AZZB"),
        ] {
            flights += &format!("{flight},{route},2026-12-{day}T{departure}:00Z,2026-12-{day}T{arrival}:00Z,{tail}\n");
        }
    }
    let duty = "flight,2026-12-14T09:45:00Z,2026-12-14T18:00:00Z,FRA,ZZ412/2026-12-14 ZZ413/2026-12-14";
    let files = [
        (
            "airline.toml",
            "code = 'ZZ'\ncountry = 'DE'\ncurrency = 'EUR'\ncrew_rules = 'easa'\nduties_from = 2025-01-01",
        ),
        ("flights.csv", &flights),
        ("aircraft.csv", "tail,type,seats,min_turn_minutes,airport\nD-AZZA,A320,180,35,FRA\nD-AZZB,A320,180,35,FRA"),
        ("crew.csv", "crew_id,role,base,types\nA1,captain,FRA,A320\nA2,first_officer,FRA,A320\nA3,captain,FRA,A320"),
        ("duties.csv", &format!("crew_id,kind,start,end,airport,legs\nA1,{duty}\nA2,{duty}{more_duties}")),
    ];
    read_folder(files.iter().map(|(name, text)| (name.to_string(), text.as_bytes().to_vec())).collect()).unwrap()
}

pub(crate) fn brief(disruption: &Disruption) -> String {
    let period = |from: &Time, until: &Time| match (*until, disruption.next_update()) {
        (Time::NEVER, None) => format!("{}-open", from.brief(now())),
        (Time::NEVER, Some(update)) => format!("{}-open, update {}", from.brief(now()), update.brief(now())),
        _ => format!("{}-{}", from.brief(now()), until.brief(now())),
    };
    let what = match disruption {
        Disruption::Delay(Delay { leg, minutes, .. }) => format!("{leg} +{minutes}"),
        Disruption::Cancellation(Cancellation { leg, .. }) => format!("{leg} cancelled"),
        Disruption::Diversion(Diversion { leg, airport, arrival, .. }) => {
            format!("{leg} {airport} {}", arrival.brief(now()))
        }
        Disruption::AircraftOut(AircraftOut { tail: name, from, until, airport: Some(code), .. })
        | Disruption::CrewOut(CrewOut { crew_id: name, from, until, airport: Some(code), .. }) => {
            format!("{name} at {code} {}", period(from, until))
        }
        Disruption::AircraftOut(AircraftOut { tail: name, from, until, .. })
        | Disruption::CrewOut(CrewOut { crew_id: name, from, until, .. })
        | Disruption::Airport(AirportLimit {
            airport: name,
            from,
            until,
            departures_per_hour: None,
            arrivals_per_hour: None,
            ..
        }) => {
            format!("{name} {}", period(from, until))
        }
        Disruption::Airport(AirportLimit { airport, from, until, departures_per_hour, arrivals_per_hour, .. }) => {
            format!("{airport} {} {departures_per_hour:?} {arrivals_per_hour:?}", period(from, until))
        }
    };
    format!("{} {}", what.replace("/2026-12-", "/"), disruption.cause())
}

/// Each row is an outcome and the reports, parted by `|`, that give it. `?` and a fragment stand for a question.
pub(crate) fn check(table: &[(&str, &str)]) {
    check_at(&network(), now(), table);
}

pub(crate) fn check_at(network: &Network, now: Time, table: &[(&str, &str)]) {
    let mut wrong = Vec::new();
    for (expected, reports) in table {
        for report in reports.split('|').map(str::trim) {
            let got = read(report, network, now).map(|all| all.iter().map(brief).collect::<Vec<_>>().join("; "));
            match (&got, expected.strip_prefix('?')) {
                (Ok(got), None) if got == expected => {}
                (Err(question), Some(part)) if question.contains(part) && question.ends_with('?') => {}
                _ => wrong.push(format!("{report:?} gave {got:?}, not {expected}")),
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn reads_flights_and_dates() {
    check(&[
        (
            "ZZ412/14/FRA cancelled other",
            "ZZ412 cancelled | ZZA412 cancelled | zza 412 cnl | zz 412 canceled | ZZ-412 CNL | ZZ0412 cnx | flight 412 scrubbed | flt 412 is cancelled | \
             #412 cancelled | 412 cancelled | FRA-LIS cancelled | The flight from FRA to LIS is cancelled | \
             the 10:45 to Lisbon is cancelled | Cancel the 11:45 Frankfurt to Lisbon | ZZ412/14 cancelled | \
             ZZ412 on 14 Dec cancelled | ZZ412 Dec 14th cancelled | ZZ412/14DEC26 CNL | ZZ412 14.12.2026 cancelled | \
             ZZ412/2026-12-14/FRA cancelled | ZZ412 14/12 cancelled | Today's ZZ412 won't operate | \
             ZZ412 (FRA-LIS, D-AZZA) has been cancelled. 180 pax rebooked on tomorrow's flight | \
             ZZ412 cancelled due to late inbound aircraft",
        ),
        (
            "ZZ412/15/FRA cancelled other",
            "Tomorrow's ZZ412 is cancelled | ZZ412 cancelled on Tuesday | ZZ412 15DEC CNL | Tomorrow, ZZ412 is cancelled",
        ),
        ("5Y123/14/MUC cancelled other", "5Y123 cancelled tonight | 5y 123 cancelled"),
        ("ZZ700/14/MAD cancelled other", "ZZ700 from Madrid cancelled | ZZ700 MAD-MUC cancelled"),
        ("?nearest is ZZ412", "ZZ421 cancelled | LH412 cancelled"),
        ("?ZZ700/2026-12-14/MAD", "ZZ700 cancelled"),
        ("?ZZ100/2026-12-15", "ZZ100 cancelled"),
        (
            "?fits none",
            "ZZ412 to Munich cancelled | ZZ412 on 20 Dec cancelled | ZZ412 LIS-FRA cancelled | ZZ412 to JFK cancelled",
        ),
        ("?ZZ413/2026-12-14/LIS", "The Lisbon flight is late"),
        ("?and how long", "The Lisbon flight is late | ZZ999 delayed"),
    ]);
}

#[test]
fn reads_lengths_and_new_times() {
    check(&[
        (
            "ZZ412/14/FRA +180 other",
            "ZZ412 delayed 3 hours | ZZ412 dly 3h | ZZ412 3 hrs late | ZZ412 delayed 180' | ZZ412 +180 | \
             ZZ412 is running three hours behind | A 3-hour delay on ZZ412 | ZZ412 delayed approx. 3 hours | \
             ZZ412 new ETD 1345Z | ZZ412 pushed to 14:45 local | ZZ412 delayed until 2:45pm LT | ZZ412 ETA 16:45Z | \
             ZZ412 delayed 3h, now departs 13:45 | ZZ412 delayed from 11:45 to 14:45 | ZZ412: delay, 180 min | \
             ZZ412 STD 1045Z ETD 1345Z | ZZ412 delayed to 2026-12-14T13:45:00Z | \
             Hi team, heard 20 minutes ago that ZZ412 is delayed 3 hours. Next update in 30 minutes, thanks! | \
             ZZ412 delayed 3 hours, crew informed, 174 passengers at gate A1. What are our options? | \
             ZZ412 delayed 3 hours due to late inbound ZZ101 | ZZ412 delayed 3h, ZZ413 not affected",
        ),
        (
            "ZZ412/14/FRA +90 other",
            "ZZ412 delayed 1.5 hours | ZZ412 delayed 1,5 h | ZZ412 delayed an hour and a half | ZZ412 delayed by 1:30 | \
             ZZ412 held 1h30 | ZZ412 delayed 1 hour 30 minutes | ZZ412 delayed one and a half hours | \
             ZZ412 delayed ninety minutes | ZZ412 will leave 1 hour and 30 mins later than planned",
        ),
        ("ZZ412/14/FRA +45 other", "ZZ412 delayed forty-five minutes | ZZ412 now departs 11:30"),
        ("ZZ413/14/LIS +90 other", "ZZ413 now departs 16:00 | ZZ413 delayed until 4pm"),
        ("5Y123/14/MUC +210 other", "5Y123 new ETD 0030Z | 5Y123 delayed until 01:30 local tomorrow"),
        ("?local time or UTC", "ZZ412 now departs 13:45 | ZZ412 delayed until 2pm"),
        (
            "?ow long",
            "ZZ412 delayed | ZZ412 delayed 2-3 hours | ZZ412 delayed a few hours | ZZ412 delayed 3 | ZZ412 delayed 0 min | \
             ZZ412 delayed -2 hours | ZZ412 delayed 2 hours, then 3 hours | ZZ412 was delayed 3 hours ago | \
             ZZ412 delayed, update in 20 minutes | ZZ412 delayed 2h, ETD 1345Z | ZZ412 delayed 9 days | \
             ZZ412 delayed, part arrives 13:00Z | ZZ412 delayed between 2 and 3 hours | ZZ412 delayed until tomorrow | \
             ZZ412 delayed, repair takes 2 hours | ZZ412 delayed two or three hours",
        ),
    ]);
}

#[test]
fn reads_every_kind() {
    check(&[
        ("ZZ412/14/FRA MAD 13:10Z medical", "ZZ412 diverted to Madrid, medical emergency, ETA 13:10Z"),
        ("ZZ412/14/FRA OPO 13:10Z weather", "ZZ412 diverting to OPO due to fog in Lisbon, landing 13:10"),
        ("?arrive there", "ZZ412 diverted to MAD"),
        (
            "D-AZZA 10:00Z-14:00Z technical",
            "D-AZZA AOG for 4 hours | dazza grounded until 14:00Z | D-AZZA u/s, back at 15:00 local | \
             D-AZZA has a hydraulic leak, out of service until 1400Z | The aircraft for ZZ412 is grounded for four hours",
        ),
        ("D-AZZB 10:00Z-23:00Z bird_strike", "D-AZZB grounded for the rest of the day after a bird strike"),
        (
            "A1 10:00Z-15 Dec 07:00Z crew",
            "A1 sick today | The captain of ZZ412 is fatigued, rest of the day | Captain A1 is out today",
        ),
        (
            "FRA 12:00Z-15:00Z weather",
            "FRA closed from 12:00 to 15:00 UTC due to snow | Snow: Frankfurt airport closed 1200-1500Z | \
             FRA closed between 13:00 and 16:00 local, fog | FRA closes at 12:00Z for 3 hours, storm",
        ),
        (
            "LIS 15 Dec 06:00Z-15 Dec 09:00Z other",
            "Lisbon closed tomorrow from 06:00 to 09:00 | LIS closed 06:00-09:00 tomorrow",
        ),
        ("FRA 10:00Z-12:00Z Some(10) None atc", "FRA limited to 10 departures per hour for 2 hours, ATC staffing"),
        ("FRA 10:00Z-12:00Z Some(10) Some(8) other", "FRA: 10 departures and 8 arrivals an hour until 12:00Z"),
        ("FRA 10:00Z-12:00Z None Some(0) other", "FRA closed to arrivals until 12:00Z"),
        ("?did you mean", "D-AZZX grounded for 3 hours | A9 sick today"),
        ("?how many", "FRA runway 25 closed for 2 hours"),
    ]);
}

#[test]
fn drops_nothing() {
    check(&[
        (
            "ZZ412/14/FRA +120 weather; ZZ413/14/LIS +120 weather",
            "ZZ412 and ZZ413 both delayed 2 hours, fog | Due to fog, ZZ412/413 delayed 2h | ZZ412 delayed 2h by fog, ZZ413 too",
        ),
        (
            "ZZ412/14/FRA +120 other; ZZ413/14/LIS +60 other",
            "ZZ412 delayed 2 hours and ZZ413 1 hour | ZZ412 +120 ZZ413 +60",
        ),
        (
            "ZZ412/14/FRA cancelled other; ZZ413/14/LIS cancelled other",
            "Cancel ZZ412 and ZZ413 | Flights 412, 413 cancelled",
        ),
        ("ZZ412/14/FRA +60 atc; ZZ413/14/LIS cancelled crew", "ZZ412 delayed 1h, slot. ZZ413 cancelled, no crew"),
        (
            "ZZ412/14/FRA cancelled technical; D-AZZA 10:00Z-18:00Z technical",
            "ZZ412 cancelled, aircraft grounded until 18:00Z",
        ),
        ("?ZZ413", "ZZ412 delayed 2 hours and zulu zulu four one three is off"),
        ("?ZZ413", "ZZ412 delayed 2 hours, ZZ413 has a problem | ZZ412 delayed 2 hours and ZZ413 is late"),
        (
            "?",
            "ZZ412 delayed 2 hours and the Munich flight is late | ZZ412 delayed 2h. ZZ412 cancelled | Good morning |",
        ),
    ]);
}

#[test]
fn accounts_for_every_flight_and_number() {
    check(&[
        (
            "ZZ412/14/FRA cancelled crew; ZZ413/14/LIS cancelled crew",
            "canx ZZ412/413 no crew | ZZ412+413 canx nil crew avbl | \
             canx ZZ412-413 no crew | canx ZZ412 & 413 no crew | canx ZZ412, 413 no crew | \
             canx ZZ412 413 no crew | canx ZZ412/3 no crew | ZZ412/13 cancelled, no crew | ZZ412-413 cnx crew | \
             cancel ZZ412 and ZZ413 no crew | canx ZZ412+413 crew | canx ZZ412 / 413 due to crew | \
             ZZ412 and return cancelled, no crew | canx ZZ412/ZZ413 crew shortage | ZZ412-3 XLD, no crew",
        ),
        (
            "ZZ412/14/FRA +120 other; ZZ413/14/LIS +120 other",
            "ZZ412 and return delayed 2h | ZZ412 delayed 2h, the return too",
        ),
        (
            "ZZ412/14/FRA +90 other",
            "ZZ412 DLY 0130 | ZZ412 running 90 late | ZZ412 delayed 90 min, 101 pax | ZZ412, 100 on board, delayed 90 min | \
             ZZ412 delayed 90 min, stand 101 | ZZ412 delayed 90 min, pax 100 | ZZ412 delayed 90 min, call 0171 413 101 | \
             ZZ412 delayed 90 min, call Weber on +49 171 5550123 | ZZ412 delayed 90 min, A320 | ZZ412 delayed 1215Z",
        ),
        (
            "?413",
            "ZZ412 delayed 2h, 413 | ZZ412 delayed 2h, same for 413 | ZZ412 cancelled, knocks on to 413 | \
             ZZ412 delayed 2h, 413 follows | canx ZZ412\\413",
        ),
        (
            "?",
            "canx ZZ412/419 no crew | canx ZZ412-419 | ZZ412 cancelled, 75 | canx ZZ100-ZZ412 | canx ZZ101 to ZZ413 | \
             ZZ412/413 new ETD 1500Z",
        ),
        (
            "?earlier",
            "ZZ412 moved 2 hours sooner | ZZ412 retimed 2 hours earlier | ZZ412 rescheduled earlier by 30 min | \
             ZZ413 moved forward 2 hours | ZZ413 moved up by an hour | ZZ413 retimed by 2h (earlier) | \
             ZZ413 rescheduled 2 hours ahead of schedule | ZZ412 delay is 30 minutes shorter | ZZ412 delay down by 30 min | \
             D-AZZA AOG, back 2 hours sooner | ZZ413 brought forward to 06:00Z | ZZ413 moved 1 hour before schedule | \
             ZZ413 rescheduled to leave 2 hours before | ZZ412 now 2 hours less late",
        ),
        ("ZZ412/14/FRA +120 weather", "ZZ412 delayed 2 hours by earlier fog | ZZ412 delayed 2h, early morning fog"),
    ]);
}

#[test]
fn asks_about_negations_and_hedges() {
    check(&[(
        "?",
        "ZZ412 is not delayed 3 hours | ZZ412 is no longer cancelled | ZZ412 won't be cancelled | ZZ412 isn't 2h late | \
         ZZ412 3 hour delay cancelled | ZZ412 delay of 2h lifted | ZZ412 may be delayed 2 hours | Is ZZ412 cancelled | \
         ZZ412 cancelled? | If the fog stays, ZZ412 is cancelled | Do not cancel ZZ412 | ZZ412 slot cancelled | \
         ZZ412 was delayed 2 hours but is back on time | FRA is not closed today | Bags for ZZ412 delayed 2 hours",
    )]);
}

#[test]
fn reads_causes() {
    let delayed = |reasons: &str| {
        reasons.split(" | ").map(|reason| format!("ZZ412 delayed 3 hours{reason}|")).collect::<String>()
    };
    for (cause, reasons) in [
        (
            "technical",
            ", hydraulic leak |  due to technical issues | , engine would not start | , crew reports a fault on D-AZZA | , AOG | , weather radar u/s | , possible fuel leak",
        ),
        ("weather", ", not technical, weather |  because of fog in Lisbon | , not due to a technical fault but snow"),
        ("atc", ", ATC strike |  (flow control)"),
        ("crew", ", no crew available | , captain sick | , crew out of hours | , waiting for crew | , crew late"),
        ("bird_strike", ", engine damage after a bird strike"),
        ("own_strike", ", pilots' strike"),
        ("outside_strike", ", baggage handlers on strike"),
    ] {
        check(&[(&format!("ZZ412/14/FRA +180 {cause}"), delayed(reasons).trim_end_matches('|'))]);
    }
    check(&[("?cause", "ZZ412 delayed 3 hours, fog and hydraulic leak"), ("?on strike", "ZZ412 cancelled, strike")]);
}

pub(crate) const FRAGMENTS: &str = "ZZ412 ZZ700 5Y123 D-AZZA A1 FRA Lisbon delayed cancelled diverted AOG sick closed until from to and for \
    by the not , . / - + : ( ' 3 0 999999 1345Z 24:00 2:30 pm hours weeks min tomorrow 31/02 9999-99-99 Dec ETA captain é ½ n't \
    departures per hour due ago radar u/s hit crew no 413 sooner on stand arrival after UFN update CTOT serviceable reopened ETR";

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1000, failure_persistence: None, rng_seed: RngSeed::Fixed(412), ..ProptestConfig::default()
    })]

    #[test]
    fn any_text_gives_sound_disruptions_or_a_question(
        words in prop::collection::vec((prop::sample::select(FRAGMENTS.split(' ').collect::<Vec<_>>()), 0..5), 0..14),
        noise in prop::collection::vec(any::<char>(), 0..12),
    ) {
        static NETWORK: std::sync::LazyLock<Network> = std::sync::LazyLock::new(network);
        let words: String = words.iter().map(|(word, gap)| format!("{word}{}", if *gap > 0 { " " } else { "" })).collect();
        for report in [words.clone(), words + &String::from_iter(noise)] {
            match read(&report, &NETWORK, now()) {
                Ok(all) => prop_assert!(!all.is_empty() && all.iter().all(|one| one.fault().is_none())),
                Err(question) => prop_assert!(question.ends_with('?') && !question.contains(char::is_control)),
            }
        }
    }
}
