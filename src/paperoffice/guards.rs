//! The checks that run before the tools that name them.

use std::collections::BTreeSet;

use toolcat::Call;

use super::App;
use super::catalog::guards::workspace;
use super::catalog::types::WorkspaceId;
use super::error::{Result, ServiceError};

/// Gives the workspaces that the call may reach: the one that it names, or else all of the account's.
#[toolcat::guard]
async fn workspace(call: Call<App>, input: workspace::Input) -> Result<BTreeSet<WorkspaceId>> {
    let own = call.state().storage.workspaces(&call.caller().account).await;
    match input.workspace_id {
        None => Ok(own),
        Some(id) if own.contains(&id) => Ok(BTreeSet::from([id])),
        Some(id) => Err(ServiceError::ForeignWorkspace(id)),
    }
}
