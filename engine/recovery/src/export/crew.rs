//! One notice for each crew member whose work a plan changes.

use std::collections::BTreeMap;

use model::network::LegKind;
use model::time::Time;

use super::cells;
use crate::arbitration::{CallView, CrewRide, LegView, Particulars, Timetable};

#[derive(Default)]
struct Notice<'a> {
    call: Option<&'a CallView>,
    added: Vec<&'a str>,
    removed: Vec<&'a str>,
    changed: Vec<&'a str>,
    positioning: Vec<&'a str>,
    hotels: Vec<&'a str>,
    /// Each with the time that it is about.
    sentences: Vec<(Time, String)>,
}

/// In full, since a notice may be read on another day.
fn when(time: Time) -> String {
    time.brief(Time::default())
}

pub(super) fn write(more: &Particulars, legs: &[(&LegView, &Timetable)]) -> String {
    let mut notices: BTreeMap<&str, Notice> = BTreeMap::new();
    for call in &more.calls {
        let (notice, (place, at)) = (notices.entry(&call.crew_id).or_default(), (&call.airport, when(call.report)));
        notice.call.get_or_insert(call);
        let has_hotel = more.hotels.iter().any(|hotel| (&hotel.crew_id, &hotel.airport) == (&call.crew_id, place));
        let sentence = match call.kind.as_str() {
            "standby" => format!("Called from standby: report at {place} at {at}."),
            "layover" if has_hotel => format!("Report at {place} at {at}."),
            "layover" => format!("Rest at {place}, then report there at {at}."),
            _ => format!("New report time at {place}: {at}."),
        };
        notice.sentences.push((call.report, sentence));
    }
    for hotel in &more.hotels {
        let (notice, place, from) = (notices.entry(&hotel.crew_id).or_default(), &hotel.airport, when(hotel.from));
        let until = hotel.until.map_or_else(|| "crew control calls".to_owned(), when);
        notice.hotels.push(place);
        notice.sentences.push((hotel.from, format!("Rest in a hotel at {place} from {from} until {until}.")));
    }
    for CrewRide { crew_id, ride } in &more.rides {
        notices
            .entry(crew_id)
            .or_default()
            .sentences
            .push((ride.departure, format!("Travel by {} (positioning).", ride.describe())));
    }
    for seat in &more.seats {
        let (notice, flight) = (notices.entry(&seat.crew_id).or_default(), &seat.flight);
        let times = format!("{} to {} on {}", when(seat.departure), when(seat.arrival), seat.tail);
        let was_on_board = !legs.iter().any(|(leg, was)| leg.leg == seat.leg && was.joining.contains(&seat.crew_id));
        if was_on_board { &mut notice.changed } else { &mut notice.added }.push(&seat.leg);
        notice.positioning.extend(seat.positioning.then_some(seat.leg.as_str()));
        let sentence = match seat.positioning {
            true => format!("Travel on {flight} as a passenger (positioning), {times}."),
            false => format!("Work {flight}, {times}."),
        };
        notice.sentences.push((seat.departure, sentence));
    }
    for &(leg, was) in legs {
        let flight = format!("{} {}-{}", was.flight, leg.origin, leg.destination);
        let times = format!("{} to {} on {}", when(leg.departure), when(leg.arrival), leg.tail);
        for member in &was.leaving {
            let (notice, planned) = (notices.entry(member).or_default(), when(was.departure));
            notice.removed.push(&leg.leg);
            let what = if leg.cancelled {
                format!("{flight} of {planned} is cancelled.")
            } else {
                format!("You are off {flight} of {planned}.")
            };
            notice.sentences.push((was.departure, what));
        }
        let is_moved = (leg.departure, leg.arrival, &leg.tail) != (was.departure, was.arrival, &was.tail)
            || leg.kind != LegKind::Scheduled.word();
        let is_told = |member: &String| more.seats.iter().any(|seat| (&seat.crew_id, &seat.leg) == (member, &leg.leg));
        let on_board = leg.crew.iter().chain(&leg.positioning).filter(|member| !is_told(member));
        for member in on_board.filter(|member| is_moved || was.joining.contains(member)) {
            let (notice, works) = (notices.entry(member).or_default(), leg.crew.contains(member));
            notice.positioning.extend((!works).then_some(leg.leg.as_str()));
            let (verb, role) = if works { ("Work", "") } else { ("Travel on", " as a passenger (positioning)") };
            let (list, sentence) = match () {
                () if was.joining.contains(member) => (&mut notice.added, format!("{verb} {flight}{role}, {times}.")),
                () if leg.kind == LegKind::Diverted.word() => {
                    (&mut notice.changed, format!("{} diverts to {}, {times}.", was.flight, leg.destination))
                }
                () if works => (&mut notice.changed, format!("{flight} is now {times}.")),
                () => (&mut notice.changed, format!("{flight}, which you take{role}, is now {times}.")),
            };
            list.push(&leg.leg);
            notice.sentences.push((leg.departure, sentence));
        }
    }
    let row = |(member, mut notice): (&str, Notice)| {
        notice.sentences.sort_by_key(|(time, _)| *time);
        let (report, airport) =
            notice.call.map(|call| (call.report.to_string(), call.airport.clone())).unwrap_or_default();
        let text = Vec::from_iter(notice.sentences.into_iter().map(|(_, sentence)| sentence)).join(" ");
        [
            member.to_owned(),
            report,
            airport,
            notice.added.join(" "),
            notice.removed.join(" "),
            notice.changed.join(" "),
            text,
            notice.positioning.join(" "),
            notice.hotels.join(" "),
        ]
    };
    cells::table(
        [
            "crew_id",
            "report",
            "airport",
            "legs_added",
            "legs_removed",
            "legs_changed",
            "notice",
            "positioning",
            "hotel",
        ],
        notices.into_iter().map(row),
    )
}
