//! A manifest that has been read, as the later steps of loading take it.

use toolcat_spec::Effect;

use crate::model::Tool;
use crate::yaml::Node;

pub(super) const EFFECTS: [(&str, Effect); 3] =
    [("read", Effect::Read), ("write", Effect::Write), ("destructive", Effect::Destructive)];

/// A tool, with what the checks across manifests need of its source.
pub(super) struct Manifest {
    pub tool: Tool,
    /// Its `http` and its `errors`, until it is bound.
    pub http: Option<(Node, Option<Node>)>,
    /// Its `file`, until that is read.
    pub file: Option<Node>,
    /// The endpoints that it keeps itself to.
    pub endpoints: Option<Node>,
    /// The input and the output of each example.
    pub example_nodes: Vec<(Node, Option<Node>)>,
    /// Whether reading it gave an error, so that a check of its examples could mislead.
    pub faulty: bool,
}
