//! Which of several messages stands, and what withdrawing one leaves.

use formats::messages::withdraw;
use jiff::Timestamp;
use model::cause::Cause;
use model::network::message_log::Delivery;
use model::reported::{Reported, outstanding};
use recovery::arbitration::Status;
use recovery::feed::{Directory, Update, hear, receive_from};

use super::{Live, asm, departure, lisbon, mvt, status, told};
use crate::airline::{at, delay};

const CANCEL: &str = "CNL\nZZ413/14DEC26";
const REINSTATE: &str = "RIN\nZZ413/14DEC26";

/// For the text that came in this place.
pub fn delivery(place: usize) -> Delivery {
    Delivery { case: format!("case-{place}"), at: Timestamp::from_second(1 + place as i64).unwrap() }
}

impl Live {
    pub fn deliver(&mut self, text: &str, delivery: &Delivery) -> Update {
        let update = receive_from(&self.network, &[], text, self.now, delivery);
        self.network = update.network.clone().unwrap_or(self.network.clone());
        update
    }

    fn withdraw(&mut self, place: usize) {
        self.network = withdraw(&self.network, &delivery(place).case).unwrap().into();
    }

    fn has_cancellation(&self) -> bool {
        self.waiting().legs.iter().any(|leg| leg.cancelled)
    }
}

#[test]
fn with_no_reference_the_last_to_arrive_stands() {
    let mut live = Live::new(&lisbon(), "09:00");
    let statuses = [CANCEL, REINSTATE, CANCEL, CANCEL].map(|part| status(&live.hear(&asm(part))));
    assert_eq!(statuses, [Status::Running, Status::NoAction, Status::Running, Status::NoAction]);
    let update = Live::new(&lisbon(), "09:00").hear(&asm(&[CANCEL, REINSTATE, CANCEL].join("\n//\n")));
    assert_eq!(told(&update), ["ZZ413/2026-12-14/LIS is cancelled (other)"]);
}

#[test]
fn it_is_the_order_of_arrival_and_not_that_of_reading() {
    for order in [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]] {
        let mut live = Live::new(&lisbon(), "09:00");
        for place in [order, order].concat() {
            live.deliver(&asm([CANCEL, REINSTATE, CANCEL][place]), &delivery(place));
        }
        assert!(live.has_cancellation(), "{order:?}");
    }
}

#[test]
fn a_text_that_comes_again_is_news_only_if_it_has_been_taken_back_and_has_no_date() {
    let (signed, marked) = (format!(".FRAKKZZ 140850\n{}", asm(CANCEL)), format!("PDM\n{}", asm(CANCEL)));
    for (text, is_said_again) in [(asm(CANCEL), true), (signed, false), (marked, false)] {
        let mut live = Live::new(&lisbon(), "09:00");
        live.deliver(&text, &delivery(0));
        let is_news = |live: &Live| {
            hear(&live.network, &Directory::new(&live.network), &[], &text, live.now, &delivery(2)).is_news
        };
        assert!(!is_news(&live));
        live.deliver(&asm(REINSTATE), &delivery(1));
        assert_eq!(is_news(&live), is_said_again);
        live.deliver(&text, &delivery(2));
        assert_eq!(live.has_cancellation(), is_said_again, "{text}");
    }
}

#[test]
fn withdrawing_a_message_takes_its_repeats_too_and_lets_the_one_before_stand() {
    let mut live = Live::new(&lisbon(), "09:00");
    for (place, estimate) in ["ED1200", "ED1345", "ED1345"].into_iter().enumerate() {
        live.deliver(&mvt("FRA", estimate), &delivery(place));
    }
    live.withdraw(1);
    assert_eq!(departure(&live, "ZZ412"), Some(at("12:00")));
}

#[test]
fn withdrawing_undoes_whatever_a_message_wrote_into_the_network() {
    for text in [
        asm("EQT\nZZ412/14DEC26\nZZ413/14DEC26\nJ 320 Y180 DAZZB"),
        asm("TIM\nZZ412/14DEC26\nFRA141015 LIS141300"),
        asm("NEW\nZZ9001/14DEC26\nP 320 Y180 DAZZB\nFRA140930 LIS141230"),
        asm("FLT\nZZ412/14DEC26 ZZ8412/14DEC26"),
        "METAR LPPT 140850Z 0200 Q1020 R/SNOCLO".to_owned(),
    ] {
        let mut live = Live::new(&lisbon().booking("B1", 150, "ZZ413"), "09:00");
        let before = serde_json::json!(live.network);
        live.deliver(&text, &delivery(0));
        live.withdraw(0);
        assert_eq!(serde_json::json!(live.network), before, "{text}");
    }
}

#[test]
fn withdrawing_a_message_leaves_what_a_person_reported_after_it() {
    let mut live = Live::new(&lisbon(), "09:00");
    live.deliver(&mvt("FRA", "ED1200"), &delivery(0));
    let reports = Reported::all(&live.network, live.now, &[delay("ZZ412", 300, Cause::Atc)]);
    live.withdraw(0);
    assert!(outstanding(&live.network, live.now, &reports)[0].is_some());
}
