//! Serves a catalog's site at `/docs`.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, LazyLock, Mutex};
use std::{fmt, fs};

use bytes::Bytes;
use http::header::{CACHE_CONTROL, LOCATION, X_CONTENT_TYPE_OPTIONS};
use http::request::Parts;
use http::{HeaderValue, Response, StatusCode};
use percent_encoding::percent_decode_str;
use serde_json::json;
use toolcat_spec::wire::{DOCS_PATH, NOT_FOUND_PAGE, SERVER_SCRIPT};

use super::Access;
use super::response::{self, Rejection, ResponseBody};
use crate::lock;
use crate::mcp::Protocol;
use crate::memory::NO_ROOM;

/// A catalog's site, for [`HttpService::docs`](super::HttpService::docs).
#[derive(Clone)]
pub struct Docs {
    source: Arc<Source>,
    watch: Option<Watch>,
}

/// What open pages follow while their catalog is being edited.
#[derive(Clone)]
struct Watch {
    /// Tells this version of the site from all others.
    version: String,
    /// What is wrong with the catalog as it is now, if anything.
    fault: Arc<Mutex<Option<String>>>,
}

enum Source {
    Folder(PathBuf),
    Files(HashMap<String, Bytes>),
    OnDemand(LazyLock<Docs, Box<dyn FnOnce() -> Docs + Send>>),
}

impl Docs {
    /// The `site` folder of an export. Files are read as they are asked for, so a rebuild shows at once.
    pub fn folder(site: impl Into<PathBuf>) -> Self {
        Self { source: Arc::new(Source::Folder(site.into())), watch: None }
    }

    /// Files in memory, each with its path from the site's root, such as `en/index.html`.
    pub fn files(files: impl IntoIterator<Item = (impl Into<String>, impl Into<Bytes>)>) -> Self {
        let files = files.into_iter().map(|(path, bytes)| (path.into(), bytes.into()));
        Self { source: Arc::new(Source::Files(files.collect())), watch: None }
    }

    /// The site that `make` gives when a page is first asked for. A large one takes seconds, which calls need
    /// not wait for.
    #[doc(hidden)]
    pub fn on_demand(make: impl FnOnce() -> Self + Send + 'static) -> Self {
        Self { source: Arc::new(Source::OnDemand(LazyLock::new(Box::new(make)))), watch: None }
    }

    /// Has open pages reload once another version is served, and show `fault` while it has a text.
    #[doc(hidden)]
    #[must_use]
    pub fn watched(self, version: String, fault: Arc<Mutex<Option<String>>>) -> Self {
        Self { watch: Some(Watch { version, fault }), ..self }
    }

    /// Tells open pages why this version is not served.
    #[cfg(feature = "program")]
    pub(crate) fn report_fault(&self, text: String) {
        if let Some(watch) = &self.watch {
            *lock(&watch.fault) = Some(text);
        }
    }

    /// The site that a build has packed into the program, if it has.
    pub(super) fn embedded(packed: &'static [u8]) -> Option<Self> {
        (!packed.is_empty()).then(|| Self::files(toolcat_spec::archive::unpack(packed)))
    }

    /// Its folder, if that is not there.
    #[cfg(feature = "program")]
    pub(crate) fn missing_folder(&self) -> Option<&std::path::Path> {
        match &*self.source {
            Source::Folder(folder) if !folder.is_dir() => Some(folder),
            _ => None,
        }
    }

    /// Whether a request's path is the site's.
    pub(super) fn covers(path: &str) -> bool {
        path.strip_prefix(DOCS_PATH).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    }

    pub(super) async fn respond(
        &self,
        head: &Parts,
        server: &Protocol,
        access: &Access,
    ) -> Result<Response<ResponseBody>, Rejection> {
        if let Some(refusal) = response::refuse_unless_read(&head.method) {
            return Ok(refusal);
        }
        let written = head.uri.path();
        let Ok(path) = percent_decode_str(&written[DOCS_PATH.len()..]).decode_utf8() else {
            return self.not_found(written, server).await;
        };
        if path == SERVER_SCRIPT {
            return Ok(with_type(
                StatusCode::OK,
                media_type(SERVER_SCRIPT),
                self.describe(head, access).await.into(),
            ));
        }
        let file = if path.ends_with('/') { format!("{path}index.html") } else { path.into_owned() };
        if let Some(bytes) = self.read(&file).await {
            return Ok(with_type(StatusCode::OK, media_type(&file), hold(server, bytes)?));
        }
        if self.read(&format!("{file}/index.html")).await.is_none() {
            return self.not_found(written, server).await;
        }
        // Pages link by relative paths, which need the slash. So is this, as the app may add a prefix.
        let location = format!("./{}/", written.rsplit('/').next().unwrap_or_default());
        let mut response = response::empty(StatusCode::PERMANENT_REDIRECT);
        response.headers_mut().extend(HeaderValue::try_from(location).ok().map(|value| (LOCATION, value)));
        Ok(response)
    }

    /// The script by which pages learn that the endpoints are beside them, and how to sign in.
    async fn describe(&self, head: &Parts, access: &Access) -> String {
        let (tokens, oauth) = access.ways_to_sign_in();
        let mut server = json!({"tokens": tokens, "oauth": oauth});
        if let Some(Watch { version, fault }) = &self.watch {
            let fault = lock(fault).clone();
            // It quotes manifests, which may be internal. Only their author gets the text.
            let is_local = fault.is_some() && access.is_local_request(head).await;
            server["version"] = version.as_str().into();
            server["fault"] = fault.map(|text| if is_local { text } else { String::new() }).into();
        }
        format!("window.toolcatServer = {server};\n")
    }

    /// The site's own page for a wrong address. Its links are made to start at the site's root.
    async fn not_found(&self, path: &str, server: &Protocol) -> Result<Response<ResponseBody>, Rejection> {
        let page = self.read(NOT_FOUND_PAGE).await;
        let Some(page) = page.as_ref().and_then(|page| str::from_utf8(page).ok()) else {
            return Ok(with_type(
                StatusCode::NOT_FOUND,
                media_type(".txt"),
                Bytes::from_static(b"There is no such page.\n"),
            ));
        };
        let up = "../".repeat(path[DOCS_PATH.len()..].matches('/').count().saturating_sub(1));
        // Only a page's first `<base>` counts.
        let page = page.replacen("<base ", &format!("<base href=\"./{up}\"><base "), 1);
        Ok(with_type(StatusCode::NOT_FOUND, media_type(NOT_FOUND_PAGE), hold(server, page.into())?))
    }

    async fn read(&self, path: &str) -> Option<Bytes> {
        let path = path.strip_prefix('/').filter(|path| is_published(path))?;
        if let Source::Files(_) = *self.source {
            return self.source.read(path);
        }
        let (source, path) = (self.source.clone(), path.to_owned());
        tokio::task::spawn_blocking(move || source.read(&path)).await.ok()?
    }
}

impl Source {
    /// It may block, unless the files are in memory.
    fn read(&self, path: &str) -> Option<Bytes> {
        match self {
            Self::Files(files) => files.get(path).cloned(),
            Self::Folder(folder) => fs::read(folder.join(path)).ok().map(Bytes::from),
            Self::OnDemand(docs) => docs.source.read(path),
        }
    }
}

/// Counts a file among the responses in memory. The site needs no token, so its readers must leave room
/// for the results of calls.
fn hold(server: &Protocol, bytes: Bytes) -> Result<Bytes, Rejection> {
    let held = server.env.responses.hold(bytes, server.env.bounds.read_memory() / 2);
    held.ok_or_else(|| Rejection::unavailable(NO_ROOM))
}

/// Whether a path stays inside the site and names nothing hidden. A tool's name may start with a dot.
fn is_published(path: &str) -> bool {
    let (folders, name) = path.rsplit_once('/').map_or((None, path), |(folders, name)| (Some(folders), name));
    let is_plain = |step: &str| !step.is_empty() && !step.starts_with('.');
    !path.contains(['\\', ':'])
        && folders.is_none_or(|folders| folders.split('/').all(is_plain))
        && (is_plain(name) || name.ends_with(".html") || name.ends_with(".md"))
}

fn media_type(path: &str) -> &'static str {
    match path.rsplit('.').next().unwrap_or_default().to_ascii_lowercase().as_str() {
        "html" => "text/html; charset=utf-8",
        "css" => "text/css; charset=utf-8",
        "js" => "text/javascript; charset=utf-8",
        "md" => "text/markdown; charset=utf-8",
        "txt" => "text/plain; charset=utf-8",
        "json" => "application/json",
        "xml" => "application/xml",
        "pdf" => "application/pdf",
        "svg" => "image/svg+xml",
        "png" => "image/png",
        "jpg" | "jpeg" => "image/jpeg",
        "gif" => "image/gif",
        "webp" => "image/webp",
        "avif" => "image/avif",
        "ico" => "image/x-icon",
        "woff2" => "font/woff2",
        _ => "application/octet-stream",
    }
}

fn with_type(status: StatusCode, media_type: &'static str, bytes: Bytes) -> Response<ResponseBody> {
    let mut response = response::typed(status, media_type, bytes);
    let headers = response.headers_mut();
    headers.insert(X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    headers.insert(CACHE_CONTROL, HeaderValue::from_static("no-cache"));
    response
}

impl fmt::Debug for Docs {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Docs").finish_non_exhaustive()
    }
}
