//! The network's own names, and words that are nearly known.

use model::network::Airport;
use text::problem::{quoted, suggestion};
use text::scan::bare_words;
use text::spelling::{corrections, is_shuffled};
use text::words::list;

use super::Reader;
use super::vocabulary::{Term, Tested, VOCABULARY};
use super::words::{Piece, folded};
use crate::plan::Test;

/// Airports further apart than this are not of one city, whatever their names.
const ONE_CITY_KM: f64 = 150.0;

fn letters(name: &str) -> impl Iterator<Item = char> {
    name.chars().filter(|letter| letter.is_alphanumeric()).map(|letter| letter.to_ascii_lowercase())
}

fn city_words(airport: &Airport) -> Vec<String> {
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
            let is_enough = leading == city.len() || leading > 1 || (leading == 1 && city[0].len() >= 7);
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

    /// The one known word that a slip of the finger could have turned into this. Ids are never corrected.
    pub(super) fn corrected(&self, word: &str) -> Option<String> {
        let cities = Vec::from_iter(self.network.airports.iter().flat_map(city_words));
        let known = || VOCABULARY.words().chain(cities.iter().map(String::as_str));
        if !(3..=20).contains(&word.len())
            || !word.bytes().all(|it| it.is_ascii_lowercase())
            || known().any(|it| it == word)
        {
            return None;
        }
        let mut near = corrections(word, known(), 1 + usize::from(word.len() >= 9));
        near.retain(|(_, other)| {
            let is_filler = VOCABULARY.meaning(other).is_some_and(|meaning| meaning.terms == [Term::Filler]);
            // Among short words and fillers, one changed letter is as likely another word, which may be a condition.
            let is_risky = (word.len() < 6 && other.len() < 6) || (is_filler && other.len() < 8);
            !is_risky || is_shuffled(word, other)
        });
        let (least, best) = *near.first()?;
        let is_alone = near.iter().all(|it| it.0 > least || it.1.trim_end_matches('s') == best.trim_end_matches('s'));
        is_alone.then(|| best.to_owned())
    }
}
