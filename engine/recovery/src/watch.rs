//! What is near to breaking, while there is still time to act: by the feed, the reports that stand, the airline's usual
//! turns and the forecasts.

use std::collections::BTreeMap;

use model::cause::Cause;
use model::disruption::{Delay, Disruption};
use model::finding::{Agent, Finding};
use model::network::LegId;
use model::operation::Operation;
use model::plan::Plan;
use model::situation::Situation;
use model::time::{DAY, Length, Minutes, Time};
use schemars::JsonSchema;
use serde::Serialize;
use text::keywords;
use text::words::{count, digest, list};

use crate::agents::audit_of_safety;
use crate::forecast::likely;

/// A connection with no more than this to spare is at risk.
const TIGHT: Minutes = 10;
const MOST_NAMED: usize = 6;

keywords!(pub Concern {
    Crew = "crew", Curfew = "curfew", HangarSlot = "hangar_slot", Connection = "connection", Weather = "weather",
    NoEstimate = "no_estimate",
});

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Warning {
    /// The same for as long as it is about the same thing.
    pub id: String,
    pub kind: Concern,
    pub subject: String,
    pub leg: String,
    /// Time to spare; negative past the limit, and null where there is no limit.
    pub margin_minutes: Option<Minutes>,
    /// After this, the usual remedy no longer has its notice.
    pub act_by: Time,
    pub text: String,
    /// What a case about it would be told.
    pub disruption: Disruption,
}

struct Watch<'a> {
    likely: Operation<'a>,
    warnings: Vec<Warning>,
}

/// For the next day, the most urgent first.
pub fn watch_list(situation: &Situation) -> Vec<Warning> {
    let situation = &situation.clone().judging_everything();
    let mut watch =
        Watch { likely: likely(Operation::new(situation, &Plan::waiting(situation))), warnings: Vec::new() };
    watch.limits();
    watch.connections();
    watch.weather();
    watch.open_ends();
    watch.warnings.sort_by(|a, b| (a.act_by, a.margin_minutes, &a.id).cmp(&(b.act_by, b.margin_minutes, &b.id)));
    watch.warnings
}

impl Watch<'_> {
    fn is_ahead(&self, id: LegId) -> bool {
        let (situation, flight) = (self.likely.situation, self.likely.flights[id]);
        !flight.cancelled && !situation.has_left(id) && flight.departure < situation.now + DAY
    }

    /// The leg as late as it is likely to be, or as `departure`.
    fn late(&self, id: LegId, departure: Time, cause: Option<Cause>) -> Disruption {
        let (situation, leg) = (self.likely.situation, self.likely.leg(id));
        let minutes = (departure.max(self.likely.flights[id].departure) - leg.published()).max(1);
        // A knock-on is no fault of this leg's aircraft.
        let cause =
            cause.or(situation.waiting[id].cause.filter(|cause| !cause.holds_aircraft())).unwrap_or(Cause::Other);
        Disruption::Delay(Delay { leg: situation.name(id), minutes, cause, doors_closed: None })
    }

    fn add(
        &mut self,
        (kind, id, subject): (Concern, LegId, String),
        (margin, notice): (Option<Minutes>, Minutes),
        text: String,
        disruption: Disruption,
    ) {
        let (situation, leg) = (self.likely.situation, self.likely.situation.name(id));
        let act_by = (self.likely.flights[id].departure - notice).max(situation.now);
        let id = format!("watch-{}", digest(format!("{kind} {leg} {subject}").as_bytes()));
        self.warnings.push(Warning { id, kind, subject, leg, margin_minutes: margin, act_by, text, disruption });
    }

    fn limits(&mut self) {
        let (situation, rules) = (self.likely.situation, &self.likely.situation.rules().operations);
        let mut together: BTreeMap<(Concern, LegId), Vec<Finding>> = BTreeMap::new();
        for finding in audit_of_safety(&self.likely) {
            let kind = match finding.rule.as_str() {
                "curfew" => Concern::Curfew,
                "hangar slot" => Concern::HangarSlot,
                _ if finding.agent == Agent::CrewCompliance && finding.limit_minutes.is_some() => Concern::Crew,
                _ => continue,
            };
            let is_near = finding.margin_minutes.is_some_and(|margin| margin <= rules.thin_margin.0);
            let named = finding.leg.as_ref().and_then(|name| situation.network.find_leg(name).ok());
            if let Some(id) =
                named.or_else(|| self.next_leg(&finding.subject)).filter(|id| is_near && self.is_ahead(*id))
            {
                together.entry((kind, id)).or_default().push(finding);
            }
        }
        for ((kind, id), mut findings) in together {
            findings.sort_by_key(|finding| finding.margin_minutes);
            let mut subjects = Vec::from_iter(findings.iter().map(|finding| finding.subject.as_str()));
            subjects.sort_unstable();
            subjects.dedup();
            let notice = match kind {
                Concern::Crew => rules.home_standby_notice.0 + rules.briefing.0,
                _ => rules.swap_notice.0,
            };
            let (what, late) = ((kind, id, list(subjects, MOST_NAMED)), self.late(id, Time::default(), None));
            self.add(what, (findings[0].margin_minutes, notice), findings[0].line(), late);
        }
    }

    /// Of an aircraft or a member.
    fn next_leg(&self, subject: &str) -> Option<LegId> {
        let (situation, network) = (self.likely.situation, &self.likely.situation.network);
        let flown = network.find_tail(subject).into_iter().flat_map(|tail| self.likely.rotations[tail].iter().copied());
        let duties = network.find_crew(subject).into_iter().flat_map(|member| situation.index.roster(member));
        flown
            .chain(duties.flat_map(|duty| self.likely.sectors(duty)).map(|sector| sector.leg))
            .find(|id| self.is_ahead(*id))
    }

    fn connections(&mut self) {
        let (situation, mut pairs) = (self.likely.situation, BTreeMap::<(LegId, LegId), i32>::new());
        for booking in situation.network.bookings.iter() {
            let is_late = |id: LegId| {
                self.likely.flies(id)
                    && self.likely.flights[id].arrival > self.likely.leg(id).arrival - self.likely.leg(id).retimed
            };
            for pair in booking.legs.windows(2).filter(|pair| is_late(pair[0]) && self.is_ahead(pair[1])) {
                *pairs.entry((pair[0], pair[1])).or_default() += booking.passengers;
            }
        }
        for ((inbound, onward), passengers) in pairs {
            let ready =
                self.likely.flights[inbound].arrival + situation.usual_connection(self.likely.leg(onward).origin);
            let margin = self.likely.flights[onward].departure - ready;
            let is_through = self.likely.flights[inbound].tail == self.likely.flights[onward].tail;
            if margin <= TIGHT && !is_through {
                let (are, have) = if passengers == 1 { ("is", "has") } else { ("are", "have") };
                let spare = if margin < 0 {
                    format!("{are} {} short", Length(-margin))
                } else {
                    format!("{have} {} to spare", Length(margin))
                };
                let (from, to) = (situation.label(inbound), situation.label(onward));
                let text = format!("{} from {from} {spare} for {to}", count(passengers, "passenger"));
                let late = self.late(
                    inbound,
                    self.likely.leg(inbound).departure
                        + (self.likely.flights[inbound].arrival - self.likely.leg(inbound).arrival),
                    None,
                );
                let notice = situation.rules().operations.rebooking_notice.0;
                self.add((Concern::Connection, onward, situation.name(inbound)), (Some(margin), notice), text, late);
            }
        }
    }

    fn weather(&mut self) {
        let (situation, network) = (self.likely.situation, &self.likely.situation.network);
        for id in Vec::from_iter(self.likely.legs().filter(|id| self.is_ahead(*id))) {
            let (code, flight) = (network.code(self.likely.leg(id).destination), self.likely.flights[id]);
            let hazards = network.heard.forecasts.get(code).into_iter().flat_map(|taf| &taf.hazards);
            let Some(hazard) = hazards.filter(|it| it.span.contains(flight.arrival)).max_by_key(|it| it.span.until)
            else {
                continue;
            };
            let (lands, until) = (situation.when(flight.arrival), situation.when(hazard.span.until));
            let text = format!(
                "{} is due at {code} at {lands}, with {} forecast until {until}",
                situation.label(id),
                hazard.text
            );
            let late = self.late(id, hazard.span.until - flight.span().minutes(), Some(Cause::Weather));
            self.add(
                (Concern::Weather, id, code.to_owned()),
                (None, situation.rules().operations.swap_notice.0),
                text,
                late,
            );
        }
    }

    /// The first leg that counts on something of which there is still no estimate.
    fn open_ends(&mut self) {
        let situation = self.likely.situation;
        for open in &situation.open_ends {
            let (disruption, mut legs) = (&situation.disruptions[open.place], Vec::from_iter(self.likely.legs()));
            legs.sort_by_key(|id| self.likely.leg(*id).departure);
            let needs_it = |id: &LegId| situation.meets(open, *id) && self.likely.delay(*id) > 0;
            let Some(id) = legs.into_iter().filter(|id| self.is_ahead(*id)).find(needs_it) else { continue };
            let due = self.likely.leg(id).departure;
            let text = format!(
                "{}, and {} is to leave at {}",
                disruption.describe(situation.now),
                situation.label(id),
                situation.when(due)
            );
            let notice = self.likely.delay(id) + situation.rules().operations.swap_notice.0;
            self.add(
                (Concern::NoEstimate, id, disruption.subject().name().to_owned()),
                (None, notice),
                text,
                disruption.clone(),
            );
        }
    }
}
