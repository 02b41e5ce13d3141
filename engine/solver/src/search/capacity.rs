//! How many movements each airport still takes: in each clock hour, of which a curfew takes none, and at rolling rates.

use model::network::{AirportId, Movements};
use model::news::HourlyLimit;
use model::situation::{self, Traffic};
use model::time::{HOUR, Span, Time};

const NONE: u32 = u32::MAX;

#[derive(Clone)]
struct Gate {
    /// Within one clock hour.
    span: Span,
    /// When it is next worth trying, if this gate is full.
    retry: Time,
    limit: i32,
    used: i32,
    /// Those of `used` that the schedule does not have here.
    newcomers: i32,
    /// The schedule may already be over this limit, and stays allowed as long as nothing joins it.
    standing: bool,
    next: u32,
}

#[derive(Clone)]
pub struct AirportCapacity {
    start: Time,
    hours: usize,
    /// The first gate of each airport, kind of movement and hour.
    cells: Vec<u32>,
    gates: Vec<Gate>,
    rolling: Option<Traffic>,
    /// The movements over the clock hours' limits, in all.
    pub(super) excess: i32,
}

/// One departure or arrival, beside when the schedule has it.
#[derive(Clone, Copy)]
pub(super) struct Movement {
    pub airport: AirportId,
    pub kind: Movements,
    pub time: Time,
    pub scheduled: Time,
}

impl From<Movement> for situation::Movement {
    fn from(Movement { airport, kind, time, scheduled }: Movement) -> Self {
        Self { airport, kind, time, newcomer: time != scheduled }
    }
}

/// Flights this near to a movement keep it out of a rolling window.
const RIVALS_WITHIN: i32 = 15;

impl AirportCapacity {
    /// No clock hour is limited outside `period`.
    pub fn new(airports: usize, period: Span, rolling: Option<Traffic>) -> Self {
        let (start, hours) = (period.from.hour_start(), (period.minutes().max(0) / HOUR + 2) as usize);
        Self { start, hours, cells: vec![NONE; airports * 2 * hours], gates: Vec::new(), rolling, excess: 0 }
    }

    #[inline]
    fn cell(&self, airport: AirportId, kind: Movements, time: Time) -> Option<usize> {
        let hour = usize::try_from(time - self.start).ok()? / HOUR as usize;
        (hour < self.hours)
            .then(|| (airport.index() * 2 + usize::from(kind == Movements::Arrivals)) * self.hours + hour)
    }

    pub fn add(&mut self, limit: HourlyLimit, standing: bool) {
        let mut from = limit.span.from.max(self.start);
        while let Some(cell) = self.cell(limit.airport, limit.movement, from).filter(|_| from < limit.span.until) {
            let span = Span::new(from, limit.span.until.min(from.hour_start() + HOUR));
            let next = std::mem::replace(&mut self.cells[cell], self.gates.len() as u32);
            self.gates.push(Gate {
                span,
                retry: limit.after(from),
                limit: limit.per_hour,
                used: 0,
                newcomers: 0,
                standing,
                next,
            });
            from = span.until;
        }
    }

    #[inline]
    fn first(&self, movement: Movement) -> u32 {
        self.cell(movement.airport, movement.kind, movement.time).map_or(NONE, |cell| self.cells[cell])
    }

    /// When to try again, if there is no room for the movement.
    #[inline]
    pub(super) fn refusal(&self, movement: Movement) -> Option<Time> {
        let mut next = self.first(movement);
        while let Some(gate) = self.gates.get(next as usize) {
            let spared = || gate.standing && gate.newcomers == 0 && gate.span.contains(movement.scheduled);
            if gate.used >= gate.limit && gate.span.contains(movement.time) && !spared() {
                return Some(gate.retry);
            }
            next = gate.next;
        }
        Some(self.rolling.as_ref()?.first_room(movement.into())).filter(|room| *room > movement.time)
    }

    /// When the flights move that could give up their slot to this one.
    #[inline]
    pub(super) fn rivals(&self, time: Time) -> Span {
        match self.rolling {
            Some(_) => Span::new(time - (RIVALS_WITHIN - 1), time + RIVALS_WITHIN),
            None => Span::new(time.hour_start(), time.hour_start() + HOUR),
        }
    }

    #[inline]
    pub(super) fn is_overfull(&self, movement: Movement) -> bool {
        let gates = std::iter::successors(self.gates.get(self.first(movement) as usize), |gate| {
            self.gates.get(gate.next as usize)
        });
        gates.into_iter().any(|gate| gate.used > gate.limit && gate.span.contains(movement.time))
    }

    #[inline]
    pub(super) fn count(&mut self, movement: Movement, more: i32) {
        match &mut self.rolling {
            Some(traffic) if more > 0 => traffic.add(movement.into()),
            Some(traffic) => traffic.remove(movement.into()),
            None => {}
        }
        let mut next = self.first(movement);
        while let Some(gate) = self.gates.get_mut(next as usize) {
            if gate.span.contains(movement.time) {
                self.excess += (gate.used + more - gate.limit).max(0) - (gate.used - gate.limit).max(0);
                gate.used += more;
                gate.newcomers += more * i32::from(!gate.span.contains(movement.scheduled));
            }
            next = gate.next;
        }
    }
}
