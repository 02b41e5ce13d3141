//! The one owner of retries, fallbacks and repairs. Every request to a model leaves from here.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use backon::{BackoffBuilder, ExponentialBackoff, ExponentialBuilder};
use futures::future::BoxFuture;
use model::model_call::{Fallback, Fault, ModelCall, Role, Why};
use serde_json::Value;
use tokio::time::{Instant, sleep, timeout_at};

use super::catalogue::Model;
use super::wire::{Miss, Reply, Request, brief};
use super::{Answer, Client, MOST_REQUESTS, Question, Transport};
use crate::budget::Budget;
use crate::prompt::Xml;

/// For one answer, whichever models they are spent on.
const RETRIES: usize = 3;
/// Not for ever, so that a model is found again once the account has it.
const MISSING_FOR: Duration = Duration::from_secs(15 * 60);
/// Long enough that the later steps of a case do not each find the provider down.
const DOWN_FOR: Duration = Duration::from_secs(15);
/// Long enough that a case waits out a hang once, and not in each of its steps.
const SILENT_FOR: Duration = Duration::from_secs(120);
/// What a provider may add to a prompt, such as its instructions on tools.
const PROVIDERS_OWN_TOKENS: u64 = 1000;
/// Stands for every model in [`Absences`].
const PROVIDER: &str = "";

pub(super) type Accept<'a> = &'a (dyn Fn(&Value) -> Result<(), String> + Sync);

/// What is known not to answer, and until when.
#[derive(Default)]
pub(super) struct Absences(Mutex<HashMap<String, (Why, Instant)>>);

impl Absences {
    fn note(&self, model: &str, why: &Why) {
        let (name, lasts) = match why.fault {
            Fault::Missing => (model, MISSING_FOR),
            Fault::NotSetUp | Fault::Unreachable => (PROVIDER, DOWN_FOR),
            _ => return,
        };
        self.note_for(name, why, lasts);
    }

    fn note_for(&self, name: &str, why: &Why, lasts: Duration) {
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        known.insert(name.to_owned(), (why.clone(), Instant::now() + lasts));
    }

    pub fn forget_silences(&self) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).retain(|_, (why, _)| why.fault != Fault::Timeout);
    }

    fn check(&self, model: &str) -> Result<(), Why> {
        let known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let absence = [PROVIDER, model].iter().filter_map(|name| known.get(*name)).find(|it| it.1 > Instant::now());
        absence.map_or(Ok(()), |(why, _)| Err(why.clone()))
    }
}

pub(super) enum Job<'a> {
    /// With the schema of its answer.
    Answer(&'a Question, Value),
    Embed(&'a [String]),
}

pub(super) struct Asking<'a> {
    client: &'a Client,
    job: Job<'a>,
    budget: Option<&'a Budget>,
    accept: Accept<'a>,
    deadline: Instant,
    pauses: ExponentialBackoff,
    prompt: String,
    call: ModelCall,
}

impl<'a> Asking<'a> {
    pub fn new(client: &'a Client, job: Job<'a>, accept: Accept<'a>, deadline: Instant) -> Self {
        let first = Duration::from_millis(client.catalogue.first_pause_ms.into());
        let pauses = ExponentialBuilder::new().with_min_delay(first).with_max_times(RETRIES).with_jitter().build();
        let (prompt, call) = match job {
            Job::Answer(question, _) => (question.prompt.clone(), ModelCall::new(question.role)),
            Job::Embed(_) => (String::new(), ModelCall::new(Role::Embedding)),
        };
        Self { client, job, budget: None, accept, deadline, pauses, prompt, call }
    }

    pub fn paid_from(self, budget: Option<&'a Budget>) -> Self {
        Self { budget, ..self }
    }

    /// Asks `models` in turn. Boxed, so that it is compiled once and not for each type of answer.
    pub fn of(mut self, models: Vec<Model>) -> BoxFuture<'a, Answer<Value>> {
        Box::pin(async move {
            let started = Instant::now();
            let value = self.first_answer(&models).await;
            if let (Err(why), None, Job::Answer(..)) = (&value, &self.call.model, &self.job) {
                self.note_silence(PROVIDER, why, started.elapsed());
            }
            let seconds = started.elapsed().as_micros() as f64 / 1e6;
            Answer { call: ModelCall { seconds, failure: value.as_ref().err().cloned(), ..self.call }, value }
        })
    }

    async fn first_answer(&mut self, models: &[Model]) -> Result<Value, Why> {
        timeout_at(self.deadline, self.connect()).await.unwrap_or_else(|_| Err(no_time()))?;
        let mut models = models.iter();
        while let Some(model) = models.next() {
            let has_stand_in = models.clone().any(|other| self.client.absences.check(&other.id).is_ok());
            let answer = match self.client.absences.check(&model.id) {
                Ok(()) => {
                    self.persist(model, has_stand_in).await.inspect_err(|why| self.client.absences.note(&model.id, why))
                }
                Err(known) => Err(known),
            };
            let Err(why) = &answer else { return answer };
            // Another model would share the other faults, or be shopped for an answer that this one declined.
            let its_own = matches!(why.fault, Fault::Busy | Fault::Missing | Fault::ModelError | Fault::Timeout);
            if !its_own || !has_stand_in || !self.may_send_after(Duration::ZERO) {
                return answer;
            }
            self.call.fallbacks.push(Fallback { model: model.id.clone(), why: why.fault });
        }
        Err(Why::new(Fault::NotSetUp, "no model is configured"))
    }

    /// One question at a time looks for credentials, so that seven agents do not each wait to find none.
    async fn connect(&self) -> Result<(), Why> {
        let _turn = self.client.connecting.lock().await;
        self.client.absences.check(PROVIDER)?;
        let connected = match &self.client.transport {
            Transport::Bedrock(bedrock) => bedrock.connect(&self.client.catalogue.geography).await.map(drop),
            Transport::OpenAi(_) => Ok(()),
        };
        connected.inspect_err(|why| self.client.absences.note(PROVIDER, why))
    }

    /// Stays with one model while a retry or the repair is left.
    async fn persist(&mut self, model: &Model, has_stand_in: bool) -> Result<Value, Why> {
        loop {
            let (Miss { why, again_in }, said) = match self.send(model, has_stand_in).await {
                Ok(value) => match (self.accept)(&value) {
                    Ok(()) => return Ok(value),
                    Err(reason) => (Why::new(Fault::Rejected, brief(&reason)).into(), value.to_string()),
                },
                Err(miss) => (miss, String::new()),
            };
            self.call.throttled += u8::from(why.fault == Fault::Busy);
            match why.fault {
                Fault::Busy | Fault::Unreachable => {
                    let pause = self.pauses.next().map(|pause| pause.max(again_in.unwrap_or_default()));
                    let Some(pause) = pause.filter(|pause| self.may_send_after(*pause)) else {
                        // The wait that the server asked for binds later questions too.
                        again_in.into_iter().for_each(|wait| self.client.absences.note_for(&model.id, &why, wait));
                        return Err(why);
                    };
                    sleep(pause).await;
                }
                // The next request is without the field that was refused.
                Fault::BadRequest if again_in.is_some_and(|pause| self.may_send_after(pause)) => {}
                Fault::Rejected if !self.call.repaired && self.may_send_after(Duration::ZERO) => {
                    let rejected = Xml::new("rejected_answer").with("why", &why).text(said);
                    self.prompt += &format!("\n{rejected}\nAnswer again, with that put right.");
                    self.call.repaired = true;
                }
                // The reason may hold the model's own words, which no result shows unchecked.
                Fault::Rejected => return Err(Why::new(why.fault, "the model's answer did not pass the checks")),
                _ => return Err(why),
            }
        }
    }

    /// A wait that a near deadline cut short says nothing against a model.
    fn note_silence(&self, name: &str, why: &Why, waited: Duration) {
        if why.fault == Fault::Timeout && waited >= Duration::from_secs_f64(self.client.catalogue.request_seconds) {
            self.client.absences.note_for(name, why, SILENT_FOR);
        }
    }

    fn may_send_after(&self, pause: Duration) -> bool {
        self.call.requests < MOST_REQUESTS && Instant::now() + pause < self.deadline
    }

    async fn send(&mut self, model: &Model, has_stand_in: bool) -> Result<Value, Miss> {
        let catalogue = &self.client.catalogue;
        let mut allowed = self.deadline.saturating_duration_since(Instant::now());
        if allowed.is_zero() {
            return Err(no_time().into());
        }
        if has_stand_in {
            // A model that hangs must leave time for the next.
            allowed = (allowed * 2 / 3).min(Duration::from_secs_f64(catalogue.request_seconds));
        }
        let hold = match self.budget {
            Some(budget) => Some(budget.reserve(self.most_cost(model), allowed).await?),
            None => None,
        };
        // Reserving took some of the time.
        let end = self.deadline.min(Instant::now() + allowed);
        self.call.requests += 1;
        let late =
            |_| Why::new(Fault::Timeout, format!("{} gave no answer in {:.1} s", model.id, allowed.as_secs_f64()));
        let reply = timeout_at(end, self.exchange(model)).await.map_err(late);
        if let Some(hold) = hold {
            let cost = match &reply {
                Ok(reply) => reply.as_ref().map_or(0, |reply| model.prices.micro_dollars(reply.tokens)),
                // The provider may bill an answer that nobody waited for.
                Err(_) => hold.amount(),
            };
            hold.settle(cost).await;
        }
        let Reply { content, tokens } = reply.inspect_err(|why| self.note_silence(&model.id, why, allowed))??;
        self.call.model = Some(model.id.clone());
        self.call.tokens += tokens;
        self.call.micro_dollars += model.prices.micro_dollars(tokens);
        Ok(content?)
    }

    fn request<'b>(&'b self, model: &'b Model, question: &'b Question, schema: &'b Value) -> Request<'b> {
        let seat = self.client.catalogue.seat(question.role);
        let temperature = model.temperature.then_some(seat.temperature);
        let max_tokens = question.max_tokens.min(seat.max_tokens);
        Request { model, question, prompt: &self.prompt, schema, temperature, max_tokens }
    }

    /// No token is shorter than a byte.
    fn most_cost(&self, model: &Model) -> u64 {
        let (bytes, output) = match &self.job {
            Job::Answer(question, schema) => {
                let request = self.request(model, question, schema);
                let texts = [&request.system(), request.prompt, &schema.to_string(), question.description];
                (texts.iter().map(|text| text.len()).sum::<usize>(), request.max_tokens)
            }
            Job::Embed(texts) => (texts.iter().map(String::len).sum(), 0),
        };
        model.prices.at_most(bytes as u64 + PROVIDERS_OWN_TOKENS, output.into())
    }

    async fn exchange(&self, model: &Model) -> Result<Reply, Miss> {
        let geography = &self.client.catalogue.geography;
        match (&self.client.transport, &self.job) {
            (Transport::Bedrock(bedrock), Job::Answer(question, schema)) => {
                Ok(bedrock.send(geography, &self.request(model, question, schema)).await?)
            }
            (Transport::OpenAi(server), Job::Answer(question, schema)) => {
                server.send(&self.request(model, question, schema)).await
            }
            (Transport::Bedrock(bedrock), Job::Embed(texts)) => Ok(bedrock.embed(geography, &model.id, texts).await?),
            (Transport::OpenAi(server), Job::Embed(texts)) => server.embed(&model.id, texts).await,
        }
    }
}

fn no_time() -> Why {
    Why::new(Fault::Timeout, "no time was left to ask a model")
}
