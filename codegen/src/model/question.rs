use toolcat_spec::CONFIRMATION;
use toolcat_spec::locale::{Piece, pieces};

use super::{Schema, Text};

/// What a call asks of the person: a confirmation, a form, or a page to open.
#[derive(Clone, Debug)]
pub struct Question {
    /// An ASCII letter, then letters, digits and `_`.
    pub name: String,
    /// A template.
    pub message: Text,
    /// The template of the page's address.
    pub url: Option<String>,
    /// The fields of its form, if it has any.
    pub form: Option<Schema>,
    /// Whether the call goes on unasked if the client cannot ask.
    pub is_optional: bool,
}

impl Question {
    /// Whether it is the tool's `confirm`.
    pub fn is_confirmation(&self) -> bool {
        self.name == CONFIRMATION
    }

    /// The names of the placeholders in its message and its address. One may stand twice.
    pub fn placeholders(&self) -> impl Iterator<Item = &str> {
        std::iter::once(&self.message.source)
            .chain(&self.url)
            .flat_map(|it| pieces(it))
            .filter_map(Piece::placeholder)
    }
}
