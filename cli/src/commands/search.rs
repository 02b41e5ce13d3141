//! Searches the rules and the airline's documents here, or those and the past cases of a running service.

use std::path::{Path, PathBuf};

use clap::Args;
use clap::builder::RangedU64ValueParser;
use model::demands::Demands;
use model::network::document::{Audience, Kind};
use model::time::Time;
use retrieval::{Found, Hit, MOST_PASSAGES, Method, Question};
use serde_json::json;
use skymarshal_shared::Store;
use skymarshal_shared::knowledge::{Knowledge, MOST_WARMED, Query, Searched, USUAL_PASSAGES, Warmed};
use text::words::{count, dollars};
use tiers::Payer;

use super::{models, routing};
use crate::eval::lines;
use crate::exit::{Exit, Failure};
use crate::files::open_network;
use crate::machine::{block_on, wall_clock};
use crate::remote::{Remote, typed};
use crate::screen::page::Page;
use crate::{colour, embedded, output, screen};

#[derive(Args)]
pub struct Arguments {
    /// A question, some keywords, a "quoted phrase" or a citation such as ORO.FTL.205(f)
    #[arg(required_unless_present = "warm")]
    text: Option<String>,
    /// A network folder, with any documents in its documents folder [default: the sample airline]
    #[arg(long, value_name = "DIR")]
    network: Option<PathBuf>,
    /// Search what is in force at this time [default: the sample's, the service's or this machine's]
    #[arg(long, value_name = "TIME")]
    now: Option<Time>,
    /// staff, or public for only what a passenger may be told
    #[arg(long, value_name = "WHO", default_value = "staff")]
    audience: Audience,
    /// The most passages to show
    #[arg(long, value_name = "N", value_parser = limits(), default_value_t = USUAL_PASSAGES)]
    limit: usize,
    /// Ask a running service, which has past cases too; the token is SKYMARSHAL_TOKEN
    #[arg(long, conflicts_with_all = ["network", "models"])]
    url: Option<String>,
    /// Fill the service's cache with the answers to these questions, one to a line
    #[arg(long, value_name = "FILE", requires = "url", conflicts_with_all = ["text", "now"])]
    warm: Option<PathBuf>,
    /// Print the whole result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    routing: routing::Flags,
    #[command(flatten)]
    models: models::Choice,
}

fn limits() -> RangedU64ValueParser<usize> {
    (1..=MOST_PASSAGES as u64).into()
}

pub fn run(arguments: Arguments) -> Result<Exit, Failure> {
    let Arguments { audience, limit, now, .. } = arguments;
    let (demands, remote) = (arguments.routing.demands()?, arguments.url.as_deref().map(Remote::new).transpose()?);
    if let Some((remote, file)) = remote.as_ref().zip(arguments.warm.as_deref()) {
        return warm(remote, file, &demands, &arguments);
    }
    let text = arguments.text.as_deref().unwrap_or_default();
    Question::new(text).map_err(|what| Failure::input("the question", what))?;
    let searched: Searched = match remote {
        Some(remote) => {
            let body =
                json!({ "question": text, "limit": limit, "audience": audience, "now": now, "routing": demands });
            typed(&block_on(remote.post(&["search"], &body))?)?
        }
        None => {
            let models = arguments.models.with_encoder()?;
            let (network, sample_event) = open_network(arguments.network.as_deref())?;
            let on_documents =
                network.warnings().iter().filter(|warning| warning.to_lowercase().contains("documents/"));
            output::warn_briefly(&Vec::from_iter(on_documents.cloned()));
            let now = now.or(sample_event.and_then(|event| event.at)).unwrap_or_else(wall_clock);
            let query = Query::new(text, audience, now).most(limit);
            block_on(async {
                let store = Store::new(embedded::table().await?);
                store.networks.load(network).await?;
                Ok(Knowledge::of(&store).request_search(&query, (&demands, &Payer::of("local")), &models).await?)
            })?
        }
    };
    match arguments.json {
        true => output::print_json(&searched)?,
        false => output::print(&(shown(&searched.found) + &screen::effort(&searched.effort)))?,
    }
    Ok(Exit::Done)
}

fn warm(remote: &Remote, file: &Path, demands: &Demands, arguments: &Arguments) -> Result<Exit, Failure> {
    let (text, mut questions) = (lines::text(file)?, Vec::new());
    for (number, line) in
        (1..).zip(text.trim_start_matches('\u{feff}').lines()).filter(|(_, line)| !line.trim().is_empty())
    {
        Question::new(line).map_err(|what| Failure::input(format_args!("{}, line {number}", file.display()), what))?;
        questions.push(line);
    }
    if questions.is_empty() {
        return Err(Failure::input(file.display(), "has no questions; write one to a line"));
    }
    let mut all = Warmed::default();
    while all.asked < questions.len() {
        let part = &questions[all.asked..questions.len().min(all.asked + MOST_WARMED)];
        let body =
            json!({ "questions": part, "limit": arguments.limit, "audience": arguments.audience, "routing": demands });
        let warmed: Warmed = typed(&block_on(remote.post(&["cache", "warm"], &body))?)?;
        all.asked += warmed.asked.max(1);
        all.cached += warmed.cached;
        all.already_cached += warmed.already_cached;
        all.not_kept += warmed.not_kept;
        all.micro_dollars += warmed.micro_dollars;
    }
    let Warmed { asked, cached, already_cached, not_kept, micro_dollars, .. } = all;
    let (asked, cost) = (count(asked, "question"), dollars(micro_dollars));
    match arguments.json {
        true => output::print_json(&all)?,
        false => output::print(&format!(
            "{asked} for {cost}: {cached} cached, {already_cached} there already, {not_kept} not kept."
        ))?,
    }
    Ok(Exit::Done)
}

/// The answer, any conflict, and the passages.
pub fn shown(found: &Found) -> String {
    let mut page = Page::default();
    page.line("", &found.answer);
    for conflict in &found.conflicts {
        page.heading_in(colour::DOUBTFUL, "Two sources disagree");
        page.line("  ", &conflict.text);
    }
    for (number, Hit { passage, confidence }) in (1..).zip(&found.passages) {
        page.heading(format!("[{number}] {}", passage.citation()));
        let mut facts = vec![format!("{} for {}", passage.kind, passage.audience), passage.source.clone()];
        facts.extend(passage.effective.filter(|_| passage.kind != Kind::Case).map(|date| format!("from {date}")));
        facts.extend(passage.until.map(|date| format!("until {date}")));
        facts.extend(found.is_overruled(passage).then(|| "overruled".to_owned()));
        page.line("    ", format!("{}; confidence {confidence:.2}", facts.join(", ")));
        if !found.answer.contains(&passage.text) {
            passage.text.lines().for_each(|line| page.line("    ", line));
        }
    }
    page.0.push('\n');
    found.notes.iter().for_each(|note| page.line("", note));
    if !found.notes.iter().any(|note| note.starts_with("Searched by")) {
        let how = if found.searched_by == Method::Keyword { "keyword" } else { "keyword and meaning" };
        page.line("", format!("Searched by {how}, in what is in force on {}.", found.in_force_on));
    }
    page.0
}
