//! From an event to typed disruptions on one version of the network, or to a question.

use jiff::Timestamp;
use model::demands::Demands;
use recovery::arbitration::{Decision, Status};
use skymarshal_shared::cases::progress;
use skymarshal_shared::run::{Basis, Opened, Received, Settings};
use skymarshal_shared::store::Case;
use skymarshal_shared::{Context, Error, Outcome, compute};

use crate::basis::Grounds;
use crate::reading::understand;

/// Says whether the case is open. If not, it has its outcome.
pub async fn open(context: &Context, case: &Case, received: Received, settings: Settings) -> Result<bool, Error> {
    let store = &context.store;
    if settings.tier.is_some_and(|tier| !(1..=3).contains(&tier)) {
        return Err(Error::BadRequest("settings.tier must be 1, 2 or 3".to_owned()));
    }
    if let Some(admitted) = case.admitted().await? {
        return Ok(admitted);
    }
    let (now, Received { mut event, at: received_at, case: case_id, payer, .. }) = (received.now(), received);
    let outcome = |decision| Outcome::new(case.id(), received_at, decision);
    let turn_away = |decision| end(context, case, outcome(decision));
    let Some(mut live) = store.networks.live().await? else {
        let reason = "The table holds no network. Run skymarshal load, then ask for a fresh solve.";
        return turn_away(Decision::without_plans(Status::Escalated, Some(reason.to_owned()))).await;
    };
    let recorded = match crate::messages::take_in((store, case, case_id.as_ref()), &mut live, &mut event, now).await? {
        Ok(recorded) => recorded,
        Err(answer) => return turn_away(*answer).await,
    };
    let network = store.networks.get(&live.version).await?;
    let (what_if, settings) = (event.what_if.clone(), settings.with(event.search));
    let may_ask = Demands { tier: settings.tier, ..Demands::default() }.or(event.routing).allow_models();
    let payer = (may_ask && !context.models.is_none()).then_some(payer);
    let (words, previous) = (event.report.clone(), std::mem::take(&mut event.previous));
    let (news, reading) = understand(context, case, event, &network, now, payer.as_ref()).await?;
    let turn_away = |decision| end(context, case, Outcome { reading: reading.clone(), ..outcome(decision) });
    let news = match news {
        Ok(news) => news,
        Err(question) => return turn_away(Decision::asking(question)).await,
    };
    let standing = if case_id.is_some() { store.records.standing().await? } else { Vec::new() };
    let (in_room, supposed) = (case_id.is_some(), what_if.clone());
    let grounds = compute(move || {
        Grounds::new(network, (now, received_at), (news, words), &supposed, standing, case_id.as_ref())
    })
    .await?;
    let Grounds { reports, disruptions, basis, config, uncovered } = match grounds {
        Ok(grounds) => grounds,
        Err(problems) => {
            return turn_away(Decision::asking(format!("This does not fit the schedule. What was meant?\n{problems}")))
                .await;
        }
    };
    if in_room {
        if !progress::read(store, case.id(), &reports).await? {
            return Ok(false);
        }
        case.save_config(config).await?;
    }
    if uncovered.is_some() {
        let decision = Decision::without_plans(Status::Escalated, uncovered);
        return turn_away(Decision { now: Some(now), disruptions, recorded, ..decision }).await;
    }
    if disruptions.is_empty() {
        let reason = "It is long over, or an approved plan or later news has dealt with it.".to_owned();
        return turn_away(Decision::without_plans(Status::NoAction, Some(reason))).await;
    }
    let basis = Basis { at: Some(Timestamp::now()), updated_at: live.updated_at, recorded, reading, ..basis };
    case.open(Opened { received_at, network: live.version, now, disruptions, what_if, previous, settings, basis })
        .await?;
    Ok(true)
}

async fn end(context: &Context, case: &Case, outcome: Outcome) -> Result<bool, Error> {
    case.decide(outcome.accounted(case, &context.models).await?).await.map(|_| false)
}
