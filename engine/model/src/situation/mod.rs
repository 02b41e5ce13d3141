//! A network at one moment, with what has gone wrong. Every step of a case rebuilds the same one.

mod airborne;
mod baseline;
mod briefing;
mod constraints;
mod coverage;
mod curfews;
mod elsewhere;
mod ferries;
mod filing;
mod given;
mod heard;
mod layovers;
mod open_ends;
mod rates;
mod region;
mod rides;
mod scope;
mod tightening;
mod traffic;
mod versions;
mod whereabouts;

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use jiff::civil::Date;
use rustc_hash::{FxHashMap, FxHashSet};
use text::problem::Problems;

use self::baseline::{Pass, Waiting};
pub use self::briefing::{briefing, call_out, with_briefing};
pub use self::constraints::Constraints;
pub(crate) use self::constraints::{Ban, Constraint, as_locked, is_open};
pub use self::curfews::nights;
pub use self::elsewhere::Elsewhere;
pub use self::ferries::ferry;
pub use self::given::Given;
pub use self::open_ends::OpenEnd;
use self::rates::Rates;
pub use self::rates::Source;
pub(crate) use self::rates::busiest;
pub use self::region::Region;
pub use self::scope::Scope;
pub use self::tightening::{Heeded, Restricted, Target, Tightening};
pub use self::traffic::{Crowd, Movement, Traffic};
pub use self::versions::Versions;
use crate::config::Config;
use crate::config::prices::Prices;
use crate::config::rules::Rules;
use crate::disruption::Disruption;
use crate::network::{
    AircraftId, Airport, AirportId, BookingId, CrewId, DutyId, LegId, LegKind, Network, ShipmentId, numbered,
};
use crate::news::News;
use crate::plan::{Flight, Plan};
use crate::time::{DAY, Minutes, Time};

#[derive(Clone)]
pub struct Situation {
    /// With diversions written in.
    pub network: Arc<Network>,
    pub now: Time,
    /// As reported, with every name in full.
    pub disruptions: Vec<Disruption>,
    /// Those of them that have no known end. Each is taken to last longest, until it is weighed.
    pub open_ends: Vec<OpenEnd>,
    /// What the case's messages recorded, in words.
    pub recorded: Vec<String>,
    pub config: Config,
    today: Date,
    pub news: News,
    pub index: Index,
    pub rates: Arc<Rates>,
    /// The timetable's peaks, from before any diversion was written in.
    pub busiest: Vec<u16>,
    /// What happens to each leg if nobody acts.
    pub waiting: Vec<Waiting>,
    /// The end of the recovery window.
    pub horizon: Time,
    /// From the what-if, as is the plan.
    pub constraints: Constraints,
    pub own_plan: Option<Plan>,
    /// The flights and crews of the plan that this case had before its latest news.
    pub previous: Option<Plan>,
    pub elsewhere: Elsewhere,
    /// Everything is judged, whether or not a plan touches it.
    audit: bool,
    /// What models have read into remarks and notices.
    pub heeded: Heeded,
    through_flights: OnceLock<FxHashSet<LegId>>,
}

/// The schedule, looked up from each side.
#[derive(Clone)]
pub struct Index {
    /// Scheduled order, with each continuation straight after its diverted leg and the possible ferries last.
    pub sequence: Vec<LegId>,
    pub rotations: Vec<Vec<LegId>>,
    pub previous: Vec<Option<LegId>>,
    rosters: Vec<Range<usize>>,
    pub rostered_on: Vec<Vec<DutyId>>,
    pub bookings_on: Vec<Vec<BookingId>>,
    pub booked: Vec<i32>,
    pub shipments_on: Vec<Vec<ShipmentId>>,
    pub regions: Vec<Region>,
    /// Where the airline is licensed.
    pub carrier: Region,
}

impl Index {
    fn new(network: &Network, sequence: Vec<LegId>, rules: &Rules) -> Self {
        let legs = network.legs.len();
        let mut index = Self {
            rotations: vec![Vec::new(); network.aircraft.len()],
            previous: vec![None; legs],
            rosters: (0..network.crew.len())
                .map(|member| run(&network.duties, |duty| duty.crew, member.into()))
                .collect(),
            rostered_on: vec![Vec::new(); legs],
            bookings_on: vec![Vec::new(); legs],
            booked: vec![0; legs],
            shipments_on: vec![Vec::new(); legs],
            regions: network.airports.iter().map(|airport| Region::of(&airport.country, rules)).collect(),
            carrier: Region::of(&network.airline.country, rules),
            sequence,
        };
        for &leg in index.sequence.iter().filter(|leg| !network.legs[**leg].kind.is_added()) {
            let rotation = &mut index.rotations[network.legs[leg].tail];
            index.previous[leg] = rotation.last().copied();
            rotation.push(leg);
        }
        for (id, duty) in numbered(&network.duties) {
            duty.sectors.iter().for_each(|sector| index.rostered_on[sector.leg].push(id));
        }
        for (id, booking) in numbered(&network.bookings) {
            for &leg in &booking.legs {
                index.bookings_on[leg].push(id);
                index.booked[leg] += booking.passengers;
            }
        }
        for (id, shipment) in numbered(&network.shipments) {
            shipment.legs.iter().for_each(|&leg| index.shipments_on[leg].push(id));
        }
        index
    }

    /// A member's duties, in order.
    pub fn roster(&self, member: CrewId) -> impl DoubleEndedIterator<Item = DutyId> + use<> {
        self.rosters[member].clone().map(DutyId::from)
    }
}

/// The legs that share their number and day with another.
fn through_flights(network: &Network) -> FxHashSet<LegId> {
    let mut alike: FxHashMap<_, Vec<LegId>> = FxHashMap::default();
    numbered(&network.legs).for_each(|(id, leg)| alike.entry((&leg.flight, leg.date)).or_default().push(id));
    alike.into_values().filter(|legs| legs.len() > 1).flatten().collect()
}

fn run<T, K: Ord>(sorted: &[T], key: impl Fn(&T) -> K, wanted: K) -> Range<usize> {
    sorted.partition_point(|record| key(record) < wanted)..sorted.partition_point(|record| key(record) <= wanted)
}

/// The records that have one value of the key that their list is sorted by.
pub fn having<T, K: Ord>(sorted: &[T], key: impl Fn(&T) -> K, wanted: K) -> &[T] {
    &sorted[run(sorted, key, wanted)]
}

impl Situation {
    /// Checks the disruptions against the network and works out what waiting would bring.
    pub fn new(network: Arc<Network>, now: Time, disruptions: &[Disruption]) -> Result<Self, Problems> {
        Self::leaving(network, now, disruptions, &[])
    }

    /// Of the repairs and closures that messages have told of, those in `to_others` are left out.
    fn leaving(
        mut network: Arc<Network>,
        now: Time,
        disruptions: &[Disruption],
        to_others: &[Disruption],
    ) -> Result<Self, Problems> {
        let config =
            Config::new(&network.airline.currency, network.own_rules.as_deref(), network.own_prices.as_deref())?;
        let today = now.utc_date();
        let rules = config.rules.on(today);
        let busiest = rates::busiest(&network);
        let disruptions = heard::with_given(&network, now, disruptions, to_others);
        let open_ends = OpenEnd::all(&network, rules, now, &disruptions);
        let disruptions = OpenEnd::with_each(&open_ends, disruptions, |open| open.taken);
        let (mut news, disruptions, mut sequence) = News::read(&mut network, now, &disruptions)?;
        let disruptions = OpenEnd::with_each(&open_ends, disruptions, |_| Time::NEVER);
        news.recall(&network, now);
        news.hear(&mut network, now, &mut sequence);
        let index = Index::new(&network, sequence, rules);
        let rates = Rates::new(&network, &news, now, &busiest, rules.operations.fewest_in_15_minutes.max(1));
        let is_quiet = disruptions.is_empty() && news.holds.is_empty();
        let horizon =
            if is_quiet { Time::NEVER } else { (now + rules.operations.recovery_window.0).max(news.last_moment + DAY) };
        let (waiting, constraints, own_plan, through_flights) = Default::default();
        let mut situation = Self {
            audit: is_quiet,
            network,
            now,
            disruptions,
            open_ends,
            recorded: Vec::new(),
            config,
            today,
            news,
            index,
            rates: Arc::new(rates),
            busiest,
            waiting,
            horizon,
            constraints,
            own_plan,
            previous: None,
            elsewhere: Elsewhere::default(),
            heeded: Heeded::default(),
            through_flights,
        };
        situation.accept_actual_times();
        situation.work_out_waiting()?;
        situation.add_dormant();
        Ok(situation)
    }

    /// First what has left and where it lands, and then the turn of everything else.
    fn work_out_waiting(&mut self) -> Result<(), Problems> {
        self.waiting = baseline::wait(self, Pass::Disruptions)?;
        while self.believe_sightings() {
            self.waiting = baseline::wait(self, Pass::Disruptions)?;
        }
        if self.advise_airborne() {
            self.waiting = baseline::wait(self, Pass::Disruptions)?;
        }
        if self.index.sequence.iter().any(|leg| self.is_disturbed(*leg)) {
            self.waiting = baseline::wait(self, Pass::Queues)?;
        }
        Ok(())
    }

    /// The disruptions with every name in full, if they fit the network.
    pub fn named(
        mut network: Arc<Network>,
        now: Time,
        disruptions: &[Disruption],
    ) -> Result<Vec<Disruption>, Problems> {
        News::read(&mut network, now, disruptions).map(|(_, named, _)| named)
    }

    /// Adds the ferries and the duties after a rest that a plan may bring to life. Waiting shows where they may help.
    fn add_dormant(&mut self) {
        let (ferries, duties) = (ferries::candidates(self), layovers::duties(self));
        if ferries.is_empty() && duties.is_none() {
            return;
        }
        let (network, mut sequence) = (Arc::make_mut(&mut self.network), std::mem::take(&mut self.index.sequence));
        sequence.extend((network.legs.len()..).take(ferries.len()).map(LegId::from));
        self.waiting.extend(ferries.iter().map(Waiting::as_scheduled));
        network.legs.extend(ferries);
        if let Some(duties) = duties {
            network.duties = Arc::new(duties);
        }
        self.index = Index::new(&self.network, sequence, self.rules());
    }

    /// The network as it stands, from `now` or from its first leg.
    pub fn undisturbed(network: Arc<Network>, now: Option<Time>) -> Result<Self, Problems> {
        let now = now.unwrap_or_else(|| network.first_departure());
        Self::new(network, now, &[])
    }

    /// The rules and the prices in force now, as TOML.
    pub fn config_in_force(&self) -> Result<(String, String), Problems> {
        let Network { airline, own_rules, own_prices, .. } = &*self.network;
        crate::config::in_force(&airline.currency, own_rules.as_deref(), own_prices.as_deref(), self.today)
    }

    pub fn is_audit(&self) -> bool {
        self.audit
    }

    /// Judges only what a plan touches, even if nothing has gone wrong.
    pub fn only_what_changes(mut self) -> Self {
        if std::mem::take(&mut self.audit) {
            self.horizon = self.now + self.rules().operations.recovery_window.0;
        }
        self
    }

    /// Judges everything, whatever has gone wrong.
    pub fn judging_everything(self) -> Self {
        Self { audit: true, horizon: Time::NEVER, ..self }
    }

    /// Today's edition. Rules that go by the date of a flight or duty use `config`.
    #[inline]
    pub fn rules(&self) -> &Rules {
        self.config.rules.on(self.today)
    }

    #[inline]
    pub fn prices(&self) -> &Prices {
        self.config.prices.on(self.today)
    }

    #[inline]
    pub fn airport(&self, id: AirportId) -> &Airport {
        &self.network.airports[id]
    }

    pub fn name(&self, leg: LegId) -> String {
        self.network.name_of(&self.network.legs[leg])
    }

    /// The flight number, with the route and the day where that alone could mean another leg.
    pub fn label(&self, id: LegId) -> String {
        let (network, leg) = (&self.network, &self.network.legs[id]);
        let route = || format!("{}-{}", network.code(leg.origin), network.code(leg.destination));
        match leg.kind {
            LegKind::Ferry => return format!("the {} ferry", route()),
            LegKind::Restart => return format!("{} ({})", leg.flight, route()),
            _ => {}
        }
        let through = self.through_flights.get_or_init(|| through_flights(network)).contains(&id).then(route);
        let today = leg.date == self.airport(leg.origin).zone.date(self.now);
        let details: Vec<String> =
            through.into_iter().chain((!today).then(|| leg.date.strftime("%-d %b").to_string())).collect();
        if details.is_empty() { leg.flight.clone() } else { format!("{} ({})", leg.flight, details.join(", ")) }
    }

    pub fn when(&self, time: Time) -> String {
        time.brief(self.now)
    }

    /// Left before now, so that no plan can change it.
    #[inline]
    pub fn has_left(&self, leg: LegId) -> bool {
        let flight = self.waiting[leg].flight;
        (!flight.cancelled && flight.departure < self.now)
            || self.network.legs[leg].kind == LegKind::Diverted
            || self.news.flown.contains_key(&leg)
    }

    /// The schedule gives it nothing to fly within a day of now.
    #[inline]
    pub fn is_spare(&self, tail: AircraftId) -> bool {
        self.index.rotations[tail].iter().all(|leg| (self.network.legs[*leg].departure - self.now).abs() >= DAY)
    }

    /// Waiting does not fly it as scheduled.
    #[inline]
    fn is_disturbed(&self, id: LegId) -> bool {
        let leg = &self.network.legs[id];
        self.waiting[id].flight != Flight::scheduled(leg) || leg.kind != LegKind::Scheduled
    }

    /// Whether `tail` can fly `next` straight after `before`, and if so the ground time that it needs. A gap or a
    /// short turn that the schedule already holds stays allowed, on that aircraft and between those legs alone.
    #[inline]
    pub fn turn(&self, tail: AircraftId, before: Option<LegId>, next: LegId) -> Option<Minutes> {
        let (aircraft, leg) = (&self.network.aircraft[tail], &self.network.legs[next]);
        let as_scheduled = !leg.kind.is_added() && leg.tail == tail && self.index.previous[next] == before;
        let is_replanned = before.is_some_and(|before| self.news.is_replanned(before, next));
        let Some(before) = before.map(|before| &self.network.legs[before]) else {
            return (as_scheduled || aircraft.airport == leg.origin).then_some(0);
        };
        let minimum = aircraft.min_turn.unwrap_or(0);
        match as_scheduled {
            true if before.kind == LegKind::Scheduled && !is_replanned => {
                Some(minimum.min(leg.departure - before.arrival))
            }
            true => Some(minimum),
            false => (before.destination == leg.origin).then_some(minimum),
        }
    }

    /// The time that crew need between two aircraft, and on the road if those are at two airports; no more than the roster gave them, if it paired the legs.
    #[inline]
    pub fn crew_connection(&self, before: LegId, next: LegId, rostered: bool) -> Minutes {
        let legs = &self.network.legs;
        let road = self.network.quickest_link(legs[before].destination, legs[next].origin);
        let usual = self.rules().operations.crew_connection.0 + road.map_or(0, |link| link.minutes);
        if rostered { usual.min(self.scheduled_gap(before, next)) } else { usual }
    }

    /// The time that passengers need between two legs; no more than their ticket gave them, if it paired the legs.
    #[inline]
    pub fn passenger_connection(&self, before: LegId, next: LegId, booked: bool) -> Minutes {
        let (inbound, onward) = (&self.network.legs[before], &self.network.legs[next]);
        let usual = self.usual_connection(onward.origin);
        match booked {
            true if inbound.flight == onward.flight || onward.kind == LegKind::Continuation => 0,
            true => usual.min(self.scheduled_gap(before, next)),
            false => usual,
        }
    }

    /// After a diversion the schedule's gap says nothing, so it sets no ceiling.
    #[inline]
    pub fn scheduled_gap(&self, before: LegId, next: LegId) -> Minutes {
        let (before, next) = (&self.network.legs[before], &self.network.legs[next]);
        if before.kind == LegKind::Continuation { DAY } else { (next.departure - before.arrival).max(0) }
    }
}
