//! Each clause of a request becomes filters on the table that it describes.

use super::grammar::{self, CONNECTIONS, FLIGHTS};
use super::periods::Period;
use super::request::{About, Clause, Noun, Request, Role};
use super::tree::Tree;
use super::vocabulary::Tested;
use super::{Doubt, NO_PERIOD, Reader, unplaced};
use crate::plan::{Filter, Test};
use crate::schema::{self, Kind};

/// How far from the tables that a question names its conditions may be sought.
const MOST_STEPS: usize = 3;

fn value(table: &str, Tested { field, test, values }: &Tested) -> Option<Vec<Filter>> {
    let column = grammar::column(table, field)?;
    let (choices, mut values) = (column.choices(), values.clone());
    values.retain(|value| choices.is_empty() || choices.contains(&value.as_str()));
    let test = if column.kind() == Kind::List && *test == Test::Is { Test::Has } else { *test };
    (test == Test::Filled || !values.is_empty())
        .then(|| vec![Filter::new(format!("{table}.{}", column.name), test, values)])
}

fn place(table: &str, role: Option<Role>, codes: &[String]) -> Option<Vec<Filter>> {
    let fields: &[&str] = match (role, table) {
        (Some(Role::Route), _) => &["route"],
        (Some(Role::From), "stranded") => &["airport"],
        (Some(Role::From), _) => &["origin"],
        (Some(Role::To), _) => &["destination"],
        (Some(Role::Base), _) => &["base"],
        (Some(Role::Via), "connections") => &["airport"],
        (Some(Role::Via), _) => return None,
        (_, "legs") => &["origin", "destination"],
        (_, "changes" | "disruptions") => &["origin", "destination", "airport"],
        (Some(Role::Either), _) if table != "movements" => return None,
        _ => &["airport"],
    };
    let filter = |(index, field): (usize, &&str)| {
        let name = format!("{table}.{}", grammar::column(table, field)?.name);
        Some(Filter { or: index > 0, ..Filter::new(name, Test::Is, codes.to_vec()) })
    };
    fields.iter().enumerate().map(filter).collect()
}

/// Denies one test, or a run of alternatives, or two tests that must both hold.
fn denied(filters: Vec<Filter>) -> Option<Vec<Filter>> {
    let split = |filter: Filter| match (filter.test, &filter.values[..]) {
        (Test::Between, [least, most]) => [(Test::AtLeast, least), (Test::AtMost, most)]
            .map(|(test, value)| Filter { test, values: vec![value.clone()], ..filter.clone() })
            .to_vec(),
        _ => vec![filter],
    };
    let filters = Vec::from_iter(filters.into_iter().flat_map(split));
    let is_even = filters.iter().skip(1).all(|filter| filter.or == filters[1].or);
    let opposite = |(index, filter): (usize, Filter)| {
        Some(Filter { test: filter.test.opposite()?, or: index > 0 && !filter.or, ..filter })
    };
    filters.into_iter().enumerate().map(opposite).collect::<Option<_>>().filter(|_| is_even)
}

impl Reader<'_> {
    pub(super) fn narrow(&self, request: &Request, tree: &mut Tree, assumed: &mut Vec<String>) -> Result<(), Doubt> {
        let connects = request.mentions().any(|it| it == CONNECTIONS) && tree.root != "legs";
        let table_of = |subject: &'static grammar::Subject, root: &'static str| match subject == FLIGHTS {
            true if root == "movements" => root,
            true if connects => "connections",
            _ => subject.tables[0],
        };
        for clause in &request.clauses {
            let About::Subject(subject) = clause.about else { continue };
            let (table, mut negated) = (table_of(subject, tree.root), clause.negated);
            if !tree.has(table) {
                // Airports reach flights only through maintenance or crew, which is not what anyone means.
                let steps = if tree.root == "airports" { 1 } else { MOST_STEPS };
                let way = tree.way(|other| other == table, steps, false).ok_or_else(|| unplaced(&clause.words))?;
                tree.follow(&way, &mut negated);
            }
            if negated {
                return Err(unplaced(&format!("no {}", clause.words)));
            }
        }
        if connects && request.values().any(|it| it.field == "flight") {
            assumed.push("This counts connections from that flight, and not onto it.".to_owned());
        }
        // Times go last, to the tables that the other conditions have brought in.
        let is_of_standbys = ["crew", "rosters"].contains(&tree.root)
            && request.values().any(|it| it.is_standby() || it.field == "available")
            && !request
                .clauses
                .iter()
                .any(|it| (it.negated && !matches!(it.about, About::Place(..))) || it.about == About::Subject(FLIGHTS));
        let (mut anchor, mut times) = (tree.root, Vec::new());
        for (index, clause) in request.clauses.iter().enumerate() {
            let own =
                clause.of.map(|subject| table_of(subject, tree.root)).filter(|table| tree.has(table)).unwrap_or(anchor);
            let is_alternative = clause.or || request.clauses.get(index + 1).is_some_and(|next| next.or);
            anchor = match &clause.about {
                // In "standby crew today" it is the standby that is today.
                About::Subject(subject)
                    if index > 0 && request.clauses[index - 1].of == Some(*subject) && anchor == "rosters" =>
                {
                    anchor
                }
                About::Subject(subject) => table_of(subject, tree.root),
                About::Value(tested) => apply(tree, clause, own, |table| value(table, tested))?,
                // A standby is where the duty is, wherever the member is based.
                About::Place(role @ (None | Some(Role::At)), codes) if is_of_standbys => {
                    apply(tree, clause, own, |table| place(table, *role, codes).filter(|_| table == "rosters"))?
                }
                // Those who connect arrive at, and leave from, the airport where they change.
                About::Place(Some(role), codes)
                    if connects
                        && [(Role::To, Some("end")), (Role::From, Some("start"))]
                            .contains(&(*role, request.moment)) =>
                {
                    apply(tree, clause, own, |table| place(table, Some(Role::Via), codes))?
                }
                About::Place(role, codes) => apply(tree, clause, own, |table| place(table, *role, codes))?,
                About::Vague(_) => return Err(unplaced(&clause.words)),
                About::When(..) if !is_alternative => {
                    times.push((clause, own));
                    anchor
                }
                About::When(..) => self.time(request, tree, clause, own, assumed)?,
            };
        }
        let mut timed = None;
        for (clause, own) in times {
            let table = self.time(request, tree, clause, own, assumed)?;
            if let About::When(period, moment) = clause.about {
                timed = timed.or((!clause.negated).then_some((table, period, moment)));
            }
        }
        self.assume_days(request, tree, timed, assumed);
        Ok(())
    }

    fn time(
        &self,
        request: &Request,
        tree: &mut Tree,
        clause: &Clause,
        anchor: &'static str,
        assumed: &mut Vec<String>,
    ) -> Result<&'static str, Doubt> {
        let About::When(period, moment) = clause.about else { return Ok(anchor) };
        // A time that its own table cannot take is asked about, and never passed on to another.
        let has_times = |table: &&str| grammar::column(table, moment.unwrap_or("start")).is_some();
        let own = Vec::from_iter(tree.tables().filter(has_times));
        let filters = |table: &str| {
            self.during(request, table, period, moment).filter(|_| own.is_empty() || own.contains(&table))
        };
        // "The aircraft of today", with nothing else said of them, are those that fly.
        let is_bare =
            !request.has(|it| matches!(it, About::Place(..))) && request.values().all(|it| it.field == "type");
        let flies = is_bare && tree.tables().eq(["fleet"]) && period != Period::Now;
        let is_timeless = |table: &str| {
            ["fleet", "deferrals", "curfews", "airports", "qualifications", "reserves"].contains(&table)
                || (table == "crew" && period == Period::Now)
        };
        let is_of_no_time = moment.is_none_or(|it| ["start", "end"].contains(&it)) && tree.tables().all(is_timeless);
        if (is_of_no_time && !flies) || period == Period::Always {
            // These tables tell only how things stand now.
            let may_have_moved = tree.root == "fleet" && (moment.is_some() || matches!(period, Period::Night(_)));
            return if self.is_present(period) && !may_have_moved && !clause.negated && !clause.or {
                Ok(anchor)
            } else {
                Err(unplaced(&clause.words))
            };
        }
        if period.is_of_the_clock() && !request.utc {
            assumed.push("Times of day are local. Add Z or UTC for UTC.".to_owned());
        }
        if period.is_of_the_clock() && moment == Some("end") {
            assumed.push("A time after midnight counts as early on the next day.".to_owned());
        }
        apply(tree, clause, anchor, filters).map_err(|doubt| match period {
            Period::Now => {
                Doubt::Vague("Which do you mean by now: in the air, in the next hour, or all of today?".to_owned())
            }
            _ => doubt,
        })
    }

    /// With no day, a flight number, a time of day, "so far" and "still to go" mean today, and anything else all days.
    /// `timed` is the first time that was named, with its table and its moment.
    fn assume_days(
        &self,
        request: &Request,
        tree: &mut Tree,
        timed: Option<(&str, Period, Option<&str>)>,
        assumed: &mut Vec<String>,
    ) {
        let is_by_day = |noun: &Noun| *noun == Noun::Field("date");
        let is_days = |period: &Period| match period {
            // The next flight may be tomorrow's.
            Period::Past | Period::Future => request.is_by_time(),
            Period::Now => !request.names("flight"),
            period => !period.is_of_the_clock(),
        };
        let names_days = request.has(|about| matches!(about, About::When(period, _) if is_days(period)))
            || request.groups.iter().any(is_by_day)
            || request.wanted.contains(&"date");
        let is_dated = |table: &str| {
            schema::table(table).is_some_and(|it| it.source == schema::Source::View && it.column("date").is_some())
        };
        // A duty or a slot that is tested at an hour of today has its day already.
        let has_instants = timed.is_some_and(|(_, period, _)| period.is_of_the_clock())
            && tree
                .filters
                .iter()
                .filter_map(|it| it.values.first()?.parse::<model::time::Time>().ok())
                .any(|time| time != self.now || !tree.has("legs"));
        let is_open_ended = request.is_by_time() && timed.is_some_and(|(table, ..)| table == "legs");
        if names_days || (has_instants && !is_open_ended) {
            return;
        }
        let of_today = timed.filter(|(table, ..)| {
            !request.names("flight")
                && (["legs", "movements", "connections", "changes"].contains(table)
                    || (*table == "rosters" && timed.is_some_and(|it| it.1.is_of_the_clock())))
        });
        let today = Period::Days(self.today, self.today);
        if let Some(filters) = of_today.and_then(|(table, _, moment)| self.during(request, table, today, moment)) {
            tree.filters.extend(filters);
            return assumed.push(format!("{NO_PERIOD}, so this is today, {}.", self.today));
        }
        if !tree.tables().any(is_dated) {
            return;
        }
        let named =
            tree.filters.iter().find(|it| it.column.ends_with("flight") && it.test == Test::Is && !it.or).cloned();
        let named = named.filter(|it| it.column.split('.').next().is_some_and(is_dated));
        let named = named.filter(|_| timed.is_some() || !(request.head == Some(FLIGHTS) && request.counts));
        let legs = self
            .network
            .legs
            .iter()
            .filter(|leg| named.as_ref().is_none_or(|named| named.values.contains(&leg.flight)));
        let dates = std::collections::BTreeSet::from_iter(legs.map(|leg| leg.date));
        let (Some(first), Some(last), true) = (dates.first(), dates.last(), dates.len() > 1) else { return };
        match named.as_ref().and_then(|named| named.column.split_once('.')) {
            Some((table, _)) => {
                let date = dates.range(self.today..).next().unwrap_or(last);
                tree.filters.push(Filter::new(format!("{table}.date"), Test::Is, vec![date.to_string()]));
                assumed.push(format!("{NO_PERIOD}, so this is the flight of {date}."));
            }
            None => assumed.push(format!("{NO_PERIOD}, so this covers the whole schedule, {first} to {last}.")),
        }
    }
}

/// Puts a clause on the nearest table that can take it, and gives that table.
fn apply(
    tree: &mut Tree,
    clause: &Clause,
    anchor: &'static str,
    filters: impl Fn(&str) -> Option<Vec<Filter>>,
) -> Result<&'static str, Doubt> {
    // Where an aircraft is now says nothing of those who are on its other legs.
    let is_of_the_leg = !["fleet", "legs", "movements", "deferrals", "hangar_slots"].contains(&tree.root)
        && match &clause.about {
            About::Value(tested) => tested.values.iter().any(|it| ["airborne", "on_ground"].contains(&it.as_str())),
            about => matches!(about, About::Place(..)),
        };
    // A sick report has no flight and no place. Those are the crew member's.
    let is_the_members = tree.root != "disruptions"
        && matches!(clause.about, About::Place(..) | About::Value(Tested { field: "flight", .. }));
    let is_barred = |table: &str| (is_of_the_leg && table == "fleet") || (is_the_members && table == "disruptions");
    let fits = |table: &str| filters(table).is_some() && !is_barred(table);
    let (mut negated, lost) = (clause.negated, || unplaced(&clause.words));
    let known = [anchor, tree.root].into_iter().chain(tree.tables().rev()).find(|table| fits(table));
    let table = match known {
        Some(table) => table,
        None => {
            // A tail or a place is no reason to keep only the rows that have a defect or a hangar slot.
            let is_at_home = |table: &str| match &clause.about {
                About::Value(tested) => tested.home().is_some_and(|home| home.tables[0] == table),
                about => matches!(about, About::When(_, Some("found" | "expires"))),
            };
            let is_aside = |table: &str| ["hangar_slots", "deferrals", "notices", "curfews"].contains(&table);
            let fits = |table: &str| {
                fits(table) && !grammar::SOME_ONLY.contains(&table) && (!is_aside(table) || is_at_home(table))
            };
            // Only some passengers connect, so that table is the last resort.
            let direct = || tree.way(|table| fits(table) && table != "connections", MOST_STEPS - 1, false);
            // A flight's crew are on the duty that holds it, whatever other duties they have.
            let duty = || {
                tree.beside("crew_legs", fits)
                    .filter(|way| tree.has("crew_legs") && way.iter().all(|it| it.2 == "rosters"))
            };
            let way = tree.beside(anchor, fits).or_else(duty).or_else(direct).or_else(|| tree.way(fits, 1, false));
            tree.follow(&way.ok_or_else(lost)?, &mut negated)
        }
    };
    let filters = filters(table).ok_or_else(lost)?;
    let mut filters = if negated { denied(filters).ok_or_else(lost)? } else { filters };
    let is_list = filters.iter().any(|filter| filter.test == Test::Has);
    if clause.both && (is_list || !tree.is_beside_root(table)) && !matches!(clause.about, About::When(..)) && !negated {
        return Err(Doubt::Unread(format!(
            "Must both hold, or either, after {}? For either, say \"or\".",
            text::problem::quoted(&clause.words)
        )));
    }
    if clause.or {
        let is_one_test = !filters.is_empty() && filters.iter().skip(1).all(|filter| filter.or);
        filters.first_mut().filter(|_| is_one_test).ok_or_else(lost)?.or = true;
    }
    tree.filters.extend(filters);
    Ok(table)
}
