//! A closed case as a passage. It is made of codes and figures alone, so no person's words or name can be in it.

use jiff::Timestamp;
use model::network::Airport;
use model::network::document::{Audience, Kind};
use model::time::Time;
use retrieval::Passage;
use rules::impact::Impact;
use text::words::{count, list};

use crate::arbitration::{PlanView, Status};

pub struct Precedent {
    pub case_id: String,
    pub revision: u32,
    pub received_at: Timestamp,
    /// The typed disruptions, as a list of cases shows them.
    pub headline: String,
    pub status: Status,
    pub taken: Option<Taken>,
}

/// The option that was approved.
pub struct Taken {
    option: String,
    impact: Impact,
    cost: String,
}

impl Taken {
    pub fn of(option: &PlanView) -> Self {
        let cost = format!("{} {}", option.cost.currency, option.cost.total);
        Self { option: option.id.clone(), impact: option.impact, cost }
    }

    fn in_words(&self) -> String {
        let Self { option, impact, cost } = self;
        let deeds = [
            (impact.delayed_legs, "delayed", "flight"),
            (impact.cancelled_legs, "cancelled", "flight"),
            (impact.swapped_legs, "swapped the aircraft on", "flight"),
            (impact.ferries, "added", "ferry flight"),
            (impact.spares_used, "used", "spare"),
            (impact.changed_duties, "changed", "crew roster"),
        ];
        let deeds = deeds.iter().filter(|(number, ..)| *number > 0);
        let deeds = list(deeds.map(|(number, verb, noun)| format!("{verb} {}", count(*number, noun))), 6);
        let deeds = if deeds.is_empty() { "changed nothing" } else { &deeds };
        let disturbed = count(impact.disturbed_passengers, "passenger");
        format!("Option {option} was approved. It {deeds}, disturbed {disturbed} and cost {cost}.")
    }
}

impl Precedent {
    pub fn passage(&self) -> Passage {
        let Self { case_id, headline, .. } = self;
        let ending = match (&self.taken, self.status) {
            (Some(taken), _) => taken.in_words(),
            (_, Status::Applied) => "An option was approved.".to_owned(),
            (_, Status::Rejected) => "Its options were rejected.".to_owned(),
            (_, Status::Expired) => "It expired with no decision.".to_owned(),
            (_, Status::Withdrawn) => "The report was withdrawn.".to_owned(),
            (_, Status::Superseded) => "It became part of another case.".to_owned(),
            (_, Status::DecidedOutside) => "A person decided it outside SkyMarshal.".to_owned(),
            _ => "It needed no action.".to_owned(),
        };
        let date = Time::from_timestamp(self.received_at).utc_date();
        Passage {
            id: case_id.clone(),
            title: "Past case".to_owned(),
            heading: headline.clone(),
            text: format!(
                "Reported on {} as {case_id}: {}. {ending}",
                date.strftime("%-d %B %Y"),
                with_cities(headline)
            ),
            source: case_id.clone(),
            version: self.revision.to_string(),
            kind: Kind::Case,
            audience: Audience::Staff,
            effective: Some(date),
            until: None,
        }
    }
}

/// People ask about Frankfurt, and a headline says FRA.
fn with_cities(headline: &str) -> String {
    let named = |word: &str| {
        let code = word
            .trim_end_matches(',')
            .rsplit('/')
            .next()
            .filter(|it| it.len() == 3 && !it.contains(char::is_lowercase));
        match code.and_then(Airport::built_in).filter(|airport| !airport.city.is_empty()) {
            Some(airport) => format!("{word} ({})", airport.city),
            None => word.to_owned(),
        }
    };
    headline.split(' ').map(named).collect::<Vec<_>>().join(" ")
}
