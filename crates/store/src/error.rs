use hoshi_proto::Refusal;
use hoshi_proto::v1::Reason;
use redis::RedisError;

#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    /// If this was a write, it may have happened.
    #[error("Redis did not answer: {0}")]
    Unavailable(RedisError),
    #[error("Redis is out of memory")]
    Full,
    #[error("a stored record is damaged: {0}")]
    Damaged(&'static str),
    #[error("a stored record has {0} that only a newer Hoshi knows")]
    TooNew(&'static str),
    /// Trying again will not help.
    #[error("{0}")]
    Unsuitable(String),
}

impl From<RedisError> for StoreError {
    fn from(error: RedisError) -> Self {
        match error.code() {
            Some("OOM") => Self::Full,
            Some("WRONGTYPE") => Self::Damaged("a key holds the wrong kind of value"),
            Some("NOAUTH" | "WRONGPASS") => Self::wrong_password(),
            _ if error.kind() == redis::ErrorKind::AuthenticationFailed => Self::wrong_password(),
            None if error.to_string().contains("invalid peer certificate") => Self::Unsuitable(
                format!("Redis's certificate is not trusted ({error}): see --redis-ca-file"),
            ),
            _ => Self::Unavailable(error),
        }
    }
}

impl StoreError {
    fn wrong_password() -> Self {
        Self::Unsuitable(
            "Redis wants another password: put it in the URL or in HOSHI_REDIS_PASSWORD".to_owned(),
        )
    }
}

impl From<StoreError> for Refusal {
    fn from(error: StoreError) -> Self {
        match error {
            // The cause can name hosts, so it goes to the log, where the shards' beats put it.
            StoreError::Unavailable(_) | StoreError::Unsuitable(_) => {
                Reason::StoreUnavailable.into()
            }
            StoreError::Full => Reason::StoreFull.into(),
            StoreError::Damaged(_) => Self::new(Reason::RecordDamaged, error),
            StoreError::TooNew(_) => Self::new(Reason::RecordTooNew, error),
        }
    }
}
