//! Serves a catalog's site at `/docs`.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::{fmt, fs};

use bytes::Bytes;
use http::header::{CACHE_CONTROL, LOCATION, X_CONTENT_TYPE_OPTIONS};
use http::request::Parts;
use http::{HeaderValue, Response, StatusCode};
use percent_encoding::percent_decode_str;
use toolcat_spec::wire::DOCS_PATH;

use super::response::{self, Rejection, ResponseBody};
use crate::mcp::Protocol;
use crate::memory::NO_ROOM;

/// A catalog's site, for [`HttpService::docs`](super::HttpService::docs).
#[derive(Clone)]
pub struct Docs(Arc<Source>);

enum Source {
    Folder(PathBuf),
    Files(HashMap<String, Bytes>),
}

impl Docs {
    /// The `site` folder of an export. Files are read as they are asked for, so a rebuild shows at once.
    pub fn folder(site: impl Into<PathBuf>) -> Self {
        Self(Arc::new(Source::Folder(site.into())))
    }

    /// Files in memory, each with its path from the site's root, such as `en/index.html`.
    pub fn files(files: impl IntoIterator<Item = (impl Into<String>, impl Into<Bytes>)>) -> Self {
        let files = files.into_iter().map(|(path, bytes)| (path.into(), bytes.into()));
        Self(Arc::new(Source::Files(files.collect())))
    }

    /// The site that a build has packed into the program, if it has.
    pub(super) fn embedded(packed: &'static [u8]) -> Option<Self> {
        (!packed.is_empty()).then(|| Self::files(toolcat_spec::archive::unpack(packed)))
    }

    /// Its folder, if that is not there.
    #[cfg(feature = "program")]
    pub(crate) fn missing_folder(&self) -> Option<&std::path::Path> {
        match &*self.0 {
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
    ) -> Result<Response<ResponseBody>, Rejection> {
        if let Some(refusal) = response::refuse_unless_read(&head.method) {
            return Ok(refusal);
        }
        let written = head.uri.path();
        let Ok(path) = percent_decode_str(&written[DOCS_PATH.len()..]).decode_utf8() else {
            return Ok(not_found());
        };
        let file = if path.ends_with('/') { format!("{path}index.html") } else { path.into_owned() };
        if let Some(bytes) = self.read(&file).await {
            // The site needs no token, so its readers must leave room for the results of calls.
            let held = server.env.responses.hold(bytes, server.env.bounds.read_memory() / 2);
            let bytes = held.ok_or_else(|| Rejection::unavailable(NO_ROOM))?;
            return Ok(with_type(StatusCode::OK, media_type(&file), bytes));
        }
        if self.read(&format!("{file}/index.html")).await.is_none() {
            return Ok(not_found());
        }
        // Pages link by relative paths, which need the slash. So is this, as the app may add a prefix.
        let location = format!("./{}/", written.rsplit('/').next().unwrap_or_default());
        let mut response = response::empty(StatusCode::PERMANENT_REDIRECT);
        response.headers_mut().extend(HeaderValue::try_from(location).ok().map(|value| (LOCATION, value)));
        Ok(response)
    }

    async fn read(&self, path: &str) -> Option<Bytes> {
        let path = path.strip_prefix('/').filter(|path| is_published(path))?;
        match &*self.0 {
            Source::Files(files) => files.get(path).cloned(),
            Source::Folder(folder) => {
                let path = folder.join(path);
                tokio::task::spawn_blocking(|| fs::read(path)).await.ok()?.ok().map(Bytes::from)
            }
        }
    }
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

fn not_found() -> Response<ResponseBody> {
    with_type(StatusCode::NOT_FOUND, media_type(".txt"), Bytes::from_static(b"There is no such page.\n"))
}

impl fmt::Debug for Docs {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Docs").finish_non_exhaustive()
    }
}
