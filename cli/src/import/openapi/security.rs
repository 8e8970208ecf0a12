//! Picks how requests carry the API's credentials.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use heck::{ToShoutySnakeCase, ToSnakeCase};
use toolcat_codegen::json::Json;
use toolcat_spec::http::is_header_name;

use super::document::{Document, Operation, entries, is_set, items, text};
use crate::console::counted;

/// The names by which a parameter is known for a credential, where most operations take it.
const SECRET_NAMES: [&str; 9] = [
    "access_token",
    "api_key",
    "api_secret",
    "api_token",
    "apikey",
    "app_key",
    "auth_token",
    "private_token",
    "token",
];

/// How a scheme is sent, the best first. A query is last, as it ends up in logs.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Way<'a> {
    Bearer,
    /// With the address of the issuer's token endpoint.
    ClientCredentials(&'a str),
    /// With the word that stands before the token.
    Authorization(Option<&'a str>),
    Header(&'a str),
    Basic,
    Query(&'a str),
}

#[derive(Clone)]
struct Scheme<'a> {
    name: &'a str,
    way: Way<'a>,
    is_deprecated: bool,
}

/// The schemes that are sent together. The first is the back end's `auth`.
pub struct Security<'a> {
    picked: Vec<Scheme<'a>>,
    /// Those of the header and query parameters that hold a credential.
    secrets: Vec<Way<'a>>,
    scopes: BTreeSet<&'a str>,
    /// How many operations need a scheme that is not sent.
    uncovered: usize,
}

impl<'a> Security<'a> {
    pub fn pick(document: &Document<'a>, operations: &[Operation<'a>]) -> Self {
        let declared = document.components("securitySchemes").iter();
        let schemes =
            Vec::from_iter(declared.filter_map(|(name, it)| Scheme::read(name, document.resolved(it).ok()?)));
        // Each list of choices, with the number of operations that have it.
        let mut needs = BTreeMap::<Vec<BTreeSet<&str>>, usize>::new();
        let mut scopes = Vec::new();
        for Operation { source, .. } in operations {
            let choices =
                items(if source.get("security").is_some() { source } else { document.root }, "security");
            let names = |choice: &'a Json| choice.entries().iter().map(|entry| &*entry.0).collect();
            *needs.entry(choices.iter().map(names).collect()).or_default() += 1;
            scopes.extend(choices.iter().flat_map(Json::entries));
        }
        let count = |test: &dyn Fn(&[BTreeSet<&str>]) -> bool| -> usize {
            needs.iter().filter(|(choices, _)| test(choices)).map(|(_, count)| count).sum()
        };
        let alone = schemes.iter().map(|scheme| BTreeSet::from([scheme.name]));
        let choices =
            BTreeSet::from_iter(needs.keys().flatten().filter(|it| !it.is_empty()).cloned().chain(alone));
        let ranked = choices.iter().filter_map(|names| {
            let mut sent = Vec::from_iter(schemes.iter().filter(|it| names.contains(it.name)).cloned());
            sent.sort_by(|a, b| a.way.cmp(&b.way));
            let takers = count(&|choices| choices.iter().any(|it| !it.is_empty() && it.is_subset(names)));
            let is_deprecated = sent.iter().any(|scheme| scheme.is_deprecated);
            (sent.len() == names.len()).then(|| {
                ((takers == 0, is_deprecated, Reverse(takers), sent.len(), sent[0].way.rank()), sent)
            })
        });
        let mut picked = ranked.min_by_key(|(rank, _)| *rank).map(|(_, sent)| sent).unwrap_or_default();

        let names = BTreeSet::from_iter(picked.iter().map(|scheme| scheme.name));
        let uncovered =
            count(&|choices| !choices.is_empty() && !choices.iter().any(|it| it.is_subset(&names)));
        let scopes = scopes.into_iter().filter(|entry| names.contains(&*entry.0));
        let scopes = scopes.flat_map(|entry| entry.1.items()).filter_map(Json::as_str).collect();
        let mut secrets = Vec::from_iter(schemes.into_iter().map(|scheme| scheme.way));
        for (scheme, is_required) in secret_parameters(document, operations) {
            // A token among the parameters is another way to send the one that a scheme has.
            let is_further = is_required && !scheme.name.to_ascii_lowercase().contains("token");
            if (picked.is_empty() || is_further) && !secrets.iter().any(|way| way.is_like(&scheme.way)) {
                picked.push(scheme.clone());
            }
            secrets.push(scheme.way);
        }
        Self { picked, secrets, scopes, uncovered }
    }

    /// Whether a parameter holds a credential, which no model should see or send.
    pub fn is_secret(&self, name: &str, place: &str) -> bool {
        Way::of(name, place).is_some_and(|way| self.secrets.iter().any(|secret| secret.is_like(&way)))
    }

    /// The back end's keys. `env` starts the names of its variables.
    pub fn settings(&self, env: &str) -> Json {
        let keys =
            |keys: &[(&str, &str)]| Json::object(keys.iter().map(|(key, value)| (*key, (*value).into())));
        let auth = match self.picked.first().map_or(&Way::Bearer, |scheme| &scheme.way) {
            Way::Bearer => "bearer".into(),
            Way::Basic => "basic".into(),
            Way::ClientCredentials(_) if self.scopes.is_empty() => keys(&[("oauth", "client_credentials")]),
            Way::ClientCredentials(_) => Json::object([
                ("oauth", "client_credentials".into()),
                ("scope", Json::array(self.scopes.iter().copied())),
            ]),
            Way::Authorization(Some(prefix)) => keys(&[("header", "Authorization"), ("prefix", prefix)]),
            Way::Authorization(None) => keys(&[("header", "Authorization")]),
            Way::Header(name) => keys(&[("header", name)]),
            Way::Query(name) => keys(&[("query", name)]),
        };
        let (mut headers, mut query) = (Vec::new(), Vec::new());
        for (way, variable) in self.further(env) {
            let value = keys(&[("env", &variable)]);
            match way {
                Way::Query(name) => query.push((*name, value)),
                Way::Header(name) => headers.push((*name, value)),
                _ => headers.push(("Authorization", value)),
            }
        }
        let further = [("headers", headers), ("query", query)].into_iter().filter(|it| !it.1.is_empty());
        Json::object([("auth", auth)].into_iter().chain(further.map(|(key, all)| (key, Json::object(all)))))
    }

    /// The schemes after the first, each with its variable.
    fn further(&self, env: &str) -> impl Iterator<Item = (&Way<'a>, String)> {
        self.picked.iter().skip(1).map(move |scheme| {
            let name =
                if let Way::Header(name) | Way::Query(name) = scheme.way { name } else { "authorization" };
            let name = name.replace(|c: char| !c.is_ascii_alphanumeric(), "_").to_shouty_snake_case();
            let name = name.trim_start_matches("X_");
            let is_taken = ["", "TOKEN", "URL"].contains(&name);
            (&scheme.way, format!("{env}_{}{name}", if is_taken { "SECOND_" } else { "" }))
        })
    }

    /// Which schemes were picked, and what each variable holds.
    pub fn advice(&self, env: &str) -> Vec<String> {
        let token = |form: &str| format!("  {env}_TOKEN: {form}");
        let mut lines = vec![match self.picked.first().map(|scheme| &scheme.way) {
            None => token("a bearer token, if the API needs one"),
            Some(Way::Bearer) => token("the token alone, sent as `Authorization: Bearer TOKEN`"),
            Some(Way::Basic) => token("`user:password`, sent as HTTP Basic"),
            Some(Way::Authorization(Some(word))) => {
                token(&format!("the token alone, sent as `Authorization: {word} TOKEN`"))
            }
            Some(Way::ClientCredentials(url)) => format!(
                "  {env}_CLIENT_ID, {env}_CLIENT_SECRET and {env}_TOKEN_URL: the OAuth client, and its issuer (the document says {url})"
            ),
            Some(way) => token(&way.whole_value()),
        }];
        lines.extend(self.further(env).map(|(way, variable)| format!("  {variable}: {}", way.whole_value())));
        if !self.picked.is_empty() {
            let names = Vec::from_iter(self.picked.iter().map(|scheme| format!("`{}`", scheme.name)));
            lines.push(format!("That follows the document's {}.", names.join(" and ")));
        }
        if self.uncovered > 0 {
            let count = counted(self.uncovered, "operation");
            lines.push(format!("For {count}, the document names only other credentials: see `auth` and `headers` in catalog.yaml."));
        }
        lines
    }
}

impl<'a> Way<'a> {
    fn of(name: &'a str, place: &str) -> Option<Self> {
        match &*place.to_ascii_lowercase() {
            "header" => is_header_name(name).then_some(Self::Header(name)),
            "query" => Some(Self::Query(name)),
            _ => None,
        }
    }

    fn rank(&self) -> u8 {
        match self {
            Self::Bearer => 0,
            Self::ClientCredentials(_) => 1,
            Self::Authorization(_) => 2,
            Self::Header(_) => 3,
            Self::Basic => 4,
            Self::Query(_) => 5,
        }
    }

    fn is_like(&self, other: &Way<'_>) -> bool {
        matches!((self, other), (Way::Header(a), Way::Header(b)) | (Way::Query(a), Way::Query(b)) if a.eq_ignore_ascii_case(b))
    }

    fn whole_value(&self) -> String {
        match self {
            Self::Query(name) => format!("the value of the query parameter `{name}`"),
            Self::Header(name) => format!("the whole value of the header `{name}`"),
            _ => "the whole value of the header `Authorization`, with any word before the token".to_owned(),
        }
    }
}

impl<'a> Scheme<'a> {
    fn read(name: &'a str, scheme: &'a Json) -> Option<Self> {
        let word = |key| text(scheme, key).map(str::to_ascii_lowercase).unwrap_or_default();
        let way = match (&*word("type"), &*word("scheme"), entries(scheme, "flows")) {
            ("http", "basic", _) => Way::Basic,
            ("oauth2", _, [(only, flow)]) if only == "clientCredentials" => {
                Way::ClientCredentials(text(flow, "tokenUrl")?)
            }
            ("http", "bearer", _) | ("oauth2" | "openidconnect", _, _) => Way::Bearer,
            ("http", other, _) if !["digest", "negotiate", "ntlm"].contains(&other) => {
                Way::Authorization(Some(text(scheme, "scheme").filter(|word| is_header_name(word))?))
            }
            ("apikey", ..) if word("in") == "header" && word("name") == "authorization" => {
                match prefix(text(scheme, "description").unwrap_or_default()) {
                    Some(word) if !word.eq_ignore_ascii_case("bearer") => Way::Authorization(Some(word)),
                    _ if (word("description") + &name.to_ascii_lowercase()).contains("bearer") => Way::Bearer,
                    _ => Way::Authorization(None),
                }
            }
            ("apikey", ..) => Way::of(text(scheme, "name")?, &word("in"))?,
            _ => return None,
        };
        let is_deprecated = is_set(scheme, "deprecated") || word("description").contains("deprecated");
        Some(Self { name, way, is_deprecated })
    }
}

/// The word that a description puts before the token: `with the prefix "Token"`, or `"Token <key>"`.
fn prefix(description: &str) -> Option<&str> {
    let lower = description.to_ascii_lowercase();
    let names_one = ["prefix", "prepend", "preced"].iter().any(|word| lower.contains(word));
    description.split(['"', '`']).skip(1).step_by(2).find_map(|quoted| {
        let word = match Vec::from_iter(quoted.trim_start_matches("Authorization:").split_whitespace())[..] {
            [word] if names_one => word,
            [word, token, ..]
                if token.starts_with(['<', '{', '[', '$']) || quoted.starts_with("Authorization:") =>
            {
                word
            }
            _ => return None,
        };
        Some(word).filter(|word| is_header_name(word) && !word.eq_ignore_ascii_case("authorization"))
    })
}

/// The credentials that a document lists as plain parameters, and whether an operation requires each.
fn secret_parameters<'a>(document: &Document<'a>, operations: &[Operation<'a>]) -> Vec<(Scheme<'a>, bool)> {
    let (mut found, mut uses) = (BTreeMap::new(), BTreeMap::<String, usize>::new());
    for Operation { item, source, .. } in operations {
        for (name, place, parameter) in document.parameters(item, source).unwrap_or_default() {
            let plain = name.to_snake_case().trim_start_matches("x_").to_owned();
            if let Some(way) = Way::of(name, place).filter(|_| SECRET_NAMES.contains(&&*plain)) {
                *uses.entry(plain.clone()).or_default() += 1;
                found.entry(way).or_insert((name, plain, false)).2 |= is_set(parameter, "required");
            }
        }
    }
    // A bare `token` is often an invitation's or a page's.
    let is_common = |plain: &str| 2 * uses[plain] > operations.len() && (plain != "token" || uses[plain] > 2);
    let common = found.into_iter().filter(|(_, (_, plain, _))| is_common(plain));
    common
        .map(|(way, (name, _, is_required))| (Scheme { name, way, is_deprecated: false }, is_required))
        .collect()
}
