//! What the words left to be understood: the subject, "when" and "where", and which airport of a leg.

use super::grammar::{self, AIRPORTS, CONNECTIONS, CREW, FLIGHTS};
use super::request::{About, Clause, Noun, Rank, Request, Role};
use super::shape::figure;
use super::vocabulary::Tested;
use crate::plan::Aggregate;

impl Request {
    pub(crate) fn completed(mut self) -> Self {
        let named = self.values().find_map(Tested::home);
        let subject = self.mentions().next().or(named);
        let is_ranked_figure = self.rank.is_some_and(|it| !it.is_adjective && it.by.is_some());
        if self.head.is_none() && self.wanted.is_empty() && self.asks.is_none() && !is_ranked_figure {
            self.head = subject;
        }
        // "The top 3 fullest" are three of something.
        if let (None, Some(_), [], Some(Noun::Field(field))) =
            (self.head, self.limit, &self.wanted[..], self.rank.and_then(|it| it.by).map(|by| by.noun))
        {
            self.head = subject.or(grammar::home(field));
        }
        // An airport's destinations are those of the flights that leave it.
        let by_destinations = self.rank.and_then(|it| it.by).is_some_and(|by| by.noun == Noun::Field("destination"));
        self.toward = self.toward.or(by_destinations.then_some(Role::From));
        let flies = by_destinations
            || (self.is_by_time() && self.wanted.iter().any(|it| ["origin", "destination", "route"].contains(it)))
            || self.mentions().any(|it| it == FLIGHTS)
            || self.has(|about| matches!(about, About::Place(Some(Role::From | Role::To), _)))
            || self.values().any(|it| it.field == "flight");
        if self.head == Some(AIRPORTS)
            && (flies || self.rank.is_some() || self.having.is_some())
            && !self.clauses.iter().any(|it| it.negated && matches!(it.about, About::Subject(_)))
        {
            self.head = None;
            self.wanted.insert(0, "airport");
            self.clauses.retain(|clause| clause.about != About::Subject(AIRPORTS));
        }
        // The airport that is asked for is at the other end from one that is named, unless several are compared.
        let is_fixed = |it: &&Clause| !it.negated && (!it.both || self.groups.is_empty());
        let fixed = || self.clauses.iter().filter(is_fixed).map(|clause| &clause.about);
        let has = |role: Role| fixed().any(|about| matches!(about, About::Place(Some(own), _) if *own == role));
        let names = |role: Role| self.has(|about| matches!(about, About::Place(Some(own), _) if *own == role));
        let airport = match (self.toward, self.moment) {
            (Some(Role::Base), _) => "base",
            _ if !flies => "airport",
            (Some(Role::From), _) => "origin",
            (Some(Role::To), _) => "destination",
            _ if has(Role::From) => "destination",
            _ if has(Role::To) => "origin",
            (_, Some("start")) => "origin",
            (_, Some("end")) => "destination",
            _ if names(Role::From) => "origin",
            _ if names(Role::To) => "destination",
            _ => "airport",
        };
        let (moment, arrives) = (self.moment.unwrap_or("start"), self.moment == Some("end") && flies);
        let settled = |field: &'static str| match field {
            "airport" => airport,
            "moment" => moment,
            "date" if arrives => "arrival_date",
            "hour" if arrives => "arrival_hour",
            other => other,
        };
        let noun = |noun: Noun| match noun {
            Noun::Subject(subject) if subject == AIRPORTS => Noun::Field(airport),
            Noun::Field(field) => Noun::Field(settled(field)),
            other => other,
        };
        if self.asks == Some("moment") && self.head.is_none() && self.wanted.is_empty() && self.moment.is_none() {
            self.head = subject;
        }
        let asks_when = self.asks == Some("moment");
        let asked = self.asks.take().filter(|field| self.head.is_none() || *field != "moment" || self.moment.is_some());
        self.wanted = self.wanted.iter().copied().chain(asked).map(settled).collect();
        if arrives && self.wanted == ["delay"] && self.names("flight") {
            self.wanted.push("arrival_delay");
        }
        if asked == Some("airport") && self.wanted == ["airport"] && flies {
            self.wanted = vec!["origin", "destination", "status"];
        }
        // An aircraft in the air has no airport.
        if asked == Some("airport")
            && self.wanted == ["airport"]
            && self.names("tail")
            && subject.is_some_and(|it| it.name == "aircraft")
        {
            self.wanted.extend(["status", "airborne_on"]);
        }
        if self.local && self.is_a_list() {
            let of_legs = flies && self.head.is_none_or(|head| head == FLIGHTS);
            let locals = if of_legs { ["local_departure", "local_arrival"] } else { ["local_start", "local_end"] };
            for (time, local) in ["start", "end"].into_iter().zip(locals) {
                if self.wanted.contains(&time) || (asks_when && moment == time) {
                    self.wanted.push(local);
                }
            }
        }
        self.wanted.dedup();
        // "Which case cost the most."
        if let (Some(rank @ Rank { by: None, .. }), Some(_), [field]) = (&mut self.rank, self.head, &self.wanted[..]) {
            rank.by = Some(figure(Noun::Field(field), None));
            self.wanted.clear();
        }
        self.groups = self.groups.iter().copied().map(noun).collect();
        if let Some(by) = self.rank.as_mut().and_then(|rank| rank.by.as_mut()) {
            by.noun = match (by.noun, moment) {
                (Noun::Field("moment"), "start") if flies && !self.by_timetable => Noun::Field("expected_start"),
                (Noun::Field("moment"), "end") if flies && !self.by_timetable => Noun::Field("expected_end"),
                (other, _) => noun(other),
            };
        }
        let (is_by_time, is_a_share) = (self.is_by_time(), self.total == Some(Aggregate::Percent));
        for clause in &mut self.clauses {
            match &mut clause.about {
                // The next flight at an airport is the next to leave it.
                About::Place(role @ Some(Role::At), _) if is_by_time && flies && self.moment.is_none() => {
                    *role = Some(Role::From);
                }
                About::Value(tested) if arrives && tested.field == "delay" && !is_a_share => {
                    tested.field = "arrival_delay"
                }
                _ => {}
            }
        }
        // Whoever asks who is near a limit wants to see how near.
        if self.head == Some(CREW)
            && !self.counts
            && self.rank.is_none()
            && self.groups.is_empty()
            && self
                .clauses
                .iter()
                .any(|it| !it.negated && matches!(&it.about, About::Value(it) if it.field == "margin"))
        {
            let by = Some(figure(Noun::Field("margin"), None));
            self.rank = Some(Rank { descending: false, by, is_adjective: false, is_sorting: true });
        }
        if self.has(|about| matches!(about, About::Place(Some(Role::Via), _))) && self.head != Some(FLIGHTS) {
            self.clauses.push(Clause::new(About::Subject(CONNECTIONS), "via"));
        }
        self
    }
}
