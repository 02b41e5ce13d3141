//! An event's MVT, DIV, ASM and METAR messages, written into the network before any case opens.

use std::sync::Arc;

use formats::messages::is_message;
use model::event::Event;
use model::network::Network;
use model::network::message_log::Delivery;
use model::reported::Reported;
use model::time::Time;
use recovery::arbitration::{Decision, Status};
use recovery::feed::{Update, receive_from};
use skymarshal_shared::cases::forget_if_withdrawn;
use skymarshal_shared::store::{Case, Live};
use skymarshal_shared::{CaseId, Error, Store, compute};

/// Leaves `event` with disruptions in place of its messages, and `live` naming a network that holds them. Gives what
/// was recorded, or the whole answer if no case is to open.
pub async fn take_in(
    (store, case, cases): (&Store, &Case, Option<&CaseId>),
    live: &mut Live,
    event: &mut Event,
    now: Time,
) -> Result<Result<Vec<String>, Box<Decision>>, Error> {
    let Some(text) = event.report.take_if(|text| is_message(text)) else { return Ok(Ok(Vec::new())) };
    let standing = if cases.is_some() { store.records.standing().await? } else { Vec::new() };
    let goes_on = !event.disruptions.is_empty() || standing.iter().any(|it| Some(&it.case_id) == cases);
    let reports: Vec<Reported> = standing.into_iter().flat_map(|it| it.reports).collect();
    let delivery = delivery(store, case, cases.unwrap_or(case.id()), &text).await?;
    let hear = Arc::new(move |network: &Arc<Network>| receive_from(network, &reports, &text, now, &delivery));

    let first_run = store.case(cases.unwrap_or(case.id()));
    let (first_seen, hear_again) = (first_run.first_seen(&live.version).await?, hear.clone());
    let change = move |network: &Arc<Network>| {
        let mut update: Update = hear(network);
        let changed = update.network.take().map(Arc::unwrap_or_clone);
        let is_news = changed.is_some();
        (changed, (is_news, update))
    };
    let (version, (is_news, mut update)) = store.networks.change(change).await?;
    // An earlier revision, or a try at this step that died, may have recorded the messages. They are still news to this case.
    if !is_news && version != first_seen {
        let network = store.networks.get(&first_seen).await?;
        update = compute(move || hear_again(&network)).await?;
    }
    if let Some(id) = cases {
        forget_if_withdrawn(store, id).await?;
    }
    *live = store.networks.loaded().await?;
    match update.answer {
        Some(answer) if answer.status == Status::NeedsClarification || !goes_on => Ok(Err(Box::new(answer))),
        answer => {
            let escalation =
                answer.filter(|answer| answer.status == Status::Escalated).and_then(|answer| answer.reason);
            update.notes.splice(0..0, escalation);
            event.disruptions.extend(update.disruptions);
            Ok(Ok(update.notes))
        }
    }
}

/// A revision that only reads the last one's messages again has not received them again.
async fn delivery(store: &Store, run: &Case, id: &CaseId, text: &str) -> Result<Delivery, Error> {
    let mut first = None;
    for earlier in (1..).map(|revision| id.run(revision)).take_while(|earlier| earlier != run.id()) {
        let received = store.case(&earlier).received().await?;
        first = (received.event.report.as_deref() == Some(text)).then(|| first.unwrap_or(received.at));
    }
    Ok(Delivery { case: id.to_string(), at: first.unwrap_or(run.received().await?.at) })
}
