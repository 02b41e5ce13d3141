//! Southwest's real 2 January 2015, with Midway closed for three hours at a quarter of an hour's notice.

use std::io::Write;
use std::path::PathBuf;

use formats::import::{self, Selection};
use model::event::Event;
use serde_json::json;

use crate::auditor::{Auditor, minute};
use crate::case::Case;

const DATA: &str = "data/bts/2015-01-01_02.csv.gz";

/// The data is never committed. Without it the test is skipped aloud, or fails in CI.
fn on_time_data() -> Option<Vec<u8>> {
    let path = std::env::var_os("SKYMARSHAL_DATA").map(|folder| PathBuf::from(folder).join(DATA));
    let bytes = path.and_then(|path| std::fs::read(path).ok());
    if bytes.is_none() {
        let message = format!("NO OUTSIDE DATA: set SKYMARSHAL_DATA to a folder that holds {DATA}");
        assert!(std::env::var_os("CI").is_none(), "{message}");
        // Past the test harness, which would swallow eprintln.
        #[expect(clippy::explicit_write, reason = "the test harness would capture eprintln")]
        writeln!(std::io::stderr(), "SKIPPED, {message}").unwrap();
    }
    bytes
}

#[test]
fn every_option_for_a_closed_midway_passes_the_auditor() {
    let Some(bytes) = on_time_data() else { return };
    let day = Some(jiff::civil::date(2015, 1, 2));
    let selection = Selection { carrier: Some("WN".into()), from: day, to: day };
    let files = import::schedule(&[(DATA.into(), bytes)], &selection, None, &|_| ()).unwrap().files;
    let closure = json!({
        "kind": "airport", "airport": "MDW", "cause": "weather",
        "from": "2015-01-02T16:15:00Z", "until": "2015-01-02T19:15:00Z",
    });
    let told = json!({ "id": "midway", "at": "2015-01-02T16:00:00Z", "disruptions": [closure] });
    let mut auditor = Auditor::new(&files);
    auditor.tell(minute(&told["at"]).unwrap(), &told["disruptions"]);

    let event: Event = serde_json::from_value(told).unwrap();
    let result = json!(Case::open(&files, &event).unwrap().decide().0);
    let options = result["options"].as_array().unwrap();
    assert!(!options.is_empty(), "{}", result["reason"]);
    for option in options {
        let faults = Vec::from_iter(auditor.audit(&result, option).into_iter().map(|fault| format!("{fault:?}")));
        assert!(faults.is_empty(), "option {} has {} faults:\n{}", option["id"], faults.len(), faults.join("\n"));
    }
}
