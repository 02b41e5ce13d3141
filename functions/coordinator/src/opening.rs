//! From an event to typed disruptions on one version of the network, or to a question.

use std::sync::Arc;

use formats::messages::is_message;
use jiff::Timestamp;
use model::demands::Demands;
use model::disruption::Disruption;
use model::what_if::WhatIf;
use recovery::arbitration::{Decision, Status};
use skymarshal_shared::cases::{Joining, Recalled, progress, record_messages};
use skymarshal_shared::run::{Basis, Opened, Received, Settings};
use skymarshal_shared::store::{Case, Standing};
use skymarshal_shared::{CaseId, Context, Error, Outcome, Store, compute};
use text::problem::Problems;

use crate::basis::{Grounds, Room};
use crate::reading::{Read, understand};

/// Says whether the case is open. If not, it has its outcome.
pub async fn open(context: &Context, case: &Case, received: Received, settings: Settings) -> Result<bool, Error> {
    let store = &context.store;
    if settings.tier.is_some_and(|tier| !(1..=3).contains(&tier)) {
        return Err(Error::BadRequest("settings.tier must be 1, 2 or 3".to_owned()));
    }
    if let Some(admitted) = case.admitted().await? {
        return Ok(admitted);
    }
    let received = record_messages(store, case, received).await?;
    let (now, answer, Received { mut event, at: received_at, case: case_id, payer, heard, is_routed, .. }) =
        (received.now(), received.answer(), received);
    let outcome = |decision| Outcome::new(case.id(), received_at, decision);
    let turn_away = |decision| end(context, case, outcome(decision));
    let (live, standing) = match &case_id {
        Some(_) => store.networks.live_with_standing().await?,
        None => (store.networks.live().await?.unwrap_or_default(), Vec::new()),
    };
    if live.version.is_empty() {
        let reason = "The table holds no network. Run skymarshal load, then ask for a fresh solve.";
        return turn_away(Decision::without_plans(Status::Escalated, Some(reason.to_owned()))).await;
    }
    let record = match &case_id {
        Some(id) => store.records.get(id).await?,
        None => None,
    };
    let is_unasked = record.as_ref().is_some_and(|record| {
        record.is_overtaken || record.has_nothing_unread && heard.is_some() || !record.approvals.is_empty()
    });
    let mut recorded = Vec::new();
    if let Some(heard) = heard {
        event.report.take_if(|text| is_message(text));
        let stands = |it: &Standing| Some(&it.case_id) == case_id.as_ref() && !it.reports.is_empty();
        let goes_on = heard.stands || !event.disruptions.is_empty() || standing.iter().any(stands);
        match answer {
            Some(answer) if answer.status == Status::NeedsClarification || !goes_on => return turn_away(answer).await,
            answer => recorded.extend(answer.filter(|it| it.status == Status::Escalated).and_then(|it| it.reason)),
        }
        recorded.extend(heard.notes);
        event.disruptions.extend(heard.disruptions.into_iter().filter(|_| !heard.stands));
    }
    let network = store.networks.get(&live.version).await?;
    let (what_if, settings) = (event.what_if.clone(), settings.with(event.search));
    let may_ask = Demands { tier: settings.tier, ..Demands::default() }.or(event.routing).allow_models();
    let payer = (may_ask && !context.models.is_none()).then_some(payer);
    let (words, last_plan) = (event.report.clone(), std::mem::take(&mut event.previous));
    let Read { disruptions: news, by_model, clarification } =
        understand(context, case, event, &network, now, payer.as_ref()).await?;
    let reading = by_model.map(|(reading, _)| reading);
    let turn_away = |decision| {
        let (reading, clarification) = (reading.clone(), clarification.clone());
        end(context, case, Outcome { reading, clarification, ..outcome(decision) })
    };
    let news = match news {
        Ok(news) => news,
        Err(question) => return turn_away(Decision::asking(question)).await,
    };
    let room = Room { network, now, standing, case: record };
    let grounds = find_grounds(store, room, (news, words), (received_at, !is_routed), what_if).await?;
    let (Grounds { trouble, disruptions, basis, what_if, config, previous, uncovered, is_over, .. }, joining) =
        match grounds {
            Ok(grounds) => grounds,
            Err(problems) => {
                return turn_away(Decision::asking(format!(
                    "This does not fit the schedule. What was meant?\n{problems}"
                )))
                .await;
            }
        };
    if case_id.is_some() {
        if !progress::read(store, case.id(), trouble, &joining.cases, live.place).await? {
            return Ok(false);
        }
        case.save_config(config).await?;
    }
    if uncovered.is_some() {
        let decision = Decision::without_plans(Status::Escalated, uncovered);
        return turn_away(Decision { now: Some(now), disruptions, recorded, ..decision }).await;
    }
    if is_over {
        let reason = "It is long over, or an approved plan or later news has dealt with it.".to_owned();
        return turn_away(Decision { recorded, ..Decision::without_plans(Status::NoAction, Some(reason)) }).await;
    }
    let previous = if basis.recall.is_some() { previous } else { last_plan };
    let basis =
        Basis { at: Some(Timestamp::now()), updated_at: live.updated_at, recorded, reading, is_unasked, ..basis };
    case.open(Opened { received_at, network: live.version, now, disruptions, what_if, previous, settings, basis })
        .await?;
    Ok(true)
}

async fn find_grounds(
    store: &Store,
    room: Room,
    (news, words): (Vec<Disruption>, Option<String>),
    arrival: (Timestamp, bool),
    what_if: WhatIf,
) -> Result<Result<(Grounds, Joining), Problems>, Error> {
    let (own, room, news) = compute(move || (room.reports(&news, words.as_deref(), arrival), room, news)).await?;
    let own = match own {
        Ok(own) => own,
        Err(problems) => return Ok(Err(problems)),
    };
    let recalled = Recalled::eased_by(store, &own, &room.standing).await?;
    let (room, mut shared) = (Arc::new(room), Vec::new());
    let joining_with = async |shared: &[CaseId]| match &room.case {
        Some(record) => Joining::of(store, record, shared).await,
        None => Ok(Joining::default()),
    };
    let mut joining = joining_with(&shared).await?;
    // A case that its trouble meets brings a what-if and cases of its own, whose troubles may meet others.
    loop {
        let given = (room.clone(), own.clone(), news.clone(), what_if.clone(), joining.clone(), recalled.clone());
        let grounds = compute(move || {
            let (room, own, news, what_if, joining, recalled) = given;
            room.grounds(own, &news, (&what_if, &joining), recalled)
        });
        let grounds = match grounds.await? {
            Ok(grounds) => grounds,
            Err(problems) => return Ok(Err(problems)),
        };
        let known = shared.len();
        shared.extend(Vec::from_iter(grounds.shared.iter().filter(|case| !shared.contains(*case)).cloned()));
        if shared.len() == known {
            return Ok(Ok((grounds, joining)));
        }
        let wider = joining_with(&shared).await?;
        let is_planned_for = |case: &CaseId| shared.contains(case) || joining.cases.contains(case);
        if wider.what_ifs == joining.what_ifs && wider.cases.iter().all(is_planned_for) {
            return Ok(Ok((grounds, wider)));
        }
        joining = wider;
    }
}

async fn end(context: &Context, case: &Case, outcome: Outcome) -> Result<bool, Error> {
    case.decide(outcome.accounted(case, &context.models).await?).await.map(|_| false)
}
