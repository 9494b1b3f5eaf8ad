//! `hoshi.v1.PlayerService`.

use std::sync::Arc;

use hoshi_go::Color;
use hoshi_proto::v1::player_service_server::PlayerService;
use hoshi_proto::v1::*;
use hoshi_proto::{Language, Refusal};
use hoshi_server::Caller;
use tonic::{Request, Response};

use super::Reply;
use super::access::{GameAccess, named, named_or_caller};
use crate::afterword::{Afterwords, PHRASES};
use crate::game::Summary;
use crate::player::{Players, rank_text, suggest};

/// Serves `PlayerService`.
pub struct PlayerApi {
    pub access: GameAccess,
    pub players: Arc<Players>,
    pub afterwords: Arc<Afterwords>,
}

#[tonic::async_trait]
impl PlayerService for PlayerApi {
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
