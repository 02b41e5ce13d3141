//! From one search or several, each with a seed of its own, to the plans that go before the agents.

use std::collections::BTreeMap;

use model::network::LegId;
use model::operation::Operation;
use model::plan::{Aim, Plan};
use model::situation::Situation;
use serde::{Deserialize, Serialize};

use super::aim_search::Found;
use super::guidance::Guidance;
use super::{Clock, Search, Settings, Solution, rebooked, seek_each_aim, why_not};

/// What one search found.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Candidates {
    pub(super) waiting: Plan,
    pub(super) found: Vec<Found>,
    /// One for each of the what-if's `why_not`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) answers: Vec<Plan>,
    pub(super) search: Search,
}

/// Search 0 uses the seed as it is, so more searches never do worse than one.
pub fn find_plans(
    situation: &Situation,
    guidance: &Guidance,
    settings: &Settings,
    number: u8,
    clock: Clock,
) -> Candidates {
    let seed = settings.seed ^ (u64::from(number) << 48);
    let mut candidates = seek_each_aim(situation, guidance, &Settings { seed, ..*settings }, clock);
    candidates.search.seed = settings.seed;
    candidates
}

impl Candidates {
    /// Keeps the better plan for each aim, and of equals its own.
    pub fn merged(mut self, other: Self) -> Self {
        let mut best: BTreeMap<Aim, Found> = BTreeMap::new();
        for found in self.found.into_iter().chain(other.found) {
            if best.get(&found.plan.aim).is_none_or(|held| found.score() < held.score()) {
                best.insert(found.plan.aim, found);
            }
        }
        self.found = best.into_values().collect();
        self.search.searches += other.search.searches;
        self.search.iterations += other.search.iterations;
        self.search.feasible |= other.search.feasible;
        self.search.cut_short |= other.search.cut_short;
        self
    }

    /// Plans that differ from each other: waiting first, then those for `why_not`, and a person's own last. If an aim finds nothing legal, its
    /// nearest plan is given only when no aim does, so that the agents can say what stands in the way.
    pub fn choose(self, situation: &Situation) -> Solution {
        let mut solution = Solution { plans: vec![self.waiting], search: self.search };
        solution.add_nearest(situation, self.found);
        solution.plans.extend(self.answers);
        solution.plans.extend(own_plan(situation));
        solution
    }
}

pub fn own_plan(situation: &Situation) -> Option<Plan> {
    situation.own_plan.as_ref().map(|plan| rebooked(situation, plan))
}

/// A search for one aim may come upon the best plan for another, so plans are named for what they turn out to be.
fn rename(found: &mut Vec<Found>) {
    let Some(sought) = found.iter().position(|found| found.plan.aim == Aim::Cheapest) else { return };
    let cheaper = |place: &usize| !found[*place].needs_consent && found[*place].price < found[sought].price;
    if let Some(place) = (0..found.len()).filter(cheaper).min_by_key(|place| found[*place].price) {
        found.swap(sought, place);
        (found[sought].plan.aim, found[place].plan.aim) = (Aim::Cheapest, Aim::Alternative);
    }
    // One that needs no consent after all is only a second try at the cheapest.
    found.retain(|found| !matches!(found.plan.aim, Aim::WithConsent | Aim::WithPermit) || found.needs_consent);
    let least = |measure: fn(&Found) -> i64| found.iter().filter(|found| !found.needs_consent).map(measure).min();
    let (minutes, changes) = (least(|found| found.passenger_minutes), least(|found| found.changes));
    for found in found {
        let beaten = match found.plan.aim {
            Aim::Passengers => minutes.is_some_and(|least| least < found.passenger_minutes),
            Aim::FewestChanges => changes.is_some_and(|least| least < found.changes),
            _ => false,
        };
        if beaten {
            found.plan.aim = Aim::Alternative;
        }
    }
}

impl Solution {
    fn add_nearest(&mut self, situation: &Situation, mut found: Vec<Found>) {
        let fewest_faults = found.iter().map(|found| found.faults).min();
        found.retain(|found| Some(found.faults) == fewest_faults);
        let mut found = super::settling::settle(situation, found);
        rename(&mut found);
        found.into_iter().for_each(|found| self.add(found.plan));
    }

    pub(super) fn add(&mut self, new: Plan) {
        let sought = self.plans.iter().take_while(|plan| !matches!(plan.aim, Aim::WhyNot | Aim::Own)).count();
        let same =
            |plan: &Plan| plan.same_operation(&new) && (plan.aim != Aim::Waiting || plan.journeys == new.journeys);
        if !self.plans[..sought].iter().any(same) {
            self.plans.insert(sought, new);
        }
    }

    /// For when what-if constraints may leave nothing legal. It adds a plan that keeps them whatever rule that breaks,
    /// and plans sought without them. The agents' verdicts on those show what collides.
    pub fn add_witnesses(&mut self, mut situation: Situation, guidance: &Guidance, settings: &Settings, clock: Clock) {
        let constraints = std::mem::take(&mut situation.constraints);
        if constraints.is_empty() {
            return;
        }
        let mut forced = Operation::new(&situation, &Plan::waiting(&situation));
        let must_fly: Vec<LegId> = forced.legs().filter(|leg| constraints.must_fly(&situation, *leg)).collect();
        must_fly.into_iter().for_each(|leg| forced.flights[leg].cancelled = false);
        self.add(rebooked(
            &situation,
            &why_not::forced(&situation, &forced.plan(Aim::SameAircraft), &constraints.given),
        ));
        self.add_nearest(&situation, seek_each_aim(&situation, guidance, settings, clock).found);
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use formats::folder::read_folder;
    use formats::sample;

    use super::*;

    #[test]
    fn searches_differ_and_merging_keeps_the_best_for_each_aim() {
        let sample = sample::generate(sample::DEFAULT_AIRCRAFT, sample::DEFAULT_SEED);
        let (network, now) = (Arc::new(read_folder(sample.files).unwrap()), sample.event.at.unwrap());
        let closure = reports::read("FRA closed 0900-1200Z", &network, now).unwrap();
        let situation = Situation::new(network, now, &closure).unwrap();
        let guidance = Guidance::default();
        let settings = Settings { seed: 3, iterations: Some(600), tier: 3 };
        let each = [0, 1, 2].map(|number| find_plans(&situation, &guidance, &settings, number, &|| 0.0));
        let scores = |of: &Candidates| -> BTreeMap<Aim, (i64, i64)> {
            of.found.iter().map(|found| (found.plan.aim, (found.faults, found.cost))).collect()
        };
        assert_ne!(scores(&each[0]), scores(&each[1]));

        let merged = each.clone().into_iter().reduce(Candidates::merged).unwrap();
        assert_eq!((merged.search.seed, merged.search.searches), (3, 3));
        for aim in scores(&each[0]).keys() {
            assert_eq!(Some(scores(&merged)[aim]), each.iter().map(|one| scores(one)[aim]).min());
        }
    }
}
