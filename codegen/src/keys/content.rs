//! The keys of a resource's or a prompt's manifest.

use std::sync::LazyLock;

use toolcat_spec::Kind;

use super::{Key, TOOL, key};

root_keys! {
    /// A key that no tool has.
    ContentKey {
        Uri = key(
            "uri",
            "{type: string, examples: ['library://books/{id}']}",
            "A resource's address. With [variables](#templates), it is a template.",
        ).required(),
        MimeType = key("mime_type", "{type: string, examples: [text/markdown]}", "A resource's media type.")
            .default("By the file's name or the back end's answer; else `text/plain`, or JSON with `output`"),
        Text = key("text", "text", "Its text, so that it needs no Rust. In a prompt or a template, `{name}` stands for an argument."),
        File = key(
            "file",
            "file",
            "A file in place of `text`, or one for each language. Its path starts beside the manifest, or else at \
             the catalog's folder.",
        ),
        Complete = key("complete", "strings", "The arguments that [a handler completes](#completion)."),
    }
}

tables! {
    /// The keys that only resources and prompts have.
    CONTENT = ContentKey::KEYS;
}

/// The keys of a tool that a resource lacks.
const ONLY_FOR_TOOLS: [&str; 11] = [
    "aliases",
    "confirm",
    "effect",
    "idempotency",
    "job",
    "max_result",
    "paging",
    "publish",
    "requires",
    "schemas",
    "ui",
];

/// The keys of a resource that a prompt lacks.
const ONLY_FOR_RESOURCES: [&str; 4] = ["annotations", "mime_type", "output", "uri"];

/// The keys of a manifest of this kind.
pub fn of(kind: Kind) -> &'static [Key] {
    fn without(keys: impl Iterator<Item = &'static Key>, names: &[&str]) -> Vec<Key> {
        keys.filter(|key| !names.contains(&key.name)).copied().collect()
    }
    static RESOURCE: LazyLock<Vec<Key>> =
        LazyLock::new(|| without(TOOL.iter().chain(CONTENT), &ONLY_FOR_TOOLS));
    static PROMPT: LazyLock<Vec<Key>> = LazyLock::new(|| without(RESOURCE.iter(), &ONLY_FOR_RESOURCES));
    match kind {
        Kind::Tool | Kind::Completion => TOOL,
        Kind::Resource => &RESOURCE,
        Kind::Prompt => &PROMPT,
    }
}
