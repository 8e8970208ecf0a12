//! The way from a running call to its client. Each transport supplies an [`Outbox`], and the rest is
//! the same for all of them.
//!
//! A notification, such as progress, is dropped if the client has fallen behind. A request waits for room,
//! and then for its response.

mod client_info;
mod outbox;
mod progress;
mod requests;

use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

pub(crate) use self::client_info::ClientInfo;
pub(crate) use self::outbox::{Chunks, Outbox, outbox};
pub use self::progress::Progress;
pub(crate) use self::requests::Requests;
use crate::{Failure, lock};

/// One call's way to its client. The default leads nowhere.
#[derive(Default)]
pub(crate) struct Channel {
    pub client: ClientInfo,
    pub progress: Progress,
    pub questions: Questions,
}

/// How a call gets an answer from its client.
#[derive(Default)]
pub(crate) enum Questions {
    /// The transport cannot carry a request.
    #[default]
    Impossible,
    /// After a handshake, the server sends a request while the call runs.
    Live { requests: Arc<Requests>, outbox: Arc<Mutex<Option<Outbox>>> },
    /// On the stateless revision, the call ends with its question, and the client repeats the call. These
    /// are the `inputResponses` that came with it.
    Repeated(Value),
}

/// Closes a call's channel when it is dropped, though a write may run on. That ends its HTTP response.
pub(crate) struct CloseOnDrop(Progress, Option<Arc<Mutex<Option<Outbox>>>>);

impl Channel {
    pub fn close_on_drop(&self) -> CloseOnDrop {
        let outbox =
            if let Questions::Live { outbox, .. } = &self.questions { Some(outbox.clone()) } else { None };
        CloseOnDrop(self.progress.clone(), outbox)
    }

    /// The client's result for a request. `key` names the question among those of the call.
    pub async fn request(&self, key: &str, method: &str, params: Value) -> Result<Value, Failure> {
        let mut request = json!({"method": method, "params": params});
        let unreachable =
            || Failure::Internal(format!("`{method}` cannot reach the client, or got no response").into());
        let (requests, outbox) = match &self.questions {
            Questions::Impossible => return Err(unreachable()),
            Questions::Live { requests, outbox } => (requests, outbox),
            Questions::Repeated(answers) => {
                return answers
                    .get(key)
                    .cloned()
                    .ok_or_else(|| Failure::NeedsInput { key: key.into(), request });
            }
        };
        let (pending, outbox) = requests.start().zip(lock(outbox).clone()).ok_or_else(unreachable)?;
        (request["jsonrpc"], request["id"]) = ("2.0".into(), pending.id().into());
        outbox.send(vec![request.to_string().into()]).await.map_err(|_| unreachable())?;
        drop(outbox);
        let mut response = pending.response().await.ok_or_else(unreachable)?;
        match response.get_mut("result") {
            Some(result) => Ok(result.take()),
            None => Err(Failure::Internal(
                format!("the client refused `{method}`: {}", response["error"]["code"]).into(),
            )),
        }
    }
}

impl Drop for CloseOnDrop {
    fn drop(&mut self) {
        self.0.close();
        self.1.iter().for_each(|outbox| *lock(outbox) = None);
    }
}
