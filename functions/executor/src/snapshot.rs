//! The snapshot, in memory. A table is filled when a statement first names it, and again when what it rests on changes.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use model::network::Network;
use model::reported::Reported;
use model::time::Time;
use questions::schema::{self, Source, Table};
use questions::snapshot::{Row, Views, file_rows, standing_version};
use questions::{Query, Rows};
use rusqlite::{Connection, params_from_iter};
use skymarshal_questions::Records;
use skymarshal_shared::Error;

use crate::guard::{self, Limits, cell};

pub const MOST_SNAPSHOTS: usize = 4;

/// Those that no query is using, so that a slow one holds up no other.
static IDLE: Mutex<Vec<Snapshot>> = Mutex::new(Vec::new());

/// A version names its content.
pub struct Data {
    pub network: Arc<Network>,
    pub network_version: String,
    pub standing: Vec<Reported>,
    pub now: Time,
    pub records: Records,
}

struct Snapshot {
    connection: Connection,
    /// What each table was filled from.
    versions: HashMap<&'static str, String>,
}

fn idle() -> MutexGuard<'static, Vec<Snapshot>> {
    IDLE.lock().unwrap_or_else(PoisonError::into_inner)
}

fn failed(error: impl std::fmt::Display) -> Error {
    Error::Internal(format!("the snapshot cannot be built: {error}"))
}

/// The rows, or why the statement was refused or stopped. `tables` must hold every one that it reads.
pub fn run(
    data: &Data,
    tables: &[&'static Table],
    query: &Query,
    limits: Limits,
) -> Result<Result<Rows, String>, Error> {
    let waiting = idle().pop();
    let mut snapshot = waiting.map_or_else(Snapshot::empty, Ok).map_err(failed)?;
    let mut views = None;
    for table in tables {
        let version = match table.source {
            Source::File => Some(data.network_version.clone()),
            Source::View => Some(format!("{} {} {}", data.network_version, standing_version(&data.standing), data.now)),
            Source::Record => None,
        };
        if version.is_some() && snapshot.versions.get(table.name.as_str()) == version.as_ref() {
            continue;
        }
        let is_worked_out = table.source == Source::View || table.of_decisions;
        if is_worked_out && views.is_none() {
            let standing = Views::new(data.network.clone(), data.now, &data.standing).map_err(failed)?;
            views = Some(standing.after(data.records.decided.clone()));
        }
        let rows = match (table.source, &views) {
            (_, Some(views)) if is_worked_out => views.rows(&table.name),
            (Source::File, _) => file_rows(&table.name, &data.network),
            _ => data.records.rows(&table.name),
        };
        snapshot.fill(table, &rows).map_err(failed)?;
        snapshot.versions.extend(version.map(|version| (table.name.as_str(), version)));
    }
    let rows = guard::read(&snapshot.connection, query, limits).map_err(failed)?;
    let mut idle = idle();
    if idle.len() < MOST_SNAPSHOTS {
        idle.push(snapshot);
    }
    Ok(rows)
}

impl Snapshot {
    fn empty() -> rusqlite::Result<Self> {
        let connection = Connection::open_in_memory()?;
        schema::tables().iter().try_for_each(|table| connection.execute_batch(&table.definition()))?;
        // Most questions on passengers go from a few legs to their bookings.
        connection.execute_batch(
            "CREATE INDEX booked_on_leg ON booked_legs (leg); CREATE INDEX booking_by_id ON bookings (booking_id)",
        )?;
        guard::limit(&connection)?;
        Ok(Self { connection, versions: HashMap::new() })
    }

    fn fill(&mut self, table: &Table, rows: &[Row]) -> rusqlite::Result<()> {
        self.connection.pragma_update(None, "query_only", false)?;
        let transaction = self.connection.transaction()?;
        transaction.execute(&format!("DELETE FROM {}", table.name), [])?;
        let mut insert = transaction.prepare(&format!(
            "INSERT INTO {} VALUES ({})",
            table.name,
            vec!["?"; table.columns.len()].join(", ")
        ))?;
        rows.iter().try_for_each(|row| insert.execute(params_from_iter(row.iter().map(cell))).map(drop))?;
        drop(insert);
        transaction.commit()
    }
}
