//! Flights, by number or call sign.

use text::scan::among;

use super::{ALSO_WORDS, COUNTED, Names, flight_parts};
use crate::words::lengths::unit;
use crate::words::meaning::Meaning;
use crate::words::pieces::Text;

impl Names<'_> {
    /// `listed` when it comes straight after another flight, as in `ZZ412 and 413`.
    pub fn flight(&self, text: &Text, at: usize, listed: bool) -> Option<(Meaning, usize)> {
        let with_number = |code: &str, at: usize| {
            let number = text.digits(at).filter(|_| !text.joins(at + 1, ":"))?;
            let suffix = if text.glued(at + 1) && text.is_alphanumeric(at + 1) { text.word(at + 1) } else { "" };
            // In "ZZ412dly" a space is missing.
            let suffix = if suffix.len() > 2 && !code.is_empty() && text.glued(at) { "" } else { suffix };
            let is_length = !text.glued(at) && unit(text, text.skip(at + 1, "-")).is_some();
            let name = format!("{number}{suffix}").to_uppercase();
            (!is_length
                && (suffix.is_empty()
                    || self.numbers.contains(name.as_str())
                    || (suffix.len() == 1 && !code.is_empty())))
            .then(|| {
                (Meaning::Flight { airline: code.to_owned(), number: name }, at + 1 + usize::from(!suffix.is_empty()))
            })
        };
        let first = text.word(at).to_uppercase();
        let pair = format!("{first}{}", text.word(at + 1).to_uppercase());
        if self.airlines.contains(first.as_str())
            && (text.glued(at + 1) || text.capitals(at) || !text.is(at, "at as by to in of on is"))
        {
            return with_number(&first, text.skip(at + 1, "-"));
        }
        if self.is_call_sign(text, at) {
            return with_number(&self.network.airline.code, at + 1);
        }
        if text.glued(at + 1) && self.airlines.contains(pair.as_str()) && text.digits(text.skip(at + 2, "-")).is_some()
        {
            return with_number(&pair, text.skip(at + 2, "-"));
        }
        // In B6123 the code's digit and the number are one run.
        if let Some((code, number)) = pair.split_at_checked(2)
            && first.len() == 1
            && text.glued(at + 1)
            && self.airlines.contains(code)
            && let Ok(number) = number.parse::<u16>()
        {
            return Some((Meaning::Flight { airline: code.to_owned(), number: number.to_string() }, at + 2));
        }
        if let Some(next) = text.after_any(at, "flight, flights, flt, flight no, flight number, flight nr, flt no, #") {
            // "#2 bleed valve"
            let is_a_part = text.is(at, "#") && text.word(next).len() == 1 && !self.knows_flight(text.word(next));
            return with_number("", text.skip(text.skip(next, ". :"), "#"))
                .filter(|_| !is_a_part && !text.follows(at, "engine gate ticket"));
        }
        let foreign = first.len() == 2 && first.bytes().all(|byte| byte.is_ascii_alphabetic());
        if foreign && text.glued(at + 1) && text.word(at + 1).len() >= 2 && !text.is(at, "fl rw eu ec at by to md") {
            return with_number(&first, at + 1).filter(|_| !text.follows(at, "gate stand ref"));
        }
        let known = self.numbers.contains(text.word(at).trim_start_matches('0'));
        let acts = text.is(at + 1, "is delayed cancelled canceled cnl cnx dly diverted will has now running");
        let ends = !text.is_alphanumeric(at + 1) || text.is(at + 1, "and both are all too also");
        let stands_alone = !text.is_alphanumeric(at.wrapping_sub(1)) || text.follows(at, "and cancel the");
        let is_another = known && text.word(at).len() >= 3 && !text.is(at + 1, COUNTED);
        let is_flight =
            (known && acts && stands_alone) || (listed && (acts || ends || is_another) && text.word(at).len() >= 2);
        with_number("", at).filter(|_| is_flight && !text.joins(at + 1, ". -"))
    }

    /// `ZZA412` for `ZZ412`. With a space, the letters could be a word or an airport, so the flight must exist.
    pub(super) fn is_call_sign(&self, text: &Text, at: usize) -> bool {
        let (code, number) = (text.word(at), text.word(at + 1));
        if code.len() != 3 || text.digits(at + 1).is_none() {
            return false;
        }
        let is_plain = among(code, ALSO_WORDS) || self.network.find_airport(code).is_some();
        (text.glued(at + 1) || (!is_plain && self.numbers.contains(number.trim_start_matches('0'))))
            && self.network.airline.own_flight(&format!("{code}{number}")).is_some()
    }

    /// The second of `ZZ412-413` or `ZZ412 413`, which is told from a length by being so near the first.
    pub fn sister_flight(&self, text: &Text, at: usize, first: &Meaning) -> Option<(Meaning, usize)> {
        let Meaning::Flight { number, .. } = first else { return None };
        let is_near = text.digits(at)?.abs_diff(number.parse().ok()?) < 10 && number.len() >= 3;
        self.flight(text, at, is_near).filter(|_| is_near)
    }

    /// The short `digits` of `ZZ412/3`: the flight whose number ends so, unless they are a day on which the first
    /// flies. A number, to be asked about, where they are both a day and the return flight.
    pub fn after_a_flight(&self, first: &Meaning, digits: &str) -> Option<Meaning> {
        let Meaning::Flight { airline, number } = first else { return None };
        let other = format!("{}{digits}", number.get(..number.len().checked_sub(digits.len())?)?);
        let (own, next): (i32, i32) = (number.parse().ok()?, other.parse().ok()?);
        let is_a_day = self.network.legs.iter().any(|leg| {
            flight_parts(&leg.flight, &self.network.airline.code).1 == number && digits.parse() == Ok(leg.date.day())
        });
        match () {
            () if next <= own || !self.numbers.contains(other.as_str()) => None,
            () if is_a_day => (next == own + 1).then_some(Meaning::Number),
            () => (next - own < 10).then(|| Meaning::Flight { airline: airline.clone(), number: other }),
        }
    }
}
