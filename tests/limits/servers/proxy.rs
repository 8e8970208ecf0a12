//! A relay in front of a test's store, which counts requests and loses replies.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::{Arc, Mutex, OnceLock, Weak};
use std::thread::spawn;

#[derive(Clone, Copy, PartialEq)]
pub enum Weather {
    Fair,
    /// Every nth script or commit reaches the store, and its connection is cut in place of the reply.
    CutEvery(usize),
    /// The same for the next script, and then `Silent`.
    CutThenSilent,
    /// Nothing gets through, and no connection is closed.
    Silent,
}

struct State {
    weather: Weather,
    requests: usize,
    cuts: usize,
}

pub struct Proxy {
    port: u16,
    state: Arc<Mutex<State>>,
}

impl Proxy {
    pub fn before(store_port: u16) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let state = Arc::new(Mutex::new(State { weather: Weather::Fair, requests: 0, cuts: 0 }));
        let (port, shared) = (listener.local_addr().unwrap().port(), Arc::downgrade(&state));
        spawn(move || {
            for client in listener.incoming().flatten().take_while(|_| shared.strong_count() > 0) {
                if let Ok(server) = TcpStream::connect(("127.0.0.1", store_port)) {
                    relay(client, server, shared.clone());
                }
            }
        });
        Self { port, state }
    }

    pub fn url(&self, options: &str) -> String {
        format!("redis://127.0.0.1:{}?{options}", self.port)
    }

    pub fn postgres_url(&self, options: &str) -> String {
        format!("postgres://postgres@127.0.0.1:{}/postgres?{options}", self.port)
    }

    pub fn set(&self, weather: Weather) {
        self.state.lock().unwrap().weather = weather;
    }

    /// How often a client has written, but for the checks of the settings.
    pub fn requests(&self) -> usize {
        self.state.lock().unwrap().requests
    }

    pub fn cuts(&self) -> usize {
        self.state.lock().unwrap().cuts
    }
}

fn relay(client: TcpStream, server: TcpStream, state: Weak<Mutex<State>>) {
    // Once a connection is to be cut, this has the end of the reply that is lost. PostgreSQL answers each
    // statement as it goes, and would roll back if it were cut off before it is idle again.
    let doomed = Arc::new(OnceLock::<&[u8]>::new());
    let last_bytes = doomed.clone();
    pump(&server, &client, move |reply| match last_bytes.get() {
        Some(end) => (!reply.ends_with(end)).then_some(false),
        None => Some(true),
    });
    // A transaction's statements and its commit may come in separate reads.
    let mut has_charged = false;
    pump(&client, &server, move |bytes| {
        let (state, text) = (state.upgrade()?, String::from_utf8_lossy(bytes));
        let mut state = state.lock().unwrap();
        state.requests += usize::from(!text.contains("INFO") && !text.contains("CONFIG"));
        has_charged |= text.contains("charge");
        let writes = text.contains("EVAL") || text.contains("COMMIT\0") && std::mem::take(&mut has_charged);
        match state.weather {
            Weather::Silent => return Some(false),
            Weather::CutEvery(nth) if writes && state.requests.is_multiple_of(nth) => {}
            Weather::CutThenSilent if writes => state.weather = Weather::Silent,
            _ => return Some(true),
        }
        state.cuts += 1;
        doomed.get_or_init(|| if text.contains("EVAL") { b"" } else { b"Z\0\0\0\x05I" });
        Some(true)
    });
}

/// Copies the bytes that `passes` lets through. Where it gives `None`, both ends are closed.
fn pump(from: &TcpStream, to: &TcpStream, mut passes: impl FnMut(&[u8]) -> Option<bool> + Send + 'static) {
    let [mut from, mut to] = [from, to].map(|stream| stream.try_clone().unwrap());
    let _ = to.set_nodelay(true);
    spawn(move || {
        let mut buffer = vec![0; 1 << 16];
        while let Ok(length @ 1..) = from.read(&mut buffer)
            && let Some(passes) = passes(&buffer[..length])
            && (!passes || to.write_all(&buffer[..length]).is_ok())
        {}
        let _ = [from, to].map(|stream| stream.shutdown(Shutdown::Both));
    });
}
