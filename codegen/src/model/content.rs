use super::Text;
use crate::json::Json;

/// What a resource or a prompt has beyond a tool's keys.
#[derive(Clone, Debug, Default)]
pub struct Content {
    /// A resource's URI, or a valid template.
    pub uri: Option<String>,
    /// A resource's media type, if its manifest or its file settles that.
    pub mime_type: Option<String>,
    /// What it answers with, if it is static.
    pub body: Option<Body>,
    /// The arguments that a handler completes.
    pub completed: Vec<String>,
    /// The `_meta` of a resource's contents.
    pub meta: Option<Json>,
}

/// The content of a static resource or prompt.
#[derive(Clone, Debug)]
pub enum Body {
    /// It stands in the manifest, and can be translated in a PO file.
    Inline(Text),
    /// Text files.
    Files(Text),
    /// Other files. The first language has one.
    Bytes(Vec<Option<Vec<u8>>>),
}

impl Content {
    /// Whether its URI has variables.
    pub fn is_template(&self) -> bool {
        self.uri.as_ref().is_some_and(|uri| uri.contains('{'))
    }

    /// Its static text.
    pub fn text(&self) -> Option<&Text> {
        if let Body::Inline(text) | Body::Files(text) = self.body.as_ref()? { Some(text) } else { None }
    }

    /// Its static text, if that has placeholders filled in.
    pub fn template(&self) -> Option<&Text> {
        self.text().filter(|_| self.uri.is_none() || self.is_template())
    }
}
