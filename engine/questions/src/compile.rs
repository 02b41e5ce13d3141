//! A checked plan as one SQL statement. Its text comes from the schema and this file, and every value is a parameter.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::plan::{Aggregate, JoinKind, Part, Test};
use crate::schema::Kind;
use crate::validation::{Checked, Condition, Place, Shown};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Query {
    pub sql: String,
    /// For `?1`, `?2` and so on.
    pub parameters: Vec<Value>,
}

struct Compiler<'a> {
    plan: &'a Checked,
    parameters: Vec<Value>,
}

impl Checked {
    pub fn compile(&self) -> Query {
        let mut compiler = Compiler { plan: self, parameters: Vec::new() };
        let rows = compiler.statement();
        let sql = match self.then.map(|(then, output)| (then, &self.outputs[output].name)) {
            None => rows,
            Some((Aggregate::Count, _)) => format!("SELECT count(*) AS \"count\" FROM ({rows})"),
            Some((then, name)) => {
                let function = if then == Aggregate::Average { "avg" } else { then.word() };
                format!("SELECT round({function}(\"{name}\"), 2) AS \"{then}_{name}\" FROM ({rows})")
            }
        };
        Query { sql, parameters: compiler.parameters }
    }
}

fn commas(items: impl Iterator<Item = String>) -> String {
    Vec::from_iter(items).join(", ")
}

impl Compiler<'_> {
    fn bind(&mut self, value: Value) -> String {
        self.parameters.push(value);
        format!("?{}", self.parameters.len())
    }

    fn column(&self, Place { source, column }: Place) -> String {
        let table = &self.plan.sources[source].table.name;
        match column.name.as_str() {
            name @ ("from" | "to" | "end") => format!("{table}.\"{name}\""),
            name => format!("{table}.{name}"),
        }
    }

    fn expression(&self, output: &Shown) -> String {
        let column = output.place.map_or_else(|| "*".to_owned(), |place| self.column(place));
        let is_decimal =
            output.place.is_some_and(|it| it.column.kind() == Kind::Decimal && it.column.holds != "number");
        let plain = match output.aggregate {
            None => column,
            Some(Aggregate::Count) => return format!("count({column})"),
            Some(Aggregate::CountDistinct) => return format!("count(DISTINCT {column})"),
            Some(Aggregate::Average) => return format!("round(avg({column}), 2)"),
            Some(Aggregate::Percent) => return format!("round(100 * avg({column}), 2)"),
            // A total over no rows is nought, and one over blanks is not known.
            Some(Aggregate::Sum) => format!("iif(count(*), sum({column}), 0)"),
            Some(extreme) => format!("{extreme}({column})"),
        };
        if is_decimal { format!("round({plain}, 2)") } else { plain }
    }

    fn statement(&mut self) -> String {
        let plan = self.plan;
        let outputs = commas(plan.outputs.iter().map(|it| format!("{} AS \"{}\"", self.expression(it), it.name)));
        let mut sql =
            format!("SELECT {}{outputs} {}", if plan.distinct { "DISTINCT " } else { "" }, self.rows(0, None));
        let groups = commas(plan.outputs.iter().filter(|it| it.aggregate.is_none()).map(|it| self.expression(it)));
        if plan.outputs.iter().any(|output| output.aggregate.is_some()) && !groups.is_empty() {
            sql += &format!(" GROUP BY {groups}");
        }
        let having = Vec::from_iter(plan.having.iter().map(|it| (self.expression(&plan.outputs[it.of]), it)));
        if !having.is_empty() {
            sql += &format!(" HAVING {}", self.all(having).join(" AND "));
        }
        let name = |output: usize| format!("\"{}\"", plan.outputs[output].name);
        let key =
            |(output, descending): &(usize, bool)| name(*output) + if *descending { " DESC" } else { " NULLS LAST" };
        let asked = commas(plan.order.iter().map(key));
        // The other outputs settle ties, so that the same data always gives the same rows.
        let rest = (0..plan.outputs.len()).filter(|output| plan.order.iter().all(|it| it.0 != *output));
        let order = commas(
            plan.order.iter().map(key).chain(rest.filter(|it| plan.outputs[*it].aggregate.is_none()).take(2).map(name)),
        );
        let order = if order.is_empty() { order } else { format!(" ORDER BY {order}") };
        match plan.limit.map(|limit| self.bind(limit.into())) {
            Some(limit) if plan.ties => {
                let ranked = format!("SELECT *, rank() OVER (ORDER BY {asked}) AS place1 FROM ({sql})");
                format!(
                    "SELECT {} FROM ({ranked}) WHERE place1 <= {limit}{order}",
                    commas((0..plan.outputs.len()).map(name))
                )
            }
            Some(limit) => format!("{sql}{order} LIMIT {limit}"),
            None => sql + &order,
        }
    }

    /// `FROM` and `WHERE` for one scope.
    fn rows(&mut self, scope: usize, first: Option<String>) -> String {
        let plan = self.plan;
        let mut sql = format!("FROM {}", plan.sources[scope].table.name);
        let own = plan.filters.iter().filter(|filter| plan.sources[filter.of.source].scope == scope);
        let own = Vec::from_iter(own.map(|filter| (self.column(filter.of), filter)));
        let mut conditions = Vec::from_iter(first.into_iter().chain(self.all(own)));
        for (source, joined) in plan.sources.iter().enumerate() {
            let Some((kind, from, column)) = joined.join.filter(|it| plan.sources[it.1.source].scope == scope) else {
                continue;
            };
            let (from, to) = (self.column(from), self.column(Place { source, column }));
            match kind {
                JoinKind::Lookup => sql += &format!(" LEFT JOIN {} ON {to} = {from}", joined.table.name),
                JoinKind::Some => conditions.push(format!("{from} IN (SELECT {to} {})", self.rows(source, None))),
                JoinKind::None => {
                    let rows = self.rows(source, Some(format!("{to} NOT NULL")));
                    conditions.push(format!("{from} NOT IN (SELECT {to} {rows})"));
                }
            }
        }
        if conditions.is_empty() { sql } else { format!("{sql} WHERE {}", conditions.join(" AND ")) }
    }

    /// What must all hold, with each run of alternatives in brackets.
    fn all<Of>(&mut self, conditions: Vec<(String, &Condition<Of>)>) -> Vec<String> {
        let either = |run: &[(String, &Condition<Of>)]| {
            let tests = Vec::from_iter(run.iter().map(|(subject, condition)| self.test(subject, condition)));
            if tests.len() > 1 { format!("({})", tests.join(" OR ")) } else { tests.concat() }
        };
        conditions.chunk_by(|_, (_, next)| next.or).map(either).collect()
    }

    fn test<Of>(&mut self, subject: &str, condition: &Condition<Of>) -> String {
        let subject = match condition.part {
            Some(Part::Date) => format!("substr({subject}, 1, 10)"),
            Some(Part::Clock) => format!("substr({subject}, 12, 5)"),
            None => subject.to_owned(),
        };
        let marks = Vec::from_iter(condition.values.iter().map(|value| self.bind(value.clone())));
        let (all, is_one) = (marks.join(", "), marks.len() == 1);
        let listed = || {
            let has = |mark: &String| format!("instr(' ' || upper({subject}) || ' ', ' ' || upper({mark}) || ' ')");
            Vec::from_iter(marks.iter().map(has)).join(" OR ")
        };
        match condition.test {
            Test::Is if is_one => format!("{subject} = {all}"),
            Test::Is => format!("{subject} IN ({all})"),
            Test::IsNot if is_one => format!("{subject} IS NOT {all}"),
            Test::IsNot => format!("({subject} IS NULL OR {subject} NOT IN ({all}))"),
            Test::Below => format!("{subject} < {all}"),
            Test::AtMost => format!("{subject} <= {all}"),
            Test::Above => format!("{subject} > {all}"),
            Test::AtLeast => format!("{subject} >= {all}"),
            Test::Between => format!("{subject} BETWEEN {}", marks.join(" AND ")),
            Test::Has => format!("({})", listed()),
            Test::Lacks => format!("NOT ({})", listed()),
            Test::Contains => format!("instr(upper({subject}), upper({all}))"),
            Test::Empty => format!("coalesce({subject}, '') = ''"),
            Test::Filled => format!("{subject} <> ''"),
        }
    }
}
