use std::sync::Arc;

use hoshi_go::{ByColor, Color};
use hoshi_proto::v1::{CreateGameRequest, Reason, Visibility};
use hoshi_proto::{Refusal, field};
use hoshi_server::Caller;

use super::{MatchApi, digest};
use crate::clock;
use crate::game::domain::Terms;
use crate::game::{GameId, Record};

impl MatchApi {
    pub(super) async fn create(
        &self,
        caller: &Caller,
        request: CreateGameRequest,
    ) -> Result<Arc<Record>, Refusal> {
        field::player_id(&request.black, "black")?;
        field::player_id(&request.white, "white")?;
        if request.black == request.white {
            return Err(field::invalid("white", "is the same player as black"));
        }
        let terms = Terms {
            settings: request.settings.unwrap_or_default().resolve()?,
            control: clock::api::resolve(request.time_control, self.default_move_time)?,
            policy: self.policy,
            private: field::known::<Visibility>(request.visibility, "visibility")?
                == Visibility::Private,
            rated: request.rated,
        };
        let players = ByColor { black: request.black, white: request.white };
        if !Color::BOTH.into_iter().all(|color| caller.covers(&players[color])) {
            return Err(Reason::PlayerForbidden.into());
        }

        // A repeat comes to the same id, and finds its game there.
        let bits = match field::request_id(&request.request_id)? {
            Some(request_id) => digest(&[caller.subject(), "CreateGame", request_id]),
            None => rand::random(),
        };
        let id = GameId::new(bits, self.games.store.shards);
        let record = match self.games.current(id).await {
            Err(refusal) if refusal.reason == Reason::GameNotFound => {
                // The lobby comes first: an id with no game is passed over, but a game that is in
                // no lobby would be lost to its players.
                self.lobby.enter(id, &players).await?;
                self.games.create(id, &players, &terms).await?
            }
            found => found?,
        };
        let asked_for = Terms { policy: record.game.terms.policy, ..terms };
        if *record.players != players || *record.game.terms != asked_for {
            return Err(Reason::RequestIdReused.into());
        }
        Ok(record)
    }
}
