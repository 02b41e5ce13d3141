//! Passengers let off an aircraft before the tarmac limit.

use model::network::LegId;
use model::operation::Operation;
use model::plan::Plan;
use rules::regulatory::tarmac;

use crate::actions::Actions;
use crate::change::Change;
use crate::transfer::{Changed, Transfer};
use crate::why::{Reason, Undo};

pub(super) struct Deplaning;

impl Change for Deplaning {
    fn comply(&self, operation: &mut Operation) {
        operation.ground.deplaned =
            operation.legs().filter(|leg| tarmac::must_deplane(operation, *leg).is_some()).collect();
    }

    fn concerns(&self, operation: &Operation, leg: LegId) -> bool {
        operation.ground.deplaned.contains(&leg)
    }

    fn carry(&self, transfer: &Transfer, from: &Plan, to: &mut Plan) -> Result<(), Changed> {
        to.ground.deplaned = transfer.legs(&from.ground.deplaned)?;
        Ok(())
    }

    fn word(&self, actions: &mut Actions) {
        let (operation, situation) = (actions.operation, actions.operation.situation);
        for &leg in &operation.ground.deplaned {
            let Some((limit, rule)) = tarmac::tarmac_limit(situation, leg) else { continue };
            actions.add(
                limit,
                "the station",
                format!("Let the passengers off {}", situation.label(leg)),
                Some(format!("the tarmac limit of {rule} passes")),
                Reason::Undoing(Undo { deplaning: Some(leg), ..Undo::default() }),
            );
        }
    }
}
