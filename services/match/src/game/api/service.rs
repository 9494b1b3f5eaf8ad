//! The RPCs. Those that need more than a few lines have files of their own.

use std::time::Duration;

use futures_util::StreamExt;
use futures_util::stream::BoxStream;
use hoshi_proto::v1::match_service_server::MatchService;
use hoshi_proto::v1::*;
use hoshi_proto::{Language, Refusal, field, point_set};
use hoshi_server::{Caller, Role};
use tonic::{Request, Response, Status};

use super::view::View;
use super::{Write, export, seat};
use crate::audit::Audited;
use crate::clock::{self, Millis};
use crate::club::Handle;
use crate::game::Record;
use crate::game::domain::{Action, Command, Outcome};
use crate::game::watch::{Visitor, watch};
use crate::presence::{Cause, Link};

type Answer<T> = Result<Response<T>, Status>;

/// For this long into a counting, `GetGame` waits for the proposal. It normally takes far less,
/// and a client that polls then never sees marks that are about to be replaced.
const PROPOSAL_PATIENCE: Millis = Millis(500);
const PROPOSAL_POLL: Millis = Millis(20);

#[tonic::async_trait]
impl MatchService for Handle {
    type WatchGameStream = BoxStream<'static, Result<WatchGameResponse, Status>>;

    async fn create_game(&self, request: Request<CreateGameRequest>) -> Answer<CreateGameResponse> {
        let (caller, request) = Caller::of(request)?;
        let record = self.create(&caller, request).await?;
        Ok(Response::new(CreateGameResponse { game: self.show(&record) }))
    }

    async fn get_game(&self, request: Request<GetGameRequest>) -> Answer<GetGameResponse> {
        let (caller, request) = Caller::of(request)?;
        let mut record = self.read_game(&caller, &request.game_id).await?;
        for _ in 0..PROPOSAL_PATIENCE.0 / PROPOSAL_POLL.0 {
            let now = record.stamp(self.games.store.now(record.id.shard())).at;
            let unproposed = record.game.scoring().filter(|scoring| scoring.proposal.is_none());
            if unproposed.is_none_or(|scoring| now >= scoring.began + PROPOSAL_PATIENCE) {
                break;
            }
            tokio::time::sleep(Duration::from(PROPOSAL_POLL)).await;
            record = self.games.current(record.id).await?;
        }
        let game = self.with_rating(record.id, View::now(&record, &self.games).game()).await?;
        Ok(Response::new(GetGameResponse { game: Some(game) }))
    }

    async fn watch_game(
        &self,
        request: Request<WatchGameRequest>,
    ) -> Answer<Self::WatchGameStream> {
        let heard = request.extensions().get().cloned();
        let (caller, request) = Caller::of(request)?;
        let cursor =
            Some(&request.cursor).filter(|cursor| !cursor.is_empty()).map(|cursor| cursor.parse());
        let cursor =
            cursor.transpose().map_err(|()| field::invalid("cursor", "is not from WatchGame"))?;
        let record = self.read_game(&caller, &request.game_id).await?;
        let seat = seat(&caller, &record).ok().filter(|_| !request.without_presence);

        let language = Language::current();
        let rating = match record.ended {
            Some(_) => {
                self.with_rating(record.id, View::now(&record, &self.games).summary()).await?.rating
            }
            None => None,
        };
        let messages =
            watch(&self.rooms, &record, cursor, Visitor { seat, heard }).map(move |message| {
                let mut message = message.map_err(|refusal| refusal.into_status(language))?;
                if let Some(watch_game_response::Update::Snapshot(game)) = &mut message.update
                    && !message.reset
                {
                    game.rating = rating;
                }
                Ok(message)
            });
        Ok(Response::new(caller.lifetime().limit(messages).boxed()))
    }

    async fn play_move(&self, request: Request<PlayMoveRequest>) -> Answer<PlayMoveResponse> {
        let (caller, request) = Caller::of(request)?;
        Ok(Response::new(self.play(&caller, &request).await?))
    }

    async fn resign(&self, request: Request<ResignRequest>) -> Answer<ResignResponse> {
        let (caller, request) = Caller::of(request)?;
        let write = Write::new(&caller, "Resign", &request.game_id, &request.request_id, &request)?;
        let record = self.write(write, |_| Ok(Action::Resign)).await?.record;
        Ok(Response::new(ResignResponse { game: self.show(&record) }))
    }

    async fn mark_stones(&self, request: Request<MarkStonesRequest>) -> Answer<MarkStonesResponse> {
        let (caller, request) = Caller::of(request)?;
        field::required(request.dead.first().or(request.alive.first()), "dead")?;
        let revision = request.revision.map(|it| field::ordinal(it, "revision")).transpose()?;
        let write =
            Write::new(&caller, "MarkStones", &request.game_id, &request.request_id, &request)?;
        let mark = |record: &Record| {
            let size = record.game.terms.settings.size();
            let dead = point_set(&request.dead, size, "dead")?;
            Ok(Action::Mark { dead, alive: point_set(&request.alive, size, "alive")?, revision })
        };
        let record = self.write(write, mark).await?.record;
        Ok(Response::new(MarkStonesResponse { game: self.show(&record) }))
    }

    async fn accept_score(
        &self,
        request: Request<AcceptScoreRequest>,
    ) -> Answer<AcceptScoreResponse> {
        let (caller, request) = Caller::of(request)?;
        let revision = field::ordinal(request.revision, "revision")?;
        let write =
            Write::new(&caller, "AcceptScore", &request.game_id, &request.request_id, &request)?;
        let record = self.write(write, |_| Ok(Action::Accept { revision })).await?.record;
        Ok(Response::new(AcceptScoreResponse { game: self.show(&record) }))
    }

    async fn play_on(&self, request: Request<PlayOnRequest>) -> Answer<PlayOnResponse> {
        let (caller, request) = Caller::of(request)?;
        let revision = field::ordinal(request.revision, "revision")?;
        let write = Write::new(&caller, "PlayOn", &request.game_id, &request.request_id, &request)?;
        let record = self.write(write, |_| Ok(Action::PlayOn { revision })).await?.record;
        Ok(Response::new(PlayOnResponse { game: self.show(&record) }))
    }

    async fn request_undo(
        &self,
        request: Request<RequestUndoRequest>,
    ) -> Answer<RequestUndoResponse> {
        let (caller, request) = Caller::of(request)?;
        let move_count = move_count(request.move_count)?;
        let write =
            Write::new(&caller, "RequestUndo", &request.game_id, &request.request_id, &request)?;
        let record = self.write(write, |_| Ok(Action::RequestUndo { move_count })).await?.record;
        Ok(Response::new(RequestUndoResponse { game: self.show(&record) }))
    }

    async fn answer_undo(&self, request: Request<AnswerUndoRequest>) -> Answer<AnswerUndoResponse> {
        let (caller, request) = Caller::of(request)?;
        let answer = Action::AnswerUndo {
            move_count: move_count(request.move_count)?,
            grant: request.grant,
        };
        let write =
            Write::new(&caller, "AnswerUndo", &request.game_id, &request.request_id, &request)?;
        let record = self.write(write, |_| Ok(answer)).await?.record;
        Ok(Response::new(AnswerUndoResponse { game: self.show(&record) }))
    }

    async fn send_chat_message(
        &self,
        request: Request<SendChatMessageRequest>,
    ) -> Answer<SendChatMessageResponse> {
        let (caller, request) = Caller::of(request)?;
        self.say(&caller, &request).await?;
        Ok(Response::new(SendChatMessageResponse {}))
    }

    async fn list_chat_messages(
        &self,
        request: Request<ListChatMessagesRequest>,
    ) -> Answer<ListChatMessagesResponse> {
        let (caller, request) = Caller::of(request)?;
        Ok(Response::new(self.list_chat(&caller, &request).await?))
    }

    async fn report_presence(
        &self,
        request: Request<ReportPresenceRequest>,
    ) -> Answer<ReportPresenceResponse> {
        let (caller, request) = Caller::of(request)?;
        let report = |record: &Record| {
            let (color, link) = (seat(&caller, record)?, Link::Lease);
            let gone = Command::Unlink {
                color: Some(color),
                link,
                ago: Millis::ZERO,
                cause: Cause::Dropped,
            };
            Ok(if request.gone { gone } else { Command::Link(color, link) }.into())
        };
        let record = self.games.execute(self.game_id(&request.game_id)?, report).await?.record;
        if !request.gone {
            self.rooms.note_report(&record, caller.player()?);
        }
        let lease = clock::api::duration(record.game.terms.policy.presence_lease);
        Ok(Response::new(ReportPresenceResponse { lease: Some(lease) }))
    }

    async fn export_game(&self, request: Request<ExportGameRequest>) -> Answer<ExportGameResponse> {
        let (caller, request) = Caller::of(request)?;
        let record = self.read_game(&caller, &request.game_id).await?;
        Ok(Response::new(ExportGameResponse { sgf: export::sgf(&record) }))
    }

    async fn annul_game(&self, request: Request<AnnulGameRequest>) -> Answer<AnnulGameResponse> {
        let (caller, request) = Caller::of(request)?;
        let annul = |record: &Record| match record.seat_of(caller.subject()) {
            Some(_) if caller.role() != Role::Service => Err(Reason::OwnGame.into()),
            _ => Ok(Command::Annul.into()),
        };
        let id = self.game_id(&request.game_id)?;
        let execute = self.games.execute(id, annul);
        // A repeat changes nothing, so it is not audited again.
        let executed = match self.games.current(id).await?.game.outcome() {
            Some(Outcome::Annulment) => execute.await?,
            _ => self.audit.record(&caller, Audited::AnnulGame(id.as_str()), execute).await?,
        };
        Ok(Response::new(AnnulGameResponse { game: self.show(&executed.record) }))
    }
}

fn move_count(asked: Option<i32>) -> Result<usize, Refusal> {
    let count = field::required(asked, "move_count")?;
    count.try_into().map_err(|_| field::invalid("move_count", "is negative"))
}
