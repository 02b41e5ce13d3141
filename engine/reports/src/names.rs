//! Flights, tails, crew ids and airports, as the network knows them.

use model::network::{AircraftId, Airport, AirportId, Network, numbered};
use rustc_hash::{FxHashMap, FxHashSet};
use text::scan::among;

use crate::lengths::unit;
use crate::meaning::Meaning;
use crate::pieces::Text;
use crate::signs::Sign;
use crate::{lexicon, predicates, stations, vocabulary};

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

    /// Whether the words at `at` give the rank of the member with this id, as in `1019 capt`.
    fn has_rank(&self, id: &str, text: &Text, at: usize) -> bool {
        let Some(Meaning::Crew(id)) = self.ids.get(id) else { return false };
        vocabulary::phrase(text, at).is_some_and(|(said, _)| said == Meaning::Role(Some(self.network.crew[*id].role)))
    }

    /// `FA`, `RFA` or `D-FA` for `D-ARFA`. A stranger where several tails end so.
    fn short_tail(&self, text: &Text, at: usize) -> Option<(Meaning, usize)> {
        let has_prefix = text.word(at).len() == 1 && text.joins(at + 1, "-");
        let (prefix, last) = if has_prefix { (text.word(at), at + 2) } else { ("", at) };
        let word = text.word(last);
        let is_whole = !text.continues_word(at) && text.starts_word(last + 1) && !text.joins(last + 1, "/ '")
            || text.joins(last + 1, "/") && text.word(last + 2).len() == word.len();
        if !(2..=5).contains(&word.len()) || !word.bytes().all(|byte| byte.is_ascii_lowercase()) || !is_whole {
            return None;
        }
        let mut fitting = self.tails.iter().filter(|(tail, _)| tail.starts_with(prefix) && tail.ends_with(word));
        let (first, is_alone) = (Meaning::Tail(fitting.next()?.1), fitting.next().is_none());
        // An FA may be a flight attendant, and FO or WX is a tail only if it is said to be one.
        let is_marked = has_prefix || text.is(last + 1, "aog") || text.follows(at, "tail reg");
        let is_other = lexicon::is_known(word)
            || self.network.find_airport(word).is_some()
            || (self.is_airline(word) && self.knows_flight(text.word(last + 1)))
            || self.is_call_sign(text, at)
            || text.follows(at, "no one an")
            || text.is(last + 1, "short missing shortage")
            || predicates::is_of_a_person(text, last + 1)
            || (lexicon::is_abbreviation(word) && !predicates::is_of_an_aircraft(text, at, last + 1));
        (is_marked || !is_other).then_some((if is_alone { first } else { Meaning::Stranger }, last + 1))
    }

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
            let is_a_part = text.is(at, "#") && text.word(next).len() == 1 && Sign::at(text, next + 1).is_some();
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
    fn is_call_sign(&self, text: &Text, at: usize) -> bool {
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

    /// A tail or crew id, with its hyphen, with a space for it, or with neither.
    pub fn id(&self, text: &Text, at: usize) -> Option<(Meaning, usize)> {
        if text.follows(at, "gate stand terminal seat door bay taxiway") || !text.is_alphanumeric(at) {
            return None;
        }
        let (mut written, mut spaced, mut found) = (String::new(), false, None);
        for end in at + 1..=(at + 7).min(text.0.len()) {
            spaced |= end > at + 1 && !text.glued(end - 1);
            written.push_str(text.word(end - 1));
            if !text.is_alphanumeric(end - 1) && !text.is(end - 1, "-") {
                break;
            }
            if !text.starts_word(end) || !text.is_alphanumeric(end - 1) {
                continue;
            }
            let is_number = written.bytes().all(|byte| byte.is_ascii_digit());
            let introduced = text.follows(at, "crew member id captain capt cpt officer fo purser tail ship aircraft")
                || (written.len() >= 3
                    && !text.continues_word(at)
                    && !text.follows(at, "on of for flight flt")
                    && !self.is_airline(text.word(at.wrapping_sub(1)))
                    && (predicates::is_of_members(text, end) || self.has_rank(&written, text, end)));
            let is_code = written.contains(|letter: char| letter.is_ascii_digit())
                || (written.contains('-') && text.capitals(at));
            match self.ids.get(&bare(&written)) {
                _ if is_number && (!introduced || unit(text, end).is_some()) => {}
                Some(Meaning::Crew(_)) if spaced => {}
                Some(meaning) => found = Some((meaning.clone(), end)),
                None if found.is_none() && is_code && !spaced && self.shapes.contains(&shape(&written)) => {
                    let is_type =
                        self.network.aircraft.iter().any(|aircraft| aircraft.model.eq_ignore_ascii_case(&written));
                    found = (!is_type).then_some((Meaning::Stranger, end));
                }
                None => {}
            }
        }
        found.or_else(|| self.short_tail(text, at))
    }

    /// The codes of every airport that the name could mean.
    pub fn place(&self, text: &Text, at: usize) -> Option<(Meaning, usize)> {
        let word = text.word(at);
        let directed = text.follows(at, "from to at into ex")
            || stations::is_goal(text, at)
            || text.joins(at + 1, "-")
            || text.joins(at.wrapping_sub(1), "- /");
        let shouted = text.capitals(at + 1) || text.capitals(at.wrapping_sub(1));
        let also_word = among(word, ALSO_WORDS);
        if word.len() == 3 {
            let code = word.to_uppercase();
            let is_code = if self.network.find_airport(word).is_some() {
                !also_word || (text.capitals(at) && (directed || !shouted))
            } else {
                let acts = text.is(at + 1, "closed closes airport flight");
                (text.capitals(at)
                    || (stations::is_alternate(text, at)
                        && !lexicon::is_known(word)
                        && !lexicon::is_abbreviation(word)))
                    && !also_word
                    && (directed || acts)
                    && Airport::built_in(&code).is_some()
            };
            if is_code {
                return Some((Meaning::Place(vec![code]), at + 1));
            }
        }
        // A city goes by its whole name, its first words ("Frankfurt") or a long later one ("Istanbul").
        let matched = |city: &[String]| {
            let leading = (0..city.len()).take_while(|index| city[*index] == text.word(at + index)).count();
            let later = word.len() >= 7
                && !among(word, "international springs islands")
                && city.iter().any(|part| part == word);
            let whole = leading == city.len();
            match leading {
                1 if also_word => usize::from(whole && (directed || text.is(at + 1, "flight airport closed"))),
                1 if !whole && word.len() < 5 => 0,
                0 => usize::from(later),
                _ => leading,
            }
        };
        let longest = self.cities.iter().map(|(_, city)| matched(city)).max().filter(|words| *words > 0)?;
        let fitting = self.cities.iter().filter(|(_, city)| matched(city) == longest);
        Some((Meaning::Place(fitting.map(|(id, _)| self.network.code(*id).to_owned()).collect()), at + longest))
    }
}
