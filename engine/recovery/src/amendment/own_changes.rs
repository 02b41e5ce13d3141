//! Changes to the stored network that the airline made by itself. They are facts, so no rule can refuse them.

use std::sync::Arc;

use model::disruption::{Cancellation, Disruption, Diversion};
use model::network::{Defect, HangarSlot, Network, Subject};
use model::operation::Operation;
use model::situation::Scope;
use model::time::{Span, Time};
use model::what_if::{OwnLeg, WhatIf};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use solver::supposing;
use text::problem::{Problems, quoted};

use super::recheck::by_the_rules;
use super::written::written;
use crate::arbitration::PlanView;

const LONGEST_TEXT_BYTES: usize = 2000;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Changes {
    /// New times, aircraft or crew, and cancellations, in the shape that a result gives legs.
    pub legs: Vec<OwnLeg>,
    remarks: Vec<NewRemark>,
    defects: Vec<NewDefect>,
    repairs: Vec<Repair>,
    maintenance: Vec<NewSlot>,
}

/// Takes the place of the remark on one leg, aircraft or crew member.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct NewRemark {
    leg: Option<String>,
    tail: Option<String>,
    crew_id: Option<String>,
    text: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct NewDefect {
    tail: String,
    item: String,
    /// A, B, C or D.
    category: String,
    found: Time,
    /// The interval of a category A item.
    days: Option<u16>,
    #[serde(default)]
    restrictions: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Repair {
    tail: String,
    item: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct NewSlot {
    tail: String,
    airport: String,
    start: Time,
    end: Time,
}

type Fault = (&'static str, String);

impl Changes {
    pub fn of_legs(legs: Vec<OwnLeg>) -> Self {
        Self { legs, ..Self::default() }
    }

    /// The changed network, and the rules' view of any changed legs. `disruptions` are those that stand at `now`.
    pub fn make(
        &self,
        network: &Arc<Network>,
        now: Time,
        disruptions: &[Disruption],
    ) -> Result<(Network, Option<PlanView>), Problems> {
        let (mut changed, view) =
            self.fly(network, now, disruptions).map_err(|it| it.renamed("what_if.plan", "legs"))?;
        let mut problems = Problems::default();
        let mut note = |list: &str, index: usize, made: Result<(), Fault>| {
            if let Err((field, what)) = made {
                problems.add(format_args!("{list}[{index}].{field}"), what);
            }
        };
        self.remarks.iter().enumerate().for_each(|(index, it)| note("remarks", index, it.make(&mut changed)));
        self.repairs.iter().enumerate().for_each(|(index, it)| note("repairs", index, it.make(&mut changed)));
        self.defects.iter().enumerate().for_each(|(index, it)| note("defects", index, it.make(&mut changed)));
        self.maintenance.iter().enumerate().for_each(|(index, it)| note("maintenance", index, it.make(&mut changed)));
        changed.defects.sort();
        changed.hangar_slots.sort();
        changed.hangar_slots.dedup();
        problems.or((changed, view))
    }

    fn fly(
        &self,
        network: &Arc<Network>,
        now: Time,
        disruptions: &[Disruption],
    ) -> Result<(Network, Option<PlanView>), Problems> {
        if self.legs.is_empty() {
            return Ok((Network::clone(network), None));
        }
        let what_if = WhatIf { plan: Some(self.legs.clone()), ..WhatIf::default() };
        // Any other cancellation or diversion would be written in with these legs, though nobody has decided on it.
        let is_meant = |disruption: &&Disruption| match disruption {
            Disruption::Cancellation(Cancellation { leg, .. }) | Disruption::Diversion(Diversion { leg, .. }) => {
                self.legs.iter().any(|own| own.is_part_of(network, leg))
            }
            _ => true,
        };
        let mut disruptions: Vec<Disruption> = disruptions.iter().filter(is_meant).cloned().collect();
        let names: Vec<String> = self.legs.iter().map(|own| own.leg.clone()).collect();
        let planned = |disruptions: &[Disruption]| -> Result<_, Problems> {
            let situation = Scope::find(network, now, disruptions, &[], &names)?.situation;
            let situation = supposing(situation.only_what_changes(), &what_if)?;
            let plan = solver::own_plan(&situation).ok_or_else(|| Problems::one("legs", "give no plan"))?;
            Ok((situation, plan))
        };
        let (situation, plan) = planned(&disruptions)?;
        let view = by_the_rules(&situation, &plan).explained(&situation, &plan);
        // So would what a closure does to flights in the air, unless these legs are a plan for it that adds some.
        if names.iter().all(|name| network.find_leg(name).is_ok()) {
            disruptions.retain(|disruption| !matches!(disruption, Disruption::Airport(_)));
        }
        let (situation, plan) = planned(&disruptions)?;
        Ok((written(network, &Operation::new(&situation, &plan)), Some(view)))
    }
}

fn text(field: &'static str, text: &str) -> Result<String, Fault> {
    match text.len() > LONGEST_TEXT_BYTES {
        true => Err((field, format!("is longer than {LONGEST_TEXT_BYTES} bytes; shorten it"))),
        false => Ok(text.trim().to_owned()),
    }
}

fn keep(network: &mut Network, subject: Subject) {
    if !network.keeps(subject) {
        network.subjects.push(subject);
    }
}

impl NewRemark {
    fn make(&self, network: &mut Network) -> Result<(), Fault> {
        let remarks = match (&self.leg, &self.tail, &self.crew_id) {
            (Some(leg), None, None) => {
                let id = network.find_leg(leg).map_err(|what| ("leg", what))?;
                &mut network.legs[id].remarks
            }
            (None, Some(tail), None) => {
                let id = network.find_tail(tail).map_err(|what| ("tail", what))?;
                &mut network.aircraft[id].remarks
            }
            (None, None, Some(member)) => {
                let id = network.find_crew(member).map_err(|what| ("crew_id", what))?;
                &mut network.crew[id].remarks
            }
            _ => return Err(("text", "needs one subject; give one of leg, tail and crew_id".into())),
        };
        *remarks = text("text", &self.text)?;
        Ok(())
    }
}

impl NewDefect {
    fn make(&self, network: &mut Network) -> Result<(), Fault> {
        let (tail, item) = (network.find_tail(&self.tail).map_err(|what| ("tail", what))?, text("item", &self.item)?);
        if item.is_empty() {
            return Err(("item", "is blank; name the deferred item".into()));
        }
        let category = Some(self.category.parse().map_err(|what| ("category", what))?);
        keep(network, Subject::Defects);
        network.defects.retain(|defect| (defect.tail, &defect.item) != (tail, &item));
        network.defects.push(Defect {
            tail,
            item,
            category,
            found: Some(self.found),
            restrictions: self.restrictions.iter().map(|word| word.trim().to_lowercase()).collect(),
            days: self.days.map(i32::from),
            flight_days: None,
            flight_minutes: None,
            cycles: None,
            minutes_used: None,
            cycles_used: None,
            flight_days_used: None,
            extended: false,
        });
        Ok(())
    }
}

impl Repair {
    fn make(&self, network: &mut Network) -> Result<(), Fault> {
        let tail = network.find_tail(&self.tail).map_err(|what| ("tail", what))?;
        let is_meant = |defect: &Defect| defect.tail == tail && defect.item.eq_ignore_ascii_case(self.item.trim());
        if !network.defects.iter().any(is_meant) {
            return Err(("item", format!("{} is not deferred on this aircraft; correct it", quoted(&self.item))));
        }
        network.defects.retain(|defect| !is_meant(defect));
        Ok(())
    }
}

impl NewSlot {
    fn make(&self, network: &mut Network) -> Result<(), Fault> {
        let tail = network.find_tail(&self.tail).map_err(|what| ("tail", what))?;
        let unserved = || ("airport", format!("{} is not in the network; use its IATA code", quoted(&self.airport)));
        let airport = network.find_airport(&self.airport).ok_or_else(unserved)?;
        if self.end <= self.start {
            return Err(("end", "is not after start; check the date and the offset".into()));
        }
        keep(network, Subject::Maintenance);
        network.hangar_slots.push(HangarSlot {
            tail,
            span: Span::new(self.start, self.end),
            airport,
            clears: Vec::new(),
        });
        Ok(())
    }
}
