//! What kind of answer a request wants: a list, or figures for all the rows or for each group of them.

use super::grammar::{self, AIRPORTS, CONNECTIONS, CREW, FLIGHTS, Subject};
use super::periods::Period;
use super::request::{About, Clause, Measure, Noun, Rank, Request, Role};
use super::{Doubt, WHAT};
use crate::plan::{Aggregate, Test};

#[derive(Default)]
pub struct Shape {
    /// The tables that the plan could start from, best first.
    pub roots: Vec<&'static str>,
    /// Listed after the table's usual columns, or alone if `is_narrow`. With figures, they are the groups.
    pub fields: Vec<&'static str>,
    pub is_narrow: bool,
    pub figures: Vec<Measure>,
    /// A listed field to order by.
    pub order: Option<&'static str>,
    pub then: Option<Aggregate>,
}

fn ask<T>(question: &str) -> Result<T, Doubt> {
    Err(Doubt::Unread(question.to_owned()))
}

fn figure(noun: Noun, aggregate: Option<Aggregate>) -> Measure {
    Measure { noun, aggregate }
}

impl Request {
    /// Settles what the words left to be understood: the subject, "when" and "where", and which airport of a leg.
    pub(crate) fn completed(mut self) -> Self {
        let named = self.values().filter_map(|it| grammar::home(it.field)).next();
        let subject = self.mentions().next().or(named);
        let is_ranked_figure = self.rank.is_some_and(|it| !it.is_adjective && it.by.is_some());
        if self.head.is_none() && self.wanted.is_empty() && self.asks.is_none() && !is_ranked_figure {
            self.head = subject;
        }
        // An airport's destinations are those of the flights that leave it.
        let by_destinations = self.rank.and_then(|it| it.by).is_some_and(|by| by.noun == Noun::Field("destination"));
        self.toward = self.toward.or(by_destinations.then_some(Role::From));
        let flies = by_destinations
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
        let asked = self.asks.take().filter(|field| self.head.is_none() || *field != "moment" || self.moment.is_some());
        self.wanted = self.wanted.iter().copied().chain(asked).map(settled).collect();
        if asked == Some("airport") && self.wanted == ["airport"] && flies {
            self.wanted = vec!["origin", "destination", "status"];
        }
        self.wanted.dedup();
        // "Which case cost the most."
        if let (Some(rank @ Rank { by: None, .. }), Some(_), [field]) = (&mut self.rank, self.head, &self.wanted[..]) {
            rank.by = Some(figure(Noun::Field(field), None));
            self.wanted.clear();
        }
        self.groups = self.groups.iter().copied().map(noun).collect();
        if let Some(by) = self.rank.as_mut().and_then(|rank| rank.by.as_mut()) {
            by.noun = noun(by.noun);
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

    fn roots(&self, noun: Noun, is_grouped: bool) -> Vec<&'static str> {
        let connects = is_grouped && self.mentions().any(|it| it == CONNECTIONS);
        let field = match noun {
            Noun::Subject(subject) if connects && subject.tables[0] == "bookings" => return vec!["connections"],
            Noun::Subject(subject) if subject == FLIGHTS && self.is_by_the_airports_clock() => {
                return vec!["movements"];
            }
            Noun::Subject(subject) => return subject.tables.to_vec(),
            Noun::Field(field) => field,
        };
        let is_of_legs =
            self.has(|it| matches!(it, About::Place(Some(Role::From | Role::To | Role::Route), _) | About::When(..)));
        let named = self.values().filter(|it| it.field != "type").filter_map(|it| grammar::home(it.field));
        let flown = self.mentions().any(|it| it == FLIGHTS) || self.values().any(|it| it.field == "flight");
        if ["start", "end"].contains(&field) && !flown && self.values().any(|it| it.field == "crew_id") {
            return vec!["rosters"];
        }
        let subjects = flown.then_some(FLIGHTS).into_iter().chain(self.mentions()).chain(named);
        let subjects = subjects.chain(is_of_legs.then_some(FLIGHTS)).chain(grammar::home(field));
        let owners = subjects.filter(|it| {
            it.tables
                .iter()
                .take(if field == "airport" { 2 } else { 1 })
                .any(|table| grammar::column(table, field).is_some())
        });
        owners.flat_map(|subject| subject.tables.iter().copied()).chain((field == "cost").then_some("costs")).collect()
    }

    /// "Flights at Frankfurt before 10:00" are arrivals as well as departures, each by its time there.
    fn is_by_the_airports_clock(&self) -> bool {
        let is_timed = |it: &About| matches!(it, About::When(period, _) if period.is_of_the_clock() || matches!(period, Period::Stretch(_) | Period::Night(_)));
        self.moment.is_none()
            && self.has(|it| matches!(it, About::Place(None | Some(Role::At), _)))
            && (self.has(is_timed) || self.groups.contains(&Noun::Field("hour")) || self.wanted.contains(&"hour"))
    }

    /// Whether some condition picks out only some of these.
    fn narrows(&self, subject: &Subject) -> bool {
        self.mentions().any(|it| it == CONNECTIONS)
            || self.values().filter_map(|it| grammar::home(it.field)).any(|home| home.tables == subject.tables)
    }

    fn grouped(&self, groups: &[Noun], figures: Vec<Measure>) -> Result<Shape, Doubt> {
        let mut fields = Vec::new();
        for noun in groups {
            match *noun {
                Noun::Subject(subject) if subject == FLIGHTS => fields.extend(["flight", "date", "origin"]),
                Noun::Subject(subject) if subject.key.is_empty() => {
                    return ask("Grouped by what: flight, airport, day or something else?");
                }
                Noun::Subject(subject) => fields.push(subject.key),
                Noun::Field(field) => fields.push(field),
            }
        }
        let Some(first) = figures.first() else { return ask(WHAT) };
        Ok(Shape { roots: self.roots(first.noun, !fields.is_empty()), fields, figures, ..Shape::default() })
    }

    fn list(&self, head: Option<&'static Subject>, order: Option<&'static str>) -> Result<Shape, Doubt> {
        let roots = match (head, self.wanted.first()) {
            (Some(head), _) => self.roots(Noun::Subject(head), false)[..1].to_vec(),
            (None, Some(field)) => self.roots(Noun::Field(field), false),
            (None, None) => return ask(WHAT),
        };
        Ok(Shape { roots, fields: self.wanted.clone(), is_narrow: head.is_none(), order, ..Shape::default() })
    }

    pub(crate) fn shape(&self) -> Result<Shape, Doubt> {
        let noun = self.head.map(Noun::Subject).or(self.wanted.first().copied().map(Noun::Field));
        if let Some((measure, amount)) = &self.having {
            if (self.head.is_some() && matches!(amount.test, Some(Test::Below | Test::AtMost)))
                || amount.values[0] == 0.0
            {
                return ask(
                    "That would leave out those that have none at all. Could you ask how many each has instead?",
                );
            }
            let (Some(noun), None, None, []) = (noun, self.rank, self.total, &self.groups[..]) else {
                return ask(WHAT);
            };
            return Ok(Shape {
                then: self.counts.then_some(Aggregate::Count),
                ..self.grouped(&[noun], vec![*measure])?
            });
        }
        match self.rank {
            Some(rank) if !(rank.is_sorting && rank.by.is_none() && !self.groups.is_empty()) => self.ranked(rank, noun),
            _ => self.summed(),
        }
    }

    fn ranked(&self, rank: Rank, noun: Option<Noun>) -> Result<Shape, Doubt> {
        let is_of_the_network =
            matches!(noun, Some(Noun::Field("airport" | "origin" | "destination" | "route" | "date" | "hour")));
        let flies = is_of_the_network || (self.mentions().any(|it| it == FLIGHTS) && self.head != Some(FLIGHTS));
        let Some(mut by) = rank.by.or(flies.then_some(figure(Noun::Subject(FLIGHTS), None))) else {
            return ask("Ranked by what: flights, passengers, delay or something else?");
        };
        by.aggregate = self.total.or(by.aggregate);
        let extreme = Some(if rank.descending { Aggregate::Max } else { Aggregate::Min });
        let subject = self.mentions().last();
        match (noun, by.noun, &self.groups[..]) {
            // "The most passengers on any flight" names its measure before its subject.
            (Some(Noun::Subject(head)), Noun::Subject(own), []) if head == own => {
                match subject.filter(|it| *it != head) {
                    Some(other) => Self { head: Some(other), ..self.clone() }.ranked(rank, Some(Noun::Subject(other))),
                    None => ask("The most for each what: flight, airport, day or something else?"),
                }
            }
            (None, Noun::Field(_), groups) if by.aggregate.is_none() || by.aggregate == extreme => {
                self.grouped(groups, vec![figure(by.noun, extreme)])
            }
            (Some(noun), _, groups @ [_, ..]) if rank.is_sorting && noun == by.noun => self.grouped(groups, vec![by]),
            (None, ..) | (_, _, [_, ..]) => ask("I can rank, or I can group, but not both at once. Which shall it be?"),
            // "How many passengers are on the fullest flight", "how long is the longest".
            (Some(noun), Noun::Field(field), [])
                if self.counts
                    || matches!(noun, Noun::Field(it) if grammar::is_figure(it) || grammar::holds(it) == "time") =>
            {
                let wanted = match (noun, subject) {
                    (Noun::Subject(head), Some(subject)) => {
                        head.column_in(subject.tables[0]).filter(|_| !self.narrows(head))
                    }
                    (Noun::Field(wanted), _) => Some(wanted).filter(|it| grammar::is_figure(it) || !self.counts),
                    _ => None,
                };
                let Some(wanted) = wanted else { return ask(WHAT) };
                Self { wanted: vec![wanted], ..self.clone() }.list(subject, Some(field))
            }
            _ if self.counts => ask("That is a count and a ranking. Which shall I answer first?"),
            (Some(Noun::Subject(head)), measure, []) => {
                let own = match measure {
                    Noun::Field("weight") if head == FLIGHTS => {
                        Some("cargo_kg").filter(|_| !self.values().any(|it| ["codes", "dangerous"].contains(&it.field)))
                    }
                    Noun::Field(field) => grammar::column(head.tables[0], field).map(|_| field),
                    Noun::Subject(other) => {
                        other.column_in(head.tables[0]).filter(|_| other.tables == head.tables || !self.narrows(other))
                    }
                };
                match own {
                    Some(field) => self.list(Some(head), Some(field)),
                    None if self.wanted.is_empty() => self.grouped(&[Noun::Subject(head)], vec![by]),
                    None => ask(WHAT),
                }
            }
            (Some(noun @ Noun::Field(field)), Noun::Field("rows"), []) => match subject.or(grammar::home(field)) {
                Some(subject) => self.grouped(&[noun], vec![figure(Noun::Subject(subject), None)]),
                None => ask(WHAT),
            },
            (Some(noun), _, []) if self.wanted.len() == 1 => self.grouped(&[noun], vec![by]),
            _ => ask(WHAT),
        }
    }

    fn summed(&self) -> Result<Shape, Doubt> {
        let costs = self.wanted.iter().any(|it| ["cost", "compensation"].contains(it))
            && (self.head.is_none() || !self.is_plural || self.counts || self.wanted.len() == 1);
        let adds_up = self.head.is_none() && self.wanted.iter().any(|it| ["revenue", "weight", "value"].contains(it));
        if !(self.counts || costs || adds_up) && self.total.is_none() && self.groups.is_empty() {
            return self.list(self.head, None);
        }
        if self.total == Some(Aggregate::Percent) {
            let flag = self.values().last().map(|it| {
                if it.field == "delay" && it.test == Test::Above && it.values == ["0"] { "delayed" } else { it.field }
            });
            return match flag
                .filter(|it| grammar::holds(it) == "flag" && self.head.is_some_and(|it| it.measure.is_none()))
            {
                Some(flag) => self.grouped(&self.groups, vec![figure(Noun::Field(flag), self.total)]),
                None => {
                    ask("I can give the share that is delayed, cancelled or missed. Could you ask for a count instead?")
                }
            };
        }
        let total = self.total.or(self.counts.then_some(Aggregate::Sum));
        let each = match self.groups[..] {
            [Noun::Subject(subject)] => Some(subject),
            _ => None,
        };
        let is_of_a_type = self.groups == [Noun::Field("type")] || self.values().any(|it| it.field == "type");
        match (self.head, &self.wanted[..]) {
            (Some(head), []) if total == Some(Aggregate::Average) => {
                let over = each
                    .or(self.mentions().find(|it| *it != head))
                    .or(self.values().any(|it| it.field == "flight").then_some(FLIGHTS));
                match over.and_then(|it| {
                    Some((
                        it,
                        head.column_in(it.tables[0]).filter(|_| it.tables == head.tables || !self.narrows(head))?,
                    ))
                }) {
                    Some((over, field)) => {
                        let groups = if each.is_some() { &[][..] } else { &self.groups };
                        Ok(Shape {
                            roots: vec![over.tables[0]],
                            ..self.grouped(groups, vec![figure(Noun::Field(field), total)])?
                        })
                    }
                    None if self.groups.is_empty() => ask("The average for each what: flight, aircraft or day?"),
                    None => Ok(Shape {
                        then: total,
                        ..self.grouped(&self.groups, vec![figure(Noun::Subject(head), None)])?
                    }),
                }
            }
            (Some(head), []) => self.grouped(&self.groups, vec![figure(Noun::Subject(head), None)]),
            // "How many seats does an A320 have" is not about all of them together.
            (None, ["seats"])
                if self.total.is_none()
                    && is_of_a_type
                    && self.roots(Noun::Field("seats"), false).first() == Some(&"fleet") =>
            {
                Ok(Shape { roots: vec!["fleet"], fields: vec!["type", "seats"], is_narrow: true, ..Shape::default() })
            }
            (None, [field]) if !grammar::is_figure(field) && self.counts && self.total != Some(Aggregate::Average) => {
                self.grouped(&self.groups, vec![figure(Noun::Field(field), Some(Aggregate::CountDistinct))])
            }
            (head, wanted @ [first, ..])
                if wanted.iter().all(|it| grammar::is_figure(it))
                    && (head.is_none() || !self.counts || costs || *first == "weight") =>
            {
                let is_per_row = each.filter(|it| grammar::column(it.tables[0], first).is_some());
                let total = total.or(is_per_row.map(|_| Aggregate::Sum));
                let figures = Vec::from_iter(wanted.iter().map(|field| figure(Noun::Field(field), total)));
                match is_per_row {
                    Some(each) if total == Some(Aggregate::Average) => {
                        Ok(Shape { roots: vec![each.tables[0]], ..self.grouped(&[], figures)? })
                    }
                    // "Average block hours per aircraft" is one figure: the mean of each one's total.
                    None if total == Some(Aggregate::Average) && each.is_some() && wanted == ["block_hours"] => {
                        let sums = vec![figure(Noun::Field(first), Some(Aggregate::Sum))];
                        Ok(Shape { then: total, ..self.grouped(&self.groups, sums)? })
                    }
                    _ => self.grouped(&self.groups, figures),
                }
            }
            (None, [_, ..]) if total.is_none() && each.is_some() => self.list(each, None),
            _ => ask(WHAT),
        }
    }
}
