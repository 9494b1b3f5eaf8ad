//! The one way to a new game. Every rule on who may begin one, and on what terms, is checked here.

mod headroom;

use std::sync::Arc;

use clap::value_parser;
use hoshi_go::{ByColor, Color};
use hoshi_proto::Refusal;
use hoshi_proto::v1::Reason;

pub use self::headroom::Headroom;
use crate::game::domain::Terms;
use crate::game::{GameId, Games, Origin, Record};
use crate::lobby::Lobby;
use crate::player::Restrictions;

/// The limits on new games.
#[derive(Clone, Copy, Debug, clap::Args)]
#[group(skip)]
pub struct Config {
    /// Unfinished games that one player may have
    #[arg(long, env = "HOSHI_MAX_PLAYER_GAMES", value_name = "N", default_value_t = 1000, value_parser = value_parser!(u32).range(1..=100_000))]
    max_player_games: u32,
}

/// A game that is asked for, or has been agreed on.
pub struct NewGame {
    pub id: GameId,
    pub players: ByColor<String>,
    pub terms: Terms,
    pub origin: Origin,
}

/// Admits players to games, and begins the games.
///
/// A feature calls [`Self::admit`], stores its own record of the agreement with a job, and then
/// calls [`Self::start`]. The job calls `start` again, so a crash between the two loses no game.
pub struct Seating {
    pub config: Config,
    pub games: Arc<Games>,
    pub lobby: Arc<Lobby>,
    pub restrictions: Arc<Restrictions>,
    pub headroom: Headroom,
}

impl Seating {
    /// Refuses a challenge or a seek from a player who could not begin a game.
    pub async fn admit_offer(&self, player: &str) -> Result<(), Refusal> {
        self.headroom.check()?;
        match self.restrictions.is_suspended(player).await? {
            true => Err(Reason::Suspended.into()),
            false => Ok(()),
        }
    }

    /// Says why a player cannot begin a game now, if there is a reason. Games that begin at the same
    /// moment can all pass, so the bound on a player's games is not exact.
    pub async fn obstacle(&self, player: &str, origin: Origin) -> Result<Option<Reason>, Refusal> {
        let is_live = |record: &Arc<Record>| record.game.terms.is_live();
        Ok(if self.restrictions.is_suspended(player).await? {
            Some(Reason::Suspended)
        } else if self.lobby.has_at_least(player, self.config.max_player_games as usize).await?
            || (origin == Origin::Pairing
                && self.lobby.unfinished(player).await?.iter().any(is_live))
        {
            Some(Reason::TooManyGames)
        } else {
            None
        })
    }

    /// Refuses a game that may not begin.
    pub async fn admit(&self, game: &NewGame) -> Result<(), Refusal> {
        self.headroom.check()?;
        for color in Color::BOTH {
            match self.obstacle(&game.players[color], game.origin).await? {
                Some(Reason::TooManyGames) => {
                    let limit = self.config.max_player_games;
                    let message = format!("{color} has {limit} unfinished games, the most allowed");
                    return Err(Refusal::new(Reason::TooManyGames, message));
                }
                Some(reason) => return Err(reason.into()),
                None => {}
            }
        }
        Ok(())
    }

    /// Begins a game that has been admitted, or returns the one that has its id.
    pub async fn start(&self, game: &NewGame) -> Result<Arc<Record>, Refusal> {
        // The lobby comes first: an id with no game is passed over, but a game that is in no lobby
        // would be lost to its players.
        for color in Color::BOTH {
            self.lobby.add(&game.players[color], game.id).await?;
        }
        self.games.create(game.id, &game.players, &game.terms, game.origin).await
    }
}
