//! The snapshot's tables and what their columns hold, as `data/analyst/schema.toml` describes them.

use std::sync::LazyLock;

use model::network::Subject;
use serde::{Deserialize, Deserializer, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize, schemars::JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "TableSource")]
pub enum Source {
    /// One of the network's files.
    File,
    /// Worked out from the network, the disruptions that stand and the time.
    View,
    /// From the store's cases and tickets.
    Record,
}

#[derive(Debug, Deserialize, Serialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "SnapshotTable", !deny_unknown_fields)]
pub struct Table {
    pub name: String,
    pub source: Source,
    pub about: String,
    #[serde(deserialize_with = "columns")]
    pub columns: Vec<Column>,
    pub key: Option<String>,
    /// The view that holds the same rows and more about each.
    pub wider: Option<String>,
    #[serde(skip_serializing)]
    #[schemars(skip)]
    pub(super) needs: Option<Subject>,
    #[serde(skip_serializing)]
    #[schemars(skip)]
    noun: Option<[String; 2]>,
    #[serde(default)]
    #[serde(skip_serializing)]
    #[schemars(skip)]
    pub(super) shown: String,
    #[serde(skip_serializing)]
    #[schemars(skip)]
    pub(super) order: Option<String>,
    /// A record that needs the views as well as the approvals.
    #[serde(default)]
    #[serde(skip_serializing)]
    #[schemars(skip)]
    pub of_decisions: bool,
}

#[derive(Debug, Serialize, schemars::JsonSchema)]
#[schemars(rename = "SnapshotColumn")]
pub struct Column {
    pub name: String,
    /// As the schema writes it. Two columns join if theirs name the same thing, such as `leg`.
    pub holds: String,
    pub about: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Text,
    /// Words with spaces between them.
    List,
    Whole,
    Decimal,
    Flag,
    Time,
    Date,
    Clock,
}

#[allow(clippy::expect_used, reason = "the schema is a constant, which the tests read")]
static TABLES: LazyLock<Vec<Table>> = LazyLock::new(|| {
    #[derive(Deserialize)]
    struct Schema {
        table: Vec<Table>,
    }
    toml::from_str::<Schema>(include_str!("../../data/analyst/schema.toml")).expect("a valid schema").table
});

fn columns<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Column>, D::Error> {
    let column = |line: &str| {
        let (head, about) = line.split_once(": ").unwrap_or((line, ""));
        let (name, holds) = head.split_once(' ').ok_or_else(|| serde::de::Error::custom("a column has no kind"))?;
        Ok(Column { name: name.to_owned(), holds: holds.to_owned(), about: about.to_owned() })
    };
    String::deserialize(deserializer)?.lines().map(column).collect()
}

pub fn tables() -> &'static [Table] {
    &TABLES
}

pub(crate) fn table(name: &str) -> Option<&'static Table> {
    tables().iter().find(|table| table.name == name)
}

/// Every table that a statement could read, since it cannot read one without naming it.
pub fn named_in(sql: &str) -> Vec<&'static Table> {
    let words = || sql.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_');
    tables().iter().filter(|table| words().any(|word| word.eq_ignore_ascii_case(&table.name))).collect()
}

/// For a model: a line for each table that has no wider view.
pub fn outline() -> String {
    let column = |column: &Column| match (column.holds.contains('|'), column.about.as_str()) {
        (true, _) => format!("{} ({})", column.name, column.holds),
        (false, "") if matches!(column.kind(), Kind::Flag | Kind::List) => {
            format!("{} ({})", column.name, column.holds)
        }
        (false, "") => column.name.clone(),
        (false, about) => format!("{} ({about})", column.name),
    };
    let line = |table: &Table| {
        let about = if table.source == Source::File { String::new() } else { format!(" [{}]", table.about) };
        format!("{}{about}: {}\n", table.name, Vec::from_iter(table.columns.iter().map(column)).join(", "))
    };
    tables().iter().filter(|table| table.wider.is_none()).map(line).collect()
}

impl Table {
    pub fn column(&self, name: &str) -> Option<&Column> {
        self.columns.iter().find(|column| column.name == name)
    }

    pub(super) fn noun(&self, several: bool) -> &str {
        self.noun.as_ref().map_or(["row", "rows"][usize::from(several)], |noun| &noun[usize::from(several)])
    }

    pub fn definition(&self) -> String {
        let column = |column: &Column| {
            let affinity = match column.kind() {
                Kind::Whole | Kind::Flag => "INTEGER",
                Kind::Decimal => "REAL",
                _ => "TEXT",
            };
            format!("\"{}\" {affinity}", column.name)
        };
        format!("CREATE TABLE {} ({})", self.name, Vec::from_iter(self.columns.iter().map(column)).join(", "))
    }
}

impl Column {
    pub fn kind(&self) -> Kind {
        match self.holds.as_str() {
            "count" | "minutes" | "kg" | "km" | "duty" => Kind::Whole,
            "money" | "percent" | "hours" | "number" => Kind::Decimal,
            "list" => Kind::List,
            "flag" => Kind::Flag,
            "time" => Kind::Time,
            "date" => Kind::Date,
            "clock" => Kind::Clock,
            _ => Kind::Text,
        }
    }

    /// Whether it names something that other tables name too.
    pub fn is_link(&self) -> bool {
        ["leg", "tail", "crew", "duty", "booking", "awb", "case", "airport"].contains(&self.holds.as_str())
    }

    pub fn is_number(&self) -> bool {
        matches!(self.kind(), Kind::Whole | Kind::Decimal)
    }

    /// Its only values, if it has a fixed few.
    pub fn choices(&self) -> Vec<&str> {
        if self.holds.contains('|') { self.holds.split('|').collect() } else { Vec::new() }
    }
}
