//! What a server tells its clients that it can do.

use serde_json::{Value, json};
use toolcat_spec::{APP_MEDIA_TYPE, Kind};

use super::{Revision, tasks};
use crate::executors::Environment;

#[derive(Clone, Copy)]
pub(super) struct Capabilities {
    /// Whether a list can change: by a reload, or by a control in the store.
    pub lists_change: bool,
    pub resources: bool,
    pub prompts: bool,
    jobs: bool,
    apps: bool,
}

impl Capabilities {
    /// A catalog that `reloads` may get any of them.
    pub fn of(Environment { contract, admission, .. }: &Environment, reloads: bool) -> Self {
        let tools = || contract.tools.iter();
        let has = |kind| reloads || tools().any(|tool| tool.kind == kind);
        Self {
            lists_change: reloads || admission.store().is_some(),
            resources: has(Kind::Resource),
            prompts: has(Kind::Prompt),
            jobs: tools().any(|tool| tool.limits.job.is_some()),
            apps: tools()
                .filter_map(|tool| tool.content.as_ref()?.mime_type.as_deref())
                .any(|it| it == APP_MEDIA_TYPE),
        }
    }

    /// Whether there is anything to tell a client that listens.
    pub fn notifies(self) -> bool {
        self.lists_change || self.resources
    }

    pub fn to_json(self, revision: Revision) -> Value {
        let list = || if self.lists_change { json!({"listChanged": true}) } else { json!({}) };
        let mut json = json!({"tools": list()});
        if self.resources {
            json["resources"] = list();
            json["resources"]["subscribe"] = true.into();
        }
        if self.prompts {
            json["prompts"] = list();
        }
        if self.resources || self.prompts {
            json["completions"] = json!({});
        }
        let extensions = [
            (self.jobs && revision.is_stateless(), tasks::EXTENSION),
            (self.apps, "io.modelcontextprotocol/ui"),
        ];
        extensions.into_iter().filter(|it| it.0).for_each(|(_, name)| json["extensions"][name] = json!({}));
        json
    }
}
