//! The club's identity, which both stores hold so that neither is used with another club's.

use hoshi_store::{Redis, StoreError};

use crate::database::Database;
use crate::sql::Sql;

/// The name of the identity's row. Each service adds a row under its own name once its Redis has it.
const IDENTITY: &str = "identity";

/// The identity that a service's Redis holds, if it has been paired with an archive.
pub(crate) async fn in_redis(redis: &Redis, service: &str) -> Result<Option<String>, StoreError> {
    redis.query(redis::cmd("GET").arg(key(service))).await
}

/// Gives a new pair of stores one identity, and refuses a pair that does not belong together. It can
/// be cut off at any step, and can run in several processes at once.
pub(crate) async fn pair(
    database: &Database,
    redis: &Redis,
    service: &str,
) -> Result<String, StoreError> {
    // In this order, neither store can seem to be ahead of the other only because a pairing is under way.
    let was_paired = read(database, service).await?.is_some();
    let identity = match in_redis(redis, service).await? {
        Some(identity) => identity,
        None if was_paired => return Err(mismatch("Redis holds no club, but the archive does")),
        None => {
            insert(database, IDENTITY, &hex::encode(rand::random::<[u8; 32]>())).await?;
            let chosen = read(database, IDENTITY).await?.ok_or(StoreError::Damaged("the club"))?;
            let mut transaction = redis.begin();
            transaction
                .even_if_full()
                .write("SET", &key(service), (&chosen, "NX"))
                .commit()
                .await?;
            in_redis(redis, service).await?.unwrap_or(chosen)
        }
    };
    check(database, &identity).await?;
    if !was_paired {
        insert(database, service, "").await?;
    }
    Ok(identity)
}

/// Fails unless the archive has this identity.
pub(crate) async fn check(database: &Database, identity: &str) -> Result<(), StoreError> {
    match read(database, IDENTITY).await? {
        Some(stored) if stored == identity => Ok(()),
        Some(_) => Err(mismatch("Redis and the archive belong to different clubs")),
        None => Err(mismatch("the archive is empty, but Redis has been used with another")),
    }
}

fn mismatch(what: &str) -> StoreError {
    StoreError::Unsuitable(format!(
        "{what}: check --redis-url and --archive-url, or restore a backup"
    ))
}

async fn read(database: &Database, name: &str) -> Result<Option<String>, StoreError> {
    let query = Sql::new("SELECT value FROM club WHERE name = ?").bind(name);
    Ok(database.rows(query).await?.pop().map(|(value,)| value))
}

async fn insert(database: &Database, name: &str, value: &str) -> Result<bool, StoreError> {
    let insert = Sql::new("INSERT INTO club VALUES ").list([name, value]);
    database.write(vec![insert.push(" ON CONFLICT DO NOTHING")]).await
}

fn key(service: &str) -> String {
    format!("hoshi:{service}:club")
}
