//! The `lint` key of `catalog.yaml` and of a manifest.

use super::reader::{Fields, Reader, one_or_many};
use crate::keys;
use crate::model::{Exception, Lint};
use crate::yaml::Node;

impl Reader {
    pub fn catalog_lint(&mut self, node: &Node) -> Option<Lint> {
        let fields = self.fields(node, "the catalog's `lint`", keys::CATALOG_LINT)?;
        Some(Lint {
            exceptions: self.exceptions(&fields),
            max_tools: self.optional(&fields, "max_tools", Self::positive).map(u64::from),
            max_list_bytes: self.optional(&fields, "max_list_bytes", Self::positive).map(u64::from),
        })
    }

    pub fn tool_lint(&mut self, node: &Node) -> Option<Vec<Exception>> {
        let fields = self.fields(node, "a manifest's `lint`", keys::TOOL_LINT)?;
        Some(self.exceptions(&fields))
    }

    fn exceptions(&mut self, lint: &Fields<'_>) -> Vec<Exception> {
        one_or_many(lint.get("allow")).iter().filter_map(|node| self.exception(node)).collect()
    }

    fn exception(&mut self, node: &Node) -> Option<Exception> {
        if node.entries().is_none() {
            return Some(Exception { rule: self.string(node)?, span: node.span, names: Vec::new() });
        }
        let fields = self.fields(node, "an entry of `allow`", keys::EXCEPTION)?;
        let rule = self.required(&fields, "rule", "unused-type")?;
        let names = one_or_many(fields.get("for"));
        if let Some(node) = fields.get("for").filter(|_| names.is_empty()) {
            return self.expected(node, "at least one name", "leave `for` out to allow every finding");
        }
        let names = names.iter().filter_map(|name| Some((self.string(name)?, name.span))).collect();
        Some(Exception { rule: self.string(rule)?, span: rule.span, names })
    }
}
