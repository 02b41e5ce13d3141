//! What is learned from past outages.

use model::cause::Cause;

use crate::support::{Folder, assert_has};

#[test]
fn a_cause_with_enough_rows_gets_its_own_lengths() {
    let rows: String =
        (1..=20).map(|hour| format!("D-OLD,technical,2026-03-01T00:00Z,2026-03-01T{hour:02}:00Z\n")).collect();
    let rows = format!("tail,cause,start,end\n{rows},crew,2026-03-01T00:00Z,2026-03-01T09:00Z");
    let folder = Folder::clean().with("outages.csv", rows);
    let lengths = formats::folder::read_folder(folder.0.clone()).unwrap().outage_lengths;
    assert_eq!(lengths, [(Cause::Technical, [300, 780, 1110])].into());
    assert_eq!(folder.warnings(), "outages.csv has fewer than 10 rows for crew, so the default lengths stay");
    assert_has(&folder.edit("outages.csv", "crew", "flu").refusal(), &["line 22, cause", "[codes.cause]"]);
}
