//! Alternatives, the seats behind them, and what goes out when one is taken.

use futures::future::join_all;
use recovery::loading::load_network;
use serde_json::{Value, json};
use skymarshal_shared::cases::Clock;

use super::{Desk, file, morning, path, reply};
use crate::cases::Service;

pub(super) const MOVE_US: &str = "Put us on another flight.";
pub(super) const LATER: &str = "ZZ122/2026-12-14/FRA";

impl Desk {
    /// With more flights and bookings, and nothing gone wrong yet.
    pub(super) async fn larger(flights: &str, bookings: &str) -> Self {
        let spares = "D-AZZY,A320,180,35,FRA\nD-AZZZ,A320,180,35,FRA\n";
        let more =
            [("airline.toml", ""), ("aircraft.csv", spares), ("flights.csv", flights), ("bookings.csv", bookings)];
        let files = more.map(|(name, more)| (name.to_owned(), [file(name), more.into()].concat()));
        Self::on(Service::on(load_network(files.into_iter().collect()).unwrap().into()).await)
    }

    pub(super) async fn with_more(flights: &str, bookings: &str) -> Self {
        Self::larger(flights, bookings).await.after(&morning()).await
    }

    pub(super) async fn rebook(&self, ticket: &Value, alternative: &str) -> (u16, Value) {
        self.service.act(&path(ticket), "rebook", json!({ "alternative": alternative })).await
    }

    async fn on_board(&self, leg: &str) -> i32 {
        let networks = &self.service.cases.store.networks;
        let network = networks.get(&networks.loaded().await.unwrap().version).await.unwrap();
        let leg = network.find_leg(leg).unwrap();
        network.bookings.iter().filter(|it| it.legs.contains(&leg)).map(|it| it.passengers).sum()
    }
}

#[tokio::test]
async fn a_passenger_picks_an_offered_flight_and_keeps_the_rights_of_the_cancelled_one() {
    let desk = Desk::open().await;
    let ticket = desk.write("CANCEL1", MOVE_US).await;
    assert!(
        reply(&ticket).contains("Option 1 is ZZ122 from Frankfurt am Main to Munich, leaving at 15:30"),
        "{ticket}"
    );
    assert_eq!(json!([ticket["alternatives"][0]["id"], ticket["alternatives"][0]["seats"]]), json!([LATER, 180]));

    let pick = json!({ "id": "pick", "booking_id": "cancel1", "message": "Option 1, please" });
    let (moved, again) = (desk.post(pick.clone()).await, desk.post(pick).await);
    assert_eq!(
        json!([moved["ticket_id"], moved["status"], again["turns"]]),
        json!([ticket["ticket_id"], "resolved", 2])
    );
    for words in ["We have changed your booking", "ZZ120", "cancelled", "Your new flight is ZZ122", "EUR 250"] {
        assert!(reply(&moved).contains(words), "{words}: {moved}");
    }
    assert_eq!(desk.on_board(LATER).await, 1);
    let actions = desk.actions().await;
    assert_eq!(json!([actions.len(), actions[0]["remedy"], actions[0]["legs"]]), json!([1, "rebooking", [LATER]]));
    assert!(reply(&desk.write("CANCEL1", "When do I leave?").await).contains("Your new flight is ZZ122"));

    let confirm = format!("/v1/outbox/{}", actions[0]["id"].as_str().unwrap());
    assert_eq!(desk.service.call("DELETE", &confirm, json!(null)).await.0, 204);
    assert_eq!(desk.actions().await, [json!(null); 0]);
}

#[tokio::test]
async fn a_rebooking_sends_the_letter_that_was_shown_and_no_other() {
    let desk = Desk::open().await;
    let ticket = desk.write("CANCEL1", MOVE_US).await;
    let shown = desk.service.get(&format!("{}/rebook?alternative={LATER}", path(&ticket))).await["reply"].clone();
    let rebook = async |reply: &Value| {
        desk.service.act(&path(&ticket), "rebook", json!({ "alternative": LATER, "reply": reply })).await
    };
    assert_eq!((rebook(&json!("An older letter")).await.0, desk.on_board(LATER).await), (409, 0));
    let (status, moved) = rebook(&shown).await;
    assert_eq!((status, &moved["reply"]), (200, &shown));
    assert!(reply(&moved).contains("Your new flight is ZZ122"), "{moved}");
}

#[tokio::test]
async fn a_pick_that_says_anything_more_takes_no_seat() {
    let desk = Desk::open().await;
    for message in ["Not ZZ122", "ZZ122?", "Option 2", "ZZ122, but my son is not with me"] {
        let ticket = desk.write("CANCEL1", MOVE_US).await;
        desk.follow(&ticket, message).await;
        assert_eq!(desk.on_board(LATER).await, 0, "{message}");
    }
}

const TWO_MORE: &str = "ZZ124,FRA,MUC,2026-12-14T19:00:00Z,2026-12-14T20:00:00Z,D-AZZY\n\
                        ZZ120,FRA,MUC,2026-12-15T07:00:00Z,2026-12-15T08:00:00Z,D-AZZZ\n";

async fn booked_on(desk: &Desk) -> Value {
    json!(Vec::from_iter(desk.actions().await.iter().map(|action| &action["legs"][0])))
}

#[tokio::test]
async fn a_head_count_or_the_passengers_own_flight_is_no_pick() {
    let desk = Desk::with_more(TWO_MORE, "").await;
    for message in [
        "Please rebook us two",
        "Book for 2 please",
        "My flight is ZZ120",
        "Rebook us first",
        "one",
        "is my flight ZZ122",
        "First, thank you",
    ] {
        let ticket = desk.write("CANCEL1", MOVE_US).await;
        assert!(reply(&ticket).contains("Option 3 is ZZ120"), "{ticket}");
        desk.follow(&ticket, message).await;
        assert_eq!(booked_on(&desk).await, json!([]), "{message}");
    }
    for message in ["2", "Two, please", "I'll take the second one", "option two", "yes ZZ124", "We'll go with 2"] {
        let desk = Desk::with_more(TWO_MORE, "").await;
        desk.follow(&desk.write("CANCEL1", MOVE_US).await, message).await;
        assert_eq!(booked_on(&desk).await, json!(["ZZ124/2026-12-14/FRA"]), "{message}");
    }
}

#[tokio::test]
async fn a_pick_is_read_against_the_last_letter_though_a_person_sent_it() {
    let desk =
        Desk::with_more(TWO_MORE, "FULL,179,economy,90,ZZ122/2026-12-14\nLAST,1,economy,50,ZZ120/2026-12-14\n").await;
    let ticket = desk.write("CANCEL1", "Put us on another flight. Which gate is it?").await;
    assert!(reply(&ticket).contains("Option 2 is ZZ124"), "{ticket}");
    desk.rebook(&desk.write("LAST", MOVE_US).await, LATER).await;
    assert_eq!(desk.service.act(&path(&ticket), "approve", json!({})).await.0, 409);
    desk.service.get(&path(&ticket)).await;
    let (_, approved) = desk.service.act(&path(&ticket), "approve", json!({})).await;
    assert!(reply(&approved).contains("Option 2 is ZZ120"), "{approved}");
    desk.follow(&ticket, "Option 2").await;
    assert_eq!(booked_on(&desk).await, json!([LATER, "ZZ120/2026-12-15/FRA"]));
}

#[tokio::test]
async fn a_flight_that_has_been_retimed_since_the_letter_is_not_taken() {
    let desk = Desk::with_more(TWO_MORE, "").await;
    let ticket = desk.write("CANCEL1", MOVE_US).await;
    let later = json!({ "legs": [{ "leg": LATER, "delay_minutes": 360 }] });
    assert_eq!(desk.service.call("PATCH", "/v1/network", later).await.0, 200);
    assert!(reply(&desk.follow(&ticket, "1").await).contains("can no longer be booked"));
    assert_eq!(booked_on(&desk).await, json!([]));
}

#[tokio::test]
async fn a_pick_that_comes_twice_takes_no_seat_of_a_later_letter() {
    let bookings = "FULL,179,economy,90,ZZ122/2026-12-14\nLAST,1,economy,50,ZZ120/2026-12-14\n";
    let desk = Desk::with_more(TWO_MORE, bookings).await;
    let ticket = desk.write("CANCEL1", MOVE_US).await;
    desk.rebook(&desk.write("LAST", MOVE_US).await, LATER).await;
    let pick = json!({ "id": "pick", "booking_id": "CANCEL1", "message": "1" });
    assert!(reply(&desk.post(pick.clone()).await).contains("Option 1 is ZZ124"));
    assert_eq!(desk.write("CANCEL1", "1").await["status"], "escalated");
    assert!(reply(&desk.write("CANCEL1", "Which flights are there?").await).contains("Option 1 is ZZ124"));
    assert_eq!(desk.post(pick).await["ticket_id"], ticket["ticket_id"]);
    assert_eq!(booked_on(&desk).await, json!([LATER]));
}

#[tokio::test]
async fn a_pick_that_is_delivered_late_takes_no_seat_on_a_flight_that_has_left() {
    let desk = Desk::open().await;
    let ticket = desk.write("CANCEL1", MOVE_US).await;
    let evening = Clock::Fixed("2026-12-14T16:00:00Z".parse().unwrap());
    let later = Desk::on(Service::over(desk.service.cases.store.table.clone(), evening));
    let pick = json!({ "id": "late", "booking_id": "CANCEL1", "message": "1", "at": "2026-12-14T10:10:00Z" });
    let told = later.post(pick).await;
    assert!(told["ticket_id"] == ticket["ticket_id"] && reply(&told).contains("can no longer be booked"), "{told}");
    assert_eq!(desk.on_board(LATER).await, 0);
}

#[tokio::test]
async fn a_rebooking_does_not_settle_a_change_of_name() {
    let desk = Desk::open().await;
    let (status, moved) =
        desk.rebook(&desk.write("CANCEL1", "Can I change the name on my booking?").await, LATER).await;
    assert_eq!(json!([status, moved["status"], moved["reasons"]]), json!([200, "escalated", ["change"]]));
}

#[tokio::test]
async fn with_no_flight_to_offer_a_person_gets_the_request() {
    let desk = Desk::with_more("", "FULL,175,economy,90,ZZ122/2026-12-14\n").await;
    for (booking, reason) in [("DEAR6", "no_seat"), ("LATE1", "change"), ("ONTIME1", "change"), ("MISSED1", "no_seat")]
    {
        let ticket = desk.write(booking, MOVE_US).await;
        assert_eq!(json!([ticket["reasons"], ticket["alternatives"]]), json!([[reason], []]), "{booking}");
        assert_eq!(desk.rebook(&ticket, LATER).await.0, 409);
    }
}

#[tokio::test]
async fn an_alternative_can_be_flown_and_beats_waiting() {
    let flights = "ZZ322,FRA,ATH,2026-12-14T13:10:00Z,2026-12-14T16:00:00Z,D-AZZF\n\
                   ZZ123,MUC,FRA,2026-12-14T16:30:00Z,2026-12-14T17:30:00Z,D-AZZK\n\
                   ZZ324,FRA,ATH,2026-12-14T18:30:00Z,2026-12-14T21:20:00Z,D-AZZK\n\
                   ZZ125,MUC,LIS,2026-12-14T14:00:00Z,2026-12-14T16:50:00Z,D-AZZB\n";
    let desk = Desk::with_more(flights, "").await;
    // ZZ322 waits for the late aircraft, and ZZ125 for the cancelled one.
    let ticket = desk.write("MISSED1", "My lawyer will write. Put me on another flight.").await;
    let id = "ZZ310/2026-12-14/HAM ZZ324/2026-12-14/FRA";
    assert_eq!(json!([ticket["alternatives"][0]["id"], ticket["alternatives"][1]]), json!([id, null]), "{ticket}");
    assert_eq!(desk.write("LATE1", MOVE_US).await["alternatives"], json!([]));

    let offered = desk.write("MISSED1", MOVE_US).await;
    desk.follow(&offered, "My flight is ZZ310").await;
    assert_eq!(desk.on_board("ZZ324/2026-12-14/FRA").await, 0);

    let (status, moved) = desk.rebook(&ticket, id).await;
    assert_eq!(json!([status, moved["status"], moved["reasons"]]), json!([200, "escalated", ["legal"]]), "{moved}");
    for words in ["no longer booked on flight ZZ320", "Your new flight is ZZ324", "6 hours later", "EUR 400"] {
        assert!(reply(&moved).contains(words), "{words}: {moved}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_hundred_passengers_race_for_ten_seats_and_ten_get_them() {
    let racers = String::from_iter((0..100).map(|number| format!("RACE{number},1,economy,95,ZZ120/2026-12-14\n")));
    let desk = Desk::with_more("", &format!("FULL,170,economy,90,ZZ122/2026-12-14\n{racers}")).await;
    let tickets = join_all((0..100).map(async |number| desk.write(&format!("RACE{number}"), MOVE_US).await)).await;
    assert!(tickets.iter().all(|ticket| ticket["alternatives"][0]["seats"] == 10));

    // A second process, which shares only the table.
    let other = Service::over(desk.service.cases.store.table.clone(), Clock::Fixed(morning().at.unwrap()));
    let (desks, mut races) = ([&desk, &Desk::on(other)], Vec::new());
    for (number, ticket) in tickets.iter().enumerate() {
        let desk = desks[number % 2];
        races.push(async move {
            let (id, booking_id) = (&ticket["ticket_id"], &ticket["booking_id"]);
            match number % 3 {
                0 => desk.rebook(ticket, LATER).await.1,
                _ => {
                    desk.post(json!({ "id": "pick", "ticket_id": id, "booking_id": booking_id, "message": "ZZ122" }))
                        .await
                }
            }
        });
    }
    let (seated, rest): (Vec<_>, Vec<_>) =
        join_all(races).await.into_iter().partition(|it| reply(it).contains("Your new flight is ZZ122"));
    assert_eq!((seated.len(), desk.on_board(LATER).await, desk.actions().await.len()), (10, 180, 10));
    let is_told = |it: &Value| reply(it).contains("can no longer be booked") && it["reasons"] == json!(["no_seat"]);
    assert!(rest.iter().all(|it| it["status"] == 409 || is_told(it)), "{:?}", rest.iter().find(|it| !is_told(it)));
}

#[tokio::test]
async fn a_plan_cannot_give_away_a_seat_that_the_desk_has_taken() {
    let bookings = "FULL,173,economy,90,ZZ122/2026-12-14\nLAST,1,economy,50,ZZ120/2026-12-14\n";
    let desk = Desk::larger("", bookings).await;
    let (case, _) = desk.service.report(&super::notices::cancellation()).await;
    for booking in ["LAST", "CANCEL1"] {
        assert_eq!(desk.rebook(&desk.write(booking, MOVE_US).await, LATER).await.0, 200);
    }
    assert_eq!(desk.service.act(&case, "approve", json!({ "option": "A" })).await.0, 409);
    assert_eq!(desk.on_board(LATER).await, 175);
}

#[tokio::test]
async fn a_return_journey_is_compensated_after_the_outward_one() {
    let flights = "ZZ123,MUC,FRA,2026-12-15T16:30:00Z,2026-12-15T17:30:00Z,D-AZZK\n";
    let desk =
        Desk::with_more(flights, "BOTH,1,economy,90,ZZ120/2026-12-14\nBOTH,1,economy,90,ZZ123/2026-12-15\n").await;
    let claim = async || {
        let ticket = desk.follow(&desk.write("BOTH", "Am I owed compensation?").await, "claim").await;
        (desk.service.act(&path(&ticket), "approve", json!({})).await.0, desk.actions().await.len())
    };
    assert_eq!(claim().await, (200, 1));
    desk.service.report(&json!({ "id": "back", "report": "ZZ123 tomorrow delayed 4 hours, technical" })).await;
    assert_eq!([claim().await, claim().await], [(200, 2), (200, 2)]);
}

#[tokio::test]
async fn a_refunded_journey_is_not_rebooked() {
    let desk = Desk::open().await;
    let ticket = desk.write("DEAR6", "Refund our tickets, please.").await;
    desk.service.act(&path(&ticket), "approve", json!({})).await;
    assert_eq!(desk.rebook(&ticket, LATER).await.0, 409);
    let offered = desk.write("DEAR6", MOVE_US).await;
    assert!(offered["status"] == "escalated" && !reply(&offered).contains("Option"), "{offered}");
    assert_eq!(desk.write("DEAR6", "Thank you").await["status"], "resolved");
    assert_eq!(desk.follow(&offered, "1").await["status"], "escalated");
    assert_eq!(desk.on_board(LATER).await, 0);
}
