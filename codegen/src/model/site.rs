use pulldown_cmark::Options;

use super::Text;
use crate::source::Span;

/// How a catalog's docs look, and what its author adds to them.
#[derive(Clone, Debug, Default)]
pub struct Site {
    /// Where the site is published, without a closing slash.
    pub url: Option<String>,
    /// The path of one of [`Self::assets`].
    pub logo: Option<String>,
    /// The same, for the dark theme.
    pub logo_dark: Option<String>,
    /// The colour of links and marks in the light theme, as `#rgb` or `#rrggbb`.
    pub accent: Option<String>,
    /// The same in the dark theme.
    pub accent_dark: Option<String>,
    /// The ways to sign in, if the catalog says.
    pub access: Option<SignIn>,
    /// Whether pages leave out the form that makes a call.
    pub hides_try_it: bool,
    /// The page where a person makes a token.
    pub token_url: Option<String>,
    /// Whether the service's other interfaces draw on the same rates, quotas and credits.
    pub shared_limits: bool,
    /// The author's own pages, in the order of the menu.
    pub guides: Vec<Guide>,
    /// The notes of each release, the newest first. The name of each is its version.
    pub changes: Vec<Guide>,
    /// Files that are published as they are, each with its path under `assets/`.
    pub assets: Vec<(String, Vec<u8>)>,
    /// Templates that replace or add to the built-in ones. They render without error.
    pub templates: Vec<Template>,
}

/// The ways to sign in. With neither, a service is open.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SignIn {
    /// Whether a client can connect with an access token.
    pub tokens: bool,
    /// Whether a client can connect by OAuth.
    pub oauth: bool,
}

impl SignIn {
    pub(crate) fn is_needed(self) -> bool {
        self.tokens || self.oauth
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
    pub(crate) const MARKDOWN: Options = Options::ENABLE_TABLES
        .union(Options::ENABLE_STRIKETHROUGH)
        .union(Options::ENABLE_HEADING_ATTRIBUTES)
        .union(Options::ENABLE_GFM)
        .union(Options::ENABLE_TASKLISTS)
        .union(Options::ENABLE_FOOTNOTES);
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
