//! Topics: a way to wake whoever waits for something, on any replica. A wake-up has no content, and may be lost.

use std::collections::BTreeSet;
use std::hash::{BuildHasher, RandomState};
use std::sync::{Arc, Mutex, Once};

use foldhash::HashMap;
use tokio::sync::Notify;

use super::Store;
use crate::lock;

/// The topic of every change to the controls.
pub(crate) const CONTROLS: &str = "controls";

/// The topic of a change to a resource, for one account or for all.
pub(crate) fn resource_topic(uri: &str, account: Option<&str>) -> String {
    format!("resource {uri} {}", account.unwrap_or_default())
}

pub(super) struct Topics {
    /// What this process starts its notifications with, so that it knows its own.
    prefix: String,
    mailboxes: Mutex<HashMap<String, Vec<Arc<Mailbox>>>>,
    subscribed: Once,
}

#[derive(Default)]
struct Mailbox {
    topics: Mutex<BTreeSet<String>>,
    filled: Notify,
}

/// Listens to some topics until it is dropped.
pub(crate) struct Listener {
    all: Arc<Topics>,
    topics: Vec<String>,
    mailbox: Arc<Mailbox>,
}

impl Default for Topics {
    fn default() -> Self {
        let prefix = format!("topic {:x} ", RandomState::new().hash_one(std::process::id()));
        Self { prefix, mailboxes: Mutex::default(), subscribed: Once::new() }
    }
}

impl Topics {
    fn wake(&self, topic: &str) {
        for mailbox in lock(&self.mailboxes).get(topic).into_iter().flatten() {
            lock(&mailbox.topics).insert(topic.to_owned());
            mailbox.filled.notify_one();
        }
    }
}

impl Store {
    pub(crate) fn publish(&self, topic: &str) {
        self.0.topics.wake(topic);
        if self.is_shared() {
            self.backend().notify([&self.0.topics.prefix, topic].concat());
        }
    }

    /// Like [`Self::publish`], for this process alone.
    pub(super) fn wake(&self, topic: &str) {
        self.0.topics.wake(topic);
    }

    pub(crate) fn listen(&self, topics: Vec<String>) -> Listener {
        let (all, mailbox) = (self.0.topics.clone(), Arc::<Mailbox>::default());
        all.subscribed.call_once(|| {
            let all = Arc::downgrade(&all);
            self.backend().subscribe(Box::new(move |message| {
                let Some(all) = all.upgrade() else { return false };
                let foreign = message.strip_prefix("topic ").filter(|_| !message.starts_with(&all.prefix));
                foreign.and_then(|rest| rest.split_once(' ')).inspect(|(_, topic)| all.wake(topic));
                true
            }));
        });
        topics
            .iter()
            .for_each(|topic| lock(&all.mailboxes).entry(topic.clone()).or_default().push(mailbox.clone()));
        Listener { all, topics, mailbox }
    }
}

impl Listener {
    /// Waits for a wake-up, and gives the topics of all since the last.
    pub async fn next(&self) -> BTreeSet<String> {
        self.mailbox.filled.notified().await;
        self.take()
    }

    /// The same without the wait.
    pub fn take(&self) -> BTreeSet<String> {
        std::mem::take(&mut lock(&self.mailbox.topics))
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        let mut all = lock(&self.all.mailboxes);
        for topic in &self.topics {
            let Some(mailboxes) = all.get_mut(topic) else { continue };
            mailboxes.retain(|other| !Arc::ptr_eq(other, &self.mailbox));
            if mailboxes.is_empty() {
                all.remove(topic);
            }
        }
    }
}
