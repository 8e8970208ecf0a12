use std::borrow::Cow;

/// A catalog as the runtime takes it: text that is compiled in, or made from manifests on the spot.
///
/// Only the contract is parsed at start, so a tool costs nothing until it is used. The other parts are
/// in the order of [`Contract::tools`](crate::Contract::tools).
#[derive(Clone, Debug, Default)]
pub struct Bundle {
    /// The [`Contract`](crate::Contract), as JSON.
    pub contract: Cow<'static, str>,
    /// A line per tool: the schema that its arguments must fit.
    pub inputs: Cow<'static, str>,
    /// A line per tool: the schema that its success value must fit, or `null` if it returns content
    /// blocks.
    pub outputs: Cow<'static, str>,
    /// For each of the contract's locales, the JSON array that `tools/list` gives of all tools.
    pub listings: Vec<Cow<'static, str>>,
    /// A line for each language of each [static](crate::Binding::Static) resource or prompt: a content block, or
    /// nothing where it is that of the source language.
    pub contents: Cow<'static, str>,
    /// The site as an [archive](crate::archive), or nothing if the build does not embed it.
    pub site: &'static [u8],
}
