//! Terms become clauses, and clauses gather into statements.

pub(crate) mod clauses;
mod implied;
pub(crate) mod splitting;
pub(crate) mod statements;
mod verbs;
