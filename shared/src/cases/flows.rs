//! The flows beside recovery: a state machine each on AWS, and a driver in the same process on a laptop.

use std::sync::Arc;

use serde_json::Value;

use super::CaseService;
use super::runner::start_execution;
use crate::Error;
use crate::runtime::Pending;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Flow {
    Desk,
    Question,
}

/// Takes what the flow's state machine takes.
pub type Driver = Arc<dyn Fn(Value) -> Pending<()> + Send + Sync>;

#[derive(Clone)]
pub(super) enum FlowRunner {
    StateMachine(aws_sdk_sfn::Client, String),
    Local(Driver),
}

impl CaseService {
    pub fn driving(mut self, flow: Flow, driver: Driver) -> Self {
        self.flows.insert(flow, FlowRunner::Local(driver));
        self
    }

    pub(crate) fn starting(mut self, flow: Flow, config: aws_sdk_sfn::Config, arn: String) -> Self {
        self.flows.insert(flow, FlowRunner::StateMachine(aws_sdk_sfn::Client::from_conf(config), arn));
        self
    }

    /// A state machine is only started, once for each `name`. A driver is awaited.
    pub async fn run_flow(&self, flow: Flow, name: &str, input: Value) -> Result<(), Error> {
        match self.flows.get(&flow) {
            Some(FlowRunner::StateMachine(client, arn)) => start_execution(client, arn, name, &input).await,
            Some(FlowRunner::Local(drive)) => drive(input).await,
            None => Err(Error::Internal(format!("nothing here runs the flow {flow:?}"))),
        }
    }
}
