//! What a `postgres://` URL says.

use std::sync::Arc;
use std::time::Duration;

use rustls::crypto::{CryptoProvider, ring};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::{ClientConfig, RootCertStore};
use rustls_platform_verifier::BuilderVerifierExt;
use sha2::{Digest, Sha256};
use tokio_postgres::Config;
use tokio_postgres::config::{Host, SslMode, TargetSessionAttrs};
use tokio_postgres_rustls::MakeRustlsConnect;

use crate::store::error::Result;
use crate::store::url_options::{duration, invalid, read};
use crate::text::with_sources;

/// PostgreSQL cuts a longer name short.
const MAX_SCHEMA_BYTES: usize = 63;

pub(super) struct Address {
    pub server: Config,
    /// Where notices are heard, which is past a pooler if the URL says so.
    pub listener: Config,
    pub tls: MakeRustlsConnect,
    /// The URL without its password, for messages.
    pub name: String,
    pub schema: String,
    /// The longest wait for an answer.
    pub timeout: Duration,
    /// How long a replica's calls keep their slots and credits after it last spoke.
    pub lease: Duration,
    /// The most connections of the pool.
    pub connections: usize,
    /// Whether statements may be prepared once for each connection.
    pub prepares: bool,
}

impl Address {
    pub fn parse(text: &str) -> Result<Self> {
        let (base, query) = text.split_once('?').unwrap_or((text, ""));
        let (mut timeout, mut lease) = (Duration::from_secs(5), Duration::from_secs(15));
        let (mut schema, mut connections, mut prepares) = ("toolcat".to_owned(), 8, true);
        let (mut mode, mut root, mut cert, mut key, mut others) = (None, None, None, None, Vec::new());
        let mut direct = None;
        for pair in query.split('&').filter(|pair| !pair.is_empty()) {
            let (option, value) = form_urlencoded::parse(pair.as_bytes()).next().unwrap_or_default();
            match &*option {
                "schema" => schema = schema_name(&value)?,
                "timeout" => timeout = duration(&option, &value)?,
                "lease" => lease = duration(&option, &value)?,
                "connections" => {
                    let count = value.parse().ok().filter(|count| (3..=1000).contains(count));
                    connections =
                        count.ok_or_else(|| invalid("`connections` must be from 3 to 1000".into()))?;
                }
                "pgbouncer" => {
                    prepares = !value
                        .parse::<bool>()
                        .map_err(|_| invalid("`pgbouncer` is `true` or `false`".into()))?;
                }
                "listen" => direct = Some(value.into_owned()),
                "sslmode" => mode = Some(ssl_mode(&value)?),
                "sslrootcert" if value == "system" => mode = mode.or(Some(SslMode::Require)),
                "sslrootcert" => root = Some(read(&value)?),
                "sslcert" => cert = Some(read(&value)?),
                "sslkey" => key = Some(read(&value)?),
                _ => others.push(pair),
            }
        }
        // The URL is not repeated, as it may hold a password.
        let rest = base.split_once("://").map_or(base, |(_, rest)| rest);
        let parse = |url: String| url.parse::<Config>().map_err(|error| invalid(with_sources(&error)));
        let mut server = parse(format!("postgres://{rest}?{}", others.join("&")))?;
        let Some(host) = server.get_hosts().first().map(host_name) else {
            return Err(invalid("it must look like postgres://USER:PASSWORD@HOST[:PORT]/DATABASE".into()));
        };
        let port = server.get_ports().first().copied().unwrap_or(5432);
        let name =
            format!("postgres://{host}:{port}/{}?schema={schema}", server.get_dbname().unwrap_or_default());
        let is_plain = server.get_hosts().iter().all(is_local) && root.is_none() && cert.is_none();
        let mode = mode.unwrap_or(if is_plain { SslMode::Disable } else { SslMode::Require });
        let mut listener = match direct {
            Some(direct) => parse(format!("postgres://{}?{}", with_host(rest, &direct), others.join("&")))?,
            None => server.clone(),
        };
        for config in [&mut server, &mut listener] {
            config.ssl_mode(mode).target_session_attrs(TargetSessionAttrs::ReadWrite);
            config.connect_timeout(timeout).keepalives_idle(lease.max(Duration::from_secs(5)));
            if config.get_application_name().is_none() {
                config.application_name("toolcat");
            }
        }
        let tls = tls(mode, root, cert, key)
            .map_err(|error| invalid(format!("its certificates cannot be used: {error}")))?;
        Ok(Self {
            server,
            listener,
            tls: MakeRustlsConnect::new(tls),
            name,
            schema,
            timeout,
            lease,
            connections,
            prepares,
        })
    }

    /// A statement for this store's schema. Statements are written for the schema `toolcat`.
    pub fn qualify(&self, sql: &str) -> String {
        sql.replace("toolcat.", &format!("\"{}\".", self.schema))
    }

    /// The key of the advisory lock that a writer holds.
    pub fn lock_key(&self) -> i64 {
        let hash = Sha256::digest(format!("toolcat {}", self.schema));
        i64::from_le_bytes(std::array::from_fn(|at| hash[at])) & i64::MAX
    }
}

/// `USER@HOST/DATABASE` with another host.
fn with_host(location: &str, host: &str) -> String {
    let (login, rest) = location.split_at(location.rfind('@').map_or(0, |at| at + 1));
    [login, host, &rest[rest.find('/').unwrap_or(rest.len())..]].concat()
}

fn schema_name(name: &str) -> Result<String> {
    let fits = name.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '_');
    if fits && (1..=MAX_SCHEMA_BYTES).contains(&name.len()) {
        return Ok(name.to_owned());
    }
    Err(invalid(format!("`schema` takes up to {MAX_SCHEMA_BYTES} small letters, digits and `_`")))
}

/// The server's certificate and name are checked in every mode that encrypts.
fn ssl_mode(name: &str) -> Result<SslMode> {
    match name {
        "disable" => Ok(SslMode::Disable),
        "prefer" => Ok(SslMode::Prefer),
        "require" | "verify-ca" | "verify-full" => Ok(SslMode::Require),
        _ => Err(invalid("`sslmode` is `disable`, `prefer`, `require`, `verify-ca` or `verify-full`".into())),
    }
}

fn host_name(host: &Host) -> String {
    match host {
        Host::Tcp(name) => name.clone(),
        #[cfg(unix)]
        Host::Unix(folder) => folder.display().to_string(),
    }
}

fn is_local(host: &Host) -> bool {
    let name = host_name(host);
    name.starts_with('/')
        || name == "localhost"
        || name.parse().is_ok_and(|ip: std::net::IpAddr| ip.is_loopback())
}

fn tls(
    mode: SslMode,
    root: Option<Vec<u8>>,
    cert: Option<Vec<u8>>,
    key: Option<Vec<u8>>,
) -> std::result::Result<ClientConfig, Box<dyn std::error::Error>> {
    // A program that installs another provider gets that one.
    #[allow(deprecated, reason = "rustls marks it for having no post-quantum key exchange")]
    let provider =
        CryptoProvider::get_default().cloned().unwrap_or_else(|| Arc::new(ring::default_provider()));
    let builder = ClientConfig::builder_with_provider(provider).with_safe_default_protocol_versions()?;
    let certificates = |pem| CertificateDer::pem_slice_iter(pem).collect::<std::result::Result<Vec<_>, _>>();
    let mut roots = RootCertStore::empty();
    certificates(root.as_deref().unwrap_or_default())?.into_iter().try_for_each(|root| roots.add(root))?;
    // A plain connection must work on a machine that has no certificates.
    let builder = match root.is_some() || mode == SslMode::Disable {
        true => builder.with_root_certificates(roots),
        false => builder.with_platform_verifier()?,
    };
    match (&cert, key) {
        (Some(cert), Some(key)) => {
            Ok(builder.with_client_auth_cert(certificates(cert)?, PrivateKeyDer::from_pem_slice(&key)?)?)
        }
        (None, None) => Ok(builder.with_no_client_auth()),
        _ => Err("`sslcert` and `sslkey` go together".into()),
    }
}
