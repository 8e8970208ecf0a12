//! What makes the pages a site: their shell, its assets, and the files that list them.

pub mod html;
pub mod index;
mod lists;
mod script;
mod served;
mod shell;

pub use shell::{Shell, TEMPLATES, try_templates};

use toolcat_spec::wire::{DOCS_PATH, NOT_FOUND_PAGE, SERVER_SCRIPT};

use super::document::Page;
use super::inline::encode_url;
use super::words::Words;
use crate::emit::File;
use crate::model::Catalog;
use crate::model::public::Public;

/// Files of `codegen/site`, one after another.
macro_rules! joined {
    ($folder:literal: $($name:literal),+) => {
        concat!($(include_str!(concat!("../../../../site/", $folder, "/", $name))),+)
    };
}

/// The built-in files under `assets/`. A catalog's own file of the same name replaces one.
const ASSETS: [(&str, &str); 8] = [
    (
        "site.css",
        joined!("styles": "base.css", "frame.css", "blocks.css", "tables.css", "search.css", "try.css", "media.css"),
    ),
    ("language.js", joined!("scripts": "language.js")),
    ("theme.js", joined!("scripts": "theme.js")),
    (
        "site.js",
        joined!("scripts": "common.js", "menu.js", "controls.js", "code.js", "served.js", "start.js"),
    ),
    ("search.js", joined!("scripts": "words.js", "ranking.js", "search.js")),
    ("table.js", joined!("scripts": "table.js")),
    ("try.js", joined!("scripts": "form.js", "client.js", "try.js")),
    ("icon.svg", joined!("assets": "icon.svg")),
];

/// The style sheet that comes last, with the catalog's colours before its own rules.
const CUSTOM_CSS: &str = "custom.css";

/// The site's address, if the catalog gives one.
fn url(catalog: &Catalog) -> Option<String> {
    catalog.site.url.clone().or_else(|| Some([catalog.url.as_deref()?, DOCS_PATH].concat()))
}

/// The menu, the search index and `llms.txt` of one language. `pages` are those that are no tool's or type's.
pub fn language_files(words: Words<'_>, public: &Public<'_>, pages: &[Page], files: &mut Vec<File>) {
    let folder = &words.locale.code;
    let tools = lists::Tools::new(words, public);
    files.push(File::new(format!("site/{folder}/menu.js"), tools.menu(&served::service(words.catalog))));
    files.push(File::new(format!("site/{folder}/sign-in.js"), served::sign_in(words, public)));
    files.push(index::of_catalog(words, public, pages));
    let absolute = url(words.catalog).map(|url| format!("{url}/{folder}/"));
    files.push(File::new(
        format!("site/{folder}/llms.txt"),
        tools.llms(pages, absolute.as_deref().unwrap_or("")),
    ));
    if words.language == 0 {
        files.push(File::new("site/llms.txt", tools.llms(pages, &absolute.unwrap_or(format!("{folder}/")))));
    }
}

/// The files that all languages share. Each language has the pages at `paths`.
pub fn shared_files(catalog: &Catalog, paths: &[String], files: &mut Vec<File>) {
    let site = &catalog.site;
    let own = |name: &str| site.assets.iter().find(|asset| asset.0 == name);
    for (name, text) in ASSETS.into_iter().filter(|asset| own(asset.0).is_none()) {
        files.push(File::new(format!("site/assets/{name}"), text));
    }
    for (name, bytes) in site.assets.iter().filter(|asset| asset.0 != CUSTOM_CSS) {
        files.push(File::new(format!("site/assets/{name}"), bytes.clone()));
        // The Markdown of a guide reaches its images by the same path as the HTML.
        if !site.guides.is_empty() {
            files.push(File::new(format!("docs/assets/{name}"), bytes.clone()));
        }
    }
    let mut css = own(CUSTOM_CSS).map(|asset| asset.1.clone()).unwrap_or_default();
    css.splice(..0, colours(catalog).into_bytes());
    files.push(File::new(format!("site/assets/{CUSTOM_CSS}"), css));

    let [languages, not_found] = shell::root_pages(catalog).expect("the loader has rendered the templates");
    files.push(File::new("site/index.html", languages + "\n"));
    files.push(File::new(["site", NOT_FOUND_PAGE].concat(), not_found + "\n"));
    files.push(File::new(
        ["site", SERVER_SCRIPT].concat(),
        "// A toolcat server puts its own settings here.\n",
    ));
    files.push(File::new("site/sitemap.xml", sitemap(catalog, paths)));
    // Without it, GitHub Pages turns the Markdown twins into pages and hides names that start with `_`.
    files.push(File::new("site/.nojekyll", ""));
}

fn colours(catalog: &Catalog) -> String {
    let site = &catalog.site;
    let lightened = site.accent.as_ref().map(|accent| format!("color-mix(in oklab, {accent} 45%, white)"));
    let colours = [("light", site.accent.clone()), ("dark", site.accent_dark.clone().or(lightened))];
    let rule = |(theme, colour): (&str, Option<String>)| {
        Some(format!(":root {{ --accent-{theme}: {}; }}\n", colour?))
    };
    colours.into_iter().filter_map(rule).collect()
}

fn sitemap(catalog: &Catalog, paths: &[String]) -> String {
    let base = encode_url(url(catalog).as_deref().unwrap_or(DOCS_PATH));
    let mut xml = String::from("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    xml.push_str("<urlset xmlns=\"http://www.sitemaps.org/schemas/sitemap/0.9\">\n");
    for locale in &catalog.locales {
        for path in paths {
            xml.extend(["<url><loc>", &base, "/", &locale.code, "/", path, ".html</loc></url>\n"]);
        }
    }
    xml + "</urlset>\n"
}
