//! Changes to what only resources, prompts and apps have.

use std::collections::BTreeSet;

use toolcat_codegen::internal::keys::ContentKey;
use toolcat_codegen::internal::model::{Body, Catalog, Tool};

use super::change::{Log, Pair};

/// Compares what a key sets. No arm is `_`, so that a new key needs one.
pub fn compare_key(log: &mut Log<'_>, key: ContentKey, tool: Pair<&Tool>) {
    let content = tool.map(|tool| &tool.content);
    match key {
        ContentKey::Uri => log.setting("uri", content.map(|it| it.uri.as_ref()), true),
        ContentKey::MimeType => log.setting("mime_type", content.map(|it| it.mime_type.as_ref()), true),
        ContentKey::Text if tool.map(body).differs() => _ = log.safe("content-changed"),
        ContentKey::Text | ContentKey::File => {}
        ContentKey::Complete => {
            log.list_setting("complete", content.map(|it| BTreeSet::from_iter(&it.completed)));
        }
    }
}

/// The tool's description covers whether it has an app. This is what the app is.
pub fn app(log: &mut Log<'_>, catalogs: Pair<&Catalog>, tool: Pair<&Tool>) {
    let app = catalogs.zip(tool).map(|(catalog, tool)| {
        tool.key_span("ui")?;
        let app = catalog.tools.iter().find(|it| it.owner.as_ref() == Some(&tool.name))?;
        Some((body(app), &app.content.meta))
    });
    if app.both().is_some_and(|app| app.differs()) {
        log.safe("app-changed");
    }
}

/// In the source language.
fn body(tool: &Tool) -> Option<&[u8]> {
    match tool.content.body.as_ref()? {
        Body::Inline(text) | Body::Files(text) => Some(text.source.as_bytes()),
        Body::Bytes(files) => files[0].as_deref(),
    }
}
