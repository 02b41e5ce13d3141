//! Keeps a what-if from stopping its case: a slip is refused at the door, and what the day has overtaken is left out.

use model::situation::Situation;
use model::what_if::WhatIf;
use solver::supposing;

use super::Refusal;
use super::intake::Intake;
use crate::run::Opened;
use crate::runtime::compute;
use crate::store::{CaseRecord, situation_on};

impl Intake<'_> {
    /// Against the case as it was last opened, which is what the person was looking at.
    pub(super) async fn check_what_if(self, record: &CaseRecord, what_if: &WhatIf) -> Result<(), Refusal> {
        for revision in (1..=record.summary.revision).rev() {
            let case = self.store.case(&record.id().run(revision));
            if case.admitted().await? == Some(true) {
                let opened = Opened { what_if: what_if.clone(), ..case.opened().await? };
                let network = self.store.networks.basis_of(&opened).await?;
                let checked = compute(move || situation_on(network, &opened).map(drop)).await?;
                return checked.map_err(|problems| Refusal::Unfit(problems.to_string()));
            }
        }
        Ok(())
    }
}

/// The parts of a what-if that make sense in this situation, and what is wrong with each of the others.
pub fn what_still_fits(situation: &Situation, what_if: &WhatIf) -> (WhatIf, Vec<String>) {
    let (mut kept, mut lapsed) = (what_if.clone(), Vec::new());
    // Only so many problems are told at once.
    while let Some(problems) = (!kept.is_empty()).then(|| supposing(situation.clone(), &kept).err()).flatten() {
        let (told, before) = (problems.to_string(), lapsed.len());
        let mut sieve = Sieve { told: &told, lapsed: &mut lapsed };
        sieve.sift("lock", &mut kept.lock, String::as_str);
        sieve.sift("no_swap", &mut kept.no_swap, String::as_str);
        sieve.sift("no_cancel", &mut kept.no_cancel, String::as_str);
        sieve.sift("why_not", &mut kept.why_not, String::as_str);
        sieve.sift("finish", &mut kept.finish, |own| &own.leg);
        if let Some(plan) = &mut kept.plan {
            sieve.sift("plan", plan, |own| &own.leg);
        }
        if lapsed.len() == before {
            break;
        }
    }
    (kept, lapsed)
}

struct Sieve<'a> {
    /// A problem on each line, after its place.
    told: &'a str,
    lapsed: &'a mut Vec<String>,
}

impl Sieve<'_> {
    fn sift<T>(&mut self, list: &str, entries: &mut Vec<T>, name: impl Fn(&T) -> &str) {
        for (index, entry) in std::mem::take(entries).into_iter().enumerate() {
            let place = format!("what_if.{list}[{index}]");
            match self.told.lines().find_map(|line| line.strip_prefix(&place)?.split_once(": ")) {
                Some((field, problem)) => {
                    // The advice on how to mend it comes too late.
                    let fault = problem.rsplit_once("; ").map_or(problem, |(fault, _)| fault);
                    self.lapsed.push(match fault.contains(name(&entry)) {
                        true => fault.to_owned(),
                        false => format!("{}{}: {fault}", name(&entry).escape_debug(), field.replace('.', ", ")),
                    });
                }
                None => entries.push(entry),
            }
        }
    }
}
