//! Whether a Redis keeps what it has acknowledged.

use std::collections::HashMap;

/// What one node has shown of its `INFO` and its configuration.
pub(super) type Settings = HashMap<String, String>;

struct Requirement {
    setting: &'static str,
    value: &'static str,
    /// The name and the value as Redis reports them.
    reported: (&'static str, &'static str),
    risk: &'static str,
}

const LOSES_WRITES: &str = "lose acknowledged writes in a crash";

const REQUIREMENTS: [Requirement; 4] = [
    Requirement {
        setting: "maxmemory-policy",
        value: "noeviction",
        reported: ("maxmemory_policy", "noeviction"),
        risk: "evict the ledger or the counts",
    },
    Requirement { setting: "appendonly", value: "yes", reported: ("aof_enabled", "1"), risk: LOSES_WRITES },
    Requirement {
        setting: "appendfsync",
        value: "always",
        reported: ("appendfsync", "always"),
        risk: LOSES_WRITES,
    },
    Requirement {
        setting: "no-appendfsync-on-rewrite",
        value: "no",
        reported: ("no-appendfsync-on-rewrite", "no"),
        risk: LOSES_WRITES,
    },
];

/// Why a node must not hold a ledger. Vouching covers the settings that cannot be read, and a service
/// that has no append-only file because it is durable in its own way. It never covers eviction.
pub(super) fn hazard(settings: &Settings, vouched: bool) -> Option<String> {
    let (mut wrong, mut unread) = (Vec::new(), Vec::new());
    let has_no_file = settings.get("aof_enabled").is_some_and(|enabled| enabled == "0");
    for Requirement { setting, value, reported: (name, wanted), risk } in REQUIREMENTS {
        match settings.get(name) {
            _ if vouched && has_no_file && risk == LOSES_WRITES => {}
            Some(found) if found != wanted => {
                wrong.push(format!("set `{setting} {value}`, or it may {risk}"))
            }
            None if !vouched => unread.push(format!("`{setting} {value}`")),
            _ => {}
        }
    }
    if !wrong.is_empty() {
        let otherwise =
            ". If its provider makes it durable in another way, add `durability=vouched` to the store's URL";
        return Some(wrong.join("; ") + if has_no_file && !vouched { otherwise } else { "" });
    }
    (!unread.is_empty()).then(|| {
        format!(
            "its settings cannot be read; make sure that it has {} or their like, and add `durability=vouched` to the store's URL",
            unread.join(", ")
        )
    })
}
