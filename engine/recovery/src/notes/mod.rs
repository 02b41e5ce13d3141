//! Remarks and notices: the free text that rules cannot read, which of it bears on a plan, and who is to read it.

mod trial;

use model::finding::Agent;
use model::network::{AircraftId, CrewId, LegId, Notice, numbered};
use model::operation::Operation;
use model::situation::Situation;
use model::time::Span;
use serde::{Deserialize, Serialize};

pub use self::trial::with_only_remark;

/// The record that a text stands on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Note {
    Leg(LegId),
    Aircraft(AircraftId),
    Crew(CrewId),
    Notice(usize),
}

impl Note {
    pub fn text(self, situation: &Situation) -> &str {
        let network = &situation.network;
        match self {
            Self::Leg(id) => &network.legs[id].remarks,
            Self::Aircraft(id) => &network.aircraft[id].remarks,
            Self::Crew(id) => &network.crew[id].remarks,
            Self::Notice(id) => &network.notices[id].text,
        }
    }

    pub fn subject(self, situation: &Situation) -> String {
        let network = &situation.network;
        match self {
            Self::Leg(id) => situation.name(id),
            Self::Aircraft(id) => network.aircraft[id].tail.clone(),
            Self::Crew(id) => network.crew[id].id.clone(),
            Self::Notice(id) => {
                let notice = &network.notices[id];
                format!("{} notice {}", network.code(notice.airport), notice.id).trim_end().to_owned()
            }
        }
    }

    /// A flight's remark may be about its crew, its aircraft or itself, so all three safety agents read it.
    pub(crate) fn is_for(self, agent: Agent) -> bool {
        match self {
            Self::Leg(_) => agent.is_safety(),
            Self::Aircraft(_) => agent == Agent::Maintenance,
            Self::Crew(_) => agent == Agent::CrewCompliance,
            Self::Notice(_) => agent == Agent::Regulatory,
        }
    }
}

/// Those on the records that a plan touches, and the notices in force where and when its touched legs move.
pub(crate) fn touched(operation: &Operation) -> Vec<Note> {
    let network = &operation.situation.network;
    let legs = operation.legs().filter(|leg| !operation.leg(*leg).remarks.is_empty() && operation.touches_leg(*leg));
    let aircraft = numbered(&network.aircraft)
        .filter(|(id, aircraft)| !aircraft.remarks.is_empty() && operation.touches_aircraft(*id));
    let crew =
        numbered(&network.crew).filter(|(id, member)| !member.remarks.is_empty() && operation.touches_member(*id));
    legs.map(Note::Leg)
        .chain(aircraft.map(|(id, _)| Note::Aircraft(id)))
        .chain(crew.map(|(id, _)| Note::Crew(id)))
        .chain(notices(operation, |notice, moment| notice.span.overlap(moment) > 0))
        .collect()
}

/// Those that a plan is likely to bring in: on spares and standbys, and other notices at the disturbed airports.
/// Reading them before the search saves a second one.
pub(crate) fn within_reach(waiting: &Operation) -> Vec<Note> {
    let (situation, network) = (waiting.situation, &waiting.situation.network);
    let window = Span::new(situation.now, situation.horizon);
    let spares =
        numbered(&network.aircraft).filter(|(id, aircraft)| !aircraft.remarks.is_empty() && situation.is_spare(*id));
    let stands_by = |member: CrewId| {
        let mut duties = situation.index.roster(member).map(|duty| &network.duties[duty]);
        duties.any(|duty| {
            duty.kind.is_standby() && duty.start < window.until && duty.end.is_none_or(|end| end > window.from)
        })
    };
    let standbys = numbered(&network.crew).filter(|(id, member)| !member.remarks.is_empty() && stands_by(*id));
    (spares.map(|(id, _)| Note::Aircraft(id)))
        .chain(standbys.map(|(id, _)| Note::Crew(id)))
        .chain(notices(waiting, |notice, _| notice.span.overlap(window) > 0))
        .collect()
}

fn notices(operation: &Operation, applies: impl Fn(&Notice, Span) -> bool) -> Vec<Note> {
    let network = &operation.situation.network;
    if network.notices.is_empty() {
        return Vec::new();
    }
    let mut moments = vec![Vec::new(); network.airports.len()];
    for leg in operation.legs().filter(|leg| operation.flies(*leg) && operation.touches_leg(*leg)) {
        for (_, airport, time) in operation.flights[leg].movements(operation.leg(leg)) {
            moments[airport].extend((time >= operation.situation.now).then(|| Span::new(time, time + 1)));
        }
    }
    let bears = |(_, notice): &(usize, &Notice)| moments[notice.airport].iter().any(|moment| applies(notice, *moment));
    network.notices.iter().enumerate().filter(bears).map(|(id, _)| Note::Notice(id)).collect()
}
