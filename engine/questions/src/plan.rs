//! What to ask of the snapshot. A plan holds names from the schema and plain values, and never any SQL.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use text::keywords;

// The comments on these types are also what a model is told of them.

/// A column is written `table.column`, or by its name alone if it is of `from`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct QueryPlan {
    pub from: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub joins: Vec<Join>,
    /// All must hold.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub filters: Vec<Filter>,
    /// With any aggregate, the other outputs are the groups.
    pub select: Vec<Output>,
    /// Tests of aggregates, whose column is the output's name.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub having: Vec<Filter>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub order: Vec<Order>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub limit: Option<u32>,
    /// Also keep the rows that tie with the last.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub ties: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub distinct: bool,
    /// One figure in place of the groups: their count, or the average, min or max of their first aggregate.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub then: Option<Aggregate>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Join {
    /// lookup adds the columns of the one row whose key matches. some and none keep the rows that have, or lack, a
    /// match that passes that table's filters.
    pub kind: JoinKind,
    /// A column of an earlier table.
    pub from: String,
    /// table.column
    pub to: String,
}

keywords!(pub JoinKind { Lookup = "lookup", Some = "some", None = "none" });

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Filter {
    pub column: String,
    /// is, is_not, has and lacks take any of several values. has and lacks are for lists.
    pub test: Test,
    /// Such as FRA, 30, true, 2026-12-14, 09:30 or 2026-12-14T09:30:00Z.
    #[serde(default)]
    pub values: Vec<String>,
    /// Test only this part of a time, in UTC.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub part: Option<Part>,
    /// Either this or the filter before.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub or: bool,
}

keywords!(pub Test {
    Is = "is", IsNot = "is_not", Below = "below", AtMost = "at_most", Above = "above", AtLeast = "at_least",
    Between = "between", Has = "has", Lacks = "lacks", Contains = "contains", Empty = "empty", Filled = "filled",
});
keywords!(pub Part { Date = "date", Clock = "clock" });

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Output {
    /// Leave out to count rows.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub column: Option<String>,
    /// percent is the share of rows whose flag is true.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub aggregate: Option<Aggregate>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
}

keywords!(pub Aggregate {
    Count = "count", CountDistinct = "count_distinct", Sum = "sum", Average = "average", Min = "min", Max = "max",
    Percent = "percent",
});

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "OutputOrder")]
pub struct Order {
    /// An output's name.
    pub by: String,
    #[serde(default)]
    pub descending: bool,
}

impl Test {
    pub(super) fn opposite(self) -> Option<Self> {
        let pairs = [
            (Self::Is, Self::IsNot),
            (Self::Below, Self::AtLeast),
            (Self::AtMost, Self::Above),
            (Self::Has, Self::Lacks),
            (Self::Empty, Self::Filled),
        ];
        pairs.into_iter().flat_map(|(one, other)| [(one, other), (other, one)]).find(|it| it.0 == self).map(|it| it.1)
    }
}

impl Filter {
    pub fn new(column: impl Into<String>, test: Test, values: Vec<String>) -> Self {
        Self { column: column.into(), test, values, part: None, or: false }
    }
}
