//! Holds a plan to the schema. What passes can be compiled, and cannot count a row twice.

use model::time::{Clock, DAY, Time, parse_date};
use serde_json::Value;
use text::problem::{quoted, suggestion};
use text::words::list;

use crate::plan::{Aggregate, Filter, JoinKind, Output, Part, QueryPlan, Test};
use crate::schema::{self, Column, Kind, Table};

const MOST_JOINS: usize = 6;
const MOST_FILTERS: usize = 20;
const MOST_OUTPUTS: usize = 40;
const MOST_VALUES: usize = 100;
const LONGEST_VALUE_BYTES: usize = 200;

/// A plan whose names are the schema's own.
pub struct Checked {
    /// The first is `from`.
    pub(super) sources: Vec<Source>,
    pub(super) filters: Vec<Condition<Place>>,
    pub(super) outputs: Vec<Shown>,
    /// These, and `order`, name an output by its position.
    pub(super) having: Vec<Condition<usize>>,
    pub(super) order: Vec<(usize, bool)>,
    pub(super) limit: Option<u32>,
    pub(super) ties: bool,
    pub(super) distinct: bool,
    /// With the output that it is of.
    pub(super) then: Option<(Aggregate, usize)>,
}

pub(super) struct Source {
    pub table: &'static Table,
    /// How it is joined: from an earlier table's column, to its own.
    pub join: Option<(JoinKind, Place, &'static Column)>,
    /// The source whose `FROM` it is in.
    pub scope: usize,
}

#[derive(Clone, Copy)]
pub(crate) struct Place {
    pub source: usize,
    pub column: &'static Column,
}

pub(crate) struct Condition<Of> {
    pub of: Of,
    pub test: Test,
    pub values: Vec<Value>,
    pub part: Option<Part>,
    pub or: bool,
}

pub(crate) struct Shown {
    pub place: Option<Place>,
    pub aggregate: Option<Aggregate>,
    pub name: String,
}

fn table(name: &str) -> Result<&'static Table, String> {
    let known = || schema::tables().iter().map(|table| table.name.as_str());
    schema::table(name).ok_or_else(|| format!("there is no table {}{}", quoted(name), suggestion(name, known())))
}

fn column(table: &'static Table, name: &str) -> Result<&'static Column, String> {
    let known = || list(table.columns.iter().map(|column| &column.name), MOST_OUTPUTS);
    table.column(name).ok_or_else(|| format!("{} has no column {}; it has {}", table.name, quoted(name), known()))
}

impl QueryPlan {
    /// The error says what to put right.
    pub fn check(&self) -> Result<Checked, String> {
        let Self { limit, ties, distinct, .. } = *self;
        if self.joins.len() > MOST_JOINS || self.filters.len() + self.having.len() > MOST_FILTERS {
            return Err(format!("a plan has at most {MOST_JOINS} joins and {MOST_FILTERS} filters"));
        }
        if !(1..=MOST_OUTPUTS).contains(&self.select.len()) || self.order.len() > self.select.len() {
            return Err(format!("select takes 1 to {MOST_OUTPUTS} outputs, and order no more than those"));
        }
        if limit == Some(0) || (ties && (limit.is_none() || self.order.is_empty())) {
            return Err("limit starts at 1, and ties needs an order and a limit".to_owned());
        }
        let sources = vec![Source { table: table(&self.from)?, join: None, scope: 0 }];
        let (filters, outputs, having, order) = Default::default();
        let mut plan = Checked { sources, filters, outputs, having, order, limit, ties, distinct, then: None };
        self.joins.iter().try_for_each(|join| plan.join(join.kind, &join.from, &join.to))?;
        self.filters.iter().try_for_each(|filter| plan.filter(filter))?;
        self.select.iter().try_for_each(|output| plan.show(output))?;
        for filter in &self.having {
            let of = plan.output(&filter.column)?;
            let is_figure = plan.outputs[of].aggregate.is_some() && plan.outputs[of].is_number();
            if !is_figure || (filter.or && plan.having.is_empty()) {
                return Err("having tests only counts, totals and other figures; use filters for the rest".to_owned());
            }
            plan.having.push(condition(filter, of, Kind::Decimal, &[])?);
        }
        for order in &self.order {
            plan.order.push((plan.output(&order.by)?, order.descending));
        }
        if let Some(then) = self.then {
            let figure = plan.outputs.iter().position(|output| output.aggregate.is_some() && output.is_number());
            let figure = figure.filter(|_| !matches!(then, Aggregate::CountDistinct | Aggregate::Percent));
            plan.then = Some((then, figure.ok_or("then takes count, sum, average, min or max, after an aggregate")?));
        }
        Ok(plan)
    }
}

impl Shown {
    pub fn is_number(&self) -> bool {
        !matches!(self.aggregate, None | Some(Aggregate::Min | Aggregate::Max))
            || self.place.is_some_and(|place| place.column.is_number())
    }
}

impl Checked {
    pub fn tables(&self) -> Vec<&'static Table> {
        self.sources.iter().map(|source| source.table).collect()
    }

    fn place(&self, name: &str) -> Result<Place, String> {
        let (table, name) = name.split_once('.').unwrap_or((&self.sources[0].table.name, name));
        let source = self.sources.iter().position(|source| source.table.name == table);
        let source = source.ok_or_else(|| format!("{} is not in the plan; join it first", quoted(table)))?;
        Ok(Place { source, column: column(self.sources[source].table, name)? })
    }

    fn output(&self, name: &str) -> Result<usize, String> {
        let by_column = || {
            let place = self.place(name).ok()?;
            self.outputs.iter().position(|it| it.place.is_some_and(|own| std::ptr::eq(own.column, place.column)))
        };
        let names = || list(self.outputs.iter().map(|output| &output.name), MOST_OUTPUTS);
        (self.outputs.iter().position(|output| output.name == name).or_else(by_column))
            .ok_or_else(|| format!("{} is not an output; select it, or use {}", quoted(name), names()))
    }

    fn join(&mut self, kind: JoinKind, from: &str, to: &str) -> Result<(), String> {
        let from = self.place(from)?;
        let (name, to) = to.split_once('.').ok_or("write a join's to as table.column")?;
        let (table, to) = (table(name)?, column(table(name)?, to)?);
        if self.sources.iter().any(|source| source.table.name == name) {
            return Err(format!("{name} is in the plan twice; use each table once"));
        }
        if !to.is_link() || to.holds != from.column.holds {
            return Err(format!("{} and {name}.{} do not name the same thing", from.column.name, to.name));
        }
        if kind == JoinKind::Lookup && table.key.as_ref() != Some(&to.name) {
            return Err(format!("several rows of {name} share a {}; start from {name}, or use some", to.name));
        }
        let scope = if kind == JoinKind::Lookup { self.sources[from.source].scope } else { self.sources.len() };
        self.sources.push(Source { table, join: Some((kind, from, to)), scope });
        Ok(())
    }

    fn filter(&mut self, filter: &Filter) -> Result<(), String> {
        let of = self.place(&filter.column)?;
        let scope = |place: Place| self.sources[place.source].scope;
        if filter.or && self.filters.last().is_none_or(|before| scope(before.of) != scope(of)) {
            return Err(format!("or on {} needs a filter before it on the same rows", of.column.name));
        }
        self.filters.push(condition(filter, of, of.column.kind(), &of.column.choices())?);
        Ok(())
    }

    fn show(&mut self, Output { column, aggregate, name }: &Output) -> Result<(), String> {
        let place = column.as_deref().filter(|name| *name != "*").map(|name| self.place(name)).transpose()?;
        let own = match (aggregate, place) {
            (_, Some(place)) if self.sources[place.source].scope != 0 => {
                return Err(format!("{} is behind a some or a none; start from its table", place.column.name));
            }
            (Some(Aggregate::Count), None) => self.sources[0].table.noun(true).replace(' ', "_"),
            (_, None) => return Err("only count needs no column".to_owned()),
            (Some(Aggregate::Sum | Aggregate::Average), Some(place)) if !place.column.is_number() => {
                return Err(format!("{} is not a number; count it", place.column.name));
            }
            (Some(Aggregate::Percent), Some(place)) if place.column.kind() != Kind::Flag => {
                return Err(format!("percent needs a flag, which {} is not", place.column.name));
            }
            (None | Some(Aggregate::Sum), Some(place)) => place.column.name.clone(),
            (Some(aggregate), Some(place)) => format!("{aggregate}_{}", place.column.name),
        };
        let name = name.as_ref().map_or(own, |name| name.to_lowercase().replace(' ', "_"));
        if !(1..=48).contains(&name.len()) || !name.bytes().all(|it| it.is_ascii_lowercase() || it == b'_') {
            return Err("an output's name has up to 48 letters and underscores".to_owned());
        }
        if self.outputs.iter().any(|output| output.name == name) {
            return Err(format!("two outputs are called {name}; give one another name"));
        }
        self.outputs.push(Shown { place, aggregate: *aggregate, name });
        Ok(())
    }
}

fn condition<Of>(filter: &Filter, of: Of, kind: Kind, choices: &[&str]) -> Result<Condition<Of>, String> {
    let (&Filter { test, part, or, .. }, name) = (filter, quoted(&filter.column));
    let kind = match (part, kind) {
        (None, kind) => kind,
        (Some(Part::Date), Kind::Time) => Kind::Date,
        (Some(Part::Clock), Kind::Time) => Kind::Clock,
        (Some(_), _) => return Err(format!("{name} is not a time, so it has no part")),
    };
    let is_ordered = !matches!(kind, Kind::Text | Kind::List | Kind::Flag);
    let (fits, values) = match test {
        Test::Is | Test::IsNot => (kind != Kind::List, 1..=MOST_VALUES),
        Test::Has | Test::Lacks => (kind == Kind::List, 1..=10),
        Test::Below | Test::AtMost | Test::Above | Test::AtLeast => (is_ordered, 1..=1),
        Test::Between => (is_ordered, 2..=2),
        Test::Contains => (matches!(kind, Kind::Text | Kind::List) && choices.is_empty(), 1..=1),
        Test::Empty | Test::Filled => (true, 0..=0),
    };
    if !fits {
        return Err(format!("{name} cannot be tested with {test}"));
    }
    if !values.contains(&filter.values.len()) {
        return Err(format!("{test} on {name} takes {} to {} values", values.start(), values.end()));
    }
    let values = filter.values.iter().map(|text| value(text, kind, choices).map_err(|what| format!("{name}: {what}")));
    Ok(Condition { of, test, values: values.collect::<Result<_, _>>()?, part, or })
}

fn value(text: &str, kind: Kind, choices: &[&str]) -> Result<Value, String> {
    let unfit = |what: &str| format!("{} is not {what}", quoted(text));
    Ok(match kind {
        _ if text.len() > LONGEST_VALUE_BYTES => return Err(unfit("short enough")),
        Kind::Whole | Kind::Decimal => match (text.parse::<i64>(), text.parse::<f64>()) {
            (Ok(whole), _) => whole.into(),
            (_, Ok(number)) if number.is_finite() => number.into(),
            _ => return Err(unfit("a number")),
        },
        Kind::Flag => match text {
            "true" | "yes" | "1" => 1.into(),
            "false" | "no" | "0" => 0.into(),
            _ => return Err(unfit("true or false")),
        },
        Kind::Time => text.parse::<Time>()?.to_string().into(),
        Kind::Date => parse_date(text)?.to_string().into(),
        Kind::Clock => {
            let clock = Some(text.parse::<Clock>()?).filter(|clock| clock.0 <= DAY);
            clock.ok_or_else(|| unfit("a time of day"))?.to_string().into()
        }
        Kind::Text if !choices.is_empty() => {
            let choice = choices.iter().find(|choice| choice.eq_ignore_ascii_case(text));
            (*choice.ok_or_else(|| unfit(&format!("one of {}", choices.join(", "))))?).into()
        }
        Kind::Text | Kind::List => text.into(),
    })
}
