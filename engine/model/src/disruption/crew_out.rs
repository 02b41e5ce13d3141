//! A crew member is unavailable for a period.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::names::sight;
use super::{Applied, Disrupted, Fault, Kind, open, where_and_when};
use crate::cause::Cause;
use crate::network::{Leg, Network};
use crate::news::{News, Who};
use crate::time::{Span, Time};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(inline)]
pub struct CrewOut {
    pub crew_id: String,
    pub from: Time,
    /// Left out while nobody knows.
    #[serde(default = "open::end", deserialize_with = "open::read", skip_serializing_if = "open::is_end")]
    #[schemars(with = "Option<Time>")]
    pub until: Time,
    /// When more will be known of an end that is not.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub next_update: Option<Time>,
    pub cause: Cause,
    /// Where the report puts the member. A leg that is only assumed to have left from there has not.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub airport: Option<String>,
}

impl Kind for CrewOut {
    fn subject(&self) -> Disrupted<'_> {
        Disrupted::Member(&self.crew_id)
    }

    fn period(&self) -> Option<Span> {
        Some(Span::new(self.from, self.until))
    }

    fn apply(&mut self, news: &mut News, network: &mut Arc<Network>, now: Time) -> Result<Applied, Fault> {
        let (id, span) =
            (network.find_crew(&self.crew_id).map_err(|what| ("crew_id", what))?, Span::new(self.from, self.until));
        self.crew_id.clone_from(&network.crew[id].id);
        news.absences[id].push((span, self.cause));
        sight(news, network, now, Who::Member(id), span, &mut self.airport)?;
        Ok(Applied::until(self.until))
    }

    fn stands(&self, network: &Network, _: Option<&Leg>, _: Time) -> bool {
        network.find_crew(&self.crew_id).is_ok()
    }

    fn describe(&self, now: Time) -> String {
        let period = where_and_when(self.airport.as_deref(), Span::new(self.from, self.until), self.next_update, now);
        format!("{} is unavailable {period}", self.crew_id)
    }
}
