use hoshi_proto::v1::lobby_service_server::LobbyService;
use hoshi_proto::v1::*;
use hoshi_proto::{Refusal, field};
use hoshi_server::{Caller, Role};
use tonic::{Request, Response, Status};

use crate::club::{Club, Handle};
use crate::game::GameId;
use crate::game::api::is_visible;
use crate::game::api::view::View;
use crate::listing::{self, Listed, Page};

type Answer<T> = Result<Response<T>, Status>;

/// A game's place in the list. As text it is a page token.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Place {
    waits_on_others: bool,
    deadline_ms: i64,
    id: GameId,
}

#[tonic::async_trait]
impl LobbyService for Handle {
    async fn list_games(&self, request: Request<ListGamesRequest>) -> Answer<ListGamesResponse> {
        let (caller, request) = Caller::of(request)?;
        let (player, page_size) = (caller.player()?, field::page_size(request.page_size)?);
        let after = field::page_token(&request.page_token, Place::parse)?;

        let records = self.unfinished_games(player).await?;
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

    async fn list_finished_games(
        &self,
        request: Request<ListFinishedGamesRequest>,
    ) -> Answer<ListFinishedGamesResponse> {
        let (caller, request) = Caller::of(request)?;
        let player = Club::named_or_caller(&caller, &request.player_id)?;
        // A moderator could otherwise find the game of a case, and so its reporter.
        let is_insider = caller.may_see(player) && caller.role() != Role::Moderator;
        let key = self.player_key(if is_insider { "history" } else { "public-history" }, player);
        let page = Page::read(self.redis(), &[key], request.page_size, &request.page_token).await?;
        let games = self.summaries(&caller, page.listed).await?;
        Ok(Response::new(ListFinishedGamesResponse { games, next_page_token: page.next_token }))
    }

    async fn list_public_games(
        &self,
        request: Request<ListPublicGamesRequest>,
    ) -> Answer<ListPublicGamesResponse> {
        let (caller, request) = Caller::of(request)?;
        let page =
            Page::read(self.redis(), &self.keys("public"), request.page_size, &request.page_token)
                .await?;
        let games = self.summaries(&caller, page.listed).await?;
        Ok(Response::new(ListPublicGamesResponse { games, next_page_token: page.next_token }))
    }
}

impl Club {
    async fn summaries(&self, caller: &Caller, listed: Vec<Listed>) -> Result<Vec<Game>, Refusal> {
        let read = |Listed { id, .. }| async move {
            let record = self.games.current(id).await?;
            if !is_visible(caller, &record) {
                return Ok(None);
            }
            self.with_rating(id, View::now(&record, &self.games).summary()).await.map(Some)
        };
        listing::fetch(listed, read).await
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
