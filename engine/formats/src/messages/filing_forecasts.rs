//! A TAF, kept for the watch list.

use model::network::message_log::{Hazard, STANDS_FOR, Taf};
use model::time::{Span, Time, Zone};
use text::words::list;

use super::fields::{Stamp, iata_code};
use super::filing::Filing;
use super::taf::{Change, Forecast, Weather};

impl Filing<'_> {
    pub(super) fn file_forecast(&mut self, forecast: &Forecast) {
        let (code, now) = (iata_code(&forecast.station), self.now);
        let issued = forecast.issued.near(&Zone::UTC, now, now);
        let known = self.network.heard.forecasts.get(code);
        let passed_over = match () {
            () if self.network.find_airport(code).is_none() => Some("is for an airport outside the network"),
            // It would outrank every true forecast until then.
            () if issued > now + STANDS_FOR => Some("is dated in the future"),
            () if known.is_some_and(|known| known.issued > issued) => Some("is older than one that has come"),
            () => None,
        };
        if let Some(why) = passed_over {
            self.notes.push(format!("The TAF for {code} {why}, and was passed over."));
            return;
        }
        let hazards =
            hazards(forecast, |stamp| stamp.near(&Zone::UTC, issued, issued), self.rules.visibility.cat1.into());
        let each = hazards
            .iter()
            .map(|it| format!("{} from {} until {}", it.text, it.span.from.brief(now), it.span.until.brief(now)));
        let says = if hazards.is_empty() { "nothing that would stop a landing".to_owned() } else { list(each, 3) };
        self.notes.push(format!("The TAF for {code} changes no plan. It forecasts {says}."));
        self.network.heard.forecasts.insert(code.to_owned(), Taf { issued, hazards });
    }
}

fn hazards(forecast: &Forecast, utc: impl Fn(Stamp) -> Time, least_metres: i32) -> Vec<Hazard> {
    let (mut hazards, mut prevailing) = (Vec::<Hazard>::new(), Weather::default());
    for (place, period) in forecast.periods.iter().enumerate() {
        // What prevails may last until the next change is complete.
        let next = forecast.periods[place + 1..].iter().find(|next| next.change != Change::AtTimes);
        let lasts =
            next.map_or(forecast.until, |next| if next.change == Change::From { next.from } else { next.until });
        match period.change {
            Change::From => prevailing = period.weather.clone(),
            Change::Becoming => prevailing = period.weather.over(&prevailing),
            Change::AtTimes => {}
        }
        let is_passing = period.change == Change::AtTimes;
        let (weather, until) = if is_passing { (&period.weather, period.until) } else { (&prevailing, lasts) };
        let (found, span) = (weather.hazards(least_metres), Span::new(utc(period.from), utc(until)));
        if found.is_empty() || span.minutes() <= 0 {
            continue;
        }
        let text = match (period.chance, list(found, 6)) {
            (Some(chance), what) => format!("a {chance}% chance of {what}"),
            (None, what) if is_passing => format!("{what} at times"),
            (None, what) => what,
        };
        match hazards.iter_mut().find(|it| it.text == text && (it.span.from..=it.span.until).contains(&span.from)) {
            Some(same) => same.span.until = same.span.until.max(span.until),
            None => hazards.push(Hazard { span, text }),
        }
    }
    hazards
}
