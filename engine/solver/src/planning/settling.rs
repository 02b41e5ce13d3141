//! A plan is its legs. Duties, reports and rebookings follow from those in one way, whoever made the plan, so an option
//! that comes back as a person's own plan is the same plan.

use std::sync::Arc;

use model::operation::Operation;
use model::situation::Situation;

use super::aim_search::Found;
use super::brief::Brief;
use super::guidance::Guidance;
use crate::{crewing, search};

/// Each search's plan, as their legs give them.
pub(super) fn settle(situation: &Situation, found: Vec<Found>) -> Vec<Found> {
    let brief = Arc::new(Brief::new(situation, &Guidance::default()));
    search::in_parallel(found, |found| {
        let crewed = crewing::settled(Operation::new(situation, &found.plan)).plan(found.plan.aim);
        let plan = super::outset::reseated(&brief, &crewed);
        found.measuring(&Operation::new(situation, &plan))
    })
}
