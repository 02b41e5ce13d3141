//! An instance as a network folder, with its disruptions as an event.

use formats::event::parse_event;
use formats::folder::Files;
use formats::folder::write::Sheet;
use formats::import::Imported;
use model::cause::Cause;
use model::disruption::{AircraftOut, AirportLimit, Cancellation, Delay, Disruption};
use model::event::Event;
use model::network::{self, LegId};
use model::time::{Clock, DAY, HOUR, Zone};
use text::problem::Problems;
use text::words::{count, list};

use crate::instance::{Airport, Flight, Instance};

const CABINS: [&str; 3] = ["economy", "business", "first"];
const AIRLINE: &str = r#"code = "RD"
country = "FR"
currency = "EUR"
crew_rules = "none"
estimated = ["The airline is taken to be French, and the instance's one clock to be UTC."]
"#;
const ALWAYS_LOST: [&str; 3] = [
    "the benchmark's costs, recovery window and wanted end positions are not carried over: \
     recover uses its own prices and rules, so its totals differ from solve's",
    "families, ranges in minutes and transit times are not carried over: \
     any aircraft may take any leg, and a turn that a plan changes takes the full turn-round",
    "the instance does not say why flights are disrupted: an aircraft's outage is taken as technical, the rest as other",
];

impl Instance {
    /// The notes say what a network folder cannot hold.
    pub fn to_network(&self) -> Result<Imported, Problems> {
        let mut files = Files::from([("airline.toml".to_owned(), AIRLINE.into())]);
        let mut notes = ALWAYS_LOST.map(str::to_owned).to_vec();
        self.write_airports(&mut files, &mut notes);
        self.write_fleet(&mut files, &mut notes);
        self.write_flights(&mut files, &mut notes);
        let disruptions = self.disruptions(&mut notes);
        if disruptions.is_empty() {
            notes.push("no disruption is carried over, so there is no event.json".to_owned());
        } else {
            let event = Event { id: "roadef".to_owned(), at: Some(self.window.from), disruptions, ..Event::default() };
            let json = serde_json::to_vec_pretty(&event).map_err(|error| Problems::one("event.json", error))?;
            parse_event(&json).map_err(|problems| problems.within("the instance's disruptions, as one event: "))?;
            files.insert("event.json".to_owned(), [json.as_slice(), b"\n"].concat());
        }
        Ok(Imported { files, notes })
    }

    fn flies(&self, flight: &Flight) -> bool {
        !self.aircraft[flight.tail].is_surface
    }

    fn leg_name(&self, flight: &Flight) -> String {
        format!("RD{}/{}/{}", flight.number, flight.departure.utc_date(), self.airports[flight.origin].code)
    }

    fn write_airports(&self, files: &mut Files, notes: &mut Vec<String>) {
        let mut airports = Sheet::new("airports.csv", "airport,time_zone,country,latitude,longitude");
        let mut capacity = Sheet::new("capacity.csv", "airport,from,to,departures_per_hour,arrivals_per_hour");
        let mut unknown = Vec::new();
        for Airport { code, capacity: by_hour, .. } in &self.airports {
            if network::Airport::built_in(&code.to_uppercase()).is_some() {
                airports.row(&[code, &"UTC", &"", &"", &""]);
            } else {
                airports.row(&[code, &"UTC", &"FR", &48.9, &2.4]);
                unknown.push(code);
            }
            let mut from = 0;
            for hours in by_hour.chunk_by(|one, next| one == next) {
                let (until, [departures, arrivals]) = (from + hours.len() as i32 * HOUR, hours[0]);
                capacity.row(&[code, &Clock(from), &Clock(until % DAY), &departures, &arrivals]);
                from = until;
            }
        }
        if !unknown.is_empty() {
            notes.push(format!(
                "airports.csv puts {} at Paris for want of a position, which sets distances and passengers' rights",
                list(unknown, 8)
            ));
        }
        [airports, capacity].into_iter().for_each(|sheet| sheet.add_to(files));
    }

    fn write_fleet(&self, files: &mut Files, notes: &mut Vec<String>) {
        let mut fleet = Sheet::new("aircraft.csv", "tail,type,seats,premium_seats,min_turn_minutes,airport");
        let (mut slots, mut maintained) = (Sheet::new("maintenance.csv", "tail,airport,start,end"), 0_usize);
        for aircraft in self.aircraft.iter().filter(|aircraft| !aircraft.is_surface) {
            let ([economy, business, first], start) = (aircraft.seats, &self.airports[aircraft.start].code);
            let premium = business + first;
            fleet.row(&[&aircraft.name, &aircraft.model, &(economy + premium), &premium, &aircraft.turn_round, start]);
            if let Some(slot) = aircraft.maintenance {
                slots.row(&[&aircraft.name, &self.airports[slot.airport].code, &slot.span.from, &slot.span.until]);
                maintained += 1;
            }
        }
        if maintained > 0 {
            notes.push(format!("the flying time allowed before {} is not carried over", count(maintained, "check")));
        }
        [fleet, slots].into_iter().for_each(|sheet| sheet.add_to(files));
    }

    fn write_flights(&self, files: &mut Files, notes: &mut Vec<String>) {
        let mut flights = Sheet::new("flights.csv", "flight,origin,destination,departure,arrival,tail");
        for flight in self.flights.iter().filter(|flight| self.flies(flight)) {
            flights.row(&[
                &format!("RD{}", flight.number),
                &self.airports[flight.origin].code,
                &self.airports[flight.destination].code,
                &flight.departure,
                &(flight.departure + flight.block),
                &self.aircraft[flight.tail].name,
            ]);
        }
        let mut bookings = Sheet::new("bookings.csv", "booking_id,passengers,cabin,fare,legs");
        let (mut shortened, mut mixed) = (0_usize, 0_usize);
        for itinerary in &self.itineraries {
            let flown: Vec<(LegId, u8)> =
                itinerary.legs.iter().copied().filter(|(leg, _)| self.flies(&self.flights[*leg])).collect();
            shortened += usize::from(flown.len() < itinerary.legs.len());
            let Some(cabin) = flown.iter().map(|(_, cabin)| *cabin).min() else { continue };
            mixed += usize::from(flown.iter().any(|(_, other)| *other != cabin));
            let legs: Vec<String> = flown.iter().map(|(leg, _)| self.leg_name(&self.flights[*leg])).collect();
            let (cabin, fare) = (CABINS[usize::from(cabin)], format!("{:.2}", itinerary.price));
            bookings.row(&[&itinerary.id, &itinerary.passengers, &cabin, &fare, &legs.join(" ")]);
        }
        let surface = self.flights.iter().filter(|flight| !self.flies(flight)).count();
        notes.extend((surface > 0).then(|| {
            let (trips, bookings) = (count(surface, "trip"), count(shortened, "booking"));
            format!("surface transport is left out: {trips}, and that part of {bookings}")
        }));
        notes.extend(
            (mixed > 0)
                .then(|| format!("a booking has one cabin, so the lowest is taken in {}", count(mixed, "booking"))),
        );
        [flights, bookings].into_iter().for_each(|sheet| sheet.add_to(files));
    }

    fn disruptions(&self, notes: &mut Vec<String>) -> Vec<Disruption> {
        let (mut disruptions, cause) = (Vec::new(), Cause::Other);
        for flight in self.flights.iter().filter(|flight| self.flies(flight)) {
            disruptions.extend(flight.imposed.filter(|minutes| *minutes != 0).map(|minutes| match minutes {
                ..0 => Disruption::Cancellation(Cancellation { leg: self.leg_name(flight), cause }),
                _ => Disruption::Delay(Delay { leg: self.leg_name(flight), minutes, cause, doors_closed: None }),
            }));
        }
        if disruptions.iter().any(|disruption| matches!(disruption, Disruption::Delay(_))) {
            notes.push("a delay is now a least delay, where the benchmark fixes the flight's time and aircraft".into());
        }
        for aircraft in self.aircraft.iter().filter(|aircraft| !aircraft.is_surface) {
            disruptions.extend(aircraft.outages.iter().map(|span| {
                Disruption::AircraftOut(AircraftOut {
                    tail: aircraft.name.clone(),
                    from: span.from,
                    until: span.until,
                    cause: Cause::Technical,
                    airport: None,
                    next_update: None,
                })
            }));
        }
        let mut raised = Vec::new();
        for airport in &self.airports {
            for (span, rates) in &airport.altered {
                let [departures_per_hour, arrivals_per_hour] =
                    rates.map(|rate| Some(u16::try_from(rate).unwrap_or(u16::MAX)));
                let (airport_code, from, until) = (airport.code.clone(), span.from, span.until);
                let first_hour = Zone::UTC.clock(from).0 / HOUR;
                let usual = airport.capacity.iter().cycle().skip(first_hour as usize);
                let hours = (until - from.hour_start() + HOUR - 1) / HOUR;
                if usual.take(hours as usize).any(|usual| rates[0] > usual[0] || rates[1] > usual[1]) {
                    raised.push(&airport.code);
                }
                disruptions.push(Disruption::Airport(AirportLimit {
                    airport: airport_code,
                    from,
                    until,
                    departures_per_hour,
                    arrivals_per_hour,
                    cause,
                    next_update: None,
                }));
            }
        }
        raised.dedup();
        notes.extend((!raised.is_empty()).then(|| {
            format!(
                "an event cannot raise capacity, so the usual figure stands where it is lower at {}",
                list(raised, 8)
            )
        }));
        disruptions
    }
}
