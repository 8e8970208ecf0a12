-- Times are microseconds since 1970, UTC.

CREATE TABLE service (
    only_row INTEGER PRIMARY KEY CHECK (only_row = 1),
    -- The latest time that a rate window has counted by. It never goes back.
    steady_time INTEGER NOT NULL,
    -- The last row of the journal that the other tables have in full.
    folded INTEGER NOT NULL,
    -- Counts changes of tokens and of accounts' plans. A process trusts what it has looked up while this stands.
    token_changes INTEGER NOT NULL
) STRICT;
INSERT INTO service VALUES (1, 0, 0, 0);

-- A row for each transaction since then: lines of JSON that are newer than `accounts`, `quotas` and `calls`.
-- What running calls hold is kept here alone. A holder is a process, which is alive while its file is locked.
CREATE TABLE journal (
    id INTEGER PRIMARY KEY,
    changes BLOB NOT NULL
) STRICT;

-- The plans and quotas of the catalog that was served last, as JSON.
CREATE TABLE catalog (
    only_row INTEGER PRIMARY KEY CHECK (only_row = 1),
    json TEXT NOT NULL
) STRICT;

-- The balance is monthly + lasting, and reserved is the part of it that running calls hold.
CREATE TABLE accounts (
    name TEXT PRIMARY KEY,
    plan TEXT,
    granted_plan TEXT,
    starting_granted INTEGER NOT NULL,
    monthly_granted INTEGER NOT NULL,
    month_ends_at INTEGER NOT NULL,
    monthly INTEGER NOT NULL CHECK (monthly >= 0),
    lasting INTEGER NOT NULL CHECK (lasting >= 0),
    reserved INTEGER NOT NULL CHECK (reserved >= 0),
    last_posting INTEGER
) STRICT, WITHOUT ROWID;

CREATE TABLE tokens (
    hash BLOB PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    account TEXT NOT NULL,
    label TEXT,
    scopes TEXT,
    created_at INTEGER NOT NULL,
    expires_at INTEGER,
    revoked_at INTEGER
) STRICT, WITHOUT ROWID;
CREATE INDEX tokens_by_account ON tokens (account);
CREATE TRIGGER token_is_changed AFTER UPDATE ON tokens
    BEGIN UPDATE service SET token_changes = token_changes + 1; END;
CREATE TRIGGER token_is_removed AFTER DELETE ON tokens
    BEGIN UPDATE service SET token_changes = token_changes + 1; END;

CREATE TABLE ledger (
    id INTEGER PRIMARY KEY,
    account TEXT NOT NULL,
    -- The account's entry before this one.
    previous INTEGER,
    at INTEGER NOT NULL,
    kind TEXT NOT NULL,
    amount INTEGER NOT NULL,
    balance INTEGER NOT NULL,
    subject TEXT,
    token TEXT
) STRICT;
CREATE UNIQUE INDEX top_up_references ON ledger (subject) WHERE kind = 'top_up';
CREATE TRIGGER ledger_is_never_changed BEFORE UPDATE ON ledger
    BEGIN SELECT RAISE(ABORT, 'the ledger is append-only'); END;
CREATE TRIGGER ledger_is_never_cut BEFORE DELETE ON ledger
    BEGIN SELECT RAISE(ABORT, 'the ledger is append-only'); END;

CREATE TABLE quotas (
    account TEXT NOT NULL,
    name TEXT NOT NULL,
    used INTEGER NOT NULL,
    resets_at INTEGER NOT NULL,
    PRIMARY KEY (account, name)
) STRICT, WITHOUT ROWID;
CREATE INDEX quota_expiry ON quotas (resets_at);

-- The calls in each rate window, which are numbered in a row. Each row has a run of them.
CREATE TABLE calls (
    rate_window TEXT NOT NULL,
    -- The number of the run's last call, and when that leaves the window.
    last INTEGER NOT NULL,
    leaves_at INTEGER NOT NULL,
    -- When each call of the run leaves: 8 bytes each, little-endian.
    times BLOB NOT NULL,
    PRIMARY KEY (rate_window, last)
) STRICT, WITHOUT ROWID;
CREATE INDEX call_expiry ON calls (leaves_at);
