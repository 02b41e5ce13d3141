//! Verdicts, each with its rule, subject, margin and working.

use std::collections::BTreeMap;
use std::fmt::Display;

use serde::{Deserialize, Serialize};
use text::keywords;

use crate::time::{Length, Minutes, Time};

keywords!(pub Agent {
    CrewCompliance = "crew_compliance", Maintenance = "maintenance", Regulatory = "regulatory", Network = "network",
    GuestExperience = "guest_experience", Cargo = "cargo", Finance = "finance",
});

impl Agent {
    pub const ALL: [Self; 7] = [
        Self::CrewCompliance,
        Self::Maintenance,
        Self::Regulatory,
        Self::Network,
        Self::GuestExperience,
        Self::Cargo,
        Self::Finance,
    ];

    /// A safety agent's verdict binds; a business agent advises.
    pub fn is_safety(self) -> bool {
        self <= Self::Regulatory
    }
}

keywords!(
    /// From best to worst, so that a plan takes the greatest of its findings.
    pub Legality { Legal = "legal", NeedsConsent = "needs_consent", Unknown = "unknown", Illegal = "illegal" }
);

impl Legality {
    pub fn may_be_offered(self) -> bool {
        self <= Self::NeedsConsent
    }

    pub fn worst<'a>(findings: impl IntoIterator<Item = &'a Finding>) -> Self {
        findings.into_iter().map(|finding| finding.legality).max().unwrap_or(Self::Legal)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
pub struct Finding {
    pub agent: Agent,
    pub rule: String,
    pub subject: String,
    pub legality: Legality,
    /// Time to spare; negative past the limit, and null where the rule is not about time.
    pub margin_minutes: Option<Minutes>,
    pub text: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub leg: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub limit_minutes: Option<Minutes>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub consent_by: Option<String>,
    /// The share of its limit that a flight duty uses.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fatigue_risk: Option<f64>,
    /// The latest that a duty's last leg can leave with no extension.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub latest_off_block: Option<Time>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cure: Option<String>,
    pub working: Working,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
pub struct Working {
    pub inputs: BTreeMap<String, String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub table_row: Option<String>,
    pub arithmetic: Vec<String>,
    pub citation: String,
}

/// The start of a rule's short name, and the instrument that it stands for.
pub type Citation = (&'static str, &'static str);

/// A rule's short name, written out with the instrument that it belongs to.
fn cite(rule: &str, citations: &[Citation]) -> String {
    let known = citations.iter().find_map(|(short, long)| Some(format!("{long}{}", rule.strip_prefix(short)?)));
    known.unwrap_or_else(|| format!("The airline's own data and settings: {rule}"))
}

impl Finding {
    /// [`Verdicts`] fills in the agent, legality, margin and citation.
    pub fn new(rule: &str, subject: impl Into<String>, text: impl Into<String>) -> Self {
        Self {
            agent: Agent::Finance,
            rule: rule.to_owned(),
            subject: subject.into(),
            legality: Legality::Unknown,
            margin_minutes: None,
            text: text.into(),
            leg: None,
            limit_minutes: None,
            consent_by: None,
            fatigue_risk: None,
            latest_off_block: None,
            cure: None,
            working: Working::default(),
        }
    }

    /// It needs a commander's discretion, or the crew's own agreement, which no office can give.
    pub fn is_for_the_commander(&self) -> bool {
        self.consent_by.is_some() && self.agent == Agent::CrewCompliance
    }

    /// Subject, verdict and rule in one line.
    pub fn line(&self) -> String {
        format!("{}: {} ({})", self.subject, self.text, self.rule)
    }

    pub fn input(mut self, name: &str, value: impl Display) -> Self {
        self.working.inputs.insert(name.to_owned(), value.to_string());
        self
    }

    pub fn step(mut self, arithmetic: String) -> Self {
        self.working.arithmetic.push(arithmetic);
        self
    }

    pub fn row(mut self, row: String) -> Self {
        self.working.table_row = Some(row);
        self
    }

    pub fn on(mut self, leg: String) -> Self {
        self.leg = Some(leg);
        self
    }

    pub fn consent(mut self, whose: &str) -> Self {
        self.consent_by = Some(whose.to_owned());
        self
    }

    pub fn against(mut self, used: Minutes, limit: Minutes) -> Self {
        self.limit_minutes = Some(limit);
        self.step(format!("limit {} - {} used = {}", Length(limit), Length(used), Length(limit - used)))
    }
}

/// How far from legal something is, for the solver to descend.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub breaches: i32,
    pub consents: i32,
    pub minutes_over: Minutes,
}

/// Where the rules put their verdicts. The solver only counts them, so their words are built on demand.
pub struct Verdicts {
    /// `None` only counts.
    agent: Option<Agent>,
    /// A legal verdict is written out when its margin is no more than this.
    thin: Minutes,
    /// Whether the main verdicts are written out whatever their margin.
    headlines: bool,
    /// Set by each rule: outside the plan's scope, a breach is a warning.
    pub in_scope: bool,
    /// Whether to look outside that scope at all.
    pub everywhere: bool,
    /// Those of the rule that is being checked.
    pub citations: &'static [Citation],
    pub findings: Vec<Finding>,
    pub warnings: Vec<Finding>,
    pub tally: Tally,
    pub checks: u32,
}

impl Verdicts {
    pub fn counting() -> Self {
        let (findings, warnings, tally) = Default::default();
        Self {
            agent: None,
            thin: 0,
            headlines: false,
            in_scope: true,
            everywhere: false,
            citations: &[],
            findings,
            warnings,
            tally,
            checks: 0,
        }
    }

    pub fn written(agent: Agent, thin: Minutes, headlines: bool, everywhere: bool) -> Self {
        Self { agent: Some(agent), thin, headlines, everywhere, ..Self::counting() }
    }

    /// Starts on a subject, and says whether it is to be looked at.
    pub fn enter(&mut self, in_scope: bool) -> bool {
        self.in_scope = in_scope;
        in_scope || self.everywhere
    }

    fn record(&mut self, legality: Legality, margin: Option<Minutes>, headline: bool, build: impl FnOnce() -> Finding) {
        if self.in_scope {
            self.checks += 1;
            if legality != Legality::Legal {
                *if legality == Legality::NeedsConsent {
                    &mut self.tally.consents
                } else {
                    &mut self.tally.breaches
                } += 1;
                self.tally.minutes_over += -margin.unwrap_or(0).clamp(-600, 0);
            }
        }
        let notable = (headline && self.headlines) || margin.is_some_and(|margin| margin <= self.thin);
        if let Some(agent) = self.agent.filter(|_| legality != Legality::Legal || (self.in_scope && notable)) {
            let mut finding = Finding { agent, legality, margin_minutes: margin, ..build() };
            if finding.working.citation.is_empty() {
                finding.working.citation = cite(&finding.rule, self.citations);
            }
            finding.consent_by = finding.consent_by.filter(|_| legality == Legality::NeedsConsent);
            if self.in_scope { &mut self.findings } else { &mut self.warnings }.push(finding);
        }
    }

    /// A verdict that a duty manager always wants to see.
    pub fn headline(&mut self, legality: Legality, margin: Option<Minutes>, build: impl FnOnce() -> Finding) {
        self.record(legality, margin, true, build);
    }

    pub fn judge(&mut self, legality: Legality, margin: Option<Minutes>, build: impl FnOnce() -> Finding) {
        self.record(legality, margin, false, build);
    }

    /// A business agent's observation: it costs money, but it is allowed.
    pub fn note(&mut self, margin: Option<Minutes>, build: impl FnOnce() -> Finding) {
        self.record(Legality::Legal, margin, true, build);
    }

    /// Reaching a limit is legal; passing it by a minute is not.
    pub fn margin(&mut self, margin: Minutes, build: impl FnOnce() -> Finding) {
        self.judge(if margin >= 0 { Legality::Legal } else { Legality::Illegal }, Some(margin), build);
    }

    pub fn at_most(&mut self, used: Minutes, limit: Minutes, build: impl FnOnce() -> Finding) {
        self.margin(limit - used, || build().against(used, limit));
    }

    /// As [`Self::margin`], for a rule that plans meet exactly as a matter of course.
    pub fn not_short(&mut self, margin: Minutes, build: impl FnOnce() -> Finding) {
        if margin < 0 { self.margin(margin, build) } else { self.require(true, build) }
    }

    pub fn require(&mut self, holds: bool, build: impl FnOnce() -> Finding) {
        self.judge(if holds { Legality::Legal } else { Legality::Illegal }, None, build);
    }

    /// A check that holds with so much to spare that there is nothing to say.
    pub fn pass(&mut self) {
        self.checks += u32::from(self.in_scope);
    }

    pub fn unknown(&mut self, build: impl FnOnce() -> Finding) {
        self.judge(Legality::Unknown, None, build);
    }
}
