//! Content blocks: the result of a tool without an output schema, and what any tool can attach.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::{Deserialize, Serialize};

/// Content blocks: text, images, audio, resources and links.
///
/// ```
/// use toolcat::Content;
///
/// # let png = [0_u8];
/// let plain: Content = "Done.".into();
/// let mixed = Content::text("The first page:").and(Content::image(png, "image/png"));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Content(pub(crate) Vec<Block>);

/// One block, as it is on the wire.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case", rename_all_fields = "camelCase")]
pub(crate) enum Block {
    Text { text: String },
    Image { data: String, mime_type: String },
    Audio { data: String, mime_type: String },
    Resource { resource: Resource },
    ResourceLink { uri: String, name: String },
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged, rename_all_fields = "camelCase")]
pub(crate) enum Resource {
    Text { uri: String, mime_type: String, text: String },
    Binary { uri: String, mime_type: String, blob: String },
}

impl Block {
    /// The bytes of its text or its file.
    pub fn weight(&self) -> usize {
        match self {
            Self::Text { text } | Self::Resource { resource: Resource::Text { text, .. } } => text.len(),
            Self::Image { data, .. } | Self::Audio { data, .. } => data.len(),
            Self::Resource { resource: Resource::Binary { blob, .. } } => blob.len(),
            Self::ResourceLink { uri, name } => uri.len() + name.len(),
        }
    }
}

impl Content {
    pub(crate) fn weight(&self) -> usize {
        self.0.iter().map(Block::weight).sum()
    }

    /// A block of text.
    pub fn text(text: impl Into<String>) -> Self {
        Self(vec![Block::Text { text: text.into() }])
    }

    /// An image, from the bytes of its file.
    pub fn image(bytes: impl AsRef<[u8]>, mime_type: impl Into<String>) -> Self {
        Self(vec![Block::Image { data: STANDARD.encode(bytes), mime_type: mime_type.into() }])
    }

    /// A sound, from the bytes of its file.
    pub fn audio(bytes: impl AsRef<[u8]>, mime_type: impl Into<String>) -> Self {
        Self(vec![Block::Audio { data: STANDARD.encode(bytes), mime_type: mime_type.into() }])
    }

    /// A text file, embedded in the result.
    pub fn resource(uri: impl Into<String>, text: impl Into<String>, mime_type: impl Into<String>) -> Self {
        let resource = Resource::Text { uri: uri.into(), mime_type: mime_type.into(), text: text.into() };
        Self(vec![Block::Resource { resource }])
    }

    /// A binary file, embedded in the result.
    pub fn binary_resource(
        uri: impl Into<String>,
        bytes: impl AsRef<[u8]>,
        mime_type: impl Into<String>,
    ) -> Self {
        let blob = STANDARD.encode(bytes);
        let resource = Resource::Binary { uri: uri.into(), mime_type: mime_type.into(), blob };
        Self(vec![Block::Resource { resource }])
    }

    /// A link that the client may follow. Revision 2025-03-26 has no links, and gets it as text.
    pub fn link(uri: impl Into<String>, name: impl Into<String>) -> Self {
        Self(vec![Block::ResourceLink { uri: uri.into(), name: name.into() }])
    }

    /// These blocks, and then those.
    #[must_use]
    pub fn and(mut self, more: impl Into<Self>) -> Self {
        self.0.extend(more.into().0);
        self
    }
}

impl From<String> for Content {
    fn from(text: String) -> Self {
        Self::text(text)
    }
}

impl From<&str> for Content {
    fn from(text: &str) -> Self {
        Self::text(text)
    }
}

impl<T: Into<Self>> FromIterator<T> for Content {
    fn from_iter<I: IntoIterator<Item = T>>(parts: I) -> Self {
        parts.into_iter().fold(Self::default(), Self::and)
    }
}

/// The messages of a prompt. A text or a [`Content`] converts into the user's.
///
/// ```
/// use toolcat::Messages;
///
/// let messages = Messages::user("Recommend a novel.").then_assistant("Which have you liked?");
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct Messages(pub(crate) Vec<Message>);

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct Message {
    role: &'static str,
    pub content: Block,
}

impl Messages {
    /// A message of the user's for each block.
    pub fn user(content: impl Into<Content>) -> Self {
        Self::default().then_user(content)
    }

    /// These, and then the user's.
    pub fn then_user(self, content: impl Into<Content>) -> Self {
        self.then("user", content.into())
    }

    /// These, and then the assistant's.
    pub fn then_assistant(self, content: impl Into<Content>) -> Self {
        self.then("assistant", content.into())
    }

    fn then(mut self, role: &'static str, content: Content) -> Self {
        self.0.extend(content.0.into_iter().map(|content| Message { role, content }));
        self
    }
}

impl<T: Into<Content>> From<T> for Messages {
    fn from(content: T) -> Self {
        Self::user(content)
    }
}
