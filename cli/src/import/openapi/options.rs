//! Which operations are imported, and how.

use std::collections::BTreeSet;

use super::document::Operation;

#[derive(clap::Args)]
#[command(next_help_heading = "OpenAPI")]
#[group(id = "openapi")]
pub struct Options {
    /// Import only the operations with this tag. It can be repeated
    #[arg(long = "tag", value_name = "TAG")]
    tags: Vec<String>,
    /// Import only the operations at or under this path, where `*` is any segment. It can be repeated
    #[arg(long = "path", value_name = "PATH")]
    paths: Vec<String>,
    /// Write no output schemas, so that responses pass as they are
    #[arg(long)]
    pub(super) no_output: bool,
}

impl Options {
    pub fn are_given(&self) -> bool {
        self.no_output || !self.tags.is_empty() || !self.paths.is_empty()
    }

    /// Whether an operation has one of the tags, and lies under one of the paths.
    pub(super) fn selects(&self, operation: &Operation<'_>) -> bool {
        (self.tags.is_empty() || self.tags.iter().any(|tag| has_tag(operation, tag)))
            && (self.paths.is_empty() || self.paths.iter().any(|path| is_under(operation, path)))
    }

    /// What is wrong with a tag or a path that no operation has.
    pub(super) fn unmatched(&self, operations: &[Operation<'_>]) -> Option<String> {
        if let Some(tag) = self.tags.iter().find(|tag| !operations.iter().any(|it| has_tag(it, tag))) {
            let known: BTreeSet<_> = operations.iter().flat_map(Operation::tags).collect();
            return Some(format!("no operation has the tag `{tag}`; the tags are {known:?}"));
        }
        let path = self.paths.iter().find(|path| !operations.iter().any(|it| is_under(it, path)))?;
        Some(format!("no operation is under `{path}`; the paths are like {:?}", operations.first()?.path))
    }
}

fn has_tag(operation: &Operation<'_>, wanted: &str) -> bool {
    operation.tags().any(|tag| tag.to_lowercase() == wanted.to_lowercase())
}

fn is_under(operation: &Operation<'_>, pattern: &str) -> bool {
    let mut segments = operation.path.split('/').filter(|segment| !segment.is_empty());
    pattern.split('/').filter(|wanted| !["", "**"].contains(wanted)).all(|wanted| {
        segments
            .next()
            .is_some_and(|own| wanted.strip_suffix('*').map_or(own == wanted, |start| own.starts_with(start)))
    })
}
