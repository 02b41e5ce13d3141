//! The search's running account of crew, aircraft and cargo: what each breaks and costs in the present plan.

use std::sync::Arc;

use fastrand::Rng;
use model::finding::Verdicts;
use model::network::{AircraftId, CrewId, DutyId, LegId, Network, ShipmentId, Subject};
use model::operation::Operation;
use model::plan::Flight;
use model::time::Time;
use rules::checklist::Checklist;
use rules::cost::{Delivery, FleetAtEnd};
use rules::regulatory::cargo;

use super::bounds;
use super::brief::Brief;
use super::steadiness::Steadiness;
use crate::crewing::{Consents, Crewing, Replanning};
use crate::search::{Board, Change, OwnMove, Score};

/// A move that breaks more members than this is not worth mending.
const MOST_MENDED: usize = 24;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Account {
    /// First, since judging a member may stand them down, and pilots before cabin crew, whose limits follow theirs.
    Member {
        is_cabin: bool,
        id: CrewId,
    },
    Leg(LegId),
    Aircraft(AircraftId),
    Shipment(ShipmentId),
}

impl Account {
    fn member(self) -> Option<CrewId> {
        if let Self::Member { id, .. } = self { Some(id) } else { None }
    }
}

fn member(network: &Network, id: CrewId) -> Account {
    Account::Member { is_cabin: !network.crew[id].role.is_pilot(), id }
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
    /// The members whose legs the last move may have left mistimed.
    unsettled: Vec<CrewId>,
    /// On top of the real prices, for each changed duty.
    reluctance: i64,
    steadiness: Option<Arc<Steadiness>>,
}

impl<'a> Ledger<'a> {
    /// With every account at zero, which is all that rebooking needs.
    pub fn unopened(operation: Operation<'a>, brief: &Brief, consents: Consents, reluctance: i64) -> Self {
        let (situation, network) = (operation.situation, &operation.situation.network);
        let mut crewing = Crewing::new(operation, consents);
        crewing.given = brief.given.clone();
        Self {
            scores: vec![
                Score::default();
                network.legs.len() + network.aircraft.len() + network.crew.len() + network.shipments.len()
            ],
            total: Score::default(),
            fleet: FleetAtEnd::as_scheduled(situation),
            crewing,
            steadiness: brief.steadiness.clone(),
            trail: Vec::new(),
            settled: 0,
            unsettled: Vec::new(),
            reluctance,
        }
    }

    pub fn open(&mut self) {
        let network = &self.crewing.operation.situation.network;
        (0..network.aircraft.len()).for_each(|tail| self.place(tail.into()));
        (0..network.shipments.len()).for_each(|shipment| self.offload(shipment.into()));
        Vec::from_iter(self.crewing.given.keys().copied()).into_iter().for_each(|leg| self.crewing.impose(leg, 2));
        let duties = (0..network.duties.len()).map(DutyId::from);
        for member in self.crewing.in_order(duties) {
            if self.crewing.operation.touches_member(member) {
                self.crewing.follow(member);
            }
        }
        self.accounts().for_each(|account| _ = self.enter(account));
        self.forget();
    }

    fn accounts(&self) -> impl Iterator<Item = Account> + use<'a> {
        let network = &self.crewing.operation.situation.network;
        (0..network.legs.len())
            .map(|id| Account::Leg(id.into()))
            .chain((0..network.aircraft.len()).map(|id| Account::Aircraft(id.into())))
            .chain((0..network.crew.len()).map(move |id| member(network, id.into())))
            .chain((0..network.shipments.len()).map(|id| Account::Shipment(id.into())))
    }

    fn number(&self, account: Account) -> usize {
        let network = &self.crewing.operation.situation.network;
        match account {
            Account::Leg(id) => id.index(),
            Account::Aircraft(id) => network.legs.len() + id.index(),
            Account::Member { id, .. } => network.legs.len() + network.aircraft.len() + id.index(),
            Account::Shipment(id) => self.scores.len() - network.shipments.len() + id.index(),
        }
    }

    fn judge(&mut self, account: Account) -> Score {
        let (operation, mut out) = (&self.crewing.operation, Verdicts::counting());
        let (situation, rules) = (operation.situation, Checklist::for_search());
        match account {
            Account::Member { id, .. } => {
                let score = self.crewing.follow(id);
                let changed =
                    situation.index.roster(id).filter(|it| self.reluctance > 0 && self.crewing.is_changed(*it));
                let unsteady = self
                    .steadiness
                    .iter()
                    .flat_map(|it| situation.index.roster(id).map(|duty| it.of_duty(&self.crewing.operation, duty)));
                return score + Score::costing(self.reluctance * changed.count() as i64 + unsteady.sum::<i64>());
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
                return self.crewing.weigh(out.tally) + self.crewing.unmet(id);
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

    fn enter(&mut self, account: Account) -> Score {
        let score = self.judge(account);
        let before = self.post(account, score);
        self.trail.push(Undo::Score(account, before));
        before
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

    /// The legs whose crews have changed since the scores were last brought up to date.
    fn recrewed(&self) -> Vec<LegId> {
        distinct(self.crewing.legs_since(self.settled).into_iter())
    }

    fn touched(&self, change: &Change) -> Vec<Account> {
        let (operation, recrewed) = (&self.crewing.operation, self.recrewed());
        let (situation, duties) = (operation.situation, distinct(self.crewing.duties_since(self.settled)));
        let pilots = duties.iter().filter(|duty| operation.member(**duty).role.is_pilot());
        let briefed = Vec::from_iter(pilots.filter_map(|duty| Some(operation.sectors(*duty).next()?.leg)));
        let on_board = change.legs.iter().chain(&recrewed).chain(&briefed).flat_map(|leg| &operation.crew_on[*leg]);
        let shipments = change.legs.iter().flat_map(|leg| &situation.index.shipments_on[*leg]);
        let members = distinct(on_board.chain(&duties).map(|duty| self.crewing.duty(*duty).crew));
        distinct(
            change
                .legs
                .iter()
                .chain(&recrewed)
                .map(|leg| Account::Leg(*leg))
                .chain(
                    change
                        .tails
                        .iter()
                        .copied()
                        .chain(recrewed.iter().map(|leg| operation.flights[*leg].tail))
                        .map(Account::Aircraft),
                )
                .chain(members.into_iter().map(|id| member(&situation.network, id)))
                .chain(shipments.map(|id| Account::Shipment(*id))),
        )
    }

    /// The most that a move could save. Nothing is hoped for a crew whose legs keep their times and their type.
    pub fn at_stake(&self, board: &Board, change: &Change) -> Score {
        let (operation, aircraft) = (&self.crewing.operation, &self.crewing.operation.situation.network.aircraft);
        let matters = |leg: &LegId| {
            let (before, flight) = (operation.flights[*leg], board.flights[*leg]);
            Flight { tail: flight.tail, ..before } != flight
                || self.scores[leg.index()].faults > 0
                || operation.is_recrewed(*leg) && aircraft[before.tail].model != aircraft[flight.tail].model
        };
        let hoped = Change { legs: change.legs.iter().copied().filter(matters).collect(), tails: change.tails.clone() };
        let each = self.touched(&hoped).into_iter().map(|account| self.scores[self.number(account)]);
        let misplaced =
            if change.legs.is_empty() { 0 } else { self.misplaced() / i64::from(self.fleet.missing.max(2)) * 2 };
        each.fold(Score::costing(misplaced), |sum, score| sum + score)
    }

    /// Gives the legs on which the crew who travel as passengers may have changed.
    pub fn settle(&mut self, board: &Board, change: &Change, choice: Option<usize>) -> Vec<LegId> {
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
        }
        let (first, was_legal) = (self.settled, self.total.faults == 0);
        let mut accounts = self.enter_all(change);
        accounts.retain(|(account, _)| self.scores[self.number(*account)].faults > 0);
        self.unsettled = accounts.iter().filter_map(|(account, _)| account.member()).collect();
        // A breach that the move has not made worse has been tried before.
        accounts.retain(|(account, before)| {
            self.scores[self.number(*account)].faults > before.faults || choice.is_some_and(|it| it % 8 == 2)
        });
        let accounts: Vec<Account> = accounts.into_iter().map(|(account, _)| account).collect();
        let aircraft_fit = accounts.iter().all(|account| !matches!(account, Account::Aircraft(_)));
        if let Some(choice) = choice
            && accounts.len() <= MOST_MENDED
            && (aircraft_fit || (!was_legal && choice.is_multiple_of(2)))
        {
            for account in accounts {
                match account {
                    // A breach that stays will hardly be accepted, so mending the others would be wasted.
                    Account::Member { id, .. } if !self.crewing.mend(id, choice / 2) => break,
                    Account::Leg(leg) => self.complete_crew(leg, choice / 2),
                    _ => {}
                }
            }
        }
        while self.settled < self.crewing.mark() {
            self.enter_all(&Change::default());
        }
        self.unsettled.extend(self.crewing.duties_since(first).map(|duty| self.crewing.duty(duty).crew));
        distinct(self.crewing.legs_since(first).into_iter())
    }

    /// Gives each account that it has entered, with its score before.
    fn enter_all(&mut self, change: &Change) -> Vec<(Account, Score)> {
        let accounts = self.touched(change);
        self.settled = self.crewing.mark();
        accounts.into_iter().map(|account| (account, self.enter(account))).collect()
    }

    pub fn take_mistimed(&mut self) -> Vec<LegId> {
        let members = distinct(std::mem::take(&mut self.unsettled).into_iter());
        distinct(members.into_iter().flat_map(|member| self.crewing.mistimed(member)))
    }

    /// Finds whoever a leg lacks, for it and the way back.
    fn complete_crew(&mut self, leg: LegId, choice: usize) {
        let (situation, operation) = (self.crewing.operation.situation, &self.crewing.operation);
        if !situation.network.keeps(Subject::Crew) || !operation.flies(leg) {
            return;
        }
        let rotation = &operation.rotations[operation.flights[leg].tail];
        let back = rotation.iter().copied().skip_while(|other| *other != leg).nth(1);
        self.crewing.impose(leg, 1 + (choice + 1) % 4);
        self.crewing.complete(&Vec::from_iter([leg].into_iter().chain(back)), choice);
    }

    pub fn change_crew(&mut self, replanning: Replanning, rng: &mut Rng) -> OwnMove {
        let (leg, own) = (replanning.legs[0], self.crewing.vary(replanning, self.total.faults > 0, rng));
        OwnMove { legs: self.recrewed().into_iter().chain(own.is_tentative.then_some(leg)).collect(), ..own }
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
                Account::Member { id, .. } => {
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
        (self.trail.len(), self.crewing.mark())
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
        self.crewing.forget();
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
