//! The passenger desk: messages in, the queue of those that need a person, and replies out.

use axum::extract::State;
use axum::http::{Method, StatusCode};
use axum::{Extension, Json};
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use skymarshal_shared::{AuditEvent, CaseId};
use skymarshal_tickets::{
    Accepted, Availability, Cancellation, Grant, Letter, Member, Message, Rebooking, Rejection, TicketStore,
    TicketSummary, TicketView, Tickets,
};

use super::{Answer, Route};
use crate::Api;
use crate::identity::Identity;
use crate::identity::Role::{Desk, Reporter};
use crate::input::{Asked, Named, Paging, Sent, first};
use crate::problem::Problem;

/// How many tickets one request looks through for a case's notices.
const MOST_SEARCHED: usize = 2000;

type Caller = Extension<Identity>;

pub fn routes() -> Vec<Route> {
    let (get, post) = (|path| (Method::GET, path), |path| (Method::POST, path));
    vec![
        Route::new(post("/v1/tickets"), Reporter, "Pass on a passenger's message or follow-up", open)
            .takes::<Message>()
            .gives::<Accepted>()
            .with(StatusCode::ACCEPTED),
        Route::new(get("/v1/tickets"), Desk, "The tickets that wait for a person, or all", list)
            .asked::<Which>()
            .asked::<Paging>()
            .gives::<TicketList>(),
        Route::new(get("/v1/tickets/{id}"), Desk, "A ticket, with its evidence and draft", read).gives::<TicketView>(),
        Route::new(get("/v1/tickets/{id}/audit"), Desk, "A ticket's audit trail", audit)
            .asked::<Paging>()
            .gives::<TicketTrail>(),
        Route::new(post("/v1/tickets/{id}/approve"), Desk, "Send the draft, or a reply of your own", approve)
            .takes::<Grant>()
            .gives::<TicketView>(),
        Route::new(get("/v1/tickets/{id}/rebook"), Desk, "The letter that a rebooking would send", rebooking_letter)
            .asked::<Considered>()
            .gives::<RebookingLetter>(),
        Route::new(post("/v1/tickets/{id}/rebook"), Desk, "Move the booking to one of the alternatives", rebook)
            .takes::<Rebooking>()
            .gives::<TicketView>(),
        Route::new(post("/v1/tickets/{id}/refuse"), Desk, "Turn the request down, and say so", refuse)
            .takes::<Rejection>()
            .gives::<TicketView>(),
        Route::new(post("/v1/tickets/{id}/cancel"), Desk, "Close a ticket with no reply", cancel)
            .takes::<Cancellation>()
            .gives::<TicketView>(),
        Route::new(post("/v1/tickets/{id}/erase"), Desk, "Erase a ticket's personal data", erase).gives::<TicketView>(),
        Route::new(get("/v1/desk/staff"), Desk, "Who takes tickets now", staff).gives::<Staff>(),
        Route::new(post("/v1/desk/availability"), Desk, "Say whether you take tickets", set_availability)
            .takes::<Availability>()
            .gives::<Staff>(),
        Route::new(get("/v1/replies"), Desk, "Replies that wait to be collected, oldest first", replies)
            .asked::<Paging>()
            .gives::<Replies>(),
        Route::new((Method::DELETE, "/v1/replies/{id}"), Desk, "Confirm that a reply was taken", confirm)
            .with(StatusCode::NO_CONTENT),
    ]
}

async fn open(
    api: State<Api>,
    caller: Caller,
    Sent(message): Sent<Message>,
) -> Result<(StatusCode, Json<Accepted>), Problem> {
    Ok((StatusCode::ACCEPTED, Json(Tickets::of(&api.cases).open_ticket(&caller.user, message).await?)))
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(inline)]
enum Listing {
    Waiting,
    All,
}

#[derive(Deserialize, JsonSchema)]
struct Which {
    /// `waiting`, the earliest deadline first, unless `case` is given; or `all`, newest first.
    status: Option<Listing>,
    /// Only the notices of this recovery. A page may then be short and still have a next.
    case: Option<String>,
    /// Only those that are assigned to you. Likewise.
    mine: Option<bool>,
    /// Only this booking's. Likewise.
    booking: Option<String>,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Tickets")]
struct TicketList {
    tickets: Vec<TicketSummary>,
    next: Option<String>,
}

async fn list(
    api: State<Api>,
    caller: Caller,
    Asked(which): Asked<Which>,
    Asked(paging): Asked<Paging>,
) -> Answer<TicketList> {
    let case: Option<CaseId> = which.case.map(|id| id.parse()).transpose()?;
    let (limit, after, store) = (paging.limit(100)?, paging.cursor()?, &api.cases.store);
    let holder = (which.mine == Some(true)).then_some(&caller.user);
    let most = if case.is_some() || holder.is_some() || which.booking.is_some() { MOST_SEARCHED } else { limit + 1 };
    let mut page = match which.status.unwrap_or(if case.is_some() { Listing::All } else { Listing::Waiting }) {
        Listing::Waiting => TicketStore::of(store).queue(after, most).await?,
        Listing::All => TicketStore::of(store).tickets(after, most).await?,
    };
    let searched_to = page.last().filter(|_| page.len() == MOST_SEARCHED).map(|(cursor, _)| cursor.clone());
    page.retain(|(_, ticket)| case.is_none() || ticket.case_id == case);
    page.retain(|(_, ticket)| holder.is_none() || ticket.assigned_to.as_ref() == holder);
    page.retain(|(_, ticket)| which.booking.as_ref().is_none_or(|booking| ticket.booking_id == *booking));
    let (tickets, next) = first(limit, page);
    Ok(Json(TicketList { tickets, next: next.or(searched_to) }))
}

async fn read(api: State<Api>, caller: Caller, Named(id): Named) -> Answer<TicketView> {
    Ok(Json(Tickets::of(&api.cases).show(&id.parse()?, &caller.user).await?))
}

#[derive(Serialize, JsonSchema)]
struct TicketTrail {
    events: Vec<AuditEvent>,
    next: Option<String>,
}

async fn audit(api: State<Api>, Named(id): Named, Asked(paging): Asked<Paging>) -> Answer<TicketTrail> {
    let (events, next) = paging.cut(Tickets::of(&api.cases).ticket_trail(&id.parse()?).await?, 1000)?;
    Ok(Json(TicketTrail { events, next }))
}

async fn approve(api: State<Api>, caller: Caller, id: Named, Sent(grant): Sent<Grant>) -> Answer<TicketView> {
    Tickets::of(&api.cases).approve_ticket(&id.0.parse()?, &caller.user, &grant).await?;
    read(api, caller, id).await
}

#[derive(Deserialize, JsonSchema)]
struct Considered {
    /// The `id` of one of the ticket's `alternatives`.
    alternative: String,
}

#[derive(Serialize, JsonSchema)]
struct RebookingLetter {
    reply: String,
}

async fn rebooking_letter(api: State<Api>, Named(id): Named, Asked(it): Asked<Considered>) -> Answer<RebookingLetter> {
    Ok(Json(RebookingLetter { reply: Tickets::of(&api.cases).rebooking_letter(&id.parse()?, &it.alternative).await? }))
}

async fn rebook(api: State<Api>, caller: Caller, id: Named, Sent(choice): Sent<Rebooking>) -> Answer<TicketView> {
    Tickets::of(&api.cases).rebook(&id.0.parse()?, &caller.user, &choice).await?;
    read(api, caller, id).await
}

async fn refuse(api: State<Api>, caller: Caller, id: Named, Sent(why): Sent<Rejection>) -> Answer<TicketView> {
    Tickets::of(&api.cases).refuse_ticket(&id.0.parse()?, &caller.user, &why).await?;
    read(api, caller, id).await
}

async fn cancel(api: State<Api>, caller: Caller, id: Named, Sent(why): Sent<Cancellation>) -> Answer<TicketView> {
    Tickets::of(&api.cases).cancel_ticket(&id.0.parse()?, &caller.user, &why).await?;
    read(api, caller, id).await
}

async fn erase(api: State<Api>, caller: Caller, id: Named) -> Answer<TicketView> {
    Tickets::of(&api.cases).erase_ticket(&id.0.parse()?).await?;
    read(api, caller, id).await
}

#[derive(Serialize, JsonSchema)]
struct Staff {
    available: Vec<Member>,
}

async fn staff(api: State<Api>) -> Answer<Staff> {
    Ok(Json(Staff { available: TicketStore::of(&api.cases.store).available(Timestamp::now()).await? }))
}

async fn set_availability(api: State<Api>, caller: Caller, Sent(availability): Sent<Availability>) -> Answer<Staff> {
    TicketStore::of(&api.cases.store).set_availability(&caller.user, &availability).await?;
    staff(api).await
}

#[derive(Serialize, JsonSchema)]
struct Replies {
    replies: Vec<Letter>,
    next: Option<String>,
}

async fn replies(api: State<Api>, Asked(paging): Asked<Paging>) -> Answer<Replies> {
    let limit = paging.limit(100)?;
    let page = TicketStore::of(&api.cases.store).letters(paging.cursor()?, limit + 1).await?;
    let (replies, next) = first(limit, page.into_iter().map(|letter| (letter.id.clone(), letter)).collect());
    Ok(Json(Replies { replies, next }))
}

/// A repeat succeeds too, so that a consumer can retry.
async fn confirm(api: State<Api>, Named(id): Named) -> Result<StatusCode, Problem> {
    if !id.starts_with("reply-") || id.len() > 100 {
        return Err(Problem::new(StatusCode::NOT_FOUND, "There is no such reply; give an id from GET /v1/replies."));
    }
    TicketStore::of(&api.cases.store).letter_sent(&id).await?;
    Ok(StatusCode::NO_CONTENT)
}
