//! The handoff policy's file, and which of its rules holds for a pair of agents.

use std::cmp::Reverse;
use std::sync::{Arc, LazyLock};

use model::network::Network;
use serde::Deserialize;
use text::keywords;
use text::parsing::{from_table, parse_toml};
use text::problem::{Problems, quoted, suggestion};
use tiers::delegation::{Permission, REGISTRY, Registration};

use super::contents::FIELDS;

const FILE: &str = "handoffs.toml";
const GROUPS: [(&str, Permission); 2] = [("safety", Permission::Veto), ("business", Permission::Advise)];

keywords!(
    /// From the one that passes least.
    pub Mode { Minimal = "minimal", Scoped = "scoped", Full = "full" }
);

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Policy {
    /// Off, every pair is `full`.
    scoping: bool,
    default: Mode,
    /// For a `scoped` default.
    allow: Vec<String>,
    /// For every pair.
    block: Vec<String>,
    rule: Vec<Rule>,
    #[serde(skip)]
    damaged: bool,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Rule {
    from: String,
    to: String,
    mode: Mode,
    #[serde(default)]
    allow: Vec<String>,
    #[serde(default)]
    block: Vec<String>,
}

/// What holds for one pair.
pub(super) struct PairPolicy<'a> {
    pub mode: Mode,
    pub rule: String,
    pub allow: Vec<&'a str>,
    pub block: Vec<&'a str>,
}

impl Default for Policy {
    fn default() -> Self {
        let (allow, block, rule) = Default::default();
        Self { scoping: true, default: Mode::Minimal, allow, block, rule, damaged: false }
    }
}

/// How closely a pattern fits an agent: 2 for its name, 1 for its group or a start such as `crew_*`, 0 for `*`.
fn fit(pattern: &str, agent: &Registration) -> Option<u8> {
    let in_group = GROUPS.iter().any(|(group, mark)| *group == pattern && agent.permissions.contains(mark));
    match pattern.strip_suffix('*') {
        Some(start) => agent.name.starts_with(start).then_some(u8::from(!start.is_empty())),
        None if pattern == agent.name => Some(2),
        None => in_group.then_some(1),
    }
}

fn check_fields(place: &str, paths: &[String], problems: &mut Problems) {
    let names = |path: &str, field: &str| {
        let mut steps = field.split('.');
        path.split('.').all(|step| steps.next().is_some_and(|own| step == "*" || step == own))
    };
    for path in paths.iter().filter(|path| !FIELDS.iter().any(|field| names(path, field))) {
        let hint = suggestion(path, FIELDS.iter().copied());
        problems.add(place, format_args!("{} is not a field{hint}; correct it or remove it", quoted(path)));
    }
}

impl Policy {
    pub const BUILT_IN: &str = include_str!("../../../data/handoffs.toml");

    pub fn parse(text: &str) -> Result<Self, Problems> {
        let policy: Self = from_table(FILE, parse_toml(FILE, text)?)?;
        let mut problems = Problems::default();
        let mut check = |place: String, mode: Mode, allow: &[String], block: &[String]| {
            check_fields(&format!("{place}allow"), allow, &mut problems);
            check_fields(&format!("{place}block"), block, &mut problems);
            if mode != Mode::Scoped && !allow.is_empty() {
                problems.add(format_args!("{place}allow"), format_args!("does nothing in {mode}; use the mode scoped"));
            }
        };
        check(format!("{FILE}, "), policy.default, &policy.allow, &policy.block);
        for (rule, number) in policy.rule.iter().zip(1..) {
            check(format!("{FILE}, rule {number}, "), rule.mode, &rule.allow, &rule.block);
        }
        for (rule, number) in policy.rule.iter().zip(1..) {
            for (key, pattern) in [("from", &rule.from), ("to", &rule.to)] {
                if REGISTRY.iter().all(|agent| fit(pattern, agent).is_none()) {
                    let hint = suggestion(pattern, REGISTRY.iter().map(|agent| agent.name));
                    let what = format_args!("{} fits no agent{hint}; name one, safety, business or *", quoted(pattern));
                    problems.add(format_args!("{FILE}, rule {number}, {key}"), what);
                }
            }
        }
        problems.or(policy)
    }

    /// The network's own, or else the built-in one.
    pub fn of(network: &Network) -> Arc<Self> {
        static BUILT_IN: LazyLock<Arc<Policy>> = LazyLock::new(|| Arc::new(Policy::or_closed(Policy::BUILT_IN)));
        network.own_handoffs.as_deref().map_or_else(|| BUILT_IN.clone(), |text| Arc::new(Self::or_closed(text)))
    }

    /// A text that cannot be read gives a policy that passes only what binds.
    pub fn or_closed(text: &str) -> Self {
        Self::parse(text).unwrap_or_else(|_| Self { damaged: true, ..Self::default() })
    }

    /// The closest fit wins. A tie goes to the mode that passes less, then to the closer receiver, then to the first.
    pub(super) fn terms(&self, from: &str, to: &str) -> PairPolicy<'_> {
        let find = |name: &str| REGISTRY.iter().find(|agent| agent.name == name);
        let (Some(sender), Some(receiver), false) = (find(from), find(to), self.damaged) else {
            let rule = if self.damaged { "error: the policy cannot be read" } else { "error: no such agent" };
            return PairPolicy { mode: Mode::Minimal, rule: rule.to_owned(), allow: Vec::new(), block: Vec::new() };
        };
        let fitting = self.rule.iter().enumerate().filter_map(|(place, rule)| {
            let (from, to) = (fit(&rule.from, sender)?, fit(&rule.to, receiver)?);
            Some((Reverse(from + to), rule.mode, Reverse(to), place))
        });
        let (mode, rule, allow, block) = match fitting.min().map(|(.., place)| (place + 1, &self.rule[place])) {
            Some((number, Rule { from, to, mode, allow, block })) => {
                (*mode, format!("{number}: {from} -> {to}"), allow, block.as_slice())
            }
            None => (self.default, "default".to_owned(), &self.allow, [].as_slice()),
        };
        let (mode, rule) = if self.scoping { (mode, rule) } else { (Mode::Full, "scoping is off".to_owned()) };
        let allow = match mode {
            Mode::Minimal => vec!["recommendation"],
            Mode::Scoped => allow.iter().map(String::as_str).collect(),
            Mode::Full => vec!["*"],
        };
        PairPolicy { mode, rule, allow, block: block.iter().chain(&self.block).map(String::as_str).collect() }
    }
}
