//! The English names of months and weekdays.

const MONTHS: &str = "january february march april may june july august september october november december";
const WEEKDAYS: &str = "monday tuesday wednesday thursday friday saturday sunday";

/// From 1. Three letters of a name are enough, in any letter case.
fn named(names: &'static str, word: &str) -> Option<(i8, &'static str)> {
    let starts = |name: &str| name.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word));
    (1..).zip(names.split(' ')).find(|(_, name)| word.len() >= 3 && starts(name))
}

pub fn month_named(word: &str) -> Option<i8> {
    named(MONTHS, word).map(|(number, _)| number)
}

pub fn month_named_in_full(word: &str) -> Option<i8> {
    named(MONTHS, word).filter(|(_, name)| name.len() == word.len()).map(|(number, _)| number)
}

/// Monday is 1.
pub fn weekday_named(word: &str) -> Option<i8> {
    named(WEEKDAYS, word).map(|(number, _)| number)
}
