use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use clap::{Args, ValueEnum};
use model::model_call::ModelCall;
use model::network::Network;
use recovery::loading::{with_handoffs, with_prompts};
use serde_json::json;
use skymarshal_shared::models::Provider;
use text::words::count;

use super::{models, seconds};
use crate::eval::compare::{Compared, Side, compare};
use crate::eval::lines::text;
use crate::eval::score::{Mark, score};
use crate::eval::set::{self, Case};
use crate::eval::summary::Summary;
use crate::exit::{Exit, Failure};
use crate::machine::block_on;
use crate::{eval, files, output, progress};

const MOST_LISTED: usize = 20;

#[derive(Clone, Copy, ValueEnum)]
enum Suite {
    /// Reading disruption reports and remarks
    Reports,
    /// Choosing a request's tier
    Routing,
    /// Finding the right passage
    Search,
    /// Answering passengers
    Messages,
    /// Answering questions from the data
    Questions,
}

#[derive(Args)]
pub struct Arguments {
    /// What to score
    #[arg(long, value_enum, default_value = "reports")]
    suite: Suite,
    #[command(flatten)]
    models: models::Choice,
    /// Your own labelled cases [default: the built-in, model-labelled set]
    #[arg(long, value_name = "FILE")]
    set: Option<PathBuf>,
    /// The network that your cases speak of [default: the built-in set's]
    #[arg(long, value_name = "DIR")]
    network: Option<PathBuf>,
    /// A prompts.toml to use in place of the network's
    #[arg(long, value_name = "FILE")]
    prompts: Option<PathBuf>,
    /// A handoffs.toml to use in place of the network's
    #[arg(long, value_name = "FILE")]
    handoffs: Option<PathBuf>,
    /// Only the cases whose suite is this, or whose id contains it
    #[arg(long, value_name = "TEXT")]
    only: Option<String>,
    /// The longest that scoring one case may take
    #[arg(long, value_name = "SECONDS", value_parser = seconds, default_value_t = 60.0)]
    time_limit: f64,
    /// The tier of every request [default: the classifier's; 3 when comparing recoveries]
    #[arg(long, value_parser = clap::value_parser!(u8).range(1..=3))]
    tier: Option<u8>,
    /// Print the built-in cases, and call nothing
    #[arg(long, conflicts_with_all = ["set", "only", "json"])]
    cases: bool,
    /// Print the result as JSON, with every case
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    against: Against,
}

#[derive(Args)]
#[group(skip)]
#[command(next_help_heading = "Compare whole recoveries with a configuration that differs in")]
struct Against {
    /// Its provider
    #[arg(long, value_name = "PROVIDER", value_parser = models::providers())]
    against_models: Option<Provider>,
    /// Its models file
    #[arg(long, value_name = "FILE")]
    against_models_file: Option<PathBuf>,
    /// Its prompts.toml
    #[arg(long, value_name = "FILE")]
    against_prompts: Option<PathBuf>,
    /// Its handoffs.toml
    #[arg(long, value_name = "FILE")]
    against_handoffs: Option<PathBuf>,
}

pub fn run(arguments: Arguments) -> Result<Exit, Failure> {
    let score = match arguments.suite {
        Suite::Reports => return reports(arguments),
        Suite::Routing => eval::routing::run,
        Suite::Search => eval::search::run,
        Suite::Messages => eval::messages::run,
        Suite::Questions => eval::questions::run,
    };
    let Arguments { ref set, ref network, ref only, tier, time_limit, cases, json, ref against, .. } = arguments;
    let files = [
        &arguments.prompts,
        &arguments.handoffs,
        &against.against_models_file,
        &against.against_prompts,
        &against.against_handoffs,
    ];
    if against.against_models.is_some() || files.iter().any(|file| file.is_some()) {
        return Err(Failure::input(
            "--suite",
            "takes no --prompts, --handoffs or --against flag, unless it is reports; leave them out",
        ));
    }
    let (set, network, only) = (set.as_deref(), network.as_deref(), only.as_deref());
    score(&eval::Options {
        models: arguments.models.with_encoder()?,
        set,
        network,
        only,
        tier,
        time_limit,
        cases,
        json,
    })
}

fn reports(arguments: Arguments) -> Result<Exit, Failure> {
    if arguments.cases {
        return output::print(set::CASES).map(|()| Exit::Done);
    }
    if arguments.network.is_some() && arguments.set.is_none() {
        return Err(Failure::input("--network", "does not fit the built-in reports; give your own with --set"));
    }
    let network = match &arguments.network {
        Some(folder) => files::read_network(folder)?,
        None => set::network()?,
    };
    let network = configured(network, arguments.prompts.as_deref(), arguments.handoffs.as_deref())?;
    let side = Side { models: arguments.models.open()?, network };
    let mut cases = match &arguments.set {
        Some(file) => set::parse(&text(file)?, &file.display().to_string(), &side.network)?,
        None => set::parse(set::CASES, "the built-in set", &side.network)?,
    };
    cases.retain(|case| arguments.only.as_deref().is_none_or(|only| case.suite() == only || case.id().contains(only)));
    if cases.is_empty() {
        return Err(Failure::input("eval", "has no cases to run; check --only and --set"));
    }
    let Against { against_models, against_models_file, against_prompts, against_handoffs } = arguments.against;
    if against_models.is_none() && [&against_models_file, &against_prompts, &against_handoffs] == [&None; 3] {
        return scores(&cases, &side, Duration::from_secs_f64(arguments.time_limit), arguments.json);
    }
    let other = Side {
        models: arguments.models.or(against_models, against_models_file).open()?,
        network: configured(Network::clone(&side.network), against_prompts.as_deref(), against_handoffs.as_deref())?,
    };
    comparison(&cases, &[side, other], arguments.tier.unwrap_or(3), arguments.json)
}

fn configured(mut network: Network, prompts: Option<&Path>, handoffs: Option<&Path>) -> Result<Arc<Network>, Failure> {
    if let Some(file) = prompts {
        network =
            with_prompts(network, text(file)?).map_err(|it| it.renamed("prompts.toml", &file.to_string_lossy()))?;
    }
    if let Some(file) = handoffs {
        network =
            with_handoffs(network, text(file)?).map_err(|it| it.renamed("handoffs.toml", &file.to_string_lossy()))?;
    }
    Ok(Arc::new(network))
}

/// One case at a time, which keeps within a small quota and times each fairly.
fn each<T>(cases: &[Case], work: impl AsyncFn(&Case) -> Result<T, Failure>) -> Result<Vec<T>, Failure> {
    let done = AtomicUsize::new(0);
    let all = async {
        let mut results = Vec::new();
        for case in cases {
            results.push(work(case).await?);
            done.fetch_add(1, Ordering::Relaxed);
        }
        Ok(results)
    };
    progress::showing(|| format!("{} of {} cases", done.load(Ordering::Relaxed), cases.len()), || block_on(all))
}

/// If no model ever answered, the figures are not a model's.
fn never_answered<'a>(mut calls: impl Iterator<Item = &'a ModelCall> + Clone) -> bool {
    let silent = calls.clone().next().is_some() && calls.clone().all(|call| call.model.is_none());
    if silent {
        let why = calls.find_map(|call| call.failure.as_ref());
        let why = why.map_or_else(|| "skymarshal models says why".to_owned(), ToString::to_string);
        output::warn(&format!("no model answered, so these are the figures without one: {why}"));
    }
    silent
}

fn scores(cases: &[Case], side: &Side, allowed: Duration, json: bool) -> Result<Exit, Failure> {
    let scored = each(cases, async |case| score(case, &side.network, &side.models, allowed).await)?;
    let suites = Summary::of(&scored);
    if json {
        output::print_json(&json!({ "models": side.models.provider().word(), "suites": suites, "cases": scored }))?;
    } else {
        let wrong = scored.iter().filter(|case| case.mark == Mark::Wrong);
        let wrong = wrong.map(|case| format!("Wrong: {}: {}", case.id.escape_debug(), case.got)).collect();
        print_with([Summary::HEADING.to_owned()].into_iter().chain(suites.iter().map(Summary::row)).collect(), wrong)?;
    }
    Ok(if never_answered(scored.iter().flat_map(|case| &case.calls)) { Exit::Failed } else { Exit::Done })
}

fn comparison(cases: &[Case], sides: &[Side; 2], tier: u8, json: bool) -> Result<Exit, Failure> {
    let compared = each(cases, async |case| compare(case, sides, tier).await)?;
    let passed = [0, 1, 2].map(|test| compared.iter().filter(|case| case.passes()[test]).count());
    let usage = |side: usize| compared.iter().map(move |case| &case.usage[side]);
    let tokens = [0, 1].map(|side| usage(side).map(|usage| usage.tokens.total()).sum::<u64>());
    let cost = [0, 1].map(|side| usage(side).map(|usage| usage.micro_dollars).sum::<u64>());
    if json {
        output::print_json(&json!({
            "same_first_option": passed[0], "same_constraints": passed[1], "confidence_within": passed[2],
            "tokens": tokens, "micro_dollars": cost, "cases": compared,
        }))?;
    } else {
        let agreed =
            Compared::TESTS.iter().zip(passed).map(|(test, passed)| format!("{test}: {passed} of {}", cases.len()));
        let spent = [0, 1].map(|side| format!("{}, USD {:.4}", count(tokens[side], "token"), cost[side] as f64 / 1e6));
        let failures = compared.iter().flat_map(|case| {
            let failed =
                ["first option", "constraints", "confidence"].into_iter().zip(case.passes()).filter(|it| !it.1);
            failed.map(|(what, _)| format!("Differs in {what}: {}", case.id.escape_debug()))
        });
        print_with(agreed.chain([format!("Spent: {} against {}", spent[0], spent[1])]).collect(), failures.collect())?;
    }
    let silent = [0, 1].map(|side| never_answered(usage(side).flat_map(|usage| &usage.calls).map(|made| &made.call)));
    Ok(if passed == [cases.len(); 3] && silent == [false; 2] { Exit::Done } else { Exit::Failed })
}

fn print_with(mut lines: Vec<String>, details: Vec<String>) -> Result<(), Failure> {
    let more = details.len().saturating_sub(MOST_LISTED);
    lines.extend((!details.is_empty()).then(String::new));
    lines.extend(details.into_iter().take(MOST_LISTED));
    lines.extend((more > 0).then(|| format!("and {more} more, which --json lists")));
    output::print(&lines.join("\n"))
}
