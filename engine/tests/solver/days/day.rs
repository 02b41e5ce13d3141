//! One generated day: the room and the auditor are told the same news, and must agree.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use formats::sample;
use model::network::{Delta, LegId, Network};
use model::situation::Situation;
use model::time::Time;
use recovery::amendment::upload;
use serde_json::{Value, json};

use super::news::Reporter;
use super::room::{Room, Solved};
use crate::airline::timeline;
use crate::auditor::{Auditor, Fault, written};

const REPORTS: usize = 5;
const FLEETS: [usize; 6] = [4, 6, 9, 12, 16, 25];

pub type Counts = BTreeMap<&'static str, usize>;

pub struct Day<'a> {
    /// As its files gave it.
    base: Arc<Network>,
    room: Room,
    auditor: Auditor,
    reporter: Reporter,
    /// The case that nobody has decided.
    open: Option<Solved>,
    counts: &'a mut Counts,
    pub story: Vec<String>,
}

impl<'a> Day<'a> {
    pub fn new(seed: u64, counts: &'a mut Counts) -> Self {
        let files = sample::generate(FLEETS[seed as usize % FLEETS.len()], seed).files;
        let (room, auditor) = (Room::new(&files), Auditor::new(&files));
        Self {
            base: room.network.clone(),
            reporter: Reporter::new(&auditor, seed),
            room,
            auditor,
            open: None,
            counts,
            story: Vec::new(),
        }
    }

    /// Ends at the first fault, since what follows would only repeat it.
    pub fn run(&mut self) -> Result<(), String> {
        (1..=REPORTS).try_for_each(|number| self.report().map_err(|why| format!("report {number}: {why}")))
    }

    /// News revises the open case, or at once opens a second beside it.
    fn report(&mut self) -> Result<(), String> {
        if self.open.is_none() {
            self.reporter.all_is_decided();
        }
        let rival = self.open.take_if(|open| !open.options().is_empty() && self.reporter.rng.bool());
        let (revises, report) = (self.open.is_some(), self.reporter.draw(&self.auditor, rival.is_some()));
        let (kind, at, news) = (report.kind, report.at, json!([report.disruption]));
        let now: Time = written(at).to_string().parse().unwrap();
        self.story.push(format!("{now} {}{news}", if revises { "revising: " } else { "" }));
        self.count("reports", true);
        self.count(kind, true);
        self.auditor.tell(at, &news);
        self.room.report(now, &news, revises).map_err(|problems| format!("it is refused: {problems}"))?;
        if let Some(rival) = rival
            && self.approve_both(&rival, &self.solve(now)?)?
        {
            return Ok(());
        }
        let solved = self.solve(now)?;
        let options = Vec::from_iter(0..solved.options().len());
        options.iter().try_for_each(|option| self.audit(&solved, *option))?;
        self.count("cases with no option", options.is_empty());
        if let Some(option) = self.reporter.pick(&options).filter(|_| self.reporter.rng.u8(..4) > 0) {
            return self.approve(&solved, option);
        }
        self.note(&format!("undecided ({})", solved.result["reason"]), &solved.result["baseline"]);
        self.auditor.leave_undecided(&solved.result);
        self.open = Some(solved);
        Ok(())
    }

    /// Each of two open cases leaves the other's trouble alone, so the second's options are audited on top of the
    /// first's. False if the room asks for a fresh solve.
    fn approve_both(&mut self, first: &Solved, second: &Solved) -> Result<bool, String> {
        let holding = |room: &Room, solved: &Solved| {
            Vec::from_iter((0..solved.options().len()).filter(|option| room.carried_out(solved, *option).is_ok()))
        };
        let Some(option) = self.reporter.pick(&holding(&self.room, first)) else {
            self.room.merge();
            return Ok(false);
        };
        self.approve(first, option)?;
        let options = holding(&self.room, second);
        options.iter().try_for_each(|option| self.audit(second, *option))?;
        let Some(option) = self.reporter.pick(&options) else { return Ok(false) };
        self.count("pairs of open cases approved", true);
        self.approve(second, option).map(|()| true)
    }

    fn solve(&self, now: Time) -> Result<Solved, String> {
        self.room.solve(now).map_err(|problems| format!("it cannot be solved: {problems}"))
    }

    fn audit(&mut self, solved: &Solved, option: usize) -> Result<(), String> {
        let option = &solved.options()[option];
        self.count("options audited", true);
        self.count("options with a diversion", each(option, "legs").any(|leg| leg["kind"] == "diverted"));
        self.count("options with a crew call", each(&option["particulars"], "calls").next().is_some());
        let faults = self.auditor.audit(&solved.result, option);
        let Some(Fault { kind, text }) = faults.first() else { return Ok(()) };
        self.note("faulty", option);
        self.story.extend(faults.iter().map(|fault| format!("  {fault:?}")));
        Err(format!("option {}: {kind:?}: {text}", option["id"]))
    }

    fn approve(&mut self, solved: &Solved, option: usize) -> Result<(), String> {
        self.note("approved", &solved.options()[option]);
        let before = self.room.network.clone();
        self.room.network =
            self.room.carried_out(solved, option).map_err(|why| format!("approval is refused: {why}"))?;
        self.auditor.approve(&solved.options()[option]);
        self.count("approvals", true);
        self.open = None;
        self.check_the_log(&before, solved)?;

        let timeline = timeline(&self.room.network);
        let stored = each(&timeline, "legs").filter(|leg| leg["cancelled"] == false);
        let stored = stored.map(|leg| json!(["leg", "tail", "destination", "departure", "arrival"].map(|it| &leg[it])));
        let shown = self.auditor.expected().map(|(leg, _)| leg);
        let shown =
            shown.map(|it| json!([it.leg, it.tail, it.destination, written(it.departure), written(it.arrival)]));
        let stored = BTreeSet::from_iter(stored.map(|leg| leg.to_string()));
        let shown = BTreeSet::from_iter(shown.map(|leg| leg.to_string()));
        if stored == shown {
            return Ok(());
        }
        let [stored, shown] = [&stored - &shown, &shown - &stored].map(|legs| Vec::from_iter(legs).join(" "));
        Err(format!("the approval writes {stored}, where the option showed {shown}"))
    }

    /// The approval is stored as a difference, outlasts an upload of the same files, and can be taken back.
    fn check_the_log(&mut self, before: &Network, solved: &Solved) -> Result<(), String> {
        let (after, now) = (self.room.network.clone(), solved.now());
        let mut rebuilt = before.clone();
        let stored: Delta = serde_json::from_value(json!(Delta::between(before, &after))).unwrap();
        if stored.apply(&mut rebuilt).is_none() || rebuilt != *after {
            return Err("the log does not give the network back".into());
        }
        let uploaded = upload(&self.base, &after, &self.base, &[], now);
        if let Some(lost) = (&records(&after) ^ &records(&uploaded.network)).first().or(uploaded.misfits.first()) {
            return Err(format!("an upload of the same files changes {lost}"));
        }
        let live = Situation::new(Arc::new(before.clone()), now, &[]).unwrap();
        let has_left = |leg: &Value| {
            let was_due = before.find_leg(leg["leg"].as_str().unwrap()).is_ok_and(|id| before.legs[id].departure < now);
            was_due
                || leg["departure"].as_str().unwrap().parse::<Time>().unwrap() < now
                || leg["kind"] == "continuation"
        };
        let has_begun = solved.options().iter().flat_map(|option| each(option, "legs")).any(has_left)
            || live.disturbed().next().is_some();
        let undone = self.room.undone(before, now);
        let flights =
            |network: &Network| BTreeSet::from_iter(records(network).into_iter().filter(|it| !it.starts_with("duty")));
        self.count("approvals undone whole", flights(&undone) == flights(before));
        match (&flights(&undone) ^ &flights(before)).first() {
            Some(kept) if !has_begun => Err(format!("an undo leaves {kept}")),
            _ => Ok(()),
        }
    }

    fn count(&mut self, what: &'static str, happened: bool) {
        *self.counts.entry(what).or_default() += usize::from(happened);
    }

    fn note(&mut self, heading: &str, plan: &Value) {
        self.story.push(format!("  {heading} {} ({})", plan["id"], plan["legality"]));
        self.story.extend(each(plan, "actions").map(|action| format!("    {}", action["text"])));
        self.story.extend(each(plan, "legs").map(|leg| format!("    {leg}")));
    }
}

/// Each leg, duty and journey, by names.
fn records(network: &Network) -> BTreeSet<String> {
    let names =
        |legs: &mut dyn Iterator<Item = LegId>| Vec::from_iter(legs.map(|leg| network.name_of(&network.legs[leg])));
    let legs = network
        .legs
        .iter()
        .map(|leg| format!("{} {:?}", network.name_of(leg), (leg.departure, leg.arrival, leg.retimed, leg.tail)));
    let duties = network
        .duties
        .iter()
        .map(|it| format!("duty {:?}", (it.crew, it.report, it.end, names(&mut it.sectors.iter().map(|it| it.leg)))));
    let bookings = network.bookings.iter().chain(&network.stranded);
    legs.chain(duties)
        .chain(bookings.map(|it| format!("{} {:?}", it.id, names(&mut it.legs.iter().copied()))))
        .collect()
}

fn each<'a>(record: &'a Value, list: &str) -> impl Iterator<Item = &'a Value> + use<'a> {
    record[list].as_array().into_iter().flatten()
}
