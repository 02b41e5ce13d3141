//! Finding a flight, an aircraft, a crew member or a booking, and why its day has changed.

use axum::Json;
use axum::extract::State;
use axum::http::{Method, StatusCode};
use model::network::Network;
use model::network::journey::BookedJourney;
use model::time::Time;
use questions::snapshot::{Story, Views};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use skymarshal_questions::QuestionStore;
use skymarshal_shared::{Error, compute};
use skymarshal_tickets::TicketStore;
use text::words::count;

use super::{Answer, Route};
use crate::Api;
use crate::identity::Role::Viewer;
use crate::input::{Asked, Named};
use crate::problem::Problem;

const MOST_OF_A_KIND: usize = 6;
const MOST_LEGS: usize = 100;

pub fn routes() -> Vec<Route> {
    vec![
        Route::new((Method::GET, "/v1/network/find"), Viewer, "Flights, aircraft, crew and bookings by name", find)
            .asked::<Sought>()
            .gives::<Sightings>(),
        Route::new((Method::GET, "/v1/network/reasons"), Viewer, "Why some legs are as they are", reasons)
            .asked::<Explained>()
            .gives::<Story>(),
        Route::new((Method::GET, "/v1/bookings/{id}"), Viewer, "A booking's journeys as they stand", booking)
            .gives::<BookingView>(),
    ]
}

#[derive(Deserialize, JsonSchema)]
struct Sought {
    /// How a flight, a tail, a crew id or a booking begins, in any case. A flight's number will do alone.
    name: String,
}

#[derive(Serialize, JsonSchema)]
struct Sightings {
    /// Whole names first, and at most six of a kind. Of flights, those nearest to now.
    found: Vec<Sighting>,
}

#[derive(Clone, Copy, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "SightingKind")]
enum Kind {
    Flight,
    Aircraft,
    Crew,
    Booking,
}

#[derive(Serialize, JsonSchema)]
struct Sighting {
    kind: Kind,
    /// A leg's id, a tail, a crew id or a booking's id.
    id: String,
    about: String,
    /// A flight's, in the timetable.
    departure: Option<Time>,
}

/// People leave out a tail's hyphen, and put a space in a flight.
fn letters(name: &str) -> impl Iterator<Item = char> {
    name.chars().filter(|it| it.is_alphanumeric()).map(|it| it.to_ascii_uppercase())
}

/// If the name begins as sought, how many more letters it has.
fn surplus(name: &str, sought: &[char]) -> Option<usize> {
    let mut own = letters(name);
    sought.iter().all(|letter| own.next() == Some(*letter)).then(|| own.count())
}

fn sightings(network: &Network, now: Time, sought: &[char]) -> Vec<Sighting> {
    let flights = network.legs.iter().chain(&network.cancelled).filter_map(|leg| {
        let number = || surplus(leg.flight.strip_prefix(&network.airline.code)?, sought);
        let rank = (surplus(&leg.flight, sought).or_else(number)?, (leg.published() - now).abs());
        let about = format!("{}–{}", network.code(leg.origin), network.code(leg.destination));
        Some((rank, Sighting { kind: Kind::Flight, id: network.name_of(leg), about, departure: Some(leg.published()) }))
    });
    let named = |kind, id: &str, about: &dyn Fn() -> String| {
        let rank = (surplus(id, sought)?, 0);
        Some((rank, Sighting { kind, id: id.to_owned(), about: about(), departure: None }))
    };
    let aircraft = network.aircraft.iter().filter_map(|it| named(Kind::Aircraft, &it.tail, &|| it.model.clone()));
    let crew = network.crew.iter().filter_map(|it| {
        named(Kind::Crew, &it.id, &|| format!("{}, {}", it.role.word().replace('_', " "), network.code(it.base)))
    });
    let bookings = (network.bookings.iter().chain(&network.stranded))
        .filter_map(|it| named(Kind::Booking, &it.id, &|| count(it.passengers, "passenger")));

    let kinds: [Vec<_>; 4] = [flights.collect(), aircraft.collect(), crew.collect(), bookings.collect()];
    let mut found = Vec::from_iter(kinds.into_iter().flat_map(|mut kind| {
        kind.sort_by(|(one, a), (other, b)| (one, &a.id).cmp(&(other, &b.id)));
        // A return trip is two journeys with one id.
        kind.dedup_by(|(_, a), (_, b)| a.id == b.id);
        kind.into_iter().take(MOST_OF_A_KIND)
    }));
    found.sort_by_key(|((surplus, _), _)| *surplus > 0);
    found.into_iter().map(|(_, sighting)| sighting).collect()
}

async fn find(State(api): State<Api>, Asked(Sought { name }): Asked<Sought>) -> Answer<Sightings> {
    let sought = Vec::from_iter(letters(&name));
    if sought.len() < 2 {
        return Err(Problem::bad("Give at least two letters or digits of the name."));
    }
    let networks = &api.cases.store.networks;
    let (network, now) = (networks.get(&networks.loaded().await?.version).await?, api.cases.now().await?);
    Ok(Json(Sightings { found: compute(move || sightings(&network, now, &sought)).await? }))
}

#[derive(Deserialize, JsonSchema)]
struct Explained {
    /// The ids of up to 100 legs, with a comma between them.
    legs: Option<String>,
    /// A tail or a crew id, whose own troubles and changes are listed too.
    of: Option<String>,
}

async fn reasons(State(api): State<Api>, Asked(Explained { legs, of }): Asked<Explained>) -> Answer<Story> {
    let (legs, store) = (legs.unwrap_or_default(), &api.cases.store);
    if legs.split(',').count() > MOST_LEGS {
        return Err(Problem::bad(format!("Ask about at most {MOST_LEGS} legs at once.")));
    }
    let (now, (live, standing), decided) =
        tokio::try_join!(api.cases.now(), store.networks.live_with_standing(), QuestionStore::of(store).decisions())?;
    let network = store.networks.get(&live.version).await?;
    let reports = Vec::from_iter(standing.into_iter().flat_map(|it| it.reports));
    let story = compute(move || {
        let views = Views::new(network, now, &reports);
        views.map(|views| views.after(decided).story(&Vec::from_iter(legs.split(',')), of.as_deref()))
    });
    Ok(Json(story.await?.map_err(|problems| Error::internal("the reports no longer fit", &problems))?))
}

#[derive(Serialize, JsonSchema)]
struct BookingView {
    booking_id: String,
    passengers: i32,
    /// One for each direction, as the desk would tell of them.
    journeys: Vec<BookedJourney>,
    /// The ids of the legs that they name.
    legs: Vec<String>,
}

async fn booking(State(api): State<Api>, Named(id): Named) -> Answer<BookingView> {
    let (store, now) = (&api.cases.store, api.cases.now().await?);
    let unknown = || Problem::new(StatusCode::NOT_FOUND, "The network holds no such booking.");
    let facts = TicketStore::of(store).booked(&id, now).await?.journeys().ok_or_else(unknown)?;
    let network = store.networks.get(&store.networks.loaded().await?.version).await?;
    let legs = Vec::from_iter(facts.journeys.iter().flat_map(|journey| &journey.flights).filter_map(|booked| {
        let mut all = network.legs.iter().chain(&network.cancelled);
        let leg = all.find(|leg| leg.published() == booked.scheduled.at && leg.flight == booked.flight)?;
        Some(network.name_of(leg))
    }));
    Ok(Json(BookingView { booking_id: facts.booking_id, passengers: facts.passengers, journeys: facts.journeys, legs }))
}
