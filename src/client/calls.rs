//! The calls that both clients make.

use hoshi_go::{Move, PointSet};
use hoshi_proto::{points, v1};
use tonic::Status;

use super::api::{Api, call, request_id};
use super::game::Game;

const MOST_PAGES: usize = 10;

/// Reads a list's first pages.
macro_rules! list {
    ($api:expr, $service:ident.$method:ident, $request:ident { $($field:ident: $value:expr),* }, $items:ident) => {{
        let (mut items, mut page_token) = (Vec::new(), String::new());
        for _ in 0..MOST_PAGES {
            let page = call!($api, $service.$method, v1::$request { page_size: 200, page_token, $($field: $value),* })?;
            items.extend(page.$items);
            page_token = page.next_page_token;
            if page_token.is_empty() {
                break;
            }
        }
        Ok(items)
    }};
}

impl Api {
    /// Reads a profile. An empty id is the player's own.
    pub async fn profile(&self, id: &str) -> Result<v1::Player, Status> {
        let request = v1::GetPlayerRequest { player_id: id.to_owned() };
        Ok(call!(self, players.get_player, request)?.player.unwrap_or_default())
    }

    pub async fn games(&self) -> Result<Vec<v1::Game>, Status> {
        list!(self, lobby.list_games, ListGamesRequest {}, games)
    }

    pub async fn public_games(&self) -> Result<Vec<v1::Game>, Status> {
        list!(self, lobby.list_public_games, ListPublicGamesRequest {}, games)
    }

    /// The latest, newest first.
    pub async fn finished_games(&self, most: i32) -> Result<Vec<v1::Game>, Status> {
        let request = v1::ListFinishedGamesRequest { page_size: most, ..Default::default() };
        Ok(call!(self, lobby.list_finished_games, request)?.games)
    }

    pub async fn chat(&self, game: &Game) -> Result<Vec<v1::ChatMessage>, Status> {
        let id = &game.state.id;
        list!(
            self,
            matches.list_chat_messages,
            ListChatMessagesRequest { game_id: id.clone() },
            chat_messages
        )
    }

    /// Those sent and those received, newest first.
    pub async fn challenges(&self) -> Result<Vec<v1::Challenge>, Status> {
        list!(self, challenges.list_challenges, ListChallengesRequest {}, challenges)
    }

    pub async fn open_challenges(&self) -> Result<Vec<v1::Challenge>, Status> {
        list!(self, challenges.list_open_challenges, ListOpenChallengesRequest {}, challenges)
    }

    pub async fn challenge(
        &self,
        terms: v1::CreateChallengeRequest,
    ) -> Result<v1::Challenge, Status> {
        let request = v1::CreateChallengeRequest { request_id: request_id(), ..terms };
        Ok(call!(self, challenges.create_challenge, request)?.challenge.unwrap_or_default())
    }

    pub async fn accept(&self, challenge_id: String) -> Result<(), Status> {
        call!(self, challenges.accept_challenge, v1::AcceptChallengeRequest { challenge_id })
            .map(drop)
    }

    pub async fn decline(&self, challenge_id: String) -> Result<(), Status> {
        call!(self, challenges.decline_challenge, v1::DeclineChallengeRequest { challenge_id })
            .map(drop)
    }
}

/// A move or an answer names the state that it is for, so it cannot land on another.
impl Api {
    /// Marks the player as a program, which may play several live games at once.
    pub async fn declare_program(&self) -> Result<(), Status> {
        call!(
            self,
            players.update_profile,
            v1::UpdateProfileRequest { program: Some(true), ..Default::default() }
        )
        .map(drop)
    }

    pub async fn play(&self, game: &Game, played: Move, confirm: bool) -> Result<(), Status> {
        let request = v1::PlayMoveRequest {
            game_id: game.state.id.clone(),
            move_number: game.state.move_count + 1,
            next_move: Some(played.into()),
            position_id: Some(game.state.position_id),
            lag: None,
            confirm,
        };
        call!(self, matches.play_move, request).map(drop)
    }

    pub async fn resign(&self, game: &Game) -> Result<(), Status> {
        let request =
            v1::ResignRequest { game_id: game.state.id.clone(), request_id: request_id() };
        call!(self, matches.resign, request).map(drop)
    }

    pub async fn mark(&self, game: &Game, dead: &PointSet, alive: &PointSet) -> Result<(), Status> {
        let request = v1::MarkStonesRequest {
            game_id: game.state.id.clone(),
            dead: points(dead),
            alive: points(alive),
            request_id: request_id(),
            revision: game.state.scoring.as_ref().map(|scoring| scoring.revision),
        };
        call!(self, matches.mark_stones, request).map(drop)
    }

    pub async fn accept_score(&self, game: &Game, revision: i32) -> Result<(), Status> {
        let (game_id, request_id) = (game.state.id.clone(), request_id());
        call!(self, matches.accept_score, v1::AcceptScoreRequest { game_id, revision, request_id })
            .map(drop)
    }

    pub async fn play_on(&self, game: &Game, revision: i32) -> Result<(), Status> {
        let (game_id, request_id) = (game.state.id.clone(), request_id());
        call!(self, matches.play_on, v1::PlayOnRequest { game_id, revision, request_id }).map(drop)
    }

    pub async fn answer_undo(&self, game: &Game, grant: bool) -> Result<(), Status> {
        let (game_id, request_id) = (game.state.id.clone(), request_id());
        let move_count = game.state.undo_request.map(|request| request.move_count);
        call!(
            self,
            matches.answer_undo,
            v1::AnswerUndoRequest { game_id, move_count, grant, request_id }
        )
        .map(drop)
    }
}
