//! `hoshi admin`: an operator's commands.

mod backup;
mod restore;

use std::path::{Path, PathBuf};

use anyhow::Result;
use hoshi_archive::{Database, Sql};

use crate::{data_dir, secret};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Copy both of a club's stores, as they are at one moment, to a new file. The club can be running
    Backup(Args),
    /// Fill empty stores from a backup. Start the club afterwards
    Restore(Args),
}

#[derive(clap::Args)]
pub struct Args {
    /// The backup
    #[arg(value_name = "FILE")]
    file: PathBuf,
    /// The data folder of a club that `hoshi dev` runs
    #[arg(long, env = "HOSHI_DATA_DIR", value_name = "DIR", default_value = secret::DEFAULT_DATA_DIR)]
    data_dir: PathBuf,
    /// The club's Redis, if it is not the data folder's
    #[arg(long, env = "HOSHI_REDIS_URL", value_name = "URL", hide_env_values = true)]
    redis_url: Option<String>,
    /// The club's archive, if it is not the data folder's
    #[arg(long, env = "HOSHI_ARCHIVE_URL", value_name = "URL", hide_env_values = true)]
    archive_url: Option<String>,
    /// The Redis or Valkey program, with which a snapshot is read
    #[arg(
        long,
        env = "HOSHI_REDIS_SERVER",
        value_name = "PROGRAM",
        default_value = "redis-server"
    )]
    redis_server: PathBuf,
    #[command(flatten)]
    redis: hoshi_store::Options,
}

pub fn run(command: &Command) -> Result<()> {
    let runtime = tokio::runtime::Runtime::new()?;
    match command {
        Command::Backup(args) => runtime.block_on(backup::run(args)),
        Command::Restore(args) => runtime.block_on(restore::run(args)),
    }
}

impl Args {
    fn archive(&self) -> Result<Database> {
        match &self.archive_url {
            Some(url) => Ok(Database::new(url)?),
            None => sqlite(&self.data_dir.join(data_dir::ARCHIVE)),
        }
    }
}

fn sqlite(file: &Path) -> Result<Database> {
    Ok(Database::new(&data_dir::url("sqlite", file)?)?)
}

/// The identity of the club that an archive or a backup holds, if any.
async fn identity(database: &Database) -> Result<Option<String>> {
    let query = Sql::new("SELECT value FROM club WHERE name = 'identity'");
    Ok(database.rows(query).await?.pop().map(|(identity,)| identity))
}
