use std::ops::Range;
use std::time::Duration;

use toolcat_spec::{Binding, Effect, ErrorId, Kind, ToolLimits};

use super::{Content, Exception, Question, Schema, Text, TypeDef};
use crate::json::Json;
use crate::source::Span;
use crate::yaml::Node;

/// A checked manifest: that of a tool, a resource or a prompt.
#[derive(Clone, Debug)]
pub struct Tool {
    /// The name on the wire: ASCII letters, digits, `_`, `-` and `.`. No other tool's name differs
    /// from it by letter case alone, so it is safe as a file name with an extension. That of a resource or a
    /// prompt is [qualified](Kind::qualify).
    pub name: String,
    /// Which method calls it.
    pub kind: Kind,
    /// What only a resource or a prompt has.
    pub content: Content,
    /// The name of the one that it is a part of, if it is a tool's app or a handler of completions.
    pub owner: Option<String>,
    /// Its confirmation, and the questions that its handler may ask.
    pub questions: Vec<Question>,
    /// Where the name is written.
    pub span: Span,
    /// Its manifest, from the catalog's folder, with `/` between folders.
    pub manifest: String,
    /// Its keys with all that it inherits, each with the place where it is written. The values of `input`,
    /// `output` and `examples` are left out.
    pub written: Node,
    /// Its former names, the oldest first, with their places. See [`Catalog::aliases_of`](super::Catalog::aliases_of).
    pub aliases: Vec<(String, Span)>,
    /// The Cargo package that has its handler and its guards, if the catalog has several.
    pub crate_name: Option<String>,
    /// A position in the catalog's groups.
    pub group: Option<usize>,
    /// Its name for people.
    pub title: Option<Text>,
    /// What it does, without the generated sentences.
    pub description: Text,
    /// Labels that endpoints select by.
    pub tags: Vec<String>,
    /// Whether it is documented as not yet available, and not served.
    pub planned: bool,
    /// Whether it is still served, but callers should move off it.
    pub deprecated: bool,
    /// What its callers should do instead. A template that may name tools.
    pub deprecation_note: Option<Text>,
    /// The findings of `toolcat lint` that its manifest accepts.
    pub lint_exceptions: Vec<Exception>,
    /// Whether it is kept out of exported docs and lists.
    pub internal: bool,
    /// What answers a call.
    pub binding: Binding,
    /// What a call does to the world.
    pub effect: Effect,
    /// Whether a repeated call cannot apply its effect twice.
    pub idempotent: bool,
    /// The scopes that a token needs.
    pub scopes: Vec<String>,
    /// The guards that a call must pass, in their order.
    pub guards: Vec<GuardId>,
    /// Its limits and price, with all that it inherits.
    pub limits: ToolLimits,
    /// What a unit of work is, if its cost depends on the work: "page" in "2 credits per page".
    pub work_unit: Option<Text>,
    /// Figures that its handler and its docs share.
    pub constants: Vec<Constant>,
    /// Its arguments: an object, with those of its guards and its paging added.
    pub input: Schema,
    /// The positions in the catalog's types of those that its input defines.
    pub input_types: Range<usize>,
    /// Its success value: an object, with the paging fields added. `None` is content blocks.
    pub output: Option<Schema>,
    /// Whether its input schema is published as written, not in the form that most hosts take.
    pub published_as_written: bool,
    /// The errors that its handler, its back end or its guards may give. Each has `builtin: None`, or else no details.
    pub errors: Vec<ErrorId>,
    /// Calls that fit its schemas.
    pub examples: Vec<Example>,
    /// MCP's `annotations`, with the hints that `effect` stands for.
    pub annotations: Vec<(String, Json)>,
    /// MCP's `icons` and `_meta`, published as they are.
    pub extras: Vec<(String, Json)>,
}

impl Tool {
    /// Its name as MCP's methods have it.
    pub fn wire_name(&self) -> &str {
        self.name.split_once('/').map_or(&self.name, |(_, name)| name)
    }

    /// Whether it has a manifest of its own, and is not one that toolcat adds.
    pub fn is_authored(&self) -> bool {
        self.owner.is_none() && self.binding != Binding::Account && !self.binding.is_job_tool()
    }

    /// The questions that its handler may ask.
    pub fn asks(&self) -> impl Iterator<Item = &Question> + Clone {
        self.questions.iter().filter(|question| !question.is_confirmation())
    }

    /// The schema of the argument with this name.
    pub fn argument<'a>(&'a self, name: &str, types: &'a [TypeDef]) -> Option<&'a Schema> {
        self.input.all_properties(types).find(|(own, _)| *own == name).map(|(_, schema)| schema)
    }

    /// Whether a REST back end answers its calls.
    pub fn is_http_bound(&self) -> bool {
        matches!(self.binding, Binding::Http(_))
    }

    /// Where one of its keys is written: in its manifest, or in the `defaults` that it inherits.
    pub fn key_span(&self, key: &str) -> Option<Span> {
        self.written.entry(key).map(|entry| entry.key_span)
    }

    /// Whether a server needs some of the app's Rust for it: a handler or a guard.
    pub fn needs_rust(&self) -> bool {
        self.binding == Binding::Handler || !self.guards.is_empty()
    }

    /// Its input schema, its output schema if it has one, and its forms.
    pub fn schemas(&self) -> impl Iterator<Item = &Schema> {
        std::iter::once(&self.input)
            .chain(&self.output)
            .chain(self.questions.iter().filter_map(|it| it.form.as_ref()))
    }

    /// The arguments that an error repeats in its details.
    pub(crate) fn id_arguments(&self, types: &[TypeDef]) -> Vec<String> {
        let is_id = |name: &&str| {
            ["id", "ids"].contains(name)
                || ["_id", "_ids", "Id", "Ids"].iter().any(|suffix| name.ends_with(suffix))
        };
        let names = self.input.all_properties(types).map(|(name, _)| name);
        let mut id_arguments: Vec<_> = names.filter(is_id).map(str::to_owned).collect();
        id_arguments.sort();
        id_arguments.dedup();
        id_arguments
    }
}

/// A figure that reaches the handler as a constant and the docs as a sentence.
#[derive(Clone, Debug)]
pub struct Constant {
    /// An ASCII letter, then letters, digits and `_`.
    pub name: String,
    /// The figure.
    pub value: ConstantValue,
    /// The sentence, with `{value}` in it.
    pub text: Text,
}

/// The figure of a [`Constant`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ConstantValue {
    /// A whole number.
    Number(u64),
    /// A length of time.
    Duration(Duration),
}

/// A call that fits its tool's schemas.
#[derive(Clone, Debug)]
pub struct Example {
    /// What it shows.
    pub title: Option<Text>,
    /// The arguments.
    pub input: Json,
    /// The success value. For a tool without an output schema, a string: the text that it returns.
    pub output: Option<Json>,
}

/// A position in the catalog's guards.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GuardId(pub usize);
