//! A catalog of fixed shape and random numbers.

use fastrand::Rng;
use toolcat::Bundle;

/// Steps happen on multiples of 100 ms. These keep time-outs and the ends of waits off them, and off
/// each other, so that no two things happen at once.
pub const TIMEOUT: i64 = 2002;
pub const QUEUE: i64 = 1001;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tool {
    /// A free read that spends the daily quota, and the hourly one if it is `deep`.
    Look,
    /// A read that costs 1 credit and 2 a unit, at most 7. It has a rate of its own.
    Scan,
    /// A write that costs 3 and spends the daily quota. It shares a lane with `Scan` and never waits.
    Save,
}

impl Tool {
    pub fn name(self) -> &'static str {
        ["look", "scan", "save"][self as usize]
    }
}

#[derive(Debug)]
pub struct Numbers {
    pub session_cap: usize,
    pub token_cap: usize,
    pub server_cap: usize,
    pub look_slots: usize,
    pub shared_slots: usize,
    pub server_per_5s: usize,
    pub basic_per_1s: usize,
    pub basic_per_10s: usize,
    pub scans_per_3s: usize,
    pub unpaid_per_8s: usize,
    pub daily: usize,
    pub hourly: usize,
    pub basic_starting: u64,
    pub paid_monthly: u64,
}

impl Numbers {
    pub fn random(random: &mut Rng) -> Self {
        Self {
            session_cap: random.usize(2..5),
            token_cap: random.usize(3..6),
            server_cap: random.usize(4..9),
            look_slots: random.usize(1..3),
            shared_slots: random.usize(1..3),
            server_per_5s: random.usize(5..14),
            basic_per_1s: random.usize(2..5),
            basic_per_10s: random.usize(4..9),
            scans_per_3s: random.usize(1..4),
            unpaid_per_8s: random.usize(1..4),
            daily: random.usize(2..7),
            hourly: random.usize(1..3),
            basic_starting: random.u64(5..25),
            paid_monthly: random.u64(1..9) * 3,
        }
    }

    pub fn bundle(&self) -> Bundle {
        let Self { session_cap, token_cap, server_cap, look_slots, shared_slots, daily, hourly, .. } = self;
        let Self { server_per_5s, basic_per_1s, basic_per_10s, scans_per_3s, unpaid_per_8s, .. } = self;
        let Self { basic_starting, paid_monthly, .. } = self;
        let catalog = format!(
            "format: 1
name: model
defaults: {{timeout: {TIMEOUT}ms, queue: {QUEUE}ms}}
unpaid_rate: {unpaid_per_8s}/8s
limits:
  - {{per: session, concurrent: {session_cap}, error: SESSION_CAP}}
  - {{per: token, concurrent: {token_cap}, error: TOKEN_CAP}}
  - {{per: server, concurrent: {server_cap}, error: SERVER_CAP}}
  - {{per: server, rate: {server_per_5s}/5s}}
quotas: {{daily: {{resets: daily}}, hourly: {{resets: hourly}}}}
plans:
  basic:
    rate: [{basic_per_1s}/1s, {basic_per_10s}/10s]
    quotas: {{daily: {daily}, hourly: {hourly}}}
    credits: {{starting: {basic_starting}}}
  paid:
    rate_without_credits: basic
    quotas: {{daily: unlimited, hourly: {hourly}}}
    credits: {{monthly: {paid_monthly}}}
errors:
  LANE_FULL: {{extends: SESSION_BUSY}}
  SESSION_CAP: {{extends: SESSION_BUSY}}
  TOKEN_CAP: {{extends: ACCOUNT_BUSY}}
  SERVER_CAP: {{extends: ACCOUNT_BUSY}}"
        );
        let lane =
            format!("concurrency: {{max: {shared_slots}, per: account, lane: shared, error: LANE_FULL}}");
        let tool = |name: &str, limits: String| {
            let input = "{properties: {id: {type: integer}, work: {type: integer}, deep: {type: boolean}}}";
            format!("{{name: {name}, description: A tool., input: {input}, {limits}}}")
        };
        let tools = [
            tool(
                "look",
                format!(
                    "effect: read, concurrency: {{max: {look_slots}, error: LANE_FULL}}, spends: [daily, {{quota: hourly, when: {{deep: true}}}}]"
                ),
            ),
            tool(
                "scan",
                format!(
                    "effect: read, {lane}, credits: {{base: 1, each: 2, per: unit, max: 7}}, rate: {scans_per_3s}/3s, rate_per: token"
                ),
            ),
            tool("save", format!("effect: write, {lane}, queue: 0s, credits: 3, spends: [daily]")),
        ];
        crate::harness::bundle(&catalog, &tools.each_ref().map(String::as_str))
    }
}
