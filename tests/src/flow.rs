//! Whole cases through the laptop's driver, with agents that fail in generated patterns.

use std::sync::{Arc, LazyLock, Mutex, mpsc};
use std::time::Duration;

use model::finding::Agent;
use proptest::array::{uniform2, uniform7};
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use recovery::agents::AgentStatus;
use serde_json::{Value, json};
use skymarshal::driver::{call_agent, recover};
use skymarshal_shared::agent::{self, Judge, Reply, Request};
use skymarshal_shared::run::Settings;
use skymarshal_shared::{Context, Error, Pending};
use tokio::sync::Barrier;

use crate::support::{CASES, loaded, runner};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Conduct {
    Answers,
    /// Stores its verdict, and then the reply goes astray.
    LosesReply,
    Crashes,
    Overruns,
    NeverStarts,
    /// Replies `ok` with nothing stored.
    Pretends,
}

impl Conduct {
    fn status(self) -> &'static str {
        match self {
            Self::Answers | Self::LosesReply => "ok",
            Self::Overruns => "timeout",
            Self::Crashes | Self::NeverStarts | Self::Pretends => "error",
        }
    }

    async fn act(self, agent: Agent, context: Context, request: Request) -> Result<Reply, Error> {
        let lost = Err(Error::Internal("scripted".to_owned()));
        match self {
            Self::Answers => call_agent(agent, context, request).await,
            Self::LosesReply => call_agent(agent, context, request).await.and(lost),
            Self::Crashes => {
                agent::run(agent, Box::new(|_, _| std::panic::resume_unwind(Box::new(()))), context, request).await
            }
            Self::Overruns => {
                // The judge is held until its agent has replied.
                let (_hold, held) = mpsc::channel::<()>();
                let judge: Judge = Box::new(move |agent, brief| {
                    held.recv().unwrap_err();
                    agent::by_the_rules(agent, brief)
                });
                agent::run(agent, judge, Context::new(context.store, Duration::ZERO), request).await
            }
            Self::NeverStarts => lost,
            Self::Pretends => Ok(Reply { agent, status: AgentStatus::Ok, error: None }),
        }
    }
}

/// For each phase and agent, its conduct and the milliseconds that it dawdles first.
type Pattern = [[(Conduct, u64); 7]; 2];

fn patterns() -> impl Strategy<Value = Pattern> {
    use Conduct::*;
    let fault = prop::sample::select(&[LosesReply, Crashes, Overruns, NeverStarts, Pretends][..]);
    (2..16u32).prop_flat_map(move |health| {
        uniform2(uniform7((prop_oneof![health => Just(Answers), 2 => fault.clone()], 0..15u64)))
    })
}

struct Run {
    pattern: Pattern,
    /// The phase of each agent's start and of each end, as they happened.
    log: Vec<u8>,
    result: Value,
}

static RUNS: LazyLock<Vec<Run>> = LazyLock::new(|| {
    let (mut runner, runtime) = (runner(), tokio::runtime::Runtime::new().unwrap());
    (0..CASES).map(|_| runtime.block_on(run(patterns().new_tree(&mut runner).unwrap().current()))).collect()
});

async fn run(pattern: Pattern) -> Run {
    let (store, event) = loaded("spare-aircraft").await;
    let (log, together) = (Arc::new(Mutex::new(Vec::new())), Arc::new(Barrier::new(Agent::ALL.len())));
    let agents = |agent: Agent, context, request: Request| -> Pending<Reply> {
        let (log, together, phase) = (log.clone(), together.clone(), request.phase);
        let (conduct, dawdle) = pattern[usize::from(phase - 1)][agent as usize];
        Box::pin(async move {
            log.lock().unwrap().push(phase);
            // Only agents that run at the same time get past this.
            together.wait().await;
            tokio::time::sleep(Duration::from_millis(dawdle)).await;
            let reply = conduct.act(agent, context, request).await;
            log.lock().unwrap().push(phase);
            reply
        })
    };
    let outcome = recover(&store, &agents, event, Settings::default()).await.unwrap();
    Run { pattern, log: log.lock().unwrap().clone(), result: serde_json::to_value(outcome).unwrap() }
}

impl Run {
    fn failed(&self, phase: usize) -> impl Iterator<Item = Agent> {
        Agent::ALL.into_iter().filter(move |agent| self.pattern[phase - 1][*agent as usize].0.status() != "ok")
    }

    /// The first phase in which a safety agent gives no verdict.
    fn escalates_in(&self) -> Option<usize> {
        (1..=2).find(|phase| self.failed(*phase).any(Agent::is_safety))
    }

    fn phases(&self) -> std::ops::RangeInclusive<usize> {
        1..=self.escalates_in().unwrap_or(2)
    }

    fn attempts(&self, phase: usize) -> Vec<&Value> {
        self.result["agents"].as_array().unwrap().iter().filter(|attempt| attempt["phase"] == phase).collect()
    }
}

#[test]
fn no_phase_starts_before_the_last_has_ended() {
    for run in RUNS.iter() {
        let expected: Vec<u8> = run.phases().flat_map(|phase| [phase as u8; 14]).collect();
        assert_eq!(run.log, expected, "{:?}", run.pattern);
    }
}

#[test]
fn any_pattern_of_failures_follows_the_policy() {
    for ending in [Some(1), Some(2), None] {
        assert!(RUNS.iter().filter(|run| run.escalates_in() == ending).count() >= 10, "too few cases of {ending:?}");
    }
    for run @ Run { pattern, result, .. } in RUNS.iter() {
        for phase in run.phases() {
            let told = run.attempts(phase).into_iter().map(|it| (it["agent"].as_str(), it["status"].as_str()));
            let due = Agent::ALL.map(|agent| (Some(agent.word()), Some(pattern[phase - 1][agent as usize].0.status())));
            assert_eq!(Vec::from_iter(told), due, "{pattern:?}");
        }
        let offered = result["options"].as_array().map_or(0, Vec::len);
        let names = |field: &str, agent: Agent| result[field].to_string().contains(agent.word());
        if let Some(phase) = run.escalates_in() {
            assert_eq!((result["status"].as_str(), offered), (Some("escalated"), 0), "{pattern:?}");
            assert!(run.failed(phase).filter(|agent| agent.is_safety()).all(|agent| names("reason", agent)));
            assert!(!result["baseline"].is_null() && !result["disruptions"].is_null(), "{pattern:?}");
        } else {
            assert_eq!(result["status"], "awaiting_approval", "{pattern:?}");
            assert!(offered > 0, "{pattern:?}");
            assert!(run.failed(1).chain(run.failed(2)).all(|agent| names("gaps", agent)), "{pattern:?}");
        }
    }
}

#[test]
fn every_agent_phase_and_case_has_its_duration() {
    let seconds = |timed: &Value| timed["seconds"].as_f64().unwrap();
    for run in RUNS.iter() {
        let phases = run.result["phases"].as_array().unwrap();
        assert_eq!(phases.len(), run.phases().count());
        for (phase, timed) in run.phases().zip(phases) {
            assert_eq!((timed["phase"].as_u64(), timed["round"].as_u64()), (Some(phase as u64), Some(1)));
            let attempts = run.attempts(phase);
            assert_eq!(attempts.len(), Agent::ALL.len());
            assert!(attempts.into_iter().all(|attempt| 0.0 < seconds(attempt) && seconds(attempt) <= seconds(timed)));
        }
        assert!(phases.iter().map(seconds).sum::<f64>() < seconds(&run.result));
    }
}

/// Recovers with a maintenance agent that vetoes every plan in the first `vetoes` rounds.
async fn vetoed(vetoes: u8) -> Value {
    let (store, event) = loaded("spare-aircraft").await;
    let agents = |agent, context, request: Request| {
        let vetoes = agent == Agent::Maintenance && request.phase == 2 && request.round <= vetoes;
        let judge: Judge = Box::new(move |agent, brief| {
            let mut assessment = json!(agent::by_the_rules(agent, brief));
            for review in assessment["reviews"].as_array_mut().unwrap().iter_mut().filter(|_| vetoes) {
                review["legality"] = json!("illegal");
            }
            serde_json::from_value(assessment).unwrap()
        });
        agent::run(agent, judge, context, request)
    };
    json!(recover(&store, &agents, event, Settings::default()).await.unwrap())
}

#[tokio::test]
async fn a_veto_of_every_plan_brings_one_more_solve_and_no_third() {
    for (vetoes, status) in [(1, "awaiting_approval"), (2, "escalated")] {
        let result = vetoed(vetoes).await;
        assert_eq!(result["status"], status);
        let stages = result["phases"].as_array().unwrap().iter().map(|timed| json!([timed["phase"], timed["round"]]));
        assert_eq!(Value::from_iter(stages), json!([[1, 1], [2, 1], [2, 2]]));
    }
}
