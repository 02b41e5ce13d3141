//! Messages over the API and the queue, and plans out of it.

use model::reported::outstanding;
use model::situation::Situation;
use recovery::arbitration::Decision;
use serde_json::{Value, json};
use skymarshal::embedded;
use skymarshal_api::{Identity, Role};
use skymarshal_shared::cases::Clock;

use super::{NOW, Service, airline, column};

const LATE: &str = "MVT\nZZ1/14.T0.FRA\nED141500\nDL41/0300";
const CANCEL: &str = "ASM\nUTC\nCNL\nZZ1/14DEC26\nZZ2/14DEC26";
const REINSTATE: &str = "ASM\nUTC\nRIN\nZZ1/14DEC26\nZZ2/14DEC26";

impl Service {
    pub(super) async fn post_text(&self, text: &str) -> String {
        let caller = Some(Identity::new("feed", Role::ALL));
        let (status, body) = self.send(caller, "POST", "/v1/disruptions", text.into()).await;
        assert_eq!(status, 202, "{body}");
        format!("/v1/cases/{}", body["case_id"].as_str().unwrap())
    }

    pub(super) async fn hear(&self, text: &str) -> (String, Value) {
        let path = self.post_text(text).await;
        self.work().await;
        (path.clone(), self.get(&path).await)
    }

    /// The legs that would leave late if nobody acted.
    async fn disturbed(&self) -> Vec<String> {
        let (store, now) = (&self.cases.store, NOW.parse().unwrap());
        let network = store.networks.get(&store.networks.loaded().await.unwrap().version).await.unwrap();
        let standing = outstanding(&network, now, &self.cases.reports().await.unwrap());
        let situation = Situation::new(network, now, &Vec::from_iter(standing.into_iter().flatten())).unwrap();
        let legs = Decision::escalated(&situation, &[], String::new()).baseline.unwrap().legs;
        legs.iter().map(|leg| format!("{} {}", &leg.leg[..3], &leg.departure.to_string()[11..16])).collect()
    }
}

#[tokio::test]
async fn a_message_opens_a_case_whose_approved_plan_goes_out_and_reads_back() {
    let service = Service::on(airline(2)).await;
    let (path, case) = service.hear(LATE).await;
    assert_eq!((&case["status"], &case["disruptions"][0]["minutes"]), (&json!("awaiting_approval"), &json!(180)));
    assert_eq!(service.post_text(&LATE.replace('\n', "\r\n")).await, path);
    assert_eq!(service.hear(&format!("PDM\n{LATE}")).await.1["status"], "no_action");
    assert_eq!(service.approve(&path).await.0, 200);
    assert_eq!(service.disturbed().await, [""; 0], "the spare aircraft is not held by the estimate");

    let asm = service.get(&format!("{path}/options/A/asm")).await;
    assert!(asm.as_str().unwrap().contains("ZZ001/14DEC26\nJ 320 Y180 SPARE"), "{asm}");
    assert!(service.get(&format!("{path}/options/A/crew")).await.as_str().unwrap().contains("\nC0,"));
    assert!(service.get(&format!("{path}/options/A/rebookings")).await.as_str().unwrap().starts_with("booking_id,"));
    assert_eq!(service.call("GET", &format!("{path}/options/Q/asm"), Value::Null).await.0, 404);
    let before = service.legs().await;
    assert_eq!(service.hear(asm.as_str().unwrap()).await.1["status"], "no_action");
    assert_eq!(service.legs().await, before);
}

#[tokio::test]
async fn a_better_estimate_withdraws_what_an_earlier_case_left_standing() {
    let service = Service::on(airline(2)).await;
    service.hear(LATE).await;
    assert_eq!(service.hear("MVT\nZZ1/14.T0.FRA\nED141205").await.1["status"], "no_action");
    assert_eq!(service.get("/v1/disruptions").await["disruptions"], json!([]));
    assert_eq!(service.disturbed().await, ["ZZ1 12:05", "ZZ2 13:35"]);
}

#[tokio::test]
async fn the_same_text_is_news_once_it_has_been_taken_back_whether_or_not_that_has_been_read() {
    for is_read in [true, false] {
        let (service, mut paths) = (Service::on(airline(2)).await, Vec::new());
        for text in [CANCEL, REINSTATE, CANCEL, CANCEL] {
            paths.push(if is_read { service.hear(text).await.0 } else { service.post_text(text).await });
        }
        service.work().await;
        assert_eq!(paths[2], paths[3]);
        assert_eq!(column(&service.get(&paths[2]).await["disruptions"], "kind"), ["cancellation"; 2]);
    }
}

#[tokio::test]
async fn a_redelivery_or_a_fresh_solve_does_not_say_a_message_again() {
    let service = Service::on(airline(2)).await;
    for (id, body) in [("first", CANCEL), ("twin", CANCEL), ("second", REINSTATE), ("first", CANCEL), ("twin", CANCEL)]
    {
        service.cases.intake().accept(id, body.as_bytes()).await.unwrap();
        service.work().await;
    }
    assert_eq!(service.get("/v1/cases").await["cases"].as_array().unwrap().len(), 1);
    assert_eq!(service.get("/v1/disruptions").await["disruptions"], json!([]));

    let (slight, _) = service.hear("MVT\nZZ1/14.T0.FRA\nED141205").await;
    service.hear(LATE).await;
    service.again(&slight, "revise", json!({})).await;
    assert_eq!(service.get("/v1/disruptions").await["disruptions"].as_array().unwrap().len(), 1);
}

#[tokio::test]
async fn withdrawing_a_case_withdraws_its_messages_and_they_can_be_sent_again() {
    let service = Service::on(airline(2)).await;
    let before = service.legs().await;
    for text in [LATE, CANCEL, "ASM\nUTC\nEQT\nZZ2/14DEC26\nJ 320 Y180 SPARE"] {
        let (path, case) = service.hear(text).await;
        assert_eq!(service.act(&path, "withdraw", json!({})).await.0, 200);
        assert_eq!(service.legs().await, before);
        let (again, reopened) = service.hear(text).await;
        assert_eq!(reopened["status"], case["status"]);
        assert_eq!(service.act(&again, "withdraw", json!({})).await.0, 200);
    }
}

#[tokio::test]
async fn an_approved_diversion_and_cancellation_stay_as_decided_when_their_messages_come_again() {
    let service = Service::on(airline(2)).await;
    let messages = "MVT\nZZ1/14.T0.FRA\nAD1200 EA1255 VIE\nDIV\nZZ1/14.T0.VIE\nEA1250 LNZ\nDR72\nASM\nUTC\nCNL\nZZ3/14DEC26\nZZ4/14DEC26";
    let (path, case) = service.hear(messages).await;
    assert_eq!(column(&case["disruptions"], "kind"), ["diversion", "cancellation", "cancellation"]);
    let approval = service.approve(&path).await;
    assert_eq!(approval.0, 200, "{approval:?}");
    let before = service.decided_legs().await;
    let (_, again) = service.hear(&format!("PDM\n{messages}\nMVT\nZZ1/14.T0.LNZ\nAA1250/1255")).await;
    assert_eq!(again["status"], "no_action", "{again}");
    assert_eq!(service.decided_legs().await, before);
}

#[tokio::test]
async fn the_queue_takes_plain_text_and_sets_aside_what_is_broken() {
    let service = Service::on(airline(2)).await;
    let bodies = [("late", LATE), ("broken", "MVT\nZZ1/14.T0.FRA\nED1590"), ("on time", "MVT\nZZ3/14.T1.FRA\nED1200")];
    let batch = json!({ "Records": bodies.map(|(id, body)| json!({ "messageId": id, "body": body })) });
    let response =
        skymarshal_intake::handle(service.cases.clone(), serde_json::from_value(batch).unwrap()).await.unwrap();
    assert_eq!(Vec::from_iter(response.batch_item_failures.iter().map(|it| it.item_identifier.as_str())), ["broken"]);
    service.work().await;
    assert_eq!(column(&service.get("/v1/cases").await["cases"], "status"), ["awaiting_approval"]);
}

#[tokio::test]
async fn a_message_that_came_before_any_network_is_recorded_by_a_fresh_solve() {
    let service = Service::over(embedded::table().await.unwrap(), Clock::Fixed(NOW.parse().unwrap()));
    let (path, case) = service.hear(LATE).await;
    assert_eq!(case["status"], "escalated");
    service.cases.store.networks.load(airline(1)).await.unwrap();
    assert_eq!(service.again(&path, "revise", json!({})).await["status"], "awaiting_approval");
}
