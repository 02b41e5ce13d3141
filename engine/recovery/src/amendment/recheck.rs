//! The check before an approval: whether a plan still holds, on the data and the news as they are now.

use std::collections::BTreeSet;
use std::sync::Arc;

use changes::{Carried, carry};
use model::disruption::Disruption;
use model::ends::CHANCES;
use model::finding::Agent;
use model::network::{DutyId, LegId, Network, numbered};
use model::operation::Operation;
use model::plan::Plan;
use model::reported::{Reported, outstanding};
use model::situation::{Scope, Situation};
use model::time::{Minutes, Time};
use text::problem::Problems;
use text::words::list;

use super::part;
use super::written::written;
use crate::agents::reviewed;
use crate::arbitration::{LegView, PlanView};

/// A plan may call a standby with the least notice there is, and would then be too late a minute after it was made.
const TIME_TO_DECIDE: Minutes = 5;
const MOST_NAMED: usize = 3;

/// An option, with all that it was made on.
pub struct Proposal<'a> {
    pub situation: &'a Situation,
    /// The stored network behind `situation`.
    pub made_on: &'a Network,
    /// Every report that stood then, in its scope or not.
    pub reports: &'a [Reported],
    pub plan: &'a Plan,
    /// As the approver saw it.
    pub option: &'a PlanView,
    /// The only legs to decide now, by name.
    pub part: Option<&'a [String]>,
    /// The schedule as decided, if the plan was made with decisions taken back.
    pub decided: Option<&'a Network>,
}

pub struct Amended {
    pub network: Network,
    /// The ids of the bookings whose journeys it changes.
    pub affected: Vec<String>,
    /// Set if that is only a part of the option.
    pub part: Option<PlanView>,
}

/// Why an option cannot be carried out, as a sentence.
#[derive(Debug, PartialEq)]
pub enum Obstacle {
    /// A fresh solve may find another.
    News(String),
    /// The option holds, but not the part of it that was named.
    Part(String),
}

impl From<Obstacle> for String {
    fn from((Obstacle::News(reason) | Obstacle::Part(reason)): Obstacle) -> Self {
        reason
    }
}

/// The moment as of which a plan that was made at `made` is judged.
pub fn time_for_approval(made: Time, clock: Time) -> Time {
    made.max(clock - TIME_TO_DECIDE)
}

/// Every agent's rules on one plan, with no model.
pub fn by_the_rules(situation: &Situation, plan: &Plan) -> PlanView {
    let operation = Operation::new(situation, plan);
    let reviews = Agent::ALL.map(|agent| reviewed(agent, &operation));
    PlanView::new(situation, plan, reviews.each_ref().map(Some))
}

fn left(network: &Network, now: Time, reports: &[Reported]) -> Vec<Disruption> {
    outstanding(network, now, reports).into_iter().flatten().collect()
}

fn unfit(problems: Problems) -> String {
    format!("the reports no longer fit: {problems}")
}

/// The whole operation with all that stands, as the day will most likely go. Reports that no longer fit together are
/// left out, the later first, so that one of them cannot hide the day.
pub fn live(network: &Arc<Network>, now: Time, reports: &[Reported]) -> Result<Situation, Problems> {
    let with = |disruptions: &[Disruption]| Situation::new(network.clone(), now, disruptions);
    let mut disruptions = left(network, now, reports);
    loop {
        match with(&disruptions) {
            Err(_) if !disruptions.is_empty() => {
                let counts = Vec::from_iter(1..disruptions.len());
                disruptions.remove(counts.partition_point(|count| with(&disruptions[..*count]).is_ok()));
            }
            situation => return situation?.likely(),
        }
    }
}

impl Proposal<'_> {
    fn situation_on(&self, network: &Arc<Network>, now: Time, reports: &[Reported]) -> Result<Situation, String> {
        let situation = Situation::new(network.clone(), now, &left(network, now, reports));
        Ok(situation.and_then(|it| it.assuming(self.situation)).map_err(unfit)?.only_what_changes())
    }

    /// The network with all of the plan written in and nothing else, or why the plan no longer holds. `standing` is
    /// every report that stands.
    pub fn carry_out(&self, network: &Arc<Network>, clock: Time, standing: &[Reported]) -> Result<Amended, Obstacle> {
        let id = &self.option.id;
        let checked = self.check(network, time_for_approval(self.situation.now, clock), standing);
        let (situation, plan, amended) =
            checked.map_err(|why| Obstacle::News(format!("Option {id} no longer holds: {why}.")))?;
        let operation = Operation::new(&situation, &plan);
        let Some(legs) = self.part else {
            return Ok(Amended { network: amended, affected: rules::journeys::affected(&operation), part: None });
        };
        let alone = part::alone(&operation, &plan, legs);
        let (part, view) = alone.map_err(|why| Obstacle::Part(format!("Option {id} cannot be approved so: {why}.")))?;
        let (operation, part) = (Operation::new(&situation, &part), Some(PlanView { id: id.clone(), ..view }));
        Ok(Amended { network: written(network, &operation), affected: rules::journeys::affected(&operation), part })
    }

    /// Gives the situation now, the plan in its terms, and the network that follows.
    fn check(
        &self,
        network: &Arc<Network>,
        now: Time,
        standing: &[Reported],
    ) -> Result<(Situation, Plan, Network), String> {
        // A trouble with no estimate has the legs of its last end, though the plan was made for a sooner one.
        let longest = self.situation.next_update().map(|_| self.situation.clone().ending(CHANCES.len() - 1));
        let longest = longest.transpose().map_err(unfit)?;
        let disturbed = self.situation.disturbed().chain(longest.iter().flat_map(Situation::disturbed));
        let own = Vec::from_iter(disturbed.map(|leg| self.situation.name(leg)));
        let scope = Scope::find(network, now, &left(network, now, self.reports), &[], &own).map_err(unfit)?;
        let situation = scope.situation.assuming(self.situation).map_err(unfit)?;
        let situation = situation.only_what_changes().heeding(&self.situation.heeded.all());
        let carried = carry(self.situation, self.plan, &situation.network)?;
        let operation = Operation::new(&situation, &carried.plan);
        is_in_time(&operation, &carried.legs)?;
        has_seats(&operation, &carried.plan)?;
        let view = by_the_rules(&situation, &carried.plan);
        self.passes(&view)?;

        let amended = Arc::new(written(network, &operation));
        match self.decided {
            Some(decided) => self.is_as_shown(&view.against(decided, &amended, &situation), network)?,
            None => self.is_as_shown(&view, network)?,
        }
        let news: Vec<Reported> = standing.iter().filter(|report| !self.reports.contains(report)).cloned().collect();
        if !news.is_empty() || network.heard != self.made_on.heard {
            let relied_on = relied_on(&operation, &carried).into_iter().map(|leg| situation.name(leg)).collect();
            let without = self.situation_on(&self.before_later_messages(network, &amended), now, self.reports)?;
            survives(self, &amended, &without, &news, &relied_on)?;
        }
        self.is_still_needed(&self.situation_on(network, now, standing)?)?;
        Ok((situation, carried.plan, Arc::unwrap_or_clone(amended)))
    }

    /// No worse than what the approver saw, and with nothing to read that they did not see.
    fn passes(&self, now: &PlanView) -> Result<(), String> {
        if !now.legality.may_be_offered() {
            let vetoes = now.findings.iter().filter(|finding| !finding.legality.may_be_offered());
            return Err(list(vetoes.map(|finding| finding.line()), MOST_NAMED));
        }
        let mut asked = now.findings.iter().filter_map(|finding| Some((finding.consent_by.as_ref()?, finding)));
        if let Some((whose, finding)) = asked.find(|(whose, _)| !self.option.consents.contains(whose)) {
            return Err(format!("it now needs the consent of {whose}: {}", finding.line()));
        }
        let seen = by_the_rules(self.situation, self.plan).remarks;
        let unseen = now.remarks.iter().find(|remark| !seen.contains(remark));
        unseen.map_or(Ok(()), |remark| Err(format!("{} has a new remark", remark.subject)))
    }

    fn is_as_shown(&self, now: &PlanView, network: &Network) -> Result<(), String> {
        let (shown, ferries) = (&self.option.legs, |on: &Network| on.legs.iter().filter(|leg| leg.is_ferry()).count());
        if self.option.impact.ferries > 0 && ferries(network) != ferries(self.made_on) {
            return Err("another plan has since flown a ferry, and taken its flight number".to_owned());
        }
        let lacking = |legs: &[LegView], among: &[LegView]| {
            legs.iter().find(|leg| !among.contains(leg)).map(|leg| leg.leg.clone())
        };
        let differs = lacking(&now.legs, shown).or_else(|| lacking(shown, &now.legs));
        differs.map_or(Ok(()), |leg| Err(format!("{leg} would no longer be as the option shows it")))
    }

    /// The amended network, had no message come since the plan was made.
    fn before_later_messages(&self, network: &Network, amended: &Network) -> Arc<Network> {
        let (mut before, then) = (amended.clone(), &self.made_on.heard.legs);
        for (name, _) in network.heard.legs.iter().filter(|(name, record)| then.get(*name) != Some(*record)) {
            before.heard.legs.remove(name);
            before.heard.legs.extend(then.get(name).map(|record| (name.clone(), record.clone())));
        }
        Arc::new(before)
    }

    /// A plan must not move a leg for a disruption that has since been withdrawn or shortened.
    fn is_still_needed(&self, current: &Situation) -> Result<(), String> {
        let then = self.situation;
        let gone = Vec::from_iter(then.disruptions.iter().filter(|it| !current.disruptions.contains(it)));
        let is_eased = |leg: &LegId| {
            let Ok(same) = current.network.find_leg(&then.name(*leg)) else { return true };
            let (before, after) = (then.waiting[*leg].flight, current.waiting[same].flight);
            let was_diverted = then.news.diverted.contains_key(leg);
            !after.cancelled
                && (before.cancelled || after.departure < before.departure || after.arrival < before.arrival)
                || was_diverted && !current.news.diverted.contains_key(&same)
        };
        match then.disturbed().filter(|_| !gone.is_empty()).find(is_eased) {
            Some(leg) => Err(format!(
                "it changes {} for news that has been withdrawn or corrected ({})",
                then.label(leg),
                list(gone.iter().map(|it| it.describe(current.now)), MOST_NAMED)
            )),
            None => Ok(()),
        }
    }
}

fn is_in_time(operation: &Operation, legs: &[LegId]) -> Result<(), String> {
    let situation = operation.situation;
    let is_late = |leg: &&LegId| {
        let (planned, waiting) = (operation.flights[**leg], situation.waiting[**leg].flight);
        let has_gone = situation.has_left(**leg) || (!planned.cancelled && planned.departure < situation.now);
        has_gone && (planned != waiting || operation.is_recrewed(**leg))
    };
    legs.iter().find(is_late).map_or(Ok(()), |leg| Err(format!("it is too late to change {}", situation.label(*leg))))
}

/// Another plan, or a sale, may have taken the seats that this one counts on.
fn has_seats(operation: &Operation, plan: &Plan) -> Result<(), String> {
    let (loads, booked) = (operation.loads(), &operation.situation.index.booked);
    let seats = |leg: LegId| operation.aircraft(leg).seats.unwrap_or(i32::MAX);
    let rebooked = plan.journeys.iter().flat_map(|(_, journey)| &journey.legs).copied();
    let full = rebooked.filter(|leg| loads[*leg] > booked[*leg]).find(|leg| loads[*leg] > seats(*leg));
    let (network, elsewhere) = (&operation.situation.network, &operation.situation.elsewhere);
    let journeys = plan.journeys.iter().map(|(id, journey)| (&network.bookings[*id].legs, &journey.legs));
    let routes = journeys.chain(plan.reloaded.iter().map(|(id, legs)| (&network.shipments[*id].legs, legs)));
    let mut added = routes.flat_map(|(booked, legs)| legs.iter().filter(move |leg| !booked.contains(leg)));
    if let Some(leg) = added.find(|leg| elsewhere.has_leg(**leg)) {
        return Err(format!("it rebooks onto {}, which is now in trouble itself", operation.situation.label(*leg)));
    }
    let mut cancelled =
        plan.flights.iter().map(|(leg, _)| *leg).filter(|leg| !operation.flies(*leg) && loads[*leg] > 0);
    let forgotten = cancelled.next();
    match (full, forgotten) {
        (Some(leg), _) => Err(format!("{} no longer has seats for those moved to it", operation.situation.label(leg))),
        (_, Some(leg)) => Err(format!("{} has passengers that it does not rebook", operation.situation.label(leg))),
        _ => Ok(()),
    }
}

/// The legs that it changes or rebooks onto, the rest of the duties that it touches, and the duty before each of
/// those, whose end starts the rest.
fn relied_on(operation: &Operation, carried: &Carried) -> BTreeSet<LegId> {
    let touched = numbered(&operation.work).filter(|(duty, _)| operation.touches_duty(*duty));
    let situation = operation.situation;
    let with_last = |(duty, _): (DutyId, _)| {
        let earlier = situation.index.roster(situation.network.duties[duty].crew).filter(|other| *other < duty);
        [Some(duty), earlier.rev().find(|other| !operation.work[*other].sectors.is_empty())]
    };
    let duties = touched.flat_map(with_last).flatten();
    let worked = duties.flat_map(|duty| operation.work[duty].sectors.iter().map(|sector| sector.leg));
    carried.legs.iter().chain(&carried.relied_on).copied().chain(worked).collect()
}

/// News that the plan did not know of must leave every leg that it relies on alone.
fn survives(
    proposal: &Proposal,
    amended: &Arc<Network>,
    without: &Situation,
    news: &[Reported],
    relied_on: &BTreeSet<String>,
) -> Result<(), String> {
    let now = without.now;
    let upset = |news: &[Reported]| -> Result<Option<String>, String> {
        let with = proposal.situation_on(amended, now, &[proposal.reports, news].concat())?;
        let mut legs = numbered::<LegId, _>(&amended.legs).map(|(id, _)| id);
        let is_hit = |id: &LegId| {
            let (before, after) = (without.waiting[*id].flight, with.waiting[*id].flight);
            // The rules have judged the plan on the times of what has flown.
            let is_later = after.departure > before.departure && !with.news.flown.contains_key(id);
            let is_diverted = with.news.diverted.contains_key(id) && !without.news.diverted.contains_key(id);
            (after.cancelled && !before.cancelled || is_later || is_diverted) && relied_on.contains(&with.name(*id))
        };
        Ok(legs.find(is_hit).map(|id| with.label(id)))
    };
    let Some(leg) = upset(news)? else { return Ok(()) };
    if upset(&[])?.is_some() {
        return Err(format!("a later message upsets {leg}"));
    }
    // More news never frees a leg, so the report that tips it is found by halving.
    let counts = Vec::from_iter(1..news.len());
    let culprit = &news[counts.partition_point(|count| upset(&news[..*count]).is_ok_and(|leg| leg.is_none()))];
    Err(format!("{}, which upsets {leg}", culprit.disruption.describe(now)))
}
