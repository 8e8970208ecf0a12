//! `paging`: its bounds, and the fields that it adds to a tool's schemas.

use toolcat_spec::{Condition, Depth, Paging, PagingBy, PerPlan};

use super::loader::Loader;
use super::reader::{Fields, Reader};
use crate::json::Json;
use crate::keys;
use crate::model::{Keyword, Schema};
use crate::source::Span;
use crate::yaml::Node;

/// The page size of a call that names none, unless the manifest says or the bounds exclude it.
const DEFAULT_SIZE: u64 = 50;

impl Loader {
    pub(super) fn paging(
        &mut self,
        node: &Node,
        input: &mut Schema,
        output: Option<&mut Schema>,
    ) -> Option<Paging> {
        let fields = self.reader.fields(node, "`paging`", keys::PAGING)?;
        let modes = [("page", PagingBy::Page), ("cursor", PagingBy::Cursor)];
        let by = self
            .reader
            .optional(&fields, "by", |reader, node| reader.choice(node, &modes))
            .unwrap_or(PagingBy::Page);
        let (min, max, default) = self.sizes(&fields).unwrap_or((1, PerPlan::Same(u32::MAX.into()), 1));
        let depth = self.depths(fields.get("depth"), by, input);

        let integer = |min: u64, max: u64, default: u64| {
            vec![
                ("type", "integer".into()),
                ("minimum", min.into()),
                ("maximum", max.into()),
                ("default", default.into()),
            ]
        };
        let of_type = |name: &str| vec![("type", name.into())];
        let (names, position, more) = match by {
            PagingBy::Page => (keys::PAGE_NAMES, integer(1, u32::MAX.into(), 1), of_type("boolean")),
            PagingBy::Cursor => (keys::CURSOR_NAMES, of_type("string"), of_type("string")),
        };
        let renames = fields.get("rename").and_then(|node| self.reader.fields(node, "`rename`", names));
        let keys = [0, 1, 2].map(|at| names[at].name);
        let [position_argument, size_argument, more_field] = keys.map(|key| {
            let renamed =
                renames.as_ref().and_then(|renames| self.reader.optional(renames, key, Reader::string));
            renamed.unwrap_or_else(|| key.to_owned())
        });
        let phrases = keys.map(|key| format!("paging.{key}"));
        self.add_field(input, &phrases[0], &position_argument, position, fields.span);
        self.add_field(input, &phrases[1], &size_argument, integer(min, max.highest(), default), fields.span);
        if let Some(output) = output {
            self.add_field(output, &phrases[2], &more_field, more, fields.span);
            if by == PagingBy::Page {
                let required =
                    Json::array(output.required().filter(|name| *name != more_field).chain([&*more_field]));
                output.set("required", Keyword::Value(required));
            }
        }
        Some(Paging { by, position_argument, size_argument, more_field, min, max, default, depth })
    }

    /// The smallest, the largest and the default page size.
    fn sizes(&mut self, fields: &Fields<'_>) -> Option<(u64, PerPlan, u64)> {
        let min = self.reader.optional(fields, "min", Reader::positive).map_or(1, u64::from);
        let default = self.reader.optional(fields, "default", Reader::positive).map(u64::from);
        let max_node = self.reader.required(fields, "max", "100")?;
        let max = self.per_plan(max_node)?;
        let lowest = max.values().iter().copied().min()?;
        if min > lowest {
            self.reader
                .error(
                    "out-of-bounds",
                    max_node.span,
                    format!("the largest page size, {lowest}, is below `min`, {min}"),
                )
                .help("raise `max`, or lower `min`");
            return None;
        }
        let default = default.unwrap_or(DEFAULT_SIZE.clamp(min, lowest));
        if !(min..=lowest).contains(&default) {
            self.reader
                .error(
                    "out-of-bounds",
                    fields.get("default")?.span,
                    format!("the default page size, {default}, is out of range"),
                )
                .help(format!("choose one from {min} to {lowest}"));
            return None;
        }
        Some((min, max, default))
    }

    fn depths(&mut self, node: Option<&Node>, by: PagingBy, input: &Schema) -> Vec<Depth> {
        let Some(node) = node else { return Vec::new() };
        if by == PagingBy::Cursor {
            self.reader
                .error("conflict", node.span, "a cursor does not tell how deep its page is")
                .help("remove `depth`, or page `by: page`");
        }
        let Some(items) = node.items() else {
            return Vec::from_iter(self.per_plan(node).map(|max| Depth { when: Condition::default(), max }));
        };
        let mut depths: Vec<Depth> = Vec::new();
        for item in items {
            let Some(fields) = self.reader.fields(item, "an entry of `depth`", keys::DEPTH) else {
                continue;
            };
            let errors = self.reader.diagnostics.count();
            let when = self.condition(fields.get("when"), input);
            let max = self.reader.required(&fields, "max", "1000").and_then(|node| self.per_plan(node));
            let Some(max) = max.filter(|_| self.reader.diagnostics.count() == errors) else { continue };
            if depths.iter().any(|earlier| earlier.when.0.iter().all(|test| when.0.contains(test))) {
                self.reader
                    .error("conflict", fields.span, "an earlier entry matches every call that this one would")
                    .help("the first match applies, so put the narrower condition first");
            }
            depths.push(Depth { when, max });
        }
        depths
    }

    fn per_plan(&mut self, node: &Node) -> Option<PerPlan> {
        let Some(entries @ [_, ..]) = node.entries() else {
            return self.reader.positive(node).map(|number| PerPlan::Same(number.into()));
        };
        let names = self.limits.policy.plans.iter().map(|plan| plan.name.as_str());
        let errors = self.reader.diagnostics.count();
        let mut values = vec![None; names.clone().count()];
        for entry in entries {
            if let Some(at) = self.reader.lookup_name(&entry.key, entry.key_span, "plan", names.clone()) {
                values[at] = self.reader.positive(&entry.value).map(u64::from);
            }
        }
        if self.reader.diagnostics.count() > errors {
            return None;
        }
        for (name, _) in names.zip(&values).filter(|(_, value)| value.is_none()) {
            self.reader
                .error("missing-key", node.span, format!("there is no number for the plan `{name}`"))
                .help("name every plan, or write one number for all");
        }
        values.into_iter().collect::<Option<_>>().map(PerPlan::Each)
    }

    /// Adds a field to a schema. `phrase` is the id of its description: the manifest's key that adds it, a
    /// dot, and its usual name.
    pub(super) fn add_field(
        &mut self,
        object: &mut Schema,
        phrase: &str,
        name: &str,
        keywords: Vec<(&str, Json)>,
        span: Span,
    ) {
        let (types, (adder, key)) = (&self.types.defs, phrase.split_once('.').unwrap_or_default());
        if let Some((_, own)) = object.all_properties(types).find(|(own, _)| *own == name) {
            self.reader
                .error("conflict", span, format!("`{adder}` adds `{name}`, and the schema has it already"))
                .related(own.span, "declared here")
                .help(format!("remove it from the schema, or write `rename: {{{key}: another_name}}`"));
            return;
        }
        let mut parts = object.with_parts(types).into_iter().skip(1);
        if let Some(closed) = parts.find(|part| part.limits_extra_keys()) {
            self.reader
                .error(
                    "conflict",
                    span,
                    format!("`{adder}` adds `{name}`, and a part of the schema would refuse it"),
                )
                .related(closed.span, "this limits the keys that it does not list")
                .help("move its `additionalProperties` to the root, as `unevaluatedProperties`");
        }
        let mut field = Schema { span, exact: object.exact, ..Schema::default() };
        field
            .keywords
            .extend(keywords.into_iter().map(|(keyword, value)| (keyword.to_owned(), Keyword::Value(value))));
        field.set("description", Keyword::Text(self.reader.wording.text(phrase)));
        let mut properties = object.map("properties").to_vec();
        properties.push((name.to_owned(), field));
        object.set("properties", Keyword::Map(properties));
    }
}
