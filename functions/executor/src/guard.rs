//! One statement, which only reads, within limits on time, memory and rows.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use questions::{Query, Rows};
use rusqlite::functions::FunctionFlags;
use rusqlite::hooks::{AuthAction, AuthContext, Authorization};
use rusqlite::limits::Limit;
use rusqlite::types::{ToSqlOutput, ValueRef};
use rusqlite::{Connection, ErrorCode, Statement, params_from_iter};
use serde_json::Value;

const LONGEST_VALUE_BYTES: i32 = 256 << 10;
/// A Lambda's answer holds 6 MB.
const LARGEST_RESULT_BYTES: usize = 3 << 20;
const MOST_MEMORY_BYTES: u64 = 256 << 20;
const MOST_COLUMNS: i32 = 200;
/// A recursion that gives more rows than this is taken to have no end.
const MOST_RECURSIVE_ROWS: usize = 1_000_000;
/// Few enough that the largest values cannot pass the memory limit by much between two looks.
const STEPS_BETWEEN_LOOKS: i32 = 200;
const BETWEEN_WEIGHINGS: Duration = Duration::from_millis(5);
const ONLY_READS: &str = "only reading is allowed; write one SELECT, with no ATTACH or PRAGMA";

#[derive(Clone, Copy)]
pub struct Limits {
    pub time: Duration,
    pub rows: usize,
}

/// What the hooks saw.
#[derive(Default)]
struct Watch {
    selects: AtomicBool,
    recurses: AtomicBool,
    stopped: OnceLock<String>,
}

/// SQLite's own limit on memory is one for the whole process, where it would starve the embedded store too.
fn resident_bytes() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kilobytes = status.lines().find_map(|line| line.strip_prefix("VmRSS:"))?.trim().strip_suffix(" kB")?;
    kilobytes.parse::<u64>().ok().map(|kilobytes| kilobytes << 10)
}

/// Once for each connection.
pub fn limit(connection: &Connection) -> rusqlite::Result<()> {
    // Where memory cannot be weighed, what a query sorts or gathers spills to temporary files.
    connection.pragma_update(None, "temp_store", if resident_bytes().is_some() { "memory" } else { "file" })?;
    for (limit, most) in [
        (Limit::SQLITE_LIMIT_LENGTH, LONGEST_VALUE_BYTES),
        (Limit::SQLITE_LIMIT_COLUMN, MOST_COLUMNS),
        (Limit::SQLITE_LIMIT_ATTACHED, 0),
        (Limit::SQLITE_LIMIT_EXPR_DEPTH, 100),
        (Limit::SQLITE_LIMIT_COMPOUND_SELECT, 100),
        (Limit::SQLITE_LIMIT_VDBE_OP, 50_000),
        (Limit::SQLITE_LIMIT_LIKE_PATTERN_LENGTH, 200),
    ] {
        connection.set_limit(limit, most)?;
    }
    ["printf", "format"].into_iter().try_for_each(|name| bound_printf(connection, name))
}

/// SQLite's own gives NULL for a value past the limit, as if nothing were wrong.
fn bound_printf(connection: &Connection, name: &str) -> rusqlite::Result<()> {
    let plain = Connection::open_in_memory()?;
    plain.set_limit(Limit::SQLITE_LIMIT_LENGTH, LONGEST_VALUE_BYTES)?;
    connection.create_scalar_function(
        name,
        -1,
        FunctionFlags::SQLITE_UTF8 | FunctionFlags::SQLITE_DETERMINISTIC,
        move |call| {
            if call.is_empty() || call.get_raw(0) == ValueRef::Null {
                return Ok(None);
            }
            let arguments = params_from_iter((0..call.len()).map(|index| ToSqlOutput::Borrowed(call.get_raw(index))));
            let sql = format!("SELECT substr(printf('.' || ?{}), 2)", ", ?".repeat(call.len() - 1));
            let text: Option<String> = plain.prepare_cached(&sql)?.query_row(arguments, |row| row.get(0))?;
            text.map(Some).ok_or_else(|| rusqlite::Error::UserFunctionError(too_long().into()))
        },
    )
}

fn too_long() -> String {
    format!("a value would be larger than {} KiB; ask for less", LONGEST_VALUE_BYTES >> 10)
}

fn authorize(watch: &Watch, action: AuthAction) -> Authorization {
    let is_allowed = match action {
        AuthAction::Select => {
            watch.selects.store(true, Relaxed);
            true
        }
        AuthAction::Recursive => {
            watch.recurses.store(true, Relaxed);
            true
        }
        AuthAction::Read { table_name, .. } => {
            let name = table_name.to_ascii_lowercase();
            ["sqlite_master", "sqlite_schema"].contains(&name.as_str())
                || !["pragma_", "sqlite_", "dbstat"].iter().any(|it| name.starts_with(it))
        }
        AuthAction::Function { function_name } => !["load_extension", "fts3_tokenizer"].contains(&function_name),
        _ => false,
    };
    if is_allowed {
        return Authorization::Allow;
    }
    watch.stopped.get_or_init(|| ONLY_READS.to_owned());
    Authorization::Deny
}

/// The rows, or why the statement was refused or stopped.
pub fn read(connection: &Connection, query: &Query, limits: Limits) -> rusqlite::Result<Result<Rows, String>> {
    connection.pragma_update(None, "query_only", true)?;
    let (watch, started, before) = (Arc::new(Watch::default()), Instant::now(), resident_bytes());
    let (authorizing, timing, mut weighed) = (watch.clone(), watch.clone(), started);
    connection.authorizer(Some(move |asked: AuthContext<'_>| authorize(&authorizing, asked.action)));
    let must_stop = move || {
        let now = Instant::now();
        if now - started > limits.time {
            timing
                .stopped
                .get_or_init(|| format!("it ran past the time limit of {} s; narrow it", limits.time.as_secs_f64()));
        } else if now - weighed > BETWEEN_WEIGHINGS {
            weighed = now;
            if resident_bytes().zip(before).is_some_and(|(now, before)| now > before + MOST_MEMORY_BYTES) {
                timing.stopped.get_or_init(|| {
                    format!("it ran past the memory limit of {} MiB; narrow it", MOST_MEMORY_BYTES >> 20)
                });
            }
        }
        timing.stopped.get().is_some()
    };
    connection.progress_handler(STEPS_BETWEEN_LOOKS, Some(must_stop));
    let rows = connection.prepare(&query.sql).and_then(|statement| gather(statement, query, limits, &watch));
    connection.authorizer(None::<fn(AuthContext<'_>) -> Authorization>);
    connection.progress_handler(0, None::<fn() -> bool>);
    Ok(match (watch.stopped.get(), rows) {
        (Some(why), _) => Err(why.clone()),
        (None, Ok(rows)) => Ok(rows),
        (None, Err(error)) => Err(explained(&error)),
    })
}

fn explained(error: &rusqlite::Error) -> String {
    let message = match error {
        rusqlite::Error::MultipleStatement => return "it holds several statements; send one at a time".to_owned(),
        rusqlite::Error::InvalidParameterCount(..) => {
            return "it has a parameter; write the value in its place".to_owned();
        }
        _ if error.sqlite_error_code() == Some(ErrorCode::TooBig) => return too_long(),
        rusqlite::Error::SqlInputError { msg, .. } => msg.clone(),
        other => other.to_string(),
    };
    let message: String = message.chars().take(200).filter(|letter| !letter.is_control()).collect();
    if message.contains(';') { message } else { format!("{message}; skymarshal ask --schema lists the tables") }
}

fn gather(mut statement: Statement, query: &Query, limits: Limits, watch: &Watch) -> rusqlite::Result<Rows> {
    let mut result = Rows::default();
    if !watch.selects.load(Relaxed) || !statement.readonly() || statement.column_count() == 0 {
        watch.stopped.get_or_init(|| ONLY_READS.to_owned());
        return Ok(result);
    }
    // Rows become objects, in which two columns of one name would be one.
    for name in statement.column_names() {
        let mut names = [name.to_owned()].into_iter().chain((2..).map(|number| format!("{name}_{number}")));
        result.columns.extend(names.find(|name| !result.columns.contains(name)));
    }
    let names_bytes: usize = result.columns.iter().map(|name| Value::from(name.as_str()).to_string().len() + 2).sum();
    let mut found = statement.query(params_from_iter(query.parameters.iter().map(cell)))?;
    let (mut bytes, mut seen) = (0, 0);
    while let Some(row) = found.next()? {
        seen += 1;
        if !result.truncated {
            let cells: Vec<Value> =
                (0..result.columns.len()).map(|index| row.get_ref(index).map(json)).collect::<Result<_, _>>()?;
            bytes += names_bytes + serde_json::to_vec(&cells).map_or(0, |json| json.len());
            result.truncated = seen > limits.rows || bytes > LARGEST_RESULT_BYTES;
            result.rows.extend((!result.truncated).then_some(cells));
        }
        // A recursion is followed to its end, so that one with none cannot pass for a long result.
        if result.truncated && !watch.recurses.load(Relaxed) {
            break;
        } else if seen > MOST_RECURSIVE_ROWS {
            watch.stopped.get_or_init(|| format!("its recursion passed {MOST_RECURSIVE_ROWS} rows; give it an end"));
            break;
        }
    }
    Ok(result)
}

fn json(value: ValueRef) -> Value {
    match value {
        ValueRef::Null => Value::Null,
        ValueRef::Integer(whole) => whole.into(),
        ValueRef::Real(number) => number.into(),
        ValueRef::Text(text) => String::from_utf8_lossy(text).into_owned().into(),
        ValueRef::Blob(bytes) => String::from_iter(bytes.iter().map(|byte| format!("{byte:02x}"))).into(),
    }
}

pub fn cell(value: &Value) -> ToSqlOutput<'_> {
    ToSqlOutput::Borrowed(match value {
        Value::Bool(flag) => ValueRef::Integer((*flag).into()),
        Value::Number(number) => {
            number.as_i64().map_or_else(|| ValueRef::Real(number.as_f64().unwrap_or_default()), ValueRef::Integer)
        }
        Value::String(text) => ValueRef::Text(text.as_bytes()),
        _ => ValueRef::Null,
    })
}
