//! Runs the agents on a network, and reads what they say.

use std::sync::Arc;

use formats::folder::Files;
use model::disruption::Disruption;
use model::finding::{Agent, Finding, Legality};
use model::money::Money;
use model::network::Network;
use model::situation::Situation;
use model::time::{Minutes, Time};
use recovery::agents::{self, AgentStatus, Assessment, Attempt, Audit, Checkpoint};
use recovery::arbitration::{Decision, PlanView, Ranking, arbitrate};
use recovery::loading::load_network;
use rules::cost::Item;
use serde_json::{Value, json};
use solver::{Settings, solve};

use crate::airline::Airline;

pub fn delay(leg: &str, minutes: Minutes, cause: &str) -> Value {
    json!({"kind": "delay", "leg": leg, "minutes": minutes, "cause": cause})
}

pub fn cancellation(leg: &str, cause: &str) -> Value {
    json!({"kind": "cancellation", "leg": leg, "cause": cause})
}

/// `what` is `tail`, `crew_id` or `airport`.
pub fn out(what: &str, name: &str, from: Time, until: Time, cause: &str) -> Value {
    let kind = [("tail", "aircraft_out"), ("crew_id", "crew_out")].into_iter().find(|(field, _)| *field == what);
    json!({"kind": kind.map_or(what, |(_, kind)| kind), what: name, "from": from, "until": until, "cause": cause})
}

pub fn network(files: Files) -> Arc<Network> {
    Arc::new(load_network(files).unwrap_or_else(|problems| panic!("{problems}")))
}

pub fn situation(files: Files, now: Time, events: &[Value]) -> Situation {
    let disruptions: Vec<Disruption> = serde_json::from_value(events.into()).unwrap();
    Situation::new(network(files), now, &disruptions).unwrap_or_else(|problems| panic!("{problems}"))
}

fn phase(phase: u8, round: u8, work: impl Fn(Agent) -> Assessment) -> [Checkpoint; 7] {
    Agent::ALL.map(|agent| {
        let (status, at) = (AgentStatus::Ok, jiff::Timestamp::UNIX_EPOCH);
        let attempt = Attempt { agent, phase, round, status, seconds: 0.0, started_at: at, ended_at: at, error: None };
        Checkpoint { attempt, assessment: Some(work(agent)) }
    })
}

/// Phase 1 alone: the baseline, the agents' advice and the warnings.
pub fn assessed(situation: &Situation) -> Decision {
    let decision =
        Decision::escalated(situation, &phase(1, 1, |agent| agents::assess(agent, situation)), String::new());
    decision.baseline.iter().flat_map(|plan| &plan.findings).chain(&decision.warnings).for_each(shows_its_working);
    decision
}

pub fn recovered(situation: &Situation) -> Decision {
    let mut done = phase(1, 1, |agent| agents::assess(agent, situation)).to_vec();
    let decided = (1..=2).find_map(|round| {
        let plans = solve(
            situation,
            &agents::guidance(situation, &done),
            &Settings { seed: 1, iterations: Some(3000), tier: 1 },
            &|| 0.0,
        )
        .plans;
        done.extend(phase(2, round, |agent| agents::review(agent, situation, &plans, &done)));
        if let Ranking::Decided(decision) = arbitrate(situation, &done, &plans, round) { Some(*decision) } else { None }
    });
    let decision = decided.unwrap();
    decision.options.iter().flat_map(|plan| &plan.findings).for_each(shows_its_working);
    decision
}

/// The crew agent on a plan that no solver made: every leg as scheduled, with these changes of duty.
pub fn crew_verdict(situation: &Situation, work: Value) -> Vec<Finding> {
    let mut plan = json!(
        solve(situation, &Default::default(), &Settings { seed: 1, iterations: Some(1), tier: 1 }, &|| 1.0).plans[0]
    );
    (plan["flights"], plan["work"]) = (json!([]), work);
    let review = agents::review(Agent::CrewCompliance, situation, &[serde_json::from_value(plan).unwrap()], &[]);
    serde_json::from_value(json!(review)["reviews"][0]["findings"].take()).unwrap()
}

/// Holds for every finding that any test meets.
fn shows_its_working(finding: &Finding) {
    let working = &finding.working;
    assert!(!finding.text.is_empty() && !working.citation.is_empty(), "{finding:?}");
    assert!(!working.inputs.is_empty() || !working.arithmetic.is_empty(), "no working: {finding:?}");
    let names_a_law = finding.rule.contains(|letter: char| letter.is_ascii_digit());
    assert!(!names_a_law || !working.citation.starts_with("The airline's own"), "not cited: {finding:?}");
    assert_eq!(finding.consent_by.is_some(), finding.legality == Legality::NeedsConsent, "{finding:?}");
}

impl Airline {
    pub fn audit(&self) -> Audit {
        self.audited(None)
    }

    /// What ended before `now` is history.
    pub fn audit_from(&self, now: Time) -> Audit {
        self.audited(Some(now))
    }

    fn audited(&self, now: Option<Time>) -> Audit {
        let audit = agents::audit(&Situation::undisturbed(network(self.files()), now).unwrap());
        audit.findings.iter().for_each(shows_its_working);
        audit
    }

    pub fn assess(&self, now: Time, events: &[Value]) -> Decision {
        assessed(&situation(self.files(), now, events))
    }

    pub fn waits(&self, now: Time, events: &[Value]) -> PlanView {
        self.assess(now, events).baseline.unwrap()
    }

    pub fn recovers(&self, now: Time, events: &[Value]) -> Decision {
        recovered(&situation(self.files(), now, events))
    }

    /// Why the folder does not load.
    pub fn refusal(&self) -> String {
        load_network(self.files()).map(drop).unwrap_err().to_string()
    }
}

pub trait Judged {
    fn all(&self) -> &[Finding];

    fn lines(&self) -> String {
        self.all().iter().map(|finding| format!("\n{} {}", finding.legality, finding.line())).collect()
    }

    fn has(&self, rule: &str) -> bool {
        self.all().iter().any(|finding| finding.rule == rule)
    }

    /// The worst finding whose line holds `words`, and among those the thinnest.
    #[track_caller]
    fn about(&self, words: &str) -> &Finding {
        let found = self.all().iter().filter(|finding| finding.line().contains(words));
        let Some(worst) = found.min_by_key(|finding| (std::cmp::Reverse(finding.legality), finding.margin_minutes))
        else {
            panic!("nothing says {words:?} in{}", self.lines())
        };
        worst
    }

    /// The verdict on a member's last flight duty.
    #[track_caller]
    fn flight_duty(&self, member: &str) -> &Finding {
        let duties = self.all().iter().filter(|finding| finding.subject == member && finding.fatigue_risk.is_some());
        let Some(last) = duties.max_by_key(|finding| finding.input("report")) else {
            panic!("no flight duty for {member} in{}", self.lines())
        };
        last
    }

    /// Asserts the verdict, and that the findings short of legal are under exactly these rules.
    #[track_caller]
    fn is(&self, legality: Legality, rules: &[&str]) {
        let breaches = self.all().iter().filter(|finding| finding.legality != Legality::Legal);
        let worst = breaches.clone().map(|finding| finding.legality).max().unwrap_or(Legality::Legal);
        let broken: std::collections::BTreeSet<&str> = breaches.map(|finding| finding.rule.as_str()).collect();
        assert_eq!((worst, broken), (legality, rules.iter().copied().collect()), "{}", self.lines());
    }

    #[track_caller]
    fn is_legal(&self) {
        self.is(Legality::Legal, &[]);
    }

    #[track_caller]
    fn breaks(&self, rule: &str) {
        self.is(Legality::Illegal, &[rule]);
    }
}

impl Judged for Vec<Finding> {
    fn all(&self) -> &[Finding] {
        self
    }
}

impl Judged for Audit {
    fn all(&self) -> &[Finding] {
        &self.findings
    }
}

impl Judged for PlanView {
    fn all(&self) -> &[Finding] {
        &self.findings
    }
}

pub trait Inputs {
    fn input(&self, name: &str) -> &str;

    fn time(&self, name: &str) -> Time {
        self.input(name).parse().unwrap()
    }
}

impl Inputs for Finding {
    fn input(&self, name: &str) -> &str {
        self.working.inputs.get(name).unwrap_or_else(|| panic!("no input {name} in {self:?}"))
    }
}

/// One item of a plan's cost, as it is printed.
pub fn item(plan: &PlanView, item: Item) -> String {
    plan.cost.items.get(&item).copied().unwrap_or(Money::ZERO).to_string()
}
