//! The templates around a page's content.
//!
//! A template is rendered once for each language and kind of page, with a marker for each of the
//! page's own values. A page then costs a few copies, however many there are.

use minijinja::{AutoEscape, Environment, Error, UndefinedBehavior, Value, context};

use super::html;
use crate::emit::docs::document::{Page, PageKind};
use crate::emit::docs::inline::{encode_url, escape_html, escaped};
use crate::emit::docs::pages::guide;
use crate::emit::docs::words::Words;
use crate::model::{Catalog, Template};

/// The built-in templates, by name.
pub const TEMPLATES: [(&str, &str); 8] = [
    ("page.html", include_str!("../../../../site/templates/page.html")),
    ("head.html", include_str!("../../../../site/templates/head.html")),
    ("header.html", include_str!("../../../../site/templates/header.html")),
    ("sidebar.html", include_str!("../../../../site/templates/sidebar.html")),
    ("footer.html", include_str!("../../../../site/templates/footer.html")),
    ("search.html", include_str!("../../../../site/templates/search.html")),
    ("languages.html", include_str!("../../../../site/templates/languages.html")),
    ("404.html", include_str!("../../../../site/templates/404.html")),
];

/// Stands before a slot's digit. Escaped text never holds it.
const MARKER: char = '\u{1}';

/// Rendering a template that takes more steps than this is refused, so that none can hang a build.
const FUEL: u64 = 1_000_000;

#[derive(Clone, Copy)]
enum Slot {
    Title,
    Summary,
    Path,
    Content,
    Outline,
    Parent,
}

const SLOTS: [Slot; 6] = [Slot::Title, Slot::Summary, Slot::Path, Slot::Content, Slot::Outline, Slot::Parent];

/// Markup, each piece followed by a slot or by nothing.
type Pieces = Vec<(String, Option<Slot>)>;

/// The markup around each kind of page in one language.
pub struct Shell(Vec<Pieces>);

impl Shell {
    pub fn of_each_language(catalog: &Catalog) -> Vec<Self> {
        Self::render_all(catalog).expect("the loader has rendered the templates")
    }

    fn render_all(catalog: &Catalog) -> Result<Vec<Self>, Error> {
        let environment = environment(&catalog.site.templates)?;
        let template = environment.get_template("page.html")?;
        let shell = |language| {
            let values = Values::new(Words::new(catalog, language));
            let render = |kind| Ok(split(&template.render(values.of(Some(kind)))?));
            PageKind::ALL.into_iter().map(render).collect::<Result<_, Error>>().map(Self)
        };
        (0..catalog.locales.len()).map(shell).collect()
    }

    pub fn render(&self, page: &Page, words: Words<'_>) -> String {
        let mut out = String::with_capacity(16 * 1024);
        for (markup, slot) in &self.0[page.kind as usize] {
            out.push_str(markup);
            match slot {
                Some(Slot::Title) => escape_html(&mut out, &page.title),
                Some(Slot::Summary) => escape_html(&mut out, &page.summary),
                Some(Slot::Path) => out.push_str(&page.path),
                Some(Slot::Content) => html::content(&mut out, &page.blocks, words),
                Some(Slot::Outline) => html::outline(&mut out, &page.blocks),
                Some(Slot::Parent) => out.push_str(&page.parent.html),
                None => {}
            }
        }
        out
    }
}

/// The pages at the site's root: the one that leads to a language, and the one for a wrong address.
pub fn root_pages(catalog: &Catalog) -> Result<[String; 2], Error> {
    let environment = environment(&catalog.site.templates)?;
    let values = Values::new(Words::new(catalog, 0));
    let render = |name| environment.get_template(name)?.render(values.of(None));
    Ok([render("languages.html")?, render("404.html")?])
}

/// Renders a catalog's templates in every way that the docs will.
pub fn try_templates(catalog: &Catalog) -> Result<(), Error> {
    Shell::render_all(catalog).and_then(|_| root_pages(catalog)).map(drop)
}

fn environment(own: &[Template]) -> Result<Environment<'_>, Error> {
    let mut environment = Environment::new();
    environment.set_undefined_behavior(UndefinedBehavior::Strict);
    environment.set_auto_escape_callback(|_| AutoEscape::Html);
    environment.set_fuel(Some(FUEL));
    for (name, source) in TEMPLATES {
        environment.add_template(name, source)?;
    }
    if !own.is_empty() {
        for (name, source) in TEMPLATES {
            environment.add_template_owned(format!("builtin/{name}"), source)?;
        }
    }
    for template in own {
        environment.add_template(&template.name, &template.source)?;
    }
    Ok(environment)
}

fn split(markup: &str) -> Pieces {
    let mut pieces = vec![(String::new(), None)];
    for (at, part) in markup.split(MARKER).enumerate() {
        let slot =
            part.bytes().next().filter(|_| at > 0).and_then(|digit| SLOTS.get(usize::from(digit ^ b'0')));
        if let (Some(slot), Some(last)) = (slot, pieces.last_mut()) {
            last.1 = Some(*slot);
        }
        pieces.push((part[usize::from(slot.is_some())..].to_owned(), None));
    }
    pieces.push(("\n".to_owned(), None));
    pieces
}

/// What templates can use in one language. Every text is escaped.
struct Values {
    site: Value,
    language: Value,
    languages: Value,
    guides: Value,
    words: Value,
}

fn safe(text: &str) -> Value {
    Value::from_safe_string(escaped(text))
}

impl Values {
    fn new(words: Words<'_>) -> Self {
        let (catalog, site) = (words.catalog, &words.catalog.site);
        let address =
            |url: Option<String>| Value::from_safe_string(url.as_deref().map(encode_url).unwrap_or_default());
        let asset = |name: &Option<String>| address(name.as_ref().map(|name| format!("assets/{name}")));
        let url = super::url(catalog);
        let path = url.as_ref().and_then(|url| Some(format!("/{}", url.splitn(4, '/').nth(3)?)));
        let language = |at: usize| {
            let locale = &catalog.locales[at];
            let [not_found, go_home] = ["site.not_found", "site.go_home"].map(|id| safe(locale.phrase(id)));
            context! { code => safe(&locale.code), name => safe(&language_name(catalog, at)), not_found, go_home }
        };
        let guide =
            |own| context! { path => safe(&guide::path(own)), title => safe(&guide::title(words, own)) };
        let phrases = words.locale.phrases.range("site.".to_owned().."site/".to_owned());
        let phrases = phrases.map(|(id, phrase)| (id["site.".len()..].replace('.', "_"), safe(phrase)));
        let shared = [("language", "docs.language"), ("errors_and_limits", "docs.errors_and_limits")];
        Self {
            site: context! {
                name => safe(&catalog.name),
                title => safe(words.service()),
                version => safe(&catalog.version),
                url => address(url),
                path => address(path),
                logo => asset(&site.logo),
                logo_dark => asset(&site.logo_dark),
                has_changes => !site.changes.is_empty(),
            },
            language: language(words.language),
            languages: (0..catalog.locales.len()).map(language).collect(),
            guides: site.guides.iter().map(guide).collect(),
            words: Value::from_pairs(
                phrases.chain(shared.map(|(key, id)| (key.to_owned(), safe(words.phrase(id))))),
            ),
        }
    }

    /// For a kind of page, or else for the page at the root.
    fn of(&self, kind: Option<PageKind>) -> Value {
        let slot = |slot: Slot| Value::from_safe_string(format!("{MARKER}{}", slot as u8));
        let page = kind.map(|kind| {
            let kind = match kind {
                PageKind::Home => "home",
                PageKind::ErrorsAndLimits => "errors",
                PageKind::Tool => "tool",
                PageKind::Type => "type",
                PageKind::Guide | PageKind::Changes => "guide",
            };
            context! {
                kind,
                title => slot(Slot::Title),
                summary => slot(Slot::Summary),
                path => slot(Slot::Path),
                content => slot(Slot::Content),
                outline => slot(Slot::Outline),
                parent => slot(Slot::Parent),
            }
        });
        context! {
            page,
            root => safe(&kind.map(|kind| ["../", kind.up()].concat()).unwrap_or_default()),
            home => safe(kind.map_or("", PageKind::up)),
            site => self.site.clone(),
            language => self.language.clone(),
            languages => self.languages.clone(),
            guides => self.guides.clone(),
            words => self.words.clone(),
        }
    }
}

/// A language's own name. One that shares it with another goes by its tag too.
pub fn language_name(catalog: &Catalog, language: usize) -> String {
    let locale = &catalog.locales[language];
    let name = locale.phrase("site.language_name");
    let namesakes = catalog.locales.iter().filter(|other| other.phrase("site.language_name") == name);
    if namesakes.count() > 1 { format!("{name} ({})", locale.code) } else { name.to_owned() }
}
