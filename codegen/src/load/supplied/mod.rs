//! What toolcat adds to a catalog: the account tool, the tools of jobs, apps, and handlers of completions.
//! Each is read from a manifest as any other is.

use toolcat_spec::{Binding, COMPLETION_SUFFIX, Kind};

use super::loader::Loader;
use super::manifest::Manifest;
use super::reader::Fields;
use super::tool::Supplied;
use crate::json::Json;
use crate::model::{Catalog, Keyword, Tool};
use crate::source::Sources;
use crate::wording::Wording;
use crate::yaml::{self, Node};

impl Loader {
    /// All that these manifests and `catalog.yaml`, which is at `path`, ask for.
    pub(super) fn supplied(
        &mut self,
        fields: &Fields<'_>,
        path: &str,
        manifests: &mut [Manifest],
        sources: &mut Sources,
    ) -> Vec<Manifest> {
        let (mut all, defaults) = (Vec::new(), self.groups.defaults(None).clone());
        // No guard, price or status that is meant for the catalog's own tools applies to a built-in one.
        let builtin = |name: &str, span, binding, keys| Supplied {
            name: name.into(),
            span,
            kind: Kind::Tool,
            binding,
            inherits: (&defaults, keys),
        };
        if let Some(node) = fields.get("account_tool") {
            let name = self.reader.tool_name(node).unwrap_or_else(|| "account".into());
            let account = builtin(&name, node.span, Binding::Account, &["timeout", "max_result"]);
            all.extend(self.supply(path, include_str!("account.yaml"), account, sources));
        }
        let jobs =
            manifests.iter().map(|it| &it.tool).filter(|tool| tool.limits.job.is_some() && !tool.planned);
        if let Some(span) = jobs.clone().find_map(|tool| tool.key_span("job")) {
            let tools = [
                ("job_get", Binding::JobGet, include_str!("job_get.yaml")),
                ("job_cancel", Binding::JobCancel, include_str!("job_cancel.yaml")),
            ];
            for (name, binding, text) in tools {
                let mut manifest = self.supply(path, text, builtin(name, span, binding, &[]), sources);
                manifest.iter_mut().for_each(|it| it.tool.internal = jobs.clone().all(|tool| tool.internal));
                all.extend(manifest);
            }
        }
        for Manifest { tool, .. } in manifests {
            all.extend(self.completion(tool, sources));
            all.extend(self.app(fields, tool, sources));
        }
        all
    }

    fn completion(&mut self, owner: &Tool, sources: &mut Sources) -> Option<Manifest> {
        let completion = Supplied {
            span: owner.key_span("complete").filter(|_| !owner.content.completed.is_empty())?,
            name: [&owner.name, COMPLETION_SUFFIX].concat(),
            kind: Kind::Completion,
            binding: Binding::Handler,
            inherits: (&owner.written, &["crate", "guards", "plans", "scopes", "status", "visibility"]),
        };
        let mut manifest =
            self.supply(&owner.manifest, include_str!("completion.yaml"), completion, sources)?;
        let properties = manifest.tool.input.properties_mut()?;
        let (_, argument) = properties.iter_mut().find(|(name, _)| name == "argument")?;
        argument.set("enum", Keyword::Value(Json::array(owner.content.completed.iter().map(String::as_str))));
        manifest.tool.owner = Some(owner.name.clone());
        Some(manifest)
    }

    fn app(&mut self, catalog: &Fields<'_>, owner: &mut Tool, sources: &mut Sources) -> Option<Manifest> {
        let span = owner.key_span("ui")?;
        let service = catalog.get("name").and_then(Node::text).unwrap_or("app");
        let (content, file) = self.reader.app(owner, format!("ui://{service}/{}.html", owner.name))?;
        let app = Supplied {
            span,
            name: Kind::Resource.qualify(&format!("{}.ui", owner.name)),
            kind: Kind::Resource,
            binding: Binding::Static,
            inherits: (&owner.written, &["scopes", "status", "visibility"]),
        };
        let Manifest { tool, .. } = self.supply(&owner.manifest, include_str!("app.yaml"), app, sources)?;
        let extras = content.meta.iter().map(|meta| ("_meta".to_owned(), meta.clone())).collect();
        let tool = Tool { content, extras, owner: Some(owner.name.clone()), ..tool };
        Some(Manifest {
            tool,
            file: Some(file),
            http: None,
            endpoints: None,
            example_nodes: Vec::new(),
            faulty: false,
        })
    }

    fn supply(
        &mut self,
        path: &str,
        text: &str,
        supplied: Supplied<'_>,
        sources: &mut Sources,
    ) -> Option<Manifest> {
        let file = sources.add(format!("toolcat's manifest of `{}`", supplied.name), text.into());
        let root = yaml::parse(file, &sources.get(file).text, &mut self.reader.diagnostics)?;
        self.reader.texts_are_ids = true;
        let manifest = self.manifest(path, &root, Some(supplied));
        self.reader.texts_are_ids = false;
        manifest
    }
}

/// In a catalog without credits, the account tool speaks of no balance.
pub(super) fn drop_unused_balance(catalog: &mut Catalog, wording: &Wording) {
    if catalog.has_credits() {
        return;
    }
    for tool in catalog.tools.iter_mut().filter(|tool| tool.binding == Binding::Account) {
        tool.description = wording.text("account_tool.description.no_credits");
        if let Some(fields) = tool.output.as_mut().and_then(|output| output.properties_mut()) {
            fields.retain(|(name, _)| name != "balance");
        }
    }
}
