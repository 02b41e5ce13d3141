//! What is approved is what was shown, whatever else is open or queued.

use serde_json::{Value, json};
use skymarshal_shared::cases::Clock;

use super::{Service, airline, column, grounded, said};

#[tokio::test]
async fn an_approval_leaves_another_case_undecided_and_sends_what_it_showed() {
    for other in ["ZZ2 cancelled", "ZZ1 diverted to LNZ, landing 12:50Z", "ASM\nUTC\nCNL\nZZ1/14DEC26\nZZ2/14DEC26"] {
        let service = Service::on(airline(2)).await;
        let before = service.decided_legs().await;
        let (undecided, _) = service.report(&said(other)).await;
        let (path, case) = service.report(&said("ZZ4 delayed 20 minutes, ATC")).await;
        assert_eq!(column(&case["options"][0]["legs"], "leg"), ["ZZ4/2026-12-14/MUC"], "{other}");
        let asm = service.get(&format!("{path}/options/A/asm")).await;
        assert_eq!(service.approve(&path).await.0, 200);
        assert_eq!(service.decided_legs().await[..3], before[..3]);
        assert_eq!(service.get("/v1/outbox").await["plans"][0]["plan"], case["options"][0]);
        assert_eq!(service.get(&format!("{path}/options/A/asm")).await, asm);
        assert_eq!(service.call("POST", &format!("{path}/replay"), Value::Null).await.1["matches"], true);
        let approval = service.approve(&undecided).await;
        assert_eq!(approval.0, 200, "{approval:?}");
    }
}

#[tokio::test]
async fn a_message_whose_case_is_still_queued_is_heeded() {
    for (message, status) in [
        ("ASM\nUTC\nCNL\nZZ1/14DEC26\nZZ2/14DEC26", 409),
        ("MVT\nZZ2/14.T0.VIE\nED142300", 409),
        ("MVT\nZZ3/14.T1.FRA\nED141400", 200),
    ] {
        let service = Service::on(airline(2)).await;
        let (path, _) = service.report(&grounded("T0")).await;
        let queued = service.accept(&said(message)).await;
        let (answer, body) = service.approve(&path).await;
        assert_eq!(answer, status, "{body}");
        service.work().await;
        assert_eq!(service.get(&queued).await["status"], "awaiting_approval");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn an_approval_goes_through_in_the_middle_of_a_burst() {
    let (service, mut queued) = (Service::on(airline(61)).await, Vec::new());
    let (path, _) = service.report(&said("ZZ2 delayed 20 minutes, ATC")).await;
    for line in 1..=60 {
        queued.push(service.accept(&said(&format!("MVT\nZZ{}/14.T{line}.FRA\nED141205", 2 * line + 1))).await);
    }
    let (_, approval) = tokio::join!(service.work(), service.approve(&path));
    assert_eq!(approval.0, 200, "{approval:?}");
    for message in queued {
        assert_eq!(service.get(&message).await["status"], "no_action");
    }
}

#[tokio::test]
async fn a_revised_case_is_not_approved_without_its_revision() {
    let service = Service::on(airline(1)).await;
    let (path, _) = service.report(&grounded("T0")).await;
    service.again(&path, "revise", json!({})).await;
    let (status, problem) = service.act(&path, "approve", json!({ "option": "A" })).await;
    assert!(status == 422 && problem["detail"].as_str().unwrap().contains("name the revision"), "{problem}");
    assert_eq!(service.act(&path, "approve", json!({ "option": "A", "revision": 2 })).await.0, 200);
}

#[tokio::test]
async fn a_closure_that_the_schedule_does_not_cover_gets_no_plan() {
    let clock = Clock::Fixed("2026-12-28T10:00:00Z".parse().unwrap());
    let service = Service::over(skymarshal::embedded::table().await.unwrap(), clock);
    service.cases.store.networks.load(airline(1)).await.unwrap();
    let (path, first) = service.report(&said("FRA closed 1100-1400Z")).await;
    for case in [first, service.again(&path, "revise", json!({})).await] {
        assert_eq!(json!([case["status"], case["options"]]), json!(["escalated", []]));
        assert!(case["reason"].as_str().unwrap().starts_with("The schedule does not cover"), "{case}");
    }
}
