//! Reads a catalog's files into the checked model, and reports every error in one run.

mod app;
mod by_plan;
mod catalog;
mod check;
mod content;
mod content_files;
mod endpoints;
mod errors;
mod files;
mod folder;
mod groups;
mod guards;
mod http;
mod idempotency;
mod include;
mod inherit;
mod job;
mod languages;
mod lint;
mod loader;
mod manifest;
mod notices;
mod paging;
mod policy;
mod quantities;
mod questions;
mod reader;
mod schema;
mod scopes;
mod selector;
mod shared_limits;
mod site;
mod supplied;
mod text;
mod text_keys;
mod tool;
mod tool_limits;
mod tool_values;
mod translations;

use std::path::Path;

pub use catalog::FORMAT;
use files::{Extent, Files, is_manifest};
use folder::Folder;
pub use http::default_env;
pub use include::Includes;
use loader::Loader;
pub use quantities::parse_rate;
use reader::Reader;
pub use schema::{Holds, KEYWORDS};
pub use selector::Selector;
pub use translations::{State, Translations, Unit, WORDING_PREFIX};

use toolcat_spec::Kind;

use crate::keys;
use crate::model::Catalog;
use crate::report::{Diagnostic, Report};
use crate::source::Sources;

/// The errors that could stem from a `catalog.yaml` that could not be read.
const NEED_THE_CATALOG: [&str; 6] = [
    "nobody-to-bill",
    "unknown-reference",
    "unlisted-language",
    "missing-language",
    "skipped-file",
    "no-effect",
];

/// The files and folders that make up a catalog, beside those that it includes.
pub const PARTS: &[&str] =
    &["catalog.yaml", "catalog.yml", "tools", "resources", "prompts", "ui", "locales", "site"];

/// A catalog without errors.
#[derive(Debug)]
pub struct Loaded {
    /// The checked model.
    pub catalog: Catalog,
    /// Its texts, and how far each language has got with them.
    pub translations: Translations,
    /// What deserves a look, but does not stop the build.
    pub warnings: Report,
}

/// Reads and checks the catalog in a folder.
pub fn load(folder: impl AsRef<Path>) -> Result<Loaded, Report> {
    load_from(&Folder::on_disk(folder.as_ref()), Gaps::AsTheCatalogSays, Extent::Whole)
}

/// Reads and checks a catalog from the paths and texts of its files, such as `catalog.yaml` and
/// `tools/search.yaml`.
pub fn load_texts(files: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> Result<Loaded, Report> {
    load_from(&Folder::new(None, files), Gaps::AsTheCatalogSays, Extent::Whole)
}

/// Reads and checks the catalog in a folder as it would be with these files written to it. The
/// folder need not exist.
pub fn load_with(folder: &Path, files: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> Result<Loaded, Report> {
    load_from(&Folder::new(Some(folder), files), Gaps::AsTheCatalogSays, Extent::Whole)
}

/// Reads and checks the catalog in a folder for its translators, so that a gap is no error even
/// under `translations: strict`.
pub fn load_with_gaps(folder: &Path) -> Result<Loaded, Report> {
    load_from(&Folder::on_disk(folder), Gaps::Allowed, Extent::Whole)
}

/// Like [`load_with_gaps`], from the paths and texts of a catalog's files.
pub fn load_texts_with_gaps(files: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> Result<Loaded, Report> {
    load_from(&Folder::new(None, files), Gaps::Allowed, Extent::Whole)
}

/// Reads only what the Rust of one crate depends on: that of this package, or else the shared one.
///
/// It does not report a name that only another manifest could declare. Other errors can still stem from
/// what it has left out.
pub fn load_for_crate(folder: &Path, package: Option<&str>) -> Result<Loaded, Report> {
    load_from(&Folder::on_disk(folder), Gaps::Allowed, Extent::Crate(package))
}

/// The paths of the manifests in a catalog's folder, such as `tools/search.yaml`.
pub fn manifest_paths(folder: &Path) -> Vec<String> {
    let list = |kind: Kind| {
        Folder::on_disk(folder).list(kind.folder(), &mut Sources::default(), &mut Default::default())
    };
    Kind::DECLARED.into_iter().flat_map(list).filter(|path| is_manifest(path)).collect()
}

/// The paths of the files that a catalog's `include` names.
pub fn included_paths(folder: &Path) -> Vec<String> {
    let (folder, mut reader) = (Folder::on_disk(folder), Reader::default());
    let mut files = Files { folder: &folder, sources: Sources::default() };
    let root = files.catalog_path(&mut reader).and_then(|path| files.catalog(path, &mut reader));
    files.included(&mut reader, root.as_ref().and_then(|root| root.get("include")))
}

/// The paths of all the files that loading a catalog's folder can read.
pub fn source_paths(folder: &Path) -> Vec<String> {
    let included = included_paths(folder);
    let folder = Folder::on_disk(folder);
    let files_of = |part: &&str| match folder.has(part) {
        true => vec![(*part).to_owned()],
        false => folder.list(part, &mut Sources::default(), &mut Default::default()),
    };
    PARTS.iter().flat_map(files_of).chain(included).collect()
}

/// Whether a missing translation is an error.
#[derive(Clone, Copy, PartialEq)]
enum Gaps {
    AsTheCatalogSays,
    Allowed,
}

fn load_from(folder: &Folder, gaps: Gaps, extent: Extent<'_>) -> Result<Loaded, Report> {
    let mut files = Files { folder, sources: Sources::default() };
    let mut reader = Reader::default();
    let Some(path) = files.catalog_path(&mut reader) else {
        return Err(Report::new(files.sources, reader.diagnostics));
    };
    let root = files.catalog(path, &mut reader);
    if root.as_ref().is_some_and(|root| !reader.check_format(root)) {
        return Err(Report::new(files.sources, reader.diagnostics));
    }
    let own = root.as_ref().and_then(|root| reader.fields(root, "catalog.yaml", keys::CATALOG));
    let is_read = own.is_some();
    let own = own.unwrap_or_default();
    let (root, includes_are_read) = files.with_included(&mut reader, &own);
    let catalog_is_read = is_read && includes_are_read;
    let mut fields = reader.fields(&root, "catalog.yaml", keys::CATALOG).unwrap_or_default();
    fields.span = own.span;
    let before_manifests = reader.diagnostics.count();
    reader.languages = reader.languages(fields.get("languages"));
    let mut translations = Translations::read(&mut files, &mut reader, extent);

    let mut loader = Loader::new(reader, &fields);
    let (mut manifests, all_are_read) = files.manifests(&mut loader, extent);
    let supplied = loader.supplied(&fields, path, &mut manifests, &mut files.sources);
    manifests.extend(supplied);
    let content_files = files.contents(&mut loader, &mut manifests);
    let (mut catalog, mut reader) = loader.finish(&fields, manifests);
    catalog.content_files = content_files;
    supplied::drop_unused_balance(&mut catalog, &reader.wording);
    let guides;
    (catalog.site, guides) = match extent {
        Extent::Whole => files.site(&mut reader, fields.get("site")),
        Extent::Crate(_) => Default::default(),
    };
    translations.apply(&mut reader, &mut catalog);
    guards::share_translations(&mut catalog);
    let modes = [("fallback", false), ("strict", true)];
    let strict = fields.get("translations").filter(|node| reader.choice(node, &modes) == Some(true));
    // A faulty text is not also reported as untranslated.
    if let Some(node) = strict.filter(|_| gaps == Gaps::AsTheCatalogSays && !reader.diagnostics.has_errors())
    {
        translations.refuse_gaps(&mut reader, node.span);
    }
    if !reader.diagnostics.has_errors() && extent == Extent::Whole {
        check::site::check(&mut reader, &files.sources, &catalog, &guides);
    }
    let mut diagnostics = reader.diagnostics;

    // A file that could not be read causes no errors about what it would have declared.
    let follows_on = |error: &Diagnostic| {
        (!catalog_is_read && (NEED_THE_CATALOG.contains(&error.id) || error.span == fields.span))
            || (!all_are_read && ["unknown-tool", "unknown-group", "unknown-tag"].contains(&error.id))
    };
    let later = diagnostics.0.split_off(before_manifests);
    diagnostics.0.extend(later.into_iter().filter(|error| !follows_on(error)));

    let report = Report::new(files.sources, diagnostics);
    if report.errors() > 0 { Err(report) } else { Ok(Loaded { catalog, translations, warnings: report }) }
}
