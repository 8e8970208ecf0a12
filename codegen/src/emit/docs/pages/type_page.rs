//! The page of a type.

use super::tool_path;
use crate::emit::docs::document::{Block, Page, PageKind};
use crate::emit::docs::inline::Inline;
use crate::emit::docs::types::{TypePages, Users};
use crate::emit::docs::view::Kinds;
use crate::emit::docs::words::Words;
use crate::emit::docs::{fields, prose};
use crate::model::{Tool, TypeId};

pub fn page(words: Words<'_>, types: &TypePages<'_>, id: TypeId, users: &Users<'_>) -> Option<Page> {
    let (path, def) = (types.page(id)?.path.clone(), words.catalog.type_def(id));
    let about =
        def.schema.text("description").map(|text| prose::summary(&prose::plain(text.get(words.language))));
    let mut blocks = vec![Block::title(Inline::code(&def.name))];
    blocks.extend(fields::blocks(words, types, &def.schema, fields::OF_TYPE));

    let link = |tool: &&Tool| Inline::code(tool.wire_name()).linked(&["../", &tool_path(tool)].concat(), "");
    let lists = [
        ("docs.section.tools", Inline::join(users.tools.iter().map(link), ", ")),
        ("docs.types", Inline::join(users.types.iter().map(|id| Kinds { words, types }.name(*id)), ", ")),
    ];
    let lists = lists.into_iter().filter(|(_, links)| !links.is_empty());
    blocks.extend([
        words.section(2, "used-by"),
        Block::Facts(lists.map(|(id, links)| (words.label(id), links)).collect()),
    ]);
    let summary = about.unwrap_or_else(|| words.say("docs.type.intro", &[]));
    Some(Page {
        kind: PageKind::Type,
        path,
        title: def.name.clone(),
        summary,
        parent: words.label("docs.types"),
        blocks,
    })
}
