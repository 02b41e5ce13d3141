//! What takes a run through its steps.

use recovery::arbitration::Status;
use serde_json::{Value, json};
use tokio::sync::mpsc::UnboundedSender;

use super::CaseService;
use crate::Error;
use crate::run::CaseId;

#[derive(Clone)]
pub(super) enum Runner {
    StateMachine { client: aws_sdk_sfn::Client, arn: String },
    Local(UnboundedSender<CaseId>),
}

impl CaseService {
    /// Then a run does not outlive the process.
    pub(crate) fn is_local(&self) -> bool {
        matches!(self.runner, Runner::Local(_))
    }

    /// Starting a run twice starts it once.
    pub(super) async fn start(&self, run: &CaseId) -> Result<(), Error> {
        let (client, arn) = match &self.runner {
            Runner::StateMachine { client, arn } => (client, arn),
            Runner::Local(runs) => {
                return runs.send(run.clone()).map_err(|_| Error::StoreUnavailable("the service is stopping".into()));
            }
        };
        start_execution(client, arn, &run.to_string(), &json!({ "case_id": run })).await
    }

    /// Counts whether people took the run's first option, if it had one and they have decided.
    async fn judge(&self, run: &CaseId) -> Result<(), Error> {
        let case = self.store.case(run);
        let record = self.record(case.received().await?.case.as_ref().unwrap_or(run)).await?;
        let Some(ending) = record.ending.filter(|_| record.run() == *run && record.summary.options > 0) else {
            return Ok(());
        };
        let took_the_first = match record.summary.status {
            Status::Applied => {
                self.store.records.event(record.id(), ending).await?.is_some_and(|act| act.details["option"] == "A")
            }
            Status::Rejected | Status::DecidedOutside => false,
            _ => return Ok(()),
        };
        let Some(routed) = case.routed().await? else { return Ok(()) };
        self.store.controls.judge(&run.to_string(), &routed, took_the_first).await
    }

    /// Ends a run's wait for a person. The decision is already stored, so a failure only leaves the run to time out.
    pub(super) async fn release(&self, run: &CaseId) {
        if let Err(error) = self.judge(run).await {
            tracing::warn!(case_id = %run, %error, "the decision was not counted");
        }
        let Runner::StateMachine { client, .. } = &self.runner else { return };
        let released = async {
            let Some(token) = self.store.case(run).task_token().await? else { return Ok(()) };
            let sent = client.send_task_success().task_token(token).output("{}").send().await;
            // Only the error's name, because its message may quote the token.
            sent.map(drop).map_err(|error| Error::Internal(format!("SendTaskSuccess failed: {error}")))
        };
        if let Err(error) = released.await {
            tracing::warn!(case_id = %run, %error, "the run was not released");
        }
    }
}

pub(super) async fn start_execution(
    client: &aws_sdk_sfn::Client,
    arn: &str,
    name: &str,
    input: &Value,
) -> Result<(), Error> {
    match client.start_execution().state_machine_arn(arn).name(name).input(input.to_string()).send().await {
        Err(error) if !error.as_service_error().is_some_and(|error| error.is_execution_already_exists()) => {
            Err(Error::from_sdk("StartExecution", error))
        }
        _ => Ok(()),
    }
}
