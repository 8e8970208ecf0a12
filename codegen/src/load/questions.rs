//! `confirm` and `asks`: what a call asks of the person.

use toolcat_spec::locale::{Piece, pieces};
use toolcat_spec::{Binding, CONFIRMATION};

use super::loader::Loader;
use super::reader::{Fields, Reader};
use super::text::check_known;
use crate::keys;
use crate::model::{Question, Tool, TypeHome};
use crate::yaml::{Entry, Node};

impl Loader {
    /// The questions of a manifest whose other keys have been read.
    pub(super) fn questions(&mut self, fields: &Fields<'_>, tool: &Tool) -> Vec<Question> {
        let arguments = || Vec::from_iter(tool.input.all_properties(&self.types.defs).map(|(name, _)| name));
        let mut all = Vec::from_iter(
            fields.get("confirm").and_then(|node| self.reader.confirmation(node, &arguments())),
        );
        let Some(asks) = fields.entry("asks") else { return all };
        if fields.get("http").is_some() || tool.binding != Binding::Handler {
            (self.reader.error(
                "no-effect",
                asks.key_span,
                "only a handler can ask these, and this has none",
            ))
            .help("remove `asks`; a tool can have `confirm` with no handler");
        }
        all.extend(
            self.reader.map(Some(&asks.value), "questions").iter().filter_map(|entry| self.ask(entry, tool)),
        );
        all
    }

    fn ask(&mut self, Entry { key: name, key_span, value }: &Entry, tool: &Tool) -> Option<Question> {
        self.reader.check_name(name, *key_span, "a question", "_");
        if &**name == CONFIRMATION {
            (self.reader.error("duplicate-name", *key_span, "this name is that of the key `confirm`"))
                .help("give the question another");
        }
        let fields = self.reader.fields(value, "a question", keys::ASK)?;
        let message = self.reader.required(&fields, "message", "Which language is it in?");
        let message = message.and_then(|node| self.reader.template(node));
        let schema = Node::map(
            value.span,
            fields.entries().filter(|it| ["properties", "required"].contains(&&*it.key)),
        );
        let form = self.object(
            fields.get("properties").and(Some(&schema)),
            TypeHome::Input(tool.name.clone()),
            false,
        );
        if fields.get("properties").is_none() {
            self.reader.refuse_without(&fields, &["required"], "properties");
        }
        if let Some((url, properties)) = fields.entry("url").zip(fields.entry("properties")) {
            (self.reader.error("conflict", url.key_span, "a question is either a form or a page"))
                .related(properties.key_span, "it is a form here")
                .help("remove one of the two");
        }
        let url = fields.get("url").and_then(|node| self.page(node, tool));
        Some(Question { name: name.to_string(), message: message?, url, form, is_optional: false })
    }

    /// The address of a page. No argument may choose its host, or a model could send the person anywhere.
    fn page(&mut self, node: &Node, tool: &Tool) -> Option<String> {
        let written = self.reader.string(node)?;
        let is_from_handler = |name| tool.argument(name, &self.types.defs).is_none();
        if matches!(Vec::from_iter(pieces(&written))[..], [Piece::Placeholder { name, .. }] if is_from_handler(name))
        {
            return Some(written);
        }
        let url = self.reader.url(node)?;
        if url.split(['/', '?', '#']).nth(2).is_some_and(|host| host.contains('{')) {
            return self.reader.expected(
                node,
                "an address with a fixed host",
                "put placeholders in its path or its query",
            );
        }
        Some(url)
    }
}

impl Reader {
    fn confirmation(&mut self, node: &Node, arguments: &[&str]) -> Option<Question> {
        // Any other map is a text in several languages.
        let (fields, message) = if keys::CONFIRM.iter().any(|key| node.get(key.name).is_some()) {
            let fields = self.fields(node, "`confirm`", keys::CONFIRM)?;
            let message = self.required(&fields, "message", "Delete {name}?")?;
            (fields, message)
        } else {
            (Fields::default(), node)
        };
        if super::reader::flag(message).is_some() || message.text().is_some_and(|text| text.trim().is_empty())
        {
            return self.expected(
                message,
                "a question",
                "write what the person is asked, such as `Delete {name}?`",
            );
        }
        let message = self.template(message)?;
        check_known(self, &message, arguments, "name an argument of the tool");
        let otherwise =
            |reader: &mut Self, node: &Node| reader.choice(node, &[("refuse", false), ("run", true)]);
        let is_optional = self.optional(&fields, "otherwise", otherwise).unwrap_or(false);
        Some(Question { name: CONFIRMATION.into(), message, url: None, form: None, is_optional })
    }
}
