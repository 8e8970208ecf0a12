//! `toolcat serve`: a catalog's HTTP-bound tools, or mocks of all, with no compile.

mod mock;
#[cfg(feature = "opentelemetry")]
mod telemetry;
mod watch;

use std::collections::HashSet;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::SystemTime;

use clap::ArgMatches;
use clap::parser::ValueSource;
use toolcat::http::Docs;
use toolcat::program::{AccessKind, CatalogVersion, Program, Settings};
use toolcat::{ServerBuilder, Store};
use toolcat_codegen::internal::model::{Catalog, SignIn, Tool};
use toolcat_codegen::internal::{Loaded, emit};
use toolcat_spec::Binding;

use self::watch::Watcher;
use crate::console::{self, counted};
use crate::failure::{Failure, Outcome};
use crate::{diagnostics, locate, progress};

const EXAMPLES: &str = "\
Examples:
  toolcat serve catalog/library --mock --watch --http 3000
  toolcat serve catalog/library --mock --stdio
  LIBRARY_BACKEND_URL=http://127.0.0.1:8080 toolcat serve catalog/library --http 3000
  toolcat serve catalog/library --http 0.0.0.0:3000 --access tokens --store library.db --metrics 9100";

/// The most tools that a message names.
const MOST_NAMED: usize = 20;

/// Serves a catalog's HTTP-bound tools, or mocks all its tools, without compiling
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The folder that holds catalog.yaml
    catalog: PathBuf,
    /// Answer from the examples and schemas, under the real limits
    #[arg(long)]
    mock: bool,
    /// Reload on each edit, and keep the last good catalog on an error
    #[arg(long)]
    watch: bool,
    #[command(flatten)]
    settings: Settings,
}

impl Args {
    pub fn run(self, matches: &ArgMatches) -> Outcome {
        let Self { catalog, mock, watch, mut settings } = self;
        // `TOOLCAT_STORE` names a real ledger, which a mock must not charge or give a draft's plans.
        if mock && matches.value_source("store") == Some(ValueSource::EnvVariable) {
            settings.store = None;
        }
        if !settings.stdio && settings.address().map_err(Failure::Usage)?.is_none() {
            return Err(Failure::Usage(
                "say how to serve: --stdio, or an address such as --http 3000".into(),
            ));
        }
        if mock && !settings.stdio && settings.access == Some(AccessKind::Tokens) && settings.store.is_none()
        {
            return Err(Failure::Usage(
                "`--access tokens` takes tokens from a store: name it with --store, as a mock ignores TOOLCAT_STORE".into(),
            ));
        }
        // Before the first read, so that no edit is missed.
        let watcher = watch.then(|| locate::folder_of(&catalog).map(Watcher::new)).transpose()?;
        let source = Source {
            catalog,
            mock,
            has_docs: !settings.stdio && settings.docs.is_none(),
            address: settings.address().ok().flatten(),
            sign_in: SignIn {
                tokens: settings.access == Some(AccessKind::Tokens),
                oauth: settings.names_an_issuer(),
            },
            fault: watch.then(Arc::default),
        };
        let (CatalogVersion { server, docs, .. }, files) = source.read()?;

        let mut program = docs.into_iter().fold(Program::new(settings), Program::docs);
        #[cfg(feature = "opentelemetry")]
        let _exporters = telemetry::Exporters::start()?;
        if let Some(watcher) = watcher {
            program = program.reloading(watcher.follow(files, move || source.read_again()));
        }
        let runtime = tokio::runtime::Runtime::new()?;
        let served = runtime.block_on(program.run(server));
        // After a second signal, something may still be running.
        runtime.shutdown_background();
        Ok(served?)
    }
}

/// A catalog's folder, and what to make of it.
struct Source {
    catalog: PathBuf,
    mock: bool,
    has_docs: bool,
    address: Option<SocketAddr>,
    sign_in: SignIn,
    /// Under `--watch`, what open pages show of a broken catalog.
    fault: Option<Arc<Mutex<Option<String>>>>,
}

impl Source {
    /// Reads the catalog after an edit, and tells open pages what is wrong with it.
    fn read_again(&self) -> Outcome<(CatalogVersion, Vec<String>)> {
        let version = self.read();
        match &version {
            Ok(_) => self.set_fault(None),
            Err(Failure::Error(reason) | Failure::Usage(reason)) => self.set_fault(Some(reason.clone())),
            // `read` has told them, as it had the diagnostics.
            Err(Failure::Reported) => {}
        }
        version
    }

    fn set_fault(&self, text: Option<String>) {
        if let Some(fault) = &self.fault {
            *fault.lock().unwrap_or_else(PoisonError::into_inner) = text;
        }
    }

    /// The site as this server serves it: with its own ways to sign in, and at its own address unless the
    /// catalog names the one that it has behind a proxy.
    fn site(&self, mut catalog: Catalog) -> Docs {
        let is_known = |address: &SocketAddr| address.port() != 0 && !address.ip().is_unspecified();
        if let Some(address) = self.address.filter(is_known).filter(|_| self.mock || catalog.url.is_none()) {
            catalog.url = Some(format!("http://{address}"));
        }
        catalog.site.access = Some(self.sign_in);
        let docs = Docs::on_demand(move || {
            let files = emit::docs(&catalog).into_iter();
            Docs::files(
                files.filter_map(|file| Some((file.path.strip_prefix("site/")?.to_owned(), file.bytes))),
            )
        });
        self.fault
            .iter()
            .fold(docs, |docs, fault| docs.watched(format!("{:?}", SystemTime::now()), fault.clone()))
    }

    /// It also gives the files that manifests name.
    fn read(&self) -> Outcome<(CatalogVersion, Vec<String>)> {
        let Loaded { mut catalog, warnings, .. } =
            diagnostics::try_read(&self.catalog)?.map_err(|errors| {
                diagnostics::show(&errors);
                self.set_fault(Some(errors.to_string()));
                Failure::Reported
            })?;
        diagnostics::show(&warnings);
        let _step = progress::step("Preparing the tools");
        if !self.mock {
            leave_out_rust(&mut catalog)?;
        }
        let files = catalog.content_files.clone();
        let docs = self.has_docs.then(|| self.site(catalog.clone()));
        let server = match self.mock {
            // `--store` takes the place of this one.
            true => mock::server(catalog).store(Store::memory()),
            false => ServerBuilder::new(emit::bundle(&catalog), (), &[]),
        };
        Ok((CatalogVersion::new(server, docs), files))
    }
}

/// Treats the tools that need Rust as planned, and says which they are.
fn leave_out_rust(catalog: &mut Catalog) -> Outcome {
    let unbound = leave_out(catalog, "without `http:`", |tool| tool.binding == Binding::Handler);
    let guarded = leave_out(catalog, "with `guards`", |tool| !tool.guards.is_empty());
    let lines = Vec::from_iter(unbound.into_iter().chain(guarded));
    if lines.is_empty() {
        return Ok(());
    }
    let served = || catalog.tools.iter().filter(|tool| !tool.planned);
    let has_jobs = served().any(|tool| tool.limits.job.is_some());
    let owners = HashSet::<_>::from_iter(served().map(|tool| tool.name.clone()));
    for tool in &mut catalog.tools {
        tool.planned |= tool.owner.as_ref().is_some_and(|owner| !owners.contains(owner));
        tool.planned |= tool.binding.is_job_tool() && !has_jobs;
    }
    for endpoint in &mut catalog.endpoints {
        for list in [&mut endpoint.tools, &mut endpoint.others] {
            list.retain(|&tool| !catalog.tools[tool].planned);
        }
    }
    let advice = "`--mock` answers from the examples, and `cargo run` in the project runs the Rust";
    let message = format!("{}\n{advice}", lines.join("\n"));
    if catalog.tools.iter().all(|tool| tool.planned || !tool.is_authored()) {
        return Err(Failure::Error(message));
    }
    console::warning(message);
    Ok(())
}

/// Marks the served tools of one kind as planned, and gives the line that names them.
fn leave_out(catalog: &mut Catalog, kind: &str, is_of_kind: fn(&Tool) -> bool) -> Option<String> {
    let mut names = Vec::new();
    for tool in catalog.tools.iter_mut().filter(|tool| is_of_kind(tool) && !tool.planned) {
        tool.planned = true;
        names.push(&*tool.name);
    }
    let mut list = names[..names.len().min(MOST_NAMED)].join(", ");
    if names.len() > MOST_NAMED {
        list += &format!(" and {} more", names.len() - MOST_NAMED);
    }
    (!names.is_empty()).then(|| format!("cannot serve {} {kind}: {list}", counted(names.len(), "tool")))
}
