-- Small texts that expire. They do not pass through the journal.
CREATE TABLE records (
    account TEXT NOT NULL,
    name TEXT NOT NULL,
    value TEXT NOT NULL,
    expires_at INTEGER NOT NULL,
    PRIMARY KEY (account, name)
) STRICT;
CREATE INDEX record_expiry ON records (expires_at);
