//! `hoshi token`.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Result, anyhow, ensure};
use hoshi_proto::field;
use hoshi_server::{Claims, Role};

use crate::secret;

#[derive(clap::Args)]
pub struct Args {
    /// The player's id, or a name for a caller of another role
    player: String,
    /// player, backend, moderator, admin or service
    #[arg(long, default_value = "player")]
    role: Role,
    /// Confine a backend to the player ids that start with this
    #[arg(long, value_name = "PREFIX")]
    player_prefix: Option<String>,
    /// How long the token lasts
    #[arg(long, value_name = "TIME", default_value = "24h")]
    lifetime: humantime::Duration,
    /// The folder of `hoshi dev`, whose secret is used unless another is given
    #[arg(long, env = "HOSHI_DATA_DIR", value_name = "DIR", default_value = secret::DEFAULT_DATA_DIR)]
    data_dir: PathBuf,
    #[command(flatten)]
    secret: secret::Args,
}

pub fn run(args: &Args) -> Result<()> {
    field::player_id(&args.player, "PLAYER").map_err(|refusal| anyhow!(refusal.message))?;
    ensure!(
        args.player_prefix.is_none() || args.role == Role::Backend,
        "--player-prefix needs --role backend"
    );
    let claims = Claims {
        player_prefix: args.player_prefix.clone().unwrap_or_default(),
        ..Claims::new(&args.player, args.role, args.lifetime.into())
    };
    let token = args.secret.given_or_in(&args.data_dir)?.sign(&claims)?;
    Ok(writeln!(io::stdout(), "{token}")?)
}
