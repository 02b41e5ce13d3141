//! A small airline, written row by row. Times are UTC on 14 December 2026, and run on past 24:00.

use formats::folder::Files;
use model::cause::Cause;
use model::disruption::{AircraftOut, Cancellation, CrewOut, Delay, Disruption};
use model::event::Event;
use model::time::Time;
use recovery::arbitration::{Decision, LegView, PlanView};

use crate::case::Case;

const HEADERS: [(&str, &str); 8] = [
    ("flights", "flight,origin,destination,departure,arrival,tail"),
    ("aircraft", "tail,type,seats,min_turn_minutes,airport"),
    ("crew", "crew_id,role,base,types"),
    ("duties", "crew_id,kind,start,end,airport,legs"),
    ("bookings", "booking_id,passengers,cabin,fare,legs"),
    ("cargo", "awb,weight_kg,codes,legs,deliver_by"),
    ("curfews", "airport,from,to,movements"),
    ("maintenance", "tail,airport,start,end"),
];

pub fn at(clock: &str) -> Time {
    let (hours, minutes) = clock.split_once(':').unwrap();
    "2026-12-14T00:00:00Z".parse::<Time>().unwrap() + 60 * hours.parse::<i32>().unwrap() + minutes.parse().unwrap()
}

/// A `legs` cell for flights of the first day.
pub fn legs(flights: &str) -> String {
    flights.split_whitespace().map(|flight| format!("{flight}/2026-12-14")).collect::<Vec<_>>().join(" ")
}

pub fn delay(flight: &str, minutes: i32, cause: Cause) -> Disruption {
    Disruption::Delay(Delay { leg: legs(flight), minutes, cause, doors_closed: None })
}

pub fn cancellation(flight: &str) -> Disruption {
    Disruption::Cancellation(Cancellation { leg: legs(flight), cause: Cause::Weather })
}

pub fn grounded(tail: &str, from: &str, until: &str) -> Disruption {
    Disruption::AircraftOut(AircraftOut {
        tail: tail.into(),
        from: at(from),
        until: at(until),
        cause: Cause::Technical,
        airport: None,
        next_update: None,
    })
}

pub fn ill(member: &str) -> Disruption {
    Disruption::CrewOut(CrewOut {
        crew_id: member.into(),
        from: at("05:00"),
        until: at("48:00"),
        cause: Cause::Crew,
        airport: None,
        next_update: None,
    })
}

#[derive(Clone, Default)]
pub struct Airline(pub Files);

impl Airline {
    pub fn file(mut self, name: &str, text: &str) -> Self {
        self.0.insert(name.into(), text.into());
        self
    }

    pub fn row(mut self, table: &str, row: &str) -> Self {
        let header = HEADERS.iter().find(|(name, _)| *name == table).unwrap().1;
        let file = self.0.entry(format!("{table}.csv")).or_insert_with(|| format!("{header}\n").into());
        file.extend(format!("{row}\n").bytes());
        self
    }

    /// An A320 with 180 seats.
    pub fn aircraft(self, tail: &str, airport: &str) -> Self {
        self.row("aircraft", &format!("{tail},A320,180,30,{airport}"))
    }

    /// Each leg is written `ZZ1 FRA MUC 08:00 09:00`.
    pub fn flies(self, tail: &str, legs: &[&str]) -> Self {
        legs.iter().fold(self, |airline, leg| {
            let cells: Vec<&str> = leg.split(' ').collect();
            airline.row("flights", &format!("{},{},{},{tail}", cells[..3].join(","), at(cells[3]), at(cells[4])))
        })
    }

    /// Two pilots, such as CA and FA for team A, each with one duty at their base.
    pub fn team(self, name: &str, base: &str, kind: &str, [start, end]: [&str; 2], flights: &str) -> Self {
        [("C", "captain"), ("F", "first_officer")].into_iter().fold(self, |airline, (letter, role)| {
            let duty = format!("{letter}{name},{kind},{},{},{base},{}", at(start), at(end), legs(flights));
            let airline = airline.row("crew", &format!("{letter}{name},{role},{base},A320"));
            airline.row("duties", &duty)
        })
    }

    pub fn booking(self, id: &str, passengers: i32, flights: &str) -> Self {
        self.row("bookings", &format!("{id},{passengers},economy,150,{}", legs(flights)))
    }

    pub fn files(&self) -> Files {
        let rules = if self.0.contains_key("crew.csv") { "easa" } else { "none" };
        let settings =
            format!("code = 'ZZ'\ncountry = 'DE'\ncurrency = 'EUR'\ncrew_rules = '{rules}'\nduties_from = 2025-01-01");
        self.clone().file("airline.toml", &settings).0
    }

    pub fn case(&self, now: &str, disruptions: &[Disruption]) -> Case {
        Case::open(&self.files(), &event(now, disruptions)).unwrap()
    }

    pub fn decide(&self, now: &str, disruptions: &[Disruption]) -> Decision {
        let (decision, mistaken) = self.case(now, disruptions).decide();
        assert_eq!(mistaken, 0);
        decision
    }

    pub fn best(&self, now: &str, disruptions: &[Disruption]) -> PlanView {
        let decision = self.decide(now, disruptions);
        decision.options.into_iter().next().unwrap_or_else(|| panic!("{:?}", decision.reason))
    }
}

pub fn event(now: &str, disruptions: &[Disruption]) -> Event {
    Event { id: "test".into(), at: Some(at(now)), disruptions: disruptions.to_vec(), ..Event::default() }
}

/// Aircraft A flies from Frankfurt to Vienna and back.
pub fn shuttle() -> Airline {
    Airline::default().aircraft("A", "FRA").flies("A", &["ZZ1 FRA VIE 08:00 09:30", "ZZ2 VIE FRA 10:15 11:45"])
}

pub fn actions(plan: &PlanView) -> Vec<&str> {
    plan.actions.iter().map(|action| action.text.as_str()).collect()
}

pub fn changed<'a>(plan: &'a PlanView, flight: &str) -> &'a LegView {
    let named = |leg: &&LegView| leg.leg.starts_with(&format!("{flight}/"));
    plan.legs.iter().find(named).unwrap_or_else(|| panic!("{flight} is unchanged by {:?}", actions(plan)))
}

/// The schedule as the API gives it, before its first leg.
pub fn timeline(network: &model::network::Network) -> serde_json::Value {
    let live = model::situation::Situation::undisturbed(network.clone().into(), None).unwrap();
    serde_json::json!(recovery::amendment::timeline(network, &live, None, None))
}
