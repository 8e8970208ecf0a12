//! The handlers, in a module for each group of the catalog.

mod documents;
mod knowledge;
mod processing;
mod tasks;
mod trash;
mod workspaces;

use tokio::sync::OwnedMutexGuard;
use toolcat::Call;

use super::App;
use super::office::Office;

/// The caller's data. It is the only data that a handler reaches.
async fn open(call: &Call<App>) -> OwnedMutexGuard<Office> {
    call.state().storage.open(&call.caller().account).await
}
