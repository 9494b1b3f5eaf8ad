//! Lists that are read a page at a time, newest first.
//!
//! A list is one or more sorted sets whose members all have the score 0 and begin with a time.
//! A page is then a range by text, whose cost does not grow with the list.

use std::fmt;

use futures_util::future::try_join_all;
use futures_util::{StreamExt, TryStreamExt, stream};
use hoshi_proto::v1::Reason;
use hoshi_proto::{Refusal, field};
use hoshi_store::Redis;

use crate::game::GameId;

const READS_AT_ONCE: usize = 32;

/// A member of a list. As text it is also the token for the page after it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Listed {
    pub time_ms: i64,
    pub id: GameId,
}

pub struct Page {
    pub listed: Vec<Listed>,
    pub next_token: String,
}

impl Listed {
    pub fn parse(text: &str) -> Option<Self> {
        let (time, id) = text.split_once('-')?;
        Some(Self { time_ms: time.parse().ok()?, id: GameId::parse(id)? })
    }
}

impl fmt::Display for Listed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:013}-{}", self.time_ms, self.id)
    }
}

impl Page {
    pub async fn read(
        redis: &Redis,
        keys: &[String],
        page_size: i32,
        token: &str,
    ) -> Result<Self, Refusal> {
        let size = field::page_size(page_size)?;
        let from = match token {
            "" => "+".to_owned(),
            _ => format!("({}", Listed::parse(token).ok_or_else(foreign_token)?),
        };
        let ranges = try_join_all(keys.iter().map(async |key| {
            let mut range = redis::cmd("ZRANGE");
            range.arg(key).arg(&from).arg(&["-", "BYLEX", "REV", "LIMIT", "0"]).arg(size + 1);
            redis.query::<Vec<String>>(&range).await
        }));
        let mut listed: Vec<_> =
            ranges.await?.iter().flatten().filter_map(|member| Listed::parse(member)).collect();
        listed.sort_unstable_by(|one, other| other.cmp(one));
        let more = listed.len() > size;
        listed.truncate(size);
        Ok(Self {
            next_token: listed.last().filter(|_| more).map(Listed::to_string).unwrap_or_default(),
            listed,
        })
    }
}

pub fn foreign_token() -> Refusal {
    field::invalid("page_token", "is not from this list")
}

/// Reads what each member stands for, in order. One damaged record does not hide the others.
pub async fn fetch<T, F>(
    listed: Vec<Listed>,
    read: impl FnMut(Listed) -> F,
) -> Result<Vec<T>, Refusal>
where
    F: Future<Output = Result<Option<T>, Refusal>>,
{
    let passed_over = |answer: Result<Option<T>, Refusal>| match answer {
        Err(refusal)
            if matches!(
                refusal.reason,
                Reason::RecordDamaged | Reason::GameNotFound | Reason::ChallengeNotFound
            ) =>
        {
            Ok(None)
        }
        answer => answer,
    };
    let reads = stream::iter(listed).map(read).buffered(READS_AT_ONCE).map(passed_over);
    let found: Vec<Option<T>> = reads.try_collect().await?;
    Ok(found.into_iter().flatten().collect())
}
