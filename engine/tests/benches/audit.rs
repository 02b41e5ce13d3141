//! Audits a day that `scripts/bench --only bad-day` has played: a network's folder, with the day in `day.json`.
#![allow(clippy::unwrap_used, clippy::panic, dead_code, unused_imports, reason = "it shares the tests' auditor")]

#[path = "../solver/auditor/mod.rs"]
mod auditor;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use auditor::{Auditor, minute, written};
use serde_json::{Value, json};

const MOST_SHOWN: usize = 30;

fn main() {
    let Some(folder) = std::env::args().skip(1).find(|argument| !argument.starts_with('-')) else { return };
    let read = |file: fs::DirEntry| Some((file.file_name().into_string().ok()?, fs::read(file.path()).ok()?));
    let files = BTreeMap::from_iter(fs::read_dir(folder).unwrap().flatten().filter_map(read));
    let day: Value = serde_json::from_slice(&files["day.json"]).unwrap();
    let (mut auditor, steps) = (Auditor::new(&files), day["steps"].as_array().unwrap());
    let mut faults = BTreeSet::new();
    // Troubles that come at one time are decided one by one, so the whole is judged after the last of them.
    for moment in steps.chunk_by(|one, other| one["at"] == other["at"]) {
        let (now, mut found) = (minute(&moment[0]["at"]).unwrap(), Vec::new());
        for step in moment {
            auditor.tell(now, step.get("disruptions").unwrap_or(&json!([])));
        }
        for result in moment.iter().filter_map(|step| step.get("result")) {
            found = auditor.audit(result, &result["options"][0]);
            auditor.approve(&result["options"][0]);
        }
        let unchanged =
            json!({ "legality": "legal", "legs": [], "journeys": [], "actions": [], "particulars": { "calls": [] } });
        if moment.iter().all(|step| step.get("result").is_none()) {
            found = auditor.audit(&Value::Null, &unchanged);
        }
        faults.extend(found.into_iter().map(|fault| format!("{:?}: {}", fault.kind, fault.text)));
    }
    let fields = ["leg", "tail", "expected_departure", "expected_arrival"];
    let flown = day["flown"].as_array().unwrap().iter().filter(|leg| leg["cancelled"] == false);
    let flown = BTreeSet::from_iter(flown.map(|leg| json!(fields.map(|field| &leg[field])).to_string()));
    let audited =
        auditor.expected().map(|(it, _)| json!([it.leg, it.tail, written(it.departure), written(it.arrival)]));
    let audited = BTreeSet::from_iter(audited.map(|leg| leg.to_string()));
    faults.extend((&flown ^ &audited).into_iter().map(|leg| format!("Not flown as audited: {leg}")));
    println!("The auditor followed {} legs and found {} faults.", audited.len(), faults.len());
    faults.iter().take(MOST_SHOWN).for_each(|fault| println!("  {fault}"));
}
