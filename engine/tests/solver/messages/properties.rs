use formats::event::parse_event;
use formats::messages::{parse, withdraw};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use recovery::arbitration::Status;

use super::order::delivery;
use super::{Live, asm, lisbon, question, status};
use crate::airline::timeline;
use crate::airline::{at, changed};

fn config(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() }
}

/// `DDHHMM`, for minutes after midnight on the 14th.
fn stamp(minutes: i32) -> String {
    format!("{:02}{:02}{:02}", 14 + minutes / 1440, minutes / 60 % 24, minutes % 60)
}

/// Any kind, about either leg. Departures come before every arrival, so that no two messages are impossible together.
fn message() -> impl Strategy<Value = String> {
    let code = prop::sample::select(vec!["", "DL41", "DL93", "DL81/64/0010/0020"]);
    let signature = prop::option::of(0..3);
    (0..13, any::<bool>(), 0..6, code, signature, prop::bool::weighted(0.25)).prop_map(
        |(kind, back, step, code, sent, corrects)| {
            let (flight, from, to, planned) =
                if back { ("ZZ413", "LIS", "FRA", 870) } else { ("ZZ412", "FRA", "LIS", 645) };
            let (leaves, lands) = (stamp(planned - 10 + 25 * step), stamp(planned + 170 + 25 * step));
            let tail = ["DAZZA", "DAZZB"][step as usize % 2];
            let movement = |kind: &str, station: &str, line: String| {
                format!("{kind}\n{flight}/14.{tail}.{station}\n{line}\n{code}\n")
            };
            let text = match kind {
                0 | 1 => movement("MVT", from, format!("ED{leaves}")),
                2 => movement("MVT", from, format!("AD{leaves} EA{lands} {to}")),
                3 => movement("MVT", from, format!("RR{leaves}")),
                4 => movement("MVT", to, format!("EA{lands}")),
                5 => movement("MVT", to, format!("AA{lands}")),
                6 => movement("DIV", to, format!("EA{lands} OPO")),
                7 => movement("MVT", "OPO", format!("AA{lands}")),
                8 => {
                    asm(&format!("TIM WEAT\n{flight}/14DEC26\n{from}{leaves} {to}{}", stamp(planned + 165 + 30 * step)))
                }
                9 => asm(&format!("CNL CREW\n{flight}/14DEC26")),
                10 => asm(&format!("RIN\n{flight}/14DEC26")),
                11 => asm(&format!("EQT\n{flight}/14DEC26\nJ 320 Y180 {tail}")),
                _ => format!("METAR LPPT 140{}00Z 0{}00\n", 7 + step % 2, 1 + step),
            };
            let signed = sent.map(|minute| format!("QU FRAOOZZ\n.FRAKKZZ 14080{minute}\n")).unwrap_or_default();
            format!("{signed}{}{text}", if corrects { "COR\n" } else { "" })
        },
    )
}

fn live() -> Live {
    Live::new(&lisbon().team("A", "FRA", "flight", ["09:45", "18:00"], "ZZ412 ZZ413"), "09:00")
}

/// Each text has its place in the order of arrival.
fn after(mut live: Live, texts: &[(usize, String)]) -> Live {
    for (place, text) in texts {
        let update = live.deliver(text, &delivery(*place));
        assert_ne!(status(&update), Status::NeedsClarification, "{}", question(&update));
    }
    live
}

fn texts() -> impl Strategy<Value = Vec<(usize, String)>> {
    prop::collection::vec(message(), 1..7).prop_map(|texts| texts.into_iter().enumerate().collect())
}

/// Each leg's times and aircraft if nobody acts.
fn state(live: &Live) -> serde_json::Value {
    serde_json::json!([live.waiting().legs, timeline(&live.network)])
}

proptest! {
    #![proptest_config(config(64))]

    #[test]
    fn retries_and_batching_leave_the_state_that_the_order_of_arrival_gives(
        (texts, shuffled) in texts().prop_flat_map(|texts| (Just(texts.clone()), Just(texts).prop_shuffle()))
    ) {
        let first = after(live(), &texts);
        prop_assert_eq!(state(&first), state(&after(first.clone(), &shuffled)));
        let whole = texts.iter().map(|(_, text)| text.as_str()).collect();
        prop_assert_eq!(state(&first), state(&after(live(), &[(0, whole)])));
    }

    #[test]
    fn withdrawing_every_message_in_any_order_gives_the_first_network_back(
        (texts, shuffled) in texts().prop_flat_map(|texts| (Just(texts.clone()), Just(texts).prop_shuffle()))
    ) {
        let mut network = after(live(), &texts).network;
        for (place, _) in shuffled {
            network = withdraw(&network, &delivery(place).case).map_or(network.clone(), Into::into);
        }
        prop_assert_eq!(serde_json::json!(network), serde_json::json!(live().network));
    }

    #[test]
    fn a_departure_reads_as_the_time_that_was_written(late in 1..1200, with_day in any::<bool>()) {
        let time = &stamp(645 + late)[if with_day { 0 } else { 2 }..];
        let mut live = Live::new(&lisbon(), "09:00");
        live.hear(&format!("MVT\nZZ412/14.DAZZA.FRA\nED{time}"));
        prop_assert_eq!(changed(&live.waiting(), "ZZ412").departure, at("10:45") + late);
    }
}

proptest! {
    #![proptest_config(config(200))]

    #[test]
    fn a_damaged_message_is_read_or_refused_with_its_line(
        text in message(),
        edits in prop::collection::vec((any::<prop::sample::Index>(), 0..3usize, "[0-9A-Z/. \n=é✈-]{0,3}"), 1..4),
    ) {
        let mut letters: Vec<char> = text.chars().collect();
        for (place, cut, new) in edits {
            let start = place.index(letters.len());
            letters.splice(start..letters.len().min(start + cut), new.chars());
        }
        let text = String::from_iter(letters);
        if let Err(problems) = parse(&text) {
            prop_assert!(problems.to_string().starts_with("line "));
            prop_assert!(parse_event(text.as_bytes()).is_err());
        }
        let mut live = Live::new(&lisbon(), "09:00");
        live.hear(&text);
        live.waiting();
    }

    #[test]
    fn any_text_after_a_heading_is_read_or_refused(heading in "MVT|DIV|ASM|METAR LPPT 140830Z", rest in "(\\PC{0,12}[ \n/]){0,8}") {
        let text = format!("{heading}\n{rest}");
        prop_assert!(parse(&text).map_or(true, |messages| !messages.is_empty()));
    }
}
