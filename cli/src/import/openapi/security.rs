//! Picks how requests carry the API's credentials.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use heck::ToShoutySnakeCase;
use toolcat_codegen::internal::json::Json;
use toolcat_spec::http::is_header_name;

use super::document::{Document, Operation, entries, is_set, items, text};
use super::secret_parameters::{self, Place, Secret, place_of};
use crate::console::counted;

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
    /// The places of all credentials, sent or not.
    secrets: BTreeSet<Place>,
    /// The places that the back end fills.
    sent: BTreeSet<Place>,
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
        let is_used =
            |scheme: &&Scheme<'_>| needs.keys().flatten().any(|choice| choice.contains(scheme.name));
        let mut secrets =
            BTreeSet::from_iter(schemes.iter().filter(is_used).map(|scheme| scheme.way.place()));
        for Secret { name, place, parameter, is_required } in
            secret_parameters::find(document, operations, &secrets)
        {
            let Some(way) = Way::of(name, place, text(parameter, "description").unwrap_or_default()) else {
                continue;
            };
            // A token among the parameters is another way to send the one that `Authorization` has.
            let is_copy = name.to_ascii_lowercase().contains("token")
                && picked.iter().any(|scheme| scheme.way.place() == Way::Bearer.place());
            secrets.insert(way.place());
            if picked.is_empty() || (is_required && !is_copy) {
                picked.push(Scheme { name, way, is_deprecated: false });
            }
        }
        let mut sent = BTreeSet::new();
        picked.retain(|scheme| sent.insert(scheme.way.place()));
        Self { picked, secrets, sent, scopes, uncovered }
    }

    /// Goes by the entry that the back end has already. A parameter that it does not fill stays an
    /// argument. Gives advice if it does not send what was picked.
    pub fn keep_to(&mut self, entry: &Json, env: &str) -> Option<String> {
        let auth = entry.get("auth").unwrap_or(&Json::Null);
        let own = text(auth, "query")
            .map_or(Way::Header(text(auth, "header").unwrap_or("Authorization")), Way::Query);
        let headers = entries(entry, "headers").iter().map(|entry| Way::Header(&entry.0));
        let query = entries(entry, "query").iter().map(|entry| Way::Query(&entry.0));
        let filled = BTreeSet::from_iter(headers.chain(query).chain([own]).map(|way| way.place()));
        let picked = std::mem::replace(&mut self.sent, filled);
        self.secrets.retain(|place| !picked.contains(place));
        (!picked.is_subset(&self.sent)).then(|| {
            format!(
                "Kept the back end's credentials as they are. The document suggests {}.",
                self.settings(env)
            )
        })
    }

    /// Whether the back end fills a parameter itself.
    pub fn sends(&self, name: &str, place: &str) -> bool {
        self.sent.contains(&place_of(name, place))
    }

    /// Whether a parameter holds a credential, which no model should see or send.
    pub fn is_secret(&self, name: &str, place: &str) -> bool {
        self.secrets.contains(&place_of(name, place))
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
    /// That of a key in a header or a query.
    fn of(name: &'a str, place: &str, description: &'a str) -> Option<Self> {
        match &*place.to_ascii_lowercase() {
            "header" if name.eq_ignore_ascii_case("authorization") => Some(match prefix(description) {
                Some(word) if !word.eq_ignore_ascii_case("bearer") => Self::Authorization(Some(word)),
                _ if description.to_ascii_lowercase().contains("bearer") => Self::Bearer,
                _ => Self::Authorization(None),
            }),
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

    fn place(&self) -> Place {
        match self {
            Self::Query(name) => place_of(name, "query"),
            Self::Header(name) => place_of(name, "header"),
            _ => place_of("authorization", "header"),
        }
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
            ("apikey", ..) => match Way::of(
                text(scheme, "name")?,
                &word("in"),
                text(scheme, "description").unwrap_or_default(),
            )? {
                Way::Authorization(None) if name.to_ascii_lowercase().contains("bearer") => Way::Bearer,
                way => way,
            },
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
