//! `hoshi.v1.PlayerService`.

use std::sync::Arc;

use futures_util::stream::BoxStream;
use hoshi_go::Color;
use hoshi_proto::time::timestamp;
use hoshi_proto::v1::player_service_server::PlayerService;
use hoshi_proto::v1::*;
use hoshi_proto::{Language, Refusal};
use hoshi_server::Caller;
use tonic::{Request, Response, Status};

use super::Reply;
use super::access::{GameAccess, named, named_or_caller};
use super::export::Exporter;
use crate::afterword::{Afterwords, PHRASES};
use crate::audit::{Audit, Audited};
use crate::game::Summary;
use crate::leavers::Leavers;
use crate::player::{Players, rank_text, suggest};
use crate::stored;

/// Serves `PlayerService`.
pub struct PlayerApi {
    pub access: GameAccess,
    pub players: Arc<Players>,
    pub afterwords: Arc<Afterwords>,
    pub leavers: Arc<Leavers>,
    pub exporter: Arc<Exporter>,
    pub audit: Audit,
}

#[tonic::async_trait]
impl PlayerService for PlayerApi {
    type ExportPlayerStream = BoxStream<'static, Result<ExportPlayerResponse, Status>>;

    async fn get_player(&self, request: Request<GetPlayerRequest>) -> Reply<GetPlayerResponse> {
        let (caller, asked) = Caller::of(request)?;
        let player = self.show(named_or_caller(&caller, &asked.player_id)?).await?;
        Ok(Response::new(GetPlayerResponse { player }))
    }

    async fn update_profile(
        &self,
        request: Request<UpdateProfileRequest>,
    ) -> Reply<UpdateProfileResponse> {
        let (caller, asked) = Caller::of(request)?;
        if let Some(is_program) = asked.program {
            self.players.set_program(caller.player()?, is_program).await?;
        }
        Ok(Response::new(UpdateProfileResponse { player: self.show(caller.player()?).await? }))
    }

    async fn suggest_handicap(
        &self,
        request: Request<SuggestHandicapRequest>,
    ) -> Reply<SuggestHandicapResponse> {
        let (caller, asked) = Caller::of(request)?;
        let player = named_or_caller(&caller, &asked.player_id)?;
        let opponent = named(&caller, &asked.opponent, "opponent")?;
        let SuggestHandicapRequest { board_size, rules, .. } = asked;
        let base = Settings { board_size, rules, ..Settings::default() }.resolve()?;

        let theirs = self.players.profile(opponent).await?.rating.rank();
        let behind = theirs - self.players.profile(player).await?.rating.rank();
        let (black, white) = if behind >= 0.0 { (player, opponent) } else { (opponent, player) };
        Ok(Response::new(SuggestHandicapResponse {
            black: black.to_owned(),
            white: white.to_owned(),
            settings: Some((&suggest(&base, behind.abs())).into()),
        }))
    }

    async fn send_afterword(
        &self,
        request: Request<SendAfterwordRequest>,
    ) -> Reply<SendAfterwordResponse> {
        let (caller, SendAfterwordRequest { game_id, phrase_id, text }) = Caller::of(request)?;
        self.afterwords.check(&phrase_id, &text)?;
        let (game, seat) = self.access.read_own_finished(&caller, &game_id, "an afterword").await?;
        self.afterwords.send(&game, seat, &phrase_id, &text).await?;
        let afterword = self.afterwords.show(&game, &[seat], Language::current()).await?.pop();
        Ok(Response::new(SendAfterwordResponse { afterword }))
    }

    async fn list_afterwords(
        &self,
        request: Request<ListAfterwordsRequest>,
    ) -> Reply<ListAfterwordsResponse> {
        let (caller, asked) = Caller::of(request)?;
        let record = self.access.read(&caller, &asked.game_id).await?;
        if !(caller.may_see(&record.players.black) || caller.may_see(&record.players.white)) {
            return Err(Refusal::from(Reason::NotAPlayer).into());
        }
        let afterwords = match Summary::of(&record) {
            Some(game) => self.afterwords.show(&game, &Color::BOTH, Language::current()).await?,
            None => Vec::new(),
        };
        Ok(Response::new(ListAfterwordsResponse { afterwords }))
    }

    async fn list_phrases(&self, _: Request<ListPhrasesRequest>) -> Reply<ListPhrasesResponse> {
        let phrases = PHRASES.iter().map(|phrase| Phrase {
            id: phrase.id.to_owned(),
            text: phrase.text(Language::current()).to_owned(),
        });
        Ok(Response::new(ListPhrasesResponse { phrases: phrases.collect() }))
    }

    async fn get_mood(&self, _: Request<GetMoodRequest>) -> Reply<GetMoodResponse> {
        let [games, afterwords] = self.afterwords.mood().await?;
        let seats = games * 2;
        let mood =
            if seats == 0 { 0.0 } else { (100.0 * afterwords as f64 / seats as f64).min(100.0) };
        Ok(Response::new(GetMoodResponse { mood, seats, afterwords }))
    }

    async fn export_player(
        &self,
        request: Request<ExportPlayerRequest>,
    ) -> Reply<Self::ExportPlayerStream> {
        let (caller, asked) = Caller::of(request)?;
        let player = own(&caller, &asked.player_id)?;
        let hash = self.leavers.hash(player);
        let profile =
            self.audit.record(&caller, Audited::ExportPlayer(&hash), self.show(player)).await?;
        let chunks = self.exporter.player(&caller, profile.unwrap_or_default());
        Ok(Response::new(
            self.exporter.send(&caller, chunks, |chunk| ExportPlayerResponse { chunk }),
        ))
    }

    async fn delete_player(
        &self,
        request: Request<DeletePlayerRequest>,
    ) -> Reply<DeletePlayerResponse> {
        let (caller, asked) = Caller::of(request)?;
        let player = own(&caller, &asked.player_id)?;
        let hash = self.leavers.hash(player);
        let begun = self
            .audit
            .record(&caller, Audited::DeletePlayer(&hash), self.leavers.begin(player))
            .await?;
        Ok(Response::new(DeletePlayerResponse { deletion: Some(deletion(begun)) }))
    }

    async fn get_deletion(
        &self,
        request: Request<GetDeletionRequest>,
    ) -> Reply<GetDeletionResponse> {
        let (caller, asked) = Caller::of(request)?;
        let found = self.leavers.get(&self.leavers.hash(own(&caller, &asked.player_id)?)).await?;
        Ok(Response::new(GetDeletionResponse { deletion: found.map(deletion) }))
    }
}

/// A request's `player_id`, if the caller may do anything that the player could.
fn own<'a>(caller: &'a Caller, player_id: &'a str) -> Result<&'a str, Refusal> {
    let player = named_or_caller(caller, player_id)?;
    if caller.may_see(player) { Ok(player) } else { Err(Reason::PlayerForbidden.into()) }
}

fn deletion(stored: stored::Deletion) -> Deletion {
    Deletion { create_time: Some(timestamp(stored.create_time_ms)), done: stored.done }
}

impl PlayerApi {
    async fn show(&self, id: &str) -> Result<Option<Player>, Refusal> {
        let profile = self.players.profile(id).await?;
        Ok(Some(Player {
            id: id.to_owned(),
            rating: profile.rating.0.rating,
            deviation: profile.rating.0.deviation,
            volatility: profile.rating.0.volatility,
            rank: profile.rating.rank(),
            rank_text: rank_text(profile.rating.whole_rank()),
            rated_games: profile.rated_games,
            authority: profile.authority,
            program: profile.is_program,
        }))
    }
}
