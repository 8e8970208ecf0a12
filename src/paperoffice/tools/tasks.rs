use jiff::Timestamp;
use toolcat::Call;

use super::{App, open};
use crate::paperoffice::catalog::types::{self, TaskId};
use crate::paperoffice::catalog::{
    po_tasks_claim as claim, po_tasks_complete as complete, po_tasks_list as list,
};
use crate::paperoffice::error::{Result, ServiceError};
use crate::paperoffice::office::{Claim, Task};

#[toolcat::handler]
async fn list(call: Call<App>, _: list::Input) -> Result<list::Output> {
    let (office, now) = (open(&call).await, call.state().now());
    Ok(list::Output { tasks: office.tasks.iter().map(|(&id, task)| summary(id, task, now)).collect() })
}

#[toolcat::handler]
async fn claim(call: Call<App>, input: claim::Input) -> Result<claim::Output> {
    let claim::Input { task_id, assignee } = input;
    let (mut office, now) = (open(&call).await, call.state().now());
    let task = office.tasks.get_mut(&task_id).ok_or(ServiceError::NoTask(task_id))?;
    check_unlocked(task_id, task, &assignee, now)?;
    task.claim = Some(Claim { assignee, until: now.checked_add(claim::LOCK_TIME)? });
    Ok(claim::Output { task: summary(task_id, task, now) })
}

#[toolcat::handler]
async fn complete(call: Call<App>, input: complete::Input) -> Result<complete::Output> {
    let complete::Input { task_id, assignee } = input;
    let (mut office, now) = (open(&call).await, call.state().now());
    let task = office.tasks.get(&task_id).ok_or(ServiceError::NoTask(task_id))?;
    check_unlocked(task_id, task, &assignee, now)?;
    office.tasks.remove(&task_id);
    Ok(complete::Output { open_tasks: office.tasks.len() as u64 })
}

/// Fails if someone other than `assignee` holds the task.
fn check_unlocked(task_id: TaskId, task: &Task, assignee: &str, now: Timestamp) -> Result<()> {
    match task.claim_at(now) {
        Some(claim) if claim.assignee != assignee => {
            Err(ServiceError::TaskLocked { task_id, until: claim.until })
        }
        _ => Ok(()),
    }
}

fn summary(id: TaskId, task: &Task, now: Timestamp) -> types::Task {
    let claim = task.claim_at(now);
    types::Task {
        id,
        title: task.title.clone(),
        document_id: task.document_id,
        assignee: claim.map(|claim| claim.assignee.clone()),
        locked_until: claim.map(|claim| claim.until.to_string()),
    }
}
