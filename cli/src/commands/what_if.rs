//! The what-if flags of `recover`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::Args;
use formats::event::parse_own_plan;
use formats::folder::LARGEST_FILE_BYTES;
use model::event::Event;
use model::network::Network;
use model::situation::Situation;
use model::time::Time;
use model::what_if::{OwnLeg, WhatIf};
use solver::supposing;
use text::problem::Problems;

use super::recover::in_file;
use crate::exit::Failure;
use crate::files;

#[derive(Args)]
#[group(skip)]
#[command(next_help_heading = "What if")]
pub struct Arguments {
    /// Keep this leg flying, with the time and aircraft that it has if you wait; may be repeated
    #[arg(long, value_name = "LEG")]
    lock: Vec<String>,
    /// Keep this leg, or all legs, on the scheduled aircraft; may be repeated
    #[arg(long, value_name = "LEG|all")]
    no_swap: Vec<String>,
    /// Do not cancel this leg, or any leg; may be repeated
    #[arg(long, value_name = "LEG|all")]
    no_cancel: Vec<String>,
    /// Check and price your own plan: an option from --json, or its legs
    #[arg(long, value_name = "FILE")]
    plan: Option<PathBuf>,
    /// Complete a plan around your own changes: a list of legs, each with only what you have in mind for it
    #[arg(long, value_name = "FILE")]
    finish: Option<PathBuf>,
    /// Say what forbids using this aircraft or crew member, or what it would cost; may be repeated
    #[arg(long, value_name = "TAIL|CREW")]
    why_not: Vec<String>,
}

impl Arguments {
    pub fn flags(&self) -> Result<WhatIf, Failure> {
        Ok(WhatIf {
            lock: self.lock.clone(),
            no_swap: self.no_swap.clone(),
            no_cancel: self.no_cancel.clone(),
            plan: self.plan.as_deref().map(read_legs).transpose()?,
            finish: self.finish.as_deref().map(read_legs).transpose()?.unwrap_or_default(),
            why_not: self.why_not.clone(),
        })
    }

    /// The stack can only ask about a wrong name. Here its source is at hand, so it is bad input.
    pub fn add_to(
        self,
        event: &mut Event,
        network: &Arc<Network>,
        now: Time,
        file: Option<&Path>,
    ) -> Result<(), Failure> {
        let flags = self.flags()?;
        if let Some(situation) =
            (!flags.is_empty() || !event.what_if.is_empty()).then(|| situation(event, network, now)).flatten()
        {
            let placed = |problems: Problems| match file {
                Some(file) => in_file(file)(problems),
                None => problems,
            };
            let [plan_file, finish_file] =
                [self.plan, self.finish].map(|file| format!("{}, plan", file.unwrap_or_default().display()));
            let names = [
                ("what_if.lock", "--lock"),
                ("what_if.no_swap", "--no-swap"),
                ("what_if.no_cancel", "--no-cancel"),
                ("what_if.plan", &plan_file),
                ("what_if.finish", &finish_file),
                ("what_if.why_not", "--why-not"),
            ];
            let situation = supposing(situation, &event.what_if).map_err(placed)?;
            supposing(situation, &flags).map_err(|problems| {
                names.into_iter().fold(problems, |problems, (field, flag)| problems.renamed(field, flag))
            })?;
        }
        let what_if = &mut event.what_if;
        what_if.lock.extend(flags.lock);
        what_if.no_swap.extend(flags.no_swap);
        what_if.no_cancel.extend(flags.no_cancel);
        what_if.finish.extend(flags.finish);
        what_if.why_not.extend(flags.why_not);
        what_if.plan = flags.plan.or(what_if.plan.take());
        Ok(())
    }
}

pub(super) fn read_legs(file: &Path) -> Result<Vec<OwnLeg>, Failure> {
    Ok(parse_own_plan(&files::read(file, LARGEST_FILE_BYTES)?).map_err(in_file(file))?)
}

/// `None` if the report is unclear, which the recovery itself will ask about.
fn situation(event: &Event, network: &Arc<Network>, now: Time) -> Option<Situation> {
    let text = event.report.as_deref().filter(|text| !text.trim().is_empty());
    let reported = text.map(|text| reports::read(text, network, now)).transpose().ok()?;
    Situation::new(network.clone(), now, &[event.disruptions.clone(), reported.unwrap_or_default()].concat()).ok()
}
