//! The network's own names, and words that are nearly known.

use std::collections::BTreeSet;

use formats::messages::iata_code;
use model::network::Airport;
use text::problem::{quoted, suggestion};
use text::scan::bare_words;
use text::words::list;

use super::Reader;
use super::grammar::subject_named;
use super::vocabulary::{Term, Tested, VOCABULARY};
use super::words::{Piece, folded};
use crate::plan::Test;

/// Airports further apart than this are not of one city, whatever their names.
const ONE_CITY_KM: f64 = 150.0;

fn letters(name: &str) -> impl Iterator<Item = char> {
    name.chars().filter(|letter| letter.is_alphanumeric()).map(|letter| letter.to_ascii_lowercase())
}

pub(super) fn city_words(airport: &Airport) -> Vec<String> {
    let city = folded(&airport.city);
    bare_words(&city).map(str::to_owned).collect()
}

impl Reader<'_> {
    fn ids(&self) -> impl Iterator<Item = (&'static str, &str)> {
        let network = self.network;
        let flights = network.legs.iter().chain(&network.cancelled).map(|leg| ("flight", leg.flight.as_str()));
        flights
            .chain(network.aircraft.iter().map(|aircraft| ("tail", aircraft.tail.as_str())))
            .chain(network.aircraft.iter().map(|aircraft| ("type", aircraft.model.as_str())))
            .chain(network.crew.iter().map(|member| ("crew_id", member.id.as_str())))
            .chain(network.shipments.iter().map(|shipment| ("awb", shipment.awb.as_str())))
            .chain(network.bookings.iter().map(|booking| ("booking_id", booking.id.as_str())))
    }

    /// A flight, tail, type or id, however it is hyphenated. A short number alone is not a name.
    pub(super) fn name(&self, written: &str) -> Option<Term> {
        let is_number = written.len() < 8 && !written.contains(char::is_alphabetic);
        self.name_of(None, written).filter(|_| !is_number)
    }

    pub(super) fn name_of(&self, field: Option<&str>, written: &str) -> Option<Term> {
        if written.starts_with("case-") && written.len() > 12 {
            return Some(Term::Name("case_id", written.to_owned()));
        }
        let wanted = String::from_iter(letters(written));
        let (code, number) = wanted.split_at(wanted.find(|it: char| it.is_ascii_digit()).unwrap_or(0));
        let code = if code.is_empty() && field == Some("flight") { &self.network.airline.code } else { code };
        let flight = format!("{}{}", code.to_lowercase(), number.trim_start_matches('0'));
        let fits = |&(own, name): &(&str, &str)| {
            let other = match own {
                "flight" => Some(flight.as_str()),
                "type" => wanted.strip_suffix('s'),
                _ => None,
            };
            field.is_none_or(|field| field == own)
                && [Some(wanted.as_str()), other].into_iter().flatten().any(|it| letters(name).eq(it.chars()))
        };
        let (field, name) = self.ids().find(fits).filter(|_| !wanted.is_empty())?;
        Some(match field {
            "type" => Term::Is(Tested { field, test: Test::Is, values: vec![name.to_owned()] }),
            _ => Term::Name(field, name.to_owned()),
        })
    }

    /// The airline's code, or its name from the first word on. Every row is its own, so that says nothing.
    pub(super) fn own_airline(&self, pieces: &[Piece]) -> Option<(Term, usize)> {
        let airline = &self.network.airline;
        let name = folded(airline.name.as_deref().unwrap_or_default());
        let words = name.split(' ').zip(pieces).take_while(|(own, piece)| *own == piece.word).count();
        let length = words.max(usize::from(pieces.first()?.word.eq_ignore_ascii_case(&airline.code)));
        (length > 0).then_some((Term::Filler, length))
    }

    /// A handling code that some shipment has.
    pub(super) fn handling_code(&self, written: &str) -> Option<Term> {
        let is_used = self.network.shipments.iter().any(|shipment| shipment.has(written));
        is_used.then(|| Term::Is(Tested { field: "codes", test: Test::Has, values: vec![written.to_owned()] }))
    }

    pub(super) fn stranger(&self, written: &str) -> Term {
        let near = suggestion(written, self.ids().map(|(_, name)| name));
        Term::Gap(
            "name",
            format!("{} is not in this network{near}. Which flight, aircraft or id do you mean?", quoted(written)),
        )
    }

    /// A city goes by its whole name or its first words. Also gives how many words it took.
    pub(super) fn city(&self, pieces: &[Piece]) -> Option<(Term, usize)> {
        let matched = |airport: &Airport| {
            let city = city_words(airport);
            let leading = city.iter().zip(pieces).take_while(|(own, piece)| **own == piece.word).count();
            let is_its_own =
                |first: &str| first.len() >= 7 || (first.len() >= 5 && VOCABULARY.meaning(first).is_none());
            let is_enough = leading == city.len() || leading > 1 || (leading == 1 && is_its_own(&city[0]));
            if is_enough { leading } else { 0 }
        };
        let first = pieces.first()?.word.chars().next()?;
        let near =
            self.network.airports.iter().filter(|airport| {
                !airport.city.starts_with(|it: char| it.is_ascii() && it.to_ascii_lowercase() != first)
            });
        let found = Vec::from_iter(near.map(|airport| (matched(airport), airport)).filter(|it| it.0 > 0));
        let longest = found.iter().map(|it| it.0).max()?;
        let airports = Vec::from_iter(found.into_iter().filter(|it| it.0 == longest).map(|it| it.1));
        let codes = Vec::from_iter(airports.iter().map(|airport| airport.code.clone()));
        let term = match airports.iter().all(|airport| airport.distance_km(airports[0]) < ONE_CITY_KM) {
            true => Term::Place(codes),
            false => {
                Term::Gap("place", format!("{} are all in {}. Which do you mean?", list(codes, 6), airports[0].city))
            }
        };
        Some((term, longest))
    }

    pub(super) fn in_country(&self, country: &str) -> Term {
        let airports = self.network.airports.iter().filter(|airport| airport.country == country);
        match Vec::from_iter(airports.map(|airport| airport.code.clone())) {
            codes if codes.is_empty() => {
                Term::Gap("place", format!("No airport of this network is in {country}. Which do you mean?"))
            }
            codes => Term::Place(codes),
        }
    }

    /// The aircraft that a controller would call by these last letters, such as `ZA` or `AZZA`.
    pub(super) fn tails_ending(&self, written: &str) -> impl Iterator<Item = &str> {
        let wanted = String::from_iter(letters(written));
        let is_enough = written.starts_with(char::is_alphabetic)
            && (wanted.len() >= 4 || (wanted.len() >= 2 && !written.contains(char::is_lowercase)));
        let tails = self.network.aircraft.iter().map(|aircraft| aircraft.tail.as_str());
        tails.filter(move |tail| is_enough && String::from_iter(letters(tail)).ends_with(&wanted))
    }

    pub(super) fn short_tail(&self, written: &str) -> Option<Term> {
        match Vec::from_iter(self.tails_ending(written))[..] {
            [] => None,
            [tail] => Some(Term::Name("tail", tail.to_owned())),
            ref tails => Some(Term::Gap("name", format!("Which aircraft do you mean: {}?", list(tails, 6)))),
        }
    }

    pub(super) fn by_icao(&self, written: &str) -> Option<Term> {
        let code = written.to_uppercase();
        let airport = self.network.find_airport(iata_code(&code)).filter(|_| code.len() == 4)?;
        Some(Term::Place(vec![self.network.code(airport).to_owned()]))
    }

    /// The fleet's types that pass the test, if any does.
    pub(super) fn types(&self, test: impl Fn(&str) -> bool) -> Option<Term> {
        let all = BTreeSet::from_iter(self.network.aircraft.iter().map(|aircraft| aircraft.model.as_str()));
        let values = Vec::from_iter(all.into_iter().filter(|model| test(model)).map(str::to_owned));
        (!values.is_empty()).then_some(Term::Is(Tested { field: "type", test: Test::Is, values }))
    }

    /// "320s" and "the 190 fleet", whose letter is left out.
    pub(super) fn type_by_number(&self, pieces: &[Piece]) -> Option<(Vec<Term>, usize)> {
        let digits = pieces.first().map(|it| it.word.as_str()).filter(|it| it.len() == 3)?;
        let is_plural = ["s", "fleet"].contains(&pieces.get(1)?.word.as_str());
        let types = self.types(|model| is_plural && model.trim_start_matches(char::is_alphabetic) == digits)?;
        Some((vec![types, Term::Subject(subject_named("aircraft")?)], 2))
    }
}
