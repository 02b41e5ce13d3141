//! Shipments taken off their flights, and put on later ones.

use model::network::LegId;
use model::operation::Operation;
use model::plan::Plan;
use rules::regulatory::to_offload;
use text::words::list as in_words;

use crate::actions::Actions;
use crate::change::Change;
use crate::transfer::{Changed, Transfer, each};
use crate::why::{Reason, Undo};

pub(super) struct Cargo;

impl Change for Cargo {
    fn comply(&self, operation: &mut Operation) {
        let banned: Vec<_> = operation.legs().flat_map(|leg| to_offload(operation, leg)).collect();
        banned.into_iter().for_each(|shipment| operation.offloaded[shipment] = true);
    }

    fn relies_on(&self, plan: &Plan) -> Vec<LegId> {
        plan.reloaded.iter().flat_map(|(_, legs)| legs).copied().collect()
    }

    fn carry(&self, transfer: &Transfer, from: &Plan, to: &mut Plan) -> Result<(), Changed> {
        to.offloaded = each(&from.offloaded, |id| transfer.shipment(*id))?;
        to.reloaded = each(&from.reloaded, |(id, legs)| Ok((transfer.shipment(*id)?, transfer.legs(legs)?)))?;
        Ok(())
    }

    fn word(&self, actions: &mut Actions) {
        let (operation, situation) = (actions.operation, actions.operation.situation);
        let (network, rules) = (&situation.network, &situation.rules().operations);
        let off: Vec<_> = network
            .shipments
            .iter()
            .zip(&operation.offloaded)
            .filter(|(_, off)| **off)
            .map(|(shipment, _)| shipment)
            .collect();
        let loaded_by =
            off.iter().filter_map(|shipment| actions.first_to_leave(&shipment.legs)).min().unwrap_or(situation.now);
        if !off.is_empty() {
            let text = format!(
                "Offload {}; {} on later flights",
                in_words(off.iter().map(|shipment| &shipment.awb), 4),
                match operation.reloaded.len() {
                    0 => "there is no room".to_owned(),
                    all if all == off.len() => "reload".to_owned(),
                    some => format!("reload {some} of them"),
                }
            );
            actions.add(
                loaded_by - rules.swap_notice.0,
                "cargo",
                text,
                None,
                Reason::Undoing(Undo { cargo: true, ..Undo::default() }),
            );
        }
    }
}
