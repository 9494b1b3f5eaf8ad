//! `hoshi.v1.FeedService`.

use std::sync::Arc;

use futures_util::stream::{self, BoxStream, StreamExt};
use hoshi_proto::time::timestamp;
use hoshi_proto::v1::feed_event::Kind as Shown;
use hoshi_proto::v1::feed_service_server::FeedService;
use hoshi_proto::v1::{self, NoticeKind, Reason, WatchFeedRequest, WatchFeedResponse};
use hoshi_proto::{Language, Refusal, field};
use hoshi_server::Caller;
use tonic::{Request, Response, Status};

use super::Kind;
use super::item::KINDS;
use super::reader::{Reader, Scope};
use super::store::Told;
use crate::challenge;
use crate::club::{Club, Handle};
use crate::game::api::view::result_summary;
use crate::game::store::decode_outcome;
use crate::player::Change;
use crate::stored::{self, FeedItem};

#[tonic::async_trait]
impl FeedService for Handle {
    type WatchFeedStream = BoxStream<'static, Result<WatchFeedResponse, Status>>;

    async fn watch_feed(
        &self,
        request: Request<WatchFeedRequest>,
    ) -> Result<Response<Self::WatchFeedStream>, Status> {
        let (caller, request) = Caller::of(request)?;
        let (scope, language) = (self.scope(&caller, &request)?, Language::current());
        let lifetime = caller.lifetime();
        let reader =
            Reader::open(Arc::clone(&self.0), caller, scope, &request.cursor, request.skip_history)
                .await?;
        let messages = stream::try_unfold(reader, move |mut reader| async move {
            let message = reader.next().await.map_err(|refusal| refusal.into_status(language))?;
            Ok(Some((message, reader)))
        });
        Ok(Response::new(lifetime.limit(messages).boxed()))
    }
}

impl Club {
    fn scope(&self, caller: &Caller, request: &WatchFeedRequest) -> Result<Scope, Refusal> {
        let shards = self.games.store.shards;
        let player = caller.player().ok();
        let most = if player.is_some() { 1 } else { shards.count() };
        let count = u16::try_from(request.partition_count).ok().filter(|&count| count <= most);
        let count = count
            .ok_or_else(|| {
                field::invalid("partition_count", format_args!("is at most {most} here"))
            })?
            .max(1);
        let partition =
            u16::try_from(request.partition).ok().filter(|&partition| partition < count);
        let partition = partition
            .ok_or_else(|| field::invalid("partition", "is from 0 to partition_count - 1"))?;
        Ok(match player {
            Some(player) => {
                Scope { shards: vec![shards.of(player)], player: Some(player.to_owned()) }
            }
            None => Scope {
                shards: shards.all().filter(|shard| shard.0 % count == partition).collect(),
                player: None,
            },
        })
    }

    /// `None` if what the item tells of can no longer be read, which must not block the feed.
    pub(super) async fn feed_event(
        &self,
        player_id: String,
        told: &Told,
        language: Language,
    ) -> Result<Option<v1::FeedEvent>, Refusal> {
        let shown = async {
            let item: FeedItem = stored::unpack(&told.item)?;
            Ok::<_, Refusal>((self.show_item(&player_id, &item, language).await?, item.time_ms))
        };
        match shown.await {
            Ok((kind, time_ms)) => {
                let (id, create_time) = (told.id.to_string(), Some(timestamp(time_ms)));
                Ok(kind.is_some().then_some(v1::FeedEvent { id, player_id, create_time, kind }))
            }
            Err(refusal)
                if matches!(refusal.reason, Reason::RecordDamaged | Reason::GameNotFound) =>
            {
                Ok(None)
            }
            Err(refusal) => Err(refusal),
        }
    }

    async fn show_item(
        &self,
        player: &str,
        item: &FeedItem,
        language: Language,
    ) -> Result<Option<Shown>, Refusal> {
        let notice = |kind: NoticeKind| {
            Shown::Notice(v1::Notice { kind: kind.into(), subject_id: item.subject.clone() })
        };
        Ok(Some(match stored::choice(KINDS, item.kind)? {
            Kind::Challenge => Shown::Challenge(challenge::news(player, item)?),
            Kind::GameStarted => Shown::GameStarted(game_news(item)?),
            Kind::YourTurn => Shown::YourTurn(game_news(item)?),
            Kind::Reminder => Shown::Reminder(game_news(item)?),
            Kind::ScoringStarted => Shown::ScoringStarted(game_news(item)?),
            Kind::MarksChanged => Shown::MarksChanged(game_news(item)?),
            Kind::PlayResumed => Shown::PlayResumed(game_news(item)?),
            Kind::UndoRequested => Shown::UndoRequested(game_news(item)?),
            Kind::GameOver => Shown::GameOver(game_news(item)?),
            // The feed holds no copy of the words, so that removing them removes them here too.
            Kind::Afterword => {
                let record = self.games.current(self.game_id(&item.subject)?).await?;
                let author = stored::color(item.seat)?.opponent();
                return Ok(self
                    .show_afterword(&record, author, language)
                    .await?
                    .map(Shown::Afterword));
            }
            Kind::ComplaintAnswered => notice(NoticeKind::ComplaintAnswered),
            Kind::Sanction => notice(NoticeKind::Sanction),
        }))
    }
}

fn game_news(item: &FeedItem) -> Result<v1::GameNews, Refusal> {
    let outcome = item
        .finished
        .clone()
        .and_then(|finished| finished.outcome)
        .map(decode_outcome)
        .transpose()?;
    let end_time = Some(timestamp(item.time_ms));
    Ok(v1::GameNews {
        game_id: item.subject.clone(),
        color: v1::Color::number(stored::color(item.seat)?),
        opponent: item.other.clone(),
        move_count: item.move_count as i32,
        to_move: v1::Color::number(stored::color(item.to_move).ok()),
        deadline: item.deadline_ms.map(timestamp),
        result: outcome.map(|outcome| v1::GameResult { end_time, ..result_summary(&outcome) }),
        rating_change: item.rating_change.map(|change| Change::from(change).into()),
    })
}
