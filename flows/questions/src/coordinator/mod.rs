//! The coordinator's part in a question: the front door, the choice of each next agent, and the answer.
//! It writes only the question's own documents, its session and its measures.

mod ending;
mod front_door;
mod quality;
mod steering;

use questions::{Destination, Next};
use serde::{Deserialize, Serialize};
use skymarshal_shared::{Context, Pending};
use tiers::delegation::COORDINATOR;

use crate::inquiry::QuestionStore;
use crate::turn::Turn;

#[derive(Debug, Deserialize)]
pub struct Request {
    pub question_id: String,
    /// How many agents have had their turn.
    #[serde(default)]
    pub step: usize,
    /// The name of the last one's error, if it failed.
    pub error: Option<String>,
    /// Ends the question, after the coordinator's own failure.
    #[serde(default)]
    pub fail: bool,
}

#[derive(Debug, Serialize)]
pub struct Reply {
    pub question_id: String,
    pub next: Next,
}

pub fn handle(context: Context, Request { question_id, step, error, fail }: Request) -> Pending<Reply> {
    Box::pin(async move {
        let mut inquiry = QuestionStore::of(&context.store).inquiry(&question_id).await?;
        if fail {
            return ending::give_up(context, inquiry).await.map(|()| Reply { question_id, next: Next::Stop });
        }
        let opened = match inquiry.opened.clone() {
            Some(opened) => opened,
            None => front_door::open(&context, &inquiry).await?,
        };
        inquiry.opened = Some(opened.clone());
        let events = steering::close_step(&mut inquiry, step, error).await?;
        let mut turn = Turn::new(COORDINATOR, context, &inquiry, opened);
        turn.events = events;
        let known = match turn.opened.destination {
            Destination::Data if step == 0 => ending::cached(&mut turn).await,
            Destination::Data => None,
            Destination::Knowledge => Some(front_door::search(&mut turn).await?),
            elsewhere => Some(front_door::elsewhere(elsewhere)),
        };
        let next = match known {
            Some(_) => Next::Stop,
            None => steering::choose(&inquiry, &mut turn).await?,
        };
        match next {
            Next::Stop => ending::conclude(&inquiry, turn, known).await?,
            _ => inquiry.run_store.record(turn.events).await?,
        }
        Ok(Reply { question_id, next })
    })
}
