use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use clap::Args;
use formats::event::{check_event, parse_event};
use formats::messages::is_message;
use model::event::{Event, LARGEST_EVENT_BYTES, MOST_SEARCHES, SearchSettings};
use model::network::Network;
use model::situation::Situation;
use model::time::Time;
use recovery::arbitration::Status;
use recovery::loading::with_handoffs;
use skymarshal_shared::Store;
use skymarshal_shared::run::Settings;
use text::problem::{Problems, quoted};

use super::{models, routing, seconds, what_if};
use crate::driver::{self, Watch};
use crate::exit::{Exit, Failure};
use crate::files::{self, open_network, saved_at};
use crate::machine::{block_on, wall_clock};
use crate::{embedded, interrupt, output, progress, screen};

#[derive(Args)]
pub struct Arguments {
    /// What happened, such as "ZZ412 delayed 3 hours, hydraulic leak", or an MVT, DIV, ASM or METAR [default: the sample's own disruption]
    report: Option<String>,
    /// An answer to the report's question: the missing piece, or a choice's letter. Repeat it for each question
    #[arg(long, value_name = "TEXT")]
    answer: Vec<String>,
    /// An event in JSON, with a report, typed disruptions or both; or messages as plain text
    #[arg(long, value_name = "FILE")]
    event: Option<PathBuf>,
    /// A network folder [default: the sample airline]
    #[arg(long, value_name = "DIR")]
    network: Option<PathBuf>,
    /// The time now, such as 2026-12-14T09:00:00Z [default: the event's, the sample's or this machine's]
    #[arg(long, value_name = "TIME")]
    now: Option<Time>,
    /// Start from an earlier result's best option, and keep to it where that costs little
    #[arg(long, value_name = "FILE")]
    previous: Option<PathBuf>,
    /// The longest that a search may take
    #[arg(long, value_name = "SECONDS", value_parser = seconds, default_value_t = Settings::DEFAULT.time_limit)]
    time_limit: f64,
    /// Print the whole result as JSON
    #[arg(long)]
    json: bool,
    /// Also print the reason for each action, and the arithmetic behind each finding
    #[arg(long)]
    working: bool,
    /// Write an option into this folder as ASM messages, crew notices and a rebooking list
    #[arg(long, value_name = "DIR")]
    export: Option<PathBuf>,
    /// The option to export [default: the best]
    #[arg(long, value_name = "ID", requires = "export")]
    option: Option<String>,
    #[command(flatten)]
    routing: routing::Flags,
    #[command(flatten)]
    models: models::Choice,
    /// A handoff policy, in place of the network's handoffs.toml or the built-in one
    #[arg(long, value_name = "FILE")]
    handoffs: Option<PathBuf>,
    /// The search's random seed [default: 1]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// The most iterations that a search may take [default: until it stops improving]
    #[arg(long, value_name = "N")]
    iterations: Option<u64>,
    /// Keep the best of this many differently seeded searches [default: 1; in tier 3 up to 4, by the cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=i64::from(MOST_SEARCHES)))]
    searches: Option<u8>,
    #[command(flatten)]
    what_if: what_if::Arguments,
}

pub fn run(arguments: Arguments) -> Result<Exit, Failure> {
    let Arguments { seed, iterations, searches, time_limit, .. } = arguments;
    let started = Instant::now();
    let models = arguments.models.open()?;
    let given = given_event(arguments.event.as_deref(), arguments.report)?;
    let (network, sample_event) = open_network(arguments.network.as_deref())?;
    let saved_at = saved_at(arguments.network.as_deref());
    let network = with_handoffs_from(network, arguments.handoffs.as_deref())?;
    let sample_clock = sample_event.as_ref().and_then(|event| event.at);
    let mut event = given.or(sample_event).ok_or_else(|| {
        Failure::input("recover", "was not told what happened; add a report in quotes, or --event FILE")
    })?;
    let now = arguments.now.or(event.at).or(sample_clock).unwrap_or_else(wall_clock);
    event.at = Some(now);
    for answer in &arguments.answer {
        event.report = Some(with_answer(event.report.as_deref(), answer, &network, now)?);
    }
    if let Some(file) = arguments.event.as_deref().filter(|_| !event.disruptions.is_empty()) {
        // The stack can only ask about a wrong name. Here the file is at hand, so it is bad input.
        Situation::new(network.clone(), now, &event.disruptions).map_err(in_file(file))?;
    }
    arguments.what_if.add_to(&mut event, &network, now, arguments.event.as_deref())?;
    if let Some(file) = &arguments.previous {
        event.previous = what_if::read_legs(file)?;
    }
    let asked = event.search;
    event.search = SearchSettings {
        seed: seed.or(asked.seed),
        iterations: iterations.or(asked.iterations),
        searches: searches.or(asked.searches),
    };
    event.routing = arguments.routing.demands()?.or(event.routing);
    let mut settings = Settings { time_limit, ..Settings::DEFAULT };
    // An iteration limit asks for a decision that any machine repeats. Without one, a quick answer matters more.
    if event.search.iterations.is_none() {
        settings.top_tier_searches = driver::searches_at_once().min(settings.top_tier_searches.into()) as u8;
    }
    output::warn_briefly(network.warnings());

    let watch = Watch::new(interrupt::listen()?).with_models(models);
    let line = || {
        let hint = if watch.is_interrupted() { "Ctrl-C again quits" } else { "Ctrl-C takes the best so far" };
        format!("{:.1} s: {}. {hint}.", started.elapsed().as_secs_f64(), watch.doing())
    };
    let outcome = progress::showing(line, || {
        block_on(async {
            let store = Store::new(embedded::table().await?);
            store.networks.load_of(network, saved_at).await?;
            Ok(driver::recover_watched(&store, &driver::call_agent, event, settings, &watch).await?)
        })
    })?;

    if outcome.search.as_ref().is_some_and(|search| search.cut_short) {
        output::warn(match watch.is_interrupted() {
            true => "interrupted; these are the best plans so far, checked as usual",
            false => "the search ran out of time; a longer --time-limit may find better plans",
        });
    }
    outcome
        .effort
        .iter()
        .flat_map(|effort| &effort.route.unmet)
        .filter(|_| arguments.json)
        .for_each(|unmet| output::warn(unmet));
    if arguments.json {
        output::print_json(&outcome)?;
    } else {
        output::print(&screen::recovery(&outcome))?;
        if outcome.clarification.is_some() {
            output::note("Run it again with --answer and the missing piece, or a choice's letter.");
        }
        if arguments.working {
            output::print(&screen::working(&outcome.decision))?;
        }
    }
    match arguments.export {
        Some(folder) if outcome.decision.status == Status::AwaitingApproval => {
            super::export::write_all(&outcome.decision, arguments.option.as_deref(), &folder)?;
        }
        Some(_) => output::warn("there is no option, so nothing was exported"),
        None => {}
    }
    Ok(Exit::of(outcome.decision.status))
}

fn with_answer(report: Option<&str>, answer: &str, network: &Network, now: Time) -> Result<String, Failure> {
    let report = report.filter(|report| !is_message(report));
    let report = report.ok_or_else(|| Failure::input("--answer", "needs a report in words; leave it out"))?;
    reports::answered(report, answer, network, now).ok_or_else(|| {
        let remedy = reports::read(report, network, now).err().unwrap_or_else(|| "Leave it out.".to_owned());
        Failure::input("--answer", format!("{} settles nothing. {remedy}", quoted(answer)))
    })
}

fn with_handoffs_from(network: Arc<Network>, file: Option<&Path>) -> Result<Arc<Network>, Failure> {
    let Some(file) = file else { return Ok(network) };
    let text = String::from_utf8_lossy(&files::read(file, LARGEST_EVENT_BYTES as u64)?).into_owned();
    Ok(Arc::new(with_handoffs(Arc::unwrap_or_clone(network), text).map_err(in_file(file))?))
}

/// A report on the command line adds to the file's event.
pub(super) fn given_event(file: Option<&Path>, report: Option<String>) -> Result<Option<Event>, Failure> {
    let mut event = match file {
        Some(file) => parse_event(&files::read(file, LARGEST_EVENT_BYTES as u64)?).map_err(in_file(file))?,
        None if report.is_some() => Event { id: "command-line".to_owned(), ..Event::default() },
        None => return Ok(None),
    };
    event.report = event.report.into_iter().chain(report).reduce(|first, second| format!("{first}\n{second}"));
    check_event(&event)?;
    Ok(Some(event))
}

pub(super) fn in_file(file: &Path) -> impl FnOnce(Problems) -> Problems {
    move |problems| problems.within(&format!("{}, ", file.display()))
}
