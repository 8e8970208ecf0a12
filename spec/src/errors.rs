use serde::{Deserialize, Serialize};

use crate::Localized;

/// A position in the catalog's list of errors.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ErrorId(pub usize);

/// A position in the catalog's list of notices.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct NoticeId(pub usize);

/// An error that a call can end with.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ErrorSpec {
    /// The stable code on the wire.
    pub code: String,
    /// The status that a REST API would answer with.
    pub http_status: u16,
    /// Whether a repeat may succeed.
    pub retryable: bool,
    /// Whether a repeat cannot apply an effect twice. Where the catalog is silent, that holds of a
    /// call that was refused before it ran, and of an idempotent tool.
    pub retry_safe: Option<bool>,
    /// For people. A template for [`Locale::fill`](crate::Locale::fill).
    pub message: Localized,
    /// The next step, for the model. A template like `message`.
    pub hint: Localized,
}

impl ErrorSpec {
    /// Whether a caller is told that it may repeat the call. After a write that ran and is not
    /// idempotent, that takes the catalog's word that this error leaves nothing applied.
    pub fn is_retryable(&self, call_is_safe: bool) -> bool {
        self.retryable && (call_is_safe || self.retry_safe == Some(true))
    }
}

/// A normal result that asks for something before the tool can run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NoticeSpec {
    /// The word that starts the result's text.
    pub code: String,
    /// A template that may use `{inputs}` and `{url}`.
    pub message: Localized,
    /// A page where a person can supply what is missing.
    pub url: Option<String>,
}

/// A failure that the server itself reports.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Builtin {
    /// The arguments do not fit the input schema.
    InvalidArguments,
    /// Too many calls at once in an MCP session, or of one tool.
    SessionBusy,
    /// Too many calls at once for a token, an account or the server.
    AccountBusy,
    /// A rate window is full.
    RateLimited,
    /// A quota is used up.
    QuotaExceeded,
    /// The balance does not cover the call.
    InsufficientCredits,
    /// The page lies past the rows that the plan allows.
    PageTooDeep,
    /// A read reached its time limit.
    Timeout,
    /// A write ended with no result, and may have been applied.
    WriteOutcomeUnknown,
    /// Something that the call needs is down for now.
    Unavailable,
    /// A fault of the service.
    InternalError,
    /// The caller's plan does not include the tool.
    PlanRequired,
    /// An operator has suspended the account.
    AccountSuspended,
    /// An operator has taken the tool out of service.
    ToolDisabled,
    /// An idempotency key has come again with another tool or other arguments.
    IdempotencyConflict,
    /// The call is a repeat of one whose result was too large to keep.
    ResultNotKept,
    /// The call needs a confirmation, and the client cannot ask for one.
    CannotConfirm,
    /// The person has declined a question, or dismissed it.
    Declined,
    /// The account has no job with this id.
    JobNotFound,
    /// The job was cancelled.
    JobCancelled,
}

impl Builtin {
    /// Each of them, in the order of their ids.
    pub const ALL: [Self; 20] = [
        Self::InvalidArguments,
        Self::SessionBusy,
        Self::AccountBusy,
        Self::RateLimited,
        Self::QuotaExceeded,
        Self::InsufficientCredits,
        Self::PageTooDeep,
        Self::Timeout,
        Self::WriteOutcomeUnknown,
        Self::Unavailable,
        Self::InternalError,
        Self::PlanRequired,
        Self::AccountSuspended,
        Self::ToolDisabled,
        Self::IdempotencyConflict,
        Self::ResultNotKept,
        Self::CannotConfirm,
        Self::Declined,
        Self::JobNotFound,
        Self::JobCancelled,
    ];

    /// Whether a catalog may use its code for an error of its own, as format 1 did not reserve it.
    pub const fn is_free_code(self) -> bool {
        self as usize > Self::InternalError as usize
    }

    /// The id of the error that stands for this refusal in any catalog.
    pub const fn id(self) -> ErrorId {
        ErrorId(self as usize)
    }

    /// Its code, unless a catalog replaces it.
    pub const fn code(self) -> &'static str {
        match self {
            Self::InvalidArguments => "INVALID_ARGUMENTS",
            Self::SessionBusy => "SESSION_BUSY",
            Self::AccountBusy => "ACCOUNT_BUSY",
            Self::RateLimited => "RATE_LIMITED",
            Self::QuotaExceeded => "QUOTA_EXCEEDED",
            Self::InsufficientCredits => "INSUFFICIENT_CREDITS",
            Self::PageTooDeep => "PAGE_TOO_DEEP",
            Self::Timeout => "TIMEOUT",
            Self::WriteOutcomeUnknown => "WRITE_OUTCOME_UNKNOWN",
            Self::Unavailable => "UNAVAILABLE",
            Self::InternalError => "INTERNAL_ERROR",
            Self::PlanRequired => "PLAN_REQUIRED",
            Self::AccountSuspended => "ACCOUNT_SUSPENDED",
            Self::ToolDisabled => "TOOL_DISABLED",
            Self::IdempotencyConflict => "IDEMPOTENCY_CONFLICT",
            Self::ResultNotKept => "RESULT_NOT_KEPT",
            Self::CannotConfirm => "CANNOT_CONFIRM",
            Self::Declined => "DECLINED",
            Self::JobNotFound => "JOB_NOT_FOUND",
            Self::JobCancelled => "JOB_CANCELLED",
        }
    }

    /// Its HTTP status, unless a catalog replaces it.
    pub const fn http_status(self) -> u16 {
        match self {
            Self::InvalidArguments | Self::PageTooDeep => 400,
            Self::InsufficientCredits => 402,
            Self::PlanRequired | Self::AccountSuspended => 403,
            Self::JobNotFound => 404,
            Self::IdempotencyConflict | Self::Declined | Self::JobCancelled => 409,
            Self::CannotConfirm => 428,
            Self::ResultNotKept => 410,
            Self::SessionBusy | Self::AccountBusy | Self::RateLimited | Self::QuotaExceeded => 429,
            Self::InternalError => 500,
            Self::Unavailable | Self::ToolDisabled => 503,
            Self::Timeout | Self::WriteOutcomeUnknown => 504,
        }
    }

    /// Whether a repeat may succeed, unless a catalog says otherwise.
    pub const fn retryable(self) -> bool {
        matches!(
            self,
            Self::SessionBusy
                | Self::AccountBusy
                | Self::RateLimited
                | Self::QuotaExceeded
                | Self::Timeout
                | Self::Unavailable
        )
    }

    /// The fields that the server adds to the details of this refusal.
    pub const fn details(self) -> &'static [&'static str] {
        match self {
            Self::InvalidArguments => &["validation_errors"],
            Self::SessionBusy | Self::AccountBusy => &["limit", "retry_after", "suggested_backoff_ms"],
            Self::RateLimited => &["limit", "window_seconds", "retry_after", "suggested_backoff_ms"],
            Self::QuotaExceeded => &["quota", "limit", "resets_at", "retry_after", "suggested_backoff_ms"],
            Self::InsufficientCredits => &["cost", "balance"],
            Self::PageTooDeep => &["limit"],
            Self::Timeout | Self::WriteOutcomeUnknown => &["timeout_ms"],
            Self::Unavailable => &["retry_after", "suggested_backoff_ms"],
            Self::PlanRequired => &["plans"],
            Self::ToolDisabled => &["reason"],
            Self::InternalError
            | Self::AccountSuspended
            | Self::IdempotencyConflict
            | Self::ResultNotKept
            | Self::CannotConfirm
            | Self::Declined
            | Self::JobNotFound
            | Self::JobCancelled => &[],
        }
    }

    /// The placeholders that the server fills in its message and hint. `wait`, `window` and
    /// `timeout` are durations, `cost` and `balance` are counts of credits, and `problems` is the
    /// first few validation errors.
    pub const fn placeholders(self) -> &'static [&'static str] {
        match self {
            Self::InvalidArguments => &["problems"],
            Self::SessionBusy | Self::AccountBusy => &["limit", "wait"],
            Self::RateLimited => &["limit", "window", "wait"],
            Self::QuotaExceeded => &["quota", "limit", "resets_at", "wait"],
            Self::InsufficientCredits => &["cost", "balance"],
            Self::PageTooDeep => &["limit"],
            Self::Timeout | Self::WriteOutcomeUnknown => &["timeout"],
            Self::Unavailable => &["wait"],
            Self::PlanRequired => &["plans"],
            Self::InternalError
            | Self::AccountSuspended
            | Self::ToolDisabled
            | Self::IdempotencyConflict
            | Self::ResultNotKept
            | Self::CannotConfirm
            | Self::Declined
            | Self::JobNotFound
            | Self::JobCancelled => &[],
        }
    }
}
