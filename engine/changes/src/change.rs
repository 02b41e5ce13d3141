//! What every kind of change must say for itself.

use model::network::LegId;
use model::operation::Operation;
use model::plan::Plan;

use crate::actions::Actions;
use crate::transfer::{Changed, Transfer};

pub(crate) trait Change {
    /// Adds what the law demands of a finished plan.
    fn comply(&self, _operation: &mut Operation) {}

    /// Whether the leg must still be as it was, and still to come, for the change to be made.
    fn concerns(&self, _operation: &Operation, _leg: LegId) -> bool {
        false
    }

    /// Other legs that it counts on, which later news must leave alone.
    fn relies_on(&self, _plan: &Plan) -> Vec<LegId> {
        Vec::new()
    }

    /// Copies its part of a plan, in a later network's terms.
    fn carry(&self, transfer: &Transfer, from: &Plan, to: &mut Plan) -> Result<(), Changed>;

    /// What people must do for it, and by when.
    fn word(&self, actions: &mut Actions);
}
