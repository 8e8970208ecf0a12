//! The files of static resources, prompts and apps.

use std::path::{Component, Path};

use toolcat_spec::Kind;

use super::content::check_placeholders;
use super::files::Files;
use super::loader::Loader;
use super::manifest::Manifest;
use super::reader::Reader;
use crate::model::{Body, Text, Tool};
use crate::source::Span;
use crate::yaml::Node;

const MEDIA_TYPES: [(&str, &str); 16] = [
    ("csv", "text/csv"),
    ("gif", "image/gif"),
    ("html", "text/html"),
    ("jpeg", "image/jpeg"),
    ("jpg", "image/jpeg"),
    ("json", "application/json"),
    ("md", "text/markdown"),
    ("mp3", "audio/mpeg"),
    ("pdf", "application/pdf"),
    ("png", "image/png"),
    ("svg", "image/svg+xml"),
    ("txt", "text/plain"),
    ("wav", "audio/wav"),
    ("webp", "image/webp"),
    ("xml", "application/xml"),
    ("zip", "application/zip"),
];

impl Files<'_> {
    /// Gives each manifest that names a file its body, and lists the files.
    pub fn contents(
        &mut self,
        Loader { reader, types, .. }: &mut Loader,
        manifests: &mut [Manifest],
    ) -> Vec<String> {
        let mut all = Vec::new();
        for Manifest { tool, file, .. } in manifests {
            let Some(paths) = file.as_ref().and_then(|node| self.paths(reader, node, &tool.manifest)) else {
                continue;
            };
            tool.content.body = self.body(reader, tool, &paths);
            check_placeholders(reader, tool, &types.defs);
            all.extend(paths.into_iter().flatten());
        }
        all
    }

    /// The path for each language that has one. The first does.
    fn paths(&mut self, reader: &mut Reader, node: &Node, manifest: &str) -> Option<Vec<Option<String>>> {
        let written = reader.text(node)?;
        let mut path = |language| match written.written_in(language) {
            Some(written) => self.find(reader, written, node.span, manifest).map(Some),
            None => Some(None),
        };
        Vec::from_iter((0..=written.translations.len()).map(&mut path)).into_iter().collect()
    }

    fn find(&self, reader: &mut Reader, written: &str, span: Span, manifest: &str) -> Option<String> {
        let starts = [manifest.rsplit_once('/').map_or("", |(folder, _)| folder), ""];
        let candidates = starts.map(|start| within(start, written));
        match candidates.iter().flatten().find(|path| self.folder.has(path)) {
            Some(path) if !self.folder.leads_out(path) => return Some(path.clone()),
            None if candidates[0].is_some() => {
                reader.error("unreadable-file", span, format!("there is no file `{written}` in the catalog"))
            }
            _ => {
                reader.error("outside-catalog", span, format!("`{written}` is outside the catalog's folder"))
            }
        }
        .help("put the file beside this manifest, or give its path from the catalog's folder");
        None
    }

    fn body(&mut self, reader: &mut Reader, tool: &mut Tool, paths: &[Option<String>]) -> Option<Body> {
        let (content, first) = (&mut tool.content, paths[0].as_ref()?);
        if tool.kind == Kind::Resource {
            let extension = first.rsplit_once('.').map_or("", |(_, extension)| extension);
            let known = MEDIA_TYPES.iter().find(|(known, _)| known.eq_ignore_ascii_case(extension));
            let media_type =
                content.mime_type.get_or_insert(known.map_or("text/plain", |known| known.1).into());
            if !is_text(media_type) {
                let mut read = |path: &String| {
                    let report =
                        |error| self.folder.report(path, &error, &mut self.sources, &mut reader.diagnostics);
                    self.folder.bytes(path).map_err(report).ok()
                };
                return Some(Body::Bytes(paths.iter().map(|path| read(path.as_ref()?)).collect()));
            }
        }
        let mut texts = Vec::from_iter(paths.iter().map(|path| {
            let file = self.folder.read(path.as_ref()?, &mut self.sources, &mut reader.diagnostics)?;
            Some((Span { file, start: 0, end: 0 }, self.sources.get(file).text.replace("\r\n", "\n")))
        }));
        let (span, source) = texts.remove(0)?;
        for (span, text) in
            texts.iter().flatten().filter(|_| tool.kind == Kind::Prompt || content.is_template())
        {
            reader.check_placeholders(&source, text, *span);
        }
        let translations = texts.into_iter().map(|text| Some(text?.1)).collect();
        Some(Body::Files(Text { span: Some(span), source, translations }))
    }
}

fn is_text(media_type: &str) -> bool {
    let essence = media_type.split(';').next().unwrap_or_default().trim();
    essence.starts_with("text/")
        || ["json", "xml", "yaml", "javascript"].iter().any(|end| essence.ends_with(end))
}

/// A path from the catalog's folder, unless it leaves that.
fn within(start: &str, path: &str) -> Option<String> {
    let (path, mut steps) = (path.replace('\\', "/"), Vec::from_iter(start.split_terminator('/')));
    for step in Path::new(&path).components() {
        match step {
            Component::Normal(name) => steps.push(name.to_str()?),
            Component::ParentDir => drop(steps.pop()?),
            Component::CurDir => {}
            Component::RootDir | Component::Prefix(_) => return None,
        }
    }
    Some(steps.join("/"))
}
