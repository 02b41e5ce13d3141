//! Asking, and reading what was answered.

use std::time::Duration;

use futures::future::try_join_all;
use jiff::{SignedDuration, Timestamp};
use questions::Destination;
use serde_json::json;
use skymarshal_shared::cases::{CaseService, Flow};
use skymarshal_shared::store::RunStore;
use skymarshal_shared::store::questions::{ANSWER, ASKED, ORIGIN, Origin};
use skymarshal_shared::table::Document;
use skymarshal_shared::{AuditEvent, Error, subject};
use skymarshal_tickets::{TicketStore, Tickets};
use tiers::Payer;
use tokio::time::Instant;

use crate::answer::{Answer, AnswerStatus, Content};
use crate::asked::{Ask, Asked};
use crate::inquiry::{QuestionStore, unknown};

const KEPT: SignedDuration = SignedDuration::from_hours(24);
/// API Gateway gives a request 29 seconds.
const LONGEST_WAIT: Duration = Duration::from_secs(25);
const LONGEST_PAUSE: Duration = Duration::from_millis(400);
const ANSWERS_IN_A_HISTORY: usize = 20;
const ROWS_IN_A_HISTORY: usize = 100;

subject!(
    /// What a user does with questions.
    Questions of CaseService
);

impl<'a> Questions<'a> {
    pub(crate) fn stored(self) -> QuestionStore<'a> {
        QuestionStore::of(&self.0.store)
    }
}

impl Questions<'_> {
    /// Runs the question's flow and waits for it. An answer that is still running can be read later.
    pub async fn ask(self, user: &str, ask: Ask) -> Result<Answer, Error> {
        let (started, id) = (Instant::now(), self.receive_question(user, ask).await?);
        self.run_flow(Flow::Question, &id, json!({ "question_id": id })).await?;
        let mut pause = Duration::from_millis(50);
        loop {
            let answer = self.answer(user, &id).await?;
            if answer.content.status != AnswerStatus::Running || started.elapsed() + pause > LONGEST_WAIT {
                return Ok(answer);
            }
            tokio::time::sleep(pause).await;
            pause = LONGEST_PAUSE.min(pause * 3 / 2);
        }
    }

    /// Stores a question for its flow to take up, and gives its id.
    pub async fn receive_question(self, user: &str, ask: Ask) -> Result<String, Error> {
        ask.check().map_err(|problems| Error::BadRequest(problems.to_string()))?;
        let random = getrandom::u64().map_err(|error| Error::Internal(format!("no randomness: {error}")))?;
        let (id, owner, at) = (format!("question-{random:016x}"), Payer::of(user), Timestamp::now());
        let last = match &ask.session {
            Some(session) => self.stored().turns(&owner, session, 1, at).await?.pop(),
            None => None,
        };
        let (earlier, rounds) = last.map(|turn| (turn.thread, turn.rounds)).unwrap_or_default();
        let session = ask.session.clone().unwrap_or_else(|| format!("session-{random:016x}"));
        let (now, network) = (self.now().await?, self.store.networks.loaded().await?.version);
        let expires_at = at.checked_add(KEPT).unwrap_or(at);
        let asked = Asked { ask, owner, session, at, expires_at, now, network, earlier, rounds };
        self.store.question(&id).until(expires_at).keep(ASKED, asked).await?;
        Ok(id)
    }

    /// Another's question is as unknown as one that was never asked.
    async fn own_question(self, user: &str, id: &str) -> Result<(Asked, Option<Document>), Error> {
        if id.len() > 64 || !id.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-') {
            return Err(unknown(id));
        }
        let [asked, answer] = self.store.question(id).read_each([ASKED, ANSWER]).await?;
        let asked = asked.map(|asked| asked.parse::<Asked>()).transpose()?;
        let asked = asked.filter(|asked| asked.owner == Payer::of(user) && Timestamp::now() < asked.expires_at);
        Ok((asked.ok_or_else(|| unknown(id))?, answer))
    }

    pub async fn answer(self, user: &str, id: &str) -> Result<Answer, Error> {
        let (asked, answer) = self.own_question(user, id).await?;
        answer.map_or_else(|| Ok(Answer::running(id, &asked)), |answer| answer.parse())
    }

    pub async fn question_trail(self, user: &str, id: &str) -> Result<Vec<AuditEvent>, Error> {
        self.own_question(user, id).await?;
        self.store.question(id).recorded().await
    }

    /// A session's latest answers, oldest first, each with its first rows.
    pub async fn history(self, user: &str, session: &str) -> Result<Vec<Answer>, Error> {
        let turns = self.stored().turns(&Payer::of(user), session, ANSWERS_IN_A_HISTORY, Timestamp::now()).await?;
        if turns.is_empty() {
            return Err(Error::NotFound(format!("you have no session {session}; it may have expired")));
        }
        let mut answers = try_join_all(turns.iter().rev().map(|turn| self.answer(user, &turn.question_id))).await?;
        for Content { rows, truncated, .. } in answers.iter_mut().map(|answer| &mut answer.content) {
            *truncated |= rows.len() > ROWS_IN_A_HISTORY;
            rows.truncate(ROWS_IN_A_HISTORY);
        }
        Ok(answers)
    }

    /// Opens the case or the ticket that the front door found a text to be for. The caller must have the right to.
    /// `key` makes that idempotent.
    pub async fn hand_over(
        self,
        user: &str,
        mut answer: Answer,
        key: Option<String>,
        booking_id: Option<String>,
    ) -> Result<Answer, Error> {
        let (key, text) = (key.unwrap_or_else(|| answer.question_id.clone()), answer.asked.clone());
        let (sentence, opened) = match (answer.route, booking_id) {
            (Some(Destination::Recovery), _) => {
                let case_id = self
                    .intake()
                    .accept_from(user, json!({ "id": key, "report": text }).to_string().as_bytes())
                    .await?;
                let case_id = answer.case_id.insert(case_id);
                let opened = RunStore::clone(&self.store.case(case_id));
                (format!("That is a report of a disruption, and {case_id} is open for it."), opened)
            }
            (Some(Destination::Desk), Some(booking_id)) => {
                let message = skymarshal_tickets::Message { id: key, booking_id, message: text, ..Default::default() };
                let ticket_id = Tickets::of(&self).open_ticket(user, message).await?.ticket_id;
                answer.ticket_id = Some(ticket_id.to_string());
                let opened = TicketStore::of(&self.store).run_store_of(&ticket_id);
                (format!("That is a passenger's message, and {ticket_id} is open for it."), opened)
            }
            _ => return Ok(answer),
        };
        answer.content = Content::saying(AnswerStatus::HandedOver, sentence);
        let (asked, _) = self.own_question(user, &answer.question_id).await?;
        note_origin(opened, &answer.question_id, &asked).await?;
        let run_store = self.store.question(&answer.question_id).until(asked.expires_at);
        Document::of(&answer)?.write(&run_store.table, &run_store.key(ANSWER)).await?;
        let details = json!({ "case_id": answer.case_id, "ticket_id": answer.ticket_id });
        run_store.record(vec![AuditEvent::now(asked.owner.id(), "handed_over", details)]).await?;
        Ok(answer)
    }
}

async fn note_origin(opened: RunStore, question_id: &str, asked: &Asked) -> Result<(), Error> {
    let Asked { owner, session, at, expires_at, .. } = asked.clone();
    let origin = Origin { question_id: question_id.to_owned(), owner, session, at, expires_at };
    opened.until(expires_at).keep(&format!("{ORIGIN}{question_id}"), origin).await.map(drop)
}
