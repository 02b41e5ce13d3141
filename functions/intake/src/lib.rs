//! The intake function: starts a case, or a turn of a ticket, for each message of the queue.

use aws_lambda_events::sqs::{SqsBatchResponse, SqsEvent};
use skymarshal_shared::{CaseService, Error, Pending, correlated};
use skymarshal_tickets::{Message, Tickets};

/// Each message fails alone. A broken one is reported too, so that it ends in the dead-letter queue and is not lost.
pub fn handle(cases: CaseService, batch: SqsEvent) -> Pending<SqsBatchResponse> {
    Box::pin(async move {
        let mut response = SqsBatchResponse::default();
        for message in batch.records {
            let message_id = message.message_id.unwrap_or_default();
            match accept(&cases, &message_id, &message.body.unwrap_or_default()).await {
                Ok(id) => correlated(&id).in_scope(|| tracing::info!(message_id, "accepted")),
                Err(error) => {
                    tracing::warn!(message_id, name = error.name(), %error, "refused");
                    response.add_failure(message_id);
                }
            }
        }
        Ok(response)
    })
}

/// Gives the id of the ticket or the case.
async fn accept(cases: &CaseService, message_id: &str, body: &str) -> Result<String, Error> {
    match Message::in_body(body) {
        Some(message) => Ok(Tickets::of(cases).open_ticket("queue", message?).await?.ticket_id.to_string()),
        None => Ok(cases.intake().accept(message_id, body.as_bytes()).await?.to_string()),
    }
}
