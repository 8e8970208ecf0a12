//! A billed service with jobs, questions, resources and prompts.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Arc, LazyLock};
use std::time::{Duration, SystemTime};

use serde_json::{Map, Value, json};
use tokio::time::sleep;
use toolcat::http::Access;
use toolcat::{
    Answer, AuthError, Authenticator, BoxFuture, Bundle, Call, Caller, Clock, Content, Failure, Messages,
    Reply, Server, ServerBuilder, Store,
};
use toolcat_test_support::{DURABLE, PostgresServer, RedisServer};

use crate::access::as_holder;
use crate::lab::bundle;
use crate::transports::Http;

const SETTINGS: &str = "
languages: [en, uk]
jobs: {running: 2, kept: 4}
plans:
  free: {credits: {starting: 100}}
  pro: {}
errors:
  NO_BOOK: {http_status: 404, message: There is no such book.}
endpoints:
  mcp: {}
  uk: {path: /uk/mcp, language: uk}
";

const JOB: &str = "
credits: {each: 2, per: page, max: 10}
timeout: 10m
idempotency: true
errors: [NO_BOOK]
input: {properties: {millis: {type: integer}, then: {type: string}}}
output: {required: [pages], properties: {pages: {type: integer}, code: {type: string}}}
asks:
  language: {message: Which language?, required: [code], properties: {code: {enum: [bg, uk]}}}
";

static BUNDLE: LazyLock<Bundle> = LazyLock::new(|| {
    let manifests = [
        &format!("scan\neffect: read\njob: {{wait: 5s, keep: 1h}}{JOB}"),
        &format!("print\neffect: write\njob: {{wait: 0s, keep: 1h}}{JOB}"),
        &format!("audit\neffect: read\nscopes: [staff]\njob: {{wait: 0s}}{JOB}"),
        "purge\ncredits: 3\nconcurrency: 1\nqueue: 0s\nrate: 2/minute
confirm: {en: 'Delete {folder}, {depth} deep?', uk: 'Видалити {folder} на глибину {depth}?'}
input: {required: [folder], properties: {folder: {type: string}, depth: {type: integer, default: 2}}}",
        "sweep\nconfirm: 'Sweep {folder}?'\ninput: {required: [folder], properties: {folder: {type: string}}}",
        "tidy\neffect: write\nconfirm: {message: Tidy up?, otherwise: run}",
        "greet\neffect: read\ncredits: 1\nconcurrency: 1\nqueue: 0s
asks:
  name: {message: Who are you?, required: [name], properties: {name: {type: string, maxLength: 20}}}
  title:
    message: {en: Which title?, uk: Яке звертання?}
    properties: {title: {oneOf: [{const: dr, title: {en: Doctor, uk: Доктор}}, {const: mx, title: Mx}]}}",
        "pay\neffect: write\ninput: {properties: {order: {type: string}}}
asks: {page: {message: 'Pay {sum} for {order}.', url: 'https://pay.example.com/{order}?sum={sum}'}}",
        "touch\neffect: write\ninput: {properties: {uri: {type: string}, own: {type: boolean}}}",
        "chart\neffect: read\nui: {file: ui/chart.html, connect: 'https://api.example.com', border: true}",
        "ui/chart.html\n<!doctype html><p>{a chart}</p>",
        "resources/terms\nuri: desk://terms\nfile: {en: terms.en.md, uk: terms.uk.md}",
        "resources/terms.en.md\n# Terms {of use}\r\n",
        "resources/terms.uk.md\n# Умови\n",
        "resources/rota\nuri: desk://rota\nscopes: [staff]\ntext: Ann, then Bob.",
        "resources/offers\nuri: desk://offers\nplans: [pro]\ntext: None today.",
        "resources/book\nuri: 'desk://books/{id}{?view}'\ncredits: 1\nrate: 3/minute\nerrors: [NO_BOOK]\ncomplete: [id]
input: {required: [id], properties: {id: {type: integer}, view: {enum: [short, full]}}}
output: {properties: {id: {type: integer}, view: {type: string}}}",
        "resources/file\nuri: 'desk://files/{+path}'\ninput: {required: [path], properties: {path: {type: string}}}",
        "prompts/recommend
input:
  required: [genre]
  properties: {genre: {enum: [novel, poetry, Prose], description: A genre.}, count: {type: integer, default: 3}}
text: {en: 'Name {count} of {genre}. Use {tool:scan}.', uk: 'Назви {count}: {genre}. Скористайся {tool:scan}.'}",
        "prompts/review\ncredits: 2\ninput: {required: [text], properties: {text: {type: string}}}",
    ];
    bundle(SETTINGS, &manifests)
});

/// A token is its account's name, and perhaps `-` and more. That of `bob` or `eve` alone has the scope `staff`.
struct Tokens;

impl Authenticator for Tokens {
    fn authenticate<'a>(&'a self, token: &'a str) -> BoxFuture<'a, Result<Caller, AuthError>> {
        let scope = if ["bob", "eve"].contains(&token) { "staff" } else { "guest" };
        Box::pin(std::future::ready(Ok(Caller::new(&token[..3], token).with_scopes([scope]))))
    }
}

pub struct Desk {
    pub server: Server,
    pub store: Store,
    http: Http,
    /// How many handlers have run to their end.
    done: Arc<AtomicUsize>,
}

impl Desk {
    /// One whose store follows tokio's clock.
    pub fn new() -> Self {
        Self::of(Store::memory(), Clock::tokio(SystemTime::now()))
    }

    pub fn of(store: Store, clock: Clock) -> Self {
        let done = Arc::new(AtomicUsize::new(0));
        let count = done.clone();
        let handler = move |call, arguments| {
            let count = count.clone();
            async move { handle(call, arguments).await.inspect(|_| _ = count.fetch_add(1, SeqCst)) }
        };
        let builder = ServerBuilder::from_fn(BUNDLE.clone(), handler).store(store.clone());
        let server = builder.clock(clock).build().unwrap();
        Self { http: Http::new(server.http(Access::authenticator(Tokens))), server, store, done }
    }

    pub fn done(&self) -> usize {
        self.done.load(SeqCst)
    }

    /// A request with the token of `ann`, `bob` or `eve`.
    pub fn http(&self, holder: &str) -> Http {
        as_holder(&self.http, holder)
    }

    pub async fn spent(&self, account: &str) -> u64 {
        100 - self.store.account(account).await.map_or(100, |it| it.balance)
    }
}

/// Runs a test with two replicas on Redis, and again on PostgreSQL.
pub async fn on_replicas(test: impl AsyncFn(Desk, Desk)) {
    let (redis, postgres) = (RedisServer::start(DURABLE), PostgresServer::start(""));
    for url in [redis.url(""), postgres.url("")] {
        let [first, second] = [(); 2].map(|()| Desk::of(Store::open(&url).unwrap(), Clock::system()));
        test(first, second).await;
    }
}

async fn ask(call: &Call, name: &str, values: &[(&str, &str)]) -> Result<Answer<Value>, Failure> {
    toolcat::codec::ask(call, name, values).await
}

async fn handle(call: Call, arguments: Value) -> Result<Reply, Failure> {
    let no_book = Failure::Declared { code: "NO_BOOK", details: Map::new() };
    Ok(Reply::Content(match call.tool() {
        "scan" | "print" | "audit" => return job(call, arguments, no_book).await,
        "greet" => {
            let name = ask(&call, "name", &[]).await?.accepted()?;
            let title = ask(&call, "title", &[]).await?.accepted().unwrap_or_default();
            format!(
                "Hello, {} {}.",
                title["title"].as_str().unwrap_or("dear"),
                name["name"].as_str().unwrap()
            )
            .into()
        }
        "pay" => format!("{:?}", ask(&call, "page", &[("sum", "5 €")]).await?).into(),
        "touch" => {
            let tell =
                if arguments["own"] == true { Call::own_resource_changed } else { Call::resource_changed };
            tell(&call, arguments["uri"].as_str().unwrap());
            "Touched.".into()
        }
        "resources/book" if arguments["id"] == 0 => return Err(no_book),
        "resources/book" => return Ok(Reply::Structured(arguments)),
        "resources/book.complete" => {
            let typed = arguments["value"].as_str().unwrap();
            let values = Vec::from_iter((0..150).map(|id| format!("{typed}{id}")));
            return Ok(Reply::Structured(json!({"values": values})));
        }
        "resources/file" if arguments["path"] == "a.png" => Content::image([1, 2, 3], "image/png"),
        "prompts/review" => {
            let messages = Messages::user(arguments["text"].as_str().unwrap()).then_assistant("What for?");
            return Ok(Reply::Messages(messages));
        }
        _ => arguments.to_string().into(),
    }))
}

async fn job(call: Call, script: Value, error: Failure) -> Result<Reply, Failure> {
    call.progress().report_with(1.0, 3.0, "Reading");
    call.report_work(1);
    tokio::select! {
        () = sleep(Duration::from_millis(script["millis"].as_u64().unwrap_or(0))) => {}
        refusal = call.cancelled(), if script["then"] == "stop if asked" => return Err(refusal.into()),
    }
    let mut output = json!({"pages": 3});
    match script["then"].as_str() {
        Some("fail") => return Err(error),
        Some("ask") => output["code"] = ask(&call, "language", &[]).await?.accepted()?["code"].take(),
        Some("swell") => output["code"] = "x".repeat(9 << 20).into(),
        _ => {}
    }
    call.report_work(2);
    Ok(Reply::Structured(output))
}

/// The error or the notice in a tool's result, or its value.
pub fn object(result: &Value) -> Value {
    let text = || serde_json::from_str(result["content"][0]["text"].as_str()?).ok();
    result.get("structuredContent").cloned().or_else(text).unwrap_or_else(|| panic!("no object in {result}"))
}
