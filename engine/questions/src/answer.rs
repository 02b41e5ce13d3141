//! Rows in words: the direct answer, then what stands out, then how it was obtained.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use text::grounding::Facts;
use text::keywords;
use text::words::{count, list};

use crate::plan::Aggregate;
use crate::schema::Kind;
use crate::snapshot::Row;
use crate::validation::{Checked, Shown};
use crate::wording::{plain, spaced};

/// Columns whose name can follow their figure, as in "174 seats".
const IN_UNITS: [&str; 5] = ["count", "minutes", "hours", "kg", "km"];
const MOST_NAMED: usize = 8;
const MOST_TOLD: usize = 4;
const MOST_CHARTED: usize = 100;
const LONGEST_SUMMARY: usize = 400;
/// Of a result, a model is shown this many.
const ROWS_FOR_A_MODEL: usize = 12;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Rows {
    /// No two are alike.
    pub columns: Vec<String>,
    pub rows: Vec<Row>,
    /// There were more.
    pub truncated: bool,
}

keywords!(pub ChartKind { Series = "series", Ranking = "ranking" });

/// How the rows are best drawn, in their order.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Chart {
    pub kind: ChartKind,
    /// The column that names each point or bar.
    pub label: String,
    pub value: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Worded {
    pub answer: String,
    pub findings: Vec<String>,
    pub how: String,
    #[serde(default)]
    pub period: Option<String>,
    pub chart: Option<Chart>,
}

impl Rows {
    pub fn objects(&self) -> impl Iterator<Item = Map<String, Value>> {
        self.rows.iter().map(|row| self.columns.iter().cloned().zip(row.iter().cloned()).collect())
    }

    /// Safe to open in a spreadsheet.
    pub fn csv(&self) -> String {
        let cell = |value: &Value| match value {
            Value::Null => String::new(),
            Value::String(text) => text::cells::as_text(text),
            number => plain(number),
        };
        let header = Vec::from_iter(self.columns.iter().map(|name| Value::from(name.as_str())));
        let mut writer = csv::Writer::from_writer(Vec::new());
        // Writing to memory cannot fail.
        [&header].into_iter().chain(&self.rows).for_each(|row| drop(writer.write_record(row.iter().map(cell))));
        String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into_owned()
    }

    /// Whether these are the expected rows, in columns of any name and beside any others. Numbers count to a hundredth.
    pub fn hold(&self, expected: &Self, in_order: bool) -> bool {
        self.rows.len() == expected.rows.len() && (self.rows.is_empty() || self.hold_from(expected, in_order, &[]))
    }

    /// `chosen` are the columns here that stand for the first of those expected.
    fn hold_from(&self, expected: &Self, in_order: bool, chosen: &[usize]) -> bool {
        let cut = |rows: &Self, columns: &[usize]| {
            let cell = |value: &Value| {
                value.as_f64().map_or_else(|| value.to_string(), |number| format!("{:.2}", number + 1e-9))
            };
            let mut cut =
                Vec::from_iter(rows.rows.iter().map(|row| Vec::from_iter(columns.iter().map(|at| cell(&row[*at])))));
            if !in_order {
                cut.sort();
            }
            cut
        };
        let with = |at: usize| !chosen.contains(&at) && self.hold_from(expected, in_order, &[chosen, &[at]].concat());
        cut(self, chosen) == cut(expected, &Vec::from_iter(0..chosen.len()))
            && (chosen.len() == expected.columns.len() || (0..self.columns.len()).any(with))
    }

    fn chart(&self, label: usize, value: usize, kind: ChartKind) -> Option<Chart> {
        let is_drawn = |row: &Row| row[value].is_number() && !row[label].is_null();
        let labels =
            std::collections::BTreeSet::from_iter(self.rows.iter().take(MOST_CHARTED).map(|row| plain(&row[label])));
        (label != value
            && labels.len() == self.rows.len()
            && (2..=MOST_CHARTED).contains(&self.rows.len())
            && self.rows.iter().all(is_drawn))
        .then(|| Chart { kind, label: self.columns[label].clone(), value: self.columns[value].clone() })
    }

    fn counted(&self) -> String {
        format!("{}{}", if self.truncated { "More than " } else { "" }, self.rows.len())
    }
}

fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

fn in_unit(output: &Shown, value: &Value, currency: &str) -> String {
    match (output.aggregate, output.place.map(|place| place.column.holds.as_str()), value.as_f64()) {
        (Some(Aggregate::Count | Aggregate::CountDistinct), ..) | (_, _, None) => plain(value),
        (_, Some("money"), Some(amount)) => format!("{currency} {amount:.2}"),
        (Some(Aggregate::Percent), ..) | (_, Some("percent"), _) => format!("{}%", plain(value)),
        _ => plain(value),
    }
}

/// Rows that hold sentences speak for themselves.
fn told(plan: &Checked, rows: &Rows) -> Option<String> {
    let at =
        plan.outputs.iter().position(|it| it.aggregate.is_none() && ["reason", "text"].contains(&it.name.as_str()))?;
    let sentences = rows.rows.iter().take(MOST_TOLD).map(|row| format!("{}.", plain(&row[at]).trim_end_matches('.')));
    let more = rows.rows.len().checked_sub(MOST_TOLD).filter(|more| *more > 0).map(|more| format!("And {more} more."));
    let sentences = Vec::from_iter(sentences.chain(more)).join(" ");
    Some(match (rows.rows.len(), plan.outputs[at].name.as_str()) {
        (1, "reason") => sentences,
        (found, _) => format!("{} {}. {sentences}", rows.counted(), plan.rows_in_words(found > 1)),
    })
}

/// A list of bookings is about the people in them.
fn travellers(plan: &Checked, rows: &Rows) -> Option<String> {
    let is_listed = plan.outputs.iter().all(|it| it.aggregate.is_none()) && rows.rows.len() > 1 && !rows.truncated;
    let is_of_bookings = ["stranded", "bookings"].contains(&plan.sources[0].table.name.as_str());
    let at = rows.columns.iter().position(|name| name == "passengers").filter(|_| is_listed && is_of_bookings)?;
    Some(format!("They have {} passengers.", rows.rows.iter().filter_map(|row| row[at].as_i64()).sum::<i64>()))
}

impl Worded {
    /// With no plan, the rows are those of an analyst's own statement.
    pub fn new(plan: Option<&Checked>, rows: &Rows, currency: &str) -> Self {
        let mut worded = plan.map_or_else(|| Self::of_statement(rows), |plan| Self::of_plan(plan, rows, currency));
        worded.period = plan.map(|plan| capitalised(&plan.period()) + ".");
        if rows.truncated {
            worded.answer += &format!(" The result is cut off after {}.", count(rows.rows.len(), "row"));
        }
        worded
    }

    fn of_statement(rows: &Rows) -> Self {
        let answer = match (&rows.rows[..], &rows.columns[..]) {
            ([row], [_]) if !rows.truncated => plain(&row[0]).chars().take(LONGEST_SUMMARY).collect(),
            ([_], _) if !rows.truncated => "1 row.".to_owned(),
            _ => format!("{} rows.", rows.counted()),
        };
        let values = || rows.rows.iter().map(|row| row[1].as_f64());
        let chart = match rows.columns.len() {
            2 if values().rev().is_sorted() => rows.chart(0, 1, ChartKind::Ranking),
            2 if ["date", "day", "hour"].contains(&rows.columns[0].as_str()) => rows.chart(0, 1, ChartKind::Series),
            _ => None,
        };
        Self { answer, chart, how: "Your statement, run as written.".to_owned(), ..Self::default() }
    }

    fn of_plan(plan: &Checked, rows: &Rows, currency: &str) -> Self {
        let outputs = &plan.outputs;
        if let (Some((then, at)), Some([figure])) = (plan.then, rows.rows.first().map(|row| &row[..])) {
            let answer = match then {
                Aggregate::Count => format!("{}.", plain(figure)),
                _ => format!("The {then} is {} {}.", plain(figure), spaced(&outputs[at].name)),
            };
            return Self { answer, how: plan.describe(), ..Self::default() };
        }
        let cell = |row: &Row, at: usize| in_unit(&outputs[at], &row[at], currency);
        let figure = |row: &Row, at: usize| match outputs[at].aggregate {
            Some(Aggregate::Count | Aggregate::CountDistinct) if row[at] == 1 && outputs[at].place.is_none() => {
                format!("1 {}", plan.sources[0].table.noun(false))
            }
            Some(Aggregate::Count | Aggregate::CountDistinct) => format!("{} {}", cell(row, at), outputs[at].label()),
            None if outputs[at].place.is_some_and(|it| it.column.kind() == Kind::Flag) => {
                format!("{}{}", if row[at] == 1 { "" } else { "not " }, outputs[at].label())
            }
            None | Some(Aggregate::Sum)
                if row[at].is_number()
                    && outputs[at].place.is_some_and(|it| IN_UNITS.contains(&it.column.holds.as_str())) =>
            {
                let unit = match outputs[at].name.as_str() {
                    "weight_kg" => "kg",
                    "cargo_kg" => "kg of cargo",
                    "distance_km" => "km",
                    "delay_minutes" => "minutes of delay",
                    "arrival_delay_minutes" => "minutes late on arrival",
                    "assistance" => "passengers who need assistance",
                    name => name,
                };
                format!("{} {}", cell(row, at), spaced(unit))
            }
            _ => format!("{} {}", outputs[at].label(), cell(row, at)),
        };
        let figures = |row: &Row, from: usize| {
            // Beside what is known, a blank says nothing.
            let is_worth_saying = |at: &usize| !row[*at].is_null() || row[from..].iter().all(Value::is_null);
            list((from..outputs.len()).filter(is_worth_saying).map(|at| figure(row, at)), 14)
        };
        let (all, narrowing) = (plan.rows_in_words(true), plan.narrowing(0));
        let groups = Vec::from_iter((0..outputs.len()).filter(|at| outputs[*at].aggregate.is_none()));
        let aggregate = (0..outputs.len()).find(|at| outputs[*at].aggregate.is_some());
        let ranked = plan.order.first().map(|it| it.0).filter(|at| plan.limit.is_some() || outputs[*at].is_number());
        let measure = aggregate.or(ranked);
        let name = |row: &Row| match aggregate {
            Some(_) => Vec::from_iter(groups.iter().map(|at| plain(&row[*at]))).join(" "),
            None => plain(&row[0]),
        };
        let with_figure = |row: &Row| match measure.filter(|at| *at > 0) {
            Some(at) => format!("{} ({})", name(row), figure(row, at)),
            None => name(row),
        };
        let mut names = Vec::from_iter(rows.rows.iter().map(with_figure));
        let mut seen = rustc_hash::FxHashSet::default();
        names.retain(|name| seen.insert(name.clone()));
        let names = list(names, MOST_NAMED);
        let among = if narrowing.is_empty() { String::new() } else { format!(", among {all}") };
        let told = told(plan, rows).unwrap_or_default();
        let answer = match (&rows.rows[..], aggregate) {
            ([], _) if !plan.having.is_empty() => format!("None{among}."),
            ([], _) => format!("There are no {all}."),
            (_, None) if !told.is_empty() => told,
            ([row], Some(_)) if groups.is_empty() && outputs[0].place.is_none() && outputs.len() == 1 => {
                format!("{}{narrowing}.", figure(row, 0))
            }
            ([row], Some(_)) if groups.is_empty() => capitalised(&format!("{}{among}.", figures(row, 0))),
            (_, Some(_)) => format!("{names}{among}."),
            (_, None) if plan.limit.is_some() && (rows.rows.len() > 1 || outputs.len() < 3) => {
                format!("{names}{among}.")
            }
            (_, None) if plan.distinct && outputs.len() == 1 => format!("{names}{among}."),
            ([row], None) if outputs.len() > 1 => format!("{}: {}.", name(row), figures(row, 1)),
            (found, None) => format!("{} {}: {names}.", rows.counted(), plan.rows_in_words(found.len() > 1)),
        };
        let mut findings = Vec::from_iter(travellers(plan, rows));
        let mut chart = None;
        if let Some(at) = measure.filter(|at| outputs[*at].is_number() && rows.rows.len() > 1 && !rows.truncated) {
            let known = || rows.rows.iter().filter_map(|row| Some((row[at].as_f64()?, row)));
            let ends = [
                ("Highest", known().min_by(|one, other| other.0.total_cmp(&one.0))),
                ("Lowest", known().min_by(|one, other| one.0.total_cmp(&other.0))),
            ];
            if plan.limit.is_none() && ends[0].1.map(|it| it.0) != ends[1].1.map(|it| it.0) {
                let line =
                    |(end, found): (&str, Option<(f64, &Row)>)| Some(format!("{end}: {}.", with_figure(found?.1)));
                findings.extend(ends.into_iter().filter_map(line));
            }
            if matches!(outputs[at].aggregate, Some(Aggregate::Count | Aggregate::Sum)) {
                let total = json!((known().map(|it| it.0).sum::<f64>() * 100.0).round() / 100.0);
                findings.push(format!(
                    "The {} rows add up to {}.",
                    rows.rows.len(),
                    in_unit(&outputs[at], &total, currency)
                ));
            }
            let is_series =
                outputs[0].place.is_some_and(|it| it.column.kind() == Kind::Date || it.column.name.ends_with("hour"));
            let kind = if is_series && ranked != Some(at) { ChartKind::Series } else { ChartKind::Ranking };
            chart = rows.chart(0, at, kind);
        }
        let mut how = plan.describe();
        if plan.limit.is_some()
            && aggregate.is_some_and(|at| {
                matches!(outputs[at].aggregate, Some(Aggregate::Count | Aggregate::CountDistinct | Aggregate::Sum))
            })
            && !groups.is_empty()
            && plan.order.first().is_some_and(|it| Some(it.0) == aggregate && !it.1)
        {
            how += " Any that has no rows at all is not ranked.";
        }
        Self { answer, findings, how, period: None, chart }
    }

    /// All that a model may draw on.
    pub fn material(&self, rows: &Rows) -> Value {
        let shown = Vec::from_iter(rows.objects().take(ROWS_FOR_A_MODEL));
        json!({ "answer": self.answer, "findings": self.findings, "how": self.how, "rows": shown })
    }

    /// A model's sentence, if every figure and name in it is one of the material's.
    pub fn check_summary(&self, rows: &Rows, summary: &str) -> Result<String, String> {
        let mut facts = Facts::default();
        facts.learn(&self.material(rows));
        facts.check("summary", summary, LONGEST_SUMMARY)
    }
}
