//! What models, handoffs and delegation may and may not do, in whole cases against a scripted Converse server.

mod handoffs;
mod jobs;
mod prompts;
mod reports;
mod tasks;
mod unruly;

use std::sync::Arc;

use formats::folder::Files;
use formats::sample;
use model::event::Event;
use recovery::loading::load_network;
use serde_json::{Value, json};
use skymarshal::driver::{Watch, call_agent, recover_watched};
use skymarshal_shared::models::Models;
use skymarshal_shared::run::Settings;
use skymarshal_shared::store::Case;
use skymarshal_shared::{AuditEvent, Store};

use crate::scripted_models::{Say, Seen};
use crate::support::scenario_files;

/// A network folder and an event, to change before a run.
#[derive(Clone)]
struct Day {
    files: Files,
    event: Event,
}

struct Run {
    result: Value,
    trail: Vec<AuditEvent>,
    case: Case,
}

impl Day {
    fn of(scenario: &str) -> Self {
        let (files, event) = scenario_files(scenario);
        Self { files, event }
    }

    /// Its crew can wait out this delay, and a whole standby crew is at hand.
    fn short_delay() -> Self {
        Self::of("standby-crew").reporting("ZZ412 delayed 20 minutes, ATC")
    }

    fn sample(aircraft: usize) -> Self {
        let sample::Sample { files, event } = sample::generate(aircraft, 1);
        Self { files, event }
    }

    fn reporting(mut self, report: &str) -> Self {
        (self.event.report, self.event.disruptions) = (Some(report.to_owned()), Vec::new());
        self
    }

    fn file(mut self, name: &str, text: &str) -> Self {
        self.files.insert(name.to_owned(), text.into());
        self
    }

    fn text(&self, name: &str) -> &str {
        std::str::from_utf8(&self.files[name]).unwrap()
    }

    fn row(self, name: &str, row: &str) -> Self {
        let text = format!("{}{row}\n", self.text(name));
        self.file(name, &text)
    }

    /// Puts a remark on each row that starts so, and takes any other out of the file.
    fn remark(self, name: &str, start: &str, remark: &str) -> Self {
        let cell = |(number, line): (usize, &str)| match line.trim_end_matches(",remarks") {
            header if number == 0 => format!("{header},remarks\n"),
            row => {
                let row = if self.text(name).contains(",remarks") { row.rsplit_once(',').unwrap().0 } else { row };
                format!(
                    "{row},\"{}\"\n",
                    if row.starts_with(start) { remark.replace('"', "\"\"") } else { String::new() }
                )
            }
        };
        let text: String = self.text(name).lines().enumerate().map(cell).collect();
        self.file(name, &text)
    }

    fn notice(self, airport: &str, text: &str) -> Self {
        let row = format!("{airport},2026-12-14T00:00Z,2026-12-15T00:00Z,\"{}\"", text.replace('"', "\"\""));
        self.file("notices.csv", &format!("airport,from,until,text\n{row}\n"))
    }

    async fn store(&self) -> Store {
        let store = Store::new(skymarshal::embedded::table().await.unwrap());
        store.networks.load(Arc::new(load_network(self.files.clone()).unwrap())).await.unwrap();
        store
    }

    async fn run(&self, tier: u8, models: Models) -> Run {
        let (store, watch) = (self.store().await, Watch::default().with_models(models));
        let settings = Settings {
            tier: Some(tier),
            iterations: Some(300),
            searches: Some(1),
            time_limit: 600.0,
            ..Settings::DEFAULT
        };
        let outcome = recover_watched(&store, &call_agent, self.event.clone(), settings, &watch).await.unwrap();
        let case = store.case(&outcome.case_id);
        Run { result: json!(outcome), trail: case.recorded().await.unwrap(), case }
    }
}

impl Run {
    fn list(&self, field: &str) -> &[Value] {
        items(&self.result[field])
    }

    fn events(&self, kind: &str) -> Vec<&Value> {
        self.trail.iter().filter(|event| event.kind == kind).map(|event| &event.details).collect()
    }

    fn agent(&self, name: &str, phase: u8) -> &Value {
        self.list("agents").iter().rfind(|view| view["agent"] == name && view["phase"] == phase).unwrap()
    }

    /// The legs that some option changes and flies.
    fn flown(&self) -> Vec<&Value> {
        let legs = self.list("options").iter().flat_map(|option| items(&option["legs"]));
        legs.filter(|leg| leg["cancelled"] == false).collect()
    }
}

fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

fn between<'a>(text: &'a str, start: &str, end: &str) -> Option<&'a str> {
    Some(text.split_once(start)?.1.split_once(end)?.0)
}

/// The plans that the arbitrator's prompt offers, in its order.
fn offered(seen: &Seen) -> Vec<&str> {
    let options = between(&seen.prompt, "<options", "</options>").unwrap_or_default();
    let is_plan = |word: &&str| word.strip_prefix('P').is_some_and(|number| number.parse::<u8>().is_ok());
    options.split(|letter: char| !letter.is_alphanumeric()).filter(is_plan).collect()
}

/// A valid answer that changes nothing.
fn content(seen: &Seen) -> Value {
    json!({
        "restrictions": [], "protect": [], "comment": "Nothing to add.", "prefers": "P1", "stance": "confirms",
        "reason": "Nothing has changed.", "order": offered(seen), "brief": "Take the first.",
    })
}

/// [`content`] with these fields in place of its own.
fn saying(seen: &Seen, fields: Value) -> Say {
    let mut answer = content(seen);
    answer.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    Say::Tool(answer)
}

/// Restricts `subject` on each note that holds `quote` and may restrict it.
fn restricting(subject: &'static str, quote: &'static str, until: Option<&'static str>) -> impl Fn(&Seen) -> Say {
    move |seen| {
        let notes = seen.prompt.split("<note ").skip(1).filter_map(|note| note.split("</note>").next());
        let notes = notes.filter(|note| note.contains(quote));
        let notes = notes.filter(|note| between(note, "may_restrict=\"", "\"").is_some_and(|it| it.contains(subject)));
        let restriction =
            |note| json!({"note": between(note, "id=\"", "\""), "subject": subject, "quote": quote, "until": until});
        saying(seen, json!({ "restrictions": notes.map(restriction).collect::<Vec<_>>() }))
    }
}
