//! The catalog as the runtime takes it.

use toolcat_spec::{self as spec, Binding, Bundle, Contract, Endpoint, ErrorSpec, Locale, NoticeSpec};

use super::{File, content, listing};
use crate::json::Json;
use crate::model::{Catalog, Question, Text, Tool};
use crate::parallel;
use crate::schema::{self, Direction};

/// The phrases that a server needs. The others are for docs.
const SERVER_PHRASES: [&str; 3] = ["invalid.", "number.", "unit."];

/// The file of a bundle that holds the site. It is empty unless the build embeds the site.
pub(crate) const SITE_ARCHIVE: &str = "bundle/site.bin";

/// The catalog as the runtime takes it.
pub fn bundle(catalog: &Catalog) -> Bundle {
    let tools: Vec<_> = served(catalog).collect();
    let lines = parallel::map(tools.len(), |at| lines(catalog, tools[at]));
    assemble(catalog, &Vec::from_iter(lines.into_iter().flatten()))
}

/// A tool's input schema, its output schema, and its entry in each listing.
pub(super) fn lines(catalog: &Catalog, tool: &Tool) -> Vec<String> {
    let input = schema::enforced(catalog, &tool.input, Direction::Input);
    let output = schema::enforced_output(catalog, tool).unwrap_or(Json::Null);
    let entries = (0..catalog.locales.len()).map(|language| listing::entry(catalog, tool, language));
    [input, output].into_iter().chain(entries).map(|json| json.to_string()).collect()
}

/// Joins the [`lines`] of each served tool in turn.
pub(super) fn assemble(catalog: &Catalog, lines: &[String]) -> Bundle {
    let languages = catalog.locales.len();
    let column = |at: usize, separator: &str| {
        lines.iter().skip(at).step_by(2 + languages).map(String::as_str).collect::<Vec<_>>().join(separator)
    };
    let statics = served(catalog).filter(|tool| tool.binding == Binding::Static);
    Bundle {
        contract: contract_json(catalog).into(),
        inputs: column(0, "\n").into(),
        outputs: column(1, "\n").into(),
        listings: (0..languages).map(|language| format!("[{}]", column(2 + language, ",")).into()).collect(),
        contents: Vec::from_iter(statics.flat_map(|tool| content::lines(catalog, tool))).join("\n").into(),
        site: &[],
    }
}

/// A bundle as the files that the generated Rust includes.
pub fn bundle_files(catalog: &Catalog, bundle: Bundle) -> Vec<File> {
    let names =
        ["contract.json", "inputs.jsonl", "outputs.jsonl", "contents.jsonl"].map(str::to_owned).into_iter();
    let names = names.chain(catalog.locales.iter().map(|locale| format!("tools.{}.json", locale.code)));
    let texts =
        [bundle.contract, bundle.inputs, bundle.outputs, bundle.contents].into_iter().chain(bundle.listings);
    let files = names.zip(texts).map(|(name, text)| File::new(format!("bundle/{name}"), text.into_owned()));
    files.chain([File::new(SITE_ARCHIVE, bundle.site)]).collect()
}

fn contract_json(catalog: &Catalog) -> String {
    serde_json::to_string(&contract(catalog)).expect("a contract is plain data")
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
        locales: catalog.locales.iter().map(|locale| server_locale(catalog, locale)).collect(),
        strict_arguments: catalog.strict_arguments,
        host_arguments: catalog.host_arguments.clone(),
        scopes: catalog.scopes.clone(),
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
            others: endpoint.others.iter().map(|at| positions[*at]).collect(),
            ..endpoint.clone()
        })),
        backends: catalog.backends.clone(),
        guard_arguments: (catalog.guards.iter())
            .map(|guard| {
                (guard.name.clone(), guard.arguments().iter().map(|(name, _)| name.clone()).collect())
            })
            .collect(),
        site_origins: site_origins(catalog),
        tools: served(catalog).map(|tool| server_tool(catalog, tool)).collect(),
    }
}

fn site_origins(catalog: &Catalog) -> Vec<String> {
    let origin = |url: &String| Vec::from_iter(url.split(['/', '?', '#']).take(3)).join("/");
    let urls = catalog.url.iter().chain(&catalog.site.url);
    urls.filter(|_| !catalog.site.hides_try_it).map(origin).collect()
}

fn server_locale(catalog: &Catalog, locale: &Locale) -> Locale {
    let discovers = catalog.endpoints.iter().any(|endpoint| endpoint.discovery);
    let omits =
        !catalog.backends.is_empty() || catalog.tools.iter().any(|tool| tool.limits.max_result.is_some());
    let has_jobs = catalog.tools.iter().any(|tool| tool.limits.job.is_some());
    let optional =
        [discovers.then_some("discovery."), omits.then_some("result."), has_jobs.then_some("job.")];
    let prefixes = || SERVER_PHRASES.into_iter().chain(optional.into_iter().flatten());
    let needed = locale.phrases.iter().filter(|(id, _)| prefixes().any(|prefix| id.starts_with(prefix)));
    Locale {
        code: locale.code.clone(),
        plural_forms: locale.plural_forms.clone(),
        phrases: needed.map(|(id, phrase)| (id.clone(), phrase.clone())).collect(),
    }
}

fn server_tool(catalog: &Catalog, tool: &Tool) -> spec::Tool {
    spec::Tool {
        name: tool.name.clone(),
        kind: tool.kind,
        content: (!tool.kind.is_tool()).then(|| content::spec(catalog, tool).into()),
        questions: tool.questions.iter().map(|question| server_question(catalog, question)).collect(),
        shown: content::shown(catalog, tool),
        aliases: catalog.aliases_of(tool).cloned().collect(),
        group: tool.group.map(|group| catalog.groups[group].name.clone()),
        tags: tool.tags.clone(),
        binding: tool.binding.clone(),
        effect: tool.effect,
        idempotent: tool.idempotent,
        scopes: tool.scopes.clone(),
        guards: catalog.guards_of(tool).map(|guard| guard.name.clone()).collect(),
        errors: tool.errors.clone(),
        id_arguments: tool.id_arguments(&catalog.types),
        limits: tool.limits.clone(),
    }
}

fn server_question(
    catalog: &Catalog,
    Question { name, message, url, form, is_optional }: &Question,
) -> spec::Question {
    let languages = 0..catalog.locales.len();
    let forms = languages.clone().filter(|_| url.is_none());
    let enforced = form.as_ref().map(|form| schema::enforced(catalog, form, Direction::Input));
    spec::Question {
        name: name.clone(),
        message: languages.map(|language| message.get(language).to_owned()).collect(),
        url: url.clone(),
        forms: forms.map(|language| schema::form(catalog, form.as_ref(), language).to_value()).collect(),
        schema: enforced.unwrap_or(true.into()).to_string(),
        is_optional: *is_optional,
    }
}
