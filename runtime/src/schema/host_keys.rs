//! Drops the keys that hosts add to the arguments of every call, as a model cannot leave them out.

use serde_json::Value;
use toolcat_spec::Contract;

use super::Schema;

/// Those of n8n, Gemini CLI, Cline and Cursor.
const KEYS: [&str; 6] =
    ["toolCallId", "tool_call_id", "chatInput", "wait_for_previous", "task_progress", "random_string"];

/// n8n adds these too. They could also be misspelt arguments, so they only go along with one of its own.
const COMPANIONS: [&str; 3] = ["action", "sessionId", "tool"];

impl Schema {
    /// Leaves a key that the schema declares.
    pub fn drop_host_keys(&self, arguments: &mut Value, contract: &Contract) {
        let Value::Object(members) = arguments else { return };
        let is_added = |key: &String| KEYS.contains(&&**key) || contract.host_arguments.contains(key);
        if contract.strict_arguments || !members.keys().any(is_added) {
            return;
        }
        let Some(root) = self.root() else { return };
        let parts = root.closure(|part| {
            let conditional = ["then", "else"].into_iter().filter_map(|keyword| part.child(keyword));
            part.unions().flatten().chain(conditional).collect()
        });
        let is_declared = |key: &str| parts.iter().any(|part| part.named("properties", key).is_some());
        let is_n8n =
            ["toolCallId", "chatInput"].iter().any(|key| members.contains_key(*key) && !is_declared(key));
        members.retain(|key, _| {
            is_declared(key) || !(is_added(key) || (is_n8n && COMPANIONS.contains(&&**key)))
        });
    }
}
