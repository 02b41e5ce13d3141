//! A request with its shape becomes a plan, from the first table that can give all of it.

use super::grammar::{self, FLIGHTS};
use super::request::{About, Measure, Noun, Request};
use super::shape::Shape;
use super::tree::Tree;
use super::{Doubt, Reader, WHAT};
use crate::plan::{Aggregate, Filter, Order, Output, QueryPlan, Test};
use crate::schema::{self, Kind};
use crate::wording::spaced;

/// "The busiest airports", with no number.
const A_FEW: u32 = 5;

fn shown(column: String) -> Output {
    Output { column: Some(column), aggregate: None, name: None }
}

/// The field's column in the root, or in a table that has one row for each of the root's.
fn beside(tree: &mut Tree, field: &str) -> Result<String, Doubt> {
    // Every table's airport means something else, so it is never borrowed.
    let (root, has) = (tree.root, |table: &str| grammar::column(table, field).is_some());
    let known =
        tree.tables().find(|table| has(table) && tree.is_beside_root(table) && (*table == root || field != "airport"));
    let way = tree.way(has, 2, true).filter(|_| field != "airport");
    let table = known.or_else(|| Some(tree.follow(&way?, &mut false)));
    let column = table.and_then(|table| Some(format!("{table}.{}", grammar::column(table, field)?.name)));
    let rows = schema::table(root).map_or("rows", |table| table.noun(true));
    column
        .ok_or_else(|| Doubt::Unread(format!("I cannot give the {} of {rows}. What else would serve?", spaced(field))))
}

fn aggregated(tree: &mut Tree, Measure { noun, aggregate }: Measure) -> Result<Output, Doubt> {
    let (field, aggregate, name) = match noun {
        Noun::Subject(subject) => match subject.measure {
            Some(field) => (field, aggregate.or(Some(Aggregate::Sum)), None),
            None if tree.root == subject.tables[0] => {
                return Ok(Output { column: None, aggregate: Some(Aggregate::Count), name: None });
            }
            None => (subject.key, Some(Aggregate::CountDistinct), Some(subject.name.to_owned())),
        },
        Noun::Field(field) if grammar::holds(field) == "time" || grammar::holds(field) == "flag" => {
            (field, aggregate, None)
        }
        Noun::Field(field) if !grammar::is_figure(field) => {
            (field, Some(Aggregate::CountDistinct), Some(format!("{field}s").replace("ys", "ies")))
        }
        Noun::Field("load_factor") if aggregate == Some(Aggregate::Sum) => {
            ("load_factor", Some(Aggregate::Average), None)
        }
        // A crew can go on only as long as its tightest member.
        Noun::Field("margin") if aggregate == Some(Aggregate::Sum) => ("margin", Some(Aggregate::Min), None),
        // A fare is for each passenger.
        Noun::Field("fare") if aggregate == Some(Aggregate::Sum) => ("revenue", aggregate, None),
        Noun::Field(field) => (field, aggregate.or(grammar::usual_aggregate(field)), None),
    };
    let column = beside(tree, field)?;
    let aggregate = aggregate.ok_or_else(|| Doubt::Unread(format!("The total {}, or the average?", spaced(field))))?;
    // A crew member's share of a leg is all of its time. Any other borrowed figure would be added up twice.
    let is_own =
        column.starts_with(&format!("{}.", tree.root)) || (tree.root == "crew_legs" && column.contains("block"));
    match aggregate == Aggregate::Sum && !is_own {
        true => {
            Err(Doubt::Unread(format!("The {} cannot be shared out that way. What else would serve?", spaced(field))))
        }
        false => Ok(Output { column: Some(column), aggregate: Some(aggregate), name }),
    }
}

impl Reader<'_> {
    pub(super) fn plan(&self, request: Request, assumed: &mut Vec<String>) -> Result<QueryPlan, Doubt> {
        let request = self.in_the_present(request, assumed)?;
        let asks_when = request.asks == Some("moment");
        let mut request = request.completed();
        if let Some(question) = request.clauses.iter().find_map(|clause| clause.question.clone()) {
            return Err(Doubt::Vague(question));
        }
        if request.needs_two_steps() {
            return Err(Doubt::Unread("That takes two steps. Could you ask for one of them first?".to_owned()));
        }
        let shape = request.shape()?;
        request.check_shape(&shape)?;
        // A row's own count of something needs no join, which would drop the rows that have none.
        let is_read = |field: &str| shape.reads(field);
        let own = |subject: &grammar::Subject| shape.roots.first().and_then(|root| subject.column_in(root));
        request.clauses.retain(|it| {
            it.negated || !matches!(it.about, About::Subject(subject) if own(subject).is_some_and(is_read))
        });
        if request.total == Some(Aggregate::Percent) {
            let asked = request.clauses.iter().rposition(|clause| matches!(clause.about, About::Value(_)));
            let asked = asked.map(|at| request.clauses.remove(at));
            if asked
                .is_none_or(|it| it.negated || it.or || matches!(it.about, About::Value(it) if it.values == ["false"]))
            {
                return Err(Doubt::Unread("Could you ask for the opposite share?".to_owned()));
            }
        }
        let is_money = shape.figures.iter().any(|it| matches!(it.noun, Noun::Field("cost" | "compensation")));
        let is_bounded = request.has(|it| matches!(it, About::When(..)))
            || shape.fields.iter().any(|it| ["date", "case_id"].contains(it));
        if is_money && !is_bounded && request.values().all(|it| it.field != "case_id") {
            return Err(Doubt::Vague("Over which period: today, this week, this month or all time?".to_owned()));
        }
        let mut first_doubt = None;
        for root in &shape.roots {
            let mut notes = Vec::new();
            match self.plan_from(root, &request, &shape, &mut notes) {
                Ok(plan) => {
                    self.check_plan(&plan, asks_when)?;
                    assumed.extend(notes);
                    return Ok(plan);
                }
                Err(doubt) => first_doubt = first_doubt.or(Some(doubt)),
            }
        }
        Err(first_doubt.unwrap_or_else(|| Doubt::Unread(WHAT.to_owned())))
    }

    fn plan_from(
        &self,
        root: &'static str,
        request: &Request,
        shape: &Shape,
        assumed: &mut Vec<String>,
    ) -> Result<QueryPlan, Doubt> {
        let mut tree = Tree::new(root);
        let fields: Vec<String> =
            shape.fields.iter().map(|field| beside(&mut tree, field)).collect::<Result<_, _>>()?;
        let figures: Vec<Output> =
            shape.figures.iter().map(|it| aggregated(&mut tree, *it)).collect::<Result<_, _>>()?;
        let order = shape.order.map(|field| beside(&mut tree, field)).transpose()?;
        self.narrow(request, &mut tree, assumed)?;
        let mut plan = QueryPlan { from: root.to_owned(), then: shape.then, ..QueryPlan::default() };
        let descending = request.rank.is_none_or(|rank| rank.descending);
        if figures.is_empty() {
            let (columns, distinct, usual_order) = listed(&tree, shape, fields, order.clone());
            plan.order.extend(
                order.map(|by| Order { by, descending }).or(usual_order.map(|by| Order { by, descending: false })),
            );
            (plan.select, plan.distinct) = (columns.into_iter().map(shown).collect(), distinct);
        } else {
            let is_series = request.rank.is_none()
                && shape.fields.first().is_some_and(|it| it.ends_with("date") || it.ends_with("hour"));
            plan.select = fields.iter().cloned().map(shown).chain(figures).collect();
            let unfiltered = QueryPlan { joins: tree.joins(|_| true), ..plan.clone() };
            let name =
                unfiltered.check().map_err(|_| Doubt::Unread(WHAT.to_owned()))?.outputs[fields.len()].name.clone();
            if let Some((measure, amount)) = &request.having {
                let tested = amount.of(if let Noun::Field(field) = measure.noun { field } else { "" }, Test::Is);
                plan.having.push(Filter::new(&name, tested.test, tested.values));
            }
            if let Some(first) = fields.first().filter(|_| shape.then.is_none()) {
                plan.order.push(if is_series {
                    Order { by: first.clone(), descending: false }
                } else {
                    Order { by: name, descending }
                });
            }
            if !descending && !fields.is_empty() && shape.figures.iter().any(|it| matches!(it.noun, Noun::Subject(_))) {
                assumed.push("Any that have none at all are not ranked.".to_owned());
            }
            if root == "bookings" && tree.has("legs") && request.values().all(|it| it.field != "flight") {
                assumed.push("A booking on several of those legs counts once.".to_owned());
            }
        }
        plan.limit = request.limit;
        if let Some(rank) =
            request.rank.filter(|rank| !rank.is_sorting && plan.limit.is_none() && !plan.order.is_empty())
        {
            let is_several = request.is_plural && rank.is_adjective && !request.counts;
            (plan.limit, plan.ties) = (Some(if is_several { A_FEW } else { 1 }), !is_several);
        }
        let is_read = |table: &str| {
            let columns =
                plan.select.iter().filter_map(|it| it.column.as_ref()).chain(tree.filters.iter().map(|it| &it.column));
            columns.into_iter().any(|column| column.split('.').next() == Some(table))
        };
        plan.joins = tree.joins(is_read);
        if plan.joins.iter().any(|join| [&join.from, &join.to].iter().any(|it| it.ends_with("inbound"))) {
            assumed.push(format!("A connection counts with the inbound one of its {}.", FLIGHTS.name));
        }
        plan.filters = tree.filters;
        Ok(plan)
    }
}

/// A list's columns, whether repeated rows are left out, and its usual order.
fn listed(
    tree: &Tree,
    shape: &Shape,
    fields: Vec<String>,
    order: Option<String>,
) -> (Vec<String>, bool, Option<String>) {
    let Some(table) = schema::table(tree.root) else { return (fields, false, None) };
    let own = |name: &str| format!("{}.{name}", table.name);
    let first = table.shown.split(' ').next().map(own);
    let is_named = tree.filters.iter().any(|it| Some(&it.column) == first.as_ref()) && fields != Vec::from_iter(first);
    let is_plain = |field: &&str| {
        let needs_its_row =
            ["expires", "status", "legality"].contains(field) || (table.name == "fleet" && *field == "airport");
        !(needs_its_row || grammar::is_figure(field) || ["time", "list"].contains(&grammar::holds(field)))
    };
    if shape.is_narrow
        && order.is_none()
        && (shape.fields == ["type", "seats"] || (shape.fields.iter().all(is_plain) && !is_named))
    {
        return (fields, true, None);
    }
    if shape.is_narrow && order.is_none() && shape.fields == ["distance"] && !is_named {
        return ([vec![own("route")], fields].concat(), true, None);
    }
    let usual = table.shown.split(' ').take(if shape.is_narrow {
        1 + usize::from(table.name == "deferrals")
    } else {
        usize::MAX
    });
    // What was compared is worth seeing.
    let compared = tree.filters.iter().filter(|filter| {
        let column = filter.column.strip_prefix(&own("")).and_then(|name| table.column(name));
        column.is_some_and(|it| matches!(it.kind(), Kind::Whole | Kind::Decimal))
    });
    let beside_times = fields.iter().filter_map(|field| match field.as_str() {
        "legs.departure" => Some(own("expected_departure")),
        "legs.arrival" => Some(own("expected_arrival")),
        _ => None,
    });
    let mut columns: Vec<String> = Vec::new();
    for column in usual
        .map(own)
        .chain(fields.iter().cloned())
        .chain(beside_times)
        .chain(order)
        .chain(compared.map(|it| it.column.clone()))
    {
        if !columns.iter().any(|known| known.split('.').nth(1) == column.split('.').nth(1)) {
            columns.push(column);
        }
    }
    let usual_order = table.order.as_deref().map(own).filter(|order| columns.contains(order));
    (columns, false, usual_order)
}
