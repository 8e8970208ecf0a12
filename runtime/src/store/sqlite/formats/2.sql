-- Small texts that expire. They do not pass through the journal.
CREATE TABLE records (
    account TEXT NOT NULL,
    name TEXT NOT NULL,
    value TEXT NOT NULL,
    expires_at INTEGER NOT NULL,
    PRIMARY KEY (account, name)
) STRICT;
CREATE INDEX record_expiry ON records (expires_at);

-- The units of work of a charge, the charge that a refund gives back, and an operator's reason.
ALTER TABLE ledger ADD COLUMN units INTEGER;
ALTER TABLE ledger ADD COLUMN refunds INTEGER;
ALTER TABLE ledger ADD COLUMN reason TEXT;
CREATE UNIQUE INDEX adjustment_references ON ledger (subject) WHERE kind = 'adjustment';
CREATE UNIQUE INDEX refunded_charges ON ledger (refunds) WHERE refunds IS NOT NULL;

-- The calls that succeeded at no charge, and so are not in the ledger. A month is such as 2031-03.
CREATE TABLE free_calls (
    month TEXT NOT NULL,
    account TEXT NOT NULL,
    tool TEXT NOT NULL,
    calls INTEGER NOT NULL,
    units INTEGER NOT NULL,
    PRIMARY KEY (month, account, tool)
) STRICT, WITHOUT ROWID;

-- Each use of a control, as JSON, numbered from 1.
CREATE TABLE controls (
    id INTEGER PRIMARY KEY,
    json TEXT NOT NULL
) STRICT;
