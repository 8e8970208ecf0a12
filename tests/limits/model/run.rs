//! Plays random steps on a server and on the model, and compares them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex};
use std::time::UNIX_EPOCH;

use fastrand::Rng;
use serde_json::{Value, json};
use tokio::sync::oneshot;
use tokio::task::JoinHandle;
use tokio::time::sleep;
use toolcat::{Call, Caller, Client, Clock, Failure, Reply, Server, ServerBuilder, Store, ToolResult};

use super::catalog::{Numbers, Tool};
use super::reference::{DAY, Ending, HOUR, Model, Request, State, month};
use crate::harness::{NOON, call, code, details, ms, time};

const INTERLEAVINGS_PER_CATALOG: u64 = 50;
const STEPS: usize = 16;

/// The handlers that have started, by the id of their call. Each ends when it is told how.
type Handlers = Arc<Mutex<BTreeMap<usize, oneshot::Sender<Ending>>>>;

#[derive(Clone, Copy, Debug)]
enum Step {
    Call(Request),
    End(usize, Ending),
    Cancel(usize),
    Wait(i64),
    Jump(i64),
    Rewind(i64),
    TopUp(usize, u64),
}

/// Plays interleavings from this seed on. Each catalog gets a new store.
pub async fn play(first_seed: u64, interleavings: u64, new_store: impl Fn(u64) -> Store) {
    let mut seen = BTreeSet::new();
    for first in (first_seed..first_seed + interleavings).step_by(INTERLEAVINGS_PER_CATALOG as usize) {
        let stage = Stage::new(Numbers::random(&mut Rng::with_seed(first)), new_store(first));
        for seed in first..first + INTERLEAVINGS_PER_CATALOG {
            seen.extend(stage.play(seed).await.into_iter().filter_map(|state| match state {
                State::Failed { code, .. } => Some(code),
                _ => None,
            }));
        }
    }
    assert_eq!(seen.len(), 10, "the steps must bring about every refusal and failure: {seen:?}");
}

struct Stage {
    numbers: Numbers,
    server: Server,
    store: Store,
    clock: Clock,
    handlers: Handlers,
}

/// A call as its client has it.
enum Sent {
    Pending(JoinHandle<ToolResult>),
    Answered(State),
    Cancelled,
}

impl Stage {
    fn new(numbers: Numbers, store: Store) -> Self {
        let (handlers, clock) = (Handlers::default(), Clock::tokio(time(NOON)));
        let registry = handlers.clone();
        let handle = move |call: Call, arguments: Value| {
            let (sender, ending) = oneshot::channel();
            registry.lock().unwrap().insert(arguments["id"].as_u64().unwrap() as usize, sender);
            call.report_work(arguments["work"].as_u64().unwrap());
            async move {
                match ending.await.unwrap() {
                    Ending::Success => Ok(Reply::Content("done".into())),
                    // Unlike `panic!`, this prints nothing.
                    Ending::Panic => std::panic::resume_unwind(Box::new(())),
                    _ => Err(Failure::Internal("it broke".into())),
                }
            }
        };
        let server =
            ServerBuilder::from_fn(numbers.bundle(), handle).store(store.clone()).clock(clock.clone());
        Self { server: server.build().unwrap(), numbers, store, clock, handlers }
    }

    /// Plays one interleaving with two new accounts, and returns how its calls ended.
    async fn play(&self, seed: u64) -> Vec<State> {
        let mut random = Rng::with_seed(seed);
        let wall = self.clock.now().duration_since(UNIX_EPOCH).unwrap().as_millis() as i64;
        let mut model = Model::new(&self.numbers, wall, [random.bool(), random.bool()]);
        let plan = |account: usize| if model.accounts[account].paid { "paid" } else { "basic" };
        let caller = |token: usize| {
            Caller::new(format!("{seed}-{}", token / 2), token.to_string()).with_plan(plan(token / 2))
        };
        let callers = [0, 1, 2, 3].map(caller);
        for caller in callers.iter().step_by(2) {
            self.store.create_account(&caller.account, caller.plan.as_deref()).await.unwrap();
        }
        let clients: Vec<Client> =
            (0..8).map(|session| self.server.client().with_caller(callers[session / 2].clone())).collect();

        let (mut steps, mut sent) = (Vec::new(), Vec::new());
        for turn in 0..=STEPS {
            // The last step ends every call, and empties the server's window for the next interleaving.
            let step = if turn == STEPS { Step::Wait(10_000) } else { choose(&mut random, &model) };
            steps.push(step);
            let mut pause = 100;
            match step {
                Step::Call(request) => {
                    let arguments = json!({"id": sent.len(), "work": request.work, "deep": request.deep});
                    let client = clients[request.session].clone();
                    sent.push(Sent::Pending(tokio::spawn(async move {
                        call(&client, request.tool.name(), arguments).await
                    })));
                    model.call(request);
                }
                Step::End(id, ending) => {
                    self.handlers.lock().unwrap().remove(&id).unwrap().send(ending).unwrap();
                    model.end(id, ending);
                }
                Step::Cancel(id) => {
                    if let Sent::Pending(task) = std::mem::replace(&mut sent[id], Sent::Cancelled) {
                        task.abort();
                    }
                    model.cancel(id);
                }
                Step::Wait(length) => pause = length,
                Step::Jump(length) => {
                    self.clock.advance(ms(length as u64));
                    model.jump(length);
                }
                Step::Rewind(length) => {
                    self.clock.step_back(ms(length as u64));
                    model.wall -= length;
                }
                Step::TopUp(account, credits) => {
                    self.store
                        .add_credits(&callers[account * 2].account, credits, &format!("{seed}-{turn}"))
                        .await
                        .unwrap();
                    model.top_up(account, credits);
                }
            }
            sleep(ms(pause as u64)).await;
            model.wait(pause);
            for (id, sent) in sent.iter_mut().enumerate() {
                let state = self.observe(id, sent).await;
                assert_eq!(
                    state, model.calls[id].state,
                    "call {id} of seed {seed}: {steps:?} on {:?}",
                    self.numbers
                );
            }
        }
        for (token, caller) in callers.iter().enumerate().step_by(2) {
            self.check_books(caller, &model, token / 2).await;
        }
        self.handlers.lock().unwrap().clear();
        model.calls.into_iter().map(|call| call.state).collect()
    }

    async fn observe(&self, id: usize, sent: &mut Sent) -> State {
        if let Sent::Pending(task) = sent
            && task.is_finished()
        {
            *sent = Sent::Answered(answer(&task.await.unwrap()));
        }
        match sent {
            _ if self.handlers.lock().unwrap().get(&id).is_some_and(|handler| !handler.is_closed()) => {
                State::Running
            }
            Sent::Pending(_) => State::Waiting,
            Sent::Answered(state) => state.clone(),
            Sent::Cancelled => State::Unheard,
        }
    }

    async fn check_books(&self, caller: &Caller, model: &Model<'_>, account: usize) {
        let report = self.server.limiter().account_report(caller).await.unwrap();
        let found =
            ["/balance", "/quotas/0/used", "/quotas/1/used", "/concurrency/0/used", "/concurrency/1/used"];
        let expected =
            [model.balance(account), model.used(account, DAY) as u64, model.used(account, HOUR) as u64, 0, 0];
        assert_eq!(found.map(|at| report.pointer(at).unwrap().as_u64().unwrap()), expected, "{caller:?}");
        // A change of plan, even to the same one, writes the grants that are due.
        let info = self.store.set_plan(&caller.account, caller.plan.as_deref().unwrap()).await.unwrap();
        let sum: i64 = self
            .store
            .ledger(&caller.account, usize::MAX)
            .await
            .unwrap()
            .iter()
            .map(|entry| entry.amount)
            .sum();
        assert_eq!((sum as u64, info.reserved), (model.balance(account), 0), "{caller:?}");
    }
}

fn answer(result: &ToolResult) -> State {
    let wait = || details(result)["suggested_backoff_ms"].as_i64();
    match code(result) {
        "ok" => State::Succeeded { cost: result.cost.unwrap(), balance: result.balance.unwrap() },
        code @ ("RATE_LIMITED" | "QUOTA_EXCEEDED") => State::Failed { code: code.to_owned(), wait: wait() },
        code => State::Failed { code: code.to_owned(), wait: None },
    }
}

fn choose(random: &mut Rng, model: &Model<'_>) -> Step {
    let ids = |wanted: &dyn Fn(&super::reference::Call) -> bool| -> Vec<usize> {
        (0..model.calls.len()).filter(|id| wanted(&model.calls[*id])).collect()
    };
    let running = random.choice(ids(&|call| call.state == State::Running));
    let heard = random
        .choice(ids(&|call| matches!(call.state, State::Waiting | State::Running) && !call.client_gone));
    let endings = [Ending::Success, Ending::Success, Ending::Success, Ending::Error, Ending::Panic];
    match (random.u8(..100), running, heard) {
        (0..22, Some(id), _) => Step::End(id, random.choice(endings).unwrap()),
        (22..30, _, Some(id)) => Step::Cancel(id),
        (30..36, ..) => Step::Wait(random.i64(1..25) * 100),
        (36..39, ..) => {
            // To just before the end of an hour, a day or a month.
            let length = random.choice([HOUR, DAY, DAY]).unwrap();
            let mut end = (model.wall / length + 1) * length;
            if length == DAY && random.bool() {
                end = (0..).map(|days| end + days * DAY).find(|end| month(*end) > month(model.wall)).unwrap();
            }
            Step::Jump((end - model.wall - random.i64(0..6) * 100).max(0))
        }
        (39..42, ..) => Step::Rewind(random.i64(1..30) * 100),
        (42..44, ..) => Step::TopUp(random.usize(..2), random.u64(1..9)),
        _ => Step::Call(Request {
            // Mostly the same few, so that they crowd each other.
            session: random.choice([0, 0, 0, 0, 1, 1, 2, 3, 4, 4, 5, 6, 7]).unwrap(),
            tool: random.choice([Tool::Look, Tool::Scan, Tool::Save]).unwrap(),
            deep: random.bool(),
            work: random.u64(..5),
        }),
    }
}
