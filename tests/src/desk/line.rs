//! A desk with two places, whose runs are only started, as a state machine's are.

use std::sync::{Arc, Mutex};

use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};
use skymarshal::desk::driven;
use skymarshal_shared::CaseService;
use skymarshal_shared::cases::Flow;
use skymarshal_tickets::{Message, Tickets};

use super::Desk;

const PLACES: usize = 2;

struct Line {
    cases: CaseService,
    /// Started and not yet ended, each once.
    runs: Arc<Mutex<Vec<Value>>>,
}

impl Line {
    fn at(desk: &Desk) -> Self {
        let runs = Arc::new(Mutex::new(Vec::new()));
        let started = runs.clone();
        let start = move |input: Value| -> skymarshal_shared::Pending<()> {
            let mut started = started.lock().unwrap();
            if !started.contains(&input) {
                started.push(input);
            }
            Box::pin(async { Ok(()) })
        };
        Self { cases: desk.service.cases.clone().with_desk_places(PLACES).driving(Flow::Desk, Arc::new(start)), runs }
    }

    async fn write(&self, id: usize) -> Value {
        let message = "Is my flight on time?".to_owned();
        let message = Message { id: id.to_string(), booking_id: "LATE1".to_owned(), message, ..Message::default() };
        json!(Tickets::of(&self.cases).open_ticket("feed", message).await.unwrap())
    }

    fn running(&self) -> usize {
        self.runs.lock().unwrap().len()
    }

    /// Ends each run in turn, and gives them in that order.
    async fn work(&self) -> Vec<Value> {
        let mut ended = Vec::new();
        while self.running() > 0 {
            assert!(self.running() <= PLACES);
            let run = self.runs.lock().unwrap().remove(0);
            driven(self.cases.clone()).run_flow(Flow::Desk, "", run.clone()).await.unwrap();
            Tickets::of(&self.cases).fill_desk(Timestamp::now()).await.unwrap();
            ended.push(run);
        }
        ended
    }
}

#[tokio::test]
async fn a_burst_of_messages_is_answered_in_order_two_at_a_time() {
    let desk = Desk::open().await;
    let (line, mut written) = (Line::at(&desk), Vec::new());
    for id in 0..7 {
        written.push(line.write(id).await);
    }
    line.write(6).await;
    Tickets::of(&line.cases).sweep_desk(Timestamp::now() + SignedDuration::from_mins(1)).await.unwrap();
    assert_eq!(line.running(), PLACES, "neither a repeat nor the sweep jumps the line");
    assert_eq!(line.work().await, written);
    assert_eq!(desk.outbox().await.len(), 7);
}

#[tokio::test]
async fn a_stuck_run_gives_up_its_place() {
    let desk = Desk::open().await;
    let line = Line::at(&desk);
    for id in 0..5 {
        line.write(id).await;
    }
    Tickets::of(&line.cases).fill_desk(Timestamp::now() + SignedDuration::from_mins(6)).await.unwrap();
    assert_eq!(line.running(), 2 * PLACES);
}

#[tokio::test]
async fn a_lost_run_goes_to_a_person_but_a_long_wait_in_line_is_no_failure() {
    let desk = Desk::open().await;
    let (line, mut written) = (Line::at(&desk), Vec::new());
    for id in 0..5 {
        written.push(line.write(id).await);
    }
    line.runs.lock().unwrap().clear();
    Tickets::of(&line.cases).sweep_desk(Timestamp::now() + SignedDuration::from_mins(21)).await.unwrap();
    assert_eq!(line.work().await, written[PLACES..]);
    let status = async |at: usize| desk.service.get(&super::path(&written[at])).await["status"].clone();
    assert_eq!([status(0).await, status(4).await], ["escalated", "resolved"]);
}

#[tokio::test]
async fn notices_take_their_turn_behind_a_message_and_each_booking_is_told() {
    let desk = Desk::quiet(&[]).await;
    let (case, _) = desk.service.report(&json!(super::morning())).await;
    assert_eq!(desk.service.act(&case, "approve", json!({ "option": "A" })).await.0, 200);
    let line = Line::at(&desk);
    Tickets::of(&line.cases).sweep_desk(Timestamp::now()).await.unwrap();
    assert_eq!(line.running(), PLACES);
    let message = line.write(1).await;
    let ended = line.work().await;
    assert!(ended.len() > 2 * PLACES);
    assert_eq!(ended[PLACES], message);
    assert_eq!(desk.outbox().await.len(), ended.len());
    Tickets::of(&desk.service.cases).sweep_desk(Timestamp::now()).await.unwrap();
    assert_eq!(desk.outbox().await.len(), ended.len(), "nobody was left untold");
}

#[tokio::test]
async fn a_draft_that_is_written_after_a_person_looked_is_not_approved_unseen() {
    let desk = Desk::open().await;
    let ticket = desk.write("LATE1", "Am I owed compensation? Which gate is it?").await;
    let (line, path) = (Line::at(&desk), super::path(&ticket));
    let claim = json!({ "id": "claim", "booking_id": "LATE1", "message": "claim" });
    Tickets::of(&line.cases).open_ticket("feed", serde_json::from_value(claim).unwrap()).await.unwrap();
    let seen = desk.service.get(&path).await;
    line.work().await;
    assert_ne!(desk.service.get(&path).await["draft"], seen["draft"]);
    assert_eq!(desk.service.act(&path, "approve", json!({ "turns": seen["turns"] })).await.0, 409);
}
