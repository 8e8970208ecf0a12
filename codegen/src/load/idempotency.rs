//! `idempotency`: the argument that makes a call safe to repeat.

use toolcat_spec::Idempotency;

use super::loader::Loader;
use super::reader::{Fields, Reader};
use crate::keys;
use crate::model::{JsonType, Schema};
use crate::yaml::Node;

const USUAL_NAME: &str = "idempotency_key";

impl Loader {
    /// Adds the argument to the input, unless that has it.
    pub(super) fn idempotency(&mut self, node: &Node, input: &mut Schema) -> Option<Idempotency> {
        let fields = match node.entries() {
            Some(_) => self.reader.fields(node, "`idempotency`", keys::IDEMPOTENCY)?,
            None => self.reader.boolean(node)?.then(Fields::default)?,
        };
        let argument =
            self.reader.optional(&fields, "key", Reader::string).unwrap_or_else(|| USUAL_NAME.into());
        let keep = self.reader.optional(&fields, "keep", Reader::keep);
        let types = &self.types.defs;
        let own = input.all_properties(types).find(|(name, _)| *name == argument).map(|(_, own)| own);
        let is_no_key = |part: &&Schema| {
            part.types().is_some_and(|types| {
                !types.contains(&JsonType::String) && !types.contains(&JsonType::Integer)
            })
        };
        if let Some(own) = own.filter(|own| own.conjuncts(types).iter().any(is_no_key)) {
            (self.reader.error("conflict", node.span, format!("`{argument}` cannot hold a key")))
                .related(own.span, "it is neither a string nor an integer")
                .help("name another argument with `key`");
        }
        let is_added = own.is_none();
        if is_added {
            let length = (Idempotency::MAX_KEY_CHARS as u64).into();
            let keywords = vec![("type", "string".into()), ("maxLength", length)];
            self.add_field(input, "idempotency.key", &argument, keywords, node.span);
        }
        Some(Idempotency { argument, is_added, keep: keep.unwrap_or(Idempotency::DEFAULT_KEEP) })
    }
}
