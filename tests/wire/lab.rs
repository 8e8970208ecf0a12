//! Servers to test, built from manifests on the spot.

use std::sync::{Arc, LazyLock, Mutex};
use std::time::{Duration, UNIX_EPOCH};

use serde_json::{Value, json};
use tokio::sync::{Semaphore, watch};
use toolcat::Bundle;
use toolcat::store::EntryKind;
use toolcat::{Bounds, Call, Clock, Content, Failure, InvalidArgument, Reply, Server, ServerBuilder, Store};

/// The bundle of a catalog with these settings, and a tool for each manifest.
/// A name such as `prompts/x` makes a prompt, and one such as `ui/x.html` a plain file.
pub fn bundle(settings: &str, tools: &[impl AsRef<str>]) -> Bundle {
    let mut files = vec![("catalog.yaml".to_owned(), format!("format: 1\nname: lab\n{settings}"))];
    for tool in tools.iter().map(AsRef::as_ref) {
        let (name, keys) = tool.split_once('\n').unwrap_or((tool, ""));
        let (folder, name) = name.split_once('/').unwrap_or(("tools", name));
        files.push(match name.contains('.') && folder != "tools" {
            true => (format!("{folder}/{name}"), keys.to_owned()),
            false => (format!("{folder}/{name}.yaml"), format!("name: {name}\ndescription: A test.\n{keys}")),
        });
    }
    let loaded = toolcat_codegen::internal::load_texts(&files).unwrap_or_else(|report| panic!("{report}"));
    toolcat_codegen::internal::emit::bundle(&loaded.catalog)
}

/// A server whose tools answer with the JSON of the arguments that reached them.
pub fn echoing(bundle: Bundle) -> Server {
    let echo = |_, arguments: Value| async move { Ok(Reply::Content(arguments.to_string().into())) };
    ServerBuilder::from_fn(bundle, echo).store(Store::memory()).build().unwrap()
}

const SETTINGS: &str = "
version: 1.2.3
instructions: {en: Be brief., es: Sea breve.}
languages: [en, es]
account_tool: account
quotas: {runs: {resets: daily}}
plans:
  free: {rate: 1000/hour, quotas: {runs: 100}, credits: {starting: 1000}}
errors:
  SHELF_CLOSED:
    http_status: 403
    message: {en: 'Shelf {shelf} is closed.', es: 'El estante {shelf} está cerrado.'}
    hint: Call {tool:read} instead.
    details: {shelf: {type: integer}}
endpoints:
  mcp: {}
  spanish: {path: /es/mcp, language: es}
  find: {discovery: true}
";

const SCRIPTED: &str = "
timeout: 10s
credits: {base: 1, each: 2, per: page, max: 21}
spends: [runs]
errors: [SHELF_CLOSED]
input:
  properties:
    work: {type: integer}
    progress: {type: array, items: {type: number}}
    hold: {type: boolean}
    sleep: {type: integer}
    then: {type: string}
    item_id: {type: string}
    item_ids: {type: array}
output:
  required: [total]
  properties: {total: {type: integer, minimum: 0}}
";

static BUNDLE: LazyLock<Bundle> = LazyLock::new(|| scripted(SETTINGS, SCRIPTED));

fn scripted(settings: &str, keys: &str) -> Bundle {
    bundle(
        settings,
        &[
            &format!("read\neffect: read{keys}"),
            &format!("queued\neffect: read\nconcurrency: 1\nqueue: 15s{keys}"),
            &format!("single\neffect: read\nconcurrency: 1\nqueue: 0s{keys}"),
            &format!("write\neffect: write{keys}"),
            &format!("upsert\neffect: write\nannotations: {{idempotentHint: true}}{keys}"),
            "media\neffect: read",
            "language\neffect: read",
            "admin\neffect: read\nscopes: [staff, audit]",
            "local_only\neffect: read\nendpoints: [spanish]",
            "routed\neffect: read\ninput:\n  properties:
    region: {type: string, x-mcp-header: Region}
    place: {properties: {floor: {type: integer, x-mcp-header: Floor}}}
    fast: {type: boolean, x-mcp-header: Fast}",
        ],
    )
}

/// A billed server whose handlers do what their arguments say.
pub struct Lab {
    pub server: Server,
    pub store: Store,
    handlers: Arc<Handlers>,
}

/// How many handlers have started, have run to their end, and are gone for whatever reason.
#[derive(Clone, Copy, Debug, Default)]
pub struct Counts {
    pub started: usize,
    pub finished: usize,
    pub gone: usize,
}

struct Handlers {
    counts: watch::Sender<Counts>,
    /// What a call with `hold` waits for.
    gate: Semaphore,
}

impl Lab {
    pub fn new() -> Self {
        Self::with_bounds(Bounds::default())
    }

    pub fn with_bounds(bounds: Bounds) -> Self {
        Self::of(BUNDLE.clone(), bounds)
    }

    /// The same tools with no price and no rate, whose records grow with use.
    pub fn unmetered(bounds: Bounds) -> Self {
        let settings = SETTINGS.replace(
            "{rate: 1000/hour, quotas: {runs: 100}, credits: {starting: 1000}}",
            "{quotas: {runs: 1000000}}",
        );
        Self::of(
            scripted(&settings, &SCRIPTED.replace("credits: {base: 1, each: 2, per: page, max: 21}", "")),
            bounds,
        )
    }

    fn of(bundle: Bundle, bounds: Bounds) -> Self {
        let handlers = Arc::new(Handlers { counts: watch::Sender::default(), gate: Semaphore::new(0) });
        let (store, shared) = (Store::memory(), handlers.clone());
        let builder =
            ServerBuilder::from_fn(bundle, move |call, script| handle(shared.clone(), call, script));
        let server = builder.store(store.clone()).clock(clock()).bounds(bounds).build().unwrap();
        Self { server, store, handlers }
    }

    pub fn counts(&self) -> Counts {
        *self.handlers.counts.borrow()
    }

    pub async fn until(&self, holds: impl FnMut(&Counts) -> bool) {
        let mut counts = self.handlers.counts.subscribe();
        tokio::time::timeout(Duration::from_secs(60), counts.wait_for(holds)).await.unwrap().unwrap();
    }

    /// Lets one held call go on.
    pub fn release(&self) {
        self.handlers.gate.add_permits(1);
    }

    /// What the local account's calls have left in the ledger.
    pub async fn entries(&self) -> Vec<(EntryKind, i64)> {
        let ledger = self.store.ledger("local", 100).await.unwrap();
        let calls = ledger.iter().filter(|entry| entry.kind != EntryKind::Starting);
        calls.map(|entry| (entry.kind, entry.amount)).collect()
    }
}

/// A clock that stands at 2030-01-01T22:59:59.5Z.
pub fn clock() -> Clock {
    Clock::manual(UNIX_EPOCH + Duration::from_millis(1_893_538_799_500))
}

struct Alive(Arc<Handlers>);

impl Drop for Alive {
    fn drop(&mut self) {
        self.0.counts.send_modify(|counts| counts.gone += 1);
    }
}

async fn handle(handlers: Arc<Handlers>, call: Call, script: Value) -> Result<Reply, Failure> {
    match call.tool() {
        "media" => return Ok(Reply::Content(media())),
        "language" => return Ok(Reply::Content(call.language().into())),
        "admin" | "local_only" | "routed" => {
            return Ok(Reply::Content(call.caller().account.as_ref().into()));
        }
        _ => {}
    }
    let _alive = Alive(handlers.clone());
    call.report_work(script["work"].as_u64().unwrap_or(0));
    for done in script["progress"].as_array().into_iter().flatten().filter_map(Value::as_f64) {
        call.progress().report_with(done, 100.0, "working");
    }
    handlers.counts.send_modify(|counts| counts.started += 1);
    if script["hold"] == true {
        handlers.gate.acquire().await.unwrap().forget();
        call.progress().report(99.0, None);
    }
    if let Some(seconds) = script["sleep"].as_u64() {
        tokio::time::sleep(Duration::from_secs(seconds)).await;
    }
    handlers.counts.send_modify(|counts| counts.finished += 1);
    let details = || json!({"shelf": 7}).as_object().unwrap().clone();
    match script["then"].as_str().unwrap_or_default() {
        "fail" => Err(Failure::Declared { code: "SHELF_CLOSED", details: details() }),
        "fail undeclared" => Err(Failure::Declared { code: "RATE_LIMITED", details: details() }),
        "break" => Err(Failure::Internal("the database password is wrong".into())),
        "panic" => panic!("the database password is wrong"),
        "object" => Err(Failure::InvalidArgument(InvalidArgument::new("/item_id", "No item has this id."))),
        "object with ?" => {
            Err(Failure::Internal(InvalidArgument::new("/item_id", "No item has this id.").into()))
        }
        "breach" => Ok(Reply::Structured(json!({"total": -424_242}))),
        "return content" => Ok(Reply::Content("text".into())),
        "sample" => match call.require_capability("sampling") {
            Ok(()) => Ok(Reply::Structured(json!({"total": 0}))),
            Err(missing) => Err(Failure::Internal(missing.into())),
        },
        "tell time left" => Ok(Reply::Structured(json!({"total": call.time_left().as_secs()}))),
        _ => Ok(Reply::Structured(json!({"total": 3}))),
    }
}

fn media() -> Content {
    Content::text("a \"line\"\n")
        .and(Content::image([1, 2, 3], "image/png"))
        .and(Content::audio([4], "audio/wav"))
        .and(Content::resource("file:///a.txt", "hello", "text/plain"))
        .and(Content::binary_resource("file:///a.bin", [255], "application/octet-stream"))
        .and(Content::link("https://example.com/a.pdf", "a.pdf"))
}

/// Starts to keep all that any test logs, and gives what has been kept.
pub fn log() -> String {
    struct Keep;
    static LOG: Mutex<Vec<u8>> = Mutex::new(Vec::new());
    impl std::io::Write for Keep {
        fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
            LOG.lock().unwrap().write(bytes)
        }

        fn flush(&mut self) -> std::io::Result<()> {
            Ok(())
        }
    }
    let _ = tracing_subscriber::fmt().with_writer(|| Keep).try_init();
    String::from_utf8(LOG.lock().unwrap().clone()).unwrap()
}

/// On a paused clock, lets every task that can run come to rest.
pub async fn settle() {
    tokio::time::sleep(Duration::from_millis(1)).await;
}
