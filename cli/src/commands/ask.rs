use std::io::{BufRead, IsTerminal, Read, Write};
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use model::time::Time;
use questions::{LONGEST_QUESTION_BYTES, schema};
use reqwest::Method;
use serde_json::json;
use skymarshal_questions::{Answer, AnswerStatus, Ask, QuestionStore, Questions};
use skymarshal_shared::CaseService;
use tiers::Payer;

use super::recover::given_event;
use super::{models, routing, seconds};
use crate::analyst::{recover_from, screen, service_on};
use crate::exit::{Exit, Failure};
use crate::files::open_network;
use crate::machine::block_on;
use crate::output::{self, report};
use crate::remote::{Remote, typed};

const USER: &str = "local";
const LONGEST_WAIT_SECONDS: u32 = 180;

#[derive(Args)]
pub struct Arguments {
    /// Such as "How many flights leave Frankfurt today?" [default: a conversation, a question to a line]
    #[arg(conflicts_with_all = ["sql", "schema", "history", "clear"])]
    question: Option<String>,
    /// One SELECT statement, in place of a question
    #[arg(long, value_name = "SQL", allow_hyphen_values = true, conflicts_with_all = ["schema", "history", "clear"])]
    sql: Option<String>,
    /// Print the tables and their columns
    #[arg(long)]
    schema: bool,
    /// A network folder [default: the sample airline]
    #[arg(long, value_name = "DIR")]
    network: Option<PathBuf>,
    /// The time now, such as 2026-12-14T09:00:00Z [default: the event's, the sample's or this machine's]
    #[arg(long, value_name = "TIME")]
    now: Option<Time>,
    /// An event to recover from first, so that its delays and its case can be asked about
    #[arg(long, value_name = "FILE")]
    event: Option<PathBuf>,
    /// The same in words, such as "ZZ412 delayed 3 hours, hydraulic leak"
    #[arg(long, value_name = "TEXT")]
    report: Option<String>,
    /// Ask a running service or a deployed stack; the token is SKYMARSHAL_TOKEN
    #[arg(long, conflicts_with_all = ["network", "now", "event", "report", "models"])]
    url: Option<String>,
    /// Go on with this session of the service's, or begin it
    #[arg(long, value_name = "NAME", requires = "url")]
    session: Option<String>,
    /// Print the session's last answers
    #[arg(long, requires = "session")]
    history: bool,
    /// Forget the session
    #[arg(long, requires = "session", conflicts_with = "history")]
    clear: bool,
    /// Print the whole result as JSON; in a conversation, one answer to a line
    #[arg(long)]
    json: bool,
    /// Print only the rows, as CSV
    #[arg(long, conflicts_with = "json")]
    csv: bool,
    /// The longest that the query may take, up to 15 [default: 10]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time_limit: Option<f64>,
    /// Cut the result off after this many rows, up to 100000 [default: 10000]
    #[arg(long, value_name = "N")]
    max_rows: Option<usize>,
    /// Let the model choose each step, and not only those after an error or a doubt
    #[arg(long)]
    steer: bool,
    #[command(flatten)]
    routing: routing::Flags,
    #[command(flatten)]
    models: models::Choice,
}

enum Analyst {
    Here(Box<CaseService>),
    There(Remote),
}

pub fn run(arguments: Arguments) -> Result<Exit, Failure> {
    if arguments.schema {
        let printed = if arguments.json {
            output::print_json(&json!({ "tables": schema::tables() }))
        } else {
            output::print(&screen::tables())
        };
        return printed.map(|()| Exit::Done);
    }
    let Arguments { steer, time_limit, max_rows, .. } = arguments;
    let (question, sql, routing) = (arguments.question.clone(), arguments.sql.clone(), arguments.routing.demands()?);
    let ask = Ask { question, sql, session: arguments.session.clone(), routing, steer, time_limit, max_rows };
    let is_single = ask.question.is_some() || ask.sql.is_some();
    let first = if is_single { ask.clone() } else { Ask { question: Some("?".to_owned()), ..ask.clone() } };
    first
        .check()
        .map_err(|problems| problems.renamed("time_limit", "--time-limit").renamed("max_rows", "--max-rows"))?;
    block_on(async {
        let analyst = match &arguments.url {
            Some(url) => Analyst::There(Remote::new(url)?),
            None => Analyst::Here(Box::new(arguments.cases().await?)),
        };
        match arguments.session.as_deref() {
            Some(session) if arguments.clear => analyst.clear(session).await.map(|()| Exit::Done),
            Some(session) if arguments.history => arguments.show_all(&analyst.history(session).await?),
            _ if is_single => arguments.show(&analyst.ask(ask).await?, false),
            _ => arguments.converse(&analyst, ask).await,
        }
    })
}

impl Arguments {
    async fn cases(&self) -> Result<CaseService, Failure> {
        let (models, event) = (self.models.with_encoder()?, given_event(self.event.as_deref(), self.report.clone())?);
        let (network, sample) = open_network(self.network.as_deref())?;
        let now = self.now.or(event.as_ref().and_then(|it| it.at)).or(sample.and_then(|it| it.at));
        let cases = service_on(network, now, models).await?;
        if let Some(event) = event {
            recover_from(&cases, event).await?;
        }
        Ok(cases)
    }

    fn show(&self, answer: &Answer, on_one_line: bool) -> Result<Exit, Failure> {
        let content = &answer.content;
        let exit = match content.status {
            AnswerStatus::Answered | AnswerStatus::HandedOver => Exit::Done,
            AnswerStatus::NeedsClarification => Exit::NeedsClarification,
            AnswerStatus::Refused => return Err(Failure::input("sql", &content.answer)),
            AnswerStatus::Failed | AnswerStatus::Running => return Err(Failure::new(&content.answer)),
        };
        match () {
            () if self.json && on_one_line => output::print(&json!(answer).to_string())?,
            () if self.json => output::print_json(answer)?,
            () if self.csv && content.status == AnswerStatus::Answered => {
                output::print(&content.table().csv())?;
                content
                    .truncated
                    .then(|| output::warn(&format!("the result is cut off after {} rows", content.rows.len())));
            }
            () if self.csv => output::note(screen::answer(answer).trim_end()),
            () => output::print(&screen::answer(answer))?,
        }
        Ok(exit)
    }

    fn show_all(&self, answers: &[Answer]) -> Result<Exit, Failure> {
        let turn = |answer: &Answer| {
            format!("> {}\n{}\n", answer.asked.replace(char::is_control, " "), screen::answer(answer))
        };
        match self.json {
            true => output::print_json(&json!({ "answers": answers })),
            false => output::print(&String::from_iter(answers.iter().map(turn))),
        }
        .map(|()| Exit::Done)
    }

    /// Ends as its last line did.
    async fn converse(&self, analyst: &Analyst, first: Ask) -> Result<Exit, Failure> {
        let session =
            first.session.clone().unwrap_or_else(|| format!("terminal-{}", jiff::Timestamp::now().as_microsecond()));
        let is_typed = std::io::stdin().is_terminal();
        let mut exit = None;
        if is_typed {
            output::note("Ask a question, or type sql STATEMENT, history, clear or quit.");
        }
        while let Some(line) = next_line(is_typed)? {
            let ask = |asked: Ask| Ask {
                question: asked.question,
                sql: asked.sql,
                session: Some(session.clone()),
                ..first.clone()
            };
            let outcome = match (line.trim(), line.trim().split_once(' ')) {
                ("", _) => continue,
                ("quit" | "exit", _) => break,
                ("history", _) => analyst.history(&session).await.and_then(|answers| self.show_all(&answers)),
                ("clear", _) => analyst.clear(&session).await.map(|()| Exit::Done),
                (_, Some(("sql", sql))) => {
                    analyst.ask(ask(Ask::statement(sql))).await.and_then(|it| self.show(&it, true))
                }
                (question, _) => analyst.ask(ask(Ask::words(question))).await.and_then(|it| self.show(&it, true)),
            };
            exit = Some(outcome.unwrap_or_else(report));
        }
        let unasked = || Failure::input("ask", "was asked nothing; add a question in quotes, or --sql");
        if is_typed { Ok(Exit::Done) } else { exit.ok_or_else(unasked) }
    }
}

fn next_line(is_typed: bool) -> Result<Option<String>, Failure> {
    if is_typed {
        // A prompt that cannot be shown is no reason to stop.
        let _ = write!(std::io::stderr(), "\n> ");
    }
    let (mut line, most) = (Vec::new(), 20 * LONGEST_QUESTION_BYTES);
    let read = tokio::task::block_in_place(|| std::io::stdin().lock().take(most as u64).read_until(b'\n', &mut line));
    match read.map_err(Failure::new)? {
        0 => Ok(None),
        read if read == most => Err(Failure::input("a line", format_args!("is longer than {most} bytes; shorten it"))),
        _ => Ok(Some(String::from_utf8_lossy(&line).trim_start_matches('\u{feff}').to_owned())),
    }
}

impl Analyst {
    async fn ask(&self, ask: Ask) -> Result<Answer, Failure> {
        ask.check()?;
        let remote = match self {
            Self::Here(cases) => return Ok(Questions::of(cases).ask(USER, ask).await?),
            Self::There(remote) => remote,
        };
        let mut answer: Answer = typed(&remote.post(&["questions"], &json!(ask)).await?)?;
        for _ in 0..LONGEST_WAIT_SECONDS {
            if answer.content.status != AnswerStatus::Running {
                break;
            }
            tokio::time::sleep(Duration::from_secs(1)).await;
            answer = typed(&remote.get(&["questions", &answer.question_id]).await?)?;
        }
        Ok(answer)
    }

    async fn history(&self, session: &str) -> Result<Vec<Answer>, Failure> {
        match self {
            Self::Here(cases) => {
                Questions::of(cases).history(USER, session).await.map_err(|error| Failure::input("history", error))
            }
            Self::There(remote) => typed(&remote.get(&["sessions", session]).await?["answers"]),
        }
    }

    async fn clear(&self, session: &str) -> Result<(), Failure> {
        match self {
            Self::Here(cases) => QuestionStore::of(&cases.store).clear_session(&Payer::of(USER), session).await?,
            Self::There(remote) => drop(remote.send(remote.request(Method::DELETE, &["sessions", session])).await?),
        }
        output::note("The session is forgotten.");
        Ok(())
    }
}
