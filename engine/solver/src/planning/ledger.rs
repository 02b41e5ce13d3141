//! The search's running account of crew, aircraft and cargo: what each breaks and costs in the present plan.

use fastrand::Rng;
use model::finding::Verdicts;
use model::network::{AircraftId, CrewId, DutyId, LegId, Role, ShipmentId, Subject};
use model::operation::Operation;
use model::plan::Flight;
use model::time::Time;
use rules::checklist::Checklist;
use rules::cost::{Delivery, FleetAtEnd};
use rules::crew::complement;
use rules::regulatory::cargo;

use super::bounds;
use crate::crewing::Crewing;
use crate::search::{Board, Change, Score};

/// A move that breaks more members than this is not worth mending.
const MOST_MENDED: usize = 24;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Account {
    Leg(LegId),
    Aircraft(AircraftId),
    Member(CrewId),
    Shipment(ShipmentId),
}

#[derive(Clone)]
enum Undo {
    Flight(LegId, Flight),
    Rotation(AircraftId, Vec<LegId>),
    Offloaded(ShipmentId),
    Score(Account, Score),
}

#[derive(Clone)]
pub(super) struct Ledger<'a> {
    pub crewing: Crewing<'a>,
    /// Legs, then aircraft, members and shipments.
    scores: Vec<Score>,
    total: Score,
    fleet: FleetAtEnd,
    trail: Vec<Undo>,
    /// How much of the crewing's trail the scores take in.
    settled: usize,
    /// On top of the real prices, for each changed duty.
    reluctance: i64,
}

impl<'a> Ledger<'a> {
    /// With every account at zero, which is all that rebooking needs.
    pub fn unopened(operation: Operation<'a>, consents_allowed: bool, reluctance: i64) -> Self {
        let (situation, network) = (operation.situation, &operation.situation.network);
        Self {
            scores: vec![
                Score::default();
                network.legs.len() + network.aircraft.len() + network.crew.len() + network.shipments.len()
            ],
            total: Score::default(),
            fleet: FleetAtEnd::as_scheduled(situation),
            crewing: Crewing::new(operation, consents_allowed),
            trail: Vec::new(),
            settled: 0,
            reluctance,
        }
    }

    pub fn open(&mut self) {
        let network = &self.crewing.operation.situation.network;
        (0..network.aircraft.len()).for_each(|tail| self.place(tail.into()));
        (0..network.shipments.len()).for_each(|shipment| self.offload(shipment.into()));
        self.accounts().for_each(|account| self.enter(account));
        self.forget();
    }

    fn accounts(&self) -> impl Iterator<Item = Account> + use<> {
        let network = &self.crewing.operation.situation.network;
        (0..network.legs.len())
            .map(|id| Account::Leg(id.into()))
            .chain((0..network.aircraft.len()).map(|id| Account::Aircraft(id.into())))
            .chain((0..network.crew.len()).map(|id| Account::Member(id.into())))
            .chain((0..network.shipments.len()).map(|id| Account::Shipment(id.into())))
    }

    fn number(&self, account: Account) -> usize {
        let network = &self.crewing.operation.situation.network;
        match account {
            Account::Leg(id) => id.index(),
            Account::Aircraft(id) => network.legs.len() + id.index(),
            Account::Member(id) => network.legs.len() + network.aircraft.len() + id.index(),
            Account::Shipment(id) => self.scores.len() - network.shipments.len() + id.index(),
        }
    }

    fn judge(&self, account: Account) -> Score {
        let (operation, mut out) = (&self.crewing.operation, Verdicts::counting());
        let (situation, rules) = (operation.situation, Checklist::for_search());
        match account {
            Account::Member(id) => {
                let changed = situation
                    .index
                    .roster(id)
                    .filter(|duty| self.reluctance > 0 && self.crewing.is_changed(*duty))
                    .count();
                return self.crewing.score(id) + Score::costing(self.reluctance * changed as i64);
            }
            Account::Shipment(id) => {
                return Score::costing(Delivery::of(operation, id).map_or(0, |delivery| delivery.cost.0));
            }
            Account::Aircraft(id) => rules.judge_aircraft(operation, id, &mut out),
            Account::Leg(id) => {
                bounds::judge(operation, id, &mut out);
                rules.judge_leg(operation, id, &mut out);
                // The search keeps within the seats itself; this finds seats that are not known.
                rules.judge_load(operation, id, situation.index.booked[id].min(1), false, &mut out);
            }
        }
        self.crewing.weigh(out.tally)
    }

    fn post(&mut self, account: Account, score: Score) -> Score {
        let number = self.number(account);
        let before = std::mem::replace(&mut self.scores[number], score);
        self.total += score - before;
        before
    }

    fn enter(&mut self, account: Account) {
        let before = self.post(account, self.judge(account));
        self.trail.push(Undo::Score(account, before));
    }

    fn place(&mut self, tail: AircraftId) {
        self.fleet.place(tail, self.crewing.operation.position(tail, Time::NEVER));
    }

    fn offload(&mut self, id: ShipmentId) {
        let operation = &mut self.crewing.operation;
        let off = operation.situation.network.shipments[id]
            .legs
            .iter()
            .any(|leg| cargo::to_offload(operation, *leg).contains(&id));
        if std::mem::replace(&mut operation.offloaded[id], off) != off {
            self.trail.push(Undo::Offloaded(id));
        }
    }

    fn misplaced(&self) -> i64 {
        (self.crewing.operation.situation.prices().amounts.out_of_position * self.fleet.missing).0
    }

    pub fn score(&self) -> Score {
        self.total + Score::costing(self.misplaced())
    }

    /// The duties changed since the scores were last brought up to date, and the legs that they held or hold.
    fn recrewed(&self) -> (Vec<DutyId>, Vec<LegId>) {
        let (changes, operation) = (&self.crewing.trail[self.settled..], &self.crewing.operation);
        let sectors =
            changes.iter().flat_map(|(duty, before)| before.sectors.iter().chain(&operation.work[*duty].sectors));
        (distinct(changes.iter().map(|(duty, _)| *duty)), distinct(sectors.map(|sector| sector.leg)))
    }

    fn touched(&self, change: &Change) -> Vec<Account> {
        let (operation, (duties, recrewed)) = (&self.crewing.operation, self.recrewed());
        let on_board = change.legs.iter().chain(&recrewed).flat_map(|leg| &operation.crew_on[*leg]);
        let shipments = change.legs.iter().flat_map(|leg| &operation.situation.index.shipments_on[*leg]);
        let tails = change.tails.iter().copied().chain(recrewed.iter().map(|leg| operation.flights[*leg].tail));
        distinct(
            change
                .legs
                .iter()
                .chain(&recrewed)
                .map(|leg| Account::Leg(*leg))
                .chain(tails.map(Account::Aircraft))
                .chain(on_board.chain(&duties).map(|duty| Account::Member(self.crewing.duty(*duty).crew)))
                .chain(shipments.map(|id| Account::Shipment(*id))),
        )
    }

    pub fn at_stake(&self, change: &Change) -> Score {
        let each = self.touched(change).into_iter().map(|account| self.scores[self.number(account)]);
        let misplaced =
            if change.legs.is_empty() { 0 } else { self.misplaced() / i64::from(self.fleet.missing.max(2)) * 2 };
        each.fold(Score::costing(misplaced), |sum, score| sum + score)
    }

    /// Gives the legs on which the crew who travel as passengers may have changed.
    pub fn settle(&mut self, board: &Board, change: &Change, choice: usize) -> Vec<LegId> {
        for &leg in &change.legs {
            self.trail.push(Undo::Flight(
                leg,
                std::mem::replace(&mut self.crewing.operation.flights[leg], board.flights[leg]),
            ));
        }
        for &tail in &change.tails {
            self.trail.push(Undo::Rotation(
                tail,
                std::mem::replace(&mut self.crewing.operation.rotations[tail], board.rotations[tail].clone()),
            ));
            self.place(tail);
        }
        for &leg in &change.legs {
            self.crewing.operation.situation.index.shipments_on[leg].iter().for_each(|id| self.offload(*id));
            self.crewing.operation.crew_on[leg]
                .clone()
                .into_iter()
                .for_each(|duty| self.crewing.follow_first_leg(duty));
        }
        let (mut accounts, changes) = (self.touched(change), self.crewing.trail.len());
        let was_legal = self.total.faults == 0;
        accounts.iter().for_each(|account| self.enter(*account));
        accounts.retain(|account| self.scores[self.number(*account)].faults > 0);
        let aircraft_fit = accounts.iter().all(|account| !matches!(account, Account::Aircraft(_)));
        if accounts.len() <= MOST_MENDED && (aircraft_fit || (!was_legal && choice.is_multiple_of(2))) {
            for account in accounts.into_iter().rev() {
                match account {
                    // A legal plan is seldom left for one that is not, so mending the others would be wasted.
                    Account::Member(member) if !self.crewing.mend(member, choice / 2) && was_legal => break,
                    Account::Leg(leg) => self.complete_crew(leg, choice / 2),
                    _ => {}
                }
            }
        }
        let (_, recrewed) = self.recrewed();
        self.settled = changes;
        self.touched(&Change::default()).into_iter().for_each(|account| self.enter(account));
        self.settled = self.crewing.trail.len();
        recrewed
    }

    /// Finds pilots for a ferry, and the cabin crew that a larger aircraft needs, for this leg and the way back.
    fn complete_crew(&mut self, leg: LegId, choice: usize) {
        let (situation, operation) = (self.crewing.operation.situation, &self.crewing.operation);
        if !situation.network.keeps(Subject::Crew) || !operation.flies(leg) {
            return;
        }
        let rotation = &operation.rotations[operation.flights[leg].tail];
        let back = rotation.iter().copied().skip_while(|other| *other != leg).nth(1);
        while let Some(role) = complement::missing(&self.crewing.operation, leg) {
            let operation = &self.crewing.operation;
            let back = back.filter(|back| role != Role::Captain && complement::missing(operation, *back) == Some(role));
            if !self.crewing.add_member(&[leg].into_iter().chain(back).collect::<Vec<_>>(), role, choice) {
                break;
            }
        }
    }

    /// Does the same to the whole crew of a leg, or to one member, and gives the legs that this concerns.
    pub fn change_crew(&mut self, leg: LegId, rng: &mut Rng) -> Vec<LegId> {
        let (situation, operation) = (self.crewing.operation.situation, &self.crewing.operation);
        let mut duties =
            distinct(operation.crew_on[leg].iter().chain(&operation.situation.index.rostered_on[leg]).copied());
        let absent = self.crewing.absent(leg);
        if !absent.is_empty() && rng.bool() {
            let choice = rng.usize(..1 << 16);
            duties.into_iter().for_each(|duty| self.crewing.restore(duty, None));
            absent.into_iter().for_each(|duty| self.crewing.replace_absent(duty, leg, choice));
            return self.recrewed().1;
        }
        let mut role = None;
        if rng.u8(..4) == 0 {
            duties = rng.choice(duties).into_iter().collect();
            role = duties.first().map(|duty| operation.member(*duty).role);
        }
        let (kind, choice) = (rng.u8(..7), rng.usize(..1 << 16));
        for duty in duties.iter().copied().filter(|_| kind < 2) {
            self.crewing.restore(duty, role);
        }
        for duty in duties {
            let member = self.crewing.duty(duty).crew;
            match kind {
                2 => situation.index.roster(member).for_each(|duty| self.crewing.wait_for_rest(duty)),
                3 => drop(self.crewing.relieve(duty, self.scores[self.number(Account::Member(member))], choice)),
                4 if self.crewing.operation.crew_on[leg].contains(&duty) => {
                    self.crewing.call_standby(duty, leg, choice)
                }
                5 => drop(self.crewing.mend(member, choice)),
                6 => self.crewing.lay_over(duty, leg),
                _ => {}
            }
        }
        self.recrewed().1
    }

    /// The aircraft that break a rule, or that end the schedule where their type is not needed.
    pub fn astray(&self) -> Vec<AircraftId> {
        let tails = (0..self.crewing.operation.rotations.len()).map(AircraftId::from);
        tails
            .filter(|tail| {
                self.scores[self.number(Account::Aircraft(*tail))].faults > 0 || self.fleet.is_surplus(*tail)
            })
            .collect()
    }

    pub fn troubles(&self) -> Vec<LegId> {
        let (operation, mut legs) = (&self.crewing.operation, Vec::new());
        let (situation, urgent) = (operation.situation, self.total.faults > 0);
        let troubled = |(_, score): &(Account, &Score)| score.faults > 0 || (!urgent && score.cost > 0);
        for (account, _) in self.accounts().zip(&self.scores).filter(troubled) {
            match account {
                Account::Leg(id) => legs.push(id),
                Account::Aircraft(id) => {
                    legs.extend(likeliest(&operation.rotations[id], |leg| operation.is_moved(leg)));
                }
                Account::Member(id) => {
                    let duties: Vec<DutyId> = situation.index.roster(id).collect();
                    let absent = !situation.news.absences[id].is_empty();
                    let duties = likeliest(&duties, |duty| absent || operation.touches_duty(duty));
                    legs.extend(
                        duties.into_iter().flat_map(|duty| &operation.work[duty].sectors).map(|sector| sector.leg),
                    );
                }
                Account::Shipment(id) => legs.extend(&situation.network.shipments[id].legs),
            }
        }
        distinct(
            legs.into_iter()
                .filter(|leg| !situation.has_left(*leg) && operation.leg(*leg).departure <= situation.horizon),
        )
    }

    pub fn mark(&self) -> (usize, usize) {
        (self.trail.len(), self.crewing.trail.len())
    }

    pub fn undo_to(&mut self, (own, crewing): (usize, usize)) {
        while let Some(undo) = (self.trail.len() > own).then(|| self.trail.pop()).flatten() {
            match undo {
                Undo::Flight(leg, flight) => self.crewing.operation.flights[leg] = flight,
                Undo::Rotation(tail, rotation) => {
                    self.crewing.operation.rotations[tail] = rotation;
                    self.place(tail);
                }
                Undo::Offloaded(id) => self.crewing.operation.offloaded[id] ^= true,
                Undo::Score(account, score) => drop(self.post(account, score)),
            }
        }
        self.crewing.undo_to(crewing);
        self.settled = crewing;
    }

    pub fn forget(&mut self) {
        self.trail.clear();
        self.crewing.trail.clear();
        self.settled = 0;
    }
}

/// The suspects, or all of them if there are none.
fn likeliest<T: Copy>(all: &[T], suspect: impl Fn(T) -> bool) -> Vec<T> {
    let suspects: Vec<T> = all.iter().copied().filter(|one| suspect(*one)).collect();
    if suspects.is_empty() { all.to_vec() } else { suspects }
}

fn distinct<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut items: Vec<T> = items.collect();
    items.sort_unstable();
    items.dedup();
    items
}
