//! A METAR, filed in the network.

use std::cmp::Reverse;

use model::network::message_log::{AFTERMATH, Brought, Observation, STANDS_FOR};
use model::time::Zone;

use super::fields::iata_code;
use super::filing::Filing;
use super::metar::Metar;

impl Filing<'_> {
    pub(super) fn file_weather(&mut self, metar: &Metar, correction: bool) -> Result<(), String> {
        let (code, at) = (iata_code(&metar.station), metar.observed.near(&Zone::UTC, self.now, self.now));
        let measured = metar.metres.or(metar.is_closed.then_some(0));
        let (Some(_), Some(metres)) = (self.network.find_airport(code), measured) else {
            let why = if measured.is_some() { "is for an airport outside the network" } else { "gives no visibility" };
            self.notes.push(format!("The METAR for {code} {why}, and was passed over."));
            return Ok(());
        };
        // One from the future would outrank every true report until then.
        if at > self.now + STANDS_FOR {
            return Err(format!("the METAR for {code} is dated {at}, and now is {}; check its day and time", self.now));
        }
        let (correction, is_closed) = (correction || metar.correction, metar.is_closed);
        let observed = Observation { at, correction, metres: Reverse(metres), is_closed };
        if !self.network.covers(observed.span()) {
            let lack = self.network.lack_of_flights(observed.span());
            return Err(format!("the schedule does not cover the METAR for {code}, as {lack}; load one that does"));
        }
        let heard = &mut self.network.heard;
        let earlier = heard.weather.get(code).copied();
        if earlier < Some(observed) {
            // An earlier report is kept while it could stand again, and a closure while it can delay a flight.
            earlier.into_iter().for_each(|earlier| heard.bring(Brought::Weather(code.to_owned(), earlier), ""));
            let own = |what: &Brought| match what {
                Brought::Weather(airport, observed) if airport == code => Some(*observed),
                _ => None,
            };
            let mut kept = heard.brought.iter().filter_map(|(what, _)| own(what));
            let was_closed = kept.any(|it| it.is_closed && it.span().until + AFTERMATH >= at);
            let kept_for = STANDS_FOR + if was_closed { AFTERMATH } else { 0 };
            heard.brought.retain(|(what, _)| own(what).is_none_or(|it| it.at + kept_for >= at));
            heard.bring(Brought::Weather(code.to_owned(), observed), &self.receipt.case);
            self.network.show_weather(code);
        }
        let stands = earlier.map_or(observed, |earlier| earlier.max(observed));
        let [from, until] = [stands.at, stands.span().until].map(|time| time.brief(self.now));
        let state =
            if stands.is_closed { "is closed".to_owned() } else { format!("has {} m of visibility", stands.metres.0) };
        self.notes.push(format!("{code} {state} at {from}, taken to last until {until}."));
        Ok(())
    }
}
