//! A question cut into words.

use model::time::add_days;
use text::scan::{runs_of, unaccented};

use super::Reader;
use super::calendar::{day_and_month, written_date};
use super::spelling::is_shorthand;
use super::vocabulary::Term;

const SYMBOLS: [&str; 10] = [">=", "<=", ">", "<", "=", "%", "€", "$", "£", "&"];
/// After a stroke, as in `deps/hr`.
const PER: [&str; 10] = ["h", "hr", "hour", "day", "tail", "type", "route", "flight", "flt", "base"];

#[derive(Clone, Default)]
pub struct Piece {
    /// In lower case, without accents or apostrophes.
    pub word: String,
    pub written: String,
    /// A comma follows.
    pub comma: bool,
    /// What was typed, where the word is a guess at it.
    pub slip: Option<String>,
}

pub(super) fn folded(text: &str) -> String {
    text.chars().flat_map(char::to_lowercase).filter(|letter| !matches!(letter, '\'' | '’')).map(unaccented).collect()
}

fn piece(written: &str) -> Piece {
    Piece { word: folded(written), written: written.to_owned(), ..Piece::default() }
}

impl Reader<'_> {
    pub(super) fn pieces(&self, text: &str) -> Vec<Piece> {
        let mut text =
            text.replace(['–', '—', '‑'], "-").replace("->", " to ").replace('→', " to ").replace("!=", " not ");
        text = text
            .replace("# of ", "# ")
            .replace("# ", " number of ")
            .replace("w/o ", " without ")
            .replace(" @ ", " at ")
            .replace(" + ", " and ")
            .replace("...", " ");
        for (index, symbol) in SYMBOLS.iter().enumerate() {
            text = text.replace(symbol, &format!(" \u{1}{index} "));
        }
        let mut pieces: Vec<Piece> = Vec::new();
        for run in runs_of(&text, |letter| !letter.is_whitespace() && !"?!;()[]\"“”`".contains(letter)) {
            let symbol = run.strip_prefix('\u{1}').and_then(|index| SYMBOLS.get(index.parse::<usize>().ok()?));
            let bare = run.trim_matches(|letter: char| ".,:'‘’#\u{feff}".contains(letter));
            // Cutting the point off ".5" would make it five.
            let bare =
                if run.starts_with('.') && bare.starts_with(|it: char| it.is_ascii_digit()) { run } else { bare };
            let owner = ["'s", "’s", "'S"].iter().find_map(|ending| bare.strip_suffix(ending));
            let owner = owner.filter(|word| !word.eq_ignore_ascii_case("what"));
            match symbol {
                Some(symbol) => pieces.push(piece(symbol)),
                None => self.cut(owner.unwrap_or(bare), &mut pieces),
            }
            if let Some(last) = pieces.last_mut().filter(|_| run.ends_with(',')) {
                last.comma = true;
            }
        }
        pieces
    }

    /// Parts a run such as `FRA-LIS`, `30min` or `ZZ412/2026-12-14`, unless it is one name, date or number.
    fn cut(&self, run: &str, pieces: &mut Vec<Piece>) {
        let is_digit = |letter: char| letter.is_ascii_digit();
        if run.is_empty() || run == "-" {
            return pieces
                .extend(pieces.last().is_some_and(|last| self.is_end(&last.word) && run == "-").then(|| piece("to")));
        }
        if let Some(date) = day_and_month(run, self.today) {
            return pieces.push(Piece { word: date.to_string(), ..piece(run) });
        }
        if run.chars().all(char::is_alphabetic)
            || is_shorthand(&folded(run))
            || written_date(run).is_some()
            || run.parse::<model::time::Time>().is_ok()
        {
            return pieces.push(piece(run));
        }
        if self.name(run).is_some() || run.starts_with('-') {
            return pieces.push(piece(run));
        }
        let is_thousands = |(before, after): (&str, &str)| {
            before.ends_with(is_digit) && after.bytes().take_while(u8::is_ascii_digit).count() == 3
        };
        if let Some((first, rest)) = run.split_once(',').filter(|parts| !is_thousands(*parts)) {
            self.cut(first, pieces);
            pieces.last_mut().into_iter().for_each(|last| last.comma = true);
            return self.cut(rest, pieces);
        }
        if let Some((first, rest)) = run.split_once('/').or_else(|| run.split_once('-')) {
            // An unknown registration stays whole, to be asked about.
            if first.len() <= 2
                && !run.contains(char::is_lowercase)
                && !run.contains(['/', ':'])
                && !first.starts_with(is_digit)
            {
                return pieces.push(piece(run));
            }
            self.cut(first, pieces);
            if let Some(more) = self.after_a_flight(first, rest).filter(|_| run.contains('/')) {
                return pieces.extend(more);
            }
            if written_date(first).is_some() && self.network.find_airport(rest).is_some() {
                pieces.push(piece("from"));
            } else if run.contains('/') && first.len() > 2 && PER.contains(&rest) {
                pieces.push(piece("per"));
            } else if self.is_end(first) && self.is_end(rest) {
                pieces.push(piece(if run.contains('/') { "or" } else { "to" }));
            }
            return self.cut(rest, pieces);
        }
        match run
            .find(|letter: char| letter.is_alphabetic() || letter == '+')
            .filter(|at| *at > 0 && run.starts_with(is_digit))
        {
            Some(_) if run.ends_with('+') => {
                self.cut(run.trim_end_matches('+'), pieces);
                pieces.extend(["or", "more"].map(piece));
            }
            Some(at) if !run[at..].contains(is_digit) => pieces.extend([&run[..at], &run[at..]].map(piece)),
            _ => pieces.push(piece(run)),
        }
    }

    /// `ZZ412/413` is a pair of flights, and `ZZ412/14` the flight of a day.
    fn after_a_flight(&self, flight: &str, digits: &str) -> Option<Vec<Piece>> {
        let Term::Name("flight", _) = self.name(flight)? else { return None };
        let day = digits.parse::<i8>().ok().filter(|_| digits.len() == 2);
        let near = (-7..=7).map(|days| add_days(self.today, days)).find(|date| Some(date.day()) == day);
        let paired = format!("{}{digits}", flight.get(..flight.len().checked_sub(digits.len())?)?);
        let other = self.name_of(Some("flight"), digits).filter(|_| digits.len() > 2).or_else(|| self.name(&paired));
        match (near, other) {
            (Some(date), None) => Some(vec![piece(&date.to_string())]),
            (None, Some(Term::Name("flight", other))) => Some(vec![piece("or"), piece(&other)]),
            _ => None,
        }
    }

    /// One end of a route or of a range.
    fn is_end(&self, word: &str) -> bool {
        let is_city =
            |airport: &model::network::Airport| folded(&airport.city).split(' ').next() == Some(&folded(word));
        word.starts_with(|letter: char| letter.is_ascii_digit())
            || self.network.find_airport(word).is_some()
            || self.by_icao(word).is_some()
            || self.network.airports.iter().any(is_city)
    }
}
