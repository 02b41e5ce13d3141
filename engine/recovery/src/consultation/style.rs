//! `prompts.toml`: an airline's own wording for the agents' models.

use std::collections::BTreeMap;

use model::finding::Agent;
use model::situation::Situation;
use serde::Deserialize;
use text::keywords;
use text::parsing::{from_table, parse_toml};
use text::problem::{Problems, quoted};
use text::words::list;
use tiers::delegation::ARBITRATOR;

const FILE: &str = "prompts.toml";
const LONGEST_INSTRUCTIONS: usize = 4000;

keywords!(pub Layout { Xml = "xml", Json = "json" });

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Style {
    layout: Option<Layout>,
    /// By agent, in place of its function's own.
    instructions: BTreeMap<String, String>,
}

impl Style {
    pub fn parse(text: &str) -> Result<Self, Problems> {
        let style: Self = from_table(FILE, parse_toml(FILE, text)?)?;
        let (agents, mut problems) = (Agent::ALL.map(Agent::word).into_iter().chain([ARBITRATOR]), Problems::default());
        for (name, text) in &style.instructions {
            let place = format_args!("{FILE}, instructions");
            if !agents.clone().any(|agent| agent == name) {
                problems.add(place, format_args!("{} has no prompt; use {}", quoted(name), list(agents.clone(), 8)));
            } else if text.trim().is_empty() || text.len() > LONGEST_INSTRUCTIONS {
                problems.add(place, format_args!("{name} must have 1 to {LONGEST_INSTRUCTIONS} bytes; correct it"));
            }
        }
        problems.or(style)
    }

    pub fn layout(&self) -> Layout {
        self.layout.unwrap_or(Layout::Xml)
    }

    pub fn instructions(&self, agent: &str) -> Option<&str> {
        self.instructions.get(agent).map(String::as_str)
    }

    /// The file was checked when the network was read. Should this build not take it, the built-in wording is safe.
    pub fn of(situation: &Situation) -> Self {
        situation.network.own_prompts.as_deref().and_then(|text| Style::parse(text).ok()).unwrap_or_default()
    }
}
