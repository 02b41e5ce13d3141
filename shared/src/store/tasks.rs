//! A run store's delegated tasks. Each step of a task is an item that is written once, under a key that sorts after the
//! steps before it, so a late owner cannot undo the end of its task.

use std::collections::BTreeMap;
use std::time::Duration;

use futures::future::try_join_all;
use serde_json::json;
use text::words::digest;
use tiers::delegation::{Order, Task, TaskState};

use super::RunStore;
use crate::Error;
use crate::audit::AuditEvent;
use crate::table::document::Document;

const TASK: &str = "task#";

/// A task as it now stands, and the events that are still to be recorded for it.
pub type Moved = (Task, Vec<AuditEvent>);

fn event(who: &str, task: &Task) -> AuditEvent {
    let mut details = json!(task);
    if let Some(details) = details.as_object_mut().filter(|_| task.state != TaskState::Pending) {
        details.remove("contract");
    }
    AuditEvent::now(who, "task", details)
}

fn name(task: &Task) -> String {
    match task.state {
        TaskState::Pending => format!("{TASK}{}#0", task.id),
        TaskState::Running => format!("{TASK}{}#1#{:06}", task.id, task.attempts),
        _ => format!("{TASK}{}#2", task.id),
    }
}

impl RunStore {
    fn task_id(&self, key: &str) -> String {
        format!("task-{}", digest(format!("{}#{key}", self.correlation_id).as_bytes()))
    }

    /// Makes a task, if the policy lets `by` delegate. An order whose key is known gets that task back as it stands.
    /// `within` is the task that `by` is working on, if any.
    pub async fn delegate(&self, by: &str, within: Option<&Task>, order: Order) -> Result<Moved, Error> {
        let new = Task::new(self.task_id(&order.key), self.correlation_id.clone(), by, within, order);
        let new = new.map_err(Error::BadRequest)?;
        let events = vec![event(by, &new)];
        match self.put_task(new.clone(), events).await? {
            (known, _) if (&known.owner, &known.contract.goal) != (&new.owner, &new.contract.goal) => {
                Err(Error::Conflict(format!("the key {} belongs to another task; use a new one", new.key)))
            }
            moved => Ok(moved),
        }
    }

    /// Begins an attempt that has `allowed` to run. A task that has ended comes back unchanged.
    pub async fn start_task(&self, owner: &str, key: &str, allowed: Duration) -> Result<Moved, Error> {
        match self.task(key).await? {
            Some(task) if task.owner != owner => Err(Error::BadRequest(format!("{} is not {owner}'s task", task.id))),
            Some(task) => {
                let timeout_seconds = allowed.as_secs_f64().ceil() as u32;
                let task = if task.state.is_open() { Task { timeout_seconds, ..task } } else { task };
                self.move_task(owner, task, &[TaskState::Running]).await
            }
            None => Err(Error::NotFound(format!("{} has no task {key}", self.correlation_id))),
        }
    }

    /// Takes an open task through these states, in one write. The first ending to be stored stands.
    pub async fn move_task(&self, who: &str, mut task: Task, states: &[TaskState]) -> Result<Moved, Error> {
        if !task.state.is_open() {
            return Ok((task, Vec::new()));
        }
        let mut events = Vec::new();
        for state in states {
            task = task.moved(*state).map_err(Error::Internal)?;
            events.push(event(who, &task));
        }
        self.put_task(task, events).await
    }

    /// Ends every task that is still open, and records it.
    pub async fn cancel_tasks(&self, who: &str) -> Result<(), Error> {
        let tasks = self.tasks().await?.into_iter().map(|task| self.move_task(who, task, &[TaskState::Cancelled]));
        self.record(try_join_all(tasks).await?.into_iter().flat_map(|(_, events)| events).collect()).await
    }

    pub async fn task(&self, key: &str) -> Result<Option<Task>, Error> {
        Ok(self.latest_tasks(&format!("{TASK}{}#", self.task_id(key))).await?.pop())
    }

    pub async fn tasks(&self) -> Result<Vec<Task>, Error> {
        self.latest_tasks(TASK).await
    }

    async fn latest_tasks(&self, prefix: &str) -> Result<Vec<Task>, Error> {
        let (key, mut latest) = (self.key(prefix), BTreeMap::new());
        for document in Document::query(&self.table, &key.pk, &key.sk).await? {
            let task: Task = document.parse()?;
            latest.insert(task.key.clone(), task);
        }
        Ok(latest.into_values().collect())
    }

    async fn put_task(&self, task: Task, events: Vec<AuditEvent>) -> Result<Moved, Error> {
        if Document::of(&task)?.write_new(&self.table, &self.key(&name(&task))).await? {
            return Ok((task, events));
        }
        let lost = || Error::Internal(format!("{} was stored, and is gone", task.id));
        Ok((self.task(&task.key).await?.ok_or_else(lost)?, Vec::new()))
    }
}
