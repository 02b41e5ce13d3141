use std::path::PathBuf;

use clap::Args;
use model::situation::Situation;
use model::time::Time;
use skymarshal_shared::models::Models;
use skymarshal_tickets::{Message, TicketStatus, TicketView};
use text::words::list;

use super::recover::{given_event, in_file};
use super::{models, routing};
use crate::desk::Alone;
use crate::exit::{Exit, Failure};
use crate::files::open_network;
use crate::machine::{block_on, wall_clock};
use crate::screen::page::Page;
use crate::{output, screen};

#[derive(Args)]
pub struct Arguments {
    /// What the passenger wrote
    #[arg(allow_hyphen_values = true)]
    message: String,
    /// The passenger's booking, as in bookings.csv
    #[arg(long, value_name = "ID")]
    booking: String,
    /// What happened to the flights, as for recover [default: nothing; in the sample, its own disruption]
    #[arg(long, value_name = "FILE")]
    event: Option<PathBuf>,
    /// A network folder [default: the sample airline]
    #[arg(long, value_name = "DIR")]
    network: Option<PathBuf>,
    /// The time now, such as 2026-12-14T09:00:00Z [default: the event's, the sample's or this machine's]
    #[arg(long, value_name = "TIME")]
    now: Option<Time>,
    /// Print the whole ticket as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    routing: routing::Flags,
    #[command(flatten)]
    models: models::Choice,
}

pub fn run(arguments: Arguments) -> Result<Exit, Failure> {
    let Arguments { message, booking: booking_id, event: file, .. } = arguments;
    let (id, routing) = ("command-line".to_owned(), arguments.routing.demands()?);
    let message = Message { id, booking_id, message, routing, ..Message::default() };
    message
        .check()
        .map_err(|(field, what)| Failure::input(if field == "message" { "MESSAGE" } else { "--booking" }, what))?;
    let (models, given) = (arguments.models.with_encoder()?, given_event(file.as_deref(), None)?);
    let (network, sample_event) = open_network(arguments.network.as_deref())?;
    let sample_clock = sample_event.as_ref().and_then(|event| event.at);
    let event = given.or(sample_event);
    let now = arguments.now.or(event.as_ref().and_then(|event| event.at)).or(sample_clock).unwrap_or_else(wall_clock);
    if let Some((file, event)) = file.as_deref().zip(event.as_ref()) {
        Situation::named(network.clone(), event.at.map_or(now, |at| at.min(now)), &event.disruptions)
            .map_err(in_file(file))?;
    }
    let reader = if routing.tier == Some(1) { Models::default() } else { models.clone() };
    let ticket = block_on(async {
        let desk = Alone::open(network, (event.as_ref(), now), (&models, &reader)).await?;
        if let Some(question) = &desk.question {
            output::warn(&format!("the event is not understood, so a person must answer. {question}"));
        }
        Ok(desk.handle(message).await?)
    })?;
    if arguments.json { output::print_json(&ticket) } else { output::print(&shown(&ticket)) }?;
    Ok(if ticket.status == TicketStatus::Resolved { Exit::Done } else { Exit::Escalated })
}

fn shown(ticket: &TicketView) -> String {
    let (mut page, summary) = (Page::default(), &ticket.summary);
    let letter = |page: &mut Page, text: &str| text.lines().for_each(|line| page.line("", line));
    letter(&mut page, ticket.reply.as_deref().unwrap_or("Nothing is sent to the passenger."));
    match summary.priority.filter(|_| ticket.status == TicketStatus::Escalated) {
        Some(priority) => {
            let reasons = list(summary.reasons.iter().map(|reason| reason.word().replace('_', " ")), 10);
            page.heading(format!("Escalated to a person, with {priority} priority: {reasons}"));
        }
        None => page.heading(format!("Resolved: {}", summary.category.as_deref().unwrap_or_default())),
    }
    let sources = ticket.sources.iter().map(|source| &source.name);
    if !ticket.sources.is_empty() {
        page.line("Sources: ", list(sources, 10));
    }
    page.0 += &ticket.effort.as_ref().map(screen::effort).unwrap_or_default();
    if let Some(draft) = &ticket.draft {
        page.heading("Draft for that person");
        letter(&mut page, draft);
    }
    page.0
}
