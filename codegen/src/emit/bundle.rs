//! The catalog as the runtime takes it.

use std::borrow::Cow;

use toolcat_spec::{self as spec, Bundle, Contract, Endpoint, ErrorSpec, Locale, NoticeSpec};

use super::schema::{self, Direction};
use super::{File, listing};
use crate::json::Json;
use crate::model::{Catalog, Text, Tool};

/// The phrases that a server needs. The others are for docs.
const SERVER_PHRASES: [&str; 3] = ["invalid.", "number.", "unit."];

/// The catalog as the runtime takes it.
pub fn bundle(catalog: &Catalog) -> Bundle {
    let lines = |line: &dyn Fn(&Tool) -> Json| -> Cow<'static, str> {
        served(catalog).map(|tool| format!("{}\n", line(tool))).collect::<String>().into()
    };
    Bundle {
        contract: serde_json::to_string(&contract(catalog)).expect("a contract is plain data").into(),
        inputs: lines(&|tool| schema::enforced(catalog, &tool.input, Direction::Input)),
        outputs: lines(&|tool| schema::enforced_output(catalog, tool).unwrap_or(Json::Null)),
        listings: (0..catalog.locales.len())
            .map(|language| lines(&|tool| listing::entry(catalog, tool, language)))
            .collect(),
    }
}

/// The bundle as the files that the generated Rust includes.
pub(super) fn files(catalog: &Catalog) -> Vec<File> {
    let Bundle { contract, inputs, outputs, listings } = bundle(catalog);
    let parts = [("contract.json", contract), ("inputs.jsonl", inputs), ("outputs.jsonl", outputs)];
    let listings = catalog.locales.iter().map(|locale| format!("tools.{}.jsonl", locale.code)).zip(listings);
    let named = parts.into_iter().map(|(name, text)| (name.to_owned(), text)).chain(listings);
    named.map(|(name, text)| File::new(name, text.into_owned())).collect()
}

fn served(catalog: &Catalog) -> impl Iterator<Item = &Tool> {
    catalog.tools.iter().filter(|tool| !tool.planned)
}

/// All that a server needs to know of the catalog, but for its schemas.
pub fn contract(catalog: &Catalog) -> Contract {
    let localized =
        |text: &Text| (0..catalog.locales.len()).map(|language| text.get(language).to_owned()).collect();
    // Planned tools are not in the contract, so the others move up.
    let mut planned = 0;
    let mut position = |(at, tool): (usize, &Tool)| {
        planned += usize::from(tool.planned);
        at.saturating_sub(planned)
    };
    let positions: Vec<usize> = catalog.tools.iter().enumerate().map(&mut position).collect();
    Contract {
        name: catalog.name.clone(),
        version: catalog.version.clone(),
        instructions: catalog.instructions.as_ref().map(localized),
        locales: catalog.locales.iter().map(server_locale).collect(),
        strict_arguments: catalog.strict_arguments,
        policy: catalog.policy.clone(),
        errors: Vec::from_iter(catalog.errors.iter().map(|error| ErrorSpec {
            code: error.code.clone(),
            http_status: error.http_status,
            retryable: error.retryable,
            retry_safe: error.retry_safe,
            message: localized(&error.message),
            hint: localized(&error.hint),
        })),
        notices: Vec::from_iter(catalog.notices.iter().map(|notice| NoticeSpec {
            code: notice.code.clone(),
            message: localized(&notice.message),
            url: notice.url.clone(),
        })),
        endpoints: Vec::from_iter(catalog.endpoints.iter().map(|endpoint| Endpoint {
            tools: endpoint.tools.iter().map(|at| positions[*at]).collect(),
            ..endpoint.clone()
        })),
        tools: served(catalog).map(|tool| server_tool(catalog, tool)).collect(),
    }
}

fn server_locale(locale: &Locale) -> Locale {
    let needed =
        locale.phrases.iter().filter(|(id, _)| SERVER_PHRASES.iter().any(|prefix| id.starts_with(prefix)));
    Locale {
        code: locale.code.clone(),
        plural_forms: locale.plural_forms.clone(),
        phrases: needed.map(|(id, phrase)| (id.clone(), phrase.clone())).collect(),
    }
}

fn server_tool(catalog: &Catalog, tool: &Tool) -> spec::Tool {
    let is_id = |name: &&str| {
        ["id", "ids"].contains(name)
            || ["_id", "_ids", "Id", "Ids"].iter().any(|suffix| name.ends_with(suffix))
    };
    let names = tool.input.all_properties(&catalog.types).map(|(name, _)| name);
    let mut id_arguments: Vec<_> = names.filter(is_id).map(str::to_owned).collect();
    id_arguments.sort();
    id_arguments.dedup();
    spec::Tool {
        name: tool.name.clone(),
        binding: tool.binding.clone(),
        effect: tool.effect,
        idempotent: tool.idempotent,
        scopes: tool.scopes.clone(),
        errors: tool.errors.clone(),
        id_arguments,
        limits: tool.limits.clone(),
    }
}
