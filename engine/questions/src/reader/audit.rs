//! The last look at a reading. What was asked for must show in the plan, and its conditions must be able to hold.

use super::grammar::FLIGHTS;
use super::request::{About, Noun, Request, Role};
use super::shape::Shape;
use super::{Doubt, Reader};
use crate::plan::{Aggregate, Filter, QueryPlan, Test};
use crate::schema::Kind;
use crate::wording::spaced;

/// Each value of these stands for many rows.
const SHARED: [&str; 9] = ["route", "origin", "destination", "airport", "country", "base", "type", "role", "date"];

fn ask(question: impl Into<String>) -> Result<(), Doubt> {
    Err(Doubt::Unread(question.into()))
}

impl Request {
    /// "Routes that are not delayed" have no late flight, where a filter would find those with one on time.
    fn denies_of_a_group(&self) -> bool {
        let (None, [field]) = (self.head, &self.wanted[..]) else { return false };
        let is_its_own = |about: &About| match about {
            About::Value(tested) => tested.field == *field || (tested.field == "international" && *field == "route"),
            About::Place(Some(Role::From), _) => ["route", "origin", "airport"].contains(field),
            About::Place(Some(Role::To), _) => ["route", "destination", "airport"].contains(field),
            About::Place(..) => !["type", "role", "date"].contains(field),
            _ => false,
        };
        SHARED.contains(field)
            && (self.rank.is_none() && self.having.is_none())
            && self.clauses.iter().any(|it| it.negated && !is_its_own(&it.about))
    }

    pub(super) fn check_shape(&self, shape: &Shape) -> Result<(), Doubt> {
        if let Some(field) = self.wanted.iter().find(|field| !shape.reads(field)) {
            return ask(format!("I cannot work the {} into that. Could you ask for one thing?", spaced(field)));
        }
        let averages = |it: Option<Aggregate>| it == Some(Aggregate::Average);
        if averages(self.total) && !averages(shape.then) && !shape.figures.iter().any(|it| averages(it.aggregate)) {
            return ask("The average of what, and for each what?");
        }
        // Each flight is one flight.
        let counted = self.having.as_ref().map(|(measure, _)| measure.noun);
        if matches!(counted, Some(Noun::Subject(it)) if self.head == Some(it) && it.measure.is_none()) {
            return ask("That many for each what: airport, aircraft or day? Or shall I count them all?");
        }
        let is_undirected = |about: &About| matches!(about, About::Place(None | Some(Role::At), _));
        if self.clauses.iter().filter(|it| is_undirected(&it.about) && !it.negated && !it.or).count() > 1 {
            return ask("What is each place to it? Say \"from\", \"to\" or \"based at\" before each.");
        }
        match self.denies_of_a_group() {
            true => ask("That would need every one of its rows checked. Could you ask which do, instead?"),
            false => Ok(()),
        }
    }
}

impl Reader<'_> {
    /// Whether a flight of one of these numbers has that end at one of these airports.
    pub(super) fn flies(&self, flights: &[String], role: Role, codes: &[String]) -> bool {
        let legs = self.network.legs.iter().chain(&self.network.cancelled).filter(|leg| flights.contains(&leg.flight));
        let mut ends = legs.map(|leg| self.network.code(if role == Role::From { leg.origin } else { leg.destination }));
        ends.any(|end| codes.iter().any(|code| code == end))
    }

    /// Conditions that no row could pass were meant of different things, and "none" would be no answer.
    fn is_impossible(&self, plan: &QueryPlan) -> bool {
        let runs = Vec::from_iter(plan.filters.chunk_by(|_, next| next.or));
        let musts = Vec::from_iter(runs.iter().filter_map(|run| run.first().filter(|_| run.len() == 1)));
        let must = |column: &str, test: Test| musts.iter().find(|it| it.column == column && it.test == test);
        let clash = |one: &Filter, other: &Filter| {
            (&one.column, one.part, one.test, other.test) == (&other.column, other.part, Test::Is, Test::Is)
                && one.values.iter().all(|value| !other.values.contains(value))
        };
        let is_off_the_route = |flight: &Filter| {
            let misses = |end: &Filter| match (end.column.as_str(), end.test) {
                ("legs.origin", Test::Is) => !self.flies(&flight.values, Role::From, &end.values),
                ("legs.destination", Test::Is) => !self.flies(&flight.values, Role::To, &end.values),
                _ => false,
            };
            plan.from != FLIGHTS.tables[0] && runs.iter().any(|run| run.iter().all(misses))
        };
        let is_cancelled = must("legs.cancelled", Test::Is).is_some_and(|it| it.values == ["true"]);
        // The report of an aircraft or a crew member that is out names no flight and no place.
        let is_misplaced = ["disruptions", "changes"].iter().any(|table| {
            let kind = must(&format!("{table}.kind"), Test::Is);
            let columns = ["flight", "airport", "origin", "destination"].map(|column| format!("{table}.{column}"));
            kind.is_some_and(|it| it.values.iter().all(|kind| kind.ends_with("_out")))
                && plan.filters.iter().any(|it| columns.contains(&it.column))
        });
        is_misplaced
            || musts.iter().any(|one| musts.iter().any(|other| clash(one, other)))
            || must("legs.flight", Test::Is).is_some_and(|it| is_off_the_route(it))
            || (is_cancelled && must("legs.delay_minutes", Test::Above).is_some())
    }

    pub(super) fn check_plan(&self, plan: &QueryPlan, asks_when: bool) -> Result<(), Doubt> {
        let checked = plan.check().map_err(|_| {
            Doubt::Unread("I cannot put those conditions together. Could you ask for one at a time?".to_owned())
        })?;
        self.admit(&checked)?;
        if self.is_impossible(plan) {
            return ask("Those conditions cannot all hold of one thing. Could you ask for one at a time?");
        }
        let is_at_either_end = plan.filters.windows(2).any(|it| {
            (it[0].column.as_str(), it[1].column.as_str(), it[1].or) == ("legs.origin", "legs.destination", true)
                && it[0].values == it[1].values
        });
        if is_at_either_end && plan.filters.iter().any(|it| it.column == "legs.local_departure") {
            return ask("Do you mean leaving there at that time, or arriving?");
        }
        let tells_when = checked.outputs.iter().filter_map(|it| it.place).any(|it| {
            matches!(it.column.kind(), Kind::Time | Kind::Date | Kind::Clock)
                || ["hour", "arrival_hour", "text", "reason", "margin_minutes"].contains(&it.column.name.as_str())
        });
        match asks_when && !tells_when {
            true => ask("The time of what: a departure, an arrival, a duty or something else?"),
            false => Ok(()),
        }
    }
}
