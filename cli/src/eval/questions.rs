//! Scores questions on their rows, against reference SQL, and every text on where it is routed.

use std::collections::BTreeMap;
use std::time::Instant;

use model::demands::Demands;
use model::event::Event;
use model::time::Time;
use questions::{Destination, QueryPlan, Rows};
use serde::{Deserialize, Serialize};
use serde_json::json;
use skymarshal_executor::{Data, Limits};
use skymarshal_questions::{AnswerStatus, Ask, DEFAULT_ROWS, QuestionStore, Questions};
use skymarshal_shared::CaseService;
use text::words::dollars;

use super::{Options, lines};
use crate::analyst::{recover_from, service_on};
use crate::exit::{Exit, Failure};
use crate::files::open_network;
use crate::machine::block_on;
use crate::output;
use crate::screen::page::Page;

const CASES: &str = include_str!("../../data/eval/questions.jsonl");
const USER: &str = "eval";
const MOST_LISTED: usize = 40;

/// `docs/questions.md` describes the fields.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Case {
    id: String,
    set: String,
    /// On the network of `--network`, and not on the sample airline.
    #[serde(default)]
    own_network: bool,
    now: Option<Time>,
    /// Recovered from before the question is asked.
    report: Option<String>,
    #[serde(default)]
    earlier: Vec<String>,
    question: String,
    route: Destination,
    sql: Option<String>,
    #[serde(default)]
    ordered: bool,
    /// Shows that the form can express a question that the planner misses.
    plan: Option<QueryPlan>,
    /// For a question that should get a question back: words, one of which that should hold.
    #[serde(default)]
    asks: Vec<String>,
}

#[derive(Serialize)]
struct Scored {
    id: String,
    set: String,
    question: String,
    routed_right: bool,
    /// It has reference SQL.
    answerable: bool,
    answered: bool,
    right: bool,
    expressible: bool,
    /// Set if it should get a question back.
    on_the_point: Option<bool>,
    answer: String,
    seconds: f64,
    micro_dollars: u64,
}

async fn rows_of(cases: &CaseService, plan: &QueryPlan) -> Result<Rows, Failure> {
    let plan = plan.check().map_err(|fault| Failure::input("plan", fault))?;
    let (version, tables) = (cases.store.networks.loaded().await?.version, plan.tables());
    let standing = Vec::from_iter(cases.store.records.standing().await?.into_iter().flat_map(|case| case.reports));
    let (network, records) =
        (cases.store.networks.get(&version).await?, QuestionStore::of(&cases.store).snapshot_records(&tables).await?);
    let data = Data { network, network_version: version, standing, now: cases.now().await?, records };
    let limits = Limits { time: std::time::Duration::from_secs(10), rows: DEFAULT_ROWS };
    skymarshal_executor::run(&data, &tables, &plan.compile(), limits)?.map_err(|why| Failure::input("plan", why))
}

impl Case {
    async fn score(self, place: &str, cases: &CaseService, tier: Option<u8>) -> Result<Scored, Failure> {
        let expected = match &self.sql {
            Some(sql) => Some(Questions::of(cases).ask(USER, Ask::statement(sql)).await?.content),
            None => None,
        };
        if let Some(refused) = expected.as_ref().filter(|it| it.status != AnswerStatus::Answered || it.truncated) {
            return Err(Failure::input(format_args!("{place}, sql"), &refused.answer));
        }
        let (expected, routing, mut session) =
            (expected.map(|it| it.table()), Demands { tier, ..Demands::default() }, None);
        let started = Instant::now();
        let mut micro_dollars = 0;
        let mut ask = async |text: &str| {
            let answer =
                Questions::of(cases).ask(USER, Ask { session: session.clone(), routing, ..Ask::words(text) }).await?;
            (session, micro_dollars) =
                (Some(answer.session.clone()), micro_dollars + answer.effort.as_ref().map_or(0, |it| it.micro_dollars));
            Ok::<_, Failure>(answer)
        };
        for text in &self.earlier {
            ask(text).await?;
        }
        let answer = ask(&self.question).await?;
        let (seconds, content) = (started.elapsed().as_secs_f64(), answer.content);
        let is_expected = |rows: &Rows| expected.as_ref().is_some_and(|expected| rows.hold(expected, self.ordered));
        let answered = content.status == AnswerStatus::Answered && self.route == Destination::Data;
        let right = answered && is_expected(&content.table());
        let expressible = match &self.plan {
            Some(plan) if !right => is_expected(&rows_of(cases, plan).await?),
            _ => right,
        };
        let said = content.answer.to_lowercase();
        Ok(Scored {
            routed_right: answer.route == Some(self.route),
            answerable: expected.is_some(),
            answered,
            right,
            expressible,
            on_the_point: (!self.asks.is_empty())
                .then(|| !answered && self.asks.iter().any(|word| said.contains(&word.to_lowercase()))),
            answer: format!("{} {}", content.answer, content.how).trim().to_owned(),
            id: self.id,
            set: self.set,
            question: self.question,
            seconds,
            micro_dollars,
        })
    }
}

/// Each measure's name, its aim in per cent, how many met it, and of how many.
fn measures(scored: &[&Scored], with_a_model: bool) -> Vec<(&'static str, usize, usize, usize)> {
    let count = |test: &dyn Fn(&Scored) -> bool| scored.iter().filter(|it| test(it)).count();
    let (answerable, right) = (count(&|it| it.answerable), count(&|it| it.right));
    let quality = match with_a_model {
        true => vec![("right", 95, right, answerable)],
        false => vec![
            ("answered", 70, count(&|it| it.answerable && it.answered), answerable),
            ("right_of_answered", 98, right, count(&|it| it.answered)),
        ],
    };
    let rest = [
        ("routed_right", 98, count(&|it| it.routed_right), scored.len()),
        ("expressible", 95, count(&|it| it.expressible), answerable),
        (
            "questions_back_on_the_point",
            90,
            count(&|it| it.on_the_point == Some(true)),
            count(&|it| it.on_the_point.is_some()),
        ),
    ];
    quality.into_iter().chain(rest).collect()
}

/// The p95 of the seconds, for single questions or for those that took a second turn.
fn p95(scored: &[&Scored], test: impl Fn(&Scored) -> bool) -> Option<f64> {
    let mut seconds = Vec::from_iter(scored.iter().filter(|it| test(it)).map(|it| it.seconds));
    seconds.sort_by(f64::total_cmp);
    seconds.get((seconds.len() * 95).div_ceil(100).checked_sub(1)?).copied()
}

pub fn run(options: &Options) -> Result<Exit, Failure> {
    if options.cases {
        return output::print(CASES).map(|()| Exit::Done);
    }
    let mut cases = lines::read::<Case>(options.set, CASES)?;
    cases.retain(|(_, case)| options.only.is_none_or(|only| case.set == only || case.id.contains(only)));
    let unplaced = cases.iter().filter(|(_, case)| case.own_network && options.network.is_none()).count();
    if unplaced > 0 {
        output::warn(&format!("{unplaced} cases need a network, and are left out; give it with --network"));
        cases.retain(|(_, case)| !case.own_network);
    }
    if cases.is_empty() {
        return Err(Failure::input("eval", "has no case to score; check --only and --set"));
    }
    let with_a_second_turn =
        Vec::from_iter(cases.iter().filter(|it| !it.1.earlier.is_empty()).map(|it| it.1.id.clone()));
    let scored = block_on(async {
        let (networks, mut rooms, mut scored) =
            ([open_network(None)?, open_network(options.network)?], BTreeMap::new(), Vec::new());
        for (place, case) in cases {
            let (setting, (network, event)) =
                ((case.own_network, case.now, case.report.clone()), &networks[usize::from(case.own_network)]);
            if !rooms.contains_key(&setting) {
                let cases = service_on(
                    network.clone(),
                    case.now.or(event.as_ref().and_then(|it| it.at)),
                    options.models.clone(),
                )
                .await?;
                if case.report.is_some() {
                    recover_from(
                        &cases,
                        Event { id: case.id.clone(), report: case.report.clone(), ..Event::default() },
                    )
                    .await?;
                }
                rooms.insert(setting.clone(), cases);
            }
            options.models.forget_silences();
            scored.push(case.score(&place, &rooms[&setting], options.tier).await?);
        }
        Ok(scored)
    })?;
    let sets = std::collections::BTreeSet::from_iter(scored.iter().map(|it| it.set.as_str()));
    let (mut page, mut totals) = (Page::default(), Vec::new());
    for set in sets.iter().copied().chain((sets.len() > 1).then_some("all")) {
        let own = Vec::from_iter(scored.iter().filter(|it| ["all", &it.set].contains(&set)));
        let times = [(5, false), (10, true)]
            .map(|(aim, twice)| (aim, p95(&own, |it| with_a_second_turn.contains(&it.id) == twice)));
        let cost = own.iter().map(|it| it.micro_dollars).sum::<u64>() / own.len() as u64;
        let mut total = json!({ "set": set, "cases": own.len(), "p95_seconds": times[0].1, "p95_seconds_in_two_turns": times[1].1, "mean_micro_dollars": cost });
        page.heading(format!("{set}: {} cases", own.len()));
        for (name, aim, met, of) in measures(&own, !options.models.is_none()).into_iter().filter(|it| it.3 > 0) {
            total[name] = json!({ "count": met, "of": of, "aim_percent": aim });
            let (share, verdict) =
                (100.0 * met as f64 / of as f64, if 100 * met >= aim * of { "met" } else { "missed" });
            page.line(
                "  ",
                format!("{}: {met} of {of} ({share:.1}%); the aim of {aim}% is {verdict}", name.replace('_', " ")),
            );
        }
        for ((aim, seconds), turns) in times.into_iter().zip(["one turn", "two turns"]) {
            page.some("  ", seconds.map(|seconds| format!("p95 in {turns}: {seconds:.2} s; the aim is {aim} s")), 1);
        }
        page.line("  ", format!("model cost: {} a question; the aim is USD 0.01", dollars(cost)));
        totals.push(total);
    }
    if options.json {
        return output::print_json(
            &json!({ "models": options.models.provider().word(), "totals": totals, "cases": scored }),
        )
        .map(|()| Exit::Done);
    }
    let listed = |test: fn(&Scored) -> bool| {
        scored.iter().filter(move |it| test(it)).map(|it| format!("{}: {} {}", it.id, it.question, it.answer))
    };
    page.0.push('\n');
    page.some("Wrong: ", listed(|it| (it.answered && !it.right) || it.on_the_point == Some(false)), MOST_LISTED);
    page.some("Misrouted: ", listed(|it| !it.routed_right), MOST_LISTED);
    page.some("Not answered: ", listed(|it| it.answerable && !it.answered), MOST_LISTED);
    output::print(&page.0).map(|()| Exit::Done)
}
