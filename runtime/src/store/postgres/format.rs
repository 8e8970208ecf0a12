//! Makes the tables of a new store, and refuses those of a newer toolcat.

use super::connection::{Connections, statement};
use crate::store::StoreError;
use crate::store::error::Result;

/// The current format, which is the first that PostgreSQL has.
const FORMAT: i32 = 2;

/// Replicas that start together take turns, and the later ones find the tables made.
pub(super) async fn prepare(connections: &Connections, must_exist: bool) -> Result<()> {
    let (mut connection, address) = (connections.get().await?, &connections.address);
    let begin =
        format!("BEGIN ISOLATION LEVEL READ COMMITTED; SELECT pg_advisory_xact_lock({})", address.lock_key());
    let look = statement!(
        "SELECT EXISTS (SELECT FROM pg_namespace WHERE nspname = $1),
            EXISTS (SELECT FROM pg_tables WHERE schemaname = $1 AND tablename = 'service'),
            current_setting('fsync')::boolean",
        address.schema.clone(),
    );
    let found = connection.send(&begin, &[look], "").await?.remove(0).remove(0);
    let (has_schema, has_store, syncs): (bool, bool, bool) =
        (found.try_get(0)?, found.try_get(1)?, found.try_get(2)?);
    if !syncs {
        tracing::warn!(
            store = address.name,
            "PostgreSQL has `fsync` off, so a loss of power can lose charges"
        );
    }
    if !has_store && must_exist {
        connection.close();
        return Err(StoreError::unavailable(format!("there is no store at {}", address.name)));
    }
    if !has_store {
        // `IF NOT EXISTS` would need the right to make one.
        let schema =
            if has_schema { String::new() } else { format!("CREATE SCHEMA \"{}\";", address.schema) };
        connection.send(&(schema + &address.qualify(include_str!("schema.sql"))), &[], "").await?;
    }
    let rows = connection.send("", &[statement!("SELECT format FROM toolcat.service")], "COMMIT").await?;
    match rows[0].first().map_or(Ok(0), |row| row.try_get(0))? {
        FORMAT => Ok(()),
        format => Err(StoreError::unavailable(format!(
            "the store {} has format {format}, and toolcat {} reads format {FORMAT}; use the newer toolcat that wrote it",
            address.name,
            env!("CARGO_PKG_VERSION")
        ))),
    }
}
