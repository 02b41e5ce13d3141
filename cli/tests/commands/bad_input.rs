//! Bad input gets exit status 2, no result, and a message with the place and the remedy.

use std::fs;

use formats::folder::LARGEST_FILE_BYTES;
use tempfile::TempDir;

use crate::support::{Ran, assert_refused, edit, recover, run, scenario};

fn after_edit(file: &str, old: &str, new: &str) -> Ran {
    let folder = scenario("spare-aircraft");
    edit(&folder, file, old, new);
    recover(&folder, &["--json"])
}

#[test]
fn a_missing_file() {
    let folder = scenario("spare-aircraft");
    assert_refused(run(&folder, &["recover", "--event", "other.json"]), "other.json", "check the path");
    assert_refused(run(&folder, &["check", "--network", "elsewhere"]), "elsewhere", "check the path");
    assert_refused(run(&folder, &["check", "--network", "crew.csv"]), "crew.csv", "give the folder");
    assert_refused(run(&folder, &["recover", "--event", "."]), ".", "give a file");
    assert_refused(run(&folder, &["import", "days.csv", "--out", "new"]), "days.csv", "check the path");
    fs::remove_file(folder.path().join("flights.csv")).unwrap();
    assert_refused(recover(&folder, &[]), "flights.csv", "a network needs");
}

#[test]
fn an_unknown_airport() {
    assert_refused(after_edit("flights.csv", "FRA,LIS", "FRA,QQQ"), "flights.csv, line 4", "airports.csv");
}

#[test]
fn an_arrival_before_its_departure() {
    assert_refused(after_edit("flights.csv", "T13:45", "T09:45"), "flights.csv, line 4", "check the");
}

#[test]
fn a_broken_event() {
    assert_refused(after_edit("event.json", "{", ""), "event.json", "write it like");
    assert_refused(after_edit("event.json", "16:00:00Z", "16:00:00"), "disruptions[0].until", "add Z");
    assert_refused(after_edit("event.json", "D-AZZA", "D-AZZQ"), "event.json, disruptions[0]", "correct it");
}

#[test]
fn a_file_too_large_to_read() {
    let folder = scenario("spare-aircraft");
    let grow = |file, bytes| fs::File::create(folder.path().join(file)).unwrap().set_len(bytes).unwrap();
    grow("bookings.csv", LARGEST_FILE_BYTES + 1);
    assert_refused(recover(&folder, &[]), "bookings.csv", "larger than 256 MiB");
    grow("event.json", 1 << 20);
    assert_refused(recover(&folder, &[]), "event.json", "larger than 256 KiB");
}

#[test]
fn wrong_arguments() {
    let folder = scenario("spare-aircraft");
    for (arguments, place, remedy) in [
        (&["recover", "--network", "."][..], "what happened", "--event"),
        (&["recover", " "], "says nothing", "give it a report"),
        (&["models"], "has no provider", "--models bedrock"),
        (&["recover", "--now", "2026-12-14T10:00"], "--now", "add Z"),
        (&["recover", "--time-limit", "NaN"], "--time-limit", "above 0"),
        (&["recover", "--tier", "4"], "--tier", "1..=3"),
        (&["sample", "--out", "new", "--aircraft", "1"], "--aircraft", "4..=10000"),
        (&["import", "crew.csv", "--out", "new"], "crew.csv", "with the columns"),
        (&["load", "--table", "any"], "AWS_REGION", "set it"),
    ] {
        assert_refused(run(&folder, arguments), place, remedy);
    }
    assert!(!folder.path().join("new").exists());
}

#[test]
fn an_output_folder_that_holds_part_of_a_network_is_left_alone() {
    // The sample would replace the first, and be read together with the second.
    for file in ["Flights.csv", "slots.csv", "event.json"] {
        let folder = TempDir::new().unwrap();
        fs::write(folder.path().join(file), "mine").unwrap();
        assert_refused(run(&folder, &["sample", "--out", "."]), file, "choose another --out");
        assert_eq!(fs::read_to_string(folder.path().join(file)).unwrap(), "mine");
        assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    }
}
