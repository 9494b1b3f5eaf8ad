//! Lists that are read a page at a time, newest first.
//!
//! A list is one or more sorted sets whose members begin with a time.

use std::fmt;

use futures_util::future::try_join_all;
use futures_util::{StreamExt, TryStreamExt, stream};
use hoshi_proto::v1::Reason;
use hoshi_proto::{Refusal, field};
use hoshi_store::{Order, Redis};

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
        let after = field::page_token(token, Listed::parse)?.map(|listed| listed.to_string());
        let after = after.as_ref().map(String::as_bytes);
        let pages = keys.iter().map(|key| redis.page(key, Order::Falling, after, size + 1));
        let parse = |member: &Vec<u8>| Listed::parse(str::from_utf8(member).ok()?);
        let mut listed: Vec<_> =
            try_join_all(pages).await?.iter().flatten().filter_map(parse).collect();
        listed.sort_unstable_by(|one, other| other.cmp(one));
        let more = listed.len() > size;
        listed.truncate(size);
        Ok(Self {
            next_token: listed.last().filter(|_| more).map(Listed::to_string).unwrap_or_default(),
            listed,
        })
    }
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
