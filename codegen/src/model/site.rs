use pulldown_cmark::Options;

use super::Text;
use crate::source::Span;

/// How a catalog's docs look, and what its author adds to them.
#[derive(Clone, Debug)]
pub struct Site {
    /// Where the site is published, without a closing slash.
    pub url: Option<String>,
    /// The path of one of [`Self::assets`].
    pub logo: Option<String>,
    /// The colour of links and marks in the light theme, as `#rgb` or `#rrggbb`.
    pub accent: Option<String>,
    /// The same in the dark theme.
    pub accent_dark: Option<String>,
    /// Whether a client can connect with an access token.
    pub tokens: bool,
    /// Whether a client can connect by OAuth.
    pub oauth: bool,
    /// The page where a person makes a token.
    pub token_url: Option<String>,
    /// Whether the service's other interfaces draw on the same rates, quotas and credits.
    pub shared_limits: bool,
    /// The author's own pages, in the order of the menu.
    pub guides: Vec<Guide>,
    /// Files that are published as they are, each with its path under `assets/`.
    pub assets: Vec<(String, Vec<u8>)>,
    /// Templates that replace or add to the built-in ones. They render without error.
    pub templates: Vec<Template>,
}

impl Default for Site {
    fn default() -> Self {
        Self {
            url: None,
            logo: None,
            accent: None,
            accent_dark: None,
            tokens: true,
            oauth: true,
            token_url: None,
            shared_limits: false,
            guides: Vec::new(),
            assets: Vec::new(),
            templates: Vec::new(),
        }
    }
}

/// A page that the catalog's author wrote.
#[derive(Clone, Debug)]
pub struct Guide {
    /// Its file name without the extension: lower-case ASCII letters, digits, `_` and `-`.
    pub name: String,
    /// Its Markdown, which starts with its title. Its relative links lead to files of the site.
    pub text: Text,
}

impl Guide {
    /// What its Markdown may hold.
    pub(crate) const MARKDOWN: Options =
        Options::ENABLE_TABLES.union(Options::ENABLE_STRIKETHROUGH).union(Options::ENABLE_HEADING_ATTRIBUTES);
}

/// A template of the site.
#[derive(Clone, Debug)]
pub struct Template {
    /// Its file name.
    pub name: String,
    /// Its text.
    pub source: String,
    /// The first line of its file.
    pub span: Span,
}
