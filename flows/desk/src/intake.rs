//! The way in for a passenger's message, from the API, the queue and the command line alike.

use desk::{LONGEST_MESSAGE, Occasion, Reason, is_an_answer};
use jiff::Timestamp;
use model::demands::Demands;
use model::time::Time;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use skymarshal_shared::cases::{CaseService, Flow};
use skymarshal_shared::store::{Kept, TicketId};
use skymarshal_shared::table::{Document, Turns, Write};
use skymarshal_shared::{Error, subject};
use text::words::digest;

use crate::seats::Seat;
use crate::ticket::{Taken, Ticket, TicketStore};
use crate::turn::{Turn, TurnKind};

const JOINED: &str = "joined";
const MOST_MESSAGES: usize = 50;
/// In bytes. A longer message says more than a word or a flight.
const LONGEST_ANSWER: usize = 100;
const LONGEST_ID: usize = 200;
const LONGEST_BOOKING_ID: usize = 64;

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "PassengerMessage")]
pub struct Message {
    /// The sender's own. A message that comes twice is handled once.
    pub id: String,
    /// The sender vouches that the writer holds this booking.
    pub booking_id: String,
    pub message: String,
    /// The ticket that it follows up. A bare "claim", "confirm" or choice of flight finds the booking's last one.
    pub ticket_id: Option<TicketId>,
    /// When it was written, by the operation's clock. The default is now.
    pub at: Option<Time>,
    #[serde(default)]
    pub routing: Demands,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[schemars(rename = "AcceptedMessage")]
pub struct Accepted {
    pub ticket_id: TicketId,
    pub turn: u32,
}

impl Message {
    /// `None` for a body of the queue that is not meant as a passenger's message.
    pub fn in_body(body: &str) -> Option<Result<Self, Error>> {
        let json: Value = serde_json::from_str(body.trim_start_matches('\u{feff}')).ok()?;
        json.get("booking_id").or(json.get("message"))?;
        // The parser's own words may quote the passenger's.
        let unfit = |error: serde_path_to_error::Error<_>| {
            let field: String = error.path().to_string().chars().take(40).collect();
            Error::BadRequest(format!("the message does not fit at {field}; give id, booking_id and message as text"))
        };
        Some(serde_path_to_error::deserialize(json).map_err(unfit))
    }

    /// The field at fault, and the remedy.
    pub fn check(&self) -> Result<(), (&'static str, String)> {
        let within = |field, text: &str, most: usize| match text.trim().chars().count() {
            0 => Err((field, "is blank; fill it in".to_owned())),
            length if length > most => Err((field, format!("is longer than {most} characters; shorten it"))),
            _ => Ok(()),
        };
        within("id", &self.id, LONGEST_ID)?;
        within("booking_id", &self.booking_id, LONGEST_BOOKING_ID)?;
        within("message", &self.message, LONGEST_MESSAGE)?;
        if self.booking_id.contains(|letter: char| letter.is_control() || letter == '@') {
            return Err(("booking_id", "is not a booking's id; give it as in bookings.csv".to_owned()));
        }
        Ok(())
    }
}

fn words_on(ticket_id: &TicketId, text: &str) -> String {
    digest(format!("{ticket_id} {}", text.to_lowercase()).as_bytes())
}

subject!(
    /// A ticket's whole life, for the API, the queue and the timers alike.
    Tickets of CaseService
);

impl<'a> Tickets<'a> {
    pub(crate) fn stored(self) -> TicketStore<'a> {
        TicketStore::of(&self.0.store)
    }
}

impl Tickets<'_> {
    /// Stores a message and starts its turn, or puts it in line. A repeat only starts a turn that failed to start.
    pub async fn open_ticket(self, who: &str, message: Message) -> Result<Accepted, Error> {
        self.open_ticket_for(who, message, None).await
    }

    /// With a reason, already known, for a person to see it.
    pub async fn open_ticket_for(self, who: &str, message: Message, reason: Option<Reason>) -> Result<Accepted, Error> {
        message.check().map_err(|(field, what)| Error::BadRequest(format!("{field} {what}")))?;
        message.routing.check().map_err(|problems| Error::BadRequest(problems.to_string()))?;
        let Message { id, booking_id, message, ticket_id: follows, at, routing } = message;
        let (booking_id, text) = (booking_id.trim(), message.trim());
        let own = TicketId::of(booking_id, &format!("message {id}"));
        let follows = match follows {
            None => self.answered_by(booking_id, text, &own).await?,
            named => named,
        };
        let ticket_id = follows.clone().unwrap_or(own);
        let (id, words) = (digest(id.as_bytes()), words_on(&ticket_id, text));
        let now = match at {
            Some(at) => at,
            None => self.now().await?,
        };
        let turn = Turn { text: Some(text.to_owned()), routing, reason, ..Turn::new(TurnKind::Message, who, now) };
        let mut turns = Turns::default();
        let (number, is_due) = loop {
            let known = self.stored().find_ticket(&ticket_id).await?;
            let mut ticket = match known {
                Some(ticket) if ticket.summary.erased => {
                    return Err(Error::Conflict(format!(
                        "{ticket_id} has been erased; open a new ticket with a new id"
                    )));
                }
                Some(ticket) if ticket.summary.booking_id.to_uppercase() == booking_id.to_uppercase() => ticket,
                None if follows.is_none() => Ticket::new(ticket_id.clone(), booking_id, None),
                _ => return Err(Error::NotFound(format!("this booking has no ticket {ticket_id}"))),
            };
            match ticket.taken.iter().find(|taken| taken.id == id) {
                Some(taken) if taken.words == words => {
                    break (taken.turn, ticket.is_open(taken.turn) && !ticket.in_line);
                }
                Some(_) => return Err(Error::Conflict("id belongs to another message; give this one its own".into())),
                None if ticket.taken.len() >= MOST_MESSAGES => {
                    return Err(Error::Conflict(format!(
                        "{ticket_id} has {MOST_MESSAGES} messages; open a new ticket"
                    )));
                }
                None => {}
            }
            let number = ticket.summary.turns + 1;
            ticket.taken.push(Taken { id: id.clone(), words: words.clone(), turn: number });
            // One that has a place keeps it.
            ticket.in_line = self.desk_places.is_some() && (ticket.in_line || ticket.open.is_empty());
            let is_due = !ticket.in_line;
            if self.add_message(ticket, turn.clone()).await? {
                break (number, is_due);
            }
            turns.wait().await?;
        };
        if is_due {
            self.run_turn(&ticket_id, number).await?;
        } else {
            self.call_next(Timestamp::now()).await?;
        }
        Ok(Accepted { ticket_id, turn: number })
    }

    /// The ticket that a message goes on with although it names none, because it only answers that ticket's letter.
    async fn answered_by(self, booking_id: &str, text: &str, own: &TicketId) -> Result<Option<TicketId>, Error> {
        if text.len() > LONGEST_ANSWER {
            return Ok(None);
        }
        let own_store = self.stored().run_store_of(own);
        if let Some(id) = own_store.kept(JOINED).await? {
            return Ok(Some(id));
        }
        let Some(id) = self.stored().latest_ticket(booking_id).await? else { return Ok(None) };
        let (ticket, words) = (self.stored().ticket(&id).await?, words_on(&id, text));
        // Once a pick has been acted on, its letter offers nothing, and only its words show a repeat.
        let is_repeat = ticket.taken.iter().any(|taken| taken.turn > 1 && taken.words == words);
        let answers = is_an_answer(text) || is_repeat || self.stored().pick(&ticket, text).await?.is_some();
        if !answers || self.stored().find_ticket(own).await?.is_some() {
            return Ok(None);
        }
        // By the time that it is delivered again, the booking's last letter may be another ticket's.
        Document::of(&id)?.write(&self.store.table, &own_store.key(JOINED)).await?;
        Ok(Some(id))
    }

    /// One that picks a flight takes the seat at once, so that seats go in the order in which passengers answer.
    async fn add_message(self, ticket: Ticket, mut turn: Turn) -> Result<bool, Error> {
        // Sent twice, "1" was not meant for the letter that answered the first, whose options have new numbers.
        let is_resent = matches!(&ticket.taken[..], [.., before, last] if before.words == last.words);
        let chosen = self.stored().pick(&ticket, turn.text.as_deref().unwrap_or_default()).await?;
        if let Some(chosen) = chosen.filter(|_| !is_resent) {
            // A message can be delivered long after it was written, when the flight has left.
            turn.now = turn.now.max(self.now().await?);
            match self.stored().take_seat(&ticket, &turn, &chosen).await? {
                Seat::Gone => turn.occasion = Some(Occasion::SeatGone),
                Seat::Refunded => turn.reason = Some(Reason::Change),
                seat => return Ok(seat == Seat::Taken),
            }
        }
        self.add_turn(ticket, turn, Vec::new()).await
    }

    /// The operation's time, which for a ticket never goes back.
    pub(super) async fn now_for(self, ticket: &Ticket) -> Result<Time, Error> {
        Ok(self.stored().turn(ticket.id(), ticket.summary.turns).await?.now.max(self.now().await?))
    }

    /// Says whether the ticket was still as it had been read.
    pub(super) async fn add_turn(self, mut ticket: Ticket, turn: Turn, mut writes: Vec<Write>) -> Result<bool, Error> {
        writes.extend(self.stored().begin_turn(&mut ticket, turn).await?);
        if ticket.summary.turns == 1 {
            writes.push(Kept::Ticket(ticket.id().clone()).from(&self.store.table, ticket.summary.opened_at).await?);
        }
        self.stored().file(ticket, writes).await
    }

    pub(super) async fn run_turn(self, id: &TicketId, turn: u32) -> Result<(), Error> {
        self.run_flow(Flow::Desk, &format!("{id}-{turn}"), json!({ "ticket_id": id, "turn": turn })).await
    }
}
