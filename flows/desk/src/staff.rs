//! Who is at the desk, and which of them has each waiting ticket.

use desk::{Priority, assign};
use jiff::{SignedDuration, Timestamp};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;
use skymarshal_shared::table::{Document, Key};
use skymarshal_shared::{AuditEvent, Error};
use text::words::digest;

use crate::ticket::TicketStore;

const STAFF: &str = "desk#staff";
/// The head of the queue, which is all that is shared out at a time.
const MOST_ASSIGNED: usize = 400;
const USUAL_MINUTES: u32 = 60;
const MOST_MINUTES: u32 = 12 * 60;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Availability {
    available: bool,
    /// It lapses after so many unless it is renewed, so that no ticket stays with someone who has left. The default is 60.
    #[schemars(range(min = 1, max = 720))]
    minutes: Option<u32>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "DeskMember")]
pub struct Member {
    pub user: String,
    #[schemars(with = "String")]
    pub until: Timestamp,
}

fn key(user: &str) -> Key {
    Key::new(STAFF, digest(user.as_bytes()))
}

impl TicketStore<'_> {
    pub async fn set_availability(self, user: &str, availability: &Availability) -> Result<(), Error> {
        let (now, minutes) = (Timestamp::now(), availability.minutes.unwrap_or(USUAL_MINUTES));
        if !(1..=MOST_MINUTES).contains(&minutes) {
            return Err(Error::BadRequest(format!("minutes must be from 1 to {MOST_MINUTES}; correct it")));
        }
        let until = now + SignedDuration::from_mins(if availability.available { minutes.into() } else { 0 });
        Document::of(&Member { user: user.to_owned(), until })?.write(&self.table, &key(user)).await?;
        self.assign(Timestamp::now()).await
    }

    async fn members(self) -> Result<Vec<Member>, Error> {
        Document::query(&self.table, STAFF, "").await?.iter().map(Document::parse).collect()
    }

    pub async fn available(self, now: Timestamp) -> Result<Vec<Member>, Error> {
        Ok(self.members().await?.into_iter().filter(|member| member.until > now).collect())
    }

    /// Shares out the tickets that nobody available has. One that changes meanwhile is left for the next time.
    pub(super) async fn assign(self, now: Timestamp) -> Result<(), Error> {
        let members = self.members().await?;
        if members.is_empty() {
            return Ok(());
        }
        let (present, gone): (Vec<_>, Vec<_>) = members.iter().partition(|member| member.until > now);
        let queue = self.queue("", MOST_ASSIGNED).await?;
        let held = queue.iter().map(|(_, it)| (it.priority.unwrap_or(Priority::Normal), it.assigned_to.as_deref()));
        let holders = assign(&Vec::from_iter(held), &Vec::from_iter(present.iter().map(|member| member.user.as_str())));
        let mut is_whole = true;
        for ((_, seen), holder) in queue.iter().zip(holders) {
            if seen.assigned_to.as_deref() == holder {
                continue;
            }
            let mut ticket = self.ticket(&seen.ticket_id).await?;
            let is_as_seen = ticket.is_waiting() && ticket.summary.assigned_to == seen.assigned_to;
            ticket.summary.assigned_to = holder.map(str::to_owned);
            if is_as_seen && self.file(ticket, Vec::new()).await? {
                let event = AuditEvent::now("desk", "assigned", json!({ "to_a_person": holder.is_some() }));
                self.run_store_of(&seen.ticket_id).record(vec![event]).await?;
            } else {
                is_whole = false;
            }
        }
        // Once their tickets are handed on, nothing is kept of those who have left.
        for member in gone.into_iter().filter(|_| is_whole) {
            self.table.delete(&key(&member.user)).await?;
        }
        Ok(())
    }
}
