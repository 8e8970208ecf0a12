//! Resources and prompts. They are called, limited and billed as tools are, so each is a [`Tool`](crate::Tool) too.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

/// The media type of an MCP App.
pub const APP_MEDIA_TYPE: &str = "text/html;profile=mcp-app";

/// What the name of a completion adds to that of its resource or prompt.
pub const COMPLETION_SUFFIX: &str = ".complete";

/// Which of MCP's methods calls something.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// `tools/call`.
    #[default]
    Tool,
    /// `resources/read`.
    Resource,
    /// `prompts/get`.
    Prompt,
    /// `completion/complete`, where a handler answers.
    Completion,
}

impl Kind {
    /// Those that have manifests.
    pub const DECLARED: [Self; 3] = [Self::Tool, Self::Resource, Self::Prompt];

    /// Whether it is [`Self::Tool`].
    pub fn is_tool(&self) -> bool {
        *self == Self::Tool
    }

    /// What one is called in English.
    pub fn noun(self) -> &'static str {
        ["tool", "resource", "prompt", "completion"][self as usize]
    }

    /// The folder of its manifests and of its pages.
    pub fn folder(self) -> &'static str {
        ["tools", "resources", "prompts", "completions"][self as usize]
    }

    /// The kind of the manifest at this path from a catalog's folder.
    pub fn of_path(path: &str) -> Option<Self> {
        let (folder, _) = path.split_once('/')?;
        Self::DECLARED.into_iter().find(|kind| kind.folder() == folder)
    }

    /// The name in logs, ledgers and commands for a name on the wire. Each kind has names of its own there, so
    /// all but tools get their folder: `prompts/recommend`.
    pub fn qualify(self, name: &str) -> String {
        if self.is_tool() { name.to_owned() } else { [self.folder(), "/", name].concat() }
    }
}

/// What a resource or a prompt has beyond a tool's keys.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ContentSpec {
    /// A resource's URI, or its [template](crate::UriTemplate).
    pub uri: Option<String>,
    /// A resource's media type, if its manifest or its file settles that.
    pub mime_type: Option<String>,
    /// The `_meta` of a resource's contents, or null.
    pub meta: Value,
    /// The values of each argument that has a fixed set.
    pub choices: BTreeMap<String, Vec<String>>,
    /// The arguments that a handler completes.
    pub completed: Vec<String>,
}
