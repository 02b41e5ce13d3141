//! How a follow-up changes the request before it.

use super::Doubt;
use super::grammar::{CREW, FLIGHTS, SOME_ONLY, Subject};
use super::present::STATES;
use super::request::{About, Clause, Link, Rank, Request, Role};
use super::vocabulary::Tested;
use crate::plan::Test;

impl About {
    /// Whether a follow-up's clause takes this one's place.
    fn yields_to(&self, new: &Self) -> bool {
        match (self, new) {
            (Self::Value(old), Self::Value(new)) => old.field == new.field,
            (Self::Place(old, _), Self::Place(new, _)) => old == new,
            (Self::When(old, _), Self::When(new, _)) => old.is_of_the_clock() == new.is_of_the_clock(),
            (Self::Vague(old), Self::Value(new)) => {
                old.field == new.field || old.field == "size" || (old.field == "name" && new.test == Test::Is)
            }

            (Self::Vague(old), Self::When(..)) => old.field == "period",
            _ => false,
        }
    }
}

impl Request {
    fn has_noun(&self) -> bool {
        self.head.is_some() || !self.wanted.is_empty() || self.asks.is_some()
    }

    /// What a bare figure in the next question would measure, and how it would be tested.
    pub(crate) fn open_figure(&self) -> Option<(&'static str, Test)> {
        self.clauses.iter().rev().find_map(|clause| match &clause.about {
            About::Vague(vague) => Some((vague.field, vague.test)),
            About::Value(tested) if super::grammar::is_figure(tested.field) => Some((tested.field, tested.test)),
            _ => None,
        })
    }

    /// "Who is the captain?" and "Until when?" do not say of what.
    pub(super) fn lacks_its_object(&self) -> bool {
        let is_open = self.clauses.iter().all(|it| match &it.about {
            About::Value(tested) => tested.field == "role",
            About::Subject(subject) => Some(*subject) == self.head,
            _ => false,
        });
        let is_one = self.points_at_one && !self.is_plural && self.total.is_none() && self.groups.is_empty();
        let only_asks = self.asks.is_some() && self.head.is_none() && self.wanted.is_empty();
        is_open && self.rank.is_none() && (is_one || only_asks)
    }

    /// A bare "pax?" or "how late?" is not about all that there are.
    fn is_a_bare_noun(&self) -> bool {
        let is_carried = |head: &Subject| {
            ["bookings", "fleet", "crew", "cargo", "connections", "deferrals"].contains(&head.tables[0])
        };
        self.is_clipped
            && (self.rank.is_none() && self.groups.is_empty())
            && self.head.map_or(!self.wanted.is_empty(), is_carried)
            && self
                .clauses
                .iter()
                .all(|it| matches!(it.about, About::Subject(_) | About::Value(Tested { field: "role", .. })))
    }

    /// After another question, "only the A321s" keeps that one's subject and shape.
    pub(crate) fn into_sequel(self) -> Self {
        let has_a_shape = self.counts || self.total.is_some() || self.rank.is_some() || !self.wanted.is_empty();
        // "How many on ZZ130?" counts what was counted before.
        let counts_on = self.counts && !self.has_noun() && self.clauses.len() == 1 && self.names("flight");
        if self.link == Link::None && !counts_on && (self.lacks_its_object() || self.is_a_bare_noun()) {
            // One rank takes another's place.
            let link = if self.names("role") && !self.points_at_one { Link::Loose } else { Link::Those };
            return Self { link, ..self };
        }
        if counts_on {
            return Self { link: Link::Loose, ..self };
        }
        match self.only && !has_a_shape && self.has(|about| !matches!(about, About::Subject(_))) {
            true => Self { head: None, link: Link::Loose, ..self },
            false => self,
        }
    }

    /// Whether it can only be understood beside the question before.
    pub fn follows(&self) -> bool {
        let has_own_terms = self.has(|about| !matches!(about, About::Subject(_)));
        let is_whole = self.counts || self.total.is_some() || self.rank.is_some() || self.asks.is_some();
        let is_named = self.values().any(|it| ["flight", "tail", "crew_id", "booking_id", "awb"].contains(&it.field));
        match self.link {
            Link::Those => true,
            Link::Loose => !(self.has_noun() && has_own_terms && is_whole),
            // "Why?"
            Link::None if self.wanted == ["reason"] && self.head.is_none() && self.clauses.is_empty() => true,
            // "Weather at FRA".
            Link::None if self.says(&["weather"]) && self.has(|it| matches!(it, About::Place(..))) => false,
            Link::None => !(self.has_noun() || (is_named && self.clauses.len() > 1) || (is_whole && has_own_terms)),
        }
    }

    fn turn_round(&mut self) -> Result<(), Doubt> {
        let has = |role: Role| self.has(|about| matches!(about, About::Place(Some(own), _) if *own == role));
        if !(has(Role::From) && has(Role::To)) {
            return Err(Doubt::Unread("From which airport to which?".to_owned()));
        }
        for clause in &mut self.clauses {
            match &mut clause.about {
                About::Place(Some(role @ Role::From), _) => *role = Role::To,
                About::Place(Some(role @ Role::To), _) => *role = Role::From,
                _ => {}
            }
        }
        Ok(())
    }

    /// Drops what a follow-up turns away from.
    fn give_way_to(&mut self, new: &Self) {
        const SORTS: [&str; 7] = ["delay", "cancelled", "diverted", "swapped", "spare", "kind", "available"];
        let asks_for_knock_on = new.points_at_one && new.names("knock_on");
        // What was asked of one flight is no condition on what is asked next.
        if self.names("flight") && (new.has_noun() || asks_for_knock_on) && self.is_of_flights_alone() {
            self.drop_values(&STATES);
        }
        if self.names("flight") && asks_for_knock_on {
            (self.head, self.asks, self.wanted, self.counts) = (Some(FLIGHTS), None, Vec::new(), false);
            for clause in &mut self.clauses {
                if let About::Value(tested @ Tested { field: "flight", .. }) = &mut clause.about {
                    (tested.field, tested.test) = ("delay_chain", Test::Has);
                }
            }
        }
        let Some(head) = new.head.filter(|_| new.link != Link::Those) else { return };
        // "Delays at Munich. And cancellations?"
        if new
            .clauses
            .iter()
            .any(|it| !it.negated && matches!(&it.about, About::Value(it) if SORTS.contains(&it.field)))
        {
            self.drop_values(&SORTS);
        }
        if let Some(old) = self.head.filter(|old| ![head, FLIGHTS].contains(old) && !SOME_ONLY.contains(&old.name)) {
            self.clauses.retain(|it| it.about != About::Subject(old));
        }
    }

    pub(crate) fn followed_by(mut self, new: Self) -> Result<Self, Doubt> {
        if new.reverses {
            self.turn_round()?;
        }
        self.give_way_to(&new);
        let changes_shape = new.counts || new.total.is_some() || new.has_noun() && new.head != self.head;
        let turns_round = new.moment.zip(self.moment).is_some_and(|(new, old)| new != old)
            && self.has(|about| matches!(about, About::Place(Some(Role::From | Role::To), _)))
            && !new.has(|about| matches!(about, About::Place(..)));
        // After "the next flight to Lisbon", "it" is still that flight.
        let is_one_flight = self.head == Some(FLIGHTS) && self.is_by_time() && !self.is_plural && self.limit.is_none();
        let is_of_that_one = is_one_flight && new.groups.is_empty() && new.total.is_none() && new.rank.is_none();
        (self.is_yes_or_no, self.local) = (new.is_yes_or_no, new.local || self.local);
        self.asks_how_long |= new.asks_how_long;
        if turns_round || (changes_shape && !is_of_that_one && (self.rank.is_some() || self.having.is_some())) {
            return Err(Doubt::Unread(
                "I cannot tell what to keep of the last question. Could you ask this one in full?".to_owned(),
            ));
        }
        let names_place = new.has(|about| matches!(about, About::Place(..)));
        if new.moment.is_some_and(|moment| Some(moment) != self.moment) && self.moment.is_some() {
            self.clauses.retain(|clause| !(names_place && matches!(clause.about, About::Place(..))));
            for clause in &mut self.clauses {
                if let About::When(_, moment) = &mut clause.about {
                    *moment = new.moment;
                }
            }
        }
        if changes_shape || new.link == Link::Those || new.rank.is_some() {
            let keeps_count = new.link == Link::Loose && new.rank.is_none() && new.asks.is_none();
            (self.counts, self.total) = (new.counts || (keeps_count && self.counts), new.total);
        }
        if new.asks.is_some() && new.lacks_its_object() && new.head.is_none() && self.head == Some(CREW) {
            self.asks = new.asks;
        } else if new.has_noun() && (new.head != self.head || !new.wanted.is_empty()) {
            (self.head, self.wanted, self.asks, self.is_plural) = (new.head, new.wanted, new.asks, new.is_plural);
        }
        self.is_plural &= new.rank.is_none() || new.is_plural;
        if !new.groups.is_empty() || new.rank.is_some() || new.link == Link::Those {
            self.groups = new.groups;
        }
        self.rank = match (new.rank, self.rank) {
            (Some(new), Some(old)) => Some(Rank { by: new.by.or(old.by), ..new }),
            (new, old) => new.or(old),
        };
        (self.limit, self.having) = (new.limit.or(self.limit), new.having.or(self.having));
        (self.moment, self.toward, self.utc) =
            (new.moment.or(self.moment), new.toward.or(self.toward), new.utc || self.utc);
        let flies = self.mentions().any(|it| it == FLIGHTS);
        let mut earlier: Vec<Option<Clause>> = self.clauses.into_iter().map(Some).collect();
        let mut added = Vec::new();
        for mut clause in new.clauses {
            let last = |test: &dyn Fn(&About) -> bool| {
                earlier.iter().flatten().rfind(|it| test(&it.about)).map(|it| it.about.clone())
            };
            match (
                &mut clause.about,
                last(&|it| matches!(it, About::Place(..))),
                last(&|it| matches!(it, About::When(..))),
            ) {
                (About::Place(role @ None, _), None, _) if self.moment.is_some() => {
                    *role = Some(if self.moment == Some("end") { Role::To } else { Role::From }).filter(|_| flies);
                }
                // What is left out of the flights from one airport is a place at their other end.
                (About::Place(None | Some(Role::At), _), ..) if clause.negated => {}
                (About::Place(role @ (None | Some(Role::At)), _), Some(About::Place(old, _)), _) => *role = old,
                (About::When(_, moment @ None), _, old) => {
                    *moment = if let Some(About::When(_, old)) = old { old } else { self.moment };
                }
                _ => {}
            }
            // What narrows "those" is added to what they already were.
            let yields = |old: &Clause| {
                old.about.yields_to(&clause.about) && (new.link != Link::Those || old.question.is_some())
            };
            let places = Vec::from_iter((0..earlier.len()).filter(|at| earlier[*at].as_ref().is_some_and(&yields)));
            places.iter().for_each(|at| earlier[*at] = None);
            added.push((places.first().copied().unwrap_or(usize::MAX), clause));
        }
        if is_of_that_one {
            added.push((usize::MAX, Clause::new(About::Subject(FLIGHTS), "it")));
        }
        // A replacement keeps its place, which says what it describes.
        let mut all =
            Vec::from_iter(earlier.into_iter().enumerate().filter_map(|(at, it)| Some((at, it?))).chain(added));
        all.sort_by_key(|(at, _)| *at);
        Ok(Self { clauses: all.into_iter().map(|(_, clause)| clause).collect(), ..self })
    }
}
