//! Southwest's real 2 January 2015, with its busiest aircraft grounded.

use std::collections::BTreeMap;

use model::time::{Minutes, Time};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{each, outside, recover, run, time};

const DATA: &str = "data/bts/2015-01-01_02.csv.gz";

#[derive(Clone, Debug)]
struct Leg {
    flight: String,
    origin: String,
    destination: String,
    departure: Time,
    arrival: Time,
    tail: String,
    cancelled: bool,
}

/// The import quotes nothing in these files.
fn rows(folder: &TempDir, file: &str) -> Vec<BTreeMap<String, String>> {
    let text = std::fs::read_to_string(folder.path().join(file)).unwrap();
    let mut lines = text.lines().map(|line| line.split(',').map(str::to_owned));
    let header = lines.next().unwrap();
    lines.map(|cells| header.clone().zip(cells).collect()).collect()
}

fn schedule(folder: &TempDir) -> Vec<Leg> {
    let leg = |row: BTreeMap<String, String>| Leg {
        flight: row["flight"].clone(),
        origin: row["origin"].clone(),
        destination: row["destination"].clone(),
        departure: row["departure"].parse().unwrap(),
        arrival: row["arrival"].parse().unwrap(),
        tail: row["tail"].clone(),
        cancelled: false,
    };
    rows(folder, "flights.csv").into_iter().map(leg).collect()
}

/// Each tail's legs, as positions in `legs`, in the order flown.
fn rotations(legs: &[Leg]) -> BTreeMap<&str, Vec<usize>> {
    let mut flown: Vec<usize> = (0..legs.len()).filter(|&index| !legs[index].cancelled).collect();
    flown.sort_by_key(|&index| (legs[index].departure, legs[index].arrival));
    let mut rotations: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
    flown.into_iter().for_each(|index| rotations.entry(&legs[index].tail).or_default().push(index));
    rotations
}

fn apply(schedule: &[Leg], plan: &Value, now: Time) -> Vec<Leg> {
    let mut legs = schedule.to_vec();
    for change in each(&plan["legs"]) {
        let flight = change["leg"].as_str().unwrap().split('/').next().unwrap();
        let leg = legs.iter_mut().find(|leg| leg.flight == flight && change["origin"] == *leg.origin).unwrap();
        let (departure, arrival) = (time(&change["departure"]), time(&change["arrival"]));
        assert!(leg.departure >= now, "{change} has already left");
        assert!(departure >= leg.departure, "{change} leaves early");
        assert!(arrival - departure >= leg.arrival - leg.departure, "{change} flies too fast");
        assert_eq!(change["destination"], *leg.destination);
        let tail = change["tail"].as_str().unwrap().to_owned();
        *leg = Leg { departure, arrival, tail, cancelled: change["cancelled"] == true, ..leg.clone() };
    }
    legs
}

/// Every aircraft is where its next leg starts, in time to turn. The schedule's own faults may stay, but not grow.
fn assert_flyable(folder: &TempDir, schedule: &[Leg], planned: &[Leg]) {
    let (fleet, scheduled) = (rows(folder, "aircraft.csv"), rotations(schedule));
    for (tail, rotation) in rotations(planned) {
        let aircraft = fleet.iter().find(|aircraft| aircraft["tail"] == tail).unwrap();
        assert_eq!(planned[rotation[0]].origin, aircraft["airport"], "{tail} starts elsewhere");
        for pair in rotation.windows(2) {
            let (before, next) = (&planned[pair[0]], &planned[pair[1]]);
            let mut turn: Minutes = aircraft["min_turn_minutes"].parse().unwrap();
            if scheduled[tail].windows(2).any(|scheduled| scheduled == pair) {
                turn = turn.min(schedule[pair[1]].departure - schedule[pair[0]].arrival);
            } else {
                assert_eq!(before.destination, next.origin, "{before:?} then {next:?}");
            }
            assert!(next.departure - before.arrival >= turn, "{before:?} then {next:?}");
        }
    }
}

#[test]
fn the_best_option_costs_less_than_waiting_and_every_option_can_be_flown() {
    let Some(source) = outside(DATA) else { return };
    let folder = TempDir::new().unwrap();
    let selection = ["--carrier", "WN", "--from", "2015-01-02", "--to", "2015-01-02"];
    run(&folder, &[&["import", source.to_str().unwrap(), "--out", "."], &selection[..]].concat()).ended(0);
    let schedule = schedule(&folder);
    assert_eq!(schedule.len(), 3518);

    let (tail, rotation) = rotations(&schedule).into_iter().max_by_key(|(_, rotation)| rotation.len()).unwrap();
    let from = schedule[rotation[0]].departure - 60;
    let until = from + 12 * 60;
    let grounding = json!({ "kind": "aircraft_out", "tail": tail, "from": from, "until": until, "cause": "technical" });
    let event = json!({ "id": "grounded", "at": from, "disruptions": [grounding] });
    std::fs::write(folder.path().join("event.json"), event.to_string()).unwrap();
    let result = recover(&folder, &["--json", "--time-limit", "600"]).ended(0).json();

    let cost = |plan: &Value| plan["cost"]["total"].as_str().unwrap().parse::<f64>().unwrap();
    assert!(cost(&result["options"][0]) < cost(&result["baseline"]));
    for option in each(&result["options"]) {
        let planned = apply(&schedule, option, from);
        assert_flyable(&folder, &schedule, &planned);
        assert!(planned.iter().all(|leg| leg.cancelled || leg.tail != tail || leg.departure >= until));
    }
}
