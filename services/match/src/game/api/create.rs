use std::sync::Arc;

use hoshi_go::{ByColor, Color};
use hoshi_proto::v1::{self, CreateGameRequest, Reason, Visibility};
use hoshi_proto::{Refusal, field};
use hoshi_server::Caller;

use crate::audit::Audited;
use crate::club::Club;
use crate::game::domain::Terms;
use crate::game::{GameId, Record};
use crate::{clock, request};

impl Club {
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
        let terms =
            self.terms(request.settings, request.time_control, request.visibility, request.rated)?;
        let players = ByColor { black: request.black, white: request.white };
        if !Color::BOTH.into_iter().all(|color| caller.covers(&players[color])) {
            return Err(Reason::PlayerForbidden.into());
        }

        // A repeat comes to the same id, and finds its game there.
        let bits = request::bits(caller.subject(), "CreateGame", &request.request_id)?;
        let id = GameId::new(bits, self.games.store.shards);
        let record = match self.games.current(id).await {
            Err(refusal) if refusal.reason == Reason::GameNotFound => {
                self.check_may_seat(&players).await?;
                let start = self.start_game(id, &players, &terms);
                self.audit.record(caller, Audited::CreateGame(id.as_str()), start).await?
            }
            found => found?,
        };
        if *record.players != players || !record.game.terms.agree_with(&terms) {
            return Err(Reason::RequestIdReused.into());
        }
        Ok(record)
    }

    /// The terms that a request asks for.
    pub fn terms(
        &self,
        settings: Option<v1::Settings>,
        time_control: Option<v1::TimeControl>,
        visibility: i32,
        rated: bool,
    ) -> Result<Terms, Refusal> {
        Ok(Terms {
            settings: settings.unwrap_or_default().resolve()?,
            control: clock::api::resolve(time_control, self.config.default_move_time)?,
            policy: self.config.policy,
            private: field::known::<Visibility>(visibility, "visibility")? == Visibility::Private,
            rated,
        })
    }
}

impl Terms {
    /// Whether the same request could have made both. Pods can differ in their policy.
    pub fn agree_with(&self, other: &Self) -> bool {
        *self == Self { policy: self.policy, ..other.clone() }
    }
}
