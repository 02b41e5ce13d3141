//! Disruptions, checked against the network and filed as news.

use std::sync::Arc;

use text::problem::Problems;

use crate::disruption::{Applied, Disruption};
use crate::network::{LegId, Network};
use crate::news::News;
use crate::news::diversions::AlternateLanding;
use crate::time::{DAY, Time};

impl News {
    /// Holds each leg of a decision that was taken back until its passengers and crew can be there.
    pub(super) fn recall(&mut self, network: &Network, now: Time) {
        for (name, recalled) in network.recalled.iter().filter(|(_, recalled)| recalled.earliest + DAY > now) {
            if let Ok(id) = network.find_leg(name) {
                self.holds.entry(id).or_default().push((recalled.earliest, recalled.cause));
            }
        }
    }

    /// Also gives the disruptions with their names in full, and the order of legs once diversions are written in.
    pub(super) fn read(
        network: &mut Arc<Network>,
        now: Time,
        disruptions: &[Disruption],
    ) -> Result<(Self, Vec<Disruption>, Vec<LegId>), Problems> {
        let mut news = Self {
            outages: vec![Vec::new(); network.aircraft.len()],
            absences: vec![Vec::new(); network.crew.len()],
            last_moment: now,
            ..Self::default()
        };
        let mut sequence: Vec<LegId> = (0..network.legs.len()).map(LegId::from).collect();
        let (mut named, mut problems, mut diversions) = (disruptions.to_vec(), Problems::default(), Vec::new());
        for (index, disruption) in named.iter_mut().enumerate() {
            let own_fault = disruption.fault().map(|(field, what)| (field, what.to_owned()));
            match own_fault.map_or_else(|| disruption.kind_mut().apply(&mut news, network, now), Err) {
                Ok(Applied { ends, landing }) => {
                    news.last_moment = news.last_moment.max(ends);
                    diversions.extend(landing.map(|landing| (index, landing)));
                }
                Err((field, what)) => problems.add(format_args!("disruptions[{index}].{field}"), what),
            }
        }
        for &(index, AlternateLanding { leg, arrival, .. }) in &diversions {
            let departure = news.earliest(network, leg);
            if news.cancelled.contains_key(&leg) {
                problems.add(format_args!("disruptions[{index}].leg"), "is also cancelled; keep one of the two");
            } else if arrival <= departure || arrival - departure > DAY {
                let what = format_args!(
                    "is not within a day after the departure at {departure}; check the date and the offset"
                );
                problems.add(format_args!("disruptions[{index}].arrival"), what);
            }
        }
        news.divert(network, &mut sequence, &Vec::from_iter(diversions.iter().map(|(_, diversion)| *diversion)));
        problems.or((news, named, sequence))
    }
}
