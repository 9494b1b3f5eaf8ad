//! What `hoshi play` and `hoshi bot` share: connecting to a club as one player, and calling its
//! public API.

mod api;
mod calls;
pub mod feed;
mod game;
pub mod language;
pub mod terms;
pub mod text;
pub mod vertex;

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use hoshi_client::Client;
use hoshi_proto::field;
use hoshi_server::{Claims, Role};

pub(crate) use self::api::call;
pub use self::api::{Api, reason, request_id, with_language};
pub use self::game::{Follower, Game, duration, move_of};
pub use self::language::pick;
pub(crate) use self::language::tr;
use crate::secret;

/// A bot may run for months, and each of its calls is checked.
const TOKEN_LIFETIME: Duration = Duration::from_secs(365 * 24 * 3600);
const FIRST_CONTACT: Duration = Duration::from_secs(5);

#[derive(clap::Args)]
#[group(id = "client")]
pub struct Args {
    /// The club's address, after https:// if it has TLS. SSL_CERT_FILE names a private authority
    #[arg(long, env = "HOSHI_SERVER", value_name = "ADDRESS", default_value = "127.0.0.1:50051")]
    server: String,
    /// A player's token. Without one, it is made as `hoshi token` does
    #[arg(long, env = "HOSHI_TOKEN", hide_env_values = true)]
    token: Option<String>,
    /// The folder of `hoshi dev`, whose secret is used unless another is given
    #[arg(long, env = "HOSHI_DATA_DIR", value_name = "DIR", default_value = secret::DEFAULT_DATA_DIR)]
    data_dir: PathBuf,
    #[command(flatten)]
    secret: secret::Args,
}

impl Args {
    /// Connects as `name`, or else as whoever the token names, or else as `default_name`.
    pub async fn connect(&self, name: Option<&str>, default_name: &str) -> Result<Api> {
        let token = match &self.token {
            Some(token) => token.trim().to_owned(),
            None => self.make_token(name.unwrap_or(default_name))?,
        };
        let client = Client::new(hoshi_client::channel(&self.server)?, &token)?;
        let client = name.map_or_else(|| client.clone(), |name| client.acting_for(name));
        let mut api = Api { client, me: String::new() };
        let profile = api.profile("");
        let Ok(profile) = tokio::time::timeout(FIRST_CONTACT, profile).await else {
            bail!(tr!(
                "no club answers at {}: start one with `hoshi dev`, or give --server",
                "по адресу {} клуб не отвечает: запустите его командой `hoshi dev` или укажите --server",
                self.server
            ));
        };
        let profile = profile.map_err(|status| anyhow!(text::explain(&status)));
        api.me = profile.context(pick("the club did not let us in", "клуб нас не впустил"))?.id;
        Ok(api)
    }

    fn make_token(&self, name: &str) -> Result<String> {
        field::player_id(name, "the name").map_err(|refusal| {
            anyhow!(
                pick(&refusal.message, "такое имя не может быть идентификатором игрока").to_owned()
            )
        })?;
        // A secret made here would be one that no club knows.
        if self.secret.given()?.is_none() && !self.data_dir.is_dir() {
            bail!(tr!(
                "there is no data folder {}: run this where `hoshi dev` runs, or give --data-dir or --token",
                "нет папки данных {}: запустите это там, где работает `hoshi dev`, или укажите --data-dir или --token",
                self.data_dir.display()
            ));
        }
        let claims = Claims::new(name, Role::Player, TOKEN_LIFETIME);
        Ok(self.secret.given_or_in(&self.data_dir)?.sign(&claims)?)
    }
}
