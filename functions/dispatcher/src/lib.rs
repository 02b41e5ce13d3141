//! The dispatcher: sends what the outbox holds, and keeps the timers.

pub mod bodies;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use skymarshal_shared::lambda::{Environment, Serving, variable};
use skymarshal_shared::store::Outgoing;
use skymarshal_shared::{CaseService, Error, Pending, correlated};
use skymarshal_tickets::{Letter, TicketStore, Tickets, sweep_cases};

const PAGE: usize = 25;
/// Of those that their own runs failed to send, in one sweep.
const MOST_LETTERS: usize = 200;

#[derive(Deserialize)]
pub struct Request {
    /// Set by the schedule. The state machine only has the outbox sent.
    #[serde(default)]
    pub sweep: bool,
    /// Set by the desk's state machine, when a turn has ended: the id of its reply, or empty.
    pub letter: Option<String>,
}

#[derive(Debug, Serialize)]
pub struct Reply {
    pub sent: usize,
}

#[derive(Clone)]
pub struct Outlets {
    pub queues: aws_sdk_sqs::Client,
    pub queue_url: String,
    pub reply_queue_url: String,
    pub topics: aws_sdk_sns::Client,
    pub topic_arn: String,
}

pub fn serve(environment: Environment) -> Result<Serving, Error> {
    let days = variable("RETENTION_DAYS")?.parse();
    let days = days.map_err(|_| Error::Internal("RETENTION_DAYS is not a number of days".to_owned()))?;
    let cases = environment.cases()?.keeping(days);
    let outlets = Outlets {
        queues: aws_sdk_sqs::Client::new(environment.config()),
        queue_url: variable("OUTBOUND_QUEUE_URL")?,
        reply_queue_url: variable("REPLY_QUEUE_URL")?,
        topics: aws_sdk_sns::Client::new(environment.config()),
        topic_arn: variable("NOTICE_TOPIC_ARN")?,
    };
    Ok(environment.serve(move |_, request| handle(cases.clone(), outlets.clone(), request)))
}

/// Whatever fails stays in the outbox for the next call, and holds up nothing behind it.
pub fn handle(cases: CaseService, outlets: Outlets, request: Request) -> Pending<Reply> {
    Box::pin(async move {
        if let Some(id) = request.letter {
            let letter = if id.is_empty() { None } else { TicketStore::of(&cases.store).letter(&id).await? };
            let sent = send_letters(&cases, &outlets, Vec::from_iter(letter)).await;
            let orders = send_orders(&cases, &outlets).await;
            Tickets::of(&cases).fill_desk(Timestamp::now()).await?;
            return Ok(Reply { sent: sent? + orders? });
        }
        if !request.sweep {
            return Ok(Reply { sent: send_outbox(&cases, &outlets).await? });
        }
        let (swept, plans) = (sweep_cases(&cases, Timestamp::now()).await, send_outbox(&cases, &outlets).await);
        let letters = async {
            send_letters(&cases, &outlets, TicketStore::of(&cases.store).letters("", MOST_LETTERS).await?).await
        }
        .await;
        let orders = send_orders(&cases, &outlets).await;
        swept.and(Tickets::of(&cases).sweep_desk(Timestamp::now()).await)?;
        Ok(Reply { sent: plans? + letters? + orders? })
    })
}

/// The queue drops a letter whose id it has lately seen, so one that is sent again after a crash arrives once.
async fn send_letters(cases: &CaseService, outlets: &Outlets, letters: Vec<Letter>) -> Result<usize, Error> {
    let mut ended = Ok(());
    for letter in &letters {
        let (id, ticket) = (&letter.id, letter.ticket_id.to_string());
        let message = outlets.queues.send_message().queue_url(&outlets.reply_queue_url);
        let message = message.message_body(bodies::json(&json!(letter))).message_deduplication_id(id);
        match message.message_group_id(&ticket).send().await.map_err(|error| Error::from_sdk("SendMessage", error)) {
            Ok(_) => {
                correlated(&ticket).in_scope(|| tracing::info!(id, "sent"));
                TicketStore::of(&cases.store).letter_sent(id).await?;
            }
            Err(error) => {
                correlated(&ticket).in_scope(|| tracing::warn!(id, %error, "not sent"));
                ended = ended.and(Err(error));
            }
        }
    }
    ended.map(|()| letters.len())
}

/// In order, since a later rebooking replaces an earlier one.
async fn send_orders(cases: &CaseService, outlets: &Outlets) -> Result<usize, Error> {
    let store = TicketStore::of(&cases.store);
    let orders = store.orders(MOST_LETTERS).await?;
    for order in &orders {
        outlets.to_the_airline(&order.id, &json!(order)).await?;
        correlated(&order.ticket_id.to_string()).in_scope(|| tracing::info!(id = order.id, "sent"));
        store.order_sent(&order.id).await?;
    }
    Ok(orders.len())
}

async fn send_outbox(cases: &CaseService, outlets: &Outlets) -> Result<usize, Error> {
    let (mut after, mut sent, mut ended) = (String::new(), 0, Ok(()));
    loop {
        let page = cases.store.outbox.page(&after, PAGE).await?;
        for outgoing in &page {
            let (Outgoing::Plan { id, case_id, .. } | Outgoing::Notice { id, case_id, .. }) = outgoing;
            let span = correlated(&case_id.to_string());
            match outlets.send(outgoing).await {
                Ok(()) => {
                    span.in_scope(|| tracing::info!(id, "sent"));
                    sent += cases.store.outbox.sent(id).await.map(|()| 1)?;
                }
                Err(error) => {
                    span.in_scope(|| tracing::warn!(id, %error, "not sent"));
                    ended = ended.and(Err(error));
                }
            }
        }
        match page.last().filter(|_| page.len() == PAGE) {
            Some(last) => last.id().clone_into(&mut after),
            None => return ended.map(|()| sent),
        }
    }
}

impl Outlets {
    async fn send(&self, outgoing: &Outgoing) -> Result<(), Error> {
        if let Outgoing::Notice { subject, text, .. } = outgoing {
            let notice = self.topics.publish().topic_arn(&self.topic_arn).subject(subject).message(bodies::text(text));
            return notice.send().await.map(drop).map_err(|error| Error::from_sdk("Publish", error));
        }
        self.to_the_airline(outgoing.id(), &json!(outgoing)).await
    }

    async fn to_the_airline(&self, id: &str, value: &Value) -> Result<(), Error> {
        for body in bodies::parts(id, value) {
            let message = self.queues.send_message().queue_url(&self.queue_url).message_body(body);
            message.send().await.map_err(|error| Error::from_sdk("SendMessage", error))?;
        }
        Ok(())
    }
}
