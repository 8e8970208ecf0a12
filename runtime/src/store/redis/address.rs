//! What a `redis://` URL says, and the keys that it leads to.

use std::time::Duration;

use redis::{ClientTlsConfig, ConnectionInfo, IntoConnectionInfo, RedisConnectionInfo, TlsCertificates};

use crate::store::error::Result;
use crate::store::url_options::{duration, invalid, read};

const OPTIONS: &str =
    "prefix, timeout, lease, durability, replicas, ca, cert, key, sentinel_user and sentinel_password";

const SENTINEL_PORT: u16 = 26379;

pub(super) struct Address {
    /// Under Sentinel, only its settings count: the host is the one that the Sentinels name.
    pub server: ConnectionInfo,
    pub sentinels: Option<Sentinels>,
    /// The URL without its password, for messages.
    pub name: String,
    pub certificates: Option<TlsCertificates>,
    /// The longest wait for an answer.
    pub timeout: Duration,
    /// How long a call keeps its slots and credits after its replica last spoke for it.
    pub lease: Duration,
    /// Whether the operator vouches that it keeps what it has acknowledged.
    pub vouched: bool,
    /// How many replicas must confirm a change, in place of all that the primary has.
    pub replicas: Option<usize>,
    prefix: String,
}

pub(super) struct Sentinels {
    pub servers: Vec<ConnectionInfo>,
    /// The name under which they watch the primary.
    pub primary: String,
}

impl Address {
    pub fn parse(text: &str) -> Result<Self> {
        // The URL is not repeated, as it may hold a password.
        let malformed = || invalid("it must look like redis://[USER:PASSWORD@]HOST[:PORT][/DATABASE]".into());
        let (text, mut sentinels) = split_sentinels(text)?;
        let mut url =
            redis::parse_redis_url(&text).filter(|url| url.fragment().is_none()).ok_or_else(malformed)?;
        let options: Vec<_> = url.query_pairs().into_owned().collect();
        // Under RESP3, one connection carries both commands and notices.
        url.set_query(Some("protocol=resp3"));
        let is_tls = matches!(url.scheme(), "rediss" | "valkeys");
        let server = url.as_str().into_connection_info().map_err(|_| malformed())?;
        let mut address = Self {
            name: match &sentinels {
                Some(Sentinels { servers, primary }) => {
                    format!("{}+sentinel://{}/{primary}{}", url.scheme(), servers[0].addr(), url.path())
                }
                None => format!("{}://{}{}", url.scheme(), server.addr(), url.path()),
            },
            server,
            sentinels: None,
            certificates: None,
            timeout: Duration::from_secs(2),
            lease: Duration::from_secs(15),
            vouched: false,
            replicas: None,
            prefix: "toolcat".into(),
        };
        let (mut root_cert, mut cert, mut key) = (None, None, None);
        let mut login = RedisConnectionInfo::default();
        for (option, value) in options {
            match option.as_str() {
                "prefix" => address.prefix = prefix(value)?,
                "timeout" => address.timeout = duration(&option, &value)?,
                "lease" => address.lease = duration(&option, &value)?,
                "durability" if value == "vouched" => address.vouched = true,
                "durability" => return Err(invalid("`durability` can only be `vouched`".into())),
                "replicas" => {
                    let count =
                        value.parse().map_err(|_| invalid("`replicas` must be a whole number".into()));
                    address.replicas = Some(count?);
                }
                "sentinel_user" | "sentinel_password" if sentinels.is_none() => {
                    return Err(invalid(format!("`{option}` needs redis+sentinel://")));
                }
                "sentinel_user" => login = login.set_username(value),
                "sentinel_password" => login = login.set_password(value),
                "ca" | "cert" | "key" if !is_tls => {
                    return Err(invalid(format!("`{option}` needs rediss://")));
                }
                "ca" => root_cert = Some(read(&value)?),
                "cert" => cert = Some(read(&value)?),
                "key" => key = Some(read(&value)?),
                _ => return Err(invalid(format!("it has no option `{option}`, only {OPTIONS}"))),
            }
        }
        let client_tls = match (cert, key) {
            (Some(client_cert), Some(client_key)) => Some(ClientTlsConfig { client_cert, client_key }),
            (None, None) => None,
            _ => return Err(invalid("`cert` and `key` go together".into())),
        };
        address.certificates = is_tls.then_some(TlsCertificates { client_tls, root_cert });
        for server in sentinels.iter_mut().flat_map(|sentinels| &mut sentinels.servers) {
            *server = server.clone().set_redis_settings(login.clone());
        }
        Ok(Self { sentinels, ..address })
    }

    /// A key or a channel of this store.
    pub fn key(&self, name: impl std::fmt::Display) -> String {
        format!("{}:{name}", self.prefix)
    }

    /// The keys of an account, or of the limits that span accounts.
    pub fn partition(&self, account: Option<&str>) -> Partition {
        Partition(match account {
            Some(name) => self.key(format_args!("{{a:{}}}", name.replace('%', "%25").replace('}', "%7D"))),
            None => self.key("{server}"),
        })
    }
}

/// Keys that a cluster keeps on one node, so that one script can change them together.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Partition(String);

impl Partition {
    pub fn key(&self, name: impl std::fmt::Display) -> String {
        format!("{}:{name}", self.0)
    }
}

/// Takes the Sentinels and the primary's name out of a `redis+sentinel://` URL, which leaves a plain one.
fn split_sentinels(text: &str) -> Result<(String, Option<Sentinels>)> {
    let Some((scheme, rest)) = text.split_once("://") else { return Ok((text.to_owned(), None)) };
    let scheme = scheme.to_ascii_lowercase();
    let Some(scheme) = scheme.strip_suffix("+sentinel") else { return Ok((text.to_owned(), None)) };
    let malformed = || {
        invalid("it must look like redis+sentinel://[USER:PASSWORD@]HOST[:PORT],HOST…/NAME[/DATABASE]".into())
    };
    let (authority, path) = rest.split_once('/').ok_or_else(malformed)?;
    let (login, hosts) = authority.split_at(authority.rfind('@').map_or(0, |at| at + 1));
    let (primary, tail) = path.split_at(path.find(['/', '?']).unwrap_or(path.len()));
    let server = |host: &str| {
        let mut url = redis::parse_redis_url(&format!("{scheme}://{host}"))?;
        url.set_port(url.port().or(Some(SENTINEL_PORT))).ok()?;
        url.into_connection_info().ok()
    };
    let servers = hosts.split(',').map(server).collect::<Option<_>>().filter(|_| !primary.is_empty());
    let sentinels = Sentinels { servers: servers.ok_or_else(malformed)?, primary: primary.to_owned() };
    Ok((format!("{scheme}://{login}primary{tail}"), Some(sentinels)))
}

fn prefix(value: String) -> Result<String> {
    let fits = !value.is_empty() && value.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c));
    fits.then_some(value).ok_or_else(|| invalid("`prefix` takes letters, digits, `-`, `_` and `.`".into()))
}
