//! The solver: searches for plans under all that the agents have said so far.

use std::time::{Duration, Instant};

use recovery::agents::{guidance, tightenings};
use serde::{Deserialize, Serialize};
use skymarshal_shared::run::Stage;
use skymarshal_shared::{CaseId, Context, Error, Pending, compute};
use solver::{Candidates, Settings};

#[derive(Debug, Deserialize)]
pub struct Request {
    pub case_id: CaseId,
    pub round: u8,
    /// One search of several, which is only stored. A request without a number then keeps the best of those, and
    /// searches by itself if there are none.
    pub search: Option<u8>,
}

#[derive(Debug, Serialize)]
pub struct Reply {
    pub case_id: CaseId,
    /// Those that go before the agents, so none yet after one search of several.
    pub plans: usize,
}

pub fn handle(context: Context, Request { case_id, round, search }: Request) -> Pending<Reply> {
    Box::pin(async move {
        let round = Stage::new(2, round)?.round();
        let case = context.store.case(&case_id);
        let (opened, earlier) = case.solved(round).await?;
        if let Some(solution) = earlier {
            return Ok(Reply { case_id, plans: solution.plans.len() });
        }
        let tier = case.tier().await?.ok_or_else(|| Error::NotFound(format!("{case_id} has not been classified")))?;
        let checkpoints = case.checkpoints(None).await?;
        let situation = context.store.networks.situation(&opened).await?.heeding(&tightenings(&checkpoints));
        let guidance = guidance(&situation, &checkpoints);
        let previous = opened.previous;
        let situation = compute(move || solver::starting_from(situation, &previous)).await?;
        let settings = Settings { seed: opened.settings.seed, iterations: opened.settings.iterations, tier };
        let wanted = Duration::try_from_secs_f64(opened.settings.time_limit).unwrap_or(Duration::MAX);

        if let Some(number) = search {
            let clock = clock(&context, wanted);
            let found = compute(move || solver::find_plans(&situation, &guidance, &settings, number, &clock)).await?;
            case.save_search(round, number, found).await?;
            return Ok(Reply { case_id, plans: 0 });
        }
        let searched = case.searches(round).await?.into_iter().reduce(Candidates::merged);
        let solution = compute(move || {
            let search = || solver::find_plans(&situation, &guidance, &settings, 0, &clock(&context, wanted));
            let mut solution = searched.unwrap_or_else(search).choose(&situation);
            solution.hedge(&situation, &guidance, &settings, &clock(&context, wanted));
            if round > 1 {
                solution.add_witnesses(situation, &guidance, &settings, &clock(&context, wanted));
            }
            solution
        });
        Ok(Reply { plans: case.save_solution(round, solution.await?).await?.plans.len(), case_id })
    })
}

/// Says what share of its time a search that starts now has used.
fn clock(context: &Context, wanted: Duration) -> impl Fn() -> f64 + Send + Sync + use<> {
    // The other half is for finishing the plans and storing them.
    let (start, length, context) = (Instant::now(), wanted.min(context.remaining() / 2), context.clone());
    move || if context.is_interrupted() || length.is_zero() { 1.0 } else { start.elapsed().div_duration_f64(length) }
}
