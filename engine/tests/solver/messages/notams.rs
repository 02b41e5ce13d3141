use formats::messages::withdraw;
use model::network::message_log::Delivery;
use model::standing::closures;
use model::time::Time;
use recovery::arbitration::Status;
use recovery::feed::receive_from;

use super::{Live, lisbon, question, status, told};

fn notam(rest: &str) -> String {
    format!("(B0071/26 NOTAMN\nQ) LPPC/QFALC/IV/NBO/A/000/999/3846N00908W005\nA) LPPT B) 2612140000 {rest})\n")
}

fn closed(live: &Live) -> Vec<String> {
    let spans = closures(&live.network, live.now).into_iter().filter_map(|closure| closure.period());
    let today = spans.filter(|span| span.from.utc_date() == live.now.utc_date());
    today.map(|span| format!("{}-{}", span.from.clock(), span.until.clock()).replace(['Z', ':'], "")).collect()
}

#[test]
fn a_schedule_narrows_the_closure() {
    // 14 December 2026 is a Monday.
    for (schedule, hours) in [
        ("DAILY 1300-1500", &["1300-1500"][..]),
        ("MON-FRI 1000-1100 1300-1500", &["1000-1100", "1300-1500"]),
        ("SAT SUN 0900-1000, MON 1300-1500", &["1300-1500"]),
        ("DEC 14-16 2300-0100", &["2300-0100"]),
        ("14 16 1300-1500", &["1300-1500"]),
        ("14-16 DEC 1300-1500", &["1300-1500"]),
        ("1300-1500 EXC MON", &[]),
        ("DEC 15 1300-1500", &[]),
    ] {
        let mut live = Live::new(&lisbon(), "09:00");
        let update = live.hear(&notam(&format!("C) 2612202359\nD) {schedule}\nE) AD CLSD")));
        assert_ne!(status(&update), Status::NeedsClarification, "{schedule}");
        assert_eq!(closed(&live), hours, "{schedule}");
    }
}

#[test]
fn a_closure_stands_until_it_is_cancelled_replaced_or_withdrawn() {
    let (new, cancel) =
        (notam("C) 2612141500 EST\nE) AD CLSD"), "B0072/26 NOTAMC B0071/26\nA) LPPT B) 2612140900\nE) OPN\n");
    let start = Live::new(&lisbon(), "09:00");
    let mut live = start.clone();
    assert_eq!(live.decide(&new).disruptions.len(), 1);
    let mut replaced = live.clone();
    replaced.hear("b0073/26 notamr b0071/26 a) lppt b) 2612141200 c) perm e) aerodrome closed");
    assert!(
        matches!(&closures(&replaced.network, live.now)[..], [only] if only.period().unwrap().until == Time::NEVER)
    );
    live.hear(cancel);
    assert_eq!(closed(&live), [""; 0]);
    assert_eq!(told(&start.clone().hear(&format!("{cancel}{new}"))), [""; 0]);
    let filed =
        receive_from(&start.network, &[], &new, start.now, &Delivery { case: "one".into(), at: Default::default() });
    assert_eq!(withdraw(&filed.network.unwrap(), "one").as_ref(), Some(&*start.network));
}

#[test]
fn what_is_not_plainly_a_closure_closes_nothing() {
    let hear = |text: String| Live::new(&lisbon(), "09:00").hear(&text);
    let runway = hear(notam("C) 2612141500\nE) RWY 02/20 CLSD").replace("QFALC", "QMRLC"));
    assert_eq!((status(&runway), runway.network), (Status::NoAction, None));
    assert!(question(&hear(notam("C) 2612141500\nE) AD CLSD EXC SKED FLT"))).contains("every flight"));
    assert!(question(&hear(notam("C) 2612141500\nD) SR-SS\nE) AD CLSD"))).contains("cannot be read"));
}
