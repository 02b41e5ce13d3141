//! The period of a question that names none, where all the days of the schedule would mislead.

use model::time::HOUR;

use super::grammar::{CHANGES, CREW, DUTIES, FLIGHTS};
use super::periods::Period;
use super::request::{About, Clause, Noun, Request, Role};
use super::{NO_PERIOD, Reader};

const OF_A_DUTY: [&str; 5] = ["start", "end", "margin", "fdp_minutes", "limit_minutes"];
const AT_WORK: [&str; 4] = ["on duty", "working", "on shift", "at work"];
const UNDER_WAY: [&str; 3] = ["flying", "doing", "operating"];

impl Request {
    pub(super) fn says(&self, words: &[&str]) -> bool {
        self.clauses.iter().any(|it| words.iter().any(|word| it.words.eq_ignore_ascii_case(word)))
    }

    /// "Who is on the Athens?"
    pub(super) fn is_called_by_its_place(&self) -> bool {
        let mut places = self.clauses.iter().filter(|it| matches!(it.about, About::Place(..)));
        places.any(|place| self.clauses.iter().any(|it| it.about == About::Subject(FLIGHTS) && it.words == place.words))
    }

    /// Or "on the Athens flight".
    pub(super) fn calls_a_flight_by_its_place(&self) -> bool {
        let is_described = self.clauses.iter().any(|it| matches!(it.about, About::Place(..)) && it.of == Some(FLIGHTS));
        let is_one = self.says(&["flight"]) && self.rank.is_none() && self.is_a_list();
        self.is_called_by_its_place() || (is_described && is_one)
    }

    /// "Who is on standby?", but not "who has the most standbys?" or "when is CP48 on standby?"
    fn is_of_crew_as_they_stand(&self) -> bool {
        let is_of_days = |field: &str| ["date", "duty_hours", "duty_minutes"].contains(&field);
        let asks_where = self.asks == Some("airport") && self.head == Some(DUTIES);
        (asks_where || (self.head.is_none_or(|head| head == CREW) && self.asks.is_none()))
            && self.mentions().all(|it| it == CREW || it == DUTIES)
            && (self.rank.is_none() && self.having.is_none() && self.moment.is_none())
            && self.values().all(|it| ["kind", "role", "type", "crew_id", "called_out"].contains(&it.field))
            && !self.wanted.iter().any(|it| is_of_days(it) || OF_A_DUTY.contains(it))
            && !self.groups.iter().any(|it| matches!(it, Noun::Field(field) if is_of_days(field)))
    }
}

impl Reader<'_> {
    pub(super) fn supply_a_period(&self, request: &mut Request, assumed: &mut Vec<String>) {
        let is_of_crew =
            request.head == Some(CREW) || request.values().any(|it| it.is_standby() || it.field == "crew_id");
        let is_of_changes = request.head == Some(CHANGES) || request.mentions().any(|it| it == CHANGES);
        let flies = request.head == Some(FLIGHTS) || request.mentions().any(|it| it == FLIGHTS);
        let is_chosen =
            request.is_by_time() && request.groups.is_empty() && request.rank.is_some_and(|it| !it.is_sorting);
        let is_of_one = (request.names("tail") || request.names("crew_id")) && request.is_a_list();
        let as_they_stand = is_of_crew && !request.says_never && request.is_of_crew_as_they_stand();
        let is_off = request.clauses.iter().any(|it| it.negated && it.about == About::Subject(DUTIES));
        let seeks_seats = matches!(request.wanted[..], ["empty_seats"] | ["seats", "empty_seats"])
            && (request.is_a_list() && request.rank.is_none() && !request.names("flight"))
            && request.has(|it| matches!(it, About::Place(Some(Role::To), _)));
        let is_of_delays = request.wanted.contains(&"delay") || request.values().any(|it| it.field == "delay");
        let today = || (Period::Days(self.today, self.today), format!("this is today, {}", self.today));
        let now = |meaning: &str| (Period::Now, meaning.to_owned());
        let (period, meaning) = match () {
            () if request.has(|it| matches!(it, About::When(..))) => return,
            () if is_of_crew && request.names("available") => now("these are the standbys who are free now"),
            () if is_of_changes && request.values().next().is_none() && request.rank.is_none() => {
                let when = About::When(Period::Stretch(-HOUR), None);
                request.clauses.push(Clause { of: Some(CHANGES), ..Clause::new(when, "changed") });
                return assumed.push(format!("{NO_PERIOD}, so this is the last hour."));
            }
            () if is_chosen && (flies || is_of_crew) && !is_of_changes => today(),
            () if as_they_stand && is_off && !request.says(&["duty", "duties"]) => today(),
            () if as_they_stand && request.names("called_out") => today(),
            () if as_they_stand && (request.values().any(|it| it.is_standby()) || request.says(&AT_WORK)) => {
                if request.is_of_another_time { today() } else { now("these are the duties under way now") }
            }
            () if request.calls_a_flight_by_its_place() || request.is_of_the_one_flight() => today(),
            () if seeks_seats => now("these are the flights still to leave today"),
            () if is_of_one && !request.names("flight") && request.says(&UNDER_WAY) => today(),
            () if is_of_one && !request.names("flight") && is_of_delays => today(),
            () if is_of_one
                && request.names("crew_id")
                && !flies
                && (request.asks == Some("moment") || request.wanted.iter().any(|it| OF_A_DUTY.contains(it))) =>
            {
                today()
            }
            () => return,
        };
        request.during(period);
        assumed.push(format!("{NO_PERIOD}, so {meaning}."));
    }
}
