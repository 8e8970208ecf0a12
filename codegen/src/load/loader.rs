//! The state that the readers of a manifest's keys share. Each of them adds its methods in its own file.

use std::collections::HashMap;

use super::errors::Errors;
use super::groups::Groups;
use super::http::Backend;
use super::policy::TitledPolicy;
use super::reader::Reader;
use super::schema::{Expansion, Types};
use crate::model::{Defaults, Guard, Notice, Schema};
use crate::source::Span;
use crate::yaml::Node;

/// What `catalog.yaml` has declared, and what the manifests add to it as they are read.
pub(super) struct Loader {
    pub reader: Reader,
    pub types: Types,
    pub expansion: Expansion,
    pub errors: Errors,
    pub notices: Vec<Notice>,
    pub guards: Vec<Guard>,
    pub backends: Vec<Backend>,
    pub limits: TitledPolicy,
    pub named_lanes: NamedLanes,
    pub groups: Groups,
    pub usual_job: toolcat_spec::Job,
    pub defaults: Defaults,
    /// The values that conditions match, each with its argument's schema.
    pub matched_values: Vec<(Schema, Node)>,
}

/// The lanes that manifests name. Each has a position and the place where it was first named, for all plans
/// or for each.
pub(super) type NamedLanes = HashMap<String, Vec<(Option<usize>, usize, Span)>>;
