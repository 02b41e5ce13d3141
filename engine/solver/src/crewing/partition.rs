//! Planning all the crews of a neighbourhood at once, by set partitioning: one duty for each team, and each leg covered
//! as often as it needs. The duties are priced at the times that the legs could fly if they waited for none of them.

use std::collections::BTreeMap;

use fastrand::Rng;
use microlp::{ComparisonOp, LinearExpr, OptimizationDirection, Problem, SolveOptions};
use model::network::{DutyId, LegId, Role};
use rules::crew::complement;

use super::duties::{Moved, Room};
use super::neighbourhood::{Neighbourhood, Team};
use super::{BREACH, Crewing};

/// These problems' relaxations are nearly always whole. A count, unlike a time limit, lets a run repeat.
const MOST_NODES: u64 = 40;
/// In hundredths. Dearer duties are all as bad as each other, and would only upset the arithmetic.
const DEAREST: i64 = 1_000_000_000;

pub(crate) struct Replanning<'r> {
    /// The first is the one that it is done for.
    pub legs: &'r [LegId],
    pub room: Room<'r>,
    /// The price of a fault.
    pub fault: i64,
}

struct Column {
    team: usize,
    legs: Vec<LegId>,
    cost: i64,
}

impl Crewing<'_> {
    /// Gives the number of duties that it priced. The legs are still to be timed for their new crews.
    pub(crate) fn replan(&mut self, Replanning { legs, room, fault }: Replanning, rng: &mut Rng) -> usize {
        let Neighbourhood { ranks, teams, .. } = Neighbourhood::around(self, legs, rng);
        let mut needs: BTreeMap<LegId, i32> = BTreeMap::new();
        teams.iter().flat_map(|team| self.ahead(team.duties[0])).for_each(|leg| *needs.entry(leg).or_default() += 1);
        let lacks = |leg: &LegId| {
            self.operation.flies(*leg) && complement::missing(&self.operation, *leg).is_some_and(|it| it == ranks[0])
        };
        let uncrewed: Vec<LegId> = legs[..1].iter().copied().filter(lacks).collect();
        uncrewed.iter().for_each(|leg| *needs.entry(*leg).or_default() += 1);

        let (mark, mut moved) = (self.mark(), Moved::default());
        self.bring_forward(&teams, room, &mut moved);
        let (columns, priced) = self.columns(&teams, &needs, &uncrewed, (room, fault), rng);
        self.undo_to(mark);
        for column in partition(&columns, teams.len(), &needs, &uncrewed, fault).unwrap_or_default() {
            let team = &teams[column.team].duties;
            if self.ahead(team[0]).ne(column.legs.iter().copied()) {
                let mut waits = Moved::default();
                for &id in &team[..self.wanted(team, &column.legs)] {
                    self.assign(id, &column.legs);
                    self.wait_for(id, room, &mut waits);
                }
                self.shift_back(waits);
            }
        }
        self.shift_back(moved);
        priced
    }

    /// Times the teams' late legs, today's and the next days', as if only other members were waited for.
    fn bring_forward(&mut self, teams: &[Team], room: Room, moved: &mut Moved) {
        let (operation, mut late) = (&self.operation, Vec::new());
        let members = self.in_order(teams.iter().flat_map(|team| team.duties.iter().copied()));
        for first in teams.iter().map(|team| team.duties[0]) {
            let duties = self.lookups.live(self.duty(first).crew).filter(|id| *id >= first);
            late.extend(duties.flat_map(|id| self.ahead(id)).filter(|leg| operation.delay(*leg) > 0));
        }
        late.sort_unstable_by_key(|leg| (operation.flights[*leg].departure, *leg));
        late.dedup();
        for leg in late {
            let (operation, flight) = (&self.operation, self.operation.flights[leg]);
            let is_other = |id: &&DutyId| !members.contains(&self.duty(**id).crew) && self.is_waited_for(**id, leg);
            let others = operation.crew_on[leg].iter().filter(is_other);
            let ready = others.map(|id| self.on_board(&operation.flights, *id, leg, flight.tail));
            let departure = room(leg, ready.fold(self.turned(leg), std::cmp::max));
            if departure < flight.departure {
                self.shift(leg, departure, moved);
            }
        }
    }

    /// Also gives how many were priced. A team's first column is what it works now.
    fn columns(
        &mut self,
        teams: &[Team],
        needs: &BTreeMap<LegId, i32>,
        uncrewed: &[LegId],
        (room, fault): (Room, i64),
        rng: &mut Rng,
    ) -> (Vec<Column>, usize) {
        let held: Vec<Vec<LegId>> = teams.iter().map(|team| self.ahead(team.duties[0]).collect()).collect();
        let (mut columns, mut priced) = (Vec::new(), 0);
        // The price of waiting is only an estimate, so it is taken differently each time.
        let percent = rng.i64(50..=150);
        for (number, Team { duties, is_troubled }) in teams.iter().enumerate() {
            let (id, mut runs) = (duties[0], Vec::from_iter(uncrewed.chunks(1).map(|run| (run, true))));
            // Two crews that are only here to help have nothing to gain from each other.
            let may_relieve = *is_troubled || held[number].is_empty();
            for (place, legs) in held.iter().enumerate().filter(|(it, _)| may_relieve || teams[*it].is_troubled) {
                let windows = (1..=legs.len()).flat_map(|length| legs.windows(length));
                let comes_back = |run: &[LegId]| {
                    self.operation.leg(run[0]).origin == self.operation.leg(run[run.len() - 1]).destination
                };
                let is_of_use = |run: &&[LegId]| comes_back(run) || run.last() == legs.last() || place == 0;
                runs.extend(windows.filter(is_of_use).map(|run| (run, place == 0)));
            }
            let mut choices = self.choices(id, &runs);
            let rostered = self.duty(id).sectors.iter().filter(|sector| !sector.positioning).map(|sector| sector.leg);
            choices.push(rostered.filter(|leg| needs.contains_key(leg)).collect());
            choices[1..].sort_unstable();
            choices.dedup();
            let mut worst = i64::MAX;
            for (place, legs) in choices.into_iter().enumerate().filter(|(it, legs)| *it == 0 || *legs != held[number])
            {
                let (score, waits) = self.try_out(id, &legs, room);
                priced += 1;
                worst = if place == 0 { score.faults } else { worst };
                if score.faults <= worst {
                    let cost = (score.cost + score.faults * fault) * duties.len() as i64 + waits * percent / 100;
                    columns.push(Column { team: number, legs, cost: cost.min(DEAREST) + i64::from(place > 0) });
                }
            }
        }
        (columns, priced)
    }

    /// How many of a team are called for these legs. Standbys beyond the cabin crew that they need stay at home.
    fn wanted(&self, team: &[DutyId], legs: &[LegId]) -> usize {
        let operation = &self.operation;
        let needed = legs.iter().filter_map(|leg| complement::minimum_cabin_crew(operation, *leg)).max();
        let cabin = team.iter().filter(|id| !operation.member(**id).role.is_pilot()).count();
        let spare = team[1..].iter().rev().take_while(|id| operation.member(**id).role == Role::Cabin).count();
        let surplus = needed.map_or(0, |needed| cabin.saturating_sub(needed as usize)).min(spare);
        team.len() - if operation.work[team[0]].sectors.is_empty() { surplus } else { 0 }
    }

    /// The most members of a rank that one standby crew is given.
    pub(super) fn most_needed(&self, role: Role) -> usize {
        if role == Role::Cabin { self.lookups.largest_cabin_crew } else { 1 }
    }
}

fn partition<'c>(
    columns: &'c [Column],
    teams: usize,
    needs: &BTreeMap<LegId, i32>,
    uncrewed: &[LegId],
    fault: i64,
) -> Option<Vec<&'c Column>> {
    let mut problem = Problem::new(OptimizationDirection::Minimize);
    let chosen: Vec<_> = columns.iter().map(|column| problem.add_binary_var(column.cost as f64 / 100.0)).collect();
    let mut each_team = vec![LinearExpr::empty(); teams];
    let mut each_leg: BTreeMap<LegId, LinearExpr> = needs.keys().map(|leg| (*leg, LinearExpr::empty())).collect();
    for (column, &variable) in columns.iter().zip(&chosen) {
        each_team[column.team].add(variable, 1.0);
        column.legs.iter().try_for_each(|leg| each_leg.get_mut(leg).map(|row| row.add(variable, 1.0)))?;
    }
    for leg in uncrewed {
        let price = (BREACH * fault).min(DEAREST) as f64 / 100.0;
        each_leg.get_mut(leg)?.add(problem.add_var(price, (0.0, 1.0)), 1.0);
    }
    each_team.into_iter().for_each(|row| _ = problem.add_constraint(row, ComparisonOp::Eq, 1.0));
    each_leg.into_iter().for_each(|(leg, row)| _ = problem.add_constraint(row, ComparisonOp::Eq, needs[&leg].into()));
    let mut options = SolveOptions::default();
    (options.node_limit, options.presolve) = (Some(MOST_NODES), false);
    let solution = problem.solve_with(options).ok()?.into_solution().ok()?;
    Some(columns.iter().zip(chosen).filter(|(_, it)| solution.var_value(*it) > 0.5).map(|(column, _)| column).collect())
}
