//! What kind of answer a request wants: a list, or figures for all the rows or for each group of them.

use super::grammar::{self, CONNECTIONS, CREW, FLIGHTS, Subject};
use super::periods::Period;
use super::request::{About, Measure, Noun, Rank, Request, Role};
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

impl Shape {
    pub(super) fn reads(&self, field: &str) -> bool {
        self.order == Some(field)
            || self.fields.contains(&field)
            || self.figures.iter().any(|it| matches!(it.noun, Noun::Field(own) if own == field))
    }
}

fn ask<T>(question: &str) -> Result<T, Doubt> {
    Err(Doubt::Unread(question.to_owned()))
}

pub(super) fn figure(noun: Noun, aggregate: Option<Aggregate>) -> Measure {
    Measure { noun, aggregate }
}

impl Request {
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
        let is_of_a_duty = (!flown && self.values().any(|it| it.field == "crew_id"))
            || (self.mentions().any(|it| it == CREW) && self.mentions().all(|it| it != FLIGHTS));
        if ["start", "end"].contains(&field) && is_of_a_duty {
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
        let adds_up = self.head.is_none()
            && self.wanted.iter().any(|it| ["revenue", "weight", "value", "assistance"].contains(it));
        if !(self.counts || costs || adds_up) && self.total.is_none() && self.groups.is_empty() {
            return self.list(self.head, None);
        }
        if self.total == Some(Aggregate::Percent) {
            let flag = self.values().last().map(|it| match (it.field, it.test) {
                ("delay", Test::Above) if it.values == ["0"] => "delayed",
                ("delay", Test::AtMost) if it.values == ["0"] => "on_time",
                (field, _) => field,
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
