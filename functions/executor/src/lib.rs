//! The executor: compiles a plan to SQL with bound parameters, and runs it on a read-only snapshot.

mod guard;
mod snapshot;

use std::time::Duration;

use questions::snapshot::caveats;
use questions::{Finding, Next, Query, schema};
use skymarshal_questions::{DEFAULT_ROWS, DEFAULT_SECONDS, QuestionStore, Reply, Request, Turn, take_turn};
use skymarshal_shared::{Context, Error, Pending, compute};
use tokio::sync::Semaphore;

pub use self::guard::Limits;
pub use self::snapshot::{Data, run};

/// Each query may use a core and its share of memory to the full.
static RUNNING: Semaphore = Semaphore::const_new(snapshot::MOST_SNAPSHOTS);

pub fn handle(context: Context, request: Request) -> Pending<Reply> {
    take_turn(Next::Executor, context, request, |turn| Box::pin(execute(turn)))
}

async fn execute(turn: &mut Turn) -> Result<Finding, Error> {
    let ask = &turn.asked.ask;
    let (query, tables) = match (&ask.sql, Finding::plan_among(&turn.steps)) {
        (Some(sql), _) => (Query { sql: sql.clone(), parameters: Vec::new() }, schema::named_in(sql)),
        (None, Some(plan)) => plan.check().map(|plan| (plan.compile(), plan.tables())).map_err(Error::Internal)?,
        (None, None) => return Err(Error::BadRequest("there is no plan to run".to_owned())),
    };
    let (network, records) =
        (turn.network().await?, QuestionStore::of(&turn.context.store).snapshot_records(&tables).await?);
    let mut caveats = caveats(&network, &tables, &query, &turn.opened.standing);
    caveats.extend(records.caveats.iter().cloned());
    let currency = questions::snapshot::currency(&network).to_owned();
    let data = Data {
        network,
        network_version: turn.asked.network.clone(),
        standing: turn.opened.standing.clone(),
        now: turn.asked.now,
        records,
    };
    let running = RUNNING.acquire().await.map_err(|error| Error::Internal(error.to_string()))?;
    let time = Duration::from_secs_f64(ask.time_limit.unwrap_or(DEFAULT_SECONDS));
    let limits = Limits { time, rows: ask.max_rows.unwrap_or(DEFAULT_ROWS) };
    compute(move || {
        let _running = running;
        Ok(match run(&data, &tables, &query, limits)? {
            Ok(rows) => Finding::Ran { query, rows, currency, caveats },
            Err(why) => Finding::Refused { why },
        })
    })
    .await?
}
