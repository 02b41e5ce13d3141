//! Properties of plans and of the reader, on generated cases.

use std::cell::Cell;
use std::time::Duration;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use questions::schema::{self, Column, Kind, Table};
use questions::{Aggregate, Filter, Join, JoinKind, Order, Output, QueryPlan, Reader, Rows, Test, Worded};
use serde_json::json;
use skymarshal_executor::{Data, Limits, run};

use super::{NOW, sample};
use crate::support::{runner, scenario};

const TESTS: [Test; 12] = {
    use Test::*;
    [Is, IsNot, Below, AtMost, Above, AtLeast, Between, Has, Lacks, Contains, Empty, Filled]
};
const AGGREGATES: [Aggregate; 7] = {
    use Aggregate::*;
    [Count, CountDistinct, Sum, Average, Min, Max, Percent]
};
const HOSTILE: &str = r#"[a-zA-Z0-9 '";?%_\\()*/-]{0,24}|'; DROP TABLE flights; --|' OR '1'='1|\PC{0,12}"#;

fn data() -> Data {
    let (network, event) = scenario("standby-crew");
    Data {
        network,
        network_version: "standby-crew".into(),
        standing: Vec::new(),
        now: event.at.unwrap(),
        records: Default::default(),
    }
}

fn rows(data: &Data, plan: &QueryPlan) -> Rows {
    let plan = plan.check().unwrap();
    let limits = Limits { time: Duration::from_secs(60), rows: 1000 };
    let rows = run(data, &plan.tables(), &plan.compile(), limits)
        .unwrap()
        .unwrap_or_else(|why| panic!("{why}: {}", plan.compile().sql));
    assert!(!Worded::new(Some(&plan), &rows, "EUR").answer.is_empty());
    rows
}

fn value(column: &Column, text: &str) -> String {
    match (column.kind(), column.choices()) {
        (_, choices) if !choices.is_empty() => choices[text.len() % choices.len()].to_owned(),
        (Kind::Text | Kind::List, _) => text.to_owned(),
        (Kind::Whole | Kind::Decimal, _) => text.len().to_string(),
        (Kind::Flag, _) => (text.len() > 5).to_string(),
        (Kind::Time, _) => format!("2026-12-14T{:02}:00:00Z", text.len() % 24),
        (Kind::Date, _) => format!("2026-12-{}", 10 + text.len() % 9),
        (Kind::Clock, _) => format!("{:02}:30", text.len() % 24),
    }
}

/// Tries one addition for each of the dice, and keeps those that leave the plan valid. `text` gives all its values.
fn grown(from: &'static Table, dice: &[[Index; 5]], text: &str) -> QueryPlan {
    let output = |column: String, aggregate| Output { column: Some(column), aggregate, name: None };
    let mut plan = QueryPlan {
        from: from.name.clone(),
        select: vec![output(from.columns[0].name.clone(), None)],
        ..QueryPlan::default()
    };
    for [what, first, second, third, fourth] in dice {
        let (mut next, table) = (plan.clone(), *first.get(&plan.check().unwrap().tables()));
        let (column, or) = (second.get(&table.columns), fourth.index(3) == 0);
        let (name, test) = (format!("{}.{}", table.name, column.name), *third.get(&TESTS));
        let count = match test {
            Test::Empty | Test::Filled => 0,
            Test::Between | Test::IsNot | Test::Has => 2,
            _ => 1,
        };
        match what.index(12) {
            0..3 => {
                let links = Vec::from_iter(table.columns.iter().filter(|it| it.is_link()).flat_map(|own| {
                    let all = schema::tables().iter().flat_map(|table| table.columns.iter().map(move |it| (table, it)));
                    all.filter(move |(_, it)| it.holds == own.holds).map(move |(to, it)| {
                        (format!("{}.{}", table.name, own.name), format!("{}.{}", to.name, it.name))
                    })
                }));
                let kind = *fourth.get(&[JoinKind::Lookup, JoinKind::Lookup, JoinKind::Some, JoinKind::None]);
                next.joins.extend(links.get(second.index(links.len().max(1))).cloned().map(|(from, to)| Join {
                    kind,
                    from,
                    to,
                }));
            }
            3..6 => next.filters.push(Filter { or, ..Filter::new(name, test, vec![value(column, text); count]) }),
            6 => next.select.push(output(name, None)),
            7 | 8 => next.select.push(Output {
                name: Some("figure".into()).filter(|_| !or),
                ..output(name, Some(*third.get(&AGGREGATES)))
            }),
            9 => next.having.push(Filter { or, ..Filter::new("figure", test, vec![text.len().to_string(); count]) }),
            10 => next.order.push(Order { by: second.get(&plan.select).column.clone().unwrap(), descending: or }),
            _ if or => next.then = Some(*third.get(&AGGREGATES)),
            _ => {
                (next.limit, next.ties, next.distinct) =
                    (Some(1 + second.index(5) as u32), !plan.order.is_empty(), third.index(2) == 0)
            }
        }
        plan = if next.check().is_ok() { next } else { plan };
    }
    plan
}

#[test]
fn any_valid_plan_compiles_and_runs_and_no_value_changes_its_statement() {
    let (data, seen) = (data(), std::cell::RefCell::new(String::new()));
    for table in schema::tables() {
        let cases = (vec(any::<[Index; 5]>(), 0..30), HOSTILE);
        let property = |(dice, text): (Vec<[Index; 5]>, String)| {
            let (plan, plain) = (grown(table, &dice, &text), grown(table, &dice, "plain"));
            let sql = plan.check().unwrap().compile().sql;
            assert_eq!(sql, plain.check().unwrap().compile().sql);
            assert_eq!(rows(&data, &plan).columns.len(), if plan.then.is_some() { 1 } else { plan.select.len() });
            seen.borrow_mut().push_str(&sql);
            Ok(())
        };
        runner().run(&cases, property).unwrap();
    }
    for part in [
        "LEFT JOIN",
        " IN (SELECT",
        "NOT IN (SELECT",
        " OR ",
        "GROUP BY",
        "HAVING",
        "rank()",
        "DISTINCT",
        "instr(",
        "LIMIT",
        "AS \"count\"",
    ] {
        assert!(seen.borrow().contains(part), "no plan had {part}");
    }
}

#[test]
fn a_plan_that_does_not_fit_the_schema_or_would_count_twice_is_refused() {
    let count = json!([{ "aggregate": "count" }]);
    for (plan, fault) in [
        (json!({ "from": "flights; DROP TABLE crew", "select": count }), "no table"),
        (json!({ "from": "bookings", "select": [{ "column": "email" }] }), "no column"),
        (json!({ "from": "legs", "select": [{ "column": "flight", "name": "a\" FROM crew --" }] }), "letters"),
        (json!({ "from": "legs", "select": [{ "column": "flight", "aggregate": "sum" }] }), "not a number"),
        (json!({ "from": "legs", "select": count, "order": [{ "by": "random()" }] }), "not an output"),
        (
            json!({ "from": "legs", "select": count, "filters": [{ "column": "seats", "test": "above", "values": ["1 OR 1"] }] }),
            "not a number",
        ),
        (
            json!({ "from": "crew", "select": count, "filters": [{ "column": "role", "test": "is", "values": ["pilot"] }] }),
            "one of",
        ),
        (
            json!({ "from": "legs", "select": count, "joins": [{ "kind": "lookup", "from": "leg", "to": "booked_legs.leg" }] }),
            "several rows",
        ),
        (
            json!({ "from": "legs", "select": count, "joins": [{ "kind": "some", "from": "tail", "to": "crew.crew_id" }] }),
            "same thing",
        ),
    ] {
        let refusal = serde_json::from_value::<QueryPlan>(plan).unwrap().check().err().unwrap();
        assert!(refusal.contains(fault), "{refusal}");
    }
}

#[test]
fn no_value_in_a_question_changes_its_statement() {
    let network = sample();
    let reader = Reader::new(&network, NOW.parse().unwrap());
    let compiled = |(airport, tail, seats, day): (&str, &str, u32, u8)| {
        let question =
            format!("Which flights from {airport} on {tail} have more than {seats} passengers on 2026-12-{day}?");
        reader.read(&[], &question).plan.unwrap().check().unwrap().compile()
    };
    let first = compiled(("FRA", "D-AZZA", 1, 14)).sql;
    let values = (select(vec!["MUC", "LIS", "MAD"]), select(vec!["D-AZZB", "D-AZZC"]), 0..100_000u32, 10..32u8);
    let property = |values: (&str, &str, u32, u8)| {
        let query = compiled(values);
        assert_eq!(
            (query.sql, json!(query.parameters)),
            (first.clone(), json!([values.0, values.1, values.2, format!("2026-12-{}", values.3)]))
        );
        Ok(())
    };
    runner().run(&values, property).unwrap();
    let hostile = |text: String| {
        if let Ok(plan) = reader.read(&[], &format!("Which flights leave {text} today?")).plan {
            assert!(!plan.check().unwrap().compile().sql.contains(['\'', ';', '-']), "{text}");
        }
        Ok(())
    };
    runner().run(&HOSTILE, hostile).unwrap();
}

#[test]
fn any_jumble_of_known_words_is_planned_or_asked_about_and_an_unknown_word_is_never_passed_over() {
    let words = "how many,which,flights,passengers,aircraft,captains,cargo,defects,duties,cases,cost,seats,fare,delayed,missed,\
        connections,from,to,at,between,and,or,not,no,per,by,top,3,more than,90 minutes,most,longest,average,total,FRA,Lisbon,\
        ZZ412,D-AZZA,A1,today,tonight,before,10:00,next,hours,airports,route,leave,arrive,when,where,those,business,%,-,é";
    let (data, planned) = (data(), Cell::new(0));
    let reader = Reader::new(&data.network, data.now);
    let text = || vec(select(Vec::from_iter(words.split(','))), 1..7);
    let property = |texts: Vec<(Vec<&str>, Vec<&str>, Index)>| {
        for (earlier, mut words, place) in texts {
            let earlier = [earlier.join(" ")];
            reader.destination(&words.join(" "), false);
            if let Ok(plan) = reader.read(&earlier, &words.join(" ")).plan {
                rows(&data, &plan);
                planned.set(planned.get() + 1);
            }
            words.insert(place.index(words.len() + 1), "purple");
            assert!(reader.read(&earlier, &words.join(" ")).plan.is_err(), "{words:?}");
        }
        Ok(())
    };
    runner().run(&vec((text(), text(), any::<Index>()), 40), property).unwrap();
    assert!(planned.get() > 200, "{}", planned.get());
}

#[test]
fn chat_around_a_question_changes_nothing_and_hides_no_condition() {
    let network = sample();
    let reader = Reader::new(&network, NOW.parse().unwrap());
    let before = ["", "Morning! ", "Sorry to bother you, but ", "My boss wants to know ", "Hi team - ", "ok so "];
    let questions = ["how many flights leave FRA today", "who is on standby now", "pax ZZ412", "next flight to Lisbon"];
    let after = ["", "?", ", thanks a lot", " for the handover", "? No rush.", " when you get a chance"];
    let conditions = ["purple", "at home", "not Munich", "tomorrow", "infants", "in the morning", "on call"];
    let parts = (
        select(before.to_vec()),
        select(questions.to_vec()),
        select(after.to_vec()),
        select(conditions.to_vec()),
        any::<bool>(),
    );
    let property = |(before, question, after, condition, leads): (&str, &str, &str, &str, bool)| {
        let plan = |text: String| reader.read(&[], &text).plan.ok();
        let plain = plan(question.to_owned());
        assert!(plain.is_some() && plan(format!("{before}{question}{after}")) == plain, "{before}{question}{after}");
        let narrowed = match leads {
            true => format!("{before}{condition}, {question}{after}"),
            false => format!("{before}{question}, {condition}{after}"),
        };
        let repeats = condition == "on call" && question.contains("standby");
        assert!(repeats || plan(narrowed.clone()) != plain, "{narrowed}");
        Ok(())
    };
    runner().run(&parts, property).unwrap();
}
