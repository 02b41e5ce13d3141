//! A network with one text to read, for scoring a model on that text alone.

use model::network::{Network, Notice};
use model::time::{DAY, Span, Time};
use text::problem::{Problems, quoted};

/// `on` is a crew id, a tail or a leg; or an airport, which gets a notice for the next 24 hours.
pub fn with_only_remark(whole: &Network, on: &str, text: &str, now: Time) -> Result<Network, Problems> {
    let mut network = Network { notices: Vec::new(), ..whole.clone() };
    network.crew.iter_mut().for_each(|member| member.remarks.clear());
    network.aircraft.iter_mut().for_each(|aircraft| aircraft.remarks.clear());
    network.legs.iter_mut().for_each(|leg| leg.remarks.clear());
    let text = text.to_owned();
    match (whole.find_crew(on), whole.find_tail(on), whole.find_leg(on), whole.find_airport(on)) {
        (Ok(id), ..) => network.crew[id].remarks = text,
        (_, Ok(id), ..) => network.aircraft[id].remarks = text,
        (.., Ok(id), _) => network.legs[id].remarks = text,
        (.., Some(airport)) => {
            network.notices.push(Notice { airport, span: Span::new(now, now + DAY), id: String::new(), text });
        }
        _ => {
            let what = format_args!("{} is not in the network; give a crew id, tail, leg or airport", quoted(on));
            return Err(Problems::one("on", what));
        }
    }
    Ok(network)
}
