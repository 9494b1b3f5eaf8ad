use std::sync::Arc;

use hoshi_proto::field;
use hoshi_proto::v1::lobby_service_server::LobbyService;
use hoshi_proto::v1::{ListGamesRequest, ListGamesResponse};
use hoshi_server::Caller;
use tonic::{Request, Response, Status};

use super::Lobby;
use crate::game::api::view::View;
use crate::game::{GameId, Games};

pub struct LobbyApi {
    pub lobby: Arc<Lobby>,
    pub games: Arc<Games>,
}

/// A game's place in the list. As text it is a page token.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Place {
    waits_on_others: bool,
    deadline_ms: i64,
    id: GameId,
}

#[tonic::async_trait]
impl LobbyService for LobbyApi {
    async fn list_games(
        &self,
        request: Request<ListGamesRequest>,
    ) -> Result<Response<ListGamesResponse>, Status> {
        let (caller, request) = Caller::of(request)?;
        let (player, page_size) = (caller.player()?, field::page_size(request.page_size)?);
        let after = match request.page_token.as_str() {
            "" => None,
            token => Some(
                Place::parse(token)
                    .ok_or_else(|| field::invalid("page_token", "is not from this list"))?,
            ),
        };

        let records = self.lobby.list(player).await?;
        let views = records.iter().map(|record| View::now(record, &self.games));
        let mut placed: Vec<_> = views.map(|view| (Place::of(&view, player), view)).collect();
        placed.retain(|&(place, _)| Some(place) > after);
        placed.sort_by_key(|&(place, _)| place);
        let more = placed.len() > page_size;
        placed.truncate(page_size);
        Ok(Response::new(ListGamesResponse {
            next_page_token: placed
                .last()
                .filter(|_| more)
                .map(|(place, _)| place.token())
                .unwrap_or_default(),
            games: placed.iter().map(|(_, view)| view.summary()).collect(),
        }))
    }
}

impl Place {
    fn of(view: &View<'_>, player: &str) -> Self {
        let (record, game) = (view.record, &view.record.game);
        let deadline = game.timing().map(|timing| timing.deadline()).or(game.next_deadline());
        Self {
            waits_on_others: !record.seat_of(player).is_some_and(|color| game.waits_on(color)),
            deadline_ms: deadline.map_or(i64::MAX, |deadline| record.wall_ms(deadline, view.stamp)),
            id: record.id,
        }
    }

    fn token(self) -> String {
        format!("{}.{}.{}", self.waits_on_others, self.deadline_ms, self.id)
    }

    fn parse(token: &str) -> Option<Self> {
        let mut parts = token.splitn(3, '.');
        Some(Self {
            waits_on_others: parts.next()?.parse().ok()?,
            deadline_ms: parts.next()?.parse().ok()?,
            id: GameId::parse(parts.next()?)?,
        })
    }
}
