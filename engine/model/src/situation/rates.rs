//! How fast each airport takes departures and arrivals: as reported, as the airline's share, or as its timetable shows.

use crate::cause::Cause;
use crate::network::{AirportId, LegKind, Movements, Network};
use crate::news::News;
use crate::time::{DAY, HOUR, Minutes, Span, Time};

const QUARTER: Minutes = 15;
/// No standing rate lasts longer than this, so those in force are found by their start.
const LONGEST_DAILY: Minutes = 2 * DAY;

#[derive(Clone, Copy, PartialEq)]
pub enum Source {
    Reported(Cause),
    /// `capacity.csv`.
    Share,
    Timetable,
}

/// Of the movements in `span`, at most `most` in any rolling `window`. None at all is a closure.
#[derive(Clone, Copy)]
pub struct Rate {
    pub span: Span,
    pub window: Minutes,
    pub most: usize,
    pub source: Source,
}

impl Rate {
    pub fn cause(&self) -> Option<Cause> {
        if let Source::Reported(cause) = self.source { Some(cause) } else { None }
    }
}

#[derive(Clone, Default)]
struct Lane {
    /// In order of their start.
    daily: Vec<Rate>,
    lasting: Vec<Rate>,
}

#[derive(Default)]
pub struct Rates(Vec<Lane>);

/// An airport's departures and its arrivals are counted apart.
pub(super) fn lane(airport: AirportId, kind: Movements) -> usize {
    airport.index() * 2 + usize::from(kind == Movements::Arrivals)
}

/// By lane, the most movements in any 15 minutes of the published timetable.
pub(crate) fn busiest(network: &Network) -> Vec<u16> {
    if !network.busiest.is_empty() {
        return network.busiest.clone();
    }
    let mut lanes = vec![Vec::new(); network.airports.len() * 2];
    let legs = network.legs.iter().chain(&network.cancelled);
    for leg in legs.filter(|leg| leg.kind == LegKind::Scheduled && !leg.is_ferry()) {
        lanes[lane(leg.origin, Movements::Departures)].push(leg.published());
        lanes[lane(leg.destination, Movements::Arrivals)].push(leg.arrival - leg.retimed);
    }
    let peak = |mut times: Vec<Time>| {
        times.sort_unstable();
        let from = |first: usize| times[first..].partition_point(|time| *time - times[first] < QUARTER);
        (0..times.len()).map(from).max().unwrap_or(0) as u16
    };
    lanes.into_iter().map(peak).collect()
}

/// An hourly rate, and the same spread over each quarter of the hour.
fn spread(span: Span, per_hour: usize, source: Source) -> [Rate; 2] {
    [(HOUR, per_hour), (QUARTER, per_hour.div_ceil(4))].map(|(window, most)| Rate { span, window, most, source })
}

/// A reported rate is flow control, which gives out its slots one by one.
fn reported(span: Span, per_hour: usize, cause: Cause) -> Vec<Rate> {
    let source = Source::Reported(cause);
    let Some(gap) = (HOUR as usize).checked_div(per_hour) else {
        return vec![Rate { span, window: HOUR, most: 0, source }];
    };
    let spacing = Rate { span, window: gap.max(1) as Minutes, most: per_hour.div_ceil(HOUR as usize), source };
    [&spread(span, per_hour, source)[..], &[spacing]].concat()
}

/// The airline's shares, the timetable's peak wherever none is stated, and the larger of two where they meet.
fn standing(mut shares: Vec<(Span, usize)>, peak: usize) -> Vec<Rate> {
    shares.sort();
    let unstated =
        |from, until| Rate { span: Span::new(from, until), window: QUARTER, most: peak, source: Source::Timetable };
    let (mut rates, mut covered) = (Vec::new(), Time::default());
    for (span, per_hour) in shares {
        rates.extend((covered < span.from).then(|| unstated(covered, span.from)));
        rates.extend(spread(span, per_hour, Source::Share));
        covered = covered.max(span.until);
    }
    rates.push(unstated(covered, Time::NEVER));
    let seam = |before: &Rate| {
        let (meeting, window) = (before.span.until, before.window);
        let later = &rates[rates.partition_point(|rate| rate.span.from < meeting)..];
        let after = later.iter().take_while(|rate| rate.span.from == meeting).find(|rate| rate.window == window)?;
        let from = before.span.from.max(meeting - (window - 1));
        let span = Span::new(from, after.span.until.min(meeting + (window - 1)));
        Some(Rate { span, ..*std::cmp::max_by_key(before, after, |rate| rate.most) })
    };
    let seams: Vec<Rate> = rates.iter().filter_map(seam).collect();
    [rates, seams].concat()
}

impl Rates {
    /// No airport's timetable counts as having fewer than `floor` movements in 15 minutes.
    pub(super) fn new(network: &Network, news: &News, now: Time, busiest: &[u16], floor: u16) -> Self {
        let (first, last) = network.period();
        let ahead = Span::new(now.max(first) - HOUR, last.max(news.last_moment.min(last + 7 * DAY)) + 2 * DAY);
        let mut shares = vec![Vec::new(); network.airports.len() * 2];
        for row in &network.capacities {
            for (_, span) in network.airports[row.airport].zone.daily(row.from, row.to, ahead) {
                for (kind, rate) in Movements::EACH.into_iter().zip([row.departures, row.arrivals]) {
                    shares[lane(row.airport, kind)].extend(rate.map(|rate| (span, rate as usize)));
                }
            }
        }
        let of_lane = |(number, shares): (usize, Vec<(Span, usize)>)| {
            let rates = standing(shares, busiest.get(number).map_or(floor, |peak| floor.max(*peak)).into());
            let (mut daily, lasting): (Vec<_>, _) =
                rates.into_iter().partition(|rate| rate.span.minutes() <= LONGEST_DAILY);
            daily.sort_by_key(|rate| rate.span.from);
            Lane { daily, lasting }
        };
        let mut lanes: Vec<Lane> = shares.into_iter().enumerate().map(of_lane).collect();
        for (limit, cause) in &news.limits {
            let rates = reported(limit.span, limit.per_hour as usize, *cause);
            lanes[lane(limit.airport, limit.movement)].lasting.splice(0..0, rates);
        }
        Self(lanes)
    }

    pub(super) fn lanes(&self) -> usize {
        self.0.len()
    }

    /// Those in force for a movement at `time`, the reported ones first.
    pub fn at(&self, airport: AirportId, kind: Movements, time: Time) -> impl Iterator<Item = &Rate> {
        let Lane { daily, lasting } = &self.0[lane(airport, kind)];
        let recent = &daily[daily.partition_point(|rate| rate.span.from + LONGEST_DAILY < time)..];
        let begun = recent.iter().take_while(move |rate| rate.span.from <= time);
        lasting.iter().chain(begun).filter(move |rate| rate.span.contains(time))
    }
}
