//! A message that is judged on an excerpt must leave the network, and the answer, that the whole would.

use std::sync::Arc;

use formats::messages::registration;
use formats::sample;
use jiff::Timestamp;
use model::network::Network;
use model::network::message_log::Delivery;
use model::time::Time;
use recovery::arbitration::Decision;
use recovery::feed::{Directory, hear, receive_from};
use recovery::loading::load_network;

fn stamp(time: Time) -> String {
    format!("{:02}{}", time.utc_date().day(), time.clock().replace([':', 'Z'], ""))
}

#[test]
fn a_day_of_movements_is_recorded_and_judged_as_on_the_whole_network() {
    let sample = sample::generate(12, 7);
    let (mut network, mut rng) = (Arc::new(load_network(sample.files).unwrap()), fastrand::Rng::with_seed(1));
    let (legs, start) = (network.legs.clone(), sample.event.at.unwrap() - 180);
    let (mut harmful, mut differing) = (0, Vec::new());
    for (number, leg) in (1..).zip(legs.iter().filter(|leg| leg.departure >= start).take(60)) {
        let (late, kind) = ([0, 0, 0, 5, 12, 25, 50][rng.usize(..7)], ["AD", "ED"][usize::from(rng.u8(..4) == 0)]);
        let (tail, day, now) =
            (registration(&network.aircraft[leg.tail].tail), leg.departure.utc_date().day(), leg.departure + late);
        let text = format!("MVT\n{}/{day:02}.{tail}.{}\n{kind}{}", leg.flight, network.code(leg.origin), stamp(now));
        let delivery = Delivery { case: number.to_string(), at: Timestamp::from_second(number).unwrap() };
        let whole = receive_from(&network, &[], &text, now, &delivery);
        let heard = hear(&network, &Directory::new(&network), &[], &text, now, &delivery);

        let mut after = Network::clone(&network);
        heard.delta.apply(&mut after).unwrap();
        network = whole.network.unwrap();
        assert!(after == *network, "{text}");
        assert_eq!((&heard.notes, &heard.disruptions), (&whole.notes, &whole.disruptions), "{text}");
        let status = |answer: &Option<Decision>| answer.as_ref().map(|it| it.status);
        harmful += usize::from(whole.answer.is_none());
        differing.extend((status(&heard.answer) != status(&whole.answer)).then_some(text));
    }
    assert!(harmful >= 5, "only {harmful} break anything");
    assert_eq!(differing, [""; 0]);
}
