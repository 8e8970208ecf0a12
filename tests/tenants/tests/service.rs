//! The service's guards and handlers.

use std::sync::{Arc, Mutex, OnceLock};

use serde_json::Map;
use toolcat::limits::Route;
use toolcat::{Backend, Call, Caller, Client, Content, Failure, IntoFailure, Server, ServerBuilder, Store};

use crate::notes::errors::{NoNote, WorkspaceDenied};
use crate::notes::guards::{budget, workspace};
use crate::notes::{self, hosts_ping, notes_export, notes_fail, notes_read};

/// Workspaces for which the guard goes wrong.
pub const HANGS: u64 = 900;
pub const PANICS: u64 = 901;

#[derive(Clone, Default)]
pub struct App {
    /// The guards and handlers that have run.
    pub ran: Arc<Mutex<Vec<&'static str>>>,
    /// A route that costs more than any account has.
    pub costly: Arc<OnceLock<Route>>,
}

impl App {
    pub fn builder(&self) -> ServerBuilder {
        notes::server(self.clone()).store(Store::memory()).backend(Backend::new("http://127.0.0.1:9"))
    }

    pub fn server(&self) -> Server {
        self.builder().build().unwrap()
    }

    pub fn take_ran(&self) -> Vec<&'static str> {
        std::mem::take(&mut self.ran.lock().unwrap())
    }

    fn note(&self, step: &'static str) {
        self.ran.lock().unwrap().push(step);
    }
}

/// Ann owns workspace 1, and Bob owns 2.
pub fn client(server: &Server, account: &str) -> Client {
    server.client().with_caller(Caller::new(account, "token"))
}

#[derive(Debug, PartialEq)]
pub struct Workspace {
    pub title: String,
}

/// The app's own errors. It is not even `Display`.
pub enum ServiceError {
    Foreign(u64),
}

impl IntoFailure for ServiceError {
    fn into_failure(self) -> Failure {
        let Self::Foreign(workspace_id) = self;
        WorkspaceDenied { workspace_id }.into()
    }
}

#[toolcat::guard]
pub async fn workspace(call: Call<App>, input: workspace::Input) -> Result<Workspace, ServiceError> {
    call.state().note("workspace");
    match (&*call.caller().account, input.workspace_id) {
        (owner @ "ann", 1) | (owner @ "bob", 2) => Ok(Workspace { title: format!("{owner}'s notes") }),
        (_, HANGS) => std::future::pending().await,
        (_, PANICS) => panic!("the table of owners is gone"),
        (_, id) => Err(ServiceError::Foreign(id)),
    }
}

#[toolcat::guard]
async fn budget(call: Call<App>, input: budget::Input) -> Result<(), budget::Error> {
    call.state().note("budget");
    assert!(call.guard_value::<Workspace>().is_some(), "a guard sees the values of those before it");
    if input.amount.is_some_and(|amount| amount > 100) { Err(budget::Error::OverBudget) } else { Ok(()) }
}

#[toolcat::handler]
pub async fn read(call: Call<App>, _: notes_read::Input) -> Result<notes_read::Output, notes_read::Error> {
    call.state().note("read");
    Ok(notes_read::Output { text: notes_read::workspace(&call).title.clone() })
}

#[toolcat::handler]
pub async fn export(call: Call<App>, input: notes_export::Input) -> Result<notes_export::Output, Failure> {
    let pdf = vec![b'%'; usize::try_from(input.bytes).map_err(Failure::new)?];
    call.attach(Content::binary_resource("notes://export.pdf", pdf, "application/pdf"));
    call.attach("The export is attached.");
    call.report_work(2);
    if input.bytes == 0 { Err(NoNote.into()) } else { Ok(notes_export::Output { pages: 2 }) }
}

#[toolcat::handler]
async fn ping(_: Call<App>, input: hosts_ping::Input) -> Result<hosts_ping::Output, hosts_ping::Error> {
    Ok(input.host.to_string().into())
}

/// An error that holds a declared one, and says nothing of it through `source`.
#[derive(Debug)]
enum Wrapper {
    Denied(#[expect(dead_code)] WorkspaceDenied),
    Disk,
}

impl std::fmt::Display for Wrapper {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("the secret disk failed")
    }
}

impl std::error::Error for Wrapper {}

#[toolcat::handler]
async fn fail(call: Call<App>, input: notes_fail::Input) -> Result<notes_fail::Output, notes_fail::Error> {
    let denied = || WorkspaceDenied { workspace_id: 7 };
    match &*input.how {
        "plainly" => Err(denied())?,
        "wrapped" => Err(Wrapper::Denied(denied()))?,
        "boxed" => Err(Box::<dyn std::error::Error>::from(Wrapper::Denied(denied())))?,
        "in anyhow" => Err(anyhow::Error::from(Failure::from(denied())).context("reading a note"))?,
        "wrapped in anyhow" => Err(anyhow::Error::from(Wrapper::Denied(denied())).context("reading a note"))?,
        "as an own error" => Err(Failure::from(ServiceError::Foreign(7)))?,
        "with another tool's error" => Err(Failure::from(notes::errors::OverBudget))?,
        "refused" => drop(call.state().costly.get().unwrap().admit(call.caller(), &Map::new()).await?),
        _ => Err(Wrapper::Disk)?,
    }
    Ok("No failure.".into())
}
