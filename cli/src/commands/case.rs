//! The cases of a running service or a deployed stack.

use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, Subcommand};
use model::time::Time;
use recovery::arbitration::Status;
use reqwest::Method;
use serde_json::{Value, json};
use skymarshal_shared::Outcome;
use skymarshal_shared::cases::Loaded;

use super::recover::given_event;
use super::{routing, what_if};
use crate::exit::{Exit, Failure};
use crate::machine::block_on;
use crate::remote::{Remote, Service};
use crate::service::tokens;
use crate::{files, output, screen};

const POLL: Duration = Duration::from_millis(300);

#[derive(Args)]
pub struct Arguments {
    #[command(subcommand)]
    act: Act,
    #[command(flatten)]
    service: Service,
    /// Print the service's answer as JSON
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Subcommand)]
enum Act {
    /// Report a disruption, and wait for its options
    Report {
        report: Option<String>,
        /// An event in a file
        #[arg(long, value_name = "FILE")]
        event: Option<PathBuf>,
        /// The time of the report [default: the service's]
        #[arg(long, value_name = "TIME")]
        now: Option<Time>,
        #[command(flatten)]
        routing: routing::Flags,
    },
    /// List the open cases, by deadline
    List {
        /// The latest 1,000 of any status
        #[arg(long)]
        all: bool,
    },
    /// Print a case, once it has run
    Show { id: String },
    /// Answer a case's question, with the missing piece or a choice's letter
    Clarify { id: String, answer: String },
    /// Solve a case again, with any news or what-if
    Revise {
        id: String,
        news: Option<String>,
        #[command(flatten)]
        what_if: what_if::Arguments,
        #[command(flatten)]
        routing: routing::Flags,
        /// Solve in the tier above the last run's
        #[arg(long, conflicts_with = "tier")]
        next_tier: bool,
        /// Solve it together with this other open case
        #[arg(long, value_name = "CASE")]
        with: Vec<String>,
    },
    /// Carry out an option
    Approve {
        id: String,
        option: String,
        /// Who gave the consent that the option needs
        #[arg(long, value_name = "NAME")]
        consent_by: Option<String>,
        /// The revision that you looked at; needed once the case has more than one
        #[arg(long, value_name = "N")]
        revision: Option<u32>,
        /// Carry out only the actions with these numbers, and leave the rest open
        #[arg(long, value_name = "N,N", value_delimiter = ',')]
        actions: Option<Vec<usize>>,
    },
    /// Take an approval back, as far as it has not happened, and solve the case again
    Undo { id: String, reason: Option<String> },
    /// List what is near to breaking, or open a case about one of those warnings
    Watch {
        #[arg(long, value_name = "WARNING")]
        open: Option<String>,
    },
    /// Turn down every option; the disruption still stands
    Reject { id: String, reason: Option<String> },
    /// Take back a report that was wrong, or is no longer true
    Withdraw { id: String, reason: Option<String> },
    /// Record a decision that was taken elsewhere
    Outside {
        id: String,
        reason: String,
        /// The legs that it changed, as JSON in the shape that a result gives them
        #[arg(long, value_name = "FILE")]
        plan: Option<PathBuf>,
    },
    /// Print a case's audit trail
    Audit { id: String },
    /// Run a case again on the data and rules that it used; exits 1 if it differs
    Replay { id: String },
    /// Erase a case's personal data
    Erase { id: String },
    /// Lay fresh files under what has been decided and heard
    Upload {
        /// A folder or a zip, with some or all of a network's files
        network: PathBuf,
        /// Drop what approved plans and messages have written into the schedule
        #[arg(long)]
        afresh: bool,
    },
}

pub fn run(Arguments { act, service, json }: Arguments) -> Result<Exit, Failure> {
    let remote = service.open()?;
    let print = |answer: &Value, text: String| if json { output::print_json(answer) } else { output::print(&text) };
    block_on(async {
        let (id, verb, body) = match act {
            Act::Report { report, event: file, now, routing } => {
                let untold =
                    || Failure::input("report", "was not told what happened; add a report in quotes, or --event FILE");
                let mut event = given_event(file.as_deref(), report)?.ok_or_else(untold)?;
                (event.id, event.at) = (if file.is_some() { event.id } else { tokens::random()? }, now.or(event.at));
                event.routing = routing.demands()?.or(event.routing);
                let accepted = remote.post(&["disruptions"], &json!(event)).await?;
                return show(&remote, accepted["case_id"].as_str().unwrap_or_default(), json).await;
            }
            Act::Show { id } => return show(&remote, &id, json).await,
            Act::List { all } => {
                let cases = remote.all(&["cases"], ("state", if all { "all" } else { "open" }), "cases", 1000).await?;
                return print(&json!(cases), screen::cases(&cases)).map(|()| Exit::Done);
            }
            Act::Audit { id } => {
                let events = remote.all(&["cases", &id, "audit"], ("limit", "1000"), "events", usize::MAX).await?;
                return print(&json!(events), screen::trail(&events)).map(|()| Exit::Done);
            }
            Act::Replay { id } => {
                let replay = remote.send(remote.request(Method::POST, &["cases", &id, "replay"])).await?;
                print(&replay, screen::replay(&replay))?;
                return Ok(if replay["matches"] == true { Exit::Done } else { Exit::Failed });
            }
            Act::Upload { network, afresh } => {
                let answer = remote.upload(files::zipped(&network)?, afresh).await?;
                let loaded: Loaded = crate::remote::typed(&answer)?;
                output::warn_briefly(&loaded.warnings);
                output::warn_of_misfits(&loaded);
                let text = format!(
                    "Loaded {} legs and {} aircraft as version {}.",
                    loaded.legs, loaded.aircraft, loaded.version
                );
                return print(&answer, text).map(|()| Exit::Done);
            }
            Act::Watch { open: Some(warning) } => {
                let accepted = remote.send(remote.request(Method::POST, &["watch", &warning, "open"])).await?;
                return show(&remote, accepted["case_id"].as_str().unwrap_or_default(), json).await;
            }
            Act::Watch { open: None } => {
                let warnings = remote.all(&["watch"], ("limit", "1000"), "warnings", usize::MAX).await?;
                return print(&json!(warnings), screen::warnings(&warnings)).map(|()| Exit::Done);
            }
            Act::Undo { id, reason } => (id, "undo", json!({ "reason": reason })),
            Act::Clarify { id, answer } => (id, "clarify", json!({ "answer": answer })),
            Act::Revise { id, news, what_if, routing, next_tier, with } => {
                let routing = Some(routing.demands()?).filter(|demands| !demands.is_empty());
                let what_if = Some(what_if.flags()?).filter(|what_if| !what_if.is_empty());
                (
                    id,
                    "revise",
                    json!({ "report": news, "what_if": what_if, "routing": routing, "next_tier": next_tier, "with": with }),
                )
            }
            Act::Approve { id, option, consent_by, revision, actions } => (
                id,
                "approve",
                json!({ "option": option, "consent_by": consent_by, "revision": revision, "actions": actions }),
            ),
            Act::Reject { id, reason } => (id, "reject", json!({ "reason": reason })),
            Act::Withdraw { id, reason } => (id, "withdraw", json!({ "reason": reason })),
            Act::Outside { id, reason, plan } => {
                let legs = plan.as_deref().map(what_if::read_legs).transpose()?.unwrap_or_default();
                (id, "outside-decision", json!({ "reason": reason, "legs": legs }))
            }
            Act::Erase { id } => (id, "erase", json!({})),
        };
        let case = remote.filled(&id, remote.post(&["cases", &id, verb], &body).await?).await?;
        match case["status"] == Status::Running.word() {
            true => show(&remote, &id, json).await,
            false => print(&case, screen::standing(&case)).map(|()| Exit::Done),
        }
    })
}

async fn show(remote: &Remote, id: &str, json: bool) -> Result<Exit, Failure> {
    let mut case = remote.case(id).await?;
    if case["status"] == Status::Running.word() {
        output::note(format_args!("{id} is running; Ctrl-C leaves it to run."));
    }
    while case["status"] == Status::Running.word() {
        tokio::time::sleep(POLL).await;
        case = remote.case(id).await?;
    }
    let outcome: Outcome = crate::remote::typed(&case)?;
    if json {
        output::print_json(&case)?;
    } else {
        output::print(&screen::recovery(&outcome))?;
        output::print(&format!("\n{}", screen::standing(&case)))?;
    }
    Ok(Exit::of(outcome.decision.status))
}
