//! An analyst's own SQL, on a snapshot that outlives each statement.

use serde_json::json;
use skymarshal_questions::{AnswerStatus, Ask, Questions};
use skymarshal_shared::models::Models;

use super::{cells, scenario_room, select};

#[tokio::test]
async fn whatever_is_not_one_read_is_refused_and_leaves_the_snapshot_as_it_was() {
    let (cases, _) = scenario_room("curfew", Models::default()).await;
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("other.db").display().to_string();
    for sql in [
        "DELETE FROM flights",
        "UPDATE flights SET tail = 'X' RETURNING flight",
        "WITH one AS (SELECT 1) INSERT INTO flights (flight) SELECT * FROM one",
        "DROP TABLE flights",
        "CREATE TEMP TABLE flights AS SELECT 1",
        "ALTER TABLE flights RENAME TO old",
        &format!("ATTACH '{file}' AS other"),
        &format!("VACUUM INTO '{file}'"),
        "/* */ pragma query_only = 0",
        "SELECT * FROM pragma_table_info('flights')",
        "SELECT count(*) FROM PRAGMA_database_list",
        "SELECT count(*) FROM dbstat",
        "SELECT load_extension('other')",
        "SELECT 1; SELECT 2",
        "SELECT 1; DELETE FROM flights",
        "BEGIN",
        "REINDEX",
        "ANALYZE",
        "-- nothing",
        "SELECT ?",
        "SELECT nothing FROM flights",
    ] {
        assert_eq!(select(&cases, sql).await.content.status, AnswerStatus::Refused, "{sql}");
        assert_eq!(cells(&select(&cases, "SELECT count(*) FROM flights WHERE tail = 'D-AZZA'").await), json!([[4]]));
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

#[tokio::test]
async fn plain_reads_pass_however_they_are_written() {
    let (cases, _) = scenario_room("curfew", Models::default()).await;
    for (sql, rows) in [
        ("select count(*) from FLIGHTS; -- all of them", json!([[4]])),
        ("SELECT 'DROP TABLE flights; PRAGMA x'", json!([["DROP TABLE flights; PRAGMA x"]])),
        ("SELECT count(*) FROM [flights] JOIN \"aircraft\" USING (tail)", json!([[4]])),
        ("SELECT \"from\", \"to\" FROM main.curfews", json!([["23:00", "05:00"]])),
        ("SELECT count(*) FROM cargo", json!([[0]])),
        (
            "WITH RECURSIVE n(x) AS (SELECT 1 UNION ALL SELECT x + 1 FROM n WHERE x < 9) SELECT sum(x) FROM n",
            json!([[45]]),
        ),
        ("SELECT printf('%05.1f%s', 2.25e1, '!'), format(''), x'ff'", json!([["022.5!", "", "ff"]])),
        ("SELECT count(*) FROM sqlite_master WHERE name = 'bookings'", json!([[1]])),
    ] {
        assert_eq!(cells(&select(&cases, sql).await), rows, "{sql}");
    }
    assert_eq!(json!(select(&cases, "SELECT 1 AS a, 2 AS a").await.content.rows), json!([{ "a": 1, "a_2": 2 }]));
}

#[tokio::test]
async fn a_result_that_is_cut_off_says_so() {
    let (cases, _) = scenario_room("curfew", Models::default()).await;
    for (max_rows, truncated) in [(3, true), (4, false)] {
        for ask in [Ask::statement("SELECT * FROM flights"), Ask::words("List all flights")] {
            let content =
                Questions::of(&cases).ask("user", Ask { max_rows: Some(max_rows), ..ask }).await.unwrap().content;
            assert_eq!(
                (content.rows.len(), content.truncated, content.answer.contains("cut off")),
                (max_rows, truncated, truncated)
            );
        }
    }
    let wide = select(&cases, "SELECT hex(zeroblob(100000)) FROM flights a, flights b, flights c").await.content;
    assert!(wide.truncated && wide.rows.len() < 64);
}
