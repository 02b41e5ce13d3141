//! What the reader takes questions about the sample airline to mean. The readings are model-labelled.
#![allow(clippy::unwrap_used, reason = "the helpers of a test fail by panicking")]

use formats::sample::{DEFAULT_AIRCRAFT, DEFAULT_SEED, generate};
use questions::{Destination, Door, Doubt, Reader, Rows, Worded};
use recovery::loading::load_network;

/// A text on one line, and on the next its reading, the question back, or where else it goes.
const READINGS: &str = include_str!("readings.txt");

fn reading(reader: &Reader, text: &str) -> String {
    match (reader.destination(text, false), reader.read(&[], text).plan) {
        (Door::Plain(door) | Door::Likely(door), _) if door != Destination::Data => format!("To {door}."),
        (_, Ok(plan)) => {
            let rows = Rows { columns: Vec::new(), rows: Vec::new(), truncated: false };
            Worded::new(Some(&plan.check().unwrap()), &rows, "EUR").how
        }
        (_, Err(Doubt::Vague(said) | Doubt::Unread(said) | Doubt::Absent { reason: said, .. })) => said,
    }
}

#[test]
fn each_text_gets_its_reading() {
    let network = load_network(generate(DEFAULT_AIRCRAFT, DEFAULT_SEED).files).unwrap();
    let reader = Reader::new(&network, "2026-12-14T08:20:00Z".parse().unwrap());
    let lines = Vec::from_iter(READINGS.lines().filter(|line| !line.is_empty() && !line.starts_with('#')));
    let read = lines.chunks(2).map(|pair| (pair[0], reading(&reader, pair[0]), pair[1].trim()));
    let faults = Vec::from_iter(read.filter(|(_, found, expected)| found != expected));
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn a_follow_up_reads_as_the_whole_question_would() {
    let network = load_network(generate(DEFAULT_AIRCRAFT, DEFAULT_SEED).files).unwrap();
    let reader = Reader::new(&network, "2026-12-14T08:20:00Z".parse().unwrap());
    for (first, then, whole) in [
        ("how many crew on 412", "how many on 130", "how many crew on 130"),
        ("is ZZ130 late", "who's the captain", "who's the captain on ZZ130"),
        ("is ZZ130 late", "how late", "how late is ZZ130"),
        ("cancelled today", "which aircraft", "which aircraft were cancelled today"),
        ("delays at FRA today", "and cancellations?", "FRA cancellations today"),
        ("spares at MUC", "what about standbys", "MUC standbys"),
    ] {
        let [sequel, whole] = [reader.read(&[first.to_owned()], then), reader.read(&[], whole)].map(|it| {
            let mut plan = it.plan.unwrap();
            plan.filters.sort_by(|one, other| one.column.cmp(&other.column));
            plan
        });
        assert_eq!(sequel, whole, "{first}; {then}");
    }
    assert!(!reader.read(&["what is late".to_owned()], "weather at FRA").follows);
}

#[test]
fn an_unknown_word_does_not_send_a_question_about_the_data_to_the_search() {
    let network = load_network(generate(DEFAULT_AIRCRAFT, DEFAULT_SEED).files).unwrap();
    let reader = Reader::new(&network, "2026-12-14T08:20:00Z".parse().unwrap());
    for text in ["I need a spare widget in Munich, what have we got", "flights delayed more thna 30 minutes"] {
        let door = reader.destination(text, false);
        assert!(matches!(door, Door::Plain(Destination::Data) | Door::Likely(Destination::Data)), "{text}: {door:?}");
    }
}
