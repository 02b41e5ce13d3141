//! A desk for one command: a network and an event in a store that ends with the process.

use std::sync::Arc;
use std::time::Duration;

use desk::Reason;
use formats::messages::is_message;
use model::event::Event;
use model::network::Network;
use model::reported::Reported;
use model::situation::Situation;
use model::time::Time;
use recovery::feed::receive;
use skymarshal_coordinator::read_report;
use skymarshal_shared::cases::Clock;
use skymarshal_shared::models::Models;
use skymarshal_shared::{CaseId, CaseService, Error, Store};
use skymarshal_tickets::{Message, TicketView, Tickets};
use tokio::time::Instant;

use crate::embedded;
use crate::exit::Failure;

const READING: Duration = Duration::from_secs(30);

pub(crate) struct Alone {
    cases: CaseService,
    /// What would have to be asked about an event that is not understood.
    pub question: Option<String>,
}

impl Alone {
    /// The event has happened, and nobody has approved a plan for it. `reader` may read a report that the rules cannot.
    pub async fn open(
        mut network: Arc<Network>,
        (event, now): (Option<&Event>, Time),
        (models, reader): (&Models, &Models),
    ) -> Result<Self, Failure> {
        let (store, mut question, mut standing) = (Store::new(embedded::table().await?), None, None);
        if let Some(event) = event {
            // A cancellation's notice runs from the event, however much later the passenger writes.
            let (at, mut disruptions) = (event.at.map_or(now, |at| at.min(now)), event.disruptions.clone());
            match event.report.as_deref().filter(|report| !report.trim().is_empty()) {
                Some(text) if is_message(text) => {
                    let update = receive(&network, &[], text, at);
                    question = update.answer.and_then(|answer| answer.question);
                    network = update.network.unwrap_or(network);
                    disruptions.extend(update.disruptions);
                }
                Some(text) => {
                    match read_report(text, &network, at, reader, Instant::now() + READING).await?.disruptions {
                        Ok(read) => disruptions.extend(read),
                        Err(unclear) => question = Some(unclear),
                    }
                }
                None => {}
            }
            Situation::new(network.clone(), at, &disruptions)?;
            let reports = Reported::all(&network, at, &Situation::named(network.clone(), at, &disruptions)?);
            standing = Some((CaseId::of(event), reports));
        }
        store.networks.load(network).await?;
        if let Some((case, reports)) = standing {
            store.records.let_stand(case, reports).await?;
        }
        let cases = CaseService::local(store, tokio::sync::mpsc::unbounded_channel().0, Clock::Fixed(now));
        Ok(Self { cases: super::driven(cases.with_models(models.clone())), question })
    }

    pub async fn handle(&self, message: Message) -> Result<TicketView, Error> {
        let reason = self.question.as_ref().map(|_| Reason::UnclearNews);
        let accepted = Tickets::of(&self.cases).open_ticket_for("local", message, reason).await?;
        Tickets::of(&self.cases).ticket(&accepted.ticket_id).await
    }
}
