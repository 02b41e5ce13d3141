//! Plays a day's messages and reports against a service, and decides its cases by a rule.

mod account;
mod flying;

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use formats::event::check_event;
use model::event::{Event, from_json};
use model::time::{Minutes, Time};
use reqwest::{Method, RequestBuilder, StatusCode};
use serde_json::{Value, json};
use text::parsing::{decode, json_of};
use text::problem::Problems;
use text::words::digest;

use self::account::{Account, Decided};
use self::flying::Flying;
use crate::exit::Failure;
use crate::remote::Remote;

const POLL: Duration = Duration::from_millis(100);
/// With `--fly`, the plan is read this often by the day's clock.
const STEP: Minutes = 5;
/// Of one case at one time of day, should each fresh solve be refused too.
const MOST_TRIES: usize = 3;
const EXAMPLE: &str = r#"{"at": "2026-12-14T09:00:00Z", "report": "ZZ412 delayed 3 hours, hydraulic leak"}"#;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Approve {
    /// Leave every case open
    None,
    /// The first option, if it is legal outright
    Legal,
    /// The first option, with any consent that it needs taken as given
    Any,
}

pub struct Rules {
    pub approve: Approve,
    pub speed: Option<f64>,
    pub fly: bool,
    pub patience: Duration,
}

pub struct Player {
    remote: Remote,
    rules: Rules,
    account: Account,
    /// By case, the last revision that was looked at.
    seen: BTreeMap<String, u64>,
}

/// In order of time. An event with no id gets one from its line, so that playing the file again doubles nothing.
pub fn read_day(bytes: &[u8]) -> Result<BTreeMap<Time, Vec<Event>>, Problems> {
    let (mut day, mut problems) = (BTreeMap::<Time, Vec<Event>>::new(), Problems::default());
    for (number, line) in
        (1..).zip(formats::folder::table::lines(&decode(bytes))).filter(|(_, line)| !line.trim().is_empty())
    {
        let read = || {
            let mut json = json_of(line.as_bytes(), "event", EXAMPLE)?;
            if let Some(fields) = json.as_object_mut() {
                fields
                    .entry("id")
                    .or_insert_with(|| format!("line-{number}-{}", digest(line.trim().as_bytes())).into());
            }
            let event: Event = from_json(&json, "event")?;
            let at = event.at.ok_or_else(|| Problems::one("at", "is missing; give the time at which it came"))?;
            check_event(&event).map(|()| (at, event))
        };
        match read() {
            Ok((at, event)) => day.entry(at).or_default().push(event),
            Err(found) => problems.extend(found.within(&format!("line {number}, "))),
        }
    }
    if day.is_empty() && problems.is_empty() {
        problems.add("line 1", format_args!("is empty; write one event on each line, like {EXAMPLE}"));
    }
    problems.or(day)
}

impl Player {
    pub fn new(remote: Remote, rules: Rules) -> Self {
        Self { remote, rules, account: Account::default(), seen: BTreeMap::new() }
    }

    pub async fn play(mut self, mut day: BTreeMap<Time, Vec<Event>>) -> Result<Account, Failure> {
        let (began, mut flying) = (Instant::now(), Flying::default());
        let Some((first, last)) = day.keys().next().copied().zip(day.keys().next_back().copied()) else {
            return Ok(self.account);
        };
        for step in (0..=(last - first) / STEP).filter(|_| self.rules.fly) {
            day.entry(first + step * STEP).or_default();
        }
        for (now, events) in day {
            if let Some(speed) = self.rules.speed {
                let due = Duration::try_from_secs_f64(f64::from(now - first) * 60.0 / speed).unwrap_or(Duration::MAX);
                tokio::time::sleep(due.saturating_sub(began.elapsed())).await;
            }
            if self.rules.fly {
                let window = [("from", now - flying::LOOKING_BACK), ("until", now)];
                let (_, network) = self.ask(|remote| remote.request(Method::GET, &["network"]).query(&window)).await?;
                for event in flying.due(&network, now) {
                    self.send(&event).await?;
                }
            }
            for event in &events {
                self.send(event).await?;
            }
            if self.rules.approve != Approve::None {
                self.decide(now).await?;
            }
        }
        self.account.seconds = began.elapsed().as_secs_f64();
        let open = self.open_cases().await?;
        Ok(self.account.closed(open.iter().filter_map(|case| case["status"].as_str())))
    }

    /// Tries again while the service is away or busy. An event's id makes that safe, and an approval's revision.
    async fn ask(&self, request: impl Fn(&Remote) -> RequestBuilder) -> Result<(StatusCode, Value), Failure> {
        let began = Instant::now();
        loop {
            let answer = self.remote.exchange(request(&self.remote)).await;
            let is_passing = answer.as_ref().map_or(true, |(status, _)| matches!(status.as_u16(), 429 | 502..=504));
            match answer {
                _ if is_passing && began.elapsed() < self.rules.patience => tokio::time::sleep(POLL).await,
                Ok((status, body)) if is_passing || matches!(status.as_u16(), 401 | 403) => {
                    return Remote::judge(status, body).map(|body| (status, body));
                }
                answer => return answer,
            }
        }
    }

    async fn send(&mut self, event: &Event) -> Result<(), Failure> {
        let began = Instant::now();
        let (status, answer) = self.ask(|remote| remote.request(Method::POST, &["disruptions"]).json(event)).await?;
        self.account.sent(&event.id, status.is_success(), &answer, began.elapsed());
        Ok(())
    }

    async fn open_cases(&self) -> Result<Vec<Value>, Failure> {
        let (_, mut page) = self
            .ask(|remote| remote.request(Method::GET, &["cases"]).query(&[("state", "open"), ("limit", "1000")]))
            .await?;
        Ok(page["cases"].as_array_mut().map(std::mem::take).unwrap_or_default())
    }

    /// The day's clock waits for the cases that are running, and each is then decided once for each revision.
    async fn decide(&mut self, now: Time) -> Result<(), Failure> {
        let mut tries = BTreeMap::<String, usize>::new();
        loop {
            let open = self.open_cases().await?;
            let names = open.iter().filter(|case| case["status"] == "awaiting_approval");
            let mut names =
                names.filter_map(|case| Some((case["case_id"].as_str()?.to_owned(), case["revision"].as_u64()?)));
            match names.find(|(id, revision)| self.seen.get(id) != Some(revision)) {
                Some((id, revision)) => {
                    self.seen.insert(id.clone(), revision);
                    let tried = tries.entry(id.clone()).or_default();
                    *tried += 1;
                    self.approve(&id, revision, now, *tried).await?;
                }
                None if open.iter().any(|case| case["status"] == "running") => tokio::time::sleep(POLL).await,
                None => return Ok(()),
            }
        }
    }

    async fn approve(&mut self, id: &str, revision: u64, now: Time, attempt: usize) -> Result<(), Failure> {
        let read = |remote: &Remote| remote.request(Method::GET, &["cases", id, "outline"]);
        let (_, case) = self.ask(read).await?;
        let (option, is_legal) = (&case["options"][0], case["options"][0]["legality"] == "legal");
        if case["revision"] != revision || option.is_null() || !is_legal && self.rules.approve != Approve::Any {
            return Ok(());
        }
        let body = json!({ "option": option["id"], "revision": revision, "consent_by": (!is_legal).then_some("taken as given") });
        let began = Instant::now();
        let (status, answer) =
            self.ask(|remote| remote.request(Method::POST, &["cases", id, "approve"]).json(&body)).await?;
        let took = began.elapsed();
        // The answer to an earlier try may have been lost.
        let is_applied = status.is_success() || self.ask(read).await?.1["status"] == "applied";
        let refusal = (!is_applied).then(|| answer["detail"].as_str().unwrap_or_default().to_owned());
        let total = option["cost"]["total"].as_str().unwrap_or_default().to_owned();
        self.account.decided(Decided { case_id: id.to_owned(), revision, at: now, attempt, total, refusal }, took);
        if !is_applied && attempt < MOST_TRIES && answer["fresh_solve"].is_string() {
            self.ask(|remote| remote.request(Method::POST, &["cases", id, "revise"]).json(&json!({ "at": now })))
                .await?;
        }
        Ok(())
    }
}
