//! The pool, and the statements that are sent on its connections.

use std::sync::Arc;
use std::time::{Duration, SystemTime};

use deadpool_postgres::{Manager, Object, Pool, PoolError};
use futures_util::future::try_join_all;
use tokio_postgres::Row;
use tokio_postgres::error::SqlState;
use tokio_postgres::types::{ToSql, Type};

use super::address::Address;
use crate::store::StoreError;
use crate::store::error::Result;
use crate::text::with_sources;

/// A statement and its parameters.
pub(super) struct Statement {
    pub sql: &'static str,
    pub values: Vec<(Box<dyn ToSql + Send + Sync>, Type)>,
}

macro_rules! statement {
    ($sql:expr $(, $value:expr)* $(,)?) => {
        super::connection::Statement { sql: $sql, values: vec![$(super::connection::parameter($value)),*] }
    };
}
pub(super) use statement;

/// A Rust type that stands for one type of PostgreSQL's, so that a statement need not be prepared to learn it.
pub(super) trait Typed: ToSql + Send + Sync + 'static {
    const TYPE: Type;
}

macro_rules! types {
    ($($rust:ty => $one:ident $many:ident,)*) => {$(
        impl Typed for $rust { const TYPE: Type = Type::$one; }
        impl Typed for Vec<$rust> { const TYPE: Type = Type::$many; }
        impl Typed for Vec<Option<$rust>> { const TYPE: Type = Type::$many; }
    )*};
}

types! {
    bool => BOOL BOOL_ARRAY,
    i64 => INT8 INT8_ARRAY,
    String => TEXT TEXT_ARRAY,
    SystemTime => TIMESTAMPTZ TIMESTAMPTZ_ARRAY,
    Vec<u8> => BYTEA BYTEA_ARRAY,
}

impl<T: Typed> Typed for Option<T> {
    const TYPE: Type = T::TYPE;
}

pub(super) fn parameter<T: Typed>(value: T) -> (Box<dyn ToSql + Send + Sync>, Type) {
    (Box::new(value), T::TYPE)
}

/// A text as a column can hold it. PostgreSQL refuses NUL, and would fail the other calls of the transaction too.
pub(super) fn text(text: &str) -> String {
    text.replace('\0', "\u{fffd}")
}

#[derive(Clone)]
pub(super) struct Connections {
    pub address: Arc<Address>,
    pool: Pool,
}

pub(super) struct Connection {
    /// `None` once it has failed, as it may be in the middle of a transaction.
    client: Option<Object>,
    pub address: Arc<Address>,
    /// The longest wait for an answer.
    pub timeout: Duration,
}

impl Connections {
    pub fn new(address: Address) -> Self {
        let pool = Pool::builder(Manager::new(address.server.clone(), address.tls.clone()))
            .max_size(address.connections);
        Self {
            pool: pool.build().expect("a pool with no timeouts needs no runtime"),
            address: address.into(),
        }
    }

    pub async fn get(&self) -> Result<Connection> {
        let (address, timeout) = (self.address.clone(), self.address.timeout);
        match tokio::time::timeout(timeout, self.pool.get()).await {
            Ok(Ok(client)) => Ok(Connection { client: Some(client), address, timeout }),
            Ok(Err(PoolError::Backend(error))) => Err(failure(&address, error)),
            _ => Err(too_late(&address)),
        }
    }

    /// Runs one statement that is safe to repeat, as an idle connection may turn out to be dead.
    pub async fn query(&self, statement: Statement) -> Result<Vec<Row>> {
        let statements = [statement];
        let rows = match self.get().await?.send("", &statements, "").await {
            Err(_) => self.get().await?.send("", &statements, "").await,
            rows => rows,
        };
        Ok(rows?.pop().unwrap_or_default())
    }
}

impl Connection {
    /// Sends the statements in one round trip, between two scripts that may be empty. It gives the rows of each.
    pub async fn send(
        &mut self,
        before: &str,
        statements: &[Statement],
        after: &str,
    ) -> Result<Vec<Vec<Row>>> {
        let client = self.client.take().ok_or_else(|| too_late(&self.address))?;
        let answers =
            tokio::time::timeout(self.timeout, pipeline(&client, &self.address, before, statements, after))
                .await;
        match answers {
            Ok(Ok(rows)) => {
                self.client = Some(client);
                Ok(rows)
            }
            failed => {
                drop(Object::take(client));
                Err(failed
                    .ok()
                    .and_then(|it| it.err())
                    .map_or_else(|| too_late(&self.address), |it| failure(&self.address, it)))
            }
        }
    }

    /// Closes it instead of giving it back to the pool, which ends its transaction.
    pub fn close(&mut self) {
        drop(self.client.take().map(Object::take));
    }
}

async fn pipeline(
    client: &Object,
    address: &Address,
    before: &str,
    statements: &[Statement],
    after: &str,
) -> std::result::Result<Vec<Vec<Row>>, tokio_postgres::Error> {
    // All are prepared first. Each request is then sent when it is first polled, so they keep their order.
    let mut ready = Vec::new();
    for Statement { sql, values } in statements {
        let (sql, types) =
            (address.qualify(sql), Vec::from_iter(values.iter().map(|(_, kind)| kind.clone())));
        let prepared =
            if address.prepares { Some(client.prepare_typed_cached(&sql, &types).await?) } else { None };
        ready.push((sql, prepared, values));
    }
    let queries = try_join_all(ready.iter().map(|(sql, prepared, values)| async move {
        let values = values.iter().map(|(value, kind)| (&**value as &(dyn ToSql + Sync), kind.clone()));
        let values = Vec::from_iter(values);
        match prepared {
            Some(prepared) => client.query(prepared, &Vec::from_iter(values.iter().map(|it| it.0))).await,
            None => client.query_typed(sql, &values).await,
        }
    }));
    let script = async |sql: &str| if sql.is_empty() { Ok(()) } else { client.batch_execute(sql).await };
    Ok(tokio::try_join!(biased; script(before), queries, script(after))?.1)
}

fn failure(address: &Address, error: tokio_postgres::Error) -> StoreError {
    let cause = with_sources(&error);
    let advice = match error.code() {
        Some(&SqlState::DUPLICATE_PSTATEMENT | &SqlState::UNDEFINED_PSTATEMENT) => {
            "; behind a pooler that has no prepared statements, add `pgbouncer=true` to the store's URL"
        }
        None if cause.contains("certificate") => "; name the file of its authority with `sslrootcert`",
        None if cause.contains("does not support TLS") => {
            "; on a network that you trust, add `sslmode=disable`"
        }
        _ => "",
    };
    StoreError::caused_by(format!("the store {} fails: {cause}{advice}", address.name), error)
}

fn too_late(address: &Address) -> StoreError {
    StoreError::unavailable(format!("the store {} has not answered in time", address.name))
}

impl From<tokio_postgres::Error> for StoreError {
    fn from(error: tokio_postgres::Error) -> Self {
        Self::caused_by(format!("the store has a damaged row: {error}"), error)
    }
}
