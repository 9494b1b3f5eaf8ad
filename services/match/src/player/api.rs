//! `hoshi.v1.PlayerService`.

use hoshi_proto::v1::player_service_server::PlayerService;
use hoshi_proto::v1::*;
use hoshi_proto::{Language, Refusal, field};
use hoshi_server::{Caller, Role};
use tonic::{Request, Response, Status};

use super::rating::whole;
use super::{Change, suggest};
use crate::afterword::PHRASES;
use crate::club::{Club, Handle};

type Answer<T> = Result<Response<T>, Status>;

#[tonic::async_trait]
impl PlayerService for Handle {
    async fn get_player(&self, request: Request<GetPlayerRequest>) -> Answer<GetPlayerResponse> {
        let (caller, request) = Caller::of(request)?;
        let id = Club::named_or_caller(&caller, &request.player_id)?;
        let profile = self.profile(id).await.map_err(Refusal::from)?;
        let player = Player {
            id: id.to_owned(),
            rating: profile.rating.0.rating,
            deviation: profile.rating.0.deviation,
            volatility: profile.rating.0.volatility,
            rank: profile.rating.rank(),
            rank_text: profile.rating.rank_text(),
            rated_games: profile.rated_games,
            authority: profile.authority,
        };
        Ok(Response::new(GetPlayerResponse { player: Some(player) }))
    }

    async fn suggest_handicap(
        &self,
        request: Request<SuggestHandicapRequest>,
    ) -> Answer<SuggestHandicapResponse> {
        let (caller, request) = Caller::of(request)?;
        let player = Club::named_or_caller(&caller, &request.player_id)?;
        let opponent = Club::named(&caller, &request.opponent, "opponent")?;
        let base = Settings {
            board_size: request.board_size,
            rules: request.rules,
            ..Settings::default()
        }
        .resolve()?;

        let rank = async |player| Ok::<_, Refusal>(self.profile(player).await?.rating.rank());
        let behind = rank(opponent).await? - rank(player).await?;
        let (black, white) = if behind >= 0.0 { (player, opponent) } else { (opponent, player) };
        let settings = Some((&suggest(&base, behind.abs())).into());
        Ok(Response::new(SuggestHandicapResponse {
            black: black.to_owned(),
            white: white.to_owned(),
            settings,
        }))
    }

    async fn send_afterword(
        &self,
        request: Request<SendAfterwordRequest>,
    ) -> Answer<SendAfterwordResponse> {
        let (caller, request) = Caller::of(request)?;
        Ok(Response::new(SendAfterwordResponse {
            afterword: self.leave_afterword(&caller, request).await?,
        }))
    }

    async fn list_afterwords(
        &self,
        request: Request<ListAfterwordsRequest>,
    ) -> Answer<ListAfterwordsResponse> {
        let (caller, request) = Caller::of(request)?;
        let record = self.read_game(&caller, &request.game_id).await?;
        if !(caller.may_see(&record.players.black) || caller.may_see(&record.players.white)) {
            return Err(Refusal::from(Reason::NotAPlayer).into());
        }
        Ok(Response::new(ListAfterwordsResponse {
            afterwords: self.show_afterwords(&record, Language::current()).await?,
        }))
    }

    async fn list_phrases(&self, _: Request<ListPhrasesRequest>) -> Answer<ListPhrasesResponse> {
        let phrase = |phrase: &crate::afterword::Phrase| Phrase {
            id: phrase.id.to_owned(),
            text: phrase.text(Language::current()).to_owned(),
        };
        Ok(Response::new(ListPhrasesResponse { phrases: PHRASES.iter().map(phrase).collect() }))
    }

    async fn get_mood(&self, _: Request<GetMoodRequest>) -> Answer<GetMoodResponse> {
        let (games, afterwords) =
            self.recent_games_and_afterwords().await.map_err(Refusal::from)?;
        let seats = games * 2;
        let mood =
            if seats == 0 { 0.0 } else { (100.0 * afterwords as f64 / seats as f64).min(100.0) };
        Ok(Response::new(GetMoodResponse { mood, seats, afterwords }))
    }
}

impl Club {
    /// A player whom a request names, and whom the caller may know of.
    pub fn named<'a>(caller: &Caller, id: &'a str, field: &str) -> Result<&'a str, Refusal> {
        if caller.is_barred_from(field::player_id(id, field)?) {
            Err(Reason::PlayerForbidden.into())
        } else {
            Ok(id)
        }
    }

    pub fn named_or_caller<'a>(caller: &'a Caller, player_id: &'a str) -> Result<&'a str, Refusal> {
        match (player_id, caller.role()) {
            ("", Role::Player | Role::Backend) => caller.player(),
            _ => Self::named(caller, player_id, "player_id"),
        }
    }
}

impl From<Change> for RatingChange {
    fn from(change: Change) -> Self {
        Self { before: whole(change.before), change: whole(change.rating) }
    }
}
