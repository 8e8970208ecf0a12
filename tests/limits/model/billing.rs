//! Random keys, lost answers, refunds and controls, played on a server and on a plain model of one account.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::{Arc, Mutex};

use fastrand::Rng;
use serde_json::{Value, json};
use tokio::sync::oneshot;
use tokio::task::JoinHandle;
use tokio::time::sleep;
use toolcat::store::{EntryKind, OwnLimits, Rate};
use toolcat::{Call, Caller, Clock, Failure, Reply, ServerBuilder, Store, ToolResult};

use crate::harness::{NOON, bundle, call, code, ms, seconds, time};

const CATALOG: &str = "
format: 1
name: till
unpaid_rate: unlimited
quotas: {orders: {resets: monthly}}
plans: {basic: {rate: 5/week, quotas: {orders: 4}, credits: {starting: 12}}}
errors: {SOLD_OUT: {message: It is sold out., retry_safe: true}}";

const TOOL: &str =
    "{name: order, description: Orders., effect: write, credits: 3, spends: [orders], timeout: 30d,
    idempotency: {keep: 30m}, errors: [SOLD_OUT], input: {properties: {item: {type: integer}}}}";

/// Each step takes long enough for a repeat to look at the call that it has joined.
const STEP: i64 = 250;
const MINUTE: i64 = 60_000;

#[derive(Clone, Copy, Debug, PartialEq)]
struct Request {
    token: usize,
    item: u8,
    key: Option<u8>,
}

#[derive(Clone, Copy, Debug)]
enum Step {
    Call(Request),
    /// A handler ends with this code, or `ok`.
    End(usize, &'static str),
    Hang(usize),
    Wait(i64),
    Refund(usize),
    Adjust(i64),
    SetQuota(u64, Option<i64>),
    SetRate(u32),
    Clear,
    Suspend(bool),
}

/// What a client has got: a code, or the number of the run whose result it is; and whether that is a replay.
type Answer = (String, bool);

struct Run {
    request: Request,
    /// The call that started it.
    call: usize,
    /// Its code, and when it ended.
    end: Option<(&'static str, i64)>,
    is_lost: bool,
    is_refunded: bool,
}

#[derive(Default)]
struct Model {
    now: i64,
    runs: Vec<Run>,
    /// Each call's request, and the run that it waits for or its answer. A client that has hung up has neither.
    calls: Vec<(Request, Option<Result<Answer, usize>>)>,
    adjusted: i64,
    quota: Option<(u64, i64)>,
    rate: Option<u32>,
    is_suspended: bool,
}

impl Run {
    fn code(&self) -> Option<&'static str> {
        self.end.map(|(code, _)| code)
    }

    fn is_repeated_by(&self, request: Request, now: i64) -> bool {
        let keep = if request.key.is_some() { 30 * MINUTE } else { 10 * MINUTE };
        let is_kept = self.end.is_none_or(|(code, at)| code != "SOLD_OUT" && now < at + keep);
        is_kept
            && if request.key.is_some() {
                self.request.key == request.key
            } else {
                self.is_lost && self.request == request
            }
    }
}

impl Model {
    fn count(&self, test: impl Fn(&Run) -> bool) -> i64 {
        self.runs.iter().filter(|run| test(run)).count() as i64
    }

    fn balance(&self) -> i64 {
        12 + self.adjusted - 3 * self.count(|run| run.code() == Some("ok") && !run.is_refunded)
    }

    fn free(&self) -> i64 {
        self.balance() - 3 * self.count(|run| run.end.is_none())
    }

    fn start(&mut self, id: usize) {
        let (request, refuse) = (self.calls[id].0, |code: &str| Ok((code.to_owned(), false)));
        let quota = self.quota.filter(|(_, until)| self.now < *until).map_or(4, |(limit, _)| limit as i64);
        self.calls[id].1 =
            Some(match self.runs.iter().rposition(|run| run.is_repeated_by(request, self.now)) {
                _ if self.is_suspended => refuse("ACCOUNT_SUSPENDED"),
                Some(run) if self.runs[run].request.item != request.item => refuse("IDEMPOTENCY_CONFLICT"),
                Some(run) => self.answer(run, id).ok_or(run),
                None if self.free() < 3 => refuse("INSUFFICIENT_CREDITS"),
                // Of two limits, a call hears of the one that lasts longer.
                None if self.count(|run| run.code().is_none_or(|code| code == "ok")) >= quota => {
                    refuse("QUOTA_EXCEEDED")
                }
                None if self.runs.len() >= self.rate.unwrap_or(5) as usize => refuse("RATE_LIMITED"),
                None => {
                    self.runs.push(Run { request, call: id, end: None, is_lost: false, is_refunded: false });
                    Err(self.runs.len() - 1)
                }
            });
    }

    /// What this call gets of a run that has ended. Once that is sent, the run's answer is no longer lost.
    fn answer(&mut self, run: usize, call: usize) -> Option<Answer> {
        let code = self.runs[run].code()?;
        self.runs[run].is_lost = false;
        Some((if code == "ok" { run.to_string() } else { code.to_owned() }, self.runs[run].call != call))
    }

    fn waiting_for(&self, run: usize) -> Vec<usize> {
        (0..self.calls.len()).filter(|id| self.calls[*id].1 == Some(Err(run))).collect()
    }

    fn end(&mut self, run: usize, code: &'static str) {
        self.runs[run].end = Some((code, self.now));
        for id in self.waiting_for(run) {
            if code == "SOLD_OUT" && self.runs[run].call != id {
                self.start(id);
            } else {
                self.calls[id].1 = self.answer(run, id).map(Ok);
            }
        }
    }

    /// The next step. It avoids those whose result depends on which of two waiting repeats looks first.
    fn choose(&self, random: &mut Rng) -> Step {
        let running = random
            .choice((0..self.runs.len()).filter(|run| self.runs[*run].end.is_none()).collect::<Vec<_>>());
        let has_twin = |id: &usize| {
            let request = self.calls[*id].0;
            let is_twin =
                |run: &Run| run.call != *id && run.request == request && (run.end.is_none() || run.is_lost);
            request.key.is_none() && self.runs.iter().any(is_twin)
        };
        let waiting =
            (0..self.calls.len()).filter(|id| matches!(self.calls[*id].1, Some(Err(_))) && !has_twin(id));
        let request = Request {
            token: random.usize(..5) / 4,
            item: random.u8(..5) / 4,
            key: random.choice([None, None, Some(0), Some(1)]).unwrap(),
        };
        let is_joined = |run: usize| self.waiting_for(run).iter().any(|id| *id != self.runs[run].call);
        let has_repeat = (0..self.runs.len()).any(is_joined);
        let would_crowd = (0..self.runs.len())
            .any(|run| is_joined(run) && self.runs[run].is_repeated_by(request, self.now));
        match (random.u8(..100), running, random.choice(waiting.collect::<Vec<_>>())) {
            (0..25, Some(run), _) => {
                Step::End(run, random.choice(["ok", "ok", "ok", "SOLD_OUT", "INTERNAL_ERROR"]).unwrap())
            }
            (25..40, _, Some(id)) => Step::Hang(id),
            (40..45, None, _) => Step::Wait(random.i64(1..20) * MINUTE + 30_000),
            (45..50, ..) => Step::Refund(random.usize(..3)),
            (50..54, ..) => Step::Adjust(random.i64(-9..9) | 1),
            // A waiting repeat keeps the controls that it came with.
            (54..57, ..) if !has_repeat => {
                Step::SetQuota(random.u64(..7), random.bool().then_some(5 * MINUTE))
            }
            (57..60, ..) if !has_repeat => Step::SetRate(random.u32(1..8)),
            (60..61, ..) if !has_repeat => Step::Clear,
            (61..64, ..) if !has_repeat => Step::Suspend(!self.is_suspended && random.bool()),
            _ if would_crowd => Step::Wait(0),
            _ => Step::Call(request),
        }
    }
}

pub async fn play(seeds: Range<u64>, store: Store) {
    // Each handler that has started, in order. It ends when it is told how.
    let handlers = Arc::new(Mutex::new(Vec::<Option<oneshot::Sender<&str>>>::new()));
    let registry = handlers.clone();
    let handle = move |_: Call, _: Value| {
        let ((sender, ending), mut started) = (oneshot::channel(), registry.lock().unwrap());
        let run = started.len();
        started.push(Some(sender));
        async move {
            match ending.await.unwrap() {
                "ok" => Ok(Reply::Content(run.to_string().into())),
                "SOLD_OUT" => Err(Failure::Declared { code: "SOLD_OUT", details: Default::default() }),
                _ => Err(Failure::Internal("it broke".into())),
            }
        }
    };
    let clock = Clock::tokio(time(NOON));
    let server =
        ServerBuilder::from_fn(bundle(CATALOG, &[TOOL]), handle).store(store.clone()).clock(clock.clone());
    let (server, mut seen) = (server.build().unwrap(), BTreeSet::new());
    for seed in seeds {
        // Far from the end of a month.
        clock.set(time(NOON));
        let (name, mut random, mut model) = (&*seed.to_string(), Rng::with_seed(seed), Model::default());
        store.create_account(name, None).await.unwrap();
        let (mut steps, mut charges) = (Vec::new(), Vec::new());
        let (mut sent, mut answers) = (BTreeMap::<usize, JoinHandle<ToolResult>>::new(), BTreeMap::new());
        while steps.len() < 24 || model.count(|run| run.end.is_none()) > 0 {
            let last_step = model.runs.iter().position(|run| run.end.is_none()).filter(|_| steps.len() >= 24);
            let step = last_step.map_or_else(|| model.choose(&mut random), |run| Step::End(run, "ok"));
            steps.push(step);
            match step {
                Step::Call(request @ Request { token, item, key }) => {
                    let client = server.client().with_caller(Caller::new(name, token.to_string()));
                    let arguments = json!({"item": item, "idempotency_key": key.map(|key| key.to_string())});
                    sent.insert(
                        model.calls.len(),
                        tokio::spawn(async move { call(&client, "order", arguments).await }),
                    );
                    model.calls.push((request, None));
                    model.start(model.calls.len() - 1);
                }
                Step::End(run, code) => {
                    handlers.lock().unwrap()[run].take().unwrap().send(code).unwrap();
                    charges.extend((code == "ok").then_some(run));
                    model.end(run, code);
                }
                Step::Hang(id) => {
                    sent.remove(&id).unwrap().abort();
                    model.calls[id].1 = None;
                    model.runs.iter_mut().filter(|run| run.call == id).for_each(|run| run.is_lost = true);
                }
                Step::Wait(length) => {
                    clock.advance(ms(length as u64));
                    model.now += length;
                }
                Step::Refund(nth) if nth < charges.len() => {
                    let ledger = store.ledger(name, usize::MAX).await.unwrap();
                    let charge =
                        ledger.iter().rev().filter(|entry| entry.kind == EntryKind::Charge).nth(nth).unwrap();
                    let was_refunded = std::mem::replace(&mut model.runs[charges[nth]].is_refunded, true);
                    assert_eq!(store.refund(charge.id, None).await.unwrap().added, !was_refunded);
                }
                Step::Refund(_) => {}
                Step::Adjust(credits) => {
                    let adjusted =
                        store.adjust(name, credits, &format!("{name} {}", steps.len()), None).await;
                    assert_eq!(adjusted.is_ok(), model.free() + credits >= 0, "seed {seed}: {steps:?}");
                    model.adjusted += if adjusted.is_ok() { credits } else { 0 };
                }
                Step::SetQuota(limit, length) => {
                    let until = length.map(|length| clock.now() + ms(length as u64));
                    let limits =
                        OwnLimits { rates: None, quotas: [("orders".into(), Some(limit))].into(), until };
                    store.set_limits(name, limits, None).await.unwrap();
                    model.quota = Some((limit, length.map_or(i64::MAX, |length| model.now + length)));
                }
                Step::SetRate(calls) => {
                    let rates = Some(vec![Rate { calls, window: seconds(7 * 24 * 3600) }]);
                    store.set_limits(name, OwnLimits { rates, ..OwnLimits::default() }, None).await.unwrap();
                    model.rate = Some(calls);
                }
                Step::Clear => {
                    (model.quota, model.rate) =
                        store.clear_limits(name, None).await.map(|_| (None, None)).unwrap()
                }
                Step::Suspend(true) => model.is_suspended = store.suspend(name, None).await.is_ok(),
                Step::Suspend(false) => model.is_suspended = store.resume(name, None).await.is_err(),
            }
            sleep(ms(STEP as u64)).await;
            model.now += STEP;
            for (id, task) in Vec::from_iter(sent.extract_if(.., |_, task| task.is_finished())) {
                let result = task.await.unwrap();
                answers.insert(
                    id,
                    (
                        if result.is_error { code(&result) } else { result.text() }.to_owned(),
                        result.is_replay,
                    ),
                );
                seen.insert((code(&result).to_owned(), result.is_replay));
            }
            let expected =
                model.calls.iter().enumerate().filter_map(|(id, call)| Some((id, call.1.clone()?.ok()?)));
            let (info, runs) = (store.account(name).await.unwrap(), handlers.lock().unwrap().len());
            assert_eq!(
                (&answers, runs, info.balance as i64, (info.balance - info.reserved) as i64),
                (&expected.collect(), model.runs.len(), model.balance(), model.free()),
                "seed {seed}: {steps:?}"
            );
        }
        let sum: i64 = store.ledger(name, usize::MAX).await.unwrap().iter().map(|entry| entry.amount).sum();
        assert_eq!(sum, model.balance());
        handlers.lock().unwrap().clear();
    }
    assert_eq!(seen.len(), 10, "the steps must bring about every answer: {seen:?}");
}
