//! Cargo: deadlines, endurance and the price of what is left behind.

use model::finding::{Finding, Verdicts};
use model::money::Money;
use model::network::{Shipment, ShipmentId, Subject, numbered};
use model::operation::Operation;
use rules::cost::Delivery;
use rules::instruments::CARGO_LAW;
use solver::Wish;
use text::words::{count, list};

use super::advice::Advice;
use super::{Opinion, Review, Specialist};

pub(super) const SPECIALIST: Specialist =
    Specialist { subjects: &[(Subject::Cargo, 8), (Subject::HoldCapacity, 1)], examine, advise };

fn deliveries<'a>(operation: &'a Operation) -> impl Iterator<Item = (ShipmentId, &'a Shipment, Delivery)> {
    numbered(&operation.situation.network.shipments)
        .filter_map(|(id, shipment)| Some((id, shipment, Delivery::of(operation, id)?)))
}

fn examine(operation: &Operation, out: &mut Verdicts) -> Opinion {
    out.citations = CARGO_LAW;
    let (situation, currency) = (operation.situation, &operation.situation.network.airline.currency);
    let (mut late, mut spoilt, mut off, mut cost) = (0, 0, 0, Money::ZERO);
    for (id, shipment, delivery) in deliveries(operation) {
        (late, spoilt, off) =
            (late + u32::from(delivery.late), spoilt + u32::from(delivery.spoilt), off + u32::from(delivery.rehandled));
        cost += delivery.cost;
        let arrives = format!(
            "{} {}",
            if delivery.stranded { "Is assumed to arrive" } else { "Arrives" },
            situation.when(delivery.arrival)
        );
        let finding = |rule: &str, text: String| {
            let finding = Finding::new(rule, &shipment.awb, text)
                .input("weight_kg", shipment.weight_kg)
                .input("codes", shipment.codes.join(" "));
            let cap = delivery.cap.map_or_else(
                || "no Montreal cap: domestic, or its value is declared".into(),
                |cap| format!("Montreal cap {currency} {cap}"),
            );
            finding
                .input("arrival", delivery.arrival)
                .step(cap)
                .step(format!("claim, care and handling {currency} {}", delivery.cost))
        };
        if let Some(deadline) = shipment.deliver_by.filter(|_| delivery.late) {
            let rule = if delivery.cap.is_some() { "Montreal Convention Arts. 19 and 22(3)" } else { "cargo deadline" };
            out.note(Some(deadline - delivery.arrival), || {
                finding(rule, format!("{arrives}, after its deadline of {}", situation.when(deadline)))
            });
        }
        if let Some(limit) = delivery.lasts_until {
            let (rule, what) = if shipment.has("AVI") {
                ("IATA Live Animals Regulations", "the animals need care")
            } else {
                ("cold chain", "its packing gives out")
            };
            out.note(Some(limit - delivery.arrival), || {
                finding(rule, format!("{arrives}; {what} at {}", situation.when(limit)))
            });
        } else if situation.rules().cargo.perishable.iter().any(|code| shipment.has(code)) {
            out.note(None, || {
                finding(
                    "cold chain",
                    format!("{arrives}; it is perishable and has no endurance on file, so ask the shipper"),
                )
            });
        }
        if delivery.rehandled {
            let onward = operation
                .reloaded
                .iter()
                .find(|(other, _)| *other == id)
                .map(|(_, legs)| list(legs.iter().map(|leg| situation.name(*leg)), 4));
            let onward =
                onward.map_or_else(|| "no later flight can take it".into(), |legs| format!("it goes on {legs}"));
            out.note(None, || finding("offload", format!("{} kg come off, and {onward}", shipment.weight_kg)));
        }
        if shipment.is_dangerous()
            && (delivery.rehandled
                || shipment.legs.iter().any(|leg| operation.flights[*leg].tail != operation.leg(*leg).tail))
        {
            out.note(None, || {
                finding(
                    "ICAO Doc 9284 Part 7",
                    "Dangerous goods change aircraft: the captain needs a new notice".into(),
                )
            });
        }
    }
    let summary = format!(
        "{} late, {spoilt} past endurance and {off} rehandled, for {currency} {}",
        count(late, "shipment"),
        cost.rounded()
    );
    Opinion { concern: cost.0, summary, cost: None }
}

fn advise(operation: &Operation, review: &Review) -> Advice {
    let situation = operation.situation;
    let at_risk: Vec<&Shipment> = deliveries(operation)
        .filter(|(_, _, delivery)| delivery.lasts_until.is_some())
        .map(|(_, shipment, _)| shipment)
        .collect();
    let per_minute = situation.prices().amounts.delay_minute;
    let wishes = at_risk.iter().flat_map(|shipment| &shipment.legs).map(|&leg| Wish::Protect { leg, per_minute });
    let recommendation = match review.opinion.concern {
        _ if !situation.network.keeps(Subject::Cargo) => {
            "Cargo is not kept here: ask the cargo desk what is on board.".into()
        }
        0 => "Waiting makes no shipment miss its deadline.".into(),
        _ if at_risk.is_empty() => format!("Keep the freight moving. Waiting leaves {}.", review.opinion.summary),
        _ => format!(
            "Move {} first. Waiting leaves {}.",
            list(at_risk.iter().map(|shipment| &shipment.awb), 3),
            review.opinion.summary
        ),
    };
    Advice { wishes: wishes.collect(), constraints: Vec::new(), recommendation }
}
