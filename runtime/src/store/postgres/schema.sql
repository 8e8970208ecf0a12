CREATE TABLE toolcat.service (
    only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    format integer NOT NULL,
    -- The plans and quotas of the catalog that was served last, as JSON.
    catalog text,
    -- Counts changes of tokens and of accounts' plans. A replica trusts what it has looked up while this stands.
    token_changes bigint NOT NULL DEFAULT 0
);
INSERT INTO toolcat.service (format) VALUES (2);

CREATE TABLE toolcat.replicas (
    name text PRIMARY KEY,
    -- The version of the catalog that it serves.
    version text,
    -- The number of its latest transaction, by which it learns whether a commit went through.
    batch bigint NOT NULL,
    -- The latest time that it has counted a rate window by, in microseconds. That time never goes back.
    steady_time bigint NOT NULL,
    may_have_calls boolean NOT NULL,
    alive_until timestamptz NOT NULL
);

-- One row for each account, so that a step of a call changes one row. The row with no name has the limits
-- that span accounts. A caller with no balance has only `activity`, which is deleted at `forget_at`.
CREATE TABLE toolcat.owners (
    name text COLLATE "C" PRIMARY KEY,
    plan text,
    granted_plan text,
    starting_granted bigint,
    monthly_granted bigint,
    month_ends_at timestamptz,
    monthly bigint CHECK (monthly >= 0),
    lasting bigint CHECK (lasting >= 0),
    reserved bigint CHECK (reserved >= 0),
    -- JSON: its running calls, its quotas, and the latest calls of its rate windows.
    activity text NOT NULL,
    forget_at timestamptz
) WITH (fillfactor = 30);
CREATE INDEX ON toolcat.owners (forget_at) WHERE forget_at IS NOT NULL;

CREATE VIEW toolcat.accounts AS
    SELECT name, coalesce(plan, granted_plan) AS plan, monthly + lasting AS balance, monthly, reserved
    FROM toolcat.owners WHERE lasting IS NOT NULL;

CREATE VIEW toolcat.quotas AS
    SELECT name AS account, key AS quota, (value->>0)::bigint AS used,
        to_timestamp((value->>1)::bigint / 1e6) AS resets_at
    FROM toolcat.owners, json_each(activity::json->'quotas');

CREATE TABLE toolcat.tokens (
    hash bytea PRIMARY KEY,
    id text NOT NULL UNIQUE,
    account text COLLATE "C" NOT NULL,
    label text,
    scopes text[],
    created_at timestamptz NOT NULL,
    expires_at timestamptz,
    revoked_at timestamptz
);
CREATE INDEX ON toolcat.tokens (account);

-- Ids rise in the order of commits, with no gaps.
CREATE TABLE toolcat.ledger (
    id bigint PRIMARY KEY,
    account text COLLATE "C" NOT NULL,
    at timestamptz NOT NULL,
    kind text COLLATE "C" NOT NULL,
    amount bigint NOT NULL,
    balance bigint NOT NULL,
    subject text COLLATE "C",
    token text,
    units bigint NOT NULL,
    refunds bigint,
    reason text
);
CREATE INDEX ON toolcat.ledger (account, id);
CREATE INDEX ON toolcat.ledger USING brin (at);
CREATE UNIQUE INDEX ON toolcat.ledger (subject) WHERE kind IN ('top_up', 'adjustment');
CREATE UNIQUE INDEX ON toolcat.ledger (refunds) WHERE refunds IS NOT NULL;

CREATE FUNCTION toolcat.refuse_change() RETURNS trigger LANGUAGE plpgsql
    AS $$BEGIN RAISE 'the ledger is append-only'; END$$;
CREATE TRIGGER is_append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON toolcat.ledger
    EXECUTE FUNCTION toolcat.refuse_change();

-- The calls that succeeded at no charge, and so are not in the ledger. A month is such as 2031-03.
CREATE TABLE toolcat.free_calls (
    month text NOT NULL,
    account text NOT NULL,
    tool text NOT NULL,
    calls bigint NOT NULL,
    units bigint NOT NULL,
    PRIMARY KEY (month, account, tool)
);

-- Each use of a control, numbered from 1.
CREATE TABLE toolcat.controls (
    id bigint PRIMARY KEY,
    control json NOT NULL
);

-- The earlier calls of long rate windows. Calls are numbered in a row, and each row has a run of them.
CREATE TABLE toolcat.calls (
    -- A hash of the window's name.
    rate_window bytea NOT NULL,
    -- The number of the run's last call, and when that leaves the window, in microseconds.
    last bigint NOT NULL,
    leaves_at bigint NOT NULL,
    -- When each call of the run leaves: 8 bytes each, little-endian.
    times bytea NOT NULL
);
CREATE INDEX ON toolcat.calls (rate_window, last);
CREATE INDEX ON toolcat.calls (leaves_at);

-- Small texts that expire, such as the results that are kept for repeats.
CREATE TABLE toolcat.records (
    name text COLLATE "C" NOT NULL,
    account text COLLATE "C" NOT NULL,
    value text NOT NULL,
    expires_at timestamptz NOT NULL,
    PRIMARY KEY (name, account)
);
CREATE INDEX ON toolcat.records (expires_at);

CREATE TABLE toolcat.sessions (
    id text COLLATE "C" PRIMARY KEY,
    -- A hash of the account and the token's id.
    owner bytea NOT NULL,
    endpoint text NOT NULL,
    handshake text NOT NULL,
    used_at timestamptz NOT NULL
);
CREATE INDEX ON toolcat.sessions (owner, used_at);
CREATE INDEX ON toolcat.sessions (used_at);
