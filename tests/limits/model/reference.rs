//! The rules, as plainly as they can be put: one list of calls, counted anew for every question.
//!
//! Times are milliseconds.

use super::catalog::{Numbers, QUEUE, TIMEOUT, Tool};

pub const HOUR: i64 = 3_600_000;
pub const DAY: i64 = 24 * HOUR;

/// What a client and a handler can see of a call.
#[derive(Clone, Debug, PartialEq)]
pub enum State {
    Waiting,
    Running,
    Succeeded {
        cost: u64,
        balance: u64,
    },
    Failed {
        code: String,
        wait: Option<i64>,
    },
    /// It is over, and its client had gone.
    Unheard,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ending {
    Success,
    Error,
    Panic,
    Timeout,
    Cancel,
}

/// Eight MCP sessions: two for each token, and two tokens for each account.
#[derive(Clone, Copy, Debug)]
pub struct Request {
    pub session: usize,
    pub tool: Tool,
    pub deep: bool,
    pub work: u64,
}

impl Request {
    pub fn token(&self) -> usize {
        self.session / 2
    }

    pub fn account(&self) -> usize {
        self.session / 4
    }

    fn reserves(&self) -> u64 {
        [0, 7, 3][self.tool as usize]
    }

    fn shares_lane_with(&self, other: &Self) -> bool {
        match (self.tool, other.tool) {
            (Tool::Look, Tool::Look) => self.session == other.session,
            (Tool::Look, _) | (_, Tool::Look) => false,
            _ => self.account() == other.account(),
        }
    }

    /// The lengths of the quotas that it spends.
    fn quotas(&self) -> &'static [i64] {
        match (self.tool, self.deep) {
            (Tool::Look, true) => &[DAY, HOUR],
            (Tool::Look | Tool::Save, _) => &[DAY],
            (Tool::Scan, _) => &[],
        }
    }
}

#[derive(Debug)]
pub struct Call {
    pub request: Request,
    pub state: State,
    pub client_gone: bool,
    /// When it stops waiting or running, by the timers.
    deadline: i64,
    admitted_at: Option<i64>,
    under_basic_rates: bool,
    unpaid_at: Option<i64>,
    /// The length and the end of each period that it was admitted in.
    periods: Vec<(i64, i64)>,
    refunded: bool,
}

#[derive(Debug)]
pub struct Account {
    pub paid: bool,
    monthly: u64,
    lasting: u64,
    month: i64,
}

pub struct Model<'a> {
    numbers: &'a Numbers,
    pub calls: Vec<Call>,
    pub accounts: Vec<Account>,
    /// What tokio's timers have counted.
    timers: i64,
    /// The time that has passed, jumps included.
    passed: i64,
    /// The date.
    pub wall: i64,
}

impl<'a> Model<'a> {
    pub fn new(numbers: &'a Numbers, wall: i64, paid: [bool; 2]) -> Self {
        let account = |paid| {
            let (monthly, lasting) =
                if paid { (numbers.paid_monthly, 0) } else { (0, numbers.basic_starting) };
            Account { paid, monthly, lasting, month: month(wall) }
        };
        Self { numbers, calls: Vec::new(), accounts: paid.map(account).into(), timers: 0, passed: 0, wall }
    }

    pub fn call(&mut self, request: Request) {
        let present = |same: &dyn Fn(&Request) -> bool| {
            let present =
                self.calls.iter().filter(|call| matches!(call.state, State::Waiting | State::Running));
            present.filter(|call| same(&call.request)).count()
        };
        let slots =
            if request.tool == Tool::Look { self.numbers.look_slots } else { self.numbers.shared_slots };
        let lane_is_full = present(&|other| request.shares_lane_with(other)) >= slots;
        let busy = [
            ("SESSION_CAP", present(&|other| other.session == request.session) >= self.numbers.session_cap),
            ("TOKEN_CAP", present(&|other| other.token() == request.token()) >= self.numbers.token_cap),
            ("SERVER_CAP", present(&|_| true) >= self.numbers.server_cap),
            ("LANE_FULL", lane_is_full && request.tool == Tool::Save),
        ];
        let busy = busy.iter().find(|(_, full)| *full).map(|(code, _)| failed(code, None));
        let state =
            busy.or_else(|| self.obstacle(&request).filter(|_| lane_is_full)).unwrap_or(State::Waiting);
        let starts = state == State::Waiting && !lane_is_full;
        self.calls.push(Call {
            request,
            state,
            client_gone: false,
            deadline: self.timers + QUEUE,
            admitted_at: None,
            under_basic_rates: false,
            unpaid_at: None,
            periods: Vec::new(),
            refunded: false,
        });
        if starts {
            self.start(self.calls.len() - 1);
        }
    }

    /// Runs a call that has a slot, if its other limits allow. It says whether they do.
    fn start(&mut self, id: usize) -> bool {
        let request = self.calls[id].request;
        self.renew(request.account());
        if let Some(refusal) = self.obstacle(&request) {
            self.calls[id].state = refusal;
            return false;
        }
        let periods =
            request.quotas().iter().map(|length| (*length, self.period(request.account(), *length)));
        self.calls[id] = Call {
            state: State::Running,
            deadline: self.timers + TIMEOUT,
            admitted_at: Some(self.passed),
            under_basic_rates: self.has_basic_rates(request.account()),
            periods: periods.collect(),
            ..self.calls[id]
        };
        true
    }

    fn obstacle(&self, request: &Request) -> Option<State> {
        let (numbers, account) = (self.numbers, request.account());
        if request.reserves() > self.balance(account) - self.reserved(account) {
            return Some(failed("INSUFFICIENT_CREDITS", None));
        }
        let mut waits = Vec::new();
        for &length in request.quotas() {
            let limit = if length == HOUR { numbers.hourly } else { numbers.daily };
            if self.used(account, length) >= limit && !(length == DAY && self.accounts[account].paid) {
                waits.push(("QUOTA_EXCEEDED", self.period(account, length) - self.wall));
            }
        }
        let mut window = |applies: bool, limit: usize, length: i64, time: &dyn Fn(&Call) -> Option<i64>| {
            let mut times: Vec<_> =
                self.calls.iter().filter_map(time).filter(|at| at + length > self.passed).collect();
            times.sort_unstable();
            if applies && times.len() >= limit {
                waits.push(("RATE_LIMITED", times[times.len() - limit] + length - self.passed));
            }
        };
        let own = |call: &Call| call.request.account() == account;
        let basic = |call: &Call| call.admitted_at.filter(|_| own(call) && call.under_basic_rates);
        let scans = |call: &Call| {
            call.admitted_at
                .filter(|_| call.request.tool == Tool::Scan && call.request.token() == request.token())
        };
        window(true, numbers.server_per_5s, 5000, &|call| call.admitted_at);
        window(self.has_basic_rates(account), numbers.basic_per_1s, 1000, &basic);
        window(self.has_basic_rates(account), numbers.basic_per_10s, 10_000, &basic);
        window(request.tool == Tool::Scan, numbers.scans_per_3s, 3000, &scans);
        window(request.reserves() > 0, numbers.unpaid_per_8s, 8000, &|call| {
            call.unpaid_at.filter(|_| own(call))
        });
        waits.into_iter().min_by_key(|(_, wait)| -wait).map(|(code, wait)| failed(code, Some(wait)))
    }

    pub fn cancel(&mut self, id: usize) {
        self.calls[id].client_gone = true;
        match self.calls[id].state {
            State::Running if self.calls[id].request.tool == Tool::Save => {}
            State::Running => self.end(id, Ending::Cancel),
            _ => self.calls[id].state = State::Unheard,
        }
    }

    pub fn end(&mut self, id: usize, ending: Ending) {
        let request = self.calls[id].request;
        let cost = match (ending, request.tool) {
            (Ending::Success, Tool::Scan) => (1 + 2 * request.work).min(7),
            (Ending::Cancel, Tool::Scan) => (2 * request.work).min(7),
            (Ending::Success, Tool::Save) => 3,
            _ => 0,
        };
        let account = &mut self.accounts[request.account()];
        account.lasting -= cost.saturating_sub(account.monthly);
        account.monthly = account.monthly.saturating_sub(cost);
        let call = &mut self.calls[id];
        call.refunded = !matches!(ending, Ending::Success | Ending::Cancel);
        call.unpaid_at = (request.reserves() > 0 && cost == 0).then_some(self.passed);
        call.state = match ending {
            _ if call.client_gone => State::Unheard,
            Ending::Success => State::Succeeded { cost, balance: account.monthly + account.lasting },
            Ending::Timeout if request.tool == Tool::Save => failed("WRITE_OUTCOME_UNKNOWN", None),
            Ending::Timeout => failed("TIMEOUT", None),
            _ => failed("INTERNAL_ERROR", None),
        };
        let is_next = |call: &Call| call.state == State::Waiting && call.request.shares_lane_with(&request);
        while self.calls.iter().position(is_next).is_some_and(|next| !self.start(next)) {}
    }

    /// Lets time pass, and timers fire.
    pub fn wait(&mut self, length: i64) {
        let end = self.timers + length;
        loop {
            let due = |(_, call): &(usize, &Call)| {
                matches!(call.state, State::Waiting | State::Running) && call.deadline <= end
            };
            let next = self.calls.iter().enumerate().filter(due).map(|(id, call)| (call.deadline, id)).min();
            let until = next.map_or(end, |(deadline, _)| deadline);
            self.jump(until - self.timers);
            self.timers = until;
            match next {
                Some((_, id)) if self.calls[id].state == State::Running => self.end(id, Ending::Timeout),
                Some((_, id)) => self.calls[id].state = failed("LANE_FULL", None),
                None => return,
            }
        }
    }

    /// Lets time pass for the limits alone.
    pub fn jump(&mut self, length: i64) {
        self.passed += length;
        self.wall += length;
    }

    pub fn top_up(&mut self, account: usize, credits: u64) {
        self.renew(account);
        self.accounts[account].lasting += credits;
    }

    fn renew(&mut self, account: usize) {
        self.accounts[account].monthly = self.monthly(account);
        self.accounts[account].month = self.accounts[account].month.max(month(self.wall));
    }

    fn monthly(&self, account: usize) -> u64 {
        let account = &self.accounts[account];
        if account.paid && month(self.wall) > account.month {
            self.numbers.paid_monthly
        } else {
            account.monthly
        }
    }

    pub fn balance(&self, account: usize) -> u64 {
        self.monthly(account) + self.accounts[account].lasting
    }

    fn reserved(&self, account: usize) -> u64 {
        self.calls_of(account)
            .filter(|call| call.state == State::Running)
            .map(|call| call.request.reserves())
            .sum()
    }

    fn has_basic_rates(&self, account: usize) -> bool {
        !self.accounts[account].paid || self.balance(account) == 0
    }

    /// The end of the account's period: that of today, or a later one that it has already been in.
    fn period(&self, account: usize, length: i64) -> i64 {
        let periods =
            self.calls_of(account).flat_map(|call| &call.periods).filter(|period| period.0 == length);
        periods.map(|period| period.1).fold((self.wall / length + 1) * length, i64::max)
    }

    pub fn used(&self, account: usize, length: i64) -> usize {
        let period = (length, self.period(account, length));
        self.calls_of(account).filter(|call| !call.refunded && call.periods.contains(&period)).count()
    }

    fn calls_of(&self, account: usize) -> impl Iterator<Item = &Call> {
        self.calls.iter().filter(move |call| call.request.account() == account)
    }
}

fn failed(code: &str, wait: Option<i64>) -> State {
    State::Failed { code: code.to_owned(), wait }
}

pub fn month(wall: i64) -> i64 {
    let date = jiff::tz::Offset::UTC.to_datetime(jiff::Timestamp::from_millisecond(wall).unwrap());
    i64::from(date.year()) * 12 + i64::from(date.month())
}
