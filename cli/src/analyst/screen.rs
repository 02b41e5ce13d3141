//! An answer in a terminal.

use questions::Rows;
use questions::schema::{self, Column};
use serde_json::Value;
use skymarshal_questions::Answer;

use crate::screen::page::Page;

const MOST_ROWS: usize = 50;
const WIDEST_CELL: usize = 70;

fn cell(value: &Value) -> String {
    let text = match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    };
    let shown =
        |letter: char| if letter.is_control() { letter.escape_default().to_string() } else { letter.to_string() };
    let mut letters = text.chars();
    let head = String::from_iter(letters.by_ref().take(WIDEST_CELL).map(shown));
    if letters.next().is_some() { head + "…" } else { head }
}

fn table(Rows { columns, rows, .. }: &Rows) -> String {
    let header = Vec::from_iter(columns.iter().map(|name| cell(&name.as_str().into())));
    let lines = Vec::from_iter(
        [header].into_iter().chain(rows.iter().take(MOST_ROWS).map(|row| row.iter().map(cell).collect())),
    );
    let layout = Vec::from_iter((0..columns.len()).map(|at| {
        let width = lines.iter().map(|line: &Vec<String>| line[at].chars().count()).max().unwrap_or(0);
        (width, rows.iter().any(|row| row[at].is_number()))
    }));
    let padded = |(text, &(width, is_number)): (&String, &(usize, bool))| {
        if is_number { format!("{text:>width$}") } else { format!("{text:width$}") }
    };
    let line = |cells: &Vec<String>| {
        format!("  {}\n", Vec::from_iter(cells.iter().zip(&layout).map(padded)).join("  ").trim_end())
    };
    let more = rows
        .len()
        .checked_sub(MOST_ROWS)
        .filter(|more| *more > 0)
        .map(|more| format!("  and {more} more (see --csv or --json)\n"));
    lines.iter().map(line).chain(more).collect()
}

pub fn answer(Answer { content, effort, .. }: &Answer) -> String {
    let mut page = Page::default();
    page.heading(&content.answer);
    content.suggestion.iter().chain(&content.summary).chain(&content.findings).for_each(|text| page.line("", text));
    if !content.rows.is_empty() {
        page.0 += &format!("\n{}", table(&content.table()));
    }
    if !content.how.is_empty() {
        page.0.push('\n');
        page.line("How:  ", &content.how);
    }
    content.period.iter().for_each(|period| page.line("When: ", period));
    content.notes.iter().for_each(|note| page.line("Note: ", note));
    if let Some(sql) = content.sql.as_ref().filter(|_| content.plan.is_some()) {
        page.line("SQL:  ", sql);
        let values = Vec::from_iter(
            (1..).zip(&content.parameters).map(|(number, value): (u32, _)| format!("?{number} = {value}")),
        );
        page.some("      ", (!values.is_empty()).then(|| values.join(", ")), 1);
    }
    if let Some(effort) = effort
        .as_ref()
        .filter(|effort| effort.micro_dollars > 0 || effort.budget.is_some() || effort.route.unmet.is_some())
    {
        page.0 += &crate::screen::effort(effort);
    }
    page.0
}

pub fn tables() -> String {
    let mut page = Page::default();
    let column = |column: &Column| match column.about.as_str() {
        "" => format!("{} ({})", column.name, column.holds),
        about => format!("{} ({}; {about})", column.name, column.holds),
    };
    for table in schema::tables() {
        page.heading(format!("{}: {}", table.name, table.about));
        page.line("  ", Vec::from_iter(table.columns.iter().map(column)).join(", "));
    }
    page.0
}
