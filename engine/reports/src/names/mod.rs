//! Flights, tails, crew ids and airports, as the network knows them.

mod flight_numbers;
mod ids;
mod places;
mod predicates;
pub(crate) mod stations;

use model::network::{AircraftId, AirportId, Network, numbered};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::words::meaning::Meaning;
use crate::words::pieces::Text;

/// Airport codes and city names that are also words. They name a place only after `from`, `to` or `at`.
const ALSO_WORDS: &str = "the and for not now new all due out are was has but its our off per eta etd std sta aog atc \
    utc dly cnl cnx may can day ice fog sat sun pax apu mel ops occ mcc moc ioc noc via one two six ten min hrs far due ago own bad low \
    nice split mobile page san los las new west north south east saint santa fort port city";

/// What a number beside a flight counts, where it is no flight itself.
pub(crate) const COUNTED: &str = "pax passengers passenger people persons souls adults guests customers pob sob on \
    onboard aboard booked affected stranded connecting seats seater bags kg kilos tonnes late behind delay";

/// `ZZ0412` as `zz` and `412`, with any letter that follows.
pub(crate) fn flight_parts<'a>(flight: &'a str, airline: &str) -> (&'a str, &'a str) {
    let letters = flight.bytes().take_while(u8::is_ascii_alphabetic).count();
    let cut = match () {
        () if letters >= 2 => letters,
        () if flight.starts_with(airline) => airline.len(),
        () if flight.bytes().all(|byte| byte.is_ascii_digit()) => 0,
        () => 2,
    };
    let (code, number) = flight.split_at_checked(cut).unwrap_or(("", flight));
    (code, number.trim_start_matches('0'))
}

fn bare(name: &str) -> String {
    name.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

fn shape(name: &str) -> String {
    name.chars()
        .map(|c| {
            if c.is_ascii_digit() {
                '9'
            } else if c.is_alphabetic() {
                'a'
            } else {
                c
            }
        })
        .collect()
}

pub(crate) struct Names<'a> {
    pub network: &'a Network,
    airlines: FxHashSet<&'a str>,
    numbers: FxHashSet<&'a str>,
    ids: FxHashMap<String, Meaning>,
    tails: Vec<(String, AircraftId)>,
    /// What tails and crew ids look like, to notice a mistyped one.
    shapes: FxHashSet<String>,
    cities: Vec<(AirportId, Vec<String>)>,
}

impl<'a> Names<'a> {
    pub fn new(network: &'a Network) -> Self {
        let (airlines, numbers) =
            network.legs.iter().map(|leg| flight_parts(&leg.flight, &network.airline.code)).unzip();
        let crew = numbered(&network.crew).map(|(id, member)| (&member.id, Meaning::Crew(id)));
        let all = crew.chain(numbered(&network.aircraft).map(|(id, aircraft)| (&aircraft.tail, Meaning::Tail(id))));
        let (ids, shapes) = all.map(|(name, meaning)| ((bare(name), meaning), shape(name))).unzip();
        let words =
            |city: &str| Text::new(city).0.into_iter().map(|piece| piece.word).filter(|w| w.len() > 1).collect();
        let cities = numbered(&network.airports).map(|(id, airport)| (id, words(&airport.city))).collect();
        let tails = numbered(&network.aircraft).map(|(id, aircraft)| (bare(&aircraft.tail), id)).collect();
        Self { network, airlines, numbers, ids, tails, shapes, cities }
    }

    /// Whether it is a flight, with or without its code, a tail or a crew id.
    pub fn knows(&self, name: &str) -> bool {
        let (code, number) = flight_parts(name, &self.network.airline.code);
        self.ids.contains_key(&bare(name))
            || (self.numbers.contains(number) && (code.is_empty() || self.airlines.contains(code)))
    }

    pub fn is_airline(&self, code: &str) -> bool {
        self.airlines.contains(code.to_uppercase().as_str())
    }

    pub fn knows_flight(&self, number: &str) -> bool {
        !number.starts_with("00") && self.numbers.contains(number.trim_start_matches('0')) && !number.is_empty()
    }

    /// The position after a name of the network's that starts here.
    pub fn end_of_name(&self, text: &Text, at: usize) -> Option<usize> {
        let is_code = self.is_airline(text.word(at)) && text.digits(text.skip(at + 1, "-")).is_some();
        let name = self.id(text, at).or_else(|| self.place(text, at)).map(|(_, end)| end);
        name.or((is_code || self.is_call_sign(text, at)).then_some(at + 1))
    }
}
